"""Adopting a form's body, and later the attributes and commands that new items need.

As in Designer, an adopted form starts with the original's items only. They lose their handlers, and their links
to attributes and commands come back one by one as those are adopted. The platform applies the difference between
the form and its ``BaseForm`` snapshot, so every such change is made in both.
"""

from collections.abc import Iterator

from agent_profile.host.paths import fold
from agent_profile.onec.editing.adopted_dependencies import (
    adopt_mentioned,
    adopt_query_sources,
    control_standard_attribute,
)
from agent_profile.onec.editing.dump import Dump
from agent_profile.onec.editing.forms import typed_paths
from agent_profile.onec.editing.forms.body import EditableForm, Section, items_of, section_of
from agent_profile.onec.editing.items import Item
from agent_profile.onec.metadata.data_paths import Meaning, Segment
from agent_profile.onec.schema.forms.data import ATTRIBUTE_SLOTS
from agent_profile.onec.schema.forms.elements import ORDER, SINCE
from agent_profile.onec.syntax.xml.nodes import Node, node
from agent_profile.onec.syntax.xml.tree import Element

_LEFT_BEHIND = ("Events", "Attributes", "Commands", "Parameters", "CommandInterface")
_LINKS = ("ChoiceParameterLinks", "TypeLink")
# What a list's form can exclude before the list is adopted. Its other standard commands come with the list.
_OWN_COMMANDS = """Abort Cancel Close CustomizeForm Help Ignore No OK OpenFromMainServer OpenFromStandaloneServer
    RestoreValues Retry SaveValues Yes"""
_DEFAULT_PICTURE = "10000000"
_ITEM_CLASS = "02023637-7868-4a5f-8576-835a76e0c9ba"
_ADDED_COLUMN_CLASS = "5bdad865-f2c5-434b-8041-ba4aad3b6687"
_STANDARD_IDS = {
    "Catalog": {"Code": -2, "Description": -3, "Parent": -4, "Owner": -5, "Ref": -8},
    "Document": {"Number": -2, "Date": -3, "Ref": -5},
}


def adopt_form_body(form: Item, original: Item) -> None:
    dump, source = form.dump, EditableForm(original)
    kept = [part for part in source.root.children if part.local not in (*_LEFT_BEHIND, *ATTRIBUTE_SLOTS)]
    parts = [*(_unbound(source, part) for part in kept), Node("Attributes")]
    if source.main_attribute and source.main_attribute.value("Type/Type") == "cfg:DynamicList":
        parts = _without_list_commands(parts)
    for part in (inner for one in parts for inner in one.walk()):
        part.children = [child for child in part.children if dump.version >= SINCE.get(child.tag, ())]
    version = {"version": dump.format_version}
    snapshot = node("BaseForm", *parts, attributes=version)
    declared = source.root.attributes | version
    dump.write_xml(form.content_path("Form.xml"), node("Form", *parts, snapshot, attributes=declared))
    form.mark_state("Form")
    adopt_mentioned(dump, snapshot)
    if original.top.model.references("Owners"):
        control_standard_attribute(dump, original.top, "Owner")


def adopt_attribute(body: EditableForm, name: str) -> Element | None:
    """The form's attribute of that name, adopted first if only the original has it."""
    original = body.original.member("Attributes", name) if body.original else None
    if (existing := body.member("Attributes", name)) or body.original is None or original is None:
        return existing
    copy = _copied_member(body, "Attributes", original, ("FunctionalOptions", "View", "Edit"))
    for written in copy.walk():
        if written.local == "Field" or written.get("table"):
            adopt_path(body.dump, typed_paths.try_resolve(body.original, written.get("table") or written.text))
    adopt_query_sources(body.dump, original.value("Settings/QueryText"))
    if original.value("MainAttribute") == "true":
        _restore_form_commands(body, body.original)
    for theirs, ours in _pairs(body):
        for part in theirs.children:
            is_path = part.local.endswith("DataPath")
            if is_path and _root_name(body.original, part.text) == fold(original.get("name")):
                adopt_path(body.dump, typed_paths.try_resolve(body.original, part.text))
                _restore(ours, part)
                if theirs.local == "Table" and (excluded := theirs.find("CommandSet")):
                    _restore(ours, excluded)
        _restore_links(body.original, theirs, ours, fold(original.get("name")), body.dump)
    return copy


def adopt_command(body: EditableForm, name: str) -> Element | None:
    """The form's command of that name, adopted first if only the original has it."""
    original = body.original.member("Commands", name) if body.original else None
    if (existing := body.member("Commands", name)) or original is None:
        return existing
    copy = _copied_member(body, "Commands", original, ("Action", "FunctionalOptions", "Use"))
    for theirs, ours in _pairs(body):
        if theirs.value("CommandName") == f"Form.Command.{original.get('name')}":
            _restore(ours, theirs.require("CommandName"))
    return copy


def adopt_path(dump: Dump, segments: list[Segment]) -> None:
    """The metadata that a data path goes through."""
    for segment in segments if dump.is_extension else ():
        if segment.part:
            dump.use(segment.part.full_name)
        elif segment.meaning is Meaning.STANDARD_ATTRIBUTE and segment.owner:
            original = dump.base.find(segment.owner.full_name) if dump.base else None
            if original:
                control_standard_attribute(dump, original, segment.place[-1])


