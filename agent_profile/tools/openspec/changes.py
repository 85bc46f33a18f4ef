"""Setting OpenSpec up, and writing, validating and archiving a change."""

import contextlib
from typing import Annotated

from agent_profile.core.catalogue import phrase
from agent_profile.core.changes import FileChange
from agent_profile.core.effects import EDITS, READS
from agent_profile.core.errors import UserError
from agent_profile.host.checkpoints import content
from agent_profile.project.openspec.changes import FOLDER, SETUP_FILES, Change, find_change, open_changes
from agent_profile.project.openspec.proposals import Spec, files_of
from agent_profile.tools.capability import Group, Result, capability
from agent_profile.tools.context import Context

OPENSPEC = Group("openspec", "write, validate changes")


@capability(command="openspec-setup", title=phrase("openspec.setup"), section="project", effects=EDITS, consent="apply")
async def setup(context: Context) -> Result:
    await context.apply(_missing_setup(context))
    return Result(context.t("openspec.ready"), {"files": [context.shown(change.path) for change in context.changes]})


@capability(tool="openspec_propose", group=OPENSPEC, effects=EDITS)
async def propose(
    context: Context,
    name: Annotated[str, "kebab-case, Latin; so is each capability"],
    why: Annotated[str, "50-1000 characters"],
    what: list[str],
    specs: Annotated[list[Spec], "purpose (50+ characters) is for a new capability; MODIFIED repeats all scenarios"],
    tasks: list[str],
    design: Annotated[str, "Markdown: container, objects, decisions, risks"],
) -> Result:
    """Write or rewrite an OpenSpec change (proposal, design, tasks, spec deltas) and validate it."""
    folder = context.project.root / FOLDER / "changes" / name
    files: dict[str, str | None] = {**files_of(name, why, what, specs, tasks, design)}
    if Change(folder).tasks()[0]:
        raise UserError("Some tasks of this change are done already. Edit its files instead of rewriting it.")
    files = {path.relative_to(folder).as_posix(): None for path in folder.glob("specs/*/spec.md")} | files
    changes = [
        FileChange(folder / path, content(folder / path), (text and text.encode()) or None)
        for path, text in files.items()
    ]
    await context.apply([*_missing_setup(context), *changes])
    return _validated(context, [Change(folder)])


@capability(
    tool="openspec_validate",
    command="opsx-validate",
    title=phrase("openspec.validate"),
    section="project",
    group=OPENSPEC,
    effects=READS,
)
def validate(context: Context, name: str = "") -> Result:
    """Validate one OpenSpec change, or all open ones, and count its finished tasks."""
    root = context.project.root
    return _validated(context, [find_change(root, name)] if name else open_changes(root))


@capability(command="opsx-archive", title=phrase("openspec.archive"), section="project", effects=EDITS, consent="apply")
async def archive(context: Context, name: str = "") -> Result:
    change = find_change(context.project.root, name)
    done, total = change.tasks()
    if change.problems():
        return _validated(context, [change])
    unfinished = phrase("openspec.unfinished", name=change.name, left=total - done)
    if done < total and not (context.confirmed or context.dry_run or await context.dialogs.confirm(unfinished)):
        raise UserError(phrase("openspec.kept", name=change.name, left=total - done))
    await context.apply(change.archived())
    for folder in [] if context.dry_run else sorted(change.folder.glob("**/"), reverse=True):
        with contextlib.suppress(OSError):
            folder.rmdir()
    return Result(
        context.t("openspec.archived", name=change.name),
        {"files": [context.shown(item.path) for item in context.changes]},
    )


def _missing_setup(context: Context) -> list[FileChange]:
    paths = {context.project.root / FOLDER / name: text for name, text in SETUP_FILES.items()}
    return [
        FileChange(path, None, text.encode())
        for path, text in paths.items()
        if not (path if text else path.parent).exists()
    ]


def _validated(context: Context, changes: list[Change]) -> Result:
    lines, data = [], []
    for change in changes:
        problems = [context.say(problem) for problem in change.problems()]
        done, total = change.tasks()
        lines.append(
            context.t("openspec.invalid" if problems else "openspec.valid", name=change.name, done=done, total=total)
        )
        lines += [f"- {problem}" for problem in problems]
        data.append({"name": change.name, "problems": problems, "done": done, "total": total})
    return Result("\n".join(lines) or context.t("openspec.none"), data, ok=not any(item["problems"] for item in data))
