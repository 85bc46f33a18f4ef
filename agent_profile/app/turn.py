"""One request of the user, from its first message to its end. It supervises the agent for the session."""

import asyncio
import uuid
from collections.abc import Sequence
from typing import TYPE_CHECKING

from agent_profile.agent.log import CONTEXT, TURN_RECORD
from agent_profile.agent.loop import Supervisor
from agent_profile.app import mentions, prompting
from agent_profile.app.preamble import pinned_preamble
from agent_profile.core import events
from agent_profile.core.changes import Changes, FileChange
from agent_profile.core.messages import AssistantMessage, Image, Note, TextBlock, UserMessage, text_of
from agent_profile.core.model import ContextOverflow
from agent_profile.host import paths, secrets
from agent_profile.host.checkpoints import combined

if TYPE_CHECKING:
    from agent_profile.app.session import Session


class Turn(Supervisor):
    """``changes`` is the net effect of its writes, children's included. ``reply`` is the model's last answer."""

    def __init__(self, session: "Session", request: str, identifier: str = "") -> None:
        self.session = session
        self.request = secrets.mask(request)
        self.id = identifier or uuid.uuid4().hex[:12]
        self.reply = ""
        self.cut_off = False
        self.ending: events.Ending = "failed"
        self.errors_left = 0  # Those that its changes brought in, counted once it is over.
        self.agent = session.agent(self)
        records = session.project.checkpoints.records() if identifier else ()
        earlier = combined([record for record in records if record.origin.turn == identifier])
        self._changes = {change.path: change for change in earlier}

    @property
    def changes(self) -> list[FileChange]:
        return [change for change in self._changes.values() if change.before != change.after]

    async def run(self, images: Sequence[Image] = (), context: str = "", *, resumed: bool = False) -> None:
        session = self.session
        session.project.change_listeners.append(self._note_changes)
        session.emit(events.TurnStarted())
        cause: dict[str, bool] = {}
        try:
            self.agent.settle()
            if not resumed:
                # Gathering the request's context takes time, and a kill meanwhile must not lose the request.
                opening = {"id": self.id, "request": self.request, "pending": secrets.mask(context)}
                session.log.record(TURN_RECORD, opening)
                await self._tell(self.request, images, context)
            elif "pending" in (record := session.log.latest(TURN_RECORD)) and not self._was_told():
                await self._tell(self.request, (), str(record["pending"]))
            self.mark_open()
            self.ending = await self.agent.run()
        except asyncio.CancelledError:
            self.ending = "cancelled"
            raise
        except ContextOverflow:
            cause = {"tooLong": True}  # Left in the context, the request would fail every later one too.
            raise
        finally:
            session.project.change_listeners.remove(self._note_changes)
            try:
                session.log.record(TURN_RECORD, {"id": self.id, "ending": self.ending, **cause})
            finally:
                session.emit(events.TurnFinished(self.ending))

    def mark_open(self) -> None:
        """A log that ends with this record and no ending belongs to a killed process."""
        self.session.log.record(TURN_RECORD, {"id": self.id, "request": self.request})

    async def before_step(self) -> None:
        session = self.session
        for feature in session.features:
            with session.reporting():
                await feature.before_step(self)
        self.agent.log, self.agent.thinking = session.log, session.thinking
        self.agent.model = session.model or self.agent.model
        for waiting in session.inbox.take("steer"):
            await self._tell(secrets.mask(waiting.text), waiting.images, "")

    def restate(self) -> None:
        preamble = pinned_preamble(self.session)
        self.agent.system, self.session.tools.offered = preamble.system, preamble.tools
        said = {note.kind: note.text for note in self.agent.log.context if isinstance(note, Note)}
        for kind, note in (prompting.standing_notes(self.session) | preamble.notes).items():
            text = secrets.mask(note) or (f"The earlier {kind} note no longer applies." if kind in said else "")
            if text and said.get(kind) != text:
                self.agent.add(Note(kind, text))

    def hold(self) -> str:
        return next(filter(None, (feature.hold(self) for feature in self.session.features)), "")

    async def go_on(self, reply: AssistantMessage) -> bool:
        self.reply, self.cut_off = text_of(reply), reply.stop_reason == "length"
        if self.session.inbox.has("steer"):
            return True
        for feature in self.session.features:
            remark = ""
            with self.session.reporting():
                remark = await feature.review(self)
            if remark:
                self.agent.add(Note("review", secrets.mask(remark)))
                return True
        return False

    def facts(self) -> str:
        session = self.session
        written = (
            record for record in session.project.checkpoints.records() if record.origin.owner == session.log.lineage
        )
        files = {
            paths.relative(session.project.root / path, session.project.root)
            for item in written
            for path, *_ in item.files
        }
        changed = "Files changed in this session: " + ", ".join(sorted(files)[:100]) if files else ""
        return secrets.mask("\n".join(filter(None, [changed, *(feature.facts() for feature in session.features)])))

    async def _tell(self, text: str, images: Sequence[Image], context: str) -> None:
        """Notes go first, so that the user's own words are the last thing the model reads."""
        attached, pictures = await mentions.attachments(self.session, text)
        notes = [await prompting.request_context(self.session, text), context, attached]
        self.restate()
        if any(notes):
            self.agent.add(Note(CONTEXT, secrets.mask("\n\n".join(filter(None, notes)))))
        self.agent.add(UserMessage((TextBlock(text), *images, *pictures)))

    def _was_told(self) -> bool:
        last = self.session.log.messages[-1:]
        return any(isinstance(message, UserMessage) and text_of(message) == self.request for message in last)

    def _note_changes(self, changes: Changes) -> None:
        for change in changes:
            first = self._changes.get(change.path, change)
            self._changes[change.path] = FileChange(change.path, first.before, change.after)
