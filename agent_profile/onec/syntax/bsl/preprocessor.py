"""``#Если`` evaluated for every place where a module is compiled. Those places are its targets."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from agent_profile.core.catalogue import Text, phrase
from agent_profile.onec.schema.contexts import Context
from agent_profile.onec.syntax.bsl.lexer import Tokens, change_markers, tokenize
from agent_profile.onec.syntax.bsl.tree import PreprocessorBlock, Problem

_SYMBOLS = {
    spelling.lower(): targets
    for spellings, targets in {
        "Клиент Client НаКлиенте AtClient": Context.CLIENTS,
        "Сервер Server НаСервере AtServer": Context.SERVERS,
        "ТонкийКлиент ThinClient": Context.THIN_CLIENT,
        "ВебКлиент WebClient": Context.WEB_CLIENT,
        "МобильныйКлиент MobileClient": Context.MOBILE_CLIENT,
        "ТолстыйКлиентУправляемоеПриложение ThickClientManagedApplication": Context.THICK_CLIENT,
        "ТолстыйКлиентОбычноеПриложение ThickClientOrdinaryApplication": Context.ORDINARY_CLIENT,
        "ТолстыйКлиент ThickClient": Context.THICK_CLIENT | Context.ORDINARY_CLIENT,
        "ВнешнееСоединение ExternalConnection": Context.EXTERNAL_CONNECTION,
        "МобильноеПриложениеКлиент MobileAppClient": Context.MOBILE_APP_CLIENT,
        "МобильноеПриложениеСервер MobileAppServer": Context.MOBILE_APP_SERVER,
        "МобильныйАвтономныйСервер MobileStandaloneServer": Context.MOBILE_STANDALONE_SERVER,
    }.items()
    for spelling in spellings.split()
}
_WORDS = {"область": "Region", "region": "Region", "конецобласти": "EndRegion", "endregion": "EndRegion"}
_MAX_CONDITION_TOKENS = 200


@dataclass(frozen=True)
class _Line:
    """A preprocessor line. ``kind`` is If, ElsIf, Else, EndIf, Region, EndRegion, or empty for an unknown word."""

    kind: str
    targets: Context = Context.ALL
    complaint: Text | None = None
    unknown_symbol: str | None = None


@lru_cache(maxsize=4096)
def _read_line(line: str) -> _Line:
    tokens = tokenize(line, line.index("#") + 1)
    kinds, texts = tokens.kinds, tokens.texts
    kind = _WORDS.get(texts[0].lower(), kinds[0])
    if kind in ("If", "ElsIf"):
        condition = _Condition(tokens)
        targets = condition.read()
        if targets is None:
            return _Line(kind, complaint=phrase("syntax.bad_condition"))
        return _Line(kind, targets, unknown_symbol=condition.unknown_symbol)
    if kind == "Region":
        named = len(texts) > 2 and texts[1].isidentifier() and kinds[2] in ("end", ";")
        return _Line(kind, complaint=None if named else phrase("syntax.bad_region"))
    if kind in ("Else", "EndIf", "EndRegion"):
        return _Line(kind)
    return _Line("", complaint=phrase("syntax.unknown_directive", word=texts[0]))


def targets_under(conditions: Sequence[Sequence[str]]) -> Context:
    """Where a method is compiled, given ``outline.Method.conditions``."""
    targets = Context.ALL
    for *earlier, own in conditions:
        for line in earlier:
            targets &= ~_read_line(line).targets
        targets &= _read_line(own).targets
    return targets


class _Condition:
    def __init__(self, tokens: Tokens) -> None:
        self.kinds, self.texts = tokens.kinds, tokens.texts
        self.index = 1
        self.valid = len(self.kinds) < _MAX_CONDITION_TOKENS
        self.unknown_symbol: str | None = None

    def read(self) -> Context | None:
        targets = self._any() if self.valid else Context.NOWHERE
        return targets if self.valid and self._take("Then") else None

    def _take(self, kind: str) -> bool:
        found = self.kinds[self.index] == kind
        if found:
            self.index += 1
        return found

    def _any(self) -> Context:
        targets = self._all()
        while self._take("Or"):
            targets |= self._all()
        return targets

    def _all(self) -> Context:
        targets = self._one()
        while self._take("And"):
            targets &= self._one()
        return targets

    def _one(self) -> Context:
        if self._take("Not"):
            return ~self._one()
        if self._take("("):
            targets = self._any()
            self.valid &= self._take(")")
            return targets
        symbol = self.texts[self.index]
        self.valid &= self._take("name")
        if symbol.lower() not in _SYMBOLS:
            self.unknown_symbol = symbol
        return _SYMBOLS.get(symbol.lower(), Context.NOWHERE)


@dataclass(eq=False)
class _Branch:
    """The code under one line of an ``#Если``. ``chosen_by`` would take it, whatever blocks are around it."""

    block: PreprocessorBlock
    chosen_by: Context
    choice: "_Choice"


@dataclass(eq=False)
class _Choice:
    """An ``#Если`` with its branches. ``remaining`` are the targets that none of them has taken yet."""

    outer: _Branch | None
    branches: list[_Branch] = field(default_factory=list)
    remaining: Context = Context.ALL


@dataclass(slots=True)
class _Segment:
    """The tokens between two preprocessor lines."""

    first: int
    stop: int
    targets: Context
    branch: _Branch | None


def _directives(tokens: Tokens) -> Iterator[int]:
    index = -1
    with suppress(ValueError):
        while True:
            yield (index := tokens.kinds.index("directive", index + 1))


