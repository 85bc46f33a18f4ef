"""The one API that every front end drives: text in, events out, questions through ``Dialogs``."""

import asyncio
import contextlib
import os
import threading
import uuid
from collections.abc import Awaitable, Callable, Coroutine, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from agent_profile.agent.compaction import context_tokens, require_room
from agent_profile.agent.log import TURN_RECORD, SessionLog
from agent_profile.agent.loop import Agent, Supervisor
from agent_profile.app import opening, prompting
from agent_profile.app.feature import Feature, StatusItem, add_probes, feature_classes
from agent_profile.app.inbox import Delivery, Inbox, Waiting
from agent_profile.app.jobs import CANCELLED as CANCELLED
from agent_profile.app.jobs import Jobs
from agent_profile.app.options import Options, State
from agent_profile.app.resources import Resources
from agent_profile.app.seen_files import load_seen, save_seen
from agent_profile.app.settings import Settings
from agent_profile.app.status import status_items
from agent_profile.app.turn import Turn
from agent_profile.core import events
from agent_profile.core.catalogue import Text, phrase
from agent_profile.core.dialogs import Dialogs
from agent_profile.core.errors import UserError
from agent_profile.core.gate import Policy
from agent_profile.core.gatekeeper import Gatekeeper
from agent_profile.core.messages import Image, ToolResult, UserMessage
from agent_profile.core.model import Model, Request, ThinkingLevel
from agent_profile.host import secrets
from agent_profile.host.checkpoints import Origin
from agent_profile.host.crashes import explain
from agent_profile.host.profile import bundled, home
from agent_profile.host.shell import Shell, default_shell
from agent_profile.project.policy import policy_of
from agent_profile.project.project import Project
from agent_profile.project.shell_rules import StoredShellRules
from agent_profile.tools import registry
from agent_profile.tools.capability import Capability
from agent_profile.tools.context import Context, ReadFiles
from agent_profile.tools.output import room_in

if TYPE_CHECKING:
    from agent_profile.app.command import Command
    from agent_profile.tools.toolbox import Tools

Kind = TypeVar("Kind", bound=Feature)


