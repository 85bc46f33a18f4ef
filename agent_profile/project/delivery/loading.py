"""Sources into a base: load, read back, check, update the database."""

import asyncio
import contextlib
import shutil
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from agent_profile.core.catalogue import phrase
from agent_profile.host.paths import fold
from agent_profile.onec.container.compare import BINARY_KINDS, first_different_line, module_files, read_code
from agent_profile.onec.findings import Finding
from agent_profile.onec.metadata.containers import Container
from agent_profile.onec.platform import operations
from agent_profile.onec.platform.logs import Message
from agent_profile.onec.platform.outcome import Tolerance
from agent_profile.onec.platform.versions import PARTIAL_FLAG, dotted, platform_for_format
from agent_profile.onec.schema import kinds
from agent_profile.project.delivery.base_state import Held, read_state, state_folder, state_path, write_state
from agent_profile.project.delivery.delivery import Delivery
from agent_profile.project.delivery.fingerprint import UNKNOWN, Stamp, fingerprint
from agent_profile.project.delivery.load_plan import LoadPlan, plan_load
from agent_profile.project.delivery.steps import Step, Stopped
from agent_profile.project.delivery.targets import extension_of

KEPT_COPIES = 3


@dataclass
class Pending:
    """One container's way into the base. ``held`` is what the base had from us, if it had anything."""

    container: Container
    files: dict[str, Stamp]
    held: Held | None
    plan: LoadPlan

    def differences(self) -> list[Path] | None:
        """The files that differ from the last load, or None if there was none."""
        names = (*self.plan.changed, *self.plan.removed)
        return [self.container.path / name for name in names] if self.held else None


async def survey(delivery: Delivery, container: Container, *, afresh: bool = False) -> Pending:
    """What would have to be loaded, judged by the files alone."""
    driver, extension = delivery.driver, extension_of(container)
    held = await asyncio.to_thread(read_state, state_path(driver.base, extension))
    files = await asyncio.to_thread(fingerprint, container.path, held.files if held else None)
    if afresh or held is None or not held.files:
        return Pending(container, files, None, LoadPlan(full=phrase("delivery.full_first")))
    bound = extension in driver.options.repositories
    plan = plan_load(held.files, files, partial_flag=driver.installation.reaches(PARTIAL_FLAG), bound=bound)
    return Pending(container, files, held, plan)


def require_version(delivery: Delivery, step: Step, container: Container) -> None:
    """Too old a platform may load newer sources with exit code 0 and drop what it does not know."""
    installation = delivery.driver.installation
    needed = max(platform_for_format(container.format_version), container.compatibility or ())
    if not installation.reaches(needed):
        reason = phrase(
            "delivery.platform_too_old", name=container.name, needed=dotted(needed), found=installation.label
        )
        step.fail(reason, phrase("platform.advice_version"))


async def deliver(delivery: Delivery, pending: Pending, edited: Collection[Path]) -> None:
    """``edited`` are the team's own changes among vendor sources."""
    container = pending.container
    extension = extension_of(container)
    held, touched = pending.held or Held({}), False
    try:
        with delivery.step("load", container.name) as step:
            plan = await _confirmed(delivery, step, pending)
            if not (plan.full or plan.listed):
                step.skip(phrase("delivery.up_to_date"))
            touched = True
            await _load(delivery, step, container, plan, held, vendor_noise(delivery, container, edited))
        if touched:
            with delivery.step("read-back", container.name) as step:
                await _read_back(delivery, step, container, None if plan.full or extension else plan.changed)
        held.files = pending.files
        # What an extension stands on may have changed although it has not.
        if extension or held.stage == "loaded":
            await check_in_base(delivery, container)
            held.stage = "checked" if held.stage == "loaded" else held.stage
        if held.stage != "applied":
            with delivery.step("update-database", container.name) as step:
                touched = True
                update = operations.update_database(extension, end_sessions=delivery.request.end_sessions)
                await delivery.require(step, update, container)
            held.stage = "applied"
    except Stopped:
        if touched and not delivery.driver.hung:
            await _remember(delivery, held, extension)
        raise
    if touched:
        await _remember(delivery, held, extension)


async def check_in_base(delivery: Delivery, container: Container) -> None:
    extension = extension_of(container)
    checks = {"check-modules": operations.check_modules(extension)}
    if extension:
        checks["check-applicability"] = operations.check_applicability(extension)
    for name, operation in checks.items():
        with delivery.step(name, container.name) as step:
            if not extension and delivery.project.env.choice("CHECK_MODULES", ("all", "extensions"), "all") != "all":
                step.skip(phrase("delivery.check_turned_off"))
            if not delivery.driver.can(operation):
                step.skip(phrase("delivery.check_needs_designer"))
            await delivery.require(step, operation, container)


def vendor_noise(delivery: Delivery, container: Container, edited: Collection[Path]) -> Tolerance:
    """Vendors ship forms with dead data paths. In a file of theirs that nobody touched, that is not ours to mend."""

    def tolerated(message: Message) -> bool:
        path = delivery.source_of(message, container) if message.kind == "data-path" else None
        return bool(path and path not in edited and delivery.project.workspace.lock_of(path).locked)

    return tolerated


