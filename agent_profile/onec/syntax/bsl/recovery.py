"""What the parser does after a mistake: it names the likely cause and finds where to go on."""

import re

from rapidfuzz import fuzz, process

from agent_profile.core.catalogue import phrase
from agent_profile.onec.syntax.bsl.cursor import Refusal
from agent_profile.onec.syntax.bsl.expressions import ExpressionParser
from agent_profile.onec.syntax.bsl.lexer import KEYS, KEYWORD_KINDS, KEYWORDS, Tokens
from agent_profile.onec.syntax.bsl.tree import Broken, Name, Problem

METHOD_ENDS = frozenset(["EndProcedure", "EndFunction"])
METHOD_STARTS = frozenset(["Procedure", "Function"])
METHOD_LIMITS = METHOD_ENDS | METHOD_STARTS | {"end"}
_BLOCK_ENDS = frozenset(["EndIf", "EndDo", "EndTry"])
_OPENER_OF = {"ElsIf": "If", "Else": "If", "EndIf": "If", "EndDo": "Do", "Except": "Try", "EndTry": "Try"}
_AWAITS = {
    "If": ("EndIf", "ElsIf", "Else"),
    "Else": ("EndIf",),
    "Do": ("EndDo",),
    "Try": ("EndTry", "Except"),
    "Except": ("EndTry",),
}
CLOSERS = METHOD_LIMITS | _OPENER_OF.keys()
_RESTARTS = CLOSERS | {"If", "For", "While", "Try", "Return", "Raise"}
_ENDS_LIKE_A_STATEMENT = re.compile(r"(?:;|\bТогда|\bThen)\s*$", re.IGNORECASE)
_INDENT = re.compile(r"[ \t]{0,400}")
_FOREIGN_KEYWORDS = {
    "конецдля": "EndDo",
    "конецпока": "EndDo",
    "endfor": "EndDo",
    "endwhile": "EndDo",
    "вернуть": "Return",
    "elseif": "ElsIf",
    "elif": "ElsIf",
    "catch": "Except",
    "throw": "Raise",
    "выброситьисключение": "Raise",
    "переменная": "Var",
}


