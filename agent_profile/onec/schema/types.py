"""Types of attributes, and their names as a 1C developer says them."""

from dataclasses import dataclass, replace
from typing import Literal

from agent_profile.host.paths import fold
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.kinds import Kind

DateParts = Literal["Date", "Time", "DateTime"]

MAX_STRING_LENGTH = 1024
MAX_DIGITS = 38
# What a database field may hold, apart from references.
STORABLE_STEMS = (
    "String",
    "Number",
    "Date",
    "Boolean",
    "ValueStorage",
    "UUID",
    "AnyRef",
    "DefinedType",
    "Characteristic",
)

_CATEGORIES = {
    "Ref": "Ссылка",
    "Object": "Объект",
    "Selection": "Выборка",
    "List": "Список",
    "Manager": "Менеджер",
    "Record": "Запись",
    "RecordSet": "НаборЗаписей",
    "RecordKey": "КлючЗаписи",
    "RecordManager": "МенеджерЗаписи",
    "ValueManager": "МенеджерЗначения",
    "ValueKey": "КлючЗначения",
    "RoutePointRef": "ТочкаМаршрутаСсылка",
}
_GENERATED: dict[str, tuple[Kind, str]] = {
    kind.english + category: (kind, category) for kind in kinds.ALL_KINDS for category in kind.categories
}
_RUSSIAN = {stem: kind.russian + _CATEGORIES[category] for stem, (kind, category) in _GENERATED.items()} | {
    "String": "Строка",
    "Number": "Число",
    "Date": "Дата",
    "Boolean": "Булево",
    "Null": "Null",
    "Undefined": "Неопределено",
    "Type": "Тип",
    "UUID": "УникальныйИдентификатор",
    "ValueStorage": "ХранилищеЗначения",
    "BinaryData": "ДвоичныеДанные",
    "AnyRef": "ЛюбаяСсылка",
    "DefinedType": "ОпределяемыйТип",
    "Characteristic": "Характеристика",
    "BusinessProcessRoutePointRef": "ТочкаМаршрутаБизнесПроцессаСсылка",
    "ExternalDataSourceTableRef": "ВнешнийИсточникДанныхТаблицаСсылка",
    "ExternalDataSourceTableObject": "ВнешнийИсточникДанныхТаблицаОбъект",
    "ConstantsSet": "КонстантыНабор",
    "DynamicList": "ДинамическийСписок",
    "ValueList": "СписокЗначений",
    "ValueTable": "ТаблицаЗначений",
    "ValueTree": "ДеревоЗначений",
    "Array": "Массив",
    "Structure": "Структура",
    "Map": "Соответствие",
    "FixedArray": "ФиксированныйМассив",
    "FixedStructure": "ФиксированнаяСтруктура",
    "FixedMap": "ФиксированноеСоответствие",
    "TypeDescription": "ОписаниеТипов",
    "StandardPeriod": "СтандартныйПериод",
    "StandardBeginningDate": "СтандартнаяДатаНачала",
    "PointInTime": "МоментВремени",
    "SpreadsheetDocument": "ТабличныйДокумент",
    "TextDocument": "ТекстовыйДокумент",
    "FormattedDocument": "ФорматированныйДокумент",
    "FormattedString": "ФорматированнаяСтрока",
    "PDFDocument": "ДокументPDF",
    "GraphicalSchema": "ГрафическаяСхема",
    "GeographicalSchema": "ГеографическаяСхема",
    "Chart": "Диаграмма",
    "GanttChart": "ДиаграммаГанта",
    "Dendrogram": "Дендрограмма",
    "Planner": "Планировщик",
    "Picture": "Картинка",
    "Color": "Цвет",
    "Font": "Шрифт",
    "ReportBuilder": "ПостроительОтчета",
    "ComparisonType": "ВидСравнения",
    "AccumulationRecordType": "ВидДвиженияНакопления",
    "AccountingRecordType": "ВидДвиженияБухгалтерии",
    "AccountType": "ВидСчета",
    "DataCompositionSettingsComposer": "КомпоновщикНастроекКомпоновкиДанных",
    "DataCompositionFilter": "ОтборКомпоновкиДанных",
    "DataCompositionField": "ПолеКомпоновкиДанных",
    "DataCompositionComparisonType": "ВидСравненияКомпоновкиДанных",
}
_GENERATED["DefinedType"] = (kinds.DEFINED_TYPE, "DefinedType")
_GENERATED["Characteristic"] = (kinds.CHART_OF_CHARACTERISTIC_TYPES, "Characteristic")
_STEMS = {fold(spelling): stem for stem, russian in _RUSSIAN.items() for spelling in (stem, russian)}
_DATE_PARTS = {"Date": "Дата", "Time": "Время", "DateTime": "ДатаВремя"}


