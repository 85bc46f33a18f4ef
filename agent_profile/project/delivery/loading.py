"""Sources into a base: load, read back, check, update the database."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from agent_profile.core.catalogue import phrase
from agent_profile.host.paths import relative
from agent_profile.onec.metadata import support
from agent_profile.onec.metadata.containers import Container
from agent_profile.onec.platform import operations
from agent_profile.onec.platform.outcome import Tolerance
from agent_profile.onec.platform.versions import PARTIAL_FLAG, dotted, platform_for_format
from agent_profile.project.delivery import history, read_back
from agent_profile.project.delivery.applying import check_in_base, update_database
from agent_profile.project.delivery.base_content import (
    NOTHING,
    Content,
    content_of,
    keep_copy,
    keep_dumped_files,
    required_content,
)
from agent_profile.project.delivery.base_state import Held, read_state, state_path, write_state
from agent_profile.project.delivery.delivery import Delivery
from agent_profile.project.delivery.excuses import Excuses
from agent_profile.project.delivery.fingerprint import UNKNOWN, Stamp, fingerprint
from agent_profile.project.delivery.load_plan import LoadPlan, plan_load
from agent_profile.project.delivery.steps import Step
from agent_profile.project.delivery.targets import extension_of


@dataclass
class Pending:
    """One container's way into the base. ``held`` has no files if it is not known what the base has."""

    container: Container
    files: dict[str, Stamp]
    held: Held
    plan: LoadPlan

    def differences(self) -> list[Path] | None:
        """The files that differ from the last load, or None if there was none."""
        names = (*self.plan.changed, *self.plan.removed)
        return [self.container.path / name for name in names] if self.held.files else None


async def survey(delivery: Delivery, container: Container, *, afresh: bool = False) -> Pending:
    """What would have to be loaded, judged by the files alone."""
    driver, extension = delivery.driver, extension_of(container)
    held = await asyncio.to_thread(read_state, state_path(driver.base, extension)) or Held({})
    files = await asyncio.to_thread(fingerprint, container.path, held.files)
    if afresh or not held.files:
        return Pending(container, files, Held({}) if afresh else held, LoadPlan(full=phrase("delivery.full_first")))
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


async def deliver(delivery: Delivery, pending: Pending, edited: Collection[Path], *, expendable: bool = False) -> None:
    """``edited`` are the team's own changes among vendor sources. What an ``expendable`` base holds needs no copy.

    Each stage is recorded only once it is proved, so a retry begins with the one that was not.
    """
    container, held = pending.container, pending.held
    extension = extension_of(container)
    excuses = _excuses(delivery, pending, edited)
    with delivery.step("load", container.name) as step:
        before = await required_content(delivery, step, extension)
        plan = await _cleared(delivery, step, pending, before, expendable)
        if not (plan.full or plan.listed):
            step.skip(phrase("delivery.up_to_date"))
        held.token, held.unchecked = before.token, sorted(relative(path, container.path) for path in excuses.edited)
        await _load(delivery, step, pending, plan, excuses.on_load)
    if step.status != "skipped":
        with delivery.step("read-back", container.name) as step:
            await _prove(delivery, step, pending, plan, before)
        held.files = pending.files
        await _remember(delivery, pending)
    # What an extension stands on may have changed although it has not.
    if extension or held.stage == "loaded":
        await check_in_base(delivery, container, excuses.on_check)
    if held.stage == "loaded":
        held.stage, held.unchecked = "checked", []
        await _remember(delivery, pending)
    if held.stage == "checked":
        await update_database(delivery, container, excuses.on_check)
        held.stage = "applied"
        if not (extension or delivery.dry):
            # An update may change the bytes of the .cf, and a dynamic one is not known to keep the generation id.
            held.token = (await content_of(delivery.driver, extension)).token or held.token
        await _remember(delivery, pending)


def _excuses(delivery: Delivery, pending: Pending, edited: Collection[Path]) -> Excuses:
    container, differences = pending.container, pending.differences()
    own = {path for path in edited if history.belongs(path, container)}
    # Under support, what differs may be the vendor's update.
    if not support.settings_path(container).is_file():
        own.update(differences or ())
    own.update(container.path / name for name in pending.held.unchecked)
    return Excuses(delivery, container, own, complete=differences is not None)


async def _cleared(delivery: Delivery, step: Step, pending: Pending, content: Content, expendable: bool) -> LoadPlan:
    """The plan stands only if the base is as we left it. Otherwise what it holds is saved, and the load is full."""
    container, held, plan = pending.container, pending.held, pending.plan
    extension = extension_of(container)
    ours = bool(held.token) if delivery.dry else content.matches(held)
    if held.files and not ours:
        plan = replace(plan, full=phrase("delivery.full_foreign"))
    if plan.full and extension in delivery.driver.options.repositories:
        await _require_unbound(delivery, step, extension)
    if not (ours or expendable or content.token == NOTHING):
        await keep_copy(delivery, step, extension, container.name, changed=bool(held.token))
    elif ours and not delivery.dry:
        replaced = [*plan.changed, *plan.removed]
        await asyncio.to_thread(keep_dumped_files, delivery.driver, extension, container.name, held, replaced)
    return plan


async def _require_unbound(delivery: Delivery, step: Step, extension: str) -> None:
    """A project that has a repository may still deploy to a test base that is not bound to it."""
    driver = delivery.driver
    outcome = await driver.open_without_repository(extension)
    step.commands.append(outcome.command)
    if outcome.says("bound"):
        step.fail(phrase("delivery.bound_needs_dump"), phrase("delivery.advice_stash"))
    others = {name: repository for name, repository in driver.options.repositories.items() if name != extension}
    driver.options = replace(driver.options, repositories=others)


async def _load(delivery: Delivery, step: Step, pending: Pending, plan: LoadPlan, tolerated: Tolerance) -> None:
    container, held = pending.container, pending.held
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
    # Whatever interrupts the load, these files are no longer known to be in the base.
    await _remember(delivery, pending)
    outcome = await driver.run(operation, tolerated)
    # What a failed load has written is ours. If somebody else held the base, the change may be theirs.
    if not (outcome.ok or outcome.timed_out or any(map(outcome.says, ("designer-open", "sessions", "file-shared")))):
        held.token = (await content_of(driver, extension)).token or held.token
        await _remember(delivery, pending)
    delivery.accept(step, outcome, container)


async def _prove(delivery: Delivery, step: Step, pending: Pending, plan: LoadPlan, before: Content) -> None:
    container, extension = pending.container, extension_of(pending.container)
    after = await _adopted(delivery, step, pending)
    await read_back.require_written(delivery, step, extension, before, after, pending.files)
    if left := await read_back.compare_with_base(delivery, step, container, plan, after):
        await read_back.empty_modules(delivery, step, container, left)
        after = await _adopted(delivery, step, pending)
        left = await read_back.compare_with_base(delivery, step, container, LoadPlan(removed=left), after)
        read_back.refuse_leftovers(step, container, left)


async def _adopted(delivery: Delivery, step: Step, pending: Pending) -> Content:
    """The base right after our own load."""
    content = await required_content(delivery, step, extension_of(pending.container))
    pending.held.token = content.token
    await _remember(delivery, pending)
    return content


async def _remember(delivery: Delivery, pending: Pending) -> None:
    if not delivery.dry:
        path = state_path(delivery.driver.base, extension_of(pending.container))
        await asyncio.to_thread(write_state, path, pending.held)
