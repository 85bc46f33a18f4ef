"""Registers used without a query: the keys of a filter, the fields of a result or a lock, the kinds of record."""

from dataclasses import dataclass

from agent_profile.core.catalogue import phrase
from agent_profile.host.paths import fold
from agent_profile.onec.checks.code import shapes
from agent_profile.onec.checks.code.calls import Site
from agent_profile.onec.checks.code.frame import Frame
from agent_profile.onec.checks.code.values import Facts, Type, Value
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.schema import kinds

_PERIODIC = ("Получить", "ПолучитьПервое", "ПолучитьПоследнее", "СрезПервых", "СрезПоследних")
READS = frozenset(
    [*(("РегистрСведенийМенеджер", method) for method in _PERIODIC), ("РегистрНакопленияМенеджер", "Остатки")]
)
OF_BALANCES = frozenset({"Остатки", "ДобавитьПриход", "ДобавитьРасход"})
_PLAIN = (kinds.INFORMATION_REGISTER, kinds.ACCUMULATION_REGISTER)
_NAME_LOCK_FIELD = ("УстановитьЗначение", "ИспользоватьИзИсточникаДанных")


@dataclass(eq=False, kw_only=True)
class Lock(Facts):
    register: MetaObject


def lock_item(table: MetaObject | None, item: Value | None) -> Value | None:
    return Value(item.types, facts=Lock(register=table)) if item and table and table.kind in _PLAIN else item


def check_lock(frame: Frame, lock: Lock, method: str, site: Site) -> None:
    name = site.text(0) if method in _NAME_LOCK_FIELD else None
    if name and not any(one.is_named(name) for one in frame.world.scope.fields(lock.register)):
        _report_field(frame, site.place(0), lock.register, name)


def require_balances(frame: Frame, owner: Type, site: Site) -> None:
    register = owner.subject if owner.family.startswith("РегистрНакопления") else None
    if register and register.text("RegisterType") == "Turnovers":
        hint = phrase("code.no_balances")
        frame.report(site.at, "unknown-member", phrase("code.no_method", name=site.name, owner=str(owner), hint=hint))


def _report_field(frame: Frame, at: int, register: MetaObject, name: str) -> None:
    hint = phrase("code.there_are", names=", ".join(one.name for one in register.dimensions) or "—")
    frame.report(at, "unknown-member", phrase("code.no_object", name=name, owner=register.russian_name, hint=hint))


def read(frame: Frame, manager: Type, site: Site) -> shapes.Shape | None:
    """Checks the filter, and gives the shape of the result."""
    register = manager.subject
    if register is None or not register.complete:
        return None
    fields = frame.world.scope.fields(register)
    shape = shapes.Shape(len(frame.loops))
    shape.add(["МоментВремени", "PointInTime", *(name for one in fields for name in (one.name, one.english))])
    for position, value in enumerate(site.values):
        for name in shapes.keys_of(value):
            if fold(name) not in shape.names:
                _report_field(frame, site.place(position), register, name)
    return shape
