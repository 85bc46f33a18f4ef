"""Runs a project's Tester scripts one at a time, and keeps every result in the profile."""

import contextlib
import hashlib
from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.paths import relative
from agent_profile.host.profile import home
from agent_profile.onec.live.tester import Runner, ScriptResult
from agent_profile.project.base_role import refuse_production
from agent_profile.project.live import ui_tests
from agent_profile.project.live.base import Journal
from agent_profile.project.project import Project

DEFAULT_SECONDS = 30 * 60


def folder(project: Project) -> Path:
    return project.env.location("TESTER_SCENARIOS") or project.root / "tests" / "tester"


class Tester:
    def __init__(self, project: Project, waiting: Callable[[], None] = lambda: None) -> None:
        self._project, self._waiting = project, waiting
        self._journal = Journal(project, "tester")
        self.server = ui_tests.server(project, "tester")

    async def run(self, script: Path, seconds: float) -> ScriptResult:
        refuse_production(self._project)
        shown = relative(script, self._project.root)
        if script.suffix.lower() != ".bsl" or not script.is_file():
            raise UserError(phrase("uitests.no_script", path=shown))
        with self._runner(seconds) as runner:
            return await runner.run(script, lambda: self._journal.add(script=shown))

    async def latest(self, seconds: float) -> dict[str, Any] | None:
        """The last script and its result. The runner is asked only if that result has not been kept yet."""
        if "result" not in self._last():
            with self._runner(seconds) as runner:
                await runner.collect()
        return self._last() or None

    def _last(self) -> dict[str, Any]:
        return next(reversed(self._journal.read()), {})

    def _keep(self, result: ScriptResult) -> None:
        last = self._last()
        self._journal.add(script="" if "result" in last else last.get("script", ""), result=asdict(result))

    @contextlib.contextmanager
    def _runner(self, seconds: float) -> Iterator[Runner]:
        """One lock for each runner, across projects: whoever polls takes the result."""
        name = hashlib.sha256((self.server.url or self.server.command).encode()).hexdigest()[:12]
        try:
            with FileLock(home() / "live" / f"tester-{name}.lock", blocking=False):
                yield Runner(self.server, seconds, self._keep, self._waiting)
        except Timeout as error:
            raise UserError(phrase("uitests.runner_busy")) from error
