"""Which roles have which rights."""

from collections.abc import Sequence
from dataclasses import replace

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.paths import fold
from agent_profile.onec.index import keys, lookup
from agent_profile.onec.index.answers import Access
from agent_profile.onec.index.facts import Kind
from agent_profile.onec.index.reader import Reader
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.rights import RIGHTS_BY_KIND, RUSSIAN_RIGHTS

_ENGLISH = {fold(russian): fold(english) for english, russian in RUSSIAN_RIGHTS.items()}
_OF_FIELDS = RIGHTS_BY_KIND["Attribute"]


def rights(reader: Reader, name: str, right: str = "") -> list[Access]:
    title, possible, owner, member = _subject(reader, name)
    roles = _of_field(reader, owner, member) if member and possible == _OF_FIELDS else _of(reader, owner, member)
    found = [roles[path] for path in sorted(roles)]
    if not right.strip():
        return found
    wanted = "".join(fold(right).split())
    wanted = _ENGLISH.get(wanted, wanted)
    # A newer platform may have rights that the table lacks.
    if wanted not in map(fold, [*possible, *(one for access in found for one in access.allowed + access.denied)]):
        known = ", ".join(RUSSIAN_RIGHTS.get(one, one) for one in possible)
        raise UserError(phrase("index.unknown_right", right=right, name=title, known=known))
    return [access for access in found if _has(access, wanted)]


def _subject(reader: Reader, name: str) -> tuple[str, Sequence[str], str, str]:
    """Its full name, the rights that it can have, and its keys."""
    if standard := lookup.standard_attribute(reader, name):
        owner, member = keys.split_full_name(standard[0])
        return name, _OF_FIELDS, owner, member
    main = reader.workspace.main if kinds.find(name.strip()) is kinds.CONFIGURATION else None
    entry = lookup.require(reader, main.root.full_name if main else name, Kind.OBJECT, Kind.MEMBER)[0]
    kind = kinds.find(entry.place.split(".")[-2])
    if kind is None or kind.english not in RIGHTS_BY_KIND:
        raise UserError(phrase("index.has_no_rights", name=entry.full_name))
    return entry.full_name, RIGHTS_BY_KIND[kind.english], *entry.object_and_member


def _has(access: Access, right: str) -> bool:
    right = fold(right)
    return right in map(fold, access.allowed) or (access.by_default and right not in map(fold, access.denied))


def _of(reader: Reader, owner: str, member: str) -> dict[str, Access]:
    open_roles = _entries(reader, keys.ANY, "")
    roles = open_roles | _entries(reader, owner, member)
    return {path: replace(access, by_default=path in open_roles) for path, access in roles.items()}


def _of_field(reader: Reader, owner: str, member: str) -> dict[str, Access]:
    """A field has the rights of what holds it, unless the role says otherwise for it or for all fields."""
    section = member.rpartition(".")[0]
    holders = _of_field(reader, owner, section) if section else _of(reader, owner, "")
    closed, own = _entries(reader, keys.ANY, keys.ANY), _entries(reader, owner, member)
    roles = {}
    for path, access in (holders | own).items():
        inherited = [one for one in _OF_FIELDS if path in holders and path not in closed and _has(holders[path], one)]
        granted, denied = (own[path].allowed, own[path].denied) if path in own else ((), ())
        allowed = tuple(one for one in _OF_FIELDS if one in (*inherited, *granted) and one not in denied)
        if allowed or denied:
            roles[path] = replace(access, allowed=allowed, denied=denied, restricted=(), by_default=False)
    return roles


def _entries(reader: Reader, owner: str, member: str) -> dict[str, Access]:
    """What the roles' files say, by their paths."""
    rows = reader.execute(
        "SELECT path, line, title, allowed, denied, restricted FROM grants g JOIN files f ON f.id = g.file"
        " WHERE object = ? AND member = ?",
        (keys.digest(owner), keys.digest(member)),
    )
    return {
        path: Access(path, line, title, tuple(allowed.split()), tuple(denied.split()), tuple(limited.split()), False)
        for path, line, title, allowed, denied, limited in rows
    }
