"""The global functions for values of any type."""

from datetime import datetime

from agent_profile.onec.runtime import conversion, errors
from agent_profile.onec.runtime.comparison import greater, less
from agent_profile.onec.runtime.errors import BslError, not_convertible, type_mismatch
from agent_profile.onec.runtime.global_context import function
from agent_profile.onec.runtime.library.structures import split_names
from agent_profile.onec.runtime.objects import PlatformObject
from agent_profile.onec.runtime.session import current_session
from agent_profile.onec.runtime.types import require_type, type_of
from agent_profile.onec.runtime.values import NULL, Value

function("Строка", of_language=True)(conversion.to_string)
function("Число", of_language=True)(conversion.to_number)
function("Булево", of_language=True)(conversion.to_boolean)
function("Тип", of_language=True)(require_type)
function("ТипЗнч", of_language=True)(type_of)
function("ЗначениеЗаполнено")(conversion.is_filled)


@function("Дата", of_language=True)
def make_date(*parts: Value) -> datetime:
    if len(parts) == 1:
        return conversion.to_date(parts[0])
    year, month, day, hour, minute, second = [*map(conversion.to_integer, parts), 0, 0, 0][:6]
    try:
        return datetime(year, month, day, hour, minute, second)
    except (ValueError, OverflowError):
        raise not_convertible("Дата") from None


@function("Мин", of_language=True)
def minimum(first: Value, *others: Value) -> Value:
    for other in others:
        if less(other, first):
            first = other
    return first


@function("Макс", of_language=True)
def maximum(first: Value, *others: Value) -> Value:
    for other in others:
        if greater(other, first):
            first = other
    return first


@function("Сообщить")
def tell(text: Value, status: Value = None) -> None:
    current_session().tell(conversion.to_string(text))


@function("ЗаполнитьЗначенияСвойств")
def fill_property_values(target: Value, source: Value, listed: str | None = None, excluded: str = "") -> None:
    """Listed properties must be on both sides, and nothing is written until all are found."""
    for position, side in enumerate((target, source), 1):
        if not isinstance(side, PlatformObject) and (position == 1 or side not in (None, NULL)):
            raise type_mismatch(position)
    if not isinstance(source, PlatformObject):
        raise type_mismatch(2)
    if listed is None:
        skipped = {name.casefold(): name for name in split_names(excluded)}
        for key, name in skipped.items():
            if not target.has_property(key) and not source.has_property(key):
                raise BslError(f"Поле объекта не обнаружено ({name})")
        names = [name for name in source.property_names() if name.casefold() not in skipped]
        names = [name for name in names if target.has_property(name.casefold()) and target.is_writable(name.casefold())]
    else:
        names = split_names(listed)
        for name in names:
            if not (target.has_property(name.casefold()) and source.has_property(name.casefold())):
                raise errors.no_property(name)
    for name in names:
        target.set_property(name.casefold(), name, source.get_property(name.casefold(), name))
