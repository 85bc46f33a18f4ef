"""One file as a renaming needs it: what the places that spell a name mean, and the columns of its queries."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from agent_profile.host.paths import fold
from agent_profile.onec.editing.renaming.code_strings import symbols_in_string
from agent_profile.onec.editing.renaming.dotted_names import GLOBAL_HEADS, path_around, symbol_in_path
from agent_profile.onec.editing.renaming.skimming import cut_down
from agent_profile.onec.editing.renaming.spelling import Word
from agent_profile.onec.metadata.scope import Scope
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.semantic.bsl.embedded_queries import EmbeddedQuery
from agent_profile.onec.semantic.bsl.model import ModuleModel
from agent_profile.onec.semantic.composition.dynamic_lists import DynamicList, dynamic_lists
from agent_profile.onec.semantic.composition.schema import composition_names
from agent_profile.onec.semantic.query.recording import ColumnPlace, SelectedColumn
from agent_profile.onec.semantic.restrictions.rights import rights_names
from agent_profile.onec.semantic.symbols import Certainty, LocalNameSymbol, MetadataSymbol, Occurrence, Role
from agent_profile.onec.semantic.xml.occurrences import moved_by, names_in_values, occurrences_in
from agent_profile.onec.syntax.bsl.lexer import Lines
from agent_profile.onec.syntax.xml.tree import XmlFile

_ROOT = re.compile(r"<(?:\w++:)?+(\w++)")
_CONDITION = re.compile(r"<condition>.*?</condition>", re.DOTALL)


@dataclass
class Reading:
    """Offsets are in ``text``. ``root`` is the tag of an XML file, and ``model`` that of a module.

    ``columns`` are those whose name something may read.
    """

    path: Path
    text: str
    scope: Scope
    root: str = ""
    model: ModuleModel | None = None
    occurrences: list[Occurrence] = field(default_factory=list)
    columns: list[SelectedColumn] = field(default_factory=list)
    in_queries: set[int] = field(default_factory=set)
    """Where those occurrences start that are in a query, a condition or an expression."""

    @cached_property
    def at(self) -> dict[int, list[Occurrence]]:
        """By where they start. A place that one reader knows is not unknown."""
        found = defaultdict(list)
        for occurrence in self.occurrences:
            found[occurrence.start].append(occurrence)
        return {start: [known for known in group if known.symbol] or group[:1] for start, group in found.items()}

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.text)

    def line_text(self, offset: int) -> str:
        start = self.text.rfind("\n", 0, offset) + 1
        end = self.text.find("\n", offset)
        return self.text[start : end if end >= 0 else None]


def read_file(workspace: Workspace, path: Path, text: str, word: Word, focus: Callable[[str], bool]) -> Reading:
    """``focus`` chooses the methods of a module. Names that only a convention explains are looked up for ``word``."""
    location = workspace.locate(path)
    reading = Reading(path, text, workspace.scope(location.container if location else None))
    if path.suffix.lower() == ".bsl":
        _read_module(reading, ModuleModel(workspace, path, text, focus), word)
        return reading
    if path.suffix.lower() != ".xml":
        reading.occurrences = occurrences_in(workspace, path)
        return reading
    file = XmlFile(path, workspace.files.read(path) or b"")
    reading.root = file.root.local
    reading.occurrences = [moved_by(found, value.start) for value, found in names_in_values(workspace, file)]
    _read_queries(reading, file, word)
    return reading


def skim_module(workspace: Workspace, path: Path, text: str, word: Word, matters: Callable[[int], bool]) -> Reading:
    """As ``read_file``, but types are followed across calls only if a place that ``matters`` is unclear without."""
    places = [start for start, _ in word.spans(text)]
    model = ModuleModel(workspace, path, cut_down(text, places), is_thorough=False)
    reading = Reading(path, text, model.context.world.scope)
    _read_module(reading, model, word)
    meanings = (reading.at[start][0] for start in places if start in reading.at)
    unclear = (found for found in meanings if not found.symbol or found.certainty is not Certainty.CERTAIN)
    is_clear = not any(found.symbol or matters(found.start) for found in unclear)
    quoted = (start for start, end in word.spans(text) if text[end : end + 1] == '"' and start not in reading.at)
    if is_clear and not any(map(matters, quoted)) and not any(routine.is_broken for routine in model.tree.routines):
        return reading
    return read_file(workspace, path, text, word, word.stands_in)


def root_tag(xml: str) -> str:
    found = _ROOT.search(xml)
    return found[1] if found else ""


def _read_module(reading: Reading, model: ModuleModel, word: Word) -> None:
    reading.model, reading.occurrences = model, list(model.occurrences)
    for query in model.queries:
        reading.columns += _columns(query)
        reading.in_queries.update(query.offset(found.start) for found in query.model.occurrences)
    known = {found.start for found in model.occurrences if found.symbol}
    for start, end in word.spans(reading.text):
        if start in known:
            continue
        symbols = symbols_in_string(model, start, end)
        words, index = path_around(reading.text, start, end)
        if not symbols and fold(words[0]) in GLOBAL_HEADS and (symbol := symbol_in_path(reading.scope, words, index)):
            symbols = [symbol]
        certainty = Certainty.CERTAIN if len(symbols) == 1 else Certainty.POSSIBLE
        reading.occurrences += [Occurrence(start, end, symbol, Role.MENTION, certainty) for symbol in symbols]


def _columns(query: EmbeddedQuery) -> Iterator[SelectedColumn]:
    has_star = any(column.name == "*" for column in query.model.columns)
    for column in query.model.columns:
        is_inner = column.place is ColumnPlace.SUBQUERY and query.is_run and not has_star
        if is_inner and column.name and not query.model.readers(column):
            continue
        end, symbol = query.offset(column.end - 1) + 1, query.symbol(column.symbol)
        assert isinstance(symbol, LocalNameSymbol)
        alias_at = None if column.alias_at is None else end
        yield replace(column, start=query.offset(column.start), end=end, alias_at=alias_at, symbol=symbol)


def _read_queries(reading: Reading, file: XmlFile, word: Word) -> None:
    text, scope = reading.text, reading.scope
    found: list[Occurrence] = []
    if reading.root == "DataCompositionSchema":
        names = composition_names(file, scope)
        found, reading.columns = names.occurrences, names.columns
    elif reading.root == "Form" and "DynamicList" in text:
        lists = dynamic_lists(file, scope)
        found = [occurrence for dynamic_list in lists for occurrence in dynamic_list.names.occurrences]
        reading.columns = [column for dynamic_list in lists for column in dynamic_list.names.columns]
        reading.occurrences = [meant for shown in reading.occurrences for meant in _in_list(shown, lists)]
    elif reading.root == "Rights" and any(word.stands_in(condition) for condition in _CONDITION.findall(text)):
        found = rights_names(file, scope)
    reading.in_queries = {occurrence.start for occurrence in found}
    reading.occurrences += found


def _in_list(shown: Occurrence, lists: list[DynamicList]) -> list[Occurrence]:
    """A field of a list with a query of its own is an attribute itself if a ``*`` or the main table gives it."""
    words = shown.symbol.full_name.split(".")[-4:] if isinstance(shown.symbol, MetadataSymbol) else []
    for dynamic_list in lists:
        if words[:3] == ["Attribute", dynamic_list.attribute, "Column"]:
            meanings = dynamic_list.names.in_field_path(words[3])
            if fields := [meant for meant in meanings if isinstance(meant.symbol, MetadataSymbol)]:
                return [
                    replace(meant, start=shown.start + meant.start, end=shown.start + meant.end) for meant in fields
                ]
    return [shown]
