"""``/diff`` and ``/undo``: what the last turn wrote, and taking it back."""

from pathlib import Path

from agent_profile.core.catalogue import phrase
from agent_profile.core.effects import READS
from agent_profile.host.checkpoints import Record, combined
from agent_profile.host.line_diff import unified_diff
from agent_profile.tools.capability import Result, capability
from agent_profile.tools.context import Context


@capability(command="diff", title=phrase("tools.diff"), section="session", effects=READS)
def diff(context: Context) -> Result:
    records = context.project.checkpoints.last_turn(context.origin.owner)
    changes, unsaved = combined(records), _unsaved(context, records)
    text = unified_diff(changes, context.project.root)
    data = {"files": [context.shown(change.path) for change in changes], "diff": text} | unsaved
    return (
        Result(text, data, format="diff") if changes else Result("" if unsaved else context.t("tools.no_changes"), data)
    )


# No model can call this and it restores only the user's own earlier bytes, so it works in every mode.
@capability(command="undo", title=phrase("tools.undo"), section="session", effects=READS, consent="apply")
async def undo(context: Context) -> Result:
    project = context.project
    records = project.checkpoints.last_turn(context.origin.owner)
    if not records:
        return Result(context.t("tools.no_changes"), {"files": []})
    reverse = [change.inverted() for change in combined(records)]
    unsaved = _unsaved(context, records)
    files = [context.shown(change.path) for change in reverse]
    preview = unified_diff(reverse, project.root)
    if context.dry_run:
        hint = context.t("tools.dry_cli" if context.caller == "cli" else "tools.dry")
        return Result(f"{preview}\n{hint}", {"files": files} | unsaved, format="diff")
    asks = context.dialogs.interactive and not context.confirmed
    if asks and not await context.dialogs.confirm(phrase("tools.undo_question"), detail=preview):
        return Result(context.t("tools.undo_declined"), {"files": []})
    project.checkpoints.undo(records)
    project.announce(reverse)
    return Result("\n".join([context.t("tools.undone"), *files]), {"files": files} | unsaved)


def _unsaved(context: Context, records: list[Record]) -> dict[str, list[str]]:
    """Tell of the files that a command changed and that have no copies."""
    names = sorted({context.shown(Path(path)) for record in records for path in record.unsaved})
    if not names:
        return {}
    context.remarks.append(phrase("shell.unsaved", files=", ".join(names)))
    return {"unsaved": names}
