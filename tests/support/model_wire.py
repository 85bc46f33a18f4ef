"""The three wire formats of the scripted model service: what each sends and what each refuses."""

import base64
import hashlib
import json
import re
import struct

CHAT, RESPONSES, MESSAGES = "openai-completions", "openai-responses", "anthropic-messages"
PATHS = {"/v1/chat/completions": CHAT, "/v1/responses": RESPONSES, "/v1/messages": MESSAGES}


def frame(event):
    if isinstance(event, str):
        return f"data: {event}\n\n".encode()
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event, ensure_ascii=False)}\n\n".encode()


BREAKS = {
    "cut": [],
    "ends": [],
    "garbage": [b'event: content_block_delta\ndata: {"choices": [{"del\n\n'],
    "error": [frame({"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}})],
}


def is_delta(event):
    if isinstance(event, str):
        return False
    if "choices" in event:
        return any(choice["delta"] and "role" not in choice["delta"] for choice in event["choices"])
    return event["type"].endswith((".delta", "block_delta"))


def events(request, reply, number):
    calls = [
        (
            call.id or f"call_{number}_{index}",
            call.name,
            call.arguments if isinstance(call.arguments, str) else json.dumps(call.arguments, ensure_ascii=False),
        )
        for index, call in enumerate(reply.calls)
    ]
    prompt = len(request.text.encode()) // 4 if reply.input_tokens is None else reply.input_tokens
    speak = {CHAT: _chat, RESPONSES: _responses, MESSAGES: _messages}[request.api]
    return list(speak(reply, calls, prompt, request.body, number))


def _pieces(text, reply):
    return [text[start : start + reply.chunk] for start in range(0, len(text), reply.chunk)]


def _signature(thinking):
    return f"signed-{len(thinking)}"


def _binding(body, position):
    """From Claude 5.1 on, a thinking block holds only after the same system prompt, tools and messages."""
    if not re.search(r"claude-[a-z]+-(5-[1-9]|[6-9])", body["model"]):
        return ""
    before = json.dumps([body.get("system"), body.get("tools"), body["messages"][:position]], sort_keys=True)
    return "@" + hashlib.sha256(re.sub(r'"cache_control": {[^}]*}, ', "", before).encode()).hexdigest()[:12]


def _chat(reply, calls, prompt, body, number):
    head = {"id": f"chatcmpl-{number}", "object": "chat.completion.chunk", "created": 0, "model": body["model"]}

    def chunk(delta, finish=None):
        return head | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}

    yield chunk({"role": "assistant", "content": ""})
    yield from (chunk({"reasoning_content": piece}) for piece in _pieces(reply.thinking, reply))
    yield from (chunk({"content": piece}) for piece in _pieces(reply.text, reply))
    for index, (call_id, name, arguments) in enumerate(calls):
        function = {"name": name, "arguments": ""}
        yield chunk({"tool_calls": [{"index": index, "id": call_id, "type": "function", "function": function}]})
        for piece in _pieces(arguments, reply):
            yield chunk({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})
    yield chunk({}, "length" if reply.length else "tool_calls" if calls else "stop")
    usage = {"prompt_tokens": prompt, "completion_tokens": reply.output_tokens}
    yield head | {"choices": [], "usage": usage | {"prompt_tokens_details": {"cached_tokens": reply.cached_tokens}}}
    yield "[DONE]"


def _responses(reply, calls, prompt, body, number):
    items, model = [], body["model"]
    if reply.thinking:
        summary = [{"type": "summary_text", "text": reply.thinking}]
        done = {"summary": summary, "encrypted_content": _signature(reply.thinking)}
        items.append(({"type": "reasoning", "summary": []}, "reasoning_summary_text", reply.thinking, done))
    if reply.text:
        done = {"content": [{"type": "output_text", "text": reply.text, "annotations": []}]}
        done["phase"] = "commentary" if calls else "final_answer"
        items.append(({"type": "message", "role": "assistant", "content": []}, "output_text", reply.text, done))
    for call_id, name, arguments in calls:
        item = {"type": "function_call", "call_id": call_id, "name": name, "arguments": ""}
        items.append((item, "function_call_arguments", arguments, {"arguments": arguments}))
    response = {"id": f"resp_{number}", "object": "response", "model": model, "status": "in_progress", "output": []}
    yield {"type": "response.created", "response": response}
    output = []
    for index, (item, kind, text, done) in enumerate(items):
        item["id"] = f"item_{number}_{index}"
        yield {"type": "response.output_item.added", "output_index": index, "item": item}
        for piece in _pieces(text, reply):
            yield {"type": f"response.{kind}.delta", "output_index": index, "item_id": item["id"], "delta": piece}
        output.append(item | done)
        yield {"type": "response.output_item.done", "output_index": index, "item": output[-1]}
    status = "incomplete" if reply.length else "completed"
    usage = {"input_tokens": prompt, "output_tokens": reply.output_tokens}
    ending = {
        "status": status,
        "output": output,
        "incomplete_details": {"reason": "max_output_tokens"} if reply.length else None,
        "usage": usage | {"input_tokens_details": {"cached_tokens": reply.cached_tokens}},
    }
    yield {"type": f"response.{status}", "response": response | ending}


def _messages(reply, calls, prompt, body, number):
    blocks, model = [], body["model"]
    if reply.thinking:
        deltas = [{"type": "thinking_delta", "thinking": piece} for piece in _pieces(reply.thinking, reply)]
        deltas.append({"type": "signature_delta", "signature": _signature(reply.thinking) + _binding(body, None)})
        blocks.append(({"type": "thinking", "thinking": "", "signature": ""}, deltas))
    if reply.text:
        deltas = [{"type": "text_delta", "text": piece} for piece in _pieces(reply.text, reply)]
        blocks.append(({"type": "text", "text": ""}, deltas))
    for call_id, name, arguments in calls:
        deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in _pieces(arguments, reply)]
        blocks.append(({"type": "tool_use", "id": call_id, "name": name, "input": {}}, deltas))
    usage = {"input_tokens": prompt - reply.cached_tokens, "cache_read_input_tokens": reply.cached_tokens}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": model, "content": []}
    yield {"type": "message_start", "message": message | {"usage": usage | {"output_tokens": 1}}}
    for index, (block, deltas) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    stop = "max_tokens" if reply.length else "tool_use" if calls else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": reply.output_tokens}}
    yield {"type": "message_stop"}


def _text(content):
    if isinstance(content, list):
        return "\n".join(part["text"] for part in content if "text" in part)
    return content or ""


def system_of(api, body):
    if api == CHAT:
        return "\n".join(_text(m["content"]) for m in body["messages"] if m["role"] in ("system", "developer"))
    return _text(body.get("system") or body.get("instructions"))


def _steps(api, body):
    """The history as ``(role, text, ids of the calls made or answered)``."""
    for item in body["input" if api == RESPONSES else "messages"]:
        if item.get("type") == "function_call":
            yield "assistant", "", [item["call_id"]]
        elif item.get("type") == "function_call_output":
            yield "tool", _text(item["output"]), [item["call_id"]]
        elif item.get("role") == "tool":
            yield "tool", _text(item["content"]), [item["tool_call_id"]]
        elif item.get("role") == "assistant":
            made = item.get("tool_calls") or [block for block in _blocks(item) if block["type"] == "tool_use"]
            yield "assistant", _text(item.get("content")), [call["id"] for call in made]
        elif item.get("role") == "user":
            for block in _blocks(item):
                if block["type"] == "tool_result":
                    yield "tool", _text(block["content"]), [block["tool_use_id"]]
                else:
                    yield "user", block.get("text", "[image]"), []


def _blocks(message):
    content = message.get("content")
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


def turns_of(api, body):
    return [(role, text) for role, text, _ in _steps(api, body)]


def fault_in(api, body):
    """Why a real service would refuse this request, or nothing."""
    if not body.get("stream") or not turns_of(api, body):
        return "Expected a streamed request with at least one message"
    if body.get("tools") == []:
        return "[] is too short - 'tools'"
    for tool in body.get("tools", []):
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", tool.get("function", tool)["name"]):
            return "Invalid tool name: it must match ^[a-zA-Z0-9_-]{1,64}$"
    specific = {CHAT: _chat_fault, RESPONSES: _responses_fault, MESSAGES: _messages_fault}[api]
    return _pairing_fault(api, body) or specific(body)


def _pairing_fault(api, body):
    waiting, seen = set(), set()
    for role, _, ids in [*_steps(api, body), ("user", "", [])]:
        if role == "tool":
            if ids[0] not in waiting:
                return f"No tool call found for the result {ids[0]}"
            waiting.remove(ids[0])
        elif waiting and (role == "user" or api != RESPONSES):
            return f"Tool calls must be followed by their results; missing: {sorted(waiting)}"
        else:
            for call_id in ids:
                if call_id in seen or not re.fullmatch(r"[A-Za-z0-9_-]{1,40}", call_id):
                    return f"Tool call ids must be unique and match ^[a-zA-Z0-9_-]{{1,40}}$: {call_id}"
                seen.add(call_id)
                waiting.add(call_id)
    return None


def _chat_fault(body):
    thinks = "deepseek" in body["model"] and body.get("thinking", {}).get("type") != "disabled"
    if body.get("reasoning", {}).get("effort") == "none" and re.search(r"gemini.*pro|claude-opus", body["model"]):
        return "Reasoning is mandatory for this endpoint and cannot be disabled."
    for message in body["messages"]:
        if message["role"] == "tool" and any(block["type"] != "text" for block in _blocks(message)):
            return "Image URLs are only allowed for messages with role 'user'"
        if message["role"] != "assistant":
            continue
        if not message.get("content") and not message.get("tool_calls"):
            return "Invalid assistant message: content or tool_calls must be set"
        if thinks and "reasoning_content" not in message:
            return "The `reasoning_content` in the thinking mode must be passed back to the API."
        for call in message.get("tool_calls", []):
            if re.match(r"(models/)?gemini", body["model"]) and "extra_content" not in call:
                return "Function call is missing a thought_signature in functionCall parts."
            try:
                json.loads(call["function"]["arguments"])
            except ValueError:
                return "function.arguments must be valid JSON"
    return None


def _responses_fault(body):
    for item, following in zip(body["input"], [*body["input"][1:], {"role": "user"}], strict=True):
        if item.get("type") == "reasoning":
            if item.get("encrypted_content") != _signature(_text(item["summary"])):
                return "The encrypted content could not be verified"
            if following.get("role") == "user":
                return "Item of type 'reasoning' was provided without its required following item"
    return None


def _messages_fault(body):
    if body.get("thinking", {}).get("budget_tokens", 0) >= body.get("max_tokens", 0):
        return "max_tokens is required and must be greater than thinking.budget_tokens"
    if body["messages"][0]["role"] != "user" or body["messages"][-1]["role"] != "user":
        return "The conversation must begin and end with a user message"
    if json.dumps(body).count('"cache_control": {') > 4:
        return "A maximum of 4 blocks with cache_control may be provided"
    for position, message in enumerate(body["messages"]):
        if not message["content"]:
            return "All messages must have non-empty content"
        is_result = [block["type"] == "tool_result" for block in _blocks(message)]
        if is_result != sorted(is_result, reverse=True):
            return "`tool_use` ids were found without `tool_result` blocks immediately after"
        for block in _blocks(message):
            if block["type"] == "text" and not block["text"].strip():
                return "Text content blocks must contain non-whitespace text"
            if block.get("is_error") and any(inner["type"] != "text" for inner in _blocks(block)):
                return "tool_result: all content must be type `text` if `is_error` is true"
            if block["type"] == "thinking":
                if block["signature"].partition("@")[0] != _signature(block["thinking"]):
                    return "Invalid `signature` in `thinking` block"
                if block["signature"] != _signature(block["thinking"]) + _binding(body, position):
                    return "Invalid `signature` in `thinking` block. The block is bound to a different conversation."
    return _image_fault(body)


def _image_fault(body):
    blocks = [inner for message in body["messages"] for block in _blocks(message) for inner in (block, *_blocks(block))]
    images = [base64.b64decode(block["source"]["data"] + "==") for block in blocks if block["type"] == "image"]
    limit = 2000 if len(images) > 20 else 8000
    for data in images:
        if len(data) * 4 / 3 > 5 * 2**20:
            return "image exceeds 5 MB maximum"
        if data.startswith(b"\x89PNG") and data[12:16] != b"IHDR":
            return "Could not process image"
        if data.startswith(b"\x89PNG") and max(struct.unpack(">II", data[16:24])) > limit:
            return f"At least one of the image dimensions exceed max allowed size: {limit} pixels"
    return None
