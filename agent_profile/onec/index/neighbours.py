"""The files in which a value of some object's type is likely to turn up, and those where a global name is hidden."""

from collections.abc import Collection

from agent_profile.onec.index import keys
from agent_profile.onec.index.facts import Kind
from agent_profile.onec.index.links import How
from agent_profile.onec.index.reader import Reader, listed
from agent_profile.onec.index.sources import Role
from agent_profile.onec.schema import kinds

_WITH_ATTRIBUTES = (f".{kinds.OBJECT_MODULE.russian}", f".{kinds.RECORD_SET_MODULE.russian}")


class Neighbours:
    """Of one top-level object, given by its key."""

    def __init__(self, reader: Reader, owner: str) -> None:
        self.reader = reader
        self.own = {file for (file,) in reader.execute("SELECT id FROM files WHERE owner = ?", (keys.digest(owner),))}
        self.naming: dict[int, set[int]] = {}
        """For each file that names the object, the numbers of the symbols that do."""
        self._typed: set[int] = set()
        spellings = [owner, keys.any_register(owner.partition(".")[2])] if "register." in owner else [owner]
        for key in map(keys.digest, spellings):
            for file, symbol, how in reader.execute("SELECT file, symbol, how FROM mentions WHERE object = ?", (key,)):
                self.naming.setdefault(file, set()).add(symbol)
                if how == How.TYPE:
                    self._typed.add(file)

    def among(self, files: Collection[int]) -> list[int]:
        """Nearest first: its own files, those that name it, those of objects with an attribute of its type."""
        holders = f"SELECT owner FROM files WHERE id IN ({listed(self._typed)})"
        of_holders = {file for (file,) in self.reader.execute(f"SELECT id FROM files WHERE owner IN ({holders})")}
        tiers = (self.own, self.naming, of_holders)
        return list(dict.fromkeys(file for tier in tiers for file in sorted(tier) if file in files))

    def is_near(self, file: int, symbol: int) -> bool:
        return file in self.own or symbol in self.naming.get(file, ())


def modules_hiding(reader: Reader, names: Collection[str]) -> set[int]:
    """Those of forms and objects with an attribute of one of these names, which code finds before anything global."""
    hiding = set()
    for name in names:
        parts = reader.entries("s.key = ? AND s.kind IN (?, ?)", keys.digest(name), Kind.MEMBER, Kind.FORM_MEMBER)
        for part in parts:
            query = "SELECT id, title FROM files WHERE owner = ? AND role = ?"
            for file, title in reader.execute(query, (part.owner, Role.MODULE)):
                if part.kind == Kind.MEMBER:
                    hides = title.endswith(_WITH_ATTRIBUTES)
                else:
                    hides = title == part.title and part.place == "Реквизит."
                if hides:
                    hiding.add(file)
    return hiding
