"""``settings.json`` of the profile, overridden by the project's ``.pi/settings.json``."""

from collections.abc import Sequence
from typing import Any, TypeVar

from agent_profile.agent.compaction import Compaction
from agent_profile.agent.guards import Limits
from agent_profile.core.catalogue import Phrase, phrase
from agent_profile.core.errors import UserError
from agent_profile.host.formats import require_version
from agent_profile.host.json_edit import set_value
from agent_profile.host.profile import home
from agent_profile.host.typed_json import KnownKeys, key_doubts, plain_keys, read_typed
from agent_profile.project.project import Project

Value = TypeVar("Value", bool, int, str, list[Any], dict[str, Any])

FORMAT_VERSION = 1

# What a project may set before it is trusted: none of these picks a program, a server or a folder.
HARMLESS = frozenset(
    {
        "defaultThinkingLevel",
        "theme",
        "hideThinkingBlock",
        "compaction",
        "steeringMode",
        "followUpMode",
        "formatVersion",
    }
)

_PLAIN = """
    formatVersion defaultProvider defaultModel defaultThinkingLevel language theme hideThinkingBlock steeringMode
    followUpMode shellPath skills prompts enableSkillCommands httpProxy httpIdleTimeoutMs learning
"""
_NESTED = {
    "compaction": ("enabled", "reserveTokens", "keepRecentTokens"),
    "sessionRotate": ("enabled", "threshold"),
    "limits": ("steps", "tokens", "seconds"),
    "retry": ("enabled", "maxRetries", "baseDelayMs"),
    "memory": ("backend", "autoCapture", "captureModel"),
}
KNOWN: KnownKeys = {**plain_keys(_PLAIN.split()), **{key: plain_keys(inner) for key, inner in _NESTED.items()}}


class Settings:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.path = home() / "settings.json"
        self.project_path = project.root / ".pi" / "settings.json"
        self.reload()

    def reload(self) -> None:
        own = read_typed(self.project_path)
        self.inert = [] if not own or self._project.trusted else sorted(own.keys() - HARMLESS)
        usable = {key: value for key, value in own.items() if key not in self.inert}
        self._layers = [(self.project_path, usable), (self.path, read_typed(self.path))]
        for path, layer in self._layers:
            require_version(path, layer.get("formatVersion"), FORMAT_VERSION)

    def doubts(self) -> list[Phrase]:
        """The keys that are repeated or nearly right."""
        return [doubt.message for path, _ in self._layers for doubt in key_doubts(path, KNOWN)]

    def get(self, key: str, default: Value) -> Value:
        """``key`` may be dotted, as in ``compaction.enabled``. The value must have the default's type."""
        for path, layer in self._layers:
            value: Any = layer
            for name in key.split("."):
                value = value.get(name) if isinstance(value, dict) else None
            if type(value) is type(default):
                return value
            if value is not None:
                kind = phrase(f"app.type_{type(default).__name__}")
                raise UserError(phrase("app.bad_setting", path=path, key=key, kind=kind))
        return default

    @property
    def limits(self) -> Limits:
        return Limits(
            self.get("limits.steps", Limits.steps),
            self.get("limits.tokens", Limits.tokens),
            self.get("limits.seconds", int(Limits.seconds)),
        )

    @property
    def compaction(self) -> Compaction:
        return Compaction(
            self.get("compaction.enabled", Compaction.enabled),
            self.get("compaction.reserveTokens", Compaction.reserve_tokens),
            self.get("compaction.keepRecentTokens", Compaction.keep_recent_tokens),
        )

    def set(self, key: str | Sequence[str], value: object) -> None:
        """Kept in the profile."""
        if not self.path.exists():
            set_value(self.path, ["formatVersion"], FORMAT_VERSION)
        set_value(self.path, key.split(".") if isinstance(key, str) else key, value)
        self.reload()
