"""What a session starts from, and leaves in its log for the next start: its switches, model and tools."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from agent_profile.agent.log import TURN_RECORD, SessionLog
from agent_profile.agent.log_file import header_of, session_files
from agent_profile.app.options import STATE_RECORD, Options, State, anon_level, one_of
from agent_profile.app.settings import Settings
from agent_profile.core.catalogue import Text, phrase
from agent_profile.core.errors import UserError
from agent_profile.core.gate import APPROVAL_LEVELS, DEFAULT_APPROVAL, MODES
from agent_profile.core.model import THINKING_LEVELS, Model, ThinkingLevel
from agent_profile.host import paths
from agent_profile.host.profile import home
from agent_profile.llm.registry import ModelRegistry
from agent_profile.project.project import Project

if TYPE_CHECKING:
    from filelock import BaseFileLock

_TOOLS_RECORD = "pi-1c-tools"


class Lease:
    """Keeps two processes from appending to one log: the second goes on in a fork of it."""

    def __init__(self) -> None:
        self.forked = False
        self._lock: BaseFileLock | None = None

    def take(self, log: SessionLog, project: Project, options: Options) -> SessionLog:
        self.release()
        if log.path and not options.saved:
            return log.fork(project.root, saved=False)
        self.forked = bool(log.path and log.path.exists() and not self.hold(log))
        if self.forked:
            log = log.fork(project.root)
            log.record(TURN_RECORD, {"ending": "moved"})  # An open turn is the other process's, which is alive.
        return log

    def hold(self, log: SessionLog) -> bool:
        """False if another process has the log. A profile that cannot be written fails later, at the log."""
        from filelock import FileLock, Timeout

        if log.path and self._lock is None:
            try:
                lock = FileLock(home() / "locks" / f"{log.path.stem[-36:]}.lock", thread_local=False)
                lock.acquire(blocking=False)
                self._lock = lock
            except Timeout:
                return False
            except OSError:
                pass
        return True

    def release(self) -> None:
        if self._lock:
            self._lock.release()
            with contextlib.suppress(OSError):
                os.unlink(self._lock.lock_file)
            self._lock = None


def first_log(project: Project, options: Options, lease: Lease) -> SessionLog:
    if options.resume:
        return lease.take(SessionLog.open(options.resume), project, options)
    return SessionLog.create(project.root, saved=options.saved, folder=options.session_folder)


def first_state(log: SessionLog, options: Options) -> State:
    """A flag wins over the resumed log, and the log over the environment."""
    if log.records(STATE_RECORD):
        state = State.load(log.latest(STATE_RECORD))
    else:
        state = State(
            mode=one_of("PI_1C_DEFAULT_MODE", os.environ.get("PI_1C_DEFAULT_MODE") or "ask", MODES),
            approval=one_of("PI_1C_APPROVE", os.environ.get("PI_1C_APPROVE") or DEFAULT_APPROVAL, APPROVAL_LEVELS),
            anon=anon_level(os.environ.get("PI_1C_ANON") or "0"),
        )
    anon = state.anon if options.anon is None else options.anon
    return State(options.mode or state.mode, options.approval or state.approval, state.task_path, anon)


def model_registry(project: Project, options: Options) -> ModelRegistry:
    own = project.root / ".pi" / "models.json"
    return ModelRegistry(home(), own if own.is_file() and project.trusted else None, options.api_key)


def logged_model(log: SessionLog) -> tuple[str | None, str | None]:
    change = log.latest("model_change")
    return change.get("provider"), change.get("modelId")


def logged_tools(log: SessionLog) -> list[str]:
    return list(log.latest(_TOOLS_RECORD).get("loaded", ()))


def remember(log: SessionLog, state: State, model: Model | None, thinking: ThinkingLevel) -> None:
    """Record whichever of these has changed, for whoever opens the log next."""
    if log.latest(STATE_RECORD) != state.dump():
        log.record(STATE_RECORD, state.dump())
    if model and logged_model(log) != (model.info.provider, model.info.id):
        log.append("model_change", provider=model.info.provider, modelId=model.info.id)
    if log.latest("thinking_level_change").get("thinkingLevel") != thinking:
        log.append("thinking_level_change", thinkingLevel=thinking)


def remember_tools(log: SessionLog, loaded: list[str]) -> None:
    if loaded != logged_tools(log):
        log.record(_TOOLS_RECORD, {"loaded": loaded})


def first_model(
    models: ModelRegistry, settings: Settings, log: SessionLog, options: Options, warn: Callable[[Text], None]
) -> tuple[Model | None, ThinkingLevel]:
    """A model named by a flag must exist. A remembered one that is gone gives way to the next choice."""
    named = None
    if options.provider or options.model:
        model: Model | None
        model, named = models.open(options.provider, options.model)
    else:
        default = (settings.get("defaultProvider", "") or None, settings.get("defaultModel", "") or None)
        model = _first_usable(models, [logged_model(log), default], warn)
    remembered = log.latest("thinking_level_change").get("thinkingLevel")
    level = remembered if remembered in THINKING_LEVELS else settings.get("defaultThinkingLevel", "medium")
    return model, options.thinking or named or one_of("defaultThinkingLevel", level, THINKING_LEVELS)


def _first_usable(
    models: ModelRegistry, choices: list[tuple[str | None, str | None]], warn: Callable[[Text], None]
) -> Model | None:
    for provider, name in choices:
        if provider or name:
            try:
                return models.open(provider, name)[0]
            except UserError as error:
                warn(error.message)
    # Code must not go to a provider that the user did not choose just because its key happens to be set.
    return None if any(map(any, choices)) else models.default()


def latest_session(root: Path) -> Path | None:
    """What ``-c`` goes on in. A kill just after a rotation leaves the log that was given up as the last one written."""
    files = session_files(root)
    last, before = next(files, None), next(files, None)
    if last and before and header_of(before).get("parentSession") == str(last):
        return before if SessionLog.open(last).latest(TURN_RECORD).get("ending") == "moved" else last
    return last


def session_path(root: Path, typed: str) -> Path:
    """A session named by its file, or by the start of its id."""
    if (path := paths.resolve(root, typed)).is_file():
        return path
    matches = [path for path in session_files(root) if path.stem.rpartition("_")[2].startswith(typed)]
    if len(matches) != 1:
        raise UserError(phrase("app.no_such_session", name=typed))
    return matches[0]
