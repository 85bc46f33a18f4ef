"""What the infobase capabilities share: their group, their effects and the shape of their results."""

from typing import TYPE_CHECKING, Annotated

from agent_profile.core.catalogue import phrase, t
from agent_profile.core.effects import Effects
from agent_profile.core.messages import Json
from agent_profile.tools.capability import Group, Result
from agent_profile.tools.context import Context

if TYPE_CHECKING:
    from agent_profile.project.delivery.steps import Report, Request

INFOBASE = Group("infobase", "dump, deploy, test, release, хранилище")

Target = Annotated[str, phrase("delivery.help_target")]
Extension = Annotated[str, phrase("delivery.help_extension")]
EndSessions = Annotated[bool, phrase("delivery.help_end_sessions")]


def changing_base(context: Context, given: Json, doing: str = "", *, replaces: bool = True) -> Effects:
    """The person who is asked sees the base, what may be replaced in it, and whatever goes beyond a plain load."""
    from agent_profile.project.delivery import settings, targets
    from agent_profile.project.delivery.base_state import copies_folder, state_path

    project = context.project
    lines = [settings.describe_target(project, dry=context.dry_run), doing]
    if given.get("end_sessions"):
        lines.append(t("delivery.will_end_sessions"))
    if replaces:
        base = settings.infobase(project, dry=context.dry_run)
        chosen = targets.chosen(project, given["target"]) if "target" in given else []
        if unknown := [it.name for it in chosen if not state_path(base, targets.extension_of(it)).exists()]:
            lines.append(t("delivery.will_replace_unknown", names=", ".join(unknown)))
        lines.append(t("delivery.will_keep_copy", folder=copies_folder(base)))
    return Effects(infobase="\n".join(filter(None, lines)))


def dumping_base(context: Context, _: Json) -> Effects:
    from agent_profile.project.delivery import settings

    return Effects(
        outside=t("delivery.will_dump", target=settings.describe_target(context.project, dry=context.dry_run))
    )


def request_of(context: Context, *, end_sessions: bool = False) -> "Request":
    from agent_profile.project.delivery.steps import Request

    async def permit(question: str) -> None:
        await context.permit(Effects(infobase=question))

    return Request(dry=context.dry_run, end_sessions=end_sessions, progress=context.progress, permit=permit)


def result_of(context: Context, report: "Report") -> Result:
    from agent_profile.project.delivery.report_text import render

    root = context.project.root
    text = render(report, root, context.language)
    return Result(text, report.as_data(root), ok=report.ok, keep="end", quotes_base=report.quotes_base)
