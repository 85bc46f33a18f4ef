"""Providers and their models: presets, then what a server listed, then ``models.json``, each over the last."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.core.messages import Json, Usage
from agent_profile.core.model import THINKING_LEVELS, ModelInfo, ThinkingLevel
from agent_profile.llm.presets import CHAT, GIGACHAT, MESSAGES, PRESETS, RESPONSES
from agent_profile.llm.shapes import MODELS, SETTINGS, read_checked

LOCAL_SERVERS = ("ollama", "lmstudio", "llama.cpp")
ANY_MODEL = "default"  # whichever model the server lists first

_GOOGLE = "google-generative-ai"
_USUAL_PORTS = {"11434": "ollama", "1234": "lmstudio"}
_PER_MODEL = ("baseUrl", "api", "headers", "compat")


@dataclass(frozen=True)
class Policy:
    """How patiently and by which route requests are sent. Times are seconds.

    ``busy_retries`` are for a server that answers but cannot serve now. They outlast a limit per minute.
    """

    retries: int = 3
    busy_retries: int = 8
    base_delay: float = 1.0
    idle_timeout: float | None = 300.0
    proxy: str = ""

    @classmethod
    def read(cls, home: Path) -> "Policy":
        settings = merged(read_checked(home / "settings.json", SETTINGS))
        retry, idle = settings.get("retry", {}), settings.get("httpIdleTimeoutMs", 300_000)
        chosen = retry.get("maxRetries") if retry.get("enabled", True) else 0
        return cls(
            retries=cls.retries if chosen is None else int(chosen),
            busy_retries=cls.busy_retries if chosen is None else int(chosen),
            base_delay=retry.get("baseDelayMs", cls.base_delay * 1000) / 1000,
            idle_timeout=None if isinstance(idle, str) or not idle else idle / 1000,
            proxy=settings.get("httpProxy", ""),
        )


@dataclass(frozen=True)
class Provider:
    """``own`` is the user's entry, if there is one. ``listed`` is what the server said of its models."""

    id: str
    own: Json | None = None
    listed: Sequence[Json] = ()

    @property
    def preset(self) -> Json:
        return {} if _is_adapter(self.id, self.own or {}) else PRESETS.get(self.id, {})

    @property
    def fields(self) -> Json:
        address = os.environ.get(self.variable("BASE_URL")) if self.preset else None
        return merged({"name": self.id, "api": CHAT}, self.preset, {"baseUrl": address or None}, self.own or {})

    @property
    def name(self) -> str:
        return str(self.fields["name"])

    @property
    def listing(self) -> str:
        port = re.search(r":(\d+)", self.fields.get("baseUrl", ""))
        return str(self.fields.get("listing") or _USUAL_PORTS.get(port[1] if port else "", ""))

    @property
    def local(self) -> bool:
        return self.listing in LOCAL_SERVERS

    @property
    def lists_models(self) -> bool:
        """Whether its models are those that the server names, and not a list written beforehand."""
        return bool(self.listing or not (self.preset or self.fields.get("models")))

    @property
    def server(self) -> str:
        """The address without a password that it may hold."""
        return re.sub(r"//[^/]*@", "//", self.fields.get("baseUrl", ""))

    @property
    def needs_key(self) -> bool:
        """A user's own provider needs a key only if its entry says where to find one."""
        return bool(self.preset and not self.local) or bool(self.fields.get("apiKey"))

    @property
    def folder(self) -> str:
        """The Yandex Cloud folder, which is a part of every model's address there."""
        inherited = os.environ.get("YANDEX_FOLDER_ID", "") if self.id == "yandex" else ""
        return str(self.fields.get("folder") or inherited).strip()

    def variable(self, suffix: str) -> str:
        return f"{re.sub(r'[^A-Z0-9]', '', self.id.upper())}_{suffix}"

    def models(self) -> list["ModelConfig"]:
        fields = self.fields
        base = merged({name: fields.get(name) for name in _PER_MODEL}, fields.get("defaults", {}))
        own, shipped = (self.own or {}).get("models") or [], self.preset.get("models", [])
        layers: dict[str, list[Json]] = {entry["id"]: [] for entry in (*own, *shipped, *self.listed)}
        for pattern, family in self.preset.get("families", {}).items():
            for name in filter(re.compile(pattern).match, layers):
                layers[name].append(family)
        for entry in (*shipped, *self.listed, *own):
            layers[entry["id"]].append(entry)
        overrides = fields.get("modelOverrides", {})
        return [
            ModelConfig(self, name, merged(base, *entries, overrides.get(name, {}))) for name, entries in layers.items()
        ]

    def model(self, name: str) -> "ModelConfig":
        """Any model, listed or not."""
        widened = replace(self, listed=[*self.listed, {"id": name}])
        return replace(next(model for model in widened.models() if model.id == name), provider=self)


