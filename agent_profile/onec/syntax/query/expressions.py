"""The grammar of expressions."""

from abc import ABC, abstractmethod

from agent_profile.core.catalogue import phrase
from agent_profile.onec.syntax.query import problems, words
from agent_profile.onec.syntax.query.cursor import Cursor
from agent_profile.onec.syntax.query.problems import problem, suggesting
from agent_profile.onec.syntax.query.tree import (
    Call,
    Case,
    Expression,
    Item,
    Literal,
    Member,
    Nested,
    Operation,
    Path,
    Query,
    Star,
    Typed,
)
from agent_profile.onec.syntax.query.words import NAME_KINDS, Function

_OR, _AND, _NOT, _COMPARISON, _ARITHMETIC = range(1, 6)
_COMPARISONS = ("=", "<>", "<", ">", "<=", ">=")
_NEGATABLE = ("IN", "BETWEEN", "LIKE")
_SIGNS = ("+", "-", "*", "/")
_POWER = (
    {"OR": _OR, "AND": _AND}
    | dict.fromkeys((*_COMPARISONS, *_NEGATABLE, "IS", "REFS", "NOT"), _COMPARISON)
    | dict.fromkeys(_SIGNS, _ARITHMETIC)
)
_LITERALS = {
    "number": "Number",
    "string": "String",
    "TRUE": "Boolean",
    "FALSE": "Boolean",
    "NULL": "Null",
    "UNDEFINED": "Undefined",
    "placeholder": "",
}


