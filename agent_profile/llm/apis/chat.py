"""OpenAI chat completions, as the many compatible servers speak it."""

import re
from itertools import groupby
from typing import Any

from agent_profile.core.messages import AssistantMessage, Image, Json, TextBlock, Thinking, ToolResult, text_of
from agent_profile.llm.apis.common import Prompt, data_url, from_signature, openai_usage, to_json
from agent_profile.llm.config import ModelConfig
from agent_profile.llm.draft import Draft, Ending
from agent_profile.llm.failures import Failure

PATH = "/chat/completions"

_REASONING_FIELDS = ("reasoning_content", "reasoning", "reasoning_text")
_ENDINGS: dict[str, Ending] = {
    "length": "length",
    "max_tokens": "length",
    "content_filter": "refusal",
    "model_context_window_exceeded": "overflow",
}
_BROKEN_OFF = ("error", "network_error", "insufficient_system_resource")
_CLAUDE = re.compile(r"anthropic[/.]|claude", re.IGNORECASE)
_GEMINI = re.compile(r"(models/|google/)?gemini", re.IGNORECASE)
# Gemini wants a signature on every call, and takes this one for calls that it did not make.
_UNSIGNED = {"google": {"thought_signature": "skip_thought_signature_validator"}}


def build(prompt: Prompt) -> Json:
    model, compat = prompt.model, prompt.model.compat
    body: dict[str, Any] = {"model": model.wire_id, "messages": _messages(prompt), "stream": True}
    body[compat.get("maxTokensField", "max_tokens")] = prompt.max_tokens
    if compat.get("supportsUsageInStreaming", True):
        body["stream_options"] = {"include_usage": True}
    if prompt.tools:
        body["tools"] = [{"type": "function", "function": vars(tool)} for tool in prompt.tools]
    if prompt.cache_key and model.provider.id == "openai":
        body["prompt_cache_key"] = prompt.cache_key
    if routing := compat.get("openRouterRouting"):
        body["provider"] = routing
    if compat.get("cacheControlFormat", "anthropic" if _CLAUDE.search(model.id) else "") == "anthropic":
        for message in (body["messages"][0], body["messages"][-1]):
            _mark_for_cache(message)
    return {**body, **_thinking(prompt)}


def _thinking(prompt: Prompt) -> Json:
    model = prompt.model
    if not model.info.reasoning:
        return {}
    on, effort = prompt.thinking != "off", model.effort(prompt.thinking)
    plain = {"reasoning_effort": effort} if effort and model.compat.get("supportsReasoningEffort", True) else {}
    match model.compat.get("thinkingFormat"):
        case "deepseek" | "zai":
            return {"thinking": {"type": "enabled" if on else "disabled"}, **plain}
        case "openrouter":
            if not on and model.compat.get("supportsReasoningOff", True):
                effort = effort or "none"
            return {"reasoning": {"effort": effort}} if effort else {}
        case "qwen":
            return {"enable_thinking": on}
        case "qwen-chat-template":
            return {"chat_template_kwargs": {"enable_thinking": on}}
    return plain


def _messages(prompt: Prompt) -> list[dict[str, Any]]:
    messages: list[dict[str, Any]] = [{"role": "system", "content": prompt.system}] if prompt.system else []
    for _, group in groupby(prompt.turns, key=lambda turn: isinstance(turn, AssistantMessage)):
        # One user message for the whole run: many chat templates insist that the roles alternate.
        said: list[TextBlock | Image] = []
        for turn in group:
            if isinstance(turn, AssistantMessage):
                messages.append(_assistant(turn, prompt.model))
            elif isinstance(turn, ToolResult):
                messages.append({"role": "tool", "tool_call_id": turn.call_id, "content": text_of(turn) or "(image)"})
                if images := [block for block in turn.content if isinstance(block, Image)]:
                    said += [TextBlock(f"Image from {turn.tool_name}:"), *images]  # The tool role takes only text.
            else:
                said += turn.content
        if said:
            messages.append({"role": "user", "content": _user_content(said)})
    return messages


def _user_content(blocks: list[TextBlock | Image]) -> str | list[Json]:
    texts = [block.text for block in blocks if isinstance(block, TextBlock)]
    if len(texts) == len(blocks):
        return "\n\n".join(texts)
    return [
        {"type": "text", "text": block.text}
        if isinstance(block, TextBlock)
        else {"type": "image_url", "image_url": {"url": data_url(block)}}
        for block in blocks
    ]


