"""An object's own file: its registration, members, generated types and properties."""

import re
from collections.abc import Iterator, Mapping

from agent_profile.core.catalogue import phrase
from agent_profile.host.paths import fold
from agent_profile.onec.checks.dump import references
from agent_profile.onec.checks.dump.reporting import report
from agent_profile.onec.checks.source import Source
from agent_profile.onec.findings import Finding
from agent_profile.onec.metadata.locations import Location
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.metadata.xmlfile import Element, every, first, local, text, text_of
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.extensions import INTERNAL_INFO_SINCE
from agent_profile.onec.schema.generated_types import Steps, generated_types
from agent_profile.onec.schema.layouts import MEMBER_ORDER, layout_of
from agent_profile.onec.schema.properties import PROPERTIES, Property
from agent_profile.onec.schema.versions import version_numbers

_UUID = re.compile(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
_NEWEST_KNOWN_FORMAT = (2, 20)
_OPEN_CHOICES = ("Event", "TemplateType", "HTTPMethod", "UsingInInterfaceCompatibilityMode")
_HEAVY = (kinds.COMMON_TEMPLATE, kinds.COMMON_PICTURE)
_MOST_NAMED = 2


def check(source: Source, location: Location) -> Iterator[Finding]:
    root, described = source.xml, location.object
    if local(root) != "MetaDataObject" or len(root) != 1 or local(root[0]) != described.kind.english:
        yield report(source, "bad-structure", root, phrase("dump.wrong_root", kind=described.kind.english))
        return
    element, name = root[0], text_of(first(root[0], "Properties"), "Name")
    if source.path != location.container.descriptor:
        if fold(name) != fold(described.name):
            yield report(source, "bad-structure", element, phrase("dump.name_differs", name=name, file=described.name))
        if not is_registered(described):
            holder = described.parent or location.container.root
            entry = f"<{described.kind.english}>{described.name}</{described.kind.english}>"
            message = phrase("dump.unregistered", name=described.russian_name, entry=entry, file=holder.path.name)
            yield report(source, "unregistered-object", element, message)
    yield from _Descriptor(source, described).check(element, described.steps)
    yield from references.check(source, location.container, [element], references.IN_DESCRIPTORS)


def is_registered(described: MetaObject) -> bool:
    holder = described.parent or described.container.root
    listed = holder.record.by_kind.get(described.kind, {})
    return described == described.container.root or not holder.record.readable or fold(described.name) in listed


def is_leftover(described: MetaObject) -> bool:
    """Dumping into an old folder leaves the files of removed objects behind, and the platform ignores them.

    An external object is always dumped that way. In a configuration such a file shows by its older format.
    """
    if is_registered(described):
        return described.parent is not None and is_leftover(described.parent)
    container = described.container
    if container.is_external:
        return described.path not in container.files.overlay
    return version_numbers(described.record.format_version) < version_numbers(container.format_version)


class _Descriptor:
    def __init__(self, source: Source, described: MetaObject) -> None:
        self.source, self.described = source, described
        self._listings: dict[kinds.Kind, Mapping[str, str]] = {}
        self.version = version_numbers(source.xml.get("version", ""))

    def check(self, element: Element, steps: Steps) -> Iterator[Finding]:
        properties = first(element, "Properties")
        name = text_of(properties, "Name")
        if properties is None or not name.isidentifier() or not _UUID.fullmatch(element.get("uuid", "")):
            yield report(
                self.source, "bad-structure", element, phrase("dump.no_identity", tag=local(element), name=name)
            )
            return
        adopted = text_of(properties, "ObjectBelonging") == "Adopted"
        if adopted and self.version >= INTERNAL_INFO_SINCE and first(element, "InternalInfo") is None:
            yield report(self.source, "doubtful-metadata", element, phrase("dump.lacks", name=name, tag="InternalInfo"))
        yield from self._generated_types(element, steps)
        if not adopted:
            yield from self._properties(properties, steps)
        yield from self._members(element, steps)

    def _generated_types(self, element: Element, steps: Steps) -> Iterator[Finding]:
        expected = generated_types(steps, self.version)
        if not expected or steps[0][0] is kinds.EXTERNAL_DATA_SOURCE:
            return
        present = {one.get("category"): one for one in every(first(element, "InternalInfo"), "GeneratedType")}
        if missing := [name for category, name in expected.items() if category not in present]:
            yield report(
                self.source, "generated-types", element, phrase("dump.types_missing", names=", ".join(missing))
            )
        for category, name in expected.items():
            if (written := present.get(category)) is None:
                continue
            if not all(_UUID.fullmatch(text_of(written, tag)) for tag in ("TypeId", "ValueId")):
                yield report(self.source, "generated-types", written, phrase("dump.type_ids", name=name))
            elif fold(written.get("name", "").removeprefix("External")) != fold(name.removeprefix("External")):
                message = phrase("dump.type_misnamed", found=written.get("name"), expected=name)
                yield report(self.source, "doubtful-metadata", written, message)

    def _properties(self, properties: Element, steps: Steps) -> Iterator[Finding]:
        layout = layout_of(tuple(kind.english for kind, _ in steps))
        if layout is None or self.version > _NEWEST_KNOWN_FORMAT:
            return
        for element in properties:
            tag = local(element)
            known = layout.get(tag)
            if known is None and tag not in ("Name", "ObjectBelonging"):
                owner = ".".join(kind.russian for kind, _ in steps)
                code = "bad-property" if tag in PROPERTIES else "doubtful-metadata"
                yield report(self.source, code, element, phrase("dump.foreign_property", property=tag, owner=owner))
            elif known and (written := element.text) and written != known.default:
                yield from self._value(element, known, written.strip())

    def _value(self, element: Element, known: Property, written: str) -> Iterator[Finding]:
        expected = ""
        if known.holds == "flag" and written not in ("true", "false", "0", "1"):
            expected = "true, false"
        elif known.holds == "integer" and not written.isdecimal():
            expected = "0, 1, 2…"
        elif known.holds == "choice" and written not in known.choices and known.name not in _OPEN_CHOICES:
            expected = ", ".join(known.choices)
        elif known.holds == "localized" and written:
            expected = "<v8:item><v8:lang>ru</v8:lang><v8:content>…</v8:content></v8:item>"
        if expected:
            message = phrase("editing.bad_value", property=known.name, value=written, expected=expected)
            yield report(self.source, "bad-property", element, message)

    def _members(self, element: Element, steps: Steps) -> Iterator[Finding]:
        kind, name = steps[-1]
        listing, allowed = first(element, "ChildObjects"), MEMBER_ORDER.get(kind.english)
        if listing is None:
            if allowed or kind is kinds.CONFIGURATION:
                yield report(self.source, "bad-structure", element, phrase("dump.lacks", name=name, tag="ChildObjects"))
            return
        seen = set()
        missing: dict[kinds.Kind, list[Element]] = {}
        for child in listing:
            tag = local(child)
            member = kinds.BY_TAG.get(tag)
            if member is None:
                continue
            if (allowed and tag not in allowed) or (kind is kinds.CONFIGURATION and member not in kinds.ROOT_KINDS):
                yield report(self.source, "bad-structure", child, phrase("dump.misplaced", tag=tag, owner=kind.english))
                continue
            member_name = text_of(first(child, "Properties"), "Name") if len(child) else text(child)
            identity = ("field" if member in kinds.FIELD_KINDS else tag, fold(member_name))
            if identity in seen:
                yield report(self.source, "duplicate-object", child, phrase("dump.twice", name=member_name))
            seen.add(identity)
            if len(child):
                yield from self.check(child, (*steps, (member, member_name)))
            elif not self._has_file(member, member_name):
                missing.setdefault(member, []).append(child)
        for member, entries in missing.items():
            yield from self._missing(member, entries)

    def _missing(self, kind: kinds.Kind, entries: list[Element]) -> Iterator[Finding]:
        has_folder = bool(self._listing(kind))
        # A whole folder of binaries is often kept out of the repository on purpose.
        code = "doubtful-metadata" if kind in _HEAVY and not has_folder else "missing-descriptor"
        if not has_folder and len(entries) > _MOST_NAMED:
            yield report(
                self.source, code, entries[0], phrase("dump.no_folder", folder=kind.folder, count=len(entries))
            )
            return
        for entry in entries:
            yield report(self.source, code, entry, phrase("dump.no_file", path=f"{kind.folder}/{text(entry)}.xml"))

    def _has_file(self, kind: kinds.Kind, name: str) -> bool:
        if fold(f"{name}.xml") in self._listing(kind):
            return True
        flat_name = fold(f"{kind.english}.{name}.xml")
        return flat_name in self.source.workspace.files.listing(self.described.folder)

    def _listing(self, kind: kinds.Kind) -> Mapping[str, str]:
        if kind not in self._listings:
            files = self.source.workspace.files
            self._listings[kind] = files.listing(files.spelled(self.described.folder, kind.folder))
        return self._listings[kind]