class ExpressionParser(Cursor, ABC):
    @abstractmethod
    def query(self) -> Query: ...

    def expression(self, floor: int = _OR) -> Expression:
        self.descend()
        left = self._operand()
        chained = 0
        while (power := _POWER.get(kind := self.kinds[self.at], 0)) >= floor:
            if power != _COMPARISON:
                left = self._chain(left, power)
            elif kind == "REFS" and self.kinds[self.at + 1] not in ("path", "placeholder", "parameter", "name"):
                break  # An alias without КАК.
            else:
                left = self._comparison(left)
                chained += 1
                self.descend()
        self.depth -= 1 + chained
        return left

    def expressions(self) -> list[Expression]:
        found = [self.expression()]
        while self.take(","):
            found.append(self.expression())
        return found

    def items(self) -> list[Item]:
        found = []
        while True:
            offset = self.offset
            expression = Star(offset, None) if self.take("*") else self.expression()
            found.append(Item(expression, self.alias()))
            if not self.take(","):
                return found

    def _chain(self, first: Expression, power: int) -> Operation:
        """One node for a whole run of operators, so that a long sum or condition is not a deep tree."""
        chain = Operation(first.offset, "+" if power == _ARITHMETIC else self.kinds[self.at], [first])
        while _POWER.get(self.kinds[self.at]) == power:
            self.at += 1
            chain.operands.append(self.expression(power + 1))
        return chain

    def _comparison(self, left: Expression) -> Expression:
        if self.kinds[self.at] == "NOT" and self.kinds[self.at + 1] not in _NEGATABLE:
            self.at += 1
            self.fail_expecting("В, МЕЖДУ, ПОДОБНО")
        negated = self.take("NOT")
        operator = self.kinds[self.at]
        self.at += 1
        operands = [left]
        if operator == "REFS":
            return Typed(left.offset, operator, left, self._type())
        if operator == "IS":
            self.take("NOT")
            self.expect("NULL")
        elif operator == "IN":
            self.take("HIERARCHY")
            if self.kinds[self.at] != "(":
                self.fail_expecting("«(»")
            operands.append(self._brackets())
        else:
            operands.append(self.expression(_ARITHMETIC))
            if operator == "BETWEEN":
                self.expect("AND")
                operands.append(self.expression(_ARITHMETIC))
            elif operator == "LIKE" and self.take("ESCAPE"):
                operands.append(self.expression(_ARITHMETIC))
        comparison = Operation(left.offset, operator, operands)
        return Operation(left.offset, "NOT", [comparison]) if negated else comparison

    def _operand(self) -> Expression:
        kind, offset = self.kinds[self.at], self.starts[self.at]
        if kind == "path":
            return self._call() if self.braces and self.kinds[self.at + 1] == "(" else self._field()
        if kind == "parameter":
            return self.parameter()
        if kind in _LITERALS:
            self.at += 1
            return Literal(offset, _LITERALS[kind])
        if kind in NAME_KINDS:
            return self._call() if self.kinds[self.at + 1] == "(" else self._field()
        if kind == "(":
            return self._members(self._brackets())
        if kind == "CASE":
            return self._members(self._case())
        if kind == "CAST":
            return self._members(self._cast())
        if kind not in ("NOT", "-", "+"):
            self.fail_expecting(phrase("query.an_expression"))
        self.at += 1
        if kind == "NOT":
            return Operation(offset, kind, [self.expression(_NOT)])
        return Operation(offset, "+", [self.expression(_ARITHMETIC + 1)])

    def parameter(self) -> Literal:
        offset = self.offset
        if not self.braces:
            self.parameters.setdefault(self.texts[self.at][1:].partition(".")[0], offset)
        self.at += 1
        if self.braces and self.sees(".", "*"):
            self.at += 2
        return Literal(offset, "")

    def _field(self) -> Expression:
        empty = self.kinds[self.at] == "EMPTYTABLE"
        path = self.rest_of_path()
        if not self.take("."):
            return path
        if self.take("*"):
            return path if self.braces else Star(path.offset, path)
        self.expect("(")
        items = self._empty_columns() if empty else self.items()
        self.expect(")")
        return Nested(path.offset, None if empty else path, items)

    def _empty_columns(self) -> list[Item]:
        while self.kinds[self.at] in NAME_KINDS or self.kinds[self.at] in (",", "AS"):
            self.at += 1
        return []

    def _members(self, owner: Expression) -> Expression:
        if self.kinds[self.at] == "." and self.kinds[self.at + 1] != "*":
            self.at += 1
            if not self.texts[self.at][:1].isidentifier():
                self.fail_expecting(phrase("query.a_name"))
            taken = self._field()
            owner = Member(owner.offset, owner, taken) if isinstance(taken, Path) else Nested(owner.offset, None, [])
        if self.braces and self.sees(".", "*"):
            self.at += 2
        return owner

    def _brackets(self) -> Expression:
        offset = self.offset
        self.at += 1
        found = [self.query()] if self.kinds[self.at] == "SELECT" else self.expressions()
        self.expect(")")
        return found[0] if len(found) == 1 else Operation(offset, "(", list(found))

    def _case(self) -> Case:
        case = Case(self.offset, [], [])
        self.at += 1
        if self.kinds[self.at] != "WHEN":
            case.conditions.append(self.expression())
        self.expect("WHEN")
        while True:
            case.conditions.append(self.expression())
            self.expect("THEN")
            case.results.append(self.expression())
            if not self.take("WHEN"):
                break
        if self.take("ELSE"):
            case.results.append(self.expression())
        self.expect("END")
        return case

    def _cast(self) -> Typed:
        offset = self.offset
        self.at += 1
        self.expect("(")
        operand = self.expression()
        self.expect("AS")
        cast = Typed(offset, "CAST", operand, self._type())
        if self.take("("):
            self.expressions()
            self.expect(")")
        self.expect(")")
        return cast

    def _type(self) -> Path:
        if self.kinds[self.at] in ("parameter", "NULL", "UNDEFINED"):
            return self.rest_of_path()
        return self.path(phrase("query.a_type"))

    def _call(self) -> Expression:
        name, offset = self.texts[self.at], self.offset
        function = words.FUNCTIONS.get(name.lower())
        if function is None and not self.braces:
            self._fail_on_function(name)
        self.at += 2
        if function and function.english in ("VALUE", "TYPE"):
            named = Typed(offset, function.english, None, self._type())
            self.expect(")")
            return named
        if function and function.aggregate:
            self.take("DISTINCT")
        if function and function.english == "COUNT" and self.take("*"):
            arguments: list[Expression] = [Literal(offset, "Number")]
        else:
            arguments = [] if self.kinds[self.at] == ")" else self.expressions()
        self.expect(")")
        if function and not self.braces:
            self._check_arguments(function, arguments, offset)
        if function and (position := words.PERIOD_ARGUMENT.get(function.english)):
            del arguments[position : position + 1]
        return self._members(Call(offset, function, arguments))

    def _fail_on_function(self, name: str) -> None:
        if mend := words.FUNCTION_HABITS.get(name.lower()):
            self.fail(phrase("query.habit", word=name, mend=mend), code=problems.SQL_HABIT)
        known = {function.english if name.isascii() else function.russian for function in words.FUNCTIONS.values()}
        self.fail(suggesting(phrase("query.unknown_function", name=name), name, sorted(known)), code=problems.FUNCTION)

    def _check_arguments(self, function: Function, arguments: list[Expression], offset: int) -> None:
        name, position = function.russian, words.PERIOD_ARGUMENT.get(function.english)
        if not function.minimum <= len(arguments) <= function.maximum:
            wanted = "–".join(map(str, sorted({function.minimum, function.maximum})))
            message = phrase("query.argument_count", name=name, wanted=wanted, given=len(arguments))
        elif position and not all(map(_is_period, arguments[position : position + 1])):
            periods = ", ".join(words.PERIOD_NAMES.values()).upper()
            message = phrase("query.period_argument", name=name, position=position + 1, periods=periods)
        elif function.english == "DATETIME" and any(isinstance(one, (Path, Call)) for one in arguments):
            message = phrase("query.datetime_literals")
        else:
            return
        self.problems.append(problem(offset, problems.FUNCTION, message))
        if position:
            arguments.clear()


def _is_period(argument: Expression) -> bool:
    if isinstance(argument, Literal):
        return not argument.type  # Data composition puts the word in place of a parameter.
    return isinstance(argument, Path) and argument.text.lower() in words.PERIODS
