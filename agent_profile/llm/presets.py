"""The providers that need only a key, in the shape of ``models.json``. Prices are US dollars per million tokens."""

from collections.abc import Mapping, Sequence

from agent_profile.core.messages import Json

CHAT, RESPONSES, MESSAGES = "openai-completions", "openai-responses", "anthropic-messages"
GIGACHAT = "gigachat"

_VISION = ["text", "image"]
_EFFORTS = {"off": None, "minimal": None, "xhigh": "xhigh", "max": "max"}


def _cost(*prices: float) -> Json:
    return dict(zip(("input", "output", "cacheRead", "cacheWrite"), prices, strict=True))


def _priced(prices: Mapping[str, Sequence[float]]) -> Json:
    """Families by the whole id, with or without a date after it."""
    return {rf"(?:{pattern})(-\d{{4}}[\d-]+)?$": {"cost": _cost(*amounts)} for pattern, amounts in prices.items()}


# A later line wins, so a version that is not named costs what the newest of its line does.
_CLAUDE_PRICES = {
    r"claude-sonnet-.+": (2, 10, 0.1, 2.5),
    r"claude-sonnet-5": (2, 10, 0.2, 2.5),
    r"claude-sonnet-4.*": (3, 15, 0.3, 3.75),
    r"claude-opus-.+": (4, 20, 0.2, 5),
    r"claude-opus-(5|4-[5-9])": (5, 25, 0.5, 6.25),
    r"claude-fable-.+": (8, 40, 0.2, 10),
    r"claude-fable-5": (10, 50, 1, 12.5),
    r"claude-fable-5-1": (10, 50, 0.25, 12.5),
    r"claude-haiku-.+": (0.1, 0.5, 0.01, 0.125),
    r"claude-haiku-4-5": (1, 5, 0.1, 1.25),
}
_GPT_PRICES = {
    r"gpt-[\d.]+-sol": (2, 10, 0.1, 2.5),
    r"gpt-[\d.]+-astra": (8, 40, 0.4, 10),
    r"gpt-[\d.]+-terra": (1, 5, 0.05, 1.25),
    r"gpt-[\d.]+-luna": (0.1, 0.5, 0.01, 0.125),
    r"gpt-6-sol": (2, 10, 0.2, 2.5),
    r"gpt-6-astra": (10, 50, 1, 12.5),
    r"gpt-5\.6-sol": (4, 20, 0.4, 5),
    r"gpt-5\.6-terra": (2, 12, 0.2, 2.5),
    r"gpt-5\.6-luna": (0.2, 1.2, 0.02, 0.25),
    r"gpt-5\.5": (5, 30, 0.5, 0),
    r"gpt-5\.4": (2.5, 15, 0.25, 0),
    r"gpt-5\.4-mini": (0.75, 4.5, 0.075, 0),
    r"gpt-5\.4-nano": (0.2, 1.25, 0.02, 0),
    r"gpt-5\.2|gpt-5\.3-codex": (1.75, 14, 0.175, 0),
    r"gpt-5\.1": (1.25, 10, 0.125, 0),
    r"gpt-4\.1": (2, 8, 0.5, 0),
    r"gpt-4\.1-mini": (0.4, 1.6, 0.1, 0),
    r"gpt-4o": (2.5, 10, 1.25, 0),
    r"gpt-4o-mini": (0.15, 0.6, 0.075, 0),
}

