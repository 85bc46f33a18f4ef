"""Cuts a query into tokens with one regular expression."""

import re
from itertools import accumulate

from agent_profile.onec.syntax.bsl.lexer import COMMENT, NAME, Tokens
from agent_profile.onec.syntax.query.words import KINDS

_GAP = rf"(?:[\s\ufeff]++|{COMMENT})*+"
_STRING = r'"(?:[^"]++|"")*+"'
_TOKEN = re.compile(
    rf"([&#]?+{NAME}(?:\.{NAME})*+|[(),]|{_STRING}|\d++(?:\.\d*+)?+|<[>=]|[>!=]=|\|\||&&|/\*|\S)({_GAP})"
)
_LEADING_GAP = re.compile(_GAP)
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|({COMMENT})")
_STARTS_WITH_NAME = re.compile(rf"[&#]?{NAME}").match


class _Kinds(dict[str, str]):
    def __missing__(self, text: str) -> str:
        first = text[0]
        if first.isdecimal():
            kind = "number"
        elif first == '"':
            kind = "string" if len(text) > 1 else "unclosed"
        elif not _STARTS_WITH_NAME(text):
            kind = text
        elif first in "&#":
            kind = "parameter" if first == "&" else "placeholder"
        else:
            kind = "path" if "." in text else KINDS.get(text.lower(), "name")
        if len(self) > _MOST_KINDS:
            self.clear()
        if kind != "string":
            self[text] = kind
        return kind


_MOST_KINDS = 20_000
_KINDS = _Kinds()


def tokenize(text: str) -> Tokens:
    """Never fails.

    A kind is ``name``, ``path`` (names joined by dots), ``parameter``, ``placeholder`` (``#Имя``), ``string``,
    ``unclosed``, ``number``, a keyword's kind, or the token's own text. Two ``end`` tokens close the lists.
    """
    gap = _LEADING_GAP.match(text)
    start = gap.end() if gap else 0
    parts = _TOKEN.split(text[start:])
    texts = parts[1::3]
    starts = list(accumulate(map(len, parts), initial=start))[1::3]
    end = starts[-2] + len(texts[-1]) if texts else start
    starts[-1:] = [end, end]
    return Tokens([*map(_KINDS.__getitem__, texts), "end", "end"], [*texts, "", ""], starts)


def comments(text: str) -> list[tuple[int, int]]:
    """The start and the end of each comment."""
    found = (match for match in _STRING_OR_COMMENT.finditer(text) if match[1])
    return [(match.start(), match.start() + len(match[1].removesuffix("\r"))) for match in found]
