"""Values that follow from an item's name and other properties, so that callers need not spell them out."""

import re
from collections.abc import Mapping

from agent_profile.onec.editing.items import Item
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.naming import synonym_for
from agent_profile.onec.schema.properties import PROPERTIES

_CLIENT = {"ClientManagedApplication": True, "ClientOrdinaryApplication": True}
# The development standards name a common module after where it runs. The first match counts.
_CONTEXT_BY_NAME: Mapping[str, Mapping[str, object]] = {
    "КлиентСервер|ClientServer": {**_CLIENT, "ExternalConnection": True},
    "ВызовСервера|ServerCall": {"ServerCall": True},
    "Глобальный|Global": {**_CLIENT, "Server": False, "Global": True},
    "Клиент|Client": {**_CLIENT, "Server": False},
    "": {"ExternalConnection": True},
}
_LATER_SUFFIXES = "(?:ПовтИсп|Cached|Переопределяемый|Overridable|Локализация|Localization)*"
_CONTEXT_FLAGS = {"Server", "ServerCall", "Global", "ExternalConnection", *_CLIENT}


def implied(item: Item, given: Mapping[str, object]) -> dict[str, object]:
    """For a new item that already holds the ``given`` properties. Those outrank whatever this returns."""
    values: dict[str, object] = {"Synonym": synonym_for(item.name, item.dump.prefix)}
    main = item.dump.base or item.dump
    if main.root.text("DataLockControlMode") == "Automatic" and item.text("DataLockControlMode"):
        values["DataLockControlMode"] = "Automatic"
    if item.kind in (kinds.CATALOG, kinds.DOCUMENT):
        values |= _numbering(item)
    elif item.kind is kinds.INFORMATION_REGISTER:
        periodic = item.text("InformationRegisterPeriodicity") != "Nonperiodical"
        values["MainFilterOnPeriod"] = periodic and item.text("WriteMode") == "Independent"
    elif item.kind is kinds.COMMON_MODULE:
        values |= _module_context(item, given)
    elif item.kind in kinds.COMMAND_KINDS and item.model.type.entries:
        values["Group"] = "FormCommandBarImportant"
    elif item.kind is kinds.HTTP_SERVICE:
        values["RootURL"] = item.name.lower()
    elif item.kind is kinds.URL_TEMPLATE:
        values["Template"] = f"/{item.name.lower()}"
    elif item.kind is kinds.METHOD and item.parent:
        values["Handler"] = item.parent.name + item.name
        if item.name.upper() in PROPERTIES["HTTPMethod"].choices:
            values["HTTPMethod"] = item.name
    elif item.kind is kinds.SCHEDULED_JOB:
        values["Predefined"] = "Schedule" in given
    return {name: value for name, value in values.items() if name not in given}


def _numbering(item: Item) -> dict[str, object]:
    present = [name for name in ("Description", "Code", "Number") if item.text(f"{name}Length") not in ("", "0")]
    values: dict[str, object] = {"InputByString": [f"{item.full_name}.StandardAttribute.{name}" for name in present]}
    if not {"Code", "Number"} & {*present}:
        values |= {"CheckUnique": False, "Autonumbering": False}
    if present == ["Code"]:
        values["DefaultPresentation"] = "AsCode"
    return values


def _module_context(item: Item, given: Mapping[str, object]) -> dict[str, object]:
    values: dict[str, object] = {}
    if re.search("(?:ПовтИсп|Cached)$", item.name):
        values["ReturnValuesReuse"] = "DuringSession"
    if not _CONTEXT_FLAGS & given.keys():
        suffix = next(one for one in _CONTEXT_BY_NAME if re.search(f"(?:{one}){_LATER_SUFFIXES}$", item.name))
        values |= _CONTEXT_BY_NAME[suffix]
    elif item.text("ClientManagedApplication") == "true":
        values["Server"] = False
    return values
