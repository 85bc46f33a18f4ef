"""Brings a finished dump into the sources: whole or not at all, and never over uncommitted work.

A dump of a large configuration runs to gigabytes, so files are moved into place rather than checkpointed.
Everything that is replaced is in git, which is the way back.
"""

import unicodedata
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.git import Git
from agent_profile.host.moves import Move
from agent_profile.host.paths import relative
from agent_profile.onec.schema import kinds
from agent_profile.project.delivery.fingerprint import DUMP_INFO, Fingerprint, dump_files, is_dump_file

# Exactly as the platform spells them: a folder of one's own called "reports" or "tasks" is not the dump's.
_OWNED = frozenset({"Ext", *(kind.folder for kind in kinds.ROOT_KINDS)})


def refuse_uncommitted(folder: Path) -> None:
    if Git(folder).top() and folder.is_dir():
        _refuse([path for path in Git(folder).changed() if is_dump_file(relative(path, folder))], folder)
    else:
        _refuse([folder / name for name in dump_files(folder)], folder)


def plan_moves(
    dumped: Path, new: Fingerprint, folder: Path, old: Fingerprint, covers: Callable[[str], bool]
) -> list[Move]:
    """``covers`` says which old files the dump would have had, were they still in the base."""
    on_disk = {unicodedata.normalize("NFC", name): name for name in old}
    writes = []
    for name, stamp in new.items():
        present = on_disk.pop(unicodedata.normalize("NFC", name), None)
        if present is None or old[present].digest != stamp.digest:
            writes.append(Move(folder / (present or name), dumped / name))
    removals = [Move(folder / name, None) for name in on_disk.values() if covers(name) and name.split("/")[0] in _OWNED]
    at_risk = [move.target for move in (*removals, *writes) if move.target.exists()]
    git = Git(folder)
    if not (folder.is_dir() and git.commit()):
        _refuse(at_risk, folder)
        return writes
    changed, tracked = set(git.changed()), set(git.paths("ls-files"))
    # An ignored file is never removed; one that is not source text, such as a vendor's .cf, may be refreshed.
    removals = [move for move in removals if move.target in tracked or move.target in changed]
    ignored = {path for path in at_risk if path not in tracked and path.suffix in (".xml", ".bsl")}
    _refuse([move.target for move in (*removals, *writes) if move.target in changed or move.target in ignored], folder)
    return [*removals, *writes]


def with_dump_info(moves: Sequence[Move], dumped: Path, folder: Path) -> list[Move]:
    """Other tools rely on it, so it follows a whole dump."""
    source, target = dumped / DUMP_INFO, folder / DUMP_INFO
    wanted = source.is_file() and (moves or not target.exists())
    return [*moves, Move(target, source)] if wanted else list(moves)


def _refuse(files: Collection[Path], folder: Path) -> None:
    if files:
        names = ", ".join(sorted(relative(path, folder) for path in files)[:3])
        key = "delivery.uncommitted" if Git(folder).top() else "delivery.not_in_git"
        raise UserError(phrase(key, folder=folder, count=len(files), names=names))
