"""What git says about the sources: whose changes they hold, and commits made by the program."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from agent_profile.core.errors import UserError
from agent_profile.host.git import Git
from agent_profile.host.paths import relative
from agent_profile.onec.metadata import support
from agent_profile.onec.metadata.containers import Container
from agent_profile.project.delivery.fingerprint import is_dump_file


def belongs(path: Path, container: Container) -> bool:
    if path == container.descriptor:
        return True
    inside = path.is_relative_to(container.path)
    return inside and (container.is_external or is_dump_file(relative(path, container.path)))


def uncommitted(container: Container) -> list[Path] | None:
    """None where git has no commit of these sources to compare with."""
    git = Git(container.descriptor.parent)
    if not (git.commit() and git.paths("ls-tree", "--name-only", "HEAD", "--", container.descriptor.name)):
        return None
    return [path for path in git.changed() if belongs(path, container)]


def vendor_commit(container: Container) -> str:
    """The commit that last brought the support settings; empty if there is none."""
    return Git(container.path).run("log", "-1", "--format=%H", "--", str(support.settings_path(container)))


def import_commit(container: Container) -> str:
    """The commit that brought these sources in; empty if there is none."""
    git = Git(container.descriptor.parent)
    return git.commit() and git.run("log", "-1", "--format=%H", "--diff-filter=A", "--", container.descriptor.name)


def modules_changed_since_vendor(container: Container) -> list[Path]:
    """Modules edited after the commit that last brought the support settings, and with them the vendor's code.

    XML is left out: a dump by another platform version rewrites all of it.
    """
    git = Git(container.path)
    delivered = vendor_commit(container)
    if not delivered:
        return []
    changed = git.paths(
        "diff", "--numstat", "--ignore-cr-at-eol", "--no-renames", "--relative", delivered, "--", "*.bsl"
    )
    rows = (relative(row, container.path).split("\t", 2) for row in changed)
    return [container.path / name for added, removed, name in rows if (added, removed) != ("0", "0")]


def changed_since_import(container: Container) -> set[Path] | None:
    """The files that differ from the commit that brought these sources in; None if there is no such commit."""
    added = import_commit(container)
    return set(Git(container.path).changed(added)) if added else None


def deliveries(container: Container) -> set[str] | None:
    """The commits that brought others' code: the first of these sources, and each update from the vendor.

    None where git has no such commit or has only the end of the history.
    """
    git, root = Git(container.descriptor.parent), container.descriptor.name
    if not git.commit() or git.run("rev-parse", "--is-shallow-repository") == "true":
        return None

    def commits(*selection: str) -> set[str]:
        return set(git.run("log", "--format=%H", *selection).split())

    updates = commits("-G<Version[/>]", "--", root) & commits("--", str(support.settings_path(container)))
    return commits("--diff-filter=A", "--", root) | updates or None


def brings_vendor_update(container: Container, changed: Sequence[Path]) -> bool:
    """Allowing changes to an object rewrites the support settings too, but leaves the version."""
    if support.settings_path(container) not in changed or container.descriptor not in changed:
        return False
    return (known := deliveries(container)) is not None and vendor_commit(container) in known


def commits_of(path: Path) -> set[str]:
    return set(Git(path.parent).run("log", "--format=%H", "--", f":(literal){path.name}").split())


def as_author(git: Git) -> Sequence[str]:
    """Options that let a commit be made on a machine where nobody has told git their name."""
    try:
        git.run("var", "GIT_AUTHOR_IDENT")
        git.run("var", "GIT_COMMITTER_IDENT")
    except UserError:
        return ("-c", "user.name=pi-1c", "-c", "user.email=pi-1c@localhost")
    return ()


def commit_paths(git: Git, paths: Sequence[Path], message: str) -> None:
    """Only these paths, whatever else is staged."""
    with tempfile.TemporaryDirectory(prefix="pi-1c-", ignore_cleanup_errors=True) as folder:
        listing = Path(folder, "paths")  # A Windows command line holds only a few hundred.
        listing.write_bytes(os.fsencode("\0".join(f":(literal){relative(path, git.root)}" for path in paths)))
        names = (f"--pathspec-from-file={listing}", "--pathspec-file-nul")
        git.run("add", "--all", *names)
        git.run(*as_author(git), "commit", "--quiet", "--message", message, *names)
