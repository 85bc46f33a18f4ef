"""The system enumerations. All that the platform's table lists exist with no declaration."""

import re
from collections.abc import Iterator
from functools import cache

from agent_profile.onec.api.model import ApiType
from agent_profile.onec.api.table import platform_api
from agent_profile.onec.runtime import errors
from agent_profile.onec.runtime.errors import Unsupported
from agent_profile.onec.runtime.objects import Method, PlatformObject
from agent_profile.onec.runtime.session import current_session
from agent_profile.onec.runtime.values import ObjectValue, Value

HOLDER_PREFIX = "Перечисление"
_CHARACTERS = {"ВК": "\r", "ВТаб": "\v", "НПП": "\u00a0", "ПС": "\n", "ПФ": "\f", "Таб": "\t"}
_WORD_START = re.compile(r"(?<=[а-яё])(?:[А-ЯЁ]|(?=[A-Z]))")
_KNOWN_PRESENTATIONS: dict[str, dict[str, str]] = {
    "ВариантЗаписиДатыJSON": {},
    "КодировкаТекста": {},
    "ПереносСтрокJSON": {"Авто": "Автоматически"},
    "ПорядокБайтов": {"LittleEndian": "Little-endian", "BigEndian": "Big-endian"},
    "ТипЗначенияJSON": {
        "Null": "Значение Null",
        "Ничего": "Нет",
        "ИмяСвойства": "Имя свойства ",
        "КонецМассива": "Конец массива ",
    },
    "ТипУзлаXML": {},
    "ФорматДатыJSON": {},
}
"""Enumerations whose presentations were seen on the platform, with those that are not just the name in words."""


class EnumValue(ObjectValue):
    """There is one for each value, so ``is`` compares them. Both names are Russian."""

    __slots__ = ("enumeration", "name")

    def __init__(self, enumeration: str, name: str) -> None:
        self.enumeration = enumeration
        self.name = name

    def type_name(self) -> str:
        return self.enumeration

    def presentation(self) -> str:
        if self.enumeration not in _KNOWN_PRESENTATIONS:
            current_session().assume(f"values of {self.enumeration} are presented by their names")
        return _KNOWN_PRESENTATIONS.get(self.enumeration, {}).get(self.name) or in_words(self.name)

    def is_filled(self) -> bool:
        return True

    def order_key(self) -> str:
        return self.name


def in_words(name: str) -> str:
    """``НачалоЭлемента`` as «Начало элемента»."""
    return _WORD_START.sub(lambda found: " " + found[0].lower(), name)


@cache
def enum_value(enumeration: str, name: str) -> EnumValue:
    return EnumValue(enumeration, name)


def enum_name(value: Value, enumeration: str, position: int | None = None) -> str:
    """The name of an argument that must be a value of this enumeration."""
    if not isinstance(value, EnumValue) or value.enumeration != enumeration:
        raise errors.type_mismatch(position)
    return value.name


class Enumeration(PlatformObject):
    """What stands before the dot in ``НаправлениеСортировки.Возр``."""

    def __init__(self, api: ApiType) -> None:
        self._api = api
        self._name = api.name.removeprefix(HOLDER_PREFIX)

    def type_name(self) -> str:
        return self._api.name

    def has_property(self, key: str) -> bool:
        return key in self._api.properties

    def property_names(self) -> list[str]:
        return list(dict.fromkeys(known.name for known in self._api.properties.values()))

    def is_writable(self, key: str) -> bool:
        return False

    def get_property(self, key: str, name: str) -> Value:
        known = self._api.properties.get(key)
        if known is None:
            raise errors.no_property(name) if self._api.properties_complete else Unsupported(f"{self._name}.{name}")
        return _CHARACTERS[known.name] if self._name == "Символы" else enum_value(self._name, known.name)

    def set_property(self, key: str, name: str, value: Value) -> None:
        self.get_property(key, name)
        raise errors.read_only(name)

    def find_method(self, key: str, name: str) -> Method:
        raise errors.no_method(name)

    def iterate(self) -> Iterator[Value]:
        if not self._api.properties_complete:
            raise Unsupported(f"Для Каждого … Из {self._name}")
        return (self.get_item(name) for name in self.property_names())


@cache
def find_enumeration(name: str) -> Enumeration | None:
    api = platform_api().type(HOLDER_PREFIX + name)
    return Enumeration(api) if api and api.iterable and api.name == HOLDER_PREFIX + name else None