def _unbound(source: EditableForm, element: Element) -> Node:
    """A copy that names no attribute, command or handler."""
    copy = Node(element.tag, element.attributes, element.text)
    for part in element.children:
        if part.local == "CommandName":
            copy.children.append(node(part.tag, "0"))
        elif part.local == "RowPictureDataPath" and part.text.endswith(".DefaultPicture"):
            copy.children.append(node(part.tag, _DEFAULT_PICTURE))
        elif part.local in _LINKS:
            copy.children += _numbered_links(source, part)
        elif not _is_left_behind(element, part):
            copy.children.append(_unbound(source, part))
    return copy


def _without_list_commands(parts: list[Node]) -> list[Node]:
    for part in parts:
        if part.tag == "CommandSet":
            part.children = [excluded for excluded in part.children if excluded.text in _OWN_COMMANDS.split()]
    return [part for part in parts if part.tag != "CommandSet" or part.children]


def _restore_form_commands(body: EditableForm, source: EditableForm) -> None:
    """Whatever the extension itself has excluded or brought back stays so."""
    theirs = {one.text for one in source.root.find_all("CommandSet/ExcludedCommand")}
    layers = [body.root, *([body.snapshot] if body.snapshot else [])]
    present = [{one.text for one in layer.find_all("CommandSet/ExcludedCommand")} for layer in layers]
    if absent := theirs - present[-1] - {*_OWN_COMMANDS.split()}:
        for layer, names in zip(layers, present, strict=True):
            excluded = (node("ExcludedCommand", name) for name in sorted(names | absent))
            layer.put(node("CommandSet", *excluded), ORDER["Form"])


def _is_left_behind(holder: Element, part: Element) -> bool:
    dropped = {"Table": "CommandSet", "SpreadSheetDocumentField": "CommandSet", "PictureDecoration": "Picture"}
    is_file = part.find("Abs") is not None  # A picture kept in the original's folder.
    return is_file or part.local.endswith("DataPath") or part.local in ("Events", dropped.get(holder.local))


def _numbered_links(source: EditableForm, links: Element) -> list[Node]:
    """A link to an attribute that is not adopted is written by ids. Without it in both parts, the original's holds."""
    copy = links.to_node()
    for part in copy.walk():
        if part.tag == "xr:DataPath":
            part.text = _numbered_path(source, part.text)
            if not part.text:
                return []
    return [copy]


def _numbered_path(source: EditableForm, path: str) -> str:
    if path[:1].isdecimal():
        return path
    ids = []
    for segment in typed_paths.try_resolve(source, path):
        standard_ids = _STANDARD_IDS.get(segment.owner.kind.english, {}) if segment.owner else {}
        if segment.item:
            ids.append(f"{source.require_item(segment.item).get('id')}:{_ITEM_CLASS}")
        elif declared := typed_paths.declaration(source, segment):
            is_added = declared.parent is not None and declared.parent.local == "AdditionalColumns"
            ids.append(declared.get("id") + (f":{_ADDED_COLUMN_CLASS}" if is_added else ""))
        elif segment.part:
            ids.append(f"0:{segment.part.uuid}")
        elif number := standard_ids.get(segment.name):
            ids.append(str(number))
        else:
            return ""
    return "/".join(ids)


def _restore_links(source: EditableForm, theirs: Element, ours: Element, attribute: str, dump: Dump) -> None:
    for tag in _LINKS:
        paths = [[one for one in holder.walk() if one.local == "DataPath"] for holder in _both(theirs, ours, tag)]
        for written, numbered in zip(*paths, strict=False):
            if _root_name(source, written.text) == attribute and numbered.text == _numbered_path(source, written.text):
                adopt_path(dump, typed_paths.try_resolve(source, written.text))
                numbered.set_text(written.text)


def _both(theirs: Element, ours: Element, tag: str) -> list[Element]:
    found = [one for holder in (theirs, ours) if (one := holder.find(tag))]
    return found if len(found) == 2 else []


def _copied_member(body: EditableForm, section: Section, original: Element, without: tuple[str, ...]) -> Element:
    copy = original.to_node()
    copy.attributes["id"] = str(body.next_member_id(section))
    for part in copy.walk():
        part.children = [child for child in part.children if child.tag not in without and not child.child("xr:Abs")]
    if (settings := copy.child("Settings")) and settings.attributes.get("xsi:type") != "DynamicList":
        copy.children.remove(settings)
    adopt_mentioned(body.dump, copy)
    order = (copy.tag, "ConditionalAppearance")
    if body.snapshot:
        section_of(body.snapshot, section).insert_ordered(copy, order)
    return section_of(body.root, section).insert_ordered(copy, order)


def _pairs(body: EditableForm) -> Iterator[tuple[Element, Element]]:
    """Each item of the original with its copies, in the form and in the snapshot."""
    if body.original and body.snapshot:
        for ours in [*items_of(body.root), *items_of(body.snapshot)]:
            theirs = body.original.items.get(fold(ours.get("name")))
            if theirs and theirs.local == ours.local:
                yield theirs, ours


def _restore(ours: Element, part: Element) -> None:
    if part.parent and ours.value(part.local) in ("", "0", _DEFAULT_PICTURE):
        ours.put(part.to_node(), [sibling.local for sibling in part.parent.children])


def _root_name(source: EditableForm, path: str) -> str:
    return fold(next(source.data_paths().follow(path)).place[0])
