"""Which variables go into the new method, which come back, and which need a declaration after the move."""

from dataclasses import dataclass, field

from agent_profile.core.catalogue import phrase
from agent_profile.onec.editing.extracting.selection import HostMethod, Obstacle, Selection, Stretch
from agent_profile.onec.semantic.symbols import PlatformSymbol, VariableSymbol
from agent_profile.onec.syntax.bsl import tree
from agent_profile.onec.syntax.bsl.walking import walk


@dataclass
class Passing:
    """Variables by their spelled names."""

    parameters: list[tree.Parameter] = field(default_factory=list)
    result: str = ""
    own: list[str] = field(default_factory=list)
    """Those that the new method declares with ``Перем``."""
    cleared: list[str] = field(default_factory=list)
    """Those that the caller brings in by assigning Неопределено before the call."""
    declared: list[str] = field(default_factory=list)
    """Those that the caller declares with ``Перем``, since an assignment would lose what a loop carries."""


@dataclass
class _Facts:
    """Folded names. Each set holds what is true of a variable in at least one form of the method."""

    names: dict[str, str] = field(default_factory=dict)
    assigned: set[str] = field(default_factory=set)
    changed: set[str] = field(default_factory=set)  # A callee's assignments too.
    inputs: set[str] = field(default_factory=set)  # The range reads the value that they had before it.
    outputs: set[str] = field(default_factory=set)
    pinned: set[str] = field(default_factory=set)  # Each assignment must be seen outside at once.
    carried: set[str] = field(default_factory=set)  # Their value from before the range may be read in or after it.
    unknown_above: set[str] = field(default_factory=set)
    needed_below: set[str] = field(default_factory=set)  # Code below relies on the range to declare them.
    needs_declaration: set[str] = field(default_factory=set)  # As a local of the new method.


def passing_of(selection: Selection, *, may_return: bool, is_async: bool) -> Passing:
    facts = _Facts()
    for stretch in selection.stretches:
        _note_values(facts, stretch)
    for stretch in selection.stretches:
        _note_declarations(facts, stretch)
    module = selection.host.model.context
    if module.kind and not module.knows_all_names:
        # What looks like a variable may be an attribute, which a copy would leave unchanged.
        facts.outputs |= facts.changed & facts.inputs
        facts.pinned |= facts.changed & facts.inputs
    result = (
        _result(facts, is_async) if may_return and all(stretch.statements for stretch in selection.stretches) else ""
    )
    by_reference = facts.outputs - {result}
    if is_async and by_reference:
        names = ", ".join(name for key, name in facts.names.items() if key in facts.outputs)
        raise Obstacle(phrase("extract.async_outputs", names=names))
    passed = facts.inputs | by_reference | ({result} & facts.carried)
    by_reference |= _shared_parameters(selection, facts) & passed
    if not all(stretch.statements for stretch in selection.stretches):
        facts.carried |= passed
    missing = passed & facts.unknown_above
    left_behind = facts.needed_below - passed - {result}

    def spelled(keys: set[str]) -> list[str]:
        return [name for key, name in facts.names.items() if key in keys]

    return Passing(
        [tree.Parameter(name, key not in by_reference) for key, name in facts.names.items() if key in passed],
        facts.names.get(result, ""),
        spelled(facts.needs_declaration - passed),
        spelled(missing - facts.carried),
        spelled((missing & facts.carried) | left_behind),
    )


def _note_values(facts: _Facts, stretch: Stretch) -> None:
    flow = stretch.flow
    if not stretch.statements:
        return
    mentioned = {mention.key for mention in flow.mentions if stretch.start <= mention.start < stretch.end}
    facts.names |= {key: name for key, name in flow.names.items() if key in mentioned and key not in facts.names}
    changed = {key for point in stretch.points for key in flow.access[point].may_assign}
    facts.changed |= changed
    facts.assigned |= {key for point in stretch.points for key in flow.access[point].assigns}
    ways_out = {following for point in stretch.running for following in point.following} - stretch.points
    handlers = {point.on_error for point in stretch.running if point.on_error} - stretch.points
    pinned = changed & flow.by_reference.union(*(flow.live[handler] for handler in handlers))
    facts.pinned |= pinned
    facts.outputs |= pinned | {key for point in ways_out for key in flow.live[point] & changed}
    has_value = flow.set_by(point for point in flow.predecessors[stretch.entry] if point not in stretch.points)
    facts.inputs |= flow.live_within(stretch.points)[stretch.entry] & has_value
    facts.carried |= flow.live[stretch.entry] & has_value


