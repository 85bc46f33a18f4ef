"""The commands that change the project's base: update, deploy and test, restore."""

import asyncio
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.onec.metadata.containers import Container
from agent_profile.onec.platform import operations
from agent_profile.project.delivery import history, targets
from agent_profile.project.delivery.base_state import forget_base
from agent_profile.project.delivery.delivery import Delivery, on_project_base
from agent_profile.project.delivery.loading import deliver, survey
from agent_profile.project.delivery.preflight import preflight
from agent_profile.project.delivery.runners import yaxunit
from agent_profile.project.delivery.settings import release_folder
from agent_profile.project.delivery.steps import Report, Request, Step
from agent_profile.project.delivery.testing import run_tests
from agent_profile.project.project import Project


async def update_base(project: Project, target: str, request: Request) -> Report:
    report = Report()
    with on_project_base(project, request, report, changes=True) as delivery:
        await load_and_apply(delivery, targets.chosen(project, target))
    return report


async def deploy_and_test(project: Project, target: str, tests: Sequence[str], request: Request) -> Report:
    """The extensions that hold tests are always loaded too: old tests would prove nothing."""
    report = Report()
    with on_project_base(project, request, report, changes=True) as delivery:
        wanted = {*targets.chosen(project, target), *map(targets.loadable, yaxunit.needed_extensions(project))}
        everything = targets.in_load_order(project)
        await load_and_apply(delivery, [one for one in everything if one in wanted] or targets.chosen(project, target))
        left_out = [one for one in everything if one not in wanted]
        if left_out:
            delivery.note(phrase("delivery.left_out", names=", ".join(one.name for one in left_out)))
        await run_tests(delivery, tests)
        if not report.untested and (stale := [one.name for one in left_out if await _is_stale(delivery, one)]):
            report.untested = phrase("delivery.tested_old_code", names=", ".join(stale))
    return report


async def restore_base(project: Project, snapshot: Path | None, backup: bool, request: Request) -> Report:
    """Data from ``snapshot``, or the present data if there is none; then every source on top."""
    if snapshot and not (snapshot.is_file() and snapshot.stat().st_size):
        raise UserError(phrase("delivery.no_snapshot", path=snapshot))
    report = Report()
    with on_project_base(project, request, report, changes=True) as delivery:
        containers = targets.chosen(project, "all")
        # Before anything is overwritten: sources that cannot be loaded would leave the base half restored.
        edited = await preflight(delivery, dict.fromkeys(containers))
        if backup:
            with delivery.step("backup") as step:
                await _back_up(delivery, step)
        if snapshot:
            await delivery.restore(snapshot)
            if not request.dry:
                forget_base(delivery.driver.base)
        for container in containers:
            await deliver(
                delivery, await survey(delivery, container, afresh=True), edited, expendable=bool(backup or snapshot)
            )
        with delivery.step("smoke") as step:
            installed, outcome = await delivery.driver.extension_names()
            delivery.accept(step, outcome)
            missing = [name for name in filter(None, map(targets.extension_of, containers)) if name not in installed]
            if missing and not request.dry:
                step.fail(phrase("delivery.extensions_missing", names=", ".join(missing)))
    return report


async def load_and_apply(delivery: Delivery, containers: Sequence[Container]) -> None:
    pending = [await survey(delivery, container) for container in containers]
    held = {one.container: one.held.files for one in pending}
    edited = await preflight(delivery, {one.container: one.differences() for one in pending}, held)
    for one in pending:
        await deliver(delivery, one, edited)


async def _is_stale(delivery: Delivery, container: Container) -> bool:
    """Whether the sources are known to have edits that the base lacks."""
    differences = (await survey(delivery, container)).differences()
    return bool(await asyncio.to_thread(history.uncommitted, container) if differences is None else differences)


async def _back_up(delivery: Delivery, step: Step) -> None:
    file = release_folder(delivery.project) / "backup" / f"{datetime.now():%Y%m%d-%H%M%S-%f}.dt"
    if not delivery.dry:
        file.parent.mkdir(parents=True, exist_ok=True)
    try:
        await delivery.require(step, operations.back_up_base(file))
    except BaseException:
        file.unlink(missing_ok=True)
        raise
    step.files = [file]
