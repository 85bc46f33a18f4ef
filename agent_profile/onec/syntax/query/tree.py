"""The syntax tree of a query. Every ``offset`` counts characters of the query's text."""

from __future__ import annotations

from dataclasses import dataclass, field

from agent_profile.onec.syntax.query.words import Function


@dataclass(slots=True, eq=False)
class Path:
    offset: int
    names: list[str]

    @property
    def text(self) -> str:
        return ".".join(self.names)

    def offset_of(self, index: int) -> int:
        return self.offset + sum(len(name) + 1 for name in self.names[:index])


@dataclass(slots=True, eq=False)
class Literal:
    """``type`` is the English name of the value's type; it is empty for a parameter or a placeholder."""

    offset: int
    type: str


@dataclass(slots=True, eq=False)
class Operation:
    """``operator`` is a token kind. ``+`` stands for any arithmetic, ``(`` for a list in brackets."""

    offset: int
    operator: str
    operands: list[Expression]


@dataclass(slots=True, eq=False)
class Call:
    """``function`` is None for a function of the data composition language inside ``{…}``."""

    offset: int
    function: Function | None
    arguments: list[Expression]


@dataclass(slots=True, eq=False)
class Case:
    offset: int
    conditions: list[Expression]
    results: list[Expression]


@dataclass(slots=True, eq=False)
class Typed:
    """``ВЫРАЗИТЬ(operand КАК type)``, ``operand ССЫЛКА type``, ``ТИП(type)`` or ``ЗНАЧЕНИЕ(type)``."""

    offset: int
    operator: str
    operand: Expression | None
    type: Path


@dataclass(slots=True, eq=False)
class Member:
    """Fields taken from the value of an expression: ``ВЫРАЗИТЬ(…).Код``."""

    offset: int
    owner: Expression
    path: Path


@dataclass(slots=True, eq=False)
class Star:
    offset: int
    owner: Path | None


@dataclass(slots=True, eq=False)
class Nested:
    """``Документ.Товары.(Товар, Цена)``; ``owner`` is None for ``ПУСТАЯТАБЛИЦА`` and after ``ВЫРАЗИТЬ``."""

    offset: int
    owner: Path | None
    items: list[Item]


@dataclass(slots=True, eq=False)
class Item:
    expression: Expression
    alias: Path | None


@dataclass(slots=True, eq=False)
class Source:
    """``table`` is a Literal for ``&Таблица`` and ``#Таблица``. An argument is None where it is skipped."""

    table: Path | Query | Literal
    arguments: list[Expression | None] | None = None
    alias: Path | None = None
    nullable: bool = False
    optional: bool = False
    """Joined inside ``{…}``."""
    composed: list[tuple[int, Expression]] = field(default_factory=list)
    """What ``{…}`` adds to the argument at each position."""


@dataclass(slots=True, eq=False)
class Select:
    offset: int
    items: list[Item] = field(default_factory=list)
    top: bool = False
    distinct: bool = False
    allowed: int | None = None
    into: Path | None = None
    appends: bool = False
    sources: list[Source] = field(default_factory=list)
    joins: list[Expression] = field(default_factory=list)
    where: Expression | None = None
    groups: list[Expression] | None = None
    having: Expression | None = None
    composed: list[Expression] = field(default_factory=list)
    """The expressions of its ``{…}`` blocks."""


@dataclass(slots=True, eq=False)
class Query:
    offset: int
    selects: list[Select]
    order: list[Expression] = field(default_factory=list)
    index: list[Expression] = field(default_factory=list)
    totals: list[Expression] = field(default_factory=list)
    totals_aliases: list[Path] = field(default_factory=list)
    clauses: dict[str, int] = field(default_factory=dict)
    """Where ORDER, INDEX and TOTALS start."""


@dataclass(slots=True, eq=False)
class Drop:
    table: Path


Expression = Path | Literal | Operation | Call | Case | Typed | Member | Star | Nested | Query
Statement = Query | Drop | None
"""None stands for a statement that did not parse."""
