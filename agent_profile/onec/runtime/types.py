"""Values of the type ``Тип``, and ``Новый``."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from agent_profile.onec.api.table import may_be_unlisted_type, platform_api
from agent_profile.onec.runtime.declarations import find_declared
from agent_profile.onec.runtime.enumerations import HOLDER_PREFIX, find_enumeration, in_words
from agent_profile.onec.runtime.errors import BslError, Unsupported
from agent_profile.onec.runtime.objects import DECLARED_TYPES
from agent_profile.onec.runtime.session import current_session
from agent_profile.onec.runtime.values import EqualByContent, Value, type_name_of

_PRIMITIVE_TITLES = {name: name for name in ("Null", "Булево", "Число", "Строка", "Дата", "Тип")}
_PRIMITIVE_TITLES["Неопределено"] = "Не определено"


class TypeValue(EqualByContent):
    """``name`` is in Russian, as the platform's table and the configuration spell it."""

    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name

    def content(self) -> str:
        return self.name

    def type_name(self) -> str:
        return "Тип"

    def presentation(self) -> str:
        family, _, subject = self.name.partition(".")
        if subject:
            return family_named(family).title(subject)
        if self.name in _PRIMITIVE_TITLES:
            return _PRIMITIVE_TITLES[self.name]
        declared = find_declared(DECLARED_TYPES, self.name)
        if declared and declared.title:
            return declared.title
        if find_enumeration(self.name) or find_enumeration(self.name.removeprefix(HOLDER_PREFIX)):
            return self.name
        current_session().assume(f"the type {self.name} is presented by its name")
        return in_words(self.name)

    def is_filled(self) -> bool:
        return self.name != "Неопределено"

    def order_key(self) -> str:
        return self.name


class TypeFamily:
    """The types that a configuration makes, such as all of ``СправочникСсылка.…``. Register one by ``type_family``."""

    def __init__(self, name: str) -> None:
        self.name = name

    def find(self, subject: str) -> str | None:
        """What follows the dot, as the configuration spells it; None if it has no such object."""
        raise Unsupported(f'Тип("{self.name}.{subject}")')

    def title(self, subject: str) -> str:
        raise Unsupported(f'Строка(Тип("{self.name}.{subject}"))')

    def empty_value(self, subject: str) -> Value:
        """What a description with this one type makes of Неопределено."""
        raise Unsupported(f"Пустое значение {self.name}.{subject}")

    def construct(self, subject: str, arguments: Sequence[Value]) -> Value:
        raise Unsupported(f"Новый {self.name}.{subject}")

    def xml_text(self, value: Value) -> str:
        raise Unsupported(f"XMLСтрока для типа {type_name_of(value)}")

    def xml_value(self, subject: str, text: str) -> Value:
        raise Unsupported(f"XMLЗначение для типа {self.name}.{subject}".rstrip("."))


Family = TypeVar("Family", bound=type[TypeFamily])
_FAMILIES: dict[str, TypeFamily] = {}


def type_family(*names: str) -> Callable[[Family], Family]:
    def declare(family: Family) -> Family:
        _FAMILIES.update({name: family(name) for name in names})
        return family

    return declare


def family_named(name: str) -> TypeFamily:
    return find_declared(_FAMILIES, name) or TypeFamily(name)


def type_of(value: Value) -> TypeValue:
    return TypeValue(type_name_of(value))


def find_type(name: str) -> TypeValue | None:
    """By its name in either script and any letter case."""
    known = platform_api().type(name)
    if known is None:
        return None
    if "." not in name:
        return TypeValue(known.name)
    subject = family_named(known.name).find(name.partition(".")[2])
    return TypeValue(f"{known.name}.{subject}") if subject else None


def require_type(name: str) -> TypeValue:
    if found := find_type(name):
        return found
    if may_be_unlisted_type(name.partition(".")[0]) and not platform_api().type(name):
        raise Unsupported(f'Тип("{name}")')
    raise BslError(f"Тип не определен ({name})")


def empty_value_of(family_type: TypeValue) -> Value:
    family, _, subject = family_type.name.partition(".")
    return family_named(family).empty_value(subject)


def construct(name: str, arguments: Sequence[Value]) -> Value:
    """``Новый``, given the name of a ``TypeValue``."""
    family, _, subject = name.partition(".")
    if subject:
        return family_named(family).construct(subject, arguments)
    declared = find_declared(DECLARED_TYPES, name)
    if declared and declared.constructor:
        if declared.constructor.count_fault(len(arguments)):
            raise BslError("Конструктор не найден")
        return declared.constructor.invoke(None, arguments)
    known = platform_api().type(name)
    if known and known.constructors == ():
        raise BslError("Конструктор не найден")
    raise Unsupported(f"Новый {name}")
