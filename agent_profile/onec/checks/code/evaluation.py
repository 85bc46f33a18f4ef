"""Works out what is known about each expression, and has every name and call in it checked."""

from collections.abc import Sequence

from agent_profile.core.catalogue import phrase
from agent_profile.host.paths import fold
from agent_profile.onec.api.model import UNKNOWN, Method, Types
from agent_profile.onec.checks.code import (
    calls,
    habits,
    literals,
    members,
    mentions,
    registers,
    shapes,
    templates,
    wordings,
)
from agent_profile.onec.checks.code.calls import Site
from agent_profile.onec.checks.code.frame import Frame
from agent_profile.onec.checks.code.guards import asks_for_presence
from agent_profile.onec.checks.code.hints import is_typo
from agent_profile.onec.checks.code.names import read_name
from agent_profile.onec.checks.code.query_flow import Query, QueryFlow
from agent_profile.onec.checks.code.values import UNDEFINED, Items, Type, Value, merge, release
from agent_profile.onec.syntax.bsl import tree
from agent_profile.onec.syntax.bsl.lexer import string_value

_ARITHMETIC = frozenset({"+", "-", "*", "/", "%"})
_ONLY_LOOK = frozenset({"ЗначениеЗаполнено", "ЗаполнитьЗначенияСвойств"})
_ASSIGN_TO_ARGUMENTS = frozenset({"Свойство", "ТипЗнч"})
_TABLES = frozenset({"ТаблицаЗначений", "ТабличнаяЧасть", "ДанныеФормыКоллекция"})
_NAME_COLUMNS = {
    "Итог": (0,),
    "ВыгрузитьКолонку": (0,),
    "Сортировать": (0,),
    "Свернуть": (0, 1),
    "Найти": (1,),
    "ЗагрузитьКолонку": (1,),
    "Выгрузить": (1,),
    "ВыгрузитьКолонки": (0,),
    "Скопировать": (1,),
    "СкопироватьКолонки": (0,),
    "ЗаполнитьЗначения": (1,),
}
_SHORTEST_TEXT = 12
"""No query or secret is shorter."""


