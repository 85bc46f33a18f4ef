"""The names of the platform and of the standard subsystems that the scanner of code gives a meaning to."""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.lower().split())


SELF = _names("ЭтотОбъект ЭтаФорма ThisObject ThisForm")
METADATA = _names("Метаданные Metadata")
MAIN_ATTRIBUTES = _names("Объект Object Отчет Report Запись Record Список List")
PARTS_OF_FORM = _names("Элементы Items Команды Commands")
NEW = _names("Новый New")
DECLARES = _names("Процедура Procedure Функция Function")
RESERVED = _names("НСтр NStr ТипЗнч TypeOf Тип Type ЗначениеЗаполнено ValueIsFilled СтрЗаменить StrReplace")
"""No module may define these, and they are a good part of all calls."""

GETS_MODULE = _names("ОбщийМодуль CommonModule")
GETS_OWN_PART = _names("ПолучитьМакет GetTemplate ПолучитьФорму GetForm")
MAKES_RECORDS = _names("СоздатьНаборЗаписей CreateRecordSet СоздатьМенеджерЗаписи CreateRecordManager")
WRITES = _names("Записать Write")
WRITES_RECORDS = WRITES | _names("Удалить Delete")
SETS_CONSTANT = _names("Установить Set СоздатьМенеджерЗначения CreateValueManager")

RUNS_BY_NAME = _names(
    """Выполнить Execute ВыполнитьВФоне ExecuteInBackground ВыполнитьФункцию ExecuteFunction ВыполнитьПроцедуру
    ExecuteProcedure ВыполнитьМетодКонфигурации ExecuteConfigurationMethod ЗапуститьВыполнениеВФоне
    StartBackgroundExecution ВыполнитьФункциюВНесколькоПотоков ВыполнитьПроцедуруВНесколькоПотоков"""
)
ONLY_QUOTES_NAME = _names(
    """ПроверитьПараметр CheckParameter Проверить Validate ПодставитьПараметрыВСтроку SubstituteParametersToString
    СтрШаблон StrTemplate ЗаписьЖурналаРегистрации WriteLogEvent Сообщить Message"""
)
"""These put a method's name into a message."""
ATTACHABLE = ("подключаемый_", "attachable_")
"""By 1C's standards, a form's handler that code attaches by its name begins with this."""
CALLBACKS = _names("ОписаниеОповещения NotifyDescription CallbackDescription")
HANDLER_ARGUMENT = {
    **dict.fromkeys(_names("ПодключитьОбработчикОжидания AttachIdleHandler"), 0),
    **dict.fromkeys(_names("ОтключитьОбработчикОжидания DetachIdleHandler"), 0),
    **dict.fromkeys(_names("ПодключитьОбработчикОповещения AttachNotificationHandler"), 0),
    **dict.fromkeys(_names("УстановитьДействие SetAction"), 1),
}
"""Which argument is the name of a handler."""
KIND_OF_ARGUMENT = {
    **dict.fromkeys(_names("ПолучитьФункциональнуюОпцию GetFunctionalOption"), "functionaloption"),
    **dict.fromkeys(_names("ПолучитьФункциональнуюОпциюФормы GetFormFunctionalOption"), "functionaloption"),
    **dict.fromkeys(_names("ПолучитьФункциональнуюОпциюИнтерфейса GetInterfaceFunctionalOption"), "functionaloption"),
    **dict.fromkeys(_names("РольДоступна IsInRole РолиДоступны RolesAvailable"), "role"),
    **dict.fromkeys(_names("ПолучитьОбщийМакет GetCommonTemplate"), "commontemplate"),
    **dict.fromkeys(_names("ПодсистемаСуществует SubsystemExists"), "subsystem"),
    **dict.fromkeys(GETS_MODULE, "commonmodule"),
}
"""The kind of object that the first argument names."""

TAKES_NAMES = frozenset((*CALLBACKS, *HANDLER_ARGUMENT, *KIND_OF_ARGUMENT, *GETS_OWN_PART, *MAKES_RECORDS))

PLATFORM_METHODS = _names(
    """Добавить Add Вставить Insert Удалить Delete Очистить Clear Получить Get Установить Set Найти Find Количество
    Count Свойство Property Записать Write Прочитать Read Выполнить Execute Выбрать Select Следующий Next Выгрузить
    Unload Загрузить Load Скопировать Copy Заполнить Fill Открыть Open Закрыть Close Показать Show Обновить Refresh
    Вывести Put Сортировать Sort Свернуть GroupBy Содержит Contains Существует Exists Пустая Пустой IsEmpty Размер Size
    Создать Create Проверить Check Отправить Send Сохранить Save Инициализировать Initialize Заблокировать Lock
    Разблокировать Unlock Метаданные Metadata ПолноеИмя FullName Представление Presentation Активизировать Activate
    ПолучитьОбъект GetObject ПолучитьМакет GetTemplate ПолучитьФорму GetForm ПроверитьЗаполнение CheckFilling
    УстановитьПараметр SetParameter НайтиСтроки FindRows ПолучитьДанные GetData ПолучитьТекст GetText"""
)
"""On a variable of unknown type, one of these is far likelier the platform's than a module's namesake."""
