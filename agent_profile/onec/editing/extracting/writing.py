"""The text of the new method and of its call, in the script and the indentation of the old method."""

import re
from typing import NamedTuple

from agent_profile.onec.editing.extracting.directive import directive_for
from agent_profile.onec.editing.extracting.exits import Ending, Jump
from agent_profile.onec.editing.extracting.obstacles import outer_error_readers
from agent_profile.onec.editing.extracting.placement import placement_of
from agent_profile.onec.editing.extracting.plan import Plan
from agent_profile.onec.semantic.bsl.interface import deprecation_of
from agent_profile.onec.syntax.bsl import tree
from agent_profile.onec.syntax.bsl.lexer import KEYS, KEYWORDS, NAME, tokenize

_RUSSIAN = KEYWORDS | {
    "Async": "Асинх",
    "Await": "Ждать",
    "Insert": "Вставка",
    "EndInsert": "КонецВставки",
    "Deprecated": "Устарела",
}
_INDENT = re.compile(r"[ \t]*")
_LINE_WIDTH = 120
_TAB_WIDTH = 4


class Splice(NamedTuple):
    start: int
    end: int
    text: str


def spliced(text: str, splices: list[Splice], origin: int = 0) -> str:
    """``origin`` is the offset at which ``text`` stands."""
    pieces, copied = [], 0
    for start, end, replacement in sorted(splices):
        pieces += [text[copied : start - origin], replacement]
        copied = end - origin
    return "".join([*pieces, text[copied:]])


