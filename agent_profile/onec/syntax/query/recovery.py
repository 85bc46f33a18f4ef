"""A second reading of a statement with a mistake, which keeps every clause, source and name that it can.

It serves half-typed queries, patterns that code completes, and pieces that begin in the middle of a query.
"""

from collections.abc import Callable
from typing import NoReturn, TypeVar

from agent_profile.core.catalogue import Text, phrase
from agent_profile.onec.syntax.bsl.lexer import Tokens
from agent_profile.onec.syntax.query import problems
from agent_profile.onec.syntax.query.clauses import JoinTree, Query, Select, Subquery, TableSource, Union
from agent_profile.onec.syntax.query.cursor import MAX_DEPTH, QuerySyntaxError, TooDeepError
from agent_profile.onec.syntax.query.grammar import CLOSING_STARTS, JOIN_STARTS, MODIFIERS, SORTING, StatementParser
from agent_profile.onec.syntax.query.tree import Expression, Path, SelectedField, TypeLiteral, Unparsed
from agent_profile.onec.syntax.query.words import FUNCTIONS, NAME_KINDS

_Parsed = TypeVar("_Parsed")
_ENDS = (";", "end")
_CLAUSE_STARTS = frozenset(
    {"SELECT", "INTO", "FROM", "WHERE", "GROUP", "HAVING", "UNION", "BY", "}", *CLOSING_STARTS, *JOIN_STARTS, *_ENDS}
)
_AFTER_EXPRESSION = frozenset({",", ")", "AS", "ADD", "ONLY", "PERIODS", "UNIQUE", *SORTING, *_CLAUSE_STARTS})
_MISTAKE = problems.problem(0, problems.SYNTAX, phrase("query.an_expression"))


