"""Real processes that work on one project and are killed at random, and what must hold after each kill.

A scenario's ``work`` runs in the child and reports each step that it finished. ``check`` runs in the parent.
"""

import asyncio
import contextlib
import hashlib
import itertools
import multiprocessing
import os
import random
import shutil
import sys
import time
import uuid
from pathlib import Path

from agent_profile.agent.log import TURN_RECORD, SessionLog
from agent_profile.app.features import rotation
from agent_profile.app.opening import latest_session
from agent_profile.app.settings import Settings
from agent_profile.core.messages import ToolResult, text_of
from agent_profile.host.checkpoints import content
from agent_profile.host.moves import Move, apply_moves
from agent_profile.host.profile import bundled
from agent_profile.project.project import Project
from tests.support import knowledge
from tests.support.sessions import open_session, tool

_CHANGES_THE_DISK = {"os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod"}
_PATIENCE = 300


def digest(root):
    files = sorted((str(path), path.is_file() and path.read_bytes()) for path in root.rglob("*"))
    return hashlib.sha256(repr(files).encode()).hexdigest()


def leftovers(root):
    return [path.name for path in root.rglob(".pi-1c-*")]


class Scenario:
    """``span`` is about how many changes of the disk a few steps make."""

    span = 60

    def __init__(self, root):
        self.root = root

    def finish(self):
        """Checked once, after the last kill."""
        assert not leftovers(self.root)


class Edits(Scenario):
    """Edits of a module, new objects in several files each, and undo, all in one session."""

    span = 150

    def __init__(self, root):
        super().__init__(root)
        self.states = [digest(root)]

    async def work(self, chance, say):
        async with open_session(self.root, mode="build", resume=latest_session(self.root)) as session:
            say(("ready",))
            while True:
                name = f"Н{chance.getrandbits(40)}"
                step = chance.choice(["edit", "create", "create", "undo"])
                say(("begin", step))
                if step == "undo":
                    await session.submit("/undo --apply")
                elif step == "edit":
                    await add_comment(session, name)
                else:
                    await add_catalog(session, name)
                assert step == "undo" or not session.results[-1].is_error, text_of(session.results[-1])
                say(("done", digest(self.root), name))

    def check(self, heard):
        project, step = Project(self.root), None
        project.recover()
        for message in heard:
            if message[0] == "begin":
                step = message[1]
            elif message[0] == "done":
                self._note(step, message[1])
                assert step == "undo" or message[2] in latest_session(self.root).read_text(encoding="utf-8")
                step = None
        self._note(step, digest(self.root))
        records = list(project.checkpoints.records())
        assert len(records) == len(self.states) - 1
        assert all(content(change.path) == change.after for record in records[:1] for change in record.changes())
        assert not leftovers(self.root)

    def _note(self, step, state):
        if state == self.states[-1]:
            return
        assert step, "files changed between two steps"
        if step == "undo":
            self.states.pop()
            assert state == self.states[-1], "an undo was left half done"
        else:
            self.states.append(state)

    def finish(self):
        checkpoints = Project(self.root).checkpoints
        for state in reversed(self.states[:-1]):
            checkpoints.undo(checkpoints.last_turn(None))
            assert digest(self.root) == state


class Knowledge(Scenario):
    """Each commit adds a rule and retires the one before it, so half a commit shows as two active rules, or none."""

    span = 90

    async def work(self, chance, say):
        say(("ready",))
        while True:
            say(("done", self._replace_the_rule()))

    def _replace_the_rule(self):
        statement, old = f"Правило {uuid.uuid4().int % 10**9}", knowledge.contents(self.root).active
        knowledge.teach(self.root, knowledge.rule(statement, supersedes=[item.id for item in old]))
        return statement

    def check(self, heard):
        contents = knowledge.contents(self.root)
        assert not contents.damage
        assert {message[1] for message in heard[1:]} <= {item.statement for item in contents.items.values()}
        assert len(contents.active) == bool(contents.items)

    def finish(self):
        _run_to_the_end(self, "_replace_the_rule")
        assert not knowledge.contents(self.root).drifted
        super().finish()


class Rotation(Scenario):
    """One endless task that fills the context every other step. Each process goes on as ``pi-1c -c`` does."""

    task = "Пиши файлы по порядку и не трогай склад."
    lineage = None

    async def work(self, chance, say):
        def reply(request):
            session.model.replies.append(reply)
            if not request.tools:
                return "## Current State\nИдёт."
            said = "\n".join(map(text_of, request.messages))
            assert self.task in said
            say(("asked", session.log.lineage))
            if any(isinstance(message, ToolResult) for message in request.messages):
                return tool("read", path="long.txt")
            return tool("write", path=f"{chance.getrandbits(40)}.txt", content="x")

        rotation._MOST_IN_A_TURN = sys.maxsize  # Or a fast machine ends the turn before a late kill.
        (self.root / "long.txt").write_text("длинная строка файла\n" * 900, encoding="utf-8")
        async with open_session(
            self.root, reply, window=20_000, mode="build", resume=latest_session(self.root)
        ) as session:
            session.settings.set("limits.steps", 10**6)
            await session.submit("/session-rotate on 50")
            say(("ready",))
            await (session.resume() if session.unfinished else session.submit(self.task))
            raise AssertionError(session.shown)

    def check(self, heard):
        self.lineage = self.lineage or next((message[1] for message in heard[1:]), None)
        if self.lineage:
            log = SessionLog.open(latest_session(self.root))
            assert log.lineage == self.lineage
            assert any(self.task in text_of(message) for message in log.context)
            assert log.latest(TURN_RECORD).get("request") == self.task, "the task would not be taken up again"
        assert all("## Links" in path.read_text(encoding="utf-8") for path in self.root.glob("handoffs/*.md"))

    def finish(self):
        """A scratch file goes with the next write to its folder, so that of the last kill may still be there."""
        assert len(leftovers(self.root)) <= 2


