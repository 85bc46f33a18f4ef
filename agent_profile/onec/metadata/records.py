"""What one descriptor file says, the same for Designer and EDT. Records are cached and never changed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeAlias

from agent_profile.host.paths import fold
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.kinds import Kind
from agent_profile.onec.schema.types import TypeDescription

Value: TypeAlias = "str | TypeDescription | tuple[Value, ...] | Mapping[str, Value]"


class Mention(NamedTuple):
    """A property that names another object, directly or through a type. ``target`` is a full English name."""

    property: str
    target: str
    line: int


class Listed(NamedTuple):
    """A child that its parent only names, and that has a descriptor of its own."""

    kind: Kind
    name: str
    line: int


class ExtraDimension(NamedTuple):
    """A kind of subconto of a predefined account. ``name`` is that of a predefined characteristic type."""

    name: str
    turnovers_only: bool
    flags: tuple[str, ...]


@dataclass(frozen=True)
class Account:
    """What only a predefined account has. ``flags`` name the accounting flags that are set."""

    type: str
    off_balance: bool
    order: str
    flags: tuple[str, ...]
    extra_dimensions: tuple[ExtraDimension, ...]


@dataclass(frozen=True)
class Predefined:
    """``value_type`` is that of a characteristic type."""

    name: str
    code: str
    description: str
    is_folder: bool
    parent: str
    line: int
    value_type: TypeDescription | None = None
    account: Account | None = None


@dataclass(frozen=True, eq=False)
class Record:
    """``predefined`` is filled for EDT alone: Designer keeps those items in another file.

    ``added_types`` are those of its ``Type`` that an extension adds to an adopted item.
    """

    kind: Kind
    name: str
    uuid: str = ""
    line: int = 1
    properties: Mapping[str, Value] = field(default_factory=dict)
    children: "tuple[Record | Listed, ...]" = ()
    mentions: tuple[Mention, ...] = ()
    states: Mapping[str, str] = field(default_factory=dict)
    predefined: tuple[Predefined, ...] = ()
    format_version: str = ""
    readable: bool = True
    added_types: TypeDescription | None = None

    @cached_property
    def by_kind(self) -> "Mapping[Kind, Mapping[str, Record | Listed]]":
        """The children under their folded names, in the file's order."""
        grouped: dict[Kind, dict[str, Record | Listed]] = {}
        for child in self.children:
            grouped.setdefault(child.kind, {}).setdefault(fold(child.name), child)
        return grouped


FREE_TEXT = frozenset({"Name", "Comment", "Description", "Key", "Mask", "Template"})


def is_full_name(text: str) -> bool:
    kind, dot, _ = text.partition(".")
    return bool(dot) and kind in kinds.BY_TAG and " " not in text
