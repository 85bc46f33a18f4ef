import shutil

import pytest

from agent_profile.core.errors import UserError
from agent_profile.project.delivery.deploy import deploy_and_test, restore_base, update_base
from agent_profile.project.delivery.importing import base_extensions, import_sources
from agent_profile.project.delivery.release import build_release
from agent_profile.project.delivery.report_text import render
from agent_profile.project.delivery.steps import Request
from tests.support.platform_bench import CODE, Bench, install_stand_ins, step, write, write_configuration
from tests.support.platform_bench import bench as bench
from tests.support.standin.binaries import pack
from tests.support.standin.infobase import read_tree

FOLDERS = {"main": "src/cf", "Расш": "src/cfe/Расш"}
MODULE = "CommonModules/Общий/Ext/Module.bsl"
DONE = "Обновление конфигурации успешно завершено"


async def update(bench, target="", **request):
    return await update_base(bench.project, target, Request(**request))


def use_platform(bench, version):
    bench.calls()
    bench.platform = install_stand_ins(bench.root.parent / "другая", version)
    bench.set(PLATFORM_PATH=bench.platform, PLATFORM_TIMEOUT=15)


@pytest.mark.parametrize(
    ("target", "on", "log"),
    [
        ("main", "/UpdateDBCfg", ["Записи регистра сведений стали неуникальными: Цены"]),
        ("main", "/UpdateDBCfg", [DONE]),
        ("Расш", "/UpdateDBCfg", []),
        ("main", "apply", []),
        ("Расш", "apply", []),
    ],
)
async def test_an_update_that_did_nothing_fails_and_is_redone(bench, target, on, log):
    bench.set(IBCMD_CONFIG="true" if on == "apply" else "false")
    bench.fault(on, skip=True, log=log)
    assert (await update(bench, target)).failed_step.name == "update-database"
    bench.fault()
    assert (await update(bench, target)).verdict == "passed"
    assert bench.base.state["database"][target.removeprefix("main")] == read_tree(bench.root / FOLDERS[target])


@pytest.mark.parametrize(
    "answer",
    [{}, {"exit": 1, "log": ["Ошибка в параметрах командной строки."]}, {"silent": True}],
    ids=["nothing", "an error", "no files"],
)
async def test_a_designer_without_the_rarer_commands_still_deploys_and_loses_nothing(bench, answer):
    bench.lacks("/GetConfigGenerationID", "/DumpDBCfg", **answer)
    report = await update(bench)
    assert (report.verdict, "по сообщению платформы" in render(report)) == ("passed", True)
    write(bench.root / "src/cf" / MODULE, CODE + "// правка\n")
    assert "частичная" in render(await update(bench))
    bench.edit_in_designer(MODULE, b"// Designer")
    assert "меняли в базе" in render(await update(bench))
    assert bench.base.state["database"][""] == read_tree(bench.root / "src/cf")


@pytest.mark.parametrize("target", FOLDERS)
async def test_an_update_with_neither_proof_fails_and_says_so(bench, target):
    bench.lacks("/UpdateDBCfg", "/DumpDBCfg", log=["Конфликт блокировок при выполнении транзакции"])
    assert "Неизвестно, обновлена ли" in str((await update(bench, target)).failed_step.detail)


async def test_a_module_check_that_said_nothing_is_not_shown_as_passed(bench):
    bench.lacks("/CheckModules")
    assert step(await update(bench), "check-modules").status == "skipped"


@pytest.mark.parametrize("target", FOLDERS)
async def test_a_load_of_xml_alone_that_did_nothing_fails_and_is_redone(bench, target):
    await update(bench, target)
    file = next((bench.root / FOLDERS[target] / "CommonModules").glob("*.xml"))
    file.write_bytes(file.read_bytes().replace(b"<Server>", b"<Comment>new</Comment><Server>"))
    bench.fault("/LoadConfigFromFiles", skip=True)
    assert (await update(bench, target)).failed_step.name == "read-back"
    bench.fault()
    assert (await update(bench, target)).verdict == "passed"
    assert file.read_bytes() in bench.base.state["database"][target.removeprefix("main")].values()


async def test_a_module_of_the_root_is_read_back_too(bench):
    await update(bench)
    write(bench.root / "src/cf/Ext/SessionModule.bsl", "Процедура УстановкаПараметровСеанса(Имена)\nКонецПроцедуры\n")
    bench.fault("/LoadConfigFromFiles", lose_modules=True)
    assert (await update(bench)).failed_step.name == "read-back"


