"""Properties and methods after a dot. One is missing only if every type that the value may have lacks it."""

from collections.abc import Iterator, Sequence

from agent_profile.core.catalogue import Text, phrase
from agent_profile.onec.api.model import Method, Types, bind
from agent_profile.onec.checks.code import calls
from agent_profile.onec.checks.code.calls import Site
from agent_profile.onec.checks.code.frame import Frame
from agent_profile.onec.checks.code.values import Type, Value
from agent_profile.onec.syntax.bsl import tree

_FORM_ROW = "ДанныеФормыЭлементКоллекции"


def read_property(frame: Frame, owner: Value, step: tree.Member, *, writes: bool = False) -> Value | None:
    if len(owner.types) == 1:
        (only,) = owner.types
        if _has_property(only, step.key):
            return _use_property(frame, only, step, writes)
        if only.members.unknown is None and not only.module_targets and step.key not in only.members.absent:
            return None
    elif not owner.types or any(_has_property(one, step.key) for one in owner.types):
        return None
    codes = [_rule_for_missing_property(one, step.key) for one in owner.types]
    if all(codes):
        first = owner.types[0]
        code = "doubtful-name" if "doubtful-name" in codes else str(codes[0])
        if code == "doubtful-name" and frame.module.quotes(step.key):
            return None
        if first.family.startswith("ДанныеФормы") and frame.module.is_added_by_others(step.key):
            return None
        if first.family == _FORM_ROW and frame.module.quotes(step.key):
            code = "doubtful-name"  # Common modules add columns to forms.
        key = "code.no_object" if code == "unknown-object" else "code.no_property"
        hint = _hint(frame, first, step.name, step.key, is_call=False)
        frame.report(step.start, code, phrase(key, name=step.name, owner=_shown(owner.types), hint=hint))
    return None


def _has_property(owner: Type, key: str) -> bool:
    if key in owner.members.slots or (owner.api and key in owner.api.properties):
        return key not in owner.members.absent
    return owner.module is not None and any(one.export for one in owner.module.variables.get(key, ()))


def _rule_for_missing_property(owner: Type, key: str) -> str | None:
    if key in owner.members.absent:
        return "unknown-member"
    if owner.module_targets:
        return "unknown-member" if owner.module and owner.module.complete else None
    return owner.members.unknown if owner.module is None or owner.module.complete else None


def _use_property(frame: Frame, owner: Type, step: tree.Member, writes: bool) -> Value | None:
    value, read_only = None, False
    if slot := owner.members.slots.get(step.key):
        if frame.judged & ~slot.targets:
            frame.require(
                step.start, step.name, slot.targets, slot.advice or phrase("code.read_on_server"), slot.severity
            )
        value, read_only = slot.value(), slot.read_only
    elif known := owner.api.properties.get(step.key) if owner.api else None:
        frame.require_platform(step.start, step.name, known.contexts, known.since)
        value, read_only = result_of(frame, owner, known.types), known.read_only
    if writes and read_only:
        hint = phrase("code.get_object") if owner.family.endswith("Ссылка") else ""
        frame.report(
            step.start, "read-only", phrase("code.read_only_property", name=step.name, owner=str(owner), hint=hint)
        )
    return value


def result_of(frame: Frame, owner: Type, types: Types) -> Value | None:
    """A value of the types that the platform table gives for a member of ``owner``."""
    if owner.row and _FORM_ROW in types:
        return owner.row()
    return frame.world.value(bind(types, owner.name)) if types else None


def element_of(frame: Frame, collection: Value, at: int) -> Value | None:
    """What ``Для Каждого`` yields."""
    types = collection.types
    if types and all(one.api and one.api.methods_complete and not one.api.iterable for one in types):
        hint = phrase("code.walk_selection") if collection.family.endswith(("Запроса", "Выборка")) else ""
        frame.report(at, "not-a-collection", phrase("code.not_a_collection", owner=_shown(types), hint=hint))
    return result_of(frame, types[0], types[0].api.element) if len(types) == 1 and types[0].api else None


def item_of(frame: Frame, collection: Value) -> Value | None:
    """What ``[…]`` yields."""
    types = collection.types
    return result_of(frame, types[0], types[0].api.indexed) if len(types) == 1 and types[0].api else None


def find_method(frame: Frame, owner: Value, site: Site) -> Method | None:
    """The platform's method that a call after a dot means. A call of anything else is checked here."""
    key = site.key
    if len(owner.types) == 1:
        (only,) = owner.types
        method = only.api.methods.get(key) if only.api else None
        # The module is read only if it has to be.
        if method is not None and (only.read_module is None or method.accepts(len(site.arguments))):
            return method
        if declarations := only.module.methods.get(key) if only.module else None:
            calls.call_module(frame, site, only, declarations)
            return None
        if method is not None:
            return method
    calls.hand_over(frame, site)
    lacking = [one for one in owner.types if _surely_lacks_method(one, key)]
    if lacking and all(one in lacking or _refuses_arguments(frame, one, site) for one in owner.types):
        first = lacking[0]
        code = "unknown-method" if first.module is not None else "unknown-member"
        hint = _hint(frame, first, site.name, key, is_call=True)
        frame.report(site.at, code, phrase("code.no_method", name=site.name, owner=_shown(lacking), hint=hint))
    return None


def _surely_lacks_method(owner: Type, key: str) -> bool:
    if owner.module is not None and (key in owner.module.methods or not owner.module.complete):
        return False
    if owner.api is None:
        return bool(owner.module_targets)
    return owner.api.methods_complete and key not in owner.api.methods


def _refuses_arguments(frame: Frame, owner: Type, site: Site) -> bool:
    """It has a method of that name, but not the one that the code means: ``Массив.Получить("ключ")``."""
    method = owner.api.methods.get(site.key) if owner.api and owner.read_module is None else None
    return method is not None and all(calls.misfit(frame, site, signature) for signature in method.signatures)


def _shown(types: Sequence[Type]) -> str:
    return ", ".join(map(str, types))


def _hint(frame: Frame, owner: Type, name: str, key: str, is_call: bool) -> Text:
    api, module = owner.api, owner.module
    if not is_call and key in owner.members.absent:
        return owner.members.absent[key]
    if is_call and _has_property(owner, key):
        return phrase("code.drop_brackets", name=name)
    if not is_call and ((api and key in api.methods) or (module and key in module.methods)):
        return phrase("code.add_brackets", name=name)
    if mend := api.mend(key) if api else None:
        return phrase("code.write", mend=mend)
    return frame.similar(name, lambda: _method_names(owner) if is_call else _property_names(owner))


def _method_names(owner: Type) -> Iterator[str]:
    yield from owner.api.method_names() if owner.api else ()
    groups = owner.module.methods.values() if owner.module else ()
    yield from (declared.name for group in groups for declared in group if declared.export)


def _property_names(owner: Type) -> Iterator[str]:
    yield from (slot.name for slot in owner.members.slots.values())
    yield from owner.api.property_names() if owner.api else ()
