"""Tabular sections, and what record sets share with them: numbered lines with the fields of the metadata."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from agent_profile.onec.runtime import errors
from agent_profile.onec.runtime.arguments import expect
from agent_profile.onec.runtime.base.fields import Field, Fields, Row
from agent_profile.onec.runtime.errors import BslError, invalid_argument
from agent_profile.onec.runtime.library import rows
from agent_profile.onec.runtime.library.arrays import Array, ArrayBase
from agent_profile.onec.runtime.library.columns import Column, Columns
from agent_profile.onec.runtime.library.structures import StructureBase
from agent_profile.onec.runtime.library.value_tables import ValueTable
from agent_profile.onec.runtime.objects import method
from agent_profile.onec.runtime.values import Number, Value

LINE_NUMBER = "НомерСтроки"


class FieldColumns(Columns):
    """The fields as columns, under both of their names."""

    def __init__(self, fields: Fields) -> None:
        super().__init__()
        self.fields: dict[Column, Field] = {}
        for field in fields:
            column = self.by_key[field.english.casefold()] = self.add(field.name, field.description)
            self.fields[column] = field


class Line(rows.Row):
    def __init__(self, owner: "Lines[Line]") -> None:
        super().__init__(owner.columns)
        self.owner = owner
        self.position = 0

    def number(self) -> int:
        lines = self.owner.items
        if self.position >= len(lines) or lines[self.position] is not self:
            for position, line in enumerate(lines):
                line.position = position
        return self.position + 1

    def read(self, column: Column) -> Value:
        if column.name == LINE_NUMBER:
            return self.number()
        if column not in self.cells:
            self.cells[column] = self.owner.fields[column].adjust()
        return self.cells[column]

    def write(self, column: Column, value: Value) -> None:
        if column.name == LINE_NUMBER:
            raise errors.read_only(column.name)
        self.owner.on_change()
        self.cells[column] = self.owner.fields[column].adjust(value)

    def has_property(self, key: str) -> bool:
        return key in self.columns.by_key

    def property_names(self) -> list[str]:
        return [column.name for column in self.columns.items]

    def is_writable(self, key: str) -> bool:
        return key in self.columns.by_key and self.columns.by_key[key].name != LINE_NUMBER

    def to_row(self) -> Row:
        return {column.name: self.read(column) for column in self.columns.items}

    def take(self, row: Row) -> None:
        self.cells = {column: row[column.name] for column in self.columns.items}


LineType = TypeVar("LineType", bound=Line)


class Lines(rows.Rows[LineType]):
    """``on_change`` is called before each change, and may refuse it."""

    def __init__(self, fields: Fields, on_change: Callable[[], None]) -> None:
        columns = FieldColumns(fields)
        super().__init__(columns)
        self.fields = columns.fields
        self.on_change = on_change

    def take(self, stored: Iterable[Row]) -> None:
        """Become these rows of the store."""
        self.items.clear()
        for row in stored:
            self.items.append(self.new_row())
            self.items[-1].take(row)

    def add(self) -> LineType:
        self.on_change()
        line = super().add()
        line.position = len(self.items) - 1
        return line

    def insert(self, index: Number) -> LineType:
        self.on_change()
        return super().insert(index)

    def delete(self, item: Value) -> None:
        self.on_change()
        super().delete(item)

    def clear(self) -> None:
        self.on_change()
        super().clear()

    def move(self, item: Value, offset: Number) -> None:
        self.on_change()
        super().move(item, offset)

    @method("Итог")
    def total(self, column: Value) -> Number | None:
        return self.total_of(self.items, column)

    @method("Выгрузить")
    def unload(self, chosen: Value = None, columns: str = "") -> ValueTable:
        if chosen is None:
            return self.table_of(self.items, columns)
        if isinstance(chosen, StructureBase):
            return self.table_of(self.matching(self.items, chosen), columns)
        lines = expect(chosen, ArrayBase, 1).items
        if not all(isinstance(line, Line) and line.owner is self for line in lines):
            raise invalid_argument(1)
        return self.table_of(lines, columns)

    @method("ВыгрузитьКолонки")
    def unload_columns(self, columns: str = "") -> ValueTable:
        return self.table_of((), columns)

    def table_of(self, lines: Iterable[LineType], names: str) -> ValueTable:
        table, columns = ValueTable(), self.columns.listed(names)
        table.columns.add_copies(columns)
        for line in lines:
            table.add_row(map(line.read, columns))
        return table

    @method("Загрузить")
    def load(self, table: Value) -> None:
        source = expect(table, ValueTable, 1)
        pairs = [(self.columns.by_key.get(key), column) for key, column in source.columns.by_key.items()]
        self.clear()
        for row in source.items:
            line = self.add()
            for own, given in pairs:
                if own and own.name != LINE_NUMBER:
                    line.write(own, row.read(given))


class SectionLine(Line, name="СтрокаТабличнойЧасти"):
    def type_name(self) -> str:
        return self.owner.type_name().replace("ТабличнаяЧасть.", "ТабличнаяЧастьСтрока.", 1)


class Section(Lines[Line], name="ТабличнаяЧасть"):
    def __init__(self, name: str, fields: Fields, on_change: Callable[[], None]) -> None:
        super().__init__(fields, on_change)
        top = fields.subject.top
        self._type_name = f"{top.kind.russian}ТабличнаяЧасть.{top.name}.{name}"

    def type_name(self) -> str:
        return self._type_name

    def new_row(self) -> Line:
        return SectionLine(self)

    @method("Найти")
    def find(self, value: Value, columns: str = "") -> Line | None:
        return self.first_with(self.items, value, columns)

    @method("НайтиСтроки")
    def find_lines(self, conditions: Value) -> Array:
        return Array(self.matching(self.items, conditions))

    @method("Сортировать")
    def sort(self, order: str, comparer: Value = None) -> None:
        if comparer is not None:
            expect(comparer, rows.ValueComparer, 2)
        self.on_change()
        # Sorted as a table: while a list is being sorted it looks empty, and its lines would lose their numbers.
        table = self.table_of(self.items, "")
        table.sort_by(order, by_presentation=comparer is None)
        numbers = table.columns.named(LINE_NUMBER)
        self.items[:] = [self.items[row.read(numbers) - 1] for row in table.items]

    @method("Свернуть")
    def collapse(self, grouped: str, summed: str = "") -> None:
        """The columns that are not named become empty."""
        table = self.table_of(self.items, "")
        table.collapse(grouped, summed)
        self.load(table)


def read_only_section(name: str, fields: Fields, stored: Iterable[Row]) -> Section:
    """As a reference or a selection gives it."""
    section = Section(name, fields, _refuse_change)
    section.take(stored)
    return section


def _refuse_change() -> None:
    raise BslError("Объект недоступен для изменения")
