"""The shell tool in a session: its questions, its rules, and the record of what it changed."""

import asyncio
import os
import random
import shutil
import subprocess
import sys

import pytest

from agent_profile.core.messages import text_of
from agent_profile.host import snapshot
from agent_profile.onec.metadata.files import Files
from agent_profile.project import recording
from agent_profile.project.shell_rules import StoredShellRules
from agent_profile.project.watching import Watching
from tests.support.sessions import Person, cli_json, open_session, tool

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the commands are bash's")
MODULE = "src/cf/CommonModules/ТорговляКлиентСервер/Ext/Module.bsl"


def git(root, *arguments):
    identity = ["-c", "user.name=t", "-c", "user.email=t@example.org"]
    subprocess.run(["git", *identity, *arguments], cwd=root, check=True, capture_output=True)


def commit_all(root):
    git(root, "init", "-q")
    git(root, "add", "-A")
    git(root, "commit", "-qm", "всё")


def tree(root):
    paths = (path for path in root.rglob("*") if ".git" not in path.parts and path.is_file())
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def unasked(root, **options):
    return open_session(root, mode="build", approval="off", **options)


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "Мой проект"
    (root / "папка").mkdir(parents=True)
    for name, data in {"crlf": b"a\r\nb\r\n", "lf": b"a\nb\n", "mixed": b"a\r\nb\n", "папка/й": b"\0\xff"}.items():
        (root / name).write_bytes(data)
    return root


@pytest.fixture(params=["no git", "git", "autocrlf", "watcher"])
def stored(request, root, monkeypatch):
    """The same project under each way of keeping its bytes and of finding its changes."""
    monkeypatch.setattr(snapshot, "GIT_FROM_BYTES", 0)
    if request.param != "no git":
        git(root, "init", "-q")
        git(root, "config", "core.autocrlf", str(request.param == "autocrlf"))
        commit_all(root)
    if request.param == "watcher":
        monkeypatch.setattr(recording, "WATCHED_FROM", 0)
        monkeypatch.setattr(snapshot, "_CLOCK_STEP", 0)
    (root / "черновик").write_bytes(b"untracked")
    return root


async def test_an_answer_becomes_a_rule_that_outlives_the_session_and_can_be_removed(root, tmp_path):
    person = Person("always", "deny")
    async with open_session(root, mode="build", dialogs=person) as session:
        await session.call("bash", command="ls && touch a")
        assert person.asked[0].rule == "touch *"
    async with open_session(root, mode="build") as session:
        await session.call("bash", command="touch b")
        assert "nobody to ask" in await session.call("bash", command="touch c; mkdir d")
        await session.submit("/approve allow mkdir -p *")
        await session.submit("/approve rules")
        assert "1. touch *\n2. mkdir -p *" in session.shown
        await session.submit("/approve forget 1")
        assert "nobody to ask" in await session.call("bash", command="touch e")
        for wrong in ("allow a; b", "allow *", "allow", "allow git push *", "forget 7"):
            assert await session.submit(f"/approve {wrong}") == 2
    assert [name for name in "abcde" if (root / name).exists()] == ["a", "b"]
    assert StoredShellRules(tmp_path).read() == ()


@pytest.mark.parametrize("text", ['{"rules": [{"words": []}]}', '{"rules": 5}', '{"version": 2}'])
async def test_rules_that_cannot_be_read_allow_nothing_and_are_named(root, text):
    file = StoredShellRules(root).file
    file.parent.mkdir(parents=True)
    file.write_text(text)
    async with open_session(root, mode="build") as session:
        assert "shell-rules.json" in await session.call("bash", command="touch a")
    assert (file.read_text(), (root / "a").exists()) == (text, False)


@pytest.mark.parametrize(
    "command", ["cat ссылка", "cat сс*", "cd папка && cat наружу/чужое", "cat папка/*", "grep -r x .", "sort *"]
)
async def test_a_read_that_the_disk_leads_elsewhere_asks(root, command):
    (root.parent / "чужое").write_text("x")
    (root / "ссылка").symlink_to(root.parent / "чужое")
    (root / "папка/наружу").symlink_to(root.parent)
    (root / "папка/server.pem").write_text("x")
    async with open_session(root, mode="build") as session:
        assert "nobody to ask" in await session.call("bash", command=command)
        assert "1:a" in await session.call("bash", command="grep -rn --include='l?' a .")


