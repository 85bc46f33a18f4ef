"""BSL expressions as Python's."""

import ast
from decimal import Decimal
from itertools import groupby

from agent_profile.onec.api.table import may_be_unlisted_type, platform_api
from agent_profile.onec.runtime.compiler.nodes import attribute, call, compare, constant, item, load, tuple_of
from agent_profile.onec.runtime.compiler.scope import EVALUATE_KEYS, MODULE, OwnMethod, Scope
from agent_profile.onec.runtime.conversion import simplified
from agent_profile.onec.runtime.errors import TOO_FEW_ARGUMENTS, TOO_MANY_ARGUMENTS
from agent_profile.onec.runtime.global_context import global_function
from agent_profile.onec.runtime.values import from_unicode
from agent_profile.onec.schema.contexts import Context
from agent_profile.onec.syntax.bsl import tree
from agent_profile.onec.syntax.bsl.cursor import MAX_DEPTH

PROCEED = "proceed"
"""The local that holds what ``ПродолжитьВызов`` calls."""

_ARITHMETIC = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "%": "remainder"}
_ORDER = {"<": "less", ">": "greater", "<=": "less_or_equal", ">=": "greater_or_equal"}
_LOGIC = {"And": ast.And, "Or": ast.Or}
_PROCEED_KEYS = ("продолжитьвызов", "proceedwithcall")
_LONGEST_NESTING = 24
"""Longer chains of operators go through a variable: Python's compiler recurses."""


