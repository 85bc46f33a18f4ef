"""The append-only record of a session. Every request to a model is derived from it."""

import copy
import uuid
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import takewhile
from pathlib import Path
from typing import Any

from agent_profile.agent.log_file import (
    FORMAT_VERSION,
    PI_VERSION,
    Entry,
    LogFile,
    header_by_name,
    is_header,
    read_entries,
    sessions_folder,
)
from agent_profile.agent.wire import dump_message, dump_usage, load_message, load_usage, usage_in, with_content
from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.core.messages import (
    AssistantMessage,
    Json,
    Message,
    Note,
    TextBlock,
    ToolCall,
    ToolResult,
    Usage,
    UserMessage,
    text_of,
)
from agent_profile.host.formats import require_version

SUMMARY = "summary"
CONTEXT = "context"
TURN_RECORD = "pi-1c-turn"
SEEN_RECORD = "pi-1c-seen"

_USAGE = "pi-1c-usage"
_REQUESTS = "pi-1c-requests"
_CANCELLED_MARK = "[Cancelled by the user; do not act on it] "
_CANCELLED_NOTE = (
    "The user cancelled this request: «{request}». Do not go on with it or finish any part of it, "
    "or of what they added to it while you worked, unless a later message asks for that. "
    "What was already done stays as it is."
)


