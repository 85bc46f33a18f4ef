"""Starting, naming, resuming, forking, compacting and exporting sessions."""

import asyncio
from itertools import islice
from pathlib import Path

from agent_profile.agent import handoff
from agent_profile.agent.log import TURN_RECORD, SessionLog
from agent_profile.agent.log_file import session_files, summarise
from agent_profile.app import opening
from agent_profile.app.command import command
from agent_profile.app.commands.handoffs import resume_handoff
from agent_profile.app.export import destination, export
from agent_profile.app.options import Options
from agent_profile.app.session import Session
from agent_profile.app.turn import Turn
from agent_profile.core import events
from agent_profile.core.catalogue import phrase, t
from agent_profile.core.dialogs import Option
from agent_profile.core.errors import UserError
from agent_profile.core.messages import UserMessage, text_of

_LISTED = 50


@command("new", phrase("commands.new"), "session", aliases=("clear",))
async def new(session: Session, typed: str) -> None:
    log = SessionLog.create(session.project.root, saved=session.options.saved)
    session.switch(log, opening.first_state(log, Options(approval=session.state.approval, anon=session.state.anon)))


@command("resume", phrase("commands.resume"), "session", usage="[ID|PATH]", picker=True)
async def resume(session: Session, typed: str) -> int:
    path = opening.session_path(session.project.root, typed.strip('"')) if typed else await _choose(session)
    if path is None or path == session.log.path:
        return 0
    if path.suffix.lower() != ".jsonl":
        return await resume_handoff(session, path)
    log = await asyncio.to_thread(SessionLog.open, path)
    session.switch(log, opening.first_state(log, Options()))
    session.use_model(*opening.first_model(session.models, session.settings, session.log, Options(), session.warn))
    return await session.finish_turn() if session.unfinished else 0


async def _choose(session: Session) -> Path | None:
    files = islice(session_files(session.project.root), _LISTED)
    found = await asyncio.to_thread(lambda: [summarise(path) for path in files])
    hints = [t("commands.session_hint", when=f"{item.modified:%d.%m %H:%M}", count=item.messages) for item in found]
    options = [Option(str(item.path), item.title, hint) for item, hint in zip(found, hints, strict=True)]
    handoffs = sorted(session.project.root.glob(f"{handoff.FOLDER}/*.md"), reverse=True)[:10]
    options += [Option(str(path), f"{handoff.FOLDER}/{path.name}") for path in handoffs]
    if not options:
        raise UserError(phrase("app.no_sessions"))
    if not session.dialogs.interactive:
        lines = [f"{item.id[:8]}  {hint}  {item.title}" for item, hint in zip(found, hints, strict=True)]
        session.show("\n".join([*lines, *(str(option.label) for option in options[len(found) :])]))
    chosen = await session.dialogs.choose(phrase("commands.resume"), options, current=str(session.log.path))
    return Path(chosen) if chosen else None


@command("name", phrase("commands.name"), "session", usage="[NAME]", while_busy=True)
async def name(session: Session, typed: str) -> None:
    if typed:
        session.log.append("session_info", name=" ".join(typed.split()))
    session.show(t("commands.named", name=session.log.name or "—"))


@command("fork", phrase("commands.fork"), "session", usage="[N]", picker=True)
async def fork(session: Session, typed: str) -> None:
    """From the present point, or from just before the user's Nth message, which returns to the input line."""
    asked = [(entry, text_of(message)) for entry, message in session.log.transcript if isinstance(message, UserMessage)]
    if not typed and asked and session.dialogs.interactive:
        options = [Option(str(number), text[:100]) for number, (_, text) in enumerate(asked, 1)]
        here = Option("all", phrase("commands.fork_here"))
        chosen = await session.dialogs.choose(phrase("commands.fork"), [here, *reversed(options)])
        if chosen is None:
            return
        typed = chosen
    points = {str(number): point for number, point in enumerate(asked, 1)}
    if typed not in ("", "all", *points):
        raise UserError(phrase("app.one_of", name="/fork", value=typed, allowed=f"all, 1…{len(asked)}"))
    before, text = points.get(typed, (None, ""))
    log = session.log.fork(session.project.root, before=before, saved=session.options.saved)
    log.record(TURN_RECORD, {"ending": "done"})
    session.switch(log)
    session.notify(phrase("commands.forked"))
    if text:
        session.emit(events.Suggestion(text))


@command("compact", phrase("commands.compact"), "session", usage="[FOCUS]")
async def compact(session: Session, typed: str) -> None:
    agent = Turn(session, "").agent
    if not await agent.compact(typed, forced=True):
        session.notify(phrase("commands.nothing_to_compact"))
    session.context_tokens = agent.context_tokens()


@command("export", phrase("commands.export"), "session", usage="[FILE.html|.md|.jsonl]", while_busy=True)
async def export_session(session: Session, typed: str) -> None:
    path = destination(session.keeper, typed.strip('"'))
    if path.exists() and not await session.dialogs.confirm(phrase("commands.overwrite", path=path)):
        raise UserError(phrase("commands.exists", path=path))
    export(session.log, path)
    session.show(t("commands.exported", path=path), data={"path": str(path)})


@command("reload", phrase("commands.reload"), "profile")
async def reload(session: Session, typed: str) -> None:
    await session.reload()
    session.notify(phrase("commands.reloaded"))


@command("commands", phrase("commands.commands"), "profile", aliases=("help",), while_busy=True)
async def commands(session: Session, typed: str) -> None:
    sections: dict[str, list[str]] = {}
    for item in sorted(session.commands.values(), key=lambda item: item.name):
        line = f"  /{item.name} {item.usage}".rstrip() + f" — {item.title}"
        if typed.lower() in line.lower():
            sections.setdefault(t(f"commands.section_{item.section}"), []).append(line)
    text = "\n".join(f"{title}\n" + "\n".join(lines) for title, lines in sorted(sections.items()))
    session.show(text, data=sorted(session.commands))
