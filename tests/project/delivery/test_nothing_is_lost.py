import asyncio
import contextlib
import json
import shutil
import socket
import zipfile
from pathlib import Path

import pytest

from agent_profile.core.errors import UserError
from agent_profile.onec.platform import infobases
from agent_profile.onec.platform.infobases import Infobase
from agent_profile.project.delivery.deploy import restore_base, update_base
from agent_profile.project.delivery.dumping import dump_sources
from agent_profile.project.delivery.report_text import render
from agent_profile.project.delivery.steps import Request
from tests.support.platform_bench import CODE, git, launched, new_server_base_name, step, write
from tests.support.platform_bench import bench as bench
from tests.support.sessions import Person, open_session
from tests.support.standin.binaries import sources_in

PARTS = {
    "main": ("", "src/cf", "CommonModules/Общий/Ext/Module.bsl"),
    "Расш": ("Расш", "src/cfe/Расш", "CommonModules/Расш_Модуль/Ext/Module.bsl"),
}
both_parts = pytest.mark.parametrize("target", PARTS)


async def update(bench, target="all"):
    return await update_base(bench.project, target, Request())


def edit_both_sides(bench, target, text=b"// Designer"):
    extension, folder, module = PARTS[target]
    bench.edit_in_designer(module, text, extension)
    write(bench.root / folder / module, CODE + f"// правка после {text}\n")


def copies(home, target="main"):
    return [sources_in(file.read_bytes()).get(PARTS[target][2]) for file in sorted(home.rglob("replaced/*/*"))]


@pytest.fixture
def filled(bench):
    bench.fill_base(main=bench.root / "src/cf", Расш=bench.root / "src/cfe/Расш")
    return bench


@both_parts
async def test_the_first_deploy_saves_what_the_base_had(filled, home, target):
    edit_both_sides(filled, target)
    report = await update(filled, target)
    assert (report.verdict, copies(home, target)) == ("passed", [b"// Designer"])
    assert str(next(home.rglob("replaced/*/*"))) in render(report)


@both_parts
@pytest.mark.parametrize("ibcmd", ["", "true"])
async def test_work_that_is_saved_and_not_applied_is_noticed(bench, home, target, ibcmd):
    bench.set(IBCMD_CONFIG=ibcmd)
    await update(bench)
    edit_both_sides(bench, target)
    assert ((await update(bench)).verdict, copies(home, target)) == ("passed", [b"// Designer"])


async def test_our_own_loads_need_no_copy_even_when_they_failed(bench, home):
    for target, (_, folder, module) in PARTS.items():
        bench.fault("/LoadConfigFromFiles", exit=1)
        assert (await update(bench, target)).failed_step.name == "load"
        bench.fault()
        write(bench.root / folder / module, CODE + "// НеКомпилируется\n")
        assert (await update(bench, target)).failed_step.name == "check-modules"
        write(bench.root / folder / module, CODE)
        assert (await update(bench, target)).verdict == "passed"
    assert copies(home) == []


@pytest.mark.parametrize(
    ("target", "on", "fault"),
    [
        ("main", "/DumpCfg", {"skip": True}),
        ("main", "/DumpCfg", {"exit": 1}),
        ("main", "/GetConfigGenerationID", {"exit": 1, "log": ["Не найдена лицензия."]}),
        ("Расш", "/DumpConfigToFiles", {"exit": 1}),
    ],
)
async def test_with_no_copy_there_is_no_load(filled, home, target, on, fault):
    filled.fault(on, **fault)
    assert (await update(filled, target)).verdict == "failed"
    assert "/LoadConfigFromFiles" not in launched(filled.calls())
    assert copies(home) == []


async def test_with_no_generation_id_the_copy_is_still_made_first(filled, home):
    filled.lacks("/GetConfigGenerationID")
    assert (await update(filled, "main")).verdict == "passed"
    assert len(copies(home)) == 1


async def test_no_copy_is_ever_dropped(bench, home):
    await update(bench, "Расш")
    texts = [b"// %d" % number for number in range(4)]
    for text in texts:
        edit_both_sides(bench, "Расш", text)
        await update(bench, "Расш")
    assert copies(home, "Расш") == texts


@both_parts
async def test_work_that_was_dumped_and_then_dropped_from_the_sources_is_kept(filled, home, target):
    extension, _, module = PARTS[target]
    filled.commit()
    filled.edit_in_designer(module, b"// Designer", extension)
    await dump_sources(filled.project, target, Request())
    git(filled.root, "checkout", ".")
    assert (await update(filled, target)).verdict == "passed"
    [archive] = home.rglob("replaced/*/*")
    assert zipfile.Path(archive, module).read_bytes() == b"// Designer"


