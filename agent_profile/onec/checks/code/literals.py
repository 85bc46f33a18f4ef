"""Strings written in a call that the platform refuses for what they say."""

import re

from agent_profile.core.catalogue import phrase
from agent_profile.onec.checks.code.calls import Site
from agent_profile.onec.checks.code.frame import Frame
from agent_profile.onec.syntax.bsl import tree
from agent_profile.onec.syntax.bsl.lexer import NAME, string_value

_IS_NAME = re.compile(NAME).fullmatch
_PLACE = re.compile(r"%%|%\(?(10|[1-9])")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?!\d)")


def require_name(frame: Frame, at: int, text: str) -> None:
    """The key of a structure and the name of a column are identifiers."""
    if text and not _IS_NAME(text):
        frame.report(at, "argument-type", phrase("code.not_a_name", name=text[:60]))


def check_template(frame: Frame, site: Site) -> None:
    """``СтрШаблон`` refuses a value for which its text has no place."""
    text = _written(site.arguments[0]) if site.arguments else None
    if text is None:
        return
    places = max((int(number) for number in _PLACE.findall(text) if number), default=0)
    given = max(position for position, argument in enumerate(site.arguments) if argument)
    if given != places and len(site.arguments) - 1 != places:
        message = phrase("code.template_values", name=site.name, places=places, given=given)
        frame.report(site.at, "argument-count", message, "error" if given > places else "warning")


def _written(argument: tree.Expression | None) -> str | None:
    match argument:
        case tree.Literal(kind="string", text=text):
            return string_value(text)
        case tree.Call(key="нстр" | "nstr", arguments=[translations]):
            return _written(translations)
    return None


def check_date(frame: Frame, site: Site) -> None:
    text = site.text(0) if len(site.arguments) == 1 else None
    if text and _ISO_DATE.match(text):
        frame.report(site.place(0), "argument-type", phrase("code.date_text", text=text[:30]))


CHECKS = {"СтрШаблон": check_template, "Дата": check_date}
