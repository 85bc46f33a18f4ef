"""What the reading of a module leaves behind for a model: where each name stands, and each expression's value."""

import re
from collections.abc import Sequence
from functools import lru_cache

from agent_profile.host.paths import fold
from agent_profile.onec.semantic.bsl.embedded_queries import EmbeddedQuery
from agent_profile.onec.semantic.bsl.values import Value
from agent_profile.onec.semantic.symbols import Certainty, Occurrence, Role, Symbol
from agent_profile.onec.syntax.bsl import tree
from agent_profile.onec.syntax.bsl.lexer import NAME, string_offset, string_value

_WORD = re.compile(NAME)


def span_in(literal: tree.Literal, name: str, skipped: int = 0) -> tuple[int, int] | None:
    """Where a name stands in the module as a word of a string, after the first ``skipped`` words."""
    for number, position, length in _words(literal.text).get(fold(name), ()):
        if number >= skipped:
            start = literal.start + string_offset(literal.text, position)
            return start, start + length
    return None


@lru_cache(maxsize=16)
def _words(token: str) -> dict[str, list[tuple[int, int, int]]]:
    """The number, position and length of each word of a string, by folded name. A list of keys is asked once a key."""
    found: dict[str, list[tuple[int, int, int]]] = {}
    for number, word in enumerate(_WORD.finditer(string_value(token))):
        found.setdefault(fold(word[0]), []).append((number, word.start(), len(word[0])))
    return found


class Recorder:
    """``certainty`` is that of the value whose member is being read."""

    def __init__(self) -> None:
        self.occurrences: list[Occurrence] = []
        self.values: dict[tree.Node | int, Value | None] = {}
        """By node. Parameters that are written alike are equal, so those are here by offset."""
        self.queries: list[EmbeddedQuery] = []
        self.unresolved: list[tree.Name] = []
        """Bare names of the current method that meant nothing where they stood."""
        self.as_target: list[tree.Name] = []
        """Names on the right of an assignment that mean whatever the same name on its left turns out to."""
        self.certainty = Certainty.CERTAIN

    def name(self, start: int, name: str, symbol: Symbol | None, role: Role = Role.READ) -> None:
        self.occurrences.append(Occurrence(start, start + len(name), symbol, role, self.certainty))

    def written(self, target: tree.Name, symbol: Symbol | None) -> None:
        self.name(target.start, target.name, symbol, Role.WRITE)
        while self.as_target:
            name = self.as_target.pop()
            self.name(name.start, name.name, symbol)

    def one_of(self, start: int, name: str, symbols: Sequence[Symbol | None], role: Role) -> None:
        """A name that means one symbol for each type that its owner may have."""
        distinct = list(dict.fromkeys(symbols))
        if len(distinct) <= 1:
            self.name(start, name, distinct[0] if distinct else None, role)
            return
        for symbol in filter(None, distinct):
            self.occurrences.append(Occurrence(start, start + len(name), symbol, role, Certainty.POSSIBLE))

    def in_text(
        self, text: Value | None, name: str, symbol: Symbol | None, skipped: int = 0, role: Role = Role.MENTION
    ) -> None:
        """A name inside a string, wherever the literal stands that the value came from."""
        if span := span_in(text.literal, name, skipped) if text and text.literal else None:
            self.occurrences.append(Occurrence(*span, symbol, role, self.certainty))
