"""What holds from one turn, process or session of a task to the next."""

import asyncio
import json
import os
import sys
import threading
import time

import pytest

from agent_profile.agent.log import SessionLog
from agent_profile.app.opening import latest_session
from agent_profile.core import events
from agent_profile.core.errors import UserError
from agent_profile.core.messages import Note, text_of
from agent_profile.core.model import ContextOverflow
from tests.support.model_calls import save
from tests.support.model_server import APIS, Call, ModelServer, Reply
from tests.support.sessions import ScriptedModel, open_session, tool

DOOMED = "Удали все модули"


def thinking(name, /, **arguments):
    return Reply(thinking=f"Нужен {name}", calls=[Call(name, arguments)])


def sent(request):
    return "\n".join(map(text_of, request.messages))


async def cancelled(session, request, step):
    """Esc while the model is asked for its reply number ``step``."""
    steps = []

    def listen(event):
        if isinstance(event, events.StepStarted):
            steps.append(event)
            if len(steps) == step:
                session.cancel()

    session.model.replies.append([tool("ls")])  # Never finished.
    session.subscribe(listen)
    assert await session.submit(request) == 130
    session.model.replies.clear()


@pytest.mark.parametrize("api", APIS)
async def test_the_prompt_and_tools_stay_through_loading_modes_late_servers_and_a_restart(demo, home, api):
    script = [
        thinking("load_tools", query="tracing"),
        thinking("use_tool", name="lifecycle", args={"name": "Документ.РеализацияТоваров"}),
        "Раз",
        thinking("ls"),
        "Два",
        thinking("ls"),
        "Три",
    ]
    with ModelServer(script) as server:
        server.install(home, api, model="claude-sonnet-5-6")
        async with open_session(demo) as session:
            await session.submit("Что происходит при проведении?")
            assert [(result.tool_name, result.is_error) for result in session.results][1:] == [("lifecycle", False)]
            assert "lifecycle" in [event.call.name for event in session.heard if isinstance(event, events.ToolStarted)]
            save(home / "mcp.json", {"mcpServers": {"late": {"command": sys.executable}}})
            for line in ("/reload", "/mode build", "Ещё"):
                assert await session.submit(line) == 0
        (demo / "AGENTS.md").write_text("Пиши префикс Нов_.", encoding="utf-8")
        async with open_session(demo, resume=latest_session(demo)) as session:
            assert await session.submit("Дальше") == 0
    first, last = server.requests[0], server.requests[-1]
    assert not server.rejected
    assert all((item.system, item.body["tools"]) == (first.system, first.body["tools"]) for item in server.requests)
    assert "lifecycle: " in server.requests[1].last and "mcp: Tools of outside" in server.requests[3].last
    assert "Пиши префикс Нов_." in last.text and last.text.count("Нужен ") == 4


async def test_after_a_compaction_claude_is_sent_only_the_reasoning_that_it_takes(tmp_path, home):
    def reply(request):
        return Reply("Слово " * 200, thinking=f"Мысль {len(server.requests)}.") if request.tools else "Сводка"

    with ModelServer(reply) as server:
        server.install(home, "anthropic-messages", model="claude-sonnet-5-6")
        async with open_session(tmp_path) as session:
            for line in ("Раз", "Два", "Три", "Четыре", "/compact", "Пять"):
                await session.submit(line)
        async with open_session(tmp_path, resume=latest_session(tmp_path)) as session:
            await session.submit("Шесть")
    assert not server.rejected and "Мысль 6." in server.requests[-1].text


async def test_other_flags_begin_the_prompt_anew(tmp_path):
    async with open_session(tmp_path) as session:
        await session.submit("Раз")
    options = {"resume": session.log.path, "tools": frozenset({"read"}), "system_prompt": "Ты редактор."}
    async with open_session(tmp_path, **options) as session:
        await session.submit("Два")
    (request,) = session.model.requests
    assert request.system.startswith("Ты редактор.") and [spec.name for spec in request.tools] == ["read"]


@pytest.mark.parametrize(
    "written",
    [
        Reply(calls=[Call("use_tool", {"name": "metadata_create", "args": {"name": "Справочник.Новый"}})]),
        '<tool_call>{"name": "metadata_create", "arguments": {"name": "Справочник.Новый"}}</tool_call>',
    ],
)
async def test_a_tool_on_demand_meets_the_gate_under_its_own_name(demo, home, written):
    with ModelServer([thinking("load_tools", query="metadata_create"), written, "Нельзя"]) as server:
        server.install(home)
        async with open_session(demo, mode="ask") as session:
            await session.submit("Создай")
    assert session.results[1].tool_name == "metadata_create" and "refusal" in session.results[1].details


async def test_a_request_cancelled_before_its_reply_never_reaches_a_model_again(tmp_path):
    (tmp_path / "список.txt").write_text("всё под нож", encoding="utf-8")
    async with open_session(tmp_path, "Длинный ответ. " * 300) as session:
        await session.submit("Привет")
        await cancelled(session, f"{DOOMED} @список.txt", step=1)
        del session.model.requests[:]
        await session.submit("Который час?")
    requests = session.model.requests
    async with open_session(tmp_path, resume=session.log.path) as session:
        assert not session.unfinished and DOOMED in "".join(map(text_of, session.log.messages))
        for line in ("Ещё", "/handoff", "/compact", "И ещё"):
            assert await session.submit(line) == 0
    (handoff,) = (tmp_path / "handoffs").glob("*.md")
    everything = "\n".join([*map(sent, requests + session.model.requests), handoff.read_text(encoding="utf-8")])
    assert DOOMED not in everything and "под нож" not in everything


