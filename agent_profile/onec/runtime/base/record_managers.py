"""``РегистрСведенийМенеджерЗаписи``: one record, written through a record set."""

from agent_profile.onec.runtime.base import records
from agent_profile.onec.runtime.base.fields import Row
from agent_profile.onec.runtime.base.record_sets import RecordSet, new_record_set
from agent_profile.onec.runtime.base.store import Table
from agent_profile.onec.runtime.errors import BslError
from agent_profile.onec.runtime.objects import PlatformObject, method
from agent_profile.onec.runtime.values import Value


class RecordManager(PlatformObject, name="РегистрСведенийМенеджерЗаписи"):
    has_own_properties = True

    def __init__(self, table: Table, stored: Row | None = None) -> None:
        if table.has_recorder:
            raise BslError("Использование менеджера записи для регистра, подчиненного регистратору, недопустимо")
        self._table = table
        self._values = dict(stored or table.empty_row())
        self._stored = stored
        """The record that it read or wrote, which its next write replaces."""
        self._is_modified = False

    def type_name(self) -> str:
        return f"{self.members.name}.{self._table.name}"

    def has_property(self, key: str) -> bool:
        return key in self._table.fields.by_key

    def is_writable(self, key: str) -> bool:
        return self.has_property(key)

    def property_names(self) -> list[str]:
        return list(self._values)

    def get_property(self, key: str, name: str) -> Value:
        field = self._table.fields.by_key.get(key)
        return self._values[field.name] if field else super().get_property(key, name)

    def set_property(self, key: str, name: str, value: Value) -> None:
        if field := self._table.fields.by_key.get(key):
            self._values[field.name] = field.adjust(value)
            self._is_modified = True
        else:
            super().set_property(key, name, value)

    def _key_of(self, row: Row) -> Row:
        return {field.name: row[field.name] for field in records.key_fields(self._table)}

    def _set_for(self, row: Row, *, is_empty: bool) -> RecordSet:
        record_set = new_record_set(self._table)
        for item in record_set.filter.items:
            item.set(row[item.field.name])
        record_set.take([] if is_empty else [row])
        return record_set

    @method("Выбран")
    def is_selected(self) -> bool:
        return self._stored is not None

    @method("Модифицированность")
    def is_modified(self) -> bool:
        return self._is_modified

    @method("Прочитать")
    def read(self) -> None:
        """With no such record every field becomes empty, those of the key too."""
        found = records.read_records(self._table, self._key_of(self._values))
        self._stored = found[0] if found else None
        self._values = dict(self._stored or self._table.empty_row())
        self._is_modified = False

    @method("Записать")
    def write(self, replaces: bool = True) -> None:
        with self._table.store.journal.writing():
            if self._stored:
                self._set_for(self._stored, is_empty=True).write()
            self._set_for(self._values, is_empty=False).write(replaces)
        self._stored, self._is_modified = dict(self._values), False

    @method("Удалить")
    def delete(self) -> None:
        self._set_for(self._stored or self._values, is_empty=True).write()
        self._stored = None

    @method("ПроверитьЗаполнение")
    def check_filling(self) -> bool:
        return self._set_for(self._values, is_empty=False).check_filling()
