"""EDT's ``.mdo`` descriptors, translated into the names and values that Designer uses."""

import sys
from collections.abc import Iterator
from functools import lru_cache

from agent_profile.onec.metadata import xmlfile
from agent_profile.onec.metadata.records import (
    FREE_TEXT,
    Account,
    ExtraDimension,
    Listed,
    Mention,
    Predefined,
    Record,
    Value,
    is_full_name,
)
from agent_profile.onec.metadata.xmlfile import Element, every, first, integer, line, local, text, text_of
from agent_profile.onec.schema import kinds, types
from agent_profile.onec.schema.edt_defaults import omitted_properties
from agent_profile.onec.schema.kinds import Kind
from agent_profile.onec.schema.properties import FORMER_PURPOSES, TYPED_PROPERTIES
from agent_profile.onec.schema.types import TypeDescription, TypeName

_CHILDREN = {kind.plural.lower(): kind for kind in kinds.ALL_KINDS} | {"tablefields": kinds.FIELD}
_RENAMED = {
    "httpMethod": "HTTPMethod",
    "xdtoPackages": "XDTOPackages",
    "xdtoValueType": "XDTOValueType",
    "xdtoReturningValueType": "XDTOReturningValueType",
    "urlExternalDataStorage": "URLExternalDataStorage",
}
_PARTS = {"mdObject": "Metadata", "picture": "Ref"}
# EDT repeats the element for each item, so a list of one looks like a plain value.
_LISTS = frozenset(
    [
        "Content",
        "Owners",
        "BasedOn",
        "RegisterRecords",
        "RegisteredDocuments",
        "Documents",
        "References",
        "InputByString",
        "DataLockFields",
        "DefaultRoles",
        "BaseCalculationTypes",
        "DocumentMap",
        "RegisterRecordsMap",
        "LeadingRegisterData",
        "KeyFields",
        "XDTOPackages",
        "Characteristics",
        "ChoiceParameters",
        "ChoiceParameterLinks",
    ]
)
_SKIPPED = frozenset(
    [
        "producedTypes",
        "containedObjects",
        "standardAttributes",
        "standardTabularSections",
        "usedMobileApplicationFunctionalities",
        "help",
        "parentDataSource",
        "parentCube",
        "extension",
        "parentSubsystem",
    ]
)


def read_descriptor(data: bytes) -> Record:
    root = xmlfile.parse(data)
    kind = kinds.BY_TAG.get(local(root))
    if kind is None:
        raise ValueError(f"<{local(root)}> is no known metadata object")
    return _record(root, kind, None)


def read_type(element: Element | None, mentions: list[Mention] | None = None, owner: str = "Type") -> TypeDescription:
    entries = []
    for part in every(element, "types"):
        stem, _, name = (text(part) or text_of(part, "type")).partition(".")
        entries.append(entry := TypeName("AnyRef" if stem == "AnyIBRef" else stem, name))
        if mentions is not None and entry.target:
            mentions.append(Mention(owner, entry.target, line(part)))
    string, number = first(element, "stringQualifiers"), first(element, "numberQualifiers")
    return TypeDescription(
        tuple(entries),
        integer(text_of(string, "length")),
        text_of(string, "fixed") == "true",
        integer(text_of(number, "precision")),
        integer(text_of(number, "scale")),
        text_of(number, "nonNegative") == "true",
        types.date_parts(text_of(first(element, "dateQualifiers"), "dateFractions")),
    )


def read_multilingual(holder: Element, name: str) -> str:
    return xmlfile.preferred({text_of(item, "key"): text_of(item, "value") for item in every(holder, name)})


@lru_cache(maxsize=2048)
def designer_name(tag: str) -> str:
    return _RENAMED.get(tag) or tag[:1].upper() + tag[1:]


