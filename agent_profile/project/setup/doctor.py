"""``/doctor``: what is missing or broken, and how to mend it. Nothing is run but git, and nothing is written."""

import contextlib
import os
import platform
import re
import shutil
import sqlite3
import sys
from collections.abc import Iterator
from typing import Literal

from agent_profile import __version__
from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.git import Git
from agent_profile.host.profile import bundled, home
from agent_profile.host.typed_json import read_typed
from agent_profile.host.windows import find_program
from agent_profile.onec.platform.discovery import find_installations
from agent_profile.project.project import Project
from agent_profile.project.setup.diagnosis import Check, Probe, Probes
from agent_profile.project.setup.project_checks import PROJECT_PROBES

Area = Literal["all", "project", "global"]

_PROFILE_FILES = ("settings.json", "auth.json", "models.json", "mcp.json", "trust.json")
_LOW_DISK_BYTES = 2**30
_OLDEST_GIT = (2, 25)  # For --pathspec-from-file and --end-of-options.


def diagnose(project: Project, area: Area = "all") -> list[Check]:
    """One failing probe is one problem, and the others still run."""
    probes: list[Probe] = []
    if area != "project":
        probes += [_program, _profile, _git, _long_paths, _platform, *project.shared(Probes).probes]
    if area != "global":
        probes += PROJECT_PROBES
    checks: list[Check] = []
    for probe in probes:
        name = getattr(probe, "__name__", "check").strip("_")
        try:
            for check in probe(project):
                checks.append(check)
        except (UserError, OSError) as error:
            message = error.message if isinstance(error, UserError) else str(error)
            if all(check.message != message for check in checks):
                checks.append(Check(name, "problem", message))
    return checks


def _program(_: Project) -> Iterator[Check]:
    yield Check("program", "ok", f"pi-1c {__version__}, Python {platform.python_version()}, {platform.system()}")
    if missing := [name for name in ("agents", "skills", "prompts", "rules-1c", "demo") if not bundled(name).is_dir()]:
        yield Check(
            "program", "warning", phrase("doctor.not_shipped", names=", ".join(missing)), phrase("doctor.reinstall")
        )
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        try:
            database.execute("CREATE VIRTUAL TABLE probe USING fts5(words)")
        except sqlite3.Error:
            yield Check("program", "problem", phrase("doctor.no_fts"), phrase("doctor.other_python"))


def _profile(_: Project) -> Iterator[Check]:
    folder = home()
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        yield Check(
            "profile", "problem", phrase("doctor.profile_read_only", path=folder), phrase("doctor.move_profile")
        )
        return
    yield Check("profile", "ok", phrase("doctor.profile", path=folder))
    if (free := shutil.disk_usage(existing).free) < _LOW_DISK_BYTES:
        yield Check("profile", "warning", phrase("doctor.low_disk", free=free // 2**20), phrase("doctor.move_profile"))
    for name in _PROFILE_FILES:
        try:
            read_typed(folder / name)
        except UserError as error:
            yield Check("profile", "problem", error.message)


def _git(project: Project) -> Iterator[Check]:
    program = find_program("git")
    if not program:
        yield Check("git", "warning", phrase("doctor.no_git"), phrase("doctor.install_git"))
        return
    found = re.search(r"(\d+)\.(\d+)", Git(project.root).run("version"))
    if found and (int(found[1]), int(found[2])) < _OLDEST_GIT:
        message = phrase("doctor.old_git", version=found[0], needed=".".join(map(str, _OLDEST_GIT)))
        yield Check("git", "problem", message, phrase("doctor.install_git"))
    else:
        yield Check("git", "ok", f"git: {program}")


def _long_paths(_: Project) -> Iterator[Check]:
    if not _long_paths_work():
        yield Check("long_paths", "warning", phrase("doctor.short_paths"), phrase("host.path_too_long"))


def _long_paths_work() -> bool:
    if sys.platform == "win32":
        import winreg

        try:
            with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, r"SYSTEM\CurrentControlSet\Control\FileSystem") as key:
                return bool(winreg.QueryValueEx(key, "LongPathsEnabled")[0])
        except OSError:
            return False
    return True


def _platform(_: Project) -> Iterator[Check]:
    if found := find_installations():
        yield Check("platform", "ok", phrase("doctor.platforms", versions=", ".join(one.label for one in found)))
    else:
        yield Check("platform", "warning", phrase("doctor.no_platform"), phrase("doctor.set_platform"))
