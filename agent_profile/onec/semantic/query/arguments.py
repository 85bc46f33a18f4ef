"""Checks the arguments of a virtual table against its signature."""

from collections.abc import Callable

from agent_profile.core.catalogue import Phrase, phrase
from agent_profile.onec.semantic.query.evaluation import Evaluator
from agent_profile.onec.semantic.query.fields import Binding, Frame
from agent_profile.onec.semantic.query.tables import Table
from agent_profile.onec.semantic.query.virtual import COMPLEMENT, PERIODICITY, Derived
from agent_profile.onec.syntax.query import problems, words
from agent_profile.onec.syntax.query.problems import Problem, problem
from agent_profile.onec.syntax.query.tree import Expression, Literal, Operation, Path, Source, Typed

_UNKNOWN = Frame([Binding("", [], Table("", open=True))])


def apply_arguments(
    source: Source, derived: Derived | None, evaluator: Evaluator, report: Callable[[Problem], None]
) -> Table:
    """The table that the source stands for, given its arguments."""
    arguments = source.arguments or []
    if derived is None:
        for given in filter(None, arguments):
            evaluator.type_of(given, _UNKNOWN)
        return Table("", open=True)

    def wrong(offset: int, reason: Phrase) -> None:
        signature = f"{derived.table.name}({', '.join(derived.parameters)})" if derived.parameters else ""
        message = phrase("query.virtual_signature", reason=reason, signature=signature) if signature else reason
        report(problem(offset, problems.VIRTUAL_PARAMETERS, message))

    if len(arguments) > len(derived.parameters) and arguments != [None] and not derived.table.open:
        key = "query.too_many_parameters" if derived.parameters else "query.no_parameters"
        wrong(source.table.offset, phrase(key, given=len(arguments), table=derived.table.name))
        return derived.with_periodicity(None)
    periodicity: str | None = "Period"
    for position, (parameter, argument) in enumerate(zip(derived.parameters, arguments, strict=False), 1):
        if argument is None:
            continue
        if parameter in derived.conditions and not _is_periodicity(argument, derived.conditions[parameter]):
            evaluator.type_of(argument, Frame([Binding("", [], derived.conditions[parameter])], condition=parameter))
        elif reason := _misfit(parameter, position, argument, derived):
            wrong(argument.offset, reason)
            periodicity = None
        elif parameter == PERIODICITY:
            periodicity = words.PERIODICITIES.get(argument.text.lower()) if isinstance(argument, Path) else None
        elif parameter != COMPLEMENT:
            evaluator.type_of(argument, _UNKNOWN)
    composed = any(derived.parameters[at : at + 1] == (PERIODICITY,) for at, _ in source.composed)
    return derived.with_periodicity(None if composed else periodicity)


def _is_periodicity(argument: Expression, usable: Table) -> bool:
    name = argument.text.lower() if isinstance(argument, Path) else ""
    return name in words.PERIODICITIES and not usable.has(name) and not usable.open


def _misfit(parameter: str, position: int, argument: Expression, derived: Derived) -> Phrase | None:
    """Why the argument cannot stand for a parameter that is not a condition."""
    if parameter in (PERIODICITY, COMPLEMENT):
        known = words.PERIODICITIES if parameter == PERIODICITY else words.COMPLEMENTS
        if (isinstance(argument, Literal) and not argument.type) or (
            isinstance(argument, Path) and argument.text.lower() in known
        ):
            return None
        if not _is_condition(argument):
            choices = ", ".join(name.upper() for name in known if not name.isascii())
            return phrase("query.parameter_choices", position=position, parameter=parameter, choices=choices)
    if _is_condition(argument):
        wanted = derived.parameters.index("Условие") + 1 if "Условие" in derived.parameters else position
        return phrase("query.condition_misplaced", position=position, parameter=parameter, wanted=wanted)
    if isinstance(argument, Path):
        return phrase("query.parameter_not_field", position=position, parameter=parameter, name=argument.text)
    return None


def _is_condition(argument: Expression) -> bool:
    if isinstance(argument, Operation):
        return argument.operator not in ("+", "(")
    return isinstance(argument, Typed) and argument.operator == "REFS"
