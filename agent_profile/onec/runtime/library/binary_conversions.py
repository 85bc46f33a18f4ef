"""Between binary data, buffers and strings: plain text, Base64 and hexadecimal. Also hashes."""

import base64
import binascii
import hashlib
import zlib
from collections.abc import Callable
from dataclasses import dataclass

from agent_profile.onec.runtime.arguments import Exact, expect
from agent_profile.onec.runtime.enumerations import EnumValue
from agent_profile.onec.runtime.errors import invalid_argument
from agent_profile.onec.runtime.global_context import function
from agent_profile.onec.runtime.library.arrays import Array, ArrayBase
from agent_profile.onec.runtime.library.binary_data import BinaryData, Stream
from agent_profile.onec.runtime.library.buffers import Buffer
from agent_profile.onec.runtime.library.encodings import codec_of, decoded, encoded
from agent_profile.onec.runtime.objects import PlatformObject, constructor, getter, method
from agent_profile.onec.runtime.values import Number, Value

_BASE64_LINE = 64


def to_base64(data: bytes) -> str:
    text = base64.b64encode(data).decode()
    return "\r\n".join(text[start : start + _BASE64_LINE] for start in range(0, len(text), _BASE64_LINE))


def from_base64(text: str) -> bytes:
    """The platform makes empty data of what is not Base64."""
    try:
        return base64.b64decode("".join(text.split()), validate=True)
    except ValueError:
        return b""


def _to_hex(data: bytes) -> str:
    return data.hex().upper()


def _from_hex(text: str) -> bytes:
    try:
        return binascii.unhexlify("".join(text.split()))
    except ValueError:
        raise invalid_argument(1) from None


@dataclass(frozen=True)
class _Holder:
    """A type that holds bytes, and how the names of the functions spell it."""

    nominative: str
    genitive: str
    wrap: Callable[[bytes], Value]
    unwrap: Callable[[Value], bytes]


_DATA = _Holder("ДвоичныеДанные", "ДвоичныхДанных", BinaryData, lambda value: expect(value, BinaryData, 1).data)
_BUFFER = _Holder(
    "БуферДвоичныхДанных", "БуфераДвоичныхДанных", Buffer, lambda value: bytes(expect(value, Buffer, 1).view)
)


def _declare_notation(holder: _Holder, name: str, write: Callable[[bytes], str], read: Callable[[str], bytes]) -> None:
    @function(f"Получить{name}СтрокуИз{holder.genitive}")
    def to_text(value: Value) -> str:
        return write(holder.unwrap(value))

    @function(f"Получить{holder.nominative}Из{name}Строки")
    def from_text(text: str) -> Value:
        return holder.wrap(read(text))

    @function(f"Получить{name}{holder.nominative}Из{holder.genitive}")
    def to_ascii(value: Value) -> Value:
        return holder.wrap(to_text(value).encode())

    @function(f"Получить{holder.nominative}Из{name}{holder.genitive}")
    def from_ascii(value: Value) -> Value:
        return from_text(holder.unwrap(value).decode("latin-1"))


def _declare(holder: _Holder, other: _Holder, joiner: str) -> None:
    _declare_notation(holder, "Base64", to_base64, from_base64)
    _declare_notation(holder, "Hex", _to_hex, _from_hex)

    @function(f"Получить{holder.nominative}ИзСтроки")
    def from_text(text: str, encoding: Value = None, with_mark: bool = False) -> Value:
        return holder.wrap(encoded(text, codec_of(encoding, 2), with_mark=with_mark))

    @function(f"ПолучитьСтрокуИз{holder.genitive}")
    def to_text(value: Value, encoding: Value = None) -> str:
        return decoded(holder.unwrap(value), codec_of(encoding, 2))

    @function(f"Получить{holder.nominative}Из{other.genitive}")
    def from_other(value: Value) -> Value:
        return holder.wrap(other.unwrap(value))

    @function(joiner)
    def join(parts: Value) -> Value:
        return holder.wrap(b"".join(map(holder.unwrap, expect(parts, ArrayBase, 1).items)))


_declare(_DATA, _BUFFER, "СоединитьДвоичныеДанные")
_declare(_BUFFER, _DATA, "СоединитьБуферыДвоичныхДанных")


@function("Base64Строка")
def base64_text(value: Value) -> str:
    return to_base64(_DATA.unwrap(value))


@function("Base64Значение")
def base64_value(text: str) -> BinaryData:
    return BinaryData(from_base64(text))


@function("РазделитьДвоичныеДанные")
def split(whole: BinaryData, part_size: Exact[Number]) -> Array:
    size = int(part_size)
    if size != part_size or not 0 < size < 2**64:
        raise invalid_argument(2)
    return Array(BinaryData(whole.data[start : start + size]) for start in range(0, len(whole.data) or 1, size))


class Hashing(PlatformObject, name="ХешированиеДанных", title="Хеширование данных"):
    @constructor
    def __init__(self, algorithm: EnumValue) -> None:
        self._algorithm = algorithm
        self._data = bytearray()

    @getter("ХешФункция")
    def algorithm(self) -> EnumValue:
        return self._algorithm

    @getter("ХешСумма")
    def digest(self) -> int | BinaryData:
        if self._algorithm.name == "CRC32":
            return zlib.crc32(self._data)
        return BinaryData(hashlib.new(self._algorithm.name.lower(), self._data, usedforsecurity=False).digest())

    @method("Добавить")
    def append(self, source: Value, count: Value = None) -> None:
        if isinstance(source, Stream):
            self._data += source.file.read(None if count is None else expect(count, int, 2))
        else:
            self._data += encoded(source, "utf-8") if type(source) is str else _DATA.unwrap(source)
