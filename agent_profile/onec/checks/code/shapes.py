"""Structures, value tables and query results whose keys and columns the method itself sets."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from agent_profile.core.catalogue import phrase
from agent_profile.host.paths import fold
from agent_profile.onec.api.model import Types
from agent_profile.onec.checks.code import literals
from agent_profile.onec.checks.code.calls import Site
from agent_profile.onec.checks.code.frame import Frame
from agent_profile.onec.checks.code.values import Facts, Value
from agent_profile.onec.syntax.bsl import tree

KEYED = frozenset({"Структура", "СтрокаТаблицыЗначений", "ВыборкаИзРезультатаЗапроса"})
_COLUMNS = "КоллекцияКолонокТаблицыЗначений"
_COLUMN = "КолонкаТаблицыЗначений"
# The methods that add a name, or ask for one, and which of their arguments it is.
_NAMING = {
    ("Структура", "Вставить"): 0,
    ("Структура", "Свойство"): 0,
    (_COLUMNS, "Добавить"): 0,
    (_COLUMNS, "Вставить"): 1,
    (_COLUMNS, "Найти"): 0,
}


@dataclass(eq=False)
class Shape(Facts):
    """Names are only ever added, whichever branch adds them."""

    names: dict[str, tuple[str, Types]] = field(default_factory=dict)
    from_query: bool = False
    has_lost_names: bool = False

    def add(self, names: Iterable[str]) -> None:
        self.names |= {fold(name): (name, ()) for name in names}


def made(frame: Frame, value: Value, site: Site) -> Value:
    """The result of ``Новый``."""
    if value.family == "ТаблицаЗначений":
        return Value(value.types, facts=Shape(len(frame.loops)))
    keys = site.text(0) if site.arguments else ""
    if value.family != "Структура" or keys is None:
        return value
    shape = Shape(len(frame.loops))
    for key in filter(None, keys.split(",")):
        literals.require_name(frame, site.place(0), key.strip())
    shape.add(keys.replace(",", " ").split())
    return Value(value.types, facts=shape)


def keys_of(value: Value | None) -> list[str]:
    """The keys that the method has put into a structure."""
    shape = value.facts if value and value.family == "Структура" else None
    if not isinstance(shape, Shape) or shape.open or shape.has_lost_names:
        return []
    return [name for name, _ in shape.names.values()]


def unloaded(frame: Frame, table: Value, row: Value | None) -> Value:
    """The value table that a tabular section is unloaded into."""
    members = row.types[0].members if row and len(row.types) == 1 else None
    if members is None or members.unknown != "unknown-member":
        return table
    shape = Shape(len(frame.loops), names={key: (slot.name, ()) for key, slot in members.slots.items()})
    shape.add(["НомерСтроки", "LineNumber"])
    return Value(table.types, facts=shape)


def read(frame: Frame, owner: Value, shape: Shape, step: tree.Member, value: Value | None) -> Value | None:
    """A property of a value that has a shape. ``value`` is what its type alone says."""
    if owner.family == _COLUMNS or (owner.family == _COLUMN and step.key in ("имя", "name")):
        shape.open = True
    elif owner.family == "ТаблицаЗначений" and value and value.family == _COLUMNS:
        return Value(value.types, facts=shape)
    elif owner.family in KEYED:
        if step.key in shape.names:
            return frame.world.value(shape.names[step.key][1])
        if not frame.guards:
            frame.when_settled(shape, lambda: _require(frame, owner, shape, step))
    return value


def _require(frame: Frame, owner: Value, shape: Shape, step: tree.Member) -> None:
    if shape.open or step.key in shape.names:
        return
    hint = frame.similar_or_all(step.name, (name for name, _ in shape.names.values()))
    if shape.from_query:
        frame.report(step.start, "query-column-not-selected", phrase("code.not_selected", name=step.name, hint=hint))
    else:
        message = phrase("code.no_property", name=step.name, owner=owner.family, hint=hint)
        frame.report(step.start, "unknown-member", message)


def element(owner: Value, shape: Shape, value: Value | None) -> Value | None:
    """What iteration, an index or a method yields from a value that has a shape."""
    if owner.family == _COLUMNS:
        shape.open = True
    elif owner.family == "ТаблицаЗначений" and value and value.family == "СтрокаТаблицыЗначений":
        return Value(value.types, facts=shape, shared=False)
    return value


def call(frame: Frame, owner: Value, shape: Shape, method: str, site: Site, result: Value | None) -> Value | None:
    family = owner.family
    if (family, method) in _NAMING:
        name = site.text(_NAMING[family, method])
        if name is None:
            shape.open = True
        else:
            if method in ("Вставить", "Добавить"):
                literals.require_name(frame, site.place(_NAMING[family, method]), name.strip())
            shape.add([name.strip()])
        return Value(result.types, facts=shape) if result and result.family == _COLUMN else result
    if family == "РезультатЗапроса" and method == "Выгрузить" and not site.arguments:
        table = frame.world.value(("ТаблицаЗначений",))
        copy = Shape(len(frame.loops), names=dict(shape.names), from_query=True)
        return Value(table.types, facts=copy) if table else None
    if family == "ТаблицаЗначений" and method in ("Скопировать", "СкопироватьКолонки") and result:
        is_settled = not shape.open and len(frame.loops) <= shape.loops
        copy = Shape(len(frame.loops), names=dict(shape.names), from_query=shape.from_query)
        return Value(result.types, facts=copy) if is_settled else result
    shape.has_lost_names |= method in ("Удалить", "Очистить")
    if method == "Выбрать" and result:
        return Value(result.types, facts=shape, shared=False)
    if family == "СтрокаТаблицыЗначений":
        shape.open = True
    return element(owner, shape, result)
