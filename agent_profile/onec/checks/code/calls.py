"""Whether a call fits what it calls: the context, the number of arguments, their types, the use of the result."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from agent_profile.core.catalogue import Text, phrase
from agent_profile.onec.api.model import UNKNOWN, Method, Parameter, Signature, Types
from agent_profile.onec.checks.code import habits
from agent_profile.onec.checks.code.context import ModuleContext, is_two_sided
from agent_profile.onec.checks.code.frame import Frame
from agent_profile.onec.checks.code.interface import Declared
from agent_profile.onec.checks.code.values import UNDEFINED, Type, Value, release
from agent_profile.onec.schema.contexts import Context
from agent_profile.onec.syntax.bsl import tree

_CONTINUE_CALL = frozenset({"продолжитьвызов", "proceedwithcall"})
_STAYS_ON_SERVER = frozenset({"ТаблицаЗначений", "ДеревоЗначений", "РезультатЗапроса", "ВыборкаИзРезультатаЗапроса"})
_OBJECT_ENDINGS = ("СправочникОбъект", "ДокументОбъект", "НаборЗаписей", "МенеджерЗаписи")
_ALSO_SELF = ("ФормаКлиентскогоПриложения", "ДокументОбъект", "СправочникОбъект", "СправочникМенеджер")


@dataclass(slots=True)
class Site:
    """One call. ``is_used`` if something is done with its result."""

    at: int
    name: str
    key: str
    arguments: tree.Arguments
    values: list[Value | None]
    is_used: bool

    def text(self, position: int) -> str | None:
        """An argument, if it is a known string."""
        value = self.values[position] if position < len(self.values) else None
        return value.text if value else None

    def place(self, position: int) -> int:
        argument = self.arguments[position]
        return argument.start if argument else self.at


def find_bare(frame: Frame, site: Site) -> Method | None:
    """The platform's method that a bare name calls. A call of anything else is checked here."""
    key = site.key
    if key in _CONTINUE_CALL:
        _check_continued(frame, site)
    declarations = frame.module.interface.methods.get(key)
    reachable = _own_reach(frame, declarations) if declarations else Context.NOWHERE
    method = frame.own_methods.get(key) or frame.world.api.function(key)
    if declarations and (method is None or not frame.judged & ~reachable):
        _call_own(frame, site, declarations, reachable)
    elif method is None and not _call_global(frame, site):
        hand_over(frame, site)
        _report_undefined(frame, site)
    else:
        return method
    return None


def _check_continued(frame: Frame, site: Site) -> None:
    """The original gets only what it is handed, not the interceptor's own arguments."""
    parameters, given = frame.routine.parameters, len(site.arguments)
    if given > len(parameters) or any(one.default is None for one in parameters[given:]):
        signature = f"{site.name}({', '.join(one.name for one in parameters)})"
        message = phrase("code.argument_count", name=site.name, given=given, signature=signature)
        frame.report(site.at, "argument-count", message, "warning")


def _own_reach(frame: Frame, declarations: Sequence[Declared]) -> Context:
    targets = Context.NOWHERE
    for declared in declarations:
        targets |= frame.module.targets(declared)
    return (
        targets | Context.CLIENTS
        if targets & Context.SERVER and (frame.module.has_directives or not frame.module.kind)
        else targets
    )


def _call_own(frame: Frame, site: Site, declarations: Sequence[Declared], reachable: Context) -> None:
    directives = () if frame.has_context else [frame.module.directive(one.directive) for one in declarations]
    if frame.judged & ~reachable:
        frame.require(site.at, site.name, reachable)
    elif not frame.has_context and all(directive and directive.has_context for directive in directives):
        frame.report(site.at, "form-data-without-context", phrase("code.calls_with_context", name=site.name))
    if site.is_used and frame.judged == Context.THIN_CLIENT:
        frame.module.server_calls.append(tree.Name(site.at, site.name, site.key))
    check_declared(frame, site, declarations)


