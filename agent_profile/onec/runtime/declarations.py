"""Finding what the sub-packages declare. They are imported as names are missed, so none has to be listed."""

import importlib
import pkgutil
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import TypeVar

Declaration = TypeVar("Declaration")


def find_declared(table: Mapping[str, Declaration], name: str) -> Declaration | None:
    """Look a name up in a table that decorators fill. Code that needs no base never pays for loading it."""
    for package in _packages():
        if name in table:
            break
        _load(package)
    return table.get(name)


def load_declarations() -> None:
    for package in _packages():
        _load(package)


@cache
def _packages() -> list[str]:
    found = pkgutil.iter_modules([str(Path(__file__).parent)])
    names = sorted((module.name for module in found if module.ispkg), key=lambda name: name != "library")
    return [f"{__package__}.{name}" for name in names]


@cache
def _load(package: str) -> None:
    for module in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}."):
        importlib.import_module(module.name)
