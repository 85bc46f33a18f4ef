"""Walks expressions: resolves each name, infers types, and records how each field is used."""

from collections.abc import Callable
from dataclasses import dataclass

from agent_profile.core.catalogue import phrase
from agent_profile.host.paths import fold
from agent_profile.onec.metadata.standard import Field
from agent_profile.onec.schema.types import TypeDescription, single
from agent_profile.onec.semantic.query import operands as refusals
from agent_profile.onec.semantic.query.fields import Binding, FieldFinder, Frame, Reference, united
from agent_profile.onec.semantic.query.naming import Naming, WrongNameError
from agent_profile.onec.semantic.query.tables import ANY, BOOLEAN, NUMBER, Table
from agent_profile.onec.syntax.query import problems
from agent_profile.onec.syntax.query.problems import Problem, problem
from agent_profile.onec.syntax.query.tree import (
    Call,
    Case,
    Expression,
    Literal,
    Member,
    Nested,
    Operation,
    Path,
    Query,
    Star,
    Typed,
)

# How a field is used. Plain integers, because these are combined for every node.
AGGREGATED, GUARDED, NULL_TESTED, ARITHMETIC = 1, 2, 4, 8

_LITERAL_TYPES = {stem: single(stem) for stem in ("Number", "String", "Boolean", "Null", "Undefined")} | {"": ANY}


@dataclass(frozen=True, slots=True)
class Result:
    """What a query returns. ``width`` is None when ``*`` hides it; a column's name is empty when it is not known."""

    columns: list[Field]
    width: int | None
    open: bool

    def table(self, name: str) -> Table:
        return Table(name, open=self.open).add(column for column in self.columns if column.name)


class Evaluator:
    """One for each ``ВЫБРАТЬ``. ``uses`` and ``aggregates`` grow as its clauses are walked."""

    def __init__(
        self, naming: Naming, report: Callable[[Problem], None], nested: Callable[[Query, Frame], Result]
    ) -> None:
        self._naming, self._report, self._nested = naming, report, nested
        self._finder = FieldFinder(naming)
        self.uses: list[tuple[Reference, int]] = []
        self.aggregates: list[Call] = []

    def type_of(self, node: Expression, frame: Frame, use: int = 0) -> TypeDescription:
        try:
            return self._visit(node, frame, use)
        except WrongNameError as error:
            self._report(error.problem)
            return ANY

    def _refuse(self, found: Problem | None) -> None:
        if found:
            self._report(found)

    def _visit(self, node: Expression, frame: Frame, use: int) -> TypeDescription:
        match node:
            case Path():
                reference = self._finder.find(node, frame)
                self.uses.append((reference, use))
                return reference.type
            case Literal():
                return _LITERAL_TYPES[node.type]
            case Operation():
                return self._operation(node, frame, use)
            case Call():
                return self._call(node, frame, use)
            case Case():
                for condition in node.conditions:
                    self.type_of(condition, frame, use | GUARDED)
                return united([self.type_of(result, frame, use | GUARDED) for result in node.results])
            case Typed():
                return self._typed(node, frame, use)
            case Member():
                return self._finder.member(node.path, self.type_of(node.owner, frame, use))
            case Nested():
                self._section(node, frame)
            case Query():
                self._nested(node, frame)
                self._report(problem(node.offset, problems.MISPLACED, phrase("query.scalar_subquery")))
            case Star():
                pass
        return ANY

    def _operation(self, node: Operation, frame: Frame, use: int) -> TypeDescription:
        operands = node.operands
        if node.operator == "+":
            types = [self.type_of(operand, frame, use | ARITHMETIC) for operand in operands]
            self._refuse(refusals.in_arithmetic(node, types))
            return NUMBER if all(one.entries == NUMBER.entries for one in types) else ANY
        if node.operator in refusals.COMPARISONS:
            known = len(self.uses)
            self._refuse(refusals.in_comparison(node, [self.type_of(operand, frame, use) for operand in operands]))
            for reference, _ in self.uses[known:]:
                if reference.is_unlimited and reference.path in operands:
                    self._report(refusals.unlimited(reference.path))
            return BOOLEAN
        if node.operator == "IN" and isinstance(subquery := operands[1], Query):
            left = operands[0]
            wanted = len(left.operands) if isinstance(left, Operation) and left.operator == "(" else 1
            width = self._nested(subquery, frame).width
            if width not in (None, wanted) and not isinstance(left, Literal):
                message = phrase("query.in_width", wanted=wanted, given=width)
                self._report(problem(subquery.offset, problems.WIDTH, message))
            operands = operands[:1]
        for operand in operands:
            self.type_of(operand, frame, use | NULL_TESTED if node.operator == "IS" else use)
        return ANY if node.operator == "(" else BOOLEAN

    def _call(self, node: Call, frame: Frame, use: int) -> TypeDescription:
        function = node.function
        if function and function.aggregate:
            if use & AGGREGATED:
                self._report(problem(node.offset, problems.MISPLACED, phrase("query.nested_aggregate")))
            self.aggregates.append(node)
            use = (use | AGGREGATED) & ~ARITHMETIC
        elif function and function.english == "ISNULL":
            use |= GUARDED
        types = [self.type_of(argument, frame, use) for argument in node.arguments]
        if function is None or not function.result or not types:
            return ANY
        if function.english in ("SUM", "AVG"):
            self._refuse(refusals.in_sum(function.russian, node.arguments[0], types[0]))
        return united(types) if function.result == "*" else single(function.result)

    def _typed(self, node: Typed, frame: Frame, use: int) -> TypeDescription:
        if node.operator == "VALUE":
            return self._naming.value(node.type)
        given = self.type_of(node.operand, frame, use) if node.operand else ANY
        named = self._naming.type(node.type, node.operator)
        self._refuse(refusals.in_narrowing(node, given, named))
        return named if node.operator == "CAST" else BOOLEAN if node.operator == "REFS" else single("Type")

    def _section(self, node: Nested, frame: Frame) -> None:
        if node.owner is None:
            return
        section = self._finder.find(node.owner, frame).section or Table("", open=True)
        inner = Frame([Binding(node.owner.text, [[fold(node.owner.names[-1])]], section)], frame)
        apart = Evaluator(self._naming, self._report, self._nested)
        for item in node.items:
            apart.type_of(item.expression, inner)
