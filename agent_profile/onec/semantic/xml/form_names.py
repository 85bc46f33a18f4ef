"""The names in a ``Form.xml`` that only make sense within the form."""

import re
from collections.abc import Iterable
from functools import partial

from agent_profile.host.paths import fold
from agent_profile.onec.metadata.data_paths import DataPaths
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.metadata.scope import Scope
from agent_profile.onec.schema.forms.data import ATTRIBUTE_SLOTS, ITEM_SLOTS
from agent_profile.onec.semantic.symbols import MetadataSymbol, Occurrence, Role
from agent_profile.onec.semantic.xml.full_names import method_of
from agent_profile.onec.semantic.xml.list_columns import list_columns
from agent_profile.onec.semantic.xml.path_names import chooser_of, full_name_of, named_in_filter, named_in_path
from agent_profile.onec.syntax.xml.tree import Element, Value

_OWN_PART = re.compile(r"(?:Form\.)?(Command|Item)\.([^.]+)")
_MEMBERS = {"Commands": "Command", "Parameters": "Parameter"}
_PATH_HOLDERS = (("UseAlways", "Field"), ("Save", "Field"), ("Item", "Attribute"))
_ITEM_HOLDERS = (("AdditionSource", "Item"), ("item", "field"))
_LIST_FIELDS = ("field", "dataPath", "KeyField")


class FormNames:
    """``form`` is the layer whose file is read."""

    def __init__(self, scope: Scope, form: MetaObject) -> None:
        merged = scope.find(form.full_name) or form
        self._scope, self._form, self._name = scope, form, merged.full_name
        originals = [layer for layer in merged.layers if layer.container.kind == "main" and layer != form]
        bodies = [body for layer in (form, *originals) if (body := layer.form)]
        self._paths = DataPaths.of(scope, *bodies, query_columns=partial(list_columns, scope))
        self._items = {fold(item.name): item for body in reversed(bodies) for item in body.all_items()}
        self._shown = {
            fold(item.name): item.data_path for body in bodies for item in body.all_items() if item.data_path
        }
        self._commands = {fold(command.name): command.name for body in bodies for command in body.commands}

    def named_in(self, value: Value) -> Iterable[Occurrence] | None:
        """None for a value that is none of the form's own business."""
        element, text = value.element, value.text
        if chooser := chooser_of(value):
            shown = self._shown.get(fold(chooser.get("name")), "")
            return named_in_filter(self._scope, self._paths.resolve(shown)[-1].type, text)
        if value.attribute == "table":
            return self._path(text)
        if value.attribute:
            return self._declared(element, text) if value.attribute == "name" else None
        tags = (element.parent.local if element.parent else "", element.local)
        is_field = element.get("xsi:type").endswith(":Field")
        if (is_field or element.local in _LIST_FIELDS) and (dynamic_list := _list_around(element)):
            return self._path(text, dynamic_list)
        if is_field or element.local.endswith("DataPath") or element.local in ATTRIBUTE_SLOTS or tags in _PATH_HOLDERS:
            return self._path(text)
        if element.local in ITEM_SLOTS or tags in _ITEM_HOLDERS or _is_on_mobile_bar(element):
            return self._own("Item", text, 0)
        if element.local in ("Event", "Action"):
            return [Occurrence(0, len(text), method_of(self._form, text), Role.CALL)]
        if own := _OWN_PART.match(text) if element.local in ("CommandName", "Command", "CommandSource") else None:
            return self._own(own[1], own[2], own.start(2))
        return None

    def _path(self, text: str, after: str = "") -> Iterable[Occurrence]:
        return named_in_path(self._paths, self._name, text, after)

    def _own(self, kind: str, name: str, start: int) -> list[Occurrence]:
        item = self._items.get(fold(name))
        spelled = self._commands.get(fold(name)) if kind == "Command" else item and item.name
        symbol = MetadataSymbol(f"{self._name}.{kind}.{spelled}")
        return [Occurrence(start, start + len(name), symbol)] if spelled else []

    def _declared(self, element: Element, name: str) -> list[Occurrence] | None:
        holder = element.parent.local if element.parent else ""
        if holder in _MEMBERS:
            full_name = f"{self._name}.{_MEMBERS[holder]}.{name}"
        elif element.local in ("Attribute", "Column"):
            full_name = full_name_of(self._paths.resolve(_path_of(element))[-1], self._name)
        elif element.get("id"):
            full_name = f"{self._name}.Item.{name}"
        else:
            return None
        return [Occurrence(0, len(name), MetadataSymbol(full_name) if full_name else None, Role.DECLARATION)]


def _path_of(element: Element | None) -> str:
    """Of an attribute or a column, or of the table whose columns the element lists."""
    if element is None or element.local == "Attributes":
        return ""
    if element.local == "AdditionalColumns":
        return element.get("table")
    return ".".join(filter(None, (_path_of(element.parent), element.get("name"))))


def _list_around(element: Element) -> str:
    """The name of the attribute in whose settings the element lies."""
    settings = next((holder for holder in element.ancestors() if holder.local == "Settings"), None)
    return settings.parent.get("name") if settings and settings.parent else ""


def _is_on_mobile_bar(element: Element) -> bool:
    is_value = element.local == "Value"
    return is_value and any(holder.local == "MobileDeviceCommandBarContent" for holder in element.ancestors())
