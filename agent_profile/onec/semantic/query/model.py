"""A query text with the meaning of every name in it, for navigation and refactoring."""

from dataclasses import dataclass
from functools import lru_cache

from agent_profile.onec.metadata.scope import Scope
from agent_profile.onec.schema.types import TypeDescription
from agent_profile.onec.semantic.query.naming import Naming
from agent_profile.onec.semantic.query.recording import NameRecorder, SelectedColumn
from agent_profile.onec.semantic.query.resolution import Resolution
from agent_profile.onec.semantic.query.resolver import resolve
from agent_profile.onec.semantic.query.schema import Schema
from agent_profile.onec.semantic.symbols import Occurrence, Role
from agent_profile.onec.syntax.query.parser import parse
from agent_profile.onec.syntax.query.tree import Expression
from agent_profile.onec.syntax.query.walking import nodes_at


@dataclass(frozen=True, slots=True)
class QueryModel:
    """``occurrences`` are in the order of the text. A field of a composite type has one for each symbol."""

    resolution: Resolution
    occurrences: list[Occurrence]
    columns: list[SelectedColumn]

    def at(self, offset: int) -> list[Occurrence]:
        return [occurrence for occurrence in self.occurrences if occurrence.start <= offset < occurrence.end]

    def type_at(self, offset: int) -> TypeDescription | None:
        """The type of the innermost expression there, a whole path being one. No entries means any type."""
        nodes = nodes_at(self.resolution.batch, offset)
        types = (self.resolution.type_of(node) for node in reversed(nodes) if isinstance(node, Expression))
        return next((found for found in types if found is not None), None)

    def readers(self, column: SelectedColumn) -> list[Occurrence]:
        """The later names that read the column: in outer queries, from a temporary table, in ordering and totals."""
        same = (occurrence for occurrence in self.occurrences if occurrence.symbol == column.symbol)
        return [occurrence for occurrence in same if occurrence.role is not Role.DECLARATION]


@lru_cache(maxsize=4)
def thorough_naming(scope: Scope | None) -> Naming:
    """One for each scope of a snapshot, so that all texts share its tables."""
    return Naming(Schema(scope, thorough=True) if scope else None)


def read_query(text: str, scope: Scope | None) -> QueryModel:
    """Never fails. The text may be broken, a pattern that code completes, or a piece of a query."""
    naming = thorough_naming(scope)
    batch, recorder = parse(text), NameRecorder(naming)
    resolution = resolve(batch, naming, recorder)
    columns = sorted(recorder.columns, key=lambda column: column.start)
    return QueryModel(resolution, recorder.occurrences(batch, text), columns)
