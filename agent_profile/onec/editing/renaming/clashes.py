"""New names that are taken, and those that would change what some other name means."""

from collections.abc import Iterable
from pathlib import Path

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.paths import fold
from agent_profile.onec.api.table import platform_api
from agent_profile.onec.editing.renaming import targets
from agent_profile.onec.editing.renaming.spelling import Word
from agent_profile.onec.editing.renaming.targets import Sort, Target, identity, twin_modules, with_name
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.metadata.standard import find_standard_attribute
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.contexts import Context
from agent_profile.onec.schema.naming import identifier, metadata_name
from agent_profile.onec.semantic.bsl.context import ModuleContext
from agent_profile.onec.semantic.bsl.frame import Frame
from agent_profile.onec.semantic.bsl.interface import interface_at
from agent_profile.onec.semantic.bsl.model import ModuleModel
from agent_profile.onec.semantic.bsl.object_types import generated_type
from agent_profile.onec.semantic.bsl.world import World, world_of
from agent_profile.onec.semantic.symbols import MetadataSymbol, Occurrence, Role, Symbol, VariableSymbol
from agent_profile.onec.syntax.bsl.lexer import KEYWORD_KINDS

_STAND_ALONE = (Sort.FIELD, Sort.FORM_ATTRIBUTE, Sort.METHOD, Sort.MODULE_VARIABLE, Sort.LOCAL)
"""Code writes these with no dot before them, where a keyword is a keyword."""
_WITH_FIELDS = ("Object", "Ref", "Record", "RecordManager")


def checked_name(workspace: Workspace, target: Target, typed: str, same: Iterable[Symbol]) -> str:
    """The new name in NFC, if it is a name and nothing beside the target has it. ``same`` are the target's symbols."""
    name = metadata_name(typed) if target.is_described else identifier(typed)
    key, holder = fold(name), target.holder
    if key == fold(target.name):
        if name != target.name and target.is_described and holder and fold(holder.path.stem) == key:
            raise UserError(phrase("editing.only_case", name=target.label))  # On Windows these are one file.
        return name
    if key in KEYWORD_KINDS and (target.is_global or (target.sort in _STAND_ALONE and not _is_column(target))):
        raise UserError(phrase("editing.reserved_name", name=name))
    world = world_of(workspace.scope(target.container))
    if target.module:
        other = _taken_in_code(workspace, target, key, same)
    elif holder and target.is_described and target.sort is not Sort.VALUE:
        other = _taken_in_metadata(workspace, world, holder, key)
    else:
        other = _taken_in_holder(workspace, world, target, name)
    if other:
        raise UserError(phrase("editing.name_taken", name=name, other=other))
    return name


def _is_column(target: Target) -> bool:
    parent = target.holder.parent if target.holder and target.is_described else None
    is_form_column = isinstance(target.symbol, MetadataSymbol) and ".Column." in target.symbol.full_name
    return is_form_column or (parent is not None and (parent.parent is not None or parent.kind.is_register))


def _taken_in_metadata(workspace: Workspace, world: World, described: MetaObject, key: str) -> object:
    scope, parent, kind = world.scope, described.parent, described.kind
    if parent is None:
        if (
            other := workspace.find(f"{kind.english}.{key}")
            if described.container.is_external
            else scope.get(kind, key)
        ):
            return other.russian_name
        if kind is kinds.COMMON_ATTRIBUTE:
            users = (owner for owner in scope.objects() if described in scope.common_attributes(owner))
            return next(filter(None, (_taken_by_field(workspace, world, owner, key) for owner in users)), None)
        return _global_variable(world, key) if kind is kinds.COMMON_MODULE else None
    if kind in kinds.FIELD_KINDS:
        return _taken_by_field(workspace, world, parent, key)
    other = parent.child(key, kind)
    return other.russian_name if other else None


def _global_variable(world: World, key: str) -> object:
    if known := world.api.property(key):
        return phrase("rename.of_platform", name=known.name)
    return phrase("rename.of_application", name=key) if key in world.application_variables else None


def _taken_by_field(workspace: Workspace, world: World, owner: MetaObject, key: str) -> object:
    if part := owner.field(key):
        return part.russian_name
    if field := next((field for field in world.scope.fields(owner) if field.is_named(key)), None):
        return field.source.russian_name if field.source else f"{owner.russian_name}.{field.name}"
    for category in (category for category in _WITH_FIELDS if category in owner.kind.categories and not owner.parent):
        api = generated_type(world, owner, category).api
        if api and key in api.properties and not find_standard_attribute(owner, key):
            return phrase("rename.of_platform", name=api.properties[key].name)
    return _module_variable(workspace, (layer.module_path(kinds.OBJECT_MODULE) for layer in owner.layers), key)


