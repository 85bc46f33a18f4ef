"""The BSL parser: the text of a module in, its tree and every syntax mistake out. It never raises."""

from itertools import islice
from typing import NamedTuple

from agent_profile.core.catalogue import phrase
from agent_profile.onec.schema.contexts import Context
from agent_profile.onec.syntax.bsl import tree
from agent_profile.onec.syntax.bsl.cursor import MAX_DEPTH, Refusal, TooDeep
from agent_profile.onec.syntax.bsl.expressions import LITERALS
from agent_profile.onec.syntax.bsl.lexer import Tokens, apply_change_markers, tokenize
from agent_profile.onec.syntax.bsl.preprocessor import Preprocessor, change_blocks
from agent_profile.onec.syntax.bsl.recovery import METHOD_ENDS, METHOD_LIMITS
from agent_profile.onec.syntax.bsl.statements import StatementParser
from agent_profile.onec.syntax.bsl.tree import Annotation, Block, Broken, Module, Parameter, Routine

MAX_UNCOMPILED_READINGS = 64
"""One is needed for each branch of a single ``#Если`` that no target compiles. Real code needs a few."""


class _Parsed(NamedTuple):
    """A method met before, and where it stands among the tokens of that reading."""

    routine: Routine
    tokens: Tokens
    first: int
    stop: int


def parse(text: str, targets: Context = Context.ALL, *, every_branch: bool = False) -> Module:
    """Parse what each of ``targets`` compiles. A method that they all see alike is parsed once.

    ``every_branch`` adds readings, with no targets, for the other branches of ``#Если`` and for ``#Удаление`` blocks.
    The platform never sees a mistake in those, so none is reported.
    """
    builder = _Builder(Module(text))
    module = builder.module
    changes = change_blocks(text, targets)
    compiled = apply_change_markers(text)
    preprocessor = Preprocessor(tokenize(compiled), targets)
    problems = preprocessor.problems
    for group, tokens in preprocessor.variants():
        problems += builder.read(compiled, tokens, group)
    if every_branch:
        problems += builder.read_uncompiled(compiled, preprocessor)
        if any(block.kind == "Delete" for block in changes):
            original = apply_change_markers(text, dropped="Insert")
            preprocessor_of_original = Preprocessor(tokenize(original), targets)
            for _, tokens in preprocessor_of_original.variants():
                builder.read(original, tokens, Context.NOWHERE)
            problems += builder.read_uncompiled(original, preprocessor_of_original)
    module.blocks = sorted(preprocessor.blocks + changes, key=lambda block: block.start)
    module.declarations.sort(key=lambda declaration: declaration.start)
    module.routines.sort(key=lambda routine: routine.name_start)
    first_at_each_place = {problem.at: problem for problem in reversed(problems)}
    module.problems = [first_at_each_place[at] for at in sorted(first_at_each_place)]
    return module


def parse_method(source: str, start: int, targets: Context) -> list[Routine]:
    """The forms of one method, whose ``source`` stands at ``start`` of its module, with their offsets there."""
    text = apply_change_markers(source).rjust(start + len(source))
    builder = _Builder(Module(text))
    for group, tokens in Preprocessor(tokenize(text, start), targets).variants():
        builder.read(text, tokens, group)
    return [routine for routine in builder.module.routines if routine.name]


