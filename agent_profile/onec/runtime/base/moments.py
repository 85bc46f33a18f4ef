"""``МоментВремени`` and ``Граница``, and where a register's record lies against them."""

from collections.abc import Callable, Hashable
from datetime import datetime
from typing import Any

from agent_profile.onec.runtime.arguments import expect
from agent_profile.onec.runtime.base.fields import Row
from agent_profile.onec.runtime.comparison import sort_key
from agent_profile.onec.runtime.conversion import to_string
from agent_profile.onec.runtime.enumerations import EnumValue, enum_value
from agent_profile.onec.runtime.errors import type_mismatch
from agent_profile.onec.runtime.objects import PlatformObject, constructor, method, stored
from agent_profile.onec.runtime.values import EMPTY_DATE, EqualByContent, Value, type_name_of

INCLUDING = enum_value("ВидГраницы", "Включая")


class PointInTime(EqualByContent, PlatformObject, name="МоментВремени", title="Момент времени"):
    """Within a second, points are ordered by the type of the reference, then by the reference."""

    date: datetime = stored("Дата", EMPTY_DATE)
    reference: Value = stored("Ссылка", None)

    @constructor
    def __init__(self, date: Value, reference: Value = None) -> None:
        self.date = expect(date, datetime, 1)
        if reference is not None and not type_name_of(reference).partition(".")[0].endswith("Ссылка"):
            raise type_mismatch(2)
        self.reference = reference

    def content(self) -> Hashable:
        return self.date, self.reference

    def order_key(self) -> tuple[Any, ...]:
        return self.date, sort_key(self.reference)

    def presentation(self) -> str:
        return f"{to_string(self.date)}; {to_string(self.reference)}"

    @method("Сравнить")
    def compare(self, other: Value) -> int:
        own_key, other_key = self.order_key(), expect(other, PointInTime, 1).order_key()
        if own_key == other_key:
            return 0
        return -1 if own_key < other_key else 1


class Boundary(EqualByContent, PlatformObject, name="Граница", title="Граница"):
    value: Value = stored("Значение", None)
    kind: EnumValue = stored("ВидГраницы", INCLUDING)

    @constructor
    def __init__(self, value: Value, kind: EnumValue = INCLUDING) -> None:
        self.value = value
        self.kind = kind

    def content(self) -> Hashable:
        return self.value, self.kind


def record_order(record: Row) -> tuple[Any, ...]:
    """Sorts the records of a periodic register by time."""
    return record["Период"], sort_key(record.get("Регистратор")), record.get("НомерСтроки", 0)


def up_to(limit: Value, *, inclusive: bool) -> Callable[[Row], bool]:
    """Tests that a record is not past a date, a point in time or a boundary, which overrides ``inclusive``.

    Неопределено and the empty date let every record through. A balance is not inclusive; turnovers and slices are.
    """
    return _side_test(limit, -1, inclusive)


def starting_at(limit: Value, *, inclusive: bool = True) -> Callable[[Row], bool]:
    """The opposite of ``up_to``."""
    return _side_test(limit, 1, inclusive)


def _side_test(limit: Value, side: int, inclusive: bool) -> Callable[[Row], bool]:
    if isinstance(limit, Boundary):
        limit, inclusive = limit.value, limit.kind is INCLUDING
    date, reference = (limit.date, limit.reference) if isinstance(limit, PointInTime) else (limit, None)
    if date is None or date == EMPTY_DATE:
        return lambda record: True
    if type(date) is not datetime:
        raise type_mismatch()
    reference_key = sort_key(reference)

    def is_on_side(record: Row) -> bool:
        own: Any = record["Период"]
        other: Any = date
        if own == other and reference is not None and "Регистратор" in record:
            own, other = sort_key(record["Регистратор"]), reference_key
        if own == other:
            return inclusive
        return bool(own < other if side < 0 else own > other)

    return is_on_side
