"""What a shell command changed, put through what an edit goes through: the undo records, locks and team rules."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from agent_profile.core.catalogue import Text, phrase
from agent_profile.core.changes import FileChange
from agent_profile.core.effects import Effects
from agent_profile.core.errors import UserError
from agent_profile.core.gate import ALLOW, Action, Policy, Verdict, judge
from agent_profile.host.checkpoints import Origin
from agent_profile.host.paths import relative
from agent_profile.host.profile import home
from agent_profile.host.snapshot import Outcome
from agent_profile.project.policy import guards_of, vendor_lock
from agent_profile.project.project import Project

_NAMED = 10


@dataclass
class Settled:
    """``changes`` are those that stand. ``refused`` is true if others were put back."""

    changes: list[FileChange] = field(default_factory=list)
    remarks: list[Text] = field(default_factory=list)
    refused: bool = False


class CommandEffects:
    """Made before the command starts, so that it is judged by the team's rules as they were then.

    Unless it ``was_asked`` about, it may not do what an edit is always asked about: change the agent's own settings.
    """

    def __init__(self, project: Project, origin: Origin, *, was_asked: bool) -> None:
        self._project, self._origin, self._was_asked = project, origin, was_asked
        self._guards = guards_of(project)
        self._newest_record = project.checkpoints.newest

    def settle(self, outcome: Outcome, *, is_delivery: bool) -> Settled:
        """With ``is_delivery`` the files came from git or from the platform, so a locked one is only reported."""
        project, checkpoints = self._project, self._project.checkpoints
        # What another agent wrote meanwhile has a record of its own.
        written = checkpoints.written_since(self._newest_record)
        rebased = (replace(change, before=written.get(change.path, change.before)) for change in outcome.changes)
        changes = [change for change in rebased if change.before != change.after]
        settled = Settled(changes)
        if not changes and not outcome.unsaved:
            return settled
        checkpoints.record(
            changes, self._origin, unsaved=outcome.unsaved, new_folders=outcome.new_folders, modes=outcome.modes
        )
        objections = dict(self._objections(changes, outcome.unsaved))
        denied = {path for path, verdict in objections.items() if verdict.action is Action.DENY and not is_delivery}
        reverted = [change for change in changes if change.path in denied]
        if reverted:
            try:
                checkpoints.apply([change.inverted() for change in reverted], self._origin)
            except UserError as error:
                settled.remarks.append(error.message)
            else:
                settled.changes = [change for change in changes if change.path not in denied]
                settled.refused = True
                reasons = [objections.pop(change.path).reason for change in reverted]
                settled.remarks += [phrase("shell.put_back", count=len(reverted)), *reasons[:_NAMED]]
        if objections:
            reasons = [verdict.reason for verdict in objections.values()]
            settled.remarks += [phrase("shell.changed_guarded", count=len(reasons)), *reasons[:_NAMED]]
        if outcome.unsaved:
            settled.remarks.append(phrase("shell.unsaved", files=named(outcome.unsaved, project.root)))
        return settled

    def _objections(self, changes: list[FileChange], unsaved: list[Path]) -> Iterator[tuple[Path, Verdict]]:
        before = {change.path: change.before for change in changes}
        # An object's lock is in its descriptor, which the command may have deleted or rewritten.
        workspace = self._project.workspace.with_files(before)
        rules: list[Callable[[Path], Verdict]] = [lambda path: vendor_lock(self._project, path, workspace)]
        if not self._was_asked:
            rules.append(self._unasked_write)
        if guards := self._guards:
            guards.workspace = workspace
            rules.append(lambda path: guards.verdict(path, existed))

        def existed(path: Path) -> bool:
            return before[path] is not None if path in before else path.exists()

        for path in (*before, *unsaved):
            verdict = max((rule(path) for rule in rules), key=lambda found: found.action)
            if verdict.action is not Action.ALLOW:
                yield path, verdict

    def _unasked_write(self, path: Path) -> Verdict:
        verdict = judge(Effects(writes=(path,)), Policy(self._project.root, home(), "build", "off"))
        return Verdict(Action.DENY, verdict.reason) if verdict.action is Action.ASK else ALLOW


def named(paths: list[Path], root: Path) -> str:
    rest = [f"… +{len(paths) - _NAMED}"] if len(paths) > _NAMED else []
    return ", ".join([*(relative(path, root) for path in paths[:_NAMED]), *rest])
