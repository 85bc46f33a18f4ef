"""Which model a person means by ``provider/id[:thinking]``, an id, or a part of one."""

import difflib
import re
from collections.abc import Iterable, Mapping, Sequence

from agent_profile.core.catalogue import Text, phrase
from agent_profile.core.errors import UserError
from agent_profile.core.model import THINKING_LEVELS, ThinkingLevel
from agent_profile.llm.config import ANY_MODEL, ModelConfig, Provider

_SHOWN = 8


def find_provider(providers: Mapping[str, Provider], name: str) -> Provider:
    if found := _provider_named(providers, name):
        return found
    raise UserError(
        phrase("models.unknown_provider", name=name, hint=_hint(name, providers), known=", ".join(providers))
    )


def find_model(
    providers: Mapping[str, Provider], connected: Sequence[Provider], provider: str, text: str
) -> tuple[ModelConfig, ThinkingLevel | None]:
    name, _, suffix = text.rpartition(":")
    level = next((level for level in THINKING_LEVELS if name and level == suffix.lower()), None)
    scope = [find_provider(providers, provider)] if provider else connected
    models = [model for owner in scope for model in owner.models()]
    if level is None or _exact(models, text):  # An Ollama tag can look like a level.
        name, level = text, None
    prefix, slash, rest = name.partition("/")
    owner = _provider_named(providers, prefix) if slash else None
    if provider:
        return _within(scope[0], rest if owner is scope[0] and not _exact(models, name) else name), level
    # A router's ids begin with a vendor's name, and that vendor may be a provider too.
    if owner and (owner in connected or not _exact(models, name)):
        return _within(owner, rest), level
    everything = [model for owner in providers.values() for model in owner.models()]
    if found := _exact(models, name)[:1] or _partial(models, name) or _exact(everything, name):
        return _only(found, name), level
    if owner := _provider_named(providers, name):
        return _within(owner, ""), level
    if found := _partial(everything, name):
        return _only(found, name), level
    choices = [model.info.reference if slash else model.id for model in everything]
    raise UserError(phrase("models.unknown_model", name=name, hint=_hint(name, choices)))


def _within(provider: Provider, name: str) -> ModelConfig:
    models = provider.models()
    if not name:
        return models[0] if models else provider.model(ANY_MODEL)
    # "claude-sonnet-5" is a model of its own, not a short way to say "claude-sonnet-5-5".
    is_whole = name[-1].isdigit() and any(model.id.lower().startswith(name.lower()) for model in models)
    found = _exact(models, name) or _exact(models, f"{name}:latest") or ([] if is_whole else _partial(models, name))
    return _only(found, name) if found else provider.model(name)


def _exact(models: Sequence[ModelConfig], name: str) -> list[ModelConfig]:
    return [model for model in models if model.id.lower() == name.lower()]


def _partial(models: Sequence[ModelConfig], name: str) -> list[ModelConfig]:
    part = re.compile(rf"(?<![a-z0-9]){re.escape(name.lower())}(?![a-z])")
    return [model for model in models if part.search(model.id.lower())]


def _only(found: Sequence[ModelConfig], name: str) -> ModelConfig:
    # Of the built-in versions of one model, the newest is listed first.
    lines = {(model.provider.id, re.sub(r"[\d.-]+$", "", model.id)) for model in found}
    built_in = {entry["id"] for entry in found[0].provider.preset.get("models", ())}
    if len(lines) > 1 or (len(found) > 1 and any(model.id not in built_in for model in found)):
        choices = ", ".join(model.info.reference for model in found[:_SHOWN]) + (", …" if found[_SHOWN:] else "")
        raise UserError(phrase("models.ambiguous", name=name, choices=choices))
    return found[0]


def _provider_named(providers: Mapping[str, Provider], name: str) -> Provider | None:
    def folded(text: str) -> str:
        return re.sub(r"[\W_]", "", text.lower())

    return providers.get(name) or next((one for one in providers.values() if folded(one.id) == folded(name)), None)


def _hint(name: str, choices: Iterable[str]) -> Text:
    close = difflib.get_close_matches(name.lower(), list(choices), n=3)
    return phrase("models.did_you_mean", choices=", ".join(close)) if close else ""
