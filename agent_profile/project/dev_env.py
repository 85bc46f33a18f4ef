"""``.dev.env``: the project's local settings, read as people type them and edited in place."""

import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from dotenv.parser import Binding, parse_stream

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host import paths, secrets
from agent_profile.host.editable import Editable
from agent_profile.host.files import write_atomic
from agent_profile.host.locks import in_turn
from agent_profile.host.text import read_exact

NAME = ".dev.env"

Choice = TypeVar("Choice", bound=str)

# Values are Windows paths, where "C:\new\bin" must not turn into a line break and a backspace.
_BACKSLASH = "\ue000"
_KEY = re.compile(r"[\w.-]+")
_LOOKALIKE = re.compile(r"(?<=[A-Z])[АВЕКМНОРСТХУ](?![А-Я])|(?<![А-Я])[АВЕКМНОРСТХУ](?=[A-Z])")
_COMMENT = re.compile(r"\s+#.*")


@dataclass(frozen=True)
class DevEnv:
    path: Path
    values: Mapping[str, str]
    lines: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """Where each key is set."""

    @classmethod
    def read(cls, root: Path, name: str = NAME) -> "DevEnv":
        path = root / name
        bindings = _parse(path, read_exact(path)) if path.is_file() else []
        values = {item.key.upper(): _value(item) for item in bindings if item.key}
        secrets.remember_named(values)
        secrets.remember_inside(values)
        lines: dict[str, list[int]] = {}
        for item in bindings:
            if item.key:
                lines.setdefault(item.key.upper(), []).append(_line(item))
        return cls(path, values, lines)

    def get(self, key: str, default: str = "") -> str:
        """An empty value counts as absent."""
        return self.values.get(key) or default

    def choice(self, key: str, allowed: Sequence[Choice], default: Choice) -> Choice:
        value = self.get(key, default)
        for option in allowed:
            if option.lower() == value.strip().lower():
                return option
        raise UserError(phrase("project.bad_value", key=key, value=value, allowed=", ".join(filter(None, allowed))))

    def flag(self, key: str, default: bool = False) -> bool:
        yes, no = ("true", "1", "yes", "on", "да"), ("false", "0", "no", "off", "нет")
        return self.choice(key, yes + no, "true" if default else "false") in yes

    def number(self, key: str, default: int) -> int:
        value = self.get(key, str(default))
        if not re.fullmatch(r"[0-9]{1,9}", value):
            raise UserError(phrase("project.bad_value", key=key, value=value, allowed="0, 1, 2…"))
        return int(value)

    def items(self, key: str) -> list[str]:
        return [item.strip() for item in self.get(key).split(",") if item.strip()]

    def location(self, key: str, default: str = "") -> Path | None:
        value = self.get(key, default)
        return paths.resolve(self.path.parent, value) if value else None

    def with_values(self, updates: Mapping[str, str]) -> bytes:
        """The file with these keys set. Comments, order and unknown keys stay."""
        file = Editable.read(self.path)
        bindings = _parse(self.path, file.text)
        lines = [_rewritten(item, updates) for item in bindings]
        text = "".join(lines).replace(_BACKSLASH, "\\")
        present = {item.key.upper() for item in bindings if item.key}
        added = "".join(f"{key}={quoted(key, value)}\n" for key, value in updates.items() if key not in present)
        return file.rewritten(text + ("\n" if added and text and not text.endswith("\n") else "") + added)

    def update(self, updates: Mapping[str, str]) -> None:
        with in_turn(self.path):
            write_atomic(self.path, self.with_values(updates), private=True)


def quoted(key: str, value: str) -> str:
    """``value`` as it must stand in the file to be read back the same."""
    if "\n" not in value and "\r" not in value:
        if value == value.strip() and not value.startswith(("'", '"', "#")) and not _COMMENT.search(value):
            return value
        for quote in "\"'":
            if quote not in value:
                return quote + value + quote
    raise UserError(phrase("project.cannot_store", key=key))


def _parse(path: Path, text: str) -> list[Binding]:
    bindings = list(parse_stream(io.StringIO(text.replace("\\", _BACKSLASH))))
    for item in bindings:
        source = item.original.string
        # An unclosed quote would swallow the keys below it, and a mangled key would silently set nothing.
        line = _line(item)
        if item.error or "\n" in (item.value or "") or (item.key and not _KEY.fullmatch(item.key)):
            key = "project.appended_line" if "\ufeff" in source else "project.broken_line"
            raise UserError(phrase(key, path=path, line=line))
        if item.key and _LOOKALIKE.search(item.key.upper()):
            raise UserError(phrase("project.mixed_key", path=path, line=line, key=item.key))
    return bindings


def _line(item: Binding) -> int:
    source = item.original.string
    return item.original.line + source[: len(source) - len(source.lstrip())].count("\n")


def _value(item: Binding) -> str:
    return (item.value or "").replace(_BACKSLASH, "\\")


def _rewritten(item: Binding, updates: Mapping[str, str]) -> str:
    source = item.original.string
    if not item.key or item.key.upper() not in updates:
        return source
    name, _, rest = source.partition("=")
    after_value = rest.partition(item.value)[2] if item.value else rest
    comment = _COMMENT.search(after_value)
    value = quoted(item.key, updates[item.key.upper()])
    return f"{name.rstrip()}={value}{comment[0] if comment else ''}" + ("\n" if source.endswith("\n") else "")
