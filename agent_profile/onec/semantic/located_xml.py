"""An XML text whose elements know where their content stands in it."""

import html
import re

from agent_profile.onec.metadata import xmlfile
from agent_profile.onec.metadata.xmlfile import Element
from agent_profile.onec.semantic.mapped_text import MappedText, Piece

_DECLARATION = re.compile(r"\A\ufeff?<\?xml\s[^>]*+>")
_SKIPPED = r"<!--.*?-->|<\?.*?\?>"
_OPENING_TAG = re.compile(rf"""{_SKIPPED}|<!\[CDATA\[.*?]]>|(<[^/](?:[^>"']++|"[^"]*+"|'[^']*+')*+>)""", re.DOTALL)
_CONTENT = re.compile(rf"([^<&]++)|<!\[CDATA\[(.*?)]]>|(&[^;]++;)|{_SKIPPED}", re.DOTALL)


class LocatedXml:
    def __init__(self, text: str) -> None:
        """Raises ``ValueError`` that says where the text is not well-formed."""
        self._text = text
        # The text is already decoded, whatever encoding it declares.
        self.root = xmlfile.parse(_DECLARATION.sub("", text).encode())
        ends = (tag.end() for tag in _OPENING_TAG.finditer(text) if tag[1])
        self._content_starts = dict(zip(self.root.iter("*"), ends, strict=True))

    def content(self, element: Element | None) -> MappedText:
        """The text before the element's first child, without blanks around it."""
        pieces = []
        at = self._content_starts[element] if element is not None and element.text else len(self._text)
        while found := _CONTENT.match(self._text, at):
            at = found.end()
            if group := found.lastindex:
                pieces.append(Piece(html.unescape(found[3]) if found[3] else found[group], *found.span(group)))
        return MappedText(pieces).stripped()

    def content_of(self, parent: Element, name: str) -> MappedText:
        return self.content(xmlfile.first(parent, name))


def type_of(element: Element) -> str:
    """Its ``xsi:type`` without the prefix."""
    return element.get(xmlfile.XSI_TYPE, "").rpartition(":")[2]
