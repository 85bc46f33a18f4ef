"""What the profile remembers about a base: which sources it holds, as of which change token."""

import contextlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from agent_profile.host.files import write_atomic
from agent_profile.host.paths import fold
from agent_profile.host.profile import home
from agent_profile.onec.platform.infobases import Infobase
from agent_profile.project.delivery.fingerprint import Stamp

FORMAT_VERSION = 2

Stage = Literal["loaded", "checked", "applied"]


@dataclass
class Held:
    """``files`` counts only while the base still answers with ``token``.

    ``unchecked`` are the team's edits that were sent to the base and have not yet passed Designer's checks.
    """

    files: dict[str, Stamp]
    token: str = ""
    stage: Stage = "loaded"
    unchecked: list[str] = field(default_factory=list)


def state_folder(base: Infobase) -> Path:
    return home() / "infobases" / base.key


def mirror_folder(base: Infobase, extension: str) -> Path:
    """The base's last whole dump."""
    return state_folder(base) / f"dump-{fold(extension)}"


def copies_folder(base: Infobase) -> Path:
    """Where a configuration is saved before it is replaced. Nothing is ever deleted from here."""
    return state_folder(base) / "replaced"


def state_path(base: Infobase, extension: str) -> Path:
    return state_folder(base) / f"held-{fold(extension)}.json"


def read_state(path: Path) -> Held | None:
    """A record that cannot be used only costs a copy of the configuration and a full load."""
    with contextlib.suppress(OSError, ValueError, TypeError, KeyError, AttributeError):
        stored = json.loads(path.read_bytes())
        if stored["version"] in (1, FORMAT_VERSION):
            files = {name: Stamp(*stamp) for name, stamp in stored["files"].items()}
            # Version 1 took an update for done without proof.
            stage: Stage = "checked" if (stored["version"], stored["stage"]) == (1, "applied") else stored["stage"]
            return Held(files, stored["token"], stage, stored.get("unchecked", []))
    return None


def write_state(path: Path, held: Held) -> None:
    write_atomic(path, json.dumps({"version": FORMAT_VERSION, **vars(held)}).encode())


def forget_base(base: Infobase) -> None:
    for path in state_folder(base).glob("held-*.json"):
        path.unlink()
