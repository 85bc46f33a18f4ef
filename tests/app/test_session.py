import asyncio
import json
from itertools import count

import pytest

from agent_profile.agent.log import SessionLog
from agent_profile.app.options import Options
from agent_profile.app.resources import expand
from agent_profile.core import events
from agent_profile.core.messages import AssistantMessage, Note, ToolResult, UserMessage, text_of
from agent_profile.core.model import ContextOverflow, ModelError
from agent_profile.core.tokens import request_tokens
from agent_profile.project.project import Project
from tests.support.sessions import Driven, Person, open_session, tool

PLAN = """## Plan
1. Создать файл.
## Files / objects expected to change
a.txt
## Risks / edge cases
Нет.
## Verification
Прочитать."""


def two_writes():
    first = ["Пишу.", tool("write", path="a.txt", content="1"), tool("write", path="b.txt", content="2")]
    return [first, tool("read", path="a.txt"), "Готово."]


def assert_whole(messages):
    """Each call is followed at once by its one result."""
    for position, message in enumerate(messages):
        if isinstance(message, AssistantMessage):
            following = messages[position + 1 :][: len(message.calls)]
            assert [getattr(result, "call_id", None) for result in following] == [call.id for call in message.calls]
    calls = sum(len(message.calls) for message in messages if isinstance(message, AssistantMessage))
    assert sum(isinstance(message, ToolResult) for message in messages) == calls


def assert_truthful(session, root):
    for result, name in zip(session.results[:2], ("a.txt", "b.txt"), strict=False):
        assert result.is_error is not (root / name).exists()


async def test_cancellation_at_every_event_leaves_a_valid_history(tmp_path):
    for stop_at in count(1):
        root = tmp_path / str(stop_at)
        root.mkdir()
        async with open_session(root, *two_writes(), mode="build") as session:
            seen = count(1)
            session.subscribe(lambda event, seen=seen, at=stop_at: next(seen) == at and session.cancel())
            code = await session.submit("запиши")
            reached = next(seen) > stop_at
            assert_whole(session.log.messages)
            assert_truthful(session, root)
            assert not session.unfinished
            session.model.replies.clear()
            assert await session.submit("дальше") == 0
            assert SessionLog.open(session.log.path).messages == session.log.messages
        if not reached:
            break
    assert (code, stop_at > 20) == (0, True)


async def test_a_kill_at_any_line_resumes_without_repeating_a_write(tmp_path):
    async with open_session(tmp_path, *two_writes(), mode="build") as session:
        await session.submit("запиши")
    lines = session.log.path.read_bytes().splitlines(keepends=True)
    opened = next(number for number, line in enumerate(lines) if b'"request"' in line)
    for kept in range(opened + 1, len(lines)):
        session.log.path.write_bytes(b"".join(lines[:kept]) + lines[kept][:20])
        async with open_session(tmp_path, resume=session.log.path) as again:
            assert again.unfinished
            assert again.state.mode == "build"
            assert await again.resume() == 0
            assert_whole(again.log.messages)
            assert_truthful(again, tmp_path)
            assert again.log.requests() == ["запиши"]
            assert "повреждённые строки" in again.shown
        assert SessionLog.open(session.log.path).messages == again.log.messages


async def test_each_request_extends_the_one_before(demo):
    async with open_session(demo) as session:
        for mode in ("ask", "plan", "build"):
            await session.submit(f"/mode {mode}")
            await session.submit("вопрос")
    first, second, third = session.model.requests
    assert (first.system, first.tools) == (third.system, third.tools)
    assert third.messages[: len(second.messages)] == second.messages
    assert [note.text[:11] for note in third.messages if isinstance(note, Note) and note.kind == "mode"] == [
        "Mode: ASK. ",
        "Mode: PLAN.",
        "Mode: BUILD",
    ]
    assert request_tokens(first) <= 3600, "the estimate must leave room under the limit of 4,000"


@pytest.mark.parametrize("paths", [["a"], ["a", "b"]])
async def test_repeating_calls_stop_the_loop(tmp_path, paths):
    async with open_session(tmp_path, *(tool("read", path=path) for path in paths * 20)) as session:
        assert await session.submit("читай") == 1
    assert len(session.model.requests) <= 5 * len(paths)
    assert "повторила" in session.shown


