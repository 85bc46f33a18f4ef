"""Which properties and collections each kind of metadata object shows to code, and their system enumerations."""

from collections.abc import Mapping
from functools import cache

from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.layouts import MEMBER_ORDER, layout_of
from agent_profile.onec.schema.properties import PROPERTIES, Property

_ITEMS = "CodeLength DescriptionLength DefaultPresentation DataLockControlMode ObjectPresentation ListPresentation"
_NUMBERED = "NumberType NumberLength NumberAllowedLength CheckUnique Autonumbering ObjectPresentation ListPresentation"
_PARTLY_KNOWN = {
    "ChartOfCharacteristicTypes": f"{_ITEMS} Type Hierarchical FoldersOnTop CheckUnique Autonumbering",
    "ChartOfAccounts": f"{_ITEMS} CheckUnique MaxExtDimensionCount ExtDimensionTypes OrderLength CodeMask",
    "ChartOfCalculationTypes": f"{_ITEMS} CodeType",
    "ExchangePlan": f"{_ITEMS} DistributedInfoBase",
    "BusinessProcess": _NUMBERED,
    "Task": f"{_NUMBERED} DescriptionLength",
    "AccountingRegister": "ChartOfAccounts Correspondence DataLockControlMode ListPresentation",
    "CommonAttribute": "Type FillChecking Content/option AutoUse DataSeparation SeparatedDataUse",
    "AddressingAttribute": "Type FillChecking",
    "AccountingFlag": "Type FillChecking",
    "ExtDimensionAccountingFlag": "Type FillChecking",
    "Dimension": "Type",
    "Language": "LanguageCode",
    "DocumentJournal": "RegisteredDocuments ListPresentation",
    "Configuration": "Version Vendor BriefInformation DetailedInformation DefaultLanguage ScriptVariant",
}
"""Kinds that the schema has no layout for."""
_USES = {"Use": "Использовать", "DontUse": "НеИспользовать"}
_SEPARATED_USES = {"Independently": "Независимо", "IndependentlyAndSimultaneously": "НезависимоИСовместно"}
_MORE = [
    Property("AutoUse", "АвтоИспользование", "choice", "Use", _USES),
    Property("ContentUse", "Использование", "choice", "Auto", {"Auto": "Авто", **_USES}),
    Property(
        "DataSeparation",
        "РазделениеДанных",
        "choice",
        "Separate",
        {"Separate": "Разделять", "DontUse": "НеИспользовать"},
    ),
    Property("SeparatedDataUse", "ИспользованиеРазделяемыхДанных", "choice", "Independently", _SEPARATED_USES),
    Property("MaxExtDimensionCount", "МаксКоличествоСубконто", "integer"),
    Property("ExtDimensionTypes", "ВидыСубконто", "reference"),
    Property("OrderLength", "ДлинаПорядка", "integer"),
    Property("CodeMask", "МаскаКода", "text"),
    Property("DistributedInfoBase", "РаспределеннаяИнформационнаяБаза", "flag"),
    Property("ChartOfAccounts", "ПланСчетов", "reference"),
    Property("Correspondence", "Корреспонденция", "flag"),
    Property("LanguageCode", "КодЯзыка", "text"),
    Property("RegisteredDocuments", "РегистрируемыеДокументы", "references"),
    Property("Version", "Версия", "text"),
    Property("Vendor", "Поставщик", "text"),
    Property("BriefInformation", "КраткаяИнформация", "localized"),
    Property("DetailedInformation", "ПодробнаяИнформация", "localized"),
    Property("DefaultLanguage", "ОсновнойЯзык", "reference"),
    Property(
        "ScriptVariant", "ВариантВстроенногоЯзыка", "choice", "English", {"English": "Английский", "Russian": "Русский"}
    ),
]
_ALL = {**PROPERTIES, **{known.name: known for known in _MORE}}

ENUMERATIONS = {
    "AutoUse": "АвтоИспользованиеОбщегоРеквизита",
    "ContentUse": "ИспользованиеОбщегоРеквизита",
    "DataSeparation": "РазделениеДанныхОбщегоРеквизита",
    "SeparatedDataUse": "ИспользованиеРазделяемыхДанныхОбщегоРеквизита",
    "HierarchyType": "ВидИерархии",
    "SubordinationUse": "ИспользованиеПодчинения",
    "Catalog.CodeType": "ТипКодаСправочника",
    "Catalog.CodeSeries": "СерииКодовСправочника",
    "Catalog.DefaultPresentation": "ОсновноеПредставлениеСправочника",
    "Document.NumberType": "ТипНомераДокумента",
    "Document.NumberPeriodicity": "ПериодичностьНомераДокумента",
    "InformationRegisterPeriodicity": "ПериодичностьРегистраСведений",
    "Posting": "Проведение",
    "RealTimePosting": "ОперативноеПроведение",
    "RegisterRecordsDeletion": "УдалениеДвижений",
    "RegisterRecordsWritingOnPost": "ЗаписьДвиженийПриПроведении",
    "WriteMode": "РежимЗаписиРегистра",
    "RegisterType": "ВидРегистраНакопления",
    "Use": "ИспользованиеРеквизита",
    "Indexing": "Индексирование",
    "TemplateType": "ТипМакета",
    "FormType": "ТипФормы",
    "ReturnValuesReuse": "ПовторноеИспользованиеВозвращаемыхЗначений",
    "ScriptVariant": "ВариантВстроенногоЯзыка",
    "FillChecking": "ПроверкаЗаполнения",
    "CodeAllowedLength": "ДопустимаяДлина",
    "NumberAllowedLength": "ДопустимаяДлина",
    "ChoiceFoldersAndItems": "ИспользованиеГруппИЭлементов",
}
"""The type of a property's values, by its name or by the kind and the name."""
CHOICES = {name.casefold(): (name, _ALL[key.rpartition(".")[2]].choices) for key, name in ENUMERATIONS.items()}


@cache
def properties_of(path: tuple[str, ...]) -> Mapping[str, Property]:
    """By every folded spelling. ``path`` is English kinds: ``("Catalog", "Attribute")``."""
    layout = layout_of(path)
    listed = (
        layout.values()
        if layout
        else [_ALL[name] for name in f"Synonym Comment {_PARTLY_KNOWN.get(path[-1], '')}".split()]
    )
    return {name.casefold(): known for known in listed for name in (known.name, known.russian)}


@cache
def collections_of(kind: kinds.Kind) -> Mapping[str, kinds.Kind]:
    """The kinds of its parts, by every folded spelling of the collection."""
    parts = (
        kinds.ROOT_KINDS
        if kind is kinds.CONFIGURATION
        else [kinds.BY_TAG[tag] for tag in MEMBER_ORDER.get(kind.english, ())]
    )
    return {name.casefold(): part for part in parts for name in (part.plural, part.russian_plural)}
