"""The detector behind the humanizer-ru skill."""

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.text import text_of
from agent_profile.project import prose
from agent_profile.tools.capability import Group, Result, capability
from agent_profile.tools.context import Context
from agent_profile.tools.files.reading import load, reads_path


@capability(
    tool="prose_check",
    command="prose",
    title=phrase("prose.title"),
    section="project",
    group=Group("prose", "filler in Russian text"),
    effects=reads_path,
)
def prose_check(context: Context, path: str = "", *, text: str = "") -> Result:
    """Find filler, officialese and hype in Russian prose (a file or a text), and get the project's voice profile."""
    if bool(path) == bool(text):
        raise UserError(phrase("prose.what"))
    profile = prose.voice(context.project.root)
    found = prose.marks(text or text_of(load(context, context.path(path))), profile)
    lines = [f"{mark.line}: {context.t(f'prose.{mark.kind}')}: {mark.text}" for mark in found] or [
        context.t("prose.clean")
    ]
    if profile and context.caller == "model":
        lines.append(f"The author's voice:\n{profile}")
    return Result("\n".join(lines), found, ok=not found or context.caller == "model")
