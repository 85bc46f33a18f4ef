"""The system prompt and the tool list that a session began with, kept in its log.

Providers bind their cache, and some a model's reasoning, to both. So what changes later is told in notes.
"""

import hashlib
from dataclasses import dataclass
from typing import TYPE_CHECKING

from agent_profile import __version__
from agent_profile.core.messages import Json
from agent_profile.core.model import ToolSpec
from agent_profile.core.toolbox import GATEWAY
from agent_profile.host import secrets

if TYPE_CHECKING:
    from agent_profile.app.session import Session

_RECORD = "pi-1c-preamble"
# Who the model is and where it works: a note is too weak a way to change these.
_FOUNDING_SECTIONS = ("kernel", "environment", "appended")


@dataclass(frozen=True)
class Preamble:
    system: str
    tools: list[ToolSpec]
    notes: dict[str, str]


def pinned_preamble(session: "Session") -> Preamble:
    """It begins anew only with its terms, such as the flags or trust, or after a compaction, which ends the cache."""
    from agent_profile.tools.toolbox import description_of

    log, sections, current = session.log, session.system_sections, session.tools.current_specs()
    terms = _terms(session, current)
    if log.latest(_RECORD).get("terms") != terms:
        log.record(_RECORD, {"terms": terms, "system": sections, "tools": [vars(spec) for spec in current]})
    record = log.latest(_RECORD)
    # A secret may have become known since.
    pinned = {name: secrets.mask(text) for name, text in record["system"].items()}
    tools = [ToolSpec(spec["name"], spec["description"], spec["parameters"]) for spec in record["tools"]]
    changed = [
        f"The system prompt's {name} are out of date. They now read, in full:\n{sections.get(name, '(none)')}"
        for name in {**pinned, **sections}
        if pinned.get(name) != sections.get(name)
    ]
    announced = [spec for spec in session.tools.described() if spec.name in session.tools.announced]
    added = [description_of(spec) for spec in (*current, *announced) if spec not in tools]
    heading = f"New or changed tools. Call those that are not in your list through {GATEWAY}."
    notes = {"prompt update": "\n\n".join(changed), "tools": "\n".join([heading, *added]) if added else ""}
    return Preamble("\n\n".join(pinned.values()), tools, notes)


def _terms(session: "Session", tools: list[ToolSpec]) -> Json:
    names = [spec.name for spec in tools]
    founding = [session.system_sections.get(name) for name in _FOUNDING_SECTIONS]
    # With no gateway, the list is the only way to a tool.
    chosen = sorted(session.options.tools or ()) if GATEWAY in names else names
    digest = hashlib.sha256(repr((__version__, founding, chosen)).encode(errors="replace")).hexdigest()[:16]
    return {"digest": digest, "trusted": session.project.trusted, "compactedAt": session.log.compacted_at}
