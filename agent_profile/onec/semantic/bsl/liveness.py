"""Where the local variables of one method are read and assigned, and where their values are still needed."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from agent_profile.onec.schema.side_effects import EVALUATORS
from agent_profile.onec.semantic.bsl.assigned_arguments import AssignedArguments, executed_code, routine_targets
from agent_profile.onec.semantic.bsl.control_flow import ControlFlow, FlowPoint, reached
from agent_profile.onec.semantic.bsl.model import ModuleModel
from agent_profile.onec.semantic.symbols import VariableSymbol
from agent_profile.onec.syntax.bsl import tree
from agent_profile.onec.syntax.bsl.lexer import KEYS, KEYWORD_KINDS, NAME
from agent_profile.onec.syntax.bsl.walking import walk

_WORD = re.compile(NAME)


@dataclass(slots=True)
class Access:
    """What one point does with local variables, by their folded names."""

    reads: set[str] = field(default_factory=set)
    assigns: set[str] = field(default_factory=set)
    may_assign: set[str] = field(default_factory=set)
    """With those that a callee or executed code may assign."""


@dataclass(frozen=True, slots=True, order=True)
class Mention:
    """A place that names a variable. The compiler accepts a variable only below one that ``declares`` it."""

    start: int
    key: str
    declares: bool


def words_of_code(code: tree.Expression) -> set[str] | None:
    """The folded words of a text that is executed. None if the text is computed, or executes another."""
    code = tree.unbracketed(code)
    if not isinstance(code, tree.Literal | tree.AdjacentStrings):
        return None
    words = {KEYS[word] for word in _WORD.findall(str(code.value))}
    return None if any(word in EVALUATORS or KEYWORD_KINDS.get(word) == "Execute" for word in words) else words


class VariableFlow:
    """One form of a method. ``names`` spells its local variables, parameters first, by their folded names."""

    def __init__(self, model: ModuleModel, routine: tree.Routine, arguments: AssignedArguments) -> None:
        self.routine = routine
        self.control = ControlFlow(routine)
        self._arguments = arguments
        self._targets = routine_targets(model.context, routine)
        variables = [
            variable for node in routine.body if isinstance(node, tree.Declaration) for variable in node.variables
        ]
        self.mentions = [Mention(parameter.name_start, parameter.key, True) for parameter in routine.parameters]
        self.mentions += [Mention(variable.start, variable.key, True) for variable in variables]
        self.declared = {mention.key for mention in self.mentions}
        """The parameters, and the variables that have a ``Перем``."""
        self.by_reference = {
            parameter.key for parameter in routine.parameters if not (parameter.by_value or routine.is_async)
        }
        self._locals = {
            found.start: found.symbol
            for found in model.occurrences
            if routine.start <= found.start < routine.end
            and isinstance(found.symbol, VariableSymbol)
            and found.symbol.method == routine.key
        }
        self.names = self._names(model.context.knows_all_names)
        self.access = {point: self._access(point) for point in self.control.points}
        self.mentions.sort()

    def _names(self, knows_all_names: bool) -> dict[str, str]:
        """Where not all names are known, one that is read above its first assignment is an attribute."""
        targets = {point.assigned.start for point in self.control.points if point.assigned}
        names = {mention.key: self._locals[mention.start].name for mention in self.mentions}
        foreign = set()
        for node in walk(self.routine.body):
            if isinstance(node, tree.Name) and node.start in self._locals and node.key not in foreign:
                if knows_all_names or node.key in names or node.start in targets:
                    names.setdefault(node.key, node.name)
                else:
                    foreign.add(node.key)
        return names

    def is_local(self, name: tree.Name) -> bool:
        return name.start in self._locals and name.key in self.names

    def _access(self, point: FlowPoint) -> Access:
        access = Access()
        if point in (self.control.end, self.control.failure):
            access.reads |= self.by_reference
        if point.assigned and self.is_local(point.assigned):
            access.assigns.add(point.assigned.key)
            access.may_assign.add(point.assigned.key)
            self.mentions.append(Mention(point.assigned.start, point.assigned.key, True))
        is_turn = isinstance(point.statement, tree.For) and not point.assigned
        for node in walk([point.statement] if isinstance(point.statement, tree.Execute) else point.evaluated):
            if isinstance(node, tree.Name) and self.is_local(node):
                access.reads.add(node.key)
                self.mentions.append(Mention(node.start, node.key, is_turn))
            elif code := executed_code(node):
                words = words_of_code(code)
                seen = set(self.names) if words is None else words & self.names.keys()
                access.reads |= seen
                access.may_assign |= seen
                self.mentions += [Mention(code.start, key, False) for key in seen if words is not None]
            elif isinstance(node, tree.Call | tree.Member):
                handed = self._arguments.of(node, self._targets)
                access.may_assign |= {name.key for name in handed if self.is_local(name)}
        return access

    @cached_property
    def predecessors(self) -> dict[FlowPoint, list[FlowPoint]]:
        found: dict[FlowPoint, list[FlowPoint]] = {point: [] for point in self.control.points}
        for point in self.control.points:
            for successor in point.successors:
                found[successor].append(point)
        return found

    @cached_property
    def live(self) -> dict[FlowPoint, set[str]]:
        """Before each point, the variables whose present value may yet be read, by the caller too."""
        return self.live_within(set(self.control.points))

    def live_within(self, points: set[FlowPoint]) -> dict[FlowPoint, set[str]]:
        """The same, counting only the reads in some points on paths that stay among them."""
        live: dict[FlowPoint, set[str]] = defaultdict(set)
        waiting = [(point, key) for point in points for key in self.access[point].reads]
        while waiting:
            point, key = waiting.pop()
            if key not in live[point]:
                live[point].add(key)
                waiting += [
                    (earlier, key)
                    for earlier in self.predecessors[point]
                    if earlier in points and (earlier.on_error is point or key not in self.access[earlier].assigns)
                ]
        return live

    def set_by(self, points: Iterable[FlowPoint]) -> set[str]:
        """The variables that may hold something other than Неопределено after one of the points."""
        earlier = reached(points, self.predecessors.__getitem__)
        parameters = {parameter.key for parameter in self.routine.parameters}
        return parameters.union(*(self.access[passed].may_assign for passed in earlier))
