"""What drawing a form needs to know beyond its items: captions and types from metadata, and details of looks."""

import re
from dataclasses import dataclass, field

from agent_profile.host.paths import fold
from agent_profile.onec.metadata import xmlfile
from agent_profile.onec.metadata.data_paths import DataPaths
from agent_profile.onec.metadata.designer import read_multilingual
from agent_profile.onec.metadata.forms import FormAttribute, FormBody, FormItem
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.metadata.scope import Scope
from agent_profile.onec.metadata.xmlfile import every, first, local, text, text_of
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
        self._paths = DataPaths.of(scope, body, *([original.body] if original else ()))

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
        last = self._paths.resolve(path)[-1]
        if last.attribute:
            return Data(last.attribute.title or synonym_for(last.attribute.name), last.type, last.holder)
        if last.part:
            caption = last.part.synonym or synonym_for(last.part.name)
            return Data(caption, self.scope.expand(last.type), last.holder)
        word = last.place[-1].removeprefix("Total")
        if last.owner is None or last.owner.container.script_variant != "English":
            word = _CAPTIONS.get(word) or RUSSIAN_NAMES.get(word, word)
        return Data(synonym_for(word), last.type, last.holder)

    def _completed(self, item: FormItem) -> FormItem:
        if theirs := self.original.by_name.get(item.name) if self.original else None:
            command = theirs.command if item.command in ("", "0") else item.command
            item = item._replace(data_path=theirs.data_path or item.data_path, command=command)
        self.by_name[item.name] = item._replace(children=tuple(map(self._completed, item.children)))
        return self.by_name[item.name]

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
