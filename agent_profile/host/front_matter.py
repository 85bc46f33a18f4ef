"""Markdown files that open with a block of YAML: skills, prompts, rules and agents."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agent_profile.core.catalogue import current_language, phrase
from agent_profile.core.errors import UserError
from agent_profile.host.text import read_exact

_HEADER = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_OPENING = re.compile(r"\s*---[ \t]*\n[\w-]+:")
_KEY = re.compile(r"^([A-Za-z][\w-]*):", re.MULTILINE)
# A heading or a comment above the header. The keys tell a header from prose between two rules.
_TITLE = re.compile(
    r"(?:[ \t]*+(?:#.*+|<!--.*+)?\n){1,10}?"
    r"(?=---[ \t]*\n(?:(?!---).*+\n){0,40}?(?i:name|description|[\w-]*tools?|read-?only|triggers):)"
)


def field_key(key: object) -> str:
    """``allowed-tools``, ``allowedTools`` and ``Allowed_Tools`` are one key."""
    return re.sub(r"[\s_-]", "", str(key).lower())


@dataclass(frozen=True)
class Document:
    path: Path
    fields: dict[str, Any]
    body: str

    def text(self, name: str, default: str = "") -> str:
        value = self._field(name)
        if isinstance(value, list):  # YAML takes a hint such as [FILE] for one.
            return f"[{', '.join(map(str, value))}]"
        return default if value is None else str(value).strip()

    @property
    def title(self) -> str:
        """The description for a person: in the interface language, if the file has one in it."""
        return self.text(f"description-{current_language()}") or self.text("description")

    def words(self, name: str) -> list[str]:
        """A field written either as a list or as one comma-separated string."""
        value = self._field(name) or []
        items = value if isinstance(value, list) else re.split("[,;]", str(value))
        return [word for item in items if (word := str(item).strip())]

    def _field(self, name: str) -> Any:
        return next((value for key, value in self.fields.items() if field_key(key) == field_key(name)), None)


def parse_yaml(text: str) -> Any:
    """As people type it: indented with tabs, or with the no-break spaces of a web page. Raises ``ValueError``."""
    import yaml

    text = text.replace("\xa0", " ")
    # The fast loader has no guard against deep nesting, which a short text cannot hold.
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader) if len(text) < 4000 else yaml.SafeLoader
    for attempt in (text, re.sub(r"(?m)^[ \t]+", lambda indent: indent[0].expandtabs(4), text)):
        try:
            return yaml.load(attempt, loader)
        except (yaml.YAMLError, RecursionError) as error:
            reason = " ".join(str(error).split())
    raise ValueError(reason)


def read_document(path: Path) -> Document:
    text = read_exact(path)
    title = _TITLE.match(text)
    above = title[0] if title else ""
    text = text.removeprefix(above)
    header = _HEADER.match(text)
    if not header and _OPENING.match(text):  # Read as prose, a role would lose its limits.
        raise UserError(phrase("host.broken_header", path=path, reason=phrase("host.unclosed_header")))
    if not header:
        return Document(path, {}, text.strip())
    try:
        fields = parse_yaml(header[1]) or {}
    except ValueError as error:
        raise UserError(phrase("host.broken_header", path=path, reason=error)) from error
    if not isinstance(fields, dict):
        raise UserError(phrase("host.broken_header", path=path, reason=header[1].strip()[:60]))
    keys = [field_key(key) for key in _KEY.findall(header[1])]
    if repeated := next((key for key, count in Counter(keys).items() if count > 1), None):  # YAML would keep the last.
        raise UserError(phrase("host.repeated_field", path=path, key=repeated))
    return Document(path, fields, (above + text[header.end() :]).strip())
