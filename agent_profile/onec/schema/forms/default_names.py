"""The words that open an object's default form, whatever that form is called: ``Справочник.Товары.ФормаСписка``."""

from agent_profile.host.paths import fold

DEFAULT_FORMS = (
    "Форма ФормаОбъекта ФормаСписка ФормаВыбора ФормаГруппы ФормаВыбораГруппы ФормаЗаписи ФормаНабораЗаписей "
    "ФормаНастроек ФормаВарианта ФормаКонстант ФормаСохранения ФормаЗагрузки Form ObjectForm ListForm ChoiceForm "
    "FolderForm FolderChoiceForm RecordForm RecordSetForm SettingsForm VariantForm ConstantsForm SaveForm LoadForm"
)
DEFAULT_FORM_KEYS = frozenset(fold(DEFAULT_FORMS).split())
