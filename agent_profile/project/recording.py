"""Finds what a shell command changed in the project, so that it can be judged and undone like any edit.

A small project is listed before and after each command. In a large one a watcher names the folders to list.
"""

import asyncio
import contextlib
import itertools
import os
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

from agent_profile.host.snapshot import Outcome, Snapshot
from agent_profile.project.project import Project
from agent_profile.project.watching import Watch, Watching

WATCHED_FROM = 1000
"""Folders. Fewer are listed in less time than a watcher takes to answer."""
LONGEST_BURST = 32 if sys.platform == "win32" else 2000
"""Paths. The system drops notices without a word when its buffer is full, so after more than this all is listed."""
_PROBE_SECONDS = 10
_CHECKED_EVERY = 600

Progress = Callable[[int, int], None]


class _Stopped(Exception):
    pass


class Recording:
    """One for each project: ``project.shared(Recording)``. Hold ``turn`` from ``before`` until ``after``."""

    def __init__(self, project: Project) -> None:
        self.turn = asyncio.Lock()
        self._root = project.root
        self._watching = project.shared(Watching)
        self._snapshot = Snapshot(project.root)
        self._watch: Watch | None = None
        self._noted: set[Path] | None = None
        self._noting = threading.Lock()
        self._looking = threading.Lock()
        self._is_large: bool | None = None
        self._trusts_watcher = True
        self._checked_at: float | None = None
        self._in_command = False
        self._is_closed = False

    def prepare(self) -> None:
        """Do ahead of time, in a thread, what would keep a command waiting. Ends early when a command comes."""

        def stop_when_closed(done: int, total: int) -> None:
            if self._is_closed:
                raise _Stopped

        if not self._looking.acquire(blocking=False):
            return
        try:
            if self._in_command or self._is_closed or not self._needs_watcher():
                return
            self._catch_up(stop_when_closed)
            if time.monotonic() - (self._checked_at or 0) > _CHECKED_EVERY:
                self._checked_at = time.monotonic()
                self._check_watcher()
        except _Stopped:
            return
        finally:
            self._looking.release()

    def before(self, progress: Progress) -> None:
        """``progress`` may raise, to give up."""
        self._in_command = True
        try:
            while not self._looking.acquire(timeout=0.1):
                progress(0, 0)
            try:
                self._catch_up(progress)
            finally:
                self._looking.release()
        except BaseException:
            self._in_command = False
            raise

    def after(self) -> Outcome:
        with self._looking:
            try:
                self._list(lambda done, total: None)
                return self._snapshot.outcome()
            finally:
                self._in_command = False

    def close(self) -> None:
        self._is_closed = True
        with self._looking:
            if self._watch:
                self._watching.remove(self._watch)
            self._watch = None

    def _needs_watcher(self) -> bool:
        if self._is_large is None:
            self._is_large = next(itertools.islice(os.walk(self._root), WATCHED_FROM, None), None) is not None
        return self._is_large

    def _catch_up(self, progress: Progress) -> None:
        if self._watch is None and not self._is_closed and self._needs_watcher():
            self._watch = Watch(frozenset([self._root]), self._note)
            self._watching.add(self._watch)
        while self._watch and self._watching.is_starting:
            progress(0, 0)
            time.sleep(0.02)
        if self._watch and self._checked_at is None:
            self._trusts_watcher, self._checked_at = self._hears_a_probe(), time.monotonic()
        for _ in range(2):  # The second round takes in what the user saved during a long first one.
            started = time.monotonic()
            self._list(progress)
            self._snapshot.take_in(progress)
            if time.monotonic() - started < 0.5 or not (self._watch and self._trusts_watcher):
                break

    def _list(self, progress: Progress) -> None:
        is_told = self._watch is not None and self._trusts_watcher and self._watching.drain()
        with self._noting:
            noted, self._noted = self._noted, set()
        snapshot = self._snapshot
        if is_told and noted is not None:
            snapshot.listing.look_at(noted, snapshot.found)
            return
        try:
            snapshot.listing.look_at_all(snapshot.found, lambda: progress(0, 0))
        except BaseException:
            self._note(None)
            raise

    def _hears_a_probe(self) -> bool:
        """Some file systems, such as a Windows drive under WSL, accept a watcher and tell it nothing."""
        probe = self._root / f".pi-1c-{os.getpid():x}-000000.tmp"
        with self._noting:
            self._noted = set()
        with contextlib.suppress(OSError):
            probe.touch()
            probe.unlink()
        self._watching.drain(_PROBE_SECONDS)
        with self._noting:
            noted, self._noted = self._noted, None
        return noted is None or probe in noted

    def _check_watcher(self) -> None:
        """Network drives lose notices. A watcher that has missed one change is not relied on again."""
        snapshot = self._snapshot
        for folder in snapshot.listing.folders if self._trusts_watcher else ():
            if self._in_command or self._is_closed:
                break
            snapshot.listing.look_in(folder, snapshot.found)
        if snapshot.found.files and self._watching.drain():
            with self._noting:
                noted = self._noted
                changed = (self._root / name for name in snapshot.found.files)
                if noted is not None and any(noted.isdisjoint((path, *path.parents)) for path in changed):
                    self._trusts_watcher = False

    def _note(self, changed: set[Path] | None) -> None:
        with self._noting:
            if changed is None or self._noted is None or len(changed) > LONGEST_BURST:
                self._noted = None
            else:
                self._noted |= changed
