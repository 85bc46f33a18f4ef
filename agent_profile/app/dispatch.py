"""What a typed line is: a slash command, a shell command or a request to the model."""

import asyncio
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from agent_profile.app import command
from agent_profile.app.inbox import Waiting
from agent_profile.app.jobs import CANCELLED
from agent_profile.core import events
from agent_profile.core.catalogue import phrase, t
from agent_profile.core.errors import UserError
from agent_profile.core.messages import Image, Note
from agent_profile.host import secrets
from agent_profile.host.env_files import cleared_output
from agent_profile.tools.output import capped

if TYPE_CHECKING:
    from agent_profile.app.session import Session

MAX_REQUEST_CHARACTERS = 16 * 2**20

# "/home/me/x.bsl" and "// a comment" are not commands.
_COMMAND = re.compile(r"/([\w:.-]+)(?:\s+(.*))?", re.DOTALL)
_SHELL_SECONDS = 3600


async def dispatch(session: "Session", text: str, images: Sequence[Image], queued: Waiting | None = None) -> int:
    """``queued`` is given while the session is busy: it is what to put into the inbox."""
    text = text.strip()
    if len(text) > MAX_REQUEST_CHARACTERS:
        raise UserError(phrase("app.request_too_long", limit=MAX_REQUEST_CHARACTERS))
    frontend = session.options.frontend
    if frontend != "http" and (slash := _COMMAND.fullmatch(text)):
        found = command.find(session.commands, slash[1])
        if queued and not found.while_busy:
            raise UserError(phrase("app.busy"))
        return await found.call(session, (slash[2] or "").strip())
    if frontend == "tui" and text.startswith("!"):
        if queued:
            raise UserError(phrase("app.busy"))
        return await run_shell(session, text.lstrip("!").strip(), shared=not text.startswith("!!"))
    if not text and not images:
        raise UserError(phrase("app.empty_request"))
    if queued:
        session.inbox.put(queued)
        return 0
    if session.model is None and session.model_problems and frontend != "tui":
        raise UserError(session.model_problems[-1])  # A script must not take a search for the model's answer.
    if session.model is None:
        return await _answer_without_model(session, text)
    return await session.run_turn(text, images)


async def run_shell(session: "Session", line: str, *, shared: bool) -> int:
    """The user's own command, which no mode forbids and no undo takes back. With ``shared``, the model sees it."""

    def show_progress(tail: str) -> None:
        session.emit(events.Progress("shell", secrets.mask(tail).strip().rpartition("\n")[2] or line))

    def tell(output: str, code: int, ending: str) -> None:
        text = capped(secrets.mask(f"$ {line}\n{output.rstrip()}\n{ending}".rstrip()), "end")
        data = {"output": capped(secrets.mask(output), "end"), "exitCode": code}
        session.emit(events.Output(text, ok=code == 0, data=data))
        if shared:
            cleared = cleared_output(text, session.project.root)
            session.log.add(Note("shell", f"The user ran this themselves:\n{cleared}"))

    try:
        done = await session.shell.run(
            line,
            cwd=session.project.root,
            timeout=_SHELL_SECONDS,
            on_tick=show_progress,
            on_cancel=lambda output: tell(output, CANCELLED, t("shell.cancelled")),
        )
    finally:
        session.emit(events.Progress("shell", "", finished=True))
    tell(done.output, done.code, t("app.exit_code", code=done.code) if done.code else "")
    return 1 if done.code else 0


async def _answer_without_model(session: "Session", question: str) -> int:
    from agent_profile.project.indexing import matches_for

    session.emit(events.Progress("search", phrase("app.searching")))
    try:
        matches = await asyncio.to_thread(matches_for, session.project, question)
    finally:
        session.emit(events.Progress("search", "", finished=True))
    session.show("\n".join([t("app.matches"), *map(str, matches)]) if matches else t("app.no_matches"))
    session.notify(phrase("app.no_model"), "warning")
    return 0 if matches else 2
