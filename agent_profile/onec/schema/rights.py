"""Which rights each kind of metadata can have, in the order that the platform lists them."""

from collections.abc import Mapping, Sequence

from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.properties import Property

_NAMES = """Read:Чтение Insert:Добавление Update:Изменение Delete:Удаление View:Просмотр Edit:Редактирование
    Posting:Проведение UndoPosting:ОтменаПроведения InputByString:ВводПоСтроке Use:Использование Get:Получение
    Set:Установка TotalsControl:УправлениеИтогами Start:Старт Execute:Выполнение
    InteractiveInsert:ИнтерактивноеДобавление InteractiveDelete:ИнтерактивноеУдаление
    InteractiveSetDeletionMark:ИнтерактивнаяПометкаУдаления
    InteractiveClearDeletionMark:ИнтерактивноеСнятиеПометкиУдаления
    InteractiveDeleteMarked:ИнтерактивноеУдалениеПомеченных InteractivePosting:ИнтерактивноеПроведение
    InteractivePostingRegular:ИнтерактивноеПроведениеНеОперативное InteractiveUndoPosting:ИнтерактивнаяОтменаПроведения
    InteractiveChangeOfPosted:ИнтерактивноеИзменениеПроведенных InteractiveActivate:ИнтерактивнаяАктивация
    InteractiveStart:ИнтерактивныйСтарт InteractiveExecute:ИнтерактивноеВыполнение
    InteractiveDeletePredefinedData:ИнтерактивноеУдалениеПредопределенныхДанных
    InteractiveSetDeletionMarkPredefinedData:ИнтерактивнаяПометкаУдаленияПредопределенныхДанных
    InteractiveClearDeletionMarkPredefinedData:ИнтерактивноеСнятиеПометкиУдаленияПредопределенныхДанных
    InteractiveDeleteMarkedPredefinedData:ИнтерактивноеУдалениеПомеченныхПредопределенныхДанных
    ReadDataHistory:ЧтениеИсторииДанных ReadDataHistoryOfMissingData:ЧтениеИсторииДанныхОтсутствующихДанных
    UpdateDataHistory:ИзменениеИсторииДанных UpdateDataHistoryOfMissingData:ИзменениеИсторииДанныхОтсутствующихДанных
    UpdateDataHistorySettings:ИзменениеНастроекИсторииДанных ViewDataHistory:ПросмотрИсторииДанных
    UpdateDataHistoryVersionComment:ИзменениеКомментарияВерсииИсторииДанных
    EditDataHistoryVersionComment:РедактированиеКомментарияВерсииИсторииДанных
    SwitchToDataHistoryVersion:ПереходНаВерсиюИсторииДанных Administration:Администрирование
    DataAdministration:АдминистрированиеДанных UpdateDataBaseConfiguration:ОбновлениеКонфигурацииБазыДанных
    ExclusiveMode:МонопольныйРежим ActiveUsers:АктивныеПользователи EventLog:ЖурналРегистрации ThinClient:ТонкийКлиент
    WebClient:ВебКлиент MobileClient:МобильныйКлиент ThickClient:ТолстыйКлиент ExternalConnection:ВнешнееСоединение
    TechnicalSpecialistMode:РежимТехническогоСпециалиста SaveUserData:СохранениеДанныхПользователя Output:Вывод
    ConfigurationExtensionsAdministration:АдминистрированиеРасширенийКонфигурации
    InteractiveOpenExtDataProcessors:ИнтерактивноеОткрытиеВнешнихОбработок
    InteractiveOpenExtReports:ИнтерактивноеОткрытиеВнешнихОтчетов"""
RUSSIAN_RIGHTS: Mapping[str, str] = dict(pair.split(":") for pair in _NAMES.split())

_HISTORY = """ReadDataHistory ReadDataHistoryOfMissingData UpdateDataHistory UpdateDataHistoryOfMissingData
    UpdateDataHistorySettings UpdateDataHistoryVersionComment ViewDataHistory EditDataHistoryVersionComment
    SwitchToDataHistoryVersion"""
_INTERACTIVE = """View InteractiveInsert Edit InteractiveDelete InteractiveSetDeletionMark InteractiveClearDeletionMark
    InteractiveDeleteMarked"""
_OBJECT = f"Read Insert Update Delete {_INTERACTIVE} InputByString"
_WITH_PREDEFINED = f"""{_OBJECT} InteractiveDeletePredefinedData InteractiveSetDeletionMarkPredefinedData
    InteractiveClearDeletionMarkPredefinedData InteractiveDeleteMarkedPredefinedData {_HISTORY}"""
_FIELDS = """Attribute StandardAttribute TabularSection StandardTabularSection Dimension Resource AddressingAttribute
    AccountingFlag ExtDimensionAccountingFlag CommonAttribute Field"""

