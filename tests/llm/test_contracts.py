"""What real services require, refuse and charge for."""

import asyncio
import base64
import io
import random
import struct
import threading
from dataclasses import replace

import pytest
from PIL import Image as pillow

from agent_profile.agent.wire import dump_message, load_message
from agent_profile.core.errors import UserError
from agent_profile.core.messages import AssistantMessage, Image, TextBlock, ToolCall, ToolResult, UserMessage, text_of
from agent_profile.core.model import ContextOverflow, ModelError, Retrying
from agent_profile.llm.config import Policy, Provider
from agent_profile.llm.network import proxy_for
from agent_profile.llm.registry import ModelRegistry
from tests.support.model_calls import configure, connect, events_of, reply_of, save, user
from tests.support.model_server import APIS, Call, ModelServer, Reply, call, error
from tests.support.model_wire import CHAT, MESSAGES, RESPONSES, frame


def png_header(width, height):
    data = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", width, height)
    return Image(base64.b64encode(data).decode(), "image/png")


def preset_model(server, home, provider, name, **fields):
    entry = {"baseUrl": f"{server.url}/v1", "apiKey": server.key, **fields}
    return configure(home, **{provider: entry}).open(provider, name)[0]


async def test_a_failed_calls_screenshot_reaches_claude_after_the_results(tmp_path):
    calls, shot = (ToolCall("a", "mcp", {}), ToolCall("b", "read", {})), png_header(10, 10)
    results = [ToolResult("a", "mcp", (TextBlock("Шаг упал"), shot), is_error=True), ToolResult.of(calls[1], "текст")]
    with ModelServer(["Вижу"]) as server:
        await reply_of(connect(server, tmp_path, MESSAGES), user("Проверь"), AssistantMessage(calls), *results)
    assert not server.rejected and shot.data in server.requests[0].text


@pytest.mark.parametrize(
    ("size", "count", "noisy"), [((640, 9000), 1, False), ((2560, 144), 21, False), ((1150, 1150), 1, True)]
)
async def test_large_screenshots_reach_claude_smaller(tmp_path, size, count, noisy):
    picture, file = pillow.new("RGB", size), io.BytesIO()
    if noisy:  # Under our 4 MB as a file, over Claude's 5 MB as base64.
        picture.frombytes(random.Random(1).randbytes(size[0] * size[1] * 3))
    picture.save(file, "PNG")
    shot = Image(base64.b64encode(file.getvalue()).decode(), "image/png")
    with ModelServer(["Вижу"]) as server:
        await reply_of(connect(server, tmp_path, MESSAGES), UserMessage((shot,) * count))
    assert not server.rejected and server.requests[0].text.count('"type": "image"') == count


async def test_a_refused_picture_does_not_end_the_session_or_take_a_new_one_with_it(tmp_path):
    bad, good = png_header(1280, 9000), png_header(10, 10)
    history = [UserMessage((bad,)), AssistantMessage((TextBlock("Вижу"),)), UserMessage((good,))]
    with ModelServer(["Раз", "Два"]) as server:
        model = connect(server, tmp_path, MESSAGES)
        await reply_of(model, *history)
        await reply_of(model, *history)
    assert len(server.rejected) == 1
    assert good.data in server.requests[1].text and "the provider refused it" in server.requests[1].text


@pytest.mark.parametrize(
    "reply",
    [
        error(500, 'Post "http://llm/v1": context deadline exceeded'),
        error(500, "rpc error: context canceled, time exceeded"),
        error(504, "upstream context timeout exceeded"),
        error(500, "Throttling error: Too many tokens, please wait before trying again."),
    ],
)
async def test_a_timeout_or_a_throttle_is_retried_and_not_taken_for_an_overflow(tmp_path, reply):
    with ModelServer([reply, "Готово"]) as server:
        assert text_of(await reply_of(connect(server, tmp_path))) == "Готово"


@pytest.mark.parametrize(
    "text",
    [
        "Prompt exceeds max length",
        "Please reduce the length of the messages or completion",
        "prompt token count of 140000 exceeds the limit of 128000",
        "too many tokens",
        "token limit exceeded",
        "decoded body exceeds 4500000 bytes",
        "Prompt contains 140000 tokens, too large for model with 131072 maximum context length",
        "Prompt has 9,000 tokens, but the configured context size is 8,192 tokens",
    ],
)
async def test_other_wordings_of_an_overflow(tmp_path, text):
    with ModelServer([error(400, text)]) as server, pytest.raises(ContextOverflow):
        await reply_of(connect(server, tmp_path))


