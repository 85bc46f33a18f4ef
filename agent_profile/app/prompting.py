"""What a model is told besides the conversation: the fixed system prompt, and notes that change."""

import platform
from typing import TYPE_CHECKING

from agent_profile.agent.compaction import shorten
from agent_profile.app.options import number_from_environment
from agent_profile.core.catalogue import phrase
from agent_profile.core.tokens import estimate
from agent_profile.host import paths, secrets

if TYPE_CHECKING:
    from agent_profile.app.session import Session

PLAN_HEADINGS = ("Plan", "Files / objects expected to change", "Risks / edge cases", "Verification")

_MODE_NOTES = {
    "ask": "Mode: ASK. Investigate and answer. Writing and the shell are refused; "
    "if a change is needed, describe it and suggest /mode plan or /mode build.",
    "plan": "Mode: PLAN. Investigate, then reply with a plan; do not change sources. No shell. Name the target "
    "container. Use exactly these headings, with numbered steps under the first: "
    + ", ".join(f"`## {heading}`" for heading in PLAN_HEADINGS)
    + ". The program saves the plan.",
    "build": "Mode: BUILD. Make the change, as small as the task allows, and mend the findings that it introduces. "
    "End with what changed, what was checked and what was not.",
}


def system_prompt(session: "Session") -> dict[str, str]:
    """By section, so that its weight can be shown."""
    resources, options, root = session.resources, session.options, session.project.root
    kernel = options.system_prompt or resources.override("SYSTEM.md")
    instructions = (f"# {paths.relative(path, root)}\n{text}" for path, text in resources.instructions())
    sections = {
        "kernel": kernel or resources.kernel(),
        "environment": f"Project: {root}. OS: {platform.system()}. The bash tool runs {session.shell.name}.",
    }
    for feature in session.features:
        with session.reporting():
            sections[type(feature).__name__.lower()] = feature.system_prompt()
    sections["instructions"] = _within_share(session, "\n\n".join(instructions))
    sections["appended"] = "\n\n".join(
        filter(None, [resources.override("APPEND_SYSTEM.md"), options.append_system_prompt])
    )
    return {name: secrets.mask(text) for name, text in sections.items() if text}


def budget(session: "Session") -> int:
    """Tokens for the whole prompt: PI_1C_CONTEXT_BUDGET, but never more than the model's window."""
    wanted = number_from_environment("PI_1C_CONTEXT_BUDGET", 120_000)
    return min(wanted, session.model.info.context_window) if session.model else wanted


def share(session: "Session") -> int:
    """The most that instruction files may take, and likewise what is added to one request."""
    return budget(session) // 6


async def request_context(session: "Session", request: str) -> str:
    """Rules, knowledge and memories that bear on one request."""
    parts = []
    for feature in session.features:
        with session.reporting():
            parts.append(await feature.context_for(request))
    return _within_share(session, "\n\n".join(filter(None, parts)))


def _within_share(session: "Session", text: str) -> str:
    if estimate(text) > share(session):
        session.notify(phrase("team.over_budget", tokens=estimate(text), share=share(session)), "warning")
    return shorten(text, share(session))


def standing_notes(session: "Session") -> dict[str, str]:
    notes = {"mode": _MODE_NOTES[session.state.mode]}
    for feature in session.features:
        with session.reporting():
            notes |= feature.standing_notes()
    return notes
