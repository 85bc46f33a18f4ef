"""``ЧтениеXML`` with the default settings: no declaration, comments or blank text, and CDATA as text."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from xml.parsers import expat

from agent_profile.onec.runtime.arguments import expect
from agent_profile.onec.runtime.enumerations import EnumValue, enum_value
from agent_profile.onec.runtime.errors import BslError, Unsupported, type_mismatch
from agent_profile.onec.runtime.library.binary_data import Stream
from agent_profile.onec.runtime.library.encodings import codec_of, decoded
from agent_profile.onec.runtime.objects import PlatformObject, constructor, getter, method, stored
from agent_profile.onec.runtime.values import Number, Value, from_unicode, is_number, to_unicode

BUILT_IN_PREFIXES = {"xml": "http://www.w3.org/XML/1998/namespace", "xmlns": "http://www.w3.org/2000/xmlns/"}


@dataclass(frozen=True, slots=True)
class XmlNode:
    """``kind`` is the name of a ``ТипУзлаXML``."""

    kind: str
    name: str = ""
    value: str = ""
    uri: str = ""
    attributes: "tuple[XmlNode, ...]" = ()
    namespaces: Mapping[str, str] = field(default_factory=dict)

    @property
    def prefix(self) -> str:
        return self.name.rpartition(":")[0]

    @property
    def local_name(self) -> str:
        return self.name.rpartition(":")[2]


_NOTHING = XmlNode("Ничего")


class _Parser:
    """Gives the nodes that come before a fault, and keeps the fault until the reader gets there."""

    def __init__(self, source: str | bytes) -> None:
        self.nodes: deque[XmlNode] = deque()
        self.fault: str | None = None
        self._open = [XmlNode("", namespaces=BUILT_IN_PREFIXES)]
        self._text: list[str] = []
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text.append
        parser.CommentHandler = lambda text: self._end_text()
        parser.ProcessingInstructionHandler = self._instruction
        try:
            parser.Parse(source, True)
        except (expat.ExpatError, KeyError, ValueError, LookupError):
            self.fault = f"Ошибка разбора XML: - [{parser.CurrentLineNumber},{parser.CurrentColumnNumber + 1}]"

    def _end_text(self) -> None:
        if self._text:
            text = from_unicode("".join(self._text))
            self.nodes.append(XmlNode("Текст", "#text", text, namespaces=self._open[-1].namespaces))
            self._text.clear()

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._end_text()
        namespaces = self._open[-1].namespaces
        if declared := {key[6:]: uri for key, uri in attributes.items() if key.partition(":")[0] == "xmlns"}:
            namespaces = {**namespaces, **declared}

        def uri_of(qualified: str, default: str) -> str:
            return namespaces[qualified.partition(":")[0]] if ":" in qualified or qualified == "xmlns" else default

        own = (XmlNode("Атрибут", key, from_unicode(text), uri_of(key, "")) for key, text in attributes.items())
        self._open.append(
            XmlNode("НачалоЭлемента", name, "", uri_of(name, namespaces.get("", "")), (*own,), namespaces)
        )
        self.nodes.append(self._open[-1])

    def _end(self, name: str) -> None:
        self._end_text()
        self.nodes.append(replace(self._open.pop(), kind="КонецЭлемента", attributes=()))

    def _instruction(self, target: str, text: str) -> None:
        self._end_text()
        self.nodes.append(XmlNode("ИнструкцияОбработки", target, from_unicode(text)))


class XmlReaderSettings(PlatformObject, name="ПараметрыЧтенияXML", title="Параметры чтения XML"):
    @constructor
    def __init__(self, *settings: Value) -> None:
        if any(setting is not None for setting in settings):
            raise Unsupported("Новый ПараметрыЧтенияXML с параметрами")


class XmlReader(PlatformObject, name="ЧтениеXML", title="Чтение XML"):
    ignores_blanks: bool = stored("ИгнорироватьПробелы", True)

    @constructor
    def __init__(self) -> None:
        self.close()

    @method("Закрыть")
    def close(self) -> None:
        self._parser: _Parser | None = None
        self._arrive(_NOTHING)

    def _arrive(self, node: XmlNode) -> None:
        self._element = self.node = node
        self._attributes_read = 0

    def _open(self, source: str | bytes, settings: Value, schemas: Value) -> None:
        if settings is not None:
            expect(settings, XmlReaderSettings, 2)
        if schemas is not None:
            raise type_mismatch(3)
        self._parser = _Parser(to_unicode(source).removeprefix("\ufeff") if isinstance(source, str) else source)
        self._arrive(_NOTHING)

    @method("УстановитьСтроку")
    def set_text(self, text: str, settings: Value = None, schemas: Value = None) -> None:
        self._open(text, settings, schemas)

    @method("ОткрытьПоток")
    def open_stream(self, stream: Value, settings: Value = None, schemas: Value = None, encoding: Value = None) -> None:
        data = expect(stream, Stream, 1).file.read()
        self._open(decoded(data, codec_of(encoding, 4)) if encoding else data, settings, schemas)

    @method("Прочитать")
    def read(self) -> bool:
        while self._parser and self._parser.nodes:
            self._arrive(self._parser.nodes.popleft())
            if not (self.ignores_blanks and self.node.kind == "Текст" and not self.node.value.strip(" \t\r\n")):
                return True
        if self._parser and self._parser.fault:
            raise BslError(self._parser.fault)
        self._arrive(_NOTHING)
        return False

    @method("Пропустить")
    def skip(self) -> None:
        """To the end of the element that starts here, or that holds this node."""
        depth = 1
        while depth and self.read():
            depth += {"НачалоЭлемента": 1, "КонецЭлемента": -1}.get(self.node.kind, 0)

    @method("ПерейтиКСодержимому")
    def move_to_content(self) -> EnumValue:
        self._arrive(self._element)
        while self.node.kind not in ("НачалоЭлемента", "КонецЭлемента", "Текст") and self.read():
            pass
        return self.kind()

    @getter("ТипУзла")
    def kind(self) -> EnumValue:
        return enum_value("ТипУзлаXML", self.node.kind)

    @getter("Имя")
    def name(self) -> str:
        return self.node.name

    @getter("ЛокальноеИмя")
    def local_name(self) -> str:
        return self.node.local_name

    @getter("Префикс")
    def prefix(self) -> str:
        return self.node.prefix

    @getter("URIПространстваИмен")
    def uri(self) -> str:
        return self.node.uri

    @getter("Значение")
    def value(self) -> str:
        return self.node.value

    @getter("ИмеетЗначение")
    def has_value(self) -> bool:
        return self.node.kind in ("Текст", "Атрибут", "ИнструкцияОбработки")

    @getter("ИмеетИмя")
    def has_name(self) -> bool:
        return self.node.kind not in ("Текст", "Ничего")

    @method("НайтиURIПространстваИмен")
    def find_uri(self, prefix: str) -> str | None:
        return self._element.namespaces.get(prefix)

    @method("КоличествоАтрибутов")
    def count_attributes(self) -> int:
        return len(self._element.attributes)

    @method("ПрочитатьАтрибут")
    @method("СледующийАтрибут")
    def next_attribute(self) -> bool:
        if self._attributes_read == len(self._element.attributes):
            return False
        self.node = self._element.attributes[self._attributes_read]
        self._attributes_read += 1
        return True

    @method("ПервыйАтрибут")
    def first_attribute(self) -> bool:
        self._attributes_read = 0
        return self.next_attribute()

    def _attribute(self, which: Value, uri: Value = None) -> XmlNode | None:
        attributes = self._element.attributes
        if is_number(which):
            return attributes[int(which)] if 0 <= which < len(attributes) else None
        name = expect(which, str, 1)
        if uri is None:
            return next((node for node in attributes if node.name == name), None)
        return next((node for node in attributes if (node.local_name, node.uri) == (name, uri)), None)

    @method("ПолучитьАтрибут")
    @method("ЗначениеАтрибута")
    def attribute_value(self, which: Value, uri: Value = None) -> str | None:
        return found.value if (found := self._attribute(which, uri)) else None

    @method("ИмяАтрибута")
    def attribute_name(self, index: Number) -> str | None:
        return found.name if (found := self._attribute(index)) else None

    @method("ЛокальноеИмяАтрибута")
    def attribute_local_name(self, index: Number) -> str | None:
        return found.local_name if (found := self._attribute(index)) else None

    @method("ПрефиксАтрибута")
    def attribute_prefix(self, index: Number) -> str | None:
        return found.prefix if (found := self._attribute(index)) else None

    @method("URIПространстваИменАтрибута")
    def attribute_uri(self, index: Number) -> str | None:
        return found.uri if (found := self._attribute(index)) else None
