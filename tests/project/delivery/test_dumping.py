import errno
import os
import shutil

import pytest

from agent_profile.core.errors import UserError
from agent_profile.project.delivery import settings
from agent_profile.project.delivery.deploy import update_base
from agent_profile.project.delivery.dumping import dump_listed, dump_sources
from agent_profile.project.delivery.importing import import_sources
from agent_profile.project.delivery.report_text import render
from agent_profile.project.delivery.steps import Request
from tests.support.platform_bench import bench as bench
from tests.support.platform_bench import git, step, write
from tests.support.standin.binaries import pack
from tests.support.standin.infobase import read_tree

FIRST, SECOND = "CommonModules/Общий/Ext/Module.bsl", "CommonModules/Второй/Ext/Module.bsl"


@pytest.fixture
def filled(bench):
    bench.fill_base(main=bench.root / "src/cf", Расш=bench.root / "src/cfe/Расш")
    bench.edit_in_designer(FIRST, b"// Designer")
    bench.commit()
    return bench


async def test_a_second_dump_is_incremental_and_still_undoes_local_commits(filled):
    assert (await dump_sources(filled.project, "", Request())).verdict == "passed"
    write(filled.root / "src/cf" / FIRST, "// local")
    write(filled.root / "src/cf/CommonModules/заметки.md", "mine")
    filled.commit()
    filled.edit_in_designer(SECOND, None)
    report = await dump_sources(filled.project, "", Request())
    assert "-update" in step(report, "dump").commands[0]
    assert (filled.root / "src/cf" / FIRST).read_bytes() == b"// Designer"
    assert not (filled.root / "src/cf/CommonModules/Второй").exists()
    assert (filled.root / "src/cf/CommonModules/заметки.md").exists()
    report = await update_base(filled.project, "", Request())
    assert (step(report, "load").status, step(report, "check-modules").status) == ("skipped", "passed")


@pytest.mark.parametrize("in_git", [True, False])
async def test_uncommitted_work_is_never_overwritten(filled, in_git):
    write(filled.root / "src/cf" / SECOND, "// unsaved")
    if not in_git:
        shutil.rmtree(filled.root / ".git")
    with pytest.raises(UserError, match="git"):
        await dump_sources(filled.project, "", Request())
    assert filled.calls() == []


@pytest.mark.parametrize("fault", [{"exit": 1}, {"skip": True}, {"omit": "CommonModules/Расш_Модуль.xml"}])
async def test_one_failed_dump_leaves_all_sources_as_they_were(filled, fault):
    filled.fault("/DumpConfigToFiles", "-Extension", **fault)
    assert (await dump_sources(filled.project, "all", Request())).verdict == "failed"
    assert git(filled.root, "status", "--porcelain") == ""


async def test_listed_objects_come_without_disturbing_other_work(filled):
    write(filled.root / "src/cf" / SECOND, "// unsaved")
    (filled.root / "repoobjects.txt").write_bytes("# список\r\n\r\n commonmodule.общий \r\n".encode("cp1251"))
    report = await dump_listed(filled.project, (), "", Request())
    assert step(report, "write-sources").files == [filled.root / "src/cf" / FIRST]
    refused = await dump_listed(filled.project, ["ОбщийМодуль.Второй"], "", Request())
    assert "незакоммиченные" in str(refused.failed_step.detail)
    assert (filled.root / "src/cf" / SECOND).read_text() == "// unsaved"


@pytest.mark.parametrize("source", ["from-ib", "from-dt", "from-cf", "from-cfe"])
async def test_a_project_starts_from_any_source_with_a_first_commit(filled, source):
    trees = {"from-cf": read_tree(filled.root / "src/cf"), "from-cfe": read_tree(filled.root / "src/cfe/Расш")}
    base = (filled.base_folder / "1Cv8.1CD").read_bytes()
    file = filled.root.parent / "поставка"
    file.write_bytes(pack(trees[source], source == "from-cfe") if source in trees else base)
    for name in ("src", ".git"):
        shutil.rmtree(filled.root / name)
    (filled.root / ".gitignore").unlink()
    filled.set(EXPORT_PATH="src/cf", EXTENSIONS_PATH="src/cfe")
    report = await import_sources(filled.project, source, file, Request(), also_commit=[filled.root / ".dev.env"])
    assert report.verdict == "passed", render(report)
    committed = git(filled.root, "ls-tree", "-r", "--name-only", "HEAD").split("\n")
    assert ("src/cf/Configuration.xml" in committed) == (source != "from-cfe")
    assert ("src/cfe/Расш/Configuration.xml" in committed) == (source != "from-cf")
    assert ".dev.env" not in committed
    assert filled.base.state["configurations"][""][FIRST] == b"// Designer"


async def test_without_a_platform_an_extension_still_gives_its_code(bench, monkeypatch):
    monkeypatch.setattr(settings, "find_installations", list)
    file = bench.root.parent / "р.cfe"
    file.write_bytes(pack(read_tree(bench.root / "src/cfe/Расш"), extension=True))
    shutil.rmtree(bench.root / "src")
    bench.set(PLATFORM_PATH="", EXTENSIONS_PATH="src/cfe")
    report = await import_sources(bench.project, "from-cfe", file, Request())
    assert "Нет XML-описаний" in render(report)
    assert "задайте PLATFORM_PATH" in render(report)
    assert git(bench.root, "ls-files") == "src/cfe/Расш/CommonModules/Расш_Модуль/Ext/Module.bsl"
    with pytest.raises(UserError, match=r"есть модули .*src/cfe/Расш/.*нет XML"):
        bench.project.workspace.require("ОбщийМодуль.Расш_Модуль")
    with pytest.raises(UserError, match="вида cfe"):
        await import_sources(bench.project, "from-cf", file, Request())


async def test_an_extension_that_will_not_load_says_what_to_do(bench):
    file = bench.root.parent / "р.cfe"
    file.write_bytes(pack(read_tree(bench.root / "src/cfe/Расш"), extension=True))
    bench.set(INFOBASE_PATH="")
    bench.commit()
    bench.fault("/LoadCfg", log=["Расширение не может быть применено"])
    report = await import_sources(bench.project, "from-cfe", file, Request())
    assert "/init from-ib" in str(report.failed_step.advice)


async def test_a_folder_that_cannot_be_listed_is_not_taken_for_removed(filled, monkeypatch):
    scandir = os.scandir

    def failing(path):
        if "infobases" in str(path) and str(path).endswith("Второй"):
            raise FileNotFoundError(3, "The system cannot find the path specified", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", failing)
    assert (await dump_sources(filled.project, "", Request())).verdict == "failed"
    assert (filled.root / "src/cf" / SECOND).is_file()


@pytest.mark.parametrize(
    ("typed", "version"),
    [("нет/1cv8", ()), ("нет/x86_64", ()), ("нет/8.3.24.1/bin", (8, 3, 24, 1)), ("8.5.1.9/bin/1cv8.exe", (8, 5, 1, 9))],
)
def test_a_dry_run_takes_only_a_whole_version_from_an_absent_platform(bench, typed, version):
    bench.set(PLATFORM_PATH=typed)
    assert settings.installation(bench.project, dry=True).version == version


async def test_a_full_disk_is_named_by_the_file_that_could_not_be_written(filled, monkeypatch):
    def full(source, target):
        raise OSError(errno.ENOSPC, "No space left on device", str(source), None, str(target))

    monkeypatch.setattr(shutil, "copyfile", full)
    report = await dump_sources(filled.project, "", Request())
    assert str(filled.root / "src/cf" / FIRST) in str(report.failed_step.detail)