def _assistant(reply: AssistantMessage, model: ModelConfig) -> dict[str, Any]:
    message: dict[str, Any] = {"role": "assistant", "content": text_of(reply)}
    # OpenRouter keeps Gemini's signatures in its own records of reasoning.
    wants_signature = bool(_GEMINI.match(model.id)) and model.compat.get("thinkingFormat") != "openrouter"
    for call in reply.calls:
        entry = {
            "id": call.id,
            "type": "function",
            "function": {"name": call.name, "arguments": to_json(call.arguments)},
        }
        if extra := from_signature(call.signature) or (wants_signature and _UNSIGNED):
            entry["extra_content"] = extra
        message.setdefault("tool_calls", []).append(entry)
    for thought in (block for block in reply.content if isinstance(block, Thinking)):
        if thought.signature in _REASONING_FIELDS:
            message[thought.signature] = thought.text
        elif isinstance(details := from_signature(thought.signature), list):
            message["reasoning_details"] = details
    is_deepseek = "deepseek" in f"{model.provider.id} {model.id}".lower()
    if model.compat.get("requiresReasoningContentOnAssistantMessages", is_deepseek):
        message.setdefault("reasoning_content", "")
    return message


def _mark_for_cache(message: dict[str, Any]) -> None:
    if isinstance(message["content"], str):
        message["content"] = [{"type": "text", "text": message["content"]}]
    message["content"][-1]["cache_control"] = {"type": "ephemeral"}


def read(event: Json, draft: Draft) -> None:
    choice = (event.get("choices") or [{}])[0]
    delta = choice.get("delta") or {}
    if name := next((name for name in _REASONING_FIELDS if delta.get(name)), None):
        draft.add("field", "thinking", delta[name])
        draft.part("field", "thinking").signature = name
    for detail in delta.get("reasoning_details") or ():
        _add_detail(detail, draft)
    content = delta.get("content") or delta.get("refusal") or ""
    draft.add_tagged(content if isinstance(content, str) else "".join(part.get("text", "") for part in content))
    for call in delta.get("tool_calls") or ():
        _add_call(call, draft)
    if (usage := event.get("usage") or choice.get("usage")) and isinstance(usage, dict):
        details = usage.get("prompt_tokens_details") or {"cached_tokens": usage.get("prompt_cache_hit_tokens")}
        draft.usage = openai_usage(
            usage.get("prompt_tokens"), usage.get("completion_tokens"), details, usage.get("cost")
        )
    if (reason := choice.get("finish_reason")) in _BROKEN_OFF:
        raise Failure("status", choice.get("error") or reason)
    if reason:
        draft.ending = draft.ending or _ENDINGS.get(reason, "stop")
    elif usage and not choice and draft.parts:  # Some servers close with the usage alone.
        draft.ending = draft.ending or "stop"
    if draft.ending and draft.reasoning_details:
        draft.part("field", "thinking").signature = to_json(draft.reasoning_details)


def _add_detail(detail: Json, draft: Draft) -> None:
    """OpenRouter streams each reasoning record in pieces and wants it back whole."""
    draft.part("field", "thinking")
    last = draft.reasoning_details[-1] if draft.reasoning_details else {}
    key = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(detail.get("type", ""))
    if key and (last.get("type"), last.get("index")) == (detail["type"], detail.get("index")):
        joined = (last.get(key) or "") + (detail.get(key) or "")
        last |= {name: value for name, value in detail.items() if value} | {key: joined}
    else:
        draft.reasoning_details.append(dict(detail))


def _add_call(call: Json, draft: Draft) -> None:
    function = call.get("function") or {}
    part = draft.open_calls.get(call.get("index"))
    name, arguments = function.get("name"), function.get("arguments")
    # Some servers give every call the same index, or none; then only its id, or its name again, marks a new one.
    if part and name and part.name:
        is_new = call["id"] != part.id if call.get("id") else part.text.endswith("}") and bool(arguments)
        part = None if is_new else part
    if part is None:
        part = draft.open_calls[call.get("index")] = draft.part(len(draft.parts), "call")
    part.id, part.name = part.id or str(call.get("id") or ""), part.name or str(name or "")
    if arguments:
        part.pieces.append(arguments if isinstance(arguments, str) else to_json(arguments))
    if extra := call.get("extra_content"):
        part.signature = to_json(extra)
