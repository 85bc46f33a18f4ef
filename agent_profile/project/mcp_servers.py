"""The MCP servers of a project: the profile's, overridden by name by the project's own once it is trusted."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from agent_profile.core.catalogue import Text, phrase
from agent_profile.core.errors import UserError
from agent_profile.core.messages import Json
from agent_profile.host.mcp.config import FIELDS, ServerConfig, is_switched_on, literal_token
from agent_profile.host.profile import bundled, home
from agent_profile.host.typed_json import KnownKeys, key_doubts, plain_keys, read_typed
from agent_profile.project.project import Project

# The .dev.env key that switches a well-known server off, or makes it required.
POLICY_KEYS = {
    "memory": "TOOL_COGNEE",
    "knowledge": "TOOL_OPENVIKING",
    "1c-templates-mcp": "TOOL_TEMPLATES",
    "1c-graph-metadata-mcp": "TOOL_GRAPH",
    "1c-code-metadata-mcp": "TOOL_CODE",
    "1c-docs-mcp": "TOOL_DOCS",
    "1c-ssl-mcp": "TOOL_SSL",
    "1c-syntax-checker-mcp": "TOOL_SYNTAX",
    "1c-code-checker-mcp": "TOOL_CHECKER",
    "1c-data-mcp": "TOOL_DATA",
    "edt": "TOOL_EDT",
    "browser": "TOOL_BROWSER",
    "agent-browser": "TOOL_AGENT_BROWSER",
    "kd2": "TOOL_CONVERSION",
    "kd31": "TOOL_CONVERSION",
    "windows": "TOOL_WINDOWS_MCP",
    "vanessaAutomation": "TOOL_QA",
    "tester": "TOOL_UI_TEST",
}
_FROM_FRAGMENT = ("readOnlyTools", "infobaseTools")
_KNOWN: KnownKeys = {"mcpServers": {"*": plain_keys(FIELDS)}, "settings": plain_keys(["requestTimeoutMs"])}


@dataclass
class Servers:
    """``problems`` names each entry that cannot be used, and why."""

    usable: dict[str, ServerConfig] = field(default_factory=dict)
    problems: dict[str, Text] = field(default_factory=dict)
    required: set[str] = field(default_factory=set)


def project_file(project: Project) -> Path:
    return project.root / ".pi" / "mcp.json"


def profile_file() -> Path:
    return home() / "mcp.json"


def configured(project: Project, extra: Json | None = None) -> Servers:
    """Reads files only. ``extra`` are an editor's own entries."""
    servers = Servers()
    entries = _entries(profile_file(), servers)
    own = Servers()
    overrides = _entries(project_file(project), own)
    servers.problems |= own.problems
    if project.trusted:
        entries = {name: entry for name, entry in entries.items() if name not in own.problems}
    for name, entry in overrides.items():
        if not project.trusted:
            if name not in entries:
                servers.problems[name] = phrase("project.untrusted", what=f".pi/mcp.json ({name})")
        elif key := literal_token(entry):
            entries.pop(name, None)
            servers.problems[name] = phrase("mcp.token_in_project", name=name, key=key)
        else:
            entries[name] = entry
    entries |= extra or {}
    shipped = fragments() if entries else {}
    for name, entry in entries.items():
        known = {key: value for key, value in shipped.get(name, {}).items() if key in _FROM_FRAGMENT}
        try:
            policy = project.env.choice(POLICY_KEYS.get(name, ""), ("auto", "off", "required"), "auto")
            if policy != "off" and is_switched_on(name, entry):
                servers.usable[name] = ServerConfig.of(name, known | dict(entry), _variables(project), project.root)
        except UserError as error:
            servers.problems[name] = error.message
    servers.required = {name for name, key in POLICY_KEYS.items() if project.env.get(key).lower() == "required"}
    met = {POLICY_KEYS.get(name) for name in servers.usable}  # Of servers that share a key, one is enough.
    for name in servers.required:
        if POLICY_KEYS[name] not in met:
            servers.problems.setdefault(name, phrase("mcp.required_missing", name=name, key=POLICY_KEYS[name]))
    return servers


def fragments() -> dict[str, Json]:
    """Every shipped entry by server name. They say which tools only read."""
    files = sorted(bundled("mcp.optional").glob("*.json"))
    return {name: entry for path in files for name, entry in read_typed(path).items() if isinstance(entry, dict)}


def _variables(project: Project) -> dict[str, str]:
    """An untrusted project must not redirect the profile's servers, and their tokens, through its own variables."""
    own = project.env.values if project.trusted else {}
    return {**os.environ, **{key: value for key, value in own.items() if value}}


def listed_in(path: Path) -> dict[str, Json]:
    """The entries of one file, as they are written."""
    listed = read_typed(path).get("mcpServers", {})
    if not isinstance(listed, dict) or not all(isinstance(entry, dict) for entry in listed.values()):
        raise UserError(phrase("app.bad_setting", path=path, key="mcpServers", kind=phrase("app.type_dict")))
    return listed


def _entries(path: Path, servers: Servers) -> dict[str, Json]:
    """An entry with a key in doubt is left out: ``Disabled`` or ``exludeTools`` was meant to hold it back."""
    try:
        listed, document = listed_in(path), read_typed(path)
    except UserError as error:
        servers.problems[path.as_posix()] = error.message
        return {}
    if stray := next((key for key in document if key not in _KNOWN and _holds_a_server(document[key])), None):
        servers.problems[path.as_posix()] = phrase("mcp.outside_wrapper", path=path, key=stray)
    for doubt in key_doubts(path, _KNOWN):
        name = doubt.keys[1] if doubt.keys[0] == "mcpServers" and len(doubt.keys) > 1 else path.as_posix()
        servers.problems[name] = doubt.message
    settings = document.get("settings")
    common = {key: settings[key] for key in _KNOWN["settings"] if isinstance(settings, dict) and key in settings}
    return {name: {**common, **entry} for name, entry in listed.items() if name not in servers.problems}


def _holds_a_server(value: object) -> bool:
    """As VS Code's ``servers`` does, or an entry written with no wrapper."""
    return isinstance(value, dict) and (
        "command" in value or "url" in value or any(map(_holds_a_server, value.values()))
    )
