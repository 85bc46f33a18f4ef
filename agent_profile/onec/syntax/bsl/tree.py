"""The syntax tree of a module.

``at`` is an offset in the text and ``key`` is a name in folded form. Chains of members and runs of operators
are flat lists: the checks need no precedence, and a long line then costs no depth.
"""

from dataclasses import dataclass, field

from agent_profile.core.catalogue import Text
from agent_profile.onec.findings import Severity


@dataclass(frozen=True, slots=True)
class Problem:
    """Without a ``severity`` it has that of its rule."""

    at: int
    code: str
    message: Text
    severity: Severity | None = None


@dataclass(slots=True)
class Name:
    at: int
    name: str
    key: str


@dataclass(slots=True)
class Literal:
    """``kind`` is the token's kind."""

    at: int
    kind: str
    text: str


@dataclass(slots=True)
class Call:
    """A call by bare name. A skipped argument is None."""

    at: int
    name: str
    key: str
    arguments: "Arguments"


@dataclass(slots=True)
class New:
    """``type`` is None in ``Новый(Тип, Параметры)``."""

    at: int
    type: Name | None
    arguments: "Arguments"


@dataclass(slots=True)
class Member:
    """``.name`` if ``arguments`` is None, else ``.name(…)``."""

    at: int
    name: str
    key: str
    arguments: "Arguments | None"


@dataclass(slots=True)
class Index:
    at: int
    index: "Expression"


@dataclass(slots=True)
class Chain:
    at: int
    head: "Expression"
    steps: list[Member | Index]


@dataclass(slots=True)
class Operation:
    """Operands with the unary and binary operators between them, in order."""

    at: int
    operators: list[str]
    operands: "list[Expression]"


@dataclass(slots=True)
class Ternary:
    at: int
    condition: "Expression"
    yes: "Expression"
    no: "Expression"


@dataclass(slots=True)
class Await:
    at: int
    operand: "Expression"


@dataclass(slots=True)
class Broken:
    """Code that did not parse, with the keys of the names in it."""

    at: int
    keys: list[str]


Expression = Name | Literal | Call | New | Chain | Operation | Ternary | Await | Broken
Arguments = list[Expression | None]


@dataclass(slots=True)
class Assign:
    at: int
    target: Name | Chain
    value: Expression


@dataclass(slots=True)
class Evaluate:
    """A call, or ``Ждать``, whose result is dropped."""

    at: int
    expression: Expression


@dataclass(slots=True)
class If:
    at: int
    branches: "list[tuple[Expression, Block]]"
    otherwise: "Block"


@dataclass(slots=True)
class Loop:
    """``header`` is the condition of ``while``, the bounds of ``count`` or the collection of ``each``."""

    at: int
    kind: str
    variable: Name | None
    header: list[Expression]
    body: "Block"
    assigned: list[str]


@dataclass(slots=True)
class Try:
    at: int
    body: "Block"
    except_at: int
    handler: "Block"
    end_at: int
    assigned: list[str]


@dataclass(slots=True)
class Command:
    """``Возврат``, ``ВызватьИсключение``, ``Выполнить``, ``Прервать`` and the like, by their token kinds."""

    at: int
    kind: str
    operands: list[Expression]


@dataclass(slots=True)
class Label:
    at: int
    name: Name
    is_jump: bool


@dataclass(slots=True)
class Variable:
    at: int
    name: str
    key: str
    export: bool = False
    annotations: "list[Annotation]" = field(default_factory=list)
    targets: int = 0


Statement = Assign | Evaluate | If | Loop | Try | Command | Label | Variable | Broken
Block = list[Statement]


@dataclass(slots=True)
class Annotation:
    at: int
    name: str
    key: str
    argument: str | None


@dataclass(slots=True)
class Parameter:
    at: int
    name: str
    key: str
    by_value: bool
    optional: bool


@dataclass(slots=True)
class Routine:
    """A method, or the module's own statements (no name), as the preprocessor leaves it for ``targets``."""

    at: int
    name: str
    key: str
    targets: int
    is_function: bool = False
    is_async: bool = False
    export: bool = False
    annotations: list[Annotation] = field(default_factory=list)
    parameters: list[Parameter] = field(default_factory=list)
    body: Block = field(default_factory=list)
    assigned: list[str] = field(default_factory=list)
    end_at: int = 0
    header_is_broken: bool = False
    is_broken: bool = False
    """It has a mistake worse than a missing semicolon, so its tree is a guess."""


@dataclass(slots=True)
class Module:
    """A method with ``#Если`` inside is listed once for each form that it takes."""

    variables: list[Variable] = field(default_factory=list)
    routines: list[Routine] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
