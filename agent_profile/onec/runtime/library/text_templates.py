"""A text document as a template: areas between ``#Область`` and ``#КонецОбласти``, and fields such as ``[Имя  ]``."""

import re

from agent_profile.onec.runtime import errors
from agent_profile.onec.runtime.conversion import to_string
from agent_profile.onec.runtime.errors import Unsupported
from agent_profile.onec.runtime.objects import PlatformObject
from agent_profile.onec.runtime.values import Value, is_number

_AREA_START = re.compile(r"\s*#Область\s+(\w+)\s*", re.IGNORECASE)
_AREA_END = re.compile(r"\s*#КонецОбласти\b", re.IGNORECASE)
_FIELD = re.compile(r"\[(\w+) *\]")
_BEYOND_PLAIN_FIELDS = re.compile(r"^\s*#|\[ +\w|<\[")


def find_areas(lines: list[str]) -> dict[str, list[str]]:
    """By folded name, each with its own markers. Areas do not nest: the start of one ends the one before."""
    areas: dict[str, list[str]] = {}
    current: list[str] = []
    for line in lines:
        if start := _AREA_START.fullmatch(line):
            current = []
            areas.setdefault(start[1].casefold(), current)
        current.append(line)
        if _AREA_END.match(line):
            current = []
    return areas


class TemplateParameters(
    PlatformObject, name="ПараметрыМакетаТекстовогоДокумента", title="Параметры макета текстового документа"
):
    def __init__(self, lines: list[str]) -> None:
        self._names = {name.casefold(): name for line in lines for name in _FIELD.findall(line)}
        self._values: dict[str, Value] = {}

    def has_property(self, key: str) -> bool:
        return key in self._names

    def property_names(self) -> list[str]:
        return list(self._names.values())

    def get_property(self, key: str, name: str) -> Value:
        if key not in self._names:
            raise errors.no_property(name)
        return self._values.get(key)

    def set_property(self, key: str, name: str, value: Value) -> None:
        self.get_property(key, name)
        self._values[key] = value

    def filled(self, lines: list[str]) -> list[str]:
        """The lines inside the areas, with each value cut or padded to the width of its field."""
        inner = [line for area in find_areas(lines).values() for line in area[1:] if not _AREA_END.match(line)]
        if any(_BEYOND_PLAIN_FIELDS.search(line) for line in inner):
            raise Unsupported("Формат и выравнивание полей в макете текстового документа")
        return [_FIELD.sub(self._field, line.removesuffix("\n")) for line in inner]

    def _field(self, field: re.Match[str]) -> str:
        value, width = self._values.get(field[1].casefold()), len(field[0])
        text = to_string(value)[:width]
        return text.rjust(width) if is_number(value) else text.ljust(width)
