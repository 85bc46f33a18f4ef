"""``reglog``: the newest records of the event log."""

import asyncio
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from agent_profile.core.catalogue import phrase
from agent_profile.core.effects import READS, Effects
from agent_profile.core.errors import UserError
from agent_profile.core.messages import Json
from agent_profile.host.paths import child
from agent_profile.tools.capability import Group, Result, capability
from agent_profile.tools.context import Context

if TYPE_CHECKING:
    from agent_profile.onec.eventlog.records import Page, Selection

EVENT_LOG = Group("eventlog", "журнал регистрации")
MOST_RECORDS = 100_000

_USUAL_LIMIT = 32
_TOOLKIT_PORT = 6003
_LIVE_PERIOD = timedelta(days=7)  # Without a start the platform reads its whole log, and users wait for it.


def _effects(context: Context, arguments: Json) -> Effects:
    if arguments["path"]:
        return Effects(reads=(context.path(arguments["path"]),))
    folder = None if arguments["live"] or context.project.trusted else _own_folder(context)
    return Effects(reads=(folder.resolve(),)) if folder else READS


@capability(
    tool="reglog",
    command="reglog",
    title=phrase("eventlog.title"),
    section="delivery",
    group=EVENT_LOG,
    effects=_effects,
)
async def reglog(
    context: Context,
    filters: Annotated[str, phrase("eventlog.help_filters")] = "",
    *,
    level: Annotated[str, phrase("eventlog.help_level")] = "",
    since: Annotated[str, phrase("eventlog.help_since")] = "",
    until: Annotated[str, phrase("eventlog.help_until")] = "",
    event: Annotated[str, phrase("eventlog.help_event")] = "",
    user: Annotated[str, phrase("eventlog.help_user")] = "",
    text: Annotated[str, phrase("eventlog.help_text")] = "",
    limit: Annotated[int | None, phrase("eventlog.help_limit")] = None,
    path: Annotated[str, phrase("eventlog.help_path")] = "",
    live: Annotated[bool, phrase("eventlog.help_live")] = False,
) -> Result:
    """Newest records of the infobase's event log, with the source lines that errors name. Default: last 32 errors."""
    from agent_profile.onec.eventlog.files import read_log
    from agent_profile.onec.eventlog.records import Selection
    from agent_profile.onec.eventlog.wording import parse_levels, parse_time, sorted_words
    from agent_profile.tools.eventlog.report import report

    words, now = sorted_words(filters), datetime.now().replace(microsecond=0)
    since = since or words.get("since", "")
    # Scripts rely on a command's list being complete; in a session the latest errors are what is wanted.
    is_command = context.caller == "cli"
    complete = is_command and limit is None and "limit" not in words
    count = int(words.get("limit", MOST_RECORDS if complete else _USUAL_LIMIT)) if limit is None else limit
    if not 1 <= count <= MOST_RECORDS:
        raise UserError(phrase("eventlog.bad_limit", most=MOST_RECORDS))
    selection = Selection(
        parse_levels(level or words.get("level", "all" if is_command else "error")),
        parse_time(since, now) if since else datetime.min,
        parse_time(until, now, end_of_day=True) if until else datetime.max,
        event.strip(),
        user.strip(),
        text,
    )
    if selection.since > selection.until:
        raise UserError(phrase("eventlog.empty_period"))
    if path and live:
        raise UserError(phrase("eventlog.two_sources"))
    folder = context.path(path) if path else None if live else _own_folder(context)
    if folder:
        label, source = phrase("eventlog.reading"), context.shown(folder)
        page = await asyncio.to_thread(
            read_log, folder, selection, count, lambda done, total: context.progress(label, done, total)
        )
        if complete and page.more:
            raise UserError(phrase("eventlog.too_many", most=MOST_RECORDS))
    else:
        if not since:
            selection = replace(
                selection, since=max(min(selection.until, now), datetime.min + _LIVE_PERIOD) - _LIVE_PERIOD
            )
        source, page = await _read_live(context, selection, count)
    return await asyncio.to_thread(report, context, source, selection, page)


def _own_folder(context: Context) -> Path | None:
    from agent_profile.project.delivery.settings import infobase

    env = context.project.env
    if named := env.location("EVENT_LOG_PATH"):
        return named
    base = infobase(context.project) if env.get("INFOBASE_PATH") else None
    folder = child(Path(base.location), "1Cv8Log") if base and base.kind == "file" else None
    return folder if folder and folder.is_dir() else None


async def _read_live(context: Context, selection: "Selection", count: int) -> tuple[str, "Page"]:
    from agent_profile.onec.eventlog.toolkit import read_live

    env = context.project.env
    port = env.number("MCP_TOOLKIT_PORT", _TOOLKIT_PORT)
    if not 0 < port < 2**16:
        raise UserError(phrase("project.bad_value", key="MCP_TOOLKIT_PORT", value=port, allowed="1…65535"))
    context.progress(phrase("eventlog.reading"))
    return f"1C MCP Toolkit 127.0.0.1:{port}", await read_live(port, selection, count, env.get("MCP_TOOLKIT_TOKEN"))
