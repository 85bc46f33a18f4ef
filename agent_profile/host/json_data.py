"""A command's result as plain JSON values."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path

from agent_profile.core.catalogue import Phrase
from agent_profile.host import secrets


def as_data(value: object) -> object:
    """Secrets are masked inside strings only, where that cannot break the syntax."""
    if isinstance(value, Path):
        return value.as_posix()
    if isinstance(value, str | Phrase):
        return secrets.mask(str(value))
    if dataclasses.is_dataclass(value):
        return {item.name: as_data(getattr(value, item.name)) for item in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {str(key): _under(str(key), item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [as_data(item) for item in value]
    return value if value is None or isinstance(value, int | float) else str(value)


def _under(key: str, value: object) -> object:
    """The key may be all that tells a password."""
    is_password = isinstance(value, str) and secrets.mask(f'"{key}": "x"') != f'"{key}": "x"'
    return secrets.MASK if is_password and value else as_data(value)