def check_returned(module: ModuleContext) -> None:
    """Run after all methods are read, since a function may stand below its caller."""
    for call in module.server_calls:
        families = module.returned.get(call.key)
        if families and all(one in _STAYS_ON_SERVER or one.endswith(_OBJECT_ENDINGS) for one in families):
            module.report(
                call.start, "wrong-context", phrase("code.stays_on_server", name=call.name, type=min(families))
            )


def _call_global(frame: Frame, site: Site) -> bool:
    owners = [(owner.module, owner.reach) for owner in frame.world.global_modules if owner.module]
    found, reachable = [], Context.NOWHERE
    for interface, targets in (*owners, *frame.world.applications):
        exported = [declared for declared in interface.methods.get(site.key, ()) if declared.export]
        found += exported
        reachable |= targets if exported else Context.NOWHERE
    if found:
        frame.require(site.at, site.name, reachable)
        check_declared(frame, site, found)
    return bool(found)


def _report_undefined(frame: Frame, site: Site) -> None:
    module, api = frame.module, frame.world.api
    if site.key in _CONTINUE_CALL or site.key in module.unparsed_keys or not frame.knows_platform:
        return
    own = module.this.api if module.this else None
    if own and site.key in own.methods:
        frame.report(site.at, "form-data-without-context", phrase("code.no_form_context", name=site.name))
        return
    mend = api.mend(site.name)
    is_whole = module.knows_all_names and all(one.module and one.module.complete for one in frame.world.global_modules)
    if not (is_whole or mend):
        kinds_of_self = (api.type(name) for name in _ALSO_SELF)
        if module.kind or any(known and known.method(site.key) for known in kinds_of_self):
            return
    hint: Text
    if mend:
        hint = phrase("code.write", mend=mend)
    elif (known := api.type(site.name)) and known.constructors:
        hint = phrase("code.write", mend=f"{'New' if site.name.isascii() else 'Новый'} {site.name}")
    else:
        hint = frame.similar(site.name, lambda: _callable_names(frame))
    code = "undefined-method" if is_whole or mend else "doubtful-name"
    frame.report(site.at, code, phrase("code.undefined_method", name=site.name, hint=hint))


def _callable_names(frame: Frame) -> Iterator[str]:
    module = frame.module
    yield from (group[0].name for group in module.interface.methods.values())
    yield from module.this.api.method_names() if module.this and module.this.api else ()
    yield from frame.world.api.function_names()


def call_module(frame: Frame, site: Site, owner: Type, declarations: Sequence[Declared]) -> None:
    """A call, through a dot, of a method that the module of ``owner`` declares."""
    exported = [declared for declared in declarations if declared.export]
    if not exported:
        frame.report(site.at, "not-exported", phrase("code.not_exported", name=site.name, owner=str(owner)))
        hand_over(frame, site)
        return
    if owner is not frame.module.this:
        _require_compiled(frame, site, owner, exported)
        if exported[0].deprecation is not None:
            habits.deprecated_call(frame, site.at, site.name, owner, exported[0].deprecation)
    check_declared(frame, site, exported)


def _require_compiled(frame: Frame, site: Site, owner: Type, exported: Sequence[Declared]) -> None:
    """A module that the client has is never searched on the server, even for a method that only the server has."""
    if exported[0].targets == Context.ALL and exported[0].directive is None:
        return
    two_sided = is_two_sided(owner.module_targets, owner.subject)
    targets = Context.NOWHERE
    for declared in exported:
        targets |= declared.targets & (declared.directive.targets if declared.directive and two_sided else Context.ALL)
    if not targets & (Context.SERVER | Context.THIN_CLIENT | Context.WEB_CLIENT | Context.THICK_CLIENT):
        return  # Code for mobile devices, which only they call.
    if targets & Context.SERVER and not owner.module_targets & Context.THIN_CLIENT:
        targets |= Context.CLIENTS
    hint = phrase("code.two_sided_module", owner=str(owner)) if two_sided and targets & Context.SERVER else ""
    frame.require(site.at, site.name, targets, hint)


