"""The syntax tree of a module.

Every node has a ``start`` and an ``end``, which are offsets in the text; ``key`` is a name in folded form.
Nodes are equal only to themselves. Their depth is bounded by ``cursor.MAX_DEPTH``, except along the left operands
of ``Binary``: go down those with ``left_spine``, never by recursion.
"""

from dataclasses import dataclass, field
from functools import cached_property

from agent_profile.core.catalogue import Text
from agent_profile.onec.findings import Severity
from agent_profile.onec.schema.contexts import Context
from agent_profile.onec.syntax.bsl.lexer import KEYS, comment_spans, string_value
from agent_profile.onec.syntax.bsl.literals import Constant, constant_of


@dataclass(frozen=True, slots=True)
class Problem:
    """A mistake at an offset. Without a ``severity`` it has that of its rule."""

    at: int
    code: str
    message: Text
    severity: Severity | None = None


@dataclass(slots=True, eq=False)
class Name:
    start: int
    name: str
    key: str

    @property
    def end(self) -> int:
        return self.start + len(self.name)


@dataclass(slots=True, eq=False)
class Literal:
    """A constant. ``kind`` is string, number, date, True, False, Undefined or Null; ``text`` is its token."""

    start: int
    kind: str
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def value(self) -> Constant:
        return constant_of(self.kind, self.text)


@dataclass(slots=True, eq=False)
class AdjacentStrings:
    """Strings that stand side by side, which are the lines of one."""

    start: int
    end: int
    lines: list[Literal]

    @property
    def value(self) -> str:
        return "\n".join(string_value(line.text) for line in self.lines)


@dataclass(slots=True, eq=False)
class Call:
    """A call by bare name."""

    start: int
    end: int
    name: str
    key: str
    arguments: "Arguments"


@dataclass(slots=True, eq=False)
class New:
    """``Новый``. ``type`` is None in ``Новый(Тип, Параметры)``, and ``arguments`` is None without brackets."""

    start: int
    end: int
    type: Name | None
    arguments: "Arguments | None"


@dataclass(slots=True, eq=False)
class Member:
    """A step of a chain: ``.name`` if ``arguments`` is None, else ``.name(…)``. It starts at the name."""

    start: int
    end: int
    name: str
    key: str
    arguments: "Arguments | None"


@dataclass(slots=True, eq=False)
class Index:
    """A step of a chain: ``[index]``."""

    start: int
    end: int
    index: "Expression"


@dataclass(slots=True, eq=False)
class Chain:
    """A value with the members and indexes after it, in a flat list."""

    start: int
    head: "Expression"
    steps: list[Member | Index]

    @property
    def end(self) -> int:
        return self.steps[-1].end


@dataclass(slots=True, eq=False)
class Binary:
    """``operator`` is a token's kind: a sign, ``And`` or ``Or``."""

    start: int
    end: int
    left: "Expression"
    operator: str
    right: "Expression"


@dataclass(slots=True, eq=False)
class Unary:
    """``operator`` is ``-``, ``+`` or ``Not``."""

    start: int
    end: int
    operator: str
    operand: "Expression"


@dataclass(slots=True, eq=False)
class Brackets:
    """An expression in round brackets. A variable in them is a value: nothing can be assigned to it."""

    start: int
    end: int
    inner: "Expression"


@dataclass(slots=True, eq=False)
class Ternary:
    start: int
    end: int
    condition: "Expression"
    yes: "Expression"
    no: "Expression"


@dataclass(slots=True, eq=False)
class Await:
    start: int
    end: int
    operand: "Expression"


@dataclass(slots=True, eq=False)
class BaseStatement:
    """What all statements have. ``end`` is after the semicolon, if there is one."""

    start: int
    end: int = field(default=0, init=False)
    has_semicolon: bool = field(default=False, init=False)


@dataclass(slots=True, eq=False)
class Broken(BaseStatement):
    """A statement or an expression that did not parse, with the names in it."""

    names: list[Name]


Expression = (
    Name | Literal | AdjacentStrings | Call | New | Chain | Binary | Unary | Brackets | Ternary | Await | Broken
)
Arguments = list[Expression | None]
"""A skipped argument is None."""


@dataclass(slots=True, eq=False)
class Assign(BaseStatement):
    target: Name | Chain
    value: Expression


@dataclass(slots=True, eq=False)
class Evaluate(BaseStatement):
    """A call, or ``Ждать``, whose result is dropped."""

    expression: Expression


@dataclass(slots=True, eq=False)
class Branch:
    """``Если`` or ``ИначеЕсли`` with its statements, or ``Иначе``, whose ``condition`` is None."""

    start: int
    end: int
    condition: Expression | None
    body: "Block"


@dataclass(slots=True, eq=False)
class If(BaseStatement):
    branches: list[Branch]


@dataclass(slots=True, eq=False)
class While(BaseStatement):
    """``Пока``, and any loop whose header is too broken to tell its kind."""

    condition: Expression
    body: "Block"


@dataclass(slots=True, eq=False)
class For(BaseStatement):
    variable: Name
    first: Expression
    last: Expression
    body: "Block"


@dataclass(slots=True, eq=False)
class ForEach(BaseStatement):
    variable: Name
    collection: Expression
    body: "Block"


