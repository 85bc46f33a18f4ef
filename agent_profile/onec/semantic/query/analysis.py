"""The entry point: everything that is known about one query text."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.onec.metadata.scope import Scope
from agent_profile.onec.schema.types import TypeDescription
from agent_profile.onec.semantic.query.evaluation import Result
from agent_profile.onec.semantic.query.naming import Naming, WrongNameError
from agent_profile.onec.semantic.query.resolver import Resolver
from agent_profile.onec.semantic.query.schema import Schema
from agent_profile.onec.semantic.query.templates import certain_in_template
from agent_profile.onec.semantic.query.virtual import Derived
from agent_profile.onec.syntax.query import problems
from agent_profile.onec.syntax.query.parser import parse
from agent_profile.onec.syntax.query.problems import Problem, offering, problem
from agent_profile.onec.syntax.query.tree import Drop, Path

__all__ = ["Analysis", "Column", "Problem", "QueryChecker", "looks_like_query", "may_be_sql"]

_START = re.compile(r"(?:\s++|//[^\n]*+)*+(?:(ВЫБРАТЬ|SELECT)|УНИЧТОЖИТЬ|DROP)\s", re.IGNORECASE)
_BODY = re.compile(r"\s(?:ИЗ|FROM)\s+(?:[&#(]|\w+\.\w)|\s(?:КАК|AS|ПОМЕСТИТЬ|INTO)\s|\w\.\w|&\w|\n", re.IGNORECASE)
_ONLY_1C = re.compile(
    r"&[^\W\d]|\sINTO\s|\s(?:ИЗ|КАК|ГДЕ)\s|\b(?:Справочник|Документ|Регистр|Перечислени|Catalog|Document|Enum|Constant"
    r"|ChartOf|ChartsOf|ExchangePlan|BusinessProcess|Task|(?:Information|Accumulation|Accounting|Calculation)Register)\w*\.",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Column:
    """``english`` differs from ``name`` only for a standard field selected without an alias."""

    name: str
    types: tuple[str, ...]
    english: str = ""


@dataclass(frozen=True, slots=True)
class Analysis:
    problems: list[Problem]
    parameters: dict[str, int]
    """Where each parameter is first used outside ``{…}``."""
    batch: list[tuple[Column, ...] | None]
    """The columns of each statement; None where they are not all known."""
    columns: tuple[Column, ...] | None
    outside_tables: list[Path]
    """Temporary tables that the text reads and does not create."""
    parsed: bool
    """False after a syntax error, and for a text that is nested too deeply to be checked."""


def may_be_sql(text: str) -> bool:
    """Whether it has nothing that only a 1C query has. Modules also hold texts for ADO and WMI."""
    has_postgres_cast = "::" in text
    return text.lstrip()[:1] in ("S", "s", "D", "d") and (has_postgres_cast or not _ONLY_1C.search(text))


def looks_like_query(text: str) -> bool:
    start = _START.match(text)
    return start is not None and (start[0].isupper() or _BODY.search(text, start.end()) is not None)


class QueryChecker:
    """Keeps the tables it has read, so make one for each snapshot. Without a scope it checks no metadata names."""

    def __init__(self, scope: Scope | None) -> None:
        self._naming = Naming(Schema(scope) if scope else None)
        self._analyse = lru_cache(maxsize=512)(self._analyse_anew)
        self._types = lru_cache(maxsize=2048)(self._spell_types)

    def analyse(self, text: str, whole: bool = True, module: str = "") -> Analysis:
        """``whole`` says that the text runs as it stands. Otherwise the code of ``module`` may change it first."""
        analysis = self._analyse(text)
        if whole:
            return analysis
        certain = list(certain_in_template(analysis.problems, text, module))
        return replace(analysis, problems=certain, batch=[None] * len(analysis.batch), columns=None, outside_tables=[])

    def describe(self, name: str) -> tuple[Derived, list[str]]:
        """A table by its dotted name, and the names of the tables under it."""
        path = Path(0, name.split("."))
        try:
            derived = self._naming.table(path)
        except WrongNameError as error:
            raise UserError(error.problem.message) from error
        if derived is None:
            raise UserError(phrase("reference.needs_metadata", name=name))
        return derived, self._naming.tables_under(path)

    def missing_tables(self, analysis: Analysis) -> list[Problem]:
        """The further problems of a query that is known to run without a manager of temporary tables."""
        return [
            problem(
                path.offset,
                problems.UNKNOWN_TABLE,
                offering(phrase("query.no_temporary_table", name=path.text), self._naming.similar_tables(path.text)),
                path.text,
            )
            for path in analysis.outside_tables
        ]

    def _analyse_anew(self, text: str) -> Analysis:
        batch = parse(text)
        resolver = Resolver(self._naming)
        results = [self._columns(resolver.statement(statement)) for statement in batch.statements]
        found = sorted({*batch.problems, *resolver.problems}, key=lambda one: (one.offset, one.code))
        returned = [result for result, one in zip(results, batch.statements, strict=True) if not isinstance(one, Drop)]
        columns, parsed = returned[-1] if returned else None, None not in batch.statements
        return Analysis(found, batch.parameters, results, columns, resolver.outside_tables, parsed)

    def _columns(self, result: Result | None) -> tuple[Column, ...] | None:
        if result is None or result.open:
            return None
        return tuple(Column(field.name, self._types(field.type), field.english) for field in result.columns)

    def _spell_types(self, description: TypeDescription) -> tuple[str, ...]:
        schema = self._naming.schema
        entries = (schema.scope.expand(description) if schema else description).entries
        return () if any(entry.is_set for entry in entries) else tuple(entry.russian for entry in entries)
