"""How the work is done: the task path, the depth of checking and the style. Most are kept in ``.dev.env``."""

from collections.abc import Sequence

from agent_profile.app.command import command, pick
from agent_profile.app.features.task_paths import STYLE_RECORD, TERSENESS, TaskPaths
from agent_profile.app.features.team import DEPTHS
from agent_profile.app.options import one_of
from agent_profile.app.session import Session
from agent_profile.core.catalogue import phrase, t
from agent_profile.core.dialogs import Option
from agent_profile.core.events import StatusChanged
from agent_profile.core.gate import TASK_PATHS

_PATH_ALIASES = {"docs": "docs-fix", "spec": "spec-authoring", "quick": "quick-fix", "full": "full-cycle"}
_TIERS = ("coding", "analysis", "light")
_CAVEMAN = ("on", "auto", "off", *TERSENESS)


@command("taskmode", phrase("team.taskmode"), "modes", choices=TASK_PATHS, picker=True, while_busy=True)
async def taskmode(session: Session, typed: str) -> None:
    typed = _PATH_ALIASES.get(typed.lower(), typed)
    if value := await _switch(session, "taskmode", typed, TASK_PATHS, session.state.task_path):
        session.update(task_path=value)


@command("sdlc", phrase("team.sdlc"), "modes", choices=DEPTHS, picker=True, while_busy=True)
async def sdlc(session: Session, typed: str) -> None:
    if value := await _switch(session, "sdlc", typed, DEPTHS, _stored(session, "VERIFICATION_DEPTH", "standard")):
        _store(session, VERIFICATION_DEPTH=value)


@command("litemode", phrase("team.litemode"), "modes", choices=(*DEPTHS, "on", "off"), picker=True, while_busy=True)
async def litemode(session: Session, typed: str) -> None:
    typed = {"on": "lite", "off": "standard"}.get(typed.lower(), typed)
    if value := await _switch(session, "sdlc", typed, DEPTHS, _stored(session, "VERIFICATION_DEPTH", "standard")):
        _store(session, VERIFICATION_DEPTH=value, **({"UI_TESTING": "off"} if value == "lite" else {}))


@command("caveman", phrase("team.caveman"), "modes", choices=_CAVEMAN, picker=True, while_busy=True)
async def caveman(session: Session, typed: str) -> None:
    current = session.log.latest(STYLE_RECORD).get("level") or _stored(session, "CAVEMAN", "auto")
    if value := await _switch(session, "caveman", typed, _CAVEMAN, current):
        session.log.record(STYLE_RECORD, {"level": value if value in TERSENESS else ""})
        if value not in TERSENESS:
            _store(session, CAVEMAN=value)


@command("economymode", phrase("team.economymode"), "modes", choices=("on", "off", "models"), picker=True)
async def economymode(session: Session, typed: str) -> None:
    word, *models = typed.split() or [""]
    current = "on" if _stored(session, "ORCHESTRATION", "standard") == "economy" else "off"
    value = await _switch(session, "economymode", word, ("on", "off", "models"), current)
    if value == "models":
        await _choose_tier_models(session, models)
    elif value:
        _store(session, ORCHESTRATION="economy" if value == "on" else "standard")


@command("rulesmodel", phrase("team.rulesmodel"), "modes", usage="[MODEL|off]", picker=True, while_busy=True)
async def rulesmodel(session: Session, typed: str) -> None:
    names = ["off", *session.feature(TaskPaths).model_rules()]
    options = [Option(name, name) for name in names]
    if chosen := await pick(session, typed, phrase("team.rulesmodel"), options, _stored(session, "AGENT_MODEL", "off")):
        value = one_of("/rulesmodel", chosen, names)
        _store(session, AGENT_MODEL="" if value == "off" else value)
        session.notify(f"AGENT_MODEL: {value}")


async def _choose_tier_models(session: Session, words: list[str]) -> None:
    """``models TIER MODEL`` sets one tier; bare, it asks about each."""
    options = [Option(name, name) for name in ("inherit", *(info.reference for info in session.models.available()))]
    for tier in [one_of("/economymode models", words[0], _TIERS)] if words else _TIERS:
        key = f"SUBAGENT_MODEL_{tier.upper()}"
        current = session.project.env.get(key, "inherit")
        if chosen := await pick(session, " ".join(words[1:]), t(f"team.tier_{tier}"), options, current):
            _store(
                session, **{key: chosen if chosen == "inherit" else session.models.open(None, chosen)[0].info.reference}
            )


async def _switch(session: Session, name: str, typed: str, values: Sequence[str], current: str) -> str | None:
    options = [Option(value, value, phrase(f"team.{name}_{value}")) for value in values]
    chosen = await pick(session, typed, phrase(f"team.{name}"), options, current)
    if not chosen:
        return None
    value = one_of(f"/{name}", chosen, values)
    session.notify(phrase("commands.set", name=value, meaning=phrase(f"team.{name}_{value}")))
    return value


def _stored(session: Session, key: str, default: str) -> str:
    """Unchecked, so that a command can replace a wrong value."""
    return session.project.env.get(key, default).lower()


def _store(session: Session, **values: str) -> None:
    session.project.configure(values)
    session.emit(StatusChanged())