@dataclass(frozen=True)
class ModelConfig:
    provider: Provider
    id: str
    fields: Json

    @property
    def info(self) -> ModelInfo:
        window = self.fields.get("contextWindow", 128_000)
        window = min(window, self.loaded_window or window)
        return ModelInfo(
            self.provider.id,
            self.id,
            context_window=window,
            max_tokens=min(self.fields.get("maxTokens", min(16_384, window // 4)), window),
            reasoning=self.fields.get("reasoning", False),
            images="image" in self.fields.get("input", ()),
            window_is_guessed=self.provider.local and not self.loaded_window,
        )

    @property
    def loaded_window(self) -> int | None:
        """The context that a local server really runs this model with."""
        if not self.provider.local:
            return None
        return next((entry.get("contextWindow") for entry in self.provider.listed if entry["id"] == self.id), None)

    def validate(self) -> None:
        """Checked when a model is used, so that one bad entry does not take the others with it."""
        api, known = self.fields["api"], (CHAT, RESPONSES, MESSAGES, GIGACHAT, _GOOGLE)
        if api not in known:
            raise UserError(phrase("models.unknown_api", provider=self.provider.id, api=api, known=", ".join(known)))
        if not is_url(self.fields.get("baseUrl", "").strip(), ("http", "https")):
            raise UserError(phrase("models.bad_url", provider=self.provider.id))

    @property
    def api(self) -> str:
        return CHAT if self.fields["api"] == _GOOGLE else str(self.fields["api"])

    @property
    def base_url(self) -> str:
        """The address without the endpoint, which people often paste along with it."""
        url = str(self.fields.get("baseUrl", "")).strip().rstrip("/")
        url = re.sub(r"/(chat/completions|responses|messages)$", "", url)
        if self.fields["api"] == _GOOGLE:
            return url.removesuffix("/openai") + "/openai"
        if self.api == MESSAGES:
            return url.removesuffix("/v1")
        return url + "/v1" if self.provider.local and not urlsplit(url).path else url

    @property
    def wire_id(self) -> str:
        folder = self.provider.folder
        return f"gpt://{folder}/{self.id}" if folder and "://" not in self.id else self.id

    @property
    def compat(self) -> Json:
        return dict(self.fields.get("compat", {}))

    @property
    def thinking_levels(self) -> list[ThinkingLevel]:
        if not self.fields.get("reasoning"):
            return ["off"]
        named = {"xhigh": None, "max": None, **self.fields.get("thinkingLevelMap", {})}
        return [level for level in THINKING_LEVELS if named.get(level, level)] or ["off"]

    def nearest_level(self, wanted: ThinkingLevel) -> ThinkingLevel:
        levels = self.thinking_levels
        return next(
            (level for level in THINKING_LEVELS[THINKING_LEVELS.index(wanted) :] if level in levels), levels[-1]
        )

    def effort(self, level: ThinkingLevel) -> str | None:
        """The provider's word for a level. There is none for "off" unless the model's entry gives one."""
        if not self.fields.get("reasoning"):
            return None
        return self.fields.get("thinkingLevelMap", {}).get(level) or (None if level == "off" else level)

    def priced(self, usage: Usage) -> Usage:
        """A router's own figure wins over the price list."""
        usage = usage if usage.cost else replace(usage, cost=self._listed_price(usage))
        return usage.in_roubles() if self.provider.fields.get("currency", "").upper() == "RUB" else usage

    def _listed_price(self, usage: Usage) -> float:
        prices = self.fields.get("cost", {})
        for tier in sorted(prices.get("tiers", ()), key=lambda tier: tier["inputTokensAbove"]):
            if usage.tokens - usage.output > tier["inputTokensAbove"]:
                prices = merged(prices, tier)
        counts = {
            "input": usage.input,
            "output": usage.output,
            "cacheRead": usage.cache_read,
            "cacheWrite": usage.cache_write,
        }
        return float(sum(count * prices.get(name, 0) for name, count in counts.items()) / 1e6)


def _is_adapter(name: str, entry: Json) -> bool:
    """Whether an entry named after GigaChat is an OpenAI-compatible server in front of it, such as gpt2giga."""
    address = entry.get("baseUrl")
    is_elsewhere = bool(address) and not re.search(r"\.(giga\.chat|sberbank\.ru)\b", str(address))
    return name.lower() == "gigachat" and is_elsewhere and entry.get("api") != GIGACHAT and "authUrl" not in entry


def is_url(text: str, schemes: Sequence[str]) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in schemes and bool(parts.hostname) and parts.port != 0 and not re.search(r"\s", text)
    except ValueError:
        return False


def merged(*layers: Json) -> dict[str, Any]:
    """Later layers win, objects merge. Null means unset, except in the level map, where it rules a level out."""
    result: dict[str, Any] = {}
    for layer in layers:
        for name, value in layer.items():
            if isinstance(value, dict):
                earlier = result[name] if isinstance(result.get(name), dict) else {}
                result[name] = earlier | value if name == "thinkingLevelMap" else merged(earlier, value)
            elif value is not None:
                result[name] = value
    return result


def read_providers(files: Sequence[Path]) -> dict[str, Provider]:
    """The user's providers first, then the presets that they did not mention."""
    entries: dict[str, Json | None] = {}
    for file in files:
        for name, entry in merged(read_checked(file, MODELS)).get("providers", {}).items():
            key = name.lower() if name.lower() in PRESETS and not _is_adapter(name, entry) else name
            earlier = entries.get(key) or {}
            combined = merged(earlier, entry)
            combined["models"] = [*earlier.get("models", ()), *entry.get("models", ())]
            if entry.get("caBundle"):
                combined["caBundle"] = str(file.parent / os.path.expanduser(entry["caBundle"]))
            entries[key] = combined
    return {name: Provider(name, entries.get(name)) for name in (*entries, *PRESETS)}
