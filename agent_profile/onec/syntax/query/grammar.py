"""The grammar of one statement. It stops at the first mistake."""

from agent_profile.core.catalogue import phrase
from agent_profile.onec.syntax.query import clauses
from agent_profile.onec.syntax.query.clauses import CompositionBlock, FieldSet, Join, JoinTree, Query, Select
from agent_profile.onec.syntax.query.expressions import ExpressionParser, as_period_unit
from agent_profile.onec.syntax.query.tree import Expression, TypeLiteral
from agent_profile.onec.syntax.query.words import CHARACTERISTIC_TABLES, FUNCTIONS, NAME_KINDS, RUSSIAN

JOIN_STARTS = ("JOIN", "INNER", "LEFT", "RIGHT", "FULL")
MODIFIERS = ("ALLOWED", "DISTINCT", "TOP")
SORTING = ("HIERARCHY", "ASC", "DESC")
CLOSING_STARTS = ("ORDER", "INDEX", "TOTALS", "AUTOORDER", "FOR", "{")
_CLAUSES = ("INTO", "FROM", "WHERE", "GROUP", "HAVING", "UNION", "TOP", "DISTINCT", *JOIN_STARTS)


class StatementParser(ExpressionParser):
    def statement(self) -> Query | clauses.Drop:
        start = self.offset
        statement: Query | clauses.Drop
        if self.take("DROP"):
            table = self.path(phrase("query.a_table"))
            statement = clauses.Drop(start, table.end, table)
        else:
            statement = self.query()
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
        first = self._select()
        query = Query(first.start, first.end, first, [], [])
        while self.kinds[self.at] == "UNION":
            start = self.offset
            self.at += 1
            keeps_all = self.take("ALL")
            part = self.subquery() if self.kinds[self.at] == "(" else self._select()
            query.unions.append(clauses.Union(start, part.end, keeps_all, part))
        taken = set()
        while (kind := self.kinds[self.at]) in CLOSING_STARTS and kind not in taken:
            query.closing.append(self.closing_clause())
            if kind in ("ORDER", "INDEX", "TOTALS"):
                taken.add(kind)
        query.end = self.end()
        self.depth -= 1
        return query

    def _select(self) -> Select:
        kinds, start = self.kinds, self.offset
        self.expect("SELECT")
        select = Select(start, start)
        while kinds[self.at] in MODIFIERS:
            select.modifiers.append(self.modifier())
        select.fields = self.selected_fields()
        self._blocks(select)
        if kinds[self.at] in ("INTO", "ADD"):
            select.into = self.into()
            self._blocks(select)
        if self.take("FROM"):
            select.sources.append(self.join_tree())
            while self.take(","):
                select.sources.append(self.join_tree())
            self._blocks(select)
        if self.take("WHERE"):
            select.where = self.expression()
            self._blocks(select)
        if kinds[self.at] == "GROUP":
            select.group = self.group_by()
            self._blocks(select)
        if self.take("HAVING"):
            select.having = self.expression()
            self._blocks(select)
        if kinds[self.at] == "FOR":
            select.for_update = self._for_update()
        select.end = self.end()
        return select

    def modifier(self) -> clauses.Modifier:
        kind, start, count = self.kinds[self.at], self.offset, None
        self.at += 1
        if kind == "TOP":
            if self.kinds[self.at] not in ("number", "placeholder"):
                self.fail_expecting(phrase("query.a_number"))
            count = self.operand()
        return clauses.Modifier(start, self.end(), kind, count)

    def into(self) -> clauses.Into:
        start, appends = self.offset, self.kinds[self.at] == "ADD"
        self.at += 1
        table = self.rest_of_path() if self.kinds[self.at] == "parameter" else self.path(phrase("query.a_table"))
        return clauses.Into(start, table.end, table, appends)

    def group_by(self) -> clauses.GroupBy:
        start = self.offset
        self.at += 1
        self.expect("BY")
        if by_sets := self.sees("GROUPING", "SETS"):
            self.at += 2
        sets = self._sets() if by_sets else [self._plain_set()]
        return clauses.GroupBy(start, self.end(), sets, by_sets)

    def _plain_set(self) -> FieldSet:
        found = [self.clause_expression()]
        while self.take(","):
            found.append(self.clause_expression())
        return FieldSet(found[0].start, found[-1].end, found, False, False)

    def _sets(self) -> list[FieldSet]:
        sets = []
        self.expect("(")
        while True:
            start = self.offset
            if bracketed := self.take("("):
                expressions = [] if self.kinds[self.at] == ")" else self.expressions()
                self.expect(")")
            else:
                expressions = [self.expression()]
            unique = self.take("UNIQUE")
            sets.append(FieldSet(start, self.end(), expressions, bracketed, unique))
            if not self.take(","):
                self.expect(")")
                return sets

    def _for_update(self) -> clauses.ForUpdate:
        start, tables = self.offset, []
        self.at += 1
        self.expect("UPDATE")
        has_of = self.take("OF")
        while self.kinds[self.at] in ("path", "name", "placeholder"):
            table = self.rest_of_path()
            tables.append(clauses.LockedTable(table.start, table.end, table, self.take(",")))
        return clauses.ForUpdate(start, self.end(), has_of, tables)

    # The clauses after the last ВЫБРАТЬ

    def closing_clause(self) -> clauses.ClosingClause:
        kind, start = self.kinds[self.at], self.offset
        if kind == "{":
            return self._block()
        if kind == "FOR":
            return self._for_update()
        self.at += 1
        if kind == "AUTOORDER":
            return clauses.AutoOrder(start, self.end())
        if kind == "TOTALS":
            return self._totals(start)
        self.expect("BY")
        if kind == "ORDER":
            fields = [self._order_field()]
            while self.take(","):
                fields.append(self._order_field())
            return clauses.OrderBy(start, fields[-1].end, fields)
        by_sets = self.take("SETS")
        sets = self._sets() if by_sets else [self._plain_set()]
        unique = self.take("UNIQUE")
        return clauses.IndexBy(start, self.end(), sets, by_sets, unique)

    def _order_field(self) -> clauses.OrderField:
        expression = self.star() if self.kinds[self.at] == "*" else self.clause_expression()
        first = self.at
        while self.kinds[self.at] in SORTING:
            self.at += 1
        return clauses.OrderField(expression.start, self.end(), expression, self.kinds[first : self.at])

    def _totals(self, start: int) -> clauses.Totals:
        totals = clauses.Totals(start, start, [] if self.kinds[self.at] == "BY" else self.selected_fields(), [])
        self.expect("BY")
        more = True
        if self.take("OVERALL"):
            totals.levels.append(clauses.TotalsLevel(self.starts[self.at - 1], self.end(), None))
            totals.omits_comma = self.kinds[self.at] in ("name", "path")
            more = totals.omits_comma or self.take(",")
        while more:
            totals.levels.append(self._totals_level())
            more = self.take(",")
        totals.end = self.end()
        return totals

    def _totals_level(self) -> clauses.TotalsLevel:
        start = self.offset
        expression = None if self.take("OVERALL") else self.clause_expression()
        only, hierarchy = self.take("ONLY"), self.take("HIERARCHY")
        periods = self._periods() if self.kinds[self.at] == "PERIODS" else None
        alias = self.alias()
        start = expression.start if expression else start
        return clauses.TotalsLevel(start, self.end(), expression, only, hierarchy, periods, alias)

    def _periods(self) -> clauses.Periods:
        start = self.offset
        self.at += 1
        self.expect("(")
        unit = as_period_unit(self.expression())
        bounds = []
        while self.take(","):
            bounds.append(None if self.kinds[self.at] in (",", ")") else self.expression())
        self.expect(")")
        return clauses.Periods(start, self.end(), unit, bounds)

    # Sources

    def join_tree(self) -> JoinTree:
        self.descend()
        first: clauses.TableSource | clauses.BracketedJoins
        if self.kinds[self.at] == "(" and self.kinds[self.at + 1] != "SELECT":
            start = self.offset
            self.at += 1
            inner = self.join_tree()
            self.expect(")")
            first = clauses.BracketedJoins(start, self.end(), inner)
        else:
            first = self.source()
        joins = []
        while self.sees_join():
            joins.append(self.join())
        self.depth -= 1
        return JoinTree(first.start, joins[-1].end if joins else first.end, first, joins)

    def sees_join(self) -> bool:
        """The platform puts up with a comma before a join."""
        kind = self.kinds[self.at]
        return kind in JOIN_STARTS or (kind in (",", "{") and self.kinds[self.at + 1] in JOIN_STARTS)

    def join(self) -> Join | clauses.OptionalJoins:
        start = self.offset
        if not self.take("{"):
            return self._join(start, after_comma=self.take(","))
        # The braces hold whole joins, or only the words of one.
        self.braces += 1
        join: Join | clauses.OptionalJoins
        if "}" in self.kinds[self.at : self.at + 4]:
            join = self._join(start, braced_words=True)
        else:
            joins = []
            while self.kinds[self.at] in JOIN_STARTS:
                joins.append(self._join(self.offset))
            self.expect("}")
            join = clauses.OptionalJoins(start, self.end(), joins)
        self.braces -= 1
        return join

    def _join(self, start: int, after_comma: bool = False, braced_words: bool = False) -> Join:
        first = self.at
        if self.kinds[first] != "JOIN":
            self.at += 1
            self.take("OUTER")
        words = self.kinds[first : self.at]
        self.expect("JOIN")
        if braced_words:
            self.expect("}")
        right = self.join_tree()
        self.expect("BY")
        condition = self.clause_expression()
        return Join(start, condition.end, words, right, condition, after_comma, braced_words)

    def source(self) -> clauses.TableSource:
        table, arguments = self.table(), None
        if not isinstance(table, clauses.Subquery) and self.take("("):
            arguments = [self._argument()]
            while self.take(","):
                arguments.append(self._argument())
            self.expect(")")
        alias = self.alias()
        return clauses.TableSource(table.start, self.end(), table, arguments, alias)

    def table(self) -> Expression:
        kind = self.kinds[self.at]
        if kind == "(":
            return self.subquery()
        return self.parameter() if kind == "parameter" else self.path(phrase("query.a_table"))

    def _argument(self) -> clauses.TableArgument:
        start, direction, blocks = self.offset, "", []
        value = None if self.kinds[self.at] in (",", ")", "{") else self.clause_expression()
        if value and self.kinds[self.at] in SORTING:
            direction = self.kinds[self.at]
            self.at += 1
        while self.take("{"):
            blocks.append(self._rest_of_block(self.starts[self.at - 1], []))
        start = value.start if value else start
        return clauses.TableArgument(start, max(self.end(), start), value, direction, blocks)

    # Extensions for the report builder and for data composition

    def _blocks(self, select: Select) -> None:
        while self.kinds[self.at] == "{":
            select.blocks.append(self._block())

    def _block(self) -> CompositionBlock | clauses.Characteristics:
        start = self.offset
        self.at += 1
        kind = self.kinds[self.at]
        if kind not in ("SELECT", "WHERE", "ORDER", "TOTALS", "CHARACTERISTICS"):
            self.fail_expecting("ВЫБРАТЬ, ГДЕ, УПОРЯДОЧИТЬ ПО, ИТОГИ ПО, ХАРАКТЕРИСТИКИ")
        self.at += 1
        if kind == "CHARACTERISTICS":
            return self._characteristics(start)
        return self._rest_of_block(start, [kind, "BY"] if self.take("BY") else [kind])

    def _rest_of_block(self, start: int, words: list[str]) -> CompositionBlock:
        self.braces += 1
        fields, inner = self.selected_fields(), []
        while self.take("{"):
            self.descend()
            inner.append(self._rest_of_block(self.starts[self.at - 1], []))
            self.depth -= 1
        self.braces -= 1
        self.expect("}")
        return CompositionBlock(start, self.end(), words, fields, inner)

    def _characteristics(self, start: int) -> clauses.Characteristics:
        self.braces += 1
        if FUNCTIONS.get(self.texts[self.at].lower()) is not FUNCTIONS["type"]:
            self.fail_expecting("ТИП")
        type_start = self.offset
        self.at += 1
        self.expect("(")
        named = self.type_name()
        self.expect(")")
        described, parts = TypeLiteral(type_start, self.end(), named), []
        while self.kinds[self.at] in NAME_KINDS:
            word, part_start = self.texts[self.at], self.offset
            self.at += 1
            is_table = word.lower() in CHARACTERISTIC_TABLES
            value = self.table() if is_table else self.path(phrase("query.a_name"))
            parts.append(clauses.CharacteristicsPart(part_start, value.end, word, is_table, value))
        self.braces -= 1
        self.expect("}")
        return clauses.Characteristics(start, self.end(), described, parts)
