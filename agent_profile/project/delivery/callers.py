"""What the changes on their way into a base break in files that did not change."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from agent_profile.core.catalogue import phrase
from agent_profile.core.changes import FileChange
from agent_profile.host.git import Git
from agent_profile.host.paths import fold, relative
from agent_profile.host.text import read_bytes, read_text
from agent_profile.onec.checks.registry import is_checked
from agent_profile.onec.findings import Finding
from agent_profile.onec.metadata import support
from agent_profile.onec.metadata.containers import Container
from agent_profile.project import checking
from agent_profile.project.delivery import history
from agent_profile.project.delivery.fingerprint import Fingerprint, text_digest
from agent_profile.project.project import Project

MOST_COMPARED = 1000
"""More files than this change only with a vendor's update or a dump by another platform version."""
_VERSIONS_SEARCHED = 5


def broken_callers(
    project: Project, differences: Mapping[Container, Sequence[Path] | None], held: Mapping[Container, Fingerprint]
) -> list[Finding]:
    """Each file is compared with its last commit, as ``check --changed`` does, and with what the base holds.

    Before the first load, the commit that brought the sources or the vendor's release stands for the base.
    """
    findings: list[Finding] = []
    since_commit: list[FileChange] = []
    since_load: list[FileChange] = []
    unknown: list[Path] = []
    for container, changed in differences.items():
        uncommitted = history.uncommitted(container)
        since_commit += _since(project, "HEAD", _bounded(uncommitted or (), findings))
        if uncommitted is None:
            unknown += _bounded(changed or (), findings)
        elif changed is None:
            since_load += _since_arrival(project, container, findings)
        else:
            since_load += _since_load(project, container, _bounded(changed, findings), held.get(container, {}))
    for changes in [since_commit] if since_load == since_commit else [since_commit, since_load]:
        findings += checking.broken_by(project, changes) if changes else ()
    findings += _errors_about(project, unknown)
    return findings


def _bounded(paths: Sequence[Path], findings: list[Finding]) -> list[Path]:
    checked = [path for path in paths if is_checked(path)]
    if len(checked) <= MOST_COMPARED:
        return checked
    findings.append(
        Finding(checked[0], 1, 1, "warning", "not-checked", phrase("checks.many_changes", count=len(checked)))
    )
    return []


def _change(path: Path, before: bytes | None) -> FileChange:
    return FileChange(path, before, read_bytes(path) if path.is_file() else None)


def _since(project: Project, commit: str, paths: Sequence[Path]) -> list[FileChange]:
    """A new file breaks no caller, and is left out."""
    return [
        _change(path, before) for path in paths if (before := checking.committed(project, path, commit)) is not None
    ]


def _since_arrival(project: Project, container: Container, findings: list[Finding]) -> list[FileChange]:
    is_supported = container.kind == "main" and support.settings_path(container).is_file()
    arrival = (is_supported and history.vendor_commit(container)) or history.import_commit(container)
    if not arrival:
        return []
    git = Git(container.descriptor.parent)
    edited = git.paths("diff", "--name-only", "--no-renames", "--relative", "--diff-filter=MD", arrival, "--")
    return _since(project, arrival, _bounded([path for path in edited if history.belongs(path, container)], findings))


def _since_load(project: Project, container: Container, paths: Sequence[Path], held: Fingerprint) -> list[FileChange]:
    """The base's record has digests only, so the texts come from git.

    For a text that was loaded but never committed, the commit that it was made from stands in.
    """
    git = Git(container.path)
    newest = max((stamp.changed_ns for stamp in held.values()), default=0) // 10**9
    earlier = (newest and git.run("rev-list", "-1", f"--before=@{newest - 1}", "HEAD")) or history.import_commit(
        container
    )
    changes = []
    for path in paths:
        if stamp := held.get(relative(path, container.path)):
            loaded = next((data for data in _versions(project, git, path) if text_digest(data) == stamp.digest), None)
            changes += _since(project, earlier, [path]) if loaded is None else [_change(path, loaded)]
    return changes


def _versions(project: Project, git: Git, path: Path) -> Iterator[bytes]:
    def commits() -> Iterator[str]:
        yield "HEAD"
        log = ("log", f"-{_VERSIONS_SEARCHED}", "--format=%H", "--", f":(literal){relative(path, git.root)}")
        yield from git.run(*log).split()

    return (data for commit in commits() if (data := checking.committed(project, path, commit)) is not None)


def _errors_about(project: Project, paths: Sequence[Path]) -> list[Finding]:
    """Without git there is no earlier text, so an error counts if its line names a changed object, or it stands
    in an object whose description changed.
    """
    workspace = project.workspace.snapshot()
    owners = {location.owner.path: location.owner for path in paths if (location := workspace.locate(path))}
    names = {fold(owner.name) for owner in owners.values()}
    if not names:
        return []
    described = [location.owner for path in paths if (location := workspace.locate(path)) and not location.module]
    own = {path for owner in described for part in (owner, *owner.forms) for path in part.modules().values()}
    files = sorted(path for path in own.union(checking.every_module_mentioning(project, names)) if path.is_file())
    errors = [finding for finding in checking.check_paths(project, files) if finding.severity == "error"]
    lines = {path: fold(read_text(path)).split("\n") for path in {finding.path for finding in errors}}
    return [
        finding
        for finding in errors
        if finding.path in own or any(name in lines[finding.path][finding.line - 1] for name in names)
    ]
