"""``@file``, ``@Справочник.Товары`` and a platform error in a request: what they name goes to the model with it."""

import asyncio
import os
import re
from dataclasses import replace
from typing import TYPE_CHECKING

from agent_profile.core.errors import UserError
from agent_profile.core.messages import Image, ToolCall, text_of

if TYPE_CHECKING:
    from agent_profile.app.session import Session

_MENTION = re.compile(r'(?<!\S)@(?:"([^"\n]+)"|(\S+))')
_MOST = 10
_MOST_PLACES = 3


async def attachments(session: "Session", request: str) -> tuple[str, list[Image]]:
    names = [quoted or bare.rstrip(".,;:!?)»") for quoted, bare in _MENTION.findall(request)]
    # The user named these, but so can piped text or a template: what lies outside the project still asks.
    keeper = session.keeper.adjusted(lambda policy: replace(policy, approval="off"))
    tools = replace(session.tools, only=None, context=lambda: replace(session.context("model"), keeper=keeper))
    texts: list[str] = []
    images: list[Image] = []
    for name in list(dict.fromkeys(names))[:_MOST]:
        if call := await asyncio.to_thread(_call_for, session, name):
            result = await tools.run(call, "")
            if refusal := result.details.get("refusal"):
                session.warn(f"@{name}: {refusal}")
            texts.append(f"@{name}:\n{text_of(result)}")
            images += [block for block in result.content if isinstance(block, Image)]
    for mark, place in await asyncio.to_thread(_places, session, request) if ")}" in request else ():
        result = await tools.run(ToolCall("mention", "read", {"path": place}), "")
        texts.append(f"{mark} in today's sources, which may differ from the base:\n{text_of(result)}")
    return "\n\n".join(texts), images


def _places(session: "Session", request: str) -> list[tuple[str, str]]:
    """The top of a pasted call stack."""
    from agent_profile.onec.eventlog.places import Places

    found = [place for place in Places(session.project.workspace).named_in(request) if place.path]
    return [(f"{{{one.module}({one.line})}}", f"{one.path}:{one.line}") for one in found[:_MOST_PLACES]]


def _call_for(session: "Session", name: str) -> ToolCall | None:
    try:
        path = session.context("model").path(name)
        if name and os.path.exists(path):
            return ToolCall("mention", "ls" if path.is_dir() else "read", {"path": name})
        return ToolCall("mention", "meta", {"name": name}) if session.project.workspace.find(name) else None
    except UserError:
        return None
