"""The whole search: each file by itself, then the project for what other files could use."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from agent_profile.host.collector import no_collections
from agent_profile.onec.checks.registry import MAX_MODULE_BYTES
from agent_profile.onec.checks.source import Source
from agent_profile.onec.checks.suppression import unsuppressed
from agent_profile.onec.checks.unused.attributes import unused_attributes
from agent_profile.onec.checks.unused.methods import unused_in_headers
from agent_profile.onec.checks.unused.other_files import OtherFiles
from agent_profile.onec.checks.unused.project_files import is_module, project_files
from agent_profile.onec.checks.unused.reading import ModuleReading
from agent_profile.onec.checks.unused.results import Suspect, Unused
from agent_profile.onec.checks.unused.unreachable import unreachable_code
from agent_profile.onec.checks.unused.variables import unused_variables
from agent_profile.onec.findings import Finding
from agent_profile.onec.metadata.workspace import Workspace

_FORM_BODIES = ("form.xml", "form.form")


@dataclass(frozen=True)
class UnusedReport:
    """``unread`` are the files whose code could not be seen."""

    found: list[Unused]
    unread: list[Path]


def is_searched(path: Path) -> bool:
    return is_module(path) or path.name.lower() in _FORM_BODIES


def find_unused(
    workspace: Workspace, paths: list[Path], progress: Callable[[int, int], None] = lambda _done, _total: None
) -> UnusedReport:
    """What is unused in some modules and forms. A form's module stands for its attributes too."""
    workspace = workspace.snapshot()
    found: list[Unused] = []
    suspects: list[Suspect] = []
    unread: list[Path] = []
    paths = _with_form_bodies(workspace, paths)
    for number, path in enumerate(paths):
        progress(number, len(paths))
        if not _is_readable(workspace, path):
            unread.append(path)
            continue
        with no_collections():
            for result in _in_file(workspace, path):
                if isinstance(result, Suspect):
                    suspects.append(result)
                else:
                    found.append(result)
    if suspects:
        files = project_files(workspace)
        unread += files.unread
        found += [suspect.unused for suspect in OtherFiles(workspace, suspects).uncleared(files.searched, progress)]
    return UnusedReport(list(_unsilenced(workspace, _without_parts_of_unused(found))), unread)


def _with_form_bodies(workspace: Workspace, paths: list[Path]) -> list[Path]:
    locations = (workspace.locate(path) for path in paths if is_module(path))
    bodies = [location.form.body_path for location in locations if location and location.form]
    existing = [body for body in bodies if body and workspace.files.exists(body)]
    return [path for path in dict.fromkeys(paths + existing) if is_searched(path)]


def _is_readable(workspace: Workspace, path: Path) -> bool:
    data = workspace.files.read(path, MAX_MODULE_BYTES + 1)
    if data is None or len(data) > MAX_MODULE_BYTES:
        return False
    return b"\0" not in data or "\0" not in Source(path, data, workspace).text


def _in_file(workspace: Workspace, path: Path) -> Iterator[Unused | Suspect]:
    if not is_module(path):
        yield from unused_attributes(workspace, path)
        return
    reading = ModuleReading(workspace, path)
    yield from unused_in_headers(reading)
    yield from unused_variables(reading)
    yield from unreachable_code(reading)


def _without_parts_of_unused(found: list[Unused]) -> list[Unused]:
    """The parameters and variables of an unused method go with it."""
    methods = {(unused.path, unused.name) for unused in found if unused.kind == "method"}
    return sorted(unused for unused in set(found) if (unused.path, unused.method) not in methods)


def _unsilenced(workspace: Workspace, found: list[Unused]) -> Iterator[Unused]:
    for path, group in groupby(found, key=lambda unused: unused.path):
        results = list(group)
        findings = [Finding(path, unused.line, 1, "warning", "unused", "") for unused in results]
        source = Source(path, workspace.files.read(path) or b"", workspace)
        lines = {finding.line for finding in unsuppressed(source, findings)}
        yield from (unused for unused in results if unused.line in lines)
