"""Taking things out of a form without leaving a reference to them."""

import re
from pathlib import Path

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.paths import fold, relative
from agent_profile.onec.editing.forms import handlers, pictures
from agent_profile.onec.editing.forms.body import EditableForm, is_item
from agent_profile.onec.editing.forms.code_uses import OtherModules, code_uses
from agent_profile.onec.editing.forms.elements import detach, is_companion, remove_with_empty_list
from agent_profile.onec.schema.forms.data import ATTRIBUTE_SLOTS, ITEM_SLOTS
from agent_profile.onec.syntax.xml.tree import Element

_ITEM_SLOTS = (*ITEM_SLOTS, "Item", "field")
_PATH_SLOTS = (*ATTRIBUTE_SLOTS, "DataPath", "Field", "left", "right")


def remove_item(body: EditableForm, item: Element, others: OtherModules | None = None) -> None:
    """With all that it holds. Handlers that are still empty go too."""
    _require_own(body, item)
    if is_companion(item):
        raise UserError(phrase("forms.companion", name=item.get("name")))
    names = {fold(part.get("name")) for part in item.walk() if is_item(part)}
    methods = [part.text for part in item.walk() if part.local == "Event"]
    in_code = code_uses(body, "Item", names, others)
    pictures.drop_files(body, item)
    detach(body, item)
    _drop_stubs(body, methods)
    on_mobile_bar = body.root.find_all("MobileDeviceCommandBarContent/Item/Value")
    inside = re.compile(r"(?:Form\.Item|Items?)\.(\w+)")

    def names_it(element: Element) -> bool:
        found = inside.match(element.text)
        is_slot = element.local in _ITEM_SLOTS or element in on_mobile_bar
        return fold(found[1] if found else element.text if is_slot else "") in names

    users = [element for element in _live(body) if element.local != "content" and names_it(element)]
    _refuse(body, item, users, in_code)


def remove_attribute(body: EditableForm, attribute: Element, path: str, others: OtherModules | None = None) -> None:
    """An attribute, or a column at ``path``. Items that show it have to go first."""
    _require_own(body, attribute)
    in_code = code_uses(body, "Attribute", [path], others)
    remove_with_empty_list(attribute)
    leads_through = re.compile(rf"~?{re.escape(path)}(?:\.|\Z)", re.IGNORECASE)
    users = [one for one in _live(body) if one.local.endswith(_PATH_SLOTS) and leads_through.match(one.text)]
    _refuse(body, attribute, users, in_code)


def remove_command(body: EditableForm, command: Element, others: OtherModules | None = None) -> None:
    """With its buttons."""
    _require_own(body, command)
    written = fold(f"Form.Command.{command.get('name')}")
    for button in [item for item in body.items.values() if fold(item.value("CommandName")) == written]:
        remove_item(body, button, others)
    in_code = code_uses(body, "Command", [command.get("name")], others)
    remove_with_empty_list(command)
    _drop_stubs(body, [action.text for action in command.find_all("Action")])
    placed = [one for one in _live(body) if one.local == "Command" and fold(one.text) == written]
    _refuse(body, command, placed, in_code)


def remove_handler(body: EditableForm, owner: Element, event_name: str) -> None:
    event = handlers.find_event(body, owner, event_name)
    bound = [one for one in owner.find_all("Events/Event") if one.get("name") == event.english]
    for one in bound:
        remove_with_empty_list(one)
    _drop_stubs(body, [one.text for one in bound])


def _drop_stubs(body: EditableForm, methods: list[str]) -> None:
    for method in dict.fromkeys(methods):
        handlers.drop_unused_stub(body, method.strip())


def _require_own(body: EditableForm, element: Element) -> None:
    if body.is_inherited(element):
        raise UserError(phrase("forms.inherited", name=element.get("name")))


def _live(body: EditableForm) -> list[Element]:
    return [element for part in body.root.children if part is not body.snapshot for element in part.walk()]


def _refuse(body: EditableForm, element: Element, users: list[Element], in_code: list[tuple[Path, int]]) -> None:
    def owner_name(user: Element | None) -> str:
        return "Form.xml" if user is None else user.get("name") or owner_name(user.parent)

    places = [*dict.fromkeys(f"{owner_name(user)} ({user.local})" for user in users)]
    for path, line in in_code:
        places.append(f"{path.name if path == body.form.module_path() else relative(path, body.dump.folder)}:{line}")
    if places:
        raise UserError(
            phrase("editing.still_used", name=element.get("name"), count=len(places), places="\n".join(places[:15]))
        )
