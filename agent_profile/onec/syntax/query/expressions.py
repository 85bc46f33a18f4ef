"""The grammar of expressions."""

from abc import ABC, abstractmethod

from agent_profile.core.catalogue import phrase
from agent_profile.onec.syntax.query import problems, tree, words
from agent_profile.onec.syntax.query.clauses import Query, Subquery
from agent_profile.onec.syntax.query.cursor import MAX_HEIGHT, Cursor, TooDeepError
from agent_profile.onec.syntax.query.problems import problem, suggesting
from agent_profile.onec.syntax.query.tree import Expression, Path, SelectedField, unbracketed
from agent_profile.onec.syntax.query.words import NAME_KINDS, Function

_OR, _AND, _NOT, _COMPARISON, _SUM, _PRODUCT, _SIGN = range(1, 8)
_COMPARISONS = ("=", "<>", "<", ">", "<=", ">=")
_NEGATABLE = ("IN", "BETWEEN", "LIKE")
_POWER = {"OR": _OR, "AND": _AND, "+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT} | dict.fromkeys(
    (*_COMPARISONS, *_NEGATABLE, "IS", "REFS", "NOT"), _COMPARISON
)
_GOES_ON = frozenset({*_POWER, ".", "("})
_LITERALS = {
    "number": "Number",
    "string": "String",
    "TRUE": "Boolean",
    "FALSE": "Boolean",
    "NULL": "Null",
    "UNDEFINED": "Undefined",
}


