"""A syntax tree back into text: the same tokens in the usual layout, without comments and preprocessor lines."""

from collections.abc import Iterable, Iterator
from typing import assert_never

from agent_profile.onec.syntax.bsl import tree
from agent_profile.onec.syntax.bsl.lexer import KEYWORDS

_RUSSIAN = KEYWORDS | {"Async": "Асинх", "Await": "Ждать"}


def print_parts(parts: Iterable[tree.Routine | tree.Statement], english: bool = False) -> str:
    """Methods and statements, such as those of a ``Reading``. Raises ValueError if some of the code is broken."""
    return "".join(f"{line}\n" for line in _Printer(english).parts(parts))


def print_expression(expression: tree.Expression, english: bool = False) -> str:
    return _Printer(english).expression(expression)


class _Printer:
    def __init__(self, english: bool) -> None:
        self.english = english

    def spell(self, *kinds: str) -> str:
        return " ".join(kind if self.english else _RUSSIAN.get(kind, kind) for kind in kinds)

    def parts(self, parts: Iterable[tree.Routine | tree.Statement]) -> Iterator[str]:
        for part in parts:
            if isinstance(part, tree.Routine):
                yield from self._routine(part)
            else:
                *lines, last = self._statement(part)
                yield from lines
                yield f"{last};" if part.has_semicolon else last

    def _indented(self, block: tree.Block) -> list[str]:
        return [f"\t{line}" for line in self.parts(block)]

    def _routine(self, routine: tree.Routine) -> Iterator[str]:
        if not routine.name:
            yield from self.parts(routine.body)
            return
        kind = "Function" if routine.is_function else "Procedure"
        opener = self.spell("Async", kind) if routine.is_async else self.spell(kind)
        parameters = ", ".join(map(self._parameter, routine.parameters))
        yield from map(_annotation, routine.annotations)
        yield self._exported(f"{opener} {routine.name}({parameters})", routine.export)
        yield from self._indented(routine.body)
        yield self.spell(f"End{kind}")

    def _exported(self, declared: str, export: bool) -> str:
        return f"{declared} {self.spell('Export')}" if export else declared

    def _parameter(self, parameter: tree.Parameter) -> str:
        text = f"{self.spell('Val')} {parameter.name}" if parameter.by_value else parameter.name
        return f"{text} = {self.expression(parameter.default_node)}" if parameter.default_node else text

    def _statement(self, node: tree.Statement) -> list[str]:
        spell, show = self.spell, self.expression
        match node:
            case tree.If():
                return [*self._branches(node), spell("EndIf")]
            case tree.While():
                return self._loop(f"{spell('While')} {show(node.condition)}", node.body)
            case tree.For():
                bounds = f"{show(node.first)} {spell('To')} {show(node.last)}"
                return self._loop(f"{spell('For')} {node.variable.name} = {bounds}", node.body)
            case tree.ForEach():
                header = f"{spell('For', 'Each')} {node.variable.name} {spell('In')} {show(node.collection)}"
                return self._loop(header, node.body)
            case tree.Try():
                body, handler = self._indented(node.body), self._indented(node.handler)
                return [spell("Try"), *body, spell("Except"), *handler, spell("EndTry")]
            case tree.Declaration():
                names = ", ".join(self._exported(variable.name, variable.export) for variable in node.variables)
                return [*map(_annotation, node.annotations), f"{spell('Var')} {names}"]
            case _:
                return [self._simple(node)]

    def _simple(self, node: tree.Statement) -> str:
        spell, show = self.spell, self.expression
        match node:
            case tree.Assign():
                return f"{show(node.target)} = {show(node.value)}"
            case tree.Evaluate():
                return show(node.expression)
            case tree.Return():
                return f"{spell('Return')} {show(node.value)}" if node.value else spell("Return")
            case tree.Raise(arguments=[only]) if only:
                return f"{spell('Raise')} {show(only)}"
            case tree.Raise():
                return spell("Raise") + self._arguments(node.arguments or None)
            case tree.Execute():
                return f"{spell('Execute')} {show(node.code)}"
            case tree.Break():
                return spell("Break")
            case tree.Continue():
                return spell("Continue")
            case tree.HandlerChange():
                keyword = spell("AddHandler" if node.adds else "RemoveHandler")
                return f"{keyword} {show(node.event)}, {show(node.handler)}"
            case tree.Label():
                return f"~{node.name.name}:"
            case tree.Goto():
                return f"{spell('Goto')} ~{node.label.name}"
            case tree.Empty():
                return ""
        raise ValueError(f"the code at offset {node.start} did not parse")

    def _branches(self, statement: tree.If) -> Iterator[str]:
        for branch in statement.branches:
            if branch.condition is None:
                yield self.spell("Else")
            else:
                keyword = self.spell("If" if branch is statement.branches[0] else "ElsIf")
                yield f"{keyword} {self.expression(branch.condition)} {self.spell('Then')}"
            yield from self._indented(branch.body)

    def _loop(self, header: str, body: tree.Block) -> list[str]:
        return [f"{header} {self.spell('Do')}", *self._indented(body), self.spell("EndDo")]

    def _arguments(self, arguments: tree.Arguments | None) -> str:
        if arguments is None:
            return ""
        return f"({', '.join([self.expression(argument) if argument else '' for argument in arguments])})"

    def _step(self, step: tree.Member | tree.Index) -> str:
        if isinstance(step, tree.Index):
            return f"[{self.expression(step.index)}]"
        return f".{step.name}{self._arguments(step.arguments)}"

    def expression(self, node: tree.Expression) -> str:
        show = self.expression
        match node:
            case tree.Name():
                return node.name
            case tree.Literal():
                return self.spell(node.kind) if node.kind in KEYWORDS else node.text
            case tree.Chain():
                return show(node.head) + "".join([self._step(step) for step in node.steps])
            case tree.Call():
                return node.name + self._arguments(node.arguments)
            case tree.Binary():
                spine = tree.left_spine(node)
                rest = [f"{self.spell(operation.operator)} {show(operation.right)}" for operation in spine]
                return " ".join([show(spine[0].left), *rest])
            case tree.Unary():
                sign = f"{self.spell('Not')} " if node.operator == "Not" else node.operator
                return sign + show(node.operand)
            case tree.New():
                named = f"{self.spell('New')} {node.type.name}" if node.type else self.spell("New")
                return named + self._arguments(node.arguments)
            case tree.Brackets():
                return f"({show(node.inner)})"
            case tree.Ternary():
                return "?" + self._arguments([node.condition, node.yes, node.no])
            case tree.Await():
                return f"{self.spell('Await')} {show(node.operand)}"
            case tree.AdjacentStrings():
                return " ".join(line.text for line in node.lines)
            case tree.Broken():
                raise ValueError(f"the code at offset {node.start} did not parse")
            case _:
                assert_never(node)


def _annotation(annotation: tree.Annotation) -> str:
    name = f"&{annotation.name.name}"
    return f"{name}({annotation.argument.text})" if annotation.argument else name
