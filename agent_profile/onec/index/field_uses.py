"""The uses of an attribute in code and queries. They depend on types, so they are found when asked for."""

import re
from collections.abc import Iterator

from agent_profile.host.paths import fold
from agent_profile.onec.index import keys, lexicons, vocabulary
from agent_profile.onec.index.links import How
from agent_profile.onec.index.masking import mask
from agent_profile.onec.index.reader import Reader, Site
from agent_profile.onec.index.sources import Role
from agent_profile.onec.index.store import SYMBOL_BITS
from agent_profile.onec.schema import kinds
from agent_profile.onec.syntax.bsl.lexer import Lines

_VIRTUAL_ENDINGS = (
    "остаток|начальныйостаток|конечныйостаток|оборот|приход|расход|balance|openingbalance|closingbalance|turnover"
    "|receipt|expense"
)
_BRACKETS = r"\((?:[^()]++|\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\))*+\)"
_SOURCE = re.compile(rf"\b(\w++)\.(\w++)(?:\.(\w++))?+(?:[\s|]*+{_BRACKETS})?+[\s|]++(?:как|as)\s++(\w++)")
_QUALIFIER = re.compile(r"([\w.\])]*)\.\Z")
_ITEMS = ("элементы", "items", "команды", "commands")
_OWN_DATA = (f".{kinds.OBJECT_MODULE.russian}", f".{kinds.RECORD_SET_MODULE.russian}")


class FieldUses:
    """Certain where the text says whose field it is; probable in the methods that have to do with its object."""

    def __init__(self, reader: Reader, owner: str, member: str) -> None:
        self.reader = reader
        self.owner = owner
        self.section, _, self.name = member.rpartition(".")
        ending = f"(?:{_VIRTUAL_ENDINGS})?(?:дт|кт|dr|cr)?" if "register." in owner else ""
        self.word = re.compile(rf"{re.escape(self.name)}(?<!\w{re.escape(self.name)}){ending}\b(?!\s*\()")

    def find(self, *, everywhere: bool) -> list[Site]:
        """``everywhere`` is for a name that no other object has."""
        owner = keys.digest(self.owner)
        related: dict[int, set[int]] = {}
        for key in (self.owner, keys.any_register(self.owner.partition(".")[2])):
            for file, symbol in self.reader.execute(
                "SELECT file, symbol FROM mentions WHERE object = ?", (keys.digest(key),)
            ):
                related.setdefault(file, set()).add(symbol)
        files = self.reader.execute(
            "SELECT id, path, role, owner, title FROM files WHERE role IN (?, ?, ?) ORDER BY id",
            (Role.MODULE, Role.FORM, Role.TEMPLATE),
        ).fetchall()
        with_word = lexicons.candidates(self.reader.database, self.reader.root, self.name) if everywhere else set()
        queries = self.reader.execute("SELECT file FROM mentions WHERE object = ? AND how = ?", (owner, How.QUERY))
        with_query = {file for (file,) in queries}
        sites: list[Site] = []
        for file, path, role, file_owner, title in files:
            is_own = file_owner == owner
            if role != Role.MODULE and file in with_query:
                text = self.reader.text(path).lower()
                sites += [Site(file << SYMBOL_BITS, *use) for use in self._in_query(text, 1, guess=False)]
            elif role == Role.MODULE and (is_own or file in related or file in with_word):
                methods = None if is_own or everywhere else related[file]
                sites += self._in_module(file, path, methods, title if is_own else "")
        return sites

    def _in_module(self, file: int, path: str, numbers: set[int] | None, own_title: str) -> Iterator[Site]:
        text = self.reader.text(path)
        lines = text.split("\n")
        methods = self.reader.entries_in("f.id = ?", file)
        if numbers is not None:
            methods = [method for method in methods if method.id - (file << SYMBOL_BITS) in numbers]
        for method in methods:
            body = fold("\n".join(lines[method.line - 1 : method.last_line]))
            if self.name not in body:
                continue
            masked = mask(body)
            is_parameter = bool(self.word.search(fold(method.signature)))
            uses = list(self._in_code(masked.code, method.line, own_title, is_parameter))
            for line, string in masked.strings:
                uses += self._in_query(string, method.line + line - 1, guess=True)
            yield from (Site(method.id, *use) for use in uses)

    def _in_code(
        self, code: str, first_line: int, own_title: str, is_parameter: bool
    ) -> Iterator[tuple[int, str, bool]]:
        lines = Lines(code)
        for found in self.word.finditer(code):
            start = found.start()
            line = first_line + lines.line(start) - 1
            before = _QUALIFIER.search(code, max(start - 200, 0), start)
            if before is None:
                if code[start - 1 : start] == '"':
                    yield line, How.STRING.label, True
                elif own_title.endswith(_OWN_DATA[0]) and not self.section and not is_parameter:
                    yield line, How.CODE.label, False
                continue
            qualifier = before[1]
            if qualifier.rpartition(".")[2] in _ITEMS or qualifier in keys.KIND_OF_WORD:
                continue
            root, _, section = qualifier.partition(".")
            selves = vocabulary.SELF if own_title.endswith(_OWN_DATA) else vocabulary.MAIN_ATTRIBUTES
            is_own = bool(own_title) and root in selves and not own_title.endswith(kinds.MANAGER_MODULE.russian)
            if not is_own or section == self.section:
                yield line, How.CODE.label, not is_own
            elif section:
                yield line, How.CODE.label, True

    def _in_query(self, text: str, first_line: int, *, guess: bool) -> Iterator[tuple[int, str, bool]]:
        uses = list(self.word.finditer(text))
        if not uses:
            return
        ours: set[str] = set()
        others: set[str] = set()
        for kind, name, part, alias in _SOURCE.findall(text):
            if kind in keys.KIND_OF_WORD:
                is_table = part == self.section or (not self.section and "register." in self.owner)
                (ours if f"{keys.KIND_OF_WORD[kind]}.{name}" == self.owner and is_table else others).add(alias)
        lines = Lines(text)
        for found in uses:
            before = _QUALIFIER.search(text, max(found.start() - 200, 0), found.start())
            alias = before[1] if before else ""
            line = first_line + lines.line(found.start()) - 1
            if alias in ours:
                yield line, How.QUERY.label, alias in others
            elif alias and alias not in others and alias not in keys.KIND_OF_WORD and (guess or "." in alias):
                yield line, How.QUERY.label, True