@dataclass(frozen=True, slots=True)
class TypeName:
    """``CatalogRef.Товары`` is the stem ``CatalogRef`` and the name ``Товары``. Stems are English."""

    stem: str
    name: str = ""

    @property
    def kind(self) -> Kind | None:
        return _GENERATED[self.stem][0] if self.stem in _GENERATED else None

    @property
    def category(self) -> str:
        return _GENERATED[self.stem][1] if self.stem in _GENERATED else ""

    @property
    def target(self) -> str | None:
        """The full name of the object that gives rise to this type."""
        return f"{self.kind.english}.{self.name}" if self.kind and self.name else None

    @property
    def is_set(self) -> bool:
        """Whether it stands for other types: a defined type, a characteristic, or all references of a kind."""
        return self.stem in ("AnyRef", "DefinedType", "Characteristic") or (self.kind is not None and not self.name)

    @property
    def english(self) -> str:
        return f"{self.stem}.{self.name}" if self.name else self.stem

    @property
    def russian(self) -> str:
        stem = _RUSSIAN.get(self.stem, self.stem)
        return f"{stem}.{self.name}" if self.name else stem


@dataclass(frozen=True, slots=True)
class TypeDescription:
    """No entries means any type. A ``length`` or ``digits`` of 0 means no limit."""

    entries: tuple[TypeName, ...] = ()
    length: int = 0
    fixed_length: bool = False
    digits: int = 0
    fraction_digits: int = 0
    non_negative: bool = False
    date_parts: DateParts = "DateTime"

    def render(self, english: bool = False) -> str:
        return ", ".join(self.spellings(english)) or ("Arbitrary" if english else "Произвольный")

    def spellings(self, english: bool = False) -> list[str]:
        """Each entry with its qualifiers: ``Строка(50)``, ``Число(15, 2, Неотрицательный)``."""
        spelled = []
        for entry in self.entries:
            qualifiers = ", ".join(self._qualifiers(entry.stem, english))
            name = entry.english if english else entry.russian
            spelled.append(f"{name}({qualifiers})" if qualifiers else name)
        return spelled

    def joined(self, other: "TypeDescription") -> "TypeDescription":
        """Both lists of types, each primitive with the qualifiers of the side that has it first."""
        stems = {entry.stem for entry in self.entries}
        result = replace(self, entries=tuple(dict.fromkeys(self.entries + other.entries)))
        if "String" not in stems:
            result = replace(result, length=other.length, fixed_length=other.fixed_length)
        if "Number" not in stems:
            result = replace(
                result, digits=other.digits, fraction_digits=other.fraction_digits, non_negative=other.non_negative
            )
        return result if "Date" in stems else replace(result, date_parts=other.date_parts)

    def _qualifiers(self, stem: str, english: bool) -> list[str]:
        if stem == "String" and self.length:
            return [str(self.length), *(["Fixed" if english else "Фиксированная"] if self.fixed_length else [])]
        if stem == "Number" and (self.digits or self.non_negative):
            sign = ["Nonnegative" if english else "Неотрицательный"] if self.non_negative else []
            return [str(self.digits), str(self.fraction_digits), *sign]
        if stem == "Date":
            return [self.date_parts if english else _DATE_PARTS[self.date_parts]]
        return []

    def __str__(self) -> str:
        return self.render()


def type_name(spelling: str) -> TypeName | None:
    """One type's name in either script and any letter case, without qualifiers."""
    stem, _, name = spelling.strip().partition(".")
    known = _STEMS.get(fold(stem).replace("ё", "е"))
    return TypeName(known, name) if known else None


def single(stem: str, name: str = "") -> TypeDescription:
    return TypeDescription((TypeName(stem, name),))


def date_parts(text: str) -> DateParts:
    return "Date" if text == "Date" else "Time" if text == "Time" else "DateTime"


def with_entries(description: TypeDescription, entries: list[TypeName]) -> TypeDescription:
    return replace(description, entries=tuple(entries))
