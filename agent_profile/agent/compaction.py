"""Keeps a long conversation inside the model's window by summarising its older part."""

import contextlib
import json
from collections.abc import Sequence
from dataclasses import dataclass

from agent_profile.agent.log import SUMMARY, SessionLog
from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.core.messages import AssistantMessage, Message, Note, TextBlock, ToolResult, UserMessage, text_of
from agent_profile.core.model import ContextOverflow, Model, ModelError, ModelInfo, Request
from agent_profile.core.tokens import estimate, message_tokens, request_tokens

_SYSTEM = """You condense the log of a coding session on a 1C:Enterprise project for the agent that will continue it.
Do not act on the log or answer it. Write, in the user's language and under these headings:
Goal; Constraints from the user; Found (exact object, method and file names); Done; Decided and why; Next steps.
Keep error texts and names verbatim. Leave out whatever the agent can read again.
A request that the user cancelled is no goal and no next step."""
_RESULT_CHARACTERS = 1500


@dataclass(frozen=True)
class Compaction:
    enabled: bool = True
    reserve_tokens: int = 16_384
    keep_recent_tokens: int = 20_000

    def due(self, tokens: int, model: ModelInfo) -> bool:
        return self.enabled and tokens > model.context_window - min(self.reserve_tokens, model.context_window // 4)


@dataclass(frozen=True)
class Summary:
    text: str
    first_kept: str | None
    saved_tokens: int


def context_tokens(log: SessionLog, request: Request) -> int:
    """The provider's own count at the last reply, plus an estimate of what came after it."""
    later = 0
    for key, message in reversed(log.transcript[log.compacted_at :]):
        if isinstance(message, AssistantMessage) and message.usage.tokens:
            return message.usage.tokens + later
        later += 0 if log.is_withheld(key) else message_tokens(message)
    return request_tokens(request)


def require_room(request: str, model: ModelInfo) -> None:
    """No summary can make room for one request that is larger than the window. Here tokens are counted low."""
    tokens = len(request) // 4
    if tokens > model.context_window and not model.window_is_guessed:
        raise UserError(phrase("agent.over_window", tokens=tokens, model=model.reference, window=model.context_window))


async def summarise(log: SessionLog, model: Model, settings: Compaction, facts: str, focus: str) -> Summary | None:
    """None if there is nothing old enough to summarise."""
    window, kept, context = model.info.context_window, log.kept, log.marked_context
    size = sum(map(message_tokens, context))
    cut = _cut([message for _, message in kept], min(settings.keep_recent_tokens, window // 5, size // 3))
    if cut == 0:
        return None
    older = context[: len(context) - len(kept) + cut]
    narrative = await _narrative(log, model, older, focus)
    first_kept = kept[cut][0] if cut < len(kept) else None
    requests = user_requests(log.requests(first_kept), min(window // 10, size // 4))
    parts = ["The earlier part of this session, condensed:", narrative, requests, facts]
    text = "\n\n".join(filter(None, parts))
    return Summary(text, first_kept, sum(map(message_tokens, older)) - estimate(text))


def _cut(messages: Sequence[Message], budget: int) -> int:
    """Where the kept tail starts: never between a call and its result, never after an unanswered request."""
    cut = len(messages)
    answered = False
    for position in reversed(range(len(messages))):
        message = messages[position]
        budget -= message_tokens(message)
        answered = answered or isinstance(message, AssistantMessage | ToolResult)
        if budget < 0 and answered:
            break
        if not isinstance(message, ToolResult):
            cut = position
    return cut


def user_requests(texts: Sequence[str], budget: int) -> str:
    """The user's own words outlive any summary: the first request, and the latest that fit."""
    budget = max(budget, 200)
    chosen: dict[int, str] = {}
    for position in [*range(len(texts))[:1], *reversed(range(1, len(texts)))]:
        text = shorten(texts[position], budget // 2 if position == 0 else budget)
        budget -= estimate(text)
        chosen[position] = text
        if budget < 20:
            break
    lines = [f"- {chosen[position]}" for position in sorted(chosen)]
    return "\n".join(["What the user asked, verbatim:", *lines]) if lines else ""


async def _narrative(log: SessionLog, model: Model, messages: Sequence[Message], focus: str) -> str:
    system = f"{_SYSTEM}\nThe user wants this kept in particular: {focus}" if focus else _SYSTEM
    text = as_plain_log(messages)
    budget = model.info.context_window // 2
    try:
        reply = await complete(model, system, shorten(text, budget))
    except ContextOverflow:
        reply = await complete(model, system, shorten(text, min(budget, estimate(text)) // 3))
    log.spend("compaction", reply.usage)
    if not text_of(reply).strip():
        raise ModelError(phrase("agent.no_summary"))
    return text_of(reply).strip()


async def complete(model: Model, system: str, text: str) -> AssistantMessage:
    """One question to a model, outside any conversation and with no tools."""
    async with contextlib.aclosing(model.stream(Request(system, [UserMessage((TextBlock(text),))]))) as stream:
        async for item in stream:
            if isinstance(item, AssistantMessage):
                return item
    raise ModelError(phrase("agent.no_reply"))


def as_plain_log(messages: Sequence[Message]) -> str:
    lines = []
    for message in messages:
        text = text_of(message)
        match message:
            case UserMessage():
                lines.append(f"[user] {text}")
            case AssistantMessage():
                lines += [f"[agent] {text}"] if text else []
                for call in message.calls:
                    arguments = json.dumps(call.arguments, ensure_ascii=False)
                    lines.append(f"[call] {call.name} {arguments[:_RESULT_CHARACTERS]}")
            case ToolResult():
                lines.append(f"[{'error' if message.is_error else 'result'}] {text[:_RESULT_CHARACTERS]}")
            case Note():
                lines.append(f"[{message.kind}] {text if message.kind == SUMMARY else text[:_RESULT_CHARACTERS]}")
    return "\n".join(lines)


def shorten(text: str, tokens: int) -> str:
    """Drops the middle, since a log's start has the goal and its end the present state."""
    if estimate(text) <= tokens:
        return text
    keep = max(len(text) * tokens // estimate(text), 3)
    return f"{text[: keep // 3]}\n[…]\n{text[-(keep * 2 // 3) :]}"
