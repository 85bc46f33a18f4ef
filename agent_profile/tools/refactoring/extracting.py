"""``extract-method``: some lines of a method become a method of their own."""

import asyncio
from typing import Annotated

from agent_profile.core.catalogue import phrase
from agent_profile.core.effects import Effects
from agent_profile.core.errors import UserError
from agent_profile.core.messages import Json
from agent_profile.tools.capability import Result, capability
from agent_profile.tools.context import Context
from agent_profile.tools.refactoring.group import REFACTORING


def _effects(context: Context, arguments: Json) -> Effects:
    return Effects(reads=(context.path(arguments["path"]),), edits=True)


@capability(
    tool="extract_method",
    command="extract-method",
    title=phrase("extract.title"),
    group=REFACTORING,
    effects=_effects,
    consent="apply",
)
async def extract_method(
    context: Context,
    path: Annotated[str, phrase("extract.help_path")],
    first_line: Annotated[int, phrase("extract.help_first")],
    last_line: Annotated[int, phrase("extract.help_last")],
    name: Annotated[str, phrase("extract.help_name")],
) -> Result:
    """Move whole statements of a BSL method into a new method and call it there. Parameters, Знач, the result and
    the directive are worked out. A refusal names a range that would do."""
    from agent_profile.onec.editing.extracting import extraction

    module = context.path(path)
    extracted = await asyncio.to_thread(
        extraction.extract_method, context.project.workspace, module, first_line, last_line, name
    )
    if context.caller == "model" and context.read_files.is_stale(module, extracted.change.before):
        raise UserError(phrase("host.changed_since_read", path=context.shown(module)))
    await context.apply([extracted.change])
    place = f"{context.shown(module)}:{extracted.line}"
    outcome = "extract.drafted" if context.dry_run else "extract.written"
    return Result(
        context.t(outcome, place=place, signature=extracted.signature),
        {"files": [context.shown(module)], "applied": not context.dry_run},
    )
