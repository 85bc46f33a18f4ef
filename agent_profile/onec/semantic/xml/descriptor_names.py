"""The names in an object's own files that stand without their kind and owner."""

from collections.abc import Iterable

from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.metadata.scope import Scope
from agent_profile.onec.metadata.standard import find_standard_attribute
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.types import TypeDescription
from agent_profile.onec.semantic.symbols import MetadataSymbol, Occurrence, Role
from agent_profile.onec.semantic.xml.full_names import method_of
from agent_profile.onec.semantic.xml.path_names import chooser_of, named_in_filter
from agent_profile.onec.syntax.xml.tree import Element, Value


class DescriptorNames:
    """``described`` is the layer whose file is read. Each method gives None for a value that is not its business."""

    def __init__(self, scope: Scope, described: MetaObject) -> None:
        self._scope, self._described = scope, described
        self._merged = scope.find(described.full_name) or described

    def in_descriptor(self, value: Value) -> Iterable[Occurrence] | None:
        element, text = value.element, value.text
        if chooser := chooser_of(value):
            return named_in_filter(self._scope, self._type_of(chooser), text)
        holder = element.parent.local if element.parent else ""
        if value.attribute:
            return None
        if (holder, element.local) == ("Properties", "Name"):
            subject = self._subject(element)
            return _whole(text, subject.full_name, Role.DECLARATION) if subject else []
        if holder == "ChildObjects":
            subject = self._subject(element)
            is_top = subject is not None and subject.kind is kinds.CONFIGURATION
            listed = self._scope.get(element.local, text) if is_top else subject and subject.child(text, element.local)
            return _whole(text, listed.full_name, Role.DECLARATION) if listed else []
        if element.local in ("Handler", "ProcedureName") and text.isidentifier():
            return [Occurrence(0, len(text), method_of(self._merged, text), Role.CALL)]
        return None

    def in_predefined(self, value: Value) -> Iterable[Occurrence] | None:
        if value.element.local != "Name" or value.attribute:
            return None
        return _whole(value.text, f"{self._merged.full_name}.Predefined.{value.text}", Role.DECLARATION)

    def in_flowchart(self, value: Value) -> Iterable[Occurrence] | None:
        element, text = value.element, value.text
        if value.attribute or self._merged.kind is not kinds.BUSINESS_PROCESS:
            return None
        if element.local == "Event":
            return [Occurrence(0, len(text), method_of(self._described, text), Role.CALL)]
        role = {"Name": Role.DECLARATION, "Item": Role.READ}.get(element.local)
        return _whole(text, f"{self._merged.full_name}.RoutePoint.{text}", role) if role else None

    def in_rights(self, value: Value) -> Iterable[Occurrence] | None:
        """The fields that a restriction is for."""
        if value.element.local != "field" or value.attribute:
            return None
        entry = next((holder for holder in value.element.ancestors() if holder.local == "object"), None)
        owner = self._scope.find(entry.value("name")) if entry else None
        if owner and (part := owner.field(value.text)):
            return _whole(value.text, part.full_name)
        if owner and (standard := find_standard_attribute(owner, value.text)):
            return _whole(value.text, f"{owner.full_name}.StandardAttribute.{standard.english}")
        return []

    def _subject(self, element: Element) -> MetaObject | None:
        """The object or part in whose description the element lies."""
        parts = [holder for holder in element.ancestors() if holder.parent and holder.parent.local == "ChildObjects"]
        found: MetaObject | None = self._merged
        for part in reversed(parts):
            found = found and found.child(part.value("Properties/Name"), part.local)
        return found

    def _type_of(self, chooser: Element) -> TypeDescription:
        subject = self._subject(chooser)
        if subject and chooser.local == "StandardAttribute":
            standard = find_standard_attribute(subject, chooser.get("name"))
            return standard.type if standard else TypeDescription()
        return subject.type if subject else TypeDescription()


def _whole(text: str, full_name: str, role: Role = Role.READ) -> list[Occurrence]:
    return [Occurrence(0, len(text), MetadataSymbol(full_name), role)]
