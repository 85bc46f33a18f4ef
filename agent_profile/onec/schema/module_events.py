"""The methods that the platform calls by their names alone, with nothing in the metadata that binds them."""

import re

from agent_profile.host.paths import fold
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.events import EVENT_NAMES
from agent_profile.onec.schema.kinds import Kind, ModuleKind

# Those to which no subscription can be made.
_OWN_EVENTS = """
    ПриКомпоновкеРезультата OnComposeResult ОбработкаИнтерактивнойАктивации InteractiveActivationProcessing
    ПередИнтерактивнымВыполнением BeforeExecuteInteractively ОбработкаПроверкиВыполнения CheckExecutionProcessing
    ОбработкаЗагрузки LoadProcessing ОбработкаСохранения SaveProcessing
    ОбработкаПолученияОписания GetDescriptionProcessing ОбработкаУстановкиОписания SetDescriptionProcessing
    ОбработкаФормированияПоВерсииИсторииДанных GenerateFromDataHistoryVersionProcessing
    ПередНачаломОтправкиДанныхГлавному BeforeBeginSendDataToMaster
    ПередНачаломОтправкиДанныхПодчиненному BeforeBeginSendDataToSlave
"""
_OF_OBJECTS = frozenset(map(fold, (*EVENT_NAMES, *EVENT_NAMES.values(), *_OWN_EVENTS.split())))
_BY_MODULE = {
    kinds.OBJECT_MODULE: _OF_OBJECTS,
    kinds.MANAGER_MODULE: _OF_OBJECTS,
    kinds.RECORD_SET_MODULE: _OF_OBJECTS,
    kinds.VALUE_MANAGER_MODULE: _OF_OBJECTS,
    kinds.COMMAND_MODULE: frozenset({"обработкакоманды", "commandprocessing"}),
    kinds.SESSION_MODULE: frozenset({"установкапараметровсеанса", "sessionparameterssetting"}),
    kinds.FORM_MODULE: frozenset(),
}
_WITHOUT_EVENTS = (kinds.COMMON_MODULE, kinds.HTTP_SERVICE, kinds.WEB_SERVICE)
_LIKE_EVENT = re.compile(r"при|перед|после|обработка|on|before|after|\w+processing$")


def is_module_event(owner: Kind, module: ModuleKind, name: str) -> bool:
    """Each release adds events to the modules of applications and bots, so there the look of a name decides."""
    if module in _BY_MODULE:
        return fold(name) in _BY_MODULE[module]
    return owner not in _WITHOUT_EVENTS and bool(_LIKE_EVENT.match(fold(name)))
