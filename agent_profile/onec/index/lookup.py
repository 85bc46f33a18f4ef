"""From a name as somebody types it to the symbols that it means."""

import re
from functools import lru_cache

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.core.similar_names import closest
from agent_profile.host import paths
from agent_profile.host.paths import fold
from agent_profile.onec.index import keys, ranking
from agent_profile.onec.index.facts import Kind
from agent_profile.onec.index.reader import Entry, Reader
from agent_profile.onec.schema import kinds

MOST_CHOICES = 8
LONGEST_NAME = 1000

_IN_FILE = re.compile(r"(.+\.bsl):(?:(\d{1,9})|(\w+))", re.IGNORECASE)
PLACE = re.compile(r"(.+\.\w{3,6}):(\d{1,9}):(\d{1,9})")
"""``path:line:column``."""
_KIND_OF_WORD = keys.KIND_OF_WORD | keys.KIND_OF_TYPE


def find(reader: Reader, name: str) -> list[Entry]:
    """The best first. Kinds of parts may be left out, and ``Расширение Модуль.Метод`` names a container."""
    name = name.encode(errors="replace").decode().strip()
    if len(name) > LONGEST_NAME:
        return []
    if place := PLACE.fullmatch(name):
        return _at_place(reader, place)
    if in_file := _IN_FILE.fullmatch(name):
        return _in_file(reader, *in_file.groups())
    holder, words = _parse(name)
    found = _matching(reader, words) if words else []
    if holder:
        wanted = {number for number, container in reader.containers.items() if fold(container.name) == holder}
        found = [entry for entry in found if entry.container in wanted]
    # A form's items repeat the names of attributes and methods, and are seldom what is meant.
    found = [entry for entry in found if entry.kind != Kind.FORM_MEMBER] or found
    return sorted(found, key=lambda entry: (entry.adopted, entry.standing, entry.kind, entry.container, entry.path))


def require(reader: Reader, name: str, *wanted: int) -> list[Entry]:
    """One method or object, in all the containers that have it. Earlier kinds are preferred."""
    everything = find(reader, name)
    found = next(filter(None, ([entry for entry in everything if entry.kind == kind] for kind in wanted)), [])
    choices = list({fold(entry.full_name): entry.full_name for entry in found}.values())
    if len(choices) > 1:
        shown = ", ".join(choices[:MOST_CHOICES]) + (", …" if len(choices) > MOST_CHOICES else "")
        raise UserError(phrase("index.ambiguous", name=name, count=len(choices), choices=shown))
    if found:
        return found
    if everything:
        key = "index.not_a_method" if wanted == (Kind.METHOD,) else "index.not_an_object"
        raise UserError(phrase(key, name=everything[0].full_name))
    raise not_found(reader, name)


def standard_attribute(reader: Reader, name: str) -> tuple[str, frozenset[str]] | None:
    """These have no symbols. Gives the folded English full name, and the attribute's own name in both scripts."""
    if any(entry.kind != Kind.FORM_MEMBER for entry in find(reader, name)):
        return None
    holder, _, last = name.strip().rpartition(".")
    subject = reader.workspace.find(holder) if holder else None
    for field in subject.standard_attributes if subject else ():
        spellings = frozenset([fold(field.english), fold(field.name)])
        if subject and fold(last) in spellings:
            return fold(f"{subject.full_name}.StandardAttribute.{field.english}"), spellings
    return None


def not_found(reader: Reader, name: str) -> UserError:
    if similar := suggestions(reader, name):
        return UserError(phrase("index.not_found_similar", name=name, similar=", ".join(similar)))
    return UserError(phrase("index.not_found", name=name[:LONGEST_NAME]))


def suggestions(reader: Reader, name: str, limit: int = 5) -> list[str]:
    """Near spellings in the place that was named, then the same name elsewhere, then near spellings anywhere."""
    _, words = _parse(name.encode(errors="replace").decode()[:LONGEST_NAME])
    if not words:
        return []
    last, typed = words[-1], name.partition("(")[0].rpartition(".")[2]
    found: list[Entry] = []
    if owner := _owner(words[:-1]):
        nearby = reader.entries_in("f.owner = ? AND s.kind != ?", keys.digest(owner), Kind.FORM_MEMBER)
        found = _closest(last, nearby, limit)
    elsewhere = [entry for entry in find(reader, last) if entry.kind != Kind.FORM_MEMBER]
    if len(words) == 2 and (kind := kinds.find(_KIND_OF_WORD.get(words[0], ""))):
        objects = reader.entries("s.kind = ? AND s.place = ?", Kind.OBJECT, f"{kind.russian}.")
        found = _closest(last, objects, limit) + found
        elsewhere = [entry for entry in elsewhere if entry.kind == Kind.OBJECT] or elsewhere
    if len(words) > 1 and len(elsewhere) > 1:
        by_name = {fold(entry.full_name): entry for entry in elsewhere}
        elsewhere = [by_name[similar] for similar in closest(".".join(words), by_name, limit)] + elsewhere
    found = found[: limit - min(2, len(elsewhere))] + elsewhere
    found = found or _closest(last, ranking.related(reader, typed), limit)
    if not found:  # A slip in a name of one or two words leaves no word to search by.
        query = "SELECT DISTINCT name FROM symbols WHERE kind != ? AND length(name) BETWEEN ? AND ?"
        rows = reader.execute(query, (Kind.FORM_MEMBER, len(last) - 2, len(last) + 2)) if len(last) < 20 else ()
        found = [entry for similar in closest(last, [row[0] for row in rows]) for entry in find(reader, similar)[:2]]
    return list(dict.fromkeys(entry.full_name for entry in found))[:limit]


