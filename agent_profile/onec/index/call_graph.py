"""Who calls a method, what it calls, and how one method reaches another."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from agent_profile.host.paths import fold
from agent_profile.onec.index import call_table, keys, vocabulary
from agent_profile.onec.index.answers import Callee
from agent_profile.onec.index.call_table import BARE, SELF, UNKNOWN, Call
from agent_profile.onec.index.facts import Kind
from agent_profile.onec.index.links import Doubt, How
from agent_profile.onec.index.reader import Entry, Reader, Site, listed
from agent_profile.onec.index.store import SYMBOL_BITS
from agent_profile.onec.schema import kinds

FEW_NAMESAKES = 3
"""With no more methods of one name, a call of that name on an unknown value probably means each of them."""
MOST_VISITED = 20_000
INTERCEPTS = "intercepts"

_APPLICATION_MODULES = frozenset(keys.digest(keys.module_key([], module)) for module in kinds.CONFIGURATION.modules)
_NUMBER = (1 << SYMBOL_BITS) - 1


class Edge(NamedTuple):
    site: Site
    method: Entry


def interceptors(reader: Reader, method: Entry) -> list[Entry]:
    if method.intercepts:
        return []
    found = reader.entries_in("f.module = ? AND f.id != ? AND s.intercepts != ''", method.module, method.file)
    return [entry for entry in found if fold(entry.target) == fold(method.name)]


def intercepted(reader: Reader, interceptor: Entry) -> list[Entry]:
    found = reader.methods_of(interceptor.module, interceptor.target) if interceptor.intercepts else []
    return [entry for entry in found if entry.file != interceptor.file]


def callers(reader: Reader, method: Entry) -> list[Site]:
    sites = [Site(base.id, base.line, INTERCEPTS, False) for base in intercepted(reader, method)]
    name = keys.digest(fold(method.name))
    tokens = reader.execute("SELECT term FROM call_counts WHERE term > ? AND term < ?", (name.hex(), f"{name.hex()}g"))
    calls = [Call.unpack(bytes.fromhex(token)) for (token,) in tokens.fetchall()]
    reach = _Reach(reader, method, name)
    for call in calls:
        if call.receiver == method.module:
            sites += reach.sites(call, reach.files_with(call, reach.rivals()), call.doubt is Doubt.PROBABLE)
        elif call.receiver in (BARE, SELF):
            sites += reach.sites(call, reach.files_seeing(call), call.doubt is Doubt.PROBABLE)
            if call.receiver == BARE and _may_attach(call, method):
                sites += reach.sites(call, reach.files_with(call, reach.form_helpers()), True)
        elif not method.export and call.doubt is Doubt.SOME_FORM and _may_attach(call, method):
            sites += reach.sites(call, reach.files_with(call, reach.form_helpers()), True)
        elif method.export and (condition := reach.guess(call)):
            sites += reach.sites(call, reach.files_with(call, condition), True)
    return reach.unshadowed(sites) if fold(method.name) in vocabulary.PLATFORM_METHODS else sites


class _Reach:
    """From where one method can be called. Sets of files are conditions on ``f``."""

    def __init__(self, reader: Reader, method: Entry, name: bytes) -> None:
        self.reader = reader
        self.method = method
        self.name = name

    def sites(self, call: Call, files: str, probable: bool) -> list[Site]:
        packed, how = call.pack(), call.how.label
        rows = self.reader.execute(f"SELECT f.id, calls, lines, symbols FROM {files}")
        return [
            Site(file << SYMBOL_BITS | symbol, line, how, probable)
            for file, calls, lines, symbols in rows
            for line, symbol in call_table.places_of(packed, calls, lines, symbols)
        ]

    def files_with(self, call: Call, condition: str) -> str:
        holders = f"SELECT rowid FROM call_files WHERE call_files MATCH '\"{call.pack().hex()}\"'"
        return f"files f CROSS JOIN calls c ON c.file = f.id WHERE f.id IN ({holders}) AND {condition}"

    def rivals(self) -> str:
        """Not the containers that have a method of their own under the same name, nor other main configurations."""
        namesakes = self.reader.methods_of(self.method.module, self.method.name)
        mains = {number for number, container in self.reader.containers.items() if container.kind == "main"}
        others = {entry.container for entry in namesakes} | (mains if self.method.container in mains else set())
        return f"f.container NOT IN ({listed(others - {self.method.container})})"

    def files_seeing(self, call: Call) -> str:
        """Where the bare name means this method."""
        method = self.method
        if call.receiver == BARE and is_global(self.reader, method):
            namesakes = self.reader.execute(
                "SELECT id FROM symbols WHERE key = ? AND kind = ?", (self.name, Kind.METHOD)
            )
            own = {symbol >> SYMBOL_BITS for (symbol,) in namesakes} - {method.file}
            return self.files_with(call, f"f.id NOT IN ({listed(own)}) AND {self.rivals()}")
        extensions = [number for number, container in self.reader.containers.items() if container.kind == "extension"]
        twins = f"f.container IN ({listed(extensions)}) AND {self.rivals()}"
        return (
            "files f CROSS JOIN calls c ON c.file = f.id"
            f" WHERE f.module = x'{(method.module or b'').hex()}' AND (f.id = {method.file} OR {twins})"
        )

    def form_helpers(self) -> str:
        """Common modules build parts of any form, and an object's own modules may do so for its forms."""
        namesakes = f"SELECT id >> {SYMBOL_BITS} FROM symbols WHERE key = x'{self.name.hex()}' AND kind = {Kind.METHOD}"
        helpers = f"f.title NOT LIKE '%.%' OR f.owner = x'{self.method.owner.hex()}'"
        return f"({helpers}) AND f.id NOT IN ({namesakes})"

    def guess(self, call: Call) -> str | None:
        """Where a call on a value of unknown type may mean this method."""
        if not _may_mean(self.reader, call, self.method):
            return None
        is_rare = len(_exports(self.reader, self.name)) <= FEW_NAMESAKES
        if _is_shared(self.method) or (is_rare and _suits(call, self.method)):
            return "1"
        owner = f"x'{self.method.owner.hex()}'"
        return f"(f.owner = {owner} OR f.id IN (SELECT file FROM mentions WHERE object = {owner}))"

    def unshadowed(self, sites: list[Site]) -> list[Site]:
        """In ``Пользователи.Найти(…)`` the first word may be the caller's parameter and not the module."""
        parameter = re.compile(rf"[(,\s]{re.escape(self.method.title)}\s*[,)=]", re.IGNORECASE)
        entries = self.reader.entries_by_id({site.symbol for site in sites if site.file != self.method.file})
        shadowed = {entry.id for entry in entries if entry.kind == Kind.METHOD and parameter.search(entry.signature)}
        return [site._replace(probable=True) if site.symbol in shadowed else site for site in sites]


