"""Whole-file writes that a crash or a full disk cannot leave half done, and JSON as people save it."""

import contextlib
import functools
import json
import os
import re
import shutil
import stat
import time
import uuid
from pathlib import Path
from typing import Any

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.text import read_text
from agent_profile.host.windows import patiently, reason_of

_SCRATCH = re.compile(r"\.pi-1c-([0-9a-f]{1,7})-[0-9a-f]{6}\.tmp")
_LONGEST_WRITE = 600
JSON_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[{}\[\]:,]|[^\s{}\[\]:,/]+""", re.DOTALL
)
_ESCAPE = re.compile(r"""\\(?:["'\\/bfnrt]|u[0-9a-fA-F]{4})""")


def write_atomic(path: Path, data: bytes, *, private: bool = False) -> None:
    """Replace ``path`` in one step, keeping its permissions. A ``private`` file is for its owner alone."""
    path = Path(os.path.realpath(path))
    # The name is short because a dump's own names come close to the file system's limit.
    scratch = path.with_name(f".pi-1c-{os.getpid():x}-{uuid.uuid4().hex[:6]}.tmp")
    try:
        if path.is_file() and not path.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH):
            raise UserError(phrase("host.read_only", path=path))
        path.parent.mkdir(parents=True, exist_ok=True)
        _remove_leftovers_once(path.parent)
        try:
            mode = 0o600 if private else 0o666
            with open(scratch, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if path.exists() and not private:
                shutil.copymode(path, scratch)
            patiently(lambda: os.replace(scratch, path))
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(phrase("host.cannot_write", path=path, reason=reason_of(error))) from error


def remove_leftovers(folder: Path) -> None:
    """The scratch files of writers that were killed."""
    with contextlib.suppress(OSError):
        for found in filter(None, map(_SCRATCH.fullmatch, os.listdir(folder))):
            import psutil

            scratch = folder / found[0]
            # By age too, since the number may have gone to another process.
            if not psutil.pid_exists(int(found[1], 16)) or time.time() - scratch.stat().st_mtime > _LONGEST_WRITE:
                scratch.unlink()


_remove_leftovers_once = functools.lru_cache(1024)(remove_leftovers)


def read_json(path: Path) -> dict[str, Any]:
    """A JSON object that the program wrote; ``typed_json`` reads what people write. No file is ``{}``."""
    return json_object(path, read_text(path) if path.exists() else "")


def json_object(path: Path, text: str) -> dict[str, Any]:
    try:
        _refuse_lone_backslash(path, text)
        value = parse_json(text) if re.sub(r"//.*", "", text).strip() else {}
    except (ValueError, RecursionError) as error:
        raise UserError(phrase("host.broken_json", path=path, reason=error)) from error
    if not isinstance(value, dict):
        raise UserError(phrase("host.not_an_object", path=path))
    return value


def _refuse_lone_backslash(path: Path, text: str) -> None:
    """JSON5 would silently drop it from a pasted Windows path."""
    for token in JSON_TOKEN.finditer(text) if "\\" in _ESCAPE.sub("", text) else ():
        if token[0][0] in "\"'" and "\\" in _ESCAPE.sub("", token[0]):
            raise UserError(phrase("host.lone_backslash", path=path, line=text.count("\n", 0, token.start()) + 1))


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        import json5  # Hundreds of times slower than json, so only for text that needs it.

        return json5.loads(text)


def write_json(path: Path, value: object, *, private: bool = False) -> None:
    """For files that the program owns. Use ``json_edit`` on files that people edit too."""
    write_atomic(path, (json.dumps(value, ensure_ascii=False, indent=2) + "\n").encode(), private=private)
