"""What is known about a value while a method is read. None stands for a value about which nothing is."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from agent_profile.core.catalogue import Text
from agent_profile.host.paths import fold
from agent_profile.onec.api.model import UNKNOWN, ApiType
from agent_profile.onec.checks.code.interface import Interface
from agent_profile.onec.findings import Severity
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.schema.contexts import Context
from agent_profile.onec.syntax.bsl.lexer import string_value
from agent_profile.onec.syntax.bsl.tree import Literal

MAX_UNION = 12
MAX_WORDINGS = 16

Wording = tuple[Literal, ...]
"""The literals that make up a string, in order."""

_PRIMITIVES = frozenset({"Строка", "Число", "Булево", "Дата"})


def _nothing() -> None:
    return None


@dataclass(slots=True)
class Slot:
    """A property that metadata, a form or a module adds to a type. Its value is worked out when asked for."""

    name: str
    value: "Callable[[], Value | None]" = _nothing
    targets: Context = Context.ALL
    read_only: bool = False
    advice: Text = ""
    """What to do where it is not available."""
    severity: Severity | None = None
    """Of using it there, if not the rule's own."""


@dataclass(frozen=True)
class Members:
    """``unknown`` is the rule that reports a property which is neither here nor the platform's; None if any may be."""

    slots: dict[str, Slot] = field(default_factory=dict)
    unknown: str | None = "unknown-member"
    absent: Mapping[str, Text] = field(default_factory=dict)
    """Properties that it surely lacks, whatever the rest says, each with advice."""

    @staticmethod
    def of(slots: Iterable[Slot], unknown: str | None = "unknown-member") -> "Members":
        return Members({fold(slot.name): slot for slot in slots}, unknown)


@dataclass(eq=False)
class Type:
    """A type of the platform, with what the configuration adds to it."""

    name: str
    api: ApiType | None
    read_members: Callable[[], Members] | None = None
    read_module: Callable[[], Interface] | None = None
    subject: MetaObject | None = None
    label: str = ""
    """How a message names it, if not by ``name``."""
    module_targets: Context = Context.NOWHERE
    """Where a common module runs."""
    reach: Context = Context.ALL
    """From where a common module can be named."""
    row: "Callable[[], Value | None] | None" = None
    """The element of a collection on a form."""
    family: str = field(init=False)
    is_placeholder: bool = field(init=False)
    """A variable is often given such a value only to be passed to a method that replaces it."""

    def __post_init__(self) -> None:
        self.family = self.name.partition(".")[0]
        self.is_placeholder = self.name in _PRIMITIVES or self.family.endswith("Ссылка")

    @cached_property
    def members(self) -> Members:
        if self.read_members:
            return self.read_members()
        return Members(unknown="unknown-member" if self.api and self.api.properties_complete else None)

    @cached_property
    def module(self) -> Interface | None:
        return self.read_module() if self.read_module else None

    def __str__(self) -> str:
        return self.label or self.name


@dataclass(eq=False)
class Facts:
    """What this method has done to a value that it made. ``open`` once other code may have changed it."""

    loops: int = 0
    """How many loops were running when it was made."""
    open: bool = False


@dataclass(eq=False)
class Items(Facts):
    """An array whose elements are known: each by its place, or all alike."""

    each: "list[Value | None]" = field(default_factory=list)
    every: "Value | None" = None


@dataclass(slots=True, eq=False)
class Value:
    """``types`` is empty for Неопределено. Code that is handed a ``shared`` value can change its ``facts``."""

    types: tuple[Type, ...]
    constant: object = UNKNOWN
    literal: Literal | None = None
    facts: Facts | None = None
    shared: bool = True
    beginning: Literal | None = None
    """The literal that a string begins with, when more may have been added to it."""
    pieced: tuple[Wording, ...] = ()

    @property
    def wordings(self) -> tuple[Wording, ...]:
        """Every text that a string may have, if all are known."""
        return ((self.literal,),) if self.literal else self.pieced

    @property
    def text(self) -> str | None:
        """The text of a string that is known."""
        return string_value(self.literal.text) if self.literal else None

    @property
    def family(self) -> str:
        """The name of its type, if it has exactly one."""
        return self.types[0].family if len(self.types) == 1 else ""


UNDEFINED = Value(())


def release(value: Value | None) -> None:
    """The value goes where it cannot be followed."""
    if value is not None and value.facts is not None and value.shared:
        value.facts.open = True


def merge(first: Value | None, second: Value | None) -> Value | None:
    """What is known about a value that may be either."""
    if first is second:
        return first
    if first is UNDEFINED and second is not None and second.facts is not None:
        return second
    if second is UNDEFINED and first is not None and first.facts is not None:
        return first
    release(first)
    release(second)
    if first is None or second is None:
        return None
    types = first.types if first.types == second.types else tuple(dict.fromkeys(first.types + second.types))
    beginning = first.literal or first.beginning
    beginning = beginning if beginning is (second.literal or second.beginning) else None
    if first.wordings and second.wordings:
        wordings = tuple({tuple(map(id, one)): one for one in first.wordings + second.wordings}.values())
        return Value(types, beginning=beginning, pieced=wordings if len(wordings) <= MAX_WORDINGS else ())
    if beginning:
        return Value(types, beginning=beginning)
    return Value(types) if 0 < len(types) <= MAX_UNION else None
