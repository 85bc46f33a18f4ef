"""Where a module stands: its kind, where it is compiled, and the names that it gets for free."""

import re
from functools import cached_property

from agent_profile.core.catalogue import Text
from agent_profile.host.paths import fold
from agent_profile.host.text import text_of
from agent_profile.onec.checks.code.applied import generated_type
from agent_profile.onec.checks.code.form_types import FormTypes
from agent_profile.onec.checks.code.guards import is_for_absent_cloud
from agent_profile.onec.checks.code.interface import (
    Declared,
    Interface,
    deprecation_of,
    interface_of_tree,
)
from agent_profile.onec.checks.code.values import Type
from agent_profile.onec.checks.code.world import (
    APPLICATION_MODULES,
    SERVER_SIDE,
    common_module_targets,
    joined_interface,
    world_of,
)
from agent_profile.onec.checks.source import Source
from agent_profile.onec.metadata.forms import Form
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.contexts import AT_SERVER, Context, Directive
from agent_profile.onec.syntax.bsl import tree
from agent_profile.onec.syntax.bsl.outline import outline
from agent_profile.onec.syntax.bsl.parser import parse

_CATEGORY_OF = {
    kinds.OBJECT_MODULE: "Object",
    kinds.MANAGER_MODULE: "Manager",
    kinds.RECORD_SET_MODULE: "RecordSet",
    kinds.VALUE_MANAGER_MODULE: "ValueManager",
}
_QUOTED_NAME = re.compile(r'"(\w++)(?=")')
# Begins in the middle of the name: a search that ignores case from its first letter is ten times slower.
_CHANGES_FORM = re.compile(
    "[ьЬeE](?:[Рр](?i:еквизиты)|[Aa](?i:ttributes))(?i:(?<=ИзменитьРеквизиты)|(?<=ChangeAttributes))"
)
_GETS_THE_FORM = re.compile(r"\b(\w++)\.\w++\((?:[^;(),]*+,){0,3}\s*+(?:ЭтотОбъект|ЭтаФорма|ThisObject|ThisForm)\b")
_NEW_ATTRIBUTE = re.compile(r'(?:РеквизитФормы|FormAttribute)\(\s*+"([^"]++)"'.encode())


