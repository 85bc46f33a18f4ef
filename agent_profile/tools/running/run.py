"""``run``: server-side BSL on the offline engine."""

from pathlib import Path
from typing import Annotated

from agent_profile.core.catalogue import phrase
from agent_profile.core.effects import Effects
from agent_profile.core.errors import UserError
from agent_profile.core.messages import Json
from agent_profile.host.text import decoded, read_bytes, unix_lines
from agent_profile.project.running.supervising import (
    DEFAULT_SECONDS,
    MAX_SECONDS,
    MEMORY_MEGABYTES,
    Verdict,
    run_offline,
)
from agent_profile.tools.capability import Group, Result, capability
from agent_profile.tools.context import Context

RUNNING = Group("running", "run BSL offline")

_SHOWN_CALLERS = 10


def _reads_file(context: Context, arguments: Json) -> Effects:
    return Effects(reads=(context.path(arguments["file"]),) if arguments.get("file") else ())


@capability(tool="run", command="run", title=phrase("running.title"), group=RUNNING, effects=_reads_file)
def run(
    context: Context,
    file: Annotated[str, phrase("running.help_file")] = "",
    *,
    code: Annotated[str, phrase("running.help_code")] = "",
    timeout: Annotated[int, phrase("running.help_timeout")] = DEFAULT_SECONDS,
) -> Result:
    """Run server-side BSL offline (execute code without 1C): methods, then statements. Print with Сообщить.

    The project's modules run on an empty scratch base: objects can be written and posted. It changes nothing.
    What the engine lacks, queries among it, answers `unsupported`.
    """
    if bool(file) == bool(code.strip()):
        raise UserError(phrase("running.file_or_code"))
    if not 1 <= timeout <= MAX_SECONDS:
        raise UserError(phrase("running.bad_timeout", most=MAX_SECONDS))
    path = context.path(file) if file else None
    verdict = run_offline(
        context.project,
        _module_text(path) if path else unix_lines(code.removeprefix("\ufeff")),
        path,
        seconds=timeout,
        language=context.language,
        on_wait=context.stop_if_abandoned,
    )
    lines = [*verdict.messages, *_report(context, verdict, timeout)]
    return Result("\n".join(lines), _data(context, verdict), ok=verdict.status == "done", keep="end")


def _module_text(path: Path) -> str:
    content = decoded(read_bytes(path))
    if content is None:
        raise UserError(phrase("host.not_text", path=path.name))
    if content.is_garbled:
        raise UserError(
            phrase("host.damaged_text", path=path.name, line=content.damaged_line, encoding=content.encoding)
        )
    return unix_lines(content.text)


def _report(context: Context, verdict: Verdict, seconds: int) -> list[str]:
    """The verdict is the last line."""
    lines = [context.t("running.assumed", choices="; ".join(verdict.assumed))] if verdict.assumed else []
    for place in verdict.stack[:_SHOWN_CALLERS]:
        where = f"{context.shown(place.path)}:{place.line}" if place.path else str(place)
        lines.append(f"{where}: {place.source_line.strip()[:200]}")
    text = verdict.text
    if verdict.status == "limit":
        text = context.t(f"running.limit_{text}", seconds=seconds, megabytes=MEMORY_MEGABYTES)
    if verdict.stack:
        text = f"{verdict.stack[0]}: {text}"
    return [*lines, context.t(f"running.{verdict.status}", text=" ".join(text.splitlines()))]


def _data(context: Context, verdict: Verdict) -> Json:
    stack = [
        {"module": place.module, "path": context.shown(place.path) if place.path else "", "line": place.line}
        for place in verdict.stack
    ]
    first = stack[0] if stack else {"path": "", "line": 0}
    error = {"text": verdict.text, "path": first["path"], "line": first["line"], "stack": stack}
    return {
        "status": verdict.status,
        "engine": "offline",
        "messages": verdict.messages,
        "error": None if verdict.status == "done" else error,
        "unsupported": verdict.text if verdict.status == "unsupported" else None,
        "assumed": verdict.assumed,
    }
