"""What drawing a form needs to know beyond its items: captions and types from metadata, and details of looks."""

import re
from dataclasses import dataclass, field

from agent_profile.host.paths import fold
from agent_profile.onec.metadata import xmlfile
from agent_profile.onec.metadata.designer import read_multilingual
from agent_profile.onec.metadata.forms import FormAttribute, FormBody, FormItem
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.metadata.scope import Scope
from agent_profile.onec.metadata.xmlfile import every, first, local, text, text_of
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.forms.standard_commands import STANDARD_COMMANDS
from agent_profile.onec.schema.naming import synonym_for
from agent_profile.onec.schema.standard_attributes import RUSSIAN_NAMES
from agent_profile.onec.schema.types import TypeDescription

_FORMATTING = re.compile(r"<(?:/|b|i|u|s|(?:link|img|color|bgcolor|font|colorstyle|bgcolorstyle|fontsize)\b[^>]*)>")
_CAPTIONS = {"LineNumber": "N", "Parent": "Группа"}


@dataclass(frozen=True)
class Looks:
    """Of an item or a command. The read model leaves these out; a form from EDT has none."""

    hint: str = ""
    tooltip: str = ""
    choices: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    picture: str = ""
    representation: str = ""
    bold: bool = False
    hidden: bool = False


@dataclass(frozen=True)
class Data:
    caption: str = ""
    type: TypeDescription = field(default_factory=TypeDescription)
    described: MetaObject | None = None


class FormModel:
    """An adopted form is shown as it runs: its items get their data and commands back from ``original``."""

    def __init__(self, body: FormBody, scope: Scope, original: "FormModel | None" = None) -> None:
        self.body, self.scope, self.original = body, scope, original
        self.form_properties: dict[str, str] = {}
        self.looks: dict[str, Looks] = dict(original.looks) if original else {}
        inherited = original.attributes if original else {}
        self.attributes: dict[str, FormAttribute] = inherited | {fold(one.name): one for one in body.attributes}
        self.commands: dict[str, str] = dict(original.commands) if original else {}
        self.commands |= {fold(one.name): one.title or synonym_for(one.name) for one in body.commands}
        self.by_name: dict[str, FormItem] = {}
        self.items = tuple(map(self._completed, body.items))

    @property
    def main(self) -> Data:
        main = next((one for one in self.attributes.values() if one.main), None)
        return self.data(main.name) if main else Data()

    def read_looks(self, data: bytes) -> None:
        root = xmlfile.parse(data)
        self.form_properties = {local(part): text(part) for part in root if text(part)}
        self.looks[""] = _looks(root)
        for part in (one for one in root if local(one) not in ("BaseForm", "Attributes")):
            for element in (one for one in part.iter() if one.get("id") and one.get("name")):
                key = ("Form.Command." if local(element) == "Command" else "") + element.get("name", "")
                self.looks[key] = _looks(element)

    def is_added(self, item: FormItem) -> bool:
        return self.original is not None and item.name not in self.original.by_name

    def looks_of(self, name: str) -> Looks:
        return self.looks.get(name) or Looks()

    def caption(self, item: FormItem) -> str:
        if item.title:
            return _FORMATTING.sub("", item.title)
        if item.kind == "Button":
            return self._command_caption(item)
        return self.data(item.data_path).caption if item.data_path else ""

    def data(self, path: str) -> Data:
        words = re.sub(r"\[\d+]|^~", "", path).split(".")
        table = self.by_name.get(words[1]) if words[0] == "Items" and len(words) > 3 else None
        words = [*table.data_path.split("."), *words[3:]] if table else words
        root = attribute = self.attributes.get(fold(words[0]))
        found = self._of_attribute(attribute) if attribute else Data(synonym_for(words[0]))
        for depth, word in enumerate(words[1:], 1):
            added = root.extra_columns.get(".".join(words[:depth]), ()) if root else ()
            columns = (*(attribute.columns if attribute else ()), *added)
            attribute = next((one for one in columns if fold(one.name) == fold(word)), None)
            found = self._of_attribute(attribute) if attribute else self._of_field(found.described, word)
        return found

    def _completed(self, item: FormItem) -> FormItem:
        if theirs := self.original.by_name.get(item.name) if self.original else None:
            command = theirs.command if item.command in ("", "0") else item.command
            item = item._replace(data_path=theirs.data_path or item.data_path, command=command)
        self.by_name[item.name] = item._replace(children=tuple(map(self._completed, item.children)))
        return self.by_name[item.name]

    def _of_attribute(self, attribute: FormAttribute) -> Data:
        table = ".".join(attribute.main_table.split(".")[:2])
        described = self.scope.find(table) if table else self._target(attribute.type)
        return Data(attribute.title or synonym_for(attribute.name), attribute.type, described)

    def _of_field(self, owner: MetaObject | None, word: str) -> Data:
        word = word if owner and owner.child(word) else word.removeprefix("Total")
        if part := owner.child(word) if owner else None:
            description = self.scope.expand(part.type)
            inner = part if part.kind is kinds.TABULAR_SECTION else self._target(description)
            return Data(part.synonym or synonym_for(part.name), description, inner)
        standard = next((one for one in owner.standard_attributes if one.is_named(word)), None) if owner else None
        is_russian = owner is None or owner.container.script_variant != "English"
        name = RUSSIAN_NAMES.get(word, word) if is_russian else word
        caption = (_CAPTIONS.get(word) if is_russian else "") or synonym_for(name)
        return Data(caption, standard.type, self._target(standard.type)) if standard else Data(caption)

    def _target(self, description: TypeDescription) -> MetaObject | None:
        target = description.entries[0].target if len(description.entries) == 1 else None
        return self.scope.find(target) if target else None

    def _command_caption(self, button: FormItem) -> str:
        holder, _, name = button.command.rpartition(".")
        if holder == "Form.Command":
            return self.commands.get(fold(name), synonym_for(name))
        if holder.endswith("StandardCommand"):
            return synonym_for(STANDARD_COMMANDS.get(name, name))
        command = self.scope.find(button.command) if holder else None
        return (command.synonym or synonym_for(command.name)) if command else synonym_for(button.name)


def _looks(element: xmlfile.Element) -> Looks:
    def choice(entry: xmlfile.Element | None) -> str:
        value = text_of(entry, "Value").rpartition(".")[2]
        return read_multilingual(first(entry, "Presentation")) or (
            synonym_for(value) if value.isidentifier() else value
        )

    fonts = [one for name in ("Font", "TitleFont") if (one := first(element, name)) is not None]
    pictures = (first(element, name) for name in ("Picture", "HeaderPicture"))
    return Looks(
        read_multilingual(first(element, "InputHint")),
        read_multilingual(first(element, "ToolTip")),
        tuple(choice(first(entry, "Value")) for entry in every(first(element, "ChoiceList"), "Item")),
        tuple(map(text, every(first(element, "CommandSet"), "ExcludedCommand"))),
        next((text_of(one, "Ref") or "file" for one in pictures if one is not None), ""),
        text_of(element, "Representation"),
        any(font.get("bold") == "true" for font in fonts),
        text_of(first(element, "UserVisible"), "Common") == "false",
    )
