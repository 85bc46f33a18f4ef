"""The bytes that a project's files had, so that they can be had again after a command has changed them.

What git has committed is not copied. A *source* says where a file's bytes are: ``git:ID`` is a blob,
``crlf:ID`` a blob with CRLF for each LF, as autocrlf checks it out, and ``own:ID`` a copy in the profile.
"""

import contextlib
import hashlib
import os
import time
import uuid
import zlib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from agent_profile.core.errors import UserError
from agent_profile.host.git import Git

_UNUSED_SECONDS = 24 * 3600


@dataclass(frozen=True, slots=True)
class Committed:
    """``untouched``: git's index vouches that the working file is the one that it checked out or added."""

    blob: str
    size: int
    untouched: bool


class FileCopies:
    def __init__(self, root: Path, folder: Path) -> None:
        self._git, self._folder = Git(root), folder

    def committed(self) -> dict[str, Committed]:
        """The files of HEAD by their names from the root. Git reads no working file for this."""
        try:
            tree = self._git.raw("ls-tree", "-r", "-l", "-z", "HEAD").split(b"\0")
            touched = set(self._git.raw("diff-index", "--name-only", "--relative", "-z", "HEAD").split(b"\0"))
            listed = self._git.raw("ls-files", "-v", "-z").split(b"\0")
        except UserError:  # No git, no repository or no commit yet.
            return {}
        watched = {line[2:] for line in listed if line.startswith(b"H")} - touched  # Not "assume unchanged".
        found = {}
        for line in tree:
            about, _, name = line.partition(b"\t")
            match about.split():
                case [_, b"blob", blob, size] if size.isdigit():
                    found[os.fsdecode(name)] = Committed(blob.decode(), int(size), name in watched)
        return found

    def keep(self, data: bytes, committed: Committed | None) -> str:
        """The source of these bytes, which are copied unless git gives them back exactly."""
        if committed and len(data) > committed.size:
            unix = data.replace(b"\r\n", b"\n")
            if _blob_id(unix) == committed.blob and len(data) == len(unix) + unix.count(b"\n"):
                return f"crlf:{committed.blob}"
        name = _blob_id(data)
        if committed and name == committed.blob:
            return f"git:{name}"
        if not (self._folder / name).exists():
            self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            scratch = self._folder / uuid.uuid4().hex
            scratch.write_bytes(zlib.compress(data, 1))
            os.replace(scratch, self._folder / name)
        return f"own:{name}"

    def read(self, sources: Collection[str]) -> dict[str, bytes]:
        """Those that are still there, and whole."""
        blobs = self._blobs({source.partition(":")[2] for source in sources if not source.startswith("own:")})
        found = {}
        for source in sources:
            kind, _, name = source.partition(":")
            data = self._own(name) if kind == "own" else blobs.get(name)
            if data is not None:
                found[source] = data.replace(b"\n", b"\r\n") if kind == "crlf" else data
        return found

    def stored(self) -> set[str]:
        return {f"own:{name}" for name in os.listdir(self._folder)} if self._folder.is_dir() else set()

    def drop(self, sources: Collection[str]) -> None:
        """Fresh copies stay: another session may be using them."""
        for source in sources:
            file = self._folder / source.removeprefix("own:")
            with contextlib.suppress(OSError):
                if time.time() - file.stat().st_mtime > _UNUSED_SECONDS:
                    file.unlink()

    def _own(self, name: str) -> bytes | None:
        with contextlib.suppress(OSError, zlib.error):
            data = zlib.decompress((self._folder / name).read_bytes())
            if _blob_id(data) == name:
                return data
        with contextlib.suppress(OSError):
            (self._folder / name).unlink()
        return None

    def _blobs(self, names: Collection[str]) -> dict[str, bytes]:
        try:
            blobs = self._git.blobs([*names])
        except UserError:
            return {}
        return {name: data for name, data in zip(names, blobs, strict=True) if data is not None}


def _blob_id(data: bytes) -> str:
    digest = hashlib.sha1(b"blob %d\0" % len(data), usedforsecurity=False)
    digest.update(data)
    return digest.hexdigest()
