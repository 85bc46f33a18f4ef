"""Resolves the statements of a batch in order, keeping track of temporary tables."""

from collections.abc import Iterable
from dataclasses import replace

from agent_profile.core.catalogue import Phrase, phrase
from agent_profile.host.paths import fold
from agent_profile.onec.metadata.standard import Field
from agent_profile.onec.semantic.query import operands, review
from agent_profile.onec.semantic.query.arguments import apply_arguments
from agent_profile.onec.semantic.query.evaluation import Evaluator, Result
from agent_profile.onec.semantic.query.fields import Binding, Frame, united
from agent_profile.onec.semantic.query.naming import CONSTANTS, Naming, WrongNameError, is_placeholder
from agent_profile.onec.semantic.query.review import Clauses, Uses
from agent_profile.onec.semantic.query.tables import ANY, NUMBER, Table, named
from agent_profile.onec.semantic.query.virtual import Derived
from agent_profile.onec.syntax.query import problems
from agent_profile.onec.syntax.query.problems import Problem, problem
from agent_profile.onec.syntax.query.tree import (
    Drop,
    Expression,
    Item,
    Literal,
    Nested,
    Path,
    Query,
    Select,
    Source,
    Star,
    Statement,
)

_ROW_COUNT = Result(named("Количество/Count", NUMBER), 1, open=False)