def _record(element: Element, kind: Kind, owner: Kind | None) -> Record:
    groups: dict[str, list[Element]] = {}
    children: list[Record | Listed] = []
    for part in element:
        tag = local(part)
        child_kind = _CHILDREN.get(tag.lower())
        if child_kind and part.get("uuid"):
            children.append(_record(part, child_kind, kind))
        elif child_kind and (kind is kinds.CONFIGURATION or child_kind in kinds.FOLDER_KINDS):
            children.append(Listed(child_kind, text(part).rpartition(".")[2], line(part)))
        elif tag not in _SKIPPED and not (tag == "predefined" and kind.is_reference):
            groups.setdefault(tag, []).append(part)
    extension = first(element, "extension")
    states = {designer_name(local(part)): text(part) for part in every(extension, "*") if text(part)}
    adopted = text_of(element, "objectBelonging") == "Adopted"
    properties: dict[str, Value] = {} if adopted else dict(omitted_properties(kind, owner))
    mentions: list[Mention] = []
    for tag, parts in groups.items():
        name = designer_name(tag)
        if value := _property(element, kind, name, parts, mentions):
            properties[name] = value
    if (added := first(extension, "typeExtension")) is not None:
        properties["Type"] = read_type(added, mentions)
        if any(text_of(entry, "state") == "Extended" for entry in every(added, "types")):
            states["Type"] = "MultiState"
    if base := element.get("extendedConfigurationObject"):
        properties["ExtendedConfigurationObject"] = base
    return Record(
        kind,
        text_of(element, "name"),
        element.get("uuid", ""),
        line(element),
        properties,
        tuple(children),
        tuple(mentions),
        {name: state for name, state in states.items() if state in ("Extended", "Notify", "MultiState")},
        tuple(_predefined(every(first(element, "predefined"), "items"), "", kind)),
    )


def _property(holder: Element, kind: Kind, name: str, parts: list[Element], mentions: list[Mention]) -> Value:
    part = parts[0]
    if name in TYPED_PROPERTIES and len(part):
        return read_type(part, mentions, name)
    if name in FREE_TEXT and not len(part):
        return text(part)
    if first(part, "key") is not None and name not in _LISTS:
        return read_multilingual(holder, local(part))
    if name.endswith("CompatibilityMode") and text(part)[:1].isdigit():
        return "Version" + text(part).replace(".", "_")
    if name == "UsePurposes":
        return tuple(FORMER_PURPOSES.get(text(item), text(item)) for item in parts)
    if name.startswith("XDTO") and first(part, "nsUri") is not None:
        return ("xs:" if text_of(part, "nsUri").endswith("/XMLSchema") else "") + text_of(part, "name")
    if name in _LISTS or len(parts) > 1 or (name == "Use" and kind is kinds.FUNCTIONAL_OPTIONS_PARAMETER):
        return tuple(_value(item, name, mentions) for item in parts)
    return _value(part, name, mentions)


def _value(element: Element, owner: str, mentions: list[Mention]) -> Value:
    if not len(element):
        written = text(element)
        if is_full_name(written):
            mentions.append(Mention(owner, written, line(element)))
        return sys.intern(written)
    if len(element) == 1 and local(element[0]) == "value":
        return _value(element[0], owner, mentions)
    return {
        _PARTS.get(local(part)) or designer_name(local(part)): value
        for part in element
        if (value := _value(part, owner, mentions))
    }


def _predefined(items: list[Element], parent: str, kind: Kind) -> Iterator[Predefined]:
    for item in items:
        name = text_of(item, "name")
        code = text_of(item, "code") or text_of(first(item, "code"), "value")
        is_folder = text_of(item, "isFolder") == "true"
        description, typed = text_of(item, "description"), first(item, "type")
        value_type = None if typed is None else read_type(typed)
        account = _account(item) if kind is kinds.CHART_OF_ACCOUNTS else None
        yield Predefined(name, code, description, is_folder, parent, line(item), value_type, account)
        yield from _predefined(every(item, "content") + every(item, "childItems"), name, kind)


def _account(item: Element) -> Account:
    extra = tuple(
        ExtraDimension(
            text_of(kind, "characteristicType").rpartition(".")[2],
            text_of(kind, "turnover") == "true",
            _last_names(kind, "extDimensionAccountingFlags"),
        )
        for kind in every(item, "extDimensionTypes")
    )
    account_type, off_balance = text_of(item, "accountType") or "Active", text_of(item, "offBalance") == "true"
    order = first(item, "order")
    padded_order = "" if order is None else order.text or ""
    return Account(account_type, off_balance, padded_order, _last_names(item, "accountingFlags"), extra)


def _last_names(holder: Element, tag: str) -> tuple[str, ...]:
    return tuple(text(part).rpartition(".")[2] for part in every(holder, tag))
