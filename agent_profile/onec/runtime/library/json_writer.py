"""``ЗаписьJSON``."""

import re
from dataclasses import dataclass

from agent_profile.onec.runtime.arguments import expect
from agent_profile.onec.runtime.conversion import plain_digits, to_boolean
from agent_profile.onec.runtime.enumerations import EnumValue, enum_value
from agent_profile.onec.runtime.errors import BslError, Unsupported, type_mismatch
from agent_profile.onec.runtime.library.binary_data import Stream
from agent_profile.onec.runtime.library.encodings import codec_of
from agent_profile.onec.runtime.library.text_output import TextOutput
from agent_profile.onec.runtime.objects import PlatformObject, constructor, method, stored
from agent_profile.onec.runtime.values import Value, is_number

_LINE_BREAKS = {"Авто": "\n", "Unix": "\n", "Windows": "\r\n", "Нет": ""}
_ESCAPED_RANGES = {"Нет": "", "СимволыВнеASCII": "\x80-\uffff", "СимволыВнеBMP": "\ud800-\udfff"}
_SHORT_ESCAPES = {'"': '\\"', "\\": "\\\\", "/": "\\/", "\n": "\\n", "\r": "\\r"}
_AUTOMATIC_BREAKS = enum_value("ПереносСтрокJSON", "Авто")
_NO_ESCAPING = enum_value("ЭкранированиеСимволовJSON", "Нет")


class JsonWriterSettings(PlatformObject, name="ПараметрыЗаписиJSON", title="Параметры записи JSON"):
    @constructor
    def __init__(
        self,
        line_breaks: EnumValue = _AUTOMATIC_BREAKS,
        indent: str = "",
        has_double_quotes: bool = True,
        escaping: EnumValue = _NO_ESCAPING,
        escapes_angles: bool = False,
        escapes_line_separators: bool = True,
        escapes_ampersand: bool = False,
        escapes_apostrophe: bool = False,
        escapes_slash: bool = False,
    ) -> None:
        self.line_break = _LINE_BREAKS[line_breaks.name]
        self.indent = indent if self.line_break else ""
        self._quote = '"' if has_double_quotes else "'"
        optional = {
            "<>": escapes_angles,
            "\u2028\u2029": escapes_line_separators,
            "&": escapes_ampersand,
            "'": escapes_apostrophe or not has_double_quotes,
            "/": escapes_slash,
        }
        chosen = "".join(characters for characters, is_escaped in optional.items() if is_escaped)
        self._escaped = re.compile(f'[\\x00-\\x1f"\\\\{chosen}{_ESCAPED_RANGES[escaping.name]}]')

    def quoted(self, text: str) -> str:
        escaped = self._escaped.sub(lambda found: _SHORT_ESCAPES.get(found[0]) or f"\\u{ord(found[0]):04X}", text)
        return f"{self._quote}{escaped}{self._quote}"


@dataclass
class _Open:
    closer: str
    has_items: bool = False
    awaits_value: bool = False


def _out_of_order() -> BslError:
    return BslError("Неверный порядок записи JSON")


class JsonWriter(PlatformObject, name="ЗаписьJSON", title="Запись JSON"):
    # The platform refuses a value with no name whatever this says.
    checks_structure: bool = stored("ПроверятьСтруктуру", True)

    @constructor
    def __init__(self) -> None:
        self._output: TextOutput | None = None
        self._open: list[_Open] = []

    def _start(self, output: TextOutput, settings: Value) -> None:
        self._output, self._open = output, []
        self._settings = JsonWriterSettings() if settings is None else expect(settings, JsonWriterSettings, 4)

    @method("УстановитьСтроку")
    def set_text(self, settings: JsonWriterSettings | None = None) -> None:
        self._start(TextOutput(), settings)

    @method("ОткрытьПоток")
    def open_stream(self, stream: Value, encoding: Value = None, mark: Value = False, settings: Value = None) -> None:
        self._start(TextOutput(expect(stream, Stream, 1), codec_of(encoding, 2), with_mark=to_boolean(mark)), settings)

    @method("Закрыть")
    def close(self) -> str:
        output, self._output = self._output, None
        return output.close() if output else ""

    @property
    def _parts(self) -> list[str]:
        if self._output is None:
            raise BslError("Приемник данных JSON не открыт")
        return self._output.parts

    def _break_line(self) -> None:
        self._parts.append(self._settings.line_break + self._settings.indent * len(self._open))

    def _next_item(self) -> None:
        if self._open[-1].has_items:
            self._parts.append(",")
        self._open[-1].has_items = True
        self._break_line()

    @method("ЗаписатьБезОбработки")
    def write_raw(self, text: str) -> None:
        parts = self._parts
        if not self._open:
            if parts:
                raise _out_of_order()
        elif self._open[-1].closer == "]":
            self._next_item()
        elif self._open[-1].awaits_value:
            self._open[-1].awaits_value = False
        else:
            raise _out_of_order()
        parts.append(text)

    @method("ЗаписатьЗначение")
    def write_value(self, value: Value, with_exponent: bool = False) -> None:
        if with_exponent:
            raise Unsupported("ЗаписьJSON.ЗаписатьЗначение с экспонентой")
        if type(value) is str:
            self.write_raw(self._quoted(value))
        elif is_number(value):
            self.write_raw(plain_digits(value))
        elif type(value) is bool:
            self.write_raw("true" if value else "false")
        elif value is None:
            self.write_raw("null")
        else:
            raise type_mismatch(1)

    def _quoted(self, text: str) -> str:
        if self._output is None:
            raise _out_of_order()
        return self._settings.quoted(text)

    @method("ЗаписатьИмяСвойства")
    def write_name(self, name: str) -> None:
        if not self._open or self._open[-1].closer != "}" or self._open[-1].awaits_value:
            raise _out_of_order()
        self._next_item()
        self._parts.append(self._quoted(name) + (": " if self._settings.line_break else ":"))
        self._open[-1].awaits_value = True

    @method("ЗаписатьНачалоОбъекта")
    def start_object(self) -> None:
        self.write_raw("{")
        self._open.append(_Open("}"))

    @method("ЗаписатьНачалоМассива")
    def start_array(self) -> None:
        self.write_raw("[")
        self._open.append(_Open("]"))

    @method("ЗаписатьКонецОбъекта")
    def end_object(self) -> None:
        self._end("}")

    @method("ЗаписатьКонецМассива")
    def end_array(self) -> None:
        self._end("]")

    def _end(self, closer: str) -> None:
        if not self._open or self._open[-1].closer != closer or self._open[-1].awaits_value:
            raise _out_of_order()
        if self._open.pop().has_items:
            self._break_line()
        self._parts.append(closer)
