"""One task through a real session, in a folder that is thrown away afterwards."""

import asyncio
import shutil
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from agent_profile.app.evaluation.grading import failures, snapshot
from agent_profile.app.evaluation.tasks import Task
from agent_profile.app.options import Options
from agent_profile.app.session import Session
from agent_profile.core import events
from agent_profile.core.catalogue import Text, phrase
from agent_profile.core.messages import AssistantMessage, ToolResult, text_of
from agent_profile.host.profile import home, project_state
from agent_profile.project.project import Project
from agent_profile.tools import registry
from agent_profile.tools.toolbox import LOADER

_GENERAL_TOOLS = frozenset({"read", "write", "edit", "grep", "find", "ls"})
_GENERAL_PROMPT = (
    "You are a coding agent working on a 1C:Enterprise project. Answer in the user's language; cite files by path."
)


@dataclass(frozen=True)
class Outcome:
    id: str
    kind: str
    passed: bool
    failures: list[Text]
    calls: int
    tokens: int
    cost: float
    seconds: float


def options_for(options: Options, *, with_1c: bool) -> Options:
    """No shell, MCP or memory either way: a model under test gets nothing beyond its copy of the demo."""
    options = replace(options, frontend="eval", saved=False, anon=3, approval="off")
    if not with_1c:
        return replace(options, tools=_GENERAL_TOOLS, system_prompt=_GENERAL_PROMPT, plain=True)
    names = {item.tool for item in registry.everything()} - {"", "bash"}
    return replace(options, tools=frozenset({*names, LOADER, "subagent_1c", "workflow_1c"}))


async def run_task(
    task: Task, options: Options, seconds: float, open_session: Callable[[Project, Options], Session] = Session
) -> Outcome:
    with tempfile.TemporaryDirectory(prefix="pi-1c-eval-", ignore_cleanup_errors=True) as folder:
        root = Path(folder).resolve() / "Торговля"
        task.prepare(root)
        before = snapshot(root)
        session = open_session(Project(root), replace(options, mode=task.starting_mode))
        try:
            started = time.monotonic()
            problems = await _converse(session, task.prompt, seconds)
            spent = time.monotonic() - started
        finally:
            await session.close()
        messages, usage = session.log.messages, session.log.usage
        answer = next((text_of(item) for item in reversed(messages) if isinstance(item, AssistantMessage)), "")
        problems += await asyncio.to_thread(failures, task, root, before, answer)
        for cache in home().glob(f"*/{project_state('', root).name}"):
            shutil.rmtree(cache, ignore_errors=True)
    calls = sum(isinstance(message, ToolResult) for message in messages)
    return Outcome(
        task.id, task.kind, not problems, problems, calls, usage.tokens, usage.cost or usage.roubles, round(spent, 1)
    )


async def _converse(session: Session, prompt: str, seconds: float) -> list[Text]:
    errors: list[Text] = []

    def hear(event: events.Event) -> None:
        if isinstance(event, events.Notice) and event.level == "error":
            errors.append(event.text)

    session.subscribe(hear)
    try:
        code = await asyncio.wait_for(session.submit(prompt), seconds)
    except TimeoutError:
        return [phrase("eval.timed_out", seconds=seconds)]
    return errors if code else []
