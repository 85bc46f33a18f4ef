import re

from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.servers.http.routes import Question
from tests.support.dumps import contents
from tests.support.sessions import cli_json


def test_the_extension_is_clean_and_gains_a_bot_when_the_platform_allows(demo, monkeypatch, capsys):
    def cli(*words):
        return cli_json(demo, monkeypatch, capsys, *words)[1]["data"]

    before = contents(demo)
    assert cli("ext", "ask-agent")["files"]
    assert cli("ext", "ask-agent")["stubs"] == []
    assert contents(demo) == before
    assert "8.5.5" in cli("ext", "ask-agent", "--apply")["notes"][-1]
    contract = demo / "src/cfe/AskAgent/CommonModules/аг_Агент/Ext/Module.bsl"
    contract.write_bytes(edited := contract.read_bytes().replace(b"= 90", b"= 120"))
    assert cli("ext", "ask-agent", "--apply")["files"] == []

    (demo / ".dev.env").write_text("PLATFORM_VERSION=8.5.5\n")
    assert "src/cfe/AskAgent/Bots/аг_Агент/Ext/Module.bsl" in cli("ext", "ask-agent", "--apply")["files"]
    assert contract.read_bytes() == edited
    assert cli("check", "src/cfe/AskAgent") == []
    asking = Workspace.open(demo).require("Роль.аг_ВопросыАгенту").rights
    assert {one.name for one in asking.objects} == {"Subsystem.аг_Агент", "CommonCommand.аг_СпроситьАгента"}
    assert set(re.findall(r'Тело\.Вставить\("(\w+)"', edited.decode())) == set(Question.model_fields)
    assert "AskAgent" in cli_json(demo, monkeypatch, capsys, "ext", "ask-agent", "Второе")[1]["error"]
    assert cli("ext", "ask-agent", "Второе", "--prefix", "вт_")["files"]
