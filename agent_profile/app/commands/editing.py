"""Whether changes of metadata are shown before they are written."""

from agent_profile.app.command import command, pick
from agent_profile.app.options import one_of
from agent_profile.app.session import Session
from agent_profile.core.catalogue import Phrase, phrase
from agent_profile.core.dialogs import Option

_CHOICES = ("on", "auto", "off", "once")


@command("previewmode", phrase("editing.title_preview"), "modes", choices=_CHOICES, picker=True, while_busy=True)
async def previewmode(session: Session, typed: str) -> None:
    from agent_profile.project.editing.editor import Previews

    previews = session.project.shared(Previews)
    options = [Option(value, value, Phrase(f"editing.preview_{value}")) for value in _CHOICES]
    current = "once" if previews.once else previews.mode
    if chosen := await pick(session, typed, phrase("editing.title_preview"), options, current):
        value = one_of("/previewmode", chosen, _CHOICES)
        previews.once = value == "once"
        if not previews.once:
            session.project.configure({"METADATA_PREVIEW": value})
        session.notify(phrase("commands.set", name=value, meaning=Phrase(f"editing.preview_{value}")))