@pytest.mark.parametrize(
    ("command", "asks"),
    [
        ("rm -rf папка", True),
        ("rm -rf .git", True),
        ("cd папка && git checkout й", True),
        ("sh a.sh", True),
        ("rm -rf чистая", False),
        ("git checkout -q main", False),
    ],
)
async def test_uncommitted_work_is_not_discarded_unasked(root, command, asks):
    (root / "чистая").mkdir()
    (root / "чистая/a").write_text("a")
    (root / "a.sh").write_text("git reset --hard")
    commit_all(root)
    (root / "папка/й").write_text("моё")
    async with unasked(root) as session:
        assert ("discards uncommitted" in await session.call("bash", command=command)) is asks
    assert (root / "папка/й").read_text() == "моё"


async def test_changes_deletions_and_renames_are_shown_and_undone(stored):
    command = "echo c | tee -a crlf lf mixed; rm черновик; mv папка другая; mkdir -p а/б; echo 1 > а/б/в; echo > папка"
    (stored / "черновик").chmod(0o755)
    before = tree(stored)
    async with unasked(stored) as session:
        await session.call("bash", command=command)
        await session.submit("/diff")
        assert "-untracked" in session.shown and "+++ b/другая/й" in session.shown
        assert await session.submit("/undo") == 0, session.shown
    assert tree(stored) == before
    assert not (stored / "а").exists()
    assert os.access(stored / "черновик", os.X_OK)


async def test_what_the_user_saves_between_commands_is_theirs(stored):
    async with unasked(stored) as session:
        await session.call("bash", command="touch first")
        for name in ("lf", "crlf", "моё"):
            (stored / name).write_bytes(b"mine")
        before = tree(stored)
        await session.call("bash", command="echo ours > lf")
        assert session.results[-1].details["files"] == ["lf"]
        await session.submit("/undo")
    assert tree(stored) == before


async def test_any_series_of_commands_is_undone_to_the_byte(stored):
    chance, names = random.Random(1), ["lf", "crlf", "папка", "папка/й", "x", "x/y", "x/y/z"]
    forms = ["echo $RANDOM >> {}", "mkdir -p {}", "mv {} {}", "cp -r {} {}", "find {} -path '*' -delete", "touch {}"]
    states = []
    async with unasked(stored) as session:
        for number in range(6):
            states.append(tree(stored))
            parts = (chance.choice(forms).format(*chance.sample(names, 2)) for _ in range(5))
            await session.call("bash", command="; ".join([*parts, f"echo {number} > step"]))
        for state in reversed(states):
            assert await session.submit("/undo") == 0, session.shown
            assert tree(stored) == state


async def test_committed_files_are_not_copied_and_a_later_session_trusts_no_lost_copy(root, home, monkeypatch):
    monkeypatch.setattr(snapshot, "GIT_FROM_BYTES", 0)
    monkeypatch.setattr(snapshot, "_CLOCK_STEP", 0)
    git(root, "init", "-q")
    git(root, "config", "core.autocrlf", "true")
    commit_all(root)
    before = tree(root)
    async with unasked(root) as session:
        await session.call("bash", command="sleep 0")
    [copy] = home.glob("snapshots/*/copies/*")  # Git cannot give mixed line ends back.
    copy.unlink()
    shutil.rmtree(root / ".git")
    async with unasked(root) as session:
        await session.call("bash", command="rm crlf lf mixed")
        await session.submit("/undo")
    assert tree(root) == before


async def test_a_watcher_that_hears_nothing_is_not_relied_on(root, monkeypatch):
    monkeypatch.setattr(recording, "WATCHED_FROM", 0)
    monkeypatch.setattr(Watching, "_tell", lambda self, changed: None)
    async with unasked(root) as session:
        assert await session.call("bash", command="touch папка/a") == "[Files changed: папка/a]"


async def test_a_command_that_times_out_is_recorded(root):
    async with unasked(root) as session:
        assert "timed out" in await session.call("bash", command="rm lf; sleep 60", timeout=1)
        await session.submit("/undo")
    assert (root / "lf").exists()


async def test_a_cancelled_command_keeps_its_output_and_is_recorded(root):
    async with unasked(root) as session:
        session.model.replies.append(tool("bash", command="echo успел; rm lf; sleep 60"))
        turn = asyncio.create_task(session.submit("сделай"))
        while (root / "lf").exists():
            await asyncio.sleep(0.01)
        session.cancel()
        await turn
        assert text_of(session.results[-1]) == "успел\n[Stopped by the user.]\n[Files changed: lf]"
        assert session.results[-1].details["shown"].startswith("успел\n[Команда прервана.]")
        await session.submit("/undo")
    assert (root / "lf").exists()