class Session:
    """Making one is quick. ``start`` loads the rest, so a front end can draw itself first."""

    def __init__(self, project: Project, options: Options, dialogs: Dialogs | None = None) -> None:
        secrets.remember_named(os.environ)
        secrets.remember(options.api_key)
        self.project = project
        self.options = options
        self.settings = Settings(project)
        self.resources = Resources(project, self.settings, self.emit)
        self.inbox = Inbox(self.settings, lambda: self.emit(events.StatusChanged()))
        self.keeper = Gatekeeper(self.policy, dialogs or Dialogs(), StoredShellRules(project.root))
        self.features: list[Feature] = []
        self.commands: dict[str, Command] = {}
        self.turn: Turn | None = None
        self.context_tokens = 0
        self.jobs = Jobs()
        self.piped: Callable[[], Awaitable[str]] | None = None  # Gives the text that joins the first request.
        self._listeners: list[events.Listener] = []
        self._loop: tuple[asyncio.AbstractEventLoop, int] | None = None
        self._starting: asyncio.Task[None] | None = None
        self._reported: set[str] = set()
        self._lease = opening.Lease()
        self.log = opening.first_log(project, options, self._lease)
        self.state = opening.first_state(self.log, options)
        self.models = opening.model_registry(project, options)
        self.model_problems: list[Text] = []  # Why the model that the user chose could not be opened.
        self.model, self.thinking = opening.first_model(
            self.models, self.settings, self.log, options, self.model_problems.append
        )

    # What a front end calls.

    def subscribe(self, listener: events.Listener) -> None:
        """Listeners are called on the event loop's thread, and must not block."""
        self._listeners.append(listener)

    @property
    def dialogs(self) -> Dialogs:
        return self.keeper.dialogs

    @dialogs.setter
    def dialogs(self, dialogs: Dialogs) -> None:
        self.keeper = replace(self.keeper, dialogs=dialogs)

    @property
    def busy(self) -> bool:
        return self.jobs.busy

    @property
    def unfinished(self) -> bool:
        """The log ends in the middle of a turn, as after a kill. ``resume`` goes on with it."""
        return self.turn is None and isinstance(self.log.latest(TURN_RECORD).get("request"), str)

    async def start(self) -> None:
        self._loop = (asyncio.get_running_loop(), threading.get_ident())
        if self._starting and self._starting.done() and not self._starting.cancelled() and self._starting.exception():
            self._starting = None  # The user may have mended the file that it failed on.
            self.settings.reload()
            self.resources = Resources(self.project, self.settings, self.emit)
        self._starting = self._starting or asyncio.create_task(self._start())
        await asyncio.shield(self._starting)

    async def submit(self, text: str, images: Sequence[Image] = (), delivery: Delivery = "steer") -> int:
        """Handle a line that the user typed and return its exit code. Failures become notices.

        While the agent works, a message joins the inbox and this returns at once.
        """
        from agent_profile.app.dispatch import dispatch

        if not self.busy:
            return await self.perform(lambda: dispatch(self, text, images))
        await self.start()
        return await self._guarded(lambda: dispatch(self, text, images, Waiting(text, images, delivery)))

    async def resume(self) -> int:
        return await self.perform(self.finish_turn)

    async def perform(self, work: Callable[[], Coroutine[Any, Any, int]]) -> int:
        """Run something as the session's one cancellable job, then whatever was queued behind it."""
        self.jobs.begin(self._serve(work))
        self.emit(events.StatusChanged())
        code = await self.jobs.outcome()
        self.emit(events.StatusChanged())
        return code

    def cancel(self) -> None:
        """Stop the job in hand. Queued text comes back as a ``Suggestion``."""
        self.jobs.cancel()

    async def idle(self) -> None:
        await self.jobs.idle()

    async def close(self) -> None:
        self.cancel()
        await self.idle()
        if self._starting:
            await asyncio.wait([self._starting])
        for feature in self.features:
            with self.reporting():
                await feature.close()
        await self.jobs.end_background()
        self._lease.release()

    def status(self) -> list[StatusItem]:
        return status_items(self)

    def update(self, **changes: Any) -> None:
        """Change fields of ``state``, as in ``update(mode="plan")``."""
        self.state = replace(self.state, **changes)
        self.emit(events.StatusChanged())
        self._save_state()

    def use_model(self, model: Model | None, thinking: ThinkingLevel | None = None) -> None:
        self.model, self.thinking = model, thinking or self.thinking
        self.model_problems.clear()
        self.emit(events.StatusChanged())
        self._save_state()

    # What commands and features call.

    def emit(self, event: events.Event) -> None:
        """Safe from any thread."""
        if self._loop and self._loop[1] != threading.get_ident():
            with contextlib.suppress(RuntimeError):  # The loop has closed.
                self._loop[0].call_soon_threadsafe(self.emit, event)
            return
        for listener in self._listeners:
            listener(event)
        if isinstance(event, events.MessageAdded) and isinstance(event.message, ToolResult | UserMessage):
            save_seen(self.log, self.project.root, self._read_files)
        if isinstance(event, events.StepFinished) and self.turn:
            self._after_step(self.turn)

    def notify(self, text: Text, level: events.Level = "info") -> None:
        self.emit(events.Notice(text, level))

    def warn(self, text: Text) -> None:
        self.notify(text, "warning")

    def show(self, text: Text, style: Literal["plain", "markdown", "diff"] = "plain", *, data: object = None) -> None:
        self.emit(events.Output(secrets.mask(str(text)), style, data=data))

    @contextlib.contextmanager
    def reporting(self) -> Iterator[None]:
        """A failure in here is shown once as a warning, and the work around it goes on."""
        try:
            yield
        except Exception as error:
            if str(error) not in self._reported:
                self._reported.add(str(error))
                self.notify(explain(error), "warning")

    def background(self, job: Coroutine[Any, Any, object]) -> "asyncio.Task[None]":
        """Run beside the conversation until the session closes."""

        async def reported() -> None:
            with self.reporting():
                await job

        task = self.jobs.beside(reported())
        task.add_done_callback(lambda _: job.close())  # In case it was cancelled before it began.
        return task

    def feature(self, kind: type[Kind]) -> Kind:
        return next(feature for feature in self.features if isinstance(feature, kind))

    def policy(self) -> Policy:
        state = self.state
        policy = replace(policy_of(self.project, state.mode), approval=state.approval, task_path=state.task_path)
        if self.options.frontend in ("http", "mcp", "eval"):  # Whoever asks there is not this machine's user.
            policy = replace(policy, readable=(policy.root, home() / "outputs", bundled("skills"), bundled("rules-1c")))
        for feature in self.features:
            policy = feature.policy(policy)
        return policy

    def capabilities(self) -> list[Capability]:
        return [*registry.everything(), *(item for feature in self.features for item in feature.capabilities())]

    def context(self, caller: Literal["model", "slash"]) -> Context:
        origin = Origin(self.log.lineage, self.turn.id if self.turn else uuid.uuid4().hex[:12])
        read_files = self._read_files if caller == "model" else ReadFiles()
        checks = not self.options.plain
        context = Context(self.project, self.keeper, origin, self.emit, caller, read_files, self.shell, checks)
        return replace(context, room=room_in(self.model.info.context_window)) if self.model else context

    @property
    def shell(self) -> Shell:
        program = self.settings.get("shellPath", "")
        return Shell(program) if program else default_shell()

    @cached_property
    def tools(self) -> "Tools":
        from agent_profile.tools.toolbox import Tools

        loaded = opening.logged_tools(self.log)
        return Tools(self.capabilities, lambda: self.context("model"), self.options.tools, loaded)

    @cached_property
    def _read_files(self) -> ReadFiles:
        return load_seen(self.log, self.project.root)

    @cached_property
    def system_sections(self) -> dict[str, str]:
        return prompting.system_prompt(self)

    def agent(self, supervisor: Supervisor) -> Agent:
        if self.model is None:
            raise UserError(phrase("app.no_model"))
        limits, compaction = self.settings.limits, self.settings.compaction
        system = "\n\n".join(self.system_sections.values())
        return Agent(self.model, self.tools, self.log, system, self.emit, self.thinking, limits, compaction, supervisor)

    async def run_turn(self, request: str, images: Sequence[Image] = (), *, context: str = "") -> int:
        """For a command that puts the model to work. ``context`` reaches the model but is not shown."""
        if piped := self.piped:
            self.piped = None
            request = "\n\n".join(filter(None, [request, await piped()]))
        if self.model:
            require_room(request, self.model.info)
        return await self._run(Turn(self, request), images, context)

    async def finish_turn(self) -> int:
        record = self.log.latest(TURN_RECORD)
        self.notify(phrase("app.resuming"))
        return await self._run(Turn(self, record["request"], str(record.get("id", ""))), (), "", resumed=True)

    def switch(self, log: SessionLog, state: State | None = None, *, redraw: bool = True) -> None:
        """Go on in another log: a new one, a fork or a resumed one. A turn in flight moves with it."""
        left, self.log = self.log, self._lease.take(log, self.project, self.options)
        self.state = state or self.state
        self.context_tokens = 0
        if self.turn:
            self.turn.agent.log = self.log
            self._save_state()
            # Whoever reopens the old log must not take up work that has moved on.
            left.record(TURN_RECORD, {"id": self.turn.id, "ending": "moved"})
            self.turn.mark_open()
        else:
            self.keeper.granted.clear()
            vars(self).pop("tools", None)
            vars(self).pop("_read_files", None)
            self._take_up_log()
        if redraw:
            self.emit(events.HistoryReplaced())
        self.emit(events.StatusChanged())

    async def reload(self) -> None:
        """Read settings, instructions, skills and prompts again."""
        self.settings.reload()
        self.project.rediscover()
        self.resources = Resources(self.project, self.settings, self.emit)
        self.models = opening.model_registry(self.project, self.options)
        self._reported.clear()
        for feature in self.features:
            with self.reporting():
                await feature.reload()
        await asyncio.to_thread(self._load_commands)
        self.emit(events.StatusChanged())

    async def _start(self) -> None:
        await asyncio.to_thread(self._load)
        for problem in self.model_problems:
            with self.reporting():
                raise UserError(problem)
        self._take_up_log()
        for feature in self.features:
            with self.reporting():
                await feature.start()
        self.emit(events.StatusChanged())

    def _take_up_log(self) -> None:
        """Say what opening the log met with, and how full its context is."""
        if self.log.damaged_lines:
            self.notify(phrase("app.damaged_log", count=self.log.damaged_lines, path=self.log.path), "warning")
        if self._lease.forked:
            self.notify(phrase("app.session_busy"), "warning")
        if self.log.transcript:
            self.context_tokens = context_tokens(self.log, Request("", self.log.context))

    def _load(self) -> None:
        with self.reporting():
            secrets.remember_named(self.project.env.values)
        with self.reporting():
            self.project.recover()
        self.features = [] if self.options.plain else [kind(self) for kind in feature_classes()]
        add_probes(self.project)
        self._load_commands()
        self.tools.current_specs()

    def _load_commands(self) -> None:
        from agent_profile.app.command import collect

        vars(self).pop("system_sections", None)
        with self.reporting():
            self.models.remember_secrets()
        self.commands = collect(self)

    async def _serve(self, work: Callable[[], Coroutine[Any, Any, int]]) -> int:
        try:
            code = await self._guarded(work)
            while code == 0 and (batch := self.inbox.take("steer") or self.inbox.take("follow_up")):
                text = "\n\n".join(message.text for message in batch)
                images = [image for message in batch for image in message.images]
                code = await self._guarded(partial(self.run_turn, text, images))
            return code
        finally:
            if self.inbox.waiting:
                self.emit(events.Suggestion(self.inbox.withdraw()))

    async def _guarded(self, work: Callable[[], Coroutine[Any, Any, int]]) -> int:
        try:
            await self.start()
            return await work()
        except Exception as error:
            self.notify(explain(error), "error")
            return error.exit_code if isinstance(error, UserError) else 1

    async def _run(self, turn: Turn, images: Sequence[Image], context: str, *, resumed: bool = False) -> int:
        self.turn = turn
        try:
            self._save_state()
            await turn.run(images, context, resumed=resumed)
        finally:
            self.turn = None
        for feature in self.features:
            with self.reporting():
                await feature.after_turn(turn)
        if self.options.frontend == "print" and (turn.errors_left or turn.cut_off):  # A script reads only the code.
            self.notify(phrase("app.errors_left" if turn.errors_left else "app.answer_cut_off"), "error")
            return 1
        return 0 if turn.ending == "done" else 1

    def _after_step(self, turn: Turn) -> None:
        self.context_tokens = turn.agent.context_tokens()
        self._save_state()
        self.emit(events.StatusChanged())

    def _save_state(self) -> None:
        if self.turn:
            self._lease.hold(self.log)
        opening.remember(self.log, self.state, self.model, self.thinking)
        if self.turn:
            opening.remember_tools(self.log, self.tools.loaded)
