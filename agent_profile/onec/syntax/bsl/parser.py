"""The BSL parser: the text of a module in, its tree and every syntax mistake out. It never raises."""

from dataclasses import dataclass

from agent_profile.core.catalogue import phrase
from agent_profile.onec.syntax.bsl.cursor import MAX_DEPTH, Refusal, TooDeep
from agent_profile.onec.syntax.bsl.expressions import LITERALS
from agent_profile.onec.syntax.bsl.lexer import Tokens, apply_change_markers, string_value, tokenize
from agent_profile.onec.syntax.bsl.preprocessor import EVERYWHERE, Preprocessor
from agent_profile.onec.syntax.bsl.statements import METHOD_ENDS, METHOD_LIMITS, StatementParser
from agent_profile.onec.syntax.bsl.tree import Annotation, Block, Broken, Module, Parameter, Routine, Variable


@dataclass(frozen=True)
class _Parsed:
    """A method met before, and the offsets of its tokens."""

    routine: Routine
    starts: list[int]


def parse(text: str, targets: int = EVERYWHERE) -> Module:
    """Parse what each of ``targets`` compiles. A method that they all see alike is parsed once."""
    text = apply_change_markers(text)
    preprocessor = Preprocessor(tokenize(text), targets)
    module = Module()
    problems = preprocessor.problems
    parsed: dict[int, list[_Parsed]] = {}
    variables: dict[int, Variable] = {}
    for group, tokens in preprocessor.variants():
        parser = _ModuleParser(text, tokens, group, parsed)
        parser.read()
        problems += parser.problems
        module.routines += parser.routines
        for variable in parser.module_variables:
            variables.setdefault(variable.at, variable).targets |= group
    module.variables = sorted(variables.values(), key=lambda variable: variable.at)
    module.routines.sort(key=lambda routine: routine.at)
    first_at_each_place = {problem.at: problem for problem in reversed(problems)}
    module.problems = [first_at_each_place[at] for at in sorted(first_at_each_place)]
    return module


class _ModuleParser(StatementParser):
    def __init__(self, text: str, tokens: Tokens, targets: int, parsed: dict[int, list[_Parsed]]) -> None:
        super().__init__(text, tokens)
        self.targets = targets
        self.parsed = parsed
        self.routines: list[Routine] = []
        self.module_variables: list[Variable] = []
        self.has_methods = False
        self.statements: Block = []
        self.statements_are_misplaced = False

    def read(self) -> None:
        while self.kinds[self.index] != "end":
            first = self.index
            self.depth = 0
            try:
                self._part()
            except Refusal as refusal:
                self.statements.append(self.recover(refusal, first))
        if self.statements:
            body = Routine(self.statements[0].at, "", "", self.targets, body=self.statements, end_at=len(self.text))
            body.is_broken = self.statements_are_misplaced or any(isinstance(one, Broken) for one in body.body)
            self.routines.append(body)

    def _part(self) -> None:
        first = self.index
        if self.take(";") or self._reuse():
            return
        annotations = self._annotations()
        kind = self.kinds[self.index]
        if kind == "Var":
            self._module_variables(annotations)
        elif kind in ("Procedure", "Function") or (kind == "name" and self.at_method()):
            self._note_method()
            reported = len(self.problems)
            routine = self._method(annotations)
            routine.is_broken = self._is_broken_since(reported)
            self.routines.append(routine)
            self.parsed.setdefault(self.starts[first], []).append(_Parsed(routine, self.starts[first : self.index]))
        elif annotations:
            if kind != "end":
                self.report(annotations[0].at, "misplaced", phrase("syntax.stray_annotation"))
        elif kind in METHOD_ENDS:
            opener = self.spell(kind.removeprefix("End"))
            message = phrase("syntax.not_opened", word=self.texts[first], opener=opener)
            self.report(self.starts[first], "unbalanced-block", message)
            self.index += 1
        else:
            reported = len(self.problems)
            self.statements += self._body()
            if self._is_broken_since(reported):
                self.statements.append(self.broken(first))

    def _is_broken_since(self, reported: int) -> bool:
        since = self.problems[reported:]
        return bool(since) and any(problem.code != "missing-semicolon" for problem in since)

    def _reuse(self) -> bool:
        for known in self.parsed.get(self.starts[self.index], ()):
            end = self.index + len(known.starts)
            if self.starts[self.index : end] == known.starts:
                self._note_method()
                known.routine.targets |= self.targets
                self.index = end
                return True
        return False

    def _note_method(self) -> None:
        self.has_methods = True
        if self.statements and not self.statements_are_misplaced:
            self.statements_are_misplaced = True
            if not any(isinstance(statement, Broken) for statement in self.statements):
                self.report(self.statements[0].at, "misplaced", phrase("syntax.statement_before_method"))

    def _annotations(self) -> list[Annotation]:
        annotations = []
        while self.take("&"):
            name = self.name()
            argument = None
            if self.take("("):
                argument = string_value(self.texts[self.index]) if self.kinds[self.index] == "string" else None
                self.expect("string")
                self.expect(")")
            annotations.append(Annotation(name.at, name.name, name.key, argument))
        return annotations

    def _module_variables(self, annotations: list[Annotation]) -> None:
        if self.has_methods or self.statements:
            self.report(self.starts[self.index], "misplaced", phrase("syntax.late_module_variable"))
        for variable in self.variables():
            variable.annotations = annotations
            self.module_variables.append(variable)
        if self.kinds[self.index] not in (";", "end"):
            self.report(self.end_of_previous(), "missing-semicolon", phrase("syntax.missing_semicolon"))

    def _method(self, annotations: list[Annotation]) -> Routine:
        routine = Routine(self.starts[self.index], "", "", self.targets, annotations=annotations)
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
        routine.body = header + self._body()
        routine.assigned = self.assigned
        routine.end_at = self.starts[self.index]
        closer = "End" + self.kinds[opener]
        if self.kinds[self.index] not in METHOD_ENDS:
            message = phrase("syntax.not_closed", opener=self.texts[opener], closer=self.spell(closer))
            self.report(self.starts[opener], "unbalanced-block", message)
        elif not self.take(closer):
            message = phrase("syntax.foreign_sign", typed=self.texts[self.index], mend=self.spell(closer))
            self.report(routine.end_at, "unbalanced-block", message)
            self.index += 1
        return routine

    def _method_header(self, routine: Routine) -> None:
        name = self.name()
        routine.at, routine.name, routine.key = name.at, name.name, name.key
        self.expect("(")
        while not self.take(")"):
            if routine.parameters and not self.take(","):
                raise self.expected(phrase("syntax.comma_or_bracket"))
            routine.parameters.append(self._parameter())
        routine.export = self.take("Export")

    def _parameter(self) -> Parameter:
        by_value = self.kinds[self.index] == "Val" and self.kinds[self.index + 1] not in (",", ")", "=")
        self.index += by_value
        name = self.name()
        optional = self.take("=")
        if optional:
            self.index += self.kinds[self.index] in ("-", "+")
            if self.kinds[self.index] not in LITERALS:
                raise self.known_mistake() or self.refusal(phrase("syntax.bad_default"))
            self.operand()
        return Parameter(name.at, name.name, name.key, by_value, optional)

    def _body(self) -> Block:
        first = self.index
        self.depth = 0
        self.assigned, self.open_blocks, self.closed_blocks = [], [], []
        try:
            return self.block()
        except TooDeep:
            self.report(self.starts[self.index], "not-checked", phrase("syntax.too_deep", limit=MAX_DEPTH))
            while self.kinds[self.index] not in METHOD_LIMITS:
                self.index += 1
            return [self.broken(first)]
