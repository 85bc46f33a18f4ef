"""The standard attributes that an object has, given its properties."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from agent_profile.host.paths import fold
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.standard_attributes import ACCOUNT_TYPE, RUSSIAN_NAMES
from agent_profile.onec.schema.types import TypeDescription, TypeName, single

if TYPE_CHECKING:
    from agent_profile.onec.metadata.objects import MetaObject


@dataclass(frozen=True)
class Field:
    """A standard attribute has a Russian ``name``, an ``english`` one and no ``source``. Others have one name."""

    name: str
    english: str
    type: TypeDescription
    source: "MetaObject | None" = None

    def is_named(self, name: str) -> bool:
        return fold(name) in (fold(self.name), fold(self.english))


_BOOLEAN, _DATE, _NUMBER, _STRING = single("Boolean"), single("Date"), single("Number"), single("String")
_SPELLINGS = {fold(name) for name in (*RUSSIAN_NAMES, *RUSSIAN_NAMES.values(), ACCOUNT_TYPE)}
_ANY_DOCUMENT = single("DocumentRef")

# An attribute's English name, its type, and whether the object's properties call for it.
_Candidates = Iterator[tuple[str, TypeDescription, bool]]


def standard_attributes(owner: "MetaObject") -> tuple[Field, ...]:
    """Every attribute that the kind can have, if the object's properties are not all known."""
    return tuple(field for field, present in _fields(owner) if present or not owner.complete)


def find_standard_attribute(owner: "MetaObject", word: str) -> Field | None:
    """Among all that the kind can have: XML may go on naming one that the object's properties have turned off."""
    if fold(word) not in _SPELLINGS:
        return None
    fields = [field for field, _ in _fields(owner)]
    if owner.kind is kinds.TABULAR_SECTION and owner.top.kind.is_reference:
        fields.append(Field(RUSSIAN_NAMES["Ref"], "Ref", _own_reference(owner.top)))
    return next((field for field in fields if field.is_named(word)), None)


def extra_dimension_fields(chart: "MetaObject") -> tuple[Field, ...]:
    """Those of ``ВидыСубконто``, the standard tabular section of a chart of accounts."""
    flags = chart.children(kinds.EXT_DIMENSION_ACCOUNTING_FLAG)
    return (
        Field(RUSSIAN_NAMES["LineNumber"], "LineNumber", _NUMBER),
        Field("ВидСубконто", "ExtDimensionType", _references(chart, "ExtDimensionTypes", "AnyRef")),
        Field("Предопределенное", "Predefined", _BOOLEAN),
        Field("ТолькоОбороты", "TurnoversOnly", _BOOLEAN),
        *(Field(flag.name, flag.name, flag.type, flag) for flag in flags),
    )


def _fields(owner: "MetaObject") -> Iterator[tuple[Field, bool]]:
    candidates = _CANDIDATES.get(owner.kind)
    for name, of_type, present in candidates(owner) if candidates else ():
        is_account_type = (name, owner.kind) == ("Type", kinds.CHART_OF_ACCOUNTS)
        yield Field(ACCOUNT_TYPE if is_account_type else RUSSIAN_NAMES[name], name, of_type), present


def _own_reference(owner: "MetaObject") -> TypeDescription:
    return single(f"{owner.kind.english}Ref", owner.name)


def _references(owner: "MetaObject", holder: str, otherwise: str) -> TypeDescription:
    named = (name.partition(".") for name in owner.references(holder))
    return TypeDescription(tuple(TypeName(f"{kind}Ref", name) for kind, _, name in named) or (TypeName(otherwise),))


def _sized(owner: "MetaObject", name: str) -> tuple[str, TypeDescription, bool]:
    """Код, Наименование and Номер exist unless their length is 0."""
    length = owner.number(f"{name}Length")
    if owner.text(f"{name}Type") == "Number":
        return name, TypeDescription(_NUMBER.entries, digits=length), length > 0
    fixed = owner.text(f"{name}AllowedLength") == "Fixed"
    return name, TypeDescription(_STRING.entries, length, fixed), length > 0


def _coded(owner: "MetaObject") -> _Candidates:
    yield "Ref", _own_reference(owner), True
    yield _sized(owner, "Code")
    yield _sized(owner, "Description")
    yield "DeletionMark", _BOOLEAN, True


def _item(owner: "MetaObject") -> _Candidates:
    yield from _coded(owner)
    hierarchical = owner.flag("Hierarchical")
    if owner.kind in (kinds.CATALOG, kinds.CHART_OF_CHARACTERISTIC_TYPES):
        yield "Parent", _own_reference(owner), hierarchical
        yield "IsFolder", _BOOLEAN, hierarchical and owner.text("HierarchyType") != "HierarchyOfItems"
    if owner.kind is kinds.CATALOG:
        yield "Owner", _references(owner, "Owners", "AnyRef"), bool(owner.references("Owners"))
    elif owner.kind is kinds.CHART_OF_CHARACTERISTIC_TYPES:
        yield "ValueType", single("TypeDescription"), True
    elif owner.kind is kinds.CHART_OF_ACCOUNTS:
        yield "Parent", _own_reference(owner), True
        yield "Type", single("AccountType"), True
        yield "OffBalance", _BOOLEAN, True
        yield "Order", TypeDescription(_STRING.entries, owner.number("OrderLength")), owner.number("OrderLength") > 0
    else:
        yield "ActionPeriodIsBasic", _BOOLEAN, owner.flag("ActionPeriodUse")
    yield "Predefined", _BOOLEAN, True
    yield "PredefinedDataName", _STRING, True


