"""A managed form's ids, names, data paths and commands."""

import re
from collections.abc import Iterable, Iterator, Mapping

from agent_profile.core.catalogue import phrase
from agent_profile.core.similar_names import closest
from agent_profile.host.paths import fold
from agent_profile.onec.checks.dump import references
from agent_profile.onec.checks.dump.reporting import report
from agent_profile.onec.checks.source import Source
from agent_profile.onec.findings import Finding
from agent_profile.onec.metadata.designer import read_type
from agent_profile.onec.metadata.locations import Location
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.metadata.xmlfile import Element, every, first, line, local, text
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.standard_attributes import RUSSIAN_NAMES
from agent_profile.onec.schema.types import TypeName

_INDEX = re.compile(r"\[\d+]")
_HOLDS_FIELDS = ("Object", "RecordManager", "RecordSet")
_TABLES = ((TypeName("ValueTable"),), (TypeName("ValueTree"),))
_BUILT_IN = re.compile(
    "RowsCount|RegisterRecords|Filter|SettingsComposer|DataVersion|ExtDimension.*|.*CalculationTypes"
)
_DERIVED = re.compile("^Total|(?:Dr|Cr)$")
_DATA = ("Attributes", "Commands", "Parameters", "BaseForm")
_STANDARD = {fold(word) for pair in RUSSIAN_NAMES.items() for word in pair}


def check(source: Source, location: Location) -> Iterator[Finding]:
    root = source.xml
    visual = [part for part in root if local(part) not in _DATA]
    attributes = every(first(root, "Attributes"), "Attribute")
    commands = every(first(root, "Commands"), "Command")
    items = [item for part in visual for item in part.iter() if item.get("id") and item.get("name")]
    for elements in (items, attributes, commands):
        yield from _duplicates(source, elements)
    paths = _DataPaths(source, location, {fold(one.get("name", "")): one for one in attributes})
    command_names = {fold(one.get("name", "")): one.get("name", "") for one in commands}
    for element in (found for part in visual for found in part.iter("{*}DataPath", "{*}CommandName")):
        written = text(element)
        if local(element) == "DataPath":
            yield from paths.check(element, written)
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
        is_auxiliary = local(element).endswith(("ContextMenu", "ExtendedTooltip", "Addition", "AutoCommandBar"))
        for key in ("id",) if is_auxiliary else ("id", "name"):
            value = element.get(key, "")
            earlier = seen.setdefault((key, fold(value)), element)
            if earlier is not element and value != "0":
                message = phrase("dump.form_twice", key=key, value=value, other=earlier.get("name"), line=line(earlier))
                # Shipped configurations have commands that share an id, and they load.
                is_tolerated = key == "id" and local(element) == "Command"
                yield report(source, "doubtful-metadata" if is_tolerated else "form-duplicate", element, message)


class _DataPaths:
    def __init__(self, source: Source, location: Location, attributes: Mapping[str, Element]) -> None:
        self.source, self.attributes = source, attributes
        self.scope = source.workspace.scope(location.container, alone=True)
        self._owners: dict[str, MetaObject | None] = {}

    def check(self, element: Element, written: str) -> Iterator[Finding]:
        words = _INDEX.sub("", written).split(".")
        # The platform itself writes ~ before a path that it cannot follow, and numbers for what it cannot name.
        if not words[0].isidentifier() or words[0] in ("Items", "Элементы"):
            return
        attribute = self.attributes.get(fold(words[0]))
        if attribute is None:
            known = [one.get("name", "") for one in self.attributes.values()]
            yield self._missing(element, written, words[0], known)
        elif len(words) > 1 and (known_names := self._unless_known(attribute, words)) is not None:
            yield self._missing(element, written, *known_names)

    def _unless_known(self, attribute: Element, words: list[str]) -> tuple[str, list[str]] | None:
        """The word that surely names nothing, with the names that it could have had."""
        columns = first(attribute, "Columns")
        known = [one.get("name", "") for one in every(columns, "Column")] + _added_columns(columns, words[0])
        owner = self._owner(attribute)
        if owner is None:
            is_table = read_type(first(attribute, "Type")).entries in _TABLES
            return _absent(words[1], known) if is_table else None
        section = owner.child(words[1], kinds.TABULAR_SECTION)
        if section is None:
            if owner.child(words[1]):
                return None
            return _absent(words[1], known + [field.name for field in self.scope.fields(owner)])
        added = _added_columns(columns, ".".join(words[:2]))
        return _absent(words[2], [one.name for one in section.children()] + added) if len(words) > 2 else None

    def _owner(self, attribute: Element) -> MetaObject | None:
        name = attribute.get("name", "")
        if name not in self._owners:
            entries = read_type(first(attribute, "Type")).entries
            target = entries[0].target if len(entries) == 1 and entries[0].category in _HOLDS_FIELDS else None
            found = self.scope.find(target) if target else None
            self._owners[name] = found if found and found.complete else None
        return self._owners[name]

    def _missing(self, element: Element, path: str, word: str, known: list[str]) -> Finding:
        similar = ", ".join(closest(word, known)) or "—"
        message = phrase("dump.no_data", path=path, name=word, similar=similar)
        return report(self.source, "form-data-path", element, message)


def _added_columns(columns: Element | None, table_path: str) -> list[str]:
    tables = [one for one in every(columns, "AdditionalColumns") if fold(one.get("table", "")) == fold(table_path)]
    return [column.get("name", "") for table in tables for column in every(table, "Column")]


def _absent(word: str, known: list[str]) -> tuple[str, list[str]] | None:
    if word in known or fold(word) in _STANDARD or not word.isidentifier():
        return None
    names = {*map(fold, known)}
    if fold(word) in names or fold(_DERIVED.sub("", word)) in names or _BUILT_IN.fullmatch(word):
        return None
    return word, known
