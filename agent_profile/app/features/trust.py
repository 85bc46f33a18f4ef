"""What a project may not decide alone: says which of its settings are held back, and asks about outside text."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from agent_profile.app.feature import Feature
from agent_profile.app.resources import PROMPT_FILES
from agent_profile.app.turn import Turn
from agent_profile.core.catalogue import phrase
from agent_profile.core.dialogs import Option
from agent_profile.core.effects import Effects
from agent_profile.core.errors import Refused
from agent_profile.core.gate import Policy
from agent_profile.host import paths
from agent_profile.host.files import read_json
from agent_profile.project import trust
from agent_profile.project.consents import Consents
from agent_profile.project.live import ALLOW_LIST
from agent_profile.project.open_folders import named_by_settings

_FILES = (".pi/models.json", ".pi/agents", ".pi/workflows", ALLOW_LIST, *(f".pi/{name}" for name in PROMPT_FILES))
# Each names a program, its arguments, a server or a file to write. Whatever uses one asks for trust itself.
_KEYS = (
    "PLATFORM_ARGS",
    "IBCMD_ARGS",
    "IBCMD_CONFIG",
    "VANESSA_PATH",
    "INFOBASE_PUBLISH_URL",
    "LOG_PATH",
    "RESULT_PATH",
)


class Trust(Feature):
    async def start(self) -> None:
        project = self.session.project
        if project.trusted or trust.decision(project.root) is False:
            return
        held: list[str] = []
        for names in (self._held_files(), self._held_keys()):
            with self.session.reporting():
                held += names
        if held:
            self.session.warn(phrase("app.inert", what=", ".join(held)))

    def _held_files(self) -> Iterator[str]:
        root = self.session.project.root
        yield from (f".pi/settings.json: {key}" for key in self.session.settings.inert)
        yield from (name for name in _FILES if paths.resolve(root, name).exists())
        if read_json(root / ".pi" / "mcp.json").get("mcpServers"):
            yield ".pi/mcp.json"

    def _held_keys(self) -> Iterator[str]:
        project = self.session.project
        yield from (f".dev.env: {key}={value}" for key, value in project.held_back.items())
        yield from (f".dev.env: {key}" for key in _KEYS if project.env.get(key))
        platform = project.env.location("PLATFORM_PATH")
        if platform and not any(map(platform.is_relative_to, self.session.policy().open_folders)):
            yield ".dev.env: PLATFORM_PATH"

    def policy(self, policy: Policy) -> Policy:
        """The user's own skills are open wherever they lie, and a trusted project's sources are the project."""
        project = self.session.project
        readable = policy.readable and (*policy.readable, *named_by_settings(project))
        return replace(policy, open_folders=(*policy.open_folders, *self.session.resources.opened), readable=readable)

    async def before_step(self, turn: Turn) -> None:
        session = self.session
        outside = session.resources.outside
        waiting = {file: named for file, named in outside.met.items() if file not in outside.answers}
        for file, named in waiting.items():
            outside.answers[file] = await self._may_read(file, named)
        if any(outside.answers[file] for file in waiting):
            await session.reload()
            turn.agent.system = "\n\n".join(session.system_sections.values())

    async def _may_read(self, file: Path, named: Path) -> bool:
        session = self.session
        shown = file.as_posix() if file == named else f"{paths.relative(named, session.project.root)} → {file}"
        if session.dialogs.interactive:
            options = [Option(value, phrase(f"trust.outside_{value}")) for value in ("deny", "once", "always")]
            answer = await session.dialogs.choose(phrase("trust.outside_question"), options, detail=shown)
            if answer == "always":
                Consents(session.project.root).keep_reading(file)
            return answer in ("once", "always")
        try:
            await session.keeper.permit("read", "instructions", Effects(reads=(file,)))
        except Refused:
            session.warn(phrase("trust.outside_skipped", file=shown))
            return False
        return True
