"""A place in a token list, and the words in which the parser complains about it."""

from functools import cached_property

from agent_profile.core.catalogue import Text, phrase
from agent_profile.onec.syntax.bsl.lexer import KEYS, KEYWORDS, Lines, Tokens
from agent_profile.onec.syntax.bsl.tree import Name, Problem

MAX_DEPTH = 120
"""Blocks and brackets inside one another. Real code stays under 50."""

_SHOWN_LENGTH = 40


class Refusal(Exception):
    """The current statement cannot be parsed."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem


class TooDeep(Exception):
    """The current method is nested past ``MAX_DEPTH``."""


class Cursor:
    def __init__(self, text: str, tokens: Tokens) -> None:
        self.text = text
        self.kinds, self.texts, self.starts = tokens.kinds, tokens.texts, tokens.starts
        self.index = 0
        self.depth = 0
        self.problems: list[Problem] = []

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.text)

    @cached_property
    def _is_english(self) -> bool:
        keywords = (text for kind, text in zip(self.kinds, self.texts, strict=True) if kind in KEYWORDS)
        return next(keywords, "ru-ру").isascii()

    def spell(self, kind: str) -> str:
        """A keyword in the module's own script."""
        return kind if self._is_english else KEYWORDS.get(kind, kind)

    def take(self, kind: str) -> bool:
        if self.kinds[self.index] != kind:
            return False
        self.index += 1
        return True

    def line_of(self, index: int) -> int:
        return self.lines.line(self.starts[index])

    def end_of_previous(self) -> int:
        previous = max(self.index - 1, 0)
        return self.starts[previous] + len(self.texts[previous])

    def on_new_line(self) -> bool:
        return self.text.find("\n", self.end_of_previous(), self.starts[self.index]) >= 0

    def shown(self) -> Text:
        token = self.texts[self.index].partition("\n")[0].rstrip()[:_SHOWN_LENGTH]
        return phrase("syntax.token", token=token) if token else phrase("syntax.end_of_module")

    def report(self, at: int, code: str, message: Text) -> None:
        self.problems.append(Problem(at, code, message))

    def refusal(self, message: Text, code: str = "syntax", at: int | None = None) -> Refusal:
        return Refusal(Problem(self.starts[self.index] if at is None else at, code, message))

    def expected(self, wanted: Text) -> Refusal:
        """The complaint about the current token, with the likely mend if the mistake is a well-known one."""
        if known := self.known_mistake():
            return known
        at = self.end_of_previous() if self.on_new_line() else None
        return self.refusal(phrase("syntax.expected", wanted=wanted, found=self.shown()), at=at)

    def known_mistake(self) -> Refusal | None:
        kind = self.kinds[self.index]
        if kind == "unclosed":
            return self.refusal(phrase("syntax.unclosed_string"), "unclosed-string")
        if kind == "|":
            return self.refusal(phrase("syntax.stray_pipe"))
        start = self.starts[self.index]
        for typed, mend in _FOREIGN_SIGNS.items():
            if self.text.startswith(typed, start) or (len(typed) == 2 and self.text.startswith(typed, start - 1)):
                return self.refusal(phrase("syntax.foreign_sign", typed=typed, mend=self.spell(mend)))
        if kind in ("{", "}"):
            return self.refusal(phrase("syntax.braces"))
        return None

    def expect(self, kind: str) -> None:
        if self.kinds[self.index] != kind:
            raise self.expected(phrase("syntax.token", token=self.spell(kind)))
        self.index += 1

    def name(self) -> Name:
        """The name being declared. A keyword in its place is reported and then taken for the name."""
        index = self.index
        kind, text = self.kinds[index], self.texts[index]
        if kind != "name":
            if kind not in KEYWORDS or self.kinds[index + 1] not in ("(", ")", ",", ";", "=", "In"):
                raise self.expected(phrase("syntax.a_name"))
            self.report(self.starts[index], "keyword-as-name", phrase("syntax.keyword_as_name", word=text))
        self.index += 1
        return Name(self.starts[index], text, KEYS[text])


_FOREIGN_SIGNS = {
    "==": "=",
    "!=": "<>",
    "&&": "And",
    "+=": "А = А + …",
    "-=": "А = А - …",
    "*=": "А = А * …",
    "=>": ">=",
    "=<": "<=",
    ":=": "=",
    "/*": "//",
    "!": "Not",
    "«": '"',
    "“": '"',
    "`": '"',
    "'": '"',
    "–": "-",
    "—": "-",
    "^": "Pow(…)",
}
