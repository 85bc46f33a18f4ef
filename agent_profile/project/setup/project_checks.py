"""The checks of ``/doctor`` that concern the opened project."""

import os
from collections.abc import Iterator

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.core.similar_names import closest
from agent_profile.host.git import Git
from agent_profile.host.paths import fold, relative
from agent_profile.host.typed_json import read_typed
from agent_profile.host.windows import find_program
from agent_profile.onec.metadata.containers import Container
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.platform.discovery import find_installations, installations_at
from agent_profile.onec.platform.versions import dotted, parse_version, platform_for_format
from agent_profile.onec.schema import kinds
from agent_profile.project import dev_env
from agent_profile.project.delivery.settings import infobase
from agent_profile.project.env_doubts import ROLE, env_doubts
from agent_profile.project.env_keys import KEYS
from agent_profile.project.knowledge.layout import Layout
from agent_profile.project.knowledge.store import Store
from agent_profile.project.knowledge.upkeep import audit
from agent_profile.project.project import Project
from agent_profile.project.setup.diagnosis import Check, Probe
from agent_profile.project.setup.plan import STATE
from agent_profile.project.setup.status import is_initialised

_LONGEST_DUMP_PATH = 170  # In the Standard Subsystems Library.
_WINDOWS_PATH_LIMIT = 260
_NAMES_SHOWN = 5


def _workspace(project: Project) -> Workspace:
    """A broken ``.dev.env`` is reported once, and must not hide the state of the sources."""
    try:
        return project.workspace.snapshot()
    except UserError:
        return Workspace.open(project.root).snapshot()


def _sources(project: Project) -> Iterator[Check]:
    workspace = _workspace(project)
    if not workspace.containers:
        yield Check("sources", "warning", phrase("doctor.no_sources"), phrase("doctor.get_sources"))
    for container in workspace.containers:
        if not container.is_external and container.root.record.readable:
            yield from _container(workspace, container)
    if workspace.externals:
        yield Check("sources", "ok", phrase("doctor.externals", count=len(workspace.externals)))
    if workspace.extensions and not workspace.main:
        yield Check("sources", "warning", phrase("doctor.no_base"), phrase("doctor.set_base"))
    for warning in workspace.warnings:
        yield Check("sources", "problem", warning.message)
    if os.name == "nt" and len(str(project.root)) + _LONGEST_DUMP_PATH > _WINDOWS_PATH_LIMIT:
        yield Check("sources", "warning", phrase("doctor.deep_folder"), phrase("doctor.move_project"))


def _container(workspace: Workspace, container: Container) -> Iterator[Check]:
    objects = list(container.objects())
    message = phrase(
        f"doctor.container_{container.kind}",
        name=f"{container.name} {container.version}".strip(),
        path=relative(container.path, workspace.root),
        format="EDT" if container.format == "edt" else f"Designer {container.format_version}",
        count=len(objects),
    )
    yield Check("sources", "ok", message)
    # EDT does not keep the interfaces of ordinary applications.
    lost = [one.path for one in objects if one.kind is not kinds.INTERFACE and not workspace.files.exists(one.path)]
    if container.is_flat:
        yield Check("sources", "problem", phrase("metadata.flat_dump", path=container.path))
    elif lost:
        names = ", ".join(relative(path, workspace.root) for path in lost[:_NAMES_SHOWN])
        yield Check("sources", "problem", phrase("doctor.lost", count=len(lost), names=names), phrase("doctor.restore"))
    lock = workspace.lock_of_object(container.root)
    if lock.locked and not workspace.extensions:
        yield Check("support", "warning", phrase("doctor.support", reason=lock.reason), phrase("doctor.make_extension"))
    elif lock.state != "none":
        yield Check("support", "ok", phrase("doctor.support", reason=lock.reason))


def _settings(project: Project) -> Iterator[Check]:
    env = project.env
    if not env.path.is_file():
        yield Check("settings", "warning", phrase("doctor.no_env"), phrase("doctor.run_init"))
        return
    yield Check("settings", "ok", phrase("doctor.env", count=sum(map(bool, env.values.values()))))
    for key in KEYS.values():
        try:
            key.normalised(env)
        except UserError as error:
            if not key.secret:
                yield Check("settings", "problem", error.message)
    doubts = env_doubts(env)
    yield from (Check("settings", "problem" if doubt.key == ROLE else "warning", doubt.message) for doubt in doubts)
    for name in sorted(env.values.keys() - KEYS.keys()):
        similar = closest(name, KEYS.keys() - env.values.keys() - {doubt.key for doubt in doubts}, 1)
        if similar and abs(len(similar[0]) - len(name)) < 2:
            yield Check("settings", "warning", phrase("doctor.unknown_key", name=name, similar=similar[0]))
    if os.name != "nt" and env.path.stat().st_mode & 0o077 and any(env.get(one) for one in KEYS if KEYS[one].secret):
        yield Check("settings", "warning", phrase("doctor.env_readable"), "chmod 600 .dev.env")


