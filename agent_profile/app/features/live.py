"""Test data as tools, one for each entry of the project's allow-list; and the footer's label for interface tests."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from agent_profile.app.feature import Feature, StatusItem
from agent_profile.app.session import Session
from agent_profile.core.catalogue import phrase
from agent_profile.core.effects import UNDECLARED
from agent_profile.core.errors import UserError
from agent_profile.project.live import ALLOW_LIST
from agent_profile.project.project import Project
from agent_profile.project.setup.diagnosis import Check
from agent_profile.tools.capability import Capability


class LiveBase(Feature):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._tools: list[Capability] = []
        self._version: object = None

    def capabilities(self) -> Iterable[Capability]:
        if self.session.options.frontend in ("http", "eval"):
            return self._closed
        project = self.session.project
        file = project.root / ALLOW_LIST
        version = (file.stat().st_mtime_ns, file.stat().st_size) if file.is_file() and project.trusted else None
        if version != self._version:
            self._version, self._tools = version, []
            if version:
                self._load()
        return self._tools

    @cached_property
    def _closed(self) -> list[Capability]:
        """Whoever asks over HTTP is not the user who opened the base to the agent, so ASK refuses these too."""
        from agent_profile.tools.live import routes, tester

        return [replace(tool, effects=UNDECLARED) for tool in (routes.call, tester.result)]

    def _load(self) -> None:
        from agent_profile.project.live.data_access import entries
        from agent_profile.tools.live.data import entry_tool

        try:
            self._tools = [entry_tool(*item) for item in entries(self.session.project).items()]
        except UserError as error:
            self.session.warn(error.message)

    def status(self) -> Iterable[StatusItem]:
        try:
            value = self.session.project.env.get("UI_TESTING", "essential").lower()
        except UserError:
            return
        yield StatusItem("uitests", "session", phrase("uitests.label"), value, "/uitests", 75)

    @staticmethod
    def diagnose(project: Project) -> Iterator[Check]:
        if (project.root / ALLOW_LIST).is_file():
            from agent_profile.project.live.base import publication
            from agent_profile.project.live.data_access import entries

            try:
                names = ", ".join(entries(project))
                publication(project)
                yield Check("test-data", "ok", phrase("live.allowed_entries", names=names))
            except UserError as error:
                yield Check("test-data", "warning", error.message)
