"""Sub-agents and workflows. What must overlap or take turns is proved through the real SDK."""

import asyncio
import json
import re
import threading

import pytest

from agent_profile.agent.log import SessionLog
from agent_profile.app.features.team import Delegation
from agent_profile.core import events
from agent_profile.core.messages import ToolResult, text_of
from agent_profile.core.model import ModelError
from agent_profile.project import risk
from agent_profile.project.project import Project
from agent_profile.tools.live.data import TEST_DATA
from tests.support.model_server import ModelServer, call, error
from tests.support.sessions import Person, open_session, tool

GOOD = "Процедура А()\nКонецПроцедуры\n"
BROKEN = "Процедура А()\n\tЕсли Истина Тогда\nКонецПроцедуры\n"


def role_of(request):
    found = re.search(r"# Your role: 1c-(\S+)", request.system)
    return found[1] if found else ""


def tasks(*roles):
    return [{"agent": role, "task": f"задача {number}"} for number, role in enumerate(roles)]


def reports(text):
    return [json.loads(line) for line in text.splitlines() if line.startswith("{")]


def script(session, first, **roles):
    """The parent makes one call; each role has its own replies, and then just says that it is done."""
    queues = {name.replace("_", "-"): list(replies) for name, replies in {"": [first], **roles}.items()}
    session.model.replies[:] = [lambda request: (queues.get(role_of(request)) or ["Готово."]).pop(0)] * 100


def started(session):
    return [event.role.removeprefix("1c-") for event in session.heard if isinstance(event, events.ChildStarted)]


async def test_three_readers_overlap(tmp_path, home):
    together = threading.Barrier(3, timeout=60)

    def reply(request):
        if role_of(request):
            together.wait()
            return "нашёл"
        return (
            "Готово."
            if request.results
            else call("subagent_1c", parallel=tasks("explorer", "reviewer", "1c-arch-reviewer"))
        )

    with ModelServer(reply) as server:
        server.install(home)
        async with open_session(tmp_path) as session:
            assert await session.submit("исследуй") == 0
    assert [(item["status"], item["summary"]) for item in reports(text_of(session.results[0]))] == [("ok", "нашёл")] * 3
    children = [request for request in server.requests if role_of(request)]
    assert not {"write", "edit", "bash", "subagent_1c", "workflow_1c"} & {
        name for item in children for name in item.tools
    }
    assert not any("исследуй" in request.text for request in children)


async def test_writers_take_turns_and_a_failed_child_sinks_nobody(tmp_path, home):
    def reply(request):
        role = role_of(request)
        if role == "tester":
            return error(400)
        if request.results or role == "code-reviewer":
            return "Готово."
        if role:
            return call("write", path=f"{role}.bsl", content=GOOD)
        return call("subagent_1c", parallel=tasks("developer", "tester", "fixer", "reviewer"))

    with ModelServer(reply) as server:
        server.install(home)
        async with open_session(tmp_path, mode="build") as session:
            await session.submit("сделай")
    order = [type(event) for event in session.heard if isinstance(event, events.ChildStarted | events.ChildFinished)]
    assert order == [events.ChildStarted, events.ChildFinished] * 4
    found = reports(text_of(session.results[0]))
    assert [item["status"] for item in found] == ["ok", "error", "ok", "ok"]
    assert (found[0]["artifacts"], found[0]["verification"][0]["status"]) == (["developer.bsl"], "passed")


@pytest.mark.parametrize(
    ("mode", "role"), [("ask", "explorer"), ("ask", "developer"), ("plan", "planner"), ("build", "reviewer")]
)
async def test_no_child_writes_above_its_ceiling(tmp_path, home, mode, role):
    def reply(request):
        if request.results:
            return "Готово."
        return (
            call("write", path="openspec/a.md", content="x")
            if role_of(request)
            else call("subagent_1c", agent=role, task="пиши")
        )

    with ModelServer(reply) as server:
        server.install(home)
        async with open_session(tmp_path, mode=mode) as session:
            await session.submit("сделай")
    assert list(tmp_path.iterdir()) == []
    assert len(server.requests) == (2 if role == "developer" else 4)


async def test_a_chain_passes_reports_on_and_a_childs_claims_are_not_evidence(tmp_path):
    claimed = {"artifacts": ["x"], "constraints": "только расширение", "verification": [{"status": "passed"}]}
    claim = f"Всё.\n## Upstream Handoff\n```json\n{json.dumps(claimed)}\n```"
    async with open_session(tmp_path, mode="build", approval="safe", dialogs=Person("deny")) as session:
        chain = [{"agent": "developer", "task": "а"}, {"agent": "explorer", "task": "до {previous} после"}]
        script(session, tool("subagent_1c", chain=chain), developer=[tool("write", path="a.bsl", content=GOOD), claim])
        await session.submit("сделай")
    first = reports(text_of(session.results[0]))[0]
    assert (first["artifacts"], first["constraints"], first["verification"][0]["status"]) == (
        [],
        ["только расширение"],
        "skipped",
    )
    assert session.dialogs.asked[0].role == "1c-developer"
    explorer = next(request for request in session.model.requests if role_of(request) == "explorer")
    assert re.fullmatch(r"до ## Upstream Handoff.*только расширение.* после", text_of(explorer.messages[-1]), re.DOTALL)


