"""What is judged from a whole ``ВЫБРАТЬ`` once its fields are resolved: grouping, and the two warnings."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from agent_profile.core.catalogue import phrase
from agent_profile.onec.semantic.query.evaluation import AGGREGATED, ARITHMETIC, GUARDED, NULL_TESTED
from agent_profile.onec.semantic.query.fields import Binding, Reference
from agent_profile.onec.semantic.query.tables import NUMBER
from agent_profile.onec.syntax.query import problems
from agent_profile.onec.syntax.query.problems import Problem, problem
from agent_profile.onec.syntax.query.tree import Expression, Literal, Operation, Path, Select, Typed

Uses = list[tuple[Reference, int]]
_REFERENCE = ("ссылка", "ref")


@dataclass(slots=True)
class Clauses:
    """The fields that each clause uses."""

    select: Select
    bindings: list[Binding]
    items: Uses = field(default_factory=list)
    joins: Uses = field(default_factory=list)
    where: Uses = field(default_factory=list)
    groups: Uses = field(default_factory=list)
    having: Uses = field(default_factory=list)
    order: Uses = field(default_factory=list)
    aggregates: bool = False


def ungrouped(clauses: Clauses) -> Iterator[Problem]:
    select = clauses.select
    if select.groups is None and not clauses.aggregates:
        return
    groups = set(select.groups or ())
    if any(isinstance(group, Literal) and not group.type for group in groups):
        return  # A parameter here is a placeholder for fields.
    if any(reference.binding is None for reference, _ in clauses.groups):
        return
    mentioned = {(reference.binding, _keys(reference)) for reference, _ in clauses.groups}
    bare = {(reference.binding, _keys(reference)) for reference, _ in clauses.groups if reference.path in groups}
    alone = {item.expression for item in select.items}
    for reference, use in clauses.items + clauses.having + clauses.order:
        if use & AGGREGATED or reference.section or reference.binding not in clauses.bindings:
            continue
        if not _follows_from(reference, bare if reference.path in alone else mentioned):
            name = reference.path.text
            yield problem(reference.path.offset, problems.NOT_GROUPED, phrase("query.not_grouped", name=name), name)


def unselected(clauses: Clauses, closing: Uses) -> Iterator[Problem]:
    """An index, and the order of distinct rows, can use only what is selected."""
    selected = {(reference.binding, _keys(reference)) for reference, _ in clauses.items} if closing else set()
    for reference, _ in closing:
        binding = reference.binding
        if binding and binding in clauses.bindings and not _follows_from(reference, selected):
            name = reference.path.text
            yield problem(reference.path.offset, problems.MISPLACED, phrase("query.must_be_selected", name=name), name)


def _follows_from(reference: Reference, fields: set[tuple[Binding | None, tuple[str, ...]]]) -> bool:
    keys = _keys(reference)
    prefixes = [keys[:length] for length in range(1, len(keys) + 1)]
    if reference.binding and _is_object_table(reference.binding):
        prefixes += [(name,) for name in _REFERENCE]
    return any((reference.binding, prefix) in fields for prefix in prefixes)


def _is_object_table(binding: Binding) -> bool:
    """Whether grouping by its ``Ссылка`` fixes every other field, or may do so."""
    return binding.table.open or (binding.table.name.count(".") == 1 and binding.derived is not None)


def _keys(reference: Reference) -> tuple[str, ...]:
    return reference.keys[:1] + tuple(key for key in reference.keys[1:] if key not in _REFERENCE)


def filters_left_outside(clauses: Clauses) -> Iterator[Problem]:
    """A dimension of a virtual table compared with a parameter in ``ГДЕ``: the table is first computed whole."""
    where = clauses.select.where
    conditions = where.operands if isinstance(where, Operation) and where.operator == "AND" else [where]
    compared = {
        one.operands[0]
        for one in conditions
        if isinstance(one, Operation) and one.operator in ("=", "IN") and _is_constant(one.operands[1])
    }
    for reference, _ in clauses.where:
        binding = reference.binding
        if reference.path not in compared or binding not in clauses.bindings or binding is None:
            continue
        derived, source = binding.derived, binding.source
        if derived and source and not source.nullable and reference.keys[0] in derived.dimensions:
            arguments = dict(zip(derived.parameters, source.arguments or (), strict=False))
            if "Условие" in derived.parameters and arguments.get("Условие") is None:
                position = derived.parameters.index("Условие") + 1
                message = phrase(
                    "query.filter_in_where", name=reference.path.text, table=derived.table.name, position=position
                )
                yield problem(reference.path.offset, problems.FILTER_IN_WHERE, message)


def _is_constant(node: Expression) -> bool:
    return isinstance(node, Literal) or (isinstance(node, Typed) and node.operator == "VALUE")


def unguarded_nulls(clauses: Clauses) -> Iterator[Problem]:
    """A number from the optional side of a join that is computed with, or is a register's total, may be NULL."""
    settled = {reference.binding for reference, use in clauses.where if not use & GUARDED}
    settled |= {reference.binding for reference, use in clauses.items + clauses.having if use & NULL_TESTED}
    alone = {item.expression for item in clauses.select.items if isinstance(item.expression, Path)}
    for reference, use in clauses.items:
        binding = reference.binding
        if not (binding and binding.source and binding.source.nullable) or binding in settled or use & GUARDED:
            continue
        known = binding.table.fields.get(reference.keys[0])
        is_total = binding.derived and binding.derived.conditions and known and known.source is None
        is_total = is_total and reference.path in alone
        if reference.type.entries == NUMBER.entries and (use & ARITHMETIC or is_total):
            settled.add(binding)
            message = phrase("query.join_without_isnull", name=reference.path.text)
            yield problem(reference.path.offset, problems.JOIN_WITHOUT_ISNULL, message)
