"""What a change to a method, an object or an attribute can touch."""

from agent_profile.onec.index import callers, lookup, references
from agent_profile.onec.index.answers import Impact
from agent_profile.onec.index.facts import Kind
from agent_profile.onec.index.links import How
from agent_profile.onec.index.reader import Entry, Reader, Site

MOST_METHODS = 2000

_ENTRY_POINTS = frozenset(how.label for how in (How.EVENT, How.COMMAND, How.SUBSCRIPTION, How.JOB, How.ROUTE))
_EVENT_MODULES = ("МодульОбъекта", "МодульНабораЗаписей", "МодульМенеджера", "МодульМенеджераЗначения", "МодульСеанса")
_EVENT_PREFIXES = ("при", "перед", "обработка", "установкапараметров", "on", "before", "posting", "undoposting", "fill")


def impact(reader: Reader, name: str) -> Impact:
    """Follows certain calls upwards, nearest first, from the method or from the methods that use the object."""
    entries = lookup.require(reader, name, Kind.OBJECT, Kind.METHOD, Kind.MEMBER, Kind.FORM_MEMBER)
    direct = references.uses_of(reader, entries)
    reader.allowance.begin_walk()
    seen = {entry.id for entry in entries}
    reached = list(direct)
    entry_points = [site for site in direct if site.how in _ENTRY_POINTS]
    front, budget = direct, MOST_METHODS
    while front and budget >= 0:
        ids = {site.symbol for site in front if not site.probable} - seen
        seen |= ids
        methods = [entry for entry in reader.entries_by_id(ids) if entry.kind == Kind.METHOD]
        front = []
        found = callers.callers(reader, methods[:budget], nearby=True)
        for method in methods[:budget]:
            sites = found[method.id]
            if not sites and _handles_event(method):
                entry_points.append(Site(method.id, method.line, How.EVENT.label, False))
            front += sites
        budget -= len(methods)
        reached += front
        entry_points += [site for site in front if site.how in _ENTRY_POINTS]
    extensions = [entry for entry in entries if entry.adopted]
    extensions += [one for entry in entries if entry.module for one in callers.interceptors(reader, entry)]
    sources = reader.usages(site for site in reached if not site.probable)
    return Impact(
        reader.usages(direct),
        reader.usages(entry_points),
        list(map(reader.definition, extensions)),
        sorted({_object_of(usage.source, usage.path) for usage in sources}),
        budget >= 0 and not reader.allowance.unread,
    )


def _handles_event(method: Entry) -> bool:
    """The platform calls the handlers of an object's events by their names, so nothing in the sources does."""
    name = method.name.lower()
    if name in ("обработкакоманды", "commandprocessing"):
        return True
    return not method.export and method.title.endswith(_EVENT_MODULES) and name.startswith(_EVENT_PREFIXES)


def _object_of(source: str, path: str) -> str:
    words = source.split(".")
    is_common_module = path.lower().endswith(".bsl") and len(words) <= 2
    return words[0] if is_common_module else ".".join(words[:2])
