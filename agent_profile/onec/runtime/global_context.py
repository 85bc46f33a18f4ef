"""Declaring global functions and properties. One that the platform's table has and nobody declares is unsupported."""

import importlib
import pkgutil
from collections.abc import Callable
from functools import cache
from pathlib import Path

from agent_profile.onec.api.table import platform_api
from agent_profile.onec.runtime.arguments import Implementation, NativeMethod
from agent_profile.onec.runtime.enumerations import find_enumeration
from agent_profile.onec.runtime.errors import Unsupported
from agent_profile.onec.runtime.objects import Declared
from agent_profile.onec.runtime.values import Value

DECLARED_FUNCTIONS: dict[str, Implementation] = {}
DECLARED_PROPERTIES: dict[str, Callable[[], Value]] = {}
_OF_THE_LANGUAGE: set[str] = set()


def function(name: str, *, of_language: bool = False) -> Callable[[Declared], Declared]:
    """A global function or procedure, by its Russian name.

    The errors of one that is ``of_language``, such as ``Число``, are not those of «вызов метода контекста».
    """

    def declare(code: Declared) -> Declared:
        DECLARED_FUNCTIONS[name] = code
        if of_language:
            _OF_THE_LANGUAGE.add(name)
        return code

    return declare


def global_property(name: str) -> Callable[[Declared], Declared]:
    """A function with no parameters that is called at each reading."""

    def declare(code: Declared) -> Declared:
        DECLARED_PROPERTIES[name] = code
        return code

    return declare


@cache
def load_declarations() -> None:
    """Import every module of the sub-packages, so that a new one has to be listed nowhere."""
    for package in pkgutil.iter_modules([str(Path(__file__).parent)], f"{__package__}."):
        if package.ispkg:
            for module in pkgutil.walk_packages(importlib.import_module(package.name).__path__, f"{package.name}."):
                importlib.import_module(module.name)


@cache
def global_function(name: str) -> NativeMethod:
    """For a name that the platform's table has."""
    known = platform_api().function(name)
    assert known

    def unsupported(*arguments: Value) -> None:
        raise Unsupported(known.name)

    code = DECLARED_FUNCTIONS.get(known.name)
    return NativeMethod(
        code or unsupported,
        # The second signature turns off the conversion of arguments, whose errors a «Попытка» would catch.
        known.signatures if code else known.signatures * 2,
        is_function=known.is_function,
        failure="" if known.name in _OF_THE_LANGUAGE else f"Ошибка при вызове метода контекста ({known.name})",
        has_self=False,
    )


def read_global(name: str) -> Value:
    """By the Russian name of a property that the platform's table has."""
    if read := DECLARED_PROPERTIES.get(name):
        return read()
    if enumeration := find_enumeration(name):
        return enumeration
    raise Unsupported(name)