@pytest.mark.parametrize("stop", ["escape", "timeout"])
async def test_stalled_children_are_stopped(tmp_path, monkeypatch, stop):
    monkeypatch.setenv("PI_1C_SUBAGENT_TIMEOUT_MS", "50" if stop == "timeout" else "600000")
    async with open_session(tmp_path, tool("subagent_1c", parallel=tasks("explorer", "explorer"))) as session:
        answer = session.model.stream

        async def stall(request):
            if role_of(request):
                if stop == "escape":
                    session.cancel()
                await asyncio.Event().wait()
            async for item in answer(request):
                yield item

        session.model.stream = stall
        assert await session.submit("ищи") == (130 if stop == "escape" else 0)
    statuses = {event.status for event in session.heard if isinstance(event, events.ChildFinished)}
    assert statuses == {"cancelled" if stop == "escape" else "error"}
    assert isinstance(session.results[0], ToolResult)


@pytest.mark.parametrize("trusted", [False, True])
async def test_a_projects_own_role_needs_trust(tmp_path, trusted):
    (tmp_path / ".pi/agents").mkdir(parents=True)
    (tmp_path / ".pi/agents/own.md").write_text("---\nname: 1c-own\ntools: [read]\n---\nRead.")
    async with open_session(tmp_path, trusted=trusted) as session:
        assert len(session.feature(Delegation).roles) == 13 + trusted


async def test_every_shipped_role_names_real_tools(tmp_path):
    async with open_session(tmp_path) as session:
        known = {name for item in session.capabilities() for name in (item.tool, item.group and item.group.name)}
        for role in session.feature(Delegation).roles.values():
            assert role.tools.listed <= known | {"1c", "mcp", TEST_DATA.name}, role.name
            assert not role.tools.unknown, role.name


REJECT = '## Upstream Handoff\n{"unresolved": ["a.bsl:1 не то"]}'


@pytest.mark.parametrize(
    ("content", "reviews", "verdict", "fixes"),
    [
        (GOOD, [], "passed", 0),
        (GOOD, [REJECT], "passed", 1),
        (GOOD, [REJECT] * 9, "failed", 2),
        (BROKEN, [], "failed", 2),
        (None, [], "not verified", 0),
    ],
)
async def test_a_workflow_passes_only_on_checks_that_ran(tmp_path, content, reviews, verdict, fixes):
    async with open_session(tmp_path, mode="build") as session:
        developer = [tool("write", path="a.bsl", content=content)] if content else ["Все проверки пройдены."]
        script(
            session, tool("workflow_1c", workflow="feature", task="сделай"), developer=developer, code_reviewer=reviews
        )
        await session.submit("сделай")
    assert text_of(session.results[0]).startswith(f"Workflow feature: {verdict}.")
    assert started(session)[:5] == ["explorer", "planner", "developer", "tester", "code-reviewer"]
    assert started(session).count("error-fixer") == fixes
    assert {event.task for event in session.heard if isinstance(event, events.ChildStarted)} == {"сделай"}
    assert {"passed": "проверки пройдены", "failed": "не прошёл", "not verified": "без проверки"}[
        verdict
    ] in session.shown


async def test_a_workflow_resumes_in_another_process_at_its_unfinished_stage(tmp_path):
    async with open_session(tmp_path, mode="build") as session:
        first = tool("workflow_1c", workflow="feature", task="сделай")
        script(session, first, developer=[tool("write", path="a.bsl", content=GOOD)], tester=[ModelError("down")])
        await session.submit("сделай")
    async with open_session(tmp_path, resume=session.log.path) as again:
        script(again, tool("workflow_1c", workflow="resume"))
        await again.submit("дальше")
    assert started(again) == ["tester", "code-reviewer"]
    assert text_of(again.results[-1]).startswith("Workflow feature: passed.\nChanged: a.bsl")


async def test_lite_depth_skips_the_review_of_a_harmless_change(tmp_path):
    async with open_session(tmp_path, mode="build") as session:
        await session.submit("/litemode on")
        script(
            session,
            tool("workflow_1c", workflow="bugfix", task="x"),
            error_fixer=[tool("write", path="a.bsl", content=GOOD)],
        )
        await session.submit("сделай")
    assert started(session) == ["explorer", "error-fixer", "tester"]
    assert (tmp_path / ".dev.env").read_text() == "VERIFICATION_DEPTH=lite\nUI_TESTING=off\n"