async def test_responses_get_each_messages_phase_back_also_from_the_log(tmp_path):
    with ModelServer([Reply("Сначала прочитаю", [Call("read")]), "Готово"]) as server:
        model = connect(server, tmp_path, RESPONSES)
        first = load_message(dump_message(await reply_of(model)))
        await reply_of(model, user("Привет"), first, ToolResult.of(first.calls[0], "текст"))
    _, said, called, _ = server.requests[1].body["input"]
    assert (said["phase"], said["status"], called["status"]) == ("commentary", "completed", "completed")


@pytest.mark.parametrize(
    ("provider", "name", "window", "output", "price"),
    [
        ("yandex", "yandexgpt/latest", 32_000, 8000, None),
        ("yandex", "gpt-oss-120b/latest", 131_072, 16_384, None),
        ("yandex", "gpt://folder/qwen3-235b-a22b-fp8/latest", 262_144, 16_384, None),
        ("yandex", "deepseek-v32/latest", 131_072, 16_384, None),
        ("anthropic", "claude-opus-5-6", 1_000_000, 64_000, 4),
        ("anthropic", "claude-sonnet-4-6", 1_000_000, 64_000, 3),
        ("anthropic", "claude-opus-4-5-20251101", 200_000, 64_000, 5),
        ("anthropic", "claude-sonnet-6", 1_000_000, 64_000, 2),
        ("openai", "gpt-5.5-2026-04-23", 272_000, 64_000, 5),
        ("openai", "gpt-6.1-sol", 272_000, 64_000, 2),
        ("openai", "gpt-4o-mini", 128_000, 16_384, 0.15),
    ],
)
def test_a_models_size_and_price_follow_from_its_name(provider, name, window, output, price):
    model = Provider(provider).model(name)
    assert (model.info.context_window, model.info.max_tokens) == (window, output)
    assert model.fields.get("cost", {}).get("input") == price


@pytest.mark.parametrize("name", ["~anthropic/claude-sonnet-latest", "claude-sonnet-4-6", "vertex/Claude-Opus"])
async def test_claude_is_cached_under_any_routers_name(tmp_path, name):
    with ModelServer(["Раз", error(400, "Unknown field cache_control"), "Два"]) as server:
        model = connect(server, tmp_path, model=name)
        await reply_of(model)
        await reply_of(model)
    assert ["cache_control" in request.text for request in server.requests] == [True, True, False]


async def test_retries_outlast_a_limit_per_minute(tmp_path, monkeypatch):
    sleep = asyncio.sleep
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: sleep(0))
    with ModelServer([*[error(429), Reply("Нач", broken="error")] * 4, "Готово"]) as server:
        server.install(tmp_path)
        events = await events_of(ModelRegistry(tmp_path).open("test", None)[0])
    assert text_of(events[-1]) == "Готово"
    assert sum(event.delay for event in events if isinstance(event, Retrying)) > 60


@pytest.mark.parametrize(("name", "sent"), [("deepseek/v4", {"effort": "none"}), ("google/gemini-3-pro", None)])
async def test_thinking_is_turned_off_on_a_router_where_it_can_be(tmp_path, name, sent):
    with ModelServer(["Готово"]) as server:
        await reply_of(preset_model(server, tmp_path, "openrouter", name), thinking="off")
    assert server.requests[0].body.get("reasoning") == sent


async def test_gemini_under_googles_own_name_takes_another_models_calls(tmp_path):
    made = ToolCall("a", "read", {})
    with ModelServer(["Готово"]) as server:
        model = connect(server, tmp_path, model="models/gemini-3-flash")
        await reply_of(model, user("Привет"), AssistantMessage((made,)), ToolResult.of(made, "текст"))
    assert not server.rejected


async def test_roubles_are_not_added_to_dollars(tmp_path):
    fields = {"models": [{"id": "m", "cost": {"input": 100}}]}
    with ModelServer(lambda request: Reply("Да", input_tokens=10_000)) as server:
        replies = [await reply_of(preset_model(server, tmp_path, name, "m", **fields)) for name in ("routerai", "own")]
    roubles, dollars = (load_message(dump_message(reply)) for reply in replies)
    assert ((roubles.usage + dollars.usage).cost, (roubles.usage + dollars.usage).roubles) == (1, 1)
    assert load_message(dump_message(replace(dollars, provider="routerai"))).usage == roubles.usage


