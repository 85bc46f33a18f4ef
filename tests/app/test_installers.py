"""Every probe goes to a port that the test has bound itself, never to a fragment's default."""

import asyncio
import socket
import sys

import pytest
import uvicorn

from agent_profile.app.commands.installers import INSTALLERS
from agent_profile.core.events import Output
from agent_profile.host.files import read_json
from agent_profile.host.mcp.config import ServerConfig, literal_token, matches
from agent_profile.project.env_keys import KEYS
from agent_profile.project.mcp_servers import POLICY_KEYS, configured, fragments
from agent_profile.project.project import Project
from tests.support import mcp_server
from tests.support.sessions import Person, open_session


@pytest.fixture
def listener(monkeypatch):
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        port = own.getsockname()[1]
        monkeypatch.setenv("MCP_TOOLKIT_PORT", str(port))
        for name in ("VANESSA", "MEMORY", "KNOWLEDGE", "EDT"):
            monkeypatch.setenv(f"{name}_MCP_URL", f"http://127.0.0.1:{port}/mcp")
        yield own


def test_every_fragment_has_an_installer_and_is_a_usable_entry(tmp_path):
    shipped = fragments()
    assert {name for installer in INSTALLERS.values() for name in installer.entries} == shipped.keys()
    assert POLICY_KEYS.keys() <= shipped.keys()
    for name, entry in shipped.items():
        config = ServerConfig.of(name, entry, {"INFOBASE_PUBLISH_URL": "http://web.invalid/base"}, tmp_path)
        assert literal_token(entry) is None
        assert all(value == value.strip() for value in config.headers.values())
        assert not any(matches(tool, config.read_only) for tool in [*config.infobase, *config.exclude])


def test_every_tool_key_that_init_offers_switches_a_server(tmp_path):
    assert {key for key in KEYS if key.startswith("TOOL_")} == set(POLICY_KEYS.values())
    (tmp_path / ".dev.env").write_text("TOOL_CONVERSION=required\nKD2_PORT=1234\n")
    project = Project(tmp_path, trusted=True)
    assert configured(project).problems.keys() == {"kd2", "kd31"}
    servers = configured(project, INSTALLERS["kd2"].entries)
    assert (servers.usable["kd2"].url, servers.problems) == ("http://127.0.0.1:1234/mcp", {})


async def test_without_consent_it_only_shows_what_it_would_write(tmp_path, home):
    async with open_session(tmp_path) as session:
        for name in INSTALLERS.keys() - {"windows"}:
            assert await session.submit(f"/installtools {name}") == 0
        assert await session.submit("/install-windows-mcp") == (0 if sys.platform == "win32" else 2)
        assert await session.submit("/installmcp сейчас") == 2
        assert "${VANESSA_MCP_URL:-" in session.shown
        assert "uvx bsl-ctx setup" in session.shown
    async with open_session(tmp_path, dialogs=Person("edt", "no")) as session:
        assert await session.submit("/installtools") == 0
    assert not (home / "mcp.json").exists()
    assert not (tmp_path / ".pi").exists()


async def test_configured_is_not_running_until_the_server_answers(tmp_path, home, listener):
    (tmp_path / ".dev.env").write_text("MCP_TOOLKIT_TOKEN=token-of-mine\n")
    application, seen = mcp_server.server().streamable_http_app(), set()

    async def recording(scope, receive, send):
        seen.update(value for name, value in scope.get("headers", ()) if name == b"authorization")
        await application(scope, receive, send)

    web = uvicorn.Server(uvicorn.Config(recording, log_level="critical", timeout_graceful_shutdown=1))
    async with open_session(tmp_path, trusted=True) as session:
        assert await session.submit("/installtools toolkit --yes") == 1
        assert "MCP_Toolkit.epf" in session.shown
        await session.submit("/installtools")
        states = [event.data for event in session.heard if isinstance(event, Output)][-1]
        assert (states["toolkit"], states["edt"]) == ("configured", "absent")
        written = (home / "mcp.json").read_bytes()
        serving = asyncio.create_task(web.serve([listener]))
        while not web.started:
            await asyncio.sleep(0.01)
        assert await session.submit("/installtools toolkit") == 0
        assert "ASK" in await session.call("mcp", server="1c-mcp-toolkit", tool="execute_code")
    web.should_exit = True
    await serving
    assert (home / "mcp.json").read_bytes() == written
    assert b"token-of-mine" not in written
    assert seen == {b"Bearer token-of-mine"}


async def test_the_users_own_entry_stays_and_a_switched_off_server_is_not_a_success(tmp_path, listener):
    path = tmp_path / ".pi" / "mcp.json"
    path.parent.mkdir()
    path.write_text('{"mcpServers": {"memory": {"url": "${MEMORY_MCP_URL}"}}} // mine')
    (tmp_path / ".dev.env").write_text("TOOL_EDT=off\n")
    async with open_session(tmp_path, trusted=True, dialogs=Person("yes", "yes")) as session:
        assert await session.submit("/install-memory-mcp local") == 1
        assert await session.submit("/install-edt-mcp") == 1
        assert "TOOL_…=off" in session.shown
    assert read_json(path)["mcpServers"] == {
        "memory": {"url": "${MEMORY_MCP_URL}"},
        "knowledge": fragments()["knowledge"],
    }
    assert "// mine" in path.read_text()


@pytest.mark.parametrize("listed", ["5", '["toolkit"]'])
async def test_a_malformed_list_or_two_places_are_refused(tmp_path, home, listed):
    home.mkdir(exist_ok=True)
    (home / "mcp.json").write_text(f'{{"mcpServers": {listed}}}')
    async with open_session(tmp_path) as session:
        assert await session.submit("/installtools toolkit") == 2
        assert await session.submit("/installtools toolkit global local") == 2
