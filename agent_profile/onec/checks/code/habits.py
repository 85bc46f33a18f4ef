"""Warnings about code that runs but should not be written so."""

import re
from functools import lru_cache

from agent_profile.core.catalogue import phrase
from agent_profile.onec.checks.code.frame import Frame
from agent_profile.onec.checks.code.values import Type, Value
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


def secret_named(frame: Frame, key: str, value: Value | None) -> None:
    """A string is stored under a name such as ``Пароль``."""
    if value is None or value.literal is None or not _is_secret_name(key):
        return
    text = value.text or ""
    if _SECRET_VALUE.fullmatch(text) and not _SECRET_NAME.search(text.lower()):
        frame.report(value.literal.start, "secret-in-code", phrase("code.secret"))


def secret_text(frame: Frame, literal: tree.Literal) -> None:
    if _SECRET_MARKS.search(literal.text) and _SECRET_TEXT.search(literal.text):
        frame.report(literal.start, "secret-in-code", phrase("code.secret"))


def swallowed_exception(frame: Frame, statement: tree.Try) -> None:
    """A comment in the empty section is taken for the reason."""
    if all(type(one) is tree.Empty for one in statement.handler) and not re.search(
        "//|#", frame.module.text[statement.except_start : statement.closer_start]
    ):
        frame.report(statement.except_start, "swallowed-exception", phrase("code.swallowed_exception"))


def type_against_string(frame: Frame, operation: tree.Binary) -> None:
    match operation:
        case tree.Binary(
            operator="=" | "<>", left=tree.Call(key="типзнч" | "typeof"), right=tree.Literal(kind="string") as text
        ):
            frame.report(text.start, "type-compared-with-string", phrase("code.type_and_string", text=text.text[:80]))


def deprecated_call(frame: Frame, at: int, name: str, owner: Type, advice: str) -> None:
    if frame.routine.key not in frame.module.deprecated_keys:
        frame.report(at, "deprecated-method", phrase("code.deprecated", name=name, owner=str(owner), advice=advice))


class Transactions:
    """The platform's standard wants a transaction to begin, commit and roll back in one method."""

    CALLS = frozenset({"НачатьТранзакцию", "ЗафиксироватьТранзакцию", "ОтменитьТранзакцию"})

    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self.first: dict[str, int] = {}
        self.early_returns: list[int] = []

    def see(self, method: str, at: int) -> None:
        self.first.setdefault(method, at)
        self.frame.variables[self] = _BEGUN if method == "НачатьТранзакцию" else None

    def see_return(self, at: int) -> None:
        if self.frame.variables.get(self) is _BEGUN:
            self.early_returns.append(at)

    def finish(self) -> None:
        begin, commit = self.first.get("НачатьТранзакцию"), self.first.get("ЗафиксироватьТранзакцию")
        has_rollback = "ОтменитьТранзакцию" in self.first
        report = self.frame.module.report
        if begin is None:
            if commit is not None:
                report(commit, "unpaired-transaction", phrase("code.never_begun"))
        elif not has_rollback:
            message = phrase("code.never_committed") if commit is None else phrase("code.never_rolled_back")
            report(begin, "unpaired-transaction", message)
        else:
            for at in self.early_returns:
                report(at, "unpaired-transaction", phrase("code.return_in_transaction"))


_BEGUN = Value(())
