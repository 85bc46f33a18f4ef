"""The token that every caller must present, refused if it could be guessed."""

import os
import re
import secrets
from itertools import pairwise

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError

SHORTEST = 16

_FEWEST_DIFFERENT = 6
_REPEATED = re.compile(r"(.{1,16}?)\1+.{0,3}")
_STOCK = re.compile(r"password|пароль|change.?me|qwerty|asdfgh|йцукен|long.random.string", re.IGNORECASE)


def required_token() -> str:
    token = os.environ.get("PI_1C_SERVE_TOKEN", "").strip()
    if not token:
        raise UserError(phrase("servers.no_token"))
    if is_weak(token):
        raise UserError(phrase("servers.weak_token", shortest=SHORTEST, example=secrets.token_urlsafe(24)))
    return token


def is_weak(token: str) -> bool:
    """Stock words add no length, and neither does a text that mostly repeats or counts, as ``1234…`` does."""
    own = _STOCK.sub("", token)
    in_order = sum(abs(ord(first) - ord(second)) <= 1 for first, second in pairwise(own))
    return (
        len(own) < SHORTEST
        or len(set(own)) < _FEWEST_DIFFERENT
        or in_order > len(own) * 2 / 3
        or bool(_REPEATED.fullmatch(own))
    )
