"""The ``Form.xml`` of one form, open for editing."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Literal

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.core.similar_names import closest
from agent_profile.host.paths import fold
from agent_profile.onec.editing.items import Item
from agent_profile.onec.metadata.data_paths import DataPaths
from agent_profile.onec.metadata.forms import FormAttribute
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.forms.elements import FIRST_EXTENSION_ID, SECTIONS, SECTIONS_WITHOUT_ITEMS
from agent_profile.onec.schema.naming import identifier, with_prefix
from agent_profile.onec.schema.types import TypeDescription
from agent_profile.onec.syntax.xml.tree import Element

Section = Literal["Attributes", "Commands", "Parameters"]


class EditableForm:
    """An adopted form holds the resulting form, then ``snapshot``: the original as it was when it was adopted.

    ``read_file`` gives the bytes of a picture's file, from its path as the user typed it.
    """

    def __init__(self, form: Item, read_file: Callable[[str], bytes] | None = None) -> None:
        if form.kind not in kinds.FORM_KINDS:
            raise UserError(phrase("forms.not_a_form", name=form.russian_name))
        if form.text("FormType") == "Ordinary":
            raise UserError(phrase("forms.ordinary", name=form.russian_name))
        self.form = form
        self.read_file = read_file
        self.dump = form.dump
        self.root = self.dump.draft.xml(form.content_path("Form.xml")).root
        self.snapshot = self.root.find("BaseForm")
        self._read: tuple[tuple[Element | None, int], tuple[FormAttribute, ...]] = (None, 0), ()

    @cached_property
    def original(self) -> "EditableForm | None":
        """The form of the main configuration that this one extends, if the project has it."""
        found = self.dump.base.find(self.form.full_name) if self.snapshot and self.dump.base else None
        return EditableForm(found) if found else None

    @cached_property
    def prefix(self) -> str:
        """What new names start with: nothing in a form that is wholly ours."""
        dump = self.dump
        is_prefixed = any(fold(name).startswith(fold(dump.prefix)) for _, name in self.form.steps)
        return dump.prefix if self.snapshot or not (dump.is_extension or dump.is_external or is_prefixed) else ""

    @cached_property
    def items(self) -> dict[str, Element]:
        """By folded name, with their tooltips, menus and command bars."""
        return {fold(item.get("name")): item for item in items_of(self.root)}

    @property
    def attributes(self) -> tuple[FormAttribute, ...]:
        """As the model reads them. Most changes are to items, and a large form is not read again after those."""
        section = self.root.find("Attributes")
        state = section, section.revision if section else 0
        if state != self._read[0]:
            described = self.form.model.form
            self._read = state, described.attributes if described else ()
        return self._read[1]

    def data_paths(self) -> DataPaths:
        """For the form and the metadata as they are at this moment."""
        attributes = (*self.attributes, *(self.original.attributes if self.original else ()))
        return DataPaths(self.dump.scope, attributes, self.shown_by, _query_columns, self.dump.prefix)

    def shown_by(self, name: str) -> str:
        """An item's data path. An adopted item has none until its attribute is adopted, and then the original tells."""
        item = self.item(name)
        path = item.value("DataPath") if item else ""
        return path or (self.original.shown_by(name) if self.original else "")

    def new_name(self, name: str) -> str:
        return with_prefix(identifier(name), self.prefix)

    def item(self, name: str) -> Element | None:
        return self.items.get(fold(name.strip())) or self.items.get(fold(self.prefix + name.strip()))

    def require_item(self, name: str) -> Element:
        if found := self.item(name):
            return found
        if self.original and self.original.item(name):
            raise UserError(phrase("forms.item_not_in_snapshot", name=name, form=self.form.russian_name))
        similar = closest(name, [item.get("name") for item in self.items.values()])
        raise UserError(phrase("forms.no_item", name=name, form=self.form.russian_name, similar=listing(similar)))

    def members(self, section: Section) -> list[Element]:
        return self.root.find_all(f"{section}/{section[:-1]}")

    def member(self, section: Section, name: str) -> Element | None:
        """An attribute, command or parameter. The prefix may be left out, unless the original has the bare name."""
        found = named(self.members(section), name)
        if found or (self.original and named(self.original.members(section), name)):
            return found
        return named(self.members(section), self.prefix + name.strip())

    @property
    def main_attribute(self) -> Element | None:
        own = next((one for one in self.members("Attributes") if one.value("MainAttribute") == "true"), None)
        return own or (self.original.main_attribute if self.original else None)

    def is_inherited(self, element: Element) -> bool:
        """Whether an item, attribute or command came from the original."""
        name = element.get("name")
        holders = self.snapshot.walk() if self.snapshot else ()
        return any(one.local == element.local and one.get("name") == name for one in holders)

    def next_member_id(self, section: Section) -> int:
        floor = FIRST_EXTENSION_ID if self.snapshot else 0
        return max([floor, *map(id_of, self.members(section))]) + 1

    def next_item_id(self) -> int:
        layers = [self.items.values(), items_of(self.snapshot) if self.snapshot else ()]
        return max([0, *(id_of(item) for layer in layers for item in layer)]) + 1


def _query_columns(query: str) -> Mapping[str, TypeDescription]:
    from agent_profile.onec.semantic.xml.list_columns import list_columns  # Slow to import, and few edits need it.

    return list_columns(None, query)


def section_of(root: Element, name: str) -> Element:
    """One of ``SECTIONS``, of a form or of a snapshot, made if it is absent."""
    return root.ensure(name, [*(one.local for one in root.children if is_property(one)), *SECTIONS, "BaseForm"])


def is_property(element: Element) -> bool:
    return element.local not in (*SECTIONS, "BaseForm")


def items_of(root: Element) -> Iterator[Element]:
    for part in root.children:
        if part.local not in SECTIONS_WITHOUT_ITEMS:
            yield from (element for element in part.walk() if is_item(element))


def is_item(element: Element) -> bool:
    return element.attributes.keys() >= {"name", "id"}


def holder_of(item: Element) -> Element | None:
    """The group, table or command bar that contains it; the root for an item at the top."""
    parent = item.parent
    return parent.parent if parent and parent.local == "ChildItems" else parent


def table_of(item: Element | None) -> Element | None:
    """The table that it is, or lies in."""
    while item and item.local != "Table":
        item = item.parent
    return item


def named(elements: list[Element], name: str) -> Element | None:
    wanted = fold(name.strip())
    return next((element for element in elements if fold(element.get("name")) == wanted), None)


def id_of(element: Element) -> int:
    written = element.get("id")
    return int(written) if written.isdecimal() else 0


def listing(names: list[str]) -> str:
    return ", ".join(names) or "—"
