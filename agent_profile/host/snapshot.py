"""A project's files as they were at the last look, from which what a command changed is worked out."""

import contextlib
import json
import os
import shutil
import stat
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from agent_profile.core.changes import FileChange
from agent_profile.core.errors import UserError
from agent_profile.core.secret_files import is_secret
from agent_profile.host.file_copies import Committed, FileCopies
from agent_profile.host.files import write_atomic
from agent_profile.host.listing import Differences, Listing, Stamp
from agent_profile.host.profile import home, project_state

CACHE_VERSION = 1
LARGEST_FILE = 128 * 2**20
MOST_CHANGED_BYTES = 512 * 2**20
"""Of one command, old and new bytes together."""
MOST_OTHER_BYTES = 2 * 2**30
"""Of copies of files that are not sources."""
GIT_FROM_BYTES = 32 * 2**20
"""Less than this is quicker to copy than to ask git about."""
_SOURCES = (".xml", ".bsl", ".mdo", ".form", ".os", ".feature")
_CLOCK_STEP = 2 * 10**9
"""A file system's clock may be this coarse, so a file read so soon after a write can change and keep its stamp."""
_FORGOTTEN_SECONDS = 30 * 24 * 3600


@dataclass
class Outcome:
    """What changed between two looks. ``unsaved`` files changed too, but their bytes are not kept."""

    changes: list[FileChange] = field(default_factory=list)
    unsaved: list[Path] = field(default_factory=list)
    new_folders: list[Path] = field(default_factory=list)
    modes: dict[Path, int] = field(default_factory=dict)


