"""``ТекстовыйДокумент`` in memory."""

from functools import cached_property

from agent_profile.onec.runtime.arguments import expect
from agent_profile.onec.runtime.conversion import to_string
from agent_profile.onec.runtime.errors import BslError
from agent_profile.onec.runtime.library.strings import split_lines
from agent_profile.onec.runtime.library.text_templates import TemplateParameters, find_areas
from agent_profile.onec.runtime.objects import PlatformObject, constructor, getter, method
from agent_profile.onec.runtime.values import Number, Value


class TextDocument(PlatformObject, name="ТекстовыйДокумент", title="Текстовый документ"):
    @constructor
    def __init__(self) -> None:
        self._lines: list[str] = []
        """Each with its line break, which only the last may lack."""

    @cached_property
    def _areas(self) -> dict[str, list[str]]:
        """As on the platform, they are found once: a later text does not change them."""
        return find_areas(self._lines)

    @cached_property
    def _parameters(self) -> TemplateParameters:
        return TemplateParameters(self._lines)

    @getter("Параметры")
    def parameters(self) -> TemplateParameters:
        return self._parameters

    @method("ПолучитьОбласть")
    def area(self, name: Value) -> "TextDocument":
        lines = self._areas.get(expect(name, str, 1).casefold())
        if lines is None:
            raise BslError(f"Область не найдена: {name}")
        area = TextDocument()
        area.set_text("".join(lines))
        return area

    @method("Вывести")
    def put(self, area: Value) -> None:
        source = expect(area, TextDocument, 1)
        for line in source.parameters().filled(source._lines):
            self.add_line(line)

    @method("УстановитьТекст")
    def set_text(self, text: Value) -> None:
        self._lines = _with_breaks(to_string(text))

    @method("ПолучитьТекст")
    def text(self) -> str:
        return "".join(self._lines)

    @method("Очистить")
    def clear(self) -> None:
        self._lines.clear()

    @method("КоличествоСтрок")
    def count(self) -> int:
        return len(self._lines)

    @method("ПолучитьСтроку")
    def line(self, number: Number) -> str:
        return split_lines(self._lines[int(number) - 1])[0] if self._has(number) else ""

    @method("ДобавитьСтроку")
    def add_line(self, text: Value) -> None:
        self.insert_line(len(self._lines) + 1, text)

    @method("ВставитьСтроку")
    def insert_line(self, number: Number, text: Value) -> None:
        index = max(int(number), 1) - 1
        if index >= len(self._lines) and self._lines and not self._lines[-1].endswith("\n"):
            self._lines[-1] += "\n"
        self._lines[index:index] = _with_breaks(to_string(text) + "\n")

    @method("ЗаменитьСтроку")
    def replace_line(self, number: Number, text: Value) -> None:
        if self._has(number):
            index = int(number) - 1
            line_break = "\n" if self._lines[index].endswith("\n") else ""
            self._lines[index : index + 1] = _with_breaks(to_string(text) + line_break)

    @method("УдалитьСтроку")
    def delete_line(self, number: Number) -> None:
        if self._has(number):
            del self._lines[int(number) - 1]

    def _has(self, number: Number) -> bool:
        return 1 <= int(number) <= len(self._lines)


def _with_breaks(text: str) -> list[str]:
    *whole, last = text.split("\n")
    return [line + "\n" for line in whole] + ([last] if last else [])
