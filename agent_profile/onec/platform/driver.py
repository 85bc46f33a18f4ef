"""Runs operations on one infobase through Designer or ibcmd, or only says what it would run."""

import contextlib
import itertools
import os
import re
import shutil
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from agent_profile.core.catalogue import phrase, t
from agent_profile.core.errors import UserError
from agent_profile.host import processes, secrets
from agent_profile.host.text import decode
from agent_profile.onec.platform import operations
from agent_profile.onec.platform.command_line import HIDDEN, Argument, Arguments, Command
from agent_profile.onec.platform.discovery import Installation, System, current_system
from agent_profile.onec.platform.infobases import DATABASE_FILE, Infobase
from agent_profile.onec.platform.logs import Message
from agent_profile.onec.platform.operations import Operation
from agent_profile.onec.platform.outcome import Evidence, Outcome, Tolerance, judge
from agent_profile.onec.platform.repository import Repository
from agent_profile.onec.platform.versions import GENERATION_ID, IBCMD_DATA_FOLDER, OLDEST, SESSION_TERMINATE, dotted

SHORT_TIMEOUT, LONG_TIMEOUT = 600, 3 * 3600
CLIENT_TIMEOUT, CLIENT_START_TIMEOUT = 1800, 300
MAX_LOG_BYTES = 64 << 20
# cmd.exe is not involved, so the limit is CreateProcess's 32,767 characters.
_MAX_IBCMD_OPERANDS = 24_000
_GENERATION = re.compile(r"\b[0-9a-f]{40}\b", re.IGNORECASE)
_LISTED_NAME = re.compile(r'(?:name\s*:\s*)?"?(\w+(?:\.\w+)*)"?')
# Known by its shape, since ibcmd's language and code page vary.
_REPEATED_QUESTION = re.compile(r"([^:\n]{3,80}: )\1{9}")


class _AsksForLogin(Exception):
    """ibcmd repeats its question without end, even when its input is closed."""


class _NeverStarted(Exception):
    """The client shows a question that nobody will answer, so the tests have not begun their log."""


@dataclass(frozen=True)
class Options:
    """``repositories`` is keyed by extension name, with "" for the main configuration."""

    prefer_ibcmd: bool = False
    designer_arguments: Sequence[Argument] = ()
    ibcmd_arguments: Sequence[Argument] = ()
    repositories: Mapping[str, Repository] = field(default_factory=dict)
    timeout: int = 0