def _targets(project: Project) -> Iterator[Check]:
    """Whether the settings name sources that are there."""
    env, workspace = project.env, _workspace(project)
    export = env.location("EXPORT_PATH")
    if export and workspace.main and not workspace.main.path.is_relative_to(export):
        found = relative(workspace.main.path, project.root)
        message = phrase("doctor.wrong_export", path=env.get("EXPORT_PATH"), found=found)
        yield Check("settings", "problem", message, f"EXPORT_PATH={found}")
    known = {fold(name) for one in workspace.extensions for name in (one.name, one.path.name)}
    for name in dict.fromkeys(env.items("EXTENSION_NAME") + env.items("EXTENSION_NAMES")):
        if fold(name) not in known:
            yield Check(
                "settings", "warning", phrase("doctor.no_extension", name=name), phrase("doctor.dump_extension")
            )
    if fold(env.get("NEW_OBJECTS_IN")) == "extension" and not known:
        yield Check("settings", "warning", phrase("doctor.nowhere_to_add"), phrase("doctor.make_extension"))


def _platform(project: Project) -> Iterator[Check]:
    env = project.env
    typed = env.location("PLATFORM_PATH")
    if typed and not project.trusted:
        return
    installed = installations_at(typed) if typed else find_installations()
    if typed and not installed:
        yield Check("platform", "problem", phrase("doctor.wrong_platform", path=typed), phrase("doctor.set_platform"))
    if not installed:
        return
    needs = [parse_version(env.get("PLATFORM_VERSION"))]
    for container in _workspace(project).containers:
        needs += [platform_for_format(container.format_version), container.compatibility or ()]
    if suitable := next((one for one in installed if one.reaches(max(needs))), None):
        yield Check("platform", "ok", phrase("doctor.platform_fits", version=suitable.label))
    else:
        message = phrase("doctor.old_platform", version=installed[0].label, needed=dotted(max(needs)))
        yield Check("platform", "problem", message, phrase("doctor.set_platform"))


def _infobase(project: Project) -> Iterator[Check]:
    env = project.env
    base = infobase(project) if env.get("INFOBASE_PATH") else None
    if base is None:
        yield Check("infobase", "warning", phrase("doctor.no_infobase"), phrase("doctor.set_infobase"))
    elif base.kind == "server":
        yield Check("infobase", "ok", phrase("doctor.server_infobase"))
    elif base.has_database():
        yield Check("infobase", "ok", phrase("doctor.file_infobase", path=base.location))
    else:
        yield Check("infobase", "problem", phrase("doctor.no_1cd", path=base.location), phrase("doctor.set_infobase"))
    if base and not env.get("INFOBASE_ROLE"):
        yield Check("infobase", "warning", phrase("doctor.no_role"), phrase("doctor.set_role"))


def _repository(project: Project) -> Iterator[Check]:
    git = Git(project.root)
    if not git.top():
        yield Check("repository", "warning", phrase("doctor.no_repository"), "git init")
        return
    yield Check("repository", "ok", phrase("doctor.repository", branch=git.branch()))
    if not find_program("git") or not (project.root / dev_env.NAME).exists():
        return
    if git.paths("ls-files", "--cached", "--", dev_env.NAME):
        yield Check("repository", "problem", phrase("doctor.env_tracked"), phrase("doctor.untrack_env"))
    elif git.paths("ls-files", "--others", "--exclude-standard", "--", dev_env.NAME):
        yield Check("repository", "problem", phrase("doctor.env_not_ignored"), phrase("doctor.ignore_env"))


def _state(project: Project) -> Iterator[Check]:
    if is_initialised(project.root):
        yield Check("state", "ok", phrase("doctor.initialised"))
    elif (project.root / dev_env.NAME).exists():
        yield Check("state", "warning", phrase("doctor.not_initialised"), phrase("doctor.run_init"))
    for name in (".pi/settings.json", ".pi/mcp.json", f"{STATE}/settings.json", f"{STATE}/init-state.json"):
        try:
            read_typed(project.root / name)
        except UserError as error:
            yield Check("state", "problem", error.message)
    if project.trusted:
        yield Check("trust", "ok", phrase("doctor.trusted"))
    else:
        yield Check("trust", "warning", phrase("doctor.untrusted"), phrase("doctor.grant_trust"))
    if held := ", ".join(f"{key}={value}" for key, value in project.held_back.items()):
        yield Check("trust", "warning", phrase("app.inert", what=held))


def _knowledge(project: Project) -> Iterator[Check]:
    if not Layout(project.root).has_items:
        return
    remarks, contents = audit(project), project.shared(Store).read()
    for one in contents.damage:
        remedy = phrase("knowledge.remedy_closed" if one.hides_rules else "knowledge.remedy_file")
        yield Check("knowledge", "problem", one.reason, remedy)
    if rest := len(remarks) - len(contents.damage):
        yield Check("knowledge", "warning", phrase("knowledge.remarks", count=rest), "/rule audit, /config update")
    elif not contents.damage:
        yield Check("knowledge", "ok", phrase("knowledge.healthy", count=len(contents.active)))


PROJECT_PROBES: tuple[Probe, ...] = (
    _sources,
    _settings,
    _targets,
    _platform,
    _infobase,
    _repository,
    _state,
    _knowledge,
)