@pytest.mark.parametrize("stubborn", [False, True])
async def test_a_deleted_module_does_not_live_on_in_8_5_4(bench, stubborn):
    use_platform(bench, "8.5.4.2028")
    await update(bench)
    (bench.root / "src/cf" / MODULE).unlink()
    if stubborn:
        bench.fault("/LoadConfigFromFiles", "-listFile", skip=True)
    assert (await update(bench)).verdict == ("failed" if stubborn else "passed")
    assert bool(bench.base.state["database"][""][MODULE].decode("utf-8-sig")) == stubborn


async def test_a_restore_that_did_nothing_fails(bench):
    bench.fault("/RestoreIB", skip=True)
    report = await restore_base(bench.project, bench.base_folder / "1Cv8.1CD", False, Request())
    assert report.failed_step.name == "restore"


@pytest.mark.parametrize("ibcmd", ["", "true"])
async def test_an_empty_base_takes_a_snapshot_that_brings_its_users(bench, ibcmd):
    bench.change_base(users={"Иван": "тайна1"})
    snapshot = shutil.copy(bench.base_folder / "1Cv8.1CD", bench.root / "с пользователями.dt")
    bench.change_base(users={})
    bench.set(IB_USER="Иван", IB_PASSWORD="тайна1", IBCMD_CONFIG=ibcmd)
    assert (await restore_base(bench.project, snapshot, False, Request())).verdict == "passed"


@pytest.mark.parametrize(("on", "failing"), [("/LoadCfg", "load"), ("/UpdateDBCfg", "update-database")])
async def test_a_new_base_that_stayed_empty_is_no_success(bench, on, failing):
    file = bench.root.parent / "поставка.cf"
    file.write_bytes(pack(read_tree(bench.root / "src/cf")))
    bench.commit()
    bench.set(INFOBASE_PATH=bench.root.parent / "новая")
    bench.fault(on, skip=True)
    assert (await import_sources(bench.project, "from-cf", file, Request())).failed_step.name == failing


async def test_a_release_needs_the_same_proof(bench):
    bench.commit()
    bench.fault("/UpdateDBCfg", skip=True)
    assert (await build_release(bench.project, "", Request())).failed_step.name == "update-database"


async def test_safe_mode_that_stayed_on_fails_before_the_client_can_hang(bench):
    bench.add_tests()
    bench.set(PLATFORM_TIMEOUT=15)
    bench.fault("extension", "update", skip=True)
    report = await deploy_and_test(bench.project, "Тесты", (), Request())
    assert "остались у: YAXUNIT, Тесты" in str(report.failed_step.detail)


async def test_tests_run_where_ibcmd_cannot_log_in_and_under_a_community_licence(bench):
    bench.add_tests()
    bench.set(PLATFORM_TIMEOUT=15)
    # The nameless user stands for a Windows login, which ibcmd does not take.
    bench.change_base(users={None: ""}, unsafe=["YAXUNIT", "Тесты"], community_licence=True)
    report = await deploy_and_test(bench.project, "Тесты", (), Request())
    assert report.verdict == "passed", render(report)
    assert "безопасный режим не проверен" in render(report)


@pytest.fixture
async def old(tmp_path):
    root = tmp_path / "Старый проект"
    write_configuration(root / "src/cf", "Учет", {"Общий": CODE}, extension=False)
    for file in root.rglob("*.xml"):
        file.write_bytes(file.read_bytes().replace(b'"2.17"', b'"2.11"'))
    bench = await Bench(root, version="8.3.18.1959").with_base()
    bench.set(PLATFORM_TIMEOUT=15)
    return bench


async def test_an_old_platform_gets_no_key_that_hangs_it(old):
    old.move_to_server()
    assert (await update(old, end_sessions=True)).verdict == "passed"
    write(old.root / "src/cf" / MODULE, CODE + "// правка\n")
    assert "частичная" in render(await update(old))
    old.edit_in_designer(MODULE, b"// Designer")
    assert "меняли в базе" in render(await update(old))


async def test_a_platform_too_old_to_drive_is_refused(old):
    use_platform(old, "8.3.9.2233")
    with pytest.raises(UserError, match=r"не ниже 8\.3\.12"):
        await base_extensions(old.project, Request())
    assert old.calls() == []
