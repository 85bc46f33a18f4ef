"""What a bare name means: a variable, a property of the module's own object, or something global."""

import re
from collections.abc import Iterator

from agent_profile.core.catalogue import Text, phrase
from agent_profile.onec.api.model import bind
from agent_profile.onec.checks.code.frame import Frame
from agent_profile.onec.checks.code.hints import is_typo
from agent_profile.onec.checks.code.values import Value, release
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.contexts import Context
from agent_profile.onec.syntax.bsl import tree

_THIS = frozenset({"этотобъект", "thisobject"})
_THIS_FORM = frozenset({"этаформа", "thisform"})
_LIKE_ENUMERATION = re.compile(
    r"(?:Тип|Вид|Режим|Способ|Статус|Вариант|Использование|Положение|Отображение|Состояние|Формат|Направление)"
    r"(?:[А-ЯA-Z][а-яё]*+){2,}"
    r"|(?:[A-Z][a-z]*+){2,}(?:Type|Kind|Mode|Method|Status|Variant|Use|Location|Representation|State|Format|Source)"
    r"|(?:[А-ЯA-Z][а-яёa-z]++){5,}"
)
# YAxUnit is itself an extension, which is installed in the test base and seldom kept with the sources.
_TEST_ENGINE = re.compile("ют|мокито")
_SHARED_START = 8
_CONVERTED = frozenset({"", "Число", "Булево", "Дата"})
_FOREIGN_NAMES = {
    "none": "Неопределено",
    "nil": "Неопределено",
    "пусто": "Неопределено",
    "да": "Истина",
    "нет": "Ложь",
    "правда": "Истина",
    "this": "ЭтотОбъект",
    "self": "ЭтотОбъект",
}


def read_name(frame: Frame, name: tree.Name, member: str = "", only_reads: bool = False) -> Value | None:
    """``member`` is the name after the dot, if one follows; ``only_reads`` if it is read and the chain ends there."""
    key, module = name.key, frame.module
    if key in frame.locals:
        return frame.variables.get(key)
    if key == frame.being_assigned and not member and not _is_read_only_global(frame, key):
        return None  # The compiler meets the left side first, so the right side may already use it.
    if frame.has_context:
        variables = module.interface.variables.get(key)
        if variables and _is_compiled_here(frame, name):
            return None
        found, value = _read_own(frame, name)
        if found:
            return value
    found, value = _read_global(frame, name)
    if not found:
        _report_unknown(frame, name, member, only_reads)
    return value


def write_name(frame: Frame, name: tree.Name, value: Value | None) -> None:
    """An assignment makes a local variable unless the name already means something here."""
    key, module = name.key, frame.module
    if key in frame.locals:
        frame.variables[key] = value
        return
    this = module.this if frame.has_context else None
    slot = this.members.slots.get(key) if this else None
    own = this.api.properties.get(key) if this and this.api else None
    if frame.has_context and key in module.interface.variables and _is_compiled_here(frame, name):
        release(value)
    elif slot or (own and not frame.judged & ~own.contexts):
        release(value)
        if slot.read_only if slot else own and own.read_only:
            _report_read_only(frame, name)
    elif _is_read_only_global(frame, key):
        if not (frame.guards and key in frame.world.common_modules):  # The stand-in for a module that may be absent.
            _report_read_only(frame, name)
        frame.assign(name, value)
    elif module.knows_all_names and not frame.world.application_variables.get(key, 0) & frame.targets:
        frame.assign(name, value)
    else:
        # It may be an attribute that converts what it is given, or a variable that other code changes.
        if value is not None and value.family == "Структура" and module.kind is not None:
            release(value)
        frame.assign(name, value if value and value.family not in _CONVERTED else None)


def _report_read_only(frame: Frame, name: tree.Name) -> None:
    # The table does not say where each system enumeration exists, so its name may be free here.
    known = frame.world.api.property(name.key)
    is_enumeration = known is not None and known.types == (f"Перечисление{known.name}",)
    message = phrase("code.read_only_name", name=name.name)
    frame.report(name.start, "read-only", message, "warning" if is_enumeration else None)


def _is_compiled_here(frame: Frame, name: tree.Name) -> bool:
    module = frame.module
    return not frame.judged or any(module.targets(one) & frame.judged for one in module.interface.variables[name.key])


def _read_own(frame: Frame, name: tree.Name) -> tuple[bool, Value | None]:
    this, key = frame.module.this, name.key
    if key in _THIS or (key in _THIS_FORM and frame.module.kind is kinds.FORM_MODULE):
        return True, Value((this,)) if this else None
    if this is None:
        return False, None
    if slot := this.members.slots.get(key):
        return True, slot.value()
    own = this.api.properties.get(key) if this.api else None
    if own is None or (frame.judged & ~own.contexts and frame.world.api.property(key)):
        return False, None
    frame.require_platform(name.start, name.name, own.contexts, own.since)
    return True, frame.world.value(bind(own.types, this.name))


