"""What a person should know about a renaming, beyond the places."""

from collections.abc import Iterator

from agent_profile.core.catalogue import Phrase, phrase
from agent_profile.host.paths import fold
from agent_profile.onec.editing.renaming.targets import Sort, Target
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.module_events import is_module_event

# The best known of the exported methods that SSL, or YAxUnit, calls by name.
_SSL_HANDLERS = """
    Печать Print ДобавитьКомандыПечати AddPrintCommands ПриОпределенииНастроек OnDefineSettings
    ПриОпределенииНастроекПечати OnDefinePrintSettings СведенияОВнешнейОбработке ExternalDataProcessorInfo
    ВыполнитьКоманду ExecuteCommand ДобавитьКомандыОтчетов AddReportCommands ДобавитьКомандыЗаполнения AddFillCommands
    ДобавитьКомандыСозданияНаОсновании AddGenerationCommands ДобавитьКомандуСоздатьНаОсновании AddGenerateCommand
    ПриЗаполненииОграниченияДоступа OnFillAccessRestriction ЗаполнитьНаборыЗначенийДоступа FillAccessValuesSets
    НастроитьВариантыОтчета CustomizeReportOptions ОпределитьНастройкиФормы DefineFormSettings
    ПолучитьБлокируемыеРеквизитыОбъекта GetObjectAttributesToLock ПриПолученииНастроек OnGetSettings
    РеквизитыРедактируемыеВГрупповойОбработке AttributesToEditInBatchProcessing
    РеквизитыНеРедактируемыеВГрупповойОбработке AttributesToSkipInBatchProcessing
    ПриОпределенииНастроекВерсионированияОбъектов OnDefineObjectVersioningSettings
    ПриНачальномЗаполненииЭлементов OnInitialItemsFilling ИсполняемыеСценарии"""
_ATTACHED = ("подключаемый_", "attachable_")
_OVERRIDABLE = ("переопределяемый", "overridable")
_SEEN_FROM_OUTSIDE = (kinds.WEB_SERVICE, kinds.HTTP_SERVICE, kinds.EXCHANGE_PLAN, kinds.XDTO_PACKAGE)


def remarks(workspace: Workspace, target: Target, new_name: str) -> Iterator[Phrase]:
    holder = target.holder
    if holder is None:
        return
    if target.is_described and holder.synonym:
        yield phrase("rename.note_synonym", synonym=holder.synonym)
    if target.is_described and holder.top.kind in _SEEN_FROM_OUTSIDE:
        yield phrase("rename.note_outside")
    if target.sort is Sort.METHOD and target.module:
        yield from _called_by_name(workspace, target, new_name)


def _called_by_name(workspace: Workspace, target: Target, new_name: str) -> Iterator[Phrase]:
    location = workspace.locate(target.module) if target.module else None
    if location is None or location.module is None:
        return
    key, is_common = fold(target.name), location.module is kinds.MODULE
    if is_module_event(location.object.kind, location.module, target.name):
        yield phrase("rename.note_event", name=target.name)
    if is_module_event(location.object.kind, location.module, new_name):
        yield phrase("rename.note_becomes_event", name=new_name)
    is_overridden = is_common and any(word in fold(location.object.name) for word in _OVERRIDABLE)
    is_expected = target.is_exported and not is_common and key in fold(_SSL_HANDLERS).split()
    if is_overridden or is_expected or key.startswith(_ATTACHED):
        yield phrase("rename.note_library", name=target.name)