def _note_declarations(facts: _Facts, stretch: Stretch) -> None:
    above: set[str] = set()
    first_inside: dict[str, bool] = {}
    first_below: dict[str, bool] = {}
    for mention in stretch.flow.mentions:
        if mention.start >= stretch.end:
            first_below.setdefault(mention.key, mention.declares)
        elif mention.start >= stretch.start:
            first_inside.setdefault(mention.key, mention.declares)
        elif mention.declares:
            above.add(mention.key)
    unknown = facts.names.keys() - above
    facts.unknown_above |= unknown
    facts.needed_below |= {key for key in unknown if not first_below.get(key, True)}
    # Without its ``Перем``, a variable that hides an attribute would become that attribute.
    facts.needs_declaration |= {key for key, declares in first_inside.items() if not declares}
    facts.needs_declaration |= first_inside.keys() & stretch.flow.declared


def _result(facts: _Facts, is_async: bool) -> str:
    """The one variable that the range computes for the code after it. Empty if there are none or several."""
    candidates = facts.outputs - facts.pinned
    if not is_async:
        candidates &= facts.assigned
    if len(candidates) > 1:
        candidates &= facts.unknown_above
    return next(iter(candidates)) if len(candidates) == 1 else ""


def _shared_parameters(selection: Selection, facts: _Facts) -> set[str]:
    """By-reference parameters that may be another name for something that the range changes. A copy would lag."""
    host = selection.host
    by_reference = {key for stretch in selection.stretches for key in stretch.flow.by_reference}
    if not (facts.changed & by_reference or any(_changes_outside(host, node) for node in selection.nodes)):
        return set()
    if host.method.export or host.method.interceptor:
        return by_reference
    parameters, shared = host.forms[0].parameters, set()
    for caller in host.model.tree.routines:
        for call in walk(caller.body):
            if isinstance(call, tree.Call) and call.key == host.forms[0].key:
                pairs = zip(parameters, call.arguments, strict=False)
                shared |= {
                    parameter.key for parameter, argument in pairs if _has_other_name(host, caller, call, argument)
                }
    return shared & by_reference


def _changes_outside(host: HostMethod, node: tree.Node) -> bool:
    if isinstance(node, tree.Assign):
        return not _is_local(host, node.target)
    if isinstance(node, tree.Member) and node.arguments is not None:
        return True
    if isinstance(node, tree.Call):
        symbol = host.model.symbol_at(node.start)
        return not isinstance(symbol, PlatformSymbol) or symbol.name == "ЗаполнитьЗначенияСвойств"
    return isinstance(node, tree.Execute)


def _has_other_name(host: HostMethod, caller: tree.Routine, call: tree.Call, argument: tree.Expression | None) -> bool:
    if isinstance(argument, tree.Chain):
        last = argument.steps[-1]
        return isinstance(last, tree.Index) or last.arguments is None
    if not isinstance(argument, tree.Name):
        return False
    is_repeated = sum(isinstance(other, tree.Name) and other.key == argument.key for other in call.arguments) > 1
    is_handed_on = any(parameter.key == argument.key and not parameter.by_value for parameter in caller.parameters)
    return is_repeated or is_handed_on or not _is_local(host, argument)


def _is_local(host: HostMethod, node: tree.Node) -> bool:
    symbol = host.model.symbol_at(node.start) if isinstance(node, tree.Name) else None
    return isinstance(symbol, VariableSymbol) and symbol.method is not None