def change_blocks(text: str, targets: Context) -> list[PreprocessorBlock]:
    """The ``#Удаление`` and ``#Вставка`` blocks of an extension's module."""
    blocks: list[PreprocessorBlock] = []
    for start, end, kind in change_markers(text):
        if blocks and blocks[-1].end == len(text):
            blocks[-1].end = start
        if kind in ("Delete", "Insert"):
            compiled = targets if kind == "Insert" else Context.NOWHERE
            blocks.append(PreprocessorBlock(start, len(text), kind, text[start:end], compiled))
    return blocks


class Preprocessor:
    """Splits tokens at the preprocessor lines, and puts together what each target compiles."""

    def __init__(self, tokens: Tokens, targets: Context) -> None:
        self.problems: list[Problem] = []
        self.blocks: list[PreprocessorBlock] = []
        self._tokens = tokens
        self._targets = targets
        self._branch: _Branch | None = None
        self._choices: list[_Choice] = []
        self._regions: list[PreprocessorBlock] = []
        self._segments: list[_Segment] = []
        first, last = 0, len(tokens.kinds) - 1
        for index in _directives(tokens):
            self._add_segment(first, index)
            self._follow(tokens.texts[index], tokens.starts[index])
            first = index + 1
        self._add_segment(first, last)
        self._segments.append(_Segment(last, last + 1, targets, None))
        while self._branch:
            message = phrase("syntax.directive_not_closed", opener="#Если", closer="#КонецЕсли")
            self._complain(self._branch.choice.branches[0].block.start, message)
            self._branch = self._branch.choice.outer
        for region in self._regions:
            message = phrase("syntax.directive_not_closed", opener="#Область", closer="#КонецОбласти")
            self._complain(region.start, message)

    def variants(self) -> Iterator[tuple[Context, Tokens]]:
        """Each different token sequence once, with the targets that compile it."""
        groups = [self._targets]
        for mask in {segment.targets for segment in self._segments}:
            groups = [part for group in groups for part in (group & mask, group & ~mask) if part]
        for group in sorted(groups):
            yield group, self._joined([segment for segment in self._segments if segment.targets & group])

    def uncompiled_variants(self) -> Iterator[Tokens]:
        """Token sequences that between them hold every branch which no target compiles, each among its neighbours."""
        unseen = [segment.branch for segment in self._segments if segment.branch and not segment.targets]
        usual = next(iter(self._targets), Context.SERVER)
        while unseen:
            forced = _leading_to(unseen)
            taken: set[_Branch | None] = {None}
            for choice in self._choices:
                likely = (branch for branch in choice.branches if branch.chosen_by & usual)
                if choice.outer in taken:
                    taken.add(forced.get(choice) or next(likely, None))
            yield self._joined([segment for segment in self._segments if segment.branch in taken])
            unseen = [branch for branch in unseen if branch not in taken]

    def _joined(self, segments: list[_Segment]) -> Tokens:
        variant = Tokens([], [], [])
        for segment in segments:
            variant.kinds.extend(self._tokens.kinds[segment.first : segment.stop])
            variant.texts.extend(self._tokens.texts[segment.first : segment.stop])
            variant.starts.extend(self._tokens.starts[segment.first : segment.stop])
        return variant

    @property
    def _active(self) -> Context:
        return self._branch.block.targets if self._branch else self._targets

    def _add_segment(self, first: int, stop: int) -> None:
        if first < stop:
            self._segments.append(_Segment(first, stop, self._active, self._branch))

    def _complain(self, at: int, message: Text) -> None:
        self.problems.append(Problem(at, "preprocessor", message))

    def _open(self, kind: str, text: str, at: int, targets: Context) -> PreprocessorBlock:
        self.blocks.append(PreprocessorBlock(at, self._tokens.starts[-1], kind, text.rstrip(), targets))
        return self.blocks[-1]

    def _enter(self, choice: _Choice, line: _Line, text: str, at: int) -> None:
        chosen_by = choice.remaining & line.targets
        choice.remaining &= ~line.targets
        outer = choice.outer.block.targets if choice.outer else self._targets
        self._branch = _Branch(self._open(line.kind, text, at, outer & chosen_by), chosen_by, choice)
        choice.branches.append(self._branch)

    def _follow(self, text: str, at: int) -> None:
        line, branch = _read_line(text), self._branch
        if line.complaint:
            self._complain(at, line.complaint)
        elif line.unknown_symbol:
            message = phrase("syntax.unknown_symbol", symbol=line.unknown_symbol)
            self.problems.append(Problem(at, "preprocessor-symbol", message))
        match line.kind:
            case "Region":
                self._regions.append(self._open("Region", text, at, self._active))
            case "EndRegion" if self._regions:
                self._regions.pop().end = at
            case "EndRegion":
                self._complain(at, phrase("syntax.directive_not_opened", opener="#Область"))
            case "If":
                self._choices.append(_Choice(branch))
                self._enter(self._choices[-1], line, text, at)
            case "ElsIf" | "Else" if branch and branch.block.kind != "Else":
                branch.block.end = at
                self._enter(branch.choice, line, text, at)
            case "EndIf" if branch:
                branch.block.end = at
                self._branch = branch.choice.outer
            case "ElsIf" | "Else" | "EndIf":
                self._complain(at, phrase("syntax.directive_not_opened", opener="#Если"))


def _leading_to(wanted: list[_Branch]) -> dict[_Choice, _Branch]:
    """The branch to take at each ``#Если`` on the way to the first wanted branch, and to others where they agree."""
    forced: dict[_Choice, _Branch] = {}
    for innermost in wanted:
        branch: _Branch | None = innermost
        while branch and branch.choice not in forced:
            forced[branch.choice] = branch
            branch = branch.choice.outer
    return forced