def is_global(reader: Reader, method: Entry) -> bool:
    if not method.export or method.module in _APPLICATION_MODULES:
        return bool(method.export)
    if method.module != method.owner:
        return False
    holders = reader.entries_in("f.owner = ? AND f.module IS NULL AND s.kind = ?", method.owner, Kind.OBJECT)
    return any("Global" in holder.directive.split() for holder in holders)


def _is_shared(method: Entry) -> bool:
    """Whether it is a common module's or a manager's, which code reaches by name and not through a value."""
    return "." not in method.title or method.title.endswith(f".{kinds.MANAGER_MODULE.russian}")


def _is_in_form(method: Entry) -> bool:
    return f".{kinds.FORM.russian}." in method.title or method.title.startswith(f"{kinds.COMMON_FORM.russian}.")


def _may_attach(call: Call, method: Entry) -> bool:
    """Another module can make a form's method, even a private one, the handler of its item, command or timer."""
    return call.how is not How.CALL and _is_in_form(method)


def _suits(call: Call, method: Entry) -> bool:
    """Far from a form, only a variable that is named like a form is taken to hold it."""
    return not _is_in_form(method) or call.doubt is Doubt.SOME_FORM


def _exports(reader: Reader, name: bytes) -> list[Entry]:
    return reader.entries(f"s.key = ? AND s.export LIMIT {FEW_NAMESAKES + 1}", name)


def _may_mean(reader: Reader, call: Call, method: Entry) -> bool:
    if call.how not in (How.CALL, How.CALLBACK) or fold(method.name) in vocabulary.PLATFORM_METHODS:
        return False
    if _is_shared(method) and call.doubt is not Doubt.SOME_MODULE and call.receiver != UNKNOWN:
        return False
    return reader.execute("SELECT 1 FROM files WHERE module = ?", (call.receiver,)).fetchone() is None


def callees(reader: Reader, method: Entry) -> list[Edge]:
    """In the order of the text. The platform's functions are left out."""
    edges = [Edge(Site(method.id, method.line, INTERCEPTS, False), entry) for entry in interceptors(reader, method)]
    stored = reader.execute("SELECT calls, lines, symbols FROM calls WHERE file = ?", (method.file,)).fetchone()
    resolved: dict[bytes, tuple[list[Entry], bool]] = {}
    for line, packed in call_table.calls_by(method.id & _NUMBER, *stored) if stored else ():
        call = Call.unpack(packed)
        if packed not in resolved:
            resolved[packed] = _targets(reader, call, method)
        targets, probable = resolved[packed]
        edges += [Edge(Site(method.id, line, call.how.label, probable), target) for target in targets]
    return edges


def _targets(reader: Reader, call: Call, caller: Entry) -> tuple[list[Entry], bool]:
    is_local = call.receiver in (BARE, SELF)
    found = reader.entries_in("f.module = ? AND s.key = ?", caller.module if is_local else call.receiver, call.name)
    if found:
        own = [entry for entry in found if entry.container == caller.container]
        return own or found, call.doubt is Doubt.PROBABLE
    exports = _exports(reader, call.name)
    if is_local:
        return [entry for entry in exports if call.receiver == BARE and is_global(reader, entry)], False
    likely = [entry for entry in exports if _suits(call, entry) or entry.owner == caller.owner]
    return [entry for entry in likely if len(exports) <= FEW_NAMESAKES and _may_mean(reader, call, entry)], True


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
            for symbol, edge in _steps(reader, method, forwards):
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


def _steps(reader: Reader, method: Entry, forwards: bool) -> Iterator[tuple[int, Edge]]:
    if forwards:
        return ((edge.method.id, edge) for edge in callees(reader, method))
    return ((site.symbol, Edge(site, method)) for site in callers(reader, method))


def _follow(edges: dict[int, Edge | None], symbol: int, backwards: bool = False) -> list[Edge]:
    way = []
    while edge := edges[symbol]:
        way.append(edge)
        symbol = edge.site.symbol if backwards else edge.method.id
    return way
