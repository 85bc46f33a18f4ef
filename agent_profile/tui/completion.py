"""What may follow ``/`` and ``@``."""

import contextlib
import heapq
import os
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from agent_profile.app.command import Command
from agent_profile.core.catalogue import current_language, t
from agent_profile.core.errors import UserError
from agent_profile.core.secret_files import is_secret
from agent_profile.host import paths
from agent_profile.host.paths import fold
from agent_profile.project.project import Project
from agent_profile.tui.keys import in_latin_layout
from agent_profile.tui.menu import Item, matching

if TYPE_CHECKING:
    from agent_profile.onec.schema.kinds import Kind

Value = TypeVar("Value")

_MOST = 60
_NAMES_SECONDS = 10
_FILES_WALKED = 5000
_MENTION = re.compile(r'(?<!\S)@(?:"([^"]*)|([^\s"]*))$')


@dataclass(frozen=True)
class Offer:
    """The value of an item replaces the line from column ``start`` to the cursor."""

    start: int
    items: list[Item]


def command_items(commands: Iterable[Command]) -> list[Item]:
    ordered = sorted(commands, key=lambda item: (item.section == "skills", item.name))
    return [
        Item(f"/{item.name} ", f"/{item.name}", f"{item.title} · {item.usage}".removesuffix(" · ")) for item in ordered
    ]


def for_command(line: str, commands: Mapping[str, Command]) -> Offer | None:
    if re.fullmatch(r"\.[а-я-]{2,}", line):  # The slash key types a full stop in the Russian layout.
        typed = f"/{in_latin_layout(line[1:])}"
        return Offer(0, [item for item in command_items(commands.values()) if item.label.startswith(typed)])
    if re.fullmatch(r"/[\w:.-]*", line):
        return Offer(0, matching(command_items(commands.values()), line[1:]))
    if (words := re.fullmatch(r"/(\S+) +([\w-]*)", line)) and (command := commands.get(fold(words[1]))):
        choices = [choice for choice in command.choices if choice.startswith(fold(words[2]))]
        return Offer(words.start(2), [Item(f"{choice} ", choice) for choice in choices])
    return None


def mention_at(line: str) -> tuple[int, str] | None:
    """Where the mention that ends this line starts, and what is typed of it."""
    found = _MENTION.search(line[-300:])
    return found and (len(line) - len(found[0]), found[1] or found[2] or "")


def mention(name: str, *, finished: bool = True) -> str:
    if " " in name:
        return f'@"{name}" ' if finished else f'@"{name}'
    return f"@{name} " if finished else f"@{name}"


def full_name(kind_russian: str, kind_english: str, name: str) -> str:
    return f"{kind_russian if current_language() == 'ru' else kind_english}.{name}"


def likely_kinds() -> list["Kind"]:
    """Of a catalog and a picture with one name, the catalog is meant."""
    from agent_profile.onec.schema import kinds

    first = kinds.ROOT_KINDS.index(kinds.CATALOG)
    return list(dict.fromkeys([*kinds.ROOT_KINDS[first:], kinds.COMMON_MODULE, *kinds.ROOT_KINDS]))


class Mentions:
    """Reads the disk, so it runs in a thread."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._known: tuple[float, list[tuple[str, Item]]] | None = None

    def complete(self, typed: str) -> list[Item]:
        typed = typed.replace("\\", "/")
        items = list(self._in_folder(typed))
        if "/" not in typed:
            with contextlib.suppress(UserError, OSError):
                items += self._of_kind(typed) if "." in typed else self._kinds(typed)
                items += self._anywhere(typed) if typed else []
        return list({item.value: item for item in items}.values())[:_MOST]

    def _in_folder(self, typed: str) -> Iterator[Item]:
        folder, slash, start = typed.rpartition("/")
        try:
            place = paths.resolve(self._project.root, folder + slash)
            entries = {entry.name: entry.is_dir() for entry in os.scandir(place)}
        except (OSError, ValueError):
            return
        visible = (name for name in entries if start.startswith(".") or not name.startswith("."))
        for name in _best(((fold(name), name) for name in visible), start):
            path = f"{folder}{slash}{name}"
            if entries[name]:
                yield Item(mention(f"{path}/", finished=False), f"{name}/")
            elif not is_secret(place / name):
                yield Item(mention(path), name)

    def _kinds(self, typed: str) -> list[Item]:

        scope, items = self._project.workspace.snapshot().scope(), []
        for kind in likely_kinds():
            spellings = (kind.russian, kind.english) if current_language() == "ru" else (kind.english, kind.russian)
            name = next((name for name in spellings if fold(name).startswith(fold(typed))), "")
            if name and (count := len(scope.names(kind))):
                items.append(Item(f"@{name}.", f"{name}.", t("tui.objects", count=count)))
        return items

    def _of_kind(self, typed: str) -> list[Item]:
        from agent_profile.onec.schema import kinds

        owner, _, start = typed.rpartition(".")
        scope = self._project.workspace.snapshot().scope()
        if "." not in owner and (kind := kinds.find(owner)):
            names = _best(((fold(name), name) for name in scope.names(kind)), start)
            return [Item(mention(f"{owner}.{name}"), f"{owner}.{name}") for name in names]
        parts = {part.name: part for part in found.children()} if (found := scope.find(owner)) else {}
        names = _best(((fold(name), name) for name in parts), start)
        return [
            Item(mention(f"{owner}.{name}"), name, str(parts[name].type) or parts[name].kind.russian) for name in names
        ]

    def _anywhere(self, typed: str) -> list[Item]:
        if self._known is None or time.monotonic() - self._known[0] > _NAMES_SECONDS:
            self._known = (time.monotonic(), list(self._everything()))
        known = self._known[1]
        return [known[number][1] for number in _best(((key, n) for n, (key, _) in enumerate(known)), typed)]

    def _everything(self) -> Iterator[tuple[str, Item]]:
        """Objects, and the files outside the dumps: those inside are reached by object or by folder."""
        from agent_profile.onec.schema import kinds

        root, workspace = self._project.root, self._project.workspace.snapshot()
        scope = workspace.scope()
        for kind in likely_kinds():
            for name in scope.names(kind):
                label = full_name(kind.russian, kind.english, name)
                yield fold(name), Item(f"@{label} ", label)
        dumped = {container.path / kind.folder for container in workspace.containers for kind in kinds.ROOT_KINDS}
        seen = 0
        for folder, folders, files in os.walk(root):
            place = root / folder
            folders[:] = [
                name for name in folders if name[0] != "." and name != "node_modules" and place / name not in dumped
            ]
            for name in files:
                if not is_secret(place / name):
                    path = paths.relative(place / name, root)
                    yield fold(name), Item(mention(path), path)
            if (seen := seen + len(files) + 1) > _FILES_WALKED:
                return


def _best(keyed: Iterable[tuple[str, Value]], typed: str) -> list[Value]:
    """Names that start with what is typed, then those that hold it; the shorter first."""
    wanted = fold(typed)
    found = (pair for pair in keyed if wanted in pair[0])
    best = heapq.nsmallest(
        _MOST, found, lambda pair: (not pair[0].startswith(wanted), wanted and len(pair[0]), pair[0])
    )
    return [value for _, value in best]
