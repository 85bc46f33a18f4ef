"""What the model has seen of files, kept in the log so that it holds in every later process and session of the task."""

from datetime import datetime
from pathlib import Path

from agent_profile.agent.log import SEEN_RECORD, SessionLog
from agent_profile.core.messages import AssistantMessage
from agent_profile.host import paths
from agent_profile.tools.context import ReadFiles

_OUT_OF_DATE = "changed"  # Stands for a digest, and equals none.


def load_seen(log: SessionLog, root: Path) -> ReadFiles:
    digests = {root / name: str(digest) for name, digest in log.merged(SEEN_RECORD).items()}
    return ReadFiles(digests, _changed_since_named(log, root))


def save_seen(log: SessionLog, root: Path, files: ReadFiles) -> None:
    if fresh := files.take_unsaved():
        log.record(SEEN_RECORD, {paths.relative(path, root): digest for path, digest in fresh.items()})


def _changed_since_named(log: SessionLog, root: Path) -> dict[Path, str]:
    """A log of Pi or of the first release has no digests. There, a file newer than the log's last word is stale."""
    if log.records(SEEN_RECORD):
        return {}
    calls = (call for reply in log.messages if isinstance(reply, AssistantMessage) for call in reply.calls)
    names = {str(call.arguments.get("path")) for call in calls if call.name in ("read", "write", "edit")}
    changed = {}
    for name in names:
        try:
            path, ended = paths.resolve(root, name), datetime.fromisoformat(log.entries[-1]["timestamp"])
            if path.stat().st_mtime > ended.timestamp():
                changed[path] = _OUT_OF_DATE
        except (OSError, KeyError, TypeError, ValueError):
            continue
    return changed
