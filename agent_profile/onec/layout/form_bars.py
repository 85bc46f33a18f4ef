"""Command bars and buttons, with the standard commands that the platform adds by itself."""

from collections.abc import Callable, Iterator

from agent_profile.onec.layout.form_model import FormModel
from agent_profile.onec.layout.markup import Html, tag
from agent_profile.onec.metadata.forms import FormItem
from agent_profile.onec.schema.forms.standard_commands import STANDARD_COMMANDS
from agent_profile.onec.schema.naming import synonym_for

Framer = Callable[..., Html]

_GLYPHS = {
    "MoveUp": "↑",
    "MoveDown": "↓",
    "Refresh": "⟳",
    "Help": "?",
    "Copy": "❐",
    "Change": "✎",
    "Delete": "✕",
    "CheckAll": "☑",
    "UncheckAll": "☐",
    "Print": "⎙",
    "MoveLeft": "←",
    "MoveRight": "→",
    "SetDeletionMark": "✕",
}
_RARE = ("CustomizeForm", "Reread", "OutputList", "ListSettings", "ShowInList", "UndoPosting")
_ANY_PICTURE = "▣"


class Bars:
    """``framed`` wraps an item's content with its name, visibility and size."""

    def __init__(self, model: FormModel, framed: Framer) -> None:
        self.model, self.framed = model, framed

    def automatic(self, bar: FormItem | None, owner: FormItem | None) -> Html:
        """Of a table, or with no owner of the form."""
        is_filled = bar is None or bar.properties.get("Autofill") != "false"
        return self._row(bar, self._standard(owner) if is_filled else [], is_filled)

    def explicit(self, bar: FormItem) -> Html:
        standard = self._sourced(bar)
        return self.framed(bar, "wide", self._row(bar, standard, bool(standard)))

    def button(self, item: FormItem) -> Html:
        own, command = self.model.looks_of(item.name), self.model.looks_of(item.command)
        name = item.command.rpartition(".")[2]
        picture = (
            own.picture or command.picture or (name if "StandardCommand" in item.command and name in _GLYPHS else "")
        )
        glyph = _GLYPHS.get(picture.rpartition(".")[2], _ANY_PICTURE) if picture else ""
        shown = own.representation or command.representation
        is_in_bar = item.properties.get("Type", "").startswith("CommandBar")
        has_text = not glyph or (shown != "Picture" and (bool(shown) or not is_in_bar))
        caption = " ".join(filter(None, [glyph * (shown != "Text"), self.model.caption(item) * has_text]))
        is_link = item.properties.get("Type", "").endswith("Hyperlink")
        look = "link" if is_link else "button default" if item.properties.get("DefaultButton") == "true" else "button"
        return self.framed(item, look, caption)

    def _row(self, bar: FormItem | None, standard: list[Html], has_more: bool) -> Html:
        own = list(self._contents(bar)) if bar else []
        if not own and not standard:
            return Html()
        properties = bar.properties if bar else {}
        side = properties.get("HorizontalAlign") or properties.get("HorizontalLocation")
        more = tag("div", "button more", "Ещё ▾") if has_more or len(own) > 3 else ""
        return tag("div", "bar" + " right" * (side == "Right"), tag("div", "commands", *standard, *own), more)

    def _contents(self, holder: FormItem) -> Iterator[Html]:
        """Like the platform, it leaves out empty submenus and what is only under «Ещё»."""
        for item in holder.children:
            if item.kind == "Button" and not _is_under_more(item):
                yield self.button(item)
            elif item.kind == "ButtonGroup" and (inner := [*self._sourced(item), *self._contents(item)]):
                yield self.framed(item, "commands", *inner)
            elif item.kind == "Popup" and (inner := list(self._contents(item))):
                looks = self.model.looks_of(item.name)
                caption = (
                    _ANY_PICTURE if looks.picture and looks.representation == "Picture" else item.title or item.name
                )
                yield self.framed(item, "button popup", f"{caption} ▾", tag("div", "menu", *inner))
            elif item.kind == "SearchStringAddition":
                yield self.framed(item, "input search", "Поиск (Ctrl+F)")

    def _sourced(self, item: FormItem) -> list[Html]:
        source = item.properties.get("CommandSource", "")
        table = self.model.by_name.get(source.removeprefix("Item.")) if source.startswith("Item.") else None
        return self._standard(table) if source == "Form" or (table and table.kind == "Table") else []

    def _standard(self, table: FormItem | None) -> list[Html]:
        data = self.model.data(table.data_path) if table else self.model.main
        stem = data.type.entries[0].stem if data.type.entries else ""
        properties = table.properties if table else {}
        if stem == "DynamicList":
            is_choice = any(one.properties.get("ChoiceMode") == "true" for one in self.model.by_name.values())
            creates = data.described is not None and properties.get("ChangeRowSet") != "false"
            names = [*["Choose"] * is_choice, *["Create", "Copy"] * creates, "Find"]
        elif table:
            changes = [
                properties.get(name) != "false" and "ReadOnly" not in properties
                for name in ("ChangeRowSet", "ChangeRowOrder")
            ]
            names = ["Add"] * changes[0] + ["MoveUp", "MoveDown"] * changes[1]
        elif stem == "DocumentObject" and data.described and data.described.text("Posting") != "Deny":
            names = ["PostAndClose", "Write", "Post"]
        elif stem.endswith("ReportObject"):
            names = ["Generate"]
        else:
            is_stored = (
                stem.endswith(("Object", "RecordManager", "RecordSet", "ConstantsSet")) and "Processor" not in stem
            )
            names = ["WriteAndClose", "Write"] * is_stored
        excluded = self.model.looks_of(table.name if table else "").excluded
        placed = {one.command.rpartition(".StandardCommand.")[2] for one in self.model.by_name.values() if not table}
        return [_standard_button(name) for name in names if name not in excluded and name not in placed]


def _is_under_more(button: FormItem) -> bool:
    is_rare = button.command.rpartition(".StandardCommand.")[2] in _RARE
    return button.properties.get("LocationInCommandBar", "InAdditionalSubmenu" * is_rare) == "InAdditionalSubmenu"


def _standard_button(name: str) -> Html:
    if name == "Find":
        return tag("div", "input search", "Поиск (Ctrl+F)")
    is_default = name.endswith("AndClose") or name in ("Choose", "Generate")
    caption = _GLYPHS.get(name) or synonym_for(STANDARD_COMMANDS[name])
    return tag("div", "button" + " default" * is_default, caption)
