"""A position in the tokens of a query, and the wording of syntax errors."""

from typing import NoReturn

from agent_profile.core.catalogue import Phrase, Text, phrase
from agent_profile.onec.syntax.bsl.lexer import Tokens
from agent_profile.onec.syntax.query import problems
from agent_profile.onec.syntax.query.problems import Problem, problem
from agent_profile.onec.syntax.query.tree import Alias, Path
from agent_profile.onec.syntax.query.words import NAME_KINDS, RESERVED, RUSSIAN, WORD_HABITS

MAX_DEPTH = 64
"""Of brackets, cases, joins and nested queries together."""
MAX_HEIGHT = 2 * MAX_DEPTH
"""Of the tree, in which an operator also deepens all that stands to its left."""

_PATH_KINDS = NAME_KINDS | {"path", "placeholder"}


class QuerySyntaxError(Exception):
    def __init__(self, found: Problem) -> None:
        super().__init__()
        self.problem = found


class TooDeepError(Exception):
    """The text is beyond the parser's limits, and so neither right nor wrong."""


class Cursor:
    def __init__(self, tokens: Tokens) -> None:
        self.kinds, self.texts, self.starts = tokens.kinds, tokens.texts, tokens.starts
        self.at = 0
        self.depth = 0
        self.height = 0
        self.braces = 0
        self.problems: list[Problem] = []
        self.parameters: dict[str, int] = {}

    @property
    def offset(self) -> int:
        return self.starts[self.at]

    def end(self) -> int:
        """Where the last token that was taken ends."""
        last = self.at - 1
        return self.starts[last] + len(self.texts[last])

    def take(self, kind: str) -> bool:
        if self.kinds[self.at] != kind:
            return False
        self.at += 1
        return True

    def sees(self, first: str, second: str) -> bool:
        return self.kinds[self.at] == first and self.kinds[self.at + 1] == second

    def expect(self, kind: str) -> None:
        if not self.take(kind):
            self.fail_expecting(RUSSIAN.get(kind, f"«{kind}»"))

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise TooDeepError
        if self.depth > self.height:
            self.height = self.depth

    def path(self, expected: Text) -> Path:
        if self.kinds[self.at] not in _PATH_KINDS:
            self.fail_expecting(expected)
        return self.rest_of_path()

    def rest_of_path(self) -> Path:
        at = self.at
        start, text = self.starts[at], self.texts[at]
        path = Path(start, start + len(text), text.split("."))
        self.at = at + 1
        if self.kinds[at + 1] == ".":
            self._extend(path)
        return path

    def _extend(self, path: Path) -> None:
        """Adds the names that the lexer did not join to it, because of a blank or a ``#``."""
        starts = [start for start, _ in path.spans()]
        while self.kinds[self.at] == "." and self.kinds[self.at + 1] not in ("*", "("):
            self.at += 1
            if not self.texts[self.at].lstrip("#").partition(".")[0].isidentifier():
                self.fail_expecting(phrase("query.a_name"))
            start = self.offset
            for name in self.texts[self.at].split("."):
                path.names.append(name)
                starts.append(start)
                start += len(name) + 1
            self.at += 1
            path.starts, path.end = starts, self.end()

    def alias(self) -> Alias | None:
        """``КАК Имя``, or a name that no clause can start with."""
        kind, start = self.kinds[self.at], self.starts[self.at]
        if kind != "AS":
            if kind in ("name", "REFS") or (kind in NAME_KINDS and self.kinds[self.at + 1] in (",", "FROM")):
                name = self.rest_of_path()
                return Alias(start, name.end, name, False)
            return None
        self.at += 1
        kind = self.kinds[self.at]
        if kind in RESERVED and self.kinds[self.at + 1] not in ("path", "name", "parameter"):
            word = self.texts[self.at]
            message = phrase("query.reserved_alias", word=word)
            self.problems.append(problem(self.offset, problems.RESERVED_ALIAS, message))
        elif kind not in NAME_KINDS and kind != "placeholder" and not (self.braces and kind == "path"):
            self.fail_expecting(phrase("query.an_alias"))
        name = self.rest_of_path()
        return Alias(start, name.end, name, True)

    def fail_expecting(self, expected: Text) -> NoReturn:
        self._fail_on_habit()
        kind = self.kinds[self.at]
        if kind == "unclosed":
            self.fail(phrase("query.unclosed_string"))
        if self.at and self.kinds[self.at - 1] == "," and kind in RUSSIAN:
            self.fail(phrase("query.extra_comma", found=self.texts[self.at]), self.starts[self.at - 1])
        if kind == "path" and self.kinds[self.at - 2] == "AS":
            name = self.texts[self.at]
            raise QuerySyntaxError(
                problem(self.offset, problems.SYNTAX, phrase("query.missing_comma", name=name), name)
            )
        if kind == "end":
            self.fail(phrase("query.ends_early", expected=expected))
        self.fail(phrase("query.expected", expected=expected, found=self.texts[self.at][:40]))

    def fail(self, message: Phrase, offset: int | None = None, code: str = problems.SYNTAX) -> NoReturn:
        raise QuerySyntaxError(problem(self.offset if offset is None else offset, code, message))

    def _fail_on_habit(self) -> None:
        # The token before is looked at too, because a foreign keyword is first taken for a name.
        for at in (self.at, self.at - 1):
            word = self.texts[at]
            if (mend := WORD_HABITS.get(word.lower())) and (at == self.at or self.kinds[at - 1] != "AS"):
                self.fail(phrase("query.habit", word=word, mend=mend), self.starts[at], problems.SQL_HABIT)
        for at in range(max(self.at - 4, 0), self.at):
            if self.kinds[at] == self.kinds[at + 1] == "-" and self.starts[at] + 1 == self.starts[at + 1]:
                self.fail(phrase("query.habit", word="--", mend="//"), self.starts[at], problems.SQL_HABIT)
