"""The parser of statements, which goes on after a mistake."""

import re

from rapidfuzz import fuzz, process

from agent_profile.core.catalogue import phrase
from agent_profile.onec.syntax.bsl.cursor import MAX_DEPTH, Refusal, TooDeep
from agent_profile.onec.syntax.bsl.expressions import ExpressionParser
from agent_profile.onec.syntax.bsl.lexer import KEYS, KEYWORD_KINDS, KEYWORDS, Tokens
from agent_profile.onec.syntax.bsl.tree import (
    Assign,
    Await,
    Block,
    Broken,
    Call,
    Chain,
    Command,
    Evaluate,
    Expression,
    If,
    Label,
    Loop,
    Member,
    Name,
    Problem,
    Statement,
    Try,
    Variable,
)

METHOD_ENDS = frozenset(["EndProcedure", "EndFunction"])
_METHOD_STARTS = frozenset(["Procedure", "Function"])
METHOD_LIMITS = METHOD_ENDS | _METHOD_STARTS | {"end"}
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
_STATEMENT_ENDS = CLOSERS | {";"}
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


class StatementParser(ExpressionParser):
    def __init__(self, text: str, tokens: Tokens) -> None:
        super().__init__(text, tokens)
        self.assigned: list[str] = []
        self.open_blocks: list[tuple[str, int]] = []
        self.closed_blocks: list[tuple[int, int]] = []
        self._closer_is_explained = False

    def block(self) -> Block:
        """Statements up to a keyword that an enclosing block, or the method, waits for."""
        kinds = self.kinds
        depth = self.depth = self.depth + 1
        if depth > MAX_DEPTH:
            raise TooDeep
        block: Block = []
        while True:
            first = self.index
            kind = kinds[first]
            if kind == ";":
                self.index += 1
            elif kind in CLOSERS:
                if kind in METHOD_LIMITS or self._is_awaited(kind):
                    break
                self._stray_closer(kind)
            elif (kind == "&" or (kinds[first + 1] in _METHOD_STARTS and kind == "name")) and self.at_method():
                break
            else:
                try:
                    if kind == "name":
                        block.append(self._assignment_or_call())
                    elif not self._statement(kind, block):
                        continue
                    if kinds[self.index] == ";":
                        self.index += 1
                    elif kinds[self.index] not in CLOSERS:
                        self.missing_semicolon()
                except Refusal as refusal:
                    self.depth = depth
                    if not self._mend_keyword(first):
                        block.append(self.recover(refusal, first))
        self.depth = depth - 1
        return block

    def at_method(self) -> bool:
        """Whether the header of a method, or an annotation on its own line, begins here."""
        index = self.index
        if self.kinds[index] == "&":
            return self.kinds[index + 1] == "name" and (index == 0 or self.on_new_line())
        return self.kinds[index + 1] in _METHOD_STARTS and KEYS[self.texts[index]] in ("асинх", "async")

    def _statement(self, kind: str, block: Block) -> bool:
        """One that does not begin with a name. False for a label, which needs no ``;``."""
        if self.kinds[self.index + 1] in ("=", ".") and kind in KEYWORDS:
            word = self.texts[self.index]
            raise self.refusal(phrase("syntax.keyword_as_name", word=word), "keyword-as-name")
        if kind == "Var":
            if self.open_blocks or (block and not isinstance(block[-1], Variable | Broken)):
                self.report(self.starts[self.index], "misplaced", phrase("syntax.late_variable"))
            block.extend(self.variables())
        elif kind == "~":
            self.index += 1
            block.append(Label(self.starts[self.index], self.name(), is_jump=False))
            self.expect(":")
            return False
        else:
            block.append(self._keyword_statement(kind))
        return True

    def missing_semicolon(self) -> None:
        if self.kinds[self.index - 1] in _BLOCK_ENDS or self.on_new_line():
            if self.kinds[self.index] in ("name", "~") or self.kinds[self.index] in KEYWORDS:
                self.report(self.end_of_previous(), "missing-semicolon", phrase("syntax.missing_semicolon"))
                return
            if self.kinds[self.index] == "&":
                return
        raise self.expected(phrase("syntax.token", token=";"))

    def _assignment_or_call(self) -> Statement:
        target = self.operand()
        if type(target) is Chain:
            last = target.steps[-1]
            if type(last) is Member and last.arguments is not None:
                return Evaluate(target.at, target)
        elif type(target) is Call or type(target) is Await:
            return Evaluate(target.at, target)
        if self.kinds[self.index] != "=" or not isinstance(target, (Name, Chain)):
            raise self.expected(phrase("syntax.assignment_or_call"))
        self.index += 1
        if type(target) is Name:
            self.assigned.append(target.key)
        return Assign(target.at, target, self.expression())

    def _keyword_statement(self, kind: str) -> Statement:
        at = self.starts[self.index]
        if kind == "If":
            return self._if()
        if kind in ("For", "While"):
            return self._loop()
        if kind == "Try":
            return self._try()
        if kind == "?":
            return self._assignment_or_call()
        if self.take("Goto"):
            self.expect("~")
            return Label(at, self.name(), is_jump=True)
        if kind in ("Return", "Raise", "Execute", "Break", "Continue", "AddHandler", "RemoveHandler"):
            self.index += 1
            return Command(at, kind, self._operands(kind))
        raise self.known_mistake() or self.refusal(phrase("syntax.not_a_statement", found=self.shown()))

    def _operands(self, kind: str) -> list[Expression]:
        if kind in ("Break", "Continue"):
            return []
        if kind in ("Return", "Raise") and self.kinds[self.index] in _STATEMENT_ENDS:
            return []
        if kind == "Raise" and self.kinds[self.index] == "(":
            start, reported = self.index, len(self.problems)
            arguments = self.arguments()
            if len(arguments) > 1:
                return [argument for argument in arguments if argument]
            self.index = start
            del self.problems[reported:]
        operands = [self.expression()]
        if kind in ("AddHandler", "RemoveHandler"):
            self.expect(",")
            operands.append(self.expression())
        return operands

    def variables(self) -> list[Variable]:
        variables = []
        self.index += 1
        while True:
            name = self.name()
            variables.append(Variable(name.at, name.name, name.key, self.take("Export")))
            if self.kinds[self.index] == "=":
                raise self.refusal(phrase("syntax.variable_with_value"))
            if not self.take(","):
                return variables

    def _if(self) -> If:
        opener = self.index
        statement = If(self.starts[opener], [], [])
        self.open_blocks.append(("If", opener))
        while self.index == opener or self.kinds[self.index] == "ElsIf":
            self.index += 1
            statement.branches.append((self._header("Then"), self.block()))
        if self.take("Else"):
            statement.otherwise = self._last_branch(opener)
        self._close(opener, "EndIf")
        return statement

    def _last_branch(self, opener: int) -> Block:
        after = self.index
        self.open_blocks[-1] = ("Else", opener)
        block = self.block()
        if (
            self.kinds[self.index] != "EndIf"
            and self.kinds[after] == "If"
            and self.line_of(after) == self.line_of(after - 1)
        ):
            message = phrase(
                "syntax.foreign_sign", typed=" ".join(self.texts[after - 1 : after + 1]), mend=self.spell("ElsIf")
            )
            self.report(self.starts[after - 1], "unbalanced-block", message)
            self._closer_is_explained = True
        return block

    def _loop(self) -> Loop:
        opener, assigned = self.index, len(self.assigned)
        loop = Loop(self.starts[opener], "while", None, [], [], [])
        self.index += 1
        depth = self.depth
        try:
            if self.kinds[opener] == "For":
                self._for_header(loop)
        except Refusal as refusal:
            self.depth = depth
            self.problems.append(refusal.problem)
            loop.header = [self._skip_header(opener)]
        else:
            loop.header.append(self._header("Do"))
        self.open_blocks.append(("Do", opener))
        loop.body = self.block()
        loop.assigned = self.assigned[assigned:]
        self._close(opener, "EndDo")
        return loop

    def _for_header(self, loop: Loop) -> None:
        each = self.take("Each")
        if not each and self.kinds[self.index] == "name" and self.kinds[self.index + 1] in ("name", "In"):
            raise self.expected(phrase("syntax.token", token=self.spell("Each")))
        loop.variable = self.name()
        self.assigned.append(loop.variable.key)
        self.expect("In" if each else "=")
        if not each:
            loop.header.append(self.expression())
            self.expect("To")
        loop.kind = "each" if each else "count"

    def _try(self) -> Try:
        opener, assigned = self.index, len(self.assigned)
        self.index += 1
        self.open_blocks.append(("Try", opener))
        body = self.block()
        changed, except_at = self.assigned[assigned:], self.starts[self.index]
        if not self.take("Except") and self.kinds[self.index] == "EndTry":
            self.report(except_at, "unbalanced-block", phrase("syntax.no_except", word=self.spell("Except")))
            handler: Block = [Broken(except_at, [])]
        else:
            self.open_blocks[-1] = ("Except", opener)
            handler = self.block()
        end_at = self.starts[self.index]
        self._close(opener, "EndTry")
        return Try(self.starts[opener], body, except_at, handler, end_at, changed)

    def _header(self, ending: str) -> Expression:
        """An expression and the ``Тогда`` or ``Цикл`` after it."""
        first, depth = self.index, self.depth
        try:
            expression = self.expression()
            self.expect(ending)
        except Refusal as refusal:
            self.depth = depth
            self.problems.append(refusal.problem)
            return self._skip_header(first)
        return expression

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
        keys = [KEYS[self.texts[index]] for index in range(first, self.index) if self.kinds[index] == "name"]
        return Broken(self.starts[first], keys)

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
