"""The terminal interface."""

import asyncio
import contextlib
import gc
import signal
import sys
from collections.abc import Sequence

from textual import events
from textual.app import App

from agent_profile.app.commands.appearance import THEMES, current_theme
from agent_profile.app.session import Session
from agent_profile.core.catalogue import t
from agent_profile.core.errors import UserError
from agent_profile.host.crashes import explain
from agent_profile.tui.dialogs import TerminalDialogs
from agent_profile.tui.keys import keep_alt, mark_pastes, normalised
from agent_profile.tui.literal import literal
from agent_profile.tui.screen import Chat
from agent_profile.tui.scroller import Scroller
from agent_profile.tui.themes import textual_theme


class Terminal(App[int], inherit_bindings=False):
    CSS_PATH = "app.tcss"
    TITLE = "pi-1c"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(self, session: Session, first_lines: Sequence[str] = ()) -> None:
        keep_alt()
        mark_pastes()
        super().__init__()
        self.session = session
        self.failure: Exception | None = None
        self._first_lines = first_lines
        for name in THEMES:
            self.register_theme(textual_theme(name))
        self.theme = THEMES[0]
        with contextlib.suppress(UserError):  # The screen reports it, once there is one.
            self.theme = current_theme(session)

    def get_default_screen(self) -> Chat:
        self.chat = Chat(self.session, self._first_lines)
        self.session.dialogs = TerminalDialogs(self, self.chat.editor, self.chat.view)
        return self.chat

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            event = normalised(event)
        await super().on_event(event)

    def on_scroller_selected(self, event: Scroller.Selected) -> None:
        if event.text.strip():
            self.copy_to_clipboard(event.text)

    def copy_to_clipboard(self, text: str) -> None:
        from agent_profile.tui import desktop

        super().copy_to_clipboard(text)
        if not self.is_headless:
            self.chat.spawn(asyncio.to_thread(desktop.copy, text))
        self.chat.activity.flash(t("tui.copied", count=len(text)))

    def _handle_exception(self, error: Exception) -> None:
        """Textual would print a traceback with local variables, and keys may be among them."""
        self.failure = self.failure or error
        super()._handle_exception(error)
        self._exit_renderables.clear()


def run_tui(session: Session, first_lines: list[str]) -> int:
    # Drawing makes many short-lived objects, and each full collection that they set off is a visible stall.
    gc.set_threshold(10_000, 20, 100)
    # A key needs the interpreter several times over, and would wait 5 ms each time for a busy worker thread.
    sys.setswitchinterval(0.001)
    return asyncio.run(_run(session, first_lines))


async def _run(session: Session, first_lines: list[str]) -> int:
    app = Terminal(session, first_lines)
    if sys.platform != "win32":  # A closed window must not leave the session's child processes behind.
        for number in (signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, app.exit, None, 128 + number)
    try:
        await app.run_async()
    finally:
        await session.close()
    if app.failure:
        print(literal(explain(app.failure)), file=sys.stderr)
    if session.log.path and session.log.transcript:
        print(t("tui.farewell"))
    return 1 if app.failure else app.return_code or 0
