"""Where an object or a part of it is used, and who writes a register."""

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.paths import fold
from agent_profile.onec.index import call_graph, keys, lookup
from agent_profile.onec.index.facts import Kind
from agent_profile.onec.index.field_uses import FieldUses
from agent_profile.onec.index.links import How
from agent_profile.onec.index.reader import Entry, Reader, Site
from agent_profile.onec.index.sources import Role
from agent_profile.onec.index.store import SYMBOL_BITS
from agent_profile.onec.schema import kinds

_WRITING = (How.MOVEMENTS.label, How.WRITE.label, How.RECORD_SET.label)


def references(reader: Reader, name: str) -> list[Site]:
    if standard := lookup.standard_attribute(reader, name):
        owner, members = standard
        return [
            site
            for member in members
            for site in _mentions(reader, owner, member) + FieldUses(reader, owner, member).find(everywhere=False)
        ]
    entries = lookup.require(reader, name, Kind.OBJECT, Kind.MEMBER, Kind.METHOD)
    return uses_of(reader, entries)


def uses_of(reader: Reader, entries: list[Entry]) -> list[Site]:
    entry = entries[0]
    if entry.kind == Kind.METHOD:
        return [site for method in entries for site in call_graph.callers(reader, method)]
    owner, member = entry.object_and_member
    sites = _mentions(reader, owner, member or None) + _in_rights(reader, owner, member)
    if not member:
        own = {declared.file for declared in entries if declared.path.rpartition("/")[2] != "Configuration.mdo"}
        sites = [site for site in sites if site.file not in own or site.how != How.PROPERTY.label]
        return sites + _movements(reader, entry, owner) + _calls_into(reader, entry, owner)
    if kinds.find(entry.place.split(".")[-2]) in kinds.FIELD_KINDS:
        namesakes = reader.entries("s.key = ? AND s.kind != ?", keys.digest(fold(entry.name)), Kind.FORM_MEMBER)
        is_unique = all(other.owner == entry.owner for other in namesakes if other.kind != Kind.METHOD)
        sites += FieldUses(reader, owner, member).find(everywhere=is_unique)
    return sites


def writers(reader: Reader, name: str) -> list[Site]:
    entry = lookup.require(reader, name, Kind.OBJECT)[0]
    owner = entry.object_and_member[0]
    if not owner.partition(".")[0].endswith(("register", "sequence", "constant")):
        raise UserError(phrase("index.not_a_register", name=entry.full_name))
    sites = _mentions(reader, owner, None) + _movements(reader, entry, owner)
    return [
        site._replace(probable=site.probable or site.how == How.RECORD_SET.label)
        for site in sites
        if site.how in _WRITING
    ]


def _mentions(reader: Reader, owner: str, member: str | None) -> list[Site]:
    rows = reader.execute(
        "SELECT file, symbol, line, how FROM mentions WHERE object = ?1 AND (?2 IS NULL OR member = ?2) ORDER BY how",
        (keys.digest(owner), member and keys.digest(member)),
    )
    labels = {how: how.label for how in How}
    return [Site(file << SYMBOL_BITS | symbol, line, labels[how], False) for file, symbol, line, how in rows]


def _in_rights(reader: Reader, owner: str, member: str) -> list[Site]:
    rows = reader.execute(
        "SELECT file, min(line) FROM grants WHERE object = ?1 AND (?2 IS NULL OR member = ?2) GROUP BY file",
        (keys.digest(owner), keys.digest(member) if member else None),
    )
    return [Site(file << SYMBOL_BITS, line, How.RIGHT.label, False) for file, line in rows]


def _movements(reader: Reader, entry: Entry, owner: str) -> list[Site]:
    if "register." not in owner:
        return []
    namesakes = reader.entries("s.key = ? AND s.kind = ?", keys.digest(fold(entry.name)), Kind.OBJECT)
    registers = {other.owner for other in namesakes if "register." in other.object_and_member[0]}
    sites = _mentions(reader, keys.any_register(fold(entry.name)), None)
    return [site._replace(probable=len(registers) > 1) for site in sites]


def _calls_into(reader: Reader, entry: Entry, owner: str) -> list[Site]:
    """A common module is used through its methods."""
    if not owner.startswith("commonmodule."):
        return []
    methods = reader.entries_in("f.owner = ? AND f.role = ?", entry.owner, Role.MODULE)
    own = {method.file for method in methods}
    sites = (site for method in methods for site in call_graph.callers(reader, method))
    return [site for site in sites if site.file not in own and not (site.probable and site.how == How.CALL.label)]