_RIGHTS = {
    "Catalog ChartOfCharacteristicTypes ChartOfAccounts ChartOfCalculationTypes": _WITH_PREDEFINED,
    "Document": f"""Read Insert Update Delete Posting UndoPosting {_INTERACTIVE} InteractivePosting
        InteractivePostingRegular InteractiveUndoPosting InteractiveChangeOfPosted InputByString {_HISTORY}""",
    "ExchangePlan": f"{_OBJECT} {_HISTORY}",
    "BusinessProcess": f"{_OBJECT} InteractiveActivate Start InteractiveStart {_HISTORY}",
    "Task": f"{_OBJECT} InteractiveActivate Execute InteractiveExecute {_HISTORY}",
    "Constant": f"Read Update View Edit {_HISTORY}",
    "InformationRegister": f"Read Update View Edit TotalsControl {_HISTORY}",
    "AccumulationRegister AccountingRegister": "Read Update View Edit TotalsControl",
    "CalculationRegister": "Read Update View Edit",
    "Sequence Recalculation": "Read Update",
    "DocumentJournal Cube DimensionTable": "Read View",
    "Report DataProcessor Function": "Use View",
    "Subsystem CommonForm CommonCommand Command FilterCriterion": "View",
    "Method Operation IntegrationServiceChannel Interface": "Use",
    "SessionParameter": "Get Set",
    _FIELDS: "View Edit",
    "Table": "Read Insert Update Delete View InteractiveInsert Edit InteractiveDelete InputByString",
    "ExternalDataSource": """Use Administration StandardAuthenticationChange SessionStandardAuthenticationChange
        SessionOSAuthenticationChange""",
    "Configuration": """Administration DataAdministration UpdateDataBaseConfiguration ExclusiveMode ActiveUsers EventLog
        ThinClient WebClient MobileClient ThickClient ExternalConnection Automation TechnicalSpecialistMode
        AllFunctionsMode CollaborationSystemInfoBaseRegistration MainWindowModeNormal MainWindowModeWorkplace
        MainWindowModeEmbeddedWorkplace MainWindowModeFullscreenWorkplace MainWindowModeKiosk AnalyticsSystemClient
        ExclusiveModeTerminationAtSessionStart SaveUserData ConfigurationExtensionsAdministration
        InteractiveOpenExtDataProcessors InteractiveOpenExtReports Output""",
}
# A kind that is absent has no rights at all: one granted on an enumeration hangs Designer.
RIGHTS_BY_KIND: Mapping[str, Sequence[str]] = {
    tag: tuple(rights.split()) for tags, rights in _RIGHTS.items() for tag in tags.split()
}

# What a right presupposes, as far as the kind has it. Designer ticks these together.
PREREQUISITES: Mapping[str, Sequence[str]] = {
    right: tuple(needed.split())
    for right, needed in {
        "Insert": "Read",
        "Update": "Read",
        "Delete": "Read",
        "View": "Read Use",
        "Edit": "View Update",
        "InputByString": "View",
        "Posting": "Update",
        "UndoPosting": "Update",
        "Start": "Update",
        "Execute": "Update",
        "InteractiveInsert": "Insert Edit",
        "InteractiveDelete": "Delete Edit",
        "InteractiveDeleteMarked": "Delete Edit",
        "InteractiveSetDeletionMark": "Edit",
        "InteractiveClearDeletionMark": "Edit",
        "InteractivePosting": "Posting Edit",
        "InteractivePostingRegular": "InteractivePosting",
        "InteractiveUndoPosting": "UndoPosting Edit",
        "InteractiveChangeOfPosted": "Edit",
        "InteractiveActivate": "Update View",
        "InteractiveStart": "Start View",
        "InteractiveExecute": "Execute View",
        "InteractiveDeletePredefinedData": "InteractiveDelete",
        "InteractiveSetDeletionMarkPredefinedData": "InteractiveSetDeletionMark",
        "InteractiveClearDeletionMarkPredefinedData": "InteractiveClearDeletionMark",
        "InteractiveDeleteMarkedPredefinedData": "InteractiveDeleteMarked",
    }.items()
}

_VIEWING = "Read View InputByString Use Get"
# Sets for everyday roles. Editing leaves out deletion, as the development standards ask.
PRESETS: Mapping[str, Sequence[str]] = {
    "viewer": _VIEWING.split(),
    "editor": f"""{_VIEWING} Set Insert Update Edit InteractiveInsert InteractiveSetDeletionMark
        InteractiveClearDeletionMark Posting UndoPosting InteractivePosting InteractivePostingRegular
        InteractiveUndoPosting InteractiveChangeOfPosted Start InteractiveStart Execute InteractiveExecute
        InteractiveActivate""".split(),
}

RESTRICTABLE_RIGHTS = ("Read", "Insert", "Update", "Delete")
# A right on a service itself is accepted and does nothing: the platform checks its methods.
SERVICE_KINDS = (kinds.HTTP_SERVICE, kinds.URL_TEMPLATE, kinds.WEB_SERVICE, kinds.INTEGRATION_SERVICE)

ROLE_FLAGS = (
    Property("setForNewObjects", "УстанавливатьПраваДляНовыхОбъектов", "flag", False),
    Property("setForAttributesByDefault", "УстанавливатьПраваДляРеквизитовПоУмолчанию", "flag", True),
    Property("independentRightsOfChildObjects", "НезависимыеПраваПодчиненныхОбъектов", "flag", False),
)
