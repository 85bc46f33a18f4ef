import asyncio
import json
import os
import shlex
import shutil
import subprocess
import sys
import threading

import acp
import pytest
from acp import schema

from tests.app.test_session import PLAN
from tests.support.model_server import ModelServer, Reply, call, error


class Editor:
    def __init__(self, *answers):
        self.answers = list(answers)
        self.updates = []
        self.questions = []

    async def session_update(self, session_id, update, **_):
        self.updates.append(update)

    async def request_permission(self, session_id, tool_call, options, **_):
        self.questions.append(tool_call)
        chosen = next(option for option in options if option.kind == self.answers[0])
        del self.answers[0]
        return schema.RequestPermissionResponse(
            outcome=schema.AllowedOutcome(outcome="selected", option_id=chosen.option_id)
        )

    async def of(self, kind, count=1):
        async with asyncio.timeout(60):
            while len(found := [update for update in self.updates if update.session_update == kind]) < count:
                await asyncio.sleep(0.01)
        return found


def connect(editor):
    return acp.spawn_agent_process(
        editor, sys.executable, "-m", "agent_profile", "acp", "--1c-approve", "safe", env=dict(os.environ)
    )


async def test_an_editor_plans_builds_cancels_and_loads(tmp_path, home):
    (tmp_path / "a.txt").write_bytes(b"old\n")
    hold = threading.Event()
    script = [
        PLAN,
        call("edit", path="a.txt", oldText="old", newText="new"),
        call("subagent_1c", agent="developer", task="пиши"),
        call("write", path="b.txt", content="x"),
        "Отказали.",
        "Готово.",
        error(400, "плохой запрос"),
        Reply("Долго", hold=hold),
    ]
    editor = Editor("allow_once", "reject_once")
    with ModelServer(script) as server:
        server.install(home)
        async with connect(editor) as (agent, _):
            assert (await agent.initialize(protocol_version=1)).agent_capabilities.load_session
            opened = await agent.new_session(cwd=str(tmp_path), mcp_servers=[])
            assert opened.modes.current_mode_id == "ask"

            def say(text):
                return agent.prompt(
                    session_id=opened.session_id, prompt=[schema.TextContentBlock(type="text", text=text)]
                )

            await agent.set_session_mode(session_id=opened.session_id, mode_id="plan")
            await say("спланируй")
            assert (await say("/mode build")).stop_reason == "end_turn"
            with pytest.raises(acp.RequestError, match="плохой запрос"):
                await say("сломайся")
            bitmap = schema.ImageContentBlock(type="image", data="Qk0=", mime_type="image/png")
            link = schema.ResourceContentBlock(type="resource_link", uri="file://[x", name="x")
            for block, reason in ((bitmap, "PNG"), (link, "Invalid params")):
                with pytest.raises(acp.RequestError, match=reason):
                    await agent.prompt(session_id=opened.session_id, prompt=[block])
            waiting = asyncio.create_task(say("жди"))
            await asyncio.to_thread(server.holding.wait, 60)
            await agent.cancel(session_id=opened.session_id)
            assert (await waiting).stop_reason == "cancelled"
        hold.set()
        later = Editor()
        async with connect(later) as (agent, _):
            await agent.initialize(protocol_version=1)
            assert [item.session_id for item in (await agent.list_sessions(cwd=str(tmp_path))).sessions] == [
                opened.session_id
            ]
            loaded = await agent.load_session(cwd=str(tmp_path), session_id=opened.session_id, mcp_servers=[])
            assert loaded.modes.current_mode_id == "build"
            assert (await later.of("user_message_chunk"))[0].content.text == "спланируй"
    assert [path.name for path in tmp_path.glob("*.txt")] == ["a.txt"]
    diff = editor.questions[0].content[0]
    assert (diff.path, diff.old_text, diff.new_text) == (str(tmp_path / "a.txt"), "old", "new")
    assert editor.questions[1].title.startswith("1c-developer")
    assert {item.tool_call_id for item in editor.questions} <= {
        item.tool_call_id for item in await editor.of("tool_call")
    }
    assert [(plan.entries[0].content, plan.entries[0].status) for plan in await editor.of("plan")] == [
        ("Создать файл.", status) for status in ("pending", "in_progress", "completed")
    ]
    assert [update.current_mode_id for update in await editor.of("current_mode_update")] == ["plan", "build"]
    assert "meta" in [item.name for item in (await editor.of("available_commands_update"))[0].available_commands]


