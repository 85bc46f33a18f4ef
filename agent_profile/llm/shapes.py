"""Checks the shape of the JSON that people write about models, naming the first field that is wrong."""

from pathlib import Path
from typing import Any

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.core.messages import Json
from agent_profile.host.typed_json import read_typed

# A dict lists known fields ("*" is any other, "!" marks a required one), a list holds items, a tuple is a choice.
# ``int`` is a whole number above zero and ``float`` any number from zero up.
_PRICES = dict.fromkeys(("input", "output", "cacheRead", "cacheWrite"), float)
_SHARED = {
    "baseUrl": str,
    "api": str,
    "headers": {"*": str},
    "compat": {"thinkingFormat": str, "maxTokensField": str},
}
_MODEL = {
    **_SHARED,
    "reasoning": bool,
    "input": [str],
    "contextWindow": int,
    "maxTokens": int,
    "cost": {**_PRICES, "tiers": [{**_PRICES, "!inputTokensAbove": float}]},
    "thinkingLevelMap": {"*": str},
    "samplingParams": {},
}
_PROVIDER = {
    **_SHARED,
    **dict.fromkeys(("name", "apiKey", "caBundle", "folder", "listing", "currency", "authUrl", "scope"), str),
    "proxy": (str, bool),
    "authHeader": bool,
    "defaults": _MODEL,
    "models": [{**_MODEL, "!id": str}],
    "modelOverrides": {"*": _MODEL},
}
MODELS = {"providers": {"*": _PROVIDER}}
AUTH = {"*": {"key": str}}
LISTED = {"models": [{**_MODEL, "!id": str}]}
SETTINGS = {
    "retry": {"enabled": bool, "maxRetries": float, "baseDelayMs": float},
    "httpProxy": str,
    "httpIdleTimeoutMs": (float, str),
}

_NAMES = {str: '"…"', bool: "true/false", int: "1, 2, 3…", float: "0, 0.5, 1…"}


def read_checked(path: Path, shape: Json) -> Json:
    value = read_typed(path)
    _check(value, shape, path, "")
    return value


def _check(value: Any, shape: Any, path: Path, where: str) -> None:
    choices = shape if isinstance(shape, tuple) else (shape,)
    if not any(_fits(value, choice) for choice in choices):
        expected = " | ".join(
            _NAMES[choice] if isinstance(choice, type) else "[…]" if isinstance(choice, list) else "{…}"
            for choice in choices
        )
        raise UserError(phrase("models.bad_field", path=path, field=where.lstrip("."), expected=expected))
    if isinstance(shape, list):
        for number, item in enumerate(value):
            _check(item, shape[0], path, f"{where}[{number}]")
    elif isinstance(shape, dict):
        for name in (name[1:] for name in shape if name.startswith("!")):
            _check(value.get(name), shape[f"!{name}"], path, f"{where}.{name}")
        for name, item in value.items():
            if item is not None and (inner := shape.get(name, shape.get("*"))) is not None:
                _check(item, inner, path, f"{where}.{name}")


def _fits(value: Any, shape: Any) -> bool:
    if shape is int:
        return type(value) is int and value > 0
    if shape is float:
        return type(value) in (int, float) and 0 <= value < float("inf")
    return isinstance(value, shape if isinstance(shape, type) else type(shape))