class _Builder:
    """Gathers the readings of a module, so that they share what they see alike."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self.methods: dict[int, list[_Parsed]] = {}
        self.declarations: dict[tuple[int, ...], tree.Declaration] = {}

    def read(self, text: str, tokens: Tokens, targets: Context) -> list[tree.Problem]:
        parser = _ModuleParser(text, tokens, targets, self)
        parser.read()
        self.module.readings.append(tree.Reading(targets, parser.parts))
        return parser.problems

    def read_uncompiled(self, text: str, preprocessor: Preprocessor) -> list[tree.Problem]:
        variants = preprocessor.uncompiled_variants()
        for tokens in islice(variants, MAX_UNCOMPILED_READINGS):
            self.read(text, tokens, Context.NOWHERE)
        if next(variants, None) is None:
            return []
        return [tree.Problem(0, "not-checked", phrase("syntax.too_many_branches", limit=MAX_UNCOMPILED_READINGS))]

    def declared(self, declaration: tree.Declaration, targets: Context) -> tree.Declaration:
        places = (declaration.start, declaration.end, *(variable.start for variable in declaration.variables))
        shared = self.declarations.setdefault(places, declaration)
        shared.targets |= targets
        if shared is declaration:
            self.module.declarations.append(declaration)
        return shared


class _ModuleParser(StatementParser):
    def __init__(self, text: str, tokens: Tokens, targets: Context, builder: _Builder) -> None:
        super().__init__(text, tokens)
        self.tokens = tokens
        self.targets = targets
        self.builder = builder
        self.parts: list[Routine | tree.Statement] = []
        self.has_methods = False
        self.statements: Block = []
        self.statements_are_misplaced = False
        self.statements_are_broken = False

    def read(self) -> None:
        while self.kinds[self.index] != "end":
            first = self.index
            self.depth = 0
            try:
                self._part()
            except Refusal as refusal:
                self._add_statements([self.recover(refusal, first)])
        if self.statements:
            start, end = self.statements[0].start, self.statements[-1].end
            body = Routine(start, self.targets, name_start=start, body=self.statements, body_start=start)
            body.body_end = body.end = end
            body.is_broken = self.statements_are_misplaced or self.statements_are_broken
            self.builder.module.routines.append(body)

    def _add_statements(self, statements: Block) -> None:
        self.statements += statements
        self.parts += statements
        self.statements_are_broken |= any(isinstance(statement, Broken) for statement in statements)

    def _part(self) -> None:
        first = self.index
        if self.kinds[first] == ";":
            self.parts.append(self.empty())
            return
        if self._reuse():
            return
        annotations = self._annotations()
        kind = self.kinds[self.index]
        if kind == "Var":
            self._module_variables(self.starts[first], annotations)
        elif kind in ("Procedure", "Function") or (kind == "name" and self.at_method()):
            self._note_method()
            reported = len(self.problems)
            routine = self._method(self.starts[first], annotations)
            routine.is_broken = self._is_broken_since(reported)
            self.parts.append(routine)
            self.builder.module.routines.append(routine)
            self.builder.methods.setdefault(routine.start, []).append(_Parsed(routine, self.tokens, first, self.index))
        elif annotations:
            if kind != "end":
                self.report(annotations[0].name.start, "misplaced", phrase("syntax.stray_annotation"))
        elif kind in METHOD_ENDS:
            opener = self.spell(kind.removeprefix("End"))
            message = phrase("syntax.not_opened", word=self.texts[first], opener=opener)
            self.report(self.starts[first], "unbalanced-block", message)
            self.index += 1
        else:
            reported = len(self.problems)
            self._add_statements(self._body())
            self.statements_are_broken |= self._is_broken_since(reported)

    def _is_broken_since(self, reported: int) -> bool:
        since = self.problems[reported:]
        return bool(since) and any(problem.code != "missing-semicolon" for problem in since)

    def _reuse(self) -> bool:
        for known in self.builder.methods.get(self.starts[self.index], ()):
            end = self.index + known.stop - known.first
            here, there = slice(self.index, end), slice(known.first, known.stop)
            if self.starts[here] == known.tokens.starts[there] and self.texts[here] == known.tokens.texts[there]:
                self._note_method()
                known.routine.targets |= self.targets
                self.parts.append(known.routine)
                self.index = end
                return True
        return False

    def _note_method(self) -> None:
        self.has_methods = True
        if self.statements and not self.statements_are_misplaced:
            self.statements_are_misplaced = True
            if not self.statements_are_broken:
                self.report(self.statements[0].start, "misplaced", phrase("syntax.statement_before_method"))

    def _annotations(self) -> list[Annotation]:
        annotations = []
        while self.take("&"):
            start, name, argument = self.starts[self.index - 1], self.name(), None
            if self.take("("):
                argument = tree.Literal(self.starts[self.index], "string", self.texts[self.index])
                self.expect("string")
                self.expect(")")
            annotations.append(Annotation(start, self.end_of_previous(), name, argument))
        return annotations

    def _module_variables(self, start: int, annotations: list[Annotation]) -> None:
        if self.has_methods or self.statements:
            self.report(self.starts[self.index], "misplaced", phrase("syntax.late_module_variable"))
        declaration = self.declaration()
        if self.kinds[self.index] not in (";", "end"):
            self.report(self.end_of_previous(), "missing-semicolon", phrase("syntax.missing_semicolon"))
        declaration.start, declaration.annotations = start, annotations
        self.end_statement(declaration)
        self.parts.append(self.builder.declared(declaration, self.targets))

    def _method(self, start: int, annotations: list[Annotation]) -> Routine:
        routine = Routine(start, self.targets, name_start=self.starts[self.index], annotations=annotations)
        routine.is_async = self.take("name")
        opener = self.index
        routine.is_function = self.kinds[opener] == "Function"
        self.index += 1
        header: Block = []
        try:
            self._method_header(routine)
        except Refusal as refusal:
            self.problems.append(refusal.problem)
            routine.header_is_broken = True
            while self.kinds[self.index] not in METHOD_LIMITS and not self.on_new_line():
                self.index += 1
            header.append(self.broken(opener))
        routine.body_start = self.end_of_previous()
        routine.body = header + self._body()
        routine.body_end = self.starts[self.index]
        closer = "End" + self.kinds[opener]
        if self.kinds[self.index] not in METHOD_ENDS:
            message = phrase("syntax.not_closed", opener=self.texts[opener], closer=self.spell(closer))
            self.report(self.starts[opener], "unbalanced-block", message)
        elif not self.take(closer):
            message = phrase("syntax.foreign_sign", typed=self.texts[self.index], mend=self.spell(closer))
            self.report(routine.body_end, "unbalanced-block", message)
            self.index += 1
        routine.end = self.end_of_previous()
        routine.body_end = min(routine.body_end, routine.end)
        return routine

    def _method_header(self, routine: Routine) -> None:
        name = self.name()
        routine.name_start, routine.name, routine.key = name.start, name.name, name.key
        self.expect("(")
        while not self.take(")"):
            if routine.parameters and not self.take(","):
                raise self.expected(phrase("syntax.comma_or_bracket"))
            routine.parameters.append(self._parameter())
        routine.export = self.take("Export")

    def _parameter(self) -> Parameter:
        start = self.starts[self.index]
        by_value = self.kinds[self.index] == "Val" and self.kinds[self.index + 1] not in (",", ")", "=")
        if by_value:
            self.index += 1
        name = self.name()
        if not self.take("="):
            return Parameter(name.name, by_value, None, start, name.end, name.start)
        default = self._default()
        written = self.text[default.start : default.end]
        return Parameter(name.name, by_value, written, start, default.end, name.start, default)

    def _default(self) -> tree.Expression:
        start, sign = self.starts[self.index], self.kinds[self.index]
        is_signed = self.take("-") or self.take("+")
        if self.kinds[self.index] not in LITERALS:
            raise self.known_mistake() or self.refusal(phrase("syntax.bad_default"))
        literal = self.operand()
        return tree.Unary(start, literal.end, sign, literal) if is_signed else literal

    def _body(self) -> Block:
        first = self.index
        self.depth = 0
        self.open_blocks, self.closed_blocks = [], []
        try:
            return self.block()
        except TooDeep:
            self.report(self.starts[self.index], "not-checked", phrase("syntax.too_deep", limit=MAX_DEPTH))
            while self.kinds[self.index] not in METHOD_LIMITS:
                self.index += 1
            return [self.broken(first)]
