"""Changes one value in a JSON file that people edit too, keeping its comments, layout and other keys."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from agent_profile.host.editable import Editable
from agent_profile.host.files import JSON_TOKEN, parse_json, write_atomic
from agent_profile.host.locks import in_turn
from agent_profile.host.typed_json import read_typed

REMOVE = object()


@dataclass(frozen=True)
class _Member:
    key: str
    start: int
    value_start: int
    end: int
    comma: int | None


def set_value(path: Path, keys: Sequence[str], value: object, *, private: bool = False) -> None:
    """Set the value under nested ``keys``, or drop it if ``value`` is ``REMOVE``."""
    with in_turn(path):
        write_atomic(path, with_value(path, keys, value), private=private)


def with_value(path: Path, keys: Sequence[str], value: object) -> bytes:
    read_typed(path)  # A broken file is reported, not overwritten.
    file = Editable.read(path)
    text = file.text if _tokens(file.text, 0) else file.text + "{}\n"
    return file.rewritten(_edit(text, _tokens(text, 0)[0].start(), keys, value, 1))


def _tokens(text: str, start: int) -> list[re.Match[str]]:
    return [token for token in JSON_TOKEN.finditer(text, start) if not token[0].startswith(("//", "/*"))]


def _members(text: str, opening: int) -> tuple[list[_Member], int]:
    """The members of the object that opens at ``opening``, and where it closes."""
    members: list[_Member] = []
    pending: list[re.Match[str]] = []
    depth = 0
    for token in _tokens(text, opening + 1):
        if depth == 0 and token[0] in ",}":
            if pending:
                name = pending[0][0]
                key = parse_json(name) if name[0] in "\"'" else name
                comma = token.start() if token[0] == "," else None
                members.append(_Member(key, pending[0].start(), pending[2].start(), pending[-1].end(), comma))
            if token[0] == "}":
                return members, token.start()
            pending = []
        else:
            depth += (token[0] in "{[") - (token[0] in "}]")
            pending.append(token)
    return members, len(text)


def _edit(text: str, opening: int, keys: Sequence[str], value: object, depth: int) -> str:
    members, closing = _members(text, opening)
    member = next((member for member in reversed(members) if member.key == keys[0]), None)
    if member and len(keys) > 1 and text[member.value_start] == "{":
        return _edit(text, member.value_start, keys[1:], value, depth + 1)
    if value is REMOVE:
        return _remove(text, members, member) if member and len(keys) == 1 else text
    for key in reversed(keys[1:]):
        value = {key: value}
    indent = "\n" + "  " * depth
    rendered = json.dumps(value, ensure_ascii=False, indent=2).replace("\n", indent)
    if member:
        return text[: member.value_start] + rendered + text[member.end :]
    head = text[:closing].rstrip()
    if members and members[-1].comma is None:
        head = f"{head[: members[-1].end]},{head[members[-1].end :]}"
    return f"{head}{indent}{json.dumps(keys[0], ensure_ascii=False)}: {rendered}{indent[:-2]}{text[closing:]}"


def _remove(text: str, members: list[_Member], member: _Member) -> str:
    head, tail = text[: member.start], text[member.end :]
    if member.comma is not None:
        tail = text[member.end : member.comma] + text[member.comma + 1 :]
    elif len(members) > 1 and (comma := members[-2].comma) is not None:
        head = head[:comma] + head[comma + 1 :]
    if tail.startswith("\n"):
        head = re.sub(r"\n[ \t]*\Z", "", head)
    return head + tail
