"""Who writes a register, a sequence or a constant."""

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.onec.index import callers, keys, lookup, references, vocabulary
from agent_profile.onec.index.facts import Kind
from agent_profile.onec.index.links import How
from agent_profile.onec.index.reader import Reader, Site
from agent_profile.onec.index.sightings import Inquiry, Sighting

_WRITE, _RECORD_SET = How.WRITE.label, How.RECORD_SET.label


def writers(reader: Reader, name: str) -> list[Site]:
    entry = lookup.require(reader, name, Kind.OBJECT)[0]
    owner = entry.object_and_member[0]
    if not owner.partition(".")[0].endswith(("register", "sequence", "constant")):
        raise UserError(phrase("index.not_a_register", name=entry.full_name))
    named = references.mentions(reader, owner, None)
    sites = [site for site in named if site.how in (How.MOVEMENTS.label, _WRITE)]
    makers = [site for site in named if site.how == _RECORD_SET]
    return sites + references.movements(reader, entry, owner) + _through_records(reader, owner, makers)


def _through_records(reader: Reader, owner: str, makers: list[Site]) -> list[Site]:
    """A method that makes a record set and writes it is listed where it makes it; any other, where it writes.

    A set leaves its module as a function's result, so the callers of the methods that make one are read too.
    """
    making = {site.symbol for site in makers}
    methods = [entry for entry in reader.entries_by_id(making) if entry.kind == Kind.METHOD and entry.export]
    functions = [method for method in methods if method.is_function]
    lines: dict[int, set[int]] = {}
    for calls in callers.callers(reader, functions, nearby=True).values():
        for call in calls:
            lines.setdefault(call.file, set()).add(call.line)
    whole = {site.file for site in makers}
    paths = reader.paths(reader.allowance.grant([*sorted(whole), *sorted(lines.keys() - whole)]))
    inquiries = [
        Inquiry(path, vocabulary.WRITES_RECORDS, None if file in whole else frozenset(lines[file]))
        for file, path in paths.items()
    ]
    writing, sites = set(), []
    for file, sightings in zip(paths, reader.sightings(inquiries), strict=True):
        for sighting in sightings:
            if _writes(sighting, owner):
                symbol = reader.method_at(file, sighting.line)
                writing.add(symbol)
                if symbol not in making:
                    sites.append(Site(symbol, sighting.line, _WRITE, len(sighting.receivers) > 1))
    for site in makers:
        sites.append(site._replace(how=_WRITE) if site.symbol in writing else site._replace(probable=True))
    return sites


def _writes(sighting: Sighting, owner: str) -> bool:
    """``Удалить`` of a record set only takes a record out of it."""
    is_write = sighting.name in vocabulary.WRITES
    return any(
        f"{keys.KIND_OF_TYPE.get(family)}.{name}" == owner and (is_write or family.endswith("менеджерзаписи"))
        for family, _, name in (receiver.partition(".") for receiver in sighting.receivers)
    )
