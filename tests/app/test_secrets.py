"""Passwords that nothing has made known, on their ways to a model, a log and a file."""

import re
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_profile.core.errors import UserError
from agent_profile.tools.files.masked_text import MaskedText
from tests.support.sessions import open_session

SETTINGS = '{\r\n  "--db-user": "admin",\r\n  "--db-pwd": "Zx1",\r\n  "--storage-pwd": "Хранилище7"\r\n}\r\n'


@pytest.fixture
def root(tmp_path):
    (tmp_path / "env.json").write_bytes(SETTINGS.encode())
    return tmp_path


@pytest.fixture
async def session(root):
    async with open_session(root, mode="build", approval="off") as session:
        yield session


def text(root):
    return (root / "env.json").read_bytes().decode()


def git(root, *arguments):
    identity = ["-c", "user.name=a", "-c", "user.email=a@example.test"]
    subprocess.run(["git", *identity, *arguments], cwd=root, check=True, capture_output=True)


async def test_no_way_leads_a_password_to_the_model_the_log_or_an_export(session, root):
    git(root, "init")
    git(root, "remote", "add", "origin", "https://ivan:Zx1@git.example.test/erp.git")
    git(root, "add", ".")
    git(root, "commit", "-m", "1cv8 DESIGNER /Na /PZx1")
    (root / "ibases.v8i").write_text('[ERP]\nConnect=Srvr="a";Ref="b";Usr="c";Pwd="Zx1";\n', encoding="utf-8")
    (root / "old.txt").write_text("#IB_PASSWORD=Zx1\n")
    for name, arguments in [
        *(("read", {"path": path}) for path in ("env.json", "ibases.v8i", ".git/config")),
        ("grep", {"pattern": "pwd|PASSWORD"}),
        *(("git", {"command": command}) for command in ("log", "show")),
        ("git", {"command": "blame", "path": "env.json"}),
        ("bash", {"command": "cat old.txt"}),
        ("edit", {"path": "env.json", "oldText": '"--db-pvd": ""', "newText": ""}),
    ]:
        assert "[secret]" in await session.call(name, **arguments), name
    await session.call("edit", path="env.json", oldText="admin", newText="root")
    await session.submit('@env.json и строка Usr="a";Pwd="Zx1";')
    for kind in ("html", "md", "jsonl"):
        await session.submit(f"/export out.{kind}")
    kept = [path.read_text(encoding="utf-8") for path in (session.log.path, *root.glob("out.*"))]
    assert len(kept) == 4
    assert (repr(session.model.requests) + "".join(kept)).count("Zx1") == 0


async def test_a_value_cannot_be_spelled_out_by_searching_or_editing(session):
    assert await session.call("grep", pattern='pwd": "Z') == "No matches."
    assert "not found" in await session.call("edit", path="env.json", oldText='pwd": "Z', newText='pwd": "Y')
    assert "uncover" in await session.call("edit", path="env.json", oldText="--db-pwd", newText="--db-name")
    assert "inside" in await session.call("edit", path="env.json", oldText='db-pwd": "[sec', newText="x")


async def test_a_window_into_a_private_key_shows_none_of_it(session, root):
    (root / "a.txt").write_text(
        "-----BEGIN PRIVATE KEY-----\nMIIEvQ\nAAAA\n-----END PRIVATE KEY-----\nконец\n", "utf-8"
    )
    assert await session.call("read", path="a.txt", offset=3) == "3|[secret]\n4|[secret]\n5|конец"


@pytest.mark.parametrize(
    ("old", "new", "real_old", "real_new"),
    [
        ('"admin",\n  "--db-pwd": "[secret]",', '"root",\n  "--db-pwd": "[secret]",', "admin", "root"),
        ('"--db-pwd": "[secret]"', '"--ib-pwd": "[secret]"', "db-pwd", "ib-pwd"),
        ('"--db-pwd": "[secret]"', '"--db-pwd": "$DB_PWD"', "Zx1", "$DB_PWD"),
        ('"--db-pwd": "Zx1"', '"--db-pwd": "Zx2"', "Zx1", "Zx2"),
        ("\n}", ',\n  "a": 1\n}', '7"', '7",\r\n  "a": 1'),
        (
            '"--db-pwd": "[secret]",\n  "--storage-pwd": "[secret]"',
            '"--storage-pwd": "[secret]",\n  "--db-pwd": "[secret]"',
            '"--db-pwd": "Zx1",\r\n  "--storage-pwd": "Хранилище7"',
            '"--storage-pwd": "Хранилище7",\r\n  "--db-pwd": "Zx1"',
        ),
    ],
)
async def test_an_edit_of_masked_lines_keeps_the_real_values(session, root, old, new, real_old, real_new):
    assert "Edited" in await session.call("edit", path="env.json", oldText=old, newText=new)
    assert text(root) == SETTINGS.replace(real_old, real_new)


