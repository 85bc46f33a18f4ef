"""One watcher for all who follow a project's files.

Linux limits the folders that a user may watch, and an ERP dump takes half of a usual allowance.
"""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from agent_profile.host.watcher import Watcher
from agent_profile.project.project import Project


@dataclass(frozen=True, eq=False)
class Watch:
    """``on_change`` is called in another thread. It gets None when any change until now may have been missed."""

    folders: frozenset[Path]
    on_change: Callable[[set[Path] | None], None]


class Watching:
    """One for each project: ``project.shared(Watching)``."""

    def __init__(self, project: Project) -> None:
        self._watches: tuple[Watch, ...] = ()
        self._watcher: Watcher | None = None
        self._lock = threading.Lock()

    def add(self, watch: Watch) -> None:
        with self._lock:
            self._watches += (watch,)
            if self._watcher and all(_is_under(folder, self._watcher.folders) for folder in watch.folders):
                watch.on_change(None)
                return
            self._close()
            wanted = {folder for known in self._watches for folder in known.folders}
            self._watcher = Watcher(
                [folder for folder in wanted if not _is_under(folder, wanted - {folder})], self._tell
            )

    def remove(self, watch: Watch) -> None:
        with self._lock:
            self._watches = tuple(known for known in self._watches if known is not watch)
            if not self._watches:
                self._close()

    @property
    def is_starting(self) -> bool:
        return (watcher := self._watcher) is not None and watcher.is_starting

    def drain(self, timeout: float = 2) -> bool:
        """Waits until every change made so far is reported. False if that cannot be promised."""
        return (watcher := self._watcher) is not None and watcher.drain(timeout)

    def _close(self) -> None:
        if watcher := self._watcher:
            self._watcher = None
            watcher.close()

    def _tell(self, changed: set[Path] | None) -> None:
        for watch in self._watches:
            if changed is None:
                watch.on_change(None)
            elif own := {path for path in changed if _is_under(path, watch.folders)}:
                watch.on_change(own)


def _is_under(path: Path, folders: Iterable[Path]) -> bool:
    return any(map(path.is_relative_to, folders))
