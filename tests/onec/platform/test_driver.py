import asyncio
import shutil
from dataclasses import replace

import psutil
import pytest

from agent_profile.core.errors import UserError
from agent_profile.host import secrets
from agent_profile.onec.platform import operations
from agent_profile.onec.platform.discovery import installations_at
from agent_profile.onec.platform.driver import Driver, Options
from agent_profile.onec.platform.infobases import Infobase
from agent_profile.onec.platform.operations import Operation
from agent_profile.onec.platform.outcome import Evidence, judge
from agent_profile.onec.platform.versions import platform_for_format
from tests.support.platform_bench import bench as bench
from tests.support.standin.infobase import Base


def driver_for(bench, base=None, **options):
    (scratch := bench.root.parent / "scratch").mkdir(exist_ok=True)
    base = base or Infobase("file", str(bench.base_folder))
    return Driver(installations_at(bench.platform)[0], base, scratch, Options(**{"timeout": 60} | options))


@pytest.mark.parametrize("ibcmd", [False, True])
async def test_both_programs_do_the_same_work(bench, ibcmd):
    driver = driver_for(bench, prefer_ibcmd=ibcmd)
    folder, file = driver.new_folder("выгрузка 1"), driver.new_path("a.cfe")
    for operation in (
        operations.load_all(bench.root / "src/cfe/Расш", "Расш"),
        operations.update_database("Расш"),
        operations.dump_all(folder, "Расш"),
        operations.save_binary(file, "Расш"),
    ):
        outcome = await driver.run(operation)
        assert outcome.ok, outcome
        assert ("ibcmd" in outcome.command) == (ibcmd and bool(driver.installation.ibcmd))
    assert (await driver.extension_names())[0] == ["Расш"]
    assert (folder / "CommonModules/Расш_Модуль/Ext/Module.bsl").is_file()


@pytest.mark.parametrize(
    ("fault", "problem"),
    [
        ({"silent": True}, "файл результата не записан"),
        ({"result": 1}, "в файле результата «1»"),
        ({"result": ""}, "в файле результата «»"),
        ({"no_log": True}, "журнал не записан"),
        ({"skip": True}, "не создан или пуст"),
        ({"keep": 0}, "не создан или пуст"),
        ({"exit": 1, "result": 0}, "с кодом 1"),
        ({"log": ["Файл - Catalogs/Товары.xml: Неизвестное имя типа"], "encoding": "cp1251"}, "в журнале есть ошибки"),
    ],
)
async def test_exit_code_zero_is_not_enough(bench, fault, problem):
    bench.fill_base(main=bench.root / "src/cf")
    bench.fault("/DumpCfg", **fault)
    driver = driver_for(bench)
    assert problem in str((await driver.run(operations.save_binary(driver.new_path("a.cf")))).problem)


async def test_a_success_line_after_an_error_changes_nothing(bench):
    lines = ["[ERROR] Импорт конфигурации из XML завершен с ошибкой", "[INFO] Операция успешно завершена"]
    bench.fault("import", log=lines, encoding="cp866")
    outcome = await driver_for(bench, prefer_ibcmd=True).run(operations.load_all(bench.root / "src/cf"))
    assert not outcome.ok
    assert lines[0] in [message.text for message in outcome.messages]


@pytest.mark.parametrize(
    ("log", "word"),
    [
        ("Не найдена лицензия.", "лицензия"),
        ("Пользователь ИБ не идентифицирован", "IB_USER"),
        ("Error locking infobase for configuration", "открыта в Конфигураторе"),
        ("Ошибка исключительной блокировки информационной базы.", "есть сеансы"),
        ("Загрузка невозможна: текущая конфигурация помещена в хранилище.", "REPOSITORY_PATH"),
        ("[ERROR] Операция невозможна: информационная база подключена к хранилищу конфигурации", "REPOSITORY_PATH"),
        ("Ошибка разделения доступа к базе данных 'C:/База/1Cv8.1CD'", "занят другой программой"),
        ("Начало сеанса с информационной базой запрещено.", "/UC"),
        ("Обнаружено пересечение внутренних идентификаторов с расширением конфигурации 'А'", "под другим именем"),
        ("Неизвестная версия формата 9.99", "PLATFORM_PATH"),
        (None, "xvfb"),
    ],
)
def test_each_failure_has_its_own_advice(log, word):
    assert word in str(judge("", Evidence(255, log)).advice)


