"""The platform's conversions to primitive types."""

import re
from datetime import datetime
from decimal import Decimal

from agent_profile.onec.runtime.errors import BslError, not_convertible
from agent_profile.onec.runtime.values import EMPTY_DATE, NULL, Number, ObjectValue, Value

GROUP_SEPARATOR = "\u00a0"

_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)")
_NUMBER_NOISE = str.maketrans({",": ".", " ": None, GROUP_SEPARATOR: None})
_BOOLEAN_WORDS = {"истина": True, "да": True, "true": True, "ложь": False, "нет": False, "false": False}
_CANONICAL_DATE = re.compile(r"(\d{4})(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d)?)?", re.ASCII)
_LOCAL_DATE = re.compile(r"(\d\d?)\.(\d\d?)\.(\d{4}) +(\d\d?):(\d\d?):(\d\d?)", re.ASCII)


def to_number(value: Value) -> Number:
    kind = type(value)
    if kind is int or kind is Decimal:
        return value  # type: ignore[no-any-return]
    if kind is bool:
        return int(value)
    if kind is str and (number := parse_number(value)) is not None:
        return number
    raise not_convertible("Число")


def parse_number(text: str) -> Number | None:
    digits = text.strip().translate(_NUMBER_NOISE)
    return simplified(Decimal(digits)) if _NUMBER.fullmatch(digits) else None


def simplified(number: Decimal) -> Number:
    """A whole number as ``int``, with which arithmetic is quicker."""
    whole = int(number)
    return whole if whole == number else number


def to_integer(value: Value) -> int:
    """A count or a position: the fraction is dropped."""
    return value if type(value) is int else int(to_number(value))


def to_boolean(value: Value) -> bool:
    kind = type(value)
    if kind is bool or kind is int or kind is Decimal:
        return bool(value)
    if kind is str and (word := _BOOLEAN_WORDS.get(value.strip().lower())) is not None:
        return word
    raise not_convertible("Булево")


def to_date(value: Value) -> datetime:
    if type(value) is datetime:
        return value
    if type(value) is str and (date := parse_date(value)):
        return date
    raise not_convertible("Дата")


def parse_date(text: str) -> datetime | None:
    """``ГГГГММДДччммсс``, whose time may be left out, or ``ДД.ММ.ГГГГ чч:мм:сс``, whose time may not."""
    if found := _CANONICAL_DATE.fullmatch(text.strip()):
        year, month, day, hour, minute, second = map(int, found.groups("0"))
    elif found := _LOCAL_DATE.fullmatch(text.strip()):
        day, month, year, hour, minute, second = map(int, found.groups())
    else:
        return None
    if not (year or month or day):
        year = month = day = 1
    try:
        return datetime(year, month, day, hour, minute, second)
    except ValueError:
        return None


def to_string(value: Value) -> str:
    kind = type(value)
    if kind is str:
        return value  # type: ignore[no-any-return]
    if kind is int or kind is Decimal:
        return _grouped(value)
    if kind is bool:
        return "Да" if value else "Нет"
    if kind is datetime:
        return f"{value.day:02}.{value.month:02}.{value.year:04} {value.hour}:{value.minute:02}:{value.second:02}"
    if value is None or value is NULL:
        return ""
    return value.presentation()  # type: ignore[no-any-return]


def plain_digits(number: Number) -> str:
    """With a point, and with no groups, exponent or trailing zeros: as XML and JSON write it."""
    return _trimmed(format(Decimal(number), "f")) if number else "0"


def _grouped(number: Number) -> str:
    if not number:
        return "0"
    return _trimmed(format(Decimal(number), ",f")).replace(",", GROUP_SEPARATOR).replace(".", ",")


def _trimmed(digits: str) -> str:
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


def is_filled(value: Value) -> bool:
    """``ЗначениеЗаполнено``."""
    if isinstance(value, ObjectValue):
        filled = value.is_filled()
        if filled is None:
            raise BslError("Проверка мутабельных значений на заполненность не поддерживается")
        return filled
    if type(value) is str:
        return bool(value.strip())
    if type(value) is bool:
        return True
    return bool(value) and value is not NULL and value != EMPTY_DATE
