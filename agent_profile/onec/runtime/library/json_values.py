"""Whole values to JSON and back: ``ЗаписатьJSON``, ``ПрочитатьJSON`` and their short forms."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime

from agent_profile.onec.runtime.access import call_function
from agent_profile.onec.runtime.arguments import expect
from agent_profile.onec.runtime.conversion import to_boolean, to_string
from agent_profile.onec.runtime.enumerations import EnumValue
from agent_profile.onec.runtime.errors import BslError, type_mismatch
from agent_profile.onec.runtime.global_context import function
from agent_profile.onec.runtime.library.arrays import Array, ArrayBase
from agent_profile.onec.runtime.library.json_dates import ISO, LOCAL_DATE, read_date, write_date
from agent_profile.onec.runtime.library.json_reader import CLOSERS, OPENERS, JsonReader, bad_json
from agent_profile.onec.runtime.library.json_writer import JsonWriter
from agent_profile.onec.runtime.library.structures import Keyed, Map, MapBase, Structure, is_name, split_names
from agent_profile.onec.runtime.objects import PlatformObject, constructor, stored
from agent_profile.onec.runtime.values import Number, Reference, Value, is_number

_DEFAULT_DEPTH = 500


class JsonSerializerSettings(PlatformObject, name="НастройкиСериализацииJSON", title="Настройки сериализации JSON"):
    date_notation: EnumValue = stored("ФорматСериализацииДаты", ISO)
    date_variant: EnumValue = stored("ВариантЗаписиДаты", LOCAL_DATE)
    has_arrays_as_objects: bool = stored("СериализовыватьМассивыКакОбъекты", False)

    @constructor
    def __init__(self) -> None:
        pass


class _Serializer:
    """Without ``settings`` it refuses dates and maps. ``convert`` takes a property's name, a value and a refusal."""

    def __init__(
        self, writer: JsonWriter, settings: JsonSerializerSettings | None, convert: Callable[..., Value] | None = None
    ) -> None:
        self._writer = writer
        self._settings = settings
        self._convert = convert
        self._ancestors: set[int] = set()

    def _is_serializable(self, value: Value) -> bool:
        if isinstance(value, datetime | MapBase):
            return self._settings is not None
        return value is None or is_number(value) or isinstance(value, str | bool | ArrayBase | Keyed)

    def write(self, name: str | None, value: Value) -> None:
        if self._convert and not self._is_serializable(value):
            refusal = Reference(False)
            value = self._convert(name, value, refusal)
            if to_boolean(refusal.value):
                return
        if not self._is_serializable(value):
            raise BslError("Значение содержит данные недопустимых типов")
        if name is not None:
            self._writer.write_name(name)
        if isinstance(value, ArrayBase | Keyed):
            self._write_collection(value)
        elif type(value) is datetime and self._settings:
            self._writer.write_value(write_date(value, self._settings.date_notation, self._settings.date_variant))
        else:
            self._writer.write_value(value)

    def _write_collection(self, collection: ArrayBase | Keyed) -> None:
        if id(collection) in self._ancestors:
            raise BslError("Обнаружена циклическая ссылка")
        self._ancestors.add(id(collection))
        if isinstance(collection, Keyed):
            self._write_object(list(collection.pairs()))
        elif self._settings and self._settings.has_arrays_as_objects:
            self._write_object((str(index), item) for index, item in enumerate(collection.items))
        else:
            self._writer.start_array()
            for item in collection.items:
                self.write(None, item)
            self._writer.end_array()
        self._ancestors.remove(id(collection))

    def _write_object(self, pairs: Iterable[tuple[Value, Value]]) -> None:
        self._writer.start_object()
        for key, item in pairs:
            if not (type(key) is str or is_number(key)):
                raise BslError("Неверный тип значения ключа соответствия")
            self.write(to_string(key), item)
        self._writer.end_object()


@function("ЗаписатьJSON")
def write_json(
    writer: JsonWriter,
    value: Value,
    settings: JsonSerializerSettings | None = None,
    converter: str = "",
    module: Value = None,
    extra: Value = None,
) -> None:
    def convert(name: str | None, item: Value, refusal: Reference) -> Value:
        return call_function(module, converter.casefold(), converter, name, item, extra, refusal)

    is_converted = bool(converter) and module is not None
    _Serializer(writer, settings or JsonSerializerSettings(), convert if is_converted else None).write(None, value)


@function("ЗаписатьЗначениеJSON")
def write_json_value(value: Value) -> str:
    writer = JsonWriter()
    writer.set_text()
    _Serializer(writer, None).write(None, value)
    return writer.close()


@dataclass
class _Deserializer:
    """``finish`` takes a property's name, or None, and the value that was read for it."""

    reader: JsonReader
    into_maps: bool = False
    finish: Callable[[str | None, Value], Value] = lambda name, value: value
    deepest: int = _DEFAULT_DEPTH

    def read_whole(self) -> Value:
        self._advance()
        return self._value(None, 0)

    def _advance(self) -> str:
        while self.reader.read():
            if self.reader.token[0] != "Комментарий":
                return self.reader.token[0]
        raise BslError("Недопустимое состояние потока чтения JSON")

    def _value(self, name: str | None, depth: int) -> Value:
        kind, value = self.reader.token
        if kind in (*CLOSERS, "ИмяСвойства"):
            raise bad_json()
        if kind in OPENERS:
            if depth >= self.deepest:
                raise BslError("Превышена максимальная вложенность JSON")
            value = self._object(depth + 1) if kind == "НачалоОбъекта" else self._array(depth + 1)
        return self.finish(name, value)

    def _array(self, depth: int) -> Array:
        array = Array()
        while self._advance() != "КонецМассива":
            array.add(self._value(None, depth))
        return array

    def _object(self, depth: int) -> Keyed:
        collection = Map() if self.into_maps else Structure()
        while self._advance() != "КонецОбъекта":
            name = self.reader.token[1]
            if not (self.into_maps or is_name(name)):
                raise BslError(f"Недопустимое имя свойства: '{name}'")
            self._advance()
            collection.put(name, self._value(name, depth))
        return collection


def _names(listed: Value, position: int) -> set[str]:
    if listed is None or type(listed) is str:
        return set(split_names(listed or ""))
    names = set(expect(listed, ArrayBase, position).items)
    if not all(type(name) is str for name in names):
        raise type_mismatch(position)
    return names


@function("ПрочитатьJSON")
def read_json(
    reader: JsonReader,
    into_maps: bool = False,
    date_names: Value = None,
    notation: EnumValue = ISO,
    restorer: str = "",
    module: Value = None,
    extra: Value = None,
    restored_names: Value = None,
    deepest: Number = _DEFAULT_DEPTH,
) -> Value:
    dates, restored = _names(date_names, 3), _names(restored_names, 8)

    def finish(name: str | None, value: Value) -> Value:
        if restorer and module is not None and (not restored or name in restored):
            return call_function(module, restorer.casefold(), restorer, name, value, extra)
        return read_date(value if type(value) is str else "", notation) if name in dates else value

    return _Deserializer(reader, into_maps, finish, int(deepest)).read_whole()


@function("ПрочитатьЗначениеJSON")
def read_json_value(text: str) -> Value:
    reader = JsonReader()
    reader.set_text(text)
    return _Deserializer(reader).read_whole()
