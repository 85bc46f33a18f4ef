"""Every kind of metadata object and of module, under all the names that the platform gives it."""

from dataclasses import dataclass

from agent_profile.host.paths import fold


@dataclass(frozen=True, eq=False)
class ModuleKind:
    """``english`` is the module's name in full names; ``stem`` is its file's name without ``.bsl``."""

    english: str
    russian: str
    stem: str

    def __repr__(self) -> str:
        return self.english


MODULE = ModuleKind("Module", "Модуль", "Module")
OBJECT_MODULE = ModuleKind("ObjectModule", "МодульОбъекта", "ObjectModule")
MANAGER_MODULE = ModuleKind("ManagerModule", "МодульМенеджера", "ManagerModule")
RECORD_SET_MODULE = ModuleKind("RecordSetModule", "МодульНабораЗаписей", "RecordSetModule")
VALUE_MANAGER_MODULE = ModuleKind("ValueManagerModule", "МодульМенеджераЗначения", "ValueManagerModule")
FORM_MODULE = ModuleKind("Form", "Форма", "Module")
COMMAND_MODULE = ModuleKind("CommandModule", "МодульКоманды", "CommandModule")
SESSION_MODULE = ModuleKind("SessionModule", "МодульСеанса", "SessionModule")
MANAGED_APPLICATION_MODULE = ModuleKind(
    "ManagedApplicationModule", "МодульУправляемогоПриложения", "ManagedApplicationModule"
)
ORDINARY_APPLICATION_MODULE = ModuleKind(
    "OrdinaryApplicationModule", "МодульОбычногоПриложения", "OrdinaryApplicationModule"
)
EXTERNAL_CONNECTION_MODULE = ModuleKind(
    "ExternalConnectionModule", "МодульВнешнегоСоединения", "ExternalConnectionModule"
)


@dataclass(frozen=True, eq=False)
class Kind:
    """``plural`` names the collection (``Метаданные.Catalogs``), the dump's folder and, if ``has_manager``,
    the global manager. ``categories`` complete type names: ``Catalog`` + ``Ref``."""

    english: str
    russian: str
    plural: str
    russian_plural: str
    modules: tuple[ModuleKind, ...] = ()
    categories: tuple[str, ...] = ()

    @property
    def folder(self) -> str:
        return self.plural

    @property
    def has_manager(self) -> bool:
        return "Manager" in self.categories and self in ROOT_KINDS

    @property
    def is_reference(self) -> bool:
        return "Ref" in self.categories

    @property
    def is_register(self) -> bool:
        return self.english.endswith("Register")

    def __repr__(self) -> str:
        return self.english


_known: list[Kind] = []


def _kind(names: str, modules: tuple[ModuleKind, ...] = (), categories: str = "") -> Kind:
    english, russian, plural, russian_plural = names.split()
    _known.append(Kind(english, russian, plural, russian_plural, modules, tuple(categories.split())))
    return _known[-1]


_OBJECT = (OBJECT_MODULE, MANAGER_MODULE)
_RECORDS = (RECORD_SET_MODULE, MANAGER_MODULE)
_REFERENCE = "Object Ref Selection List Manager"
_REGISTER = "Record Manager Selection List RecordSet RecordKey"

