"""``#Если`` evaluated for every place where a module is compiled.

A set of such places, the targets, is a bit mask.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from agent_profile.core.catalogue import Text, phrase
from agent_profile.onec.syntax.bsl.lexer import Tokens, tokenize
from agent_profile.onec.syntax.bsl.tree import Problem

THIN_CLIENT = 1
WEB_CLIENT = 2
MOBILE_CLIENT = 4
THICK_CLIENT = 8
SERVER = 16
EXTERNAL_CONNECTION = 32
ORDINARY_CLIENT = 64
MOBILE_APP_CLIENT = 128
MOBILE_APP_SERVER = 256
MOBILE_STANDALONE_SERVER = 512

MANAGED_CLIENTS = THIN_CLIENT | WEB_CLIENT | MOBILE_CLIENT | THICK_CLIENT | MOBILE_APP_CLIENT
CLIENTS = MANAGED_CLIENTS | ORDINARY_CLIENT
SERVERS = SERVER | MOBILE_APP_SERVER | MOBILE_STANDALONE_SERVER
EVERYWHERE = CLIENTS | SERVERS | EXTERNAL_CONNECTION

_SYMBOLS = {
    spelling.lower(): targets
    for spellings, targets in {
        "Клиент Client НаКлиенте AtClient": CLIENTS,
        "Сервер Server НаСервере AtServer": SERVERS,
        "ТонкийКлиент ThinClient": THIN_CLIENT,
        "ВебКлиент WebClient": WEB_CLIENT,
        "МобильныйКлиент MobileClient": MOBILE_CLIENT,
        "ТолстыйКлиентУправляемоеПриложение ThickClientManagedApplication": THICK_CLIENT,
        "ТолстыйКлиентОбычноеПриложение ThickClientOrdinaryApplication": ORDINARY_CLIENT,
        "ТолстыйКлиент ThickClient": THICK_CLIENT | ORDINARY_CLIENT,
        "ВнешнееСоединение ExternalConnection": EXTERNAL_CONNECTION,
        "МобильноеПриложениеКлиент MobileAppClient": MOBILE_APP_CLIENT,
        "МобильноеПриложениеСервер MobileAppServer": MOBILE_APP_SERVER,
        "МобильныйАвтономныйСервер MobileStandaloneServer": MOBILE_STANDALONE_SERVER,
    }.items()
    for spelling in spellings.split()
}
_WORDS = {"область": "Region", "region": "Region", "конецобласти": "EndRegion", "endregion": "EndRegion"}
_MAX_CONDITION_TOKENS = 200


@dataclass(frozen=True)
class Directive:
    """``kind`` is If, ElsIf, Else, EndIf, Region, EndRegion, or empty for an unknown word."""

    kind: str
    targets: int = EVERYWHERE
    complaint: Text | None = None
    unknown_symbol: str | None = None


@lru_cache(maxsize=4096)
def read_directive(line: str) -> Directive:
    tokens = tokenize(line, line.index("#") + 1)
    kinds, texts = tokens.kinds, tokens.texts
    kind = _WORDS.get(texts[0].lower(), kinds[0])
    if kind in ("If", "ElsIf"):
        condition = _Condition(tokens)
        targets = condition.read()
        if targets is None:
            return Directive(kind, complaint=phrase("syntax.bad_condition"))
        return Directive(kind, targets, unknown_symbol=condition.unknown_symbol)
    if kind == "Region":
        named = len(texts) > 2 and texts[1].isidentifier() and kinds[2] in ("end", ";")
        return Directive(kind, complaint=None if named else phrase("syntax.bad_region"))
    if kind in ("Else", "EndIf", "EndRegion"):
        return Directive(kind)
    return Directive("", complaint=phrase("syntax.unknown_directive", word=texts[0]))


def targets_under(conditions: Sequence[Sequence[str]]) -> int:
    """Where a method is compiled, given ``outline.Method.conditions``."""
    targets = EVERYWHERE
    for *earlier, own in conditions:
        for line in earlier:
            targets &= ~read_directive(line).targets
        targets &= read_directive(own).targets
    return targets


class _Condition:
    def __init__(self, tokens: Tokens) -> None:
        self.kinds, self.texts = tokens.kinds, tokens.texts
        self.index = 1
        self.valid = len(self.kinds) < _MAX_CONDITION_TOKENS
        self.unknown_symbol: str | None = None

    def read(self) -> int | None:
        targets = self._any() if self.valid else 0
        return targets if self.valid and self._take("Then") else None

    def _take(self, kind: str) -> bool:
        found = self.kinds[self.index] == kind
        self.index += found
        return found

    def _any(self) -> int:
        targets = self._all()
        while self._take("Or"):
            targets |= self._all()
        return targets

    def _all(self) -> int:
        targets = self._one()
        while self._take("And"):
            targets &= self._one()
        return targets

    def _one(self) -> int:
        if self._take("Not"):
            return EVERYWHERE & ~self._one()
        if self._take("("):
            targets = self._any()
            self.valid &= self._take(")")
            return targets
        symbol = self.texts[self.index]
        self.valid &= self._take("name")
        if symbol.lower() not in _SYMBOLS:
            self.unknown_symbol = symbol
        return _SYMBOLS.get(symbol.lower(), 0)


@dataclass
class _Open:
    at: int
    outer: int
    remaining: int
    has_else: bool = False


def _directives(tokens: Tokens) -> Iterator[int]:
    index = -1
    with suppress(ValueError):
        while True:
            yield (index := tokens.kinds.index("directive", index + 1))


class Preprocessor:
    """Splits tokens at the preprocessor lines, and puts together what each target compiles."""

    def __init__(self, tokens: Tokens, targets: int) -> None:
        self.problems: list[Problem] = []
        self._tokens = tokens
        self._targets = self._active = targets
        self._conditions: list[_Open] = []
        self._regions: list[int] = []
        self._segments: list[tuple[int, int, int]] = []
        start = 0
        for index in _directives(tokens):
            self._segments.append((start, index, self._active))
            self._follow(read_directive(tokens.texts[index]), tokens.starts[index])
            start = index + 1
        last = len(tokens.kinds) - 1
        self._segments += [(start, last, self._active), (last, last + 1, targets)]
        for condition in self._conditions:
            self._complain(condition.at, phrase("syntax.directive_not_closed", opener="#Если", closer="#КонецЕсли"))
        for at in self._regions:
            self._complain(at, phrase("syntax.directive_not_closed", opener="#Область", closer="#КонецОбласти"))

    def variants(self) -> Iterator[tuple[int, Tokens]]:
        """Each different token sequence once, with the targets that compile it."""
        groups = [self._targets]
        for mask in {mask for start, end, mask in self._segments if start < end}:
            groups = [part for group in groups for part in (group & mask, group & ~mask) if part]
        for group in sorted(groups):
            variant = Tokens([], [], [])
            for start, end, mask in self._segments:
                if mask & group:
                    variant.kinds.extend(self._tokens.kinds[start:end])
                    variant.texts.extend(self._tokens.texts[start:end])
                    variant.starts.extend(self._tokens.starts[start:end])
            yield group, variant

    def _complain(self, at: int, message: Text) -> None:
        self.problems.append(Problem(at, "preprocessor", message))

    def _follow(self, directive: Directive, at: int) -> None:
        if directive.complaint:
            self._complain(at, directive.complaint)
        elif directive.unknown_symbol:
            message = phrase("syntax.unknown_symbol", symbol=directive.unknown_symbol)
            self.problems.append(Problem(at, "preprocessor-symbol", message))
        match directive.kind:
            case "Region":
                self._regions.append(at)
            case "EndRegion" if self._regions:
                self._regions.pop()
            case "EndRegion":
                self._complain(at, phrase("syntax.directive_not_opened", opener="#Область"))
            case "If":
                self._conditions.append(_Open(at, self._active, self._active & ~directive.targets))
                self._active &= directive.targets
            case "ElsIf" | "Else" if self._conditions and not self._conditions[-1].has_else:
                condition = self._conditions[-1]
                self._active = condition.remaining & directive.targets
                condition.remaining &= ~directive.targets
                condition.has_else = directive.kind == "Else"
            case "EndIf" if self._conditions:
                self._active = self._conditions.pop().outer
            case "ElsIf" | "Else" | "EndIf":
                self._complain(at, phrase("syntax.directive_not_opened", opener="#Если"))