def _read_global(frame: Frame, name: tree.Name) -> tuple[bool, Value | None]:
    world, key = frame.world, name.key
    is_certain = frame.module.knows_all_names or frame.module.kind is not kinds.FORM_MODULE
    if module := world.common_module(key):
        if not frame.judged & ~module.types[0].reach:
            return True, module
        if is_certain:
            hint = phrase("code.needs_server_call") if module.types[0].module_targets & Context.SERVER else ""
            frame.require(name.start, name.name, module.types[0].reach, hint)
        return True, None
    if known := world.api.property(key):
        if frame.judged & ~known.contexts and not is_certain:
            return True, None
        frame.require_platform(name.start, name.name, known.contexts, known.since)
        return True, world.value(known.types)
    if targets := world.application_variables.get(key):
        frame.require(name.start, name.name, targets)
        return True, None
    return False, None


def _is_read_only_global(frame: Frame, key: str) -> bool:
    if not frame.judged or (frame.module.kind is kinds.FORM_MODULE and not frame.module.knows_all_names):
        return False
    if module := frame.world.common_module(key):
        subject = module.types[0].subject
        return bool(module.types[0].reach & frame.judged) and not (subject and subject.flag("Global"))
    known = frame.world.api.property(key)
    return known is not None and known.read_only and bool(known.contexts & frame.judged)


def _report_unknown(frame: Frame, name: tree.Name, member: str, only_reads: bool) -> None:
    module, key = frame.module, name.key
    if key in module.unparsed_keys or not frame.knows_platform:
        return
    if module.container and module.container.kind == "extension" and _TEST_ENGINE.match(key):
        return
    if key == frame.being_assigned and (frame.loops or not member):
        return
    if not frame.has_context and _belongs_to_form(frame, key):
        frame.report(name.start, "form-data-without-context", phrase("code.no_form_context", name=name.name))
        return
    if variables := module.interface.variables.get(key):
        frame.require(name.start, name.name, module.targets(variables[0]), phrase("code.other_side_variable"))
        return
    mend = _known_mend(frame, name, member)
    if module.knows_all_names or (mend and member):
        hint = mend or frame.similar(name.name, lambda: _visible_names(frame))
        in_doubt = only_reads and not mend and _may_be_enumeration(frame, name, member)
        code = "doubtful-name" if in_doubt else "undefined-variable"
        frame.report(name.start, code, phrase("code.undefined_variable", name=name.name, hint=hint))
    elif module.kind is None and frame.world.complete and not _belongs_to_form(frame, key):
        hint = frame.similar(name.name, lambda: _visible_names(frame))
        frame.report(name.start, "doubtful-name", phrase("code.undefined_variable", name=name.name, hint=hint))


def _may_be_enumeration(frame: Frame, name: tree.Name, member: str) -> bool:
    """Each release of the platform adds system enumerations, and the table may lack this one."""
    if not frame.gives_hints:
        return False
    if not _LIKE_ENUMERATION.fullmatch(name.name) or is_typo(name.name, _visible_names(frame)):
        return False
    api = frame.world.api
    alike = (
        api.property(known) for known in api.property_names() if known[:_SHARED_START] == name.name[:_SHARED_START]
    )
    holders = (api.type(known.types[0]) for known in alike if known and known.types)
    return not any(holder and holder.property(member) for holder in holders)


def _belongs_to_form(frame: Frame, key: str) -> bool:
    this, form = frame.module.this, frame.world.api.type("ФормаКлиентскогоПриложения")
    return (
        key in frame.module.interface.variables
        or key in ("объект", "object")
        or bool(this and key in this.members.slots)
        or bool(form and key in form.properties)
    )


def _known_mend(frame: Frame, name: tree.Name, member: str) -> Text:
    """For a slip that is certain even where not every name is known, or whose mend is."""
    kind = kinds.find(name.name)
    if member and kind and kind.has_manager and (frame.module.knows_all_names or frame.world.scope.has(kind, member)):
        plural = kind.plural if name.name.isascii() else kind.russian_plural
        return phrase("code.plural_manager", mend=f"{plural}.{member}")
    if not frame.module.knows_all_names:
        return ""
    if name.key in frame.module.interface.methods or frame.world.api.function(name.key):
        return phrase("code.add_brackets", name=name.name)
    return phrase("code.write", mend=_FOREIGN_NAMES[name.key]) if name.key in _FOREIGN_NAMES else ""


def _visible_names(frame: Frame) -> Iterator[str]:
    module = frame.module
    yield from frame.locals.values()
    yield from (group[0].name for group in module.interface.variables.values())
    if module.this and frame.has_context:
        yield from (slot.name for slot in module.this.members.slots.values())
        yield from module.this.api.property_names() if module.this.api else ()
    yield from frame.world.common_modules.values()
    yield from frame.world.api.property_names()
