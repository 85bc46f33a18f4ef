"""What every name in one module means, and what type each expression has."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from agent_profile.host.collector import no_collections
from agent_profile.host.text import text_of
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.semantic.bsl import comment_names
from agent_profile.onec.semantic.bsl.context import ModuleContext
from agent_profile.onec.semantic.bsl.embedded_queries import EmbeddedQuery
from agent_profile.onec.semantic.bsl.flow import read_routine
from agent_profile.onec.semantic.bsl.frame import Frame
from agent_profile.onec.semantic.bsl.recording import Recorder, span_in
from agent_profile.onec.semantic.bsl.values import Value, resolved
from agent_profile.onec.semantic.symbols import MethodSymbol, Occurrence, Role, Symbol, VariableSymbol
from agent_profile.onec.syntax.bsl import tree, walking
from agent_profile.onec.syntax.bsl.expressions import COMPARISONS
from agent_profile.onec.syntax.bsl.lexer import KEYS
from agent_profile.onec.syntax.bsl.outline import INTERCEPT_KINDS

_BOOLEAN_OPERATORS = COMPARISONS | {"And", "Or", "Not"}


class ModuleModel:
    """The meaning of one module, in every branch of its preprocessor.

    Offsets are in ``text``, which has no BOM and LF line ends; by default it is the file's. With ``focus``, only the
    bodies of the methods whose source it accepts are read, which is much quicker for a search of one name.
    Unless it ``is_thorough``, it knows only the types that a check does.
    """

    def __init__(
        self,
        workspace: Workspace,
        path: Path,
        text: str | None = None,
        focus: Callable[[str], bool] | None = None,
        *,
        is_thorough: bool = True,
    ) -> None:
        workspace = workspace.snapshot()
        self.path, self._is_thorough = path, is_thorough
        self.text = text_of(workspace.files.read(path)) if text is None else text
        self.context = ModuleContext(workspace, path)
        self._recorder = Recorder()
        with no_collections():
            self.context.parse(self.text, focus=focus, every_branch=True)
            self.tree = self.context.tree
            self._record()

    @cached_property
    def occurrences(self) -> list[Occurrence]:
        """Every name in code, and those in strings and comments that mean something, in the order of the text.

        A place has several if it means several things, as a structure's key that is also a column of a filter does.
        """
        found = dict.fromkeys(self._recorder.occurrences)
        return sorted(
            found, key=lambda occurrence: (occurrence.start, occurrence.symbol is None, -occurrence.certainty)
        )

    @cached_property
    def queries(self) -> list[EmbeddedQuery]:
        """Each query text and each piece of one, once."""
        return list(
            {(query.spelled.text, query.offset(0), query.is_run): query for query in self._recorder.queries}.values()
        )

    def occurrences_at(self, offset: int) -> list[Occurrence]:
        """Those of the name that holds an offset or ends at it, the surest first."""
        last = bisect_right(self._starts, offset) - 1
        if last < 0:
            return []
        first = bisect_right(self._starts, self._starts[last] - 1)
        return [occurrence for occurrence in self.occurrences[first : last + 1] if offset <= occurrence.end]

    def symbol_at(self, offset: int) -> Symbol | None:
        found = self.occurrences_at(offset)
        return found[0].symbol if found else None

    def occurrences_of(self, symbol: Symbol) -> list[Occurrence]:
        return self._by_symbol.get(symbol, [])

    def unknown_named(self, name: str) -> list[Occurrence]:
        """The places that spell a name and may mean anything."""
        key = KEYS[name]
        return [found for found in self._by_symbol.get(None, []) if KEYS[self.text[found.start : found.end]] == key]

    def declaration_of(self, symbol: Symbol) -> Occurrence | None:
        """Where this module declares it. A variable without ``Перем`` is declared by its first assignment."""
        is_local = isinstance(symbol, VariableSymbol) and symbol.method is not None
        roles = (Role.DECLARATION, Role.WRITE) if is_local else (Role.DECLARATION,)
        return next((found for found in self.occurrences_of(symbol) if found.role in roles), None)

    def value_of(self, node: tree.Node) -> Value | None:
        """What is known of an expression, a parameter, or a chain up to and including a step. None if nothing is."""
        while isinstance(node, tree.Brackets):
            node = node.inner
        if isinstance(node, tree.Binary | tree.Unary) and node.operator in _BOOLEAN_OPERATORS:
            return self.context.world.boolean
        return resolved(self._recorder.values.get(node.start if isinstance(node, tree.Parameter) else node))

    def value_at(self, offset: int) -> Value | None:
        """``value_of`` the innermost node at an offset."""
        node = walking.node_at(self.tree, offset)
        return self.value_of(node) if node else None

    @cached_property
    def _starts(self) -> list[int]:
        return [occurrence.start for occurrence in self.occurrences]

    @cached_property
    def _by_symbol(self) -> dict[Symbol | None, list[Occurrence]]:
        found = defaultdict(list)
        for occurrence in self.occurrences:
            found[occurrence.symbol].append(occurrence)
        return dict(found)

    def _record(self) -> None:
        recorder = self._recorder
        for variable in (variable for declaration in self.tree.declarations for variable in declaration.variables):
            symbol = VariableSymbol(self.path, None, variable.key, variable.name)
            recorder.name(variable.start, variable.name, symbol, Role.DECLARATION)
        for routine in self.tree.routines:
            frame = Frame(self.context, routine, recorder, is_thorough=self._is_thorough)
            if routine.name:
                self._record_header(frame)
            read_routine(frame)
            self._record_rest(frame)
        comment_names.record_comments(self.context, recorder)

    def _record_header(self, frame: Frame) -> None:
        recorder, routine, base = self._recorder, frame.routine, self.context.base
        recorder.name(
            routine.name_start, routine.name, MethodSymbol(self.path, routine.key, routine.name), Role.DECLARATION
        )
        for parameter in routine.parameters:
            recorder.name(parameter.name_start, parameter.name, frame.local_symbol(parameter.key), Role.DECLARATION)
        for annotation in routine.annotations:
            name = str(annotation.argument.value) if annotation.argument else ""
            if (
                annotation.argument
                and annotation.name.key in INTERCEPT_KINDS
                and (span := span_in(annotation.argument, name))
            ):
                targets = base.methods.get(KEYS[name]) if base else None
                recorder.name(span[0], name, targets[0].method_symbol if targets else None, Role.MENTION)
        comment_names.record_header_comment(self.context, routine, recorder)

    def _record_rest(self, frame: Frame) -> None:
        """A name may be read above its first assignment, as in a loop. One in broken code may mean anything."""
        recorder = self._recorder
        for name in recorder.unresolved:
            recorder.name(name.start, name.name, frame.local_symbol(name.key) if name.key in frame.locals else None)
        recorder.unresolved.clear()
        for node in walking.walk(frame.routine.body) if frame.routine.is_broken else ():
            for name in node.names if isinstance(node, tree.Broken) else ():
                recorder.name(name.start, name.name, None)
