"""``Отбор`` of a record set: equality on its recorder, or on its period and dimensions."""

from agent_profile.onec.runtime import errors
from agent_profile.onec.runtime.base.fields import Field, Row
from agent_profile.onec.runtime.enumerations import EnumValue, enum_name, enum_value
from agent_profile.onec.runtime.errors import BslError
from agent_profile.onec.runtime.library.arrays import Numbered
from agent_profile.onec.runtime.library.type_descriptions import TypeDescription
from agent_profile.onec.runtime.objects import PlatformObject, getter, method, setter, stored
from agent_profile.onec.runtime.values import Value


class FilterItem(PlatformObject, name="ЭлементОтбора", title="Элемент отбора"):
    is_used: bool = stored("Использование", False)

    def __init__(self, field: Field) -> None:
        self.field = field
        self.value = field.adjust()

    @getter("Имя")
    @getter("ПутьКДанным")
    def get_name(self) -> str:
        return self.field.script_name

    @getter("ТипЗначения")
    def get_description(self) -> TypeDescription:
        return self.field.description

    @getter("Значение")
    def get_value(self) -> Value:
        return self.value

    @setter("Значение")
    def set_value(self, value: Value) -> None:
        self.value = self.field.adjust(value)

    @getter("ВидСравнения")
    def get_comparison(self) -> EnumValue:
        return enum_value("ВидСравнения", "Равно")

    @setter("ВидСравнения")
    def set_comparison(self, comparison: Value) -> None:
        if enum_name(comparison, "ВидСравнения") != "Равно":
            raise BslError("Недопустимый тип сравнения")

    @method("Установить")
    def set(self, value: Value = None, is_used: bool = True) -> None:
        self.set_value(value)
        self.is_used = is_used


class Filter(Numbered[FilterItem], name="Отбор", title="Отбор"):
    has_own_properties = True

    def __init__(self, fields: list[Field]) -> None:
        super().__init__(map(FilterItem, fields))
        self._by_key = {name.casefold(): item for item in self.items for name in (item.field.name, item.field.english)}

    def conditions(self) -> Row:
        return {item.field.name: item.value for item in self.items if item.is_used}

    def set_recorder(self, recorder: Value) -> None:
        self._by_key["регистратор"].set(recorder)

    def has_property(self, key: str) -> bool:
        return key in self._by_key

    def get_property(self, key: str, name: str) -> Value:
        return self._by_key.get(key) or super().get_property(key, name)

    def set_property(self, key: str, name: str, value: Value) -> None:
        raise errors.read_only(name) if key in self._by_key else errors.no_property(name)

    @method("Найти")
    def find(self, name: str) -> FilterItem | None:
        return self._by_key.get(name.casefold())

    @method("Сбросить")
    def reset(self) -> None:
        for item in self.items:
            item.is_used = False