def test_the_tier_follows_the_files_and_not_the_words(demo):
    project = Project(demo)
    (demo / "notes.md").write_text("x")
    posting = next(path for path in demo.glob("src/cf/Documents/*/Ext/ObjectModule.bsl"))
    scary = "миграция, обмен и производительность в продакшене: опечатка в notes.md"
    mild = f"поправь мелочь в Документ.{posting.parts[-3]}.МодульОбъекта"
    assert [risk.tier_of(project, risk.places_in(project, text)) for text in (scary, mild)] == [
        (1, set()),
        (3, {"posting"}),
    ]


async def test_a_small_task_gets_no_team(tmp_path):
    (tmp_path / "a.bsl").write_text("")
    async with open_session(tmp_path, mode="build") as session:
        assert "no team" in await session.call("workflow_1c", workflow="auto", task="опечатка в a.bsl")
    assert started(session) == []


@pytest.mark.parametrize(
    ("added", "path"),
    [("// раз\n", "quick-fix"), ("// раз\n" * 41, "full-cycle"), ("Движения.Записать();\n", "full-cycle")],
)
async def test_a_quick_fix_is_promoted_by_its_real_diff(demo, added, path):
    module = next(demo.glob("src/cf/Documents/*/Ext/ObjectModule.bsl"))
    async with open_session(demo, mode="build") as session:
        await session.submit("/taskmode quick")
        await session.call("write", path=str(module), content=module.read_text(encoding="utf-8-sig") + "\n" + added)
    assert session.state.task_path == path
    assert ("ends with a review" in repr(session.log.messages)) is (path == "full-cycle")


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("/caveman ultra", "as few words"),
        ("/caveman on", "Be terse"),
        ("/economymode on", "Economy"),
        ("/rulesmodel gpt6", "never with a patch"),
        ("/taskmode analytics", "analytics"),
    ],
)
async def test_a_switch_reaches_the_next_request(tmp_path, line, told):
    async with open_session(tmp_path) as session:
        for text in ("раз", line, "два"):
            assert await session.submit(text) == 0
    assert [told in repr(request.messages) for request in session.model.requests] == [False, True]


async def test_a_child_takes_its_tiers_model(tmp_path, home):
    with ModelServer([call("subagent_1c", agent="explorer", task="ищи"), "нашёл", "Готово."]) as server:
        server.install(home)
        async with open_session(tmp_path) as session:
            assert await session.submit("/economymode models light test/cheap") == 0
            await session.submit("ищи")
    assert [request.body["model"] for request in server.requests] == ["scripted", "cheap", "scripted"]


async def test_views_show_real_state_and_the_budget_holds(tmp_path, monkeypatch):
    monkeypatch.setenv("PI_1C_CONTEXT_BUDGET", "6000")
    (tmp_path / "AGENTS.md").write_text("A long rule. " * 3000)
    async with open_session(tmp_path, mode="plan") as session:
        await session.call("ls")
        for line in ("/status", "/context", "/session-stats", "/agents", "/capabilities"):
            assert await session.submit(line) == 0
    status, context, stats, agents, tools = [event.data for event in session.heard if isinstance(event, events.Output)]
    assert (status["mode"], context["budget"], stats["calls"], len(agents)) == ("plan", 6000, "ls 1", 13)
    assert context["parts"]["system:instructions"] <= 1010
    assert "read" in tools["сейчас"]
    assert "AGENTS.md" in session.shown
    assert SessionLog.open(session.log.path).usage == session.log.usage


async def test_checks_that_break_on_one_childs_work_sink_no_other(tmp_path, monkeypatch):
    def broken(*arguments):
        raise OSError("disk")

    monkeypatch.setattr("agent_profile.agent.team.verify", broken)
    async with open_session(tmp_path, mode="build") as session:
        script(session, tool("subagent_1c", parallel=tasks("developer", "explorer")))
        await session.submit("сделай")
    writer, reader = reports(text_of(session.results[-1]))
    assert (writer["verification"][0]["status"], reader["status"]) == ("skipped", "ok")


@pytest.mark.parametrize("line", ["Tools: read, grep", "tools: Read Grep", "tools: read; grep"])
async def test_a_roles_tools_are_read_as_people_type_them(tmp_path, home, line):
    (home / "agents").mkdir(parents=True)
    (home / "agents" / "own.md").write_text(f"---\n{line}\n---\nЧитай.", encoding="utf-8")
    async with open_session(tmp_path) as session:
        role = session.feature(Delegation).roles["1c-own"]
    assert (role.tools.listed, role.writes) == ({"read", "grep"}, False)


@pytest.mark.parametrize(("review", "sent_back"), [("Замечаний нет.", False), (ModelError("down"), True)])
async def test_a_review_that_failed_does_not_end_a_full_cycle(tmp_path, review, sent_back):
    async with open_session(tmp_path, mode="build") as session:
        await session.submit("/taskmode full-cycle")
        calls = [tool("write", path="a.bsl", content=GOOD), tool("subagent_1c", agent="reviewer", task="проверь")]
        script(session, calls, code_reviewer=[review])
        await session.submit("сделай")
    assert ("ends with a review" in repr(session.log.messages)) is sent_back