@pytest.mark.parametrize(
    ("answer", "mode", "turns"), [("execute", "build", 2), ("refine", "plan", 1), ("stay", "plan", 1)]
)
async def test_a_plan_is_saved_and_offered(tmp_path, answer, mode, turns):
    person = Person(answer)
    async with open_session(tmp_path, PLAN, mode="plan", dialogs=person) as session:
        await session.submit("спланируй")
    assert person.asked == [["execute", "refine", "stay"]]
    assert [path.read_text(encoding="utf-8") for path in tmp_path.glob(".pi/1c/plans/plan-*.md")] == [PLAN + "\n"]
    assert (session.state.mode, len(session.model.requests)) == (mode, turns)


async def test_half_a_plan_is_not_offered(tmp_path):
    async with open_session(tmp_path, PLAN.partition("## Verification")[0], mode="plan") as session:
        await session.submit("спланируй")
    assert not (tmp_path / ".pi").exists()


async def test_steering_lets_the_pending_calls_finish_and_a_follow_up_waits(tmp_path):
    class Typist(Person):
        async def approve(self, approval):
            if not session.inbox.waiting:
                await session.submit("потом", delivery="follow_up")
                await session.submit("стоп")
            return "once"

    async with open_session(tmp_path, *two_writes(), mode="build", approval="safe", dialogs=Typist()) as session:
        await session.submit("запиши")
    assert (tmp_path / "b.txt").exists()
    assert [text_of(request.messages[-1]) for request in session.model.requests] == ["запиши", "стоп", "1|1", "потом"]


async def test_escape_gives_queued_text_back(tmp_path):
    class Typist(Person):
        async def approve(self, approval):
            await session.submit("потом", delivery="follow_up")
            session.cancel()
            await asyncio.Event().wait()

    async with open_session(tmp_path, *two_writes(), mode="build", approval="safe", dialogs=Typist()) as session:
        assert await session.submit("запиши") == 130
    assert events.Suggestion("потом") in session.heard
    assert list(tmp_path.iterdir()) == []


async def test_compaction_keeps_the_users_words_and_the_mode(tmp_path):
    (tmp_path / "a.txt").write_text("\n".join(f"строка номер {number}" for number in range(3000)), encoding="utf-8")
    reads = iter(range(1, 2400, 200))

    def reply(request):
        if not request.tools:
            return "Сводка."
        return tool("read", path="a.txt", offset=start, limit=200) if (start := next(reads, 0)) else "Готово."

    async with open_session(tmp_path, *[reply] * 30, window=16_000) as session:
        assert await session.submit("Не трогай склад") == 0
    last = session.model.requests[-1]
    assert "Сводка." in text_of(last.messages[0])
    assert "Не трогай склад" in text_of(last.messages[0])
    assert any(isinstance(message, Note) and message.kind == "mode" for message in last.messages)
    assert max(map(request_tokens, session.model.requests)) < 16_000
    assert_whole(last.messages)
    assert SessionLog.open(session.log.path).context == session.log.context


async def test_overflow_is_recovered_from_once(tmp_path):
    overflow = ContextOverflow("too long")
    script = ["слово " * 2000, overflow, "Сводка.", "Ответ. " * 2000, overflow, "Сводка.", overflow]
    async with open_session(tmp_path, *script) as session:
        assert [await session.submit(text) for text in ("раз", "два", "три")] == [0, 0, 1]
    assert not session.model.replies


async def test_a_failed_request_is_one_message_and_keeps_the_question(tmp_path):
    async with open_session(tmp_path, ModelError("Ключ не подошёл")) as session:
        assert await session.submit("вопрос") == 1
    assert session.shown == "Ключ не подошёл"
    assert text_of(SessionLog.open(session.log.path).messages[-1]) == "вопрос"


async def test_new_fork_name_and_resume(tmp_path):
    async with open_session(tmp_path, mode="build") as session:
        for line in ("раз", "два", "/name Склад"):
            await session.submit(line)
        original = session.log
        await session.submit("/fork 2")
        assert session.log.header["parentSession"] == str(original.path)
        assert [text_of(item) for item in session.log.messages if isinstance(item, UserMessage)] == ["раз"]
        await session.submit("/new")
        assert (session.log.messages, session.state.mode) == ([], "ask")
        await session.submit(f"/resume {original.id[:8]}")
        assert (session.log.name, session.log.messages, session.state.mode) == ("Склад", original.messages, "build")


async def test_a_session_that_is_open_elsewhere_is_forked(tmp_path):
    async with open_session(tmp_path) as first:
        await first.submit("раз")
        async with open_session(tmp_path, resume=first.log.path) as second:
            assert second.log.path != first.log.path
            assert second.log.messages == first.log.messages


