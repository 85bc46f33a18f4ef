"""Takes a large project's snapshot while the model thinks, so that its first shell command does not wait for it."""

import asyncio
import threading
from typing import TYPE_CHECKING

from agent_profile.app.feature import Feature

if TYPE_CHECKING:
    from agent_profile.app.turn import Turn
    from agent_profile.project.recording import Recording


class EarlySnapshot(Feature):
    _recording: "Recording | None" = None
    _prepared_turn = ""

    async def before_step(self, turn: "Turn") -> None:
        if turn.id == self._prepared_turn or not self._has_shell():
            return
        from agent_profile.project.recording import Recording

        self._prepared_turn = turn.id
        self._recording = self.session.project.shared(Recording)
        threading.Thread(target=self._recording.prepare, name="snapshot", daemon=True).start()

    async def close(self) -> None:
        if self._recording:
            await asyncio.to_thread(self._recording.close)

    def _has_shell(self) -> bool:
        session = self.session
        tools, dialogs, rules = session.options.tools, session.dialogs, session.keeper.rules
        if session.state.mode != "build" or (tools is not None and "bash" not in tools):
            return False
        return (
            dialogs.interactive or dialogs.approves or session.state.approval == "off" or bool(rules and rules.read())
        )
