"""``БуферДвоичныхДанных``."""

import operator
from collections.abc import Callable, Iterator
from typing import Literal

from agent_profile.onec.runtime.arguments import Exact, Implementation, expect
from agent_profile.onec.runtime.conversion import to_number
from agent_profile.onec.runtime.enumerations import EnumValue, enum_name, enum_value
from agent_profile.onec.runtime.errors import Unsupported, invalid_argument, out_of_range
from agent_profile.onec.runtime.library.arrays import Array, ArrayBase
from agent_profile.onec.runtime.objects import PlatformObject, constructor, getter, method, stored
from agent_profile.onec.runtime.values import Number, Value

LITTLE_ENDIAN = enum_value("ПорядокБайтов", "LittleEndian")


def byte_order(order: Value) -> Literal["little", "big"]:
    return "little" if enum_name(order, "ПорядокБайтов") == "LittleEndian" else "big"


def integer_bytes(number: Number, size: int, order: Value) -> bytes:
    if number != int(number) or not 0 <= number < 256**size:
        raise invalid_argument()
    return int(number).to_bytes(size, byte_order(order))


def _integer_reader(size: int) -> Implementation:
    def read(buffer: "Buffer", position: Number, order: Value = None) -> int:
        return int.from_bytes(buffer.part(position, size), byte_order(order or buffer.order))

    return read


def _integer_writer(size: int) -> Implementation:
    def write(buffer: "Buffer", position: Number, number: Number, order: Value = None) -> None:
        buffer.part(position, size)[:] = integer_bytes(number, size, order or buffer.order)

    return write


def _bitwise_writer(combine: Callable[[int, int], int]) -> Implementation:
    def write(buffer: "Buffer", position: Number, mask: "Buffer", count: Number | None = None) -> None:
        operand = mask.part(0, count)
        target = buffer.part(position, len(operand))
        target[:] = bytes(map(combine, target, operand))

    return write


class Buffer(PlatformObject, name="БуферДвоичныхДанных", title="Буфер двоичных данных"):
    """A slice shares its bytes with the buffer that it was taken from."""

    order: EnumValue = stored("ПорядокБайтов", LITTLE_ENDIAN)
    is_read_only: bool = stored("ТолькоЧтение", False)

    def __init__(self, data: bytes | memoryview, order: EnumValue = LITTLE_ENDIAN) -> None:
        self.view = data if isinstance(data, memoryview) else memoryview(bytearray(data))
        self.order = order

    @staticmethod
    @constructor
    def create(size: Exact[Number], order: EnumValue = LITTLE_ENDIAN) -> "Buffer":
        if size < 0 or size != int(size):
            raise invalid_argument(1)
        return Buffer(bytes(int(size)), order)

    def part(self, position: Number, count: Number | None) -> memoryview:
        """With no count, up to the end."""
        start = int(position)
        end = len(self.view) if count is None else start + int(count)
        if not 0 <= start <= end <= len(self.view):
            raise out_of_range()
        return self.view[start:end]

    def is_filled(self) -> bool:
        return len(self.view) > 0

    def iterate(self) -> Iterator[int]:
        return iter(self.view)

    @getter("Размер")
    def size(self) -> int:
        return len(self.view)

    @method("Получить")
    def get_item(self, index: Value) -> int:
        return self.part(to_number(index), 1)[0]

    @method("Установить")
    def set_item(self, index: Value, value: Value) -> None:
        self.part(to_number(index), 1)[:] = integer_bytes(to_number(value), 1, self.order)

    @method("Прочитать")
    def read(self, position: Number, count: Number) -> "Buffer":
        return Buffer(bytes(self.part(position, count)), self.order)

    @method("Записать")
    def write(self, position: Number, source: "Buffer", count: Number | None = None) -> None:
        data = bytes(source.part(0, count))
        self.part(position, len(data))[:] = data

    @method("ПолучитьСрез")
    def slice(self, position: Number, count: Number | None = None) -> "Buffer":
        return Buffer(self.part(position, count), self.order)

    @method("Скопировать")
    def copy(self) -> "Buffer":
        return Buffer(bytes(self.view), self.order)

    @method("Перевернуть")
    def reverse(self) -> "Buffer":
        return Buffer(bytes(self.view)[::-1], self.order)

    @method("Соединить")
    def concatenate(self, other: "Buffer") -> "Buffer":
        return Buffer(bytes(self.view) + other.view, self.order)

    @method("Разделить")
    def split(self, separator: Value) -> Array:
        if isinstance(separator, ArrayBase):
            raise Unsupported("БуферДвоичныхДанных.Разделить по нескольким разделителям")
        if not expect(separator, Buffer, 1).is_filled():
            raise invalid_argument(1)
        return Array(Buffer(part, self.order) for part in bytes(self.view).split(separator.view))

    @method("Инвертировать")
    def invert(self, position: Number = 0, count: Number = 0) -> None:
        self.part(position, 1)
        target = self.part(position, count or None)
        target[:] = bytes(byte ^ 0xFF for byte in target)

    read_16 = method("ПрочитатьЦелое16")(_integer_reader(2))
    read_32 = method("ПрочитатьЦелое32")(_integer_reader(4))
    read_64 = method("ПрочитатьЦелое64")(_integer_reader(8))
    write_16 = method("ЗаписатьЦелое16")(_integer_writer(2))
    write_32 = method("ЗаписатьЦелое32")(_integer_writer(4))
    write_64 = method("ЗаписатьЦелое64")(_integer_writer(8))
    write_and = method("ЗаписатьПобитовоеИ")(_bitwise_writer(operator.and_))
    write_or = method("ЗаписатьПобитовоеИли")(_bitwise_writer(operator.or_))
    write_xor = method("ЗаписатьПобитовоеИсключительноеИли")(_bitwise_writer(operator.xor))
    write_and_not = method("ЗаписатьПобитовоеИНе")(_bitwise_writer(lambda byte, mask: byte & ~mask))
