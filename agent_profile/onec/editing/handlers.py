"""The code that new metadata points to: command, route, subscription and job handlers."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.paths import fold
from agent_profile.onec.editing import modules
from agent_profile.onec.editing.items import Item
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.properties import PROPERTIES
from agent_profile.onec.schema.types import TypeName
from agent_profile.onec.syntax.bsl.outline import outline

_CANCEL = "Отказ:Cancel"
_STANDARD = "СтандартнаяОбработка:StandardProcessing"
_RECEIVE = "ЭлементДанных:DataItem ПолучениеЭлемента:ItemReceive ОтправкаНазад:SendBack"
_SEND = "ЭлементДанных:DataItem ОтправкаЭлемента:ItemSend"
_NODE = "ЭлементДанных:DataItem Игнорировать:Ignore"
_OBJECTS = "*Object"
_WRITTEN = "*Object *RecordSet ConstantValueManager"
_PLAN = "ExchangePlanObject"

# Event: the sources that have it, and the parameters that follow the source.
_EVENTS = {
    "BeforeWrite": (_WRITTEN, _CANCEL),
    "OnWrite": (_WRITTEN, _CANCEL),
    "FillCheckProcessing": (_WRITTEN, f"{_CANCEL} ПроверяемыеРеквизиты:CheckedAttributes"),
    "BeforeDelete": (_OBJECTS, _CANCEL),
    "OnCopy": (_OBJECTS, "ОбъектКопирования:CopiedObject"),
    "Filling": ("*Object *RecordSet", f"ДанныеЗаполнения:FillingData ТекстЗаполнения:FillingText {_STANDARD}"),
    "Posting": ("DocumentObject", f"{_CANCEL} РежимПроведения:PostingMode"),
    "UndoPosting": ("DocumentObject", _CANCEL),
    "OnSetNewCode": (
        "CatalogObject ChartOfCharacteristicTypesObject ExchangePlanObject",
        f"{_STANDARD} Префикс:Prefix",
    ),
    "OnSetNewNumber": ("DocumentObject BusinessProcessObject TaskObject", f"{_STANDARD} Префикс:Prefix"),
    "FormGetProcessing": (
        "*Manager",
        "ВидФормы:FormType Параметры:Parameters ВыбраннаяФорма:SelectedForm "
        f"ДополнительнаяИнформация:AdditionalInformation {_STANDARD}",
    ),
    "ChoiceDataGetProcessing": ("*Manager", f"ДанныеВыбора:ChoiceData Параметры:Parameters {_STANDARD}"),
    "PresentationGetProcessing": ("*Manager", f"Данные:Data Представление:Presentation {_STANDARD}"),
    "PresentationFieldsGetProcessing": ("*Manager", f"Поля:Fields {_STANDARD}"),
    "AfterWriteDataHistoryVersionsProcessing": ("*Manager", "ИнформацияОЗаписиВерсий:WriteVersionsInformation"),
    "OnSendDataToMaster": (_PLAN, _SEND),
    "OnSendDataToSlave": (_PLAN, f"{_SEND} СозданиеНачальногоОбраза:InitialImageCreating"),
    "OnReceiveDataFromMaster": (_PLAN, _RECEIVE),
    "OnReceiveDataFromSlave": (_PLAN, _RECEIVE),
    "OnSendNodeDataToSlave": (_PLAN, _NODE),
    "OnReceiveNodeDataFromMaster": (_PLAN, _NODE),
    "BeforeCreateInitialImage": (_PLAN, ""),
    "OnAutoCreateNewNode": (_PLAN, _CANCEL),
    "BeforeExecute": ("TaskObject", _CANCEL),
    "OnExecute": ("TaskObject", _CANCEL),
}


@dataclass(frozen=True)
class _Handler:
    module: Item
    path: Path
    code: str
    region: str = ""


def write_handler(item: Item) -> None:
    """Add an empty handler with the right parameters, unless the method is there already."""
    handler = _handler_of(item)
    if handler is None:
        return
    dump, module = item.dump, handler.module
    name = _method(item).rpartition(".")[2]
    original = dump.base.find(module.full_name) if dump.base and module.adopted else None
    if original and modules.find_method(original.dump, original.module_path(), name):
        return
    foreign = not dump.is_extension and not (dump.prefix and fold(module.top.name).startswith(fold(dump.prefix)))
    marked = foreign and bool(modules.module_text(dump, handler.path).strip())
    if modules.add_method(dump, handler.path, handler.code, region=handler.region, marked=marked):
        dump.draft.stubs.append((handler.path, outline(handler.code)[0].name))
        if module.adopted:
            module.mark_state("Module")


def remove_handlers(item: Item) -> None:
    """Take back an item's handlers, if they are as ``write_handler`` left them and serve no other."""
    if item.kind in (kinds.URL_TEMPLATE, kinds.METHOD):
        leaving, everyone = list(item.walk()), list(item.top.walk())
    elif item.kind in (kinds.EVENT_SUBSCRIPTION, kinds.SCHEDULED_JOB):
        leaving, everyone = [item], item.dump.root.children(item.kind)
    else:
        return
    entries = [part.entry for part in leaving]
    in_use = {_method(one) for one in everyone if one.entry not in entries and item.dump.draft.exists(one.path)}
    for part in leaving:
        # Metadata too broken to have a handler can still be removed.
        with suppress(UserError):
            handler = _handler_of(part) if _method(part) not in in_use else None
            if handler and item.dump.draft.exists(handler.path):
                modules.remove_untouched_method(item.dump, handler.path, handler.code)


