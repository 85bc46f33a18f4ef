"""The calls that a module makes and the metadata that it names. ``spellings`` says why the code is reversed."""

import re
from collections.abc import Sequence
from itertools import accumulate, compress, count, repeat
from operator import itemgetter, sub

from agent_profile.onec.index import call_table, keys, spellings, vocabulary
from agent_profile.onec.index.facts import Facts
from agent_profile.onec.index.keys import digest
from agent_profile.onec.index.links import Doubt, How
from agent_profile.onec.index.masking import mask
from agent_profile.onec.index.spellings import Spellings, backwards
from agent_profile.onec.index.text_links import mentions_in_text
from agent_profile.onec.syntax.bsl.outline import Method

# These run over the reversed code.
_COLLECTION = re.compile(rf"\.({backwards([*keys.KIND_OF_COLLECTION, *keys.MOVEMENTS])})\b(\.\w*+)?+")
_ASSIGNED = re.compile(r"(?:\.\w++)?+\s*+=\s*+(\w++)(?!\.)")
_GOT_MODULE = re.compile(rf'\)\s*+"([\w.]++)"\s*+\(\s*+{backwards(vocabulary.GETS_MODULE)}')
_TAKES_NAMES = re.compile(rf"\(\s*+{backwards(vocabulary.TAKES_NAMES)}\b")
_METADATA = frozenset(f".{name[::-1]}" for name in vocabulary.METADATA)

_OBJECT_AND_MEMBER = re.compile(r"(\w++)(?:\.(\w++))?+(?:\.(\w++))?+")
_DOTTED_STRING = re.compile(r'"([а-яa-z\w]++(?:\.\w++)++)"')
_ARGUMENT_MARK = re.compile(r"[(),;]")
_NAME_STRING = re.compile(r'\s*+"([\w.]++)"\s*+(?=[,)]|\Z)')
_CALL_ON_RESULT = re.compile(r"[^)]*+\)\s*+\.")
_SET_ACTION = re.compile(r'\.(?:действие|action)\s*+=\s*+"(\w++)"')
_ATTACHABLE = re.compile(rf'"((?:{"|".join(vocabulary.ATTACHABLE)})\w++)"')
_ADD_HANDLER = re.compile(r"(?:добавитьобработчик|addhandler)\s[^,;]++,\s*+(?:([\w.]+)\.)?(\w++)")
_WRITES = re.compile(r"\.(?:записать|удалить\(\)|write|delete\(\))")
_NAMES_HANDLER = re.compile(r"(?:процедура|имяметода|procedure|methodname)\s*+=\s*+\Z")
_NO_MODULES = frozenset((*keys.KIND_OF_WORD, *keys.KIND_OF_TYPE, *vocabulary.MAIN_ATTRIBUTES, *vocabulary.METADATA))
_LONGEST_CALL = 2000


