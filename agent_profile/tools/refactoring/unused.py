"""``unused``: methods, parameters, variables, form attributes and statements that could be deleted."""

from typing import Annotated

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.tools.capability import Result, capability
from agent_profile.tools.checks.named_paths import paths_of, reads_named, without_links_out
from agent_profile.tools.context import Context
from agent_profile.tools.refactoring.group import REFACTORING

_FILES_FOR_A_MODEL = 4000
_SHOWN_IN_A_SESSION = 200
_UNREAD_SHOWN = 5


@capability(tool="unused", command="unused", title=phrase("unused.title"), group=REFACTORING, effects=reads_named)
def unused(context: Context, paths: Annotated[list[str] | None, phrase("unused.help_paths")] = None) -> Result:
    """Find dead code in files, folders or objects (default: all): unused methods, parameters, variables, form
    attributes, and unreachable statements. Handlers, names in strings and public interfaces count as used."""
    from agent_profile.onec.checks.batch import source_files
    from agent_profile.onec.checks.unused.search import find_unused, is_searched

    def progress(done: int, total: int) -> None:
        context.stop_if_abandoned()
        if done % 100 == 0:
            context.progress(phrase("unused.title"), done, total)

    named = [path for typed in paths or () for path in paths_of(context, typed)] or [context.project.root]
    files = list(filter(is_searched, source_files(named)))
    if context.caller == "model":
        if len(files) > _FILES_FOR_A_MODEL:
            raise UserError(phrase("unused.too_many_files", count=len(files), limit=_FILES_FOR_A_MODEL))
        files = without_links_out(context, files, named)
    if not files:
        raise UserError(phrase("unused.no_sources"))
    report = find_unused(context.project.workspace, files, progress)
    shown = report.found if context.caller == "cli" else report.found[:_SHOWN_IN_A_SESSION]
    lines = [
        f"{context.shown(found.path)}:{found.line}: {context.t(f'unused.{found.kind}', name=found.name)}"
        for found in shown
    ]
    if len(shown) < len(report.found):
        lines.append(context.t("unused.more", count=len(report.found) - len(shown)))
    lines.append(context.t("unused.summary", files=len(files), count=len(report.found)))
    if report.unread:
        names = ", ".join(map(context.shown, report.unread[:_UNREAD_SHOWN]))
        context.remarks.append(phrase("unused.unread", count=len(report.unread), files=names))
    data = [
        {"path": context.shown(found.path), "line": found.line, "kind": found.kind, "name": found.name}
        for found in report.found
    ]
    return Result("\n".join(lines), data)
