"""The statements that a range of lines holds, in each form that the preprocessor gives their method."""

from dataclasses import dataclass
from functools import cached_property

from agent_profile.core.catalogue import Phrase, phrase
from agent_profile.onec.schema.contexts import Context
from agent_profile.onec.semantic.bsl.assigned_arguments import AssignedArguments
from agent_profile.onec.semantic.bsl.control_flow import FlowPoint, inner_blocks, reached
from agent_profile.onec.semantic.bsl.liveness import VariableFlow
from agent_profile.onec.semantic.bsl.model import ModuleModel
from agent_profile.onec.syntax.bsl import tree
from agent_profile.onec.syntax.bsl.lexer import Lines, tokenize
from agent_profile.onec.syntax.bsl.outline import Method
from agent_profile.onec.syntax.bsl.walking import walk

BRANCH_KINDS = ("If", "ElsIf", "Else")


class Obstacle(Exception):
    """Why a range cannot be extracted, though another in the same method may."""

    def __init__(self, reason: Phrase) -> None:
        self.reason = reason


class HostMethod:
    """The method from which lines are taken."""

    def __init__(self, model: ModuleModel, method: Method) -> None:
        self.model, self.method, self.text = model, method, model.text
        self.lines = Lines(model.text)
        self.forms = [form for form in model.tree.routines if form.name and self._holds(form.name_start)]
        self.is_controlled = method.interceptor is not None and method.interceptor.kind == "change"
        self._arguments = AssignedArguments(model)
        self._flows: dict[tree.Routine, VariableFlow] = {}

    def _holds(self, offset: int) -> bool:
        return self.method.header_start <= offset < self.method.end

    def flow(self, form: tree.Routine) -> VariableFlow:
        if form not in self._flows:
            self._flows[form] = VariableFlow(self.model, form, self._arguments)
        return self._flows[form]

    def span(self, first_line: int, last_line: int) -> tuple[int, int]:
        """The offsets of whole lines, without the last line break."""
        starts = self.lines.starts
        return starts[first_line - 1], starts[last_line] - 1 if last_line < len(starts) else len(self.text)

    @cached_property
    def directive_groups(self) -> list[tuple[int, int]]:
        """The first and the last line of each preprocessor construct of the module, all its branches together."""
        by_end: dict[int, int] = {}
        for block in self.model.tree.blocks:
            by_end[block.end] = by_end.pop(block.start) if block.kind in ("ElsIf", "Else") else block.start
        return [(self.lines.line(start), self.lines.line(end)) for end, start in by_end.items()]

    def cut_directive(self, first_line: int, last_line: int) -> tuple[int, int] | None:
        """A preprocessor construct of which the lines hold some of the directives, but not all."""
        for first, last in self.directive_groups:
            if (first_line <= first <= last_line) != (first_line <= last <= last_line):
                return first, last
        for block in self.model.tree.blocks:
            line = self.lines.line(block.start)
            if block.kind in ("ElsIf", "Else") and first_line <= line <= last_line:
                first, last = max(group for group in self.directive_groups if group[0] < line < group[1])
                if first < first_line:
                    return first, last
        return None

    def obstacle(self, key: str, at: int, **values: object) -> Obstacle:
        return Obstacle(phrase(key, line=self.lines.line(at), **values))


