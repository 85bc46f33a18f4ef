"""``Массив`` and ``ФиксированныйМассив``, and what all collections with numbered items share."""

from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from agent_profile.onec.runtime.comparison import is_same
from agent_profile.onec.runtime.conversion import to_integer
from agent_profile.onec.runtime.errors import BslError, invalid_argument, out_of_range, type_mismatch
from agent_profile.onec.runtime.objects import PlatformObject, constructor, method
from agent_profile.onec.runtime.values import Number, Value, is_number

Item = TypeVar("Item")


class Numbered(PlatformObject, Generic[Item]):
    """A collection with ``Количество``, ``Получить``, ``[0]`` and ``Для Каждого``."""

    __slots__ = ("items",)

    def __init__(self, items: Iterable[Item] = ()) -> None:
        self.items = list(items)

    def is_filled(self) -> bool:
        return bool(self.items)

    def iterate(self) -> Iterator[Value]:
        # As on the platform, it goes by position: deleting the current item skips the next.
        return iter(self.items)

    def position(self, index: Value) -> int:
        """The position of an item that exists."""
        position = to_integer(index)
        if not 0 <= position < len(self.items):
            raise self.index_error()
        return position

    def index_error(self) -> BslError:
        return out_of_range()

    def get_item(self, index: Value) -> Value:
        return super().get_item(index) if type(index) is str else self.items[self.position(index)]

    def set_item(self, index: Value, value: Value) -> None:
        if type(index) is not str:
            raise BslError("Индексированное значение доступно только для чтения")
        super().set_item(index, value)

    @method("Количество")
    def count(self) -> int:
        return len(self.items)

    @method("Получить")
    def get(self, index: Number) -> Item:
        return self.items[self.position(index)]


class Movable(Numbered[Item]):
    """A collection of its own objects, which its methods take either by themselves or by their positions."""

    __slots__ = ()

    def position_of(self, item: Value) -> int:
        if is_number(item) or type(item) is str:
            return self.position(item)
        if (position := self.index_of(item)) < 0:
            raise invalid_argument(1)
        return position

    def insert_item(self, index: Value, item: Item) -> Item:
        position = to_integer(index)
        if position < 0:
            raise out_of_range()
        self.items.insert(min(position, len(self.items)), item)
        return item

    def is_item(self, value: Value) -> bool:
        """Whether it has the type of the items."""
        raise NotImplementedError

    @method("Индекс")
    def index_of(self, item: Value) -> int:
        if not self.is_item(item):
            raise type_mismatch(1)
        try:
            return self.items.index(item)
        except ValueError:
            return -1

    @method("Удалить")
    def delete(self, item: Value) -> None:
        del self.items[self.position_of(item)]

    @method("Очистить")
    def clear(self) -> None:
        self.items.clear()

    @method("Сдвинуть")
    def move(self, item: Value, offset: Number) -> None:
        position = self.position_of(item)
        target = position + int(offset)
        if not 0 <= target < len(self.items):
            raise invalid_argument(2)
        self.items.insert(target, self.items.pop(position))


class ArrayBase(Numbered[Value]):
    __slots__ = ()

    def index_error(self) -> BslError:
        return BslError("Индекс находится за границами массива")

    def get_item(self, index: Value) -> Value:
        return self.items[self.position(index)]

    @method("ВГраница")
    def upper_bound(self) -> int:
        return len(self.items) - 1

    @method("Найти")
    def find(self, value: Value) -> int | None:
        position = -1
        try:
            while not is_same(self.items[position := self.items.index(value, position + 1)], value):
                pass
        except ValueError:
            return None
        return position


class Array(ArrayBase, name="Массив", title="Массив"):
    __slots__ = ()

    @staticmethod
    @constructor
    def create(*sizes: Value) -> "Array":
        if len(sizes) == 1 and isinstance(sizes[0], FixedArray):
            return Array(sizes[0].items)
        if not sizes or sizes == (None,):
            return Array()
        for position, size in enumerate(sizes, 1):
            if not is_number(size):
                raise type_mismatch(position)
            if size < 1:
                raise invalid_argument(position)
        return Array._of_sizes([int(size) for size in sizes])

    @staticmethod
    def _of_sizes(sizes: list[int]) -> "Array":
        size, *inner = sizes
        return Array([Array._of_sizes(inner) for _ in range(size)] if inner else [None] * size)

    @method("Установить")
    def set_item(self, index: Value, value: Value) -> None:
        self.items[self.position(index)] = value

    @method("Добавить")
    def add(self, value: Value = None) -> None:
        self.items.append(value)

    @method("Вставить")
    def insert(self, index: Number, value: Value = None) -> None:
        position = int(index)
        if position < 0:
            raise self.index_error()
        self.items += [None] * (position - len(self.items))
        self.items.insert(position, value)

    @method("Удалить")
    def delete(self, index: Number) -> None:
        del self.items[self.position(index)]

    @method("Очистить")
    def clear(self) -> None:
        self.items.clear()


class FixedArray(ArrayBase, name="ФиксированныйМассив", title="Фиксированный массив"):
    __slots__ = ()

    @staticmethod
    @constructor
    def create(array: Array) -> "FixedArray":
        return FixedArray(array.items)