# In the order in which Configuration.xml lists them.
LANGUAGE = _kind("Language Язык Languages Языки")
SUBSYSTEM = _kind("Subsystem Подсистема Subsystems Подсистемы")
STYLE_ITEM = _kind("StyleItem ЭлементСтиля StyleItems ЭлементыСтиля")
STYLE = _kind("Style Стиль Styles Стили")
COMMON_PICTURE = _kind("CommonPicture ОбщаяКартинка CommonPictures ОбщиеКартинки")
SESSION_PARAMETER = _kind("SessionParameter ПараметрСеанса SessionParameters ПараметрыСеанса")
ROLE = _kind("Role Роль Roles Роли")
COMMON_TEMPLATE = _kind("CommonTemplate ОбщийМакет CommonTemplates ОбщиеМакеты")
FILTER_CRITERION = _kind(
    "FilterCriterion КритерийОтбора FilterCriteria КритерииОтбора", (MANAGER_MODULE,), "Manager List"
)
COMMON_MODULE = _kind("CommonModule ОбщийМодуль CommonModules ОбщиеМодули", (MODULE,))
COMMON_ATTRIBUTE = _kind("CommonAttribute ОбщийРеквизит CommonAttributes ОбщиеРеквизиты")
EXCHANGE_PLAN = _kind("ExchangePlan ПланОбмена ExchangePlans ПланыОбмена", _OBJECT, _REFERENCE)
XDTO_PACKAGE = _kind("XDTOPackage ПакетXDTO XDTOPackages ПакетыXDTO")
WEB_SERVICE = _kind("WebService WebСервис WebServices WebСервисы", (MODULE,))
HTTP_SERVICE = _kind("HTTPService HTTPСервис HTTPServices HTTPСервисы", (MODULE,))
WS_REFERENCE = _kind("WSReference WSСсылка WSReferences WSСсылки", (), "Manager")
WEB_SOCKET_CLIENT = _kind("WebSocketClient WebSocketКлиент WebSocketClients WebSocketКлиенты", (MODULE,))
EVENT_SUBSCRIPTION = _kind("EventSubscription ПодпискаНаСобытие EventSubscriptions ПодпискиНаСобытия")
SCHEDULED_JOB = _kind("ScheduledJob РегламентноеЗадание ScheduledJobs РегламентныеЗадания")
SETTINGS_STORAGE = _kind(
    "SettingsStorage ХранилищеНастроек SettingsStorages ХранилищаНастроек", (MANAGER_MODULE,), "Manager"
)
FUNCTIONAL_OPTION = _kind("FunctionalOption ФункциональнаяОпция FunctionalOptions ФункциональныеОпции")
FUNCTIONAL_OPTIONS_PARAMETER = _kind(
    "FunctionalOptionsParameter ПараметрФункциональныхОпций FunctionalOptionsParameters ПараметрыФункциональныхОпций"
)
DEFINED_TYPE = _kind("DefinedType ОпределяемыйТип DefinedTypes ОпределяемыеТипы")
BOT = _kind("Bot Бот Bots Боты", (MODULE,))
PALETTE_COLOR = _kind("PaletteColor ЦветПалитры PaletteColors ЦветаПалитры")
COMMON_COMMAND = _kind("CommonCommand ОбщаяКоманда CommonCommands ОбщиеКоманды", (COMMAND_MODULE,))
COMMAND_GROUP = _kind("CommandGroup ГруппаКоманд CommandGroups ГруппыКоманд")
CONSTANT = _kind(
    "Constant Константа Constants Константы", (VALUE_MANAGER_MODULE, MANAGER_MODULE), "Manager ValueManager ValueKey"
)
COMMON_FORM = _kind("CommonForm ОбщаяФорма CommonForms ОбщиеФормы", (FORM_MODULE,))
CATALOG = _kind("Catalog Справочник Catalogs Справочники", _OBJECT, _REFERENCE)
DOCUMENT = _kind("Document Документ Documents Документы", _OBJECT, _REFERENCE)
DOCUMENT_NUMERATOR = _kind("DocumentNumerator НумераторДокументов DocumentNumerators НумераторыДокументов")
SEQUENCE = _kind(
    "Sequence Последовательность Sequences Последовательности", (RECORD_SET_MODULE,), "Record Manager RecordSet"
)
DOCUMENT_JOURNAL = _kind(
    "DocumentJournal ЖурналДокументов DocumentJournals ЖурналыДокументов", (MANAGER_MODULE,), "Selection List Manager"
)
ENUM = _kind("Enum Перечисление Enums Перечисления", (MANAGER_MODULE,), "Ref Manager List")
REPORT = _kind("Report Отчет Reports Отчеты", _OBJECT, "Object Manager")
DATA_PROCESSOR = _kind("DataProcessor Обработка DataProcessors Обработки", _OBJECT, "Object Manager")
INFORMATION_REGISTER = _kind(
    "InformationRegister РегистрСведений InformationRegisters РегистрыСведений", _RECORDS, f"{_REGISTER} RecordManager"
)
ACCUMULATION_REGISTER = _kind(
    "AccumulationRegister РегистрНакопления AccumulationRegisters РегистрыНакопления", _RECORDS, _REGISTER
)
CHART_OF_CHARACTERISTIC_TYPES = _kind(
    "ChartOfCharacteristicTypes ПланВидовХарактеристик ChartsOfCharacteristicTypes ПланыВидовХарактеристик",
    _OBJECT,
    _REFERENCE,
)
CHART_OF_ACCOUNTS = _kind("ChartOfAccounts ПланСчетов ChartsOfAccounts ПланыСчетов", _OBJECT, _REFERENCE)
ACCOUNTING_REGISTER = _kind(
    "AccountingRegister РегистрБухгалтерии AccountingRegisters РегистрыБухгалтерии", _RECORDS, _REGISTER
)
CHART_OF_CALCULATION_TYPES = _kind(
    "ChartOfCalculationTypes ПланВидовРасчета ChartsOfCalculationTypes ПланыВидовРасчета", _OBJECT, _REFERENCE
)
CALCULATION_REGISTER = _kind(
    "CalculationRegister РегистрРасчета CalculationRegisters РегистрыРасчета", _RECORDS, _REGISTER
)
BUSINESS_PROCESS = _kind(
    "BusinessProcess БизнесПроцесс BusinessProcesses БизнесПроцессы", _OBJECT, f"{_REFERENCE} RoutePointRef"
)
TASK = _kind("Task Задача Tasks Задачи", _OBJECT, _REFERENCE)
INTERFACE = _kind("Interface Интерфейс Interfaces Интерфейсы")
EXTERNAL_DATA_SOURCE = _kind(
    "ExternalDataSource ВнешнийИсточникДанных ExternalDataSources ВнешниеИсточникиДанных", (), "Manager"
)
INTEGRATION_SERVICE = _kind(
    "IntegrationService СервисИнтеграции IntegrationServices СервисыИнтеграции", (MODULE,), "Manager"
)
ROOT_KINDS = tuple(_known)

