"""What a test of ``ТипЗнч`` says about a variable or a property, when it holds and when it fails."""

from typing import NamedTuple

from agent_profile.onec.semantic.bsl.frame import Frame, PropertyPath, Variables
from agent_profile.onec.semantic.bsl.observer import Site
from agent_profile.onec.semantic.bsl.values import (
    MAX_PENDING_DEPTH,
    Pending,
    Value,
    declared,
    deferred,
    merge,
    resolved,
)
from agent_profile.onec.syntax.bsl import tree

_MAX_NARROWED = 16


class TypeOf(NamedTuple):
    """The constant of ``ТипЗнч(variable)``."""

    key: str | PropertyPath


class NamedType(NamedTuple):
    """The constant of ``Тип("…")``: a value of that type."""

    instance: Value


class Outcomes(NamedTuple):
    """The variables that are better known after a condition."""

    if_true: Variables
    if_false: Variables

    def negated(self) -> "Outcomes":
        return Outcomes(self.if_false, self.if_true)

    def both(self, other: "Outcomes") -> "Outcomes":
        """Of ``И``. It fails if this fails, or if this holds and the other fails."""
        if self is NOTHING and other is NOTHING:
            return NOTHING
        later = self.if_true | other.if_false
        if_false = {key: merge(value, later[key]) for key, value in self.if_false.items() if key in later}
        if_true = self.if_true | other.if_true
        return Outcomes(if_true if len(if_true) <= _MAX_NARROWED else self.if_true, if_false)

    def any(self, other: "Outcomes") -> "Outcomes":
        """Of ``Или``."""
        return NOTHING if self is NOTHING and other is NOTHING else self.negated().both(other.negated()).negated()


NOTHING = Outcomes({}, {})


def made_of_type(site: Site) -> Value | None:
    """What a call makes if it is told the type to make, as ``Элементы.Добавить(Имя, Тип("ПолеФормы"))`` is."""
    types = (value.constant for value in site.values if value)
    return next((declared(named.instance) for named in types if isinstance(named, NamedType)), None)


def of_equality(frame: Frame, comparison: tree.Binary, left: Value, right: Value) -> Outcomes:
    asked, named, question = left.constant, right.constant, comparison.left
    if not isinstance(asked, TypeOf):
        asked, named, question = named, asked, comparison.right
    if not isinstance(asked, TypeOf) or not isinstance(named, NamedType):
        return NOTHING
    key, instance = asked.key, named.instance
    is_direct = isinstance(tree.unbracketed(question), tree.Call)
    if isinstance(key, PropertyPath):
        # Any call may change a property, so its type is never certain.
        return Outcomes({key: declared(instance)}, {}) if key in frame.variables else NOTHING
    # A type that was put into a variable earlier says nothing of a value assigned since.
    if not is_direct and frame.assignments[key] > (0 if key in frame.parameter_keys else 1):
        return NOTHING
    known = frame.variables.get(key)
    narrowed = instance if is_direct else declared(instance)
    if known is None:
        return Outcomes({key: narrowed}, {})
    if instance.types[0].subject is None and not instance.types[0].is_placeholder:
        narrowed = _keeping_facts(known, instance, narrowed)
    return Outcomes({key: narrowed}, {key: _without(known, instance)})


def _keeping_facts(known: Value, instance: Value, narrowed: Value | None) -> Value | None:
    """The test says nothing of the keys or the elements, which a doc comment may."""

    def better() -> Value | None:
        value = resolved(known)
        return declared(value) if value and value.facts and value.types == instance.types else narrowed

    depth = _depth(known)
    return deferred(better, depth) if known.facts and depth < MAX_PENDING_DEPTH else narrowed


def _without(known: Value, instance: Value) -> Value | None:
    def rest() -> Value | None:
        value = resolved(known)
        types = tuple(option for option in value.types if option not in instance.types) if value else ()
        if value is None or not types:
            return None
        return Value(types, facts=value.facts, shared=value.shared, is_declared=True)

    depth = _depth(known)
    return deferred(rest, depth) if depth < MAX_PENDING_DEPTH else None


def _depth(value: Value) -> int:
    return value.facts.depth + 1 if isinstance(value.facts, Pending) else 0
