"""Random methods over numbers, and the plainest way to run them: the oracle for refactoring that moves statements."""

import operator

from agent_profile.onec.syntax.bsl import tree
from agent_profile.onec.syntax.bsl.parser import parse

CALLEES = """
Процедура Увеличить(Число)
	Число = Чис(Число) + 1;
КонецПроцедуры

Процедура Передать(Число)
	Увеличить(Число);
КонецПроцедуры

Процедура Испортить(Знач Число)
	Число = 99;
КонецПроцедуры

Функция Чис(Значение)
	Возврат ?(Значение = Неопределено, 7, Значение);
КонецФункции
"""
PARAMETERS = ["Отказ", "Сумма", "Копия"]
_LOCALS = ["А", "Б", "В", "Г"]
_OPERATORS = {"+": operator.add, "%": operator.mod, "=": operator.eq, "<": operator.lt}


class MethodMaker:
    """Each variable is assigned above its first reading, as the compiler wants, though not on every path."""

    def __init__(self, chance):
        self.chance = chance
        self.is_function = chance.random() < 0.5
        self.known = list(PARAMETERS)
        self.loops = 0

    def module(self):
        opener, closer = ("Функция", "КонецФункции") if self.is_function else ("Процедура", "КонецПроцедуры")
        declared = self.chance.sample(_LOCALS, self.chance.randint(0, 1))
        self.known += declared
        body = [f"Перем {name};" for name in declared] + self.block(0, in_loop=False, in_handler=False, most=7)
        lines = [f"{opener} Пример(Отказ, Сумма, Знач Копия) Экспорт", *(f"\t{line}" for line in body)]
        return "\n".join([*lines, closer, CALLEES])

    def number(self):
        return f"(Чис({self.chance.choice(self.known)}) + {self.chance.randrange(5)})"

    def condition(self):
        return f"{self.number()} % {self.chance.randint(2, 3)} = 0"

    def block(self, depth, in_loop, in_handler, most=3):
        count = self.chance.randint(1, most)
        return [line for _ in range(count) for line in self.statement(depth, in_loop, in_handler)]

    def statement(self, depth, in_loop, in_handler):
        def inner(in_loop=in_loop, in_handler=in_handler):
            return [f"\t{line}" for line in self.block(depth + 1, in_loop, in_handler)]

        choice = self.chance.choice
        sort = choice(["assign"] * 4 + ["tell", "tell", "call", "jump"] + ["if", "if", "loop", "try"] * (depth < 3))
        if sort == "assign":
            value, name = self.number(), choice(PARAMETERS + _LOCALS * 2)
            self.known.append(name)
            return [f"{name} = {value};"]
        if sort == "tell":
            return [f"Сообщить({choice(self.known + ['ОписаниеОшибки()'] * 3 * in_handler)});"]
        if sort == "call":
            return [f"{choice(['Увеличить', 'Передать', 'Испортить'])}({choice(self.known)});"]
        if sort == "jump":
            jumps = [f"Возврат {choice(['1', self.number()])};" if self.is_function else "Возврат;"]
            jumps += [f"ВызватьИсключение {self.number()};"] + ["Прервать;", "Продолжить;"] * in_loop
            jump = choice(jumps + ["ВызватьИсключение;"] * in_handler)
            return (
                [jump] if self.chance.random() < 0.3 else [f"Если {self.condition()} Тогда", f"\t{jump}", "КонецЕсли;"]
            )
        if sort == "if":
            head = [f"Если {self.condition()} Тогда", *inner()]
            return [*head, *(["Иначе", *inner()] if self.chance.random() < 0.5 else []), "КонецЕсли;"]
        if sort == "try":
            return ["Попытка", *inner(), "Исключение", *inner(in_handler=True), "КонецПопытки;"]
        self.loops += 1
        counter, last = f"Счетчик{self.loops}", f"{self.number()} % 4"
        self.known.append(counter)
        return [f"Для {counter} = 1 По {last} Цикл", *inner(in_loop=True), "КонецЦикла;"]


class _Left(Exception):
    def __init__(self, how, value=None):
        self.how, self.value = how, value


def observed(text, arguments):
    """All that a caller sees of ``Пример``: messages, how it ended, and its variables, which are one-item lists."""
    machine = _Machine(text)
    try:
        outcome = machine.call("пример", arguments)
    except _Left as left:
        outcome = left.how, left.value
    return machine.messages, outcome, arguments


class _Machine:
    def __init__(self, text):
        self.methods = {routine.key: routine for routine in parse(text).routines}
        self.messages = []

    def call(self, key, cells):
        method = self.methods[key]
        pairs = zip(method.parameters, cells, strict=True)
        frame = {one.key: cell.copy() if one.by_value else cell for one, cell in pairs}
        try:
            self.run(method.body, frame)
        except _Left as left:
            if left.how is tree.Return:
                return left.value
            raise
        return None

    def cell(self, node, frame):
        return frame.setdefault(node.key, [None]) if isinstance(node, tree.Name) else [self.value(node, frame)]

    def value(self, node, frame):
        match node:
            case tree.Name():
                return self.cell(node, frame)[0]
            case tree.Literal():
                return None if node.kind == "Undefined" else node.value
            case tree.Brackets():
                return self.value(node.inner, frame)
            case tree.Unary():
                return not self.value(node.operand, frame)
            case tree.Ternary():
                return self.value(node.yes if self.value(node.condition, frame) else node.no, frame)
            case tree.Binary():
                return _OPERATORS[node.operator](self.value(node.left, frame), self.value(node.right, frame))
            case tree.Call(key="сообщить"):
                return self.messages.append(self.value(node.arguments[0], frame))
            case tree.Call(key="описаниеошибки"):
                return frame.get("caught")
        return self.call(node.key, [self.cell(argument, frame) for argument in node.arguments])

    def run(self, block, frame):
        for statement in block:
            match statement:
                case tree.Assign():
                    self.cell(statement.target, frame)[0] = self.value(statement.value, frame)
                case tree.Evaluate():
                    self.value(statement.expression, frame)
                case tree.If():
                    taken = (one for one in statement.branches if not one.condition or self.value(one.condition, frame))
                    self.run(next((branch.body for branch in taken), []), frame)
                case tree.For():
                    self.loop(statement, frame)
                case tree.Try():
                    self.attempt(statement, frame)
                case tree.Raise(arguments=arguments):
                    raise _Left(tree.Raise, self.value(arguments[0], frame) if arguments else frame["caught"])
                case tree.Return(value=value):
                    raise _Left(tree.Return, value and self.value(value, frame))
                case tree.Break() | tree.Continue():
                    raise _Left(type(statement))

    def loop(self, loop, frame):
        counter, last = self.cell(loop.variable, frame), self.value(loop.last, frame)
        counter[0] = 1
        while counter[0] <= last:
            try:
                self.run(loop.body, frame)
            except _Left as left:
                if left.how is tree.Break:
                    return
                if left.how is not tree.Continue:
                    raise
            counter[0] += 1

    def attempt(self, statement, frame):
        try:
            self.run(statement.body, frame)
        except _Left as left:
            if left.how is not tree.Raise:
                raise
            frame["caught"] = left.value
            self.run(statement.handler, frame)
