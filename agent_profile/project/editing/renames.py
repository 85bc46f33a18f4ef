"""A renaming in a project: under its vendor's locks, and as the first step of a draft."""

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import Refused
from agent_profile.core.gate import Action
from agent_profile.host.paths import relative
from agent_profile.onec.editing.renaming.addresses import find_target
from agent_profile.onec.editing.renaming.plan import Progress, Renaming, plan_renaming
from agent_profile.project.editing.editor import Editor
from agent_profile.project.policy import vendor_lock

_FILES_SHOWN = 20


def rename(editor: Editor, name: str, new_name: str, progress: Progress | None = None) -> Renaming:
    """The editor's draft must be empty. Afterwards the editor sees the sources with the new name."""
    target = find_target(editor.workspace, name)
    if target.is_described and target.holder and target.holder.name != new_name:
        editor.require_unlocked(target.holder)
    renaming = plan_renaming(editor.workspace, target, new_name, progress=progress)
    _refuse_locked(editor, renaming)
    editor.draft.take(renaming.changes)
    editor.draft.notes += renaming.notes
    editor.workspace = editor.workspace.with_changes(renaming.changes)
    editor.renaming = renaming
    return renaming


def _refuse_locked(editor: Editor, renaming: Renaming) -> None:
    project = editor.project
    present = (change.path for change in renaming.changes if change.before is not None)
    verdicts = {path: vendor_lock(project, path, editor.workspace) for path in present}
    if locked := [path for path, verdict in verdicts.items() if verdict.action is Action.DENY]:
        shown = [relative(path, project.root) for path in locked[:_FILES_SHOWN]] + ["…"] * (len(locked) > _FILES_SHOWN)
        reason = verdicts[locked[0]].reason
        raise Refused(phrase("rename.locked", count=len(locked), reason=reason, files="\n".join(shown)))
