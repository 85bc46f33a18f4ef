"""The syntax tree of a query: its expressions. The clauses and statements are in ``clauses``.

A node covers ``text[start:end]``. Operators and keywords are held as token kinds, which are English.
"""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal

from agent_profile.onec.syntax.query.words import KINDS, Function


@dataclass(slots=True, eq=False)
class Node:
    start: int
    end: int


@dataclass(slots=True, eq=False)
class Expression(Node):
    pass


@dataclass(slots=True, eq=False)
class Path(Expression):
    """Names joined by dots. ``starts`` is given only when blanks or comments stand between them."""

    names: list[str]
    starts: list[int] | None = None

    @property
    def text(self) -> str:
        return ".".join(self.names)

    def spans(self) -> list[tuple[int, int]]:
        """The start and the end of each name."""
        if self.starts:
            return [(start, start + len(name)) for start, name in zip(self.starts, self.names, strict=True)]
        spans, start = [], self.start
        for name in self.names:
            spans.append((start, start + len(name)))
            start += len(name) + 1
        return spans

    def offset_of(self, index: int) -> int:
        return self.spans()[index][0]


@dataclass(slots=True, eq=False)
class Literal(Expression):
    """A constant. ``type`` is Number, String, Boolean, Null or Undefined."""

    type: str
    text: str

    @property
    def value(self) -> Decimal | str | bool | None:
        if self.type == "Number":
            return Decimal(self.text)
        if self.type == "String":
            return self.text[1:-1].replace('""', '"')
        return KINDS[self.text.lower()] == "TRUE" if self.type == "Boolean" else None


@dataclass(slots=True, eq=False)
class Parameter(Expression):
    """``&Имя``. Composition schemas also write ``&Период.ДатаНачала``; ``members`` are the names after the first."""

    name: str
    members: list[str]


@dataclass(slots=True, eq=False)
class Placeholder(Expression):
    """``#Имя``, which code replaces before the query runs."""

    text: str


@dataclass(slots=True, eq=False)
class PeriodUnit(Expression):
    """``МЕСЯЦ`` in ``НАЧАЛОПЕРИОДА(…, МЕСЯЦ)``. ``unit`` is its English name, such as ``Month``."""

    unit: str
    text: str


@dataclass(slots=True, eq=False)
class Unary(Expression):
    """``НЕ``, ``-`` or ``+`` before an operand."""

    operator: str
    operand: Expression


@dataclass(slots=True, eq=False)
class Logical(Expression):
    """A whole run of ``И``, or of ``ИЛИ``, so that a long condition is not a deep tree."""

    operator: str
    operands: list[Expression]


@dataclass(slots=True, eq=False)
class Arithmetic(Expression):
    """A whole run of ``+`` and ``-``, or of ``*`` and ``/``, applied from left to right."""

    operators: list[str]
    operands: list[Expression]


@dataclass(slots=True, eq=False)
class Comparison(Expression):
    operator: str
    left: Expression
    right: Expression


@dataclass(slots=True, eq=False)
class Between(Expression):
    operand: Expression
    negated: bool
    low: Expression
    high: Expression


@dataclass(slots=True, eq=False)
class Like(Expression):
    operand: Expression
    negated: bool
    pattern: Expression
    escape: Expression | None


@dataclass(slots=True, eq=False)
class In(Expression):
    """``operand В (…)``. ``values`` is a ``Brackets`` or a ``Subquery``."""

    operand: Expression
    negated: bool
    hierarchy: bool
    values: Expression


@dataclass(slots=True, eq=False)
class IsNull(Expression):
    operand: Expression
    negated: bool


@dataclass(slots=True, eq=False)
class Refs(Expression):
    """``operand ССЫЛКА type``."""

    operand: Expression
    type: Path


@dataclass(slots=True, eq=False)
class Brackets(Expression):
    """One expression in brackets, or a list of several."""

    items: list[Expression]


@dataclass(slots=True, eq=False)
class Call(Expression):
    """A call of a function. ``function`` is None for one of the data composition language inside ``{…}``."""

    name: str
    function: Function | None
    distinct: bool
    arguments: list[Expression]


@dataclass(slots=True, eq=False)
class When(Node):
    condition: Expression
    result: Expression


@dataclass(slots=True, eq=False)
class Case(Expression):
    """``ВЫБОР``. With a ``subject``, each condition is a value to compare it with."""

    subject: Expression | None
    branches: list[When]
    otherwise: Expression | None


@dataclass(slots=True, eq=False)
class Cast(Expression):
    """``ВЫРАЗИТЬ(operand КАК type(qualifiers))``."""

    operand: Expression
    type: Path
    qualifiers: list[Expression]


@dataclass(slots=True, eq=False)
class PredefinedValue(Expression):
    """``ЗНАЧЕНИЕ(path)``."""

    path: Path


@dataclass(slots=True, eq=False)
class TypeLiteral(Expression):
    """``ТИП(type)``."""

    type: Path


@dataclass(slots=True, eq=False)
class Member(Expression):
    """Fields taken from the value of an expression: ``ВЫРАЗИТЬ(…).Код``."""

    owner: Expression
    path: Path


@dataclass(slots=True, eq=False)
class Star(Expression):
    """``*`` or ``Таблица.*``: all fields, or in ``КОЛИЧЕСТВО(*)`` all rows."""

    owner: Expression | None


@dataclass(slots=True, eq=False)
class WithChildren(Expression):
    """``Поле.*`` inside ``{…}``: the user may also take the fields of this field."""

    operand: Expression


@dataclass(slots=True, eq=False)
class Alias(Node):
    """``КАК Имя``, or the name alone. Only inside ``{…}`` can the name have dots."""

    name: Path
    has_keyword: bool


@dataclass(slots=True, eq=False)
class SelectedField(Node):
    expression: Expression
    alias: Alias | None


@dataclass(slots=True, eq=False)
class NestedTable(Expression):
    """``Документ.Товары.(Товар, Цена)``."""

    owner: Expression
    fields: list[SelectedField]


@dataclass(slots=True, eq=False)
class EmptyColumn(Node):
    name: Path | None
    alias: Alias | None


@dataclass(slots=True, eq=False)
class EmptyTable(Expression):
    """``ПУСТАЯТАБЛИЦА.(Товар, Цена)``."""

    columns: list[EmptyColumn]


@dataclass(slots=True, eq=False)
class Unparsed(Expression):
    """A stretch of a broken statement, with the paths, values and nested queries that were recognised in it."""

    parts: list[Expression]


def unbracketed(node: Expression) -> Expression:
    while type(node) is Brackets and len(node.items) == 1:
        node = node.items[0]
    return node
