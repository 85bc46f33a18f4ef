"""The compilation directive of the new method."""

from agent_profile.onec.editing.extracting.selection import Selection, Stretch
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.contexts import AT_SERVER, DIRECTIVES, Directive
from agent_profile.onec.semantic.bsl.assigned_arguments import executed_code
from agent_profile.onec.semantic.bsl.context import ModuleContext
from agent_profile.onec.semantic.bsl.interface import directive_of
from agent_profile.onec.syntax.bsl import tree

_WITHOUT_CONTEXT = DIRECTIVES["atservernocontext"]


def directive_for(selection: Selection) -> Directive | None:
    """The old method's, so that the call never crosses to the other side; without the form if that is not needed."""
    module = selection.host.model.context
    written = directive_of(selection.host.forms[0].annotations)
    may_drop_form = module.kind is kinds.FORM_MODULE and module.knows_all_names
    if may_drop_form and module.directive(written) is AT_SERVER:
        return AT_SERVER if any(_needs_form(module, stretch) for stretch in selection.stretches) else _WITHOUT_CONTEXT
    return written


def _needs_form(module: ModuleContext, stretch: Stretch) -> bool:
    flow = stretch.flow
    read = {key for access in flow.access.values() for key in access.reads} | flow.declared
    read |= {node.variable.key for node in stretch.nodes if isinstance(node, tree.ForEach)}
    type_names = {node.type for node in stretch.nodes if isinstance(node, tree.New)}
    for node in stretch.nodes:
        if executed_code(node) or isinstance(node, tree.HandlerChange):
            return True
        if isinstance(node, tree.Call) and not _is_free_method(module, node.key):
            return True
        if isinstance(node, tree.Name) and node not in type_names:
            # A name that is only assigned may be a property of the form that the platform's table lacks.
            is_free = node.key in read if flow.is_local(node) else _is_global_name(module, node.key)
            if not is_free:
                return True
    return False


def _is_free_method(module: ModuleContext, key: str) -> bool:
    if declarations := module.interface.methods.get(key):
        return all(method.directive and not method.directive.has_context for method in declarations)
    if module.this and module.this.api and key in module.this.api.methods:
        return False
    exported = (owner.module.methods.get(key, ()) for owner in module.world.global_modules if owner.module)
    return module.world.api.function(key) is not None or any(exported)


def _is_global_name(module: ModuleContext, key: str) -> bool:
    this = module.this
    if this is None or key in module.interface.variables or key in this.members.slots:
        return False
    if this.api and key in this.api.properties:
        return False
    return key in module.world.common_modules or module.world.api.property(key) is not None
