"""The files of a dump with a digest of each, re-read only where size or time changed."""

import hashlib
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from agent_profile.host.paths import fold
from agent_profile.onec.metadata.discovery import ROOT_ENTRIES
from agent_profile.onec.metadata.walking import refuse_unreadable, walk_whole

DUMP_INFO = "ConfigDumpInfo.xml"
# A file written this recently may be written again within the same tick of a coarse clock.
_SETTLED_NS = 3 * 10**9


class Stamp(NamedTuple):
    size: int
    changed_ns: int
    digest: str


Fingerprint = Mapping[str, Stamp]
UNKNOWN = Stamp(-1, 0, "")


def is_dump_file(path: str) -> bool:
    """``path`` counts from the dump's folder, which may also hold a README, tests and so on."""
    parts = fold(path).split("/")
    shaped = parts[-1].endswith((".xml", ".bsl")) or "ext" in parts[:-1]
    foreign = parts[-1].startswith(".") or parts[-1] in ("thumbs.db", fold(DUMP_INFO))
    return parts[0] in ROOT_ENTRIES and shaped and not foreign


def dump_files(folder: Path) -> Iterator[str]:
    for parent, folders, names in walk_whole(folder):
        prefix = Path(parent).relative_to(folder).as_posix().removeprefix(".")
        if not prefix:
            folders[:] = [name for name in folders if fold(name) in ROOT_ENTRIES]
        yield from filter(is_dump_file, (f"{prefix}/{name}" if prefix else name for name in names))


def fingerprint(folder: Path, known: Fingerprint | None = None) -> dict[str, Stamp]:
    try:
        return {path: stamp_of(folder / path, known.get(path) if known else None) for path in dump_files(folder)}
    except OSError as error:
        refuse_unreadable(error)


def stamp_of(file: Path, known: Stamp | None = None) -> Stamp:
    """Line ends do not count: a checkout may have changed them all."""
    stat = file.stat()
    changed = max(stat.st_mtime_ns, stat.st_ctime_ns)
    if known and known[:2] == (stat.st_size, changed):
        return known
    with file.open("rb") as opened:
        if file.suffix.lower() in (".xml", ".bsl"):
            digest = text_digest(opened.read())
        else:
            digest = hashlib.file_digest(opened, "sha256").hexdigest()[:32]
    return Stamp(stat.st_size, changed if time.time_ns() - changed > _SETTLED_NS else 0, digest)


def text_digest(data: bytes) -> str:
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:32]


def digest_of(files: Fingerprint) -> str:
    return hashlib.sha256(repr(sorted((path, stamp.digest) for path, stamp in files.items())).encode()).hexdigest()


def differing(old: Fingerprint, new: Fingerprint) -> tuple[list[str], list[str]]:
    """The paths that are new or changed, and those that are gone."""
    changed = sorted(path for path, stamp in new.items() if old.get(path, UNKNOWN).digest != stamp.digest)
    return changed, sorted(old.keys() - new.keys())
