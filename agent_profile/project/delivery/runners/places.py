"""What runners share: a failure's line in the sources, progress, and scenarios that never ran."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from agent_profile.core.catalogue import Text, phrase
from agent_profile.host import secrets
from agent_profile.onec.platform.junit import Case
from agent_profile.onec.platform.logs import classify
from agent_profile.project.delivery.delivery import Delivery
from agent_profile.project.delivery.steps import Step, TestResult


def placed(delivery: Delivery, case: Case, fallback: tuple[Path, int] | None) -> TestResult:
    """The innermost frame of the trace that is the project's own code, else the test itself."""
    case = replace(case, message=secrets.mask(case.message), details=secrets.mask(case.details))
    for frame in map(classify, f"{case.details}\n{case.message}".splitlines()):
        in_framework = frame.module.partition(".")[2].startswith("ЮТ")
        if frame.line and not in_framework and (path := delivery.source_of(frame, None)):
            return TestResult(case, path, frame.line)
    return TestResult(case, *fallback) if fallback else TestResult(case)


def announce(delivery: Delivery, scenario: Path) -> None:
    if delivery.driver.progress:
        delivery.driver.progress(scenario.stem)


def leave_unplayed(step: Step, scenarios: Sequence[Path], reason: Text) -> None:
    """The scenarios that have no result yet will get none, so the step cannot pass."""
    step.tests += [TestResult(Case(step.name, path.stem, "skipped")) for path in scenarios[len(step.tests) :]]
    if not any(test.case.status in ("failed", "error") for test in step.tests):
        step.skip(reason)


def require_plain_path(step: Step, path: Path) -> None:
    """Both frameworks cut the client's start parameter at these characters."""
    if {";", "="} & {*str(path)}:
        step.fail(phrase("delivery.runner_bad_temp", path=path.parent))