class ExpressionParser(Cursor, ABC):
    @abstractmethod
    def query(self) -> Query: ...

    def expression(self, floor: int = _OR) -> Expression:
        kinds, at = self.kinds, self.at
        if kinds[at] == "path" and kinds[at + 1] not in _GOES_ON:
            # Most expressions are one field.
            self.at = at + 1
            start, text = self.starts[at], self.texts[at]
            return Path(start, start + len(text), text.split("."))
        height_around, self.height = self.height, 0
        self.descend()
        left = self.operand()
        while (power := _POWER.get(kind := kinds[self.at], 0)) >= floor:
            if power != _COMPARISON:
                left = self._chain(left, power)
            elif kind == "REFS" and kinds[self.at + 1] not in ("path", "placeholder", "parameter", "name"):
                break  # An alias without КАК.
            else:
                left = self._comparison(left)
            self.height += 1
            if self.height > MAX_HEIGHT:
                raise TooDeepError
        self.depth -= 1
        if height_around > self.height:
            self.height = height_around
        return left

    def clause_expression(self) -> Expression:
        """An expression that a clause holds directly. Recovery takes up again after each of these."""
        return self.expression()

    def expressions(self) -> list[Expression]:
        found = [self.expression()]
        while self.take(","):
            found.append(self.expression())
        return found

    def selected_fields(self) -> list[SelectedField]:
        found = [self.selected_field()]
        while self.kinds[self.at] == ",":
            self.at += 1
            found.append(self.selected_field())
        return found

    def selected_field(self) -> SelectedField:
        expression = self.star() if self.kinds[self.at] == "*" else self.clause_expression()
        alias = self.alias()
        return SelectedField(expression.start, (alias or expression).end, expression, alias)

    def star(self) -> tree.Star:
        self.at += 1
        return tree.Star(self.starts[self.at - 1], self.end(), None)

    def _chain(self, first: Expression, power: int) -> Expression:
        operators, operands = [], [first]
        while _POWER.get(operator := self.kinds[self.at]) == power:
            self.at += 1
            operators.append(operator)
            operands.append(self.expression(power + 1))
        if power < _NOT:
            return tree.Logical(first.start, operands[-1].end, operators[0], operands)
        return tree.Arithmetic(first.start, operands[-1].end, operators, operands)

    def _comparison(self, left: Expression) -> Expression:
        operator, start = self.kinds[self.at], left.start
        self.at += 1
        if operator in _COMPARISONS:
            right = self.expression(_SUM)
            return tree.Comparison(start, right.end, operator, left, right)
        if operator == "REFS":
            named = self.type_name()
            return tree.Refs(start, named.end, left, named)
        if operator == "IS":
            negated = self.take("NOT")
            self.expect("NULL")
            return tree.IsNull(start, self.end(), left, negated)
        if negated := operator == "NOT":
            operator = self.kinds[self.at]
            if operator not in _NEGATABLE:
                self.fail_expecting("В, МЕЖДУ, ПОДОБНО")
            self.at += 1
        if operator == "IN":
            hierarchy = self.take("HIERARCHY")
            if self.kinds[self.at] != "(":
                self.fail_expecting("«(»")
            values = self._brackets()
            return tree.In(start, values.end, left, negated, hierarchy, values)
        first = self.expression(_SUM)
        if operator == "BETWEEN":
            self.expect("AND")
            high = self.expression(_SUM)
            return tree.Between(start, high.end, left, negated, first, high)
        escape = self.expression(_SUM) if self.take("ESCAPE") else None
        return tree.Like(start, self.end(), left, negated, first, escape)

    def operand(self) -> Expression:
        kind, start = self.kinds[self.at], self.starts[self.at]
        if kind == "path":
            return self._call() if self.braces and self.kinds[self.at + 1] == "(" else self._field()
        if kind == "parameter":
            return self._with_children(self.parameter())
        if kind in _LITERALS or kind == "placeholder":
            text = self.texts[self.at]
            self.at += 1
            if kind == "placeholder":
                return tree.Placeholder(start, start + len(text), text)
            return tree.Literal(start, start + len(text), _LITERALS[kind], text)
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
        operand = self.expression(_NOT if kind == "NOT" else _SIGN)
        return tree.Unary(start, operand.end, kind, operand)

    def parameter(self) -> tree.Parameter:
        start, text = self.starts[self.at], self.texts[self.at]
        name, *members = text[1:].split(".")
        if not self.braces:
            self.parameters.setdefault(name, start)
        self.at += 1
        return tree.Parameter(start, start + len(text), name, members)

    def _with_children(self, operand: Expression) -> Expression:
        if not (self.braces and self.sees(".", "*")):
            return operand
        self.at += 2
        return tree.WithChildren(operand.start, self.end(), operand)

    def _field(self) -> Expression:
        if self.sees("EMPTYTABLE", ".") and self.kinds[self.at + 2] == "(":
            return self._empty_table()
        path = self.rest_of_path()
        return self._after_dot(path) if self.kinds[self.at] == "." else path

    def _after_dot(self, owner: Expression) -> Expression:
        """``.*`` or ``.(…)``."""
        self.at += 1
        if self.take("*"):
            return (tree.WithChildren if self.braces else tree.Star)(owner.start, self.end(), owner)
        self.expect("(")
        fields = self.selected_fields()
        self.expect(")")
        return tree.NestedTable(owner.start, self.end(), owner, fields)

    def _empty_table(self) -> tree.EmptyTable:
        start, columns = self.offset, []
        self.at += 3
        more = self.kinds[self.at] != ")"
        while more:
            column_start = self.offset
            name = self.rest_of_path() if self.kinds[self.at] in NAME_KINDS else None
            alias = self.alias()
            columns.append(tree.EmptyColumn(column_start, max(self.end(), column_start), name, alias))
            more = self.take(",")
        self.expect(")")
        return tree.EmptyTable(start, self.end(), columns)

    def _members(self, owner: Expression) -> Expression:
        if self.kinds[self.at] != ".":
            return owner
        if self.kinds[self.at + 1] == "*":
            return self._with_children(owner)
        self.at += 1
        if not self.texts[self.at][:1].isidentifier():
            self.fail_expecting(phrase("query.a_name"))
        path = self.rest_of_path()
        member = tree.Member(owner.start, path.end, owner, path)
        return self._after_dot(member) if self.kinds[self.at] == "." else member

    def subquery(self) -> Subquery:
        start = self.offset
        self.at += 1
        query = self.query()
        self.expect(")")
        return Subquery(start, self.end(), query)

    def _brackets(self) -> Expression:
        if self.kinds[self.at + 1] == "SELECT":
            return self.subquery()
        start = self.offset
        self.at += 1
        items = self.expressions()
        self.expect(")")
        return tree.Brackets(start, self.end(), items)

    def _case(self) -> tree.Case:
        start, branches = self.offset, []
        self.at += 1
        subject = None if self.kinds[self.at] == "WHEN" else self.expression()
        while True:
            branch_start = self.offset
            self.expect("WHEN")
            condition = self.expression()
            self.expect("THEN")
            result = self.expression()
            branches.append(tree.When(branch_start, result.end, condition, result))
            if self.kinds[self.at] != "WHEN":
                break
        otherwise = self.expression() if self.take("ELSE") else None
        self.expect("END")
        return tree.Case(start, self.end(), subject, branches, otherwise)

    def _cast(self) -> tree.Cast:
        start, qualifiers = self.offset, []
        self.at += 1
        self.expect("(")
        operand = self.expression()
        self.expect("AS")
        named = self.type_name()
        if self.take("("):
            qualifiers = self.expressions()
            self.expect(")")
        self.expect(")")
        return tree.Cast(start, self.end(), operand, named, qualifiers)

    def type_name(self) -> Path:
        if self.kinds[self.at] in ("parameter", "NULL", "UNDEFINED"):
            return self.rest_of_path()
        return self.path(phrase("query.a_type"))

    def _call(self) -> Expression:
        name, start = self.texts[self.at], self.offset
        function = words.FUNCTIONS.get(name.lower())
        if function is None and not self.braces:
            self._fail_on_function(name)
        self.at += 2
        english = function.english if function else ""
        if english in ("VALUE", "TYPE"):
            named = self.type_name()
            self.expect(")")
            return (tree.PredefinedValue if english == "VALUE" else tree.TypeLiteral)(start, self.end(), named)
        distinct = function is not None and function.aggregate and self.take("DISTINCT")
        if english == "COUNT" and self.kinds[self.at] == "*":
            arguments: list[Expression] = [self.star()]
        else:
            arguments = [] if self.kinds[self.at] == ")" else self.expressions()
        self.expect(")")
        position = words.PERIOD_ARGUMENT.get(english)
        if position and position < len(arguments):
            arguments[position] = as_period_unit(arguments[position])
        if function and not self.braces:
            self._check_arguments(function, arguments, start)
        return self._members(tree.Call(start, self.end(), name, function, distinct, arguments))

    def _fail_on_function(self, name: str) -> None:
        if mend := words.FUNCTION_HABITS.get(name.lower()):
            self.fail(phrase("query.habit", word=name, mend=mend), code=problems.SQL_HABIT)
        known = {function.english if name.isascii() else function.russian for function in words.FUNCTIONS.values()}
        self.fail(suggesting(phrase("query.unknown_function", name=name), name, sorted(known)), code=problems.FUNCTION)

    def _check_arguments(self, function: Function, arguments: list[Expression], offset: int) -> None:
        name, position = function.russian, words.PERIOD_ARGUMENT.get(function.english)
        if not function.takes(len(arguments)):
            wanted = "–".join(map(str, sorted({function.minimum, function.maximum})))
            message = phrase("query.argument_count", name=name, wanted=wanted, given=len(arguments))
        elif position and not all(map(is_period, arguments[position : position + 1])):
            periods = ", ".join(words.PERIOD_NAMES.values()).upper()
            message = phrase("query.period_argument", name=name, position=position + 1, periods=periods)
        elif function.english == "DATETIME" and any(
            isinstance(unbracketed(argument), Path | tree.Call) for argument in arguments
        ):
            message = phrase("query.datetime_literals")
        else:
            return
        self.problems.append(problem(offset, problems.FUNCTION, message))


def as_period_unit(argument: Expression) -> Expression:
    if isinstance(argument, tree.Brackets) and len(argument.items) == 1:
        argument.items[0] = as_period_unit(argument.items[0])
    elif isinstance(argument, Path) and (unit := words.PERIODS.get(argument.text.lower())):
        return tree.PeriodUnit(argument.start, argument.end, unit, argument.text)
    return argument


def is_period(argument: Expression) -> bool:
    """Data composition puts the word in place of a parameter."""
    return isinstance(unbracketed(argument), tree.PeriodUnit | tree.Parameter | tree.Placeholder)
