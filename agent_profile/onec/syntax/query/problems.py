"""What can be wrong with a query."""

from collections.abc import Iterable
from dataclasses import dataclass

from agent_profile.core.catalogue import Phrase, phrase
from agent_profile.core.similar_names import closest
from agent_profile.onec.findings import Severity

SYNTAX = "query-syntax"
SQL_HABIT = "query-sql-habit"
RESERVED_ALIAS = "query-reserved-alias"
FUNCTION = "query-function"
UNKNOWN_TABLE = "query-unknown-table"
UNKNOWN_FIELD = "query-unknown-field"
UNKNOWN_ALIAS = "query-unknown-alias"
UNKNOWN_VALUE = "query-unknown-value"
UNKNOWN_TYPE = "query-unknown-type"
AMBIGUOUS_FIELD = "query-ambiguous-field"
DUPLICATE_ALIAS = "query-duplicate-alias"
VIRTUAL_PARAMETERS = "query-virtual-table-parameters"
VIRTUAL_CONDITION = "query-virtual-table-condition"
NOT_GROUPED = "query-not-grouped"
MISPLACED = "query-misplaced-clause"
WIDTH = "query-column-count"
TEMPORARY_TABLE = "query-temporary-table"
OPERAND_TYPES = "query-operand-types"
FILTER_IN_WHERE = "query-filter-outside-virtual-table"
JOIN_WITHOUT_ISNULL = "query-join-without-isnull"

WARNINGS = (FILTER_IN_WHERE, JOIN_WITHOUT_ISNULL)
ERRORS = (
    SYNTAX,
    SQL_HABIT,
    RESERVED_ALIAS,
    FUNCTION,
    UNKNOWN_TABLE,
    UNKNOWN_FIELD,
    UNKNOWN_ALIAS,
    UNKNOWN_VALUE,
    UNKNOWN_TYPE,
    AMBIGUOUS_FIELD,
    DUPLICATE_ALIAS,
    VIRTUAL_PARAMETERS,
    VIRTUAL_CONDITION,
    NOT_GROUPED,
    MISPLACED,
    WIDTH,
    TEMPORARY_TABLE,
    OPERAND_TYPES,
)


@dataclass(frozen=True, slots=True)
class Problem:
    """``subject`` is the dotted name at fault, if there is one. Code may replace it before the query runs."""

    offset: int
    severity: Severity
    code: str
    message: Phrase
    subject: str = ""


def problem(offset: int, code: str, message: Phrase, subject: str = "") -> Problem:
    return Problem(offset, severity(code), code, message, subject)


def severity(code: str) -> Severity:
    return "warning" if code in WARNINGS else "error"


def suggesting(message: Phrase, word: str, candidates: Iterable[str]) -> Phrase:
    return offering(message, closest(word, candidates))


def offering(message: Phrase, names: list[str]) -> Phrase:
    return phrase("query.did_you_mean", message=message, names=", ".join(names)) if names else message
