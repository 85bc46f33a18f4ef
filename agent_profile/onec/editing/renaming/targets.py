"""What is to be renamed: its symbol, its declared name and where it is at home."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.paths import fold
from agent_profile.onec.metadata.containers import Container
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.schema import kinds
from agent_profile.onec.semantic.bsl.interface import interface_at
from agent_profile.onec.semantic.symbols import MetadataSymbol, MethodSymbol, Symbol, VariableSymbol


class Sort(Enum):
    OBJECT = auto()
    FIELD = auto()  # An attribute, a dimension, a resource, a tabular section or a column of one.
    VALUE = auto()  # Of an enumeration, or a predefined item.
    PART = auto()  # A form, a template, a command, a nested subsystem and the like.
    FORM_ITEM = auto()
    FORM_ATTRIBUTE = auto()  # Or a column of one.
    FORM_COMMAND = auto()
    FORM_PARAMETER = auto()
    METHOD = auto()
    MODULE_VARIABLE = auto()
    LOCAL = auto()  # A parameter or a method's variable.


FORM_SORTS = {
    "Item": Sort.FORM_ITEM,
    "Attribute": Sort.FORM_ATTRIBUTE,
    "Command": Sort.FORM_COMMAND,
    "Parameter": Sort.FORM_PARAMETER,
}
FORM_WORDS = {
    "Item": "Элемент",
    "Attribute": "Реквизит",
    "Column": "Колонка",
    "Command": "Команда",
    "Parameter": "Параметр",
}


@dataclass(frozen=True)
class Target:
    """``holder`` is the target itself if it ``is_described`` by metadata, else the object or the form that has it.

    ``label`` is a name by which ``rename`` finds it again. Only a module outside every dump has no ``holder``.
    """

    symbol: Symbol
    name: str
    sort: Sort
    label: str
    holder: MetaObject | None
    container: Container | None
    is_described: bool = False
    is_exported: bool = False

    @property
    def module(self) -> Path | None:
        return self.symbol.module if isinstance(self.symbol, MethodSymbol | VariableSymbol) else None

    @property
    def owner(self) -> MetaObject | None:
        """The top-level object."""
        return self.holder.top if self.holder else None

    @property
    def is_global(self) -> bool:
        """Whether any module may use it by its bare name."""
        if self.holder is None:
            return False
        if self.sort is Sort.OBJECT:
            return self.holder.kind is kinds.COMMON_MODULE
        is_open = self.holder.kind is kinds.CONFIGURATION or self.holder.flag("Global")
        return is_open and self.is_exported and self.sort is not Sort.LOCAL

    def may_follow(self, word: str) -> bool:
        """Whether a word before a dot may be the collection that has this object or part."""
        if self.holder is None:
            return False
        kind = self.holder.kind
        is_register_set = kind.is_register and fold(word).endswith(("движения", "registerrecords"))
        return kinds.find(word) is kind or is_register_set or kind is kinds.CONSTANT


def identity(symbol: Symbol | None) -> Symbol | None:
    """A symbol that equals another whatever the letter case of their names."""
    return MetadataSymbol(fold(symbol.full_name)) if isinstance(symbol, MetadataSymbol) else symbol


def with_name(symbol: Symbol, name: str) -> Symbol:
    if isinstance(symbol, MetadataSymbol):
        return MetadataSymbol(f"{symbol.full_name.rpartition('.')[0]}.{name}")
    return replace(symbol, key=fold(name), name=name) if isinstance(symbol, MethodSymbol | VariableSymbol) else symbol


def twin_modules(workspace: Workspace, module: Path) -> list[Path]:
    """The same module in the base and in the other extensions that adopt its object. The files need not exist."""
    location = workspace.locate(module)
    if location is None or location.module is None:
        return []
    scope = workspace.scope(location.container)
    if location.object.kind is kinds.CONFIGURATION:
        layers = [container.root for container in scope.containers if not container.is_external]
    else:
        layers = list((scope.find(location.object.full_name) or location.object).layers)
    return [path for layer in layers if (path := layer.module_path(location.module)) and path != module]


def of_object(described: MetaObject) -> Target:
    if described.kind in (kinds.CONFIGURATION, kinds.LANGUAGE):
        raise UserError(phrase("editing.cannot_remove", name=described.russian_name))
    if described.adopted:
        raise UserError(phrase("rename.adopted", name=described.russian_name))
    if described.kind in (*kinds.FIELD_KINDS, kinds.COMMON_ATTRIBUTE, kinds.EXT_DIMENSION_ACCOUNTING_FLAG):
        sort = Sort.FIELD
    elif described.kind is kinds.ENUM_VALUE:
        sort = Sort.VALUE
    else:
        sort = Sort.PART if described.parent else Sort.OBJECT
    symbol = MetadataSymbol(described.full_name)
    return Target(symbol, described.name, sort, described.russian_name, described, described.container, True)


def of_predefined(owner: MetaObject, name: str) -> Target | None:
    for layer in owner.layers:
        for item in layer.predefined:
            if fold(item.name) == fold(name):
                symbol = MetadataSymbol(f"{owner.full_name}.Predefined.{item.name}")
                label = f"{owner.russian_name}.Предопределенный.{item.name}"
                return Target(symbol, item.name, Sort.VALUE, label, owner, layer.container)
    return None


def form_members(form: MetaObject) -> list[Target]:
    """Its items, attributes with their columns, commands and parameters. The base's come before an extension's."""
    found: dict[str, Target] = {}
    for layer in form.layers:
        body = layer.form
        if body is None:
            continue
        places = [["Item", item.name] for item in body.all_items()]
        places += [["Command", command.name] for command in body.commands]
        places += [["Parameter", parameter.name] for parameter in body.parameters]
        for attribute in body.attributes:
            places.append(["Attribute", attribute.name])
            for table, columns in {attribute.name: attribute.columns, **attribute.extra_columns}.items():
                steps = [word for name in table.split(".") for word in ("Column", name)]
                places += [["Attribute", *steps[1:], "Column", column.name] for column in columns]
        for place in places:
            symbol = MetadataSymbol(".".join([form.full_name, *place]))
            words = [f"{FORM_WORDS[word]}.{name}" for word, name in zip(place[::2], place[1::2], strict=True)]
            label = ".".join([form.russian_name, *words])
            member = Target(symbol, place[-1], FORM_SORTS[place[0]], label, form, layer.container)
            found.setdefault(fold(symbol.full_name), member)
    return list(found.values())


def of_code(workspace: Workspace, symbol: MethodSymbol | VariableSymbol) -> Target | None:
    """None if no module declares it, as with a handler that was never written."""
    location = workspace.locate(symbol.module)
    container = location.container if location else None
    holder = (workspace.scope(container).find(location.object.full_name) or location.object) if location else None
    module_name = location.name if location else symbol.module.name
    interface = interface_at(workspace.files, symbol.module)
    if isinstance(symbol, VariableSymbol) and symbol.method is not None:
        methods = interface.methods.get(symbol.method, ())
        label = ".".join([module_name, *(method.name for method in methods[:1]), symbol.name])
        is_seen_outside = symbol.is_parameter and any(method.export for method in methods)
        return Target(symbol, symbol.name, Sort.LOCAL, label, holder, container, is_exported=is_seen_outside)
    is_method = isinstance(symbol, MethodSymbol)
    declarations = (interface.methods if is_method else interface.variables).get(symbol.key)
    if not declarations:
        return None
    name, is_exported = declarations[0].name, any(declared.export for declared in declarations)
    sort = Sort.METHOD if is_method else Sort.MODULE_VARIABLE
    return Target(symbol, name, sort, f"{module_name}.{name}", holder, container, is_exported=is_exported)
