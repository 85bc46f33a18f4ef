"""How a session is started, and the switches that it then keeps in its log."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeVar

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.core.gate import APPROVAL_LEVELS, DEFAULT_APPROVAL, MODES, TASK_PATHS, ApprovalLevel, Mode, TaskPath
from agent_profile.core.messages import Json
from agent_profile.core.model import ThinkingLevel

Frontend = Literal["tui", "print", "rpc", "acp", "http", "mcp", "eval"]
Word = TypeVar("Word", bound=str)

STATE_RECORD = "pi-1c-mode-state"


@dataclass(frozen=True)
class Options:
    """None leaves a value to the resumed session, and then to the settings."""

    frontend: Frontend = "print"
    provider: str | None = None
    model: str | None = None
    api_key: str = ""
    thinking: ThinkingLevel | None = None
    tools: frozenset[str] | None = None
    plain: bool = False  # No features and no checks after edits: a general agent, to compare with.
    saved: bool = True
    resume: Path | None = None
    session_folder: Path | None = None
    mode: Mode | None = None
    approval: ApprovalLevel | None = None
    anon: int | None = None
    system_prompt: str = ""
    append_system_prompt: str = ""
    mcp_servers: Json = field(default_factory=dict)  # An editor's own, by name, in the shape of mcp.json.


@dataclass(frozen=True)
class State:
    mode: Mode = "ask"
    approval: ApprovalLevel = DEFAULT_APPROVAL
    task_path: TaskPath = "auto"
    anon: int = 0

    def dump(self) -> Json:
        state = {"mode": self.mode, "approveLevel": self.approval, "taskmode": self.task_path, "anonLevel": self.anon}
        return {"state": state, "defaultLevel": DEFAULT_APPROVAL}

    @classmethod
    def load(cls, record: Json) -> "State":
        state = record["state"] if isinstance(record.get("state"), dict) else {}
        approval = state.get("approveLevel")
        if approval in (0, 1, 2):
            approval = ("off", "safe", "strict")[approval]
        if approval == "off" and "defaultLevel" not in record:  # Stored while "off" was the default, not a choice.
            approval = DEFAULT_APPROVAL
        return cls(
            state["mode"] if state.get("mode") in MODES else "ask",
            approval if approval in APPROVAL_LEVELS else DEFAULT_APPROVAL,
            state["taskmode"] if state.get("taskmode") in TASK_PATHS else "auto",
            state["anonLevel"] if state.get("anonLevel") in (1, 2, 3) else 0,
        )


def one_of(name: str, typed: str, allowed: Sequence[Word]) -> Word:
    for word in allowed:
        if word == typed.strip().lower():
            return word
    raise UserError(phrase("app.one_of", name=name, value=typed, allowed=", ".join(allowed)))


def anon_level(typed: str) -> int:
    levels = {"off": 0, "0": 0, "1": 1, "2": 2, "on": 2, "3": 3}
    return levels[one_of("anon", typed, list(levels))]


def number_from_environment(variable: str, default: int) -> int:
    typed = os.environ.get(variable, "").strip() or str(default)
    if not typed.isdecimal() or int(typed) < 1:
        raise UserError(phrase("app.one_of", name=variable, value=typed, allowed="1, 2, 3…"))
    return int(typed)
