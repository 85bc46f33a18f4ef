"""Names of objects and types in XML that lead nowhere."""

from collections.abc import Iterable, Iterator, Sequence
from weakref import WeakKeyDictionary

from agent_profile.core.catalogue import Phrase, phrase
from agent_profile.onec.checks.dump.reporting import report
from agent_profile.onec.checks.source import Source
from agent_profile.onec.findings import Finding
from agent_profile.onec.metadata.containers import Container
from agent_profile.onec.metadata.files import Files
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.metadata.records import is_full_name
from agent_profile.onec.metadata.xmlfile import XSI_TYPE, Element, local
from agent_profile.onec.schema import kinds, types
from agent_profile.onec.schema.properties import PROPERTIES, TYPED_PROPERTIES

_TYPES = (*TYPED_PROPERTIES, "TypeSet")
_NAMING = ("form", "template", "method", "reference", "group", "value")
IN_FORMS = tuple(f"{{*}}{tag}" for tag in (*_TYPES, "CommandName", "Ref", "MainTable", "ChoiceForm", "Item", "Value"))
IN_DESCRIPTORS = tuple(
    f"{{*}}{tag}"
    for tag in (
        *_TYPES,
        *("Item", "Field", "Ref", "DataPath", "Object", "Metadata", "Command", "Subsystem", "Form", "value", "Value"),
        *("DefaultLanguage", "CharacteristicExtValues", "ChartOfAccounts", "ChartOfCalculationTypes", "Task"),
        *(known.name for known in PROPERTIES.values() if known.holds in _NAMING),
    )
)

_verdicts: WeakKeyDictionary[Files, dict[tuple[Container, str], Phrase | None]] = WeakKeyDictionary()


def check(source: Source, container: Container, parts: Iterable[Element], tags: Sequence[str]) -> Iterator[Finding]:
    for element in (found for part in parts for found in part.iter(*tags)):
        name = (element.text or "").strip() or element.get("name", "")
        if not name:
            continue
        tag = local(element)
        if tag in _TYPES and (holder := element.getparent()) is not None and local(holder) in ("Properties", *_TYPES):
            if problem := _type_problem(element, tag, name):
                yield report(source, "bad-type", element, problem)
                continue
            entry = types.type_name(name.rpartition(":")[2]) if "." in name else None
            name = (entry.target if entry and "." not in entry.name else None) or ""
        elif tag != "DataPath" and element.get(XSI_TYPE) == "xs:string":
            continue
        elif element.get("name", "").startswith("Role."):
            name = element.get("name", "")
        if is_full_name(name):
            yield from check_name(source, container, element, name)


def check_name(source: Source, container: Container, element: Element, name: str) -> Iterator[Finding]:
    known = _verdicts.setdefault(source.workspace.files, {})
    if (container, name) not in known:
        known[container, name] = _problem(source, container, name)
    if problem := known[container, name]:
        # An external processor may be meant for another configuration, and a lone extension's base is unknown.
        is_foreign = container.is_external and not name.startswith("External")
        lacks_base = container.kind == "extension" and source.workspace.base_of(container) is None
        yield report(
            source, "doubtful-metadata" if is_foreign or lacks_base else "dangling-reference", element, problem
        )


def _type_problem(element: Element, tag: str, written: str) -> Phrase | None:
    prefix, colon, name = written.partition(":")
    if str(element.tag).startswith("{http://v8.1c.ru/8.3/MDClasses}"):
        is_style = tag == "Type" and written in ("Color", "Font", "Border")
        return None if is_style else phrase("dump.plain_type", text=written)
    if not colon or prefix not in element.nsmap:
        return phrase("dump.type_prefix", text=written)
    stem = name.partition(".")[0]
    if not stem.isascii() or (stem in kinds.BY_TAG and "." in name and stem != "DefinedType"):
        return phrase("dump.type_prefix", text=written)
    if tag == "Type" and stem in ("DefinedType", "Characteristic"):
        return phrase("dump.type_set", text=written)
    return None


def _problem(source: Source, container: Container, name: str) -> Phrase | None:
    words = name.split(".")
    kind, base = kinds.BY_TAG[words[0]], source.workspace.base_of(container)
    if (kind not in kinds.ROOT_KINDS and kind is not container.root.kind) or kind is kinds.CONFIGURATION:
        return None
    holder = base if container.is_external and kind in kinds.ROOT_KINDS else container
    if holder is None or not holder.root.record.readable:
        return None
    if _leads_somewhere(holder.get(kind, words[1]), words[2:]):
        return None
    shown = kinds.to_russian(name)
    if container.kind == "extension" and (base is None or _leads_somewhere(base.get(kind, words[1]), words[2:])):
        return phrase("dump.not_adopted", name=shown)
    similar = source.workspace.scope(holder, alone=True).suggest(name, 3)
    return phrase("dump.dangling", name=shown, similar=", ".join(similar) or "—")


def _leads_somewhere(found: MetaObject | None, words: Sequence[str]) -> bool:
    """What follows the parts, such as a standard attribute, a predefined item or a method, is not judged."""
    while found and len(words) > 1 and words[0] in kinds.BY_TAG and found.record.readable:
        found, words = found.child(words[1], kinds.BY_TAG[words[0]]), words[2:]
    return found is not None
