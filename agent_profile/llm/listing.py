"""Asks a server which models it has. Answers take the shape of ``models.json`` entries."""

import contextlib
import re
from collections.abc import Awaitable, Callable
from typing import Any

from agent_profile.core.messages import Json
from agent_profile.llm.config import ModelConfig, Policy, merged
from agent_profile.llm.credentials import Access
from agent_profile.llm.failures import Failure
from agent_profile.llm.presets import MESSAGES
from agent_profile.llm.transport import fetch

Ask = Callable[..., Awaitable[Json]]

_PRICES = {
    "input": "prompt",
    "output": "completion",
    "cacheRead": "input_cache_read",
    "cacheWrite": "input_cache_write",
}
_WINDOW_FIELDS = ("context_length", "context_window", "max_model_len", "max_input_tokens")
_OUTPUT_CAP = 32_000  # A router reserves the price of the whole allowance before it answers.


async def list_models(model: ModelConfig, access: Access, policy: Policy, *, only: str = "") -> list[Json]:
    """``only`` names the one model whose details are wanted, where they take a request each."""
    root = model.base_url.removesuffix("/v1")

    async def ask(path: str, body: Json | None = None) -> Json:
        return await fetch(model, access, policy, root + path, body)

    try:
        match model.provider.listing:
            case "ollama":
                entries = await _ollama(ask, only)
            case "lmstudio":
                entries = await _lm_studio(ask)
            case "llama.cpp":
                entries = await _llama_cpp(ask)
            case _:
                versioned = model.api == MESSAGES or root != model.base_url
                entries = _compatible(await ask("/v1/models" if versioned else "/models"), model.provider.folder)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise Failure("not_an_api", repr(error)) from error
    return [merged(entry) for entry in entries if isinstance(entry["id"], str)]


def _size(value: Any) -> int | None:
    return value if type(value) is int and value > 0 else None


def _inputs(vision: object) -> list[str]:
    return ["text", "image"] if vision else ["text"]


def _compatible(page: Json, folder: str) -> list[Json]:
    entries: list[Json] = []
    for item in page["data"]:
        parameters = item.get("supported_parameters")
        if (
            (parameters and "tools" not in parameters)
            or item["id"].startswith(("emb://", "art://"))
            or item.get("type") == "embedder"
        ):
            continue
        modalities = (item.get("architecture") or {}).get("input_modalities")
        output = _size((item.get("top_provider") or {}).get("max_completion_tokens"))
        window = _size(next(filter(None, map(item.get, _WINDOW_FIELDS)), None))
        pricing = item.get("pricing") or {}
        entries.append(
            {
                "id": item["id"].removeprefix(f"gpt://{folder}/"),
                "contextWindow": window,
                "maxTokens": output and min(output, _OUTPUT_CAP, (window or output * 4) // 4),
                "reasoning": "reasoning" in parameters if parameters else None,
                "input": _inputs("image" in modalities) if modalities else None,
                "cost": {ours: max(0, float(pricing.get(theirs) or 0)) * 1e6 for ours, theirs in _PRICES.items()},
            }
        )
    return entries


async def _ollama(ask: Ask, only: str) -> list[Json]:
    running = {item["name"]: item.get("context_length") for item in (await ask("/api/ps")).get("models") or ()}
    entries: list[Json] = []
    for name in [item["name"] for item in (await ask("/api/tags"))["models"]]:
        # "qwen3" and "qwen3:latest" are one model; the entry takes the spelling that was asked for.
        entry: dict[str, Any] = {"id": only if name == f"{only}:latest" else name}
        if only in ("", entry["id"]):
            shown = await ask("/api/show", {"model": name})
            abilities = shown.get("capabilities") or ["completion"]
            if "completion" not in abilities:
                continue
            configured = re.search(r"num_ctx\s+(\d+)", shown.get("parameters") or "")
            entry["contextWindow"] = _size(running.get(name) or (configured and int(configured[1])))
            entry |= {"reasoning": "thinking" in abilities, "input": _inputs("vision" in abilities)}
        entries.append(entry)
    return entries


async def _lm_studio(ask: Ask) -> list[Json]:
    items = [item for item in (await ask("/api/v0/models"))["data"] if item.get("type") != "embeddings"]
    return [
        {
            "id": item["id"],
            "contextWindow": _size(item.get("loaded_context_length")),
            "input": _inputs(item.get("type") == "vlm"),
        }
        for item in sorted(items, key=lambda item: item.get("state") != "loaded")
    ]


async def _llama_cpp(ask: Ask) -> list[Json]:
    items = (await ask("/v1/models"))["data"]
    properties: Json = {}
    if len(items) == 1:  # With several the server is a router, and its own properties describe none of them.
        with contextlib.suppress(Failure):
            properties = await ask("/props")
    window = (properties.get("default_generation_settings") or {}).get("n_ctx")
    return [
        {
            "id": item["id"],
            "contextWindow": _size(window or (item.get("meta") or {}).get("n_ctx")),
            "reasoning": "enable_thinking" in properties.get("chat_template", ""),
            "input": _inputs((properties.get("modalities") or {}).get("vision")),
        }
        for item in items
    ]
