"""What works only in the method where it stands."""

from agent_profile.core.catalogue import phrase
from agent_profile.onec.editing.extracting.selection import Obstacle, Selection, Stretch
from agent_profile.onec.schema.side_effects import ERROR_READERS, MODE_SWITCHES, TRANSACTION_CALLS
from agent_profile.onec.semantic.bsl.assigned_arguments import executed_code
from agent_profile.onec.semantic.bsl.calls import CONTINUE_CALL
from agent_profile.onec.semantic.bsl.control_flow import FlowPoint
from agent_profile.onec.semantic.bsl.liveness import words_of_code
from agent_profile.onec.syntax.bsl import tree
from agent_profile.onec.syntax.bsl.walking import walk

_BOUND_TO_METHOD = frozenset({*CONTINUE_CALL, *MODE_SWITCHES, *ERROR_READERS})
_MAX_SWITCHES = 8


def require_movable(selection: Selection) -> None:
    for stretch in selection.stretches:
        whole = list(walk(stretch.flow.routine.body))
        _require_plain_statements(selection, stretch)
        _require_own_labels(selection, stretch, whole)
        _require_whole_transactions(stretch, whole)
        _require_own_errors(selection, stretch, whole)
        switches = (node for node in stretch.nodes if isinstance(node, tree.Call) and node.key in MODE_SWITCHES)
        for switch in {MODE_SWITCHES[call.key]: call for call in switches}.values():
            if not _keeps_mode(stretch, MODE_SWITCHES[switch.key]):
                raise selection.host.obstacle("extract.mode", switch.start, name=switch.name)


def outer_error_readers(stretch: Stretch) -> list[tree.Call]:
    """Its calls of ``ИнформацияОбОшибке`` and ``ОписаниеОшибки`` that ask about an exception caught outside it."""
    calls = (node for node in stretch.nodes if isinstance(node, tree.Call) and node.key in ERROR_READERS)
    return [call for call in calls if not _is_in_handler(call, stretch.nodes)]


def _is_in_handler(node: tree.Node, nodes: list[tree.Node]) -> bool:
    return any(isinstance(outer, tree.Try) and outer.except_start < node.start < outer.closer_start for outer in nodes)


def _require_plain_statements(selection: Selection, stretch: Stretch) -> None:
    host = selection.host
    for node in stretch.nodes:
        if isinstance(node, tree.Declaration):
            raise host.obstacle("extract.declaration", node.start)
        if isinstance(node, tree.Call) and node.key in CONTINUE_CALL:
            raise host.obstacle("extract.continues_call", node.start, name=node.name)
        if isinstance(node, tree.Raise) and not node.arguments and not _is_in_handler(node, stretch.nodes):
            raise host.obstacle("extract.bare_raise", node.start)
        if code := executed_code(node):
            words = words_of_code(code)
            if words is None or words & _BOUND_TO_METHOD:
                raise host.obstacle("extract.executes", node.start)


def _require_own_labels(selection: Selection, stretch: Stretch, whole: list[tree.Node]) -> None:
    inside = {node.name.key for node in stretch.nodes if isinstance(node, tree.Label)}
    for node in whole:
        if isinstance(node, tree.Goto) and stretch.holds(node) != (node.label.key in inside):
            raise selection.host.obstacle("extract.goto", node.start, name=node.label.name)


def _require_whole_transactions(stretch: Stretch, whole: list[tree.Node]) -> None:
    calls = [node for node in whole if isinstance(node, tree.Call) and node.key in TRANSACTION_CALLS]
    taken = {TRANSACTION_CALLS[call.key] for call in calls if stretch.holds(call)}
    left = {TRANSACTION_CALLS[call.key] for call in calls if not stretch.holds(call)}
    if taken and left and taken != left:
        raise Obstacle(phrase("extract.transaction"))


def _require_own_errors(selection: Selection, stretch: Stretch, whole: list[tree.Node]) -> None:
    """A method remembers the last exception that it caught, so a ``Попытка`` must not part from those who ask."""
    if not any(isinstance(node, tree.Try) for node in stretch.nodes):
        return
    later = [node for node in whole if node.start >= stretch.end]
    asking = [node for node in later if isinstance(node, tree.Call) and node.key in ERROR_READERS]
    attempts: list[tree.Node] = [
        node for node in whole if isinstance(node, tree.Try) and node.except_start >= stretch.end
    ]
    for call in outer_error_readers(stretch) + [call for call in asking if not _is_in_handler(call, attempts)]:
        raise selection.host.obstacle("extract.error_reader", call.start, name=call.name)


def _keeps_mode(stretch: Stretch, mode: str) -> bool:
    """Whether each path switches the mode off as often as on, or leaves the method, which does that anyway."""
    seen = {(stretch.entry, 0)}
    waiting = list(seen)
    while waiting:
        point, depth = waiting.pop()
        if point not in stretch.points:
            if depth and not _only_ends_method(stretch, point):
                return False
            continue
        change = _switched(point, mode)
        if change is None or not 0 <= depth + change <= _MAX_SWITCHES:
            return False
        onward = {(following, depth + change) for following in point.following}
        if point.on_error:
            onward.add((point.on_error, depth))
        waiting += onward - seen
        seen |= onward
    return True


def _only_ends_method(stretch: Stretch, point: FlowPoint) -> bool:
    if isinstance(point.statement, tree.Return):
        value = point.statement.value
        return (
            not value
            or isinstance(value, tree.Literal)
            or (isinstance(value, tree.Name) and stretch.flow.is_local(value))
        )
    return point in (stretch.flow.control.end, stretch.flow.control.failure)


def _switched(point: FlowPoint, mode: str) -> int | None:
    """1 for on and -1 for off. None if the argument is computed."""
    call = point.statement.expression if isinstance(point.statement, tree.Evaluate) else None
    if not isinstance(call, tree.Call) or MODE_SWITCHES.get(call.key) != mode:
        return 0
    argument = call.arguments[-1] if call.arguments else None
    return {"True": 1, "False": -1}.get(argument.kind) if isinstance(argument, tree.Literal) else None
