"""The types that a configuration's objects give rise to: managers, references, objects, records."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from agent_profile.core.catalogue import phrase
from agent_profile.host.paths import fold
from agent_profile.onec.checks.code.interface import Interface
from agent_profile.onec.checks.code.values import Members, Slot, Type
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.contexts import Context
from agent_profile.onec.schema.kinds import Kind
from agent_profile.onec.schema.types import TypeName, type_name

if TYPE_CHECKING:
    from agent_profile.onec.checks.code.world import World

_METADATA = "ОбъектМетаданныхКонфигурация"
_METADATA_OBJECT = "ОбъектМетаданных"
_METADATA_COLLECTION = "КоллекцияОбъектовМетаданных"
_MANAGER_COLLECTIONS = {f"{kind.russian_plural}Менеджер": kind for kind in kinds.ROOT_KINDS if kind.has_manager}
_MODULE_OF = {
    "Manager": kinds.MANAGER_MODULE,
    "Object": kinds.OBJECT_MODULE,
    "RecordSet": kinds.RECORD_SET_MODULE,
    "ValueManager": kinds.VALUE_MANAGER_MODULE,
}
_METADATA_PARTS = (
    kinds.ATTRIBUTE,
    kinds.TABULAR_SECTION,
    kinds.DIMENSION,
    kinds.RESOURCE,
    kinds.ENUM_VALUE,
    kinds.FORM,
    kinds.TEMPLATE,
    kinds.COMMAND,
)
# Their records have fields that depend on the chart of accounts or of calculation types.
_OPEN_RECORDS = (kinds.ACCOUNTING_REGISTER, kinds.CALCULATION_REGISTER, kinds.SEQUENCE)
_RECORD_TYPE = ("виддвижения", "recordtype")


def build_type(world: "World", name: str) -> Type | None:
    """``name`` is spelled as the platform table does, with an object's name after the first dot."""
    family, _, suffix = name.partition(".")
    if family == kinds.COMMON_MODULE.russian:
        module = world.scope.get(kinds.COMMON_MODULE, suffix)
        return world.build_module_type(module) if module else None
    if family in (_METADATA_OBJECT, _METADATA_COLLECTION) and suffix:
        return _metadata_type(world, name)
    api = world.api.type(family)
    if api is None:
        return None
    if not suffix:
        return _plain_type(world, Type(api.name, api))
    generated = type_name(name)
    if generated and generated.kind:
        subject = world.scope.get(generated.kind, generated.name)
        return generated_type(world, subject, generated.category) if subject else _family_type(world, family)
    subject = world.scope.find(suffix)
    readers = {"ТабличнаяЧасть": None, "СтрокаТабличнойЧасти": _row, "КоллекцияДвижений": _movements, "Отбор": _filter}
    if subject is None or family not in readers:
        return _family_type(world, family)
    reader = readers[family]
    label = f"{family} ({suffix})"
    return Type(name, api, partial(reader, world, subject) if reader else None, subject=subject, label=label)


def _family_type(world: "World", family: str) -> Type:
    """Such as a reference to some catalog: it may have any property and any method."""
    api = world.api.type(family)
    return Type(family, api, partial(Members, unknown=None), read_module=_any_module)


def _any_module() -> Interface:
    return Interface(complete=False)


def _plain_type(world: "World", plain: Type) -> Type:
    generated = type_name(plain.name)
    if (generated and generated.kind) or plain.name in ("СтрокаТабличнойЧасти", "ВнешняяОбработка", "ВнешнийОтчет"):
        return _family_type(world, plain.name)
    unknown = "unknown-object" if world.complete else None
    if kind := _MANAGER_COLLECTIONS.get(plain.name):
        plain.label = kind.russian_plural
        plain.read_members = lambda: Members.of(_managers(world, kind), unknown)
    elif plain.name == "ПараметрыСеанса":
        parameters = world.scope.objects(kinds.SESSION_PARAMETER)
        plain.read_members = lambda: Members.of((Slot(one.name) for one in parameters), unknown)
    elif plain.name == _METADATA:
        plain.read_members = lambda: _collections(world, kinds.ROOT_KINDS, "")
    return plain


def _managers(world: "World", kind: Kind) -> Iterator[Slot]:
    family = TypeName(f"{kind.english}Manager").russian
    for name in world.scope.names(kind):
        yield Slot(name, partial(world.value, (f"{family}.{name}",)), read_only=True)


def generated_type(world: "World", subject: MetaObject, category: str) -> Type:
    name = TypeName(subject.kind.english + category, subject.name).russian
    api = world.api.type(name)
    module = _MODULE_OF.get(category)
    built = Type(name, api, subject=subject)
    if module in subject.kind.modules and module:
        built.read_module = partial(world.interface, subject, module)

    def read_members() -> Members:
        slots = dict(_slots(world, subject, category))
        is_open = subject.kind in _OPEN_RECORDS and category in ("Record", "Selection", "RecordKey")
        is_listed = api is not None and (api.properties_complete or category == "Selection")
        is_whole = subject.complete and not is_open and is_listed
        is_turnover = category == "Record" and is_whole and subject.text("RegisterType") == "Turnovers"
        absent = dict.fromkeys(_RECORD_TYPE if is_turnover else (), phrase("code.no_record_type"))
        return Members(slots, "unknown-member" if is_whole else None, absent)

    built.read_members = read_members
    return built


