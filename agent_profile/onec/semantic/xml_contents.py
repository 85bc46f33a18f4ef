"""The texts of an XML file's elements, unescaped, with their places in the file."""

import html
import re

from agent_profile.onec.semantic.mapped_text import MappedText, Piece
from agent_profile.onec.syntax.xml.tree import Element, XmlFile

_CONTENT = re.compile(r"([^<&]++)|<!\[CDATA\[(.*?)]]>|(&[^;]++;)|<!--.*?-->|<\?.*?\?>", re.DOTALL)


class XmlContents:
    """Offsets are those of ``XmlFile.values``: in the text without a BOM and with LF line ends."""

    def __init__(self, file: XmlFile) -> None:
        self._values = {value.element: value for value in file.values() if not value.attribute}

    def content(self, element: Element | None) -> MappedText:
        if element is None or element not in self._values:
            return MappedText([])
        value, pieces = self._values[element], []
        for found in _CONTENT.finditer(value.text):
            if group := found.lastindex:
                text = html.unescape(found[3]) if found[3] else found[group]
                pieces.append(Piece(text, value.start + found.start(group), value.start + found.end(group)))
        return MappedText(pieces).stripped()

    def content_of(self, parent: Element, name: str) -> MappedText:
        return self.content(parent.find(name))


def type_of(element: Element) -> str:
    """Its ``xsi:type`` without the prefix."""
    return element.get("xsi:type").rpartition(":")[2]
