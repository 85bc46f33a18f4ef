import json

import pytest

from agent_profile.project.delivery.delivery import on_project_base
from agent_profile.project.delivery.report_text import render
from agent_profile.project.delivery.steps import Report, Request
from agent_profile.project.delivery.testing import run_tests
from tests.support.platform_bench import bench as bench
from tests.support.platform_bench import write

FEATURE = "Функционал: Продажи\n\nСценарий: Открыть список\n  Дано я открыл\n\nСценарий: Провести\n  Дано я провёл\n"


async def run(bench, *selection):
    report = Report()
    with on_project_base(bench.project, Request(), report, changes=True) as delivery:
        await run_tests(delivery, selection)
    return report


@pytest.fixture
def unit(bench):
    bench.add_tests()
    bench.fill_base(Тесты=bench.root / "src/cfe/Тесты", YAXUNIT=bench.root / "src/cfe/YAXUNIT")
    return bench


@pytest.fixture
def scenarios(bench):
    bench.calls()
    write(bench.root / "tests/features/Продажи.feature", FEATURE)
    write(bench.root / "tools/vanessa-automation-single.epf", "epf")
    return bench


async def test_a_failure_leads_to_its_line(unit):
    unit.tests_need(ОстаткиКонтролируются="нет такого текста")
    text = render(await run(unit), unit.root)
    assert "прошло: 1, упало: 1" in text
    assert "src/cfe/Тесты/CommonModules/ОМ_Продажи/Ext/Module.bsl:10: Ожидали" in text


async def test_one_test_can_be_chosen(unit):
    report = await run(unit, "ом_продажи.скидкасчитается")
    assert (report.verdict, [test.case.name for test in report.steps[0].tests]) == ("passed", ["СкидкаСчитается"])
    unknown = await run(unit, "a.b.c.d")
    assert (unknown.verdict, unknown.ok) == ("not-tested", False)


@pytest.mark.parametrize(
    ("fault", "verdict"),
    [
        ({"report": "<testsuites/>"}, "not-tested"),
        ({"skip_tests": True}, "not-tested"),
        ({"skip_tests": "СкидкаСчитается"}, "not-tested"),
        ({"no_report": True}, "failed"),
        ({"report": "<testsuites><testsuite>"}, "failed"),
        ({"status": 1}, "failed"),
        ({"exit": 1}, "failed"),
    ],
)
async def test_only_tests_that_ran_and_passed_are_a_pass(unit, fault, verdict):
    unit.fault("ENTERPRISE", **fault)
    report = await run(unit)
    assert (report.verdict, report.ok) == (verdict, False)


async def test_a_compile_error_in_the_runners_log_is_placed(unit):
    unit.fault("ENTERPRISE", test_log=["[ERR] {Тесты ОбщийМодуль.ОМ_Продажи.Модуль(6,2)}: Переменная не определена"])
    [finding] = (await run(unit)).failed_step.findings
    assert (finding.path.parts[-3], finding.line) == ("ОМ_Продажи", 6)


async def test_the_client_is_not_started_without_the_engine(bench):
    bench.add_tests()
    report = await run(bench)
    assert (report.verdict, report.ok) == ("not-tested", False)
    assert not any("ENTERPRISE" in call for call in bench.calls())


async def test_a_project_without_tests_is_not_tested(bench):
    report = await run(bench)
    assert (report.verdict, report.ok) == ("not-tested", False)
    assert "update1cbase" in render(report)


async def test_a_failed_scenario_leads_to_its_feature(scenarios):
    assert (await run(scenarios)).verdict == "passed"
    scenarios.tests_need(Провести="нет такого текста")
    assert "tests/features/Продажи.feature:6: " in render(await run(scenarios), scenarios.root)


@pytest.mark.parametrize(
    ("fault", "verdict"),
    [
        ({"status": 2}, "failed"),
        ({"status": 3}, "not-tested"),
        ({"no_status": True}, "failed"),
        ({"no_report": True}, "not-tested"),
    ],
)
async def test_vanessas_status_and_report_must_agree(scenarios, fault, verdict):
    scenarios.fault("ENTERPRISE", **fault)
    report = await run(scenarios)
    assert (report.verdict, report.ok) == (verdict, False)


async def test_scenarios_obey_the_ui_testing_policy(scenarios):
    scenarios.set(UI_TESTING="manual")
    assert (await run(scenarios)).steps == []
    (scenarios.root / "tools/vanessa-automation-single.epf").unlink()
    assert "VANESSA_PATH" in str((await run(scenarios, "Продажи")).untested)


def received(bench):
    return json.loads((bench.platform / "received.json").read_bytes())


def outcomes(report):
    return [(test.case.name, test.case.status) for test in report.steps[-1].tests]


async def test_yaxunit_gets_the_projects_own_settings(unit):
    own = {"settings": {"ВТранзакции": True}, "reportFormat": "allure", "filter": {"tags": ["нет"]}, "projectPath": ""}
    write(unit.root / "tools/yaxunit_allure.json", json.dumps(own))
    assert (await run(unit)).verdict == "passed"
    assert (received(unit)["settings"], received(unit)["projectPath"]) == (own["settings"], str(unit.root))


