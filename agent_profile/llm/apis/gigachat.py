"""GigaChat's chat completions: one function call in a message, arguments as an object, results as JSON."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from agent_profile.core.messages import AssistantMessage, Json, ToolResult, Usage, UserMessage, text_of
from agent_profile.llm.apis.common import Prompt, count_of, to_json
from agent_profile.llm.draft import Draft, Ending
from agent_profile.llm.failures import Failure

PATH = "/chat/completions"

_ENDINGS: dict[str, Ending] = {"length": "length", "blacklist": "refusal"}


def build(prompt: Prompt) -> Json:
    body: dict[str, Any] = {
        "model": prompt.model.wire_id,
        "messages": list(_messages(prompt)),
        "max_tokens": prompt.max_tokens,
        "stream": True,
    }
    if prompt.tools:
        body["function_call"] = "auto"
        body["functions"] = [
            {"name": tool.name, "description": tool.description, "parameters": _parameters(tool.parameters)}
            for tool in prompt.tools
        ]
    if effort := prompt.model.effort(prompt.thinking):
        body["reasoning_effort"] = effort
    return body


def _parameters(schema: Json) -> Json:
    """The model can fill only the fields that a schema names, so an object of any fields is asked for as text."""
    parameters = _plain_schema(schema)
    for field in parameters["properties"].values():
        if field.get("properties") == {}:
            del field["properties"]
            field |= {"type": "string", "description": f"A JSON object. {field.get('description', '')}".strip()}
    return parameters


def _plain_schema(schema: Any) -> dict[str, Any]:
    """Each value has one type, each object its ``properties``, and only strings are enumerated."""
    schema = schema if isinstance(schema, dict) else {}
    choices = [choice for choice in schema.get("anyOf") or schema.get("oneOf") or () if choice != {"type": "null"}]
    schema = {**(choices[0] if choices else {}), **schema}
    kind = schema.get("type") or ("object" if "properties" in schema else "string")
    plain: dict[str, Any] = {"type": kind if isinstance(kind, str) else kind[0]}
    plain |= {key: schema[key] for key in ("description", "required") if schema.get(key)}
    if plain["type"] == "string" and schema.get("enum"):
        plain["enum"] = [value for value in schema["enum"] if isinstance(value, str)]
    elif plain["type"] == "array":
        plain["items"] = _plain_schema(schema.get("items"))
    elif plain["type"] == "object":
        plain["properties"] = {name: _plain_schema(inner) for name, inner in schema.get("properties", {}).items()}
    return plain


def _messages(prompt: Prompt) -> Iterator[Json]:
    if prompt.system:
        yield {"role": "system", "content": prompt.system}
    results = {turn.call_id: turn for turn in prompt.turns if isinstance(turn, ToolResult)}
    for is_user, group in groupby(prompt.turns, key=lambda turn: isinstance(turn, UserMessage)):
        if is_user:
            yield {"role": "user", "content": "\n\n".join(map(text_of, group))}
            continue
        for reply in (turn for turn in group if isinstance(turn, AssistantMessage)):
            text = text_of(reply)
            if not reply.calls:
                yield {"role": "assistant", "content": text}
            for call in reply.calls:
                state = {"functions_state_id": call.signature} if call.signature else {}
                made = {"name": call.name, "arguments": call.arguments}
                yield {"role": "assistant", "content": text, "function_call": made, **state}
                result, text = results[call.id], ""
                outcome = {"error" if result.is_error else "result": text_of(result)}
                yield {"role": "function", "name": call.name, "content": to_json(outcome)}


def read(event: Json, draft: Draft) -> None:
    choice = (event.get("choices") or [{}])[0]
    delta = choice.get("delta") or {}
    draft.add("field", "thinking", delta.get("reasoning_content"))
    if delta.get("role") != "function_in_progress":
        draft.add_tagged(delta.get("content") or "")
    if call := delta.get("function_call"):
        part = draft.open_calls[0] = draft.part(len(draft.parts), "call")
        arguments = call.get("arguments") or {}
        part.name, part.pieces = call["name"], [arguments if isinstance(arguments, str) else to_json(arguments)]
    if draft.open_calls and (state := delta.get("functions_state_id")):
        draft.open_calls[0].signature = state
    if usage := event.get("usage"):
        names = ("prompt_tokens", "completion_tokens", "precached_prompt_tokens")
        draft.usage = Usage(*(count_of(usage.get(name)) for name in names))
    if (reason := choice.get("finish_reason")) == "error":
        raise Failure("status", reason)
    if reason:
        draft.ending = _ENDINGS.get(reason, "stop")
