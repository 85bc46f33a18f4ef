"""A managed form as its module sees it: attributes turned into form data, and items."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, partial

from agent_profile.host.paths import fold
from agent_profile.onec.metadata.data_paths import DataPaths
from agent_profile.onec.metadata.forms import Form, FormAttribute, FormItem
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.contexts import Context
from agent_profile.onec.schema.forms import data as form_data
from agent_profile.onec.schema.types import TypeDescription
from agent_profile.onec.semantic.bsl.interface import Interface
from agent_profile.onec.semantic.bsl.object_types import field_slot
from agent_profile.onec.semantic.bsl.values import Listing, Members, Slot, Type, Value, declared, whole_if
from agent_profile.onec.semantic.bsl.world import World

FORM = "ФормаКлиентскогоПриложения"
CURRENT_ROW = "ТекущиеДанные"

_BECOME = {"ValueTable": "ДанныеФормыКоллекция", "ValueTree": "ДанныеФормыДерево"}
_DATA_CATEGORIES = ("Object", "RecordManager")
_OBJECT_EXTRAS = {**form_data.OF_OBJECT, **form_data.STANDARD_SECTIONS[kinds.CHART_OF_ACCOUNTS]}
# Habits from ordinary forms and from other toolkits. The value of a field is in its attribute.
_NOT_IN_FIELDS = {
    **dict.fromkeys(("значение", "value"), ""),
    **dict.fromkeys(("видимый", "видим", "видимо", "скрыт"), "Видимость"),
    **dict.fromkeys(("доступен", "доступный", "доступно", "включен"), "Доступность"),
    **dict.fromkeys(("толькочтение", "толькодлячтения"), "ТолькоПросмотр"),
    **dict.fromkeys(("обязательное", "обязательный", "обязательноеполе"), "АвтоОтметкаНезаполненного"),
}
_PLAIN_FIELDS = ("InputField", "LabelField", "CheckBoxField", "RadioButtonField")
_ITEM_FAMILIES = {
    "Field": "ПолеФормы",
    "Button": "КнопкаФормы",
    "Decoration": "ДекорацияФормы",
    "Tooltip": "ДекорацияФормы",
    "Addition": "ДополнениеЭлементаФормы",
    "Table": "ТаблицаФормы",
}
"""By the ending of an item's kind. The rest are groups."""
_KINDS_WITH_STANDARD_SECTIONS = (kinds.CHART_OF_CALCULATION_TYPES,)


