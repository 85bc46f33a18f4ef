"""The parser of expressions."""

from agent_profile.core.catalogue import phrase
from agent_profile.onec.syntax.bsl.cursor import MAX_DEPTH, Cursor, Refusal, TooDeep
from agent_profile.onec.syntax.bsl.lexer import KEYS, KEYWORDS
from agent_profile.onec.syntax.bsl.literals import is_like_date
from agent_profile.onec.syntax.bsl.tree import (
    AdjacentStrings,
    Arguments,
    Await,
    Binary,
    Brackets,
    Call,
    Chain,
    Expression,
    Index,
    Literal,
    Member,
    Name,
    New,
    Ternary,
    Unary,
)

COMPARISONS = frozenset(["=", "<>", "<", ">", "<=", ">="])
BINARY = {"Or": 1, "And": 2, **dict.fromkeys(COMPARISONS, 4), "+": 5, "-": 5, "*": 6, "/": 6, "%": 6}
"""How tightly each operator binds. Equal ones are computed from left to right."""
UNARY = {"Not": 3, "-": 7, "+": 7}
LITERALS = frozenset(["string", "number", "date", "True", "False", "Undefined", "Null"])
AWAIT = frozenset(["ждать", "await"])

_AFTER_AWAIT = frozenset(["name", "New", "?", "(", *LITERALS])
_SIMPLE = LITERALS - {"date"} | {"name"}
_EXPRESSION_ENDS = frozenset([",", ")", ";", "]", "Then", "Do"])


class ExpressionParser(Cursor):
    def expression(self, weakest: int = 0) -> Expression:
        """It takes in only the operators that bind more tightly than ``weakest``."""
        kinds, index = self.kinds, self.index
        kind, start = kinds[index], self.starts[index]
        # Half of all expressions are one token.
        if kind in _SIMPLE and kinds[index + 1] in _EXPRESSION_ENDS:
            self.index = index + 1
            text = self.texts[index]
            return Name(start, text, KEYS[text]) if kind == "name" else Literal(start, kind, text)
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise TooDeep
        left: Expression
        if kind in UNARY:
            self.index += 1
            is_simple_sign = kind != "Not" and kinds[index + 1] not in UNARY
            operand = self.operand() if is_simple_sign else self.expression(UNARY[kind])
            left = Unary(start, operand.end, kind, operand)
        else:
            left = self.operand()
        while (operator := kinds[self.index]) in BINARY and BINARY[operator] > weakest:
            self.index += 1
            right = self.expression(BINARY[operator])
            left = Binary(start, right.end, left, operator, right)
        self.depth -= 1
        return left

    def operand(self) -> Expression:
        index = self.index
        kinds = self.kinds
        kind, text, start = kinds[index], self.texts[index], self.starts[index]
        head: Expression
        if kind == "name":
            key = KEYS[text]
            following = kinds[index + 1]
            self.index = index + 1
            if key in AWAIT and following in _AFTER_AWAIT:
                return self._await(start)
            if following == "(":
                arguments = self.arguments()
                head = Call(start, self.starts[self.index - 1] + 1, text, key, arguments)
            else:
                head = Name(start, text, key)
        elif kind in LITERALS:
            return self._literal(kind, text, start)
        else:
            head = self._other_operand(kind, start)
        kind = kinds[self.index]
        return self._chain(head) if kind == "." or kind == "[" else head

    def arguments(self) -> Arguments:
        kinds = self.kinds
        self.index += 1
        arguments: Arguments = []
        if kinds[self.index] == ")":
            self.index += 1
            return arguments
        while True:
            arguments.append(None if kinds[self.index] in {",", ")"} else self.expression())
            kind = kinds[self.index]
            if kind == ")":
                self.index += 1
                return arguments
            if kind != ",":
                raise self.expected(phrase("syntax.comma_or_bracket"))
            self.index += 1

    def _literal(self, kind: str, text: str, start: int) -> Literal | AdjacentStrings:
        self.index += 1
        if kind == "string" and self.kinds[self.index] == "string":
            return self._adjacent(Literal(start, kind, text))
        if kind == "date" and not is_like_date(text):
            self.report(start, "syntax", phrase("syntax.bad_date", text=text))
        return Literal(start, kind, text)

    def _adjacent(self, first: Literal) -> AdjacentStrings:
        lines = [first]
        while self.kinds[self.index] == "string":
            lines.append(Literal(self.starts[self.index], "string", self.texts[self.index]))
            self.index += 1
        return AdjacentStrings(first.start, lines[-1].end, lines)

    def _await(self, start: int) -> Await:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise TooDeep
        operand = self.operand()
        self.depth -= 1
        return Await(start, operand.end, operand)

    def _other_operand(self, kind: str, start: int) -> Expression:
        if self.take("("):
            inner = self.expression()
            self.expect(")")
            return Brackets(start, self.end_of_previous(), inner)
        if self.take("New"):
            type_name = None if self.kinds[self.index] == "(" else self.name()
            arguments = self.arguments() if self.kinds[self.index] == "(" else None
            return New(start, self.end_of_previous(), type_name, arguments)
        if kind == "?" and self.kinds[self.index + 1] == "(":
            self.index += 1
            match self.arguments():
                case [condition, yes, no] if condition and yes and no:
                    return Ternary(start, self.end_of_previous(), condition, yes, no)
            raise self.refusal(phrase("syntax.bad_ternary"), at=start)
        raise self._no_operand(kind)

    def _no_operand(self, kind: str) -> Refusal:
        if kind == "[":
            return self.refusal(phrase("syntax.array_literal"))
        if kind in KEYWORDS and not self.on_new_line() and self.kinds[self.index + 1] in (".", ",", ")", ";"):
            return self.refusal(phrase("syntax.keyword_as_name", word=self.texts[self.index]), "keyword-as-name")
        return self.expected(phrase("syntax.an_expression"))

    def _chain(self, head: Expression) -> Chain:
        kinds, starts = self.kinds, self.starts
        steps: list[Member | Index] = []
        while True:
            index = self.index
            kind = kinds[index]
            if kind == ".":
                self.index = index = index + 1
                if kinds[index] != "name" and kinds[index] not in KEYWORDS:
                    raise self.expected(phrase("syntax.a_name"))
                self.index = index + 1
                text = self.texts[index]
                if kinds[index + 1] == "(":
                    arguments = self.arguments()
                    steps.append(Member(starts[index], starts[self.index - 1] + 1, text, KEYS[text], arguments))
                else:
                    steps.append(Member(starts[index], starts[index] + len(text), text, KEYS[text], None))
            elif kind == "[":
                self.index = index + 1
                inner = self.expression()
                self.expect("]")
                steps.append(Index(starts[index], starts[self.index - 1] + 1, inner))
            else:
                return Chain(head.start, head, steps)
