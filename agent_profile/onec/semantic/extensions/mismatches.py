"""Adopted objects that no longer fit the base. The platform refuses to apply such an extension."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from agent_profile.onec.metadata.containers import Container
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.extensions import CONTROLLED_PROPERTIES
from agent_profile.onec.schema.types import TypeDescription

BASE_ID = "ExtendedConfigurationObject"


@dataclass(frozen=True)
class Mismatch:
    """With no ``property`` the base has no such object; ``theirs`` is then its new name, if it was renamed."""

    adopted: MetaObject
    property: str = ""
    ours: str = ""
    theirs: str = ""

    def only_warns(self) -> bool:
        return self.adopted.states.get(self.property) == "Notify"


def mismatches(adopted: MetaObject, base: Container) -> Iterator[Mismatch]:
    """Of one object of an extension, or of its root, and of the parts that the same file describes."""
    if not adopted.adopted:
        return
    siblings_of = original_of(adopted.parent, base) if adopted.parent else None
    original = original_of(adopted, base)
    if original is None:
        is_certain = siblings_of.record.readable if siblings_of else not adopted.parent and base.root.record.readable
        if is_certain:
            siblings = siblings_of.children(adopted.kind) if siblings_of else base.objects(adopted.kind)
            renamed = (sibling.name for sibling in siblings if adopted.base_uuid and sibling.uuid == adopted.base_uuid)
            yield Mismatch(adopted, theirs=next(renamed, ""))
    elif original.record.readable:
        yield from _properties(adopted, original)
        for part in adopted.children() if adopted.kind is not kinds.CONFIGURATION else ():
            if part.path == adopted.path:
                yield from mismatches(part, base)


def original_of(adopted: MetaObject, base: Container) -> MetaObject | None:
    if adopted.kind is kinds.CONFIGURATION:
        return base.root
    if adopted.parent is None:
        return base.get(adopted.kind, adopted.name)
    parent = original_of(adopted.parent, base)
    return parent.child(adopted.name, adopted.kind) if parent else None


def _properties(adopted: MetaObject, original: MetaObject) -> Iterator[Mismatch]:
    by_id = adopted.container.root.flag("KeepMappingToExtendedConfigurationObjectsByIDs")
    if by_id and adopted.base_uuid and adopted.base_uuid.lower() != original.uuid.lower():
        yield Mismatch(adopted, BASE_ID, adopted.base_uuid, original.uuid)
    if "edt" in (adopted.container.format, original.container.format):
        return  # EDT omits defaults and keeps what is controlled elsewhere.
    for name in CONTROLLED_PROPERTIES.split():
        ours, theirs = adopted.properties.get(name), original.properties.get(name)
        if ours is None or adopted.states.get(name, "Notify") != "Notify":
            continue
        if name == "Owners":
            ours, theirs = (", ".join(sorted(side.references(name))) for side in (adopted, original))
        if theirs is not None and not _fits(ours, theirs):
            yield Mismatch(adopted, name, str(ours), str(theirs))


def _fits(ours: object, theirs: object) -> bool:
    if not isinstance(ours, TypeDescription) or not isinstance(theirs, TypeDescription):
        return ours == theirs
    if not ours.entries:
        return True
    any_reference = any(entry.stem == "AnyRef" for entry in ours.entries)
    if any_reference and len(ours.entries) == 1:  # Designer's stand-in for any composite type with references.
        return any(entry.category == "Ref" or entry.is_set for entry in theirs.entries)

    def compared(description: TypeDescription) -> tuple[object, ...]:
        covered = [
            entry
            for entry in description.entries
            if any_reference and (entry.category == "Ref" or entry.stem == "AnyRef")
        ]
        return {*description.entries} - {*covered}, bool(covered), replace(description, entries=())

    return compared(ours) == compared(theirs)
