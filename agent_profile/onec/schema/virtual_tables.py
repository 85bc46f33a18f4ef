"""The names of the virtual tables of queries, and what these tables add to the names of fields."""

VIRTUAL_TABLES = {
    "SliceLast": "СрезПоследних",
    "SliceFirst": "СрезПервых",
    "Balance": "Остатки",
    "Turnovers": "Обороты",
    "BalanceAndTurnovers": "ОстаткиИОбороты",
    "DrCrTurnovers": "ОборотыДтКт",
    "RecordsWithExtDimensions": "ДвиженияССубконто",
    "ExtDimensions": "Субконто",
    "ExtDimension": "Субконто",
    "TasksByExecutive": "ЗадачиПоИсполнителю",
    "TasksByPerformer": "ЗадачиПоИсполнителю",
    "Points": "Точки",
    "RoutePoint": "ТочкаМаршрута",
    "Boundaries": "Границы",
    "Changes": "Изменения",
    "ActualActionPeriod": "ФактическийПериодДействия",
    "AdjustedEffectivePeriod": "ФактическийПериодДействия",
    "ScheduleData": "ДанныеГрафика",
}
"""By English name. A few have two."""

MAIN_TABLES_OF_LISTS = {
    english: VIRTUAL_TABLES[english]
    for english in (
        "SliceLast",
        "SliceFirst",
        "Balance",
        "Turnovers",
        "BalanceAndTurnovers",
        "TasksByExecutive",
        "RecordsWithExtDimensions",
    )
}
"""Those on which a dynamic list may stand."""

FIELD_ENDINGS = {
    "Balance": "Остаток",
    "Turnover": "Оборот",
    "Receipt": "Приход",
    "Expense": "Расход",
    "Opening": "Начальный",
    "Closing": "Конечный",
    "Splitted": "Развернутый",
    "Balanced": "Кор",
    "Dr": "Дт",
    "Cr": "Кт",
    "Base": "База",
    "Dimension": "Разрез",
    "ActionPeriod": "ПериодДействия",
    "ActivePeriod": "ПериодДействия",
    "ActualActionPeriod": "ФактическийПериодДействия",
    "BasePeriod": "БазовыйПериод",
    "RegistrationPeriod": "ПериодРегистрации",
}
"""The words that follow a field's name, alone or in a row: ``СуммаНачальныйОстатокДт``."""