async def test_export_keeps_text_as_text(tmp_path):
    async with open_session(tmp_path, "<script>alert(1)</script> **да**") as session:
        await session.submit("<b>вопрос</b>")
        await session.submit("/export отчёт.html")
        assert await session.submit("/export отчёт.html") == 2
    page = (tmp_path / "отчёт.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert "&lt;b&gt;вопрос" in page
    assert "<strong>да</strong>" in page


async def test_project_overrides_profile_and_stays_inert_until_trusted(tmp_path, home):
    for folder, word in ((home, "profile"), (tmp_path / ".pi", "project")):
        (folder / "prompts").mkdir(parents=True)
        (folder / "prompts" / "review.md").write_text(f"---\ndescription: x\n---\n{word} $1")
        (folder / "skills" / "own").mkdir(parents=True)
        (folder / "skills" / "own" / "SKILL.md").write_text(f"---\ndescription: {word} skill\n---\nsecret steps")
    (tmp_path / "AGENTS.md").write_bytes("Все объекты с префиксом".encode("cp1251"))
    (tmp_path / ".pi" / "settings.json").write_text(json.dumps({"shellPath": "other-shell"}))
    async with open_session(tmp_path) as session:
        await session.submit('/review "два слова" ещё')
        request = session.model.requests[0]
        assert text_of(request.messages[-1]) == "project два слова"
        assert "project skill" in request.system
        assert "Все объекты с префиксом" in request.system
        assert "profile skill" not in request.system
        assert "secret steps" not in request.system
        assert session.shell.program != "other-shell"
        await session.submit("/trust")
        assert session.shell.program == "other-shell"


@pytest.mark.parametrize(
    ("template", "expected"),
    [("$2 $1", "b $2"), ("$@|$ARGUMENTS", "$2 b c|$2 b c"), ("${@:2}", "b c"), ("${@:2:1}", "b"), ("x", "x\n\n$2 b c")],
)
def test_template_placeholders(template, expected):
    assert expand(template, ["$2", "b", "c"]) == expected


async def test_mentions_reach_the_model_but_secrets_do_not(tmp_path):
    (tmp_path / "мой файл.txt").write_text("содержимое", encoding="utf-8")
    (tmp_path / "a.key").write_text("material")
    async with open_session(tmp_path) as session:
        await session.submit('см. @"мой файл.txt", @a.key и a@b.c')
    sent = repr(session.model.requests[0].messages)
    assert "содержимое" in sent
    assert "material" not in sent


async def test_a_second_window_does_not_take_up_a_turn_that_is_running(tmp_path):
    async with open_session(tmp_path) as first:
        await first.submit("раз")
        first.log.record("pi-1c-turn", {"id": "1", "request": "два"})
        async with open_session(tmp_path, resume=first.log.path) as second:
            assert (first.unfinished, second.unfinished) == (True, False)


async def test_the_model_learns_of_an_undo(tmp_path):
    async with open_session(tmp_path, mode="build") as session:
        await session.call("write", path="a.txt", content="1")
        await session.submit("/undo")
        await session.submit("дальше")
    assert "may be gone: a.txt" in text_of(session.model.requests[-1].messages[-2])


async def test_a_plan_whose_execution_fails_says_so_and_is_closed_by_the_turn_that_finishes_it(tmp_path):
    async with open_session(tmp_path, PLAN, ModelError("сбой"), mode="plan", dialogs=Person("execute")) as session:
        await session.submit("спланируй")
        assert events.Notice("сбой", "error") in session.heard
        assert session.log.latest("pi-1c-plan")["status"] == "running"
        await session.submit("дальше")
    assert session.log.latest("pi-1c-plan")["status"] == "executed"


async def test_a_mode_typed_during_other_work_starts_no_turn_beside_it(tmp_path):
    async with open_session(tmp_path, PLAN, mode="plan") as session:
        await session.submit("спланируй")
        session.jobs.begin(asyncio.sleep(60, 0))
        await session.submit("/mode build")
    assert (session.state.mode, len(session.model.requests)) == ("build", 1)


async def test_a_start_that_failed_on_a_file_works_once_it_is_mended(tmp_path, home):
    home.mkdir(exist_ok=True)
    (home / "settings.json").write_text('{"skills": 3}', encoding="utf-8")
    session = Driven(Project(tmp_path), Options())
    assert await session.submit("/mode plan") == 2
    (home / "settings.json").write_text("{}", encoding="utf-8")
    assert await session.submit("/mode plan") == 0
    await session.close()
