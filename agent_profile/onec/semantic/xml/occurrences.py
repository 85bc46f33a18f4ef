"""Every place where a file of a Designer dump, other than a module, names metadata or a method."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from agent_profile.host.text import text_of
from agent_profile.onec.metadata.locations import Location
from agent_profile.onec.metadata.scope import Scope
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.schema import kinds
from agent_profile.onec.semantic.symbols import MetadataSymbol, Occurrence, Role
from agent_profile.onec.semantic.xml.descriptor_names import DescriptorNames
from agent_profile.onec.semantic.xml.form_names import FormNames
from agent_profile.onec.semantic.xml.full_names import named_outright
from agent_profile.onec.syntax.xml.nodes import NAMESPACES
from agent_profile.onec.syntax.xml.tree import Value, XmlFile

_OwnNames = Callable[[Value], Iterable[Occurrence] | None]

# People's words, and texts in the languages of queries and of data composition.
_TEXT_TAGS = frozenset({
    "content", "Comment", "Description", "Explanation", "TaskDescription", "Key", "Mask", "Namespace", "presentation",
    "title", "QueryText", "query", "condition", "expression", "field", "dataPath",
})  # fmt: skip
_NAMING_ATTRIBUTES = ("", "name", "ref", "from", "table")
# `style:Имя`, and in a template `v8ui:Имя`, name the configuration's own if it has one, and else the platform's.
_BY_NAMESPACE = {NAMESPACES["style"]: kinds.STYLE_ITEM, NAMESPACES["v8ui"]: kinds.COMMON_PICTURE}
_PAGE_LINK = re.compile(r"""\b(?:href|src)\s*=\s*["']([\w.]+)[/#"']""", re.IGNORECASE)


def occurrences_in(workspace: Workspace, path: Path) -> list[Occurrence]:
    """In the order of the file, with offsets in ``text_of`` its bytes. XML that is not well-formed is refused."""
    workspace = workspace.snapshot()
    location, data = workspace.locate(path), workspace.files.read(path)
    if location is None or data is None or location.container.format != "designer":
        return []
    if path.suffix.lower() == ".html":
        scope, links = workspace.scope(location.container), _PAGE_LINK.finditer(text_of(data))
        return [moved_by(found, link.start(1)) for link in links for found in _without_file_kind(scope, link[1])]
    if path.suffix.lower() != ".xml":
        return []
    return [moved_by(found, value.start) for value, found in names_in_values(workspace, XmlFile(path, data))]


def names_in_values(workspace: Workspace, file: XmlFile) -> Iterator[tuple[Value, Occurrence]]:
    """The same for a file that is open for editing, with offsets in each value. ``workspace`` is a snapshot."""
    location = workspace.locate(file.path)
    if location is None:
        return
    scope = workspace.scope(location.container)
    own_names = _reader_for(scope, location, file.root.local)
    for value in file.values():
        if value.attribute in _NAMING_ATTRIBUTES:
            found = own_names(value)
            for occurrence in _anywhere(scope, value) if found is None else found:
                yield value, occurrence


def _reader_for(scope: Scope, location: Location, root: str) -> _OwnNames:
    if root == "Form" and location.form:
        return FormNames(scope, location.form).named_in
    if root == "ConfigDumpInfo":
        return lambda value: _without_file_kind(scope, value.text)
    names = DescriptorNames(scope, location.object)
    readers: dict[str, _OwnNames] = {
        "MetaDataObject": names.in_descriptor,
        "PredefinedData": names.in_predefined,
        "GraphicalSchema": names.in_flowchart,
        "Rights": names.in_rights,
    }
    return readers.get(root, lambda _: None)


def _anywhere(scope: Scope, value: Value) -> Iterable[Occurrence]:
    """What means the same in every kind of file."""
    element, text = value.element, value.text
    if "." not in text and ":" not in text:
        return ()
    prefix, colon, name = text.partition(":")
    if colon and "." not in name:
        kind = _BY_NAMESPACE.get(element.get(f"xmlns:{prefix}") or NAMESPACES.get(prefix, ""))
        found = scope.get(kind, name) if kind and element.local not in (*_TEXT_TAGS, "Type") else None
        return [Occurrence(len(prefix) + 1, len(text), MetadataSymbol(found.full_name))] if found else []
    if value.attribute:
        return named_outright(scope, text)
    written_type = element.get("xsi:type").rpartition(":")[2]
    if element.local in _TEXT_TAGS or written_type == "Field":
        return ()
    if written_type == "string" and element.local != "DataPath":
        return [replace(named, role=Role.MENTION) for named in named_outright(scope, text, any_script=True)]
    return named_outright(scope, text, any_script=written_type == "DesignTimeValue")


def _without_file_kind(scope: Scope, text: str) -> Iterable[Occurrence]:
    """In ``CommonModule.Цены.Module`` the last word names a file, and no method."""
    is_file = text.count(".") % 2 == 0
    return named_outright(scope, text.rpartition(".")[0] if is_file else text)


def moved_by(occurrence: Occurrence, by: int) -> Occurrence:
    return replace(occurrence, start=occurrence.start + by, end=occurrence.end + by)
