"""Names the keys of ``.dev.env`` and the settings that are repeated or nearly right."""

from collections.abc import Iterator

from agent_profile.app.feature import Feature
from agent_profile.app.settings import Settings
from agent_profile.project.env_doubts import env_doubts
from agent_profile.project.project import Project
from agent_profile.project.setup.diagnosis import Check


class KeyDoubts(Feature):
    async def start(self) -> None:
        session = self.session
        for message in (*session.settings.doubts(), *(doubt.message for doubt in env_doubts(session.project.env))):
            session.warn(message)

    async def reload(self) -> None:
        await self.start()

    @staticmethod
    def diagnose(project: Project) -> Iterator[Check]:
        yield from (Check("settings", "warning", message) for message in Settings(project).doubts())
