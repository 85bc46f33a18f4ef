"""What a BSL module contributes to the index."""

import re
import unicodedata

from agent_profile.onec.index.code_links import Linker
from agent_profile.onec.index.facts import Facts, Kind, Symbol
from agent_profile.onec.index.spellings import Spellings
from agent_profile.onec.syntax.bsl.lexer import apply_change_markers
from agent_profile.onec.syntax.bsl.outline import Method, outline

SUMMARY_LENGTH = 400

_SECTION = re.compile(
    r"//[ \t]*+(?:Параметры|Возвращаемое значение|Примеры?|Parameters|Returns|Return value|Example)\s*:"
)
_RETURNS = re.compile(r"(?:Возвращаемое значение|Returns|Return value)\s*:")
_SLASHES = re.compile(r"\n[\s\ufeff]*+//")
_PUBLIC_REGIONS = frozenset({"программныйинтерфейс", "public"})
_HOOKS = ("переопределяемый", "overridable")
_NOT_FOR_CALLING = ("устарел", "deprecated", "см. ", "see ")


def module_facts(text: str, module: str, known: Spellings, *, in_extension: bool) -> Facts:
    if "\u0306" in text or "\u0308" in text:  # Decomposed й or ё.
        text = unicodedata.normalize("NFC", text)
    if in_extension:
        text = apply_change_markers(text)
    methods = outline(text)
    facts = Facts([_symbol(method, module) for method in methods])
    Linker(facts, text, methods, module, known).run()
    return facts


def _symbol(method: Method, module: str) -> Symbol:
    summary = _summary(method.comment) if method.comment else ""
    interceptor = method.interceptor
    return Symbol(
        Kind.METHOD,
        method.name,
        method.line,
        "",
        method.signature,
        summary,
        method.last_line,
        int(method.export),
        " ".join(method.directives),
        interceptor.kind if interceptor else "",
        interceptor.target if interceptor else "",
        0,
        _standing(method, module, summary),
    )


def _summary(comment: str) -> str:
    section = _SECTION.search(comment)
    opening = _one_line(comment[: section.start()] if section else comment)
    if not opening and (returns := _RETURNS.search(comment)):
        opening = _one_line(comment[returns.end() :])
    return opening[:SUMMARY_LENGTH].strip("/ ")


def _one_line(comment: str) -> str:
    return " ".join(_SLASHES.sub(" ", "\n" + comment[: SUMMARY_LENGTH * 3]).split())


def _standing(method: Method, module: str, summary: str) -> int:
    """A library's public interface first, other exports of shared modules next, private methods last."""
    if not method.export:
        return 3
    if not (module.startswith("commonmodule.") or module.endswith(".managermodule")):
        return 2
    if module.endswith(_HOOKS) or summary[:10].lower().startswith(_NOT_FOR_CALLING):
        return 2
    return 0 if method.regions and method.regions[0].lower() in _PUBLIC_REGIONS else 1
