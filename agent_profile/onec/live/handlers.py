"""What a service's handler takes from a request and whether it writes, read from its code and what that calls."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from agent_profile.host.paths import fold
from agent_profile.host.text import text_of
from agent_profile.onec.live.method_effects import MethodEffects, Writes, effects_of
from agent_profile.onec.metadata.containers import Container
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.semantic.bsl.model import ModuleModel
from agent_profile.onec.syntax.bsl.lexer import apply_change_markers
from agent_profile.onec.syntax.bsl.outline import Method, outline

MOST_METHODS = 400
_PARAMETER_DEPTH = 2
_CERTAIN_DEPTH = 2  # Further down, a write is often a library's branch that this handler never takes.

_Callee = tuple[tuple[Path, ...], str]
"""The layers of a module, and the folded name of a method."""


@dataclass
class Reading:
    """``evidence`` is where the strongest sign of writing stands."""

    writes: Writes = "no"
    evidence: str = ""
    parameters: dict[str, list[str]] = field(default_factory=lambda: {"query": [], "header": [], "body": []})
    reads_body: bool = False

    def note(self, writes: Writes, evidence: str) -> None:
        if self.writes == "no" or (self.writes, writes) == ("maybe", "yes"):
            self.writes, self.evidence = writes, evidence

    def add(self, effects: MethodEffects, method: str, depth: int) -> None:
        """``depth`` is the number of calls between the handler and the method."""
        if depth <= _PARAMETER_DEPTH:
            self.reads_body |= effects.reads_body
            for part, name in effects.parameters:
                if name not in self.parameters[part]:
                    self.parameters[part].append(name)
        for sign, spelled in effects.signs:
            self.note(sign if depth <= _CERTAIN_DEPTH else "maybe", f"{method}: {spelled}")


class _Module:
    def __init__(self, data: bytes) -> None:
        self.text = apply_change_markers(text_of(data))
        self.effects: dict[int, MethodEffects] = {}
        """Of the methods that have been read, by where they start."""
        self.named: dict[str, list[Method]] = {}
        """Each method by its folded name, and an interceptor by that of its target too."""
        for method in outline(self.text):
            for name in {method.name, method.interceptor.target if method.interceptor else method.name}:
                self.named.setdefault(fold(name), []).append(method)


_Found = tuple[Path, _Module, Method]


class Reader:
    """Follows every call that the semantic model resolves, and the extensions' interceptors of what it reaches."""

    def __init__(self, workspace: Workspace, container: Container) -> None:
        self._workspace = workspace.snapshot()
        self._scope = self._workspace.scope(container)
        self._modules: dict[Path, _Module | None] = {}
        self._layers: dict[Path, tuple[Path, ...]] = {}

    def find(self, modules: tuple[Path, ...], name: str) -> list[_Found]:
        layers = ((path, self._module(path)) for path in modules)
        return [
            (path, module, method) for path, module in layers if module for method in module.named.get(fold(name), ())
        ]

    def read(self, modules: tuple[Path, ...], handler: str) -> Reading:
        """``modules`` are the layers of the service's module. It stops where nothing further can change the answer."""
        reading = Reading()
        for depth, level in enumerate(self._levels(modules, handler)):
            for name, found in level:
                if not found:
                    reading.note("maybe", f"{name}?")
                for _, module, method in found:
                    reading.add(module.effects[method.start], method.name, depth)
            if depth >= max(_CERTAIN_DEPTH, _PARAMETER_DEPTH) and reading.writes != "no":
                break
        return reading

    def digest(self, modules: tuple[Path, ...], handler: str) -> str:
        """Of all the code that the handler reaches."""
        digest = hashlib.sha256()
        for level in self._levels(modules, handler):
            for _, module, method in (method for _, found in level for method in found):
                digest.update(module.text[method.header_start : method.end].replace("\r", "").encode())
        return digest.hexdigest()

    def _levels(self, modules: tuple[Path, ...], handler: str) -> Iterator[list[tuple[str, list[_Found]]]]:
        """The handler, what it calls, what that calls. A name has no methods if it is absent or past the limit."""
        waiting: list[_Callee] = [(modules, handler)]
        seen, room = {(modules, fold(handler))}, MOST_METHODS
        while waiting and room:
            level = [(name, self.find(layers, name)) for layers, name in waiting[:room]]
            waiting, room = waiting[room:], room - len(level)
            methods = [method for _, found in level for method in found]
            self._analyse(methods)
            yield level
            symbols = (callee for _, module, method in methods for callee in module.effects[method.start].callees)
            callees = dict.fromkeys((self._layers_of(callee.module), callee.key) for callee in symbols)
            waiting += [callee for callee in callees if callee not in seen]
            seen.update(callees)
        if waiting:
            yield [(waiting[0][1], [])]

    def _analyse(self, found: list[_Found]) -> None:
        """The model reads a module once for all of its methods that are new here."""
        waiting: dict[tuple[Path, _Module], list[Method]] = {}
        for path, module, method in found:
            if method.start not in module.effects:
                waiting.setdefault((path, module), []).append(method)
        for (path, module), methods in waiting.items():
            sources = {module.text[method.start : method.end] for method in methods}
            model = ModuleModel(self._workspace, path, module.text, sources.__contains__)
            for method in methods:
                named = (routine for routine in model.tree.routines if routine.name)
                forms = [routine for routine in named if method.header_start <= routine.name_start < method.body_start]
                module.effects[method.start] = effects_of(model, forms)

    def _layers_of(self, path: Path) -> tuple[Path, ...]:
        """A module with its twins in the base and the extensions."""
        if path not in self._layers:
            location = self._workspace.locate(path)
            subject = self._scope.find(location.object.full_name) if location else None
            twins = [layer.module_path(location.module) for layer in subject.layers] if location and subject else []
            self._layers[path] = tuple(filter(None, twins)) if path in twins else (path,)
        return self._layers[path]

    def _module(self, path: Path) -> _Module | None:
        if path not in self._modules:
            data = self._workspace.files.read(path)
            self._modules[path] = _Module(data) if data else None
        return self._modules[path]
