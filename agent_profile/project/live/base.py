"""The project's published test base, and the records that the program keeps about it."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.formats import require_version
from agent_profile.host.json_data import as_data
from agent_profile.host.profile import project_state
from agent_profile.onec.live.publication import Publication
from agent_profile.project.base_role import refuse_production
from agent_profile.project.project import Project

URL = "INFOBASE_PUBLISH_URL"


def publication(project: Project, account: str = "IB") -> Publication:
    """``account`` is what the keys of the user and the password begin with; unset, it is ``IB_USER``."""
    env = project.env
    if not env.get(URL):
        raise UserError(phrase("live.no_url"))
    project.require_trust(URL)
    refuse_production(project)
    account = account if env.get(f"{account}_USER") else "IB"
    return Publication.at(env.get(URL), env.get(f"{account}_USER"), env.get(f"{account}_PASSWORD"))


def state_file(project: Project, name: str) -> Path:
    """In the profile, where neither a cloned repository nor a model's edit can put anything unasked."""
    return project_state("live", project.root) / name


class Journal:
    """A file of JSON lines that only grows."""

    def __init__(self, project: Project, name: str) -> None:
        self.path = state_file(project, f"{name}.jsonl")

    def add(self, **record: object) -> None:
        stamped = {"version": 1, "time": datetime.now(UTC).isoformat(timespec="seconds"), **record}
        line = json.dumps(as_data(stamped), ensure_ascii=False)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{self.path}.lock"), self.path.open("ab") as file:
                file.write(line.encode(errors="replace") + b"\n")
        except OSError as error:
            raise UserError(phrase("host.cannot_write", path=self.path, reason=error.strerror)) from error

    def read(self) -> list[dict[str, Any]]:
        found = []
        for line in self.path.read_bytes().splitlines() if self.path.is_file() else ():
            try:
                found.append(json.loads(line))
            except ValueError:
                continue  # Cut short by a crash.
            require_version(self.path, found[-1].get("version"), 1)
        return found
