import json
import shutil
import time

import pytest

from agent_profile.app import memory_worker
from agent_profile.app.features import memory as feature
from agent_profile.core.messages import Note
from agent_profile.project.memory.queue import Queue
from agent_profile.project.memory.worker import Worker
from tests.support.memory_servers import servers as servers
from tests.support.model_server import ModelServer
from tests.support.sessions import open_session, run_cli, tool

LESSON = "Скидки округляем до копейки после умножения"


@pytest.fixture
def launches(monkeypatch):
    """The tests run the worker themselves."""
    seen = []
    monkeypatch.setattr(memory_worker, "launch", lambda: seen.append(1))
    return seen


async def recalled(root, request, **options):
    async with open_session(root, **options) as session:
        await session.submit(request)
        return "\n".join(note.text for note in session.model.requests[0].messages if isinstance(note, Note))


async def test_it_is_off_by_default(demo, home, launches):
    async with open_session(demo, tool("write", path="a.txt", content="1"), mode="build") as session:
        await session.submit("запиши")
        assert await session.submit("/wrap") == 2
        assert "memory" not in repr(session.tools.specs())
    assert not (home / "agent-memory").exists() and not launches


async def test_a_turn_only_queues_and_a_later_session_recalls(demo, tmp_path, launches):
    (demo / ".dev.env").write_text("IB_PASSWORD=очень-тайно\n", "utf-8")
    replies = ["Привет.", tool("write", path="a.txt", content="1"), f"{LESSON}; очень-тайно, Pwd=другое"]
    async with open_session(demo, *replies, mode="build") as session:
        for line in ("/memory local", "привет", "почини расчёт"):
            await session.submit(line)
        assert len(session.model.requests) == 3
    (queued,) = Queue().files("pending")
    assert "тайно" not in queued.read_text("utf-8") and "другое" not in queued.read_text("utf-8")
    assert launches == [1] and not (Queue().root / "memory.sqlite").exists()
    await Worker().run()
    question = "как округляются скидки?"
    assert LESSON in await recalled(demo, question, anon=1)
    assert LESSON not in await recalled(demo, question, anon=2)
    assert LESSON not in await recalled(demo, "добавь отчёт по скидкам для менеджеров")
    assert LESSON not in await recalled(shutil.copytree(demo, tmp_path / "другой" / demo.name), question)


async def test_anon_and_the_switches_stop_writes(demo, launches):
    async with open_session(demo, mode="build") as session:
        await session.submit("/memory local")
        for before, after in (
            ("/anon 1", "/anon off"),
            ("/wrap auto off", "/wrap auto on"),
            ("/capture-model off", "/anon 1"),
        ):
            await session.submit(before)
            await session.call("write", path="a.txt", content=before)
            await session.submit(after)
        assert "/anon 1" in await session.call("memory_save", text=LESSON)
        assert await session.submit("/wrap") == 2
    assert not Queue().files("pending")


async def test_what_was_said_anonymously_stays_out_of_a_later_summary(demo, launches):
    async with open_session(demo, "Личный ответ", "Общий ответ", anon=1) as session:
        for line in ("/memory local", "личный вопрос", "/anon off", "общий вопрос", "/wrap archive"):
            assert await session.submit(line) == 0
    queued = "".join(path.read_text("utf-8") for path in Queue().files("pending")).lower()
    assert "общий ответ" in queued and "личный" not in queued


async def test_wrap_search_and_forget(demo, launches):
    async with open_session(demo, LESSON) as session:
        for line in ("/memory local", "что со скидками?", "/wrap", "/wrap", "/memory-flush"):
            assert await session.submit(line) == 0
        assert sorted(Queue().read(path).target for path in Queue().files("pending")) == ["knowledge", "memory"]
        await Worker().run()
        assert (await session.call("memory_search", query="округление")).count(LESSON) == 2
        await session.submit("/memory forget all")
        assert await session.call("memory_search", query="округление") == "Nothing found."
    assert not Queue().files("done") and "копейки".encode() not in (Queue().root / "memory.sqlite").read_bytes()


async def test_cognee_and_openviking(demo, servers, home, launches, monkeypatch):
    monkeypatch.setattr(feature, "RECALL_SECONDS", 120)
    servers.written.append(("main_dataset", "[project:other 2025-01-01 #aa] Чужое [end]"))
    async with open_session(demo, mode="build") as session:
        assert await session.submit("/memory mcp") == 2
        servers.install(home)
        await session.submit("/memory mcp")
        await session.call("memory_save", text=LESSON)
        await session.call("memory_save", text="Отчёт об обмене", report=True)
    await Worker().run()
    notes = await recalled(demo, "скидки")
    assert LESSON in notes and "Отчёт об обмене" in notes and "Чужое" not in notes


async def test_the_worker_outlives_the_run_and_asks_the_capture_model(demo, home):
    with ModelServer(["Ответ.", "Сжатый урок."]) as server:
        server.install(home)
        settings = json.loads((home / "settings.json").read_bytes())
        (home / "settings.json").write_text(
            json.dumps(settings | {"memory": {"backend": "local", "captureModel": "chat"}})
        )
        async with open_session(demo) as session:
            assert await session.submit("вопрос") == 0
        server.script.append("Сжатый урок.")
        assert run_cli(demo, "-c", "-p", "/wrap").returncode == 0
        deadline = time.monotonic() + 120
        while len(Queue().files("done")) < 2 and time.monotonic() < deadline:
            time.sleep(0.05)
    assert [Queue().read(path).body for path in Queue().files("done")] == ["Сжатый урок."] * 2