@pytest.mark.external
@pytest.mark.skipif(not shutil.which("acpx"), reason="needs acpx on PATH")
@pytest.mark.parametrize(("flag", "written"), [("--approve-all", True), ("--deny-all", False)])
def test_acpx_drives_a_build_turn(tmp_path, home, flag, written):
    with ModelServer([call("write", path="a.txt", content="x"), "Готово."]) as server:
        server.install(home)
        agent = shlex.join([sys.executable, "-m", "agent_profile", "acp", "--1c-mode", "build", "--1c-approve", "safe"])
        command = ["acpx", "--agent", agent, "--format", "json", flag, "exec", "запиши"]
        environment = {**os.environ, "HOME": str(home)}
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8", check=False, timeout=120
        )
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert "session/request_permission" in [record.get("method") for record in records]
    assert "Готово." in done.stdout
    assert (tmp_path / "a.txt").exists() is written


async def test_an_editor_picks_a_model_and_lists_every_project(tmp_path, home):
    editor = Editor()
    with ModelServer(["Раз.", "Два."]) as server:
        server.install(home)
        async with connect(editor) as (agent, _):
            await agent.initialize(protocol_version=1)
            for name in ("один", "два"):
                (tmp_path / name).mkdir()
                opened = await agent.new_session(cwd=str(tmp_path / name), mcp_servers=[])
                mode, model = opened.config_options
                other = f"{model.current_value.partition('/')[0]}/другая"
                chosen = await agent.set_config_option(config_id=model.id, session_id=opened.session_id, value=other)
                assert [option.current_value for option in chosen.config_options] == [mode.current_value, other]
                await agent.prompt(
                    session_id=opened.session_id, prompt=[schema.TextContentBlock(type="text", text="привет")]
                )
            listed = (await agent.list_sessions()).sessions
            assert sorted(item.cwd for item in listed) == [str(tmp_path / name) for name in ("два", "один")]
        assert server.requests[-1].body["model"] == "другая"


async def test_an_editor_with_a_terminal_is_offered_a_login(tmp_path):
    async with connect(Editor()) as (agent, _):
        abilities = schema.ClientCapabilities(auth=schema.AuthCapabilities(terminal=True))
        [method] = (await agent.initialize(protocol_version=1, client_capabilities=abilities)).auth_methods
        assert method.args == ["--login"]
        opened = await agent.new_session(cwd=str(tmp_path), mcp_servers=[])
        with pytest.raises(acp.RequestError) as refusal:
            await agent.prompt(
                session_id=opened.session_id, prompt=[schema.TextContentBlock(type="text", text="привет")]
            )
        assert refusal.value.code == acp.RequestError.auth_required().code


async def test_an_editor_is_offered_a_lasting_rule(tmp_path, home):
    offered = []

    class Trusting(Editor):
        async def request_permission(self, options, **_):
            offered.append({option.option_id: option.name for option in options})
            chosen = schema.AllowedOutcome(outcome="selected", option_id="always")
            return schema.RequestPermissionResponse(outcome=chosen)

    command = [sys.executable, "-m", "agent_profile", "acp", "--1c-mode", "build"]
    with ModelServer([call("bash", command="mkdir a"), call("bash", command="mkdir b"), "Готово."]) as server:
        server.install(home)
        async with acp.spawn_agent_process(Trusting(), *command, env=dict(os.environ)) as (agent, _):
            await agent.initialize(protocol_version=1)
            opened = await agent.new_session(cwd=str(tmp_path), mcp_servers=[])
            await agent.prompt(session_id=opened.session_id, prompt=[schema.TextContentBlock(type="text", text="да")])
    assert [options["always"] for options in offered] == ["Всегда разрешать в этом проекте: mkdir *"]
    assert (tmp_path / "b").is_dir()