class Dump(Scenario):
    """A dump from a base replaces the sources. Every file holds the number of its dump."""

    span = 120
    dumped = False

    async def work(self, chance, say):
        say(("ready",))
        source = self.root.parent / "dumped"
        while True:
            source.write_bytes(b"%d" % (number := chance.getrandbits(40)))
            new = {self.root / "dump" / str(folder) / "Module.bsl" for folder in chance.sample(range(8), 5)}
            gone = set(self.root.glob("dump/*/*")) - new
            apply_moves([*(Move(path, None) for path in gone), *(Move(path, source) for path in new)], self.root)
            say(("done", number))

    def check(self, heard):
        Project(self.root).recover()
        numbers = [path.read_bytes() for path in self.root.glob("dump/*/*")]
        self.dumped = self.dumped or bool(numbers or heard[1:])
        assert (len(numbers), len(set(numbers))) == ((5, 1) if self.dumped else (0, 0))
        assert not leftovers(self.root)


SCENARIOS = (Edits, Knowledge, Rotation, Dump)


async def add_comment(session, name):
    await session.call("read", path=knowledge.PRICES, limit=1)
    anchor = "#Область ПрограммныйИнтерфейс"
    await session.call("edit", path=knowledge.PRICES, oldText=anchor, newText=f"// {name}\n{anchor}")


async def add_catalog(session, name):
    subsystem = next(session.project.root.glob("src/cf/Subsystems/*.xml")).stem
    roles = [path.stem for path in session.project.root.glob("src/cf/Roles/*.xml")]
    await session.call("metadata_create", name=f"Справочник.{name}", subsystem=subsystem, roles=roles)


def kill_repeatedly(kind, folder, kills, seed, *, by_clock=False):
    """How many steps were finished between the kills.

    A kill falls just before a random change of the disk or, ``by_clock``, at a random moment.
    """
    scenario, chance, steps = kind(_project(folder)), random.Random(seed), 0
    for _ in range(kills):
        fatal = 0 if by_clock else chance.randint(1, scenario.span)
        process, pipe = _start(_work, scenario, chance.getrandbits(32), fatal)
        heard = [_receive(pipe)]
        if by_clock:
            time.sleep(chance.random() ** 2 * 2)
            process.kill()
        heard += _rest(process, pipe)
        assert process.exitcode in (-9, 9, -15), f"the process ended by itself with {process.exitcode}"
        scenario.check(heard)
        steps += sum(message[0] in ("done", "asked") for message in heard)
    scenario.finish()
    return steps


def share_a_project(folder, instances, steps):
    """The project's root, and for each instance what it was told had been saved."""
    root = _project(folder)
    barrier = _context().Barrier(instances)
    started = [_start(_share, root, f"Окно{number}", steps, barrier) for number in range(instances)]
    told = [_rest(process, pipe) for process, pipe in started]
    assert [process.exitcode for process, _ in started] == [0] * instances
    return root, told


async def _share(say, root, window, steps, barrier):
    async with open_session(root, mode="build", resume=latest_session(root)) as session:
        for name in (f"{window}_{number}" for number in range(steps)):
            for add in (add_comment, add_catalog):
                barrier.wait(_PATIENCE)
                await add(session, name)
                if not session.results[-1].is_error:
                    say((add.__name__, name))
            barrier.wait(_PATIENCE)
            for number in range(5):
                Settings(session.project).set(["shared", f"{name}_{number}"], True)
                session.project.env.update({f"K{name}_{number}".upper(): "1"})
            knowledge.teach(root, knowledge.rule(f"Правило {name}", topic=name))


async def _work(say, scenario, seed, fatal):
    changes = itertools.count(1)

    def die_in_time(event, arguments):
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if (writes or event in _CHANGES_THE_DISK) and next(changes) == fatal:
            os.kill(os.getpid(), 9)

    def report(message):
        say(message)
        if fatal and message == ("ready",):
            sys.addaudithook(die_in_time)

    await scenario.work(random.Random(seed), report)


def _run_to_the_end(scenario, method):
    process, pipe = _start(_call, scenario, method)
    _rest(process, pipe)
    assert process.exitcode == 0


async def _call(say, scenario, method):
    getattr(scenario, method)()


def _project(folder):
    return Path(shutil.copytree(bundled("demo"), folder / "Мой проект")).resolve()


def _context():
    """A server that has the product imported makes a process in milliseconds. Windows has none."""
    context = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
    context.set_forkserver_preload(
        [__name__, "agent_profile.project.checking", "agent_profile.project.editing.metadata_changes"]
    )
    return context


def _start(work, *arguments):
    ours, theirs = _context().Pipe(duplex=False)
    process = _context().Process(target=_child, args=(os.environ["PI_1C_HOME"], theirs, work, arguments), daemon=True)
    process.start()
    theirs.close()
    return process, ours


def _child(home, pipe, work, arguments):
    os.environ["PI_1C_HOME"] = home
    sys.dont_write_bytecode = True
    asyncio.run(work(pipe.send, *arguments))


def _receive(pipe):
    assert pipe.poll(_PATIENCE), "the process hangs"
    return pipe.recv()


def _rest(process, pipe):
    heard = []
    with pipe, contextlib.suppress(EOFError, OSError):
        while True:
            heard.append(_receive(pipe))
    process.join()
    return heard
