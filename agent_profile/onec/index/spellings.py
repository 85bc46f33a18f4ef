"""What a call means as far as its own text tells. Each spelling is worked out once for all modules.

Calls are looked for in the reversed code. A call is a name before ``(``, and a regular expression that starts
with a fixed character skips to it many times faster than one that tries every word.
"""

import re
from collections.abc import Iterable

from agent_profile.onec.index import call_table, keys, vocabulary
from agent_profile.onec.index.links import Doubt, How
from agent_profile.onec.syntax.bsl.lexer import KEYWORD_KINDS

EXPRESSION = "?"
"""The qualifier of a call on the result of another call or of an index."""
MOST_REMEMBERED = 40_000


def backwards(names: Iterable[str]) -> str:
    """A pattern for any of the names in reversed text. Grouped by letter, it fails after a few comparisons."""
    groups: dict[str, list[str]] = {}
    for name in sorted(names):
        groups.setdefault(name[-1], []).append(name[-2::-1])
    return "(?:" + "|".join(f"{last}(?:{'|'.join(rests)})" for last, rests in groups.items()) + ")"


_LETTER = r"[а-яa-z\w]"
CALL = re.compile(
    rf"(\(\s*+{_LETTER}++(?:(?:\s*+\.\s*+{_LETTER}*+)++|\s++{backwards(vocabulary.NEW)}\b"
    rf"|(?!&|\s++{backwards(vocabulary.DECLARES)}\b)))"
)
_NEVER_METHODS = vocabulary.RESERVED | frozenset(KEYWORD_KINDS)


def read(spelling: str) -> tuple[str, str | None]:
    """The name in a match of ``CALL``, and what stands before it: None after ``Новый``."""
    words = spelling[:0:-1].split()
    qualifier, dot, name = "".join(words).rpartition(".")
    if dot:
        return name, qualifier if qualifier and qualifier[0] != "." else EXPRESSION
    return words[-1], None if len(words) > 1 else ""


def receiver(qualifier: str) -> bytes:
    if not qualifier:
        return call_table.BARE
    if qualifier in vocabulary.SELF:
        return call_table.SELF
    module = keys.module_named(qualifier) if qualifier != EXPRESSION else None
    return keys.digest(module) if module else call_table.UNKNOWN


def head(qualifier: str) -> str | None:
    """The word that a variable could hide, if the qualifier may name a module at all."""
    is_fixed = receiver(qualifier) in (call_table.BARE, call_table.SELF, call_table.UNKNOWN)
    return None if is_fixed else qualifier.partition(".")[0]


Meaning = tuple[bytes, bytes, str | None]
"""The packed call, the same if its head is a variable, and that head. Both are empty for what is no call."""


class Spellings(dict[str, Meaning]):
    """From a match of ``CALL`` to its meaning."""

    def __init__(self) -> None:
        self._endings: dict[str, Meaning] = {}

    def __missing__(self, spelling: str) -> Meaning:
        name, qualifier = read(spelling)
        if qualifier is None or (not qualifier and name in _NEVER_METHODS):
            meaning: Meaning = (b"", b"", None)
        else:
            plain, on_variable, first = self._endings.get(qualifier) or self._ending(qualifier)
            key = keys.digest(name)
            meaning = (key + plain, key + on_variable, first)
        self[spelling] = meaning
        return meaning

    def _ending(self, qualifier: str) -> Meaning:
        start = receiver(qualifier) + bytes([How.CALL])
        self._endings[qualifier] = (start + bytes([Doubt.NONE]), start + bytes([Doubt.VARIABLE]), head(qualifier))
        return self._endings[qualifier]
