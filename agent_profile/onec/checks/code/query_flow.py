"""Query texts on their way from a literal to ``Выполнить()``, with their parameters and results."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from agent_profile.core.catalogue import phrase
from agent_profile.host.paths import fold
from agent_profile.onec.checks.code import shapes
from agent_profile.onec.checks.code.calls import Site
from agent_profile.onec.checks.code.frame import Frame
from agent_profile.onec.checks.code.values import Facts, Items, Value, Wording
from agent_profile.onec.checks.code.wordings import Spelled
from agent_profile.onec.checks.query.checker import checker_for
from agent_profile.onec.semantic.query.analysis import Analysis, Column, Problem, looks_like_query, may_be_sql
from agent_profile.onec.syntax.bsl import tree
from agent_profile.onec.syntax.bsl.lexer import string_offset, string_value

_RUNS = frozenset({"Выполнить", "ВыполнитьПакет", "ВыполнитьПакетСПромежуточнымиДанными"})
_MAY_BE_QUERY = re.compile(r'"[\s|]*+(?:/|ВЫБРАТЬ|SELECT|УНИЧТОЖИТЬ|DROP)', re.IGNORECASE).match


@dataclass(eq=False)
class Query(Facts):
    """Its text depends on the path taken, so the frame keeps that among the variables, under this object."""

    parameters: set[str] = field(default_factory=set)
    has_tables: bool = False


class QueryFlow:
    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self.unfinished: dict[int, tree.Literal] = {}
        self.given_to_query: set[int] = set()
        self.analysed: dict[tuple[Query, object], list[Analysis]] = {}

    def see(self, literal: tree.Literal) -> None:
        """Any string may be a query, or a piece of one, until it is seen to run as it is."""
        if _MAY_BE_QUERY(literal.text):
            self.unfinished[literal.start] = literal

    def finish(self) -> None:
        for literal in self.unfinished.values():
            text = string_value(literal.text)
            if looks_like_query(text) and (literal.start in self.given_to_query or not may_be_sql(text)):
                self._analyse_unfinished(literal, text)

    def made(self, value: Value, site: Site) -> Value:
        query = Query(len(self.frame.loops))
        self._set_text(query, site.values[0] if site.values else None)
        return Value(value.types, facts=query)

    def read(self, query: Query, step: tree.Member, value: Value | None) -> Value | None:
        query.has_tables |= step.key in ("менеджервременныхтаблиц", "temptablesmanager")
        # A procedure that is given the text can assign to it.
        if step.key in ("текст", "text") and value:
            text = self.frame.variables.get(query)
            if text is None:
                return Value(value.types, facts=query)
            return Value(value.types, facts=query, beginning=text.literal or text.beginning, pieced=text.wordings)
        if step.key in ("параметры", "parameters") and value:
            return Value(value.types, facts=query)
        return value

    def write(self, query: Query, step: tree.Member, value: Value | None) -> None:
        if step.key in ("текст", "text"):
            self._set_text(query, value)

    def _set_text(self, query: Query, text: Value | None) -> None:
        self.frame.variables[query] = text
        if text and (first := text.literal or text.beginning):
            self.given_to_query.add(first.start)

    def call(self, owner: Value, method: str, site: Site, result: Value | None) -> Value | None:
        """A method of a query, or of its ``Параметры``."""
        query = owner.facts
        if method in _RUNS:
            self._warn_in_loop(site)
        if not isinstance(query, Query):
            return result
        if method in ("УстановитьПараметр", "Вставить"):
            name = site.text(0)
            query.open |= name is None
            query.parameters.add(fold(name or "").strip())
        elif method in _RUNS and result:
            return self._run(query, method, result)
        return result

    def _run(self, query: Query, method: str, result: Value) -> Value | None:
        frame = self.frame
        text = frame.variables.get(query)
        if text is None or query.open:
            return result
        if not text.wordings:
            if text.beginning:
                self._run_extended(query, text.beginning)
            return result
        places = tuple(tuple(piece.start for piece in wording) for wording in text.wordings)
        if (query, places) not in self.analysed:
            self.analysed[query, places] = self._run_each(query, text.wordings)
        first, *others = self.analysed[query, places]
        if any(other.batch != first.batch for other in others):
            return result
        if method == "Выполнить":
            return self._result(first.columns)
        if method == "ВыполнитьПакет":
            return Value(result.types, facts=Items(each=[self._result(columns) for columns in first.batch]))
        return result

    def _run_each(self, query: Query, wordings: tuple[Wording, ...]) -> list[Analysis]:
        """Pieces added under one condition come together, so a piece is wrong only if it is in every text with it."""
        frame, checker = self.frame, checker_for(self.frame.world.scope)
        has_only_own_tables = not query.has_tables and len(frame.loops) <= query.loops
        analyses = []
        found: dict[tuple[int, str], tuple[int, Problem, set[int]]] = {}
        holders: defaultdict[int, set[int]] = defaultdict(set)
        for number, wording in enumerate(wordings):
            spelled = Spelled(wording)
            analysis = checker.analyse(spelled.text)
            analyses.append(analysis)
            for problem in analysis.problems + (checker.missing_tables(analysis) if has_only_own_tables else []):
                piece, at = spelled.place(problem.offset)
                found.setdefault((at, problem.code), (piece.start, problem, set()))[2].add(number)
            self._require_parameters(query, spelled, analysis.parameters)
            for piece in wording:
                self.unfinished.pop(piece.start, None)
                holders[piece.start].add(number)
        for (at, code), (piece_at, problem, wrong) in found.items():
            if holders[piece_at] <= wrong:
                frame.report(at, code, problem.message, problem.severity)
        return analyses

    def _run_extended(self, query: Query, beginning: tree.Literal) -> None:
        """Whatever was added to the text, the parameters of its beginning are still needed."""
        text = string_value(beginning.text)
        if looks_like_query(text):
            found = checker_for(self.frame.world.scope).analyse(text).parameters
            needed = {name: offset for name, offset in found.items() if not text.endswith(name)}
            self._require_parameters(query, Spelled((beginning,)), needed)

    def _analyse_unfinished(self, literal: tree.Literal, text: str) -> None:
        frame = self.frame
        for problem in checker_for(frame.world.scope).analyse(text, False, frame.module.source.text).problems:
            at = literal.start + string_offset(literal.text, problem.offset)
            frame.report(at, problem.code, problem.message, problem.severity)

    def _result(self, columns: tuple[Column, ...] | None) -> Value | None:
        result = self.frame.world.value(("РезультатЗапроса",))
        if result is None or columns is None:
            return result
        names = {fold(name): (one.name, one.types) for one in columns for name in (one.name, one.english) if name}
        shape = shapes.Shape(names=names, from_query=True)
        return Value(result.types, facts=shape, shared=False)

    def _require_parameters(self, query: Query, spelled: Spelled, needed: dict[str, int]) -> None:
        def check() -> None:
            for name, offset in needed.items():
                if not query.open and fold(name) not in query.parameters:
                    message = phrase("code.parameter_not_set", name=name)
                    self.frame.report(spelled.place(offset)[1], "query-parameter-not-set", message)

        self.frame.when_settled(query, check)

    def _warn_in_loop(self, site: Site) -> None:
        if any(map(_goes_through_data, self.frame.loops)):
            self.frame.report(site.at, "query-in-loop", phrase("code.query_in_loop"))


def _goes_through_data(loop: tree.Loop) -> bool:
    """A ``Пока`` that is not over a selection usually takes data in portions, which is good practice."""
    if not isinstance(loop, tree.While):
        return True
    condition = tree.unbracketed(loop.condition)
    last = condition.steps[-1] if isinstance(condition, tree.Chain) else None
    return isinstance(last, tree.Member) and last.key.startswith(("следующий", "next"))
