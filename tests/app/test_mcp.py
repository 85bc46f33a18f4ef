import asyncio
import json
import os
import re
import shutil
import socket
import sys

import pytest
import uvicorn

from agent_profile.app.features.mcp import Mcp
from agent_profile.core.tokens import request_tokens
from agent_profile.host import secrets
from agent_profile.host.mcp import connection
from agent_profile.host.mcp.config import ServerConfig, literal_token
from agent_profile.project.mcp_servers import configured
from agent_profile.project.project import Project
from tests.support import mcp_server
from tests.support.sessions import Person, open_session

STAND_IN = {"command": sys.executable, "args": ["-m", "tests.support.mcp_server"]}


def configure(folder, **servers):
    folder.mkdir(exist_ok=True)
    text = "// Серверы\r\n" + json.dumps({"mcpServers": servers})
    (folder / "mcp.json").write_bytes(text.encode("utf-8-sig"))


async def test_tools_are_found_on_demand_gated_and_survive_a_crash(tmp_path, home, monkeypatch):
    monkeypatch.setenv("MY_VALUE", "given-value")
    monkeypatch.setenv("OTHER_API_KEY", "not-for-it")
    entry = {**STAND_IN, "env": {"GIVEN_TOKEN": "${MY_VALUE}"}, "readOnlyTools": ["look*"], "excludeTools": ["hidden"]}
    configure(home, own=entry)
    async with open_session(tmp_path) as session:
        assert await session.submit("/checkmcp") == 0
        assert "199" in session.shown
        assert "tool=last_one" in await session.call("mcp", search="last one")
        assert "filler_" not in repr(session.model.requests[0].tools)
        assert request_tokens(session.model.requests[0]) < 4000
        assert await session.call("mcp", server="own", tool="lookup", args={"а": 1}) == "{'а': 1} [secret] None"
        await session.call("mcp", server="own", tool="lookup", args={"offer": "look_late"})
        assert "{}" in await session.call("mcp", server="own", tool="look_late")
        assert "[image" in await session.call("mcp", server="own", tool="lookup", args={"picture": "image/svg+xml"})
        assert "ASK" in await session.call("mcp", server="own", tool="change")
        session.update(mode="build")
        assert "has no tool" in await session.call("mcp", server="own", tool="hidden")
        assert "may have run" in await session.call("mcp", server="own", tool="crash")
        await session.call("mcp", server="own", tool="change")
    assert (tmp_path / "calls.log").read_text().split() == [
        "lookup",
        "lookup",
        "look_late",
        "lookup",
        "crash",
        "change",
    ]


