"""``Структура`` and ``Соответствие``, with their fixed forms."""

import re
from collections.abc import Hashable, Iterable, Iterator

from agent_profile.onec.runtime import errors
from agent_profile.onec.runtime.comparison import hash_key
from agent_profile.onec.runtime.errors import BslError, type_mismatch
from agent_profile.onec.runtime.objects import PlatformObject, constructor, getter, method
from agent_profile.onec.runtime.session import current_session
from agent_profile.onec.runtime.values import Reference, Value

_NAME = re.compile(r"[^\W\d]\w*")


def is_name(text: str) -> bool:
    return _NAME.fullmatch(text) is not None


def split_names(text: str) -> list[str]:
    """The names in a list such as «Код, Наименование»."""
    return [name for part in text.split(",") if (name := part.strip())]


class KeyAndValue(PlatformObject, name="КлючИЗначение", title="Ключ и значение"):
    __slots__ = ("_key", "_value")

    def __init__(self, key: Value, value: Value) -> None:
        self._key = key
        self._value = value

    @getter("Ключ")
    def key(self) -> Value:
        return self._key

    @getter("Значение")
    def value(self) -> Value:
        return self._value


class Keyed(PlatformObject):
    """``entries`` holds each key as it was given and its value, under the key's form for look-up."""

    __slots__ = ("entries",)

    def __init__(self, pairs: Iterable[tuple[Value, Value]] = ()) -> None:
        self.entries: dict[Hashable, tuple[Value, Value]] = {}
        for key, value in pairs:
            self.put(key, value)

    def look_up_form(self, key: Value) -> Hashable:
        raise NotImplementedError

    def put(self, key: Value, value: Value = None) -> None:
        form = self.look_up_form(key)
        known = self.entries.get(form)
        self.entries[form] = known[0] if known else key, value

    def pairs(self) -> Iterable[tuple[Value, Value]]:
        return self.entries.values()

    def is_filled(self) -> bool:
        return bool(self.entries)

    def iterate(self) -> Iterator[Value]:
        # The loop may insert and delete.
        for form in list(self.entries):
            if entry := self.entries.get(form):
                yield KeyAndValue(*entry)

    @method("Количество")
    def count(self) -> int:
        return len(self.entries)


class _Changeable(Keyed):
    __slots__ = ()

    @method("Вставить")
    def insert(self, key: Value, value: Value = None) -> None:
        self.put(key, value)

    @method("Удалить")
    def delete(self, key: Value) -> None:
        self.entries.pop(self.look_up_form(key), None)

    @method("Очистить")
    def clear(self) -> None:
        self.entries.clear()


class StructureBase(Keyed):
    __slots__ = ()
    has_own_properties = True

    def look_up_form(self, key: str) -> str:
        form = key.casefold()
        if form not in self.entries and not is_name(key):
            raise BslError("Задано неправильное имя атрибута структуры")
        return form

    def has_property(self, key: str) -> bool:
        return key in self.entries

    def property_names(self) -> list[str]:
        return [name for name, _ in self.pairs()]

    def get_property(self, key: str, name: str) -> Value:
        entry = self.entries.get(key)
        if entry is None:
            raise errors.no_property(name)
        return entry[1]

    @method("Свойство")
    def find(self, key: str, found: Reference | None = None) -> bool:
        entry = self.entries.get(self.look_up_form(key))
        if found is not None:
            found.value = entry[1] if entry else None
        return entry is not None


def _structure_pairs(source: Value, values: tuple[Value, ...]) -> Iterable[tuple[Value, Value]]:
    if source is None and not values:
        return ()
    if type(source) is not str:
        raise type_mismatch(1)
    names = split_names(source)
    return zip(names, [*values, *[None] * len(names)], strict=False)


class Structure(StructureBase, _Changeable, name="Структура", title="Структура"):
    __slots__ = ()

    @staticmethod
    @constructor
    def create(source: Value = None, *values: Value) -> "Structure":
        is_copy = isinstance(source, FixedStructure) and not values
        return Structure(source.pairs() if is_copy else _structure_pairs(source, values))

    def set_property(self, key: str, name: str, value: Value) -> None:
        entry = self.entries.get(key)
        if entry is None:
            raise errors.no_property(name)
        self.entries[key] = entry[0], value


class FixedStructure(StructureBase, name="ФиксированнаяСтруктура", title="Фиксированная структура"):
    __slots__ = ()

    @staticmethod
    @constructor
    def create(source: Value = None, *values: Value) -> "FixedStructure":
        is_copy = isinstance(source, StructureBase) and not values
        return FixedStructure(source.pairs() if is_copy else _structure_pairs(source, values))

    def is_writable(self, key: str) -> bool:
        return False

    def set_property(self, key: str, name: str, value: Value) -> None:
        raise errors.read_only(name) if key in self.entries else errors.no_property(name)


class MapBase(Keyed):
    __slots__ = ()

    def look_up_form(self, key: Value) -> Hashable:
        return hash_key(key)

    def iterate(self) -> Iterator[Value]:
        if len(self.entries) > 1:
            current_session().assume("a Соответствие is walked in the order of insertion")
        return super().iterate()

    @method("Получить")
    def get(self, key: Value) -> Value:
        entry = self.entries.get(hash_key(key))
        return entry[1] if entry else None

    def get_item(self, index: Value) -> Value:
        return self.get(index)


class Map(MapBase, _Changeable, name="Соответствие", title="Соответствие"):
    __slots__ = ()

    @staticmethod
    @constructor
    def create(source: "FixedMap | None" = None) -> "Map":
        return Map(source.pairs() if source else ())

    def set_item(self, index: Value, value: Value) -> None:
        self.put(index, value)


class FixedMap(MapBase, name="ФиксированноеСоответствие", title="Фиксированное соответствие"):
    __slots__ = ()

    @staticmethod
    @constructor
    def create(source: Map) -> "FixedMap":
        return FixedMap(source.pairs())

    def get_item(self, index: Value) -> Value:
        if hash_key(index) not in self.entries:
            raise BslError("Значение, соответствующее ключу, не задано")
        return self.get(index)

    def set_item(self, index: Value, value: Value) -> None:
        raise BslError("Индексированное значение доступно только для чтения")
