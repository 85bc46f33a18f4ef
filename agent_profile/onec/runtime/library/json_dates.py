"""Dates in JSON."""

import re
from datetime import datetime
from decimal import Decimal

from agent_profile.onec.runtime.arithmetic import shift_date, subtract
from agent_profile.onec.runtime.enumerations import EnumValue, enum_value
from agent_profile.onec.runtime.errors import BslError
from agent_profile.onec.runtime.global_context import function
from agent_profile.onec.runtime.library.dates import offset_of_local, to_local, to_universal
from agent_profile.onec.runtime.library.xml_values import parse_iso_date

ISO = enum_value("ФорматДатыJSON", "ISO")
LOCAL_DATE = enum_value("ВариантЗаписиДатыJSON", "ЛокальнаяДата")

_EPOCH = datetime(1970, 1, 1)
_TEMPLATES = {"JavaScript": "new Date({})", "Microsoft": "/Date({})/"}
_PATTERNS = {"JavaScript": r"new Date\((-?\d{1,14})\)", "Microsoft": r"/Date\((-?\d{1,14})(?:[-+]\d{4})?\)/"}


@function("ЗаписатьДатуJSON")
def write_date(date: datetime, notation: EnumValue, variant: EnumValue = LOCAL_DATE) -> str:
    if variant.name == "УниверсальнаяДата":
        universal = to_universal(date)
        if notation is ISO:
            return universal.isoformat(timespec="seconds") + "Z"
        return _TEMPLATES[notation.name].format(int(subtract(universal, _EPOCH)) * 1000)
    if notation is not ISO:
        raise BslError("Невозможно записать локальную дату в указанном формате")
    text = date.isoformat(timespec="seconds")
    if variant is LOCAL_DATE:
        return text
    offset = offset_of_local(date)
    hours, minutes = divmod(abs(offset) // 60, 60)
    return f"{text}{'-' if offset < 0 else '+'}{hours:02}:{minutes:02}"


@function("ПрочитатьДатуJSON")
def read_date(text: str, notation: EnumValue) -> datetime:
    if notation is ISO:
        if date := parse_iso_date(text):
            return date
    elif found := re.fullmatch(_PATTERNS[notation.name], text):
        return to_local(shift_date(_EPOCH, int(Decimal(found[1]).scaleb(-3))))
    raise BslError("Представление даты имеет неверный формат")
