"""``fixtures/v1`` is what the first release stored. It never changes: a new format gets a new folder."""

import asyncio
import contextlib
import json
import re
import sqlite3
from pathlib import Path

import pytest

from agent_profile.agent import handoff
from agent_profile.agent.log import SessionLog
from agent_profile.agent.log_file import sessions_folder
from agent_profile.app.opening import latest_session, model_registry
from agent_profile.app.options import Options
from agent_profile.app.settings import Settings
from agent_profile.core import events
from agent_profile.core.errors import UserError
from agent_profile.core.messages import text_of
from agent_profile.host.profile import home, project_state
from agent_profile.onec.checks import baseline
from agent_profile.onec.live.allow_list import read_allow_list
from agent_profile.project import mcp_servers, trust
from agent_profile.project.knowledge import deciding
from agent_profile.project.knowledge.drafts import Drafts as KnowledgeDrafts
from agent_profile.project.knowledge.store import Store
from agent_profile.project.learning.drafts import Drafts
from agent_profile.project.learning.procedures import Procedures
from agent_profile.project.live.data_access import ALLOW_LIST, audit_log
from agent_profile.project.live.route_calls import Notes
from agent_profile.project.memory.local import LocalStore
from agent_profile.project.memory.queue import Memory, Queue
from agent_profile.project.project import Project
from agent_profile.servers.http.store import Store as Conversations
from agent_profile.tui.history import History
from tests.support import knowledge
from tests.support.sessions import cli_json, open_session

FIRST = Path(__file__).parent / "fixtures" / "v1"


@pytest.fixture
def project(tmp_path, home):
    root = tmp_path.resolve()
    for file in filter(Path.is_file, FIRST.rglob("*")):
        place, _, name = file.relative_to(FIRST).as_posix().partition("/")
        own = sessions_folder(root) if name.startswith("sessions") else project_state("", root)
        target = (root if place == "project" else home) / name.replace("PROJECT", own.name)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(file.read_bytes().replace(b"{ROOT}", json.dumps(str(root))[1:-1].encode()))
    return Project(root)


def answer(project):
    with contextlib.closing(Conversations(home() / "serve")) as store:
        return store.find("c1", "m1").answer


def history(project):
    lines = History(project_state("input", project.root) / "history.json")
    lines.load()
    return lines


def undone(project):
    project.checkpoints.undo(project.checkpoints.last_turn(None))
    return (project.root / "a.bsl").read_text(encoding="utf-8")


def decided(project):
    [draft] = KnowledgeDrafts(Store(project)).pending
    return [item.statement for item in deciding.decide(project, draft, draft.proposals, ()).changed]


# A file, how it is used, and what that gives.
USES = [
    ("settings.json", lambda it: Settings(it).get("defaultThinkingLevel", ""), "high"),
    ("trust.json", lambda it: trust.decide(it.root.parent, False) or it.trusted, True),
    ("session.jsonl", lambda it: SessionLog.open(latest_session(it.root)).requests()[0], "Запомни: склад не трогаем."),
    ("done.json", undone, "Процедура А()\nКонецПроцедуры\n"),
    ("conversations.sqlite", answer, {"text": "В регистре."}),
    ("memory.sqlite", lambda it: LocalStore().search("shop", "скидки", 5)[0].text, "Скидка не больше половины"),
    ("note-*.md", lambda it: Queue().read(Queue().files("pending")[0]).body, "Цены округляем вверх"),
    ("0a30341b.json", lambda it: Drafts(it.root).all()[0].body, "Сначала остатки."),
    ("routes.json", lambda it: Notes(it).set("marked", "x", 1) or Notes(it).get("marked", "GET shop/goods"), "abc"),
    ("data-audit.jsonl", lambda it: audit_log(it).read()[0]["entry"], "request"),
    ("baseline.json", lambda it: list(baseline.read(it.root / "baseline.json")), ["b.bsl"]),
    ("test-data.json", lambda it: read_allow_list(it.root / ALLOW_LIST)["goods"].ids, ["A-1"]),
    ("handoff-*.md", lambda it: "склад" in handoff.requests_in(handoff.load(next(it.root.glob("handoffs/*")))), True),
    *((name, decided, ["Ждёт решения"]) for name in ("committed.json", "configuration.json", "*-fact-*.json")),
]


@pytest.mark.parametrize(("name", "use", "expected"), USES, ids=[name for name, *_ in USES])
def test_the_first_version_is_read(project, name, use, expected):
    assert use(project) == expected


def made_newer(project, name):
    [file] = [*project.root.rglob(name), *home().rglob(name)]
    if file.suffix == ".sqlite":
        with contextlib.closing(sqlite3.connect(file)) as database:
            database.execute("PRAGMA user_version = 2")
    else:
        marks = rb'((?:"(?:version|formatVersion|schemaVersion|schema)"|\nversion): |pi-1c handoff )1\b'
        data, count = re.subn(marks, rb"\g<1>2", file.read_bytes(), count=1)
        assert count
        file.write_bytes(data)
    return file, file.read_bytes()


@pytest.mark.parametrize(("name", "use", "expected"), USES, ids=[name for name, *_ in USES])
def test_a_newer_version_is_refused_and_left_as_it_is(project, name, use, expected):
    file, data = made_newer(project, name)
    with pytest.raises(UserError, match=r"версии 2.*Обновите pi-1c"):
        use(project)
    assert file.read_bytes() == data


def test_hints_are_read_and_newer_ones_are_passed_over(project):
    assert history(project).step(1, "") == "Где цены?"
    assert [trace.request for trace in Procedures(project).seen()] == ["Добавь реквизит"]
    lines, trace = made_newer(project, "history.json"), made_newer(project, "1.seen.json")
    waiting = trace[0].rename(trace[0].with_name("1.new.json"))
    history(project).save("ещё")
    assert (history(project).step(1, ""), Procedures(project).settle(auto=False)) == (None, [])
    assert (lines[0].read_bytes(), waiting.read_bytes()) == (lines[1], trace[1])


def test_keys_models_and_servers_are_read(project):
    models = model_registry(project, Options())
    assert models.open("corp", "coder")[0].info.context_window == 262144
    assert "corp" in [provider.id for provider in models.connected()]
    assert mcp_servers.configured(project).usable["docs"].read_only == ["*"]


def test_evidence_and_accepted_findings_still_match_their_code(project, monkeypatch, capsys):
    assert (len(knowledge.contents(project.root).active), knowledge.stale(project.root)) == (2, set())
    assert cli_json(project.root, monkeypatch, capsys, "check", "b.bsl")[0] == 1
    assert cli_json(project.root, monkeypatch, capsys, "check", "b.bsl", "--baseline", "baseline.json")[0] == 0


def test_a_remembered_fact_is_still_known_by_its_key(project):
    assert asyncio.run(LocalStore().has(Memory.new("Скидка не больше половины", "memory", "shop", "local")))


async def test_a_session_goes_on_with_its_mode_summary_and_unfinished_workflow(project):
    for name in ("models.json", "auth.json", "mcp.json"):
        (home() / name).unlink()
    Queue().files("pending")[0].unlink()
    async with open_session(project.root, resume=latest_session(project.root)) as session:
        assert (session.state.mode, session.state.approval, session.log.damaged_lines) == ("build", "shell", 0)
        assert "Сводка." in text_of(session.log.context[0])
        result = await session.call("workflow_1c", workflow="resume")
    roles = [event.role for event in session.heard if isinstance(event, events.ChildStarted)]
    assert (roles[0], "Changed: a.bsl" in result) == ("1c-tester", True)