def check_declared(frame: Frame, site: Site, declarations: Sequence[Declared]) -> None:
    first = declarations[0]
    hand_over(frame, site, first if len(declarations) == 1 else None)
    if site.is_used and not first.is_function and not any(declared.is_function for declared in declarations):
        frame.report(site.at, "procedure-as-function", phrase("code.procedure_as_function", name=first.signature))
        return
    given = len(site.arguments)
    for declared in declarations:
        if declared.parameters is None or given == len(declared.parameters):
            return
        if _filled(site) <= len(declared.parameters) and (
            given >= len(declared.parameters) or given >= declared.minimum
        ):
            return
    _report_count(frame, site, first.signature)


def hand_over(frame: Frame, site: Site, callee: Declared | None = None) -> None:
    """Other code gets the arguments: it may fill a collection, or assign to a variable that is not ``Знач``."""
    for position, value in enumerate(site.values):
        if value is None:
            continue
        if value.facts:
            release(value)
        argument = site.arguments[position]
        if type(argument) is not tree.Name or argument.key not in frame.locals:
            continue
        parameters = callee.parameters or () if callee else ()
        if position < len(parameters) and parameters[position].by_value:
            continue
        if (callee and position in callee.assigns_to) or all(one.is_placeholder for one in value.types):
            frame.variables[argument.key] = None


def check_platform(frame: Frame, site: Site, method: Method) -> Types:
    """Returns the types of the result."""
    if method.since or method.contexts is not Context.ALL:
        frame.require_platform(site.at, site.name, method.contexts, method.since)
    if site.is_used and not method.is_function:
        frame.report(site.at, "procedure-as-function", phrase("code.procedure_as_function", name=site.name))
    check_signatures(frame, site, method.signatures)
    if not method.rules:
        return method.returns
    pairs = zip(site.arguments, site.values, strict=True)
    return method.result([argument and (value.constant if value else UNKNOWN) for argument, value in pairs])


def check_signatures(frame: Frame, site: Site, signatures: Sequence[Signature]) -> None:
    given = len(site.arguments)
    complaint = None
    for signature in signatures:
        if signature.minimum <= given <= len(signature.parameters) or any(
            map(signature.accepts, (given, _filled(site)))
        ):
            wrong = misfit(frame, site, signature) if signature.typed else None
            if wrong is None:
                if signature.password is not None and signature.password < given:
                    habits.secret_named(frame, "пароль", site.values[signature.password])
                return
            complaint = complaint or (signature, *wrong)
    if complaint is None:
        _report_count(frame, site, " / ".join(_shown(site.name, signature) for signature in signatures))
        return
    signature, position, parameter, value = complaint
    message = phrase(
        "code.argument_type",
        name=site.name,
        number=position + 1,
        parameter=parameter.name,
        wanted=", ".join(parameter.types),
        given=", ".join(map(str, value.types)) or "Неопределено",
        signature=_shown(site.name, signature),
    )
    frame.report(site.place(position), "argument-type", message)


def misfit(frame: Frame, site: Site, signature: Signature) -> tuple[int, Parameter, Value] | None:
    values = site.values
    for position, parameter in signature.typed:
        value = values[position] if position < len(values) else None
        if value is None or (value.types and value.types[0].family in parameter.types):
            continue
        fits = frame.world.api.fits
        if value is UNDEFINED:
            if (
                isinstance(site.arguments[position], tree.Literal)
                and site.text(0)
                and not fits(parameter, "Неопределено")
            ):
                return position, parameter, value
        elif not any(one.family in parameter.types for one in value.types):
            literal = value.text if value.literal else UNKNOWN
            if not any(fits(parameter, one.name, literal) for one in value.types):
                return position, parameter, value
    return None


def _filled(site: Site) -> int:
    """The number of arguments without the skipped ones at the end."""
    count = len(site.arguments)
    while count and site.arguments[count - 1] is None:
        count -= 1
    return count


def _shown(name: str, signature: Signature) -> str:
    names = (f"[{one.name}]" if one.optional else one.name for one in signature.parameters)
    return f"{name}({', '.join(names)})"


def _report_count(frame: Frame, site: Site, signature: str) -> None:
    message = phrase("code.argument_count", name=site.name, given=len(site.arguments), signature=signature)
    frame.report(site.at, "argument-count", message)
