"""A form's conditional appearance."""

from collections.abc import Mapping

from agent_profile.onec.editing import arguments
from agent_profile.onec.editing.forms import conditions, looks, typed_paths
from agent_profile.onec.editing.forms.body import EditableForm, section_of
from agent_profile.onec.syntax.xml.nodes import Node, node, typed

_PARAMETERS = {
    "BackColor": "ЦветФона",
    "TextColor": "ЦветТекста",
    "Font": "Шрифт",
    "HorizontalAlign": "ГоризонтальноеПоложение",
    "Format": "Формат",
    "MarkNegatives": "ВыделятьОтрицательные",
    "MarkIncomplete": "ОтметкаНезаполненного",
    "Text": "Текст",
    "Visible": "Видимость",
    "Enabled": "Доступность",
    "ReadOnly": "ТолькоПросмотр",
    "Show": "Отображать",
}
_ALIGNMENTS = {"Auto": "Авто", "Left": "Лево", "Center": "Центр", "Right": "Право"}


def add_appearance(body: EditableForm, label: str, value: object) -> None:
    """Adds the rules that the form lacks. No value takes all of them away."""
    attributes = section_of(body.root, "Attributes")
    rules = [_rule(body, label, one) for one in arguments.listed(value)]
    if not rules and (old := attributes.find("ConditionalAppearance")):
        old.remove()
    for rule in rules:
        holder = attributes.ensure("ConditionalAppearance", ("Attribute", "ConditionalAppearance"))
        if rule not in (one.to_node() for one in holder.children):
            holder.insert_ordered(rule, ("item", "viewMode", "userSettingID"))


def _rule(body: EditableForm, label: str, entry: object) -> Node:
    given = arguments.record(label, entry, ["items", "appearance"], ["when", "title", "use"])
    items = [body.require_item(str(name)).get("name") for name in arguments.listed(given["items"])]
    if not isinstance(given["appearance"], Mapping):
        raise arguments.wrong(label, given["appearance"], '{"ЦветТекста": "web:Red"}')
    return node(
        "dcsset:item",
        conditions.use(label, given),
        node("dcsset:selection", *(node("dcsset:item", node("dcsset:field", name)) for name in items)),
        node("dcsset:filter", *conditions.conditions(body, label, given.get("when"), lambda one: _field(body, one))),
        node("dcsset:appearance", *(_parameter(body, label, *pair) for pair in given["appearance"].items())),
        conditions.local_string(body, "dcsset:presentation", given["title"]) if given.get("title") else None,
    )


def _field(body: EditableForm, path: object) -> str:
    """Unlike an item's data path, it has standard attributes in the configuration's script."""
    segments = typed_paths.resolve(body, str(path))
    return ".".join(segment.name if body.dump.english else segment.russian_name for segment in segments)


def _parameter(body: EditableForm, label: str, word: object, said: object) -> Node:
    name, tag = arguments.choice(label, word, _PARAMETERS), "dcscor:value"
    is_record = isinstance(said, Mapping) and "value" in said
    given = arguments.record(label, said if is_record else {"value": said}, ["value"], ["use"])
    value, label = given["value"], _PARAMETERS[name]
    if name.endswith("Color"):
        written = typed(tag, "v8ui:Color", looks.style(body.dump, arguments.text(label, value), label))
    elif name == "Font":
        written = Node(tag, {"xsi:type": "v8ui:Font", **looks.font(body.dump, tag, label, value).attributes})
    elif name == "HorizontalAlign":
        written = typed(tag, "v8ui:HorizontalAlign", arguments.choice(label, value, _ALIGNMENTS))
    elif name not in ("Text", "Format"):
        written = typed(tag, "xs:boolean", arguments.flag(label, value))
    elif isinstance(value, Mapping) and value.keys() & {"field", "string"}:
        written = conditions.value_node(body, tag, value, lambda one: _field(body, one))
    else:
        written = conditions.local_string(body, tag, value)
    parameter = node("dcscor:parameter", name if body.dump.english else label)
    return typed(
        "dcscor:item", "dcsset:SettingsParameterValue", conditions.use(label, given, "dcscor:use"), parameter, written
    )
