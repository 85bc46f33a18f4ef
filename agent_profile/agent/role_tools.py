"""Which tools a role's header gives it, in our spelling or in that of another agent."""

import difflib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from agent_profile.host.front_matter import Document, field_key

READ_ONLY_1C = "1c"
FILE_READERS = ("read", "grep", "find", "ls", "git")
GENERAL = (*FILE_READERS, "write", "edit", "bash", "mcp")

_LISTING = ("tools", "tool", "allowedtools")
_DENYING = ("disallowedtools", "deniedtools", "excludetools")
_EVERYTHING = ("*", "all")
# Claude Code, Copilot, Gemini CLI and opencode.
_OTHER_NAMES = {
    "glob": "find",
    "list": "ls",
    "listdirectory": "ls",
    "readfile": "read",
    "view": "read",
    "search": "grep",
    "grepsearch": "grep",
    "searchfilecontent": "grep",
    "writefile": "write",
    "multiedit": "edit",
    "editfiles": "edit",
    "replace": "edit",
    "patch": "edit",
    "shell": "bash",
    "powershell": "bash",
    "execute": "bash",
    "runcommands": "bash",
    "runshellcommand": "bash",
}
_ENTRY = re.compile(r"[^\s,;()\[\]\"']+(?:\([^)]*\))?")
_READING_GIT = re.compile(r"bash\(git (status|diff|log|show|blame|branch)\b")
_NO = ("false", "no", "off", "0", "нет", "")


@dataclass(frozen=True)
class KnownTool:
    name: str
    group: str
    read_only: bool


@dataclass
class RoleTools:
    """``unknown`` is what the header says and we cannot honour; it gives the role nothing."""

    listed: set[str] = field(default_factory=set)
    denied: set[str] = field(default_factory=set)
    read_only: bool = False
    unknown: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, document: Document, known: list[KnownTool]) -> "RoleTools":
        names = {READ_ONLY_1C, *GENERAL, *_EVERYTHING, "test-data", *(item.name for item in known)}
        names |= {item.group for item in known if item.group}
        tools = cls(read_only=_says_read_only(document))
        given = _entries(document, _LISTING, switched=True)
        for entry in given:
            name = "git" if _READING_GIT.match(entry.lower()) else _our_name(entry, names)
            if name:
                tools.listed.add(name)
            if not name or "(" in entry:  # A limit such as Bash(npm test) must not open the whole shell.
                tools.unknown.append(entry)
        for entry in [*_entries(document, _DENYING), *_entries(document, (*_LISTING, "permission"), switched=False)]:
            if name := "mcp" if entry.startswith("mcp__") else _our_name(entry.partition("(")[0], names):
                tools.denied.add(name)
            else:
                tools.unknown.append(entry)
        if "edit" in _entries(document, ("permission",), switched=False):  # In opencode it covers writing too.
            tools.denied.add("write")
        if not tools.listed:
            tools.listed = {*FILE_READERS, READ_ONLY_1C}
        if "mcp" in document.words("capabilities"):
            tools.listed |= {READ_ONLY_1C, "mcp"}
        if misspelt := _misspelt_keys(document):  # It may have been meant to take something away.
            tools.unknown += misspelt
            tools.read_only = True
        return tools

    def gives(self, tool: KnownTool) -> bool:
        own = {tool.name, tool.group, *_EVERYTHING}
        if tool.read_only and tool.name not in GENERAL:
            own.add(READ_ONLY_1C)
        if own & self.denied or (self.read_only and not tool.read_only):
            return False
        # Whoever forbids Edit means our tools for metadata and forms too, unless they list them.
        is_editor = not tool.read_only and tool.name not in GENERAL
        if is_editor and self.denied & {"write", "edit"}:
            return bool({tool.name, tool.group} & self.listed)
        return bool(own & self.listed)


def _entries(document: Document, keys: tuple[str, ...], switched: bool | None = None) -> list[str]:
    """The names under these keys. ``switched`` picks from a mapping such as ``write: false`` those on or off."""
    found: list[str] = []
    for key, value in document.fields.items():
        if field_key(key) not in keys:
            continue
        if isinstance(value, Mapping):
            is_off = {str(name): _is_off(state) for name, state in value.items()}
            found += [name for name, off in is_off.items() if switched is None or off != switched]
        elif value and switched is not False:
            found += _ENTRY.findall(", ".join(map(str, value)) if isinstance(value, list) else str(value))
    return found


def _is_off(state: object) -> bool:
    """A table by command, such as ``{"git push": deny}``, cannot be honoured in part, so one denial closes the tool."""
    if isinstance(state, Mapping):
        return any(map(_is_off, state.values()))
    return str(state).lower() in (*_NO, "deny")


def _our_name(entry: str, names: set[str]) -> str:
    return entry.lower() if entry.lower() in names else _OTHER_NAMES.get(field_key(entry), "")


def _says_read_only(document: Document) -> bool:
    return (
        document.text("readonly").lower() not in _NO
        or document.text("permissionMode").lower() == "plan"
        or field_key(document.text("sandbox_mode")) == "readonly"
    )


def _misspelt_keys(document: Document) -> list[str]:
    limits = (*_LISTING, *_DENYING, "readonly")
    return [
        f"{key}:"
        for key in document.fields
        if field_key(key) not in limits and difflib.get_close_matches(field_key(key), limits, cutoff=0.8)
    ]
