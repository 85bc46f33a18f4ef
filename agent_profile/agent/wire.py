"""Messages as JSON, in the shape of Pi's session files and events."""

import json
from collections.abc import Iterator
from typing import Any, assert_never

from agent_profile.core.messages import (
    AssistantMessage,
    Image,
    Json,
    Message,
    Note,
    TextBlock,
    Thinking,
    ToolCall,
    ToolResult,
    Usage,
    UserMessage,
)

Block = TextBlock | Image | Thinking | ToolCall


def dump_message(message: Message) -> dict[str, Any]:
    if isinstance(message, Note):
        return {"role": "custom", "customType": message.kind, "content": message.text, "display": False}
    content = [_dump_block(block) for block in message.content]
    match message:
        case UserMessage():
            return {"role": "user", "content": content}
        case AssistantMessage():
            origin = {"api": message.api, "provider": message.provider, "model": message.model}
            ending = {"usage": dump_usage(message.usage), "stopReason": message.stop_reason}
            return {"role": "assistant", "content": content, **origin, **ending, **_filled(boundTo=message.bound_to)}
        case ToolResult():
            call = {"toolCallId": message.call_id, "toolName": message.tool_name}
            outcome = {"isError": message.is_error, "details": dict(message.details)}
            return {"role": "toolResult", **call, "content": content, **outcome}
        case _:
            assert_never(message)


def load_message(data: Json) -> Message:
    """Raises ``KeyError``, ``TypeError`` or ``AttributeError`` for data of another shape."""
    if data["role"] == "bashExecution":
        return Note("shell", f"The user ran `{data['command']}`:\n{data.get('output', '')}")
    blocks = list(_load_blocks(data.get("content") or data.get("summary") or []))
    visible = tuple(block for block in blocks if isinstance(block, TextBlock | Image))
    match data["role"]:
        case "user":
            return UserMessage(visible)
        case "assistant":
            return AssistantMessage(
                tuple(block for block in blocks if not isinstance(block, Image)),
                api=data.get("api", ""),
                provider=data.get("provider", ""),
                model=data.get("model", ""),
                usage=usage_in(data),
                stop_reason=data.get("stopReason", "stop"),
                bound_to=data.get("boundTo", ""),
            )
        case "toolResult":
            details = data.get("details")
            details = details if isinstance(details, dict) else {}
            return ToolResult(data["toolCallId"], data["toolName"], visible, bool(data.get("isError")), details)
    text = "\n".join(block.text for block in blocks if isinstance(block, TextBlock))
    return Note(data.get("customType", data["role"]), text)


def with_content(message: Message, content: str | list[Json]) -> Message:
    return load_message({**dump_message(message), "content": content})


def dump_usage(usage: Usage) -> dict[str, Any]:
    return {
        "input": usage.input,
        "output": usage.output,
        "cacheRead": usage.cache_read,
        "cacheWrite": usage.cache_write,
        "totalTokens": usage.tokens,
        "cost": {"total": usage.cost, **_filled(roubles=usage.roubles)},
    }


def load_usage(data: Json) -> Usage:
    counts = [int(data.get(name) or 0) for name in ("input", "output", "cacheRead", "cacheWrite")]
    dollars, roubles = (float((data.get("cost") or {}).get(name) or 0) for name in ("total", "roubles"))
    return Usage(counts[0], counts[1], counts[2], counts[3], dollars, roubles)


def usage_in(message: Json) -> Usage:
    """Older logs hold RouterAI's roubles as the total."""
    usage = load_usage(message.get("usage") or {})
    return usage.in_roubles() if message.get("provider") == "routerai" else usage


def _dump_block(block: Block) -> dict[str, Any]:
    match block:
        case TextBlock():
            signature = block.phase and json.dumps({"v": 1, "id": "", "phase": block.phase})
            return {"type": "text", "text": block.text, **_filled(textSignature=signature)}
        case Image():
            return {"type": "image", "data": block.data, "mimeType": block.mime_type}
        case Thinking():
            extra = _filled(thinkingSignature=block.signature, redacted=block.redacted)
            return {"type": "thinking", "thinking": block.text, **extra}
        case ToolCall():
            extra = _filled(
                thoughtSignature=block.signature, problem=block.problem, throughGateway=block.through_gateway
            )
            return {"type": "toolCall", "id": block.id, "name": block.name, "arguments": block.arguments, **extra}


def _load_blocks(content: str | list[Json]) -> Iterator[Block]:
    if isinstance(content, str):
        content = [{"type": "text", "text": content}]
    for block in content:
        match block["type"]:
            case "text":
                yield TextBlock(str(block["text"]), _phase_in(block.get("textSignature") or ""))
            case "image":
                yield Image(block["data"], block["mimeType"])
            case "thinking":
                yield Thinking(block["thinking"], block.get("thinkingSignature") or "", bool(block.get("redacted")))
            case "toolCall":
                signature, problem = block.get("thoughtSignature") or "", block.get("problem", "")
                wrapped = bool(block.get("throughGateway"))
                yield ToolCall(block["id"], block["name"], dict(block["arguments"]), signature, problem, wrapped)


def _phase_in(signature: str) -> str:
    return next((phase for phase in ("commentary", "final_answer") if f'"{phase}"' in signature), "")


def _filled(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value}