def module_event(owner: Item, module: kinds.ModuleKind, name: str) -> str:
    """An empty handler of the event of that name in an object's own module; "" if it has no such event."""
    source = TypeName(owner.kind.english + module.english.removesuffix("Module"), owner.name)
    russian = PROPERTIES["Event"].choices
    for event, (allowed, parameters) in _EVENTS.items():
        is_named = fold(name) in (fold(event), fold(russian.get(event, event)))
        if is_named and {source.stem, f"*{source.category}"} & {*allowed.split()}:
            english, complete = owner.dump.english, f"{parameters} {_extra_parameters(event, source)}"
            return _procedure(event if english else russian[event], complete, english, export=False)
    return ""


def _method(item: Item) -> str:
    return item.text("Handler") or item.text("MethodName")


def _handler_of(item: Item) -> _Handler | None:
    english = item.dump.english
    if item.adopted:
        return None
    if item.kind in (kinds.COMMAND, kinds.COMMON_COMMAND):
        parameters = "ПараметрКоманды:CommandParameter ПараметрыВыполненияКоманды:CommandExecuteParameters"
        code = _procedure("CommandProcessing" if english else "ОбработкаКоманды", parameters, english, export=False)
        return _Handler(item, item.module_path(), ("&AtClient\n" if english else "&НаКлиенте\n") + code)
    if item.kind is kinds.METHOD:
        template = (
            "Function {}(Request)\n\t\n\tResponse = New HTTPServiceResponse(200);\n\tReturn Response;\n\t\nEndFunction"
            if english
            else "Функция {}(Запрос)\n\t\n\tОтвет = Новый HTTPСервисОтвет(200);\n\tВозврат Ответ;\n\t\nКонецФункции"
        )
        region = "EventHandlers" if english else "ОбработчикиСобытий"
        return _Handler(item.top, item.top.module_path(), template.format(_method(item)), region)
    if item.kind in (kinds.EVENT_SUBSCRIPTION, kinds.SCHEDULED_JOB):
        is_job = item.kind is kinds.SCHEDULED_JOB
        module_name, _, name = _method(item).rpartition(".")
        module = item.dump.use(module_name)
        if module.text("Global") == "true" or module.text("Server") == "false":
            raise UserError(phrase("editing.handler_module", module=module.russian_name))
        code = _procedure(name, "" if is_job else _event_parameters(item), english, export=True)
        return _Handler(module, module.module_path(), code, "Private" if english else "СлужебныеПроцедурыИФункции")
    return None


def _procedure(name: str, parameters: str, english: bool, *, export: bool) -> str:
    names = ", ".join(pair.split(":")[english] for pair in parameters.split())
    opening, mark, closing = (
        ("Procedure", " Export", "EndProcedure") if english else ("Процедура", " Экспорт", "КонецПроцедуры")
    )
    return f"{opening} {name}({names}){mark * export}\n\t\n{closing}"


def _event_parameters(subscription: Item) -> str:
    event = subscription.text("Event")
    allowed, parameters = _EVENTS.get(event, ("", ""))
    signatures = set()
    for source in _sources(subscription):
        if not {source.stem, f"*{source.category}"} & {*allowed.split()}:
            fitting = [
                name for name, (of, _) in _EVENTS.items() if {source.stem, f"*{source.category}"} & {*of.split()}
            ]
            russian = PROPERTIES["Event"].choices
            events = ", ".join(russian[name] for name in fitting) or "—"
            raise UserError(phrase("editing.no_event", source=source.russian, event=russian.get(event), known=events))
        signatures.add(_extra_parameters(event, source))
    if len(signatures) > 1:
        raise UserError(phrase("editing.mixed_sources", name=subscription.russian_name))
    return f"Источник:Source {parameters} {next(iter(signatures), '')}"


def _extra_parameters(event: str, source: TypeName) -> str:
    if event == "BeforeWrite" and source.stem == "DocumentObject":
        return "РежимЗаписи:WriteMode РежимПроведения:PostingMode"
    return "Замещение:Replacing" if event in ("BeforeWrite", "OnWrite") and source.category == "RecordSet" else ""


def _sources(subscription: Item) -> list[TypeName]:
    sources = []
    for entry in subscription.model.type.entries:
        if entry.stem == "DefinedType" and entry.target:
            holder = subscription.dump.require(entry.target)
            sources += [one for one in holder.model.type.entries if one.kind]
        else:
            sources.append(entry)
    return sources