@dataclass
class Stretch:
    """The statements of the range in one form of the method. There are none if the form compiles none of them."""

    flow: VariableFlow
    statements: tree.Block
    start: int
    end: int

    def holds(self, node: tree.Node | None) -> bool:
        return node is not None and self.start <= node.start < self.end

    @cached_property
    def nodes(self) -> list[tree.Node]:
        return list(walk(self.statements))

    @cached_property
    def points(self) -> set[FlowPoint]:
        return {point for point in self.flow.control.points if self.holds(point.statement)}

    @property
    def entry(self) -> FlowPoint:
        return self.flow.control.entries[self.statements[0]]

    @property
    def after(self) -> FlowPoint:
        return self.flow.control.after[self.statements[-1]]

    @cached_property
    def running(self) -> set[FlowPoint]:
        """Its points but for the unreachable."""
        starts = [self.entry] if self.statements else []
        return reached(starts, lambda point: self.points.intersection(point.successors))

    @cached_property
    def jumps(self) -> list[tree.Return | tree.Break | tree.Continue]:
        """Those that leave it."""
        loops = self.flow.control.loops
        return [
            node
            for node in self.nodes
            if isinstance(node, tree.Return)
            or (isinstance(node, tree.Break | tree.Continue) and not self.holds(loops.get(node)))
        ]

    @cached_property
    def falls_through(self) -> bool:
        jumps = set(self.jumps)
        passing = (point for point in self.running if point.statement not in jumps)
        return not self.statements or any(self.after in point.following for point in passing)


@dataclass
class Selection:
    host: HostMethod
    start: int
    end: int
    stretches: list[Stretch]

    @cached_property
    def nodes(self) -> list[tree.Node]:
        """Of all the forms, so a place may come more than once."""
        return [node for stretch in self.stretches for node in stretch.nodes]

    @property
    def branches(self) -> list[tree.PreprocessorBlock]:
        return _branches_around(self.host, self.start, self.end)


def select(host: HostMethod, first_line: int, last_line: int) -> Selection:
    start, end = host.span(first_line, last_line)
    if start < host.method.body_start or end > host.method.body_end:
        raise Obstacle(phrase("extract.outside_body", name=host.method.name))
    if cut := host.cut_directive(first_line, last_line):
        raise Obstacle(phrase("extract.cuts_directive", first=cut[0], last=cut[1]))
    blocks = host.model.tree.blocks
    is_inserted = any(block.kind == "Insert" and block.start < start and end < block.end for block in blocks)
    if host.is_controlled and not is_inserted:
        raise Obstacle(phrase("extract.vendor_lines"))
    compiled = Context.ALL
    for branch in _branches_around(host, start, end):
        compiled &= branch.targets
    stretches = []
    for form in host.forms:
        statements = _statements(host, form.body, start, end)
        if statements or form.targets & compiled:
            stretches.append(Stretch(host.flow(form), statements, start, end))
    selection = Selection(host, start, end, stretches)
    _require_nothing_else(selection)
    return selection


def _branches_around(host: HostMethod, start: int, end: int) -> list[tree.PreprocessorBlock]:
    blocks = host.model.tree.blocks
    return [block for block in blocks if block.kind in BRANCH_KINDS and block.start < start and end < block.end]


def overlapping(block: tree.Block, start: int, end: int) -> tree.Block:
    return [statement for statement in block if statement.start < end and start < statement.end]


def _statements(host: HostMethod, block: tree.Block, start: int, end: int) -> tree.Block:
    while touched := overlapping(block, start, end):
        cut = next((statement for statement in touched if statement.start < start or end < statement.end), None)
        if cut is None:
            return [statement for statement in touched if not isinstance(statement, tree.Empty)]
        inner = [inner for inner in inner_blocks(cut) if overlapping(inner, start, end)]
        if not (cut.start < start and end < cut.end) or len(inner) > 1 or not inner_blocks(cut):
            raise host.obstacle("extract.cuts_statement", cut.start, last=host.lines.line(cut.end))
        block = inner[0] if inner else []
    return []


def _require_nothing_else(selection: Selection) -> None:
    """The lines may hold ``Иначе`` or a part of a condition, which are no statements."""
    host = selection.host
    spans = sorted(
        {(statement.start, statement.end) for stretch in selection.stretches for statement in stretch.statements}
    )
    position = selection.start
    for start, end in [*spans, (selection.end, selection.end)]:
        tokens = tokenize(host.text, position, max(position, start))
        for kind, word, at in zip(tokens.kinds, tokens.texts, tokens.starts, strict=True):
            if kind not in ("directive", ";", "end"):
                raise host.obstacle("extract.stray_word", at, word=word[:40])
        position = max(position, end)
    if not spans:
        raise Obstacle(phrase("extract.no_statements"))
