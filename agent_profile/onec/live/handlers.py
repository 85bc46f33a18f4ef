"""What a service's handler takes from a request and whether it writes, read from its code and what that calls."""

import hashlib
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from agent_profile.host.paths import fold
from agent_profile.host.text import text_of
from agent_profile.onec.metadata.containers import Container
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.schema import kinds
from agent_profile.onec.syntax.bsl.lexer import Tokens, apply_change_markers, string_value, tokenize
from agent_profile.onec.syntax.bsl.outline import Method, outline

Writes = Literal["no", "maybe", "yes"]

MOST_METHODS = 400
_PARAMETER_DEPTH = 2
_CERTAIN_DEPTH = 2  # Further down, a write is often a library's branch that this handler never takes.


def _names(text: str) -> frozenset[str]:
    return frozenset(fold(text).split())


_DATA_OBJECTS = _names("""
    СоздатьЭлемент CreateItem СоздатьГруппу CreateFolder СоздатьДокумент CreateDocument СоздатьУзел CreateNode
    СоздатьЗадачу CreateTask СоздатьБизнесПроцесс CreateBusinessProcess СоздатьСчет CreateAccount ПолучитьОбъект
    GetObject СоздатьНаборЗаписей CreateRecordSet СоздатьМенеджерЗаписи CreateRecordManager СоздатьМенеджерЗначения
    CreateValueManager СоздатьНабор CreateSet СоздатьПользователя CreateUser""")
_ALWAYS_WRITE = _names("""
    УстановитьПометкуУдаления SetDeletionMark УдалитьОбъекты DeleteObjects ЗарегистрироватьИзменения RecordChanges
    УдалитьРегистрациюИзменений DeleteChangeRecords ВыбратьИзменения SelectChanges ВыполнитьЗадачу ExecuteTask
    УдалитьДанныеИнформационнойБазы EraseInfoBaseData""")
_WRITE, _DELETE = _names("Записать Write"), _names("Удалить Delete")
_SET = _names("Установить Set")
_CONSTANTS = _names("Константы Constants")
_JOBS = _names("ФоновыеЗадания BackgroundJobs")
_EVAL = _names("Вычислить Eval ЗапуститьПриложение RunApp")
_MODULE_OBJECTS = _names("Обработки DataProcessors ВнешниеОбработки ExternalDataProcessors")
_LOOKUP = _names("Получить Get Свойство Property")
_JSON_READERS = _names("ПрочитатьJSON ReadJSON ПрочитатьЗначениеJSON ReadJSONValue")
_PARTS = {
    **dict.fromkeys(_names("ПараметрыЗапроса QueryOptions"), "query"),
    **dict.fromkeys(_names("Заголовки Headers"), "header"),
}
_BODY = _names("""ПолучитьТелоКакСтроку GetBodyAsString ПолучитьТелоКакПоток GetBodyAsStream
    ПолучитьТелоКакДвоичныеДанные GetBodyAsBinaryData""")
_OWN_BODY = _names("ТелоЗапроса RequestBody")
_NOT_FIELDS = _names("Количество Count Вставить Insert")


@dataclass
class Reading:
    """``evidence`` is where the strongest sign of writing stands. ``digest`` covers all the code that was read."""

    writes: Writes = "no"
    evidence: str = ""
    parameters: dict[str, list[str]] = field(default_factory=lambda: {"query": [], "header": [], "body": []})
    reads_body: bool = False
    digest: str = ""

    def note(self, writes: Writes, evidence: str) -> None:
        if self.writes == "no" or (self.writes, writes) == ("maybe", "yes"):
            self.writes, self.evidence = writes, evidence


class _Module:
    def __init__(self, data: bytes) -> None:
        self.text = apply_change_markers(text_of(data))
        self.methods = outline(self.text)
        self._bodies: dict[int, _Body] = {}

    @cached_property
    def _by_name(self) -> dict[str, list[Method]]:
        found: dict[str, list[Method]] = {}
        for method in self.methods:
            for name in {method.name, method.interceptor.target if method.interceptor else method.name}:
                found.setdefault(fold(name), []).append(method)
        return found

    def named(self, name: str) -> list[Method]:
        """The method, or an extension's interceptors of it."""
        return self._by_name.get(fold(name), [])

    def body(self, method: Method) -> "_Body":
        if method.start not in self._bodies:
            self._bodies[method.start] = _Body(tokenize(self.text, method.body_start, method.body_end), method)
        return self._bodies[method.start]


