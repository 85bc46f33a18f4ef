"""Calls that copy values by name, and so depend on a name that they never spell."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from agent_profile.host.paths import fold
from agent_profile.onec.editing.renaming.spelling import Word
from agent_profile.onec.editing.renaming.targets import identity
from agent_profile.onec.semantic.bsl.model import ModuleModel
from agent_profile.onec.semantic.bsl.shapes import Shape
from agent_profile.onec.semantic.bsl.steps import property_symbols
from agent_profile.onec.semantic.bsl.templates import Sheet
from agent_profile.onec.semantic.bsl.values import Listing, Value
from agent_profile.onec.semantic.symbols import Symbol
from agent_profile.onec.syntax.bsl import tree, walking

MAY_FILL = re.compile(
    r"(?:ЗначенияСвойств|PropertyValues|(?:Параметры|Parameters)\.(?:Заполнить|Fill)|\.Загрузить|\.Load)\s*+\(",
    re.IGNORECASE,
).search
_FILLS_PROPERTIES = ("заполнитьзначениясвойств", "fillpropertyvalues")


@dataclass(frozen=True)
class Side:
    """What one side of a copy has under a name: nothing, some ``symbols``, or perhaps anything."""

    symbols: frozenset[Symbol | None] = frozenset()
    is_known: bool = True
    has_name: bool = False


@dataclass(frozen=True)
class Fill:
    """``listed`` and ``excluded`` are the texts of the lists that ``ЗаполнитьЗначенияСвойств`` may take."""

    start: int
    receiver: Value | None
    source: Value | None
    listed: str = ""
    excluded: str = ""

    @property
    def sheet(self) -> Sheet | None:
        facts = self.receiver.facts if self.receiver else None
        return facts if isinstance(facts, Sheet) else None

    def copies(self, name: str) -> bool:
        word = Word(name)
        return word.stands_in(self.listed) if self.listed.strip() else not word.stands_in(self.excluded)


def fills_in(model: ModuleModel) -> Iterator[Fill]:
    for node in walking.walk(model.tree.routines):
        if isinstance(node, tree.Call) and node.key in _FILLS_PROPERTIES and len(node.arguments) > 1:
            values = [model.value_of(argument) if argument else None for argument in node.arguments[:4]]
            texts = [(value.text if value else None) or "" for value in values[2:]]
            yield Fill(node.start, values[0], values[1], *texts)
        elif isinstance(node, tree.Chain):
            yield from _in_chain(model, node)


def _in_chain(model: ModuleModel, chain: tree.Chain) -> Iterator[Fill]:
    step, before = chain.steps[-1], chain.steps[-2] if len(chain.steps) > 1 else chain.head
    if not (isinstance(step, tree.Member) and step.arguments and (argument := step.arguments[0])):
        return
    receiver, source = model.value_of(before), model.value_of(argument)
    is_parameters = isinstance(before, tree.Name | tree.Member) and before.key in ("параметры", "parameters")
    if step.key in ("заполнить", "fill") and is_parameters:
        yield Fill(step.start, receiver, source)
    elif step.key in ("загрузить", "load") and len(step.arguments) == 1:
        yield Fill(step.start, _row(model, receiver), _row(model, source))


def _row(model: ModuleModel, table: Value | None) -> Value | None:
    if table is None or not table.family:
        return None
    only, world = table.types[0], model.context.world
    if isinstance(table.facts, Shape) and (row := world.value(("СтрокаТаблицыЗначений",))):
        return Value(row.types, facts=table.facts)
    if only.row:
        return only.row()
    if only.subject and only.family == "ТабличнаяЧасть":
        return world.value((f"СтрокаТабличнойЧасти.{only.subject.russian_name}",))
    is_record_set = only.family.endswith("НаборЗаписей")
    return world.value((only.name.replace("НаборЗаписей.", "Запись."),)) if is_record_set else None


def side_of(value: Value | None, name: str) -> Side:
    if value is None or not value.types:
        return Side(is_known=False)
    key, facts = fold(name), value.facts
    symbols = frozenset(identity(symbol) for symbol in property_symbols(value, key) if symbol)
    if symbols or (isinstance(facts, Shape) and key in facts.keys):
        return Side(symbols, has_name=True)
    if isinstance(facts, Sheet):
        return Side(is_known=facts.parameters is not None)
    if isinstance(facts, Shape):
        return Side(is_known=not facts.open)
    return Side(is_known=all(option.members.listing is not Listing.OPEN and option.subject for option in value.types))