@pytest.mark.parametrize("system", [{"https": "socks4://proxy:1080"}, {"all": "socks://proxy:1080"}])
def test_the_systems_socks_proxy_is_used(monkeypatch, system):
    monkeypatch.setattr("urllib.request.getproxies", lambda: system)
    monkeypatch.setattr("urllib.request.proxy_bypass", lambda host: False)
    model = Provider("own", {"baseUrl": "https://llm.test/v1"}).model("m")
    assert proxy_for(model, Policy()) == "socks5://proxy:1080"


@pytest.mark.parametrize("header", ["x-api-key", "Authorization"])
async def test_a_gateway_in_anthropics_style_gets_the_key_in_either_header(tmp_path, header):
    with ModelServer(["Готово"], key_header=header) as server:
        model = connect(server, tmp_path, MESSAGES)
        server.key = server.key if header == "x-api-key" else f"Bearer {server.key}"
        assert await ModelRegistry(tmp_path).login("test") == ""
        assert text_of(await reply_of(model)) == "Готово"


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("as_event", [False, True])
async def test_pings_are_no_sign_of_a_reply(tmp_path, api, as_event):
    events = {
        CHAT: {"choices": [{"delta": {"content": ""}}]},
        RESPONSES: {"type": "keepalive"},
        MESSAGES: {"type": "ping"},
    }
    ping = frame(events[api]) if as_event else b": ping\n\n"
    save(tmp_path / "settings.json", {"httpIdleTimeoutMs": 300, "retry": {"enabled": False}})
    with ModelServer([Reply("Начало", hold=threading.Event(), ping=ping)]) as server:
        server.install(tmp_path, api)
        with pytest.raises(ModelError) as raised:
            await asyncio.wait_for(reply_of(ModelRegistry(tmp_path).open("test", None)[0]), 30)
    assert raised.value.message.key == "models.silent"


@pytest.mark.parametrize(("count", "read"), [("120", 120), ("120.0", 120), ("много", 0), ([], 0)])
async def test_an_odd_count_of_tokens_does_not_cost_the_reply(tmp_path, count, read):
    usage = {"prompt_tokens": count, "completion_tokens": "3"}
    event = {"choices": [{"delta": {"content": "Да"}, "finish_reason": "stop"}], "usage": usage}
    with ModelServer([Reply(raw=frame(event).decode(), headers={"Content-Type": "text/event-stream"})]) as server:
        reply = await reply_of(connect(server, tmp_path))
    assert (text_of(reply), reply.usage.input, reply.usage.output) == ("Да", read, 3)


@pytest.mark.parametrize(
    "written",
    [
        {"name": "callers", "args": {"name": "Цены.Метод"}},
        {"name": "callers", "args": "{'name': 'Цены.Метод',}"},
        {"tool": "callers", "arguments": {"name": "Цены.Метод"}},
        {"tool": "callers", "name": "Цены.Метод"},
    ],
)
async def test_a_call_through_the_gateway_has_its_own_name_and_goes_back_in_the_proper_form(tmp_path, written):
    with ModelServer([call("use_tool", **written), "Готово"]) as server:
        model = connect(server, tmp_path, MESSAGES)
        first = load_message(dump_message(await reply_of(model)))
        await reply_of(model, user("Привет"), first, ToolResult.of(first.calls[0], "текст"))
    assert (first.calls[0].name, first.calls[0].arguments) == ("callers", {"name": "Цены.Метод"})
    (sent,) = server.requests[1].body["messages"][1]["content"]
    assert (sent["name"], sent["input"]) == ("use_tool", {"name": "callers", "args": {"name": "Цены.Метод"}})


@pytest.mark.parametrize("name", ["openrouter", "routerai"])
async def test_a_wrong_key_does_not_replace_a_good_one_where_the_listing_is_public(tmp_path, name):
    with ModelServer() as server:
        server.public.add("/v1/models")
        models = configure(tmp_path, **{name: {"baseUrl": f"{server.url}/v1"}})
        await models.login(name, server.key)
        with pytest.raises(UserError):
            await models.login(name, "wrong-key-0123456789")
        assert models.key_of(models.provider(name)).text == server.key
        server.key = "renewed-key-0123456789"
        await models.login(name, server.key)
    assert models.key_of(models.provider(name)).text == server.key