class Snapshot:
    """For one thread at a time. ``on_step`` may raise to stop a look, and the next one goes on from there."""

    def __init__(self, root: Path) -> None:
        self.listing = Listing(root, home())
        self.found = Differences()  # Listed, and yet to be read.
        self._root = root
        self._folder = project_state("snapshots", root)
        self._copies = FileCopies(root, self._folder / "copies")
        self._kept: dict[str, tuple[Stamp, str]] = {}  # A file with no source has an empty one.
        self._recent: set[str] = set()
        self._other_bytes = 0
        self._is_cached = False

    def take_in(self, on_step: Callable[[int, int], None]) -> None:
        """Make the files as they are now the state to compare with."""
        waiting = self._waiting()
        size = sum(stamp.size for stamp in waiting.values() if stamp)
        committed = self._copies.committed() if size >= GIT_FROM_BYTES else {}
        cached = {} if self._is_cached else self._read_cache()
        stored = set() if self._is_cached else self._copies.stored()
        for number, (name, stamp) in enumerate(list(waiting.items())):
            on_step(number, len(waiting))
            commit, (cached_stamp, source) = committed.get(name), cached.get(name, (None, ""))
            is_there = source in stored or (commit is not None and source.endswith(commit.blob))
            if stamp and commit and _git_vouches(commit, stamp) and _may_be_kept(name, stamp):
                self._kept[name] = stamp, f"git:{commit.blob}"
            elif stamp and stamp == cached_stamp and is_there:
                self._kept[name] = stamp, source
            else:
                self._keep(name, stamp, commit)
            self.found.files.pop(name, None)
        self.found = Differences()
        if not self._is_cached:
            self._is_cached = True
            self._tidy(cached, stored, committed)

    def outcome(self) -> Outcome:
        """What differs from the state that was taken in, which it then replaces."""
        waiting = self._waiting()
        outcome = Outcome(new_folders=[self._root / name for name in self.found.new_folders])
        self.found = Differences()
        pairs, room = [], MOST_CHANGED_BYTES
        for name, stamp in sorted(waiting.items()):
            old_stamp, old_source = self._kept.get(name, (None, ""))
            size = sum(known.size for known in (stamp, old_stamp) if known)
            data = self._keep(name, stamp, _as_committed(old_stamp, old_source))
            new_source = self._kept.get(name, (None, ""))[1]
            is_same = new_source == old_source if old_source and new_source else stamp == old_stamp
            if is_same or self._is_own_output(name):
                continue
            if size > room or (old_stamp and not old_source) or (stamp and data is None):
                outcome.unsaved.append(self._root / name)
            else:
                room -= size
                pairs.append((self._root / name, old_stamp, old_source, data))
        old = self._copies.read({source for _, _, source, _ in pairs if source})
        for path, old_stamp, source, data in pairs:
            if source and source not in old:
                outcome.unsaved.append(path)
            elif old.get(source) != data:
                outcome.changes.append(FileChange(path, old.get(source), data))
                if old_stamp and data is None:
                    outcome.modes[path] = stat.S_IMODE(old_stamp.mode)
        return outcome

    def _waiting(self) -> dict[str, Stamp | None]:
        return {name: self._kept[name][0] for name in self._recent if name in self._kept} | self.found.files

    def _keep(self, name: str, stamp: Stamp | None, committed: Committed | None) -> bytes | None:
        self._recent.discard(name)
        if stamp is None:
            self._kept.pop(name, None)
            return None
        self._kept[name] = stamp, ""
        is_counted = not committed and not name.lower().endswith(_SOURCES) and not self._is_cached
        if not _may_be_kept(name, stamp) or (is_counted and self._other_bytes + stamp.size > MOST_OTHER_BYTES):
            return None
        self._other_bytes += stamp.size if is_counted else 0
        if abs(time.time_ns() - max(stamp.modified, stamp.changed)) < _CLOCK_STEP:
            self._recent.add(name)
        data = None
        with contextlib.suppress(OSError):  # It is locked or gone, or the profile is full: it will be named as unsaved.
            data = (self._root / name).read_bytes()
            self._kept[name] = stamp, self._copies.keep(data, committed)
        return data

    def _is_own_output(self, name: str) -> bool:
        """As in ``pi-1c -p … > answer.txt``, which grows after every command too."""
        with contextlib.suppress(OSError):
            status = os.stat(self._root / name)
            return any(os.path.samestat(status, os.fstat(stream)) for stream in (1, 2))
        return False

    def _read_cache(self) -> dict[str, tuple[Stamp, str]]:
        """It only saves reading files again, so one that cannot be used is passed over."""
        with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
            stored = json.loads((self._folder / "files.json").read_bytes())
            if stored["version"] == CACHE_VERSION:
                return {name: (Stamp(*stamp), str(source)) for name, stamp, source in stored["files"]}
        return {}

    def _tidy(
        self, cached: Mapping[str, tuple[Stamp, str]], stored: set[str], committed: Mapping[str, Committed]
    ) -> None:
        settled = {
            name: (stamp, source)
            for name, (stamp, source) in self._kept.items()
            if source and name not in self._recent and not _git_vouches(committed.get(name), stamp)
        }
        with contextlib.suppress(OSError, UserError):
            self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            os.utime(self._folder)
            if settled != cached:
                files = [(name, *kept) for name, kept in settled.items()]
                text = json.dumps({"version": CACHE_VERSION, "files": files}, ensure_ascii=False)
                write_atomic(self._folder / "files.json", text.encode(errors="surrogatepass"), private=True)
            self._copies.drop(stored - _sources(cached.values()) - _sources(self._kept.values()))
            for other in self._folder.parent.iterdir():
                if time.time() - other.stat().st_mtime > _FORGOTTEN_SECONDS:
                    shutil.rmtree(other, ignore_errors=True)


def _sources(kept: Iterable[tuple[Stamp, str]]) -> set[str]:
    return {source for _, source in kept}


def _git_vouches(commit: Committed | None, stamp: Stamp) -> bool:
    """Git changes only line ends, and only one way, so the same size means the same bytes."""
    return commit is not None and commit.untouched and commit.size == stamp.size


def _as_committed(stamp: Stamp | None, source: str) -> Committed | None:
    """So that a file which was only touched is not copied."""
    kind, _, blob = source.partition(":")
    if stamp is None or kind not in ("git", "crlf"):
        return None
    return Committed(blob, stamp.size if kind == "git" else 0, untouched=False)


def _may_be_kept(name: str, stamp: Stamp) -> bool:
    is_plain = stat.S_ISREG(stamp.mode) and stamp.size <= LARGEST_FILE
    return is_plain and (name.endswith(_SOURCES) or not is_secret(PurePosixPath(name)))
