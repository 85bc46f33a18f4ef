"""The agent loop: ask the model, run its calls, repeat. The log is its only memory."""

import asyncio
import contextlib
from dataclasses import dataclass, field, replace

from agent_profile.agent.compaction import Compaction, context_tokens, summarise
from agent_profile.agent.guards import REPEAT_WARNING, Guards, Limits
from agent_profile.agent.log import SessionLog
from agent_profile.core import events
from agent_profile.core.catalogue import phrase, t
from agent_profile.core.messages import AssistantMessage, Message, Note, TextBlock, ToolResult, text_of
from agent_profile.core.model import ContextOverflow, Model, ModelError, Request, Retrying, TextDelta, ThinkingLevel
from agent_profile.core.toolbox import Toolbox

_EMPTY_REPLY = "Your reply was empty. Go on with the task, or give your answer."


class Supervisor:
    """Whoever runs an agent may step in at these points. This one never does."""

    async def before_step(self) -> None:
        """Between steps the history is whole: add to it, or give the agent another log or model."""

    def restate(self) -> None:
        """Add again whatever must be in the context, which a compaction may have dropped."""

    def hold(self) -> str:
        """A reason not to start the next call, which the model gets as its result."""
        return ""

    async def go_on(self, reply: AssistantMessage) -> bool:
        """The model is done. True, after adding a message for it, makes it go on."""
        return False

    def facts(self) -> str:
        """What the program itself knows of the work, to stand beside a summary."""
        return ""


@dataclass
class Agent:
    model: Model
    toolbox: Toolbox
    log: SessionLog
    system: str
    emit: events.Listener
    thinking: ThinkingLevel = "off"
    limits: Limits = field(default_factory=Limits)
    compaction: Compaction = field(default_factory=Compaction)
    supervisor: Supervisor = field(default_factory=Supervisor)

    async def run(self) -> events.Ending:
        """Work until the model has answered. However it ends, every call in the log has its result."""
        guards = Guards(self.limits)
        try:
            while not (reason := guards.exceeded()):
                await self.supervisor.before_step()
                self.emit(events.StepStarted())
                if (reply := await self._reply_within(guards.seconds_left)) is None:
                    reason = guards.out_of_time
                    break
                guards.count_reply(reply)
                await self._run_calls(guards)
                self.emit(events.StepFinished())
                if not reply.calls and not await self._go_on(reply):
                    return "done"
            self.emit(events.Notice(reason, "error"))
            return "limit"
        finally:
            self.settle()

    def add(self, message: Message) -> None:
        self.log.add(message)
        self.emit(events.MessageAdded(message))

    def settle(self) -> None:
        """Answer the calls that a cancellation or a crash left open."""
        step, calls = self.log.unanswered()
        for call in calls:
            self.add(self.toolbox.interrupted(call, step))

    def request(self) -> Request:
        tools = self.toolbox
        return Request(self.system, self.log.context, tools.specs(), self.thinking, self.log.lineage, tools.described())

    def context_tokens(self) -> int:
        return context_tokens(self.log, self.request())

    async def compact(self, focus: str = "", *, forced: bool = False) -> bool:
        """Unless ``forced``, a summary that would not shrink the context is dropped."""
        before = self.context_tokens()
        self.emit(events.Progress("compaction", phrase("agent.compacting")))
        try:
            summary = await summarise(self.log, self.model, self.compaction, self.supervisor.facts(), focus)
        finally:
            self.emit(events.Progress("compaction", "", finished=True))
        if summary is None or (summary.saved_tokens <= 0 and not forced):
            return False
        self.log.append("compaction", summary=summary.text, firstKeptEntryId=summary.first_kept, tokensBefore=before)
        self.emit(events.Notice(phrase("agent.compacted", before=before, after=self.context_tokens())))
        return True

    async def _reply_within(self, seconds: float) -> AssistantMessage | None:
        """Only the wait for a model is cut short. A call in hand, which may be a deploy, runs to its own end."""
        try:
            async with asyncio.timeout(seconds) as limit:
                return await self._reply()
        except TimeoutError:
            if not limit.expired():
                raise
            return None

    async def _reply(self) -> AssistantMessage:
        if self.compaction.due(self.context_tokens(), self.model.info):
            await self.compact()
        try:
            return await self._stream()
        except ContextOverflow:
            if not await self.compact():
                raise
            return await self._stream()

    async def _stream(self) -> AssistantMessage:
        self.supervisor.restate()
        shown: list[str] = []
        try:
            async with contextlib.aclosing(self.model.stream(self.request())) as stream:
                async for item in stream:
                    if isinstance(item, AssistantMessage):
                        shown.clear()
                        self.add(item)
                        return item
                    if isinstance(item, Retrying):
                        shown.clear()
                    elif isinstance(item, TextDelta):
                        shown.append(item.text)
                    self.emit(item)
        finally:
            if shown:  # The user has read this much, so the log keeps it.
                info = self.model.info
                self.add(
                    AssistantMessage((TextBlock("".join(shown)),), "", info.provider, info.id, stop_reason="aborted")
                )
        raise ModelError(phrase("agent.no_reply"))

    async def _run_calls(self, guards: Guards) -> None:
        step, calls = self.log.unanswered()
        for call in calls:
            self.emit(events.ToolStarted(call))
            if reason := self.supervisor.hold():
                held = ToolResult.of(call, f"Not run: {reason}", is_error=True)
                self.add(replace(held, details={"skipped": True, "shown": t("agent.not_run")}))
                continue
            result = await self.toolbox.run(call, step)
            self.add(result)
            guards.count_call(call, result)
        if calls and guards.repeating:
            self.add(Note("repeat", REPEAT_WARNING))

    async def _go_on(self, reply: AssistantMessage) -> bool:
        if reply.stop_reason == "length":
            self.emit(events.Notice(phrase("agent.cut_off"), "warning"))
        elif not text_of(reply).strip():
            if Note("empty", _EMPTY_REPLY) in self.log.context[-2:]:
                raise ModelError(phrase("agent.no_reply"))
            self.add(Note("empty", _EMPTY_REPLY))
            return True
        return await self.supervisor.go_on(reply)
