"""The entry of the dump checks: which of them a file gets."""

from collections.abc import Iterator

from agent_profile.core.catalogue import phrase
from agent_profile.onec.checks.dump import descriptors, forms, references, roles, uuids
from agent_profile.onec.checks.dump.reporting import RULE, report
from agent_profile.onec.checks.source import Source
from agent_profile.onec.findings import Finding
from agent_profile.onec.metadata.locations import Location
from agent_profile.onec.metadata.xmlfile import every, local
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.versions import version_numbers

RULES = tuple(RULE.values())

_WITH_REFERENCES = ("CommandInterface", "ExchangePlanContent", "HomePageWorkArea", "PredefinedData")


def check_file(source: Source) -> Iterator[Finding]:
    location = source.location if source.path.suffix.lower() == ".xml" else None
    if location is None or location.container.format != "designer":
        return
    root = local(source.xml)
    if descriptors.is_leftover(location.object):
        if source.path == location.object.path:
            yield report(source, "doubtful-metadata", source.xml, phrase("dump.leftover"))
        return
    if source.path == location.object.path:
        yield from descriptors.check(source, location)
        yield from uuids.check(source, location.container)
    elif location.object.kind in kinds.TEMPLATE_KINDS:
        return  # A template may hold any XML at all.
    elif root == "Form":
        yield from forms.check(source, location)
    elif root == "Rights":
        yield from roles.check(source, location)
    elif root in _WITH_REFERENCES:
        yield from references.check(source, location.container, [source.xml], references.IN_DESCRIPTORS)
    yield from _format_version(source, location)


def _format_version(source: Source, location: Location) -> Iterator[Finding]:
    expected = location.container.format_version
    if not expected or "v8.1c.ru" not in str(source.xml.tag) or local(source.xml) == "ConfigDumpInfo":
        return
    for element in (source.xml, *every(source.xml, "BaseForm")):
        if (found := element.get("version", expected)) != expected:
            # Designer reads older files; what is newer than the root, the project's platform may not know at all.
            code = "format-version" if version_numbers(found) > version_numbers(expected) else "doubtful-metadata"
            yield report(source, code, element, phrase("dump.mixed_versions", found=found, expected=expected))
