"""A managed form: its attributes, items, commands and handlers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

from agent_profile.host.paths import fold
from agent_profile.onec.schema.forms.elements import COMPANIONS
from agent_profile.onec.schema.types import TypeDescription


@dataclass(frozen=True, slots=True)
class Handler:
    """``owner`` is the item or command, empty for the form itself. A command's event is ``Action``.

    ``call_type`` is Before, After or Override in an adopted form.
    """

    event: str
    method: str
    call_type: str
    owner: str
    line: int


@dataclass(frozen=True, slots=True)
class FormAttribute:
    """Also a column or a parameter. ``extra_columns`` are those the form adds to a table such as ``Объект.Товары``.

    ``query`` is the text of a dynamic list with a query of its own; its first line is ``query_line`` of the file.
    ``list_fields`` are the fields that the list calculates, and those of its own query that it describes.
    """

    name: str
    id: int
    type: TypeDescription
    line: int
    title: str = ""
    main: bool = False
    columns: "tuple[FormAttribute, ...]" = ()
    extra_columns: "Mapping[str, tuple[FormAttribute, ...]]" = field(default_factory=dict)
    query: str = ""
    query_line: int = 0
    main_table: str = ""
    list_fields: tuple[str, ...] = ()


class FormItem(NamedTuple):
    """``kind`` is Designer's tag: InputField, UsualGroup, Table. ``children`` include menus and tooltips."""

    name: str
    id: int
    kind: str
    line: int
    title: str
    data_path: str
    command: str
    handlers: tuple[Handler, ...]
    children: "tuple[FormItem, ...]"
    properties: Mapping[str, str]

    @property
    def is_auxiliary(self) -> bool:
        """Whether the platform adds it to its parent by itself."""
        return self.kind in COMPANIONS


@dataclass(frozen=True, slots=True)
class FormCommand:
    name: str
    id: int
    line: int
    title: str
    handlers: tuple[Handler, ...]


Named = TypeVar("Named", FormAttribute, FormItem, FormCommand)


@dataclass(frozen=True)
class FormBody:
    """What the file of a form says, the same for Designer and EDT."""

    attributes: tuple[FormAttribute, ...]
    items: tuple[FormItem, ...]
    commands: tuple[FormCommand, ...]
    parameters: tuple[FormAttribute, ...]
    handlers: tuple[Handler, ...]
    title: str
    has_base: bool

    @property
    def main_attribute(self) -> FormAttribute | None:
        return next((attribute for attribute in self.attributes if attribute.main), None)

    def all_items(self) -> Iterator[FormItem]:
        pending = list(reversed(self.items))
        while pending:
            item = pending.pop()
            yield item
            pending.extend(reversed(item.children))

    def all_handlers(self) -> Iterator[Handler]:
        yield from self.handlers
        for item in self.all_items():
            yield from item.handlers
        for command in self.commands:
            yield from command.handlers

    def attribute(self, name: str) -> FormAttribute | None:
        return _named(iter(self.attributes), name)

    def item(self, name: str) -> FormItem | None:
        return _named(self.all_items(), name)

    def command(self, name: str) -> FormCommand | None:
        return _named(iter(self.commands), name)


@dataclass(frozen=True)
class Form(FormBody):
    """An adopted form (``has_base``) is the resulting form; the snapshot of its base is not read."""

    path: Path


def _named(candidates: Iterator[Named], name: str) -> Named | None:
    wanted = fold(name)
    return next((candidate for candidate in candidates if fold(candidate.name) == wanted), None)
