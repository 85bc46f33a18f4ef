import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from agent_profile.agent.log import TURN_RECORD, SessionLog
from agent_profile.agent.log_file import session_files
from agent_profile.app.opening import latest_session
from agent_profile.core.messages import Note
from tests.support.model_server import Call, ModelServer, Reply
from tests.support.sessions import open_session, run_cli, tool

TASK = "Создай пять файлов.\n## Важно\nНе трогай склад."


async def test_a_task_survives_three_rotations_and_a_kill(tmp_path, home):
    hold, asked = threading.Event(), []

    def reply(request):
        if not request.tools:
            return "## Current State\nИдёт.\n## Next Steps\nДальше."
        asked.append(request)
        done = len(list(tmp_path.glob("*.txt")))
        if done == 2 and not hold.is_set():
            return Reply("жду", hold=hold)
        # The first request of each session is small; every later one fills the window.
        calls = [Call("write", {"path": f"{done}.txt", "content": "x"})]
        return Reply(calls=calls, input_tokens=90_000 if request.results else 100) if done < 4 else "Готово."

    with ModelServer(reply) as server:
        server.install(home, contextWindow=100_000)
        async with open_session(tmp_path) as session:
            await session.submit("/session-rotate on 80")
        command = [sys.executable, "-m", "agent_profile", "-p", "--1c-mode", "build", TASK]
        with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            assert server.holding.wait(100)
            process.kill()
        hold.set()
        done = run_cli(tmp_path, "-c", "-p")
    assert (done.returncode, done.stdout) == (0, "Готово.\n")
    assert all("Не трогай склад." in request.text and "Mode: BUILD" in request.text for request in asked)
    logs = [SessionLog.open(path) for path in session_files(tmp_path)]
    assert [log.header.get("parentSession") for log in logs] == [*(str(log.path) for log in logs[1:]), None]
    handoffs = sorted(tmp_path.glob("handoffs/*.md"), key=lambda path: path.stat().st_mtime_ns)
    assert len(handoffs) == len(logs) - 1 == 3
    last = handoffs[-1].read_text(encoding="utf-8")
    assert "- 0.txt\n- 1.txt\n- 2.txt" in last
    assert "\n## Важно" not in last
    assert not server.rejected


def filling(root):
    """One result is capped well below the window, so it takes several to fill it."""
    (root / "a.txt").write_text("длинная строка файла\n" * 900, encoding="utf-8")
    return [[tool("read", path="a.txt", offset=first) for first in (1, 200, 400)], "Сводка.", "Готово."]


@pytest.mark.parametrize("anon", [0, 3])
async def test_anonymous_rotation_leaves_no_file(tmp_path, anon):
    async with open_session(tmp_path, *filling(tmp_path), window=20_000, anon=anon) as session:
        await session.submit("/session-rotate 50")
        assert await session.submit(TASK) == 0
    assert "parentSession" in session.log.header
    assert (tmp_path / "handoffs").exists() is (anon == 0)
    async with open_session(tmp_path, resume=Path(session.log.header["parentSession"])) as earlier:
        assert not earlier.unfinished


async def test_a_failed_handoff_is_announced_and_compaction_takes_over(tmp_path):
    (tmp_path / "handoffs").write_text("in the way")
    first, *rest = filling(tmp_path)
    async with open_session(tmp_path, first, "Передача.", *rest, window=20_000) as session:
        await session.submit("/session-rotate on 50")
        assert await session.submit(TASK) == 0
    assert "parentSession" not in session.log.header
    assert "Ротация не удалась" in session.shown
    assert "История сжата" in session.shown


async def test_a_window_that_is_always_full_rotates_only_after_progress(tmp_path, home):
    def reply(request):
        if not request.tools:
            return "Сводка."
        done = len(list(tmp_path.glob("*.txt")))
        return (
            Reply(calls=[Call("write", {"path": f"{done}.txt", "content": "x"})], input_tokens=70_000)
            if done < 2
            else "Готово."
        )

    with ModelServer(reply) as server:
        server.install(home, contextWindow=100_000)
        async with open_session(tmp_path, mode="build") as session:
            await session.submit("/session-rotate on 50")
            assert await session.submit(TASK) == 0
    assert len(list(tmp_path.glob("handoffs/*"))) == 3


async def test_a_handoff_by_hand_carries_the_constraints_to_the_next_one(tmp_path):
    async with open_session(tmp_path) as session:
        for line in (TASK, "/handoff формы"):
            assert await session.submit(line) == 0
    first = next(tmp_path.glob("handoffs/*.md"))
    first.write_bytes(first.read_text(encoding="utf-8").replace("\n", "\r\n").encode("cp1251"))
    async with open_session(tmp_path) as session:
        assert await session.submit(f"/resume handoffs/{first.name}") == 0
        assert "Не трогай склад." in repr(session.model.requests[0].messages)
        first.unlink()
        await session.submit("/handoff")
    assert "Не трогай склад." in next(tmp_path.glob("handoffs/*.md")).read_text(encoding="utf-8")


@pytest.mark.parametrize("typed", ["on 49", "96", "maybe"])
async def test_a_wrong_threshold_changes_nothing(tmp_path, home, typed):
    async with open_session(tmp_path) as session:
        assert await session.submit(f"/session-rotate {typed}") == 2
        await session.submit("/session-rotate status")
    assert "(off), порог 85%" in session.shown


def test_a_kill_just_after_a_rotation_goes_on_in_the_successor(tmp_path):
    old = SessionLog.create(tmp_path)
    old.add(Note("context", "начало"))
    new = old.successor(tmp_path, Note("summary", "сводка"), saved=True)
    old.record(TURN_RECORD, {"ending": "moved"})
    os.utime(new.path, (1e9, 1e9))
    assert latest_session(tmp_path) == new.path
    old.record(TURN_RECORD, {"ending": "done"})
    assert latest_session(tmp_path) == old.path
