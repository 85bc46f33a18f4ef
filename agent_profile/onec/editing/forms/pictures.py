"""Pictures of a form: the configuration's or the platform's by name, or a file kept inside the form."""

from collections.abc import Mapping
from pathlib import Path, PureWindowsPath

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.onec.editing.forms.body import EditableForm, is_item
from agent_profile.onec.editing.values import encode, transparency
from agent_profile.onec.schema.forms.elements import ORDER
from agent_profile.onec.schema.naming import identifier
from agent_profile.onec.schema.pictures import PICTURE_SUFFIXES
from agent_profile.onec.schema.properties import PROPERTIES
from agent_profile.onec.syntax.xml.nodes import Node, node
from agent_profile.onec.syntax.xml.tree import Element


def set_picture(body: EditableForm, element: Element, tag: str, value: object) -> None:
    """No value takes it away."""
    written = _picture(body, element, tag, value) if value else None
    old = element.find(tag)
    if old and old.value("Abs") and (written is None or written.children[0].text != old.value("Abs")):
        body.dump.draft.write(_stored(body, element, old.value("Abs")), None)
    if written:
        element.put(written, ORDER[element.local])
    elif old:
        old.remove()


def drop_files(body: EditableForm, item: Element) -> None:
    """Of an item that is being removed, and of all that it holds."""
    for part in filter(is_item, item.walk()):
        for name in (one.value("Abs") for one in part.children if one.value("Abs")):
            body.dump.draft.write(_stored(body, part, name), None)


def _picture(body: EditableForm, element: Element, tag: str, value: object) -> Node:
    given = value if isinstance(value, Mapping) else {"name": value}
    name = str(given.get("name", ""))
    suffix = PureWindowsPath(name).suffix.lower()
    if suffix not in PICTURE_SUFFIXES or name.startswith(("StdPicture.", "CommonPicture.", "ОбщаяКартинка.")):
        return encode(body.form, PROPERTIES["Picture"], value, tag=tag)
    if body.read_file is None or element.local == "Command":
        raise UserError(phrase("forms.no_picture_file", name=name))
    body.dump.draft.write(_stored(body, element, tag + suffix), body.read_file(name))
    return node(tag, node("xr:Abs", tag + suffix), *transparency(tag, given.get("transparent", False)))


def _stored(body: EditableForm, item: Element, file_name: str) -> Path:
    return body.form.content_path("Form", "Items", identifier(item.get("name")), PureWindowsPath(file_name).name)
