"""Items of a form: making one with the companions that the platform expects, and putting it in its place."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.paths import fold
from agent_profile.onec.editing.forms.body import EditableForm, holder_of, is_item, table_of
from agent_profile.onec.editing.forms.properties import by_name, set_properties
from agent_profile.onec.schema.forms.elements import ADDITION_TYPES, BARS, COMPANIONS, MAY_HOLD, ORDER, RUSSIAN_KINDS
from agent_profile.onec.syntax.xml.nodes import Node, node
from agent_profile.onec.syntax.xml.tree import Element

_FORM_BAR = ("команднаяпанель", "формакоманднаяпанель", "commandbar", "formcommandbar")


@dataclass(frozen=True)
class Place:
    """By items' names. With none of them, the end of the form; a neighbour implies the parent."""

    parent: str = ""
    before: str = ""
    after: str = ""

    def __bool__(self) -> bool:
        return bool(self.parent or self.before or self.after)


def is_companion(item: Element) -> bool:
    return item.parent is not None and item.parent.local != "ChildItems"


def holder_for(body: EditableForm, place: Place, tag: str) -> Element:
    """The group, table or bar that ``place`` means for an item of that kind."""
    if place.before and place.after:
        raise UserError(phrase("forms.before_and_after"))
    neighbour = body.require_item(place.before or place.after) if place.before or place.after else None
    holder = _named_holder(body, place.parent) if place.parent else (neighbour and holder_of(neighbour)) or body.root
    if holder.local == "Table" and tag in MAY_HOLD["CommandBar"]:
        holder = holder.require("AutoCommandBar")
    if neighbour and (holder_of(neighbour) is not holder or is_companion(neighbour)):
        raise UserError(phrase("forms.not_a_neighbour", name=neighbour.get("name"), parent=holder.get("name", "Форма")))
    return holder


def insert_item(
    body: EditableForm, tag: str, name: str, place: Place, given: Mapping[str, object], defaults: Mapping[str, object]
) -> Element:
    """An item of that name and kind that is there already only takes the ``given`` properties."""
    if existing := body.item(name):
        path = by_name(tag, given).get("DataPath")
        if existing.local != tag or (path and existing.value("DataPath") not in (path, "")):
            raise UserError(phrase("forms.name_taken", name=existing.get("name"), kind=_russian(existing.local)))
        set_properties(body, existing, given)
        return existing
    name = body.new_name(name)
    if body.original and body.original.item(name):
        raise UserError(phrase("forms.item_not_in_snapshot", name=name, form=body.form.russian_name))
    item = _insert(body, _skeleton(body, tag, name, count(body.next_item_id())), place)
    set_properties(body, item, {**defaults, **by_name(tag, given)})
    return item


def move_item(body: EditableForm, item: Element, place: Place) -> Element:
    holder = holder_for(body, place, item.local)
    neighbour = body.item(place.before or place.after) if place.before or place.after else None
    if is_companion(item) or holder in item.walk() or neighbour is item:
        raise UserError(phrase("forms.cannot_move", name=item.get("name")))
    if table_of(holder_of(item)) is not table_of(holder) and item.value("DataPath"):
        raise UserError(phrase("forms.wrong_table", path=item.value("DataPath")))
    copy = item.to_node()
    detach(body, item)
    moved = _insert(body, copy, place)
    if moved.local == "Button":
        is_link = moved.value("Type").endswith("Hyperlink")
        set_properties(body, moved, {"Type": button_type(holder, is_link=is_link)})
    return moved


def detach(body: EditableForm, item: Element) -> None:
    for part in filter(is_item, item.walk()):
        body.items.pop(fold(part.get("name")), None)
    remove_with_empty_list(item)


def remove_with_empty_list(element: Element) -> None:
    """The platform writes no empty list but ``Attributes``."""
    holder = element.parent
    element.remove()
    if holder and not holder.children and holder.local in ("ChildItems", "Events", "Commands", "Columns", "Parameters"):
        holder.remove()
    elif holder and not holder.children and holder.local == "AdditionalColumns":
        remove_with_empty_list(holder)


def button_type(holder: Element, *, is_link: bool = False) -> str:
    if holder.local in BARS:
        return "CommandBarHyperlink" if is_link else "CommandBarButton"
    return "Hyperlink" if is_link else "UsualButton"


def suffix(body: EditableForm, tag: str) -> str:
    """What a companion's name has after its item's."""
    return COMPANIONS[tag][body.dump.english]


def free_name(body: EditableForm, stem: str) -> str:
    names = (f"{stem}{number or ''}" for number in count())
    return next(name for name in names if not body.item(name) and not (body.original and body.original.item(name)))


def _named_holder(body: EditableForm, name: str) -> Element:
    if body.item(name) is None and fold(name.strip()) in ("форма", "form"):
        return body.root
    if body.item(name) is None and fold(name.strip()) in _FORM_BAR:
        return body.root.require("AutoCommandBar")
    return body.require_item(name)


def _insert(body: EditableForm, new: Node, place: Place) -> Element:
    holder = holder_for(body, place, new.tag)
    if new.tag not in MAY_HOLD.get(holder.local, ()):
        allowed = ", ".join(map(_russian, MAY_HOLD.get(holder.local, ()))) or "—"
        values = {"kind": _russian(new.tag), "parent": holder.get("name") or _russian(holder.local)}
        raise UserError(phrase("forms.cannot_hold", allowed=allowed, **values))
    listing = holder.ensure("ChildItems", ORDER[holder.local])
    index = len(listing.children)
    if place.before or place.after:
        index = listing.children.index(body.require_item(place.before or place.after)) + bool(place.after)
    item = listing.insert(index, new)
    body.items.update({fold(part.get("name")): part for part in item.walk() if is_item(part)})
    return item


def _skeleton(body: EditableForm, tag: str, name: str, ids: Iterator[int], owner: str = "") -> Node:
    item = Node(tag, {"name": name, "id": str(next(ids))})
    if tag in ADDITION_TYPES:
        item.children.append(node("AdditionSource", node("Item", owner), node("Type", ADDITION_TYPES[tag])))
    for part in (one for one in ORDER[tag] if one in COMPANIONS):
        item.children.append(_skeleton(body, part, free_name(body, name + suffix(body, part)), ids, name))
    return item


def _russian(tag: str) -> str:
    return RUSSIAN_KINDS.get(tag, tag)