async def test_a_whole_file_written_back_keeps_the_real_values(session, root):
    read = "\n".join(line.partition("|")[2] for line in (await session.call("read", path="env.json")).split("\n"))
    await session.call("write", path="env.json", content=read.replace("admin", "root"))
    assert text(root) == SETTINGS.replace("admin", "root")


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("write", {"path": "copy.json", "content": '{"--db-pwd": "[secret]"}'}),
        ("write", {"path": "copy.md", "content": "IB_PASSWORD=[secret]"}),
        ("edit", {"path": "env.json", "oldText": '"admin"', "newText": '"admin", "--pwd": "[secret]"'}),
        ("bash", {"command": "echo 'Pwd=[secret]' > env.json"}),
        ("form_handler", {"form": "ОбщаяФорма.А", "event": "ПриОткрытии", "code": 'Пароль = "[secret]";'}),
    ],
)
async def test_a_mask_is_never_saved(session, root, name, arguments):
    assert "[secret]" in await session.call(name, **arguments)
    assert session.results[-1].is_error
    assert [path.name for path in root.iterdir()] == ["env.json"]
    assert text(root) == SETTINGS


async def test_prose_may_speak_of_the_mask(session, root):
    await session.call("write", path="a.md", content="Пароли видны как [secret].")
    await session.call("edit", path="a.md", oldText="как [secret].", newText="так: [secret]!")
    assert (root / "a.md").read_text(encoding="utf-8") == "Пароли видны так: [secret]!"


LINES = ["Pwd=aa1;", "Pwd=bb2;", "A_PASSWORD=cc3", '"--db-pwd": "dd4", "--pwd": "ee5"', "Имя = 1;", ""]


@given(st.lists(st.sampled_from(LINES), unique=True), st.data())
def test_lines_that_are_moved_or_dropped_never_trade_their_values(lines, data):
    wanted = "\n".join(data.draw(st.lists(st.sampled_from(lines), unique=True)) if lines else [])
    file = MaskedText.of("\n".join(lines))
    try:
        assert file.edited(0, len(file.shown), MaskedText.of(wanted).shown, is_prose=False) == wanted
    except UserError:
        assert {"Pwd=aa1;", "Pwd=bb2;"} <= set(lines)


@pytest.mark.parametrize("name", [".prod.env", "test.env", "tools/База.ENV", "prod.env.bak", ".prod.env.local"])
async def test_every_env_file_is_closed(session, root, name):
    git(root, "init")
    git(root, "commit", "--allow-empty", "-m", "first")
    (root / name).parent.mkdir(exist_ok=True)
    (root / name).write_text("SERVER=hidden-host\n")
    git(root, "add", ".")
    assert "db-user" in await session.call("git", command="diff")
    git(root, "commit", "-m", "second")
    assert "db-user" in await session.call("git", command="show")
    await session.call("git", command="show", ref="HEAD~1..HEAD")
    await session.call("grep", pattern="SERVER")
    for command in ("grep -rn SERVER .", "git grep SERVER HEAD", "git -c core.quotePath=true log -p"):
        assert re.search("secret file|db-user", await session.call("bash", command=command))
    await session.submit(f"@{name}")
    for tool, arguments in [
        ("read", {"path": name}),
        ("git", {"command": "blame", "path": name}),
        ("write", {"path": name, "content": ""}),
        ("bash", {"command": f"cat {name}"}),
        ("bash", {"command": "cat .*.e?v"}),
    ]:
        assert "holds secrets" in await session.call(tool, **arguments)
    assert not re.findall(".{0,60}hidden-host", repr(session.model.requests[-1]))


@pytest.mark.parametrize("name", [".dev.env.example", "example.env", ".prod.sample.env", ".env.dist"])
async def test_an_example_stays_usable(session, root, name):
    git(root, "init")
    await session.call("write", path=name, content="SERVER=host\nIB_PASSWORD=\n")
    git(root, "add", ".")
    git(root, "commit", "-m", "first")
    assert await session.call("read", path=name) == "1|SERVER=host\n2|IB_PASSWORD="
    assert "+SERVER=host" in await session.call("git", command="show")


@pytest.mark.parametrize("command", ["grep -rhn = .", "cat .*", "find . -type f | xargs cat"])
async def test_an_env_files_lines_are_dropped_where_nothing_names_the_file(tmp_path, command):
    (tmp_path / ".prod.env").write_bytes("SMS_LOGIN=закрыто\r\n# OLD_DSN = закрыто-2\r\n".encode())
    (tmp_path / ".editorconfig").write_text("charset=utf-8\n")
    async with open_session(tmp_path, mode="build", approval="off") as session:
        output = await session.call("bash", command=command)
    assert "charset=utf-8" in output
    assert "закрыто" not in output
