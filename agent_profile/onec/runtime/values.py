"""What a BSL value is in Python.

Неопределено is None and Null is ``NULL``. Булево, Строка and Дата are ``bool``, ``str`` and a naive ``datetime``.
Число is ``int`` or ``Decimal``, never ``float``. Everything else is an ``ObjectValue``.
"""

import re
from collections.abc import Hashable
from datetime import datetime
from decimal import Decimal
from typing import Any, Final, TypeAlias, TypeGuard

from agent_profile.onec.syntax.bsl.literals import Null

Value: TypeAlias = Any
"""BSL is typed at run time."""
Number: TypeAlias = int | Decimal

NULL: Final = Null.NULL
EMPTY_DATE: Final = datetime(1, 1, 1)
SKIPPED: Final = object()
"""An argument left out between commas. It never gets into a variable."""

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class ObjectValue:
    """What conversion and comparison need from a value that is not primitive. Derive from ``PlatformObject``."""

    __slots__ = ()

    def type_name(self) -> str:
        """In Russian, as ``Тип("…")`` takes it: ``Массив``, ``СправочникСсылка.Товары``."""
        raise NotImplementedError

    def presentation(self) -> str:
        """What ``Строка`` gives."""
        return self.type_name()

    def is_filled(self) -> bool | None:
        """What ``ЗначениеЗаполнено`` gives; None if it refuses the value as mutable."""
        return None

    def order_key(self) -> Any:
        """Orders values of one type. Equality is Python's: by identity, unless ``__eq__`` and ``__hash__`` differ."""
        return 0


class EqualByContent(ObjectValue):
    """A mix-in for immutable values that are equal when their contents are."""

    __slots__ = ()

    def content(self) -> Hashable:
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.content() == other.content()

    def __hash__(self) -> int:
        return hash(self.content())


class Reference:
    """A variable as it is passed to a parameter without ``Знач``."""

    __slots__ = ("value",)

    def __init__(self, value: Value = None) -> None:
        self.value = value


_PRIMITIVE_NAMES: dict[type, str] = {
    type(None): "Неопределено",
    Null: "Null",
    bool: "Булево",
    int: "Число",
    Decimal: "Число",
    str: "Строка",
    datetime: "Дата",
}


def type_name_of(value: Value) -> str:
    return _PRIMITIVE_NAMES.get(type(value)) or value.type_name()


def is_number(value: Value) -> TypeGuard[Number]:
    """Unlike ``isinstance``, it does not take a boolean for one."""
    return type(value) is int or type(value) is Decimal


def from_unicode(text: str) -> str:
    """Outside text as a BSL string, whose characters are UTF-16 code units: an emoji is two of them."""
    return _ASTRAL.sub(_surrogate_pair, text)


def to_unicode(text: str) -> str:
    """A BSL string as text that can be encoded."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def _surrogate_pair(found: re.Match[str]) -> str:
    high, low = divmod(ord(found[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)
