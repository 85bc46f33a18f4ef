"""The managers of registers: record sets, selections, slices, balances and turnovers."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import ClassVar

from agent_profile.onec.runtime.arguments import expect
from agent_profile.onec.runtime.arithmetic import add, negate
from agent_profile.onec.runtime.base import records, selections
from agent_profile.onec.runtime.base.fields import Field, Row
from agent_profile.onec.runtime.base.managers import Manager
from agent_profile.onec.runtime.base.moments import record_order, starting_at, up_to
from agent_profile.onec.runtime.base.record_keys import RecordKey
from agent_profile.onec.runtime.base.record_managers import RecordManager
from agent_profile.onec.runtime.base.record_sets import RecordSet, new_record_set
from agent_profile.onec.runtime.base.references import DocumentRef
from agent_profile.onec.runtime.conversion import to_string
from agent_profile.onec.runtime.errors import BslError, invalid_argument
from agent_profile.onec.runtime.library.structures import Structure, StructureBase, split_names
from agent_profile.onec.runtime.library.type_descriptions import TypeDescription
from agent_profile.onec.runtime.library.value_tables import ValueTable
from agent_profile.onec.runtime.objects import method
from agent_profile.onec.runtime.types import TypeValue
from agent_profile.onec.runtime.values import Number, Value
from agent_profile.onec.schema import kinds

_NUMBER = TypeDescription([TypeValue("Число")])


class RegisterManager(Manager):
    @method("СоздатьНаборЗаписей")
    def create_record_set(self) -> RecordSet:
        return new_record_set(self.table)


class CalculationRegisterManager(RegisterManager, name="РегистрРасчетаМенеджер"):
    pass


class _SelectingManager(RegisterManager):
    selection_class: ClassVar[type[selections.Selection]]

    @method("ВыбратьПоРегистратору")
    def select_by_recorder(self, recorder: Value) -> selections.Selection:
        return self.selection_class(self.table, self.table.records_of(expect(recorder, DocumentRef, 1)))

    @method("Выбрать")
    def select(self, start: Value = None, end: Value = None, conditions: Value = None, order: Value = None) -> Value:
        """Without a period the arguments are just the conditions and the order."""
        rows, position = list(self.table.rows()), 3
        if self.table.is_periodic:
            rows = list(filter(starting_at(start), filter(up_to(end, inclusive=True), rows)))
        elif conditions is not None or order is not None:
            raise invalid_argument(3)
        else:
            conditions, order, position = start, end, 1
        rows = selections.filtered(self.table, rows, conditions, position)
        usual = record_order if self.table.is_periodic else lambda row: 0
        return self.selection_class(
            self.table, selections.ordered(self.table, rows, to_string(order), position + 1, usual)
        )

    def conditions_of(self, given: Value, position: int) -> Row:
        """A structure's values, by the names of dimensions."""
        dimensions = {field.name.casefold(): field for field in self.table.fields.of_kind(kinds.DIMENSION)}
        pairs = [] if given is None else list(expect(given, StructureBase, position).pairs())
        if any(name.casefold() not in dimensions for name, _ in pairs):
            raise invalid_argument(position)
        return {dimensions[name.casefold()].name: value for name, value in pairs}

    def active(self, conditions: Row, *tests: Callable[[Row], bool]) -> list[Row]:
        rows = (row for row in self.table.rows() if row.get("Активность", True) and records.matches(row, conditions))
        return [row for row in rows if all(test(row) for test in tests)]


class AccountingRegisterManager(_SelectingManager, name="РегистрБухгалтерииМенеджер"):
    selection_class = selections.AccountingSelection


