"""``СписокЗначений``."""

from collections.abc import Callable
from itertools import count
from typing import Any

from agent_profile.onec.runtime.arguments import expect
from agent_profile.onec.runtime.comparison import collation_key, is_same
from agent_profile.onec.runtime.conversion import to_string
from agent_profile.onec.runtime.enumerations import EnumValue
from agent_profile.onec.runtime.errors import type_mismatch
from agent_profile.onec.runtime.library.arrays import Array, ArrayBase, Movable
from agent_profile.onec.runtime.library.rows import presentation_sort_key
from agent_profile.onec.runtime.library.type_descriptions import ANY_TYPE, TypeDescription
from agent_profile.onec.runtime.objects import PlatformObject, constructor, method, setter, stored
from agent_profile.onec.runtime.values import Number, Value


class ListItem(PlatformObject, name="ЭлементСпискаЗначений", title="Элемент списка значений"):
    value = stored("Значение", None)
    text: str = stored("Представление", "")
    is_checked: bool = stored("Пометка", False)

    def __init__(self, owner: "ValueList", value: Value, text: str, is_checked: bool) -> None:
        self._owner = owner
        self.identifier = next(owner.identifiers)
        self.value = owner.description.adjust(value)
        self.text = text
        self.is_checked = is_checked

    def presentation(self) -> str:
        return self.text or to_string(self.value)

    @setter("Значение")
    def set_value(self, value: Value) -> None:
        self.value = self._owner.description.adjust(value)

    @setter("Представление")
    def set_text(self, text: Value) -> None:
        self.text = to_string(text)

    @method("ПолучитьИдентификатор")
    def get_identifier(self) -> int:
        return self.identifier


class ValueList(Movable[ListItem], name="СписокЗначений", title="Список значений"):
    description: TypeDescription = stored("ТипЗначения", ANY_TYPE)

    @constructor
    def __init__(self) -> None:
        super().__init__()
        self.identifiers = count()

    def is_item(self, value: Value) -> bool:
        return isinstance(value, ListItem)

    def presentation(self) -> str:
        return "; ".join(item.presentation() for item in self.items)

    @setter("ТипЗначения")
    def set_description(self, description: TypeDescription) -> None:
        self.description = description
        for item in self.items:
            item.set_value(item.value)

    @method("Добавить")
    def add(self, value: Value = None, text: Value = None, is_checked: bool = False, picture: Value = None) -> ListItem:
        return self.insert(len(self.items), value, text, is_checked, picture)

    @method("Вставить")
    def insert(
        self, index: Number, value: Value = None, text: Value = None, is_checked: bool = False, picture: Value = None
    ) -> ListItem:
        # No picture can be made offline, so whatever is given is of another type.
        if picture is not None:
            raise type_mismatch()
        return self.insert_item(index, ListItem(self, value, to_string(text), is_checked))

    @method("ВыгрузитьЗначения")
    def unload_values(self) -> Array:
        return Array(item.value for item in self.items)

    @method("ЗагрузитьЗначения")
    def load_values(self, values: Value) -> None:
        self.items[:] = [ListItem(self, value, "", False) for value in expect(values, ArrayBase, 1).items]

    @method("ЗаполнитьПометки")
    def fill_checks(self, is_checked: bool) -> None:
        for item in self.items:
            item.is_checked = is_checked

    @method("НайтиПоЗначению")
    def find_by_value(self, value: Value) -> ListItem | None:
        return next((item for item in self.items if is_same(item.value, value)), None)

    @method("НайтиПоИдентификатору")
    def find_by_identifier(self, identifier: Value) -> ListItem | None:
        return next((item for item in self.items if is_same(item.identifier, identifier)), None)

    @method("Скопировать")
    def copy(self) -> "ValueList":
        other = ValueList()
        other.description = self.description
        other.items = [ListItem(other, item.value, item.text, item.is_checked) for item in self.items]
        return other

    @method("СортироватьПоЗначению")
    def sort_by_value(self, direction: EnumValue | None = None) -> None:
        self._sort(lambda item: presentation_sort_key(item.value), direction)

    @method("СортироватьПоПредставлению")
    def sort_by_presentation(self, direction: EnumValue | None = None) -> None:
        self._sort(lambda item: collation_key(item.presentation()), direction)

    def _sort(self, key: Callable[[ListItem], Any], direction: EnumValue | None) -> None:
        self.items.sort(key=key, reverse=direction is not None and direction.name == "Убыв")
