"""Equality and order of values: for the operators, for searching and for sorting."""

import unicodedata
from collections.abc import Hashable
from datetime import datetime
from decimal import Decimal
from typing import Any

from agent_profile.onec.runtime.errors import BslError
from agent_profile.onec.runtime.values import NULL, ObjectValue, Value

_NUMERIC = (int, Decimal, bool)
_BOOLEAN_KEYS = {False: object(), True: object()}
_TYPE_RANKS: dict[type, int] = {bool: 2, int: 3, Decimal: 3, str: 4, datetime: 5}
_OBJECT_RANK = 6
_ASCII_SIGNS = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
_LETTERS_START = 0x20000


def equals(left: Value, right: Value) -> bool:
    """The operator ``=``. On the platform ``Истина = 1`` holds for it, and for no search: those use ``is_same``."""
    return left == right  # type: ignore[no-any-return]


def is_same(left: Value, right: Value) -> bool:
    """Whether two values have one type and are equal."""
    return left == right and (type(left) is bool) is (type(right) is bool)


def hash_key(value: Value) -> Hashable:
    """A key for a ``dict`` or a ``set`` under which values meet when ``is_same`` holds."""
    return _BOOLEAN_KEYS[value] if type(value) is bool else value


def less(left: Value, right: Value) -> bool:
    if type(left) in _NUMERIC and type(right) in _NUMERIC:
        return left < right  # type: ignore[no-any-return]
    if type(left) is type(right):
        if type(left) is datetime:
            return left < right  # type: ignore[no-any-return]
        if type(left) is str:
            return collation_key(left) < collation_key(right)
    raise BslError(
        "Операции сравнения на больше-меньше допустимы только для значений совпадающих примитивных типов"
        " (Булево, Число, Строка, Дата)"
    )


def greater(left: Value, right: Value) -> bool:
    return less(right, left)


def less_or_equal(left: Value, right: Value) -> bool:
    return not less(right, left)


def greater_or_equal(left: Value, right: Value) -> bool:
    return not less(left, right)


def sort_key(value: Value) -> tuple[Any, ...]:
    """Orders values of any types: Неопределено, Null, Булево, Число, Строка, Дата, then the rest by type."""
    if value is None or value is NULL:
        return (0,) if value is None else (1,)
    if isinstance(value, ObjectValue):
        return _OBJECT_RANK, value.type_name(), value.order_key()
    return _TYPE_RANKS[type(value)], collation_key(value) if type(value) is str else value


def collation_key(text: str) -> tuple[str, str, str]:
    """The order of a dictionary: signs, digits, Latin, Cyrillic. «ё» against «е», then the case, only break ties."""
    lower = text.lower()
    return lower.translate(_WEIGHTS), lower, text.swapcase()


class _Weights(dict[int, int]):
    def __missing__(self, code: int) -> int:
        character = chr(code)
        if character in _ASCII_SIGNS:
            weight = _ASCII_SIGNS.index(character)
        elif character.isalnum():
            base = character if character == "й" else unicodedata.normalize("NFD", character)[0]
            weight = _LETTERS_START + ord(base)
        else:
            weight = len(_ASCII_SIGNS) + code
        self[code] = weight
        return weight


_WEIGHTS = _Weights()
