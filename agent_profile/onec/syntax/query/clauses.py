"""The syntax tree of a query: its sources, clauses and statements."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypeVar

from agent_profile.onec.syntax.query.problems import Problem
from agent_profile.onec.syntax.query.tree import Alias, Expression, Node, Path, SelectedField, TypeLiteral, Unparsed

_Clause = TypeVar("_Clause", bound=Node)


@dataclass(slots=True, eq=False)
class Subquery(Expression):
    """A query with the brackets around it."""

    query: Query


@dataclass(slots=True, eq=False)
class CompositionBlock(Node):
    """``{ВЫБРАТЬ …}``, ``{ГДЕ …}``, ``{УПОРЯДОЧИТЬ ПО …}`` or ``{ИТОГИ ПО …}``, as ``words`` tell.

    In a virtual table's argument, and inside another block, it has no words.
    """

    words: list[str]
    fields: list[SelectedField]
    inner: list[CompositionBlock]


@dataclass(slots=True, eq=False)
class CharacteristicsPart(Node):
    """A word such as ``ВИДЫХАРАКТЕРИСТИК`` with its table, or such as ``ПОЛЕКЛЮЧА`` with a field of that table."""

    word: str
    is_table: bool
    value: Expression


@dataclass(slots=True, eq=False)
class Characteristics(Node):
    """``{ХАРАКТЕРИСТИКИ ТИП(…) …}``."""

    type: TypeLiteral
    parts: list[CharacteristicsPart]


@dataclass(slots=True, eq=False)
class TableArgument(Node):
    """An argument of a virtual table. ``value`` is None where it is skipped; ``direction`` is for ``Порядок``."""

    value: Expression | None
    direction: str
    blocks: list[CompositionBlock]


@dataclass(slots=True, eq=False)
class TableSource(Node):
    """A table in ``ИЗ``: a ``Path``, a ``Subquery`` or a ``Parameter``. Without brackets ``arguments`` is None."""

    table: Expression
    arguments: list[TableArgument] | None
    alias: Alias | None


@dataclass(slots=True, eq=False)
class Join(Node):
    """One join of ``right`` to all that stands before it in its ``JoinTree``. ``words`` precede ``СОЕДИНЕНИЕ``."""

    words: list[str]
    right: JoinTree
    condition: Expression
    after_comma: bool = False
    braced_words: bool = False
    """Written ``{ЛЕВОЕ СОЕДИНЕНИЕ} Таблица ПО …``, which makes it optional."""

    @property
    def side(self) -> str:
        """INNER, LEFT, RIGHT or FULL."""
        return self.words[0] if self.words else "INNER"


@dataclass(slots=True, eq=False)
class OptionalJoins(Node):
    """Joins inside ``{…}``, which composition leaves out when none of their fields is used."""

    joins: list[Join]


@dataclass(slots=True, eq=False)
class BracketedJoins(Node):
    tree: JoinTree


@dataclass(slots=True, eq=False)
class JoinTree(Node):
    """A source and what is joined to it, from left to right. A nested join is in the ``right`` of a ``Join``."""

    first: TableSource | BracketedJoins
    joins: list[Join | OptionalJoins]


@dataclass(slots=True, eq=False)
class Modifier(Node):
    """ALLOWED, DISTINCT, or TOP with its ``count``."""

    kind: str
    count: Expression | None


@dataclass(slots=True, eq=False)
class Into(Node):
    """``ПОМЕСТИТЬ table``, or ``ДОБАВИТЬ table`` when it ``appends``."""

    table: Path
    appends: bool


@dataclass(slots=True, eq=False)
class FieldSet(Node):
    expressions: list[Expression]
    bracketed: bool
    unique: bool


@dataclass(slots=True, eq=False)
class GroupBy(Node):
    """``СГРУППИРОВАТЬ ПО``. Without ``ГРУППИРУЮЩИМ НАБОРАМ`` it has one set."""

    sets: list[FieldSet]
    by_sets: bool

    @property
    def expressions(self) -> list[Expression]:
        return [expression for field_set in self.sets for expression in field_set.expressions]


@dataclass(slots=True, eq=False)
class IndexBy(Node):
    """``ИНДЕКСИРОВАТЬ ПО``. Without ``НАБОРАМ`` it has one set. ``unique`` is the word after the whole list."""

    sets: list[FieldSet]
    by_sets: bool
    unique: bool

    @property
    def expressions(self) -> list[Expression]:
        return [expression for field_set in self.sets for expression in field_set.expressions]


@dataclass(slots=True, eq=False)
class LockedTable(Node):
    table: Path
    before_comma: bool


@dataclass(slots=True, eq=False)
class ForUpdate(Node):
    has_of: bool
    tables: list[LockedTable]


@dataclass(slots=True, eq=False)
class OrderField(Node):
    """An expression to order by, with the HIERARCHY, ASC and DESC after it."""

    expression: Expression
    words: list[str]

    @property
    def descending(self) -> bool:
        return "DESC" in self.words

    @property
    def hierarchy(self) -> bool:
        return "HIERARCHY" in self.words


@dataclass(slots=True, eq=False)
class OrderBy(Node):
    fields: list[OrderField]

    @property
    def expressions(self) -> list[Expression]:
        return [ordered.expression for ordered in self.fields]


@dataclass(slots=True, eq=False)
class AutoOrder(Node):
    pass


@dataclass(slots=True, eq=False)
class Periods(Node):
    """``ПЕРИОДАМИ(unit, first, last)``. A skipped bound is None."""

    unit: Expression
    bounds: list[Expression | None]


@dataclass(slots=True, eq=False)
class TotalsLevel(Node):
    """What stands after ``ИТОГИ … ПО``. ``expression`` is None for ``ОБЩИЕ``."""

    expression: Expression | None
    only: bool = False
    hierarchy: bool = False
    periods: Periods | None = None
    alias: Alias | None = None


@dataclass(slots=True, eq=False)
class Totals(Node):
    fields: list[SelectedField]
    levels: list[TotalsLevel]
    omits_comma: bool = False
    """After a leading ``ОБЩИЕ``."""


@dataclass(slots=True, eq=False)
class Select(Node):
    modifiers: list[Modifier] = field(default_factory=list)
    fields: list[SelectedField] = field(default_factory=list)
    into: Into | None = None
    sources: list[JoinTree] = field(default_factory=list)
    where: Expression | None = None
    group: GroupBy | None = None
    having: Expression | None = None
    for_update: ForUpdate | None = None
    blocks: list[CompositionBlock | Characteristics] = field(default_factory=list)
    unparsed: list[Unparsed] = field(default_factory=list)
    """In a broken statement, what belongs to none of the clauses."""

    def modifier(self, kind: str) -> Modifier | None:
        for modifier in self.modifiers:
            if modifier.kind == kind:
                return modifier
        return None


@dataclass(slots=True, eq=False)
class Union(Node):
    """``ОБЪЕДИНИТЬ`` with the part after it."""

    all: bool
    part: Select | Subquery


ClosingClause = OrderBy | IndexBy | Totals | AutoOrder | ForUpdate | CompositionBlock | Characteristics


@dataclass(slots=True, eq=False)
class Query(Node):
    """``closing`` holds the clauses after the last ``ВЫБРАТЬ``, which may come in any order."""

    first: Select
    unions: list[Union]
    closing: list[ClosingClause]

    @property
    def selects(self) -> list[Select]:
        selects = [self.first]
        for union in self.unions:
            selects += union.part.query.selects if isinstance(union.part, Subquery) else [union.part]
        return selects

    def clause(self, kind: type[_Clause]) -> _Clause | None:
        for clause in self.closing:
            if isinstance(clause, kind):
                return clause
        return None


@dataclass(slots=True, eq=False)
class Drop(Node):
    table: Path


@dataclass(slots=True, eq=False)
class BrokenStatement(Node):
    """A statement with a mistake. ``query`` is what did parse; it is None past the limit of depth."""

    text: str
    query: Query | None


Statement = Query | Drop | BrokenStatement


@dataclass(slots=True, eq=False)
class Batch(Node):
    """A whole text. ``semicolons`` counts those before each statement, and lastly those after all of them."""

    statements: list[Statement]
    semicolons: list[int]
    problems: list[Problem]
    parameters: dict[str, int]
    """Where each parameter is first used outside ``{…}``."""
