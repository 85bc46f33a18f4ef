"""What the sources publish: the routes of HTTP services and the operations of web services."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from agent_profile.host.paths import fold
from agent_profile.onec.live.handlers import Reader, Reading
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.kinds import Kind

PLACEHOLDER = re.compile(r"\{([^{}/]+)\}|\*$")
APPLY = "apply"


@dataclass(frozen=True)
class Endpoint:
    """A route, or with the verb ``SOAP`` an operation. Its code is read only when it is asked about."""

    source: MetaObject
    verb: str
    address: str
    handler: str
    declared: tuple[str, ...]
    modules: tuple[Path, ...]
    reader: Reader

    @property
    def name(self) -> str:
        return f"{self.verb} {self.address}"

    @cached_property
    def code(self) -> Reading:
        return self.reader.read(self.modules, self.handler)

    @cached_property
    def digest(self) -> str:
        """It changes when any code that the handler reaches does."""
        return self.reader.digest(self.modules, self.handler)

    @cached_property
    def place(self) -> tuple[Path, int] | None:
        """Where the handler is; None if the module lacks it."""
        return next(((path, method.line) for path, _, method in self.reader.find(self.modules, self.handler)), None)

    @property
    def has_dry_run(self) -> bool:
        return APPLY in self.code.parameters["body"]

    @property
    def writes(self) -> str:
        return "yes" if self.has_dry_run else self.code.writes


def routes(workspace: Workspace) -> list[Endpoint]:
    found = []
    for service, modules, reader in _services(workspace, kinds.HTTP_SERVICE):
        root = service.text("RootURL").strip("/")
        for template in service.url_templates:
            path = template.text("Template") or "/*"
            address = f"/hs/{root}/{path.removeprefix('/')}"
            declared = tuple(match[1] or "*" for match in PLACEHOLDER.finditer(path))
            for method in template.methods:
                verb = (method.text("HTTPMethod") or "GET").upper()
                found.append(Endpoint(method, verb, address, method.text("Handler"), declared, modules, reader))
    return found


def operations(workspace: Workspace) -> list[Endpoint]:
    found = []
    for service, modules, reader in _services(workspace, kinds.WEB_SERVICE):
        for operation in service.operations:
            address = f"/ws/{service.text('DescriptorFileName') or service.name}#{operation.name}"
            declared = tuple(parameter.name for parameter in operation.children())
            handler = operation.text("ProcedureName")
            found.append(Endpoint(operation, "SOAP", address, handler, declared, modules, reader))
    return found


def matching(endpoints: list[Endpoint], words: str) -> list[Endpoint]:
    """Those whose address, names, synonyms or comments have every word."""

    def text(one: Endpoint) -> str:
        parts = filter(None, (one.source, one.source.parent, one.source.top))
        return fold(" ".join([one.name, one.handler, *(f"{it.name} {it.synonym} {it.comment}" for it in parts)]))

    return [one for one in endpoints if all(word in text(one) for word in fold(words).split())]


def _services(workspace: Workspace, kind: Kind) -> Iterator[tuple[MetaObject, tuple[Path, ...], Reader]]:
    """Each service once, with what extensions add to it."""
    seen = set()
    for container in workspace.containers:
        if container.kind not in ("main", "extension") or not container.names(kind):
            continue
        reader, scope = Reader(workspace, container), workspace.scope(container)
        for own in container.objects(kind):
            service = scope.get(kind, own.name) or own
            if (first := service.layers[0].path) not in seen:
                seen.add(first)
                yield service, tuple(filter(None, (layer.module_path() for layer in service.layers))), reader
