import shutil

import pytest

from agent_profile.core.errors import Refused, UserError
from agent_profile.onec.platform.discovery import installations_at
from agent_profile.project.delivery import preflight, settings
from agent_profile.project.delivery.deploy import deploy_and_test, restore_base, update_base
from agent_profile.project.delivery.report_text import render
from agent_profile.project.delivery.steps import Request
from agent_profile.project.project import Project
from tests.support.platform_bench import (
    CODE,
    TEST_MODULE,
    Bench,
    install_stand_ins,
    launched,
    put_on_support,
    step,
    steps,
    write,
)
from tests.support.platform_bench import bench as bench
from tests.support.standin.binaries import sources_in

MODULE = "src/cf/CommonModules/Общий/Ext/Module.bsl"
IN_BASE = MODULE.removeprefix("src/cf/")


async def update(bench, target="", **request):
    return await update_base(bench.project, target, Request(**request))


async def test_only_what_changed_is_loaded(bench):
    assert (await update(bench)).verdict == "passed"
    assert step(await update(bench), "load").status == "skipped"
    write(bench.root / MODULE, CODE + "// правка\n")
    report = await update(bench)
    assert report.verdict == "passed", render(report)
    assert step(report, "load").files == [bench.root / MODULE]
    assert "правка" in bench.base.state["database"][""][IN_BASE].decode()


async def test_a_base_changed_by_somebody_else_is_loaded_in_full(bench):
    await update(bench)
    bench.edit_in_designer(IN_BASE, b"other")
    report = await update(bench)
    assert "база изменилась" in str(step(report, "load").detail)
    assert sources_in(report.notes[0].values["path"].read_bytes())[IN_BASE] == b"other"
    assert bench.base.state["database"][""][IN_BASE] == (bench.root / MODULE).read_bytes()


async def test_a_failed_step_is_not_forgotten_by_the_next_run(bench):
    write(bench.root / MODULE, CODE + "// НеКомпилируется\n")
    for _ in range(2):
        report = await update(bench)
        assert steps(report)[-1] == ("check-modules", "failed")
    [finding] = report.failed_step.findings
    assert (finding.path, finding.line) == (bench.root / MODULE, 4)
    assert "/UpdateDBCfg" not in launched(bench.calls())


async def test_files_of_a_failed_partial_load_are_loaded_again_even_if_reverted(bench):
    await update(bench)
    original = (bench.root / MODULE).read_bytes()
    write(bench.root / MODULE, CODE + "// правка\n")
    bench.fault("/LoadConfigFromFiles", exit=1)
    assert (await update(bench)).verdict == "failed"
    bench.fault()
    (bench.root / MODULE).write_bytes(original)
    assert step(await update(bench), "load").files == [bench.root / MODULE]


@pytest.mark.parametrize(
    ("on", "fault", "failing"),
    [
        ("/LoadConfigFromFiles", {"log": ["Неизвестное имя типа - CatalogRef.Нет"]}, "load"),
        ("/LoadConfigFromFiles", {"lose_modules": True}, "read-back"),
        ("/LoadConfigFromFiles", {"skip": True}, "read-back"),
        ("/CheckModules", {"result": 101}, "check-modules"),
        ("/CheckCanApplyConfigurationExtensions", {"log": ['Не найден метод "X"']}, "check-applicability"),
        ("/UpdateDBCfg", {"silent": True}, "update-database"),
    ],
)
async def test_no_false_success_gets_through(bench, on, fault, failing):
    bench.fault(on, **fault)
    report = await deploy_and_test(bench.project, "Расш", (), Request())
    assert (report.verdict, report.ok, steps(report)[-1]) == ("failed", False, (failing, "failed"))


async def test_a_static_error_stops_before_the_platform_starts(bench):
    write(bench.root / MODULE, "Процедура А(\n")
    assert steps(await update(bench))[-1] == ("static-checks", "failed")
    assert bench.calls() == []


async def test_an_inherited_fault_blocks_only_once_its_file_is_edited(bench):
    faulty = "Процедура А() Экспорт\n\tВторой.НетТакого();\nКонецПроцедуры\n"
    write(bench.root / MODULE, faulty)
    write(bench.root / "src/cfe/Расш/CommonModules/Расш_Модуль/Ext/Module.bsl", TEST_MODULE)
    bench.commit()
    checked = step(await update(bench, "all", dry=True), "static-checks")
    assert checked.status == "passed"
    assert bench.root / MODULE in [finding.path for finding in checked.findings]
    write(bench.root / MODULE, faulty + "// правка")
    bench.commit()
    assert (await update(bench, dry=True)).verdict == "failed"


async def test_a_huge_configuration_is_checked_only_where_it_changed(bench, monkeypatch):
    monkeypatch.setattr(preflight, "MOST_FILES_CHECKED_WHOLE", 2)
    write(bench.root / MODULE, "Процедура А(\n")
    bench.commit()
    assert "конфигурация большая" in render(await update(bench, dry=True))
    write(bench.root / MODULE, "Процедура Б(\n")
    assert (await update(bench, dry=True)).verdict == "failed"


