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
