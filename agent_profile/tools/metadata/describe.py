"""The ``meta`` tool and command."""

from typing import TYPE_CHECKING, Annotated

from agent_profile.core.catalogue import phrase
from agent_profile.core.effects import READS
from agent_profile.tools.capability import Result, capability
from agent_profile.tools.context import Context

if TYPE_CHECKING:
    from agent_profile.onec.metadata.objects import MetaObject
    from agent_profile.onec.metadata.workspace import Workspace


@capability(tool="meta", command="meta", title=phrase("meta.title"), effects=READS)
def meta(context: Context, name: Annotated[str, phrase("meta.name_help")] = "") -> Result:
    """Describe 1C metadata: attributes, types, forms, module paths, vendor lock. Use before writing code or
    queries, instead of reading XML."""
    from agent_profile.onec.metadata.summary import Summary
    from agent_profile.onec.metadata.summary_text import Lines
    from agent_profile.onec.schema import kinds

    workspace = context.project.workspace.snapshot()
    summary, text = Summary(workspace, context.say), Lines(context.language, brief=context.caller == "model")
    name = name.strip().removeprefix("@").strip("\"'«»").removesuffix(".")
    readable = True
    if not name:
        data = summary.of_project()
        lines = text.of_project(data)
    elif "*" in name or kinds.find(name) in kinds.TOP_KINDS:
        data = summary.of_matches(name)
        lines = text.of_matches(data)
    elif (found := _subject(context, workspace, name)).kind is kinds.CONFIGURATION:
        data = summary.of_container(found.container)
        lines = text.of_container(data)
    else:
        data = summary.of_object(found)
        lines, readable = text.of_object(data), found.record.readable
    data["warnings"] = summary.warnings()
    return Result("\n".join(lines + [f"! {warning}" for warning in data["warnings"]]), data, ok=readable)


def _subject(context: Context, workspace: "Workspace", name: str) -> "MetaObject":
    """By full name, by the path of one of its files, or by a short name that only one object has."""
    from agent_profile.onec.schema import kinds

    if kinds.find(name) is kinds.CONFIGURATION and workspace.containers:
        return workspace.containers[0].root
    if ("/" in name or "\\" in name) and (location := workspace.locate(context.path(name))):
        name = location.object.full_name
    elif "." in name and not workspace.find(name) and (module := workspace.find_module(name)):
        name = module.object.full_name
    return workspace.find_unique(name) or workspace.require(name)
