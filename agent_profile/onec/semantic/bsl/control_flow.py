"""The order in which the statements of one method may run."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from agent_profile.onec.syntax.bsl import tree


@dataclass(eq=False, slots=True)
class FlowPoint:
    """A simple statement, a condition, or a turn of a loop. It computes ``evaluated``, then sets ``assigned``.

    An exception leads to ``on_error``. The two ends of a method have no statement.
    """

    statement: tree.Statement | None = None
    evaluated: Sequence[tree.Expression] = ()
    assigned: tree.Name | None = None
    following: "list[FlowPoint]" = field(default_factory=list)
    on_error: "FlowPoint | None" = None

    @property
    def successors(self) -> "list[FlowPoint]":
        return [*self.following, self.on_error] if self.on_error else self.following


@dataclass(frozen=True, slots=True)
class _Around:
    on_error: FlowPoint
    loop: tree.Loop | None = None
    next_turn: FlowPoint | None = None


class ControlFlow:
    """Any condition may go either way, but for ``Пока Истина``, and any statement may raise."""

    def __init__(self, routine: tree.Routine) -> None:
        self.end, self.failure = FlowPoint(), FlowPoint()
        self.points = [self.end, self.failure]
        """Later ones come first, for the most part."""
        self.entries: dict[tree.Statement, FlowPoint] = {}
        self.after: dict[tree.Statement, FlowPoint] = {}
        self.loops: dict[tree.Statement, tree.Loop] = {}
        """The loop of each ``Прервать`` and ``Продолжить``."""
        self._labels: dict[str, FlowPoint] = {}
        self.start = self._block(routine.body, self.end, _Around(self.failure))

    def _block(self, block: tree.Block, after: FlowPoint, around: _Around) -> FlowPoint:
        for statement in reversed(block):
            self.after[statement] = after
            after = self.entries[statement] = self._statement(statement, after, around)
        return after

    def _point(
        self,
        statement: tree.Statement,
        around: _Around,
        following: list[FlowPoint],
        evaluated: Sequence[tree.Expression] = (),
        assigned: tree.Name | None = None,
    ) -> FlowPoint:
        self.points.append(FlowPoint(statement, evaluated, assigned, following, around.on_error))
        return self.points[-1]

    def _statement(self, statement: tree.Statement, after: FlowPoint, around: _Around) -> FlowPoint:
        match statement:
            case tree.Assign(target=tree.Name() as name):
                return self._point(statement, around, [after], (statement.value,), name)
            case tree.If():
                return self._if(statement, after, around)
            case tree.While() | tree.For() | tree.ForEach():
                return self._loop(statement, after, around)
            case tree.Try():
                handler = self._block(statement.handler, after, around)
                guarded = replace(around, on_error=handler)
                return self._point(statement, guarded, [self._block(statement.body, after, guarded)])
            case tree.Label():
                point = self._label(statement.name)
                point.statement, point.following = statement, [after]
                return point
            case tree.Empty():
                return after
        return self._point(statement, around, self._following(statement, after, around), _operands(statement))

    def _following(self, statement: tree.Statement, after: FlowPoint, around: _Around) -> list[FlowPoint]:
        match statement:
            case tree.Return():
                return [self.end]
            case tree.Raise():
                return []
            case tree.Goto():
                return [self._label(statement.label)]
            case tree.Break() | tree.Continue() if around.loop and around.next_turn:
                self.loops[statement] = around.loop
                return [self.after[around.loop] if isinstance(statement, tree.Break) else around.next_turn]
        return [after]

    def _label(self, name: tree.Name) -> FlowPoint:
        if name.key not in self._labels:
            self._labels[name.key] = FlowPoint()
            self.points.append(self._labels[name.key])
        return self._labels[name.key]

    def _if(self, statement: tree.If, after: FlowPoint, around: _Around) -> FlowPoint:
        otherwise = after
        for branch in reversed(statement.branches):
            body = self._block(branch.body, after, around)
            if branch.condition is None:
                otherwise = body
            else:
                otherwise = self._point(statement, around, [body, otherwise], (branch.condition,))
        return otherwise

    def _loop(self, loop: tree.Loop, after: FlowPoint, around: _Around) -> FlowPoint:
        turn = self._point(loop, around, [after])
        body = self._block(loop.body, turn, _Around(around.on_error, loop, turn))
        if isinstance(loop, tree.While):
            condition = tree.unbracketed(loop.condition)
            is_endless = isinstance(condition, tree.Literal) and condition.kind == "True"
            turn.evaluated, turn.following = (condition,), [body] if is_endless else [body, after]
            return turn
        if isinstance(loop, tree.For):
            turn.evaluated, turn.following = (loop.variable,), [body, after]
            return self._point(loop, around, [turn], (loop.first, loop.last), loop.variable)
        turn.following.append(self._point(loop, around, [body], (), loop.variable))
        return self._point(loop, around, [turn], (loop.collection,))


def _operands(statement: tree.Statement) -> Sequence[tree.Expression]:
    match statement:
        case tree.Assign():
            return statement.target, statement.value
        case tree.Evaluate():
            return (statement.expression,)
        case tree.Return(value=value) if value:
            return (value,)
        case tree.Raise():
            return [argument for argument in statement.arguments if argument]
        case tree.Execute():
            return (statement.code,)
        case tree.HandlerChange():
            return statement.event, statement.handler
    return ()


def reached(
    starts: Iterable[FlowPoint], onward: Callable[[FlowPoint], Iterable[FlowPoint]] = lambda point: point.successors
) -> set[FlowPoint]:
    """The starts, and all that ``onward`` leads to from them."""
    found = set(starts)
    waiting = list(found)
    while waiting:
        for point in onward(waiting.pop()):
            if point not in found:
                found.add(point)
                waiting.append(point)
    return found


def inner_blocks(statement: tree.Statement) -> list[tree.Block]:
    if isinstance(statement, tree.If):
        return [branch.body for branch in statement.branches]
    if isinstance(statement, tree.Try):
        return [statement.body, statement.handler]
    return [statement.body] if isinstance(statement, tree.Loop) else []


def blocks_of(block: tree.Block) -> Iterator[tree.Block]:
    """A block and all the blocks in it."""
    waiting = [block]
    while waiting:
        yield (current := waiting.pop())
        waiting += [inner for statement in current for inner in inner_blocks(statement)]
