"""Rights that an object cannot have, or that a role may not grant."""

from collections.abc import Iterator

from agent_profile.core.catalogue import phrase
from agent_profile.onec.checks.dump import references
from agent_profile.onec.checks.dump.reporting import report
from agent_profile.onec.checks.source import Source
from agent_profile.onec.findings import Finding
from agent_profile.onec.metadata.locations import Location
from agent_profile.onec.metadata.records import is_full_name
from agent_profile.onec.metadata.xmlfile import every, text, text_of
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.rights import RIGHTS_BY_KIND, SERVICE_KINDS

_ALL_RIGHTS = {right for rights in RIGHTS_BY_KIND.values() for right in rights}


def check(source: Source, location: Location) -> Iterator[Finding]:
    container = location.container
    is_default = container.kind == "extension" and location.object.full_name in container.root.references(
        "DefaultRoles"
    )
    for entry in every(source.xml, "object"):
        name = text_of(entry, "name")
        if not is_full_name(name):
            if not name.isascii():  # The platform writes a bare UUID for an object that it no longer knows.
                yield report(source, "bad-right", entry, phrase("dump.not_a_full_name", name=name))
            continue
        yield from references.check_name(source, container, entry, name)
        words, shown = name.split("."), kinds.to_russian(name)
        possible = RIGHTS_BY_KIND.get(words[-2])
        if kinds.BY_TAG.get(words[-2]) in SERVICE_KINDS:
            yield report(source, "doubtful-metadata", entry, phrase("dump.right_on_service", name=shown))
        elif possible is None and words[-2] in kinds.BY_TAG:
            yield report(source, "bad-right", entry, phrase("editing.kind_has_no_rights", name=shown))
        for right in entry.iterfind("{*}right/{*}name"):
            if possible and (word := text(right)) not in possible:
                # A name that is new to us may be a right of a later platform.
                code = "bad-right" if word in _ALL_RIGHTS or not word.isascii() else "doubtful-metadata"
                known = ", ".join(one for one in possible if "History" not in one)
                yield report(source, code, right, phrase("dump.no_such_right", name=shown, right=word, known=known))
        owner = container.get(words[0], words[1]) if is_default and words[0] != "Configuration" else None
        if owner and owner.adopted and any(text_of(right, "value") == "true" for right in every(entry, "right")):
            message = phrase("editing.default_role", role=location.object.russian_name, name=shown)
            yield report(source, "bad-right", entry, message)
