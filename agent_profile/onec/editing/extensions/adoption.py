"""Bringing objects of the main configuration into an extension, as Designer's «Добавить в расширение» does."""

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.onec.editing.adopted_dependencies import adopt_mentioned
from agent_profile.onec.editing.dump import Dump
from agent_profile.onec.editing.forms.form_adoption import adopt_form_body
from agent_profile.onec.editing.identity import internal_info, new_uuid
from agent_profile.onec.editing.items import Item
from agent_profile.onec.editing.type_xml import type_node
from agent_profile.onec.schema import kinds, types
from agent_profile.onec.schema.extensions import BELONGING_FIRST_SINCE, COPIED_PROPERTIES, EMPTY_WHEN_ADOPTED
from agent_profile.onec.schema.layouts import MEMBER_ORDER
from agent_profile.onec.syntax.xml.nodes import Node, node


def adopt(dump: Dump, original: Item) -> Item:
    """``original`` with its parents and whatever its XML names. What is adopted already stays untouched."""
    if original.is_root:
        return dump.root
    parent = adopt(dump, original.parent) if original.parent else None
    existing = parent.child(original.name, original.kind) if parent else dump.get(original.kind, original.name)
    if existing and not existing.adopted:
        raise UserError(phrase("extensions.own_namesake", name=existing.russian_name, extension=dump.root.name))
    if existing:
        return existing
    if original.kind in kinds.FORM_KINDS and original.text("FormType") == "Ordinary":
        raise UserError(phrase("extensions.ordinary_form", name=original.russian_name))
    if original.parent and original.top.kind is kinds.EXTERNAL_DATA_SOURCE:
        raise UserError(phrase("extensions.only_in_designer", name=original.russian_name))
    description = _description(dump, original)
    item = dump.create(parent, description)
    adopt_mentioned(dump, description)
    if item.kind in kinds.FORM_KINDS:
        adopt_form_body(item, original)
    return item


def refresh_property(item: Item, original: Item, name: str) -> None:
    """Take a controlled property's present value from the base, as Designer offers to when they differ."""
    written = item.properties.require(name)
    if name == "ExtendedConfigurationObject":
        written.set_text(original.uuid)
    elif copy := _copy(item.dump, original, name):
        checked = written.find("CheckValue") or written.find("NotifyValue")
        written = checked or written
        written.replace(Node(checked.tag, checked.attributes, copy.text, copy.children) if checked else copy)
        adopt_mentioned(item.dump, copy)


def _description(dump: Dump, original: Item) -> Node:
    tag = original.kind.english
    heading = [node("Name", original.name), node("Comment")]
    heading.insert(0 if dump.version >= BELONGING_FIRST_SINCE else 2, node("ObjectBelonging", "Adopted"))
    properties = node(
        "Properties",
        *heading,
        node("ExtendedConfigurationObject", original.uuid),
        *(_copy(dump, original, name) for name in COPIED_PROPERTIES.get(tag, "").split()),
        Node(EMPTY_WHEN_ADOPTED[tag]) if tag in EMPTY_WHEN_ADOPTED else None,
    )
    has_members = tag in MEMBER_ORDER or original.element.find("ChildObjects") is not None
    members = Node("ChildObjects") if has_members else None
    return node(tag, _identity(dump, original), properties, members, attributes={"uuid": new_uuid()})


def _identity(dump: Dump, original: Item) -> Node:
    """The original's own list of generated types is right for any kind, even one that we cannot create."""
    written = original.element.find("InternalInfo")
    if written is None or original.dump.version != dump.version:
        return internal_info(original.steps, dump.version) or Node("InternalInfo")
    info = written.to_node()
    for part in info.walk():
        if part.tag in ("xr:TypeId", "xr:ValueId", "xr:ThisNode"):
            part.text = new_uuid()
    return info


def _copy(dump: Dump, original: Item, name: str) -> Node | None:
    written = original.properties.find(name)
    if written is None or name != "Type":
        return written.to_node() if written else None
    description = original.model.type
    is_composite = len(description.entries) > 1
    if is_composite and original.kind is kinds.DEFINED_TYPE:
        return Node("Type")
    if any(entry.stem == "AnyRef" or (is_composite and entry.category == "Ref") for entry in description.entries):
        # Otherwise one attribute could drag hundreds of objects along, and break whenever the vendor adds a type.
        return type_node(dump, types.single("AnyRef"))
    return written.to_node()