class Resolver:
    """One for each batch."""

    def __init__(self, naming: Naming) -> None:
        self._naming = naming
        self._temporary: dict[str, Table | None] = {}
        """None is a table that has been dropped."""
        self._all_parsed = True
        self.problems: list[Problem] = []
        self.outside_tables: list[Path] = []

    def statement(self, statement: Statement) -> Result | None:
        if statement is None:
            self._all_parsed = False
            self._temporary.clear()
            return None
        if isinstance(statement, Drop):
            self._temporary_table(statement.table)
            self._temporary[fold(statement.table.text)] = None
            return None
        result = self._query(statement, None)
        first = statement.selects[0]
        self._check_clauses(statement, nested=False)
        if first.into is None:
            return result
        key = fold(first.into.text)
        if not first.appends:
            if self._temporary.get(key):
                self._report(
                    first.into.offset, problems.TEMPORARY_TABLE, phrase("query.created_twice", name=first.into.text)
                )
            self._temporary[key] = result.table(first.into.text)
        elif known := self._temporary.get(key):
            self._temporary[key] = Table(known.name, open=True)
        return _ROW_COUNT

    def _report(self, offset: int, code: str, message: Phrase, subject: str = "") -> None:
        self.problems.append(problem(offset, code, message, subject))

    def _nested(self, query: Query, outer: Frame | None) -> Result:
        self._check_clauses(query, nested=True)
        return self._query(query, outer)

    def _check_clauses(self, query: Query, nested: bool) -> None:
        first, clauses = query.selects[0], query.clauses
        for select in query.selects[0 if nested else 1 :]:
            if select.into:
                self._report(select.into.offset, problems.MISPLACED, phrase("query.first_only", word="ПОМЕСТИТЬ"))
            if select.allowed is not None:
                self._report(select.allowed, problems.MISPLACED, phrase("query.first_only", word="РАЗРЕШЕННЫЕ"))
        if nested or first.into:
            if "TOTALS" in clauses:
                self._report(clauses["TOTALS"], problems.MISPLACED, phrase("query.totals_misplaced"))
            if "ORDER" in clauses and not any(select.top for select in query.selects):
                self._report(clauses["ORDER"], problems.MISPLACED, phrase("query.order_without_top"))
        if not nested and not first.into:
            for source in (source for select in query.selects for source in select.sources):
                if isinstance(source.table, Literal):
                    self._report(source.table.offset, problems.MISPLACED, phrase("query.table_parameter"))
        if "INDEX" in clauses and not first.into:
            self._report(clauses["INDEX"], problems.MISPLACED, phrase("query.index_without_into"))

    def _query(self, query: Query, outer: Frame | None) -> Result:
        frames = [self._frame(select, outer) for select in query.selects]
        order, index = (query.order, query.index) if len(frames) == 1 else ([], [])
        first, *others = (
            self._select(select, frame, order, index) for select, frame in zip(query.selects, frames, strict=True)
        )
        self._check_repeats(item.alias for item in query.selects[0].items)
        for select, other in zip(query.selects[1:], others, strict=True):
            if first.width is not None and other.width not in (None, first.width):
                self._report(
                    select.offset, problems.WIDTH, phrase("query.union_width", wanted=first.width, given=other.width)
                )
        result = _merged(first, others)
        closing = query.order + query.index + query.totals
        if closing or any(select.composed for select in query.selects):
            own, evaluator = result.table("ВЫБРАТЬ"), self._evaluator()
            bindings = [binding for frame in frames for binding in frame.bindings]
            frame = Frame(bindings, outer, own)
            for expression in closing:
                evaluator.type_of(expression, frame)
            for select, frame in zip(query.selects, frames, strict=True):
                for expression in select.composed:
                    evaluator.type_of(expression, Frame(frame.bindings, outer, own))
        return replace(result, open=True) if query.totals_aliases else result

    def _evaluator(self) -> Evaluator:
        return Evaluator(self._naming, self.problems.append, self._nested)

    def _frame(self, select: Select, outer: Frame | None) -> Frame:
        self._check_repeats(source.alias for source in select.sources)
        return Frame([self._bind(source, outer) for source in select.sources], outer)

    def _bind(self, source: Source, outer: Frame | None) -> Binding:
        written, derived = source.table, None
        label = source.alias.text if source.alias else written.text if isinstance(written, Path) else ""
        prefixes = [fold(label).split(".")]
        if isinstance(written, Query):
            # Only a query in ``В (…)`` sees the sources around it, and so does whatever it selects from.
            table = self._nested(written, outer).table(label)
        else:
            if isinstance(written, Path):
                derived = self._table(written)
                if source.alias is None and len(written.names) > 1:
                    prefixes.append([fold(written.names[-1])])
            table = apply_arguments(source, derived, self._evaluator(), self.problems.append)
        return Binding(label, prefixes, table, source, derived)

    def _table(self, path: Path) -> Derived | None:
        if (len(path.names) == 1 and fold(path.text) not in CONSTANTS) or fold(path.text) in self._temporary:
            table = self._temporary_table(path)
            return Derived(table) if table else None
        try:
            return self._naming.table(path) if len(path.names) > 1 or self._naming.schema else None
        except WrongNameError as error:
            self.problems.append(error.problem)
            return None

    def _temporary_table(self, path: Path) -> Table | None:
        key = fold(path.text)
        if key not in self._temporary:
            if self._all_parsed and not is_placeholder(path):
                self.outside_tables.append(path)
        elif self._temporary[key] is None:
            self._report(path.offset, problems.TEMPORARY_TABLE, phrase("query.dropped", name=path.text))
        return self._temporary.get(key)

    def _select(self, select: Select, frame: Frame, order: list[Expression], index: list[Expression]) -> Result:
        evaluator = self._evaluator()

        def walk(expressions: Iterable[Expression | None], clause: str = "") -> Uses:
            evaluator.uses, evaluator.aggregates = [], []
            for expression in filter(None, expressions):
                evaluator.type_of(expression, frame)
            for call in evaluator.aggregates[:1] if clause else ():
                self._report(call.offset, problems.MISPLACED, phrase("query.aggregate_misplaced", clause=clause))
            return evaluator.uses

        result = self._columns(select.items, frame, evaluator)
        clauses = Clauses(select, frame.bindings, evaluator.uses, aggregates=bool(evaluator.aggregates))
        clauses.joins = walk(select.joins, "ПО")
        clauses.where = walk([select.where], "ГДЕ")
        known = len(self.problems)
        clauses.groups = walk(select.groups or (), "СГРУППИРОВАТЬ ПО")
        groups_resolved = known == len(self.problems)
        grouped = set(select.groups or ())
        for reference, _ in clauses.groups:
            if reference.is_unlimited and reference.path in grouped:
                self.problems.append(operands.unlimited(reference.path))
        clauses.having = walk([select.having])
        if select.groups:
            clauses.order = self._closing_uses(order, frame, result)
        if result.width is not None:
            selected_only = index + order if select.distinct else index
            self.problems += review.unselected(clauses, self._closing_uses(selected_only, frame, result))
        if groups_resolved:
            self.problems += review.ungrouped(clauses)
        self.problems += review.filters_left_outside(clauses)
        self.problems += review.unguarded_nulls(clauses)
        return result

    def _closing_uses(self, expressions: list[Expression], frame: Frame, result: Result) -> Uses:
        """Wrong names in these are reported with the other closing clauses."""
        if not expressions or result.open:
            return []
        quiet = Evaluator(self._naming, lambda _: None, self._nested)
        closing = Frame(frame.bindings, frame.outer, result.table("ВЫБРАТЬ"))
        for path in expressions:
            if isinstance(path, Path):
                quiet.type_of(path, closing)
        return quiet.uses

    def _columns(self, items: list[Item], frame: Frame, evaluator: Evaluator) -> Result:
        columns: list[Field] = []
        starred = unnamed = False
        for item in items:
            expression = item.expression
            if isinstance(expression, Star):
                starred = True
                tables = self._starred(expression, frame)
                columns += [one for table in tables for one in table.listed()]
                unnamed |= len(tables) != 1 or tables[0].open or bool(tables[0].sections)
                continue
            known = len(evaluator.uses)
            of_type = evaluator.type_of(expression, frame)
            name = english = item.alias.text if item.alias else ""
            if not name and isinstance(expression, Path) and len(evaluator.uses) > known:
                name, english = _implied_names(evaluator.uses[-1][0].binding, expression, evaluator.uses[-1][0].keys)
                unnamed |= any(column.name == name for column in columns)
            is_section = isinstance(expression, Nested) or any(use.section for use, _ in evaluator.uses[known:])
            unnamed |= not name or name[0] == "#" or is_section
            columns.append(Field(name, english, of_type))
        return Result(columns, None if starred else len(items), unnamed)

    def _starred(self, star: Star, frame: Frame) -> list[Table]:
        if star.owner is None:
            return [binding.table for binding in frame.bindings]
        keys = fold(star.owner.text).split(".")
        tables = [binding.table for binding in frame.bindings if keys in binding.prefixes]
        if not tables and frame.bindings:
            self._evaluator().type_of(star.owner, frame)
        return tables

    def _check_repeats(self, aliases: Iterable[Path | None]) -> None:
        seen: set[str] = set()
        for alias in filter(None, aliases):
            key = fold(alias.text)
            if key in seen:
                self._report(
                    alias.offset, problems.DUPLICATE_ALIAS, phrase("query.duplicate_alias", name=alias.text), alias.text
                )
            seen.add(key)


def _implied_names(binding: Binding | None, path: Path, keys: tuple[str, ...]) -> tuple[str, str]:
    """The column names of a field without an alias. They are the names after the source, joined."""
    if binding is None or not keys:
        return "", ""
    if len(keys) > 1:
        joined = "".join(path.names[-len(keys) :])
        is_certain = fold(joined) == "".join(keys) and "ссылка" not in keys and not binding.table.open
        return (joined, joined) if is_certain else ("", "")
    known = binding.table.fields.get(keys[0])
    return (known.name, known.english) if known else (path.names[-1], path.names[-1])


def _merged(first: Result, others: list[Result]) -> Result:
    if not others:
        return first
    if any(len(other.columns) != len(first.columns) or other.width is None for other in others):
        return replace(first, columns=[replace(column, type=ANY) for column in first.columns])
    columns = [
        Field(column.name, column.english, united([column.type, *(other.columns[index].type for other in others)]))
        for index, column in enumerate(first.columns)
    ]
    return replace(first, columns=columns)
