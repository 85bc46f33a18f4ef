"""YAxUnit: unit tests kept in the common modules of extensions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from agent_profile.core.catalogue import phrase
from agent_profile.core.messages import Json
from agent_profile.host.files import write_json
from agent_profile.host.paths import fold
from agent_profile.host.text import read_text
from agent_profile.host.typed_json import read_typed
from agent_profile.onec.metadata.containers import Container
from agent_profile.onec.platform.command_line import Argument
from agent_profile.onec.platform.junit import Case, read_report
from agent_profile.onec.platform.logs import read_log
from agent_profile.onec.platform.outcome import Outcome
from agent_profile.onec.schema import kinds
from agent_profile.onec.syntax.bsl.outline import outline
from agent_profile.project.delivery.delivery import Delivery
from agent_profile.project.delivery.runners.places import placed, require_plain_path
from agent_profile.project.delivery.safe_mode import turn_off_safe_mode
from agent_profile.project.delivery.steps import Step, TestResult
from agent_profile.project.project import Project

ENGINE = "yaxunit"
_REGISTRATION = "исполняемыесценарии"
_ADDS_A_TEST = re.compile(r"^[^/\n]*\.\s*Добавить\w*Тест\s*\(", re.IGNORECASE | re.MULTILINE)
_OWN_KEYS = ("settings", "ПодключатьВнешниеКомпоненты")


@dataclass(frozen=True)
class Suite:
    """``methods`` maps a folded name to its spelling and line."""

    extension: Container
    name: str
    path: Path
    methods: dict[str, tuple[str, int]]
    adds_tests: bool


def suites(project: Project) -> list[Suite]:
    found = []
    for extension in project.workspace.snapshot().extensions:
        for module in extension.objects(kinds.COMMON_MODULE):
            path = module.module_path(kinds.MODULE)
            text = read_text(path) if path and path.is_file() else ""
            exported = [method for method in outline(text) if method.export] if _REGISTRATION in text.lower() else []
            methods = {fold(method.name): (method.name, method.line) for method in exported}
            if path and _REGISTRATION in methods:
                found.append(Suite(extension, module.name, path, methods, bool(_ADDS_A_TEST.search(text))))
    return found


def needed_extensions(project: Project) -> set[Container]:
    """The extensions that hold tests, and the engine if the project keeps its sources."""
    holders = {suite.extension for suite in suites(project)}
    engine = {one for one in project.workspace.snapshot().extensions if fold(one.name) == ENGINE}
    return holders | engine if holders else set()


def present(project: Project, selection: Sequence[str]) -> bool:
    return bool(_filter(suites(project), selection))


async def run(delivery: Delivery, step: Step, selection: Sequence[str]) -> None:
    known = suites(delivery.project)
    wanted = _filter(known, selection)
    await _prepare(delivery, step, wanted["extensions"])
    folder = delivery.driver.new_folder("yaxunit")
    config, report, exit_file, log = (folder / name for name in ("config.json", "junit.xml", "exit.txt", "run.log"))
    require_plain_path(step, config)
    reporting = {"reportFormat": "jUnit", "reportPath": str(report), "exitCode": str(exit_file), "showReport": False}
    logging = {"file": str(log), "console": False, "level": "info"}
    own = {**_own_settings(delivery.project), "projectPath": str(delivery.project.root)}
    write_json(config, {**own, "filter": wanted, "closeAfterTests": True, "logging": logging, **reporting})
    outcome = await delivery.driver.run_client([Argument("/C", f"RunUnitTests={config}", "glued")], watched=log)
    delivery.record(step, outcome)
    if outcome.planned:
        return
    if report.is_file():
        step.tests = [placed(delivery, case, _declaration(known, case)) for case in read_report(report)]
    if step.tests:
        step.tests += _unreported(known, wanted, [test.case for test in step.tests])
    if any(test.case.status in ("failed", "error") for test in step.tests):
        return
    if not outcome.ok or not report.is_file():
        errors = [message for message in read_log(read_text(log) if log.is_file() else "") if message.level == "error"]
        delivery.record(step, Outcome(step.commands.pop(), errors))
        step.fail(
            outcome.problem or phrase("delivery.no_test_report"),
            phrase("delivery.advice_safe_mode") if outcome.timed_out else outcome.advice,
        )
    if (code := read_text(exit_file).strip() if exit_file.is_file() else "—") != "0":
        step.fail(phrase("delivery.test_status", status=code[:20]))


async def _prepare(delivery: Delivery, step: Step, extensions: Sequence[str]) -> None:
    """Without the engine, or in safe mode, the client opens and waits for ever."""
    installed, outcome = await delivery.driver.extension_names()
    delivery.accept(step, outcome)
    engine = "YAXUNIT" if delivery.dry else next((name for name in installed if fold(name) == ENGINE), None)
    if engine is None:
        step.skip(phrase("delivery.no_yaxunit"))
    await turn_off_safe_mode(delivery, step, list(dict.fromkeys([engine, *extensions])))


def _own_settings(project: Project) -> Json:
    """From the project's own launch file. Without its ``ВТранзакции``, tests would leave their data in the base."""
    files = sorted(path for folder in ("", "tools", "tests") for path in (project.root / folder).glob("*.json"))
    launches = (read_typed(path) for path in files if fold(path.name).startswith(ENGINE))
    return {key: launch[key] for launch in launches for key in _OWN_KEYS if launch.get(key) is not None}


def _unreported(known: Sequence[Suite], wanted: dict[str, list[str]], cases: Sequence[Case]) -> list[TestResult]:
    """What was asked for and is not in the report counts as skipped."""
    names = {fold(name) for case in cases for name in (case.suite, case.classname)}
    names |= {name.partition(".")[0] for name in names}
    modules = [suite.name for suite in known if suite.adds_tests and suite.extension.name in wanted["extensions"]]
    asked = wanted.get("tests") or [name for name in modules if name in wanted.get("modules", modules)]
    return [TestResult(Case(name.partition(".")[0], name, "skipped")) for name in asked if fold(name) not in names]


def _filter(known: Sequence[Suite], selection: Sequence[str]) -> dict[str, list[str]]:
    """Built from the sources' own names only, since a malformed filter hangs the run. Empty if nothing matches."""
    asked = {fold(name) for name in selection}
    modules = [suite for suite in known if not asked or asked & {ENGINE, fold(suite.name), fold(suite.extension.name)}]
    tests = [
        (suite, name)
        for suite in known
        for key, (name, _) in suite.methods.items()
        if asked & {key, f"{fold(suite.name)}.{key}"}
    ]
    chosen = [*modules, *(suite for suite, _ in tests)]
    wanted = {"extensions": list(dict.fromkeys(suite.extension.name for suite in chosen))}
    if tests and not modules:
        wanted["tests"] = [f"{suite.name}.{name}" for suite, name in tests]
    elif asked:
        # The engine's filters narrow each other, so a mixed selection runs the single tests' whole modules.
        wanted["modules"] = list(dict.fromkeys(suite.name for suite in chosen))
    return wanted if chosen else {}


def _declaration(known: Sequence[Suite], case: Case) -> tuple[Path, int] | None:
    module, _, method = fold(case.classname or case.suite).partition(".")
    for suite in known:
        if fold(suite.name) == module:
            return suite.path, (suite.methods.get(method or fold(case.name)) or suite.methods[_REGISTRATION])[1]
    return None
