"""Where a form shows the configuration's commands, and to whom it shows its parts."""

from collections.abc import Mapping

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.paths import fold
from agent_profile.onec.editing import arguments
from agent_profile.onec.editing.dump import Dump
from agent_profile.onec.editing.forms.body import EditableForm
from agent_profile.onec.editing.forms.standard_commands import configuration_command, standard_command
from agent_profile.onec.editing.values import encode
from agent_profile.onec.schema.naming import name_words
from agent_profile.onec.schema.properties import PROPERTIES
from agent_profile.onec.syntax.xml.nodes import Node, node
from agent_profile.onec.syntax.xml.tree import Element

_PANELS = {"NavigationPanel": "ПанельНавигации", "CommandBar": "КоманднаяПанель"}
_ENTRY = ("panel", "visible", "group", "index", "attribute", "added")
_EVERYBODY = ("common", "все")


def visibility(dump: Dump, tag: str, label: str, value: object) -> Node | None:
    """A flag, or ``{"common": false, "ПолныеПрава": true}``. Being visible to all is not written."""
    common, roles = True, []
    for name, said in (value if isinstance(value, Mapping) else {"common": value}).items():
        state = arguments.flag(label, said)
        if fold(str(name)) in _EVERYBODY:
            common = state
        else:
            role = dump.use(f"Роль.{str(name).rpartition('.')[2]}")
            roles.append(node("xr:Value", state, attributes={"name": role.full_name}))
    return None if common and not roles else node(tag, node("xr:Common", common), *roles)


def command_interface(body: EditableForm, label: str, value: object, old: Element | None) -> Node | None:
    """``{"ОбщаяКоманда.X": false}``, or a list of records. The commands that are not named keep their entries."""
    entries = value if isinstance(value, list) else None
    if isinstance(value, Mapping):
        entries = [
            {"command": name, **(said if isinstance(said, Mapping) else {"visible": said})}
            for name, said in value.items()
        ]
    if entries is None:
        raise arguments.wrong(label, value, '{"ОбщаяКоманда.Имя": false}')
    panels = {name: [one.to_node() for one in old.find_all(f"{name}/Item")] if old else [] for name in _PANELS}
    for entry in entries:
        panel, item = _entry(body, label, arguments.record(label, entry, ["command"], _ENTRY))
        keys = [_key(one) for one in panels[panel]]
        index = keys.index(_key(item)) if _key(item) in keys else len(keys)
        panels[panel][index : index + 1] = [item]
    written = [node(name, *items) for name, items in panels.items() if items]
    return node("CommandInterface", *written) if written else None


def _key(item: Node) -> list[Node | None]:
    return [item.child(tag) for tag in ("Command", "Type", "Attribute")]


def _entry(body: EditableForm, label: str, given: Mapping[str, object]) -> tuple[str, Node]:
    dump, command = body.dump, _command(body, arguments.text(label, given["command"]))
    group = encode(body.form, PROPERTIES["Group"], given["group"], tag="CommandGroup") if given.get("group") else None
    is_set = given.get("visible") is not None
    item = node(
        "Item",
        node("Command", command),
        node("Type", "Added" if arguments.flag(label, given.get("added", False)) else "Auto"),
        node("Attribute", arguments.text(label, given["attribute"])) if given.get("attribute") else None,
        group,
        node("Index", arguments.integer(label, given["index"], 0, 100_000)) if given.get("index") else None,
        node("DefaultVisible", False) if is_set else None,
        visibility(dump, "Visible", label, given["visible"]) if is_set else None,
    )
    said = given.get("panel") or _usual_panel(dump, command, group.text if group else "")
    return arguments.choice(label, said, _PANELS), item


def _command(body: EditableForm, name: str) -> str:
    words = name_words(name)
    if fold(words[0]) not in ("form", "форма"):
        return configuration_command(body.dump, name)
    if own := body.member("Commands", words[-1]) if "StandardCommand" not in words else None:
        return f"Form.Command.{own.get('name')}"
    if "Command" in words:
        raise UserError(phrase("forms.not_a_command", name=name))
    return f"Form.StandardCommand.{standard_command(words[-1])}"


def _usual_panel(dump: Dump, command: str, group: str) -> str:
    described = dump.base or dump
    if not group and ".StandardCommand." not in command and (found := described.find(command) or dump.find(command)):
        group = found.text("Group")
    if group.startswith("CommandGroup.") and (found := described.find(group) or dump.find(group)):
        group = found.text("Category")
    return "NavigationPanel" if "NavigationPanel" in group or ".OpenBy" in command else "CommandBar"