async def test_http_with_a_header_a_timeout_and_a_late_start(tmp_path, home, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MY_VALUE", "given-value")
    application, seen = mcp_server.server().streamable_http_app(), set()

    async def recording(scope, receive, send):
        seen.update(value for name, value in scope.get("headers", ()) if name == b"authorization")
        await application(scope, receive, send)

    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        configure(
            home,
            web={
                "url": url,
                "headers": {"Authorization": "Bearer ${MY_VALUE}"},
                "readOnly": True,
                "requestTimeoutMs": 3000,
            },
        )
        web = uvicorn.Server(uvicorn.Config(recording, log_level="critical", timeout_graceful_shutdown=1))
        async with open_session(tmp_path) as session:
            assert await session.submit("/checkmcp") == 1
            serving = asyncio.create_task(web.serve([listener]))
            while not web.started:
                await asyncio.sleep(0.01)
            assert "{}" in await session.call("mcp", server="web", tool="lookup")
            assert "timed out" in await session.call("mcp", server="web", tool="stall")
        web.should_exit = True
        await serving
    assert seen == {b"Bearer given-value"}


async def test_silent_and_missing_servers_block_nothing(tmp_path, home, monkeypatch):
    monkeypatch.setattr("agent_profile.app.features.mcp._QUIET_START_SECONDS", 0)
    configure(
        home,
        mute={"command": sys.executable, "args": ["-c", "import sys; sys.stdin.read()"]},
        gone={"command": "no-such-program"},
    )
    async with open_session(tmp_path, frontend="tui") as session:
        assert await session.submit("вопрос") == 0
        assert "not available" in await session.call("mcp", server="gone", search="x")
        assert session.feature(Mcp).connections["mute"].state == "connecting"
        assert [item.value for item in session.status() if item.id == "mcp"] == ["0/2"]


def test_the_project_wins_by_name_once_trusted_and_holds_no_tokens(tmp_path, home):
    configure(home, same={"command": "profile"}, edt={"url": "${WHERE:-http://127.0.0.1:1}"})
    configure(
        tmp_path / ".pi",
        same={"command": "project"},
        leaky={"url": "http://127.0.0.1:1", "headers": {"X-Api-Key": "abc"}},
        odd={"args": "x"},
    )
    (tmp_path / ".dev.env").write_text("WHERE=http://127.0.0.1:2")
    untrusted, trusted = (configured(Project(tmp_path, trusted=flag)) for flag in (False, True))
    assert [(item.usable["same"].command, item.usable["edt"].url[-1]) for item in (untrusted, trusted)] == [
        ("profile", "1"),
        ("project", "2"),
    ]
    assert set(trusted.problems) == {"leaky", "odd"}
    (tmp_path / ".dev.env").write_text("TOOL_EDT=off\nTOOL_DOCS=required")
    servers = configured(Project(tmp_path))
    assert ("edt" in servers.usable, "1c-docs-mcp" in servers.problems) == (False, True)


async def test_mcpconfig_adds_and_removes_and_does_not_call_configured_running(tmp_path, home):
    configure(home)
    async with open_session(tmp_path, dialogs=Person("global", "", "mine", "no-such-program --x")) as session:
        await session.submit("/mcpconfig")
        assert session.feature(Mcp).servers.usable["mine"].args == ["--x"]
        assert "✗ mine" in session.shown
        await session.submit("/mcpconfig remove mine")
        assert not session.feature(Mcp).connections
    assert "// Серверы" in (home / "mcp.json").read_text(encoding="utf-8")


@pytest.mark.external
@pytest.mark.skipif(not shutil.which("rlm-tools-bsl"), reason="needs rlm-tools-bsl on PATH")
async def test_the_agent_uses_a_server_that_we_did_not_write(demo, home):
    configure(
        home, rlm={"command": "rlm-tools-bsl", "readOnly": True, "env": {"HOME": str(home), "PATH": os.environ["PATH"]}}
    )
    async with open_session(demo) as session:
        await session.submit("/checkmcp")
        assert "tool=rlm_start" in await session.call("mcp", search="rlm_start")
        arguments = {"path": str(demo / "src/cf"), "query": "товары", "domains": []}
        started = re.search(
            r'"session_id": *"([^"]+)"', await session.call("mcp", server="rlm", tool="rlm_start", args=arguments)
        )
        arguments = {"session_id": started[1], "code": "print(find_module('Товары'))"}
        assert "Catalogs" in await session.call("mcp", server="rlm", tool="rlm_execute", args=arguments)


async def test_a_server_that_is_deaf_during_a_call_is_not_restarted_under_it(tmp_path, monkeypatch):
    server = connection.Connection(ServerConfig.of("own", STAND_IN, {}, tmp_path))
    working = asyncio.create_task(server.call("lookup", {"deaf_until": "go"}))
    while not (tmp_path / "calls.log").exists():
        assert not working.done()
        await asyncio.sleep(0.01)
    monkeypatch.setattr(connection, "_PING_SECONDS", 0.05)
    await server.verify()
    (tmp_path / "go").touch()
    assert "deaf_until" in (await working).text
    await server.close()


@pytest.mark.parametrize(
    "entry",
    [
        {"url": "http://me:{}@127.0.0.1:1/mcp"},
        {"url": "http://127.0.0.1:1/mcp?api-key={}"},
        {"command": "x", "args": ["--token", "{}"]},
        {"command": "x", "args": ["--api-key={}"]},
        {"command": "x", "args": ["-e", "DB_PASSWORD={}"]},
        {"command": "x", "args": ["--header", "Authorization: Bearer {}"]},
        {"command": "x", "args": ["postgres://me:{}@db/base"]},
    ],
)
def test_a_credential_is_seen_wherever_it_stands(tmp_path, entry):
    def holding(value):
        return json.loads(json.dumps(entry).replace("{}", value))

    assert literal_token(holding("very-private"))
    assert not literal_token(holding("${VALUE}"))
    assert not literal_token({"args": ["--password-file", "a.txt", "--max-tokens", "4000", "--sort-key", "name"]})
    ServerConfig.of("own", holding("${VALUE}"), {"VALUE": "very-private"}, tmp_path)
    assert secrets.mask("very-private") == secrets.MASK


async def test_an_approval_shows_all_the_arguments(tmp_path, home):
    configure(home, own={"command": "no-such-program", "infobaseTools": ["run"]})
    async with open_session(tmp_path) as session:
        (gateway,) = session.feature(Mcp).capabilities()
        arguments = {"server": "own", "tool": "run", "args": {"code": " " * 5000 + "Удалить()"}}
        assert "Удалить()" in gateway.effects(session.context("model"), arguments).infobase


def test_null_in_an_entry_means_absent(tmp_path):
    config = ServerConfig.of("own", {"command": "uvx", "url": None, "env": None, "args": None}, {}, tmp_path)
    assert (config.url, config.env, config.args) == ("", {}, [])


async def test_a_working_bases_records_are_not_read_through_its_server(tmp_path, home):
    configure(home, **{"1c-mcp-toolkit": {**STAND_IN, "readOnly": True}})
    (tmp_path / ".dev.env").write_text("INFOBASE_ROLE=prod")
    async with open_session(tmp_path) as session:
        assert "INFOBASE_ROLE=prod" in await session.call("mcp", server="1c-mcp-toolkit", tool="lookup")
    assert not (tmp_path / "calls.log").exists()
