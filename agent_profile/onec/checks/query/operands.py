"""Operands whose types the operation refuses. Only a value with exactly one known type is judged."""

from collections.abc import Iterable, Iterator

from agent_profile.core.catalogue import Phrase, phrase
from agent_profile.host.paths import fold
from agent_profile.onec.findings import Severity
from agent_profile.onec.schema.types import TypeDescription
from agent_profile.onec.semantic.query.resolution import Resolution
from agent_profile.onec.semantic.query.tables import ANY
from agent_profile.onec.syntax.query import problems, tree
from agent_profile.onec.syntax.query.problems import Problem, problem
from agent_profile.onec.syntax.query.tree import Expression, Path, unbracketed

_PRIMITIVES = frozenset({"String", "Number", "Date", "Boolean"})
_CONSTANTS = (tree.Literal, tree.PredefinedValue, tree.TypeLiteral)


def check(resolution: Resolution) -> Iterator[Problem]:
    for node in resolution.types:
        found = None
        if type(node) is tree.Comparison:
            yield from _unlimited_strings((node.left, node.right), resolution)
            found = _in_comparison(node.left, node.right, node.operator not in ("=", "<>"), resolution)
        elif type(node) is tree.Between:
            yield from _unlimited_strings((node.operand, node.low, node.high), resolution)
            found = _in_comparison(node.operand, node.low, True, resolution)
        elif type(node) is tree.Arithmetic:
            found = _in_arithmetic(node, resolution)
        elif type(node) is tree.Call:
            found = _in_sum(node, resolution)
        if found:
            yield found
    for narrowing, wanted in resolution.named_types.items():
        if found := _in_narrowing(unbracketed(narrowing.operand), wanted, resolution):
            yield found
    for resolved in resolution.selects:
        if resolved.select.group:
            yield from _unlimited_strings(resolved.select.group.expressions, resolution)


def _stem(of_type: TypeDescription | None) -> str:
    if of_type is None or len(of_type.entries) != 1 or of_type.entries[0].is_set:
        return ""
    return of_type.entries[0].stem


def _differ(first: TypeDescription, second: TypeDescription) -> bool:
    if first.entries == second.entries:
        return False
    if not all(stem in _PRIMITIVES or stem.endswith("Ref") for stem in (_stem(first), _stem(second))):
        return False
    return fold(first.entries[0].russian) != fold(second.entries[0].russian)


def _mismatch(operand: Expression, message: Phrase) -> Problem:
    node = unbracketed(operand)
    return problem(node.start, problems.OPERAND_TYPES, message, node.text if isinstance(node, Path) else "")


def _in_arithmetic(node: tree.Arithmetic, resolution: Resolution) -> Problem | None:
    """The query language converts nothing: it adds numbers to numbers and strings to strings."""
    operands = [
        factor for term in node.operands for factor in (term.operands if isinstance(term, tree.Arithmetic) else [term])
    ]
    stems = [_stem(resolution.type_of(operand)) for operand in operands]
    if "Date" in stems:
        return _mismatch(operands[stems.index("Date")], phrase("query.date_arithmetic"))
    if "String" in stems and "Number" in stems:
        return _mismatch(operands[stems.index("Number")], phrase("query.string_and_number"))
    return None


def _in_sum(node: tree.Call, resolution: Resolution) -> Problem | None:
    if node.function is None or node.function.english not in ("SUM", "AVG") or not node.arguments:
        return None
    of_type = resolution.type_of(node.arguments[0])
    stem = _stem(of_type)
    if stem in ("String", "Date", "Boolean") or stem.endswith("Ref"):
        return _mismatch(node.arguments[0], phrase("query.not_summed", name=node.function.russian, type=str(of_type)))
    return None


def _in_comparison(left: Expression, right: Expression, ordering: bool, resolution: Resolution) -> Problem | None:
    """A field against a constant of another type: a date or a reference written as a string, for one."""
    field, constant = unbracketed(left), unbracketed(right)
    if not isinstance(field, Path) or not isinstance(constant, _CONSTANTS):
        return None
    own, other = resolution.type_of(field) or ANY, resolution.type_of(constant) or ANY
    if _stem(other) == "Null":
        return Problem(constant.start, "warning", problems.OPERAND_TYPES, phrase("query.equals_null", name=field.text))
    if not _differ(own, other):
        return None
    message = phrase("query.incomparable", name=field.text, type=str(own), other=other.entries[0].russian)
    # Values of different types are simply unequal, but they have no order.
    severity: Severity = "error" if ordering else "warning"
    return Problem(constant.start, severity, problems.OPERAND_TYPES, message, field.text)


def _in_narrowing(operand: Expression, wanted: TypeDescription, resolution: Resolution) -> Problem | None:
    """``ВЫРАЗИТЬ`` and ``ССЫЛКА`` choose among the types that a field has; they convert nothing."""
    given = resolution.type_of(operand) or ANY
    if not isinstance(operand, Path) or not _differ(given, wanted):
        return None
    has, asked = given.entries[0].russian, wanted.entries[0].russian
    key = "query.never_string" if _stem(wanted) == "String" else "query.never_of_type"
    return _mismatch(operand, phrase(key, name=operand.text, type=has, other=asked))


def _unlimited_strings(operands: Iterable[Expression], resolution: Resolution) -> list[Problem]:
    found = []
    for operand in map(unbracketed, operands):
        reference = resolution.references.get(operand) if type(operand) is Path else None
        if reference and reference.is_unlimited:
            found.append(_mismatch(operand, phrase("query.unlimited_string", name=reference.path.text)))
    return found
