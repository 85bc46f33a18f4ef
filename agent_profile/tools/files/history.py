"""``git``: history for modes that have no shell. The model picks values, never options."""

import os
import re
from pathlib import PurePosixPath
from typing import Annotated, Literal

from agent_profile.core.errors import UserError
from agent_profile.core.secret_files import is_secret
from agent_profile.host.git import Git
from agent_profile.host.text import unix_lines
from agent_profile.tools.capability import Result, capability
from agent_profile.tools.context import Context
from agent_profile.tools.files.reading import reads_path

# No leading dash, which would be an option, and no colon, which would name a file past the gate.
_REVISION = re.compile(r"\w[\w./~^@{}-]*")
_NO_HELPERS = ("--no-ext-diff", "--no-textconv", "--no-color")


@capability(tool="git", effects=reads_path)
def git(
    context: Context,
    command: Literal["status", "diff", "log", "show", "blame", "branch"],
    ref: Annotated[str, "Commit or range"] = "",
    path: str = ".",
    limit: int = 20,
) -> Result:
    """Read-only git."""
    if ref and not _REVISION.fullmatch(ref):
        raise UserError("ref must be a commit, branch, tag or range such as HEAD~2..HEAD. Give a file as path.")
    repository = Git(context.project.root, context.stop_if_abandoned)
    if repository.top() is None:
        raise UserError("The project is not in a git repository.")
    revisions = [ref] if ref else []
    target = context.shown(context.path(path))
    scope = ["--", f":(literal){target}" if target != "." else "."]
    match command:
        case "status":
            arguments = ["--short", "--branch", *scope]
        case "branch":
            arguments = ["--list", "--all", "--no-color"]
        case "log":
            style = ["--date=short", "--format=%h %ad %an: %s", "--no-show-signature"]
            arguments = [f"--max-count={max(limit, 1)}", *style, *revisions, *(scope if target != "." else ["--"])]
        case "blame":
            arguments = ["--no-textconv", "--date=short", *revisions, "--", target]
        case "show":
            # The suffix keeps a blob's hash from standing in for the name of a secret file.
            commit = ref if ".." in ref else f"{ref or 'HEAD'}^{{commit}}"
            arguments = _patch(repository, command, ["--no-show-signature", commit, *scope])
        case "diff":
            base = revisions or (["HEAD"] if repository.commit() else [])
            arguments = _patch(repository, command, [*base, *scope])
    return Result(unix_lines(repository.run(command, *arguments)))


def _patch(repository: Git, command: str, selection: list[str]) -> list[str]:
    """The arguments for a patch that leaves out the secret files among those that differ."""
    every_parent = ["--format=", "-m"] if command == "show" else []
    names = repository.raw(command, "--name-only", "--no-renames", "--relative", "-z", *every_parent, *selection)
    closed = {name for name in os.fsdecode(names).split("\0") if is_secret(PurePosixPath(name))}
    return [
        *_NO_HELPERS,
        "--relative",
        "--patch-with-stat",
        *selection,
        *(f":(exclude,literal){name}" for name in closed),
    ]