async def _confirmed(delivery: Delivery, step: Step, pending: Pending) -> LoadPlan:
    """The plan stands only if the base has not changed since we last saw it."""
    extension, plan = extension_of(pending.container), pending.plan
    token, foreign = "", False
    if pending.held:
        token, outcome = await delivery.driver.change_token(extension)
        # An extension that was deleted has no token, and needs a full load; a known failure would only repeat.
        if outcome.advice:
            delivery.accept(step, outcome)
        step.commands.append(outcome.command)
        foreign = not outcome.planned and (not token or token != pending.held.token)
    if (foreign or plan.full) and extension in delivery.driver.options.repositories:
        await _require_unbound(delivery, step, extension)
    if foreign and token:
        await _keep_foreign_work(delivery, step, pending.container)
    return LoadPlan(full=phrase("delivery.full_foreign")) if foreign else plan


async def _require_unbound(delivery: Delivery, step: Step, extension: str) -> None:
    """A project that has a repository may still deploy to a test base that is not bound to it."""
    driver = delivery.driver
    _, outcome = await driver.change_token(extension, with_repository=False)
    step.commands.append(outcome.command)
    if outcome.says("bound"):
        step.fail(phrase("delivery.bound_needs_dump"), phrase("delivery.advice_stash"))
    others = {name: repository for name, repository in driver.options.repositories.items() if name != extension}
    driver.options = replace(driver.options, repositories=others)


async def _keep_foreign_work(delivery: Delivery, step: Step, container: Container) -> None:
    """The load is about to wipe out what somebody did in Designer, so that is saved first."""
    folder = state_folder(delivery.driver.base) / "replaced" / container.name
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / f"{datetime.now():%Y%m%d-%H%M%S-%f}.{BINARY_KINDS[container.kind]}"
    await delivery.require(step, operations.save_binary(file, extension_of(container)))
    delivery.note(phrase("delivery.foreign_work_saved", name=container.name, path=file))
    for old in sorted(folder.iterdir())[:-KEPT_COPIES]:
        with contextlib.suppress(OSError):  # Designer may have it open.
            old.unlink()


async def _load(
    delivery: Delivery, step: Step, container: Container, plan: LoadPlan, held: Held, tolerated: Tolerance
) -> None:
    driver, extension = delivery.driver, extension_of(container)
    if plan.full:
        step.detail, held.files = plan.full, {}
        operation = operations.load_all(container.path, extension)
    else:
        step.detail = phrase("delivery.partial", count=len(plan.listed))
        step.files = [container.path / name for name in plan.listed]
        held.files = held.files | dict.fromkeys((*plan.changed, *plan.removed), UNKNOWN)
        partial, listing = driver.installation.reaches(PARTIAL_FLAG), driver.new_path("files.txt")
        operation = operations.load_files(container.path, plan.listed, listing, extension, partial=partial)
    held.stage = "loaded"
    if not delivery.dry:
        # Whatever interrupts the load, these files are no longer known to be in the base.
        write_state(state_path(driver.base, extension), held)
    await delivery.require(step, operation, container, tolerated)


async def _read_back(delivery: Delivery, step: Step, container: Container, only: Collection[str] | None) -> None:
    """One unreadable form has made a load lose every module with no word in the log, so look."""
    folder, extension = delivery.driver.new_folder("back"), extension_of(container)
    if only is None:
        modules = await asyncio.to_thread(module_files, container.path)
        operation = operations.dump_all(folder, extension)
    else:
        workspace = delivery.project.workspace.snapshot()
        located = {name: workspace.locate(container.path / name) for name in only if name.endswith(".bsl")}
        owners = {
            name: it.form or it.owner
            for name, it in located.items()
            if it and it.object.kind is not kinds.CONFIGURATION
        }
        if not owners:
            step.skip(phrase("delivery.no_modules_loaded"))
        modules = {name: container.path / name for name in owners}
        names = sorted({owner.russian_name for owner in owners.values()})
        operation = operations.dump_objects(folder, names, delivery.driver.new_path("objects.txt"))
    if (await delivery.require(step, operation, container)).planned:
        return
    step.findings += await asyncio.to_thread(_lost_code, modules, folder)
    await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
    if any(finding.severity == "error" for finding in step.findings):
        step.fail(phrase("delivery.code_lost"), phrase("delivery.advice_code_lost"))
    step.detail = phrase("delivery.modules_match", count=len(modules))


def _lost_code(modules: Mapping[str, Path], dumped: Path) -> list[Finding]:
    in_base = {fold(name): file for name, file in module_files(dumped).items()}
    lost = []
    for name, file in modules.items():
        ours = read_code(file)
        theirs = read_code(in_base[fold(name)]) if fold(name) in in_base else None
        if (ours and ours.digest) != (theirs and theirs.digest):
            line = first_different_line(ours.text if ours else "", theirs.text if theirs else "")
            lost.append(Finding(file, line, 1, "error", "module-not-loaded", phrase("delivery.module_differs")))
    return lost


async def _remember(delivery: Delivery, held: Held, extension: str) -> None:
    if delivery.dry:
        return
    path = state_path(delivery.driver.base, extension)
    if held.files:
        held.token, _ = await delivery.driver.change_token(extension)
        await asyncio.to_thread(write_state, path, held)
    else:
        path.unlink(missing_ok=True)
