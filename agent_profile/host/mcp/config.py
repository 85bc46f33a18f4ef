"""One entry of ``mcp.json``."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from itertools import pairwise
from pathlib import Path
from typing import Any

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.core.messages import Json
from agent_profile.host import secrets
from agent_profile.host.profile import home

DEFAULT_TIMEOUT_MS = 120_000
FIELDS = (
    *("command", "args", "env", "cwd", "url", "headers", "type", "httpTransport", "requestTimeoutMs"),
    *("includeTools", "excludeTools", "readOnly", "readOnlyTools", "infobaseTools", "disabled", "enabled"),
)

_VARIABLE = re.compile(r"\$\{(?:env:)?(\w+)(?::-([^}]*))?\}")
_IN_ADDRESS = re.compile(r"://[^/@:\s]*:([^/@\s]+)@|[?&][\w-]*(?:token|key|secret|password)=([^&#\s]+)", re.IGNORECASE)


@dataclass(frozen=True)
class ServerConfig:
    """The lists of tools hold names or globs. A tool that is not in ``read_only`` counts as writing."""

    name: str
    cwd: Path
    url: str = ""
    sse: bool = False
    headers: Mapping[str, str] = field(default_factory=dict)
    command: str = ""
    args: Sequence[str] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    timeout: float = DEFAULT_TIMEOUT_MS / 1000
    include: Sequence[str] = ("*",)
    exclude: Sequence[str] = ()
    read_only: Sequence[str] = ()
    infobase: Sequence[str] = ()

    @classmethod
    def of(cls, name: str, entry: Json, variables: Mapping[str, str], root: Path) -> "ServerConfig":
        def text(value: Any) -> str:
            return _expanded(str(value), name, variables)

        def table(key: str) -> dict[str, str]:
            return {item: text(value) for item, value in _field(name, entry, key, {}).items()}

        config = cls(
            name=name,
            cwd=root / text(_field(name, entry, "cwd", "")),
            url=text(_field(name, entry, "url", "")).strip(),
            sse="sse" in (entry.get("httpTransport"), entry.get("type")),
            headers={key: value for key, value in table("headers").items() if value.strip()},
            command=text(_field(name, entry, "command", "")).strip(),
            args=[text(value) for value in _field(name, entry, "args", [])],
            env=table("env"),
            timeout=_field(name, entry, "requestTimeoutMs", DEFAULT_TIMEOUT_MS) / 1000,
            include=_field(name, entry, "includeTools", []) or ["*"],
            exclude=_field(name, entry, "excludeTools", []),
            read_only=["*"] if _field(name, entry, "readOnly", False) else _field(name, entry, "readOnlyTools", []),
            infobase=_field(name, entry, "infobaseTools", []),
        )
        if bool(config.command) == bool(config.url) or (config.url and not re.match(r"https?://[^/\s]", config.url)):
            raise UserError(phrase("mcp.no_address", name=name))
        if config.timeout <= 0:
            raise UserError(phrase("mcp.bad_timeout", name=name))
        for _, value in _credentials(vars(config)):
            secrets.remember(value.removeprefix("Bearer ").strip())
        return config

    @property
    def log(self) -> Path:
        """Where a program's standard error goes."""
        name = re.sub(r"[^\w-]", "_", self.name)
        return home() / "logs" / f"mcp-{name}.log"

    def offers(self, tool: str) -> bool:
        return matches(tool, self.include) and not matches(tool, self.exclude)


def is_switched_on(name: str, entry: Json) -> bool:
    return not _field(name, entry, "disabled", False) and bool(_field(name, entry, "enabled", True))


def matches(tool: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(tool, str(pattern)) for pattern in patterns)


def is_credential(key: str) -> bool:
    return secrets.is_secret_name(key.replace("-", "_")) or key.lower() == "cookie"


def literal_token(entry: Json) -> str | None:
    """The name of a field that holds a credential itself, and not a ``${VARIABLE}``."""
    return next((key for key, value in _credentials(entry) if value.strip() and not _VARIABLE.search(value)), None)


def _credentials(entry: Json) -> Iterator[tuple[str, str]]:
    """Each with the name of its field: a header, a variable, a part of an address or an argument."""
    for table in (entry.get("headers"), entry.get("env")):
        for key, value in table.items() if isinstance(table, dict) else ():
            if is_credential(key):
                yield key, str(value)
    arguments = [str(word) for word in entry["args"]] if isinstance(entry.get("args"), list) else []
    for key, text in (("url", str(entry.get("url", ""))), *(("args", word) for word in arguments)):
        yield from ((key, found[1] or found[2]) for found in _IN_ADDRESS.finditer(text))
    for word, following in pairwise([*arguments, ""]):
        # --token=X, API_KEY=X and "Authorization: X"; or --token X.
        if (named := re.fullmatch(r"([\w-]+)[=:](.*)", word)) and _names_credential(named[1]):
            yield "args", named[2].strip()
        elif re.fullmatch(r"--[\w-]+", word) and _names_credential(word) and not following.startswith("-"):
            yield "args", following


def _names_credential(argument: str) -> bool:
    """``--password-file`` and ``--no-secrets`` do not."""
    return bool(re.search(r"(?<!no-)(password|secret|token|api[-_]?key|authorization)$", argument, re.IGNORECASE))


def _expanded(value: str, server: str, variables: Mapping[str, str]) -> str:
    def fill(match: re.Match[str]) -> str:
        found = variables.get(match[1]) or match[2]
        if found is None:
            raise UserError(phrase("mcp.unset_variable", name=server, variable=match[1]))
        return found

    return _VARIABLE.sub(fill, value)


def _field(server: str, entry: Json, key: str, default: Any) -> Any:
    value = default if entry.get(key) is None else entry[key]
    if type(value) is not type(default):
        kind = phrase(f"app.type_{type(default).__name__}")
        raise UserError(phrase("app.bad_setting", path=f"mcp.json, {server}", key=key, kind=kind))
    return value
