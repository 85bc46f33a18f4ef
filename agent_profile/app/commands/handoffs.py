"""``/session-rotate``, ``/handoff``, and going on from a handoff file."""

from pathlib import Path

from agent_profile.agent import handoff
from agent_profile.agent.log import SessionLog
from agent_profile.app.command import command, pick
from agent_profile.app.features.rotation import DEFAULT_THRESHOLD, THRESHOLDS, Rotation
from agent_profile.app.session import Session
from agent_profile.app.turn import Turn
from agent_profile.core import events
from agent_profile.core.catalogue import phrase, t
from agent_profile.core.dialogs import Option
from agent_profile.core.effects import Effects
from agent_profile.core.errors import UserError
from agent_profile.host import paths


@command(
    "session-rotate",
    phrase("team.rotate"),
    "session",
    usage="[on [N]|off|status]",
    choices=("on", "off", "status"),
    picker=True,
    while_busy=True,
)
async def session_rotate(session: Session, typed: str) -> None:
    rotation = session.feature(Rotation)
    percent = session.settings.get("sessionRotate.threshold", DEFAULT_THRESHOLD)
    options = [
        Option("off", t("team.off")),
        *(Option(f"on {value}", f"{value}%") for value in sorted({60, 75, 85, 95, percent})),
    ]
    current = f"on {percent}" if rotation.threshold else "off"
    if typed.lower() != "status" and (typed or session.dialogs.interactive):
        chosen = await pick(session, typed, phrase("team.rotate"), options, current)
        if not chosen:
            return
        number = chosen.lower().removeprefix("on").strip(" %") or str(percent)
        if number != "off" and number not in map(str, THRESHOLDS):
            raise UserError(
                phrase("app.one_of", name="/session-rotate", value=chosen, allowed="on [50–95], off, status")
            )
        percent = percent if number == "off" else int(number)
        session.settings.set("sessionRotate", {"enabled": number != "off", "threshold": percent})
        session.emit(events.StatusChanged())
    enabled = rotation.threshold is not None
    session.show(
        t("team.rotate_on" if enabled else "team.rotate_off", percent=percent),
        data={"enabled": enabled, "threshold": percent},
    )


@command("handoff", phrase("team.handoff"), "session", usage="[FOCUS]")
async def write_handoff(session: Session, typed: str) -> None:
    if not session.log.messages:
        raise UserError(phrase("team.nothing_to_hand_off"))
    text, path = await session.feature(Rotation).write(Turn(session, ""), typed)
    if path is None:
        session.notify(phrase("team.handoff_anonymous"))
        session.show(text, "markdown")
    else:
        shown = paths.relative(path, session.project.root)
        session.show(t("team.handoff_saved", path=shown), data={"path": shown})


async def resume_handoff(session: Session, path: Path) -> int:
    """In a fresh session, in the present mode: a file cannot raise it."""
    root = session.project.root
    # A file that the user named elsewhere is their choice; where a project's own name leads is not.
    effects = Effects(reads=(path.resolve(),))
    if path.is_relative_to(root) and not path.resolve().is_relative_to(root):
        await session.keeper.permit("read", "handoff", effects)
    session.keeper.check(effects)
    text = handoff.load(path)
    then, now = handoff.place_in(text), session.feature(Rotation).place()
    if now and then not in ("", "none") and not all(part[:7] in then for part in now.split(" / ")):
        session.notify(phrase("team.handoff_moved", then=then, now=now), "warning")
        text += f"\nThe repository has moved since: it is now at {now}. Check the state before relying on the above."
    if session.log.messages:
        session.switch(SessionLog.create(root, saved=session.options.saved))
    session.log.inherit_requests([handoff.requests_in(text)])
    return await session.run_turn(t("team.handoff_go", path=paths.relative(path, root)), context=text)
