import asyncio
import email.utils
import socket
import threading
import time

import pytest

from agent_profile.core.catalogue import english
from agent_profile.core.messages import text_of
from agent_profile.core.model import ContextOverflow, ModelError, Retrying
from agent_profile.llm.failures import Failure
from agent_profile.llm.registry import ModelRegistry
from tests.support.model_calls import configure, connect, events_of, reply_of, save
from tests.support.model_server import APIS, Call, ModelServer, Reply, error

every_api = pytest.mark.parametrize("api", APIS)


async def failure_of(model):
    with pytest.raises(ModelError) as caught:
        await reply_of(model)
    assert "\n" not in str(caught.value.message)
    return caught.value.message


@every_api
@pytest.mark.parametrize("broken", ["cut", "ends", "garbage", "error"])
async def test_a_broken_stream_is_sent_again_and_its_half_call_is_void(api, broken, home):
    half = Reply(calls=[Call("write", {"path": "a.bsl", "content": "Процедура А()\n" * 9})], broken=broken)
    with ModelServer([half, "Готово"]) as server:
        events = await events_of(connect(server, home, api))
    assert [event.attempt for event in events if isinstance(event, Retrying)] == [1]
    assert not any("/model" in str(event.reason) for event in events if isinstance(event, Retrying))
    assert (text_of(events[-1]), events[-1].calls) == ("Готово", [])
    assert server.requests[0].body == server.requests[1].body


@every_api
@pytest.mark.parametrize(
    ("reply", "cause", "attempts"),
    [
        (error(503), "server_error", 9),
        (error(429, "Too many tokens per minute; the request is too large"), "rate_limit", 9),
        (error(429, "Slow down", Retry_After=3600), "rate_limit", 1),
        (error(429, "insufficient_quota"), "no_funds", 1),
        (error(403, "Country, region, or territory not supported"), "region", 1),
        (error(404, "The model `scripted` does not exist"), "model_missing", 1),
        (error(400, "Unknown field\n  thinking"), "rejected", 1),
        (error(307, "", Location="/elsewhere"), "not_an_api", 1),
        (Reply(raw="<html><title>Вход в сеть</title>", headers={"Content-Type": "text/html"}), "not_an_api", 1),
        (Reply(raw='{"hello": 1}'), "not_an_api", 1),
    ],
)
async def test_each_failure_has_its_message(api, reply, cause, attempts, home):
    with ModelServer(lambda request: reply) as server:
        message = await failure_of(connect(server, home, api))
    assert (message.key, len(server.requests)) == (f"models.{cause}", attempts)


@every_api
async def test_a_wrong_key_is_named_by_its_origin_and_never_shown(api, home, monkeypatch):
    monkeypatch.setenv("TEST_API_KEY", "wrong-key-123456")
    with ModelServer() as server:
        message = english(await failure_of(connect(server, home, api)))
    assert "TEST_API_KEY" in message
    assert "/login test" in message
    assert "wrong-key" not in message
    assert server.rejected == ["bad key"]


@every_api
async def test_a_dead_local_server_is_reported_at_once(api, home):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        entry = {"baseUrl": f"http://me:hunter22@127.0.0.1:{held.getsockname()[1]}", "api": api}
        message = await failure_of(configure(home, mine=entry).open("mine", "x")[0])
    assert message.key == "models.refused"
    assert "hunter22" not in str(message)


@every_api
async def test_a_silent_stream_times_out(api, home):
    with ModelServer([Reply("Начало длинного ответа", hold=threading.Event())]) as server:
        save(home / "settings.json", {"retry": {"enabled": False}, "httpIdleTimeoutMs": 50})
        server.install(home, api)
        assert (await failure_of(ModelRegistry(home).default())).key == "models.silent"


async def test_backoff_doubles_and_honours_retry_after(home, monkeypatch):
    sleep = asyncio.sleep
    monkeypatch.setattr(asyncio, "sleep", lambda delay: sleep(0))
    with ModelServer([error(500), error(500), error(429, Retry_After=40), "ок"]) as server:
        server.install(home)
        events = await events_of(ModelRegistry(home).default())
    first, second, third = (event.delay for event in events if isinstance(event, Retrying))
    assert 0.75 <= first <= 1.25 < 1.5 <= second <= 2.5
    assert third == 40


def test_retry_after_may_be_a_date_or_nonsense():
    soon = email.utils.formatdate(time.time() + 10_000, usegmt=True)
    assert 9000 < Failure("status", "", 429, {"retry-after": soon}).retry_after <= 10_000
    assert Failure("status", "", 429, {"retry-after": "nan"}).retry_after == 0


@pytest.mark.parametrize(
    "reply",
    [
        error(400, "prompt is too long: 213462 tokens > 200000 maximum"),
        error(400, "Your input exceeds the context window of this model"),
        error(400, "This endpoint's maximum context length is 8192 tokens"),
        error(400, "request (9000 tokens) exceeds the available context size (8192 tokens)"),
        error(500, "The number of tokens to keep from the initial prompt is greater than the context length"),
        error(400, "number of input tokens must be no more than 32768, got 40000"),
        error(400, "input length and `max_tokens` exceed context limit: 190000 + 64000 > 200000"),
        error(413, "Request Entity Too Large"),
        Reply(length=True, input_tokens=199_990, output_tokens=0),
    ],
)
async def test_overflow_is_recognised(reply, home):
    with ModelServer([reply]) as server, pytest.raises(ContextOverflow):
        await reply_of(connect(server, home))
    assert len(server.requests) == 1


async def test_a_field_that_the_server_names_as_unsupported_is_changed_once(home):
    def strict(request):
        if "max_tokens" in request.body:
            return error(400, "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")
        return (
            error(422, "Extra inputs are not permitted: stream_options") if "stream_options" in request.body else "ок"
        )

    with ModelServer([*[strict] * 4, error(400, "stream_options")]) as server:
        model = connect(server, home)
        assert [text_of(await reply_of(model)) for _ in range(2)] == ["ок", "ок"]
        assert (await failure_of(model)).key == "models.rejected"
    assert len(server.requests) == 5


@pytest.mark.parametrize(
    ("message", "is_overflow"),
    [
        ("Input tokens exceed the configured limit of 272000 tokens.", True),
        ("Input validation error: `inputs` tokens + `max_new_tokens` must be <= 32768", True),
        ("upstream context timeout exceeded", False),
    ],
)
def test_an_overflow_is_told_from_a_timeout_by_its_words(message, is_overflow):
    assert Failure("status", {"error": {"message": message}}).overflow == is_overflow
