import json

import pytest

from agent_profile.core.errors import UserError
from agent_profile.core.messages import AssistantMessage, ToolCall, ToolResult, Usage, text_of
from agent_profile.core.model import ToolSpec
from agent_profile.host import secrets
from agent_profile.tools import registry
from agent_profile.tools.arguments import schema_of
from tests.support.gigachat_server import KEY, GigaChatServer
from tests.support.model_calls import configure, reply_of, user
from tests.support.model_server import ModelServer


def connected(server, home, **fields):
    return configure(home, gigachat={**server.entry, "apiKey": KEY, **fields}).open("gigachat", None)[0]


async def test_a_call_and_its_result_travel_in_its_own_format(tmp_path):
    with GigaChatServer(("read", {"path": "Модуль.bsl"}), "Готово") as server:
        model = connected(server, tmp_path, scope="GIGACHAT_API_CORP")
        first = await reply_of(model)
        (call,) = first.calls
        second = await reply_of(model, user("Привет"), first, ToolResult.of(call, 'Сообщить("А");'))
    assert (call.name, call.arguments, first.usage) == ("read", {"path": "Модуль.bsl"}, Usage(30, 5, 70))
    asked, answered = server.bodies[1]["messages"][-2:]
    assert (asked["functions_state_id"], json.loads(answered["content"])) == ("state-1", {"result": 'Сообщить("А");'})
    assert (text_of(second), server.scopes) == ("Готово", ["GIGACHAT_API_CORP"])
    assert server.token not in secrets.mask(server.token)


async def test_every_tool_and_another_models_parallel_calls_are_accepted(tmp_path):
    tools = [ToolSpec(item.tool, item.explanation, schema_of(item)) for item in registry.everything() if item.tool]
    calls = (ToolCall("a", "read", {"path": "1"}), ToolCall("b", "ls", {}))
    history = [user("Привет"), AssistantMessage(calls), *(ToolResult.of(call, "…") for call in calls)]
    with GigaChatServer("Готово") as server:
        assert text_of(await reply_of(connected(server, tmp_path), *history, tools=tools)) == "Готово"


async def test_an_expired_token_is_replaced(tmp_path):
    with GigaChatServer("Раз", "Два") as server:
        model = connected(server, tmp_path)
        await reply_of(model)
        server.token = "another"
        assert text_of(await reply_of(model)) == "Два"
    assert len(server.scopes) == 2


async def test_login_tries_the_key_and_lists_the_models_that_chat(tmp_path):
    with GigaChatServer() as server:
        models = configure(tmp_path, gigachat=server.entry)
        with pytest.raises(UserError):
            await models.login("gigachat", "d3Jvbmc6d3JvbmctMTIz")
        assert not (tmp_path / "auth.json").exists()
        assert await models.login("gigachat", KEY) == ""
    assert [model.id for model in models.provider("gigachat").models()] == ["GigaChat-2-Max", "GigaChat-2"]


async def test_an_entry_for_an_adapter_still_speaks_chat_completions(tmp_path):
    with ModelServer(["Готово"]) as server:
        entry = {"baseUrl": f"{server.url}/v1", "apiKey": server.key, "models": [{"id": "GigaChat-2"}]}
        await reply_of(configure(tmp_path, gigachat=entry).open("gigachat", None)[0])
    assert server.requests[0].tools == ["read", "write"]
