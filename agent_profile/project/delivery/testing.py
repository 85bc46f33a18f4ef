"""Runs the project's test frameworks and turns their results into a verdict."""

from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from agent_profile.core.catalogue import phrase
from agent_profile.project.delivery.delivery import Delivery
from agent_profile.project.delivery.runners import browser, tester, vanessa, yaxunit
from agent_profile.project.delivery.steps import Step
from agent_profile.project.project import Project


@dataclass(frozen=True)
class Runner:
    """``present`` says whether the project has such tests among the names selected (none selected means all).

    ``run`` appends results to ``step.tests``, and calls ``step.skip`` or ``step.fail`` if it gets none.
    The step's title is the phrase ``delivery.step_<name>``.
    """

    name: str
    present: Callable[[Project, Sequence[str]], bool]
    run: Callable[[Delivery, Step, Sequence[str]], Awaitable[None]]


RUNNERS = (
    Runner("yaxunit", yaxunit.present, yaxunit.run),
    Runner("vanessa", vanessa.present, vanessa.run),
    Runner("tester", tester.present, tester.run),
    Runner("browser", browser.present, browser.run),
)


async def run_tests(delivery: Delivery, selection: Sequence[str]) -> None:
    report = delivery.report
    runners = [runner for runner in RUNNERS if runner.present(delivery.project, selection)]
    if not runners:
        report.untested = phrase("delivery.no_such_tests" if selection else "delivery.no_tests")
    elif unknown := [name for name in selection if not any(one.present(delivery.project, [name]) for one in runners)]:
        report.untested = phrase("delivery.unknown_tests", names=", ".join(unknown))
    for runner in runners:
        with delivery.step(runner.name) as step:
            await runner.run(delivery, step, selection)
            if not delivery.dry:
                _conclude(step)
        if step.status == "skipped":
            report.untested = phrase("delivery.titled", title=step.title, subject=step.detail)


def _conclude(step: Step) -> None:
    counts = Counter(test.case.status for test in step.tests)
    failed = counts["failed"] + counts["error"]
    summary = phrase("delivery.test_counts", passed=counts["passed"], failed=failed, skipped=counts["skipped"])
    if failed:
        step.fail(summary)
    if not counts["passed"]:
        step.skip(phrase("delivery.zero_tests"))
    if counts["skipped"]:
        step.skip(summary)
    step.detail = summary