async def test_a_test_that_was_asked_for_and_not_reported_is_not_passed(unit):
    report = await run(unit, "СкидкаСчитается", "ИсполняемыеСценарии")
    assert (report.verdict, outcomes(report)[-1]) == ("not-tested", ("ОМ_Продажи.ИсполняемыеСценарии", "skipped"))


@pytest.mark.parametrize("own", [{}, {"ВыполнениеСценариев": {"ПриравниватьPendingКFailed": False}}])
async def test_an_unknown_step_fails_its_scenario(scenarios, own):
    write(scenarios.root / "VAParams.json", json.dumps(own))
    write(scenarios.root / "tests/features/Продажи.feature", FEATURE + "  И я делаю выдуманный шаг\n")
    report = await run(scenarios)
    assert (report.verdict, outcomes(report)) == ("failed", [("Открыть список", "passed"), ("Провести", "error")])


LIBRARY = "# language: ru\n@tree @ExportScenarios\nФункционал: Шаги\nСценарий: выдуманный шаг\n  Дано я открыл\n"


async def test_a_library_gives_steps_and_is_no_test(scenarios):
    write(scenarios.root / "tests/features/Шаги.feature", LIBRARY)
    write(scenarios.root / "tests/features/Продажи.feature", FEATURE + "  И выдуманный шаг\n")
    assert outcomes(await run(scenarios)) == [("Открыть список", "passed"), ("Провести", "passed")]


@pytest.mark.parametrize("english", [False, True])
async def test_the_projects_parameters_are_kept_under_ours(scenarios, english):
    clients = [
        {"Name": "Кассир", "PathToInfobase": "", "AddItionalParameters": '/N"Кассир"', "ClientType": "Thin"},
        {"Имя": "Узел", "ПутьКИнфобазе": 'File="D:/Узел";'},
    ]
    names = ("featurepath", "librarycatalogs", "ignoretags", "junitpath", "vanessashutdown", "datatestclients")
    russian = ("КаталогФич", "КаталогиБиблиотек", "СписокТеговИсключение", "КаталогOutputjUnit")
    keys = names if english else (*russian, "ЗавершитьРаботуСистемы", "ДанныеКлиентовТестирования")
    values = (".\\сценарии", ["$workspaceRoot/lib"], ["Draft"], "./build/junit", False, clients)
    own = {"Группа": dict(zip(keys, values, strict=True)), "ИспользоватьКомпонентуVanessaExt": True}
    write(scenarios.root / "conf/va.json", "\ufeff" + json.dumps(own, ensure_ascii=False))
    write(scenarios.root / "tools/vrunner.json", '{"vanessa": {"--vanessasettings": "./conf/va.json"}}')
    write(scenarios.root / "lib/Шаги.feature", LIBRARY)
    write(scenarios.root / "сценарии/Касса.feature", "Функционал: Касса\nСценарий: Чек\n  И выдуманный шаг\n")
    write(scenarios.root / "сценарии/Черновик.feature", "@draft\n" + FEATURE)
    scenarios.set(PLATFORM_ARGS="/UC 123")
    scenarios.fault("ENTERPRISE", client_starts_in=100)
    report = await run(scenarios)
    assert (report.verdict, outcomes(report)) == ("passed", [("Чек", "passed")])
    assert received(scenarios)["ИспользоватьКомпонентуVanessaExt"] is True
    ours = f'File="{scenarios.base_folder}";'
    assert [
        (it["Имя"], it["ПутьКИнфобазе"], it["ДопПараметры"]) for it in received(scenarios)["КлиентыТестирования"]
    ] == [
        ("Кассир", ours, '/N"Кассир" /UC"123"'),
        ("Узел", 'File="D:/Узел";', ""),
        ("Этот клиент", ours, '/UC"123"'),
    ]
    assert "INFOBASE_PATH: Узел" in render(report)


async def test_a_named_feature_that_was_not_played_is_not_passed(scenarios):
    write(scenarios.root / "VAParams.json", '{"СписокТеговОтбор": ["smoke"]}')
    for name, tag in (("Касса", "@smoke"), ("Склад", "@smoke")):
        write(scenarios.root / f"tests/features/{name}.feature", f"{tag}\nФункционал: А\nСценарий: {name}\n  И шаг\n")
    report = await run(scenarios, "Касса", "Продажи")
    assert (report.verdict, outcomes(report)) == ("not-tested", [("Касса", "passed"), ("Продажи", "skipped")])


@pytest.mark.parametrize(("key", "verdict"), [("VANESSA_FEATURES", "not-tested"), ("VANESSA_PARAMS", "failed")])
async def test_a_mistyped_path_is_named(scenarios, key, verdict):
    scenarios.set(**{key: "нет"})
    report = await run(scenarios)
    assert report.verdict == verdict and key in render(report)


async def test_a_client_that_asks_about_the_processor_gets_its_advice_early(scenarios, monkeypatch):
    monkeypatch.setattr("agent_profile.onec.platform.driver.CLIENT_START_TIMEOUT", 1)
    scenarios.set(PLATFORM_TIMEOUT=11)
    scenarios.fault("ENTERPRISE", protected_user=True)
    shown = render(await run(scenarios))
    assert "DisableUnsafeActionProtection" in shown and " 1 с" in shown
