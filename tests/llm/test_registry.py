import subprocess
import sys

import pytest

from agent_profile.core.catalogue import english
from agent_profile.core.errors import UserError
from agent_profile.core.messages import Usage
from agent_profile.host.secrets import mask
from agent_profile.llm.registry import ModelRegistry
from tests.support.model_calls import configure, reply_of, save
from tests.support.model_server import KEY, ModelServer

MINE = {"baseUrl": "http://127.0.0.1:9/v1", "models": [{"id": "qwen3:8b"}, {"id": "big:max"}, {"id": "openai/gpt-oss"}]}


@pytest.fixture
def registry(home, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "key-of-anthropic")
    return configure(home, mine=MINE)


def test_nothing_is_connected_in_a_new_profile(home):
    assert (ModelRegistry(home).available(), ModelRegistry(home).default()) == ([], None)


def test_opening_a_model_loads_no_heavy_library(registry, home):
    script = (
        "import sys, pathlib; from agent_profile.llm.registry import ModelRegistry;"
        "assert ModelRegistry(pathlib.Path(sys.argv[1])).default();"
        "assert not {'openai', 'anthropic', 'pydantic', 'httpx2'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, home], check=True)


@pytest.mark.parametrize(
    ("provider", "text", "reference", "level"),
    [
        (None, None, "mine/qwen3:8b", None),
        (None, "qwen3:8b:high", "mine/qwen3:8b", "high"),
        (None, "big:max", "mine/big:max", None),
        (None, "openai/gpt-oss", "mine/openai/gpt-oss", None),
        (None, "Opus:low", "anthropic/claude-opus-5-6", "low"),
        (None, "Anthropic", "anthropic/claude-sonnet-5-6", None),
        (None, "anthropic/claude-sonnet-5", "anthropic/claude-sonnet-5", None),
        ("anthropic", "anthropic/haiku", "anthropic/claude-haiku-5-5", None),
        ("mine", "vendor/new", "mine/vendor/new", None),
        ("llama-cpp", None, "llama.cpp/default", None),
    ],
)
def test_names(registry, provider, text, reference, level):
    model, chosen = registry.open(provider, text)
    assert (model.info.reference, chosen) == (reference, level)


@pytest.mark.parametrize(
    ("provider", "text", "expected"),
    [
        ("antropic", "x", "Did you mean anthropic"),
        (None, "claude-sonet-5-5", "Did you mean claude-sonnet-5-5"),
        (None, "claude", "fits several models"),
        (None, "deepseek/deepseek-v4-flash", "DEEPSEEK_API_KEY"),
    ],
)
def test_a_wrong_name_says_what_to_do(registry, provider, text, expected):
    with pytest.raises(UserError) as caught:
        registry.open(provider, text)
    assert expected in english(caught.value.message)


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ([], "providers.mine must be {…}"),
        ({**MINE, "models": ["x"]}, "providers.mine.models[0] must be"),
        ({**MINE, "models": [{"name": "x"}]}, "models[0].id must be"),
        ({**MINE, "models": [{"id": "x", "contextWindow": "32k"}]}, "models[0].contextWindow must be"),
        ({**MINE, "api": "bedrock-converse-stream"}, "is not supported"),
        ({**MINE, "baseUrl": "localhost:8080"}, "baseUrl"),
        ({**MINE, "baseUrl": "http://[broken"}, "baseUrl"),
        ({**MINE, "apiKey": "$UNSET_HERE"}, "not set"),
    ],
)
def test_a_wrong_entry_is_named(home, entry, expected):
    with pytest.raises(UserError) as caught:
        configure(home, mine=entry).open("mine", "x")
    assert expected in english(caught.value.message)