# The roots of containers.
CONFIGURATION = _kind(
    "Configuration Конфигурация Configurations Конфигурации",
    (MANAGED_APPLICATION_MODULE, SESSION_MODULE, EXTERNAL_CONNECTION_MODULE, ORDINARY_APPLICATION_MODULE),
)
EXTERNAL_DATA_PROCESSOR = _kind(
    "ExternalDataProcessor ВнешняяОбработка ExternalDataProcessors ВнешниеОбработки", (OBJECT_MODULE,), "Object"
)
EXTERNAL_REPORT = _kind("ExternalReport ВнешнийОтчет ExternalReports ВнешниеОтчеты", (OBJECT_MODULE,), "Object")

# Parts of objects.
ATTRIBUTE = _kind("Attribute Реквизит Attributes Реквизиты")
TABULAR_SECTION = _kind("TabularSection ТабличнаяЧасть TabularSections ТабличныеЧасти")
DIMENSION = _kind("Dimension Измерение Dimensions Измерения")
RESOURCE = _kind("Resource Ресурс Resources Ресурсы")
ENUM_VALUE = _kind("EnumValue ЗначениеПеречисления EnumValues ЗначенияПеречисления")
FORM = _kind("Form Форма Forms Формы", (FORM_MODULE,))
TEMPLATE = _kind("Template Макет Templates Макеты")
COMMAND = _kind("Command Команда Commands Команды", (COMMAND_MODULE,))
COLUMN = _kind("Column Графа Columns Графы")
ADDRESSING_ATTRIBUTE = _kind("AddressingAttribute РеквизитАдресации AddressingAttributes РеквизитыАдресации")
ACCOUNTING_FLAG = _kind("AccountingFlag ПризнакУчета AccountingFlags ПризнакиУчета")
EXT_DIMENSION_ACCOUNTING_FLAG = _kind(
    "ExtDimensionAccountingFlag ПризнакУчетаСубконто ExtDimensionAccountingFlags ПризнакиУчетаСубконто"
)
RECALCULATION = _kind(
    "Recalculation Перерасчет Recalculations Перерасчеты", (RECORD_SET_MODULE,), "Record Manager RecordSet"
)
URL_TEMPLATE = _kind("URLTemplate ШаблонURL URLTemplates ШаблоныURL")
METHOD = _kind("Method Метод Methods Методы")
OPERATION = _kind("Operation Операция Operations Операции")
PARAMETER = _kind("Parameter Параметр Parameters Параметры")
CHANNEL = _kind("IntegrationServiceChannel КаналСервисаИнтеграции IntegrationServiceChannels КаналыСервисаИнтеграции")
TABLE = _kind("Table Таблица Tables Таблицы", (OBJECT_MODULE, RECORD_SET_MODULE, MANAGER_MODULE))
CUBE = _kind("Cube Куб Cubes Кубы", _RECORDS)
DIMENSION_TABLE = _kind("DimensionTable ТаблицаИзмерения DimensionTables ТаблицыИзмерений", _OBJECT)
FIELD = _kind("Field Поле Fields Поля")
FUNCTION = _kind("Function Функция Functions Функции")
ALL_KINDS = tuple(_known)

