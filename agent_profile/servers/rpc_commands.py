"""Pi's RPC commands, carried out on a session. A method named ``do_x`` is the command ``x``."""

import asyncio
from collections.abc import Callable
from typing import Any

from agent_profile.agent.wire import dump_message, dump_usage
from agent_profile.app import command, dispatch, export
from agent_profile.app.inbox import Delivery, Waiting
from agent_profile.app.options import one_of
from agent_profile.app.session import Session
from agent_profile.core import events
from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.core.messages import AssistantMessage, Image, Json, ToolResult, UserMessage, text_of
from agent_profile.core.model import THINKING_LEVELS, ModelInfo
from agent_profile.host.pictures import picture

_QUEUE_MODES = ("all", "one-at-a-time")


class Commands:
    def __init__(self, session: Session, settled: Callable[[], None]) -> None:
        self._session = session
        self._settled = settled
        self._prompts: set[asyncio.Task[None]] = set()
        self._output: Any = None
        session.subscribe(self._hear)

    async def run(self, record: Json) -> Json | None:
        handler = getattr(self, f"do_{record['type']}", None)
        if handler is None:
            known = ", ".join(name[3:] for name in dir(self) if name.startswith("do_"))
            raise UserError(phrase("app.one_of", name="type", value=record["type"], allowed=known))
        data: Json | None = await handler(record)
        return data

    async def finish(self) -> None:
        await asyncio.gather(*self._prompts)

    async def do_prompt(self, record: Json) -> Json:
        message, behaviour = _text(record, "message"), record.get("streamingBehavior")
        if self._session.busy and not message.startswith("/"):
            if behaviour not in ("steer", "followUp"):
                raise UserError(phrase("servers.say_how_to_queue"))
            return await self._queue(record, "steer" if behaviour == "steer" else "follow_up")
        self._start(message, _images(record))
        return {"disposition": "started"}

    async def do_steer(self, record: Json) -> Json:
        return await self._queue(record, "steer")

    async def do_follow_up(self, record: Json) -> Json:
        return await self._queue(record, "follow_up")

    async def do_abort(self, record: Json) -> None:
        self._session.cancel()
        await self._session.idle()

    async def do_clear_queue(self, record: Json) -> Json:
        waiting = list(self._session.inbox.waiting)
        self._session.inbox.withdraw()
        steering = [message.text for message in waiting if message.delivery == "steer"]
        return {"steering": steering, "followUp": [message.text for message in waiting if message.delivery != "steer"]}

    async def do_new_session(self, record: Json) -> Json:
        await self._slash("new")
        return {"cancelled": False}

    async def do_switch_session(self, record: Json) -> Json:
        await self._slash("resume", _text(record, "sessionPath"))
        return {"cancelled": False}

    async def do_set_session_name(self, record: Json) -> None:
        await self._slash("name", _text(record, "name"))

    async def do_export_html(self, record: Json) -> Json:
        """As in Pi, an existing file is replaced without a question."""
        path = export.destination(self._session.keeper, str(record.get("outputPath") or ""))
        export.export(self._session.log, path)
        return {"path": str(path)}

    async def do_compact(self, record: Json) -> Json:
        count = len(self._session.log.entries)
        await self._slash("compact", str(record.get("customInstructions") or ""))
        made = [entry for entry in self._session.log.entries[count:] if entry["type"] == "compaction"]
        if not made:
            raise UserError(phrase("commands.nothing_to_compact"))
        return {name: made[0][name] for name in ("summary", "firstKeptEntryId", "tokensBefore")}

    async def do_bash(self, record: Json) -> Json:
        line, shared = _text(record, "command"), not record.get("excludeFromContext")
        output = await self._job(lambda: dispatch.run_shell(self._session, line, shared=shared))
        return {"output": "", "cancelled": output is None, **(output or {})}

    do_abort_bash = do_abort

    async def do_get_state(self, record: Json) -> Json:
        session, get = self._session, self._session.settings.get
        state = {
            "model": session.model and _model(session.model.info),
            "thinkingLevel": session.thinking,
            "isStreaming": session.busy,
            "steeringMode": get("steeringMode", _QUEUE_MODES[1]),
            "followUpMode": get("followUpMode", _QUEUE_MODES[1]),
            "sessionFile": session.log.path and str(session.log.path),
            "sessionId": session.log.id,
            "sessionName": session.log.name or None,
            "autoCompactionEnabled": get("compaction.enabled", True),
            "messageCount": len(session.log.transcript),
            "pendingMessageCount": len(session.inbox.waiting),
            "mode": session.state.mode,
        }
        return {name: value for name, value in state.items() if value is not None}

    async def do_get_messages(self, record: Json) -> Json:
        return {"messages": [dump_message(message) for message in self._session.log.messages]}

    async def do_get_last_assistant_text(self, record: Json) -> Json:
        replies = (message for message in reversed(self._session.log.messages) if isinstance(message, AssistantMessage))
        return {"text": next(filter(None, map(text_of, replies)), None)}

    async def do_get_session_stats(self, record: Json) -> Json:
        log = self._session.log
        kinds = {"userMessages": UserMessage, "assistantMessages": AssistantMessage, "toolResults": ToolResult}
        counts = {name: sum(isinstance(message, kind) for message in log.messages) for name, kind in kinds.items()}
        tokens = {**dump_usage(log.usage), "total": log.usage.tokens}
        return {
            "sessionId": log.id,
            **counts,
            "totalMessages": len(log.transcript),
            "tokens": tokens,
            "cost": log.usage.cost,
            "roubles": log.usage.roubles,
        }

    async def do_get_commands(self, record: Json) -> Json:
        sources = {"prompts": "prompt", "skills": "skill"}
        listed = [
            {"name": item.name, "description": str(item.title), "source": sources.get(item.section, "extension")}
            for item in self._session.commands.values()
        ]
        return {"commands": listed}

    async def do_get_available_models(self, record: Json) -> Json:
        return {"models": [_model(info) for info in self._session.models.available()]}

    async def do_set_model(self, record: Json) -> Json:
        model, thinking = self._session.models.open(_text(record, "provider"), _text(record, "modelId"))
        self._session.use_model(model, thinking)
        return _model(model.info)

    async def do_set_thinking_level(self, record: Json) -> None:
        self._session.use_model(self._session.model, one_of("level", _text(record, "level"), THINKING_LEVELS))

    async def do_set_steering_mode(self, record: Json) -> None:
        self._session.settings.set("steeringMode", one_of("mode", _text(record, "mode"), _QUEUE_MODES))

    async def do_set_follow_up_mode(self, record: Json) -> None:
        self._session.settings.set("followUpMode", one_of("mode", _text(record, "mode"), _QUEUE_MODES))

    async def do_set_auto_compaction(self, record: Json) -> None:
        self._session.settings.set("compaction.enabled", bool(record.get("enabled")))

    async def do_set_auto_retry(self, record: Json) -> None:
        self._session.settings.set("retry.enabled", bool(record.get("enabled")))

    def _start(self, message: str, images: list[Image]) -> None:
        async def converse() -> None:
            await self._session.submit(message, images)
            if not self._session.busy:
                self._settled()

        task = asyncio.create_task(converse())
        self._prompts.add(task)
        task.add_done_callback(self._prompts.discard)

    async def _queue(self, record: Json, delivery: Delivery) -> Json:
        if not self._session.busy:
            return await self.do_prompt(record)
        self._session.inbox.put(Waiting(_text(record, "message"), _images(record), delivery))
        return {"disposition": "queued"}

    async def _slash(self, name: str, text: str = "") -> Any:
        found = command.find(self._session.commands, name)
        if not found.while_busy:
            return await self._job(lambda: found.run(self._session, text))
        await found.run(self._session, text)
        return self._output

    async def _job(self, work: Callable[[], Any]) -> Any:
        """Runs it as the session's job, so that abort stops it, and gives the data that it showed."""
        if self._session.busy:
            raise UserError(phrase("app.busy"))
        failures: list[UserError] = []

        async def attempt() -> int:
            try:
                await work()
            except UserError as error:
                failures.append(error)
            return len(failures)

        self._output = None
        await self._session.perform(attempt)
        if failures:
            raise failures[0]
        return self._output

    def _hear(self, event: events.Event) -> None:
        if isinstance(event, events.Output):
            self._output = event.data


def _text(record: Json, name: str) -> str:
    value = record.get(name)
    if not isinstance(value, str) or not value.strip():
        raise UserError(phrase("servers.needs_text", name=name))
    return value


def _images(record: Json) -> list[Image]:
    images = record.get("images") or []
    if not isinstance(images, list) or not all(isinstance(image, dict) for image in images):
        raise UserError(phrase("servers.needs_text", name="images[].data"))
    return [picture(_text(image, "data")) for image in images]


def _model(info: ModelInfo) -> Json:
    return {
        "provider": info.provider,
        "id": info.id,
        "name": info.id,
        "reasoning": info.reasoning,
        "input": ["text", "image"] if info.images else ["text"],
        "contextWindow": info.context_window,
        "maxTokens": info.max_tokens,
    }
