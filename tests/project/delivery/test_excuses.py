import shutil

import pytest

from agent_profile.project.delivery.deploy import deploy_and_test, restore_base, update_base
from agent_profile.project.delivery.release import build_release
from agent_profile.project.delivery.report_text import render
from agent_profile.project.delivery.steps import Request
from tests.support.platform_bench import CODE, git, put_on_support, step, write
from tests.support.platform_bench import bench as bench

VENDORS, OWN = "src/cf/CommonModules/Общий/Ext/Module.bsl", "src/cf/CommonModules/Второй/Ext/Module.bsl"
BROKEN = CODE + "// НеКомпилируется\n"
COMMANDS = {
    "update": lambda project: update_base(project, "", Request()),
    "deploy": lambda project: deploy_and_test(project, "", (), Request()),
    "restore": lambda project: restore_base(project, None, False, Request()),
    "release": lambda project: build_release(project, "", Request(), only=["cf"]),
}
update = COMMANDS["update"]


def complain_of(bench, file, text="Неверное имя команды элемента формы. - Add"):
    bench.fault("/LoadConfigFromFiles", log=[f"Файл - {bench.root / file}: {text}"])


@pytest.mark.parametrize("command", COMMANDS)
async def test_a_stock_configuration_goes_through_with_warnings(bench, command):
    shutil.rmtree(bench.root / "src/cfe")
    write(bench.root / "src/cf/Ext/Help/ru.html", '<img src="e:\\Downloads\\image.png">')
    write(bench.root / VENDORS, BROKEN)
    put_on_support(bench)
    complain_of(bench, "src/cf/CommonModules/Второй.xml")
    report = await COMMANDS[command](bench.project)
    assert report.failed_step is None, render(report)
    assert [it.severity for name in ("load", "check-modules") for it in step(report, name).findings] == ["warning"] * 3


@pytest.mark.parametrize("committed", [False, True])
async def test_a_complaint_about_an_edited_file_fails_each_time(bench, committed):
    bench.commit()
    write(bench.root / OWN, CODE + "// правка\n")
    if committed:
        bench.commit()
    complain_of(bench, OWN)
    for _ in range(2):
        assert (await update(bench.project)).failed_step.name == "load"


async def test_without_git_an_edit_is_remembered_across_a_failed_full_load(bench):
    complain_of(bench, "src/cf/Configuration.xml")
    assert (await update(bench.project)).verdict == "passed"
    root = bench.root / "src/cf/Configuration.xml"
    root.write_bytes(root.read_bytes().replace(b"<Version/>", b"<Version>2</Version>"))
    for _ in range(2):
        assert (await update(bench.project)).failed_step.name == "load"


async def test_dropped_metadata_is_not_excused_on_a_guess(bench):
    complain_of(bench, "src/cf/CommonModules/Второй.xml", "Неизвестное имя типа - CatalogRef.Нет")
    assert (await update(bench.project)).failed_step.name == "load"


async def test_the_teams_finding_fails_beside_the_vendors(bench):
    for file in (VENDORS, OWN):
        write(bench.root / file, BROKEN)
    put_on_support(bench)
    found = (await update(bench.project)).failed_step.findings
    assert {it.path: it.severity for it in found} == {bench.root / VENDORS: "warning", bench.root / OWN: "error"}


@pytest.mark.parametrize("fault", [{"log": ["Строка неизвестного вида"]}, {"exit": 1}])
async def test_excused_findings_hide_nothing_else(bench, fault):
    write(bench.root / VENDORS, BROKEN)
    put_on_support(bench)
    bench.fault("/CheckModules", **fault)
    assert (await update(bench.project)).failed_step.name == "check-modules"


@pytest.mark.parametrize("author", ["vendor", "team", "team, then vendor", "team, in a shallow clone"])
async def test_an_editable_module_is_the_vendors_until_the_team_touches_it(bench, author):
    put_on_support(bench, rule=1)
    write(bench.root / VENDORS, BROKEN)
    if author != "vendor":
        bench.commit()
    if author.endswith("vendor"):
        for name, old, new in (
            ("Configuration.xml", b"<Version/>", b"<Version>2.0</Version>"),
            ("Ext/ParentConfigurations.bin", b'"1.0"', b'"2.0"'),
        ):
            file = bench.root / "src/cf" / name
            file.write_bytes(file.read_bytes().replace(old, new))
        bench.commit()
    if author.endswith("clone"):
        git(bench.root, "clone", "-q", "--depth=1", bench.root.as_uri(), "../клон")
        shutil.copy(bench.root / ".dev.env", bench.root.parent / "клон")
        bench.root = bench.root.parent / "клон"
    assert (await update(bench.project)).verdict == ("passed" if author == "vendor" else "failed")


async def test_vendor_code_that_misses_an_object_we_changed_is_our_fault(bench):
    put_on_support(bench)
    await update(bench.project)
    file = bench.root / "src/cf/CommonModules/Второй.xml"
    file.write_bytes(file.read_bytes().replace(b"<Server>", b"<Comment>new</Comment><Server>"))
    bench.fault("/CheckModules", exit=101, log=["{ОбщийМодуль.Общий.Модуль(2,2)}: Переменная не определена (Второй)"])
    for _ in range(2):
        assert (await update(bench.project)).failed_step.name == "check-modules"
