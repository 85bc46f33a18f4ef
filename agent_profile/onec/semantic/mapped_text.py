"""A text made of pieces of another, which knows where each of its characters came from."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from agent_profile.onec.semantic.symbols import Certainty, LocalNameSymbol, Occurrence, Symbol


class Piece(NamedTuple):
    """``text`` stands for ``source[start:end]``: the same characters, or one that is written as an escape."""

    text: str
    start: int
    end: int


_NOWHERE = -1


class MappedText:
    def __init__(self, pieces: Iterable[Piece]) -> None:
        self.pieces = [piece for piece in pieces if piece.text]
        self.text = "".join(piece.text for piece in self.pieces)
        self._positions = list(accumulate((len(piece.text) for piece in self.pieces), initial=0))

    @staticmethod
    def of(text: str, start: int = 0) -> "MappedText":
        return MappedText([Piece(text, start, start + len(text))])

    @staticmethod
    def joined(parts: Iterable["MappedText | str"]) -> "MappedText":
        """A plain string is one that the source does not have."""
        pieces: list[Piece] = []
        for part in parts:
            pieces += [Piece(part, _NOWHERE, _NOWHERE)] if isinstance(part, str) else part.pieces
        return MappedText(pieces)

    def _cut(self, start: int, end: int) -> Iterator[Piece]:
        for index in range(bisect_right(self._positions, start) - 1, len(self.pieces)):
            piece, position = self.pieces[index], self._positions[index]
            if position >= end:
                return
            first, last = max(start - position, 0), min(end - position, len(piece.text))
            if last - first == len(piece.text):
                yield piece
            elif piece.start == _NOWHERE:
                yield piece._replace(text=piece.text[first:last])
            else:
                yield Piece(piece.text[first:last], piece.start + first, piece.start + last)

    def slice(self, start: int, end: int | None = None) -> "MappedText":
        return MappedText(self._cut(start, len(self.text) if end is None else end))

    def stripped(self) -> "MappedText":
        return self.slice(len(self.text) - len(self.text.lstrip()), len(self.text.rstrip()))

    def unquoted(self, start: int, end: int) -> "MappedText":
        """The value of the string literal at ``text[start:end]``."""
        doubled = [found.start() for found in re.compile('""').finditer(self.text, start + 1, end - 1)]
        firsts, lasts = [start + 1, *(at + 2 for at in doubled)], [*(at + 1 for at in doubled), end - 1]
        return MappedText.joined(map(self.slice, firsts, lasts))

    def span(self, start: int, end: int) -> tuple[int, int] | None:
        """Where ``text[start:end]`` is in the source; None unless it stands there in one stretch."""
        pieces = list(self._cut(start, end))
        if not pieces or pieces[0].start == _NOWHERE or any(a.end != b.start for a, b in pairwise(pieces)):
            return None
        return pieces[0].start, pieces[-1].end

    def symbol(self, symbol: Symbol | None) -> Symbol | None:
        """A name that the text declares is known by its offset, which changes too."""
        if not isinstance(symbol, LocalNameSymbol):
            return symbol
        span = self.span(symbol.declared_at, symbol.declared_at + 1)
        return LocalNameSymbol(span[0], symbol.name) if span else None

    def placed(self, occurrences: Iterable[Occurrence]) -> list[Occurrence]:
        """Occurrences in ``text`` as places in the source. Those that the source does not have are left out."""
        spans = ((occurrence, self.span(occurrence.start, occurrence.end)) for occurrence in occurrences)
        return [replace(occurrence, start=span[0], end=span[1]) for occurrence, span in spans if span]

    def in_source(self, occurrences: Iterable[Occurrence]) -> list[Occurrence]:
        """The same for the occurrences of a text that declares names of its own."""
        return [
            replace(occurrence, symbol=self.symbol(occurrence.symbol))
            if isinstance(occurrence.symbol, LocalNameSymbol)
            else occurrence
            for occurrence in self.placed(occurrences)
        ]


def combined(occurrences: Iterable[Occurrence]) -> list[Occurrence]:
    """Several readings of one text as one. A place that any of them knows is no longer unknown."""
    by_start: defaultdict[int, dict[Symbol | None, Occurrence]] = defaultdict(dict)
    for occurrence in occurrences:
        by_start[occurrence.start].setdefault(occurrence.symbol, occurrence)
    found = []
    for _, meanings in sorted(by_start.items()):
        if len(meanings) > 1:
            meanings.pop(None, None)
        is_sure = len(meanings) == 1 and None not in meanings
        certainty = Certainty.CERTAIN if is_sure else Certainty.POSSIBLE
        found += [replace(occurrence, certainty=certainty) for occurrence in meanings.values()]
    return found