@dataclass
class Driver:
    """``scratch`` is a private folder for logs and lists. ``progress`` gets the platform's latest line."""

    installation: Installation
    base: Infobase
    scratch: Path
    options: Options = field(default_factory=Options)
    dry: bool = False
    progress: Callable[[str], None] | None = None
    system: System = field(default_factory=current_system)
    transcript: list[str] = field(default_factory=list, repr=False)
    _numbers: Iterator[int] = field(default_factory=lambda: itertools.count(1), repr=False)

    def new_path(self, name: str) -> Path:
        """A name not used before, so that an old result can never pass for a new one."""
        return self.scratch / f"{next(self._numbers)}-{name}"

    def new_folder(self, name: str) -> Path:
        folder = self.new_path(name)
        folder.mkdir()
        return folder

    def can(self, operation: Operation) -> bool:
        return self._by_ibcmd(operation) or bool(operation.designer is not None and self.installation.designer)

    @property
    def ends_sessions(self) -> bool:
        """No key ends a session of a file base."""
        return self.base.kind == "server" and self.installation.reaches(SESSION_TERMINATE)

    async def run(self, operation: Operation, tolerated: Tolerance | None = None) -> Outcome:
        if not self.can(operation):
            raise UserError(phrase("platform.needs_designer", folder=self.installation.folder))
        if not self.installation.reaches(OLDEST):
            raise UserError(phrase("platform.too_old", found=self.installation.label, needed=dotted(OLDEST)))
        creates = operation.mode == "CREATEINFOBASE"
        if self.base.kind == "file" and not self.dry and creates == self.base.has_database():
            # Designer would create a missing base on restore, so a typo would succeed.
            raise UserError(phrase("platform.base_exists" if creates else "platform.no_base", base=self.base.location))
        if creates:
            operation = replace(operation, artifact=Path(self.base.location, DATABASE_FILE))
        if self._by_ibcmd(operation):
            return await self._launch(self._ibcmd(operation), operation, None, None, tolerated)
        log, result = self.new_path("log.txt"), None if creates else self.new_path("result.txt")
        return await self._launch(self._designer(operation, log, result), operation, log, result, tolerated)

    async def run_client(self, arguments: Arguments, *, watched: Path) -> Outcome:
        """Start 1C:Enterprise and wait for it to close. ``watched`` is the log that shows its progress."""
        program = self.installation.thin_client or self.installation.designer
        if program is None:
            raise UserError(phrase("platform.needs_designer", folder=self.installation.folder))
        outcome = await self._run_client(program, arguments, watched)
        # Under a community licence the thin client wants to show a notice, and exits. The thick one shows none.
        if outcome.says("wants-window") and self.installation.designer not in (None, program):
            return await self._run_client(self.installation.designer, arguments, watched)
        return outcome

    async def _run_client(self, program: Path, arguments: Arguments, watched: Path) -> Outcome:
        log = self.new_path("log.txt")
        quiet = ["/DisableStartupDialogs", "/DisableStartupMessages", "/DisableUnrecoverableErrorMessage"]
        line: Arguments = ["ENTERPRISE", *self.connection(), *quiet, Argument("/Out", log)]
        command = Command(program, [*line, *self.options.designer_arguments, *arguments], True, self._launcher())
        if self.dry:
            return Outcome(command.shown(self.system), planned=True)
        timeout = self.options.timeout or CLIENT_TIMEOUT
        start_timeout = max(CLIENT_START_TIMEOUT, timeout // 6)
        try:
            evidence = await self._execute(command, timeout, watched, start_timeout)
        except _NeverStarted:
            evidence = Evidence(1, "", timed_out_after=start_timeout)
        return self._judged(command, replace(evidence, log=_read(log) or ""), _said_by_code)

    async def generation_id(self) -> tuple[str, Outcome]:
        """The main configuration's: new after every save, applied or not. Empty if it cannot be had."""
        outcome = await self.run(operations.generation_id())
        found = _GENERATION.findall("\n".join(outcome.answer))
        if outcome.ok and not (found or outcome.planned):
            outcome = replace(outcome, problem=phrase("platform.not_confirmed"))
        return found[-1] if found and outcome.ok else "", _without_answer(outcome)

    async def open_without_repository(self, extension: str) -> Outcome:
        """Only a base that is bound to a repository complains then, and the outcome says ``bound``."""
        if self.installation.reaches(GENERATION_ID):
            probe = operations.generation_id(extension)
        else:
            probe = operations.save_binary(self.new_path("probe"), extension)
        return _without_answer(await self.run(replace(probe, with_repository=False)))

    async def extension_names(self) -> tuple[list[str], Outcome]:
        outcome = await self.run(operations.list_extensions())
        return [found[1] for found in map(_LISTED_NAME.fullmatch, outcome.answer) if found], _without_answer(outcome)

    async def extension_properties(self) -> tuple[dict[str, dict[str, str]], Outcome]:
        """By extension's name, ibcmd's keys and values, such as ``safe-mode`` and ``no``."""
        outcome = await self.run(operations.extension_properties())
        listed: dict[str, dict[str, str]] = {}
        properties: dict[str, str] = {}
        for line in outcome.answer:
            key, _, value = (part.strip(' "') for part in line.partition(":"))
            if key == "name":
                properties = listed[value] = {}
            properties[key] = value
        return listed, _without_answer(outcome)

    def connection(self) -> list[Argument]:
        return [Argument("/F" if self.base.kind == "file" else "/S", self.base.location), *self.login()]

    def login(self) -> list[Argument]:
        login = [Argument("/N", self.base.user, "glued"), Argument("/P", self.base.password, "glued", secret=True)]
        return [argument for argument in login if argument.value]

    def _by_ibcmd(self, operation: Operation) -> bool:
        # ibcmd goes round a cluster, and knows nothing of a configuration repository.
        usable = self.installation.ibcmd and self.base.kind == "file" and self.installation.reaches(IBCMD_DATA_FOLDER)
        if operation.ibcmd is None or not usable:
            return False
        if operation.designer is None or not self.installation.designer:
            return True
        fits = sum(len(str(item)) + 3 for item in operation.ibcmd) < _MAX_IBCMD_OPERANDS
        return self.options.prefer_ibcmd and fits and operation.extension not in self.options.repositories

    def _ibcmd(self, operation: Operation) -> Command:
        assert self.installation.ibcmd and operation.ibcmd
        words = list(itertools.takewhile(lambda item: re.fullmatch("[a-z][a-z-]*", str(item)), operation.ibcmd))
        common: list[Argument | str] = [f"--db-path={self.base.location}", f"--data={self.scratch / 'ibcmd'}"]
        if self.base.user and operation.mode != "CREATEINFOBASE":
            common.append(f"--user={self.base.user}")
            # An empty one is given too, or ibcmd asks for it.
            common.append(Argument("--password=", self.base.password or None, "glued", secret=bool(self.base.password)))
        line = ["infobase", *words, *common, *self.options.ibcmd_arguments, *operation.ibcmd[len(words) :]]
        return Command(self.installation.ibcmd, line, onec_quoting=False)

    def _designer(self, operation: Operation, log: Path, result: Path | None) -> Command:
        assert self.installation.designer and operation.designer is not None
        line: list[Argument | str] = [operation.mode]
        line += self.connection() if result else [Argument("File=", self.base.location, "quoted")]
        line += ["/DisableStartupDialogs", "/DisableStartupMessages", Argument("/Out", log)]
        if result:
            # Some losses are known only by their Russian wording.
            extra = [item for item in self.options.designer_arguments if not re.fullmatch("/L[a-z]{0,2}", item.flag)]
            line += [Argument("/DumpResult", result), "/L", "ru", *extra]
            if operation.with_repository and (repository := self.options.repositories.get(operation.extension)):
                line += repository.login()
        return Command(self.installation.designer, [*line, *operation.designer], True, self._launcher())

    def _launcher(self) -> tuple[str, ...]:
        headless = self.system == "linux" and not os.environ.get("DISPLAY")
        return (xvfb, "-a") if headless and (xvfb := shutil.which("xvfb-run")) else ()

    async def _launch(
        self,
        command: Command,
        operation: Operation,
        log: Path | None,
        result: Path | None,
        tolerated: Tolerance | None,
    ) -> Outcome:
        if self.dry:
            return Outcome(command.shown(self.system), planned=True)
        timeout = self.options.timeout or (LONG_TIMEOUT if operation.long else SHORT_TIMEOUT)
        try:
            evidence = await self._execute(command, timeout, log)
        except _AsksForLogin:
            asked = Message("login", "error", t("platform.asks_for_login"))
            self.transcript += [f"> {command.shown(self.system)}", asked.text]
            return Outcome(
                command.shown(self.system), [asked], phrase("platform.stopped"), phrase("platform.advice_login")
            )
        evidence = replace(
            evidence, artifact=operation.artifact, is_check=operation.is_check, must_say_done=operation.must_say_done
        )
        if log:
            # 1cv8 prints only its toolkit's noise to the console, which matters when it did not get as far as a log.
            text = _read(log)
            evidence = replace(evidence, log=text, console=(evidence.log or "") if text is None else "")
        if result:
            evidence = replace(evidence, wants_result=True, result=_read(result))
        return self._judged(command, evidence, tolerated)

    def _judged(self, command: Command, evidence: Evidence, tolerated: Tolerance | None) -> Outcome:
        """Masking comes last: a password such as "test" or "error" must not change what a log says."""
        shown = command.shown(self.system)
        self.transcript += [f"> {shown}", _masked(evidence.log or evidence.console, command)]
        outcome = judge(shown, evidence, tolerated)
        messages = [replace(message, text=_masked(message.text, command)) for message in outcome.messages]
        return replace(outcome, messages=messages)

    async def _execute(self, command: Command, timeout: int, watched: Path | None, start_timeout: int = 0) -> Evidence:
        """``watched`` must appear within ``start_timeout``, if there is one."""
        started = time.monotonic()
        for secret in command.secrets():
            secrets.remember(secret)

        def tick(console: str) -> None:
            if watched is None and _REPEATED_QUESTION.search(console):
                raise _AsksForLogin
            if watched and 0 < start_timeout < time.monotonic() - started and not watched.exists():
                raise _NeverStarted
            lines = (_masked(_last_lines(watched) if watched else console, command)).strip().splitlines()
            if self.progress:
                self.progress(lines[-1] if lines else "")

        locale = os.environ.get("LC_ALL") or os.environ.get("LANG", "")
        plain = self.system == "linux" and "utf" not in locale.lower()
        done = await processes.run(
            command.for_system(self.system),
            cwd=self.scratch,
            timeout=timeout,
            env={"LANG": "C.UTF-8", "LC_ALL": "C.UTF-8"} if plain else {},
            on_tick=tick,
        )
        return Evidence(done.code, done.output, timed_out_after=timeout if done.timed_out else 0)


def _said_by_code(message: Message) -> bool:
    """A client's log also has whatever the tested code tells its user, errors that a test provokes included."""
    return message.kind == "failure" or (message.kind == "compile" and not message.column)


def _without_answer(outcome: Outcome) -> Outcome:
    return replace(outcome, messages=[it for it in outcome.messages if it.kind != "output" or not outcome.ok])


def _read(path: Path) -> str | None:
    try:
        if path.stat().st_size > MAX_LOG_BYTES:
            raise UserError(phrase("platform.log_too_big", megabytes=MAX_LOG_BYTES >> 20))
        return decode(path.read_bytes())
    except OSError:
        return None


def _last_lines(path: Path) -> str:
    with contextlib.suppress(OSError), path.open("rb") as file:
        start = file.seek(max(0, file.seek(0, os.SEEK_END) - 2048))
        data = file.read()
        return decode(data.partition(b"\n")[2] if start else data)
    return ""


def _masked(text: str, command: Command) -> str:
    """A password too short for the general mask is hidden where it follows its flag."""
    for secret in filter(None, command.secrets()):
        text = re.sub(rf'((?:/P|RepositoryP|/UC|password=|pwd=) ?"?){re.escape(secret)}(?!\w)', rf"\1{HIDDEN}", text)
    return secrets.mask(text)
