"""Operands whose types the operation refuses. Only a value with exactly one known type is judged."""

from collections.abc import Sequence

from agent_profile.core.catalogue import Phrase, phrase
from agent_profile.host.paths import fold
from agent_profile.onec.findings import Severity
from agent_profile.onec.schema.types import TypeDescription
from agent_profile.onec.syntax.query import problems
from agent_profile.onec.syntax.query.problems import Problem, problem
from agent_profile.onec.syntax.query.tree import Expression, Literal, Operation, Path, Typed

_PRIMITIVES = frozenset({"String", "Number", "Date", "Boolean"})
_ORDERING = frozenset({"<", ">", "<=", ">=", "BETWEEN"})
COMPARISONS = _ORDERING | {"=", "<>"}


def _stem(of_type: TypeDescription) -> str:
    return of_type.entries[0].stem if len(of_type.entries) == 1 and not of_type.entries[0].is_set else ""


def _differ(one: TypeDescription, other: TypeDescription) -> bool:
    if not all(stem in _PRIMITIVES or stem.endswith("Ref") for stem in (_stem(one), _stem(other))):
        return False
    return one.entries != other.entries and fold(one.entries[0].russian) != fold(other.entries[0].russian)


def _mismatch(node: Expression, message: Phrase) -> Problem:
    return problem(node.offset, problems.OPERAND_TYPES, message, node.text if isinstance(node, Path) else "")


def in_arithmetic(node: Operation, types: Sequence[TypeDescription]) -> Problem | None:
    """The query language converts nothing: it adds numbers to numbers and strings to strings."""
    stems = [_stem(one) for one in types]
    if "Date" in stems and len(stems) > 1:
        return _mismatch(node.operands[stems.index("Date")], phrase("query.date_arithmetic"))
    if "String" in stems and "Number" in stems:
        return _mismatch(node.operands[stems.index("Number")], phrase("query.string_and_number"))
    return None


def in_sum(name: str, argument: Expression, of_type: TypeDescription) -> Problem | None:
    stem = _stem(of_type)
    if stem in ("String", "Date", "Boolean") or stem.endswith("Ref"):
        return _mismatch(argument, phrase("query.not_summed", name=name, type=str(of_type)))
    return None


def in_comparison(node: Operation, types: Sequence[TypeDescription]) -> Problem | None:
    """A field against a constant of another type: a date or a reference written as a string, for one."""
    field, literal = node.operands[:2]
    if not isinstance(field, Path) or not (
        isinstance(literal, Literal) or (isinstance(literal, Typed) and not literal.operand)
    ):
        return None
    if _stem(types[1]) == "Null":
        return Problem(literal.offset, "warning", problems.OPERAND_TYPES, phrase("query.equals_null", name=field.text))
    if not _differ(types[0], types[1]):
        return None
    message = phrase("query.incomparable", name=field.text, type=str(types[0]), other=types[1].entries[0].russian)
    # Values of different types are simply unequal, but they have no order.
    severity: Severity = "error" if node.operator in _ORDERING else "warning"
    return Problem(literal.offset, severity, problems.OPERAND_TYPES, message, field.text)


def in_narrowing(node: Typed, given: TypeDescription, wanted: TypeDescription) -> Problem | None:
    """``ВЫРАЗИТЬ`` and ``ССЫЛКА`` choose among the types that a field has; they convert nothing."""
    if not isinstance(node.operand, Path) or not _differ(given, wanted):
        return None
    has, asked = given.entries[0].russian, wanted.entries[0].russian
    key = "query.never_string" if _stem(wanted) == "String" else "query.never_of_type"
    return _mismatch(node.operand, phrase(key, name=node.operand.text, type=has, other=asked))


def unlimited(path: Path) -> Problem:
    return _mismatch(path, phrase("query.unlimited_string", name=path.text))
