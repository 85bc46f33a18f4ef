import asyncio
import base64
import contextlib
import json
import os
import random
import subprocess
import sys
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from agent_profile.agent.log_file import session_files
from agent_profile.app.options import Options
from agent_profile.project.project import Project
from agent_profile.servers.http.admission import Admission, Refusal
from agent_profile.servers.http.answering import Desk
from agent_profile.servers.http.routes import application
from agent_profile.servers.http.store import Store
from agent_profile.servers.http.token import is_weak
from tests.support.model_server import Call, ModelServer, Reply, error
from tests.support.sessions import cli_json

TOKEN = "a-long-test-token"
BEARER = {"Authorization": f"Bearer {TOKEN}"}


@contextlib.asynccontextmanager
async def served(root, home, script, **limits):
    with ModelServer(script) as model:
        model.install(home)
        admission = Admission(**{"per_minute": 100, "at_once": 10, **limits})
        desk = Desk(Project(root), Options(), Store(home / "talks"), admission)
        transport = httpx2.ASGITransport(application(desk, TOKEN))
        async with httpx2.AsyncClient(transport=transport, base_url="http://served", headers=BEARER) as client:
            yield client, model
        await desk.close()


async def test_an_answer_has_real_sources_and_changes_nothing(demo, home):
    (demo.parent / "outside.txt").write_text("private-text")
    calls = [
        Call("meta", {"name": "Справочник.Товары"}),
        Call("write", {"path": "a", "content": ""}),
        Call("read", {"path": "../outside.txt"}),
        Call("knowledge_draft", {"proposals": [{"statement": "Цены хранятся в регистре"}]}),
        Call("reglog", {"path": "no-such-log"}),
    ]
    answer = "См. src/cf/Configuration.xml:3 и src/нет.bsl:1"
    async with served(demo, home, [Reply(calls=calls), answer]) as (client, model):
        body = "\ufeff" + json.dumps({"question": "/mode build", "message_id": "m", "trace_id": "t"})
        first = (await client.post("/api/ask", content=body.encode())).json()
        assert (await client.post("/api/ask", content=body.encode())).json() == first
        assert (await client.post("/api/ask", json={"question": "другое", "message_id": "m"})).status_code == 409
    assert (first["ok"], first["data"]["answer"], first["data"]["trace_id"]) == (True, answer, "t")
    assert first["data"]["sources"] == [
        {"path": "src/cf/Configuration.xml", "line": 3},
        {"path": "src/cf/Catalogs/Товары.xml", "line": 1},
    ]
    assert len(model.requests) == 2
    assert "private-text" not in model.requests[1].text
    assert not (demo / "a").exists()
    assert all("There is no tool" in result for result in model.requests[1].results[-2:])
    assert {"read", "grep", "meta", "code_search", "knowledge_1c", "load_tools"} <= set(model.requests[0].tools)
    assert list(session_files(demo)) == []


async def test_refusals_come_in_the_envelope_and_reach_no_model(tmp_path, home):
    async with served(tmp_path, home, []) as (client, model):
        replies = [
            await client.post("/api/ask", json={"question": "а"}, headers={"Authorization": "Bearer wrong"}),
            await client.post("/api/ask", content=b"{oops"),
            await client.post("/api/ask", json={"question": " "}),
            await client.post("/api/ask", json=["а"]),
            await client.post("/api/ask", json={"question": "а" * 20_001}),
            await client.post("/api/ask", content=b" " * 300_000),
            await client.get("/api/ask", params={"message_id": "never"}),
            await client.get("/api/health/"),
        ]
    assert [reply.status_code for reply in replies] == [401, 400, 400, 400, 413, 413, 404, 404]
    assert all(reply.json()["error"] and not reply.json()["ok"] for reply in replies)
    assert model.requests == []


async def test_a_long_answer_is_polled_and_concurrency_is_limited(tmp_path, home):
    hold = threading.Event()
    async with served(tmp_path, home, [Reply("Долгий ответ", hold=hold)], at_once=1) as (client, model):
        pending = await client.post("/api/ask", json={"question": "а", "wait": 0})
        await asyncio.to_thread(model.holding.wait, 60)
        busy = await client.post("/api/ask", json={"question": "б"})
        hold.set()
        done = await client.get("/api/ask", params={**pending.json()["data"], "wait": 60})
    assert (pending.status_code, busy.status_code, done.json()["data"]["answer"]) == (202, 429, "Долгий ответ")


