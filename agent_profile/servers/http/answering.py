"""Answers one message in its conversation's session, exactly once, also across a restart."""

import asyncio
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from weakref import WeakValueDictionary

from agent_profile.agent.log import TURN_RECORD
from agent_profile.app.options import Options
from agent_profile.app.session import Session
from agent_profile.core import events
from agent_profile.core.catalogue import Text, phrase
from agent_profile.core.messages import AssistantMessage, Json, Message, ToolResult, UserMessage, text_of
from agent_profile.core.model import Retrying
from agent_profile.host import paths, secrets
from agent_profile.project.project import Project
from agent_profile.servers.http.admission import Admission, Refusal
from agent_profile.servers.http.store import Exchange, Store
from agent_profile.tools import registry
from agent_profile.tools.toolbox import LOADER

_RECORD = "pi-1c-ask"
_CITATION = re.compile(r"(?<![\w./-])([\w./-]{1,250}\.(?:bsl|xml|mdo|form|md))(?::(\d{1,7}))?")
_LONGEST_PAUSE = 3
# ASK allows these, but they reach an infobase or leave drafts in the project.
_CLOSED_GROUPS = ("eventlog", "live", "test-data", "infobase", "knowledge")


def _readers() -> frozenset[str]:
    tools = (item for item in registry.everything() if item.tool and item.read_only)
    return frozenset(
        [LOADER, *(item.tool for item in tools if not item.group or item.group.name not in _CLOSED_GROUPS)]
    )


class Desk:
    def __init__(self, project: Project, options: Options, store: Store, admission: Admission) -> None:
        self.store = store
        self._project = project
        self._options = replace(
            options,
            frontend="http",
            mode="ask",
            approval="off",
            anon=3,
            session_folder=store.folder,
            tools=_readers(),
        )
        self._admission = admission
        self._jobs: dict[tuple[str, str], asyncio.Task[Json]] = {}
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def admit(self) -> None:
        self._admission.admit(sum(not job.done() for job in self._jobs.values()))

    async def answer(self, exchange: Exchange, seconds: float, *, admitted: bool) -> Json | None:
        """None while the answer is still being worked out; the work goes on if the caller hangs up."""
        if exchange.answer is not None:
            return exchange.answer
        key = (exchange.conversation, exchange.message)
        if key not in self._jobs:
            if not admitted:
                self.admit()
            self._jobs[key] = asyncio.create_task(self._work(exchange))
            self._jobs[key].add_done_callback(partial(self._forget_if_answered, key))
        job = self._jobs[key]
        await asyncio.wait([job], timeout=seconds)
        if not job.done():
            return None
        self._jobs.pop(key, None)  # A failure is reported once; asking again tries again.
        return job.result()

    async def close(self) -> None:
        for job in self._jobs.values():
            job.cancel()
        await asyncio.gather(*self._jobs.values(), return_exceptions=True)
        self.store.close()

    def _forget_if_answered(self, key: tuple[str, str], job: "asyncio.Task[Json]") -> None:
        if job.cancelled() or job.exception() is None:
            self._jobs.pop(key, None)

    async def _work(self, exchange: Exchange) -> Json:
        async with self._queues.setdefault(exchange.conversation, asyncio.Lock()):
            session = Session(
                self._project, replace(self._options, resume=self.store.session_of(exchange.conversation))
            )
            try:
                await self._converse(session, exchange)
            finally:
                await session.close()
        messages = session.log.messages
        asked = max((at for at, message in enumerate(messages) if isinstance(message, UserMessage)), default=0)
        text = next(text_of(message) for message in reversed(messages) if isinstance(message, AssistantMessage))
        answer = {"answer": secrets.mask(text), "sources": self._sources(text, messages[asked:])}
        self.store.answer(exchange, answer)
        return answer

    async def _converse(self, session: Session, exchange: Exchange) -> None:
        problems: list[Text] = []

        def hear(event: events.Event) -> None:
            if isinstance(event, events.StatusChanged) and session.log.path:
                self.store.keep_session(exchange.conversation, session.log.path)
            elif isinstance(event, events.Notice) and event.level == "error":
                problems.append(event.text)
            elif isinstance(event, Retrying) and (event.attempt > 1 or event.delay > _LONGEST_PAUSE):
                problems.append(event.reason)
                session.cancel()

        if session.model is None:
            raise Refusal(503, phrase("app.no_model"))
        session.subscribe(hear)
        begun = session.log.latest(_RECORD).get("message") == exchange.message
        last_turn = session.log.latest(TURN_RECORD)
        if begun and last_turn.get("ending") == "done" and last_turn["id"] != session.log.latest(_RECORD)["after"]:
            return
        if begun and session.unfinished and last_turn["id"] != session.log.latest(_RECORD)["after"]:
            code = await session.resume()
        else:
            session.log.record(_RECORD, {"message": exchange.message, "after": last_turn.get("id")})
            code = await session.submit(exchange.question)
        self._admission.note(provider_failed=code != 0 and session.log.latest(TURN_RECORD).get("ending") != "limit")
        if code:
            raise Refusal(502, problems[-1] if problems else phrase("agent.no_reply"))

    def _sources(self, answer: str, messages: Sequence[Message]) -> list[Json]:
        """What the agent read, and what the answer cites. A place that does not exist is no source."""
        project = self._project
        failed = {message.call_id for message in messages if isinstance(message, ToolResult) and message.is_error}
        calls = [
            call
            for item in messages
            if isinstance(item, AssistantMessage)
            for call in item.calls
            if call.id not in failed
        ]
        places = [(paths.resolve(project.root, name), int(line or 1)) for name, line in _CITATION.findall(answer)]
        opened = [paths.resolve(project.root, str(call.arguments.get("path"))) for call in calls if call.name == "read"]
        described = (
            project.workspace.find(str(call.arguments.get("name", ""))) for call in calls if call.name == "meta"
        )
        opened += [item.path for item in described if item]
        places += [(path, 1) for path in opened if path not in {cited for cited, _ in places}]
        real = [(path, line) for path, line in places if path.is_relative_to(project.root) and os.path.isfile(path)]
        return [{"path": paths.relative(path, project.root), "line": line} for path, line in dict.fromkeys(real)]