async def test_an_extension_with_no_content_is_loaded_over(bench):
    bench.change_base(configurations={"": {}, "Расш": {}})
    assert (await update(bench, "Расш")).verdict == "passed"


async def test_reloading_without_a_backup_still_saves_designers_work(filled, home):
    edit_both_sides(filled, "main")
    assert (await restore_base(filled.project, None, False, Request())).verdict == "passed"
    assert b"// Designer" in copies(home)


async def test_the_question_tells_what_is_replaced_and_a_change_is_asked_about_again(filled):
    person = Person("once", "once", "deny")
    async with open_session(filled.root, mode="build", dialogs=person, trusted=True) as session:
        assert await session.submit("/update1cbase") == 0
        edit_both_sides(filled, "main")
        assert await session.submit("/update1cbase") == 1
    first, later, again = (approval.target for approval in person.asked)
    assert "ещё не загружал в эту базу: Учет" in first
    assert "ещё не загружал" not in later
    assert all("будут заменены" in text and "replaced" in text for text in (first, later, again))
    assert "«Учет» меняли в базе" in again
    assert filled.base.files("")[PARTS["main"][2]] == b"// Designer"


@both_parts
async def test_a_record_of_the_first_release_opens(filled, home, target):
    filled.commit()
    await dump_sources(filled.project, target, Request())
    [record] = home.rglob("held-*.json")
    token = filled.base.token(PARTS[target][0], "database")
    files = json.loads(record.read_bytes())["files"]
    record.write_text(json.dumps({"version": 1, "files": files, "token": token, "stage": "applied"}))
    filled.change_base(database={"": {}})
    report = await update(filled, target)
    assert (step(report, "load").status, step(report, "update-database").status) == ("skipped", "passed")
    assert copies(home) == []


@pytest.mark.parametrize("server", [False, True])
async def test_two_profiles_cannot_work_on_one_base(bench, tmp_path, monkeypatch, server):
    other_spelling = bench.base_folder / ".." / bench.base_folder.name / "1Cv8.1CD"
    if server:
        bench.move_to_server()
        other_spelling = f"SRV.corp.local:1541/{bench.base_folder.name.upper()}"
    bench.fault("/UpdateDBCfg", hang=True)
    first = asyncio.create_task(update(bench))
    while not ((bench.platform / "hanging.pid").exists() or first.done()):
        await asyncio.sleep(0.02)
    bench.fault()
    bench.set(INFOBASE_PATH=other_spelling)
    monkeypatch.setenv("PI_1C_HOME", str(tmp_path / "другой профиль"))
    try:
        with pytest.raises(UserError, match="уже работает"):
            await update(bench)
    finally:
        first.cancel()
        await asyncio.wait([first])


@pytest.mark.parametrize(("system", "folder"), [("windows", "D:/Public"), ("linux", "/tmp"), ("macos", "/tmp")])
def test_a_server_bases_lock_is_in_no_users_own_folder(system, folder):
    environment = {"PUBLIC": "D:/Public", "TEMP": "D:/Иван", "TMPDIR": "/home/ivan"}
    names = ("srv\\ut", "tcp://SRV.corp.local:1541\\UT", "srv\\erp")
    same, too, other = (infobases.lock_path(Infobase("server", name), system, environment) for name in names)
    assert (same.parent, same == too, same == other) == (Path(folder), True, False)


@pytest.mark.parametrize(
    ("first", "second", "waits"),
    [
        ("srv", "tcp://10.0.0.1:1541", True),
        ("10.0.0.1", "srv", True),
        ("localhost", socket.gethostname().upper(), True),
        ("srv", "srv2", False),
        ("10.0.0.1", "10.0.0.2", False),
        ("srv", "srv:1641", False),
    ],
)
def test_bases_of_one_name_block_each_other_only_if_their_server_may_be_one(first, second, waits):
    name = new_server_base_name(first, second)
    refusal = pytest.raises(UserError, match="уже работает") if waits else contextlib.nullcontext()
    held, wanted = (infobases.exclusive(Infobase("server", f"{server}\\{name}")) for server in (first, second))
    with held, refusal, wanted:
        pass


async def test_a_mistyped_base_leaves_no_folder(bench):
    shutil.rmtree(bench.base_folder)
    with pytest.raises(UserError, match="нет файла"):
        await update(bench)
    assert not bench.base_folder.exists()