async def test_a_failing_provider_fails_fast(tmp_path, home):
    async with served(tmp_path, home, lambda request: error(503, "down", Retry_After=0)) as (client, model):
        statuses = [(await client.post("/api/ask", json={"question": "а"})).status_code for _ in range(4)]
    assert statuses == [502, 502, 502, 503]
    assert len(model.requests) == 6


def test_the_rate_limit_and_the_breaker_lift_in_time():
    now = [0.0]
    admission = Admission(1, 5, lambda: now[0])
    admission.admit(0)
    for _ in range(3):
        admission.note(provider_failed=True)
    for now[0], status in ((10, 503), (40, 429)):
        with pytest.raises(Refusal) as refused:
            admission.admit(0)
        assert (refused.value.status, refused.value.retry_after) == (status, 20)
    now[0] = 61
    admission.admit(0)


@pytest.mark.parametrize(
    "token", ["1", "Xk3-9fQ", "a" * 40, "12345678901234567890", "secret" * 4, "Password12345678!", "abcdefghijklmnopqr"]
)
def test_it_does_not_start_with_a_weak_token(tmp_path, monkeypatch, capsys, token):
    monkeypatch.setenv("PI_1C_SERVE_TOKEN", token)
    monkeypatch.setattr("uvicorn.Server.run", lambda *_, **__: None)
    code, envelope = cli_json(tmp_path, monkeypatch, capsys, "serve", "--port", 0)
    assert code == 2
    assert "PI_1C_SERVE_TOKEN" in envelope["error"]


def test_random_tokens_of_the_usual_kinds_are_strong():
    source = random.Random(1)
    for _ in range(500):
        data = source.randbytes(16)
        assert not any(map(is_weak, [data.hex(), base64.b64encode(data).decode(), str(uuid.UUID(bytes=data))]))


def test_it_does_not_start_without_a_token(tmp_path, monkeypatch, capsys):
    monkeypatch.delenv("PI_1C_SERVE_TOKEN", raising=False)
    code, envelope = cli_json(tmp_path, monkeypatch, capsys, "serve")
    assert code == 2
    assert "PI_1C_SERVE_TOKEN" in envelope["error"]


@contextlib.contextmanager
def process(root):
    command = [sys.executable, "-m", "agent_profile", "serve", "--port", "0", "--json"]
    with subprocess.Popen(
        command, cwd=root, env={**os.environ, "PI_1C_SERVE_TOKEN": TOKEN}, stdout=subprocess.PIPE
    ) as server:
        try:
            url = json.loads(server.stdout.readline())["data"]["url"]
            with httpx2.Client(headers=BEARER, timeout=120, trust_env=False) as client, ThreadPoolExecutor(20) as pool:

                def ask_all(word, **extra):
                    bodies = [
                        {"question": f"{word}-{n};", "conversation_id": f"c{n}", "message_id": word, **extra}
                        for n in range(20)
                    ]
                    return list(pool.map(lambda body: client.post(url, json=body).json()["data"], bodies))

                yield ask_all
        finally:
            server.kill()


def test_twenty_conversations_do_not_mix_and_survive_a_kill(tmp_path, home):
    hold, stalled = threading.Event(), threading.Semaphore(0)

    def echo(request):
        said = [
            line
            for role, text in request.turns
            if role == "user"
            for line in text.split()
            if line.endswith(";") and "-" in line
        ]
        if len(said) == 2 and not hold.is_set():
            stalled.release()
            return Reply("жду", hold=hold)
        return "".join(said)

    with ModelServer(echo) as model:
        model.install(home)
        with process(tmp_path) as ask_all:
            assert [item["answer"] for item in ask_all("раз")] == [f"раз-{n};" for n in range(20)]
            assert {item["status"] for item in ask_all("два", wait=0)} == {"pending"}
            assert all(stalled.acquire(timeout=100) for _ in range(20))
        hold.set()
        with process(tmp_path) as ask_all:
            assert [item["answer"] for item in ask_all("два")] == [f"раз-{n};два-{n};" for n in range(20)]
            assert [item["answer"] for item in ask_all("раз")] == [f"раз-{n};" for n in range(20)]
    assert len(model.requests) == 60
