"""The enumerations of data composition and of dynamic lists: each value in XML, with its Russian name."""

COMPARISONS = {
    "Equal": "Равно",
    "NotEqual": "НеРавно",
    "Less": "Меньше",
    "LessOrEqual": "МеньшеИлиРавно",
    "Greater": "Больше",
    "GreaterOrEqual": "БольшеИлиРавно",
    "Contains": "Содержит",
    "NotContains": "НеСодержит",
    "BeginsWith": "НачинаетсяС",
    "InHierarchy": "ВИерархии",
    "Filled": "Заполнено",
    "NotFilled": "НеЗаполнено",
}
ORDER_DIRECTIONS = {"Asc": "Возр", "Desc": "Убыв"}
LIST_KEY_TYPES = {"Auto": "Авто", "FieldValue": "ЗначениеПоля", "RowKey": "КлючСтроки", "RowNumber": "НомерСтроки"}
