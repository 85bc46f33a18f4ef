"""The metadata as a tree whose branches are read only when they are opened."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from agent_profile.core.catalogue import current_language, t
from agent_profile.host.paths import fold
from agent_profile.onec.metadata.containers import Container
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.kinds import Kind
from agent_profile.tui.completion import full_name, likely_kinds

_MOST_FOUND = 500
# As in the Designer, what comes before constants lies under «Общие».
_COMMON = {*kinds.ROOT_KINDS[: kinds.ROOT_KINDS.index(kinds.CONSTANT)], kinds.COMMON_FORM}
_WORD_START = re.compile(r"(?<=[^\W\d])(?=[А-ЯA-Z][а-яa-z])|(?<=[а-я])(?=[A-Z])")


@dataclass(eq=False)
class Node:
    """``name`` is what a mention says; a node with a ``file`` opens in the viewer. ``load`` may be slow."""

    label: str
    hint: str = ""
    name: str = ""
    file: Path | None = None
    load: Callable[[], list["Node"]] | None = None
    children: list["Node"] = field(default_factory=list)
    opened: bool = False

    def open(self) -> None:
        """Reads again each time, so that folding and unfolding shows what changed."""
        if self.load:
            self.children, self.opened = self.load(), True


def visible(nodes: Sequence[Node], depth: int = 0) -> Iterator[tuple[int, Node]]:
    for node in nodes:
        yield depth, node
        if node.opened:
            yield from visible(node.children, depth + 1)


def roots(workspace: Workspace) -> list[Node]:
    nodes = [
        _object(container.root)
        if container.is_external
        else Node(container.name, t("tui.extension") if container.kind == "extension" else container.version)
        for container in workspace.containers
    ]
    for node, container in zip(nodes, workspace.containers, strict=True):
        node.load = node.load or partial(_branches, container)
    if nodes:
        nodes[0].open()
    return nodes


def found(workspace: Workspace, query: str) -> list[Node]:
    """Objects of every container whose names hold all the words."""
    words = fold(query).replace(".", " ").split()
    hits = [
        (not fold(name).startswith(words[-1]), len(name), name, kind, container)
        for container in (workspace.snapshot().containers if words else ())
        for kind in likely_kinds()
        for name in container.names(kind)
        if words[-1] in fold(name) and all(word in fold(f"{kind.russian} {kind.english} {name}") for word in words[:-1])
    ]
    nodes = []
    for *_, name, kind, container in sorted(hits, key=lambda hit: hit[:3])[:_MOST_FOUND]:
        nodes.append(_listed(container, kind, name))
        nodes[-1].hint = " ".join(
            [_word(kind.russian, kind.english), "" if container.kind == "main" else container.name]
        )
    return nodes


def _word(russian: str, english: str) -> str:
    return russian if current_language() == "ru" else english


def _title(russian: str, english: str) -> str:
    """«ТабличныеЧасти» as «Табличные части»."""
    first, *rest = _WORD_START.split(_word(russian, english))
    joint = "-" if first in ("Бизнес", "Web", "HTTP", "WS", "XDTO") and current_language() == "ru" else " "
    return joint.join([first, *(word if word.isupper() else word.lower() for word in rest)])


def _branches(container: Container) -> list[Node]:
    nodes = {
        kind: Node(_title(kind.russian_plural, kind.plural), str(count), load=partial(_objects, container, kind))
        for kind in kinds.ROOT_KINDS
        if (count := len(container.names(kind)))
    }
    common = [node for kind, node in nodes.items() if kind in _COMMON]
    applied = [node for kind, node in nodes.items() if kind not in _COMMON]
    return [*([Node(t("tui.common"), load=common.copy)] if common else []), *applied, *_modules(container.root)]


def _objects(container: Container, kind: Kind) -> list[Node]:
    return [_listed(container, kind, name) for name in sorted(container.names(kind), key=fold)]


def _listed(container: Container, kind: Kind, name: str) -> Node:
    def load() -> list[Node]:
        subject = container.get(kind, name)
        return _parts(subject) if subject else []

    return Node(name, name=full_name(kind.russian, kind.english, name), load=load)


def _object(subject: MetaObject) -> Node:
    name = _word(subject.russian_name, subject.full_name)
    if subject.parent and subject.kind not in (kinds.FORM, kinds.TEMPLATE, kinds.SUBSYSTEM):
        # Described in its owner's file, so looking inside costs nothing more.
        is_branch = subject.children() or subject.modules()
        return Node(subject.name, _type_of(subject), name, load=partial(_parts, subject) if is_branch else None)
    return Node(subject.name, name=name, load=partial(_parts, subject))


def _type_of(subject: MetaObject) -> str:
    return subject.type.render(english=current_language() == "en")


def _modules(subject: MetaObject) -> list[Node]:
    modules = {kinds.MODULE if kind is kinds.FORM_MODULE else kind: path for kind, path in subject.modules().items()}
    return [Node(_title(kind.russian, kind.english), file=path) for kind, path in modules.items()]


def _parts(subject: MetaObject) -> list[Node]:
    groups: dict[Kind, list[MetaObject]] = {}
    for part in subject.children():
        groups.setdefault(part.kind, []).append(part)
    nodes = _modules(subject)
    for kind, parts in groups.items():
        label = _title(kind.russian_plural, kind.plural)
        nodes.append(Node(label, str(len(parts)), load=partial(_each, parts)))
    if subject.kind is kinds.TABULAR_SECTION and list(groups) == [kinds.ATTRIBUTE]:
        return _each(groups[kinds.ATTRIBUTE])
    return nodes or [Node(subject.path.name, file=subject.path)]


def _each(parts: Sequence[MetaObject]) -> list[Node]:
    return [_object(part) for part in parts]
