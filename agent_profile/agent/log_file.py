"""A session's JSONL file: appended a line at a time, readable after a crash at any byte."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.files import write_atomic
from agent_profile.host.profile import home
from agent_profile.host.windows import patiently

PI_VERSION = 3
FORMAT_VERSION = 1

_OWN_NAME = re.compile(r"\d{4}-[\dT-]+Z_(?P<id>[0-9a-f-]{36})")

Entry = dict[str, Any]


def sessions_folder(root: Path) -> Path:
    name = re.sub(r"[/\\:]", "-", str(root).lstrip("/\\"))
    # Deep Cyrillic paths pass the limit on a name. Headers tell apart the projects that then share a folder.
    return home() / "sessions" / f"--{os.fsencode(name)[-160:].decode(errors='ignore')}--"


class LogFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._unsaved: list[Entry] = []

    def add(self, entry: Entry) -> None:
        self._unsaved.append(entry)

    def flush(self) -> None:
        """What cannot be written now is kept and goes out with the next flush."""
        if not self._unsaved:
            return
        lines = "".join(json.dumps(entry, ensure_ascii=False) + "\n" for entry in self._unsaved)
        data = lines.encode(errors="backslashreplace")
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            if self.path.exists():
                patiently(lambda: self._append(data))
            else:  # A fork or a successor appears whole, or ``-c`` would go on in half of one.
                write_atomic(self.path, data, private=True)
        except OSError as error:
            raise UserError(phrase("agent.log_not_saved", path=self.path, reason=error.strerror)) from error
        self._unsaved.clear()

    def _append(self, data: bytes) -> None:
        with self.path.open("a+b") as file:
            if file.tell():
                file.seek(-1, os.SEEK_END)
                data = data if file.read(1) == b"\n" else b"\n" + data
            file.write(data)


def read_entries(path: Path) -> Iterator[Entry | None]:
    """Each line's entry, or None for a damaged line."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace", newline="\n") as file:
            for line in filter(str.strip, file):
                try:
                    entry = json.loads(line)
                except (ValueError, RecursionError):
                    entry = None
                yield entry if _is_entry(entry) else None
    except OSError as error:
        raise UserError(phrase("host.cannot_read", path=path, reason=error.strerror)) from error


def _is_entry(value: object) -> bool:
    return isinstance(value, dict) and isinstance(value.get("type"), str) and isinstance(value.get("pi1c", {}), dict)


def is_header(entry: Entry) -> bool:
    return entry["type"] == "session" and "id" in entry


def header_by_name(path: Path) -> Entry | None:
    """What stands in for a damaged first line, if the file is named as sessions are."""
    named = _OWN_NAME.fullmatch(path.stem)
    return {"type": "session", "version": PI_VERSION, "id": named["id"]} if named else None


def header_of(path: Path) -> Entry:
    first = next(read_entries(path), None)
    return first if first and is_header(first) else header_by_name(path) or {}


def session_files(root: Path) -> Iterator[Path]:
    """This project's sessions, the most recently used first. A damaged one keeps its place."""
    files = filter(Path.is_file, sessions_folder(root).glob("*.jsonl"))
    # A rotation writes two logs within one tick of the clock; then the name, which is the time of birth, decides.
    for path in sorted(files, key=lambda file: (file.stat().st_mtime_ns, file.name), reverse=True):
        header = header_of(path)
        if header and Path(str(header.get("cwd", root))) == root:
            yield path


def session_roots() -> set[Path]:
    """The projects that have sessions."""
    files = filter(Path.is_file, (home() / "sessions").glob("*/*.jsonl"))
    headers = [next(read_entries(path), None) for path in files]
    return {Path(str(header["cwd"])) for header in headers if header and header.get("cwd")}


def latest_of(root: Path, identifier: str) -> Path | None:
    """The file of a session, or of the one that it last went on in after a rotation or a fork."""
    for path in session_files(root):
        header = header_of(path)
        if identifier in (header.get("id"), header.get("pi1c", {}).get("lineage")):
            return path
    return None


@dataclass(frozen=True)
class SessionSummary:
    path: Path
    title: str
    modified: datetime
    messages: int

    @property
    def id(self) -> str:
        return self.path.stem.rpartition("_")[2]


def _first_text(content: object) -> str:
    block = content[0] if isinstance(content, list) else content
    return str(block.get("text", "") if isinstance(block, dict) else block)


def summarise(path: Path) -> SessionSummary:
    name = opening = ""
    count = 0
    for entry in filter(None, read_entries(path)):
        if entry["type"] == "session_info":
            name = str(entry.get("name", ""))
        elif entry["type"] == "message" and isinstance(message := entry.get("message"), dict):
            count += message.get("role") != "system"
            if not opening and message.get("role") == "user":
                content = message.get("content") or [{}]
                opening = _first_text(content)
    title = " ".join((name or opening).split())[:80]
    return SessionSummary(path, title, datetime.fromtimestamp(path.stat().st_mtime), count)