async def test_an_old_platform_is_refused_before_it_can_drop_anything(demo):
    bench = await Bench(demo, version="8.3.24.1500").with_base()
    assert "не ниже 8.3.27" in str((await update(bench)).failed_step.detail)
    assert bench.calls() == []


@pytest.mark.parametrize("committed", [False, True])
async def test_a_locked_file_changed_outside_the_gate_is_caught(bench, committed):
    put_on_support(bench)
    write(bench.root / MODULE, CODE + "// в обход\n")
    if committed:
        bench.commit()
    report = await update(bench, dry=True)
    assert [(it.code, it.path) for it in report.failed_step.findings] == [("vendor-lock", bench.root / MODULE)]
    bench.set(SUPPORT_GUARD="warn")
    assert (await update(bench, dry=True)).verdict == "dry-run"


async def test_a_vendors_update_and_its_dead_data_paths_are_not_the_teams_fault(bench):
    put_on_support(bench)
    bench.fault("/LoadConfigFromFiles", log=['Файл - /CommonModules/Общий.xml: Неверный путь к данным: "А.Б".'])
    assert (await update(bench)).verdict == "passed"
    write(bench.root / MODULE, CODE + "// новая версия\n")
    settings = bench.root / "src/cf/Ext/ParentConfigurations.bin"
    settings.write_bytes(settings.read_bytes().replace(b'"1.0"', b'"2.0"'))
    bench.commit()
    assert (await update(bench, dry=True)).verdict == "dry-run"


async def test_with_only_ibcmd_the_checks_that_did_not_run_are_named(bench):
    bench.calls()
    bench.set(PLATFORM_PATH=install_stand_ins(bench.root.parent / "server", programs=["ibcmd"]))
    report = await update(bench, "Расш")
    assert report.verdict == "passed"
    assert "Не выполнены: Проверка модулей: Расш; Проверка применимости: Расш." in render(report)


async def test_sessions_are_ended_only_on_request(bench):
    bench.move_to_server()
    bench.change_base(sessions=1)
    assert "--end-sessions" in str((await update(bench)).failed_step.advice)
    assert (await update(bench, end_sessions=True)).verdict == "passed"


async def test_ending_sessions_is_not_offered_where_it_does_nothing(bench):
    bench.change_base(sessions=1)
    assert "Закройте их сами" in str((await update(bench, end_sessions=True)).failed_step.advice)


async def test_production_is_refused(bench):
    bench.set(INFOBASE_ROLE="Prod # рабочая")
    with pytest.raises(Refused):
        await update(bench)


@pytest.mark.parametrize("key", ["PLATFORM_PATH", "PLATFORM_ARGS", "IBCMD_ARGS"])
async def test_an_untrusted_project_starts_nothing(bench, key):
    bench.set(**{"PLATFORM_PATH": "", key: bench.platform})
    with pytest.raises(UserError, match=key):
        await update_base(Project(bench.root), "", Request())


def test_an_untrusted_project_may_name_a_platform_that_is_installed_anyway(bench, monkeypatch):
    monkeypatch.setattr(settings, "find_installations", lambda: installations_at(bench.platform))
    assert settings.installation(Project(bench.root)) == installations_at(bench.platform)[0]


async def test_tests_that_ran_without_an_edit_do_not_vouch_for_it(bench):
    write(bench.root / "features/а.feature", "Сценарий: Один")
    write(bench.root / "tools/vanessa-automation.epf", "epf")
    bench.fill_base(main=bench.root / "src/cf")
    bench.commit()
    write(bench.root / MODULE, CODE + "// правка\n")
    report = await deploy_and_test(bench.project, "Расш", (), Request())
    assert (report.verdict, report.ok, steps(report)[-1]) == ("not-tested", False, ("vanessa", "passed"))


async def test_a_dry_run_needs_no_platform_and_leaves_nothing(bench, home):
    bench.set(PLATFORM_PATH="/нет/8.3.27.1", IB_USER="Иван", IB_PASSWORD="п1")
    report = await deploy_and_test(bench.project, "all", (), Request(dry=True))
    assert report.verdict == "dry-run"
    assert "/CheckCanApplyConfigurationExtensions -Extension" in render(report)
    assert "п1" not in render(report)
    assert not (home / "infobases").exists()


async def test_restoring_saves_a_backup_then_loads_everything(bench):
    bench.calls()
    snapshot = shutil.copy(bench.base_folder / "1Cv8.1CD", bench.root / "чистая.dt")
    bench.change_base(precious=True)
    bench.set(LOG_PATH="build/1cv8.log")
    report = await restore_base(bench.project, snapshot, True, Request())
    assert report.verdict == "passed", render(report)
    assert b"precious" in step(report, "backup").files[0].read_bytes()
    assert "precious" not in bench.base.state
    assert set(bench.base.state["database"]) == {"", "Расш"}
    assert "/RestoreIB" in (bench.root / "build/1cv8.log").read_text("utf-8-sig")


async def test_a_failed_backup_stops_the_restore(bench):
    bench.fault("/DumpIB", skip=True)
    report = await restore_base(bench.project, bench.root / MODULE, True, Request())
    assert (report.failed_step.name, launched(bench.calls())) == ("backup", ["/DumpIB"])
