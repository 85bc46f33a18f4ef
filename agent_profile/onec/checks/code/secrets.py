"""Passwords and tokens written in code."""

import re
from functools import lru_cache

from agent_profile.core.catalogue import phrase
from agent_profile.onec.checks.code.reporting import MethodReport
from agent_profile.onec.semantic.bsl.values import Value
from agent_profile.onec.syntax.bsl import tree

_SECRET_NAME = re.compile(
    r"(?:^пароль(?:пользователя|доступа|сервера|администратора)?|пароль|password|pwd|токен(?:доступа|бота|api)?|token"
    r"|секрет|secret(?:key)?|секретныйключ|api[_-]?key|ключapi|apiключ)$"
)
_SECRET_VALUE = re.compile(r"(?=.*[0-9A-Za-z])[^\s%*<>\[\]{}]{4,}")
_SECRET_TEXT = re.compile(
    r"\b(?:Bearer|Basic) (?=[A-Za-z_.=+/-]*\d)[\w.=+/-]{16,}|\bsk-[\w-]{20,}|\bgh[po]_\w{30,}|\d{8,10}:AA[\w-]{30,}"
    r"|://[\w.-]{1,64}:(?=[^\s@/]{0,64}\d)[\w!#$^.-]{4,64}@|PRIVATE KEY-----\s*\|\s*\w{20}",
    re.ASCII,
)
_SECRET_MARKS = re.compile("Bearer |Basic |sk-|gh[po]_|:AA|@|PRIVATE KEY")


@lru_cache(maxsize=4096)
def _is_secret_name(key: str) -> bool:
    return bool(_SECRET_NAME.search(key))


def stored(check: MethodReport, key: str, value: Value | None) -> None:
    """A string is stored under a name such as ``Пароль``."""
    if value is None or value.literal is None or not _is_secret_name(key):
        return
    text = value.text or ""
    if _SECRET_VALUE.fullmatch(text) and not _SECRET_NAME.search(text.lower()):
        check.report(value.literal.start, "secret-in-code", phrase("code.secret"))


def in_text(check: MethodReport, literal: tree.Literal) -> None:
    if _SECRET_MARKS.search(literal.text) and _SECRET_TEXT.search(literal.text):
        check.report(literal.start, "secret-in-code", phrase("code.secret"))
