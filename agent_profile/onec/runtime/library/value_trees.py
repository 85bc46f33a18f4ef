"""``ДеревоЗначений``."""

from collections.abc import Iterator

from agent_profile.onec.runtime.arguments import expect
from agent_profile.onec.runtime.errors import read_only
from agent_profile.onec.runtime.library.arrays import Array
from agent_profile.onec.runtime.library.columns import Column, Columns
from agent_profile.onec.runtime.library.rows import Row, Rows, ValueComparer
from agent_profile.onec.runtime.objects import PlatformObject, constructor, getter, method
from agent_profile.onec.runtime.values import Number, Value


class TreeColumn(Column, name="КолонкаДереваЗначений", title="Колонка дерева значений"):
    pass


class TreeColumns(Columns, name="КоллекцияКолонокДереваЗначений", title="Коллекция колонок дерева значений"):
    column_class = TreeColumn


class TreeRow(Row, name="СтрокаДереваЗначений", title="Строка дерева значений"):
    __slots__ = ("parent", "rows", "tree")

    def __init__(self, tree: "ValueTree", parent: "TreeRow | None") -> None:
        super().__init__(tree.columns)
        self.tree = tree
        self.parent = parent
        self.rows = TreeRows(tree, self)

    def get_property(self, key: str, name: str) -> Value:
        """A column named «Родитель» or «Строки» does not hide the row's own property."""
        own = self.members.getters.get(key)
        return own(self) if own else super().get_property(key, name)

    def set_property(self, key: str, name: str, value: Value) -> None:
        if key in self.members.getters:
            raise read_only(name)
        super().set_property(key, name, value)

    @getter("Родитель")
    def get_parent(self) -> "TreeRow | None":
        return self.parent

    @getter("Строки")
    def get_rows(self) -> "TreeRows":
        return self.rows

    @method("Владелец")
    def owner(self) -> "ValueTree":
        return self.tree

    @method("Уровень")
    def level(self) -> int:
        return self.parent.level() + 1 if self.parent else 0


class TreeRows(Rows[TreeRow], name="КоллекцияСтрокДереваЗначений", title="Коллекция строк дерева значений"):
    def __init__(self, tree: "ValueTree", parent: TreeRow | None) -> None:
        super().__init__(tree.columns)
        self._tree = tree
        self._parent = parent

    def new_row(self) -> TreeRow:
        return TreeRow(self._tree, self._parent)

    def walk(self, is_deep: bool) -> Iterator[TreeRow]:
        """Each row before those under it."""
        waiting = self.items[::-1]
        while waiting:
            row = waiting.pop()
            yield row
            if is_deep:
                waiting += reversed(row.rows.items)

    def add_copies(self, source: "TreeRows") -> None:
        for row in source.items:
            self.add_row(row.iterate()).rows.add_copies(row.rows)

    @getter("Родитель")
    def get_parent(self) -> TreeRow | None:
        return self._parent

    @method("Найти")
    def find(self, value: Value, columns: str = "", is_deep: bool = False) -> TreeRow | None:
        return self.first_with(self.walk(is_deep), value, columns)

    @method("НайтиСтроки")
    def find_rows(self, conditions: Value, is_deep: bool = False) -> Array:
        return Array(self.matching(self.walk(is_deep), conditions))

    @method("Итог")
    def total(self, column: Value, is_deep: bool = False) -> Number | None:
        return self.total_of(self.walk(is_deep), column)

    @method("Сортировать")
    def sort(self, order: str, is_deep: bool = False, comparer: Value = None) -> None:
        if comparer is not None:
            expect(comparer, ValueComparer, 3)
        for rows in [self, *(row.rows for row in self.walk(is_deep) if is_deep)]:
            rows.sort_by(order, by_presentation=comparer is None)


class ValueTree(PlatformObject, name="ДеревоЗначений", title="Дерево значений"):
    @constructor
    def __init__(self) -> None:
        self.columns = TreeColumns()
        self.rows = TreeRows(self, None)

    @getter("Колонки")
    def get_columns(self) -> TreeColumns:
        return self.columns

    @getter("Строки")
    def get_rows(self) -> TreeRows:
        return self.rows

    @method("Скопировать")
    def copy(self) -> "ValueTree":
        tree = ValueTree()
        tree.columns.add_copies(self.columns.items)
        tree.rows.add_copies(self.rows)
        return tree