class Evaluator:
    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self.world = frame.world
        self.queries = QueryFlow(frame)
        self.transactions = habits.Transactions(frame)

    def value(self, expression: tree.Expression, is_used: bool = True) -> Value | None:
        # By frequency: this is the hottest path of the checker.
        if type(expression) is tree.Name:
            frame = self.frame
            return (
                frame.variables.get(expression.key) if expression.key in frame.locals else read_name(frame, expression)
            )
        if type(expression) is tree.Chain:
            return self.chain(expression.head, expression.steps, is_used)
        if type(expression) is tree.Literal:
            return self._literal(expression)
        if type(expression) is tree.Call:
            return self._call(expression, is_used)
        if type(expression) is tree.Binary:
            return self._operation(expression)
        if type(expression) is tree.Unary:
            operand = self.value(expression.operand)
            if expression.operator == "Not":
                return self.world.boolean
            return self.world.number if operand and operand.family == "Число" else None
        if type(expression) is tree.Brackets:
            return self.value(expression.inner)
        if type(expression) is tree.AdjacentStrings:
            return self._adjacent(expression)
        if type(expression) is tree.New:
            return self._new(expression)
        if type(expression) is tree.Ternary:
            guards = self.frame.guards
            self.condition(expression.condition)
            value = merge(self.value(expression.yes), self.value(expression.no))
            self.frame.guards = guards
            return value
        if type(expression) is tree.Await:
            if not self.frame.routine.is_async:
                self.frame.report(expression.start, "await-outside-async", phrase("code.await_outside_async"))
            self.value(expression.operand)
        return None

    def condition(self, expression: tree.Expression) -> None:
        """Raises ``frame.guards`` if it asks whether something exists. The caller lowers it after the guarded code."""
        self.frame.guards += asks_for_presence(self.world.scope, expression)
        self.value(expression)

    def _literal(self, literal: tree.Literal) -> Value | None:
        kind, world = literal.kind, self.world
        if kind == "string":
            if len(literal.text) > _SHORTEST_TEXT:
                self.queries.see(literal)
                habits.secret_text(self.frame, literal)
            return Value(world.string.types, UNKNOWN, literal)
        if kind in ("True", "False"):
            return Value(world.boolean.types, kind == "True")
        if kind == "number":
            return world.number
        if kind == "Undefined":
            return UNDEFINED
        return world.date if kind == "date" else None

    def _adjacent(self, strings: tree.AdjacentStrings) -> Value:
        pieces: list[tree.Literal] = []
        for line in strings.lines:
            self._literal(line)
            pieces += [tree.Literal(line.start, "string", '"\n|"'), line]
        return Value(self.world.string.types, beginning=pieces[1], pieced=(tuple(pieces[1:]),))

    def _operation(self, operation: tree.Binary) -> Value | None:
        spine = tree.left_spine(operation)
        operands = [spine[0].left, *[step.right for step in spine]]
        values = [self.value(operand) for operand in operands]
        first, world = values[0], self.world
        operators = {step.operator for step in spine}
        if not _ARITHMETIC.issuperset(operators):
            if type(operands[0]) is tree.Call:
                habits.type_against_string(self.frame, spine[0])
            return world.boolean
        family = first.family if first else ""
        if first and family == "Строка" and operators == {"+"}:
            pieced = wordings.concatenated(operands, values) if first.literal or first.pieced else ()
            return Value(first.types, beginning=first.literal or first.beginning, pieced=pieced)
        return world.number if family == "Число" else None

    def _site(self, at: int, name: str, key: str, arguments: tree.Arguments, is_used: bool) -> Site:
        values = []
        for argument in arguments:
            values.append(self.value(argument) if argument else None)
        return Site(at, name, key, arguments, values, is_used)

    def _call(self, call: tree.Call, is_used: bool) -> Value | None:
        frame = self.frame
        site = self._site(call.start, call.name, call.key, call.arguments, is_used)
        method = calls.find_bare(frame, site)
        if method is None:
            return None
        owner = frame.module.this if frame.own_methods.get(call.key) is method else None
        if method.name in habits.Transactions.CALLS:
            self.transactions.see(method.name, call.start)
        elif method.name == "Вычислить":
            frame.forget_all()
        elif method.name in literals.CHECKS:
            literals.CHECKS[method.name](frame, site)
        return self._platform_call(owner, method, site)

    def _platform_call(self, owner: Type | None, method: Method, site: Site) -> Value | None:
        frame = self.frame
        types: Types = calls.check_platform(frame, site, method)
        result = (members.result_of(frame, owner, types) if owner else self.world.value(types)) if types else None
        if method.name in mentions.FOLLOWED:
            result = mentions.follow(frame, owner, method.name, site, result)
        if method.name in _ASSIGN_TO_ARGUMENTS:
            # After a test of its type the code knows more about a variable than this reading does.
            changed = site.arguments[1:] if owner else site.arguments
            frame.forget(one.key for one in changed if isinstance(one, tree.Name) and one.key in frame.locals)
        elif method.name not in _ONLY_LOOK:
            for position, value in enumerate(site.values):
                if value and value.facts:
                    release(value)
                elif value is UNDEFINED and isinstance(argument := site.arguments[position], tree.Name):
                    frame.variables[argument.key] = None
        if method.name == "Вставить" and len(site.values) == 2 and site.values[1] and site.values[1].literal:
            habits.secret_named(frame, (site.text(0) or "").lower(), site.values[1])
        return result

    def _new(self, new: tree.New) -> Value | None:
        frame, name = self.frame, new.type
        site = self._site(
            name.start if name else new.start, name.name if name else "", "", new.arguments or [], is_used=True
        )
        for argument in site.values:
            release(argument)
        if name is None:
            return None
        known = self.world.api.type(name.key)
        if known is None or known.constructors == ():
            self._report_type(name, exists=known is not None)
            return None
        frame.require_platform(name.start, name.name, known.contexts, known.since)
        if known.constructors:
            calls.check_signatures(frame, site, known.constructors)
        mentions.constructed(frame, known.name, site)
        value = self.world.value((known.name,))
        if value is None:
            return None
        return self.queries.made(value, site) if known.name == "Запрос" else shapes.made(frame, value, site)

    def _report_type(self, name: tree.Name, exists: bool) -> None:
        frame, api = self.frame, self.world.api
        if exists:
            frame.report(name.start, "undefined-type", phrase("code.no_constructor", name=name.name))
        elif frame.knows_platform:
            mend = api.mend(name.name)
            hint = phrase("code.write", mend=mend) if mend else frame.similar(name.name, lambda: api.type_names(True))
            # The table has the Russian name of every type, but not every English one.
            is_long_english = name.name.isascii() and sum(map(str.isupper, name.name)) > 2
            in_doubt = is_long_english and not mend and not is_typo(name.name, api.type_names())
            code = "doubtful-name" if in_doubt else "undefined-type"
            frame.report(name.start, code, phrase("code.undefined_type", name=name.name, hint=hint))

    def chain(
        self, head: tree.Expression, steps: Sequence[tree.Member | tree.Index], is_used: bool, member: str = ""
    ) -> Value | None:
        """``member`` is the property that an assignment will set after these steps."""
        frame = self.frame
        if type(head) is not tree.Name:
            value = self.value(head)
        elif head.key in frame.locals:
            value = frame.variables.get(head.key)
        elif steps and type(first := steps[0]) is tree.Member:
            value = read_name(frame, head, first.name, len(steps) == 1 and first.arguments is None and not member)
        else:
            value = read_name(frame, head, member)
        for step in steps:
            if isinstance(step, tree.Index):
                value = self._index(value, step)
            elif step.arguments is None:
                value = value and self._property(value, step)
            else:
                site = self._site(step.start, step.name, step.key, step.arguments, is_used or step is not steps[-1])
                value = self._method(value, site)
        return value

    def _index(self, owner: Value | None, step: tree.Index) -> Value | None:
        self.value(step.index)
        if owner is None:
            return None
        facts, index = owner.facts, step.index
        if isinstance(facts, Items) and not facts.open:
            place = float(index.text) if isinstance(index, tree.Literal) and index.kind == "number" else len(facts.each)
            return facts.each[int(place)] if place < len(facts.each) else facts.every
        if isinstance(facts, shapes.Shape) and owner.family in shapes.KEYED and isinstance(index, tree.Literal):
            if index.kind == "string" and (name := string_value(index.text)).isidentifier():
                return shapes.read(
                    self.frame, owner, facts, tree.Member(index.start, index.start, name, fold(name), None), None
                )
        elif owner.family in ("Строка", "Число", "Дата"):
            self.frame.report(step.start, "not-a-collection", phrase("code.no_index", owner=owner.family))
        item = members.item_of(self.frame, owner)
        return shapes.element(owner, facts, item) if isinstance(facts, shapes.Shape) else item

    def _property(self, owner: Value, step: tree.Member, writes: bool = False) -> Value | None:
        value = members.read_property(self.frame, owner, step, writes=writes)
        facts = owner.facts
        if isinstance(facts, shapes.Shape):
            value = shapes.read(self.frame, owner, facts, step, value)
            if writes and step.key in facts.names:
                facts.add([step.name])
        elif isinstance(facts, Query):
            value = self.queries.read(facts, step, value)
        elif isinstance(facts, templates.Sheet):
            value = templates.read(self.frame, owner, facts, step, value)
        return value

    def _method(self, owner: Value | None, site: Site) -> Value | None:
        if owner is None:
            calls.hand_over(self.frame, site)
            if site.key in ("свойство", "property"):
                changed = (one.key for one in site.arguments[1:] if isinstance(one, tree.Name))
                self.frame.forget(key for key in changed if key in self.frame.locals)
            return None
        method = members.find_method(self.frame, owner, site)
        if method is None:
            return mentions.print_template(self.frame, owner, site) if site.key in mentions.PRINT_TEMPLATE else None
        family, facts = owner.types[0].family, owner.facts
        if method.name == "НайтиСтроки" and family in _TABLES:
            return self._found_rows(owner, method, site)
        if method.name in registers.OF_BALANCES:
            registers.require_balances(self.frame, owner.types[0], site)
        if (family, method.name) in registers.READS:
            shape = registers.read(self.frame, owner.types[0], site)
            result = self._platform_call(owner.types[0], method, site)
            return result and Value(result.types, facts=shape)
        result = self._platform_call(owner.types[0], method, site)
        if method.name in _NAME_COLUMNS and family in _TABLES:
            self._columns(owner, site, _NAME_COLUMNS[method.name])
            if (
                result
                and family == "ТабличнаяЧасть"
                and method.name.startswith("Выгрузить")
                and result.family in _TABLES
            ):
                return shapes.unloaded(self.frame, result, self._row(owner))
        if family == "БлокировкаДанных" and method.name == "Добавить":
            return registers.lock_item(mentions.locked(self.frame, site), result)
        if isinstance(facts, registers.Lock):
            registers.check_lock(self.frame, facts, method.name, site)
        if isinstance(facts, shapes.Shape):
            return shapes.call(self.frame, owner, facts, method.name, site, result)
        if isinstance(facts, Query) or family == "Запрос":
            return self.queries.call(owner, method.name, site, result)
        if isinstance(facts, templates.Sheet):
            return templates.call(self.frame, owner, facts, method.name, site, result)
        if isinstance(facts, Items) and not method.is_function:
            facts.open = True
        return result

    def _row(self, table: Value) -> Value | None:
        row = members.item_of(self.frame, table)
        return shapes.element(table, table.facts, row) if isinstance(table.facts, shapes.Shape) else row

    def _found_rows(self, table: Value, method: Method, site: Site) -> Value | None:
        """The keys of a filter must be columns too."""
        row, wanted = self._row(table), site.values[0] if site.values else None
        if row:
            for name in shapes.keys_of(wanted):
                self._property(row, tree.Member(site.place(0), site.place(0), name, fold(name), None))
        result = self._platform_call(table.types[0], method, site)
        return Value(result.types, facts=Items(every=row)) if result else None

    def _columns(self, table: Value, site: Site, positions: tuple[int, ...]) -> None:
        """Columns listed in strings, as in ``Итог("Сумма")``, must be properties of a row."""
        row = self._row(table)
        for position in positions:
            for listed in (site.text(position) or "").split(","):
                name = next(iter(listed.split()), "")
                if row and name.isidentifier():
                    self._property(row, tree.Member(site.place(position), site.place(position), name, fold(name), None))

    def store(self, target: tree.Chain, value: Value | None) -> None:
        """An assignment to a property or an item."""
        *steps, last = target.steps
        owner = self.chain(target.head, steps, is_used=True, member=last.name if isinstance(last, tree.Member) else "")
        release(value)
        if isinstance(last, tree.Index):
            self._index(owner, last)
            return
        if value and value.literal:
            habits.secret_named(self.frame, last.key, value)
        if owner is not None:
            self._property(owner, last, writes=True)
            if isinstance(owner.facts, Query):
                self.queries.write(owner.facts, last, value)