class Writer:
    def __init__(self, plan: Plan, name: str) -> None:
        self.plan, self.name = plan, name
        self.selection, self.host = plan.selection, plan.selection.host
        self.text = self.host.text
        self.is_english = self.text[self.host.method.header_start].isascii()
        self.margin = self._indent_at(self.host.method.header_start)
        body = min(form.body[0].start for form in self.host.forms if form.body)
        self.step = self._indent_at(body).removeprefix(self.margin) or "\t"
        statements = [statement for stretch in self.selection.stretches for statement in stretch.statements]
        self.indent = self._indent_at(min(statement.start for statement in statements))
        self.error_readers = {
            call.start: call for stretch in self.selection.stretches for call in outer_error_readers(stretch)
        }
        self.error_parameters = {call.key: (self._free_name(call.name), call) for call in self.error_readers.values()}
        has_result = bool(plan.passing.result) or plan.exits.ending in (Ending.RETURNS, Ending.MAY_JUMP)
        self.is_function = has_result or plan.is_async  # Only a function can be awaited.

    def splices(self) -> list[Splice]:
        placement = placement_of(self.selection)
        method = "\n".join(self._method())
        for lines in reversed(placement.conditions):
            method = "\n".join([*lines, "", method, "", f"#{self._word('EndIf')}"])
        follows_closely = self.text[placement.offset :].split("\n", 2)[1:2]
        gap = "\n" if "".join(follows_closely).strip() else ""
        call = "\n".join(self.indent + line for line in self._call())
        return [
            Splice(self.selection.start, self.selection.end, call),
            Splice(placement.offset, placement.offset, f"\n\n{method}{gap}"),
            *self._new_declaration(),
            *self._moved_declarations(),
        ]

    @property
    def signature(self) -> str:
        return f"{self._opener()}({', '.join(self._parameters())})"

    def _word(self, english: str) -> str:
        return english if self.is_english else _RUSSIAN[english]

    def _indent_at(self, offset: int) -> str:
        found = _INDENT.match(self.text, self.text.rfind("\n", 0, offset) + 1)
        return found[0] if found else ""

    def _free_name(self, wanted: str) -> str:
        """One that no variable in the old method has."""
        source = self.text[self.host.method.header_start : self.host.method.end]
        taken = {KEYS[word] for word in re.findall(rf"\b({NAME})(?!\s*\()", source)}
        names = (f"{wanted}{number or ''}" for number in range(len(taken) + 1))
        return next(name for name in names if KEYS[name] not in taken)

    def _opener(self) -> str:
        opener = f"{self._word('Function' if self.is_function else 'Procedure')} {self.name}"
        return f"{self._word('Async')} {opener}" if self.plan.is_async else opener

    def _parameters(self) -> list[str]:
        errors = [tree.Parameter(name, by_value=True) for name, _ in self.error_parameters.values()]
        parameters = self.plan.passing.parameters + errors
        return [
            f"{self._word('Val')} {parameter.name}" if parameter.by_value else parameter.name
            for parameter in parameters
        ]

    def _wrapped(self, opening: str, items: list[str], closing: str, indent: str) -> list[str]:
        lines = [f"{opening}("]
        for number, item in enumerate(items, 1):
            piece = f"{item}," if number < len(items) else f"{item}){closing}"
            if number > 1 and len(f"{indent}{lines[-1]} {piece}".expandtabs(_TAB_WIDTH)) > _LINE_WIDTH:
                lines.append(self.step + piece)
            else:
                lines[-1] += piece if number == 1 else f" {piece}"
        return lines if items else [f"{opening}(){closing}"]

    def _call(self) -> list[str]:
        passing, ending, word = self.plan.passing, self.plan.exits.ending, self._word
        arguments = [parameter.name for parameter in passing.parameters]
        arguments += [f"{call.name}()" for _, call in self.error_parameters.values()]
        callee = f"{word('Await')} {self.name}" if self.plan.is_async else self.name
        opening, closing, rest = f"{passing.result} = {callee}" if passing.result else callee, ";", []
        if ending is Ending.RETURNS:
            opening = f"{word('Return')} {callee}"
        elif ending is Ending.JUMPS:
            rest = [self._jump_text()]
        elif ending is Ending.MAY_JUMP:
            left, right = ("(", ")") if self.plan.is_async else ("", "")
            opening, closing = f"{word('If')} {word('Not')} {left}{callee}", f"{right} {word('Then')}"
            rest = [self.step + self._jump_text(), f"{word('EndIf')};"]
        cleared = [f"{name} = {word('Undefined')};" for name in passing.cleared]
        return [*cleared, *self._wrapped(opening, arguments, closing, self.indent), *rest]

    def _jump_text(self) -> str:
        jump = self.plan.exits.jumps[0]
        value = f" {jump.value.text}" if isinstance(jump, tree.Return) and isinstance(jump.value, tree.Literal) else ""
        return f"{self.text[jump.start : self._end_of_keyword(jump)]}{value};"

    def _end_of_keyword(self, jump: Jump) -> int:
        return jump.start + len(tokenize(self.text, jump.start, jump.end).texts[0])

    def _return(self, value: str) -> str:
        return f"{self._word('Return')} {self._word(value)}" if self.is_function else self._word("Return")

    def _method(self) -> list[str]:
        inner, own, word = self.margin + self.step, self.plan.passing.own, self._word
        directive = directive_for(self.selection)
        head = [f"// {word('Deprecated')}."] if deprecation_of(self.host.method) is not None else []
        head += [f"&{directive.english if self.is_english else directive.name}"] if directive else []
        head += self._wrapped(self._opener(), self._parameters(), "", self.margin)
        # A method's first line shows whether its author sets the body off with empty lines.
        second_line = self.text[self.host.method.body_start : self.host.method.body_end].split("\n")[1]
        gap = [] if second_line.strip() else [second_line]
        declaration = [f"{inner}{word('Var')} {', '.join(own)};", *gap] if own else []
        ending = [*gap, inner + self._last_statement()] if self._last_statement() else []
        closer = self.margin + word("EndFunction" if self.is_function else "EndProcedure")
        return [*(self.margin + line for line in head), *gap, *declaration, *self._body(), *ending, *gap, closer]

    def _last_statement(self) -> str:
        ending, result = self.plan.exits.ending, self.plan.passing.result
        if result:
            return f"{self._word('Return')} {result};"
        if ending is Ending.MAY_JUMP:
            return f"{self._return('True')};"
        falls_through = any(stretch.falls_through for stretch in self.selection.stretches)
        return f"{self._return('Undefined')};" if self.is_function and falls_through else ""

    def _body(self) -> list[str]:
        selection, exits = self.selection, self.plan.exits
        changes = [Splice(at, call.end, self.error_parameters[call.key][0]) for at, call in self.error_readers.items()]
        for jump in exits.jumps if exits.ending is not Ending.RETURNS else ():
            end = jump.value.end if isinstance(jump, tree.Return) and jump.value else self._end_of_keyword(jump)
            value = "False" if exits.ending is Ending.MAY_JUMP else "Undefined"
            changes.append(Splice(jump.start, end, self._return(value)))
        lasts = (stretch.statements[-1] for stretch in selection.stretches if stretch.statements)
        ends = {last.end for last in lasts if not last.has_semicolon and not isinstance(last, tree.Label)}
        changes += [Splice(end, end, ";") for end in ends]
        source = spliced(self.text[selection.start : selection.end], changes, selection.start)
        return [self._reindented(line) for line in source.split("\n")]

    def _reindented(self, line: str) -> str:
        """The blanks before the bar of a string's later line are no part of the string, so they can change too."""
        if line.startswith(self.indent) and line and not line.startswith("#"):
            return self.margin + self.step + line.removeprefix(self.indent)
        return line

    def _new_declaration(self) -> list[Splice]:
        if not self.plan.passing.declared:
            return []
        lines = [f"{self.margin}{self.step}{self._word('Var')} {', '.join(self.plan.passing.declared)};"]
        if self.host.is_controlled:
            lines = [f"#{self._word('Insert')}", *lines, f"#{self._word('EndInsert')}"]
        start = self.host.method.body_start
        line_end = self.text.index("\n", start)
        is_alone = tokenize(self.text, start, line_end).kinds == ["end"]
        at = line_end if is_alone else start
        return [Splice(at, at, "\n" + "\n".join(lines) + ("" if is_alone else "\n"))]

    def _moved_declarations(self) -> list[Splice]:
        """A line with a ``Перем`` whose variables have all gone to the new method is taken out."""
        selection, host = self.selection, self.host
        if host.is_controlled:
            return []
        gone = {KEYS[name] for name in self.plan.passing.own}
        for form in host.forms:
            flow = host.flow(form)
            outside = (point for point in flow.access if point.statement and point.statement.start < selection.start)
            below = (point for point in flow.access if point.statement and point.statement.start >= selection.end)
            gone -= {
                key for point in (*outside, *below) for key in flow.access[point].reads | flow.access[point].assigns
            }
        removals = set()
        for declaration in (
            statement for form in host.forms for statement in form.body if isinstance(statement, tree.Declaration)
        ):
            start, end = host.span(host.lines.line(declaration.start), host.lines.line(declaration.end))
            is_alone = self.text[start:end].strip() == self.text[declaration.start : declaration.end]
            if is_alone and all(variable.key in gone for variable in declaration.variables):
                removals.add(Splice(start, end + 1, ""))
        return list(removals)
