"""The Anthropic Messages API."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from agent_profile.core.messages import (
    AssistantMessage,
    Image,
    Json,
    TextBlock,
    Thinking,
    ToolCall,
    ToolResult,
    UserMessage,
)
from agent_profile.llm.apis.common import Prompt, count_of, to_json
from agent_profile.llm.draft import Draft, Ending
from agent_profile.llm.history import Turn

PATH = "/v1/messages"

_CACHED = {"cache_control": {"type": "ephemeral"}}
_ADAPTIVE = re.compile(r"claude-[a-z]+-(4[-.][6-9]\b|[5-9])")
_BUDGETS = {"minimal": 1024, "low": 2048, "medium": 8192, "high": 16_384, "xhigh": 32_768, "max": 65_536}
_ENDINGS: dict[str, Ending] = {
    "max_tokens": "length",
    "refusal": "refusal",
    "model_context_window_exceeded": "overflow",
}
_COUNTS = {
    "input": "input_tokens",
    "output": "output_tokens",
    "cache_read": "cache_read_input_tokens",
    "cache_write": "cache_creation_input_tokens",
}


def build(prompt: Prompt) -> Json:
    messages: list[dict[str, Any]] = [
        {"role": "assistant" if is_reply else "user", "content": _content(list(group))}
        for is_reply, group in groupby(prompt.turns, key=lambda turn: isinstance(turn, AssistantMessage))
    ]
    # Here and where the last request ended: the cache looks only some twenty blocks back from a mark.
    for message in messages[-3::2] if len(messages) > 2 else messages:
        message["content"][-1] |= _CACHED
    body = {"model": prompt.model.wire_id, "messages": messages, "max_tokens": prompt.max_tokens, "stream": True}
    if prompt.system:
        body["system"] = [{"type": "text", "text": prompt.system, **_CACHED}]
    if prompt.tools:
        body["tools"] = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
            for tool in prompt.tools
        ]
    return {**body, **_thinking(prompt, messages)}


def _thinking(prompt: Prompt, messages: list[dict[str, Any]]) -> Json:
    model, effort = prompt.model, prompt.model.effort(prompt.thinking)
    if prompt.thinking == "off":
        return {"thinking": {"type": "disabled"}} if effort else {}
    if model.compat.get("forceAdaptiveThinking", _ADAPTIVE.search(model.id)):
        return {
            "thinking": {"type": "adaptive", "display": "summarized"},
            "output_config": {"effort": "low" if effort == "minimal" else effort},
        }
    budget = min(_BUDGETS[prompt.thinking], prompt.max_tokens * 3 // 4)
    if budget < _BUDGETS["minimal"] or _began_without_thinking(messages):
        return {}
    return {"thinking": {"type": "enabled", "budget_tokens": budget}}


def _began_without_thinking(messages: list[dict[str, Any]]) -> bool:
    """Budgeted thinking cannot be switched on in the middle of a run of tool calls."""
    start = len(messages) - 1
    while messages[start]["content"][0]["type"] == "tool_result":
        start -= 2
    return start < len(messages) - 1 and "thinking" not in messages[start + 1]["content"][0]["type"]


def _content(turns: list[Turn]) -> list[dict[str, Any]]:
    """A failed call's result may hold only text, and nothing may stand between results, so its images follow them."""
    results: list[dict[str, Any]] = []
    rest: list[dict[str, Any]] = []
    for turn in turns:
        if not isinstance(turn, ToolResult):
            rest += _blocks(turn)
            continue
        moved = [block for block in turn.content if turn.is_error and isinstance(block, Image)]
        content = [_plain(block) for block in turn.content if block not in moved] or [_plain(TextBlock("(image)"))]
        results.append(
            {"type": "tool_result", "tool_use_id": turn.call_id, "content": content, "is_error": turn.is_error}
        )
        if moved:
            rest += [_plain(TextBlock(f"Image from {turn.tool_name}:")), *map(_plain, moved)]
    return results + rest


def _blocks(turn: UserMessage | AssistantMessage) -> Iterator[dict[str, Any]]:
    for block in turn.content:
        if isinstance(block, ToolCall):
            yield {"type": "tool_use", "id": block.id, "name": block.name, "input": block.arguments}
        elif not isinstance(block, Thinking):
            yield _plain(block)
        elif block.redacted:
            yield {"type": "redacted_thinking", "data": block.signature}
        elif block.signature:
            yield {"type": "thinking", "thinking": block.text, "signature": block.signature}


def _plain(block: TextBlock | Image) -> dict[str, Any]:
    if isinstance(block, TextBlock):
        return {"type": "text", "text": block.text}
    return {"type": "image", "source": {"type": "base64", "media_type": block.mime_type, "data": block.data}}


def read(event: Json, draft: Draft) -> None:
    index = event.get("index")
    match event.get("type"):
        case "message_start":
            _count(event["message"], draft)
        case "content_block_start":
            _start_block(index, event["content_block"], draft)
        case "content_block_delta":
            delta = event["delta"]
            draft.add(index, "text", delta.get("text"))
            draft.add(index, "thinking", delta.get("thinking"))
            if delta.get("partial_json") and (index, "call") in draft.parts:
                draft.add(index, "call", delta["partial_json"])
            if delta.get("signature"):
                draft.part(index, "thinking").signature += delta["signature"]
        case "message_delta":
            _count(event, draft)
            if reason := event["delta"].get("stop_reason"):
                draft.ending = _ENDINGS.get(reason, "stop")
        case "message_stop":
            draft.ending = draft.ending or "stop"


def _start_block(index: int | None, block: Json, draft: Draft) -> None:
    match block["type"]:
        case "text":
            draft.add(index, "text", block.get("text"))
        case "thinking":
            draft.add(index, "thinking", block.get("thinking"))
            draft.part(index, "thinking").signature = block.get("signature") or ""
        case "redacted_thinking":
            part = draft.part(index, "thinking")
            part.signature, part.redacted = block["data"], True
        case "tool_use":
            part = draft.part(index, "call")
            part.id, part.name = block.get("id") or "", block["name"]
            part.pieces = [to_json(block["input"])] if block.get("input") else []


def _count(holder: Json, draft: Draft) -> None:
    usage = holder.get("usage") or {}
    draft.usage = replace(
        draft.usage, **{ours: count_of(usage[theirs]) for ours, theirs in _COUNTS.items() if usage.get(theirs)}
    )
