"""Which of the variables that a call is handed it may assign. What is not known to be left alone may be assigned."""

from collections.abc import Iterator, Sequence

from agent_profile.onec.schema.contexts import Context
from agent_profile.onec.schema.side_effects import EVALUATORS, assigns_argument
from agent_profile.onec.semantic.bsl.context import ModuleContext
from agent_profile.onec.semantic.bsl.interface import Declared, directive_of
from agent_profile.onec.semantic.bsl.model import ModuleModel
from agent_profile.onec.semantic.symbols import Certainty, MethodSymbol, PlatformSymbol
from agent_profile.onec.syntax.bsl import tree
from agent_profile.onec.syntax.bsl.walking import assigned_keys, walk

_MAX_DEPTH = 4


def routine_targets(module: ModuleContext, routine: tree.Routine) -> Context:
    directive = module.directive(directive_of(routine.annotations))
    return routine.targets & (directive.targets if directive else Context.ALL)


def executed_code(node: tree.Node) -> tree.Expression | None:
    """The text that ``Выполнить`` or ``Вычислить`` runs, if the node is one of them."""
    if isinstance(node, tree.Execute):
        return node.code
    if isinstance(node, tree.Call) and node.key in EVALUATORS and node.arguments:
        return node.arguments[0]
    return None


class AssignedArguments:
    def __init__(self, model: ModuleModel) -> None:
        self._model = model
        self._known: dict[tuple[MethodSymbol, int, int], bool] = {}

    def of(self, call: tree.Call | tree.Member, caller: Context) -> Iterator[tree.Name]:
        """``caller`` is where the call is compiled."""
        for position, argument in enumerate(call.arguments or ()):
            if isinstance(argument, tree.Name) and self._may_assign(call, position, caller):
                yield argument

    def _may_assign(self, call: tree.Call | tree.Member, position: int, caller: Context) -> bool:
        meanings = self._model.occurrences_at(call.start)
        for found in meanings:
            symbol = found.symbol if found.certainty is Certainty.CERTAIN else None
            if isinstance(symbol, PlatformSymbol):
                if symbol.name == "ПродолжитьВызов" or assigns_argument(symbol.name, position):
                    return True
            elif isinstance(symbol, MethodSymbol):
                declarations = self._model.context.neighbour(symbol.module).interface.methods.get(symbol.key, ())
                if self._any_assigns(declarations, position, caller, 0):
                    return True
            else:
                return True
        return not meanings

    def _any_assigns(self, declarations: Sequence[Declared], position: int, caller: Context, depth: int) -> bool:
        return not declarations or any(self._assigns(method, position, caller, depth) for method in declarations)

    def _assigns(self, method: Declared, position: int, caller: Context, depth: int) -> bool:
        if method.parameters is None or position >= len(method.parameters):
            return True
        if method.parameters[position].by_value or method.is_async:
            return False
        module = self._model.context.neighbour(method.module)
        # A call of the server brings a copy back into the variable, even if the server only changed a field of it.
        stays_on_this_side = module.targets(method) & (module.known_targets or Context.ALL)
        if caller & Context.MANAGED_CLIENTS & ~stays_on_this_side:
            return True
        if depth > _MAX_DEPTH or len(module.layers) > 1:  # An interceptor gets the same variable.
            return True
        question = method.method_symbol, method.start, position
        if question not in self._known:
            self._known[question] = True  # The answer for a recursive call.
            forms = module.routines_of(method)
            self._known[question] = not forms or any(self._in_body(module, form, position, depth) for form in forms)
        return self._known[question]

    def _in_body(self, module: ModuleContext, routine: tree.Routine, position: int, depth: int) -> bool:
        if routine.is_broken or position >= len(routine.parameters):
            return True
        key, assigned = routine.parameters[position].key, assigned_keys(routine.body)
        if key in assigned:
            return True
        variables = {*assigned, *(parameter.key for parameter in routine.parameters)}
        caller = routine_targets(module, routine) & (module.known_targets or Context.ALL)
        holders: dict[tree.Node, str] = {}
        for node in walk(routine.body):
            if executed_code(node):
                return True
            if isinstance(node, tree.Chain) and isinstance(node.head, tree.Name) and node.head.key not in variables:
                holders[node.steps[0]] = node.head.key
            if not isinstance(node, tree.Call | tree.Member):
                continue
            for place, argument in enumerate(node.arguments or ()):
                is_handed = isinstance(argument, tree.Name) and argument.key == key
                if is_handed and self._hands_on(module, node, holders.get(node, ""), place, caller, depth):
                    return True
        return False

    def _hands_on(
        self, module: ModuleContext, call: tree.Call | tree.Member, holder: str, place: int, caller: Context, depth: int
    ) -> bool:
        """Types are not worked out in a callee, so only bare calls and those of common modules are followed."""
        if isinstance(call, tree.Call):
            declarations = module.interface.methods.get(call.key, ())
            if not declarations and (function := module.world.api.function(call.key)):
                return assigns_argument(function.name, place)
        else:
            owner = module.world.common_module(holder)
            interface = owner.types[0].module if owner else None
            declarations = interface.methods.get(call.key, ()) if interface else ()
        return self._any_assigns(declarations, place, caller, depth + 1)
