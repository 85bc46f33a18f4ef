"""Puts many files in place by renames, whole or not at all, for changes too large to checkpoint.

A journal in the profile lets the next process take back what a killed one left half done.
"""

import contextlib
import errno
import itertools
import os
import shutil
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from agent_profile.host.files import read_json, write_json
from agent_profile.host.formats import require_version
from agent_profile.host.locks import Busy, in_turn
from agent_profile.host.profile import project_state
from agent_profile.host.windows import patiently

FORMAT_VERSION = 1

Stamp = list[int] | None


@dataclass(frozen=True)
class Move:
    """``source`` is None for a file to remove."""

    target: Path
    source: Path | None


def apply_moves(moves: Sequence[Move], root: Path) -> None:
    """New files are first copied to the sources' disk, so that what follows is renames, which can be taken back."""
    if not moves:
        return
    journal = _journal(root)
    # Not mkdtemp: on Windows its folder is the owner's alone, and files moved out of it keep those permissions.
    staging = root / f".pi-1c-dump-{uuid.uuid4().hex[:8]}"
    with in_turn(journal):
        _settle(root)
        _note(journal, staging, [])
        try:
            staging.mkdir()
            for number, move in enumerate(moves):
                if move.source:
                    _copy(move.source, staging / f"new{number}", move.target)
            _note(journal, staging, [(str(it.target), _stamp(staging / f"new{at}")) for at, it in enumerate(moves)])
            for number, move in enumerate(moves):
                if move.target.exists():
                    _rename(move.target, staging / f"old{number}")
                if move.source:
                    _rename(staging / f"new{number}", move.target)
            _note(journal, staging, [])
        finally:
            _settle(root)
    _prune((move.target for move in moves if not move.source), root)


def recover_moves(root: Path) -> None:
    if _journal(root).exists():
        with contextlib.suppress(Busy), in_turn(_journal(root), wait=False):
            _settle(root)


def _journal(root: Path) -> Path:
    return project_state("checkpoints", root) / "moves.json"


def _note(journal: Path, staging: Path, to_take_back: Sequence[tuple[str, Stamp]]) -> None:
    write_json(journal, {"version": FORMAT_VERSION, "staging": staging.name, "files": to_take_back}, private=True)


def _settle(root: Path) -> None:
    """Safe to repeat. Should it fail, the staging folder stays, with the old files in it."""
    journal = _journal(root)
    if not (stored := read_json(journal)):
        return
    require_version(journal, stored.get("version"), FORMAT_VERSION)
    staging = root / stored["staging"]
    # Without the folder there is nothing to put back: the user has cleaned up with git.
    files = [(Path(name), stamp) for name, stamp in stored["files"]] if staging.is_dir() else []
    for number, (target, stamp) in reversed(list(enumerate(files))):
        new, old = staging / f"new{number}", staging / f"old{number}"
        # A file that somebody has edited since has another stamp, and stays.
        if stamp and not new.exists() and _stamp(target) == stamp:
            _rename(target, new)
        if old.exists() and not target.exists():
            _rename(old, target)
    _prune((target for target, _ in files), root)
    _note(journal, staging, [])
    shutil.rmtree(staging, ignore_errors=True)
    patiently(journal.unlink)


def _copy(source: Path, staged: Path, target: Path) -> None:
    try:
        shutil.copyfile(source, staged)
    except OSError as error:
        # Python names the file that it was reading, although it is the other disk that is full.
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise OSError(error.errno, error.strerror, str(target)) from error
        raise


def _stamp(path: Path) -> Stamp:
    return [(status := path.stat()).st_size, status.st_mtime_ns] if path.is_file() else None


def _rename(origin: Path, place: Path) -> None:
    place.parent.mkdir(parents=True, exist_ok=True)
    try:
        patiently(lambda: os.rename(origin, place))
    except OSError as error:
        # Not for a file that Windows holds open: it would be copied, and then stand in both places.
        if error.errno != errno.EXDEV:
            raise
        shutil.move(origin, place)


def _prune(files: Iterable[Path], root: Path) -> None:
    for folder in {file.parent for file in files}:
        with contextlib.suppress(OSError):
            for empty in itertools.takewhile(lambda path: path != root, (folder, *folder.parents)):
                os.rmdir(empty)
