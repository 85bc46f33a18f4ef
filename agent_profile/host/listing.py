"""Every file under a folder with its size and times, brought up to date folder by folder."""

import contextlib
import os
import re
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

# Caches and other programs' working state, which change by themselves and which nobody wants taken back.
_SKIPPED_FOLDERS = {".git", "node_modules", ".venv", "__pycache__", ".idea", ".metadata", "1Cv8Log", "1Cv8FTxt"}
_SKIPPED_FILES = re.compile(r"\.git|\.pi-1c-.*\.tmp|~\$.*|1[Cc]v8\w*\.(1CD|1CL|cgr|cfl|1CD\.cfl)")


class Stamp(NamedTuple):
    """``changed`` moves even when a program puts ``modified`` back. Windows has no such time."""

    size: int
    modified: int
    changed: int
    mode: int

    @classmethod
    def of(cls, status: os.stat_result) -> "Stamp":
        changed = 0 if sys.platform == "win32" else status.st_ctime_ns
        return cls(status.st_size, status.st_mtime_ns, changed, status.st_mode)


@dataclass
class Differences:
    """Names are from the root, with forward slashes. A file that is gone has the stamp None."""

    files: dict[str, Stamp | None] = field(default_factory=dict)
    new_folders: list[str] = field(default_factory=list)


class Listing:
    """Links are listed and never followed. A folder's name ends in a slash, and the root's is empty."""

    def __init__(self, root: Path, skipped: Path) -> None:
        self._root = os.path.join(root, "")
        self._skipped = str(skipped)
        self._entries: dict[str, dict[str, Stamp | None]] = {}  # None stands for a folder.

    @property
    def folders(self) -> list[str]:
        return list(self._entries)

    def look_at_all(self, found: Differences, on_folder: Callable[[], None]) -> None:
        self._look([""], found, on_folder, deep=True)

    def look_in(self, folder: str, found: Differences) -> None:
        if folder in self._entries:
            self._look([folder], found, lambda: None, deep=False)

    def look_at(self, paths: Iterable[Path], found: Differences) -> None:
        """Each path's whole folder is listed, since only a listing tells how Windows spells a name now."""
        nearest, whole = set(), []
        for path in paths:
            real = os.path.join(os.path.realpath(path.parent), path.name)
            name = real.removeprefix(self._root).replace(os.sep, "/") if real.startswith(self._root) else ""
            if name and f"{name}/" in self._entries:
                whole.append(f"{name}/")
            nearest.add(next((folder for folder in _parents(name) if folder in self._entries), ""))
        for folder in sorted(nearest):
            self.look_in(folder, found)
        self._look([folder for folder in whole if folder in self._entries], found, lambda: None, deep=True)

    def _look(self, waiting: list[str], found: Differences, on_folder: Callable[[], None], *, deep: bool) -> None:
        while waiting:
            on_folder()
            folder = waiting.pop()
            known, present = self._entries.get(folder, {}), self._read(folder)
            if present is None:
                continue
            if folder not in self._entries:
                found.new_folders.append(folder)
            self._entries[folder] = present
            if present != known:
                self._compare(folder, known, present, found)
            inner = (f"{folder}{name}/" for name, stamp in present.items() if stamp is None)
            waiting += [name for name in inner if deep or name not in self._entries]

    def _compare(
        self, folder: str, known: dict[str, Stamp | None], present: dict[str, Stamp | None], found: Differences
    ) -> None:
        for name, stamp in known.items():
            if stamp is None and present.get(name, "gone") is not None:
                self._compare(f"{folder}{name}/", self._entries.pop(f"{folder}{name}/", {}), {}, found)
            elif stamp is not None and present.get(name) is None:
                found.files[folder + name] = None
        for name, stamp in present.items():
            if stamp is not None and stamp != known.get(name):
                found.files[folder + name] = stamp

    def _read(self, folder: str) -> dict[str, Stamp | None] | None:
        """None if the folder cannot be listed. On Windows the listing itself carries the stamps."""
        entries: dict[str, Stamp | None] = {}
        try:
            with os.scandir(self._root + folder) as listed:
                for entry in listed:
                    if entry.is_dir(follow_symlinks=False):
                        if self._is_walked(entry):
                            entries[entry.name] = None
                    elif not _SKIPPED_FILES.fullmatch(entry.name):
                        with contextlib.suppress(FileNotFoundError):
                            entries[entry.name] = Stamp.of(entry.stat(follow_symlinks=False))
        except OSError:
            return None
        return entries

    def _is_walked(self, entry: os.DirEntry[str]) -> bool:
        if sys.platform == "win32":
            is_junction = entry.stat(follow_symlinks=False).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT
            if is_junction or os.path.normpath(entry.path) == self._skipped:
                return False
        return entry.name not in _SKIPPED_FOLDERS and entry.path != self._skipped


def _parents(name: str) -> Iterator[str]:
    while "/" in name:
        name = name.rpartition("/")[0]
        yield f"{name}/"