class _Body:
    def __init__(self, tokens: Tokens, method: Method) -> None:
        self._parameters = [fold(parameter.name) for parameter in method.parameters]
        self.kinds, self.texts = tokens.kinds, tokens.texts
        self.words = [fold(text) for text in tokens.texts]

    def word(self, index: int) -> str:
        return self.words[index] if 0 <= index < len(self.words) else ""

    @cached_property
    def assigned(self) -> dict[str, list[str]]:
        """For each parameter and variable, the words of all that is assigned to it."""
        found: dict[str, list[str]] = {name: [] for name in self._parameters}
        target: list[str] = []
        for index, word in enumerate(self.words):
            if self.word(index + 1) == "=" and (index == 0 or self.kinds[index - 1] in _STATEMENT_STARTS):
                target = found.setdefault(word, [])
            elif word == ";":
                target = []
            elif word != "=":
                target.append(word)
        return found

    @cached_property
    def calls(self) -> list[tuple[int, list[str]]]:
        """Each call's position and dotted names. An empty first name stands for an expression."""
        found = []
        for index, kind in enumerate(self.kinds):
            is_name = kind == "name" or self.word(index - 1) == "."  # After a dot, Выполнить is no keyword.
            if not is_name or self.word(index + 1) != "(" or self.kinds[index - 1] == "New":
                continue
            chain, start = [self.words[index]], index
            while self.word(start - 1) == "." and chain[0]:
                start -= 2
                chain.insert(0, self.word(start) if self.kinds[start] == "name" else "")
            found.append((index, chain))
        return found

    def sign(self, index: int, chain: list[str]) -> Writes:
        name, origin = chain[-1], self.assigned.get(chain[0], []) if len(chain) > 1 else []
        is_data = bool(_DATA_OBJECTS.intersection(origin)) or self.word(index - 4) in _DATA_OBJECTS
        if name in _ALWAYS_WRITE or (name in _SET and chain[0] in _CONSTANTS):
            return "yes"
        if len(chain) == 1:
            return "maybe" if name in _EVAL else "no"
        if is_data and (name in _WRITE or (name in _DELETE and self.word(index + 2) == ")")):
            return "yes"
        if name in _WRITE:
            # Whatever a constructor makes is a file or a stream, never an object of the base.
            return "no" if origin[:1] in (["новый"], ["new"]) and len(chain) == 2 else "maybe"
        if name in _SET and _CONSTANTS.intersection(self.words):
            return "maybe" if not chain[0] or _CONSTANTS.intersection(origin) else "no"
        if name in _DELETE and self.word(index + 2) == ")":
            return "maybe"
        unseen = (chain[0] in _JOBS and name in ("выполнить", "execute")) or _MODULE_OBJECTS.intersection(origin)
        return "maybe" if unseen or (chain[0] in _MODULE_OBJECTS and name in ("создать", "create")) else "no"

    def parameters(self) -> Iterator[tuple[str, str]]:
        parts = dict(_PARTS) | dict.fromkeys(_OWN_BODY, "body")
        for variable, origin in self.assigned.items():
            if origin and origin[-1] in _PARTS:
                parts[variable] = _PARTS[origin[-1]]
            elif origin and origin[0] in _JSON_READERS:
                parts[variable] = "body"
        for index, word in enumerate(self.words):
            part, after, member = parts.get(word), self.word(index + 1), self.word(index + 2)
            key = index + 2 if after == "[" else index + 4 if after == "." and member in _LOOKUP else 0
            sets_header = part == "header" and after == "[" and self.word(key + 2) == "="
            if part and key and self.word(key).startswith('"') and not sets_header:
                yield part, string_value(self.texts[key])
            elif part == "body" and after == "." and not key and member not in _NOT_FIELDS:
                yield part, self.texts[index + 2]


