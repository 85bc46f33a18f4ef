import asyncio
import json
import subprocess
import sys
import threading

from agent_profile.core.dialogs import Approval
from agent_profile.servers.rpc import RpcDialogs
from tests.support.model_server import ModelServer, Reply, call


def test_a_client_prompts_approves_steers_and_aborts(tmp_path, home):
    hold = threading.Event()
    with ModelServer([call("write", path="a.txt", content="я"), "Записал.", Reply("Долго", hold=hold)]) as server:
        server.install(home)
        command = [sys.executable, "-m", "agent_profile", "--mode", "rpc", "--1c-mode", "build", "--1c-approve", "safe"]
        with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            seen = []

            def ask(record, until="response"):
                process.stdin.write((record if isinstance(record, bytes) else json.dumps(record).encode()) + b"\r\n")
                process.stdin.flush()
                for line in process.stdout:
                    seen.append(json.loads(line))
                    if seen[-1]["type"] == until:
                        return seen[-1]
                raise AssertionError(seen)

            assert ask(b"{oops")["command"] == "parse"
            assert not ask({"type": "nonsense"})["success"]
            assert not ask({"type": "prompt"})["success"]
            assert "PNG" in ask({"type": "prompt", "message": "а", "images": [{"data": "не base64"}]})["error"]
            question = ask({"id": "1", "type": "prompt", "message": "запиши"}, "extension_ui_request")
            assert "+я" in question["message"]
            ask({"type": "extension_ui_response", "id": question["id"], "confirmed": True}, "agent_settled")
            assert ask({"type": "get_last_assistant_text"})["data"] == {"text": "Записал."}
            ask({"type": "prompt", "message": "ещё"}, "message_update")
            assert not ask({"type": "prompt", "message": "без очереди"})["success"]
            assert ask({"type": "steer", "message": "иначе"})["data"] == {"disposition": "queued"}
            assert ask({"type": "get_state"})["data"]["pendingMessageCount"] == 1
            assert ask({"id": "stop", "type": "abort"})["id"] == "stop"
            assert ask({"type": "bash", "command": "echo 1"})["data"]["output"].strip() == "1"
            assert "mode" in [item["name"] for item in ask({"type": "get_commands"})["data"]["commands"]]
            assert not ask({"type": "export_html", "outputPath": ".dev.env"})["success"]
            (tmp_path / "out.html").write_text("old")
            assert ask({"type": "export_html", "outputPath": "out.html"})["success"]
            assert "Записал." in (tmp_path / "out.html").read_text(encoding="utf-8")
            assert ask({"type": "new_session"})["success"]
            assert ask({"type": "get_messages"})["data"] == {"messages": []}
            process.stdin.close()
            assert process.wait(60) == 0
        hold.set()
    assert (tmp_path / "a.txt").read_text(encoding="utf-8") == "я"
    assert [record["ending"] for record in seen if record["type"] == "agent_end"] == ["done", "cancelled"]
    assert {"agent_start", "turn_start", "tool_execution_start", "tool_execution_end", "turn_end"} <= {
        item["type"] for item in seen
    }


async def test_a_client_may_keep_the_offered_rule_and_an_older_one_confirms_once(capfd):
    dialogs = RpcDialogs()
    for more, expected in (({}, "once"), ({"always": True}, "always")):
        asking = asyncio.create_task(dialogs.approve(Approval("bash", "1", "", "make all", rule="make all *")))
        await asyncio.sleep(0)
        question = json.loads(capfd.readouterr().out)
        dialogs.answer({"id": question["id"], "confirmed": True} | more)
        assert (question["method"], question["rule"], await asking) == ("confirm", "make all *", expected)
