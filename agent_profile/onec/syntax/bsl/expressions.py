"""The parser of expressions."""

import re

from agent_profile.core.catalogue import phrase
from agent_profile.onec.syntax.bsl.cursor import MAX_DEPTH, Cursor, Refusal, TooDeep
from agent_profile.onec.syntax.bsl.lexer import KEYS, KEYWORDS
from agent_profile.onec.syntax.bsl.tree import (
    Arguments,
    Await,
    Call,
    Chain,
    Expression,
    Index,
    Literal,
    Member,
    Name,
    New,
    Operation,
    Ternary,
)

BINARY = frozenset(["+", "-", "*", "/", "%", "=", "<>", "<", ">", "<=", ">=", "And", "Or"])
UNARY = frozenset(["Not", "-", "+"])
LITERALS = frozenset(["string", "number", "date", "True", "False", "Undefined", "Null"])
AWAIT = frozenset(["ждать", "await"])

_AFTER_AWAIT = frozenset(["name", "New", "?", "(", *LITERALS])
_SIMPLE = LITERALS - {"date"} | {"name"}
_EXPRESSION_ENDS = frozenset([",", ")", ";", "]", "Then", "Do"])
_NOT_DIGITS = re.compile(r"\D")
_IS_DATE = re.compile(r"\d{4}(?:0\d|1[0-2])(?:[0-2]\d|3[01])(?:\d\d){0,3}").fullmatch


class ExpressionParser(Cursor):
    def expression(self) -> Expression:
        kinds, index = self.kinds, self.index
        kind, at = kinds[index], self.starts[index]
        # Half of all expressions are one token.
        if kind in _SIMPLE and kinds[index + 1] in _EXPRESSION_ENDS:
            self.index = index + 1
            text = self.texts[index]
            return Name(at, text, KEYS[text]) if kind == "name" else Literal(at, kind, text)
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise TooDeep
        operands: list[Expression]
        if kind in UNARY:
            operands = []
        else:
            first = self.operand()
            if kinds[self.index] not in BINARY:
                self.depth -= 1
                return first
            operands = [first]
        operators: list[str] = []
        while True:
            operators.append(kinds[self.index])
            self.index += 1
            while kinds[self.index] in UNARY:
                operators.append(kinds[self.index])
                self.index += 1
            operands.append(self.operand())
            if kinds[self.index] not in BINARY:
                self.depth -= 1
                return Operation(at, operators, operands)

    def operand(self) -> Expression:
        index = self.index
        kinds = self.kinds
        kind, text, at = kinds[index], self.texts[index], self.starts[index]
        head: Expression
        if kind == "name":
            key = KEYS[text]
            following = kinds[index + 1]
            self.index = index + 1
            if key in AWAIT and following in _AFTER_AWAIT:
                return self._await(at)
            head = Call(at, text, key, self.arguments()) if following == "(" else Name(at, text, key)
        elif kind in LITERALS:
            return self._literal(kind, text, at)
        else:
            head = self._other_operand(kind, at)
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

    def _literal(self, kind: str, text: str, at: int) -> Literal | Operation:
        self.index += 1
        if kind == "string" and self.kinds[self.index] == "string":
            return self._adjacent(Literal(at, kind, text))
        if kind == "date" and not _IS_DATE(_NOT_DIGITS.sub("", text)):
            self.report(at, "syntax", phrase("syntax.bad_date", text=text))
        return Literal(at, kind, text)

    def _adjacent(self, first: Literal) -> Operation:
        """Strings that stand side by side are the lines of one."""
        lines: list[Expression] = [first]
        while self.kinds[self.index] == "string":
            at = self.starts[self.index]
            lines += [Literal(at, "string", '"\n|"'), Literal(at, "string", self.texts[self.index])]
            self.index += 1
        return Operation(first.at, ["+"] * (len(lines) - 1), lines)

    def _await(self, at: int) -> Await:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise TooDeep
        operand = self.operand()
        self.depth -= 1
        return Await(at, operand)

    def _other_operand(self, kind: str, at: int) -> Expression:
        if self.take("("):
            inner = self.expression()
            self.expect(")")
            # A variable in brackets is a value: nothing can be assigned to it.
            return Operation(at, [], [inner]) if isinstance(inner, Name) else inner
        if self.take("New"):
            type_name = None if self.kinds[self.index] == "(" else self.name()
            return New(at, type_name, self.arguments() if self.kinds[self.index] == "(" else [])
        if kind == "?" and self.kinds[self.index + 1] == "(":
            self.index += 1
            match self.arguments():
                case [condition, yes, no] if condition and yes and no:
                    return Ternary(at, condition, yes, no)
            raise self.refusal(phrase("syntax.bad_ternary"), at=at)
        raise self._no_operand(kind)

    def _no_operand(self, kind: str) -> Refusal:
        if kind == "[":
            return self.refusal(phrase("syntax.array_literal"))
        if kind in KEYWORDS and not self.on_new_line() and self.kinds[self.index + 1] in (".", ",", ")", ";"):
            return self.refusal(phrase("syntax.keyword_as_name", word=self.texts[self.index]), "keyword-as-name")
        return self.expected(phrase("syntax.an_expression"))

    def _chain(self, head: Expression) -> Chain:
        kinds = self.kinds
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
                arguments = self.arguments() if kinds[index + 1] == "(" else None
                steps.append(Member(self.starts[index], text, KEYS[text], arguments))
            elif kind == "[":
                self.index = index + 1
                steps.append(Index(self.starts[index], self.expression()))
                self.expect("]")
            else:
                return Chain(head.at, head, steps)
