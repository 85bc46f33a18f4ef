"""Keys and headers: where they come from, and turning ``$NAME`` and ``!command`` into values."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.core.messages import Json
from agent_profile.host import secrets
from agent_profile.llm.config import ModelConfig, Provider

_COMMAND_SECONDS = 30
_REFERENCE = re.compile(r"\$(?:([$!])|\{(\w+)\}|([A-Za-z_]\w*))", re.ASCII)
_KEY_VARIABLE = re.compile(r"[A-Z][A-Z0-9_]*_(KEY|TOKEN)")


@dataclass(frozen=True)
class Key:
    """``text`` is as it was written; ``origin`` is the flag, file or variable that holds it."""

    text: str = field(repr=False)
    origin: str

    @property
    def is_command(self) -> bool:
        return self.text.startswith("!")


@dataclass(frozen=True)
class Access:
    key: str = field(repr=False)
    headers: Mapping[str, str] = field(repr=False)


def literal(value: str) -> str:
    """``value`` written so that it is taken as it is."""
    return re.sub(r"\$|^!", r"$\g<0>", value.strip())


def keys_of(provider: Provider, auth: Json, flag: str = "") -> list[Key]:
    """Every key that is there for a provider, the one to use first."""
    variable = provider.variable("API_KEY")
    candidates = [
        Key(literal(flag), "--api-key"),
        Key((auth.get(provider.id) or {}).get("key") or "", "auth.json"),
        Key(literal(os.environ.get(variable, "")), variable),
        Key(provider.fields.get("apiKey", ""), "models.json"),
    ]
    return [key for key in candidates if key.is_command or expand(key.text)]


def expand(text: str) -> str | None:
    """The value of anything but a command; None if it names a variable that is not set."""
    text = text.strip()
    if text.isupper() and (text in os.environ or _KEY_VARIABLE.fullmatch(text)):
        return os.environ.get(text, "").strip() or None
    try:
        return _REFERENCE.sub(lambda match: match[1] or os.environ[match[2] or match[3]], text).strip()
    except KeyError:
        return None


def is_secret_header(name: str) -> bool:
    return secrets.is_secret_name(name.replace("-", "_")) or "auth" in name.lower() or name.lower() == "cookie"


def remember(value: str) -> None:
    """Mask a credential, also without its scheme. A short plain word such as "ollama" is only a placeholder."""
    credential = re.sub(r"^(Bearer|Basic|Api-Key)\s+", "", value, flags=re.IGNORECASE)
    if not re.fullmatch(r"[A-Za-z][A-Za-z.-]{0,11}", credential):
        secrets.remember(credential)


async def unlock(model: ModelConfig, key: Key | None, home: Path) -> Access:
    provider = model.provider
    headers = {"OpenAI-Project": literal(provider.folder)} if provider.folder else {}
    for name, text in (headers | model.fields.get("headers", {})).items():
        if not re.fullmatch(r"[\w-]+", name, re.ASCII):
            raise UserError(phrase("models.not_ascii", provider=provider.id, origin=name))
        headers[name] = await _resolve(text, provider, name, home)
        if is_secret_header(name) or text.startswith("!"):
            remember(headers[name])
    value = await _resolve(key.text, provider, key.origin, home) if key else ""
    remember(value)
    if value and provider.fields.get("authHeader"):
        headers["Authorization"] = f"Bearer {value}"
    return Access(value, headers)


async def _resolve(text: str, provider: Provider, origin: str, home: Path) -> str:
    value = await _output_of(text[1:], provider, origin, home) if text.startswith("!") else expand(text)
    if value is None:
        raise UserError(phrase("models.unset_variable", provider=provider.id, origin=origin))
    if not (value.isascii() and value.isprintable()):
        raise UserError(phrase("models.not_ascii", provider=provider.id, origin=origin))
    return value


async def _output_of(command: str, provider: Provider, origin: str, home: Path) -> str:
    from agent_profile.host.processes import run
    from agent_profile.host.shell import default_shell

    # The whole environment: a password manager needs its own session token.
    with default_shell().launch(command) as launch:
        done = await run(launch.command, cwd=home, timeout=_COMMAND_SECONDS, env={**os.environ, **launch.env})
    lines = done.output.strip().splitlines()
    if done.code or not lines:
        raise UserError(phrase("models.command_failed", provider=provider.id, origin=origin, code=done.code))
    return lines[-1].strip()  # Warnings come first.
