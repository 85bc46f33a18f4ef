"""Copies from a Pi profile what this one lacks. The Pi profile is only read, and nothing here is overwritten."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from agent_profile.agent.log_file import read_entries
from agent_profile.app.profile import pi_sessions
from agent_profile.core.catalogue import Text, phrase
from agent_profile.core.errors import UserError
from agent_profile.core.messages import Json
from agent_profile.core.model import THINKING_LEVELS
from agent_profile.host import secrets
from agent_profile.host.json_edit import set_value
from agent_profile.host.profile import home
from agent_profile.host.typed_json import read_typed
from agent_profile.llm import credentials
from agent_profile.llm.shapes import AUTH, MODELS, read_checked
from agent_profile.project.mcp_servers import listed_in

Outcome = Literal["copied", "kept", "skipped", "failed"]

_FILES = ("settings.json", "auth.json", "models.json", "mcp.json", "sessions")
_QUEUE_MODES = ("one-at-a-time", "all")
# The settings that mean the same here, each with its type or its values.
_SETTINGS: dict[str, type | Sequence[str]] = {
    "defaultProvider": str,
    "defaultModel": str,
    "defaultThinkingLevel": THINKING_LEVELS,
    "theme": ("standard", "dracula", "dark", "light"),
    "hideThinkingBlock": bool,
    "compaction.enabled": bool,
    "compaction.reserveTokens": int,
    "compaction.keepRecentTokens": int,
    "retry.enabled": bool,
    "retry.maxRetries": int,
    "retry.baseDelayMs": int,
    "steeringMode": _QUEUE_MODES,
    "followUpMode": _QUEUE_MODES,
    "shellPath": str,
    "enableSkillCommands": bool,
    "httpProxy": str,
    "httpIdleTimeoutMs": int,
}


@dataclass(frozen=True)
class Item:
    """One thing found in the Pi profile. It never holds a value, since values may be keys."""

    part: str
    name: str
    outcome: Outcome
    reason: Text = ""


def find_source(named: Path | None) -> Path:
    """The folder that was named, or else Pi's own choice, Pi 1C Agent's usual place, or Pi's."""
    chosen = named or os.environ.get("PI_CODING_AGENT_DIR")
    places = [Path(chosen)] if chosen else [Path.home() / "pi-1c-agent", Path.home() / ".pi" / "agent"]
    for place in (place.expanduser().resolve() for place in places):
        if any((place / name).exists() for name in _FILES):
            if home().is_relative_to(place):
                raise UserError(phrase("profile.import_into_itself", path=place))
            return place
    raise UserError(phrase("profile.no_pi_profile", places=", ".join(map(str, places))))


