"""Bare names that mean nothing, or that cannot be assigned to."""

import re
from collections.abc import Iterator

from agent_profile.core.catalogue import Text, phrase
from agent_profile.onec.checks.code.hints import is_typo
from agent_profile.onec.checks.code.reporting import MethodReport
from agent_profile.onec.schema import kinds
from agent_profile.onec.syntax.bsl import tree

_LIKE_ENUMERATION = re.compile(
    r"(?:Тип|Вид|Режим|Способ|Статус|Вариант|Использование|Положение|Отображение|Состояние|Формат|Направление)"
    r"(?:[А-ЯA-Z][а-яё]*+){2,}"
    r"|(?:[A-Z][a-z]*+){2,}(?:Type|Kind|Mode|Method|Status|Variant|Use|Location|Representation|State|Format|Source)"
    r"|(?:[А-ЯA-Z][а-яёa-z]++){5,}"
)
# YAxUnit is itself an extension, which is installed in the test base and seldom kept with the sources.
_TEST_ENGINE = re.compile("ют|мокито")
_SHARED_START = 8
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


def read_only(check: MethodReport, name: tree.Name) -> None:
    # The table does not say where each system enumeration exists, so its name may be free here.
    known = check.world.api.property(name.key)
    is_enumeration = known is not None and known.types == (f"Перечисление{known.name}",)
    message = phrase("code.read_only_name", name=name.name)
    check.report(name.start, "read-only", message, "warning" if is_enumeration else None)


def unknown(check: MethodReport, name: tree.Name, member: str, only_reads: bool) -> None:
    module, key = check.module, name.key
    if key in module.unparsed_keys or not check.knows_platform:
        return
    if module.container and module.container.kind == "extension" and _TEST_ENGINE.match(key):
        return
    if key == check.frame.being_assigned and (check.frame.loops or not member):
        return
    if not check.frame.has_context and _belongs_to_form(check, key):
        check.report(name.start, "form-data-without-context", phrase("code.no_form_context", name=name.name))
        return
    if variables := module.interface.variables.get(key):
        check.require(name.start, name.name, module.targets(variables[0]), phrase("code.other_side_variable"))
        return
    mend = _known_mend(check, name, member)
    if module.knows_all_names or (mend and member):
        hint = mend or check.similar(name.name, lambda: _visible_names(check))
        in_doubt = only_reads and not mend and _may_be_enumeration(check, name, member)
        code = "doubtful-name" if in_doubt else "undefined-variable"
        check.report(name.start, code, phrase("code.undefined_variable", name=name.name, hint=hint))
    elif module.kind is None and check.world.complete and not _belongs_to_form(check, key):
        hint = check.similar(name.name, lambda: _visible_names(check))
        check.report(name.start, "doubtful-name", phrase("code.undefined_variable", name=name.name, hint=hint))


def _may_be_enumeration(check: MethodReport, name: tree.Name, member: str) -> bool:
    """Each release of the platform adds system enumerations, and the table may lack this one."""
    if not check.gives_hints:
        return False
    if not _LIKE_ENUMERATION.fullmatch(name.name) or is_typo(name.name, _visible_names(check)):
        return False
    api = check.world.api
    alike = (
        api.property(known) for known in api.property_names() if known[:_SHARED_START] == name.name[:_SHARED_START]
    )
    holders = (api.type(known.types[0]) for known in alike if known and known.types)
    return not any(holder and holder.property(member) for holder in holders)


def _belongs_to_form(check: MethodReport, key: str) -> bool:
    this, form = check.module.this, check.world.api.type("ФормаКлиентскогоПриложения")
    return (
        key in check.module.interface.variables
        or key in ("объект", "object")
        or bool(this and key in this.members.slots)
        or bool(form and key in form.properties)
    )


def _known_mend(check: MethodReport, name: tree.Name, member: str) -> Text:
    """For a slip that is certain even where not every name is known, or whose mend is."""
    kind = kinds.find(name.name)
    if member and kind and kind.has_manager and (check.module.knows_all_names or check.world.scope.has(kind, member)):
        plural = kind.plural if name.name.isascii() else kind.russian_plural
        return phrase("code.plural_manager", mend=f"{plural}.{member}")
    if not check.module.knows_all_names:
        return ""
    if name.key in check.module.interface.methods or check.world.api.function(name.key):
        return phrase("code.add_brackets", name=name.name)
    return phrase("code.write", mend=_FOREIGN_NAMES[name.key]) if name.key in _FOREIGN_NAMES else ""


def _visible_names(check: MethodReport) -> Iterator[str]:
    module = check.module
    yield from check.frame.locals.values()
    yield from (group[0].name for group in module.interface.variables.values())
    if module.this and check.frame.has_context:
        yield from (slot.name for slot in module.this.members.slots.values())
        yield from module.this.api.property_names() if module.this.api else ()
    yield from check.world.common_modules.values()
    yield from check.world.api.property_names()


def first_value(check: MethodReport, statement: tree.Assign, name: tree.Name) -> None:
    """``А = А + 1`` as the first assignment to ``А``."""
    first = tree.left_spine(statement.value)[0] if isinstance(statement.value, tree.Binary) else None
    adds_to_itself = (
        first and isinstance(first.left, tree.Name) and first.left.key == name.key and first.operator in ("+", "-", "*")
    )
    if (
        adds_to_itself
        and check.module.knows_all_names
        and (not check.frame.loops or check.frame.assignments[name.key] == 1)
    ):
        check.report(name.start, "undefined-variable", phrase("code.no_first_value", name=name.name))


def duplicate_variable(check: MethodReport, variable: tree.Variable) -> None:
    if variable.key in check.frame.locals:
        check.report(variable.start, "duplicate-name", phrase("code.duplicate_variable", name=variable.name))
