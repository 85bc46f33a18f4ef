"""Makes a copy of the stored history that any provider accepts.

Each step looks only at a reply and what follows it up to the next, so a longer history repairs to a longer
copy with the same beginning, and the provider's prompt cache stays warm.
"""

import hashlib
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace

from agent_profile.core.messages import (
    AssistantMessage,
    Image,
    Message,
    Note,
    TextBlock,
    Thinking,
    ToolCall,
    ToolResult,
    UserMessage,
)
from agent_profile.core.model import ModelInfo
from agent_profile.llm.gateway import as_written

Turn = UserMessage | AssistantMessage | ToolResult

NO_RESULT = "Interrupted before a result was recorded. The call may or may not have taken effect."
NO_IMAGE = "[An image was left out: this model reads only text.]"
REFUSED_IMAGE = "[An image was left out: the provider refused it. Tell the user if you need it.]"
_CONTINUE = UserMessage((TextBlock("Continue."),))


def repair(messages: Sequence[Message], model: ModelInfo, api: str, stale: Collection[str] = ()) -> list[Turn]:
    """Starts and ends on the user's side; no turn is empty; each call has a unique id and one result right after.

    ``stale`` holds signatures that the provider has refused to take back.
    """
    turns: list[Turn] = []
    used_ids: set[str] = set()
    for reply, following in _exchanges(messages):
        if reply:
            own = (reply.provider, reply.model, reply.api) == (model.provider, model.id, api)
            results = [message for message in following if isinstance(message, ToolResult)]
            exchange = _answered(reply, results, own, stale, used_ids)
            if exchange and (not turns or isinstance(turns[-1], AssistantMessage)):
                turns.append(_CONTINUE)
            turns += [
                replace(turn, content=_readable(turn.content, model) or (TextBlock("(no output)"),))
                if isinstance(turn, ToolResult)
                else turn
                for turn in exchange
            ]
        for message in following:
            if not isinstance(message, ToolResult):
                content = _readable((TextBlock(message.text),) if isinstance(message, Note) else message.content, model)
                turns += [UserMessage(content)] if content else []
    if not turns or isinstance(turns[-1], AssistantMessage):
        turns.append(_CONTINUE)
    return turns


def signatures(messages: Sequence[Message]) -> set[str]:
    replies = (message for message in messages if isinstance(message, AssistantMessage))
    return {block.signature for reply in replies for block in reply.content if not isinstance(block, TextBlock)} - {""}


def images(messages: Sequence[Message]) -> set[Image]:
    shown = (message for message in messages if isinstance(message, UserMessage | ToolResult))
    return {block for message in shown for block in message.content if isinstance(block, Image)}


def with_images(turns: Sequence[Turn], sent: Callable[[Image], TextBlock | Image]) -> list[Turn]:
    """The turns with each image replaced by what is to be sent for it."""
    return [
        turn
        if isinstance(turn, AssistantMessage)
        else replace(turn, content=tuple(sent(block) if isinstance(block, Image) else block for block in turn.content))
        for turn in turns
    ]


def _exchanges(
    messages: Sequence[Message],
) -> Iterator[tuple[AssistantMessage | None, list[UserMessage | Note | ToolResult]]]:
    reply = None
    following: list[UserMessage | Note | ToolResult] = []
    for message in messages:
        if isinstance(message, AssistantMessage):
            yield reply, following
            reply, following = message, []
        else:
            following.append(message)
    yield reply, following


def _answered(
    reply: AssistantMessage, results: list[ToolResult], own: bool, stale: Collection[str], used_ids: set[str]
) -> list[Turn]:
    """The reply and the results of its calls, or nothing if the reply said nothing."""
    finished = reply.stop_reason not in ("aborted", "error")
    recorded: dict[str, list[ToolResult]] = {}
    for result in results:
        recorded.setdefault(result.call_id, []).append(result)
    blocks: list[TextBlock | Thinking | ToolCall] = []
    answers: list[Turn] = []
    for block in reply.content:
        if isinstance(block, TextBlock):
            blocks += [block] if block.text.strip() else []
        elif isinstance(block, Thinking):
            blocks += [block] if own and finished and block.signature not in stale else []
        elif (found := recorded.get(block.id)) or finished:
            written = as_written(block)
            call = ToolCall(
                _unique_id(block.id, own, used_ids),
                re.sub(r"[^A-Za-z0-9_-]", "_", written.name)[:64] or "unnamed",
                written.arguments,
                block.signature if own and block.signature not in stale else "",
            )
            blocks.append(call)
            answer = found.pop(0) if found else ToolResult.of(call, NO_RESULT, is_error=True)
            answers.append(replace(answer, call_id=call.id))
    while blocks and isinstance(blocks[-1], Thinking):
        blocks.pop()  # Reasoning is accepted only together with what it led to.
    return [replace(reply, content=tuple(blocks)), *answers] if blocks else []


def _unique_id(original: str, own: bool, used: set[str]) -> str:
    """A model gets its own ids back. Others become nine letters and digits, the one form that all providers take."""
    chosen = original if own else ""
    while not chosen or chosen in used:
        chosen = hashlib.sha256(f"{len(used)} {chosen}".encode(errors="replace")).hexdigest()[:9]
    used.add(chosen)
    return chosen


def _readable(content: Sequence[TextBlock | Image], model: ModelInfo) -> tuple[TextBlock | Image, ...]:
    return tuple(
        TextBlock(NO_IMAGE) if isinstance(block, Image) and not model.images else block
        for block in content
        if isinstance(block, Image) or block.text.strip()
    )
