"""The fields that settings and expressions may name, and the paths that start with them."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from agent_profile.host.paths import fold
from agent_profile.onec.metadata.scope import Scope
from agent_profile.onec.schema.types import TypeDescription
from agent_profile.onec.semantic.mapped_text import combined
from agent_profile.onec.semantic.query.fields import FieldFinder
from agent_profile.onec.semantic.query.model import thorough_naming
from agent_profile.onec.semantic.query.naming import WrongNameError
from agent_profile.onec.semantic.query.recording import NameRecorder, field_meaning, narrowed, section_symbol
from agent_profile.onec.semantic.query.tables import ANY, Table
from agent_profile.onec.semantic.symbols import Certainty, Occurrence, Symbol
from agent_profile.onec.syntax.query.tree import Path


@dataclass(frozen=True, slots=True)
class AvailableField:
    """``own_name`` is the symbol's name where the field's has a suffix. ``section`` is the table that it holds."""

    symbol: Symbol | None
    type: TypeDescription = ANY
    own_name: str = ""
    section: Table | None = None


class AvailableFields:
    """Fields by their paths. One path means several fields when several data sets give it."""

    def __init__(self, scope: Scope) -> None:
        self._naming = thorough_naming(scope)
        self.by_path: defaultdict[tuple[str, ...], list[AvailableField]] = defaultdict(list)
        self._longest = 1

    def add(self, path: str, fields: Iterable[AvailableField]) -> None:
        keys = path_keys(path)
        self._longest = max(self._longest, len(keys))
        for field in fields:
            self.by_path[keys].append(field)

    def add_table(self, table: Table, prefix: str = "") -> None:
        for key, field in table.fields.items():
            symbol, own_name = field_meaning(field, table)
            self.add(prefix + key, [AvailableField(symbol, field.type, own_name)])
        for key, section in table.sections.items():
            self.add(prefix + key, [AvailableField(section_symbol(table, section), section=section)])

    def add_missing(self, other: "AvailableFields") -> None:
        for keys, fields in other.by_path.items():
            if keys not in self.by_path:
                self.add(".".join(keys), fields)

    def get(self, path: str) -> list[AvailableField]:
        return self.by_path.get(path_keys(path), [])

    def follow(self, path: Path) -> tuple[list[Occurrence], TypeDescription]:
        """The occurrences in a path, and its type. The longest known path that begins it decides."""
        keys, spans = path_keys(path.text), path.spans()
        lengths = [length for length in range(1, min(len(keys), self._longest) + 1) if keys[:length] in self.by_path]
        if not lengths:
            return [Occurrence(start, end, None, certainty=Certainty.POSSIBLE) for start, end in spans], ANY
        found, done = [], 0
        for length in lengths:
            start, end = spans[done][0], spans[length - 1][1]
            written = ".".join(path.names[done:length])
            for field in self.by_path[keys[:length]]:
                found.append(Occurrence(*narrowed(written, field.own_name, start, end), field.symbol))
            done = length
        fields = self.by_path[keys[:done]]
        of_type = next((field.type for field in fields if field.type.entries), ANY)
        if done < len(keys):
            rest = Path(spans[done][0], path.end, path.names[done:], [start for start, _ in spans[done:]])
            for field in dict.fromkeys(fields):
                members, of_type = self.members(field, rest)
                found += members
        return combined(found), of_type

    def members(self, owner: AvailableField, path: Path) -> tuple[list[Occurrence], TypeDescription]:
        recorder, of_type = NameRecorder(self._naming), ANY
        finder = FieldFinder(self._naming, recorder)
        with suppress(WrongNameError):  # Composition adds fields of its own, such as ``Дата.ЧастиДат.Год``.
            of_type = (finder.among(path, [owner.section]) if owner.section else finder.member(path, owner.type)).type
        return recorder.in_path(path, ""), of_type


def path_keys(path: str) -> tuple[str, ...]:
    return tuple(fold(path).split("."))
