"""The values of literals."""

import re
from datetime import datetime
from decimal import Decimal
from enum import Enum

from agent_profile.onec.syntax.bsl.lexer import string_value


class Null(Enum):
    """The value ``Null``. Python's None stands for ``Неопределено``."""

    NULL = "Null"


Constant = str | Decimal | datetime | bool | Null | None

_KEYWORD_VALUES: dict[str, Constant] = {"True": True, "False": False, "Undefined": None, "Null": Null.NULL}
_NOT_DIGITS = re.compile(r"\D")
_DATE_DIGITS = re.compile(r"(\d{4})(0\d|1[0-2])([0-2]\d|3[01])(\d\d)?(\d\d)?(\d\d)?")


def constant_of(kind: str, token: str) -> Constant:
    """Raises ValueError for a date that the calendar lacks."""
    if kind == "string":
        return string_value(token)
    if kind == "number":
        return Decimal(token)
    return _date(token) if kind == "date" else _KEYWORD_VALUES[kind]


def is_like_date(token: str) -> bool:
    """Only the digits of a date count: ``'2024.01.31 10:00'`` is ``'202401311000'``."""
    return _DATE_DIGITS.fullmatch(_NOT_DIGITS.sub("", token)) is not None


def _date(token: str) -> datetime:
    found = _DATE_DIGITS.fullmatch(_NOT_DIGITS.sub("", token))
    if found is None:
        raise ValueError(f"not a date: {token}")
    year, month, day, hour, minute, second = map(int, found.groups("0"))
    # '00000000' is the empty date, as '00010101' is.
    return datetime(year or 1, month or 1, day or 1, hour, minute, second)
