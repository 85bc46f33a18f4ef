"""New XML as plain values, and its text in the style that the platform writes."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.onec.schema.versions import version_numbers

NAMESPACES = {
    "app": "http://v8.1c.ru/8.2/managed-application/core",
    "cfg": "http://v8.1c.ru/8.1/data/enterprise/current-config",
    "cmi": "http://v8.1c.ru/8.2/managed-application/cmi",
    "dcscom": "http://v8.1c.ru/8.1/data-composition-system/common",
    "dcscor": "http://v8.1c.ru/8.1/data-composition-system/core",
    "dcssch": "http://v8.1c.ru/8.1/data-composition-system/schema",
    "dcsset": "http://v8.1c.ru/8.1/data-composition-system/settings",
    "ent": "http://v8.1c.ru/8.1/data/enterprise",
    "fd": "http://v8.1c.ru/8.2/data/formatted-document",
    "lf": "http://v8.1c.ru/8.2/managed-application/logform",
    "mxl": "http://v8.1c.ru/8.2/data/spreadsheet",
    "pal": "http://v8.1c.ru/8.1/data/ui/colors/palette",
    "pdfdoc": "http://v8.1c.ru/8.3/data/pdf",
    "pl": "http://v8.1c.ru/8.3/data/planner",
    "style": "http://v8.1c.ru/8.1/data/ui/style",
    "sys": "http://v8.1c.ru/8.1/data/ui/fonts/system",
    "v8": "http://v8.1c.ru/8.1/data/core",
    "v8ui": "http://v8.1c.ru/8.1/data/ui",
    "web": "http://v8.1c.ru/8.1/data/ui/colors/web",
    "win": "http://v8.1c.ru/8.1/data/ui/colors/windows",
    "xen": "http://v8.1c.ru/8.3/xcf/enums",
    "xpr": "http://v8.1c.ru/8.3/xcf/predef",
    "xr": "http://v8.1c.ru/8.3/xcf/readable",
    "xs": "http://www.w3.org/2001/XMLSchema",
    "xsi": "http://www.w3.org/2001/XMLSchema-instance",
}

_FORBIDDEN_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TEXT_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_ATTRIBUTE_ESCAPES = str.maketrans({'"': "&quot;", "\n": "&#10;", "\t": "&#9;"})


@dataclass
class Node:
    """An element to be written. ``tag`` carries its prefix (``v8:item``); ``text`` is unescaped."""

    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    text: str = ""
    children: list["Node"] = field(default_factory=list)

    def child(self, tag: str) -> "Node | None":
        return next((child for child in self.children if child.tag == tag), None)

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


def node(tag: str, *content: Node | str | int | None, attributes: Mapping[str, str] | None = None) -> Node:
    """``node("Name", "Товары")``, ``node("Global", False)``, ``node("Type", child, child)``; None is skipped."""
    made = Node(tag, dict(attributes or {}))
    for part in content:
        if isinstance(part, Node):
            made.children.append(part)
        elif part is not None:
            made.text += str(part).lower() if isinstance(part, bool) else str(part)
    return made


def typed(tag: str, xsi_type: str, *content: Node | str | int | None) -> Node:
    return node(tag, *content, attributes={"xsi:type": xsi_type})


def nil(tag: str) -> Node:
    return Node(tag, {"xsi:nil": "true"})


def localized(tag: str, texts: Mapping[str, str]) -> Node:
    """A synonym, title or tooltip, from language code to text."""
    return node(tag, *(node("v8:item", node("v8:lang", code), node("v8:content", texts[code])) for code in texts))


def escape(text: str) -> str:
    """Line ends inside a value are bare LF even in a CRLF file, as the platform has them."""
    if found := _FORBIDDEN_IN_XML.search(text):
        raise UserError(phrase("editing.control_character", code=f"U+{ord(found[0]):04X}"))
    return text.replace("\r\n", "\n").replace("\r", "\n").translate(_TEXT_ESCAPES)


def attribute_text(name: str, value: str) -> str:
    return f' {name}="{escape(value).translate(_ATTRIBUTE_ESCAPES)}"'


def render(element: Node, line_start: str = "\r\n") -> str:
    """``line_start`` is the line end and indentation that precede the element itself."""
    opening = element.tag + "".join(attribute_text(*pair) for pair in element.attributes.items())
    if element.children:
        inner = line_start + "\t"
        content = "".join(inner + render(child, inner) for child in element.children) + line_start
    else:
        content = escape(element.text)
    return f"<{opening}>{content}</{element.tag}>" if content else f"<{opening}/>"


def document(root: Node, newline: str = "\r\n") -> bytes:
    """A whole file: BOM, declaration, tabs, no final line end."""
    return f'<?xml version="1.0" encoding="UTF-8"?>{newline}{render(root, newline)}'.encode("utf-8-sig")


def namespaces(default: str, prefixes: str) -> dict[str, str]:
    """The declarations of a root element, from space-separated keys of ``NAMESPACES``."""
    return {"xmlns": default} | {f"xmlns:{prefix}": NAMESPACES[prefix] for prefix in prefixes.split()}


def descriptor(description: Node, format_version: str) -> Node:
    """The ``MetaDataObject`` root around one object."""
    palette = "pal" if version_numbers(format_version) >= (2, 21) else ""
    prefixes = f"app cfg cmi ent lf {palette} style sys v8 v8ui web win xen xpr xr xs xsi"
    declared = namespaces("http://v8.1c.ru/8.3/MDClasses", prefixes)
    return node("MetaDataObject", description, attributes=declared | {"version": format_version})
