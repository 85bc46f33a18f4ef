"""What the user has agreed to in one project, short of trusting it. Kept in the profile, out of a clone's reach."""

from collections.abc import Mapping
from pathlib import Path

from agent_profile.host.files import read_json
from agent_profile.host.formats import require_version
from agent_profile.host.json_edit import set_value
from agent_profile.host.profile import project_state

# Values of .dev.env that take a check or a question away.
_LOOSE_VALUES = {
    "SUPPORT_GUARD": ("warn", "off"),
    "REPOSITORY_ALLOW_FORCE": ("true", "1", "yes", "on", "да"),
    "CHECK_MODULES": ("extensions",),
    "VERIFICATION_DEPTH": ("lite",),
    "METADATA_PREVIEW": ("off",),
}
_USUAL_QUICKFIX_LINES = 40


def loosening(values: Mapping[str, str]) -> dict[str, str]:
    """The settings that loosen a guard, or choose which provider is sent the code."""
    return {key: value for key, value in values.items() if _loosens(key, value.strip().lower())}


def _loosens(key: str, value: str) -> bool:
    if key == "QUICKFIX_MAX_LINES":
        return value.isdecimal() and int(value[:12]) > _USUAL_QUICKFIX_LINES
    if key.startswith("SUBAGENT_MODEL_"):
        return value not in ("", "inherit")
    return value in _LOOSE_VALUES.get(key, ())


class Consents:
    def __init__(self, root: Path) -> None:
        self._path = project_state("consents", root) / "consents.json"

    def settings(self) -> Mapping[str, object]:
        """The values of ``.dev.env`` that the user set through this program."""
        return self._section("settings")

    def keep_settings(self, values: Mapping[str, str]) -> None:
        for key, value in loosening(values).items():
            self._keep("settings", key, value)

    def may_read(self, file: Path) -> bool:
        return self._section("instructions").get(file.as_posix()) is True

    def keep_reading(self, file: Path) -> None:
        self._keep("instructions", file.as_posix(), True)

    def _section(self, name: str) -> Mapping[str, object]:
        stored = read_json(self._path)
        require_version(self._path, stored.get("version"), 1)
        return stored[name] if isinstance(stored.get(name), dict) else {}

    def _keep(self, section: str, key: str, value: object) -> None:
        if not self._path.exists():
            set_value(self._path, ["version"], 1, private=True)
        set_value(self._path, [section, key], value, private=True)
