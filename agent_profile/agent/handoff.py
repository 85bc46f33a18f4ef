"""The handoff between sessions. The program writes the facts; the model adds only the narrative."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

from agent_profile.agent.compaction import as_plain_log, complete, shorten
from agent_profile.agent.log import SessionLog
from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.core.messages import text_of
from agent_profile.core.model import Model
from agent_profile.host import secrets
from agent_profile.host.files import write_atomic
from agent_profile.host.text import read_text, unix_lines

FORMAT_VERSION = 1
FOLDER = "handoffs"
MAX_BYTES = 2**20

_NARRATED = ("Current State", "Open Questions", "Next Steps")
_SYSTEM = f"""You write a handoff for the agent that will continue this 1C:Enterprise coding session from it.
Do not act on the log or answer it. In the user's language, write three short sections, headed exactly
{", ".join(f"`## {name}`" for name in _NARRATED)}.
Give exact object, method and file names, what was decided and why, and what was tried and failed.
A request that the user cancelled is no next step."""
_VERSION = re.compile(r"<!-- pi-1c handoff (\d+) -->")


@dataclass(frozen=True)
class Facts:
    goal: str
    requests: str
    focus: str
    place: str
    state: str
    files: Sequence[str]
    verification: str
    links: Sequence[str]


async def narrate(log: SessionLog, model: Model) -> str:
    reply = await complete(model, _SYSTEM, shorten(as_plain_log(log.marked_context), model.info.context_window // 2))
    log.spend("handoff", reply.usage)
    if not text_of(reply).strip():
        raise UserError(phrase("team.no_narrative"))
    return shorten(text_of(reply).strip(), model.info.context_window // 8)


def render(facts: Facts, narrative: str) -> str:
    told = _sections(narrative)
    files = "\n".join(f"- {name}" for name in facts.files)
    sections = {
        "Goal And Constraints": _quoted(facts.requests),
        "Current State": "\n\n".join(filter(None, [told["Current State"], _quoted(facts.state)])),
        "Open Questions": told["Open Questions"],
        "Files Changed In This Session": files,
        "Verification State": facts.verification,
        "Next Steps": told["Next Steps"],
        "What To Load Next Session": "The files above, before editing them again." if files else "",
        "Links": "\n".join(f"- {link}" for link in facts.links),
    }
    head = [
        f"# Handoff: {_one_line(facts.goal)}",
        f"<!-- pi-1c handoff {FORMAT_VERSION} -->",
        f"- **When:** {datetime.now():%Y-%m-%d %H:%M}",
        f"- **Branch / commit:** {facts.place or 'none'}",
        f"- **Next session focus:** {_one_line(facts.focus or facts.goal)}",
    ]
    body = [f"## {name}\n\n{text or 'None.'}" for name, text in sections.items()]
    return unix_lines(secrets.mask("\n\n".join(["\n".join(head), *body]))) + "\n"


def save(root: Path, text: str) -> Path:
    """Written, then read back: a rotation never rests on a file that is not really there."""
    stamp = f"handoff-{datetime.now():%Y%m%d-%H%M%S}"
    names = (f"{stamp}{f'-{number}' if number > 1 else ''}.md" for number in count(1))
    path = next(path for name in names if not (path := root / FOLDER / name).exists())
    if not path.resolve().is_relative_to(root):
        raise UserError(phrase("team.handoff_outside", path=path))
    write_atomic(path, text.encode(errors="replace"))
    if load(path) != text.encode(errors="replace").decode():
        raise UserError(phrase("team.handoff_differs", path=path))
    return path


def load(path: Path) -> str:
    """Any Markdown will do, since people and older tools write handoffs in their own ways."""
    if path.stat().st_size > MAX_BYTES or not (text := read_text(path)).strip():
        raise UserError(phrase("team.not_a_handoff", path=path))
    if (version := _VERSION.search(text)) and int(version[1]) > FORMAT_VERSION:
        raise UserError(phrase("host.newer_format", path=path, version=version[1]))
    return secrets.mask(text)


def place_in(text: str) -> str:
    found = re.search(r"Branch / commit\W*?:[* ]*(.*)", text)
    return found[1].strip() if found else ""


def requests_in(text: str) -> str:
    """The user's own words, which must pass on to the next handoff in turn."""
    found = re.search(r"^## Goal And Constraints\s*\n((?:>.*\n)+)", text, re.MULTILINE)
    return re.sub(r"^> ?", "", found[1], flags=re.MULTILINE).partition("\n")[2].strip() if found else ""


def _sections(narrative: str) -> dict[str, str]:
    found = dict.fromkeys(_NARRATED, "")
    current = _NARRATED[0]
    for line in narrative.split("\n"):
        if line.startswith("#") and line.strip("#*: ") in found:
            current = line.strip("#*: ")
        else:
            found[current] += re.sub(r"^#{1,2} ", "### ", line) + "\n"
    return {name: text.strip() for name, text in found.items()}


def _quoted(text: str) -> str:
    return "\n".join(f"> {line}" for line in text.split("\n")) if text else ""


def _one_line(text: str) -> str:
    return " ".join(text.split())[:100]
