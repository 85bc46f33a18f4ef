"""The grammar of statements. A mistake costs one statement of a batch, and the rest are still parsed."""

from dataclasses import dataclass

from agent_profile.core.catalogue import phrase
from agent_profile.onec.syntax.query.cursor import QuerySyntaxError
from agent_profile.onec.syntax.query.expressions import ExpressionParser
from agent_profile.onec.syntax.query.problems import Problem
from agent_profile.onec.syntax.query.tree import Drop, Expression, Literal, Query, Select, Source, Statement
from agent_profile.onec.syntax.query.words import RUSSIAN

_JOIN_STARTS = ("JOIN", "INNER", "LEFT", "RIGHT", "FULL")
_SORTING = ("HIERARCHY", "ASC", "DESC")
_CLAUSES = ("INTO", "FROM", "WHERE", "GROUP", "HAVING", "UNION", "TOP", "DISTINCT", *_JOIN_STARTS)


@dataclass(frozen=True, slots=True)
class Batch:
    statements: list[Statement]
    problems: list[Problem]
    parameters: dict[str, int]


def parse(text: str) -> Batch:
    parser = _Parser(text)
    return Batch(parser.statements(), parser.problems, parser.parameters)


class _Parser(ExpressionParser):
    def statements(self) -> list[Statement]:
        found: list[Statement] = []
        while self.kinds[self.at] != "end":
            if self.take(";"):
                continue
            try:
                found.append(self._statement())
            except QuerySyntaxError as error:
                found.append(None)
                self.problems += [error.problem] if error.problem else []
                self.depth = self.braces = 0
                while self.kinds[self.at] not in (";", "end"):
                    self.at += 1
        return found

    def _statement(self) -> Statement:
        statement = Drop(self.path(phrase("query.a_table"))) if self.take("DROP") else self.query()
        kind = self.kinds[self.at]
        if kind in ("SELECT", "DROP"):
            self.fail(phrase("query.missing_semicolon"))
        if kind in _CLAUSES and self.kinds[self.at - 1] != "name":
            self.fail(phrase("query.clause_order", word=RUSSIAN[kind]))
        if kind not in (";", "end"):
            self.fail_expecting(phrase("query.a_comma_or_clause"))
        return statement

    def query(self) -> Query:
        self.descend()
        query = Query(self.offset, [self._select()])
        while self.take("UNION"):
            self.take("ALL")
            if self.take("("):
                query.selects += self.query().selects
                self.expect(")")
            else:
                query.selects.append(self._select())
        while self._closing_clause(query):
            pass
        self.depth -= 1
        return query

    def _select(self) -> Select:
        select = Select(self.offset)
        self.expect("SELECT")
        while (kind := self.kinds[self.at]) in ("ALLOWED", "DISTINCT", "TOP"):
            select.allowed = self.offset if kind == "ALLOWED" else select.allowed
            select.distinct |= kind == "DISTINCT"
            self.at += 1
            if kind == "TOP":
                select.top = True
                if not (self.take("number") or self.take("placeholder")):
                    self.fail_expecting(phrase("query.a_number"))
        select.items = self.items()
        self._blocks(select)
        if self.kinds[self.at] in ("INTO", "ADD"):
            select.appends = self.kinds[self.at] == "ADD"
            self.at += 1
            templated = self.kinds[self.at] == "parameter"
            select.into = self.rest_of_path() if templated else self.path(phrase("query.a_table"))
            self._blocks(select)
        if self.take("FROM"):
            self._joined(select)
            while self.take(","):
                self._joined(select)
        self._filters(select)
        return select

    def _filters(self, select: Select) -> None:
        self._blocks(select)
        if self.take("WHERE"):
            select.where = self.expression()
        self._blocks(select)
        if self.take("GROUP"):
            self.expect("BY")
            if self.sees("GROUPING", "SETS"):
                self.at += 2
                select.groups = self._sets()
            else:
                select.groups = self.expressions()
        self._blocks(select)
        if self.take("HAVING"):
            select.having = self.expression()
        self._blocks(select)
        self._for_update()

    def _for_update(self) -> bool:
        if not self.take("FOR"):
            return False
        self.expect("UPDATE")
        self.take("OF")
        while self.kinds[self.at] in ("path", "name", "placeholder", ","):
            self.at += 1
        return True

    def _sets(self) -> list[Expression]:
        found: list[Expression] = []
        self.expect("(")
        while True:
            if self.take("("):
                found += [] if self.kinds[self.at] == ")" else self.expressions()
                self.expect(")")
            else:
                found.append(self.expression())
            self.take("UNIQUE")
            if not self.take(","):
                self.expect(")")
                return found

    def _closing_clause(self, query: Query) -> bool:
        kind = self.kinds[self.at]
        if kind == "{":
            self._blocks(query.selects[-1])
            return True
        if kind not in ("ORDER", "INDEX", "TOTALS") or kind in query.clauses:
            return self.take("AUTOORDER") or self._for_update()
        query.clauses[kind] = self.offset
        self.at += 1
        if kind == "TOTALS":
            self._totals(query)
            return True
        self.expect("BY")
        if kind == "ORDER":
            query.order = self._ordering()
        else:
            query.index = self._sets() if self.take("SETS") else self.expressions()
            self.take("UNIQUE")
        return True

    def _ordering(self) -> list[Expression]:
        found = []
        while True:
            if not self.take("*"):
                found.append(self.expression())
            while self.kinds[self.at] in _SORTING:
                self.at += 1
            if not self.take(","):
                return found

    def _totals(self, query: Query) -> None:
        if self.kinds[self.at] != "BY":
            query.totals += [item.expression for item in self.items()]
        self.expect("BY")
        if self.take("OVERALL") and not self.take(",") and self.kinds[self.at] not in ("name", "path"):
            return
        while True:
            if not self.take("OVERALL"):
                query.totals.append(self.expression())
            self.take("ONLY")
            self.take("HIERARCHY")
            if self.take("PERIODS"):
                self._periods()
            if alias := self.alias():
                query.totals_aliases.append(alias)
            if not self.take(","):
                return

    def _periods(self) -> None:
        self.expect("(")
        self.expression()
        while self.take(","):
            if self.kinds[self.at] not in (",", ")"):
                self.expression()
        self.expect(")")

    def _joined(self, select: Select) -> None:
        """A source with everything joined to it."""
        self.descend()
        first = len(select.sources)
        if self.kinds[self.at] == "(" and self.kinds[self.at + 1] != "SELECT":
            self.at += 1
            self._joined(select)
            self.expect(")")
        else:
            select.sources.append(self._source())
        self._joins(select, first)
        self.depth -= 1

    def _joins(self, select: Select, first: int) -> None:
        while True:
            if self.kinds[self.at] == "," and self.kinds[self.at + 1] in _JOIN_STARTS:
                self.at += 1  # The platform puts up with it.
            elif self.kinds[self.at] in _JOIN_STARTS:
                self._join(select, first)
            elif self.kinds[self.at] == "{" and self.kinds[self.at + 1] in _JOIN_STARTS:
                self._optional_joins(select, first)
            else:
                return

    def _optional_joins(self, select: Select, first: int) -> None:
        """The braces hold whole joins, or only the words of one."""
        self.at += 1
        only_words = "}" in self.kinds[self.at : self.at + 4]
        self.braces += 1
        while self.kinds[self.at] in _JOIN_STARTS:
            self._join(select, first, only_words)
            if only_words:
                break
        self.braces -= 1
        if not only_words:
            self.expect("}")

    def _join(self, select: Select, first: int, brace_after_words: bool = False) -> None:
        side = self.kinds[self.at]
        if side != "JOIN":
            self.at += 1
            self.take("OUTER")
        self.expect("JOIN")
        if brace_after_words:
            self.expect("}")
        joined = len(select.sources)
        self._joined(select)
        self.expect("BY")
        (select.composed if self.braces else select.joins).append(self.expression())
        if side in ("LEFT", "RIGHT", "FULL"):
            for source in select.sources[joined if side == "LEFT" else first : joined if side == "RIGHT" else None]:
                source.nullable = True

    def _source(self) -> Source:
        if self.take("("):
            source = Source(self.query())
            self.expect(")")
        elif self.kinds[self.at] == "parameter":
            source = Source(self.parameter())
        else:
            source = Source(self.path(phrase("query.a_table")))
        if not isinstance(source.table, Query) and self.take("("):
            self._arguments(source)
        source.optional = self.braces > 0
        source.alias = self.alias()
        return source

    def _arguments(self, source: Source) -> None:
        source.arguments = []
        while True:
            argument = None if self.kinds[self.at] in (",", ")", "{") else self.expression()
            if argument and self.kinds[self.at] in _SORTING:
                self.at += 1
            while self.take("{"):
                argument = argument or Literal(self.offset, "")
                source.composed += [(len(source.arguments), one) for one in self._block_items()]
            source.arguments.append(argument)
            if not self.take(","):
                self.expect(")")
                return

    def _blocks(self, select: Select) -> None:
        """Extensions for the report builder and for data composition."""
        while self.take("{"):
            kind = self.kinds[self.at]
            if kind == "CHARACTERISTICS":
                while self.kinds[self.at] not in ("}", "end"):
                    self.at += 1
                self.expect("}")
                continue
            if kind not in ("SELECT", "WHERE", "ORDER", "TOTALS"):
                self.fail_expecting("ВЫБРАТЬ, ГДЕ, УПОРЯДОЧИТЬ ПО, ИТОГИ ПО, ХАРАКТЕРИСТИКИ")
            self.at += 1
            self.take("BY")
            select.composed += self._block_items()

    def _block_items(self) -> list[Expression]:
        self.braces += 1
        found = [item.expression for item in self.items()]
        while self.take("{"):
            self.descend()
            found += self._block_items()
            self.depth -= 1
        self.braces -= 1
        self.expect("}")
        return found
