"""The one decision that every call passes: allow, warn, ask or deny. A pure function."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Literal, get_args

from agent_profile.core.catalogue import Text, phrase
from agent_profile.core.effects import Effects
from agent_profile.core.secret_files import is_secret, secret_named_in
from agent_profile.core.shell_risk import danger_of, only_reads

Mode = Literal["ask", "plan", "build"]
ApprovalLevel = Literal["off", "safe", "strict"]
TaskPath = Literal["auto", "docs-fix", "spec-authoring", "analytics", "quick-fix", "full-cycle"]
MODES: tuple[Mode, ...] = get_args(Mode)
APPROVAL_LEVELS: tuple[ApprovalLevel, ...] = get_args(ApprovalLevel)
TASK_PATHS: tuple[TaskPath, ...] = get_args(TaskPath)

PLANNING_FOLDERS = (".pi/1c/plans/", ".pi/1c/knowledge-drafts/", "openspec/")
_OWN_FOLDERS = (".pi/", ".agents/")
_PROSE = (".md", ".txt", ".rst", ".adoc")
_TEMPLATE = re.compile(r"(^|/)(ext/|template\.txt$)")  # Text that belongs to metadata, in Designer's and EDT's layout.


class Action(IntEnum):
    ALLOW = 0
    WARN = 1
    ASK = 2
    DENY = 3


@dataclass(frozen=True)
class Verdict:
    """An answer to a ``repeatable`` question may stand for the rest of the session."""

    action: Action
    reason: Text = ""
    repeatable: bool = True


ALLOW = Verdict(Action.ALLOW)
WriteRule = Callable[[Path], Verdict]


@dataclass(frozen=True)
class Role:
    name: str = ""
    writes: bool = True
    shell: bool = True


@dataclass(frozen=True)
class Policy:
    """``write_rules`` are the project's own limits, such as vendor locks. They can only tighten a verdict.

    ``open_folders`` lie outside the project and are read with no question. They are resolved, like every path here.
    """

    root: Path
    profile: Path
    mode: Mode = "ask"
    approval: ApprovalLevel = "off"
    task_path: TaskPath = "auto"
    role: Role = Role()
    write_rules: tuple[WriteRule, ...] = ()
    open_folders: tuple[Path, ...] = ()
    readable: tuple[Path, ...] | None = None  # If set, reading anywhere else is refused and not asked about.
    production_base: bool = False


def judge(effects: Effects, policy: Policy) -> Verdict:
    """The strictest verdict wins; among equals, one that must be asked every time."""
    return max(_verdicts(effects, policy), key=lambda found: (found.action, not found.repeatable), default=ALLOW)


def _verdicts(effects: Effects, policy: Policy) -> Iterator[Verdict]:
    for path in (*effects.reads, *effects.writes):
        if is_secret(path):
            yield _deny("secret", name=path.name)
    for path in effects.reads:
        yield _read(path, policy)
    if not effects.read_only:
        yield _ceiling(effects, policy)
        for path in effects.writes:
            yield from _write(path, policy)
        yield from _beyond_files(effects, policy)
    if policy.approval == "strict" and not effects.edits:
        yield Verdict(Action.ASK, phrase("gate.strict"))


def _read(path: Path, policy: Policy) -> Verdict:
    if policy.readable is not None:
        return ALLOW if any(map(path.is_relative_to, policy.readable)) else _deny("read_outside", path=path)
    if any(map(path.is_relative_to, (policy.root, *policy.open_folders))):
        return ALLOW
    return Verdict(Action.ASK, phrase("gate.read_outside_asks", path=path.as_posix()))


def _ceiling(effects: Effects, policy: Policy) -> Verdict:
    beyond_files = effects.shell or effects.outside or effects.infobase or effects.undeclared
    if policy.mode == "ask":
        return _deny("ask_mode")
    if not policy.role.writes or (effects.shell and not policy.role.shell):
        return _deny("role", role=policy.role.name)
    if policy.mode == "plan" and beyond_files:
        return _deny("plan_mode")
    if policy.task_path in ("analytics", "spec-authoring", "docs-fix") and beyond_files:
        return _deny("task_path", path=policy.task_path)
    return ALLOW


def _write(path: Path, policy: Policy) -> Iterator[Verdict]:
    inside = path.is_relative_to(policy.root)
    shown = path.relative_to(policy.root).as_posix() if inside else path.as_posix()
    folded = shown.lower()
    planning = inside and folded.startswith(PLANNING_FOLDERS)
    if policy.mode == "plan" and not planning:
        yield _deny("plan_mode")
    prose = folded.endswith(_PROSE) and not _TEMPLATE.search(folded)
    if not planning and (
        policy.task_path == "analytics" or (policy.task_path in ("spec-authoring", "docs-fix") and not prose)
    ):
        yield _deny("task_path", path=policy.task_path)
    for rule in policy.write_rules:
        yield rule(path)
    if path.is_relative_to(policy.profile) or (inside and folded.startswith(_OWN_FOLDERS) and not planning):
        yield Verdict(Action.ASK, phrase("gate.own_settings", path=shown), repeatable=False)
    elif not inside:
        yield Verdict(Action.ASK, phrase("gate.write_outside", path=shown), repeatable=False)
    elif ".git" in folded.split("/"):
        yield Verdict(Action.ASK, phrase("gate.git_folder", path=shown), repeatable=False)
    elif policy.approval != "off":
        yield Verdict(Action.ASK, phrase("gate.write"))


def _beyond_files(effects: Effects, policy: Policy) -> Iterator[Verdict]:
    if effects.infobase:
        yield _deny("production") if policy.production_base else Verdict(Action.ASK, phrase("gate.infobase"), False)
    if secret := secret_named_in(effects.shell):
        yield _deny("secret", name=secret)
    if policy.approval == "off":
        return
    if danger := danger_of(effects.shell):
        yield Verdict(Action.ASK, phrase(f"gate.danger_{danger}"), repeatable=False)
    elif effects.shell and not only_reads(effects.shell):
        yield Verdict(Action.ASK, phrase("gate.shell"))
    if effects.outside or effects.undeclared:
        yield Verdict(Action.ASK, phrase("gate.outside"))


def _deny(key: str, **values: object) -> Verdict:
    return Verdict(Action.DENY, phrase(f"gate.{key}", **values))
