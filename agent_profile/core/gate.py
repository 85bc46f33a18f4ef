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
from agent_profile.core.shell_reading import Place
from agent_profile.core.shell_risk import dangers_of
from agent_profile.core.shell_rules import ShellRule, rules_for, unpermitted
from agent_profile.core.shell_syntax import parts_of

Mode = Literal["ask", "plan", "build"]
ApprovalLevel = Literal["off", "shell", "safe", "strict"]
TaskPath = Literal["auto", "docs-fix", "spec-authoring", "analytics", "quick-fix", "full-cycle"]
MODES: tuple[Mode, ...] = get_args(Mode)
APPROVAL_LEVELS: tuple[ApprovalLevel, ...] = get_args(ApprovalLevel)
DEFAULT_APPROVAL: ApprovalLevel = "shell"
TASK_PATHS: tuple[TaskPath, ...] = get_args(TaskPath)

PLANNING_FOLDERS = (".pi/1c/plans/", ".pi/1c/knowledge-drafts/", "openspec/")
_OWN_FOLDERS = (".pi/", ".agents/")
_PROSE = (".md", ".txt", ".rst", ".adoc")
_TEMPLATE = re.compile(r"(^|/)(ext/|template\.txt$)")  # Text that belongs to metadata, in Designer's and EDT's layout.
_SOURCE = re.compile(r"\.(bsl|xml|feature|mdo|form|dcs|mxlx|rights)$|/ext/(template|help)[./]")


class Action(IntEnum):
    ALLOW = 0
    WARN = 1
    ASK = 2
    DENY = 3


@dataclass(frozen=True)
class Verdict:
    """An answer to a ``repeatable`` question may stand for the rest of the session.

    ``rules`` may be offered to the person: with them the call would not have asked.
    """

    action: Action
    reason: Text = ""
    repeatable: bool = True
    rules: tuple[ShellRule, ...] = ()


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
    approval: ApprovalLevel = DEFAULT_APPROVAL
    task_path: TaskPath = "auto"
    role: Role = Role()
    write_rules: tuple[WriteRule, ...] = ()
    open_folders: tuple[Path, ...] = ()
    readable: tuple[Path, ...] | None = None  # If set, reading anywhere else is refused and not asked about.
    production_base: bool = False
    free_sources: bool = False  # Edits of 1C sources and scenarios ask nothing, whatever the level.
    shell_rules: tuple[ShellRule, ...] = ()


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
    elif policy.approval in ("safe", "strict") and not (policy.free_sources and _SOURCE.search(folded)):
        yield Verdict(Action.ASK, phrase("gate.write"))


def _beyond_files(effects: Effects, policy: Policy) -> Iterator[Verdict]:
    if effects.infobase:
        yield _deny("production") if policy.production_base else Verdict(Action.ASK, phrase("gate.infobase"), False)
    if effects.shell:
        yield from _shell(effects, policy)
    if (effects.outside or effects.undeclared) and policy.approval in ("safe", "strict"):
        yield Verdict(Action.ASK, phrase("gate.outside"))


def _shell(effects: Effects, policy: Policy) -> Iterator[Verdict]:
    parts = parts_of(effects.shell, effects.dialect)
    unquoted = (word for part in parts for word in part.words)
    if secret := secret_named_in(" ".join([effects.shell, *unquoted])):
        yield _deny("secret", name=secret)
    dangers = dangers_of(effects.shell, effects.dialect, effects.disk)
    if "platform" in dangers and policy.production_base:
        yield _deny("production_shell")
    if "discard" in dangers:
        yield Verdict(Action.ASK, phrase("gate.danger_discard"), repeatable=False)
    if policy.approval == "off":
        return
    for danger in sorted(dangers):
        yield Verdict(Action.ASK, phrase(f"gate.danger_{danger}"), repeatable=False)
    has_rules = policy.approval == "shell"
    start = Place(policy.root, effects.dialect, effects.disk)
    if asking := unpermitted(parts, start, policy.shell_rules if has_rules else ()):
        yield Verdict(Action.ASK, phrase("gate.shell"), rules=rules_for(asking) if has_rules else ())


def _deny(key: str, **values: object) -> Verdict:
    return Verdict(Action.DENY, phrase(f"gate.{key}", **values))
