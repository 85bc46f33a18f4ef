"""The qualifiers of a type description. Each cuts a value of its type down to what it allows."""

from collections.abc import Hashable
from datetime import datetime
from decimal import Decimal

from agent_profile.onec.runtime.arithmetic import EXACT, negate, rounded
from agent_profile.onec.runtime.conversion import simplified
from agent_profile.onec.runtime.enumerations import EnumValue, enum_value
from agent_profile.onec.runtime.errors import invalid_argument
from agent_profile.onec.runtime.objects import PlatformObject, constructor, stored
from agent_profile.onec.runtime.values import EqualByContent, Number

ANY_SIGN = enum_value("ДопустимыйЗнак", "Любой")
VARIABLE_LENGTH = enum_value("ДопустимаяДлина", "Переменная")
DATE_AND_TIME = enum_value("ЧастиДаты", "ДатаВремя")


class NumberQualifiers(EqualByContent, PlatformObject, name="КвалификаторыЧисла", title="Квалификаторы числа"):
    """With no ``digits`` any number is allowed."""

    digits: int = stored("Разрядность", 0)
    places: int = stored("РазрядностьДробнойЧасти", 0)
    sign: EnumValue = stored("ДопустимыйЗнак", ANY_SIGN)

    @constructor
    def __init__(self, digits: Number = 0, places: Number = 0, sign: EnumValue = ANY_SIGN) -> None:
        if digits < 0:
            raise invalid_argument(1)
        if places < 0 or 0 < digits < places:
            raise invalid_argument(2)
        self.digits, self.places, self.sign = int(digits), int(places), sign
        self._largest = simplified(Decimal(10**self.digits - 1).scaleb(-self.places, EXACT))

    def content(self) -> Hashable:
        return self.digits, self.places, self.sign

    def adjust(self, number: Number) -> Number:
        if number < 0 and self.sign is not ANY_SIGN:
            return 0
        if not self.digits:
            return number
        return max(negate(self._largest), min(rounded(number, self.places), self._largest))


class _LengthQualifiers(EqualByContent, PlatformObject):
    length: int = stored("Длина", 0)
    allowed: EnumValue = stored("ДопустимаяДлина", VARIABLE_LENGTH)

    @constructor
    def __init__(self, length: Number = 0, allowed: EnumValue = VARIABLE_LENGTH) -> None:
        if length < 0:
            raise invalid_argument(1)
        self.length, self.allowed = int(length), allowed

    def content(self) -> Hashable:
        return self.length, self.allowed


class StringQualifiers(_LengthQualifiers, name="КвалификаторыСтроки", title="Квалификаторы строки"):
    def adjust(self, text: str) -> str:
        if not self.length:
            return text
        return text[: self.length] if self.allowed is VARIABLE_LENGTH else text[: self.length].ljust(self.length)


class BinaryQualifiers(_LengthQualifiers, name="КвалификаторыДвоичныхДанных", title="Квалификаторы двоичных данных"):
    pass


class DateQualifiers(EqualByContent, PlatformObject, name="КвалификаторыДаты", title="Квалификаторы даты"):
    parts: EnumValue = stored("ЧастиДаты", DATE_AND_TIME)

    @constructor
    def __init__(self, parts: EnumValue = DATE_AND_TIME) -> None:
        self.parts = parts

    def content(self) -> Hashable:
        return self.parts

    def adjust(self, date: datetime) -> datetime:
        if self.parts.name == "Дата":
            return datetime(date.year, date.month, date.day)
        return date.replace(1, 1, 1) if self.parts.name == "Время" else date
