"""Keys, columns, fields and parts of templates that the value is known not to have."""

import re
from collections.abc import Iterable

from agent_profile.core.catalogue import phrase
from agent_profile.onec.checks.code.reporting import MethodReport
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.semantic.bsl.observer import Site
from agent_profile.onec.semantic.bsl.shapes import Shape
from agent_profile.onec.semantic.bsl.templates import Sheet
from agent_profile.onec.semantic.bsl.values import Type, Value
from agent_profile.onec.syntax.bsl import tree
from agent_profile.onec.syntax.bsl.lexer import NAME

_IS_NAME = re.compile(NAME).fullmatch
OF_BALANCES = frozenset({"Остатки", "ДобавитьПриход", "ДобавитьРасход"})


def named(check: MethodReport, at: int, name: str) -> None:
    """The key of a structure and the name of a column are identifiers."""
    if name and not _IS_NAME(name):
        check.report(at, "argument-type", phrase("code.not_a_name", name=name[:60]))


def missing(check: MethodReport, owner: Value, shape: Shape, step: tree.Member) -> None:
    code = "doubtful-name" if shape.read_flags else "unknown-member"

    def require() -> None:
        if shape.open or step.key in shape.keys:
            return
        hint = check.similar_or_all(step.name, (key.name for key in shape.keys.values()))
        if shape.from_query:
            check.report(
                step.start, "query-column-not-selected", phrase("code.not_selected", name=step.name, hint=hint)
            )
        else:
            message = phrase("code.no_property", name=step.name, owner=owner.family, hint=hint)
            check.report(step.start, code, message)

    if not check.frame.guards:
        check.when_settled(shape, require)


def missing_in_template(
    check: MethodReport, sheet: Sheet, at: int, name: str, known: Iterable[str], is_area: bool
) -> None:
    """Other code seldom adds to a template, so after it has had one a mistake is still worth a warning."""

    def require() -> None:
        if not sheet.is_altered:
            key = "code.no_area" if is_area else "code.no_template_parameter"
            message = phrase(key, name=name, owner=sheet.label, hint=check.similar_or_all(name, known))
            check.report(at, "doubtful-name" if sheet.open else "unknown-member", message)

    if not check.frame.guards:
        check.when_settled(sheet, require)


def missing_field(check: MethodReport, at: int, register: MetaObject, name: str) -> None:
    hint = phrase("code.there_are", names=", ".join(dimension.name for dimension in register.dimensions) or "—")
    check.report(at, "unknown-member", phrase("code.no_object", name=name, owner=register.russian_name, hint=hint))


def balances(check: MethodReport, owner: Type, site: Site) -> None:
    register = owner.subject if owner.family.startswith("РегистрНакопления") else None
    if register and register.text("RegisterType") == "Turnovers":
        hint = phrase("code.no_balances")
        check.report(
            site.start, "unknown-member", phrase("code.no_method", name=site.name, owner=str(owner), hint=hint)
        )