# Parts that have a folder of their own inside their parent's folder.
FOLDER_KINDS = (FORM, TEMPLATE, COMMAND, SUBSYSTEM, RECALCULATION, TABLE, CUBE, DIMENSION_TABLE)
# Parts that hold data, and so are fields of a table and properties of an object.
DATA_KINDS = (DIMENSION, RESOURCE, ATTRIBUTE, ADDRESSING_ATTRIBUTE, ACCOUNTING_FLAG, COLUMN, FIELD)
# Parts that share one set of names.
FIELD_KINDS = (*DATA_KINDS, TABULAR_SECTION)
# Parts whose removal loses data.
STORED_KINDS = (*FIELD_KINDS, ENUM_VALUE)
FORM_KINDS = (FORM, COMMON_FORM)
TEMPLATE_KINDS = (TEMPLATE, COMMON_TEMPLATE)
COMMAND_KINDS = (COMMAND, COMMON_COMMAND)
CHART_KINDS = (CHART_OF_CHARACTERISTIC_TYPES, CHART_OF_ACCOUNTS, CHART_OF_CALCULATION_TYPES)
REGISTER_KINDS = tuple(kind for kind in ROOT_KINDS if kind.is_register)
EXTERNAL_KINDS = (EXTERNAL_DATA_PROCESSOR, EXTERNAL_REPORT)
# What a full name may start with, apart from the configuration itself.
TOP_KINDS = (*ROOT_KINDS, *EXTERNAL_KINDS)

BY_TAG = {kind.english: kind for kind in ALL_KINDS}
TOP_FOLDERS = {fold(kind.folder): kind for kind in ROOT_KINDS}
INNER_FOLDERS = {fold(kind.folder): kind for kind in FOLDER_KINDS}
# An object that has one of these modules has no other.
SOLE_MODULES = (MODULE, FORM_MODULE, COMMAND_MODULE)
_BY_SPELLING = {
    fold(spelling): kind
    for kind in ALL_KINDS
    for spelling in (kind.english, kind.russian, kind.plural, kind.russian_plural)
} | {"нумератор": DOCUMENT_NUMERATOR, "xdtoпакет": XDTO_PACKAGE}
_MODULES = {
    fold(name): module for kind in ALL_KINDS for module in kind.modules for name in (module.english, module.russian)
}
_MODULES |= {"модульформы": FORM_MODULE, "formmodule": FORM_MODULE, "модульприложения": MANAGED_APPLICATION_MODULE}


def find(spelling: Kind | str) -> Kind | None:
    """The kind that a word names: in either script, any letter case, singular or plural."""
    return spelling if isinstance(spelling, Kind) else _BY_SPELLING.get(fold(spelling).replace("ё", "е"))


def find_module(spelling: str) -> ModuleKind | None:
    return _MODULES.get(fold(spelling))


def to_russian(full_name: str) -> str:
    """``Catalog.X.Attribute.Y`` as ``Справочник.X.Реквизит.Y``."""
    parts = full_name.split(".")
    parts[::2] = [BY_TAG[part].russian if part in BY_TAG else part for part in parts[::2]]
    return ".".join(parts)