def _module_variable(workspace: Workspace, modules: Iterable[Path | None], key: str) -> object:
    for path in modules:
        if variables := interface_at(workspace.files, path).variables.get(key):
            return phrase("rename.of_module", name=variables[0].name)
    return None


def _taken_in_holder(workspace: Workspace, world: World, target: Target, name: str) -> object:
    """For a value, and for a part of a form."""
    holder, key = target.holder, fold(name)
    assert holder is not None
    if target.sort is Sort.VALUE:
        owner = holder.parent or holder
        other = targets.of_predefined(owner, name)
        return f"{owner.russian_name}.{name}" if other or owner.child(name, kinds.ENUM_VALUE) else None
    wanted = identity(with_name(target.symbol, name))
    if member := next((member for member in targets.form_members(holder) if identity(member.symbol) == wanted), None):
        return member.label
    if target.sort is not Sort.FORM_ATTRIBUTE or _is_column(target):
        return None
    form_type = world.api.type("ФормаКлиентскогоПриложения")
    if form_type and key in form_type.properties:
        return phrase("rename.of_platform", name=form_type.properties[key].name)
    return _module_variable(workspace, (layer.module_path() for layer in holder.layers), key)


def _taken_in_code(workspace: Workspace, target: Target, key: str, same: Iterable[Symbol]) -> object:
    assert target.module is not None
    if target.sort is Sort.LOCAL:
        variables = [symbol for symbol in same if isinstance(symbol, VariableSymbol)]
        return next(filter(None, (_taken_in_method(workspace, variable, key) for variable in variables)), None)
    context = ModuleContext(workspace, target.module)
    modules = [target.module, *twin_modules(workspace, target.module)]
    if target.sort is Sort.MODULE_VARIABLE:
        slot = context.this.members.slots.get(key) if context.this else None
        own = context.this.api.properties.get(key) if context.this and context.this.api else None
        if known := slot or own:
            return phrase("rename.of_object", name=known.name)
        is_module = target.is_global and key in context.world.common_modules
        return f"ОбщийМодуль.{key}" if is_module else _module_variable(workspace, modules, key)
    interfaces = [interface_at(workspace.files, path) for path in modules]
    if target.is_global:
        interfaces += [known.module for known in context.world.global_modules if known.module]
    if methods := next((interface.methods[key] for interface in interfaces if key in interface.methods), None):
        return phrase("rename.of_method", name=methods[0].name)
    return _platform_method(context, target, key)


def _platform_method(context: ModuleContext, target: Target, key: str) -> object:
    """The platform refuses a method that repeats one of its own where both are compiled."""
    own = context.this.api.methods.get(key) if context.this and context.this.api else None
    method = own or platform_api().function(key)
    declarations = context.interface.methods.get(fold(target.name), ())
    if method and any(context.targets(declared) & method.contexts for declared in declarations):
        return phrase("rename.of_platform", name=method.name)
    return None


def _taken_in_method(workspace: Workspace, variable: VariableSymbol, key: str) -> object:
    model = ModuleModel(workspace, variable.module, focus=Word(key).stands_in)
    other = model.declaration_of(VariableSymbol(variable.module, variable.method, key, key))
    return phrase("rename.of_variable", name=model.text[other.start : other.end]) if other else None


def assigns_to_global(model: ModuleModel, place: Occurrence) -> bool:
    """Whether an assignment that should make a variable meets a common module or a property of the platform."""
    symbol, world = place.symbol, model.context.world
    if not isinstance(symbol, VariableSymbol) or symbol.method is None or place.role is not Role.WRITE:
        return False
    declaration = model.declaration_of(symbol)
    module, known = world.common_module(symbol.key), world.api.property(symbol.key)
    if declaration is None or declaration.role is Role.DECLARATION:
        return False
    seen = known.contexts if known else Context.NOWHERE
    if module:
        seen |= module.types[0].reach
    routines = (routine for routine in model.tree.routines if routine.key == symbol.method)
    return any(seen & Frame(model.context, routine).judged for routine in routines)