class InformationRegisterManager(_SelectingManager, name="РегистрСведенийМенеджер"):
    selection_class = selections.InformationSelection

    @method("СоздатьМенеджерЗаписи")
    def create_record_manager(self) -> RecordManager:
        return RecordManager(self.table)

    @method("СоздатьКлючЗаписи")
    def create_key(self, values: Value) -> RecordKey:
        return RecordKey(
            self.table, {name.casefold(): value for name, value in expect(values, StructureBase, 1).pairs()}
        )

    @method("ПустойКлюч")
    def empty_key(self) -> RecordKey:
        return RecordKey(self.table, None)

    def _slice(self, limit: Value, conditions: Row, *, is_last: bool) -> list[Row]:
        """The one nearest to the limit comes last."""
        if not self.table.is_periodic:
            raise BslError("Метод доступен только для периодического регистра сведений")
        rows = self.active(conditions, up_to(limit, inclusive=True) if is_last else starting_at(limit))
        rows.sort(key=record_order, reverse=not is_last)
        dimensions = self.table.fields.of_kind(kinds.DIMENSION)
        nearest = {_group(row, dimensions): row for row in rows}
        return sorted(nearest.values(), key=record_order, reverse=not is_last)

    def _resources(self, rows: Sequence[Row]) -> Structure:
        resources = self.table.fields.of_kind(kinds.RESOURCE)
        return Structure((field.name, rows[-1][field.name] if rows else field.adjust()) for field in resources)

    def _whole_key(self, given: Value, position: int) -> Row:
        conditions = self.conditions_of(given, position)
        if len(conditions) < len(self.table.fields.of_kind(kinds.DIMENSION)):
            self.table.store.session.assume("a dimension that is left out of a register's filter fits any value")
        return conditions

    @method("Получить")
    def get(self, first: Value = None, second: Value = None) -> Structure:
        if not self.table.is_periodic:
            if second is not None:
                raise invalid_argument(2)
            return self._resources(self.active(self._whole_key(first, 1)))
        period = records.record_period(self.table, self.table.fields.by_name["Период"].adjust(first))
        return self._resources(self.active(self._whole_key(second, 2) | {"Период": period}))

    @method("ПолучитьПоследнее")
    def get_last(self, limit: Value = None, conditions: Value = None) -> Structure:
        return self._resources(self._slice(limit, self._whole_key(conditions, 2), is_last=True))

    @method("ПолучитьПервое")
    def get_first(self, limit: Value = None, conditions: Value = None) -> Structure:
        return self._resources(self._slice(limit, self._whole_key(conditions, 2), is_last=False))

    @method("СрезПоследних")
    def slice_last(self, limit: Value = None, conditions: Value = None) -> ValueTable:
        return self._table_of(self._slice(limit, self.conditions_of(conditions, 2), is_last=True))

    @method("СрезПервых")
    def slice_first(self, limit: Value = None, conditions: Value = None) -> ValueTable:
        return self._table_of(self._slice(limit, self.conditions_of(conditions, 2), is_last=False))

    def _table_of(self, rows: Iterable[Row]) -> ValueTable:
        table = ValueTable()
        for field in self.table.fields:
            table.columns.add(field.script_name, field.description)
        for row in rows:
            table.add_row(row[field.name] for field in self.table.fields)
        return table


class AccumulationRegisterManager(_SelectingManager, name="РегистрНакопленияМенеджер"):
    selection_class = selections.AccumulationSelection

    def _listed(self, names: str, kind: kinds.Kind, position: int) -> list[Field]:
        fields = {field.name.casefold(): field for field in self.table.fields.of_kind(kind)}
        if any(name.casefold() not in fields for name in split_names(names)):
            raise invalid_argument(position)
        return [fields[name.casefold()] for name in split_names(names)] or list(fields.values())

    @method("Остатки")
    def balances(
        self, limit: Value = None, given: Value = None, dimensions: str = "", resources: str = ""
    ) -> ValueTable:
        if "ВидДвижения" not in self.table.fields:
            raise BslError("Метод доступен только для регистра остатков")
        rows = self.active(self.conditions_of(given, 2), up_to(limit, inclusive=False))
        sums = [
            (field.name, field, {"Приход": 1, "Расход": -1}) for field in self._listed(resources, kinds.RESOURCE, 4)
        ]
        return _totals(rows, self._listed(dimensions, kinds.DIMENSION, 3), sums)

    @method("Обороты")
    def turnovers(
        self, start: Value = None, end: Value = None, given: Value = None, dimensions: str = "", resources: str = ""
    ) -> ValueTable:
        rows = self.active(self.conditions_of(given, 3), starting_at(start), up_to(end, inclusive=True))
        endings = ("Приход", "Расход") if "ВидДвижения" in self.table.fields else ("",)
        fields = self._listed(resources, kinds.RESOURCE, 5)
        sums = [(field.name + ending, field, {ending: 1}) for field in fields for ending in endings]
        return _totals(rows, self._listed(dimensions, kinds.DIMENSION, 4), sums)


def _group(row: Row, dimensions: Sequence[Field]) -> Hashable:
    return tuple(records.value_key(row[field.name]) for field in dimensions)


def _totals(rows: list[Row], dimensions: list[Field], sums: list[tuple[str, Field, dict[str, int]]]) -> ValueTable:
    """Each sum is a column's name, its resource, and the sign of each type of record. Groups of zeros are left out."""
    table = ValueTable()
    for field in dimensions:
        table.columns.add(field.name, field.description)
    for name, _, _ in sums:
        table.columns.add(name, _NUMBER)
    groups: dict[Hashable, tuple[Row, list[Number]]] = {}
    for row in rows:
        _, totals = groups.setdefault(_group(row, dimensions), (row, [0] * len(sums)))
        record_type = row["ВидДвижения"].name if "ВидДвижения" in row else ""
        for at, (_, field, signs) in enumerate(sums):
            if record_type in signs:
                totals[at] = add(totals[at], row[field.name] if signs[record_type] > 0 else negate(row[field.name]))
    for first, totals in groups.values():
        if any(totals):
            table.add_row([*(first[field.name] for field in dimensions), *totals])
    return table