async def test_the_users_own_command_keeps_its_output_and_is_not_the_agents_to_undo(root):
    async with open_session(root, frontend="tui") as session:
        job = asyncio.create_task(session.submit("!echo $((6 * 7)); rm lf; sleep 60"))
        while (root / "lf").exists():
            await asyncio.sleep(0.01)
        session.cancel()
        await job
        assert "42" in session.shown and "42" in session.log.messages[-1].text
        await session.submit("/undo")
    assert not (root / "lf").exists()


async def test_a_secret_file_is_named_and_never_copied(root, home):
    (root / "prod.env").write_text("A=1")
    async with unasked(root) as session:
        assert "cannot take back" in await session.call("bash", command="for f in p*; do echo B=2 >> $f; done")
        await session.submit("/diff")
        assert "prod.env" in session.shown and "A=1" not in session.shown
    assert [file.name for file in home.glob("checkpoints/*/*/*")] == ["done.json"]
    assert len(list(home.glob("snapshots/*/copies/*"))) == 4


async def test_broken_code_is_sent_back_and_fails_the_turn(demo):
    async with unasked(demo) as session:
        session.model.replies.append(tool("bash", command=f"echo 'Процедура Х(' >> {MODULE}"))
        assert await session.submit("сделай") == 1
        assert "Your changes left these errors" in repr(session.model.requests[-1])


def seal(demo):
    support = demo / "src/cf/Ext/ParentConfigurations.bin"
    support.parent.mkdir(exist_ok=True)
    vendor = "11111111-1111-1111-1111-111111111111"
    support.write_text(f'\ufeff{{6,1,1,{vendor},0,{vendor},"1.0","Поставщик","Торговля",0}}', encoding="utf-8")


async def test_locked_files_are_put_back_even_if_the_locks_went_first(demo):
    seal(demo)
    before = tree(demo)
    async with unasked(demo) as session:
        command = f"rm src/cf/Ext/Parent*; echo // >> {MODULE}; rm src/cf/Configuration.xml; echo 1 > заметка"
        assert "protected files (3), and they were put back" in await session.call("bash", command=command)
        assert session.results[-1].is_error
    assert tree(demo) == before | {"заметка": b"1\n"}


async def test_a_vendor_update_that_git_brings_stays_and_is_reported(demo):
    seal(demo)
    commit_all(demo)
    git(demo, "branch", "old")
    (demo / MODULE).write_text("// новая версия", encoding="utf-8")
    commit_all(demo)
    async with unasked(demo) as session:
        assert "Warning: the command changed protected" in await session.call("bash", command="git switch old")
    assert "новая версия" not in (demo / MODULE).read_text(encoding="utf-8")


def protect(demo, *fixtures):
    for line in ("config init --yes", "rule protect ОбщийМодуль.ТорговляКлиентСервер", "config apply --yes"):
        assert cli_json(demo, *fixtures, *line.split())[0] == 0


async def test_a_team_rule_holds_against_a_command_that_also_deletes_it(demo, monkeypatch, capsys):
    await asyncio.to_thread(protect, demo, monkeypatch, capsys)
    before = tree(demo)
    async with unasked(demo) as session:
        assert "put back" in await session.call("bash", command=f"rm -r .pi/1c/rules; echo // >> {MODULE}")
    assert tree(demo) == before


async def test_the_agents_settings_change_only_by_a_command_that_was_seen(root):
    command = "mkdir -p .pi && echo {} > .pi/mcp.json"
    async with unasked(root) as session:
        assert "own settings" in await session.call("bash", command=command)
    assert not (root / ".pi/mcp.json").exists()
    async with open_session(root, mode="build", dialogs=Person("once")) as session:
        await session.call("bash", command=command)
    assert (root / ".pi/mcp.json").exists()


async def test_the_files_of_a_large_change_are_laid_over_the_disk_once_and_not_once_each(demo, monkeypatch):
    sizes, view = [], Files.view
    monkeypatch.setattr(Files, "view", lambda self, overlay: sizes.append(len(self.overlay)) or view(self, overlay))
    async with unasked(demo) as session:
        await session.call("bash", command="touch заметка{1..40}")
    assert sizes.count(40) < 5