class RecoveringParser(StatementParser):
    def __init__(self, tokens: Tokens, first: int = 0) -> None:
        """``first`` is the token that the statement starts at."""
        super().__init__(tokens)
        self.at = self._first = self._furthest = first
        self._wasted = 0
        self._subqueries: dict[int, tuple[Subquery, int]] = {}
        self._failed_joins: set[int] = set()

    def recover(self) -> Query:
        return self._query(_ENDS)

    def fail_expecting(self, expected: Text) -> NoReturn:
        raise QuerySyntaxError(_MISTAKE)  # The first reading has worded the mistake.

    def _fail_on_function(self, name: str) -> None:
        """Any name may be called."""

    def _attempt(self, parse: Callable[[], _Parsed]) -> _Parsed | None:
        before = self.at, self.depth, self.height, self.braces
        try:
            return parse()
        except QuerySyntaxError:
            # A token is read again once for each level around it, and more often only in a senseless text.
            self._wasted += self.at - before[0]
            self._furthest = max(self._furthest, self.at)
            if self._wasted > MAX_DEPTH * (self._furthest - self._first):
                raise TooDeepError from None
            self.at, self.depth, self.height, self.braces = before
            return None

    def subquery(self) -> Subquery:
        # Kept, because each failed attempt around it would otherwise read it once more.
        first = self.at
        if first not in self._subqueries:
            self.at += 1
            query = self.query()
            self.take(")")
            self._subqueries[first] = Subquery(self.starts[first], self.end(), query), self.at
        subquery, self.at = self._subqueries[first]
        return subquery

    def query(self) -> Query:
        return self._query((")", *_ENDS))

    def _query(self, ends: tuple[str, ...]) -> Query:
        self.descend()
        first, start = self.at, self.end() if self.kinds[self.at] in ends else self.offset
        select = Select(start, start)
        query, clause = Query(start, start, select, [], []), ""
        while (kind := self.kinds[self.at]) not in ends:
            before = self.at
            if kind == "UNION" or (kind == "SELECT" and self.at > first and clause != "UNION"):
                select = Select(self.offset, self.offset)
                query.unions.append(Union(select.start, select.end, self.kinds[self.at + 1] == "ALL", select))
            if kind in ("SELECT", "UNION", "FROM", "WHERE", "GROUP", "HAVING", "INTO", *CLOSING_STARTS):
                clause = clause if kind == "{" else kind
            if kind in CLOSING_STARTS and (closing := self._attempt(self.closing_clause)):
                query.closing.append(closing)
            else:
                self._attempt(lambda: self._continue(select, clause))  # noqa: B023 - called at once
            if self.at == before:
                self.at += 1
            query.end = select.end = self.end()
            if query.unions:
                query.unions[-1].end = query.end
        self.depth -= 1
        return query

    def _continue(self, select: Select, clause: str) -> None:
        """Adds to ``select`` what stands next. A word that only opens a clause is left to be skipped."""
        kind, previous = self.kinds[self.at], self.kinds[self.at - 1] if self.at else ""
        if kind in MODIFIERS:
            select.modifiers.append(self.modifier())
        elif kind == "INTO" or (kind == "ADD" and previous not in (",", "SELECT")):
            select.into = self.into()
        elif kind == "GROUP" and select.group is None:
            select.group = self.group_by()
        elif self.sees_join() and select.sources:
            select.sources[-1].joins.append(self.join())
            select.sources[-1].end = self.end()
        elif kind in _CLAUSE_STARTS or kind in (",", ")", "ALL", "OUTER"):
            return
        elif previous in ("FROM", "JOIN") or (previous == "," and clause == "FROM"):
            source = self._attempt(self.source) or self._bare_source()
            select.sources.append(JoinTree(source.start, source.end, source, []))
        elif previous == "WHERE" and select.where is None:
            select.where = self.clause_expression()
        elif previous == "HAVING" and select.having is None:
            select.having = self.clause_expression()
        elif clause == "SELECT":
            select.fields.append(self.selected_field())
        else:
            select.unparsed.append(self._salvage())

    def selected_field(self) -> SelectedField:
        expression = self.star() if self.kinds[self.at] == "*" else self.clause_expression()
        alias = self._attempt(self.alias)
        return SelectedField(expression.start, (alias or expression).end, expression, alias)

    def join_tree(self) -> JoinTree:
        first = self.at
        if first in self._failed_joins:
            self.fail_expecting("")
        try:
            return super().join_tree()
        except QuerySyntaxError:
            self._failed_joins.add(first)
            raise

    def _bare_source(self) -> TableSource:
        table = self.table()
        return TableSource(table.start, table.end, table, None, None)

    def table(self) -> Expression:
        first = self.at
        table = self._attempt(super().table) if self.kinds[first] != "(" or self.sees("(", "SELECT") else None
        if table and (self.kinds[self.at] in _AFTER_EXPRESSION or self.kinds[self.at] in ("(", "name")):
            return table
        self.at = first
        if self.kinds[first] == "(" and table is None:
            self.at += 1  # The bracket of a group of joins.
            self.descend()
            table = self.table()
            self.depth -= 1
            return table
        return self._salvage()

    def clause_expression(self) -> Expression:
        first = self.at
        expression = self._attempt(self.expression)
        kind = self.kinds[self.at]
        if expression and (kind in _AFTER_EXPRESSION or (kind in NAME_KINDS and self._ends_a_field(self.at + 1))):
            return expression
        self.at = first
        return self._salvage()

    def _ends_a_field(self, at: int) -> bool:
        return self.kinds[at] in (",", ")") or self.kinds[at] in _CLAUSE_STARTS

    def _salvage(self) -> Unparsed:
        """Takes tokens up to the next comma, alias or clause."""
        first, brackets, parts = self.at, 0, []
        while (kind := self.kinds[self.at]) not in _CLAUSE_STARTS or self._is_call():
            if not brackets and kind in (",", ")", "AS"):
                break
            if part := self._recognise():
                parts.append(part)
                continue
            if kind in "()":
                brackets += 1 if kind == "(" else -1
            self.at += 1
        if self.at == first:
            place = self.end() if first > self._first else self.offset
            return Unparsed(place, place, [])
        return Unparsed(self.starts[first], self.end(), parts)

    def _is_call(self) -> bool:
        """In English ``LEFT`` is also a function."""
        return self.kinds[self.at] in ("LEFT", "RIGHT") and self.kinds[self.at + 1] == "("

    def _recognise(self) -> Expression | None:
        kind, start, text = self.kinds[self.at], self.offset, self.texts[self.at]
        if self.sees("(", "SELECT"):
            return self.subquery()
        if kind in ("REFS", "AS") and self.kinds[self.at + 1] == "path":
            self.at += 1
            named = self._whole_names()
            return TypeLiteral(start, named.end, named)
        if kind in ("CAST", "parameter") or (self.kinds[self.at + 1] == "(" and text.lower() in FUNCTIONS):
            return self._attempt(self.operand)
        is_field = kind == "path" or (kind == "name" and self.kinds[self.at + 1] != "(")
        return self._whole_names() if is_field else None

    def _whole_names(self) -> Path:
        """The names of one token. After a dot may come a mark to fill in, or the next clause."""
        start, text = self.offset, self.texts[self.at]
        self.at += 1
        return Path(start, start + len(text), text.split("."))

    def _extend(self, path: Path) -> None:
        # In ``Т. ИЗ`` a name is still to be typed, and ``ИЗ`` is not that name.
        if self.kinds[self.at + 1] in _CLAUSE_STARTS or self.kinds[self.at + 1] == "AS":
            self.fail_expecting("")
        super()._extend(path)
