"""Work with a configuration repository (хранилище), keeping the sources level with the base."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import Refused, UserError
from agent_profile.onec.platform import repository
from agent_profile.onec.platform.outcome import Outcome
from agent_profile.project.delivery import settings, targets
from agent_profile.project.delivery.base_content import content_of, keep_copy
from agent_profile.project.delivery.base_state import read_state, state_path, write_state
from agent_profile.project.delivery.delivery import Delivery, on_project_base
from agent_profile.project.delivery.deploy import load_and_apply
from agent_profile.project.delivery.dumping import dump_objects, dump_whole, full_name
from agent_profile.project.delivery.source_sync import refuse_uncommitted
from agent_profile.project.delivery.steps import Report, Request, Step, Stopped
from agent_profile.project.project import Project
from agent_profile.project.source_folders import source_folder

Action = Literal["lock", "update", "commit", "unlock"]


async def work_with_repository(
    project: Project,
    action: Action,
    objects: Sequence[str],
    request: Request,
    *,
    extension: str = "",
    comment: str = "",
    keep_locked: bool = False,
    force: bool = False,
) -> Report:
    extension = targets.extension_named(project, extension)
    if extension not in settings.repositories(project):
        raise UserError(phrase("delivery.no_repository", key=f"REPOSITORY_PATH{'_' * bool(extension)}{extension}"))
    # With no list, Designer acts on the whole configuration.
    if bool(objects) == (action == "update"):
        raise UserError(phrase("delivery.update_takes_all" if objects else "delivery.objects_needed"))
    if action == "commit" and not comment.strip():
        raise UserError(phrase("delivery.comment_needed"))
    if force and not (action == "unlock" and project.env.flag("REPOSITORY_ALLOW_FORCE")):
        raise Refused(phrase("delivery.force_not_allowed"))
    names = list(dict.fromkeys(full_name(project, name) for name in objects))
    report = Report()
    with on_project_base(project, request, report, changes=True) as delivery:
        if action == "update":
            await _update(delivery, extension)
        elif action == "lock":
            await _lock(delivery, names, extension)
        elif action == "commit":
            await _commit(delivery, names, extension, comment, keep_locked)
        else:
            await _unlock(delivery, names, extension, force)
    return report


async def _update(delivery: Delivery, extension: str) -> None:
    await asyncio.to_thread(refuse_uncommitted, source_folder(delivery.project, extension))
    with delivery.step("repository-binding", extension) as step:
        # Only a bound base complains when opened without the repository. In any other, the update
        # would replace the whole configuration and exit with 0.
        outcome = delivery.accept(step, await delivery.driver.open_without_repository(extension))
        if not (outcome.planned or outcome.says("bound")):
            step.fail(phrase("delivery.base_not_bound"))
    with delivery.step("repository-update", extension) as step:
        await _keep_foreign_work(delivery, step, extension)
        outcome = await delivery.attempt(step, repository.update(extension))
        _conclude(step, outcome, "received", may_be_empty=True)
    await dump_whole(delivery, [extension])


async def _lock(delivery: Delivery, names: Sequence[str], extension: str) -> None:
    """Locking pulls newer versions, and may do so although it fails. Old sources loaded later would undo them."""
    in_step = await _in_step(delivery, extension)
    if not in_step:
        await asyncio.to_thread(refuse_uncommitted, source_folder(delivery.project, extension))
    objects = repository.write_objects(delivery.driver.new_path("objects.xml"), names)
    outcome = Outcome("")
    try:
        with delivery.step("repository-lock", extension) as step:
            outcome = await delivery.attempt(step, repository.lock(objects, extension))
            _conclude(step, outcome, "locked", may_be_empty=True)
    except Stopped:
        if not (outcome.says("locked") or outcome.says("received")):
            raise
        delivery.note(phrase("delivery.partly_locked", names=", ".join(outcome.subjects("locked")) or "—"))
    await _catch_up(delivery, extension, outcome.subjects("received"), in_step)


async def _commit(delivery: Delivery, names: Sequence[str], extension: str, comment: str, keep_locked: bool) -> None:
    """The repository takes what the base has, so the edits are loaded and checked first."""
    await load_and_apply(delivery, targets.chosen(delivery.project, extension or targets.MAIN[0]))
    objects = repository.write_objects(delivery.driver.new_path("objects.xml"), names)
    try:
        with delivery.step("repository-commit", extension) as step:
            outcome = await delivery.attempt(
                step, repository.commit(objects, comment, extension, keep_locked=keep_locked)
            )
            _conclude(step, outcome, "committed", may_be_empty=False)
    except Stopped:
        await _catch_up(delivery, extension, (), True)
        raise
    await _catch_up(delivery, extension, (), True)


async def _unlock(delivery: Delivery, names: Sequence[str], extension: str, discard: bool) -> None:
    in_step = await _in_step(delivery, extension)
    objects = repository.write_objects(delivery.driver.new_path("objects.xml"), names)
    with delivery.step("repository-unlock", extension) as step:
        if discard:
            await _keep_foreign_work(delivery, step, extension)
        outcome = await delivery.attempt(step, repository.unlock(objects, extension, discard=discard))
        _conclude(step, outcome, "unlocked", may_be_empty=True)
    if discard:
        # The base has gone back to the repository's version and the sources have not: nothing loads until a dump.
        delivery.note(phrase("delivery.discarded"))
    elif in_step:
        await _catch_up(delivery, extension, (), True)


def _conclude(step: Step, outcome: Outcome, kind: str, *, may_be_empty: bool) -> None:
    if not outcome.ok:
        step.fail(outcome.problem, outcome.advice)
    if outcome.planned:
        return
    if outcome.says("bound"):
        step.fail(phrase("platform.errors_in_log"), phrase("platform.advice_bound"))
    names = outcome.subjects(kind)
    if not (names or may_be_empty):
        step.fail(phrase("delivery.nothing_committed"))
    if not (names or outcome.says("success")):
        step.fail(phrase("platform.not_confirmed"), phrase("delivery.advice_repeat"))
    step.detail = ", ".join(names) or phrase("delivery.no_objects_affected")


async def _in_step(delivery: Delivery, extension: str) -> bool:
    """Whether the base is still as we last loaded or dumped it."""
    held = read_state(state_path(delivery.driver.base, extension))
    if held is None or delivery.dry:
        return held is not None
    return (await content_of(delivery.driver, extension)).matches(held)


async def _keep_foreign_work(delivery: Delivery, step: Step, extension: str) -> None:
    """Both an update and a forced unlock put the repository's version over changes to the objects that we hold."""
    if not await _in_step(delivery, extension):
        main = delivery.project.workspace.main
        name = extension or (main.name if main else targets.MAIN[0])
        await keep_copy(delivery, step, extension, name, changed=state_path(delivery.driver.base, extension).exists())


async def _catch_up(delivery: Delivery, extension: str, received: Sequence[str], in_step: bool) -> None:
    """The token is renewed last: if the dump is refused, it stays stale and blocks every load."""
    if not in_step:
        await dump_whole(delivery, [extension])
        return
    path = state_path(delivery.driver.base, extension)
    if received and (held := read_state(path)):
        write_state(path, replace(held, token="", stage="loaded"))
        await dump_objects(delivery, [full_name(delivery.project, name) for name in received], extension)
    if not delivery.dry and (held := read_state(path)):
        write_state(path, replace(held, token=(await content_of(delivery.driver, extension)).token))