class Import:
    def __init__(self, source: Path, *, dry_run: bool = False) -> None:
        self._source = source
        self._dry_run = dry_run

    def run(self) -> list[Item]:
        """A broken file fails its own part and no other."""
        parts: dict[str, Callable[[], Iterator[Item]]] = {
            "settings": self._settings,
            "models": self._models,
            "keys": self._keys,
            "mcp": self._servers,
            "sessions": self._sessions,
        }
        items: list[Item] = []
        for part, copy in parts.items():
            try:
                items.extend(copy())
            except UserError as error:
                items.append(Item(part, "", "failed", error.message))
        return items

    def _settings(self) -> Iterator[Item]:
        theirs, ours = (_flat(read_typed(folder / "settings.json")) for folder in (self._source, home()))
        # Half of the pair would name one provider's model at another.
        pair = {"defaultProvider", "defaultModel"}
        present = ours.keys() | (pair if pair & ours.keys() else set())
        for key, value in theirs.items():
            allowed = _SETTINGS.get(key, ())
            if not (type(value) is allowed if isinstance(allowed, type) else value in allowed):
                yield Item("settings", key, "skipped", phrase("profile.not_used_here"))
            else:
                yield self._add("settings", "settings.json", key.split("."), value, key in present, key)

    def _models(self) -> Iterator[Item]:
        ours = _providers(home())
        their_keys, our_keys = (read_checked(folder / "auth.json", AUTH) for folder in (self._source, home()))
        for name, entry in _providers(self._source).items():
            credentials.remember(credentials.expand(entry.get("apiKey") or "") or "")
            if name not in ours and entry.get("baseUrl") and our_keys.get(name) not in (None, their_keys.get(name)):
                yield Item("models", name, "skipped", phrase("profile.other_address"))
            else:
                yield self._add("models", "models.json", ["providers", name], entry, name in ours)

    def _keys(self) -> Iterator[Item]:
        ours = read_typed(home() / "auth.json")
        their_providers, our_providers = _providers(self._source), _providers(home())
        for name, entry in read_checked(self._source / "auth.json", AUTH).items():
            key = (entry or {}).get("key")
            if not key:
                yield Item("keys", name, "skipped", phrase("profile.no_api_key"))
                continue
            credentials.remember(credentials.expand(key) or "")
            address = their_providers.get(name, {}).get("baseUrl")
            if name not in ours and name in our_providers and our_providers[name].get("baseUrl") != address:
                yield Item("keys", name, "skipped", phrase("profile.other_address"))
            else:
                yield self._add("keys", "auth.json", [name], entry, name in ours)

    def _servers(self) -> Iterator[Item]:
        path = self._source / "mcp.json"
        document, ours = read_typed(path), listed_in(home() / "mcp.json")
        common = _table(document, "settings").get("requestTimeoutMs")
        for name, entry in _table(document, "mcpServers").items():
            if not isinstance(entry, dict) or not (entry.get("url") or entry.get("command")):
                yield Item("mcp", name, "skipped", phrase("mcp.no_address", name=name))
            elif not _is_seconds(entry.get("timeout", 1)):
                reason = phrase("models.bad_field", path=path, field=f"{name}.timeout", expected="1, 2, 3…")
                yield Item("mcp", name, "failed", reason)
            elif _needs_pi(entry):
                yield Item("mcp", name, "skipped", phrase("profile.server_needs_pi"))
            else:
                yield self._add("mcp", "mcp.json", ["mcpServers", name], _server(entry, common), name in ours)

    def _sessions(self) -> Iterator[Item]:
        secrets.remember_named(os.environ)
        for path in pi_sessions.files(self._source):
            try:
                lines = list(read_entries(path))
                copied = pi_sessions.copy(path, [entry for entry in lines if entry], dry_run=self._dry_run)
                damage = phrase("profile.damaged_lines", path=path) if copied and None in lines else ""
                yield Item("sessions", path.name, "copied" if copied else "kept", damage)
            except UserError as error:
                yield Item("sessions", path.name, "failed", error.message)

    def _add(self, part: str, file: str, keys: Sequence[str], value: object, present: bool, name: str = "") -> Item:
        if not present and not self._dry_run:
            set_value(home() / file, keys, value, private=True)
        return Item(part, name or keys[-1], "kept" if present else "copied")


def _flat(settings: Json) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in settings.items():
        if key in ("compaction", "retry") and isinstance(value, dict):
            flat |= {f"{key}.{inner}": item for inner, item in value.items()}
        else:
            flat[key] = value
    return flat


def _providers(profile: Path) -> dict[str, Json]:
    listed = read_checked(profile / "models.json", MODELS).get("providers") or {}
    return {name: entry for name, entry in listed.items() if entry is not None}


def _table(document: Json, key: str) -> Json:
    value = document.get(key)
    return value if isinstance(value, dict) else {}


def _is_seconds(value: Any) -> bool:
    return type(value) in (int, float) and 0 < value < 10**9


def _needs_pi(entry: Json) -> bool:
    values = [*_table(entry, "headers").values(), *_table(entry, "env").values()]
    return bool(entry.get("oauth") or entry.get("auth")) or any(str(value).startswith("!") for value in values)


def _server(entry: Json, common_timeout: object) -> Json:
    """Pi's own fields, said in ours: seconds, ``~/`` and hidden tools."""
    server = {key: _at_home(value) if key in ("command", "args", "cwd") else value for key, value in entry.items()}
    seconds: Any = server.pop("timeout", None)
    if timeout := (round(seconds * 1000) if seconds else common_timeout):
        server.setdefault("requestTimeoutMs", timeout)
    exposure = _table(entry, "toolExposure")
    hidden = [tool for tool, how in exposure.items() if how == "hidden"]
    shown = [tool for tool in exposure if tool not in hidden]
    if entry.get("exposure") == "hidden":
        server |= {"includeTools": shown} if shown else {"disabled": True}
    if hidden:
        server["excludeTools"] = [*(entry.get("excludeTools") or ()), *hidden]
    return server


def _at_home(value: object) -> object:
    if isinstance(value, list):
        return [_at_home(item) for item in value]
    return os.path.expanduser(value) if isinstance(value, str) and value.startswith("~/") else value
