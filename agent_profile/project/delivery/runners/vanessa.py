"""Vanessa Automation: Gherkin scenarios played against a test client."""

import contextlib
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.files import write_json
from agent_profile.host.paths import fold
from agent_profile.host.text import read_text
from agent_profile.onec.platform.command_line import Argument
from agent_profile.onec.platform.junit import Case, read_report
from agent_profile.project.delivery.delivery import Delivery
from agent_profile.project.delivery.runners.places import placed, require_plain_path
from agent_profile.project.delivery.runners.vanessa_parameters import LIBRARY_TAG, ProjectParameters, RunFiles
from agent_profile.project.delivery.steps import Step, TestResult
from agent_profile.project.live import ui_tests
from agent_profile.project.project import Project

NAME = "vanessa"
_PASSED, _NO_SCENARIOS = "0", "3"
_STATUSES = {"2": "delivery.vanessa_no_client", "4": "delivery.vanessa_no_add_in"}
_START = "StartFeaturePlayer;QuietInstallVanessaExt;DisableFirstRunHelper"
_FEATURE_TAGS = re.compile(r"(?:\s*+[#@].*+)*+")
_SCENARIO = re.compile(
    r"^[ \t]*+(?:Сценарий|Структура сценария|Scenario(?: Outline)?):(.*)", re.IGNORECASE | re.MULTILINE
)


def present(project: Project, selection: Sequence[str]) -> bool:
    """A mistyped folder must not pass for a project with no scenarios."""
    expected = _folder_is_missing(project) and not selection and ui_tests.policy(project) in ("essential", "auto")
    return expected or bool(features(project, selection))


async def run(delivery: Delivery, step: Step, selection: Sequence[str]) -> None:
    project, driver = delivery.project, delivery.driver
    if not delivery.dry:
        project.require_trust("VANESSA_PATH")
    player = project.env.location("VANESSA_PATH") or min(
        project.root.glob("tools/**/vanessa-automation*.epf"), default=None
    )
    if player is None or not player.is_file():
        step.skip(phrase("delivery.no_vanessa"))
    own, source = ProjectParameters.read(project), _folder(project)
    if source is None or _folder_is_missing(project):
        step.skip(phrase("delivery.no_features", path=source))
    chosen = features(project, selection)
    folder, reports = driver.new_folder(NAME), driver.new_folder("junit")
    parameters, status, log = (folder / name for name in ("params.json", "status.txt", "run.log"))
    require_plain_path(step, parameters)
    played = source if len(chosen) == len(_all_features(project)) else _selected(source, chosen, folder)
    write_json(parameters, own.for_run(driver, RunFiles(played, reports, status, log), source), private=True)
    if elsewhere := own.clients_elsewhere(driver):
        delivery.note(phrase("delivery.clients_elsewhere", names=", ".join(elsewhere)))
    start = Argument("/C", f"{_START};VAParams={parameters}", "glued")
    outcome = await driver.run_client(["/TESTMANAGER", Argument("/Execute", player), start], watched=log)
    delivery.record(step, outcome)
    if outcome.planned:
        return
    cases = [case for report in sorted(reports.rglob("*.xml")) for case in read_report(report)]
    step.tests = [placed(delivery, case, _scenario(chosen, case)) for case in cases]
    if any(case.status in ("failed", "error") for case in cases):
        return
    if not outcome.ok:
        never_started = outcome.timed_out and not log.is_file()
        step.fail(outcome.problem, phrase("delivery.advice_unsafe_action") if never_started else outcome.advice)
    code = read_text(status).strip() if status.is_file() else "—"
    if code == _NO_SCENARIOS:
        step.skip(phrase("delivery.zero_tests"))
    if code != _PASSED:
        step.fail(phrase(_STATUSES.get(code, "delivery.test_status"), status=code[:20]))
    if selection and NAME not in map(fold, selection):
        step.tests += [TestResult(Case(NAME, path.stem, "skipped")) for path in chosen if not _was_played(path, cases)]


def _folder_is_missing(project: Project) -> bool:
    named = project.env.location("VANESSA_FEATURES")
    return named is not None and not named.exists()


def _own_parameters(project: Project) -> ProjectParameters | None:
    """None for a broken file, which the run itself reports."""
    with contextlib.suppress(UserError):
        return ProjectParameters.read(project)
    return None


def _folder(project: Project) -> Path | None:
    own = _own_parameters(project)
    usual = (own and own.features, project.root / "tests/features", project.root / "features")
    return project.env.location("VANESSA_FEATURES") or next((path for path in usual if path and path.is_dir()), None)


def _all_features(project: Project) -> list[Path]:
    """Without libraries, and the files that the project leaves out by a tag."""
    folder, own = _folder(project), _own_parameters(project)
    ignored = {fold(tag).strip("@ ") for tag in (own.ignored_tags if own else [LIBRARY_TAG])}
    return [path for path in (sorted(folder.rglob("*.feature")) if folder else ()) if ignored.isdisjoint(_tags(path))]


def _tags(feature: Path) -> list[str]:
    head = _FEATURE_TAGS.match(read_text(feature))
    lines = fold(head[0] if head else "").split("\n")
    return [tag for line in lines if line.lstrip().startswith("@") for tag in re.findall(r"@(\S+)", line)]


def features(project: Project, selection: Sequence[str]) -> list[Path]:
    return ui_tests.chosen(project, NAME, _all_features(project), selection)


def _selected(source: Path, chosen: Sequence[Path], scratch: Path) -> Path:
    """The player takes one folder or one file, so several are played from a copy that has their data files too."""
    if len(chosen) == 1:
        return chosen[0]

    def left_out(folder: str, names: list[str]) -> list[str]:
        return [name for name in names if name.lower().endswith(".feature") and Path(folder, name) not in chosen]

    return shutil.copytree(source, scratch / "features", ignore=left_out)


def _was_played(feature: Path, cases: Sequence[Case]) -> bool:
    """Vanessa may add a prefix or an example's number to a scenario's name."""
    names = [fold(name.strip()) for name in _SCENARIO.findall(read_text(feature))]
    return any(name in fold(case.name) for name in names for case in cases)


def _scenario(chosen: Sequence[Path], case: Case) -> tuple[Path, int] | None:
    if case.status in ("failed", "error"):
        for feature in chosen:
            for number, line in enumerate(read_text(feature).split("\n"), 1):
                if case.name and fold(line.partition(":")[2].strip()) == fold(case.name.strip()):
                    return feature, number
    return None