def _slots(world: "World", subject: MetaObject, category: str) -> Iterator[tuple[str, Slot]]:
    if category == "Manager":
        reference = partial(world.value, (TypeName(f"{subject.kind.english}Ref", subject.name).russian,))
        for name in [one.name for one in subject.enum_values] + [one.name for one in subject.predefined]:
            yield fold(name), Slot(name, reference, read_only=True)
    elif category == "RecordSet":
        slot = Slot("Отбор", partial(world.value, (f"Отбор.{subject.russian_name}",)), read_only=True)
        yield from (("отбор", slot), ("filter", slot))
    elif category == "ValueManager":
        yield from ((fold(name), Slot(name)) for name in world.scope.names(kinds.COMMON_ATTRIBUTE))
    else:
        # A reference on the thin client is only a key: its fields are in the database.
        is_reference = category == "Ref"
        targets = Context.ALL & ~Context.THIN_CLIENT if is_reference else Context.ALL
        yield from field_slots(world, subject, targets, read_only=is_reference)
        for section in subject.tabular_sections:
            value = partial(world.value, (f"ТабличнаяЧасть.{section.russian_name}",))
            yield fold(section.name), Slot(section.name, value, targets, read_only=True)
        if category == "Selection":
            yield from ((fold(name), Slot(name)) for name in ("ВерсияДанных", "DataVersion"))
        if subject.kind in (kinds.DATA_PROCESSOR, kinds.REPORT):
            # The same sources are often saved as an external file too.
            yield from ((fold(name), Slot(name)) for name in ("ИспользуемоеИмяФайла", "UsedFileName"))
        if subject.kind is kinds.DOCUMENT and category == "Object":
            slot = Slot("Движения", partial(world.value, (f"КоллекцияДвижений.{subject.russian_name}",)))
            yield from (("движения", slot), ("registerrecords", slot))


def field_slots(
    world: "World", subject: MetaObject, targets: Context = Context.ALL, read_only: bool = False
) -> Iterator[tuple[str, Slot]]:
    for field in world.scope.fields(subject):
        is_own_reference = field.english == "Ref" and field.source is None
        slot = Slot(field.name, partial(world.described, field.type), targets, read_only or is_own_reference)
        yield fold(field.name), slot
        yield fold(field.english), slot


def _row(world: "World", section: MetaObject) -> Members:
    slots = dict(field_slots(world, section))
    slots |= dict.fromkeys(("ссылка", "ref"), Slot("Ссылка"))
    return Members(slots, "unknown-member" if section.complete else None)


def _movements(world: "World", document: MetaObject) -> Members:
    slots = []
    for register in document.references("RegisterRecords"):
        kind, _, name = register.partition(".")
        slots.append(Slot(name, partial(world.value, (TypeName(f"{kind}RecordSet", name).russian,))))
    return Members.of(slots, "unknown-member" if document.complete else None)


def _filter(world: "World", register: MetaObject) -> Members:
    item = partial(world.value, ("ЭлементОтбора",))
    fields = [one for one in world.scope.fields(register) if not one.source or one.source.kind is not kinds.RESOURCE]
    slots = {
        fold(name): Slot(field.name, item, read_only=True)
        for field in fields
        if not field.source or field.source.kind is not kinds.ATTRIBUTE
        for name in (field.name, field.english)
    }
    return Members(slots, "unknown-member" if register.complete and register.kind.is_register else None)


def _collections(world: "World", of_kinds: tuple[Kind, ...], owner: str) -> Members:
    slots = {}
    for kind in of_kinds:
        slot = Slot(kind.russian_plural, partial(world.value, (f"{_METADATA_COLLECTION}.{owner}{kind.russian}",)))
        slots[fold(kind.russian_plural)] = slots[fold(kind.plural)] = slot
    return Members(slots, None)


def _metadata_type(world: "World", name: str) -> Type:
    """What ``Метаданные.Справочники.Товары.Реквизиты`` passes through."""
    family, _, path = name.partition(".")
    if family == _METADATA_OBJECT:
        return Type(name, None, lambda: _collections(world, _METADATA_PARTS, f"{path}."), label=path)
    owner_name, _, kind_name = path.rpartition(".")
    kind = kinds.find(kind_name) or kinds.CATALOG

    def read_members() -> Members:
        owner = world.scope.find(owner_name) if owner_name else None
        names = [child.name for child in owner.children(kind)] if owner else world.scope.names(kind)
        slots = (Slot(one, partial(world.value, (f"{_METADATA_OBJECT}.{path}.{one}",))) for one in names)
        is_whole = owner.complete if owner else world.complete and not owner_name
        return Members.of(slots, "unknown-object" if is_whole else None)

    return Type(name, None, read_members, label=f"{owner_name or 'Метаданные'}.{kind.russian_plural}")
