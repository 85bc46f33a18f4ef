"""What a method calls, and how one method reaches another."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from agent_profile.host.paths import fold
from agent_profile.onec.index import call_table, keys, vocabulary
from agent_profile.onec.index.answers import Callee
from agent_profile.onec.index.call_table import BARE, SELF, Call
from agent_profile.onec.index.callers import (
    FEW_NAMESAKES,
    INTERCEPTS,
    callers,
    exports,
    interceptors,
    is_global,
    is_on_value,
)
from agent_profile.onec.index.facts import Kind
from agent_profile.onec.index.links import Doubt, How
from agent_profile.onec.index.reader import Entry, Reader, Site
from agent_profile.onec.index.sightings import Inquiry, Sighting, Spot
from agent_profile.onec.index.store import SYMBOL_BITS

MOST_VISITED = 20_000

_NUMBER = (1 << SYMBOL_BITS) - 1
_PLATFORM_METHODS = frozenset(map(keys.digest, vocabulary.PLATFORM_METHODS))


class Edge(NamedTuple):
    site: Site
    method: Entry


def callees(reader: Reader, methods: Sequence[Entry], *, in_bulk: bool = False) -> list[Edge]:
    """In the order of the text. The platform's functions are left out.

    ``in_bulk`` is for a walk over many methods: the model then reads only those that call some module's export on a
    value, and does not look for one behind ``Добавить`` or ``Записать``.
    """
    scanned = {method: _calls_by(reader, method) for method in methods}
    doubtful = [method for method, calls in scanned.items() if not in_bulk or _needs_model(reader, calls)]
    lines: dict[int, set[int]] = {}
    for method in doubtful:
        lines.setdefault(method.file, set()).add(method.line)
    paths = reader.paths(reader.allowance.grant(list(lines)))
    inquiries = [Inquiry(path, frozenset(), frozenset(lines[file])) for file, path in paths.items()]
    sightings = dict(zip(paths, reader.sightings(inquiries), strict=True))
    edges = []
    for method, calls in scanned.items():
        own = [found for found in sightings.get(method.file, ()) if method.line <= found.line <= method.last_line]
        edges += [
            Edge(Site(method.id, method.line, INTERCEPTS, False), entry) for entry in interceptors(reader, method)
        ]
        edges += sorted(_edges(reader, method, calls, own), key=lambda edge: edge.site.line)
    return edges


def _calls_by(reader: Reader, method: Entry) -> list[tuple[int, Call]]:
    stored = reader.execute("SELECT calls, lines, symbols FROM calls WHERE file = ?", (method.file,)).fetchone()
    found = call_table.calls_by(method.id & _NUMBER, *stored) if stored else []
    return [(line, Call.unpack(packed)) for line, packed in found]


def _needs_model(reader: Reader, calls: list[tuple[int, Call]]) -> bool:
    distinct = {call for _, call in calls if call.name not in _PLATFORM_METHODS}
    return any(is_on_value(reader, call) and exports(reader, call.name) for call in distinct)


def _edges(reader: Reader, method: Entry, calls: list[tuple[int, Call]], sightings: list[Sighting]) -> Iterator[Edge]:
    """What the model resolves, and the scanner's reading of the calls that the model leaves open or does not see."""
    by_place: dict[tuple[int, bytes], list[Sighting]] = {}
    for sighting in sightings:
        by_place.setdefault((sighting.line, keys.digest(sighting.name)), []).append(sighting)
    ways = {(line, call.name): call.how for line, call in calls}
    for place, here in by_place.items():
        for sighting in here:
            how = How.CALL if sighting.spot is Spot.CALL else ways.get(place, How.CALLBACK)
            for callee in reader.methods_at(sighting.target)[:1]:
                yield Edge(Site(method.id, sighting.line, how.label, not sighting.is_certain), callee)
    guessed: dict[Call, tuple[list[Entry], bool]] = {}
    for line, call in calls:
        here = by_place.get((line, call.name), [])
        if here and not any(sighting.is_open for sighting in here):
            continue
        if call not in guessed:
            guessed[call] = _targets(reader, call, method)
        targets, probable = guessed[call]
        yield from (Edge(Site(method.id, line, call.how.label, probable), target) for target in targets)


def _targets(reader: Reader, call: Call, caller: Entry) -> tuple[list[Entry], bool]:
    is_local = call.receiver in (BARE, SELF)
    found = reader.entries_in("f.module = ? AND s.key = ?", caller.module if is_local else call.receiver, call.name)
    if found:
        own = [entry for entry in found if entry.container == caller.container]
        return own or found, call.doubt is not Doubt.NONE
    namesakes = exports(reader, call.name)
    if is_local:
        return [entry for entry in namesakes if call.receiver == BARE and is_global(reader, entry)], False
    is_likely = len(namesakes) <= FEW_NAMESAKES and is_on_value(reader, call)
    return [entry for entry in namesakes if is_likely and fold(entry.name) not in vocabulary.PLATFORM_METHODS], True


def described(edges: Iterable[Edge], reader: Reader) -> list[Callee]:
    edges = list(edges)
    sources = {entry.id: entry for entry in reader.entries_by_id({edge.site.symbol for edge in edges})}
    return [
        Callee(
            sources[site.symbol].path,
            site.line,
            sources[site.symbol].full_name,
            site.how,
            site.probable,
            method.full_name,
            f"{method.path}:{method.line}",
        )
        for site, method in edges
    ]


def chain(reader: Reader, starts: list[Entry], goals: list[Entry]) -> list[Edge] | None:
    """A shortest way, by certain calls if there is one. Empty if there is none; None if the search was cut short."""
    return _shortest(reader, starts, goals, False) or _shortest(reader, starts, goals, True)


def _shortest(reader: Reader, starts: list[Entry], goals: list[Entry], guessing: bool) -> list[Edge] | None:
    """From both ends at once, always widening the narrower front: a popular method has thousands of callers."""
    into: dict[int, Edge | None] = dict.fromkeys(entry.id for entry in starts)
    out_of: dict[int, Edge | None] = dict.fromkeys(entry.id for entry in goals)
    ahead, behind, visited = starts, goals, 0
    while ahead and behind:
        forwards = len(ahead) <= len(behind)
        known, other = (into, out_of) if forwards else (out_of, into)
        front = []
        for method in ahead if forwards else behind:
            if (visited := visited + 1) > MOST_VISITED:
                return None
            for symbol, edge in _steps(reader, method, forwards, is_end=known[method.id] is None):
                if edge.site.probable and not guessing:
                    continue
                if symbol in other:
                    return [*reversed(_follow(into, edge.site.symbol, True)), edge, *_follow(out_of, edge.method.id)]
                if symbol not in known:
                    known[symbol] = edge
                    front.append(symbol)
        methods = [entry for entry in reader.entries_by_id(front) if entry.kind == Kind.METHOD]
        ahead, behind = (methods, behind) if forwards else (ahead, methods)
    return []


def _steps(reader: Reader, method: Entry, forwards: bool, is_end: bool) -> Iterator[tuple[int, Edge]]:
    if not is_end:
        reader.allowance.begin_walk()
    if forwards:
        return ((edge.method.id, edge) for edge in callees(reader, [method], in_bulk=not is_end))
    return ((site.symbol, Edge(site, method)) for site in callers(reader, [method], nearby=not is_end)[method.id])


def _follow(edges: dict[int, Edge | None], symbol: int, backwards: bool = False) -> list[Edge]:
    way = []
    while edge := edges[symbol]:
        way.append(edge)
        symbol = edge.site.symbol if backwards else edge.method.id
    return way