@dataclass(slots=True, eq=False)
class Try(BaseStatement):
    body: "Block"
    except_start: int
    handler: "Block"
    closer_start: int


@dataclass(slots=True, eq=False)
class Return(BaseStatement):
    value: Expression | None


@dataclass(slots=True, eq=False)
class Raise(BaseStatement):
    """``ВызватьИсключение``: with no argument, with an expression, or with several arguments in brackets."""

    arguments: Arguments


@dataclass(slots=True, eq=False)
class Execute(BaseStatement):
    code: Expression


@dataclass(slots=True, eq=False)
class Break(BaseStatement):
    pass


@dataclass(slots=True, eq=False)
class Continue(BaseStatement):
    pass


@dataclass(slots=True, eq=False)
class HandlerChange(BaseStatement):
    """``ДобавитьОбработчик`` if it ``adds``, else ``УдалитьОбработчик``."""

    adds: bool
    event: Expression
    handler: Expression


@dataclass(slots=True, eq=False)
class Label(BaseStatement):
    name: Name


@dataclass(slots=True, eq=False)
class Goto(BaseStatement):
    label: Name


@dataclass(slots=True, eq=False)
class Empty(BaseStatement):
    """A semicolon that ends nothing."""


@dataclass(slots=True, eq=False)
class Annotation:
    """``&name`` or ``&name("argument")``."""

    start: int
    end: int
    name: Name
    argument: Literal | None


@dataclass(slots=True, eq=False)
class Variable:
    """One name of a declaration. It starts at the name."""

    start: int
    end: int
    name: str
    key: str
    export: bool


@dataclass(slots=True, eq=False)
class Declaration(BaseStatement):
    """``Перем``. Only a module's own has ``annotations`` and ``targets``."""

    variables: list[Variable]
    annotations: list[Annotation] = field(default_factory=list)
    targets: Context = Context.NOWHERE


Loop = While | For | ForEach
Statement = (Assign | Evaluate | If | Loop | Try | Return | Raise | Execute | Break | Continue) | (
    HandlerChange | Label | Goto | Declaration | Empty | Broken
)
Block = list[Statement]


@dataclass(frozen=True, slots=True)
class Parameter:
    """A parameter of a method. ``default`` is the source text after ``=``.

    The parser also gives its place and its default as a node. The outline does not, and they never count in equality.
    """

    name: str
    by_value: bool = False
    default: str | None = None
    start: int = field(default=0, compare=False)
    end: int = field(default=0, compare=False)
    name_start: int = field(default=0, compare=False)
    default_node: Expression | None = field(default=None, compare=False)

    @property
    def key(self) -> str:
        return KEYS[self.name]


@dataclass(slots=True, eq=False)
class Routine:
    """A method, or the module's own statements (no name), as the preprocessor leaves it for ``targets``.

    It starts at its first annotation. ``body_start`` is after the header and ``body_end`` at the closing keyword.
    """

    start: int
    targets: Context
    name: str = ""
    key: str = ""
    name_start: int = 0
    is_function: bool = False
    is_async: bool = False
    export: bool = False
    annotations: list[Annotation] = field(default_factory=list)
    parameters: list[Parameter] = field(default_factory=list)
    body: Block = field(default_factory=list)
    body_start: int = 0
    body_end: int = 0
    end: int = 0
    header_is_broken: bool = False
    is_broken: bool = False
    """It has a mistake worse than a missing semicolon, so its tree is a guess."""


@dataclass(slots=True, eq=False)
class Reading:
    """The whole module in order, as some targets compile it. Readings share the methods that they see alike."""

    targets: Context
    parts: list[Routine | Statement]


@dataclass(slots=True, eq=False)
class PreprocessorBlock:
    """The text from one preprocessor line up to the line that ends it.

    ``kind`` is If, ElsIf, Else, Region, Delete or Insert, and ``line`` is the opening line, with its condition.
    ``targets`` are those that compile it, given the blocks around it and the branches before it.
    """

    start: int
    end: int
    kind: str
    line: str
    targets: Context


@dataclass(frozen=True, slots=True)
class Comment:
    """From ``//`` to the end of the line."""

    start: int
    end: int
    text: str


@dataclass(eq=False)
class Module:
    """A parsed module. ``routines`` lists a method with ``#Если`` inside once for each form that it takes."""

    text: str
    declarations: list[Declaration] = field(default_factory=list)
    routines: list[Routine] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)
    blocks: list[PreprocessorBlock] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @cached_property
    def comments(self) -> list[Comment]:
        return [Comment(start, end, self.text[start:end]) for start, end in comment_spans(self.text)]

    def reading(self, target: Context) -> Reading | None:
        return next((reading for reading in self.readings if reading.targets & target), None)

    def blocks_at(self, offset: int) -> list[PreprocessorBlock]:
        """The preprocessor blocks around an offset, outermost first."""
        return [block for block in self.blocks if block.start <= offset < block.end]


Node = Expression | Member | Index | Statement | Branch | Annotation | Variable | Parameter | Routine


def left_spine(operation: Binary) -> list[Binary]:
    """An operation and those down its left operands, in the order in which they are computed."""
    spine = [operation]
    while type(left := spine[-1].left) is Binary:
        spine.append(left)
    spine.reverse()
    return spine


def unbracketed(expression: Expression) -> Expression:
    while type(expression) is Brackets:
        expression = expression.inner
    return expression