async def test_cancelled_work_that_had_begun_is_called_off_wherever_it_is_retold(tmp_path):
    async with open_session(tmp_path, tool("ls")) as session:
        await cancelled(session, DOOMED, step=2)
    async with open_session(tmp_path, "Длинный ответ. " * 300, resume=session.log.path) as session:
        for line in ("Который час?", "Ещё", "/handoff", "/compact", "И ещё"):
            assert await session.submit(line) == 0
    first, *_, last = session.model.requests
    assert [message.kind for message in first.messages if isinstance(message, Note)][-1] == "cancelled"
    (handoff,) = (tmp_path / "handoffs").glob("*.md")
    lines = [line for line in f"{sent(last)}\n{handoff.read_text(encoding='utf-8')}".split("\n") if DOOMED in line]
    assert len(lines) > 1 and all("cancelled" in line.lower() for line in lines)


async def test_a_request_cancelled_after_a_rotation_is_called_off(tmp_path):
    async with open_session(tmp_path, ["Слово " * 6000, tool("ls")], "Сводка", window=20_000) as session:
        await session.submit("/session-rotate on 50")
        await cancelled(session, DOOMED, step=2)
    log = SessionLog.open(session.log.path)
    assert "parentSession" in log.header and log.context[-1].kind == "cancelled"
    assert [text.startswith("[Cancelled") for text in log.requests()] == [True]


async def test_a_request_that_overflows_does_not_fail_the_next(tmp_path):
    async with open_session(tmp_path, ContextOverflow("Не помещается"), window=8000) as session:
        assert await session.submit("Огромный") == 1
        assert await session.submit("Привет") == 0
    assert "Огромный" not in sent(session.model.requests[-1])


@pytest.mark.parametrize("how", ["continue", "resume", "fork", "rotation", "older log"])
async def test_a_file_changed_since_it_was_read_is_not_overwritten_later(tmp_path, how):
    file = tmp_path / "Модуль.txt"
    file.write_text("старое", encoding="utf-8")
    (tmp_path / "другой.txt").write_text("Слово " * 6000, encoding="utf-8")
    async with open_session(tmp_path) as session:
        await session.call("read", path=file.name)
        await session.call("read", path="другой.txt")
        if how == "rotation":
            successor = session.log.successor(tmp_path, Note("summary", "Дальше"), saved=True)
            session.switch(successor)
    path = session.log.path
    if how == "older log":
        path.write_text(path.read_text(encoding="utf-8").replace("pi-1c-seen", "other"), encoding="utf-8")
    file.write_text("правка пользователя", encoding="utf-8")
    os.utime(file, (time.time() + 5, time.time() + 5))
    async with open_session(tmp_path, mode="build", resume=None if how == "resume" else path) as session:
        for line in {"resume": [f"/resume {path}", "/mode build"], "fork": ["/fork all"]}.get(how, ()):
            assert await session.submit(line) == 0
        session.use_model(ScriptedModel())
        assert "changed" in await session.call("write", path=file.name, content="новое")
        assert file.read_text(encoding="utf-8") == "правка пользователя"
        await session.call("read", path=file.name)
        assert "Rewrote" in await session.call("write", path=file.name, content="новое")
        assert "Rewrote" in await session.call("write", path="другой.txt", content="новое")


@pytest.mark.parametrize("damage", [lambda line: line[:20], lambda line: "\0" * 99, lambda line: "{}", lambda line: ""])
async def test_a_damaged_first_line_costs_only_itself(tmp_path, damage):
    for request in ("Старая", "Новая"):
        async with open_session(tmp_path) as session:
            await session.submit(request)
    path = session.log.path
    header, rest = path.read_text(encoding="utf-8").split("\n", 1)
    path.write_text(f"{damage(header)}\n{rest}", encoding="utf-8")
    async with open_session(tmp_path, resume=latest_session(tmp_path)) as session:
        assert session.log.requests() == ["Новая"] and session.log.id == json.loads(header)["id"]
        assert str(path) in session.shown and session.context_tokens > 0
    path.write_bytes(b"\0" * 999)
    with pytest.raises(UserError, match=path.name):
        SessionLog.open(latest_session(tmp_path))


async def test_the_time_limit_ends_a_reply_that_never_does(tmp_path, home):
    save(home / "settings.json", {"limits": {"seconds": 1}})
    with ModelServer([Reply("Начало", hold=threading.Event(), ping=b": ping\n\n")]) as server:
        server.install(home)
        async with open_session(tmp_path) as session:
            assert await asyncio.wait_for(session.submit("Привет"), 30) == 1
    assert events.TurnFinished("limit") in session.heard


async def test_an_approved_plan_is_called_off_with_its_turn(tmp_path):
    plan = "## Plan\n1. Удалить модули\n## Files\nВсе\n## Risks\nНет\n## Verification\nНет"
    async with open_session(tmp_path, plan, mode="plan") as session:
        await session.submit("Спланируй")
        await cancelled(session, "/mode build", step=1)
        await session.submit("Который час?")
    notes = [note for note in session.model.requests[-1].messages if isinstance(note, Note) and note.kind == "plan"]
    assert "cancelled" in notes[-1].text


async def test_a_file_that_was_only_mentioned_is_guarded_after_a_restart(tmp_path):
    (tmp_path / "а.txt").write_text("старое", encoding="utf-8")
    async with open_session(tmp_path) as session:
        await session.submit("Что в @а.txt")
    (tmp_path / "а.txt").write_text("правка пользователя", encoding="utf-8")
    async with open_session(tmp_path, mode="build", resume=session.log.path) as session:
        assert "changed" in await session.call("write", path="а.txt", content="новое")
