"""A managed form's ids, names, data paths and commands."""

from collections.abc import Iterable, Iterator

from agent_profile.core.catalogue import phrase
from agent_profile.core.similar_names import closest
from agent_profile.host.paths import fold
from agent_profile.onec.checks.dump import references
from agent_profile.onec.checks.dump.reporting import report
from agent_profile.onec.checks.source import Source
from agent_profile.onec.findings import Finding
from agent_profile.onec.metadata.data_paths import DataPaths, Meaning, Segment
from agent_profile.onec.metadata.designer_forms import read_attributes
from agent_profile.onec.metadata.locations import Location
from agent_profile.onec.metadata.xmlfile import Element, every, first, line, local, text
from agent_profile.onec.schema.forms.elements import COMPANIONS, SECTIONS_WITHOUT_ITEMS

_HOLDS_FIELDS = ("Object", "RecordManager", "RecordSet")


def check(source: Source, location: Location) -> Iterator[Finding]:
    root = source.xml
    visual = [part for part in root if local(part) not in SECTIONS_WITHOUT_ITEMS]
    attributes = every(first(root, "Attributes"), "Attribute")
    commands = every(first(root, "Commands"), "Command")
    items = [item for part in visual for item in part.iter() if item.get("id") and item.get("name")]
    for elements in (items, attributes, commands):
        yield from _duplicates(source, elements)
    paths = DataPaths(source.workspace.scope(location.container, alone=True), read_attributes(root))
    command_names = {fold(one.get("name", "")): one.get("name", "") for one in commands}
    for element in (found for part in visual for found in part.iter("{*}DataPath", "{*}CommandName")):
        written = text(element)
        if local(element) == "DataPath":
            yield from _check_path(source, paths, element, written)
        elif written.startswith("Form.Command.") and fold(name := written.split(".")[2]) not in command_names:
            similar = ", ".join(closest(name, command_names.values())) or "—"
            yield report(source, "form-data-path", element, phrase("dump.no_command", name=name, similar=similar))
    own = [part for part in root if local(part) != "BaseForm"]
    yield from references.check(source, location.container, own, references.IN_FORMS)


def _duplicates(source: Source, elements: Iterable[Element]) -> Iterator[Finding]:
    """Items, attributes and commands each have ids and names of their own."""
    seen: dict[tuple[str, str], Element] = {}
    for element in elements:
        # The platform writes menus and tooltips that share a name.
        is_auxiliary = local(element) in COMPANIONS
        for key in ("id",) if is_auxiliary else ("id", "name"):
            value = element.get(key, "")
            earlier = seen.setdefault((key, fold(value)), element)
            if earlier is not element and value != "0":
                message = phrase("dump.form_twice", key=key, value=value, other=earlier.get("name"), line=line(earlier))
                # Shipped configurations have commands that share an id, and they load.
                is_tolerated = key == "id" and local(element) == "Command"
                yield report(source, "doubtful-metadata" if is_tolerated else "form-duplicate", element, message)


def _check_path(source: Source, paths: DataPaths, element: Element, written: str) -> Iterator[Finding]:
    # The platform itself writes ~ before a path that it cannot follow.
    if written.startswith("~"):
        return
    last = None
    for segment in paths.follow(written):
        if segment.meaning is Meaning.MISSING:
            similar = ", ".join(closest(segment.name, _names_after(paths, last))) or "—"
            message = phrase("dump.no_data", path=written, name=segment.name, similar=similar)
            yield report(source, "form-data-path", element, message)
        if not _is_surely_described(segment):
            return
        last = segment


def _is_surely_described(segment: Segment) -> bool:
    """Whether it is data that the form itself holds. What follows a reference or a list is left in doubt."""
    if segment.part:
        return segment.is_section
    if segment.attribute is None or len(segment.place) > 1:
        return False
    if segment.holder is None:
        return segment.stem in ("ValueTable", "ValueTree")
    return segment.stem.endswith(_HOLDS_FIELDS) and segment.holder.complete


def _names_after(paths: DataPaths, last: Segment | None) -> list[str]:
    standard = last.holder.standard_attributes if last and last.holder else ()
    return [*paths.declared_names(last), *(field.name for field in standard)]