def test_files_layer_over_presets(home, tmp_path):
    configure(home, deepseek={"apiKey": "k", "modelOverrides": {"deepseek-v4-pro": {"maxTokens": 500}}})
    project = tmp_path / "models.json"
    save(project, {"providers": {"deepseek": {"models": [{"id": "own", "contextWindow": 9000, "cost": None}]}}})
    found = {info.id: (info.context_window, info.max_tokens) for info in ModelRegistry(home, project).available()}
    assert found == {"own": (9000, 9000), "deepseek-flash": (1_000_000, 64_000), "deepseek-v4-pro": (1_000_000, 500)}


def test_a_long_prompt_is_priced_by_its_tier(registry):
    haiku = registry.provider("anthropic").model("claude-haiku-5-5")
    assert [haiku.priced(Usage(count)).cost for count in (100_000, 200_000)] == pytest.approx([0.01, 0.1])


async def test_keys_are_tried_in_order(home, monkeypatch):
    with ModelServer(lambda request: "ок", key="") as server:
        configure(home, mine={"baseUrl": f"{server.url}/v1", "apiKey": "SOME_VARIABLE"})
        monkeypatch.setenv("SOME_VARIABLE", "from-models")
        await reply_of(ModelRegistry(home).default())
        monkeypatch.setenv("MINE_API_KEY", "from-$environment\n")
        await reply_of(ModelRegistry(home).default())
        save(home / "auth.json", {"mine": {"type": "api_key", "key": "!echo from-command"}})
        await reply_of(ModelRegistry(home).default())
        await reply_of(ModelRegistry(home, api_key="from-flag").default())
    sent = [request.headers["authorization"].removeprefix("Bearer from-") for request in server.requests]
    assert sent == ["models", "$environment", "command", "flag"]


async def test_a_key_goes_only_to_its_own_provider(home, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "key-of-openai")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "key-of-anthropic")
    monkeypatch.setenv("OPENAI_ORG_ID", "key-of-organisation")
    with ModelServer(lambda request: "ок", key="") as server:
        configure(home, a={"baseUrl": f"{server.url}/v1"}, b={"baseUrl": server.url, "api": "anthropic-messages"})
        registry = ModelRegistry(home, api_key="key-of-flag")
        registry.open("deepseek", None)
        for name in "ab":
            await reply_of(registry.open(name, "x")[0])
    assert ["key-of" in str(request.headers) for request in server.requests] == [False, False]


async def test_an_expired_token_is_asked_for_again(home):
    (home / "token").write_text(KEY, encoding="utf-8")
    with ModelServer(lambda request: "ок") as server:
        model = configure(home, mine={"baseUrl": f"{server.url}/v1", "apiKey": "!cat token"}).open("mine", "x")[0]
        await reply_of(model)
        server.key = "second-token-1"
        (home / "token").write_text(server.key, encoding="utf-8")
        await reply_of(model)
    assert (len(server.requests), server.rejected) == (2, ["bad key"])


@pytest.mark.parametrize(("key", "cause"), [("!exit 3", "command_failed"), ("sk-ключ", "not_ascii")])
async def test_an_unusable_key_is_explained(home, key, cause):
    with pytest.raises(UserError) as caught:
        await reply_of(configure(home, mine={**MINE, "apiKey": key}).default())
    assert caught.value.message.key == f"models.{cause}"


def test_secrets_are_masked_but_placeholders_are_not_and_commands_do_not_run(home):
    headers = {"X-Auth": "Bearer header-secret-1", "X-Title": "title-1", "X-Key": "!echo ran > ran.txt"}
    registry = configure(home, mine={**MINE, "apiKey": "ollama", "headers": headers, "proxy": "me:pa%24sword@host:1"})
    save(home / "auth.json", {"openai": {"key": "saved-secret-1"}, "gone": {"type": "oauth", "refresh": "refresh-123"}})
    registry.remember_secrets()
    assert mask("header-secret-1 saved-secret-1 refresh-123 pa$sword") == " ".join(["[secret]"] * 4)
    assert mask("ollama title-1") == "ollama title-1"
    assert not (home / "ran.txt").exists()
