"""The calls that a module makes and the metadata that it names. ``spellings`` says why the code is reversed."""

import re
from collections.abc import Sequence
from itertools import accumulate, compress, repeat
from operator import getitem, itemgetter, sub
from typing import cast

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
_BEFORE_EQUALS = re.compile(r"=\s*+(\w++)(?!\.)")
_TAKES_NAMES = re.compile(rf"\(\s*+{backwards(vocabulary.TAKES_NAMES)}\b")
_METADATA = frozenset(f".{name[::-1]}" for name in vocabulary.METADATA)

_OBJECT_AND_MEMBER = re.compile(r"(\w++)(?:\.(\w++))?+(?:\.(\w++))?+")
_DOTTED_STRING = re.compile(r'"([а-яa-z\w]++(?:\.\w++)++)"')
_ARGUMENT_MARK = re.compile(r"[(),;]")
_NAME_STRING = re.compile(r'\s*+"([\w.]++)"\s*+(?=[,)]|\Z)')
_WORD = re.compile(r"\w++")
_LOOP_VARIABLE, _DECLARED_VARIABLES = re.compile(r"\s++\w++"), re.compile(r"\s[^;]*+")
_DECLARING = {
    "каждого": _LOOP_VARIABLE,
    "each": _LOOP_VARIABLE,
    "перем": _DECLARED_VARIABLES,
    "var": _DECLARED_VARIABLES,
}
_SET_ACTION = re.compile(r'\.(?:действие|action)\s*+=\s*+"(\w++)"')
_ATTACHABLE = re.compile(rf'"((?:{"|".join(vocabulary.ATTACHABLE)})\w++)"')
_ADD_HANDLER = re.compile(r"(?:добавитьобработчик|addhandler)\s[^,;]++,\s*+(?:([\w.]+)\.)?(\w++)")
_NAMES_HANDLER = re.compile(r"(?:процедура|имяметода|procedure|methodname)\s*+=\s*+\Z")
_NO_MODULES = frozenset((*keys.KIND_OF_WORD, *keys.KIND_OF_TYPE, *vocabulary.MAIN_ATTRIBUTES, *vocabulary.METADATA))
_LONGEST_CALL = 2000


def _use_of_manager(owner: str, member: str) -> How:
    if member in vocabulary.MAKES_RECORDS:
        return How.RECORD_SET
    return How.WRITE if member in vocabulary.SETS_CONSTANT and owner.startswith("constant.") else How.CODE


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
        self.variables = self._find_variables()
        self.callbacks: list[tuple[int, str, str]] = []
        self.counted, self.line = len(self.code), self.line_count

    def run(self) -> None:
        self._read_collections()
        self._read_named_arguments()
        self._read_calls()
        self._read_dotted_strings()
        self._read_handlers()
        for line, name, qualifier in self.callbacks:
            doubt = Doubt.VARIABLE if spellings.head(qualifier) in self.variables else Doubt.NONE
            call = call_table.pack(name, spellings.receiver(qualifier), How.CALLBACK, doubt)
            self.facts.calls.add(call, line, self.method_at[line])
        for first_line, string in self.masked.strings:
            for line, owner, member, how in mentions_in_text(string, first_line):
                self._mention(line, owner, member, how)

    def _find_variables(self) -> set[str]:
        """Every word that may be a variable or a parameter somewhere in the module. One too many does no harm."""
        assigned = " ".join(set(_BEFORE_EQUALS.findall(self.reversed)))[::-1]
        parameters = " ".join([method.parameter_text for method in self.methods]).lower()
        declared = [parameters]
        for keyword, names in _DECLARING.items():
            end = 0
            while (start := self.code.find(keyword, end)) >= 0:  # Several times quicker than a pattern's search.
                end = start + len(keyword)
                if found := names.match(self.code, end):
                    declared.append(found[0])
                    end = found.end()
        return {*assigned.split(), *_WORD.findall(" ".join(declared))}

    def _line_at(self, offset: int) -> int:
        if offset >= self.counted:
            self.line += self.code.count("\n", self.counted, offset)
        else:
            self.line -= self.code.count("\n", offset, self.counted)
        self.counted = offset
        return self.line

    def _mention(self, line: int, owner: str, member: str, how: How) -> None:
        self.facts.mentions.append((line, self.method_at[line], digest(owner), digest(member), how))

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
                member = names[2] or ""
                is_hidden = collection in self.variables
                self._mention(
                    line, owner, member, How.UNCONFIRMED_CODE if is_hidden else _use_of_manager(owner, member)
                )

    def _read_named_arguments(self) -> None:
        for found in _TAKES_NAMES.finditer(self.reversed):
            if call := spellings.CALL.match(self.reversed, found.start()):
                line = self._line_at(len(self.code) - found.start())
                self._read_names(*spellings.read(call[0]), line, call.start())

    def _read_calls(self) -> None:
        """Whole lists at a time, so that no line of Python runs for each call."""
        parts = spellings.CALL.split(self.reversed)
        meanings = list(map(self.known.__getitem__, parts[1::2]))
        on_variable = map(self.variables.__contains__, map(itemgetter(2), meanings))
        calls = cast(list[bytes], list(map(getitem, meanings, on_variable)))
        lines = list(accumulate(map(str.count, parts, repeat("\n")), sub, initial=self.line_count))[1:-1:2]
        lines = list(compress(lines, calls))
        table = self.facts.calls
        table.calls += filter(None, calls)
        table.lines += lines
        table.symbols += map(self.method_at.__getitem__, lines)

    def _read_names(self, name: str, qualifier: str | None, line: int, bracket: int) -> None:
        """A call that takes the name of a method or an object. ``bracket`` is in the reversed code."""
        start = len(self.code) - bracket
        first = _NAME_STRING.match(self.code, start)
        if name in vocabulary.CALLBACKS:
            arguments = self._arguments(start)
            for handler, module in zip(arguments[::3], arguments[1::3], strict=False):
                self._add_callback(handler, self.code[slice(*module)].strip())
        elif qualifier is None:
            return
        elif name in vocabulary.HANDLER_ARGUMENT:
            position = vocabulary.HANDLER_ARGUMENT[name]
            for handler in self._arguments(start)[position : position + 1]:
                self._add_callback(handler, "" if position else qualifier)
        elif name in vocabulary.KIND_OF_ARGUMENT and first:
            kind = vocabulary.KIND_OF_ARGUMENT[name]
            subject, dot, rest = first[1].partition(".")
            if kind != "commonmodule" or not dot:
                self._mention(line, f"{kind}.{subject}", rest, How.STRING)
        elif name in vocabulary.GETS_OWN_PART and first:
            owner = keys.managed_by(qualifier) if qualifier and qualifier not in vocabulary.SELF else self.owner
            if owner:
                self._mention(line, owner, first[1], How.STRING)
        elif name in vocabulary.MAKES_RECORDS and not qualifier:
            self._mention(line, self.owner, name, How.RECORD_SET)

    def _add_callback(self, argument: tuple[int, int], qualifier: str) -> None:
        if named := _NAME_STRING.match(self.code, *argument):
            self.callbacks.append((self._line_at(named.start(1)), named[1], qualifier))

    def _arguments(self, start: int) -> list[tuple[int, int]]:
        arguments, depth = [], 0
        for mark in _ARGUMENT_MARK.finditer(self.code, start, start + _LONGEST_CALL):
            sign = mark[0]
            if sign == "(":
                depth += 1
            elif depth and sign != ";":
                depth -= sign == ")"
            else:
                arguments.append((start, mark.start()))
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
