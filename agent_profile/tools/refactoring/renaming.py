"""Renaming, as a command and a tool."""

from typing import TYPE_CHECKING, Annotated

from agent_profile.core.catalogue import Text, phrase
from agent_profile.core.effects import EDITS
from agent_profile.tools.capability import Result, capability
from agent_profile.tools.context import Context
from agent_profile.tools.editing.drafting import edit
from agent_profile.tools.refactoring.group import REFACTORING

if TYPE_CHECKING:
    from agent_profile.project.editing.editor import Editor


@capability(
    tool="rename", command="rename", title=phrase("rename.title"), group=REFACTORING, effects=EDITS, consent="apply"
)
async def rename(
    context: Context,
    name: Annotated[str, phrase("rename.help_name")],
    new_name: Annotated[str, phrase("rename.help_new_name")],
) -> Result:
    """Rename an object, attribute, tabular section, enum value, predefined item, form, template, command, form item or
    form attribute, method, parameter or variable everywhere: code, queries, forms, rights, strings, extensions. Never
    do it with edit or sed. A clash is refused. Read the uncertain places that it lists, and mend those that are uses.
    """

    def work(editor: "Editor") -> Text:
        from agent_profile.project.editing import renames

        renaming = renames.rename(editor, name, new_name, lambda *at: context.progress(phrase("rename.reading"), *at))
        return phrase("rename.subject", name=renaming.target.label, new=renaming.new_name, places=renaming.places)

    return await edit(context, work, risky=True)
