"""The dot, the square brackets and ``Для Каждого``, for a value of any type."""

from collections.abc import Iterator

from agent_profile.onec.runtime.errors import BslError
from agent_profile.onec.runtime.objects import PlatformObject
from agent_profile.onec.runtime.values import Reference, Value

_NOT_INDEXED = "Получение элемента по индексу для значения не определено"


def _not_an_object(name: str) -> BslError:
    return BslError(f"Значение не является значением объектного типа ({name})")


def get_property(owner: Value, key: str, name: str) -> Value:
    if not isinstance(owner, PlatformObject):
        raise _not_an_object(name)
    return owner.get_property(key, name)


def set_property(owner: Value, key: str, name: str, value: Value) -> None:
    if not isinstance(owner, PlatformObject):
        raise _not_an_object(name)
    owner.set_property(key, name, value)


def call_procedure(owner: Value, key: str, name: str, *arguments: Value) -> None:
    """A call whose result, if any, is dropped."""
    if not isinstance(owner, PlatformObject):
        raise _not_an_object(name)
    owner.find_method(key, name).invoke(owner, arguments)


def call_function(owner: Value, key: str, name: str, *arguments: Value) -> Value:
    if not isinstance(owner, PlatformObject):
        raise _not_an_object(name)
    found = owner.find_method(key, name)
    if not found.is_function:
        raise BslError(f"Обращение к процедуре объекта как к функции ({name})")
    return found.invoke(owner, arguments)


def get_item(owner: Value, index: Value) -> Value:
    if not isinstance(owner, PlatformObject):
        raise BslError(_NOT_INDEXED)
    return owner.get_item(index)


def set_item(owner: Value, index: Value, value: Value) -> None:
    if not isinstance(owner, PlatformObject):
        raise BslError(_NOT_INDEXED)
    owner.set_item(index, value)


def iterate(collection: Value) -> Iterator[Value]:
    if not isinstance(collection, PlatformObject):
        raise BslError("Итератор для значения не определен")
    return collection.iterate()


class PropertyReference(Reference):
    """``Объект.Свойство`` as an argument: it is read at the call, and an assignment to the parameter writes it."""

    __slots__ = ("_key", "_name", "_owner", "_value")

    def __init__(self, owner: Value, key: str, name: str) -> None:
        self._value = get_property(owner, key, name)
        self._owner, self._key, self._name = owner, key, name

    @property
    def value(self) -> Value:
        return self._value

    @value.setter
    def value(self, value: Value) -> None:
        self._owner.set_property(self._key, self._name, value)
        self._value = self._owner.get_property(self._key, self._name)


class ItemReference(Reference):
    """``Коллекция[Индекс]`` as an argument."""

    __slots__ = ("_index", "_owner", "_value")

    def __init__(self, owner: Value, index: Value) -> None:
        self._value = get_item(owner, index)
        self._owner, self._index = owner, index

    @property
    def value(self) -> Value:
        return self._value

    @value.setter
    def value(self, value: Value) -> None:
        self._owner.set_item(self._index, value)
        self._value = self._owner.get_item(self._index)
