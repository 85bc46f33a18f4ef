"""A managed form as its module sees it: attributes turned into form data, and items."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from agent_profile.core.catalogue import phrase
from agent_profile.host.paths import fold
from agent_profile.onec.checks.code.interface import Interface
from agent_profile.onec.checks.code.values import Members, Slot, Type, Value
from agent_profile.onec.checks.code.world import World
from agent_profile.onec.metadata.forms import Form, FormAttribute, FormItem
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.contexts import Context
from agent_profile.onec.schema.types import TypeDescription

FORM = "ФормаКлиентскогоПриложения"

_BECOME = {"ValueTable": "ДанныеФормыКоллекция", "ValueTree": "ДанныеФормыДерево"}
_DATA_CATEGORIES = ("Object", "RecordManager")
_OBJECT_EXTRAS = (
    "ВерсияДанных DataVersion Движения RegisterRecords КомпоновщикНастроек SettingsComposer "
    "ИсходныйКлючЗаписи SourceRecordKey ВидыСубконто ExtDimensionTypes"
)
_ROW_EXTRAS = "ИсходныйНомерСтроки SourceLineNumber"
# Habits from ordinary forms and from other toolkits. The value of a field is in its attribute.
_NOT_IN_FIELDS = {
    **dict.fromkeys(("значение", "value"), ""),
    **dict.fromkeys(("видимый", "видим", "видимо", "скрыт"), "Видимость"),
    **dict.fromkeys(("доступен", "доступный", "доступно", "включен"), "Доступность"),
    **dict.fromkeys(("толькочтение", "толькодлячтения"), "ТолькоПросмотр"),
    **dict.fromkeys(("обязательное", "обязательный", "обязательноеполе"), "АвтоОтметкаНезаполненного"),
}
_KINDS_WITH_STANDARD_SECTIONS = (kinds.CHART_OF_CALCULATION_TYPES,)


class FormTypes:
    """``forms`` are the layers of one form. Code can add attributes and items, so an unknown one may be in doubt."""

    def __init__(self, world: World, forms: Sequence[Form], is_whole: bool, may_grow: bool) -> None:
        self.world = world
        self.forms = forms
        self.unknown = ("doubtful-name" if may_grow else "unknown-member") if is_whole else None

    def form_type(self, module: Callable[[], Interface]) -> Type:
        return Type(FORM, self.world.api.type(FORM), self._members, module)

    def _members(self) -> Members:
        slots = {
            fold(attribute.name): Slot(attribute.name, cache(partial(self._attribute, attribute)))
            for form in self.forms
            for attribute in form.attributes
        }
        slots["элементы"] = slots["items"] = Slot("Элементы", cache(self._items), read_only=True)
        return Members(slots, None)

    def _data(self, family: str, label: str, members: Callable[[], Members] | None = None) -> Value:
        return Value((Type(family, self.world.api.type(family), members, label=label),))

    def _items(self) -> Value:
        def members() -> Members:
            items = (Slot(item.name, partial(self._item, item)) for form in self.forms for item in form.all_items())
            return Members.of(items, self.unknown and "doubtful-name")

        return self._data("ВсеЭлементыФормы", "Элементы", members)

    def _item(self, item: FormItem) -> Value | None:
        """Only a table says much: its current row is a row of its data."""
        if item.kind in ("InputField", "LabelField", "CheckBoxField", "RadioButtonField"):
            absent = {key: phrase("code.write", mend=mend or item.data_path) for key, mend in _NOT_IN_FIELDS.items()}
            return Value((Type("ПолеФормы", None, partial(Members, {}, None, absent), label=f"Элементы.{item.name}"),))
        head, *rest = item.data_path.split(".")
        attribute = next((found for form in self.forms if (found := form.attribute(head))), None)
        data = self._attribute(attribute) if attribute and item.kind == "Table" else None
        for name in rest:
            slot = data.types[0].members.slots.get(fold(name)) if data else None
            data = slot.value() if slot else None
        row = data.types[0].row if data else None
        if row is None:
            return None
        # It is documented for the client alone, yet shipped forms read it on the server.
        current = Slot(
            "ТекущиеДанные", row, Context.CLIENTS, advice=phrase("code.current_row_on_server"), severity="warning"
        )
        slots = dict.fromkeys(("текущиеданные", "currentdata"), current)
        return self._data("ТаблицаФормы", item.name, partial(Members, slots, None))

    def _attribute(self, attribute: FormAttribute) -> Value | None:
        entries = attribute.type.entries
        if len(entries) == 1 and entries[0].stem == "ValueTable":
            twins = [twin for form in self.forms if (twin := form.attribute(attribute.name))]
            columns = [column for twin in twins for column in twin.columns]
            return self._collection(attribute.name, lambda: self._columns(columns))
        if len(entries) == 1 and entries[0].kind and entries[0].category in _DATA_CATEGORIES:
            subject = self.world.scope.get(entries[0].kind, entries[0].name)
            if subject is None or subject.kind in _KINDS_WITH_STANDARD_SECTIONS:
                return None
            return self._data("ДанныеФормыСтруктура", attribute.name, partial(self._object, attribute.name, subject))
        return self._converted(attribute.type)

    def _converted(self, description: TypeDescription) -> Value | None:
        entries = description.entries
        if len(entries) == 1 and entries[0].stem in _BECOME:
            return self.world.value((_BECOME[entries[0].stem],))
        is_plain = all(entry.category in ("", "Ref", "DefinedType") and entry.stem not in _BECOME for entry in entries)
        return self.world.described(description) if is_plain else None

    def _columns(self, columns: Sequence[FormAttribute]) -> dict[str, Slot]:
        return {fold(one.name): Slot(one.name, partial(self._converted, one.type)) for one in columns}

    def _fields(self, subject: MetaObject, extras: str) -> dict[str, Slot]:
        slots = {fold(name): Slot(name) for name in extras.split()}
        for field in self.world.scope.fields(subject):
            slots[fold(field.name)] = slots[fold(field.english)] = Slot(
                field.name, partial(self._converted, field.type)
            )
        return slots

    def _object(self, name: str, subject: MetaObject) -> Members:
        slots = self._fields(subject, _OBJECT_EXTRAS)
        for section in subject.tabular_sections:
            path = f"{name}.{section.name}"
            rows = partial(self._collection, path, partial(self._section_columns, path, section), section.complete)
            slots[fold(section.name)] = Slot(section.name, cache(rows))
        return Members(slots, self.unknown if subject.complete else None)

    def _section_columns(self, path: str, section: MetaObject) -> dict[str, Slot]:
        slots = self._fields(section, _ROW_EXTRAS)
        for attribute in (attribute for form in self.forms for attribute in form.attributes):
            for table, columns in attribute.extra_columns.items():
                if fold(table) == fold(path):
                    slots |= self._columns(columns)
        return slots

    def _collection(self, path: str, columns: Callable[[], dict[str, Slot]], is_whole: bool = True) -> Value:
        unknown = self.unknown if is_whole else None
        row = self._data("ДанныеФормыЭлементКоллекции", path, lambda: Members(columns(), unknown))
        collection = self._data("ДанныеФормыКоллекция", f"ДанныеФормыКоллекция ({path})")
        collection.types[0].row = lambda: row
        return collection