class RecoveringParser(ExpressionParser):
    def __init__(self, text: str, tokens: Tokens) -> None:
        super().__init__(text, tokens)
        self.open_blocks: list[tuple[str, int]] = []
        self.closed_blocks: list[tuple[int, int]] = []
        self._closer_is_explained = False

    def missing_semicolon(self) -> None:
        if self.kinds[self.index - 1] in _BLOCK_ENDS or self.on_new_line():
            if self.kinds[self.index] in ("name", "~") or self.kinds[self.index] in KEYWORDS:
                self.report(self.end_of_previous(), "missing-semicolon", phrase("syntax.missing_semicolon"))
                return
            if self.kinds[self.index] == "&":
                return
        raise self.expected(phrase("syntax.token", token=";"))

    def _skip_header(self, first: int) -> Broken:
        """Past the end of a broken header; if it has none, to the end of the line."""
        end = self.index
        while self.kinds[end] not in ("Then", "Do", ";", "unclosed") and not self._restarts(end):
            end += 1
        if self.kinds[end] in ("Then", "Do") or (self.kinds[end] == "unclosed" and not self.on_new_line()):
            self.index = end + 1
        else:
            while self.index < end and not self.on_new_line():
                self.index += 1
        return self.broken(first)

    def _restarts(self, index: int) -> bool:
        kind = self.kinds[index]
        return kind == "end" or (kind in _RESTARTS and self.kinds[index - 1] != ".")

    def broken(self, first: int) -> Broken:
        named = (index for index in range(first, self.index) if self.kinds[index] == "name")
        names = [Name(self.starts[index], self.texts[index], KEYS[self.texts[index]]) for index in named]
        broken = Broken(self.starts[first], names)
        broken.end = max(self.end_of_previous(), broken.start)
        return broken

    def recover(self, refusal: Refusal, first: int) -> Broken:
        """Report, and move to where the next statement seems to begin."""
        self.problems.append(refusal.problem)
        self.index = max(self.index, first + 1)
        if refusal.problem.code == "unclosed-string":
            self.index = self.starts.index(refusal.problem.at, first)
        while self.kinds[self.index] != ";" and not self._restarts(self.index):
            if self.kinds[self.index] == "unclosed" and self._skip_unclosed(refusal.problem):
                break
            self.index += 1
        return self.broken(first)

    def _skip_unclosed(self, problem: Problem) -> bool:
        """Pass a string without its quote, or without ``|`` on its lines. True if that ends the statement."""
        if not _ENDS_LIKE_A_STATEMENT.search(self.texts[self.index]):
            end = self.index + 1
            while self.kinds[end] != "unclosed" and self.kinds[end] not in METHOD_LIMITS:
                end += 1
            if self.kinds[end] != "unclosed":
                return False
            if problem.at == self.starts[self.index]:
                line = self.line_of(self.index + 1)
                self.problems[-1] = Problem(problem.at, problem.code, phrase("syntax.missing_pipe", line=line))
            self.index = end
        ended = bool(_ENDS_LIKE_A_STATEMENT.search(self.texts[self.index]))
        self.index += ended
        return ended

    def _mend_keyword(self, first: int) -> bool:
        """If a failed statement begins with a misspelt keyword, say so and let it be parsed again."""
        if self.kinds[first] != "name" or self.index != first + 1 or self.kinds[self.index] == "=":
            return False
        key = KEYS[self.texts[first]]
        near = process.extractOne(key, KEYWORD_KINDS.keys(), scorer=fuzz.ratio, score_cutoff=84)
        kind = _FOREIGN_KEYWORDS.get(key) or (KEYWORD_KINDS[near[0]] if near else None)
        if kind is None or (kind not in _RESTARTS and kind not in ("Var", "Break", "Continue")):
            return False
        message = phrase("syntax.foreign_sign", typed=self.texts[first], mend=self.spell(kind))
        self.report(self.starts[first], "syntax", message)
        self.kinds[first] = kind
        self.index = first
        return True

    def _is_awaited(self, kind: str) -> bool:
        if self.open_blocks and kind in _AWAITS[self.open_blocks[-1][0]]:
            return True
        return not self._is_wrong_closer(kind) and any(kind in _AWAITS[block] for block, _ in self.open_blocks)

    def _is_wrong_closer(self, kind: str) -> bool:
        """Whether a keyword of another kind stands right under the opener of the innermost block."""
        if kind not in _BLOCK_ENDS or not self.open_blocks:
            return False
        indent = self._indent(self.index)
        aligned = [block for block, opener in self.open_blocks if self._indent(opener) == indent]
        is_under_innermost = indent == self._indent(self.open_blocks[-1][1])
        return indent > 0 and is_under_innermost and not any(kind in _AWAITS[block] for block in aligned)

    def _stray_closer(self, kind: str) -> None:
        at, word = self.starts[self.index], self.texts[self.index]
        if self._is_wrong_closer(kind):
            closer = self.kinds[self.index] = _AWAITS[self.open_blocks[-1][0]][0]
            self.report(at, "unbalanced-block", phrase("syntax.foreign_sign", typed=word, mend=self.spell(closer)))
            return
        self.report(at, "unbalanced-block", phrase("syntax.not_opened", word=word, opener=self.spell(_OPENER_OF[kind])))
        self.index += 1
        if kind == "ElsIf":
            self._skip_header(self.index)

    def _close(self, opener: int, closer: str) -> None:
        self.open_blocks.pop()
        if self.take(closer):
            self.closed_blocks.append((opener, self.index - 1))
        elif not self._closer_is_explained:
            culprit = self._unclosed_inside(opener, closer)
            message = phrase("syntax.not_closed", opener=self.texts[culprit], closer=self.spell(closer))
            self.report(self.starts[culprit], "unbalanced-block", message)
        self._closer_is_explained = False

    def _unclosed_inside(self, opener: int, closer: str) -> int:
        """An inner block whose closer is indented less than itself took the closer of an outer one."""
        culprit = opener
        while self.closed_blocks and self.closed_blocks[-1][0] > opener:
            inner, end = self.closed_blocks.pop()
            if self.kinds[end] == closer and self._indent(end) < self._indent(inner):
                culprit = inner
        return culprit

    def _indent(self, index: int) -> int:
        indent = _INDENT.match(self.text, self.lines.starts[self.line_of(index) - 1])
        return len(indent[0].expandtabs(4)) if indent else 0
