"""The OpenAI Responses API, used statelessly: nothing is stored there, and reasoning travels encrypted."""

from collections.abc import Iterator, Sequence
from typing import Any

from agent_profile.core.messages import Image, Json, TextBlock, ToolCall, ToolResult, UserMessage, text_of
from agent_profile.llm.apis.common import Prompt, data_url, from_signature, openai_usage, to_json
from agent_profile.llm.draft import Draft, Kind
from agent_profile.llm.failures import Failure
from agent_profile.llm.history import Turn

PATH = "/responses"

_COMPLETED = {"status": "completed"}
_DELTAS: dict[str, Kind] = {
    "response.output_text.delta": "text",
    "response.refusal.delta": "text",
    "response.reasoning_summary_text.delta": "thinking",
    "response.reasoning_text.delta": "thinking",
}


def build(prompt: Prompt) -> Json:
    body: dict[str, Any] = {
        "model": prompt.model.wire_id,
        "input": [item for turn in prompt.turns for item in _items(turn)],
        "max_output_tokens": prompt.max_tokens,
        "stream": True,
        "store": False,
    }
    if prompt.system:
        body["instructions"] = prompt.system
    if prompt.tools:
        # Strict mode, the default here, would make every optional argument a required one.
        body["tools"] = [{"type": "function", **vars(tool), "strict": False} for tool in prompt.tools]
    if prompt.cache_key:
        body["prompt_cache_key"] = prompt.cache_key
    if prompt.model.info.reasoning:
        body["include"] = ["reasoning.encrypted_content"]
    if effort := prompt.model.effort(prompt.thinking):
        body["reasoning"] = {"effort": effort} | ({} if prompt.thinking == "off" else {"summary": "auto"})
    return body


def _items(turn: Turn) -> Iterator[Json]:
    if isinstance(turn, UserMessage):
        yield {"role": "user", "content": _content(turn.content)}
    elif isinstance(turn, ToolResult):
        has_images = any(isinstance(block, Image) for block in turn.content)
        output = _content(turn.content) if has_images else text_of(turn)
        yield {"type": "function_call_output", "call_id": turn.call_id, "output": output}
    else:
        for block in turn.content:
            if isinstance(block, TextBlock):
                content = [{"type": "output_text", "text": block.text, "annotations": []}]
                phase = {"phase": block.phase} if block.phase else {}
                yield {"type": "message", "role": "assistant", "content": content, **phase, **_COMPLETED}
            elif isinstance(block, ToolCall):
                call = {"call_id": block.id, "name": block.name, "arguments": to_json(block.arguments)}
                yield {"type": "function_call", **call, **_COMPLETED}
            elif isinstance(item := from_signature(block.signature), dict):
                # An id would refer to a stored item, and none is stored.
                yield {name: value for name, value in item.items() if name not in ("id", "status")}


def _content(blocks: Sequence[TextBlock | Image]) -> list[Json]:
    return [
        {"type": "input_text", "text": block.text}
        if isinstance(block, TextBlock)
        else {"type": "input_image", "image_url": data_url(block), "detail": "auto"}
        for block in blocks
    ]


def read(event: Json, draft: Draft) -> None:
    kind = event.get("type", "")
    if kind in _DELTAS:
        draft.add(event.get("item_id"), _DELTAS[kind], event.get("delta"))
    elif kind == "response.reasoning_summary_part.added" and event.get("summary_index"):
        draft.add(event.get("item_id"), "thinking", "\n\n")
    elif kind == "response.output_item.done":
        _finish_item(event["item"], draft)
    elif kind in ("response.completed", "response.incomplete"):
        response = event["response"]
        for item in response.get("output") or ():
            if item.get("type") == "function_call":  # A call that was cut off has no event of its own.
                _finish_item(item, draft)
        usage = response.get("usage") or {}
        details = usage.get("input_tokens_details") or {}
        draft.usage = openai_usage(usage.get("input_tokens"), usage.get("output_tokens"), details, usage.get("cost"))
        filtered = (response.get("incomplete_details") or {}).get("reason") == "content_filter"
        draft.ending = "refusal" if filtered else "length" if response.get("status") == "incomplete" else "stop"
    elif kind in ("error", "response.failed"):
        raise Failure("status", event.get("response", {}).get("error") or event)


def _finish_item(item: Json, draft: Draft) -> None:
    key = item.get("id")
    if item["type"] == "function_call":
        part = draft.part(item["call_id"], "call")
        part.id, part.name, part.pieces = item["call_id"], item["name"], [item.get("arguments") or ""]
    elif item["type"] == "reasoning" and (item.get("encrypted_content") or item.get("content")):
        draft.part(key, "thinking").signature = to_json(item)
    elif item["type"] == "message":
        if not any(part.kind == "text" and part.pieces for part in draft.parts.values()):
            draft.add(key, "text", "".join(part.get("text", "") for part in item.get("content") or ()))
        if item.get("phase"):
            draft.part(key, "text").phase = item["phase"]
