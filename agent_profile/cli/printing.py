"""``-p`` and ``--mode json``: one request, no questions asked."""

import asyncio
import contextlib
import signal
from functools import partial

from agent_profile.app.json_events import JsonEvents
from agent_profile.app.options import Options
from agent_profile.app.session import Session
from agent_profile.cli import terminal
from agent_profile.cli.invocation import Invocation, OutputLost, envelope, json_line, printable, write_out
from agent_profile.core import events
from agent_profile.core.catalogue import phrase
from agent_profile.core.messages import AssistantMessage, ToolResult, text_of
from agent_profile.host.piped import piped_text
from agent_profile.project.project import Project


class Outcome:
    """Stdout gets the answer alone; notices and refusals go to stderr."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.data: object = None
        self.error: str | None = None
        self._answer = ""
        self._warned: set[str] = set()

    def hear(self, event: events.Event) -> None:
        if not (isinstance(event, events.Notice) and str(event.text) in self._warned):
            terminal.show_event(event)
        match event:
            case events.MessageAdded(AssistantMessage() as reply) if not reply.calls:
                self._answer = text_of(reply)
            case events.MessageAdded(ToolResult() as result) if "refusal" in result.details:
                terminal.show_event(events.Notice(result.details["refusal"]))
            case events.TurnFinished():
                self.parts.append(self._answer)
                self._answer = ""
            case events.Output():
                self.parts.append(event.text)
                self.data = self.data if event.data is None else event.data
            case events.Notice(level="warning"):
                self._warned.add(str(event.text))
            case events.Notice(level="error"):
                self.error = str(event.text)


def run_print(
    project: Project, options: Options, message: str, invocation: Invocation, *, as_events: bool, piped: bool
) -> int:
    read_piped = partial(piped_text, lambda: terminal.show_event(events.Notice(phrase("cli.silent_pipe"))))
    if piped and not message:
        message, piped = asyncio.run(read_piped()), False
    session = Session(project, options)
    session.piped = read_piped if piped else None  # A command that asks no model leaves its input unread.
    outcome = Outcome()
    translator = JsonEvents()
    lost: list[OutputLost] = []

    def print_event(event: events.Event) -> None:
        try:
            _print_json(*translator.translate(event))
        except OutputLost as error:  # Raised here, it could pass for a failure of the tool in hand.
            lost.append(error)
            session.cancel()

    if as_events:
        _print_json(session.log.header)
        session.subscribe(print_event)
    else:
        session.subscribe(outcome.hear)
    code = asyncio.run(_converse(session, message))
    if lost:
        raise lost[0]
    text = "\n".join(filter(None, outcome.parts))
    if invocation.json and not as_events:
        write_out(envelope(code == 0, {"text": text} if outcome.data is None else outcome.data, outcome.error))
    elif text:
        write_out(printable(text))
    return code


async def _converse(session: Session, message: str) -> int:
    loop = asyncio.get_running_loop()
    with contextlib.suppress(ValueError):  # Only the main thread may handle signals.
        for name in {"SIGTERM", "SIGHUP", "SIGBREAK"} & vars(signal).keys():
            if signal.getsignal(getattr(signal, name)) is not signal.SIG_IGN:  # As it is under nohup.
                signal.signal(getattr(signal, name), lambda *_: loop.call_soon_threadsafe(session.cancel))
    try:
        return await (session.resume() if session.unfinished and not message else session.submit(message))
    finally:
        await session.close()


def _print_json(*values: object) -> None:
    for value in values:
        write_out(json_line(value))
