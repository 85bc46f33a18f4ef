"""Builds a sub-agent out of its session: the same gate, approvals and project, but its own context."""

from dataclasses import replace

from agent_profile.agent.log import SessionLog
from agent_profile.agent.loop import Agent, Supervisor
from agent_profile.agent.report import CONTRACT
from agent_profile.agent.role_tools import KnownTool
from agent_profile.agent.roles import DELEGATING, AgentRole
from agent_profile.agent.team import Assignment
from agent_profile.app import prompting
from agent_profile.app.session import Session
from agent_profile.core import events
from agent_profile.core.messages import Note
from agent_profile.core.model import Model
from agent_profile.host import secrets
from agent_profile.tools.capability import Capability
from agent_profile.tools.context import Context, ReadFiles
from agent_profile.tools.output import room_in
from agent_profile.tools.toolbox import LOADER, Tools

_CHILD_STEPS = 80


async def hire(session: Session, assignment: Assignment, run: str, emit: events.Listener) -> Agent:
    keeper = session.keeper.adjusted(lambda policy: replace(policy, role=assignment.limits))
    read_files = ReadFiles()

    def context() -> Context:
        own = session.context("model")
        origin = replace(own.origin, call=f"{assignment.mark}{run}>")
        room = room_in(agent.model.info.context_window)
        return replace(own, keeper=keeper, origin=origin, emit=emit, read_files=read_files, room=room)

    def capabilities() -> list[Capability]:
        return [item for item in session.capabilities() if _grants(session, assignment, item)]

    parent = session.agent(Supervisor())
    system = secrets.mask(
        f"{parent.system}\n\n# Your role: {assignment.role.name}\n{assignment.role.method}\n\n{CONTRACT}"
    )
    agent: Agent = replace(
        parent,
        model=model_for(session, assignment.role) or parent.model,
        toolbox=Tools(capabilities, context),
        log=SessionLog.create(session.project.root, saved=False),
        system=system,
        emit=emit,
        limits=replace(parent.limits, steps=min(parent.limits.steps, _CHILD_STEPS)),
    )
    access = "You may change files." if assignment.limits.writes else "You can only read; give your work as text."
    notes = [f"Mode: {session.state.mode.upper()}. {access}", await prompting.request_context(session, assignment.task)]
    if session.project.env.get("CAVEMAN", "auto").lower() != "off":
        notes.append("Report tersely: facts, names and places, no narration.")
    agent.add(Note("context", secrets.mask("\n\n".join(filter(None, notes)))))
    return agent


def model_for(session: Session, role: AgentRole) -> Model | None:
    """The role's own model, else its tier's. None inherits the session's."""
    name = role.model or session.project.env.get(f"SUBAGENT_MODEL_{role.tier.upper()}")
    return session.models.open(None, name)[0] if name and name.lower() != "inherit" else None


def _grants(session: Session, assignment: Assignment, tool: Capability) -> bool:
    """Only what is offered to the child. Whatever it calls, the gate decides."""
    group = tool.group.name if tool.group else ""
    own = session.options.tools
    if tool.tool in (*DELEGATING, LOADER) or (own is not None and not {tool.tool, group} & own):
        return False
    if not (assignment.limits.writes or tool.read_only):
        return False
    return assignment.role.tools.gives(known_tool(tool))


def known_tool(tool: Capability) -> KnownTool:
    return KnownTool(tool.tool, tool.group.name if tool.group else "", tool.read_only)
