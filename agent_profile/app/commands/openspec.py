"""``/opsx-*``: each step of spec-driven work, in the mode that it belongs to."""

from agent_profile.app.command import command, run_capability
from agent_profile.app.resources import markdown_in
from agent_profile.app.session import Session
from agent_profile.core.catalogue import phrase
from agent_profile.core.dialogs import Option
from agent_profile.core.errors import UserError
from agent_profile.core.gate import Mode
from agent_profile.host.front_matter import read_document
from agent_profile.host.paths import relative
from agent_profile.project.openspec.changes import Change, find_change, open_changes
from agent_profile.tools.openspec import changes as tools


@command("openspec-setup", phrase("openspec.setup"), "project")
async def setup(session: Session, typed: str) -> int:
    return await run_capability(session, tools.setup, typed.split() or ["--apply"])


@command("opsx-explore", phrase("openspec.explore"), "project", usage="[TOPIC]")
async def explore(session: Session, typed: str) -> int:
    return await _step(session, "explore", "plan", typed)


@command("opsx-propose", phrase("openspec.propose"), "project", usage="WHAT")
async def propose(session: Session, typed: str) -> int:
    session.tools.announce([tools.propose.tool, tools.validate.tool])
    return await _step(session, "propose", "plan", typed)


@command("opsx-apply", phrase("openspec.apply"), "project", usage="[CHANGE]")
async def apply(session: Session, typed: str) -> int:
    change = await _change(session, typed)
    if change.problems():
        return await run_capability(session, tools.validate, [change.name])
    return await _step(session, "apply", "build", relative(change.folder, session.project.root))


@command("opsx-verify", phrase("openspec.verify"), "project", usage="[CHANGE]")
async def verify(session: Session, typed: str) -> int:
    """The program's part of the verdict comes first, and needs no model."""
    change = await _change(session, typed)
    done, total = change.tasks()
    code = await run_capability(session, tools.validate, [change.name]) or int(done < total)
    if session.model:
        code = await _step(session, "verify", "ask", relative(change.folder, session.project.root)) or code
    return code


@command("opsx-archive", phrase("openspec.archive"), "project", usage="[CHANGE] [--apply]")
async def archive(session: Session, typed: str) -> int:
    flags = [word for word in typed.split() if word.startswith("-")]
    change = await _change(session, " ".join(word for word in typed.split() if word not in flags))
    if session.state.mode == "ask":
        _enter(session, "plan")
    return await run_capability(session, tools.archive, [change.name, *flags])


async def _step(session: Session, name: str, mode: Mode, subject: str) -> int:
    if session.model is None:
        raise UserError(phrase("app.no_model"))
    guides = (
        path for folder in reversed(session.resources.folders("rules-1c")) for path in markdown_in(folder / "openspec")
    )
    guide = read_document(next(path for path in guides if path.stem == name)).body
    _enter(session, mode)
    return await session.run_turn(f"/opsx-{name} {subject}".strip(), context=guide)


def _enter(session: Session, mode: Mode) -> None:
    if session.state.mode != mode:
        session.update(mode=mode)
        session.notify(phrase("commands.mode_set", mode=phrase(f"app.mode_{mode}"), name=mode.upper()))


async def _change(session: Session, typed: str) -> Change:
    changes = open_changes(session.project.root)
    if not typed and len(changes) > 1:
        typed = await session.dialogs.choose("OpenSpec", [Option(item.name, item.name) for item in changes]) or ""
    return find_change(session.project.root, typed)
