"""What a name in code or in a query stands for. Two places mean one thing when their symbols are equal."""

from dataclasses import dataclass, field
from enum import Enum, IntEnum
from pathlib import Path


@dataclass(frozen=True, slots=True)
class MetadataSymbol:
    """An object or a part of one. An extension's adopted copy is the same symbol as its base.

    ``full_name`` is spelled as ``MetaObject.full_name``: ``Document.Заказ.TabularSection.Товары.Attribute.Цена``.
    Parts with no descriptor of their own follow the same pattern: ``Catalog.Валюты.Predefined.Рубль``,
    ``Catalog.Валюты.StandardAttribute.Code``, and under a form ``….Item.Цена``, ``….Attribute.Итог``,
    ``….Command.Печать`` and ``….Parameter.Ключ``.
    """

    full_name: str


@dataclass(frozen=True, slots=True)
class MethodSymbol:
    """A procedure or function, by the file that declares it and its folded name."""

    module: Path
    key: str
    name: str = field(compare=False)


@dataclass(frozen=True, slots=True)
class VariableSymbol:
    """A variable or a parameter. ``method`` is the folded name of its method, or None for a module's variable."""

    module: Path
    method: str | None
    key: str
    name: str = field(compare=False)
    is_parameter: bool = field(default=False, compare=False)


@dataclass(frozen=True, slots=True)
class PlatformSymbol:
    """A function, property or type of the platform, by Russian names. ``owner`` is empty for a global one."""

    owner: str
    name: str


@dataclass(frozen=True, slots=True)
class LocalNameSymbol:
    """A key, column, alias or temporary table that the text itself brings in, by the offset where it does.

    ``module`` is the file of that offset. In the analysis of a bare query text it is None.
    """

    declared_at: int
    name: str = field(compare=False)
    module: Path | None = None


Symbol = MetadataSymbol | MethodSymbol | VariableSymbol | PlatformSymbol | LocalNameSymbol


class Role(Enum):
    DECLARATION = "declaration"
    READ = "read"
    WRITE = "write"
    CALL = "call"
    MENTION = "mention"  # Named in a string or a doc comment.


class Certainty(IntEnum):
    POSSIBLE = 0  # The value may have several types, and not all of them give this symbol.
    DECLARED = 1  # It rests on a doc comment, which can be wrong.
    CERTAIN = 2


@dataclass(frozen=True, slots=True)
class Occurrence:
    """One place where a name stands. ``text[start:end]`` is the name alone: ``Количество`` in ``КоличествоОстаток``.

    ``symbol`` is None where the name may mean anything, such as a member of a value of unknown type.
    """

    start: int
    end: int
    symbol: Symbol | None
    role: Role = Role.READ
    certainty: Certainty = Certainty.CERTAIN
