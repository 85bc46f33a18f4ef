"""Mode × tool × approval, through the real tools."""

import os
import sys

import pytest

from agent_profile.core.gate import ALLOW, Action, Verdict
from tests.support.sessions import Person, open_session

CALLS = {
    "read": ("read", {"path": "a.txt"}),
    "grep": ("grep", {"pattern": "old"}),
    "write": ("write", {"path": "b.txt", "content": "new"}),
    "edit": ("edit", {"path": "a.txt", "oldText": "old", "newText": "new"}),
    "plan": ("write", {"path": ".pi/1c/plans/p.md", "content": "new"}),
    "settings": ("write", {"path": ".pi/mcp.json", "content": "{}"}),
    "outside": ("write", {"path": "openspec/../../out.txt", "content": "new"}),
    "shell": ("bash", {"command": "echo new > c.txt"}),
    "secret": ("read", {"path": ".dev.env"}),
}
# One letter for each call above: runs, asks, denied.
TABLE = {
    ("ask", "off"): "rrddddddd",
    ("ask", "safe"): "rrddddddd",
    ("ask", "strict"): "aaddddddd",
    ("plan", "off"): "rrddrdddd",
    ("plan", "safe"): "rrddadddd",
    ("plan", "strict"): "aaddadddd",
    ("build", "off"): "rrrrraard",
    ("build", "shell"): "rrrrraaad",
    ("build", None): "rrrrraaad",
    ("build", "safe"): "rraaaaaad",
    ("build", "strict"): "aaaaaaaad",
}


@pytest.fixture
def root(tmp_path):
    (tmp_path / "проект").mkdir()
    (tmp_path / "проект" / "a.txt").write_text("old")
    (tmp_path / "проект" / ".dev.env").write_text("IB_PASSWORD=очень-секретно", encoding="utf-8")
    return tmp_path / "проект"


def files(root):
    return {path: path.read_bytes() for path in root.parent.rglob("*") if path.is_file()}


@pytest.mark.parametrize("answer", ["once", "deny", None])
@pytest.mark.parametrize(("mode", "approval"), TABLE)
async def test_the_table(root, mode, approval, answer):
    person = Person(*[answer] * len(CALLS))
    async with open_session(root, mode=mode, approval=approval, dialogs=person if answer else None) as session:
        for (name, (tool, arguments)), expected in zip(CALLS.items(), TABLE[mode, approval], strict=True):
            before, asked = files(root), len(person.asked)
            await session.call(tool, **arguments)
            runs = expected == "r" or (expected == "a" and answer == "once")
            assert session.results[-1].is_error is not runs, name
            assert len(person.asked) - asked == (expected == "a" and answer is not None), name
            assert (files(root) != before) == (runs and tool not in ("read", "grep")), name


async def test_the_question_shows_the_diff_and_a_grant_covers_only_its_target(root):
    person = Person("session", "deny")
    async with open_session(root, mode="build", approval="safe", dialogs=person) as session:
        await session.call("edit", path="a.txt", oldText="old", newText="one")
        await session.call("edit", path="a.txt", oldText="one", newText="two")
        await session.call("write", path="b.txt", content="x")
    assert "-old\n+one" in person.asked[0].diff
    assert [question.target for question in person.asked] == ["a.txt", "b.txt"]
    assert (root / "a.txt").read_text() == "two"


async def test_a_file_changed_while_the_question_was_open_is_kept(root):
    class Editor(Person):
        async def approve(self, approval):
            (root / "a.txt").write_text("old, and mine")
            return "once"

    async with open_session(root, mode="build", approval="safe", dialogs=Editor()) as session:
        assert "changed since" in await session.call("edit", path="a.txt", oldText="old", newText="new")
    assert (root / "a.txt").read_text() == "old, and mine"


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
async def test_links_are_judged_by_where_they_lead(root):
    (root / "openspec").mkdir()
    os.symlink(root / "a.txt", root / "openspec" / "a.md")
    os.symlink(root / ".dev.env", root / "notes.txt")
    async with open_session(root, mode="plan") as session:
        assert "PLAN" in await session.call("write", path="openspec/a.md", content="new")
        assert "secrets" in await session.call("read", path="notes.txt")
        assert await session.call("grep", pattern="PASSWORD") == "No matches."


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
@pytest.mark.parametrize("path", ["../чужое.txt", "ссылка.txt"])
async def test_reading_outside_the_project_waits_for_a_yes(root, path):
    (root.parent / "чужое.txt").write_text("личное", encoding="utf-8")
    os.symlink(root.parent / "чужое.txt", root / "ссылка.txt")
    async with open_session(root, dialogs=Person("deny", "once")) as session:
        assert "личное" not in await session.call("read", path=path)
        assert "личное" in await session.call("read", path=path)


async def test_a_known_secret_reaches_neither_the_model_nor_the_log(root):
    (root / "a.txt").write_text('Пароль = "очень-секретно";', encoding="utf-8")
    async with open_session(root, mode="build") as session:
        assert '"[secret]"' in await session.call("read", path="a.txt")
        await session.call("write", path="a.txt", content='Пароль = "[secret]"; //')
        assert (root / "a.txt").read_text(encoding="utf-8") == 'Пароль = "очень-секретно"; //'
        await session.call("edit", path="a.txt", oldText="Пароль", newText="Ключ")
        await session.submit("мой пароль очень-секретно")
        assert "очень-секретно" not in repr(session.model.requests) + session.log.path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("guard", "written", "said"), [("", False, "locked"), ("warn", True, "Warning"), ("off", True, "Rewrote")]
)
async def test_vendor_locks(demo, guard, written, said):
    (demo / ".dev.env").write_text(f"SUPPORT_GUARD={guard}")
    support = demo / "src/cf/Ext/ParentConfigurations.bin"
    support.parent.mkdir(exist_ok=True)
    vendor = "11111111-1111-1111-1111-111111111111"
    support.write_text(f'\ufeff{{6,1,1,{vendor},0,{vendor},"1.0","Поставщик","Торговля",0}}', encoding="utf-8")
    module = next(demo.glob("src/cf/CommonModules/*/Ext/Module.bsl"))
    before = module.read_bytes()
    typed = "src/cfe/../" + module.relative_to(demo / "src").as_posix().upper().replace("/", "\\")
    async with open_session(demo, mode="build", trusted=True) as session:
        assert said in await session.call("write", path=typed, content="// пусто")
    assert (module.read_bytes() != before) is written


@pytest.mark.parametrize(("name", "said"), [(".dev.env", "секреты"), ("Module.bsl", "*.html"), ("locked.md", "запрет")])
async def test_an_export_overwrites_no_secret_source_or_guarded_file(tmp_path, monkeypatch, name, said):
    def lock(project, path):
        return Verdict(Action.DENY, "запрет") if path.stem == "locked" else ALLOW

    monkeypatch.setattr("agent_profile.project.policy.vendor_lock", lock)
    (tmp_path / name).write_text("A=1")
    async with open_session(tmp_path, dialogs=Person("yes")) as session:
        assert await session.submit(f"/export {name}") == 2
    assert said in session.shown
    assert (tmp_path / name).read_text() == "A=1"
