"""Safe mode and the protection from unsafe actions, under which a test extension stops the client for ever."""

from collections.abc import Sequence

from agent_profile.core.catalogue import phrase
from agent_profile.host.paths import fold
from agent_profile.onec.platform import operations
from agent_profile.project.delivery.delivery import Delivery
from agent_profile.project.delivery.steps import Step


async def turn_off_safe_mode(delivery: Delivery, step: Step, extensions: Sequence[str]) -> None:
    """Only ibcmd can. Without it, or where it cannot log in, the user must have done this in Designer."""
    if not delivery.driver.can(operations.extension_properties()):
        return
    guarded = await _guarded(delivery, step, extensions)
    for name in guarded:
        await delivery.require(step, operations.turn_off_safe_mode(name))
    if guarded and not delivery.dry and (left := await _guarded(delivery, step, guarded)):
        step.fail(phrase("delivery.safe_mode_stays", names=", ".join(left)))


async def _guarded(delivery: Delivery, step: Step, extensions: Sequence[str]) -> list[str]:
    listed, outcome = await delivery.driver.extension_properties()
    # Designer and the client also take a Windows login, and share a base with open sessions. ibcmd may do neither.
    if outcome.says("login") or outcome.says("sessions"):
        delivery.note(phrase("delivery.safe_mode_unknown", names=", ".join(extensions)))
        return []
    delivery.accept(step, outcome)
    free = {
        fold(name)
        for name, properties in listed.items()
        if properties.get("safe-mode") == properties.get("unsafe-action-protection") == "no"
    }
    return [name for name in extensions if fold(name) not in free]