def _closest(word: str, entries: list[Entry], limit: int) -> list[Entry]:
    names = closest(word, dict.fromkeys(entry.name for entry in entries), limit)
    entries = sorted(entries, key=lambda entry: entry.standing)
    return [entry for similar in names for entry in entries if entry.name == similar]


def _parse(name: str) -> tuple[str, list[str]]:
    *holder, dotted = re.sub(r"\s*\.\s*", ".", fold(name).partition("(")[0]).split() or [""]
    words = [word for word in dotted.lstrip("@").split(".") if word]
    if len(words) > 2 and words[0] in ("метаданные", "metadata"):
        del words[0]
    return " ".join(holder), words


def _at_place(reader: Reader, place: re.Match[str]) -> list[Entry]:
    from agent_profile.onec.index.places import entries_at  # It brings the semantic model, which is slow to import.

    return entries_at(reader, place[1], int(place[2]), int(place[3]))


def _in_file(reader: Reader, typed: str, line: str | None, method: str | None) -> list[Entry]:
    path = paths.relative(paths.resolve(reader.root, typed), reader.root)
    if method:
        return reader.entries_in("f.path = ? AND s.key = ?", path, keys.digest(fold(method)))
    return reader.entries_in("f.path = ? AND ? BETWEEN s.line AND s.last_line", path, int(line or 0))


def _owner(qualifier: list[str]) -> str | None:
    if len(qualifier) > 1 and qualifier[0] in _KIND_OF_WORD:
        return f"{_KIND_OF_WORD[qualifier[0]]}.{qualifier[1]}"
    return f"commonmodule.{qualifier[0]}" if len(qualifier) == 1 else None


def _matching(reader: Reader, words: list[str]) -> list[Entry]:
    *qualifier, name = words
    key = keys.digest(name)
    if not qualifier:
        return reader.entries("s.key = ?", key)
    if len(qualifier) % 2 and len(qualifier) > 2 and kinds.find_module(qualifier[-1]) in kinds.SOLE_MODULES:
        # Either the platform's name of a module, Документ.X.Форма.Y.Форма, or the kind of a part, Документ.X.Форма.Y.
        return _within(reader, qualifier, key) or _within(reader, qualifier[:-1], key)
    return _within(reader, qualifier, key)


def _within(reader: Reader, qualifier: list[str], key: bytes) -> list[Entry]:
    owner = _owner(qualifier)
    candidates = reader.entries_in("f.owner = ? AND s.key = ?", keys.digest(owner), key) if owner else []
    if len(qualifier) == 1:
        candidates = [entry for entry in candidates if entry.kind == Kind.METHOD]
    if not candidates and not (owner and len(qualifier) > 1) and not _is_common_module(reader, qualifier):
        candidates = reader.entries("s.key = ?", key)
    wanted = list(map(_canonical, qualifier))
    scored = [(gap, entry) for entry in candidates if (gap := _gap(wanted, entry)) is not None]
    if qualifier[0] in keys.KIND_OF_COLLECTION and len(qualifier) == 2:
        manager = keys.digest(keys.manager_module(owner or ""))
        scored = [pair for pair in scored if pair[1].module == manager] or scored
    least = min((gap for gap, _ in scored), default=0)
    if len(qualifier) == 1 and qualifier[0] in _KIND_OF_WORD and least:
        return []
    return [entry for gap, entry in scored if gap == least]


def _is_common_module(reader: Reader, qualifier: list[str]) -> bool:
    """``Пользователи.Метод`` is the common module's method or nothing, though there is such a catalog too."""
    if len(qualifier) > 1 or qualifier[0] in _KIND_OF_WORD:
        return False
    module = keys.digest(f"commonmodule.{qualifier[0]}")
    return reader.execute("SELECT 1 FROM files WHERE module = ?", (module,)).fetchone() is not None


def _gap(wanted: list[str], entry: Entry) -> int | None:
    """How many names on the way to the entry the typed words leave out; None if they lead elsewhere."""
    way = fold(entry.full_name).split(".")[:-1]
    if entry.kind == Kind.METHOD and len(way) == 1 and not kinds.find_module(way[0]):
        way.insert(0, "commonmodule")
    way = list(map(_canonical, way))
    remaining = iter(way)
    if not all(word in remaining for word in wanted):
        return None
    return sum(name not in wanted for name in way[1::2])


@lru_cache(maxsize=4096)
def _canonical(word: str) -> str:
    known = kinds.find(word) or kinds.find_module(word)
    return fold(known.english) if known else _KIND_OF_WORD.get(word, word)