class ModuleContext:
    """``kind`` is None for code that belongs to no known object."""

    def __init__(self, source: Source, text: str) -> None:
        self.source = source
        self.text = text
        location = source.location
        self.container = location.container if location else None
        self.world = world_of(source.workspace.scope(self.container))
        self.world.forget()
        self.kind = location.module if location else None
        self.has_directives = self.kind in (kinds.FORM_MODULE, kinds.COMMAND_MODULE)
        """Whether compilation directives divide it between the client and the server."""
        self.subject: MetaObject | None = None
        if location and self.kind:
            self.subject = self.world.scope.find(location.object.full_name) or location.object
        self.known_targets = self._targets()
        self._heeds_directives = self.kind is None or is_two_sided(self.known_targets, self.subject)
        self.tree = parse(text, self.known_targets or Context.ALL)
        self.problems = list(self.tree.problems)
        self.returned: dict[str, set[str]] = {}
        """The families of the values that each server function of a form returns; empty text for an unknown one."""
        self.server_calls: list[tree.Name] = []
        """The calls from the client, of the form's own functions, whose result is used."""
        self.own = interface_of_tree(self.tree)
        self.interface = Interface.joined([self.own, self.base] if self.base else [self.own])

    def report(self, at: int, code: str, message: Text) -> None:
        self.problems.append(tree.Problem(at, code, message))

    def _targets(self) -> Context:
        subject = self.subject
        if subject is None or self.kind is None or subject.kind is kinds.WEB_SOCKET_CLIENT:
            return Context.NOWHERE
        if self.has_directives:
            return Context.MANAGED_CLIENTS | Context.SERVERS
        if subject.kind is kinds.COMMON_MODULE:
            return common_module_targets(subject)
        if self.kind in _CATEGORY_OF:
            return SERVER_SIDE
        return APPLICATION_MODULES.get(self.kind, Context.SERVERS | Context.EXTERNAL_CONNECTION)

    def directive(self, written: Directive | None) -> Directive | None:
        """The directive that is in force for a method or a variable."""
        if self.has_directives:
            return written or AT_SERVER
        return written if self._heeds_directives else None

    def targets(self, declared: Declared) -> Context:
        directive = self.directive(declared.directive)
        return declared.targets & (directive.targets if directive else Context.ALL)

    @cached_property
    def layers(self) -> list[MetaObject]:
        if self.subject is None:
            return []
        if self.subject.kind is kinds.CONFIGURATION:
            return [container.root for container in self.world.scope.containers]
        return list(self.subject.layers)

    @cached_property
    def base(self) -> Interface | None:
        """The module that this one extends, if it is an extension's."""
        first = self.layers[0] if self.layers else None
        if first is None or self.kind is None or self.container is None or self.container.kind != "extension":
            return None
        if first.container == self.container or first.adopted:
            return Interface(complete=False) if first.adopted else None
        return joined_interface([first], self.kind)

    @cached_property
    def forms(self) -> list[Form]:
        return [form for layer in self.layers if (form := layer.form)]

    @cached_property
    def this(self) -> Type | None:
        """The type whose properties and methods are called without a dot."""
        subject = self.subject
        if subject is None:
            return None
        if self.kind is kinds.FORM_MODULE:
            return FormTypes(self.world, self.forms, self._is_described, self._form_may_grow).form_type(
                lambda: self.interface
            )
        category = _CATEGORY_OF.get(self.kind) if self.kind else None
        if category in subject.kind.categories and category:
            this = generated_type(self.world, subject, category)
        elif subject.kind is kinds.COMMON_MODULE:
            this = self.world.build_module_type(subject)
        else:
            this = Type(subject.russian_name, None)
        this.read_module = lambda: self.interface
        return this

    @property
    def has_fixed_form(self) -> bool:
        """Whether its form is known to have no attributes but those described."""
        return self.knows_all_names and not self._form_may_grow and not _GETS_THE_FORM.search(self.source.text)

    @cached_property
    def _form_may_grow(self) -> bool:
        """Whether the module, or a twin of it in the base or an extension, adds attributes in code."""
        twins = (layer.module_path(self.kind) for layer in self.layers if layer.container != self.container)
        texts = [text_of(self.source.workspace.files.read(path)) for path in twins if path]
        return any(_CHANGES_FORM.search(text) for text in (self.source.text, *texts))

    @cached_property
    def _is_described(self) -> bool:
        if self.subject is None or not self.interface.complete:
            return False
        if self.kind is kinds.FORM_MODULE:
            return self.subject.complete and len(self.forms) == len(self.layers)
        if self.kind in _CATEGORY_OF:
            return self.subject.complete and bool(self.this and self.this.api)
        return True

    @cached_property
    def knows_all_names(self) -> bool:
        """Whether a name that is not found is surely undefined."""
        return self.world.complete and self._is_described

    @cached_property
    def serves_absent_library(self) -> bool:
        return self.subject is not None and is_for_absent_cloud(self.world.scope, self.subject.top.name)

    @cached_property
    def compatibility(self) -> tuple[int, ...] | None:
        """None for an external file, which is opened in any configuration."""
        if self.container and self.container.is_external:
            return None
        return next((one.compatibility for one in self.world.scope.containers if one.kind == "main"), None)

    def quotes(self, key: str) -> bool:
        """Whether a string in the module is this name, as when code makes an item or an attribute."""
        return key in self._quoted

    def is_added_by_others(self, key: str) -> bool:
        """Whether a common module that is handed this form makes a form attribute of this name."""
        return key in self._added_by_others

    @cached_property
    def _added_by_others(self) -> set[str]:
        names = {fold(name) for name in _GETS_THE_FORM.findall(self.source.text)}
        helpers = (self.world.scope.get(kinds.COMMON_MODULE, name) for name in names)
        paths = (layer.module_path() for helper in helpers if helper for layer in helper.layers)
        contents = (self.source.workspace.files.read(path) or b"" for path in paths if path)
        return {fold(name.decode(errors="replace")) for data in contents for name in _NEW_ATTRIBUTE.findall(data)}

    @cached_property
    def _quoted(self) -> set[str]:
        return set(map(fold, set(_QUOTED_NAME.findall(self.source.text))))

    @cached_property
    def deprecated_keys(self) -> set[str]:
        return {fold(method.name) for method in outline(self.source.text) if deprecation_of(method) is not None}

    @cached_property
    def unparsed_keys(self) -> set[str]:
        """Names in broken code outside methods, where a declaration may hide."""
        bodies = (routine.body for routine in self.tree.routines if not routine.name or routine.header_is_broken)
        return {name.key for body in bodies for one in body if isinstance(one, tree.Broken) for name in one.names}


def is_two_sided(targets: Context, module: MetaObject | None) -> bool:
    """Directives count in a common module only if it is compiled for both the client and the server."""
    is_common = module is not None and module.kind is kinds.COMMON_MODULE
    return is_common and bool(targets & Context.MANAGED_CLIENTS) and bool(targets & Context.SERVERS)
