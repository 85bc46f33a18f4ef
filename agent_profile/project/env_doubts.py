"""Keys of ``.dev.env`` that do not do what their author meant: repeated ones, and nearly right ones."""

import re
from dataclasses import dataclass

from agent_profile.core.catalogue import Phrase, phrase
from agent_profile.core.similar_names import misspelt
from agent_profile.project.dev_env import DevEnv
from agent_profile.project.env_keys import KEYS

ROLE = "INFOBASE_ROLE"

_ROLE_ALIAS = re.compile(r"(?:1C|ONEC)?(?:IB|ИБ|INFOBASE|BASE)(?:ROL+E?S?|РОЛЬ)|(?:ROLE|РОЛЬ)(?:IB|ИБ|INFOBASE|БАЗЫ)")
_ABOUT_A_BASE = re.compile(r"ROL|РОЛЬ|BASE|БАЗ|(?<![A-Z])(?:IB|ИБ)(?![A-Z])")
_PRODUCTION = ("prod", "production", "прод", "рабочая")
_OTHER_PREFIX = {"IB": "INFOBASE", "INFOBASE": "IB"}


@dataclass(frozen=True)
class EnvDoubt:
    """``key`` is the one that was meant."""

    key: str
    message: Phrase


def env_doubts(env: DevEnv) -> list[EnvDoubt]:
    """A key that resembles none of ours may be another program's."""
    doubts = []
    for key, (first, *later) in env.lines.items():
        if later:
            doubts.append(
                EnvDoubt(key, phrase("host.repeated_key", path=env.path, line=later[0], key=key, first=first))
            )
        if meant := _meant(key, env.get(key)):
            doubts.append(EnvDoubt(meant, phrase("host.near_key", path=env.path, line=first, key=key, meant=meant)))
        if f"{ROLE}=" in env.get(key).upper():  # It was appended to a file with no final line break.
            doubts.append(EnvDoubt(ROLE, phrase("host.glued_key", path=env.path, line=first, key=key, meant=ROLE)))
    return doubts


def role_doubt(env: DevEnv) -> Phrase | None:
    """While there is one, the base may be a working one."""
    return next((doubt.message for doubt in env_doubts(env) if doubt.key == ROLE), None)


def _meant(key: str, value: str) -> str:
    if key in KEYS or key.startswith("REPOSITORY_PATH_"):
        return ""
    marks_production = value.strip().lower() in _PRODUCTION and _ABOUT_A_BASE.search(key)
    if marks_production or _ROLE_ALIAS.fullmatch(re.sub(r"[\W_]", "", key)):
        return ROLE
    prefix, _, rest = key.partition("_")
    renamed = f"{_OTHER_PREFIX.get(prefix)}_{rest}"
    return renamed if renamed in KEYS else misspelt(key, KEYS)