async def test_the_stand_in_rejects_what_the_platform_would(bench):
    bench.calls()
    outcome = await driver_for(bench).run(Operation(["/UpdateDBCfg", "-Quickly"]))
    assert outcome.says("arguments")


@pytest.mark.parametrize(("ibcmd", "encoding"), [(False, "utf-8-sig"), (True, "utf-8"), (True, "cp866")])
async def test_a_missing_login_fails_instead_of_hanging(bench, ibcmd, encoding):
    bench.change_base(users={"Иван И": "1"})
    bench.fault("apply", encoding=encoding)
    outcome = await driver_for(bench, prefer_ibcmd=ibcmd, timeout=15).run(operations.update_database())
    assert (outcome.says("login"), outcome.timed_out) == (True, False)
    assert "IB_USER" in str(outcome.advice)


@pytest.mark.parametrize("ibcmd", [False, True])
async def test_an_extension_with_a_dot_in_its_name_is_listed(bench, ibcmd):
    bench.fill_base(**{"Демо.Документ": bench.root / "src/cfe/Расш"})
    assert (await driver_for(bench, prefer_ibcmd=ibcmd).extension_names())[0] == ["Демо.Документ"]


@pytest.mark.parametrize(
    ("dump_format", "platform"),
    [("2.10", (8, 3, 16)), ("2.11", (8, 3, 17)), ("2.12", (8, 3, 19)), ("2.20", (8, 3, 27)), ("2.22", (8, 5, 4))],
)
def test_each_format_has_its_oldest_platform(dump_format, platform):
    assert platform_for_format(dump_format) == platform


async def test_a_server_base_goes_through_designer_with_its_password_hidden(bench):
    bench.fault("/UpdateDBCfg", log=["Ошибка запуска: /NИван /Pп1"])
    cluster = Base.create(bench.platform / "cluster/ут")
    cluster.state["users"] = {"Иван": "п1"}
    cluster.save()
    driver = driver_for(bench, Infobase("server", "srv:1641\\ут", "Иван", "п1"), prefer_ibcmd=True)
    outcome = await driver.run(operations.update_database())
    assert not outcome.says("login")
    assert bench.calls()[0][:4] == ["1cv8", "DESIGNER", "/S", "srv:1641\\ут"]
    assert "п1" not in repr((outcome, driver.transcript, driver))


async def test_a_password_that_is_a_common_word_hides_no_failure(bench):
    bench.fault("/UpdateDBCfg", log=["Unexpected error here"])
    outcome = await driver_for(bench, Infobase("file", str(bench.base_folder), "u", "error")).run(
        operations.update_database()
    )
    secrets.forget_all()
    assert (outcome.ok, outcome.messages[-1].text) == (False, "Unexpected [secret] here")


async def test_only_designer_on_a_headless_linux_gets_xvfb(bench, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: f"/usr/bin/{name}")
    monkeypatch.delenv("DISPLAY", raising=False)

    async def uses_xvfb(system, **options):
        driver = replace(driver_for(bench, **options), system=system, dry=True)
        return (await driver.run(operations.update_database())).command.startswith("/usr/bin/xvfb-run -a ")

    bench.calls()
    assert [await uses_xvfb(system) for system in ("linux", "macos", "windows")] == [True, False, False]
    assert not await uses_xvfb("linux", prefer_ibcmd=True)


async def test_a_hang_is_a_failure(bench):
    bench.fault("/UpdateDBCfg", hang=True)
    outcome = await driver_for(bench, timeout=0.2).run(operations.update_database())
    assert outcome.timed_out
    assert "PLATFORM_TIMEOUT" in str(outcome.advice)


async def test_cancelling_ends_the_platform(bench):
    bench.fault("/UpdateDBCfg", hang=True)
    running = asyncio.create_task(driver_for(bench).run(operations.update_database()))
    pid_file = bench.platform / "hanging.pid"
    while not (pid_file.exists() and pid_file.read_text()):
        await asyncio.sleep(0.02)
    process = psutil.Process(int(pid_file.read_text()))
    running.cancel()
    await asyncio.wait([running])
    while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
        await asyncio.sleep(0.02)
    assert running.cancelled()


async def test_a_base_is_neither_created_over_another_nor_by_a_typo(bench):
    with pytest.raises(UserError, match="уже есть база"):
        await driver_for(bench).run(operations.create_base())
    with pytest.raises(UserError, match=r"нет файла 1Cv8\.1CD"):
        await driver_for(bench, Infobase("file", str(bench.root / "typo"))).run(operations.restore_base(bench.root))
