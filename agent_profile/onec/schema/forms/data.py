"""What the platform itself adds to a form's data. Each table maps the name in XML to the Russian one."""

import re
from collections.abc import Mapping

from agent_profile.host.paths import fold
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.kinds import Kind

Names = Mapping[str, str]

ITEMS: Names = {"Items": "Элементы"}
TOTAL: Names = {"Total": "Итог"}  # Before the name of a column.

OF_OBJECT: Names = {
    "DataVersion": "ВерсияДанных",
    "RegisterRecords": "Движения",
    "SettingsComposer": "КомпоновщикНастроек",
    "SourceRecordKey": "ИсходныйКлючЗаписи",
}
OF_RECORD_SET: Names = {"Filter": "Отбор"}
OF_TABLE: Names = {"RowsCount": "КоличествоСтрок"}
OF_ROW: Names = {"SourceLineNumber": "ИсходныйНомерСтроки"}
OF_LIST: Names = {
    "DefaultPicture": "СтандартнаяКартинка",
    "DataVersion": "ВерсияДанных",
    "SettingsComposer": "КомпоновщикНастроек",
    "Filter": "Отбор",
    "Order": "Порядок",
    "ConditionalAppearance": "УсловноеОформление",
}

STANDARD_SECTIONS: Mapping[Kind, Names] = {
    kinds.CHART_OF_ACCOUNTS: {"ExtDimensionTypes": "ВидыСубконто"},
    kinds.CHART_OF_CALCULATION_TYPES: {
        "BaseCalculationTypes": "БазовыеВидыРасчета",
        "LeadingCalculationTypes": "ВедущиеВидыРасчета",
        "DisplacingCalculationTypes": "ВытесняющиеВидыРасчета",
    },
}
STANDARD_SECTION_COLUMNS: Names = {
    "LineNumber": "НомерСтроки",
    "Predefined": "Предопределенное",
    "CalculationType": "ВидРасчета",
    "ExtDimensionType": "ВидСубконто",
    "TurnoversOnly": "ТолькоОбороты",
}

TABLE_STEMS = ("ValueTable", "ValueTree", "ValueList", "DynamicList")
EXT_DIMENSION = re.compile(r"(?:ExtDimension(?:Type)?|(?:Вид)?Субконто)(?:Dr|Cr|Дт|Кт)?[0-9]+", re.IGNORECASE)
SIDE_ENDING = re.compile("Dr|Cr|Дт|Кт", re.IGNORECASE)
"""What an accounting register puts after the name of a field that has two sides."""
TOTALS_ENDING = re.compile(
    "(?:(?:Opening|Closing)?Balance|(?:Начальный|Конечный)?Остаток|Turnover|Оборот|Receipt|Приход|Expense|Расход)?"
    f"(?:{SIDE_ENDING.pattern})?",
    re.IGNORECASE,
)
"""What a virtual table puts after the name of a field."""

# Properties of the form itself that name one of its attributes, and properties that name one of its items.
ATTRIBUTE_SLOTS = ("ReportResult", "DetailsData", "VariantAppearance")
ITEM_SLOTS = ("UserSettingsGroup", "CustomSettingsFolder", "AssociatedTableElementId", "GroupList")


def written_name(word: str, names: Names) -> str | None:
    """The name in XML for a word in either script and any letter case."""
    wanted = fold(word)
    return next((name for name, russian in names.items() if wanted in (fold(name), fold(russian))), None)
