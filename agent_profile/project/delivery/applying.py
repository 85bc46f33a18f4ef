"""What follows a load: Designer's checks, and an update of the database that is proved to have happened."""

from dataclasses import replace

from agent_profile.core.catalogue import phrase
from agent_profile.onec.metadata.containers import Container
from agent_profile.onec.platform import operations
from agent_profile.onec.platform.outcome import Tolerance
from agent_profile.project.delivery.base_content import has_unapplied
from agent_profile.project.delivery.delivery import Delivery
from agent_profile.project.delivery.targets import extension_of


async def check_in_base(delivery: Delivery, container: Container, tolerated: Tolerance) -> None:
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
            outcome = await delivery.require(step, operation, container, tolerated)
            # A clean module check says so, unlike a clean check of applicability.
            if operation.is_check and not (outcome.planned or outcome.messages):
                step.skip(phrase("platform.not_confirmed"))


async def update_database(delivery: Delivery, container: Container | None, tolerated: Tolerance | None = None) -> None:
    """``container`` is None for a main configuration that has no sources yet."""
    driver, extension = delivery.driver, extension_of(container) if container else ""
    with delivery.step("update-database", container.name if container else "") as step:
        ending = delivery.request.end_sessions and driver.ends_sessions
        outcome = await driver.run(operations.update_database(extension, end_sessions=ending), tolerated)
        if outcome.says("sessions") and not ending:
            way_out = "delivery.advice_end_sessions" if driver.ends_sessions else "delivery.advice_close_sessions"
            outcome = replace(outcome, advice=phrase(way_out))
        delivery.accept(step, outcome, container)
        if outcome.planned:
            return
        unapplied = await has_unapplied(delivery, step, extension)
        if unapplied:
            step.fail(phrase("delivery.not_applied"), phrase("delivery.advice_not_applied"))
        if unapplied is None:
            if not (outcome.messages and outcome.messages[-1].level == "success"):
                step.fail(phrase("delivery.update_not_proved"), phrase("delivery.advice_not_applied"))
            step.detail = phrase("delivery.update_by_word")