class Expressions:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    def value(self, node: tree.Expression) -> ast.expr:
        match node:
            case tree.Name():
                return self.scope.read(node)
            case tree.Literal() | tree.AdjacentStrings():
                return self._literal(node)
            case tree.Chain():
                return self.chain(node.head, node.steps)
            case tree.Binary():
                return self._binary(node)
            case tree.Call():
                return self.bare_call(node, needs_result=True)
            case tree.New():
                return self._new(node)
            case tree.Brackets():
                return self.value(node.inner)
            case tree.Unary(operator="Not"):
                return ast.UnaryOp(ast.Not(), self.condition(node.operand))
            case tree.Unary():
                return call("negate" if node.operator == "-" else "to_number", self.value(node.operand))
            case tree.Ternary():
                return ast.IfExp(self.condition(node.condition), self.value(node.yes), self.value(node.no))
            case tree.Await():
                return call("unsupported", constant("Ждать"))
            case tree.Broken():
                # Mistakes of syntax are refused before this, so it is what the parser gave up on.
                return call("unsupported", constant(f"Вложенность глубже {MAX_DEPTH}"))

    def condition(self, node: tree.Expression) -> ast.expr:
        return _as_boolean(self.value(node))

    def _literal(self, node: tree.Literal | tree.AdjacentStrings) -> ast.expr:
        try:
            value = node.value
        except ValueError:
            raise self.scope.fault(node.start, "Неправильная константа типа Дата") from None
        if isinstance(value, str):
            return constant(from_unicode(value))
        known = simplified(value) if isinstance(value, Decimal) else value
        return constant(known) if known is None or isinstance(known, int) else self.scope.held(known)

    def _binary(self, node: tree.Binary) -> ast.expr:
        spine = tree.left_spine(node)
        result = self.value(spine[0].left)
        earlier: list[ast.expr] = []
        depth = 0
        for operator, run in groupby(spine, key=lambda operation: operation.operator):
            if operator in _LOGIC:
                operands = [self.condition(operation.right) for operation in run]
                result = ast.BoolOp(_LOGIC[operator](), [_as_boolean(result), *operands])
                continue
            for operation in run:
                result = _operation(operator, result, self.value(operation.right))
                depth += 1
                if depth % _LONGEST_NESTING == 0:
                    name = self.scope.temporary()
                    earlier.append(ast.NamedExpr(ast.Name(name, ast.Store()), result))
                    result = load(name)
        return item(tuple_of([*earlier, result]), -1) if earlier else result

    def chain(
        self, head: tree.Expression, steps: list[tree.Member | tree.Index], *, needs_result: bool = True
    ) -> ast.expr:
        result = self.value(head)
        for step in steps:
            if isinstance(step, tree.Index):
                result = call("get_item", result, self.value(step.index))
            elif step.arguments is None:
                result = call("get_property", result, constant(step.key), constant(step.name))
            else:
                result = self._method_call(result, step, needs_result=needs_result or step is not steps[-1])
        return result

    def _method_call(self, owner: ast.expr, node: tree.Member | tree.Call, *, needs_result: bool) -> ast.expr:
        arguments = map(self._by_reference, node.arguments or ())
        helper = "call_function" if needs_result else "call_procedure"
        return call(helper, owner, constant(node.key), constant(node.name), *arguments)

    def by_value(self, node: tree.Expression | None) -> ast.expr:
        return load("SKIPPED") if node is None else self.value(node)

    def _by_reference(self, node: tree.Expression | None) -> ast.expr:
        if isinstance(node, tree.Name):
            return self.scope.reference(node)
        if isinstance(node, tree.Chain):
            *path, last = node.steps
            if isinstance(last, tree.Index):
                return call("ItemReference", self.chain(node.head, path), self.value(last.index))
            if last.arguments is None:
                return call("PropertyReference", self.chain(node.head, path), constant(last.key), constant(last.name))
        return self.by_value(node)

    def bare_call(self, node: tree.Call, *, needs_result: bool) -> ast.expr:
        outer, module = self.scope.outer, load(MODULE)
        if own := outer.own_method(node.key):
            return self._own_call(node, own, needs_result=needs_result)
        if node.key in EVALUATE_KEYS:
            self._check_call(node, TOO_MANY_ARGUMENTS if len(node.arguments) > 1 else None, lacks_result=False)
            text = self.by_value(node.arguments[0]) if node.arguments else constant("")
            return call("evaluate", module, self.scope.held(outer), text, self.scope.visible_variables())
        if outer.has_context_method(node.key):
            return self._method_call(attribute(module, "this"), node, needs_result=needs_result)
        if node.key in _PROCEED_KEYS:
            return call(PROCEED, module, *map(self._by_reference, node.arguments))
        known = platform_api().function(node.key)
        if known and known.contexts & Context.SERVER:
            native = global_function(known.name)
            lacks_result = needs_result and not native.is_function
            self._check_call(node, native.count_fault(len(node.arguments)), lacks_result=lacks_result)
            arguments = tuple_of([self.by_value(argument) for argument in node.arguments])
            return call(self.scope.held(native.invoke), constant(None), arguments)
        if holder := outer.global_module_of(node.key):
            owner = call(attribute(module, "common_module"), constant(holder))
            return self._method_call(owner, node, needs_result=needs_result)
        return self.scope.unknown(node, "Процедура или функция с указанным именем не определена")

    def _own_call(self, node: tree.Call, own: OwnMethod, *, needs_result: bool) -> ast.expr:
        lacks_result = needs_result and not own.routine.is_function
        self._check_call(node, count_fault(own.routine, len(node.arguments)), lacks_result=lacks_result)
        arguments = (
            self.by_value(argument) if parameter.by_value else self._by_reference(argument)
            for argument, parameter in zip(node.arguments, own.routine.parameters, strict=False)
        )
        return call(item(attribute(load(MODULE), "functions"), own.slot), load(MODULE), *arguments)

    def _check_call(self, node: tree.Call, fault: str | None, *, lacks_result: bool) -> None:
        if fault:
            raise self.scope.fault(node.start, f"{fault} ({node.name})")
        if lacks_result:
            raise self.scope.fault(node.start, f"Обращение к процедуре как к функции ({node.name})")

    def _new(self, node: tree.New) -> ast.expr:
        arguments = [self.by_value(argument) for argument in node.arguments or ()]
        if node.type is None:
            if not 1 <= len(arguments) <= 2:
                raise self.scope.fault(node.start, "Ошибка в выражении")
            return call("construct_by_type", *arguments)
        known = platform_api().type(node.type.name)
        if known is None and may_be_unlisted_type(node.type.name):
            return call("unsupported", constant(f"Новый {node.type.name}"))
        if known is None or not known.contexts & Context.SERVER:
            raise self.scope.fault(node.start, f"Тип не определен ({node.type.name})")
        return call("construct", constant(known.name), tuple_of(arguments))


def count_fault(routine: tree.Routine, count: int) -> str | None:
    """What the platform says about a call of a BSL method with this many arguments."""
    if count > len(routine.parameters):
        return TOO_MANY_ARGUMENTS
    return TOO_FEW_ARGUMENTS if any(parameter.default is None for parameter in routine.parameters[count:]) else None


def _operation(operator: str, left: ast.expr, right: ast.expr) -> ast.expr:
    if operator in ("=", "<>"):
        return compare(left, ast.Eq() if operator == "=" else ast.NotEq(), right)
    return call(_ARITHMETIC.get(operator) or _ORDER[operator], left, right)


def _as_boolean(value: ast.expr) -> ast.expr:
    is_order = isinstance(value, ast.Call) and isinstance(value.func, ast.Name) and value.func.id in _ORDER.values()
    return value if is_order or isinstance(value, ast.Compare | ast.BoolOp | ast.UnaryOp) else call("to_boolean", value)