class FormTypes:
    """``forms`` are the layers of one form. Code can add attributes and items, so an unknown one may be in doubt."""

    def __init__(
        self, world: World, subject: MetaObject | None, forms: Sequence[Form], is_whole: bool, may_grow: bool
    ) -> None:
        self.world = world
        self.subject = subject
        self.forms = forms
        self.listing = whole_if(is_whole, Listing.EXTENSIBLE if may_grow else Listing.WHOLE)

    def form_type(self, module: Callable[[], Interface]) -> Type:
        return Type(FORM, self.world.api.type(FORM), self._members, module)

    def _part(self, kind: str, name: str, value: Callable[[], Value | None]) -> Slot:
        return Slot(name, value, subject=self.subject, suffix=f"{kind}.{name}")

    def _members(self) -> Members:
        slots = {}
        for russian, english, value in (
            ("Команды", "Commands", self._commands),
            ("Параметры", "Parameters", self._parameters),
        ):
            slots[fold(russian)] = slots[fold(english)] = Slot(russian, cache(value), read_only=True)
        for attribute in (attribute for form in self.forms for attribute in form.attributes):
            value = cache(partial(self._attribute, attribute))
            slots[fold(attribute.name)] = self._part("Attribute", attribute.name, value)
        slots["элементы"] = slots["items"] = Slot("Элементы", cache(self._items), read_only=True)
        return Members(slots, Listing.OPEN)

    def _data(self, family: str, label: str, members: Callable[[], Members] | None = None) -> Value:
        return Value((Type(family, self.world.api.type(family), members, label=label),))

    def _open(self, family: str, label: str, slots: Callable[[], Iterable[Slot]] = tuple) -> Value | None:
        """A value that the platform table does not describe in full, or that code often adds to."""
        return declared(self._data(family, label, lambda: Members.of(slots(), Listing.OPEN)))

    def _commands(self) -> Value | None:
        command = partial(self._open, "КомандаФормы", "")
        names = [known.name for form in self.forms for known in form.commands]
        return self._open("КомандыФормы", "Команды", lambda: (self._part("Command", name, command) for name in names))

    def _parameters(self) -> Value | None:
        parameters = (parameter for form in self.forms for parameter in form.parameters)
        slots = [
            self._part("Parameter", parameter.name, partial(self._converted, parameter.type))
            for parameter in parameters
        ]
        return self._open("ДанныеФормыСтруктура", "Параметры", lambda: slots)

    def _items(self) -> Value:
        def members() -> Members:
            items = (item for form in self.forms for item in form.all_items())
            slots = (self._part("Item", item.name, partial(self.item, item)) for item in items)
            return Members.of(slots, whole_if(self.listing is not Listing.OPEN, Listing.EXTENSIBLE))

        return self._data("ВсеЭлементыФормы", "Элементы", members)

    def item(self, item: FormItem) -> Value | None:
        """Only a table says much: its current row is a row of its data."""
        if item.kind in _PLAIN_FIELDS:
            absent = {key: mend or item.data_path for key, mend in _NOT_IN_FIELDS.items()}
            members = partial(Members, {}, Listing.OPEN, absent)
            return Value((Type("ПолеФормы", None, members, label=f"Элементы.{item.name}"),))
        data = self._shown_by(item) if item.kind == "Table" else None
        row = data.types[0].row if data else None
        if data is None or row is None:
            families = (family for ending, family in _ITEM_FAMILIES.items() if item.kind.endswith(ending))
            return self._open(next(families, "ГруппаФормы"), item.name)
        slots = dict.fromkeys(("текущиеданные", "currentdata"), Slot(CURRENT_ROW, row, Context.CLIENTS))
        table = self._data("ТаблицаФормы", item.name, partial(Members, slots, Listing.OPEN))
        table.types[0].row = row
        return table if data.family == "ДанныеФормыКоллекция" else declared(table)

    @cached_property
    def _data_paths(self) -> DataPaths:
        return DataPaths.of(self.world.scope, *self.forms)

    def _shown_by(self, item: FormItem) -> Value | None:
        if not item.data_path:
            return None
        head, *rest = self._data_paths.resolve(item.data_path)[-1].place
        attribute = next((found for form in self.forms if (found := form.attribute(head))), None)
        data = self._attribute(attribute) if attribute else None
        for name in rest:
            slot = data.types[0].members.slots.get(fold(name)) if data else None
            data = slot.value() if slot else None
        return data

    def _attribute(self, attribute: FormAttribute) -> Value | None:
        entries, name = attribute.type.entries, attribute.name
        if len(entries) != 1:
            return self._converted(attribute.type)
        only = entries[0]
        if only.stem in _BECOME:
            twins = [twin for form in self.forms if (twin := form.attribute(name))]
            columns = partial(self._columns, name, [column for twin in twins for column in twin.columns])
            return self._collection(name, columns) if only.stem == "ValueTable" else self._tree(name, columns)
        if only.stem == "DynamicList":
            return self._list(attribute)
        if only.stem == "ConstantsSet":
            return declared(self.world.value(("КонстантыНабор",)))
        subject = self.world.scope.get(only.kind, only.name) if only.kind else None
        if subject and only.category == "RecordSet":
            return declared(self._collection(name, partial(self._section_columns, name, subject), is_whole=False))
        if only.kind and only.category in _DATA_CATEGORIES:
            if subject is None:
                return None
            data = self._data("ДанныеФормыСтруктура", name, partial(self._object, name, subject))
            return declared(data) if subject.kind in _KINDS_WITH_STANDARD_SECTIONS else data
        return self._converted(attribute.type)

    def _tree(self, name: str, columns: Callable[[], dict[str, Slot]]) -> Value:
        """Its rows may have any property: code adds columns to trees far more often than to tables."""
        row = self._data("ДанныеФормыЭлементДерева", name, lambda: Members(columns(), Listing.OPEN))
        rows = self._data("ДанныеФормыКоллекцияЭлементовДерева", "")
        whole = self._data("ДанныеФормыДерево", "")
        for value in (row, rows, whole):
            value.types[0].row = lambda: row
            value.types[0].rows = rows
        return whole

    def _list(self, attribute: FormAttribute) -> Value | None:
        """A row of a list with its own query has the query's columns, which need not be the table's fields."""
        table = None if attribute.query or not attribute.main_table else self.world.scope.find(attribute.main_table)
        fields = partial(self._fields, table, {}) if table else dict
        row = declared(self._data("ДанныеФормыСтруктура", attribute.name, lambda: Members(fields(), Listing.OPEN)))
        whole = self._data("ДинамическийСписок", "")
        whole.types[0].row = lambda: row
        return whole

    def _converted(self, description: TypeDescription) -> Value | None:
        entries = description.entries
        if len(entries) == 1 and entries[0].stem in _BECOME:
            return self.world.value((_BECOME[entries[0].stem],))
        is_plain = all(entry.category in ("", "Ref", "DefinedType") and entry.stem not in _BECOME for entry in entries)
        return self.world.described(description) if is_plain else None

    def _columns(self, path: str, columns: Sequence[FormAttribute]) -> dict[str, Slot]:
        kind = f"Attribute.{path.replace('.', '.Column.')}.Column"
        return {
            fold(column.name): self._part(kind, column.name, partial(self._converted, column.type))
            for column in columns
        }

    def _fields(self, subject: MetaObject, extras: form_data.Names) -> dict[str, Slot]:
        slots = {fold(name): Slot(name) for name in (*extras, *extras.values())}
        for field in self.world.scope.fields(subject):
            slots[fold(field.name)] = slots[fold(field.english)] = field_slot(
                subject, field, partial(self._converted, field.type)
            )
        return slots

    def _object(self, name: str, subject: MetaObject) -> Members:
        slots = self._fields(subject, _OBJECT_EXTRAS)
        for section in subject.tabular_sections:
            path = f"{name}.{section.name}"
            rows = partial(self._collection, path, partial(self._section_columns, path, section), section.complete)
            slots[fold(section.name)] = Slot(section.name, cache(rows), subject=section)
        return Members(slots, whole_if(subject.complete, self.listing))

    def _section_columns(self, path: str, section: MetaObject) -> dict[str, Slot]:
        slots = self._fields(section, form_data.OF_ROW)
        for attribute in (attribute for form in self.forms for attribute in form.attributes):
            for table, columns in attribute.extra_columns.items():
                if fold(table) == fold(path):
                    slots |= self._columns(path, columns)
        return slots

    def _collection(self, path: str, columns: Callable[[], dict[str, Slot]], is_whole: bool = True) -> Value:
        listing = whole_if(is_whole, self.listing)
        row = self._data("ДанныеФормыЭлементКоллекции", path, lambda: Members(columns(), listing))
        collection = self._data("ДанныеФормыКоллекция", f"ДанныеФормыКоллекция ({path})")
        collection.types[0].row = lambda: row
        return collection