def _exchange_plan(owner: "MetaObject") -> _Candidates:
    yield from _coded(owner)
    yield "ThisNode", _BOOLEAN, True
    yield "SentNo", _NUMBER, True
    yield "ReceivedNo", _NUMBER, True
    yield "ExchangeDate", _DATE, (owner.container.compatibility or (9,)) >= (8, 3, 21)


def _numbered(owner: "MetaObject") -> _Candidates:
    yield "Ref", _own_reference(owner), True
    name, of_type, present = _sized(owner, "Number")
    yield name, of_type, present or bool(owner.text("Numerator"))
    yield "Date", _DATE, True
    yield "DeletionMark", _BOOLEAN, True
    if owner.kind is kinds.DOCUMENT:
        yield "Posted", _BOOLEAN, True
    elif owner.kind is kinds.BUSINESS_PROCESS:
        yield "Started", _BOOLEAN, True
        yield "Completed", _BOOLEAN, True
        yield "HeadTask", single("TaskRef"), True
    else:
        yield _sized(owner, "Description")
        yield "Executed", _BOOLEAN, True
        yield "BusinessProcess", single("BusinessProcessRef"), True
        yield "RoutePoint", single("BusinessProcessRoutePointRef"), True


def _journal(owner: "MetaObject") -> _Candidates:
    yield "Ref", _references(owner, "RegisteredDocuments", "DocumentRef"), True
    yield "Type", single("Type"), True
    yield "Number", _STRING.joined(_NUMBER), True
    yield "Date", _DATE, True
    yield "DeletionMark", _BOOLEAN, True
    yield "Posted", _BOOLEAN, True


def _enum(owner: "MetaObject") -> _Candidates:
    yield "Ref", _own_reference(owner), True
    yield "Order", _NUMBER, True


def _recorded(present: bool) -> _Candidates:
    yield "Recorder", _ANY_DOCUMENT, present
    yield "LineNumber", _NUMBER, present
    yield "Active", _BOOLEAN, present


def _information_register(owner: "MetaObject") -> _Candidates:
    yield "Period", _DATE, owner.text("InformationRegisterPeriodicity") not in ("", "Nonperiodical")
    yield from _recorded(owner.text("WriteMode") == "RecorderSubordinate")


def _accumulation_register(owner: "MetaObject") -> _Candidates:
    yield "Period", _DATE, True
    yield from _recorded(True)
    yield "RecordType", single("AccumulationRecordType"), owner.text("RegisterType") != "Turnovers"


def _accounting_register(owner: "MetaObject") -> _Candidates:
    account, paired = _references(owner, "ChartOfAccounts", "ChartOfAccountsRef"), owner.flag("Correspondence")
    yield "Period", _DATE, True
    yield from _recorded(True)
    yield "PeriodAdjustment", _NUMBER, owner.number("PeriodAdjustmentLength") > 0
    yield "RecordType", single("AccountingRecordType"), not paired
    yield "Account", account, not paired
    yield "AccountDr", account, paired
    yield "AccountCr", account, paired


def _calculation_register(owner: "MetaObject") -> _Candidates:
    yield "RegistrationPeriod", _DATE, True
    yield from _recorded(True)
    yield "CalculationType", _references(owner, "ChartOfCalculationTypes", "ChartOfCalculationTypesRef"), True
    yield "ReversingEntry", _BOOLEAN, True
    for name in ("ActionPeriod", "BegOfActionPeriod", "EndOfActionPeriod"):
        yield name, _DATE, owner.flag("ActionPeriod")
    for name in ("BegOfBasePeriod", "EndOfBasePeriod"):
        yield name, _DATE, owner.flag("BasePeriod")


def _recalculation(owner: "MetaObject") -> _Candidates:
    yield "RecalculationObject", _ANY_DOCUMENT, True
    yield "CalculationType", _references(owner.top, "ChartOfCalculationTypes", "ChartOfCalculationTypesRef"), True


def _sequence(owner: "MetaObject") -> _Candidates:
    yield "Period", _DATE, True
    yield "Recorder", _references(owner, "Documents", "DocumentRef"), True


def _tabular_section(_: "MetaObject") -> _Candidates:
    yield "LineNumber", _NUMBER, True


_CANDIDATES: dict[kinds.Kind, Callable[["MetaObject"], _Candidates]] = {
    kinds.CATALOG: _item,
    kinds.CHART_OF_CHARACTERISTIC_TYPES: _item,
    kinds.CHART_OF_ACCOUNTS: _item,
    kinds.CHART_OF_CALCULATION_TYPES: _item,
    kinds.EXCHANGE_PLAN: _exchange_plan,
    kinds.DOCUMENT: _numbered,
    kinds.BUSINESS_PROCESS: _numbered,
    kinds.TASK: _numbered,
    kinds.DOCUMENT_JOURNAL: _journal,
    kinds.ENUM: _enum,
    kinds.INFORMATION_REGISTER: _information_register,
    kinds.ACCUMULATION_REGISTER: _accumulation_register,
    kinds.ACCOUNTING_REGISTER: _accounting_register,
    kinds.CALCULATION_REGISTER: _calculation_register,
    kinds.RECALCULATION: _recalculation,
    kinds.SEQUENCE: _sequence,
    kinds.TABULAR_SECTION: _tabular_section,
}
