"""``ЧтениеJSON``. Like the platform's, it bears a missing value or colon, a comma left over and an early end."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal

from agent_profile.onec.runtime.arguments import expect
from agent_profile.onec.runtime.conversion import simplified
from agent_profile.onec.runtime.enumerations import EnumValue, enum_value
from agent_profile.onec.runtime.errors import BslError, Unsupported
from agent_profile.onec.runtime.library.binary_data import Stream
from agent_profile.onec.runtime.library.encodings import codec_of, decoded
from agent_profile.onec.runtime.objects import PlatformObject, constructor, getter, method
from agent_profile.onec.runtime.values import Value, from_unicode

Token = tuple[str, Value]
"""The name of a ``ТипЗначенияJSON``, and the value."""

OPENERS = ("НачалоОбъекта", "НачалоМассива")
CLOSERS = ("КонецОбъекта", "КонецМассива")

_TOKEN = re.compile(
    r"""[\s\ufeff]*+(?:(?P<string>"(?:[^"\\]++|\\.)*+")|(?P<number>-?[0-9]++(?:\.[0-9]++)?(?:[eE][-+]?[0-9]{1,3})?)"""
    r"|(?P<word>true|false|null)|(?P<sign>[{}\[\],:])|(?P<rare>'|new\s)|(?P<end>\Z)"
    r"|//(?P<comment>[^\r\n]*+)|/\*(?P<long_comment>.*?)\*/)",
    re.DOTALL,
)
_WORDS: dict[str, Token] = {"true": ("Булево", True), "false": ("Булево", False), "null": ("Null", None)}
_BRACKETS = {"{": "НачалоОбъекта", "[": "НачалоМассива", "}": "КонецОбъекта", "]": "КонецМассива"}
_NOTHING: Token = ("Ничего", None)


def bad_json() -> BslError:
    return BslError("Непредвиденный символ при чтении JSON")


def _lexemes(text: str) -> Iterator[tuple[str, str]]:
    position = 0
    while (found := _TOKEN.match(text, position)) and (kind := found.lastgroup or "") != "end":
        if kind == "rare":
            raise Unsupported("Одинарные кавычки и new Date() в JSON")
        yield kind, found[kind]
        position = found.end()
    if found is None:
        raise bad_json()


def _scalar(kind: str, text: str) -> Token:
    if kind == "number":
        return "Число", simplified(Decimal(text))
    if kind == "word":
        return _WORDS[text]
    try:
        return "Строка", from_unicode(json.loads(text, strict=False))
    except ValueError:
        raise bad_json() from None


def _tokens(text: str) -> Iterator[Token]:
    closers: list[str] = []
    expected = "value"
    for kind, lexeme in _lexemes(text):
        if kind in ("comment", "long_comment"):
            yield "Комментарий", lexeme
        elif closers and lexeme == closers[-1] and expected != ":":
            closers.pop()
            expected = "," if closers else "value"
            yield _BRACKETS[lexeme], None
        elif lexeme == expected and kind == "sign" and closers:
            expected = "name" if lexeme == "," and closers[-1] == "}" else "value"
        elif expected == "name" and kind == "string":
            expected = ":"
            yield "ИмяСвойства", _scalar(kind, lexeme)[1]
        elif expected in ("value", ":") and lexeme in ("{", "["):
            closers.append("}" if lexeme == "{" else "]")
            expected = "name" if lexeme == "{" else "value"
            yield _BRACKETS[lexeme], None
        elif expected in ("value", ":") and kind != "sign":
            expected = ","
            yield _scalar(kind, lexeme)
        else:
            raise bad_json()


class JsonReader(PlatformObject, name="ЧтениеJSON", title="Чтение JSON"):
    @constructor
    def __init__(self) -> None:
        self.close()

    @method("Закрыть")
    def close(self) -> None:
        self._tokens: Iterator[Token] | None = None
        self.token = _NOTHING

    @method("УстановитьСтроку")
    def set_text(self, text: str) -> None:
        self._tokens, self.token = _tokens(text), _NOTHING

    @method("ОткрытьПоток")
    def open_stream(self, stream: Value, encoding: Value = None) -> None:
        self.set_text(decoded(expect(stream, Stream, 1).file.read(), codec_of(encoding, 2)))

    @method("Прочитать")
    def read(self) -> bool:
        if self._tokens is None:
            raise BslError("Источник данных JSON не открыт")
        self.token = next(self._tokens, _NOTHING)
        return self.token is not _NOTHING

    @method("Пропустить")
    def skip(self) -> None:
        """From a property's name or an opening bracket, to what follows the value; else one step."""
        if self.token[0] == "ИмяСвойства":
            self.read()
        depth = 1 if self.token[0] in OPENERS else 0
        while depth and self.read():
            if self.token[0] in (*OPENERS, *CLOSERS):
                depth += 1 if self.token[0] in OPENERS else -1
        self.read()

    @getter("ТипТекущегоЗначения")
    def current_kind(self) -> EnumValue:
        return enum_value("ТипЗначенияJSON", self.token[0])

    @getter("ТекущееЗначение")
    def current_value(self) -> Value:
        if self.token[0] in (*OPENERS, *CLOSERS, "Ничего"):
            raise BslError("Текущее значение JSON не может быть получено")
        return self.token[1]
