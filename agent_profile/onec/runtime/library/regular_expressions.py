"""Searching by regular expressions. The platform's dialect is ICU's, to which ``regex`` is close."""

import re
from typing import TYPE_CHECKING

from agent_profile.onec.runtime.enumerations import EnumValue
from agent_profile.onec.runtime.errors import BslError, Unsupported, invalid_argument
from agent_profile.onec.runtime.global_context import function
from agent_profile.onec.runtime.library.arrays import Array
from agent_profile.onec.runtime.objects import PlatformObject, getter, method
from agent_profile.onec.runtime.values import Number

if TYPE_CHECKING:
    from regex import Match, Pattern

_ICU_ONLY = re.compile(r"\\Q(.*?)(?:\\E|\Z)|\\x\{([0-9A-Fa-f]{1,4})\}|\\.", re.DOTALL)
_END_ANCHORS = {r"\z": r"\Z", r"\Z": r"(?=\n?\Z)"}
_SUBSTITUTION = re.compile(r"\\(.)|\$(\d)|\$\{(\w+)\}|\$", re.DOTALL)


def _compiled(pattern: str, ignores_case: bool, is_multiline: bool) -> "Pattern[str]":
    import regex

    flags = regex.V1 | (regex.IGNORECASE if ignores_case else 0) | (regex.MULTILINE if is_multiline else 0)
    try:
        return regex.compile(_ICU_ONLY.sub(_translated, pattern), flags)
    except regex.error:
        raise BslError(f"Ошибка в регулярном выражении ({pattern})") from None


def _translated(found: re.Match[str]) -> str:
    if found[1] is not None:
        return re.escape(found[1])
    return f"\\u{found[2]:0>4}" if found[2] else _END_ANCHORS.get(found[0], found[0])


class _Span(PlatformObject):
    def __init__(self, found: "Match[str] | None", group: int = 0) -> None:
        self.found = found
        self._text = (found[group] if found else None) or ""
        self._start = found.start(group) + 1 if found else 0

    @getter("Значение")
    def text(self) -> str:
        return self._text

    @getter("Длина")
    def length(self) -> int:
        return len(self._text)

    @getter("НачальнаяПозиция")
    def start(self) -> int:
        return self._start


class FoundGroup(_Span, name="ГруппаРезультатаПоискаПоРегулярномуВыражению"):
    pass


class SearchResult(_Span, name="РезультатПоискаПоРегулярномуВыражению"):
    @method("ПолучитьГруппы")
    def groups(self) -> Array:
        count = len(self.found.groups()) if self.found else 0
        return Array(FoundGroup(self.found, group) for group in range(1, count + 1))


@function("СтрПодобнаПоРегулярномуВыражению")
def is_like(text: str, pattern: str, ignores_case: bool = False, is_multiline: bool = False) -> bool:
    return _compiled(pattern, ignores_case, is_multiline).fullmatch(text) is not None


@function("СтрНайтиВсеПоРегулярномуВыражению")
def find_all(text: str, pattern: str, ignores_case: bool = False, is_multiline: bool = False) -> Array:
    return Array(map(SearchResult, _compiled(pattern, ignores_case, is_multiline).finditer(text)))


@function("СтрНайтиПоРегулярномуВыражению")
def find(
    text: str,
    pattern: str,
    direction: EnumValue | None = None,
    start: Number | None = None,
    occurrence: Number = 1,
    ignores_case: bool = False,
    is_multiline: bool = False,
) -> SearchResult:
    if start is not None and text and not 1 <= start <= len(text):
        raise invalid_argument(4)
    if occurrence < 1:
        raise invalid_argument(5)
    is_backward = direction is not None and direction.name == "СКонца"
    if is_backward and start is not None:
        raise Unsupported("СтрНайтиПоРегулярномуВыражению с конца и с начальной позицией")
    matches = list(_compiled(pattern, ignores_case, is_multiline).finditer(text, int(start or 1) - 1))
    if int(occurrence) > len(matches):
        return SearchResult(None)
    return SearchResult(matches[-int(occurrence) if is_backward else int(occurrence) - 1])


@function("СтрЗаменитьПоРегулярномуВыражению")
def replace(text: str, pattern: str, template: str, ignores_case: bool = False, is_multiline: bool = False) -> str:
    def replacement(found: "Match[str]") -> str:
        return _SUBSTITUTION.sub(lambda mark: mark[1] or _group(found, mark[2] or mark[3] or ""), template)

    return _compiled(pattern, ignores_case, is_multiline).sub(replacement, text)


def _group(found: "Match[str]", name: str) -> str:
    try:
        return found[int(name) if name.isdigit() else name] or ""
    except IndexError:
        raise invalid_argument(3) from None