class SessionLog:
    """``transcript`` is all that was said; ``context`` is what a model is sent after compaction."""

    def __init__(self, header: Entry, file: LogFile | None) -> None:
        self.header = header
        self.entries: list[Entry] = []
        self.transcript: list[tuple[str, Message]] = []
        self.name = ""
        self.usage = Usage()
        self.damaged_lines = 0
        self.compacted_at = 0
        self._file = file
        self._summary = ""
        self._kept_from = 0
        self._records: dict[str, list[Json]] = {}
        self._edited: dict[str, Message | None] = {}
        self._cancelled: set[str] = set()
        self._cancelled_earlier: set[str] = set()
        self._open_turn: Json = {}
        self._turn_start = 0

    @classmethod
    def create(
        cls, root: Path, *, parent: "SessionLog | None" = None, saved: bool = True, folder: Path | None = None
    ) -> "SessionLog":
        """The file appears with the first message. ``lineage`` is shared by forks and rotations."""
        identifier, now = str(uuid.uuid4()), _now()
        header: Entry = {"type": "session", "version": PI_VERSION, "id": identifier, "timestamp": now, "cwd": str(root)}
        header["pi1c"] = {"version": FORMAT_VERSION, "lineage": parent.lineage if parent else identifier}
        if parent and parent.path:
            header["parentSession"] = str(parent.path)
            folder = folder or parent.path.parent
        if not saved:
            return cls(header, None)
        file = LogFile(
            (folder or sessions_folder(root)) / f"{now.replace(':', '-').replace('.', '-')}_{identifier}.jsonl"
        )
        file.add(header)
        return cls(header, file)

    @classmethod
    def open(cls, path: Path) -> "SessionLog":
        lines = list(read_entries(path))
        header = lines[0] if lines else None
        if not header or not is_header(header):
            header = header_by_name(path)
            if not header or not any(entry and entry["type"] != "session" for entry in lines):
                raise UserError(phrase("agent.lost_session" if header else "agent.not_a_session", path=path))
            lines = [None, *(lines if lines[0] and lines[0]["type"] != "session" else lines[1:])]
        require_version(path, header.get("pi1c", {}).get("version"), FORMAT_VERSION)
        log = cls(header, LogFile(path))
        log.damaged_lines = lines.count(None)
        for entry in _last_branch([entry for entry in lines[1:] if entry and entry["type"] != "session"]):
            try:
                log._absorb(entry)
            except (KeyError, TypeError, AttributeError, ValueError):
                log.damaged_lines += 1
        return log

    @property
    def id(self) -> str:
        return str(self.header["id"])

    @property
    def lineage(self) -> str:
        return str(self.header.get("pi1c", {}).get("lineage", self.id))

    @property
    def path(self) -> Path | None:
        return self._file.path if self._file else None

    @property
    def messages(self) -> list[Message]:
        return [message for _, message in self.transcript]

    @property
    def kept(self) -> list[tuple[str, Message]]:
        tail = self.transcript[self._kept_from :]
        return [(key, sent) for key, message in tail if (sent := self._edited.get(key, message))]

    @property
    def context(self) -> list[Message]:
        summary = [Note(SUMMARY, self._summary)] if self._summary else []
        return [*summary, *(message for _, message in self.kept)]

    @property
    def marked_context(self) -> list[Message]:
        """The context for whoever retells it, and may see a cancelled request without the note that follows it."""
        summary = [Note(SUMMARY, self._summary)] if self._summary else []
        return [*summary, *(self._marked(key, message) for key, message in self.kept)]

    def is_withheld(self, key: str) -> bool:
        """Whether a message of the transcript is kept from the model."""
        return key in self._edited and self._edited[key] is None

    def add(self, message: Message) -> None:
        if isinstance(message, Note):
            self.append("custom_message", customType=message.kind, content=message.text, display=False)
        else:
            stamp = int(datetime.now(UTC).timestamp() * 1000)
            self.append("message", message={**dump_message(message), "timestamp": stamp})

    def record(self, kind: str, data: Json) -> None:
        """Keep a piece of the program's own state. A model never sees it."""
        self.append("custom", customType=kind, data=copy.deepcopy(dict(data)))

    def records(self, kind: str) -> Sequence[Json]:
        return self._records.get(kind, ())

    def latest(self, kind: str) -> Json:
        return self._records.get(kind, [{}])[-1]

    def cancelled_since(self, kind: str) -> bool:
        """Whether a turn was cancelled after the latest record of this kind."""
        later = takewhile(lambda entry: entry.get("customType") != kind, reversed(self.entries))
        turns = (entry["data"] for entry in later if entry.get("customType") == TURN_RECORD)
        return any(isinstance(turn, dict) and turn.get("ending") == "cancelled" for turn in turns)

    def merged(self, kind: str) -> Json:
        """Records that each hold only what had changed, as one."""
        return {name: value for record in self.records(kind) for name, value in record.items()}

    def spend(self, purpose: str, usage: Usage) -> None:
        """Count tokens that went to something other than this conversation's replies."""
        self.record(_USAGE, {"purpose": purpose, "usage": dump_usage(usage)})

    def append(self, kind: str, **fields: Any) -> None:
        parent = self.entries[-1]["id"] if self.entries else None
        self._store({"type": kind, "id": uuid.uuid4().hex[:12], "parentId": parent, "timestamp": _now(), **fields})

    def fork(self, root: Path, *, before: str | None = None, saved: bool = True) -> "SessionLog":
        """A new session with this one's entries, up to but without the entry ``before``."""
        log = SessionLog.create(root, parent=self, saved=saved)
        for entry in self.entries:
            if entry["id"] == before:
                break
            log._hold(entry)
        log._flush()
        return log

    def successor(self, root: Path, opening: Note, *, saved: bool) -> "SessionLog":
        """A linked session with one message, which keeps the program's state and the user's requests."""
        log = SessionLog.create(root, parent=self, saved=saved)
        for entry in {item.get("customType"): item for item in self.entries if item["type"] == "custom"}.values():
            if entry["customType"] == SEEN_RECORD:
                log.record(SEEN_RECORD, self.merged(SEEN_RECORD))
            elif entry["customType"] not in (_USAGE, _REQUESTS):
                log.record(entry["customType"], entry.get("data") or {})
        log.inherit_requests(self.requests())
        log.add(opening)  # Before the name, so that the file never exists without it.
        log.append("session_info", name=self.name or " ".join(next(iter(self.requests()), "").split())[:80])
        return log

    def inherit_requests(self, texts: Sequence[str]) -> None:
        self.record(_REQUESTS, {"texts": [text for text in texts if text]})

    def requests(self, before: str | None = None) -> list[str]:
        """All that the user asked, in earlier sessions of the task too, up to an entry. Cancelled work is marked."""
        earlier = self.latest(_REQUESTS).get("texts", ())
        own = [
            text_of(self._marked(key, message))
            for key, message in takewhile(lambda item: item[0] != before, self.transcript)
            if isinstance(message, UserMessage) and not self.is_withheld(key)
        ]
        return [*(_CANCELLED_MARK + text if text in self._cancelled_earlier else text for text in earlier), *own]

    def unanswered(self) -> tuple[str, list[ToolCall]]:
        """The last reply's entry id, and those of its calls that have no result yet."""
        results = 0
        for identifier, message in reversed(self.transcript):
            if isinstance(message, AssistantMessage):
                return identifier, message.calls[results:]
            results += isinstance(message, ToolResult)
        return "", []

    def _store(self, entry: Entry) -> None:
        self._hold(entry)
        self._flush()

    def _hold(self, entry: Entry) -> None:
        self._absorb(entry)
        if self._file:
            self._file.add(entry)

    def _flush(self) -> None:
        if self._file and (self.transcript or self.name):
            self._file.flush()

    def _absorb(self, entry: Entry) -> None:
        match entry["type"]:
            case "message" | "custom_message" | "branch_summary":
                data = entry.get("message") or {"role": "custom", **entry}
                # Pi keeps its own prompt and tool list as "system" messages.
                if data["role"] != "system" and not data.get("excludeFromContext"):
                    self.transcript.append((entry["id"], load_message(data)))
                self.usage += usage_in(data)
            case "context_edit":
                self._edit(entry["targetId"], entry["replacement"])
            case "usage":
                self.usage += load_usage(entry["usage"])
            case "compaction":
                self.usage += load_usage(entry.get("usage") or {})
                self._summary = entry["summary"]
                self.compacted_at = len(self.transcript)
                self._kept_from = self._position(entry.get("firstKeptEntryId"))
            case "custom" if isinstance(entry.get("data"), dict):
                self._records.setdefault(entry["customType"], []).append(entry["data"])
                if entry["customType"] == _USAGE:
                    self.usage += load_usage(entry["data"]["usage"])
                elif entry["customType"] == TURN_RECORD:
                    self._follow_turn(entry["id"], entry["data"])
            case "model_change" | "thinking_level_change":
                self._records.setdefault(entry["type"], []).append(entry)
            case "session_info":
                self.name = str(entry.get("name") or "")
        self.entries.append(entry)

    def _follow_turn(self, entry_id: str, record: Json) -> None:
        """What the model never answered is taken back if its turn was cancelled. Work that it began is called off.

        Both follow from the turn's last record alone, so no crash can come between, and older logs get them too.
        """
        if "ending" not in record:
            if record.get("id") != self._open_turn.get("id"):
                self._turn_start = len(self.transcript)
            self._open_turn = record
            return
        opening, self._open_turn = self._open_turn, {}
        if not opening:
            return
        said = self.transcript[self._turn_start :]
        cancelled = record["ending"] == "cancelled"
        for key, message in reversed(said):
            is_request = isinstance(message, UserMessage)
            if isinstance(message, AssistantMessage) or (is_request and not (cancelled or record.get("tooLong"))):
                break
            if is_request or (isinstance(message, Note) and message.kind == CONTEXT):
                self._edited[key] = None
        if not cancelled:
            return
        asked = [key for key, message in said if isinstance(message, UserMessage)]
        request = str(opening.get("request", ""))
        self._cancelled.update(asked)
        began_earlier = "pending" not in opening and request in self.latest(_REQUESTS).get("texts", ())
        if began_earlier and self._turn_start == 0:  # The turn came here by a rotation.
            self._cancelled_earlier.add(request)
        if request in self._cancelled_earlier or not all(map(self.is_withheld, asked)):
            self.transcript.append((entry_id, Note("cancelled", _CANCELLED_NOTE.format(request=request[:200]))))

    def _marked(self, key: str, message: Message) -> Message:
        return UserMessage((TextBlock(_CANCELLED_MARK + text_of(message)),)) if key in self._cancelled else message

    def _edit(self, target: str, replacement: Json | None) -> None:
        """Pi's edit drops or rewrites a message for the model. The transcript keeps the original."""
        original = next((message for key, message in reversed(self.transcript) if key == target), None)
        self._edited[target] = with_content(original, replacement["content"]) if original and replacement else None

    def _position(self, entry_id: object) -> int:
        """Where the transcript stands at an entry, which need not be a message itself."""
        later: set[str] = set()
        for entry in self.entries:
            if later or entry["id"] == entry_id:
                later.add(entry["id"])
        return sum(identifier not in later for identifier, _ in self.transcript)


def _last_branch(entries: list[Entry]) -> Iterator[Entry]:
    """Pi's entries form a tree. Where a parent is lost with a damaged line, the line above stands in for it."""
    positions = {str(entry.setdefault("id", f"line-{number}")): number for number, entry in enumerate(entries)}
    branch = []
    position = len(entries) - 1
    while position >= 0:
        branch.append(entries[position])
        parent = entries[position].get("parentId", "")
        position = -1 if parent is None else min(positions.get(str(parent), position), position - 1)
    return reversed(branch)


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