# "defaults" describe every model of a provider and "families" those whose id begins so, listed or not.
# The first model is the default.
# "keyPage" refuses a wrong key where the list of models is public.
# "listing" is how the server names its models; the local ones also say how much context they have loaded.
PRESETS: dict[str, Json] = {
    "deepseek": {
        "name": "DeepSeek",
        "baseUrl": "https://api.deepseek.com",
        "compat": {"thinkingFormat": "deepseek"},
        "defaults": {
            "reasoning": True,
            "contextWindow": 1_000_000,
            "maxTokens": 64_000,
            "thinkingLevelMap": {"minimal": None, "low": None, "medium": None, "max": "max"},
        },
        "models": [
            {
                "id": "deepseek-flash",
                "input": _VISION,
                "cost": _cost(0.3, 1.2, 0.006, 0),
                "thinkingLevelMap": {"low": "low"},
            },
            {"id": "deepseek-v4-pro", "cost": _cost(1.32, 3.96, 0.044, 0)},
        ],
    },
    "anthropic": {
        "name": "Anthropic",
        "baseUrl": "https://api.anthropic.com",
        "api": MESSAGES,
        "defaults": {"reasoning": True, "input": _VISION, "contextWindow": 200_000, "maxTokens": 64_000},
        "families": {
            r"claude-[a-z]+-[5-9]": {"thinkingLevelMap": _EFFORTS},
            r"claude-[a-z]+-([5-9]|4-[6-9]\b)": {"contextWindow": 1_000_000},
            **_priced(_CLAUDE_PRICES),
        },
        "models": [
            {"id": "claude-sonnet-5-6"},
            {"id": "claude-opus-5-6"},
            {"id": "claude-sonnet-5-5"},
            {"id": "claude-opus-5-5"},
            {"id": "claude-fable-5-2"},
            {
                "id": "claude-haiku-5-5",
                "cost": {"tiers": [{"inputTokensAbove": 100_000, **_cost(0.5, 2.5, 0.05, 0.625)}]},
                "thinkingLevelMap": {"off": "disabled"},
            },
        ],
    },
    "openai": {
        "name": "OpenAI",
        "baseUrl": "https://api.openai.com/v1",
        "api": RESPONSES,
        "compat": {"maxTokensField": "max_completion_tokens"},
        "defaults": {"input": _VISION},
        "families": {
            r"gpt-[5-9](?!.*chat)|o\d": {"reasoning": True, "thinkingLevelMap": {"minimal": None}},
            r"gpt-[5-9](?!.*chat)": {"contextWindow": 272_000, "maxTokens": 64_000},
            r"o\d": {"contextWindow": 200_000, "maxTokens": 64_000},
            r"gpt-4\.1": {"contextWindow": 1_047_576, "maxTokens": 32_768},
            **_priced(_GPT_PRICES),
        },
        "models": [
            {"id": "gpt-6.2-sol", "thinkingLevelMap": _EFFORTS},
            {"id": "gpt-6.3-astra", "thinkingLevelMap": _EFFORTS},
            {"id": "gpt-6.1-terra", "thinkingLevelMap": _EFFORTS | {"off": "none"}},
            {"id": "gpt-6-luna", "thinkingLevelMap": _EFFORTS | {"off": "none"}},
        ],
    },
    "openrouter": {
        "name": "OpenRouter",
        "baseUrl": "https://openrouter.ai/api/v1",
        "keyPage": "/key",
        "listing": "openai",
        "compat": {"thinkingFormat": "openrouter"},
        "defaults": {"reasoning": True},
        "models": [{"id": "deepseek/deepseek-v4-flash"}],
    },
    "routerai": {
        "name": "RouterAI",
        "baseUrl": "https://routerai.ru/api/v1",
        "currency": "RUB",
        "listing": "openai",
        "compat": {"thinkingFormat": "openrouter"},
        "defaults": {"reasoning": True},
    },
    "yandex": {
        "name": "Yandex AI Studio",
        "baseUrl": "https://ai.api.cloud.yandex.net/v1",
        "listing": "openai",
        "currency": "RUB",
        "defaults": {"contextWindow": 32_000},
        "families": {
            r"(gpt://[^/]+/)?(gpt-oss|deepseek|gemma-3)": {"contextWindow": 131_072},
            r"(gpt://[^/]+/)?qwen3": {"contextWindow": 262_144},
        },
        "models": [{"id": "yandexgpt/latest"}],
    },
    "gigachat": {
        "name": "GigaChat",
        "baseUrl": "https://api.giga.chat/v1",
        "api": GIGACHAT,
        "authUrl": "https://ngw.devices.sberbank.ru:9443/api/v2/oauth",
        "listing": "openai",
        "currency": "RUB",
        "defaults": {"thinkingLevelMap": {"minimal": None}},
        "models": [{"id": "GigaChat-2-Max"}],
    },
    "ollama": {
        "name": "Ollama",
        "baseUrl": "http://127.0.0.1:11434/v1",
        "listing": "ollama",
        "defaults": {"contextWindow": 32_768, "thinkingLevelMap": {"off": "none", "minimal": None}},
    },
    "lmstudio": {
        "name": "LM Studio",
        "baseUrl": "http://127.0.0.1:1234/v1",
        "listing": "lmstudio",
        "defaults": {"contextWindow": 32_768},
    },
    "llama.cpp": {
        "name": "llama.cpp",
        "baseUrl": "http://127.0.0.1:8080/v1",
        "listing": "llama.cpp",
        "compat": {"thinkingFormat": "qwen-chat-template"},
        "defaults": {"contextWindow": 32_768},
    },
}
