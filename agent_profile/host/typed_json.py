"""JSON that a person typed: Windows paths with single backslashes, and keys that are repeated or nearly right."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agent_profile.core.catalogue import Phrase, phrase
from agent_profile.core.errors import UserError
from agent_profile.core.similar_names import misspelt
from agent_profile.host.files import JSON_TOKEN, json_object
from agent_profile.host.text import line_at, read_exact

KnownKeys = Mapping[str, "KnownKeys"]
"""Each key with the keys of its value. ``*`` stands for a name of the user's choice."""

_ESCAPE = re.compile(r"""\\(?:["'\\/]|u[0-9a-fA-F]{4})""")
_CONTROL = re.compile(r"\\[bfnrt]")
# In these patterns a doubled backslash has become "/". A drive, a share, a variable or a dot opens a path.
_PATH_START = r"""(?:(?:^|[="';])(?:[A-Za-z]:|/[\w.$-]+|\.\.?|~)|\s[A-Z]:|%\w+%|\$\{[\w:]+\})"""
_IN_PATH = re.compile(rf"{_PATH_START}(?:/[^\s\\]{{0,260}})?\\[nrt]|\w\\[nrt][\w-]{{0,260}}\.[A-Za-z]\w{{1,3}}\b")
_BEFORE_QUOTE = re.compile(r'''"[A-Za-z]:(?:\\\\[^"\\]*+)*+\\"''')
_IN_ONE_WORD = re.compile(r"[^\s\\]++(?:\\[nrt][A-Za-z0-9][^\s\\]*+)++")


@dataclass(frozen=True)
class KeyDoubt:
    """``keys`` lead from the top of the file to the key in doubt."""

    keys: tuple[str, ...]
    message: Phrase


def single_backslash(text: str, *, prose: bool = False) -> int | None:
    """Where the first string starts that JSON would not read as typed: ``C:\\temp`` has a tab in it.

    In ``prose`` a line break between two words is meant; in settings it is a relative path.
    """
    for token in JSON_TOKEN.finditer(text) if "\\" in text else ():
        if token[0][0] in "\"'" and _is_misread(token[0], prose):
            return token.start()
    return None


def _is_misread(literal: str, prose: bool) -> bool:
    body = _ESCAPE.sub(lambda escape: "/" if escape[0] == "\\\\" else "_", literal[1:-1])
    if "\\" in _CONTROL.sub("", body) or "\\b" in body or "\\f" in body or _IN_PATH.search(body):
        return True
    if _BEFORE_QUOTE.match(literal):
        return True
    return not prose and bool(_IN_ONE_WORD.fullmatch(body))


def read_typed(path: Path) -> dict[str, Any]:
    """An object in a file that people edit: comments and trailing commas pass. No file is ``{}``."""
    text = read_exact(path) if path.exists() else ""
    if (start := single_backslash(text)) is not None:
        raise UserError(phrase("host.lone_backslash", path=path, line=line_at(text, start)))
    return json_object(path, text)


def plain_keys(names: Iterable[str]) -> KnownKeys:
    return {name: {} for name in names}


def key_doubts(path: Path, known: KnownKeys) -> list[KeyDoubt]:
    """For a file that ``read_typed`` accepts. A key that resembles no known one may be another program's."""
    text = read_exact(path) if path.exists() else ""
    doubts: list[KeyDoubt] = []
    seen: dict[tuple[str, ...], int] = {}
    for keys, line in _keys(text):
        allowed = known
        for key in keys[:-1]:
            allowed = allowed.get(key, allowed.get("*", {}))
        if keys in seen:
            if not any(keys[: len(doubt.keys)] == doubt.keys for doubt in doubts):
                message = phrase("host.repeated_key", path=path, line=line, key=keys[-1], first=seen[keys])
                doubts.append(KeyDoubt(keys, message))
        elif "*" not in allowed and (meant := misspelt(keys[-1], allowed)):
            doubts.append(KeyDoubt(keys, phrase("host.near_key", path=path, line=line, key=keys[-1], meant=meant)))
        seen.setdefault(keys, line)
    return doubts


def _keys(text: str) -> Iterator[tuple[tuple[str, ...], int]]:
    """Each key with those above it, and its line. An item of a list stands under its number."""
    trail: list[str | int] = []
    previous, line, counted = "", 1, 0
    for token in JSON_TOKEN.finditer(text):
        if token[0].startswith(("//", "/*")):
            continue
        if token[0] in ("{", "["):
            trail.append("" if token[0] == "{" else 0)
        elif token[0] in ("}", "]"):
            trail.pop()
        elif token[0] == "," and isinstance(item := trail[-1], int):
            trail[-1] = item + 1
        elif token[0] == ":":
            trail[-1] = _name(previous)
            line, counted = line + text.count("\n", counted, token.start()), token.start()
            yield tuple(map(str, trail)), line
        previous = token[0]


def _name(token: str) -> str:
    return str(json.loads(token, strict=False)) if token.startswith('"') and "\\'" not in token else token.strip("'\"")