class Linker:
    """Adds one module's links to ``facts``, whose symbols 1, 2, … are the module's methods."""

    def __init__(self, facts: Facts, text: str, methods: Sequence[Method], module: str, known: Spellings) -> None:
        self.facts = facts
        self.methods = methods
        self.known = known
        self.owner = keys.owner_of(module)
        self.masked = mask(text)
        self.code = self.masked.code
        self.reversed = self.code[::-1]
        self.line_count = self.code.count("\n") + 1
        self.method_at = [0] * (self.line_count + 1)
        for number, method in enumerate(methods, 1):
            self.method_at[method.line : method.last_line + 1] = [number] * (method.last_line - method.line + 1)
        self.held: dict[str | None, dict[int, set[str]]] = {}
        """For a variable, the modules that each method puts into it."""
        self.callbacks: list[tuple[int, str, str]] = []
        self.counted, self.line = len(self.code), self.line_count

    def run(self) -> None:
        self._read_collections()
        self._read_named_arguments()
        self._read_calls()
        self._read_dotted_strings()
        self._read_handlers()
        for line, name, qualifier in self.callbacks:
            self._add_call(line, name, qualifier, How.CALLBACK)
        for first_line, string in self.masked.strings:
            for line, owner, member, how in mentions_in_text(string, first_line):
                self._mention(line, owner, member, how)

    def _line_at(self, offset: int) -> int:
        if offset >= self.counted:
            self.line += self.code.count("\n", self.counted, offset)
        else:
            self.line -= self.code.count("\n", offset, self.counted)
        self.counted = offset
        return self.line

    def _mention(self, line: int, owner: str, member: str, how: How) -> None:
        self.facts.mentions.append((line, self.method_at[line], digest(owner), digest(member), how))

    def _hold(self, position: int, line: int, module: str) -> None:
        """If the expression that reaches ``position`` of the reversed code is assigned, remember to what."""
        if assigned := _ASSIGNED.match(self.reversed, position):
            self.held.setdefault(assigned[1][::-1], {}).setdefault(self.method_at[line], set()).add(module)

    def _read_collections(self) -> None:
        for found in _COLLECTION.finditer(self.reversed):
            start = len(self.code) - found.start()
            collection, names = found[1][::-1], _OBJECT_AND_MEMBER.match(self.code, start)
            if not names:
                continue
            line = self._line_at(start)
            if collection in keys.MOVEMENTS:
                if found[2] not in _METADATA:
                    self._mention(line, keys.any_register(names[1]), "", How.WRITE)
                continue
            owner = f"{keys.KIND_OF_COLLECTION[collection]}.{names[1]}"
            if found[2] in _METADATA:
                self._mention(line, owner, names[3] or "", How.CODE)
            elif not found[2]:
                self._read_manager(owner, names[2] or "", line, found.end(), start)

    def _read_manager(self, owner: str, member: str, line: int, position: int, start: int) -> None:
        how = How.CODE
        if not member:
            self._hold(position, line, keys.manager_module(owner))
        elif member in vocabulary.MAKES_OBJECT:
            self._hold(position, line, keys.object_module(owner))
        elif member in vocabulary.MAKES_RECORDS:
            self._hold(position, line, keys.record_set_module(owner))
            how = self._record_set_use(line, start)
        elif member in vocabulary.SETS_CONSTANT and owner.startswith("constant."):
            how = How.WRITE
        self._mention(line, owner, member, how)

    def _record_set_use(self, line: int, start: int) -> How:
        write = _WRITES.search(self.code, start, start + 50 * _LONGEST_CALL)
        is_here = write and self.method_at[self._line_at(write.start())] == self.method_at[line]
        return How.WRITE if is_here else How.RECORD_SET

    def _read_named_arguments(self) -> None:
        for found in _TAKES_NAMES.finditer(self.reversed):
            if call := spellings.CALL.match(self.reversed, found.start()):
                line = self._line_at(len(self.code) - found.start())
                self._read_names(*spellings.read(call[0]), line, *call.span())

    def _read_calls(self) -> None:
        """Whole lists at a time: Python sees only the few calls whose meaning depends on where they stand."""
        parts = spellings.CALL.split(self.reversed)
        spelled = parts[1::2]
        meanings = list(map(self.known.__getitem__, spelled))
        calls = list(map(itemgetter(0), meanings))
        lines = list(accumulate(map(str.count, parts, repeat("\n")), sub, initial=self.line_count))[1:-1:2]
        is_held = map(self.held.__contains__, map(itemgetter(1), meanings)) if self.held else ()
        for number in compress(count(), is_held):
            name, qualifier = spellings.read(spelled[number])
            if qualifier == spellings.EXPRESSION:
                got = _GOT_MODULE.match("".join(parts[2 * number + 2 : 2 * number + 4]))
                if not got:
                    continue
                qualifier = got[1][::-1]
            self._add_call(lines[number], name, qualifier or "", How.CALL)
            calls[number] = b""
        lines = list(compress(lines, calls))
        table = self.facts.calls
        table.calls += filter(None, calls)
        table.lines += lines
        table.symbols += map(self.method_at.__getitem__, lines)

    def _add_call(self, line: int, name: str, qualifier: str, how: How) -> None:
        number = self.method_at[line]
        if modules := self.held.get(qualifier, {}).get(number):
            doubt = Doubt.NONE if len(modules) == 1 else Doubt.PROBABLE
            targets = [(digest(module), doubt) for module in modules]
        else:
            targets = [spellings.receiver(qualifier)]
        for receiver, doubt in targets:
            self.facts.calls.add(call_table.pack(name, receiver, how, doubt), line, number)

    def _read_names(self, name: str, qualifier: str | None, line: int, bracket: int, end: int) -> None:
        """A call that takes the name of a method or an object. ``bracket`` and ``end`` are in the reversed code."""
        start = len(self.code) - bracket
        first = _NAME_STRING.match(self.code, start)
        if name in vocabulary.CALLBACKS:
            arguments = self._arguments(start)
            for handler, module in zip(arguments[::3], arguments[1::3], strict=False):
                if named := _NAME_STRING.match(handler):
                    self.callbacks.append((line, named[1], module))
        elif qualifier is None:
            return
        elif name in vocabulary.HANDLER_ARGUMENT:
            position = vocabulary.HANDLER_ARGUMENT[name]
            if named := _NAME_STRING.match("".join(self._arguments(start)[position : position + 1])):
                self.callbacks.append((line, named[1], "" if position else qualifier))
        elif name in vocabulary.KIND_OF_ARGUMENT and first:
            self._read_named_object(vocabulary.KIND_OF_ARGUMENT[name], first[1], line, bracket, end)
        elif name in vocabulary.GETS_OWN_PART and first:
            owner = keys.managed_by(qualifier) if qualifier and qualifier not in vocabulary.SELF else self.owner
            if owner:
                self._mention(line, owner, first[1], How.STRING)
        elif name in vocabulary.GETS_FORM_OBJECT and first and first[1] in vocabulary.MAIN_ATTRIBUTES:
            self._hold(end, line, keys.object_module(self.owner))
        elif name in vocabulary.MAKES_RECORDS and not qualifier:
            self._mention(line, self.owner, name, self._record_set_use(line, start))

    def _read_named_object(self, kind: str, name: str, line: int, bracket: int, position: int) -> None:
        if kind == "commonmodule":
            self._hold(position, line, keys.module_named(name) or spellings.EXPRESSION)
            if _CALL_ON_RESULT.match(self.code, len(self.code) - bracket):
                self.held.setdefault(spellings.EXPRESSION, {})
            if "." in name:
                return
        first, _, rest = name.partition(".")
        self._mention(line, f"{kind}.{first}", rest, How.STRING)

    def _arguments(self, start: int) -> list[str]:
        arguments, depth = [], 0
        for mark in _ARGUMENT_MARK.finditer(self.code, start, start + _LONGEST_CALL):
            sign = mark[0]
            if sign == "(":
                depth += 1
            elif depth and sign != ";":
                depth -= sign == ")"
            else:
                arguments.append(self.code[start : mark.start()].strip())
                start = mark.end()
                if sign != ",":
                    break
        return arguments

    def _read_dotted_strings(self) -> None:
        """``"Модуль.Метод"`` as background jobs and update handlers take it."""
        for found in _DOTTED_STRING.finditer(self.code):
            qualifier, _, name = found[1].rpartition(".")
            if qualifier in _NO_MODULES:
                continue
            start, module = found.start(), keys.module_named(qualifier)
            if module and (taker := self._enclosing_call(start)) not in vocabulary.ONLY_QUOTES_NAME:
                runs = taker in vocabulary.RUNS_BY_NAME or _NAMES_HANDLER.search(self.code, max(start - 30, 0), start)
                call = call_table.pack(name, digest(module), How.BY_NAME, Doubt.NONE if runs else Doubt.PROBABLE)
                line = self._line_at(start)
                self.facts.calls.add(call, line, self.method_at[line])

    def _enclosing_call(self, offset: int) -> str:
        depth, start = 0, len(self.code) - offset
        for mark in _ARGUMENT_MARK.finditer(self.reversed, start, start + _LONGEST_CALL):
            depth += (mark[0] == ")") - (mark[0] == "(")
            if depth < 0 or mark[0] == ";":
                call = spellings.CALL.match(self.reversed, mark.start())
                return spellings.read(call[0])[0] if call else ""
        return ""

    def _read_handlers(self) -> None:
        for found in _SET_ACTION.finditer(self.code):
            self.callbacks.append((self._line_at(found.start()), found[1], ""))
        attached = {name for _, name, _ in self.callbacks}
        for found in _ATTACHABLE.finditer(self.code):
            if found[1] not in attached:
                line = self._line_at(found.start())
                call = call_table.pack(found[1], call_table.BARE, How.BY_NAME, Doubt.PROBABLE)
                self.facts.calls.add(call, line, self.method_at[line])
        if "добавитьобработчик" in self.code or "addhandler" in self.code:
            for found in _ADD_HANDLER.finditer(self.code):
                self.callbacks.append((self._line_at(found.start()), found[2], found[1] or ""))