_STATEMENT_STARTS = frozenset({";", "Then", "Else", "Do", "Try", "Except", "directive"})


class Reader:
    """Follows calls within a module, to common modules and to manager modules, extensions' interceptors included."""

    def __init__(self, workspace: Workspace, container: Container) -> None:
        self._workspace, self._scope = workspace, workspace.scope(container)
        self._modules: dict[Path, _Module | None] = {}
        self._owners: dict[tuple[str, ...], tuple[Path, ...] | None] = {}

    def find(self, modules: tuple[Path, ...], name: str) -> list[tuple[Path, _Module, Method]]:
        layers = ((path, self._module(path)) for path in modules)
        return [(path, module, method) for path, module in layers if module for method in module.named(name)]

    def read(self, modules: tuple[Path, ...], handler: str) -> Reading:
        """``modules`` are the layers of the service's module."""
        reading, digest = Reading(), hashlib.sha256()
        waiting, seen = deque([(modules, handler, 0)]), {(modules, fold(handler))}
        for _ in range(MOST_METHODS):
            if not waiting:
                break
            layers, name, depth = waiting.popleft()
            found = self.find(layers, name)
            if not found:
                reading.note("maybe", f"{name}?")
            for _path, module, method in found:
                digest.update(module.text[method.header_start : method.end].replace("\r", "").encode())
                for callee in self._visit(module.body(method), method.name, layers, depth, reading):
                    if callee not in seen:
                        seen.add(callee)
                        waiting.append((*callee, depth + 1))
        if waiting:
            reading.note("maybe", f"{waiting[0][1]}…")
        reading.digest = digest.hexdigest()
        return reading

    def _visit(
        self, body: _Body, method: str, layers: tuple[Path, ...], depth: int, reading: Reading
    ) -> Iterator[tuple[tuple[Path, ...], str]]:
        if depth <= _PARAMETER_DEPTH:
            reading.reads_body |= not _BODY.isdisjoint(body.words)
            for part, name in body.parameters():
                if name not in reading.parameters[part]:
                    reading.parameters[part].append(name)
        for index, kind in enumerate(body.kinds):
            if kind == "Execute" and body.word(index - 1) != ".":
                reading.note("maybe", f"{method}: {body.texts[index]}")
        for index, chain in body.calls:
            spelled = "".join(body.texts[max(index - 2 * (len(chain) - 1), 0) : index + 1]).lstrip(")]")
            owner = layers if len(chain) == 1 else None if chain[0] in body.assigned else self._owner(chain[:-1])
            if owner and self.find(owner, chain[-1]):
                yield owner, chain[-1]
            elif (sign := body.sign(index, chain)) != "no":
                reading.note(sign if depth <= _CERTAIN_DEPTH else "maybe", f"{method}: {spelled}")
            elif len(chain) == 2 and (owner is not None or self._is_unknown_module(body, chain[0])):
                reading.note("maybe", f"{method}: {spelled}")

    def _is_unknown_module(self, body: _Body, name: str) -> bool:
        """A module fetched by its name at run time, or one of a base that is not among the sources."""
        if name in body.assigned:
            return bool({"общиймодуль", "commonmodule"}.intersection(body.assigned[name]))
        return not self._scope.complete

    def _owner(self, names: list[str]) -> tuple[Path, ...] | None:
        key = tuple(names)
        if key not in self._owners:
            kind = kinds.COMMON_MODULE if len(names) == 1 else kinds.find(names[0]) if len(names) == 2 else None
            found = self._scope.get(kind, names[-1]) if kind in kinds.ROOT_KINDS and kind and names[-1] else None
            wanted = kinds.MODULE if len(names) == 1 else kinds.MANAGER_MODULE
            paths = (layer.modules().get(wanted) for layer in found.layers) if found else None
            self._owners[key] = None if paths is None else tuple(filter(None, paths))
        return self._owners[key]

    def _module(self, path: Path) -> _Module | None:
        if path not in self._modules:
            data = self._workspace.files.read(path)
            self._modules[path] = _Module(data) if data else None
        return self._modules[path]
