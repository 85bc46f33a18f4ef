"""Where the XML of a dump names an item: by its full name, by a type of its own, or by a form's data path."""

import re
from collections.abc import Iterator

from agent_profile.onec.editing.items import Item
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.generated_types import generated_types
from agent_profile.onec.syntax.xml.tree import Element

_FREE_TEXT = ("content", "Comment")
_PATH_TAGS = ("DataPath", "Field", "table")


class Mentions:
    def __init__(self, item: Item) -> None:
        self.item = item
        names = [item.full_name]
        if item.parent is None:
            names.append(f"{item.kind.english}TabularSection.{item.name}")
            names.append(f"{item.kind.english}TabularSectionRow.{item.name}")
        names += generated_types(item.steps, item.dump.version).values()
        stems = "|".join(re.escape(name.removesuffix(item.name)) for name in names)
        # The group is the item's own name, so that it can be replaced.
        self._full = re.compile(rf"\s*(?:\w+:)?(?:{stems})({re.escape(item.name)})(?:\.[\w.]*)?\s*")
        sections = "".join(rf"{re.escape(name)}\." for _, name in item.steps[1:-1])
        self._bare = re.compile(rf"{sections}({re.escape(item.name)})(?:\.[\w.]*)?")

    def find(self, root: Element) -> Iterator[tuple[Element, str, re.Match[str]]]:
        """Each element that names the item, with the attribute that does (or "" for its text)."""
        holders = self._holders(root)
        data_path = self._data_path(root, holders)
        # A list's own order, filter and appearance name its fields without the list.
        in_lists = {
            one for holder in holders for part in holder.find_all("Settings/ListSettings") for one in part.walk()
        }
        for element in root.walk():
            values = element.attributes if element.local in _FREE_TEXT else {"": element.text, **element.attributes}
            for attribute, value in values.items():
                if self.item.name in value:
                    is_field = not attribute and (element.local == "field" or element.get("xsi:type") == "dcscor:Field")
                    is_path = is_field or (attribute or element.local).endswith(_PATH_TAGS)
                    pattern = self._bare if is_field and element in in_lists else data_path
                    in_path = pattern.fullmatch(value) if pattern and is_path else None
                    if found := self._full.fullmatch(value) or in_path:
                        yield element, attribute, found

    def _holders(self, root: Element) -> list[Element]:
        """The attributes of a form that hold the item's owner, or list its table."""
        item = self.item
        if root.local != "Form" or item.kind not in (*kinds.DATA_KINDS, kinds.TABULAR_SECTION, kinds.CONSTANT):
            return []
        own_types = set(generated_types(item.top.steps, item.dump.version).values())
        own_types |= {"ConstantsSet"} if item.kind is kinds.CONSTANT else set()
        holders = []
        for attribute in root.find_all("Attributes/Attribute"):
            holds = any(entry.text.rpartition(":")[2] in own_types for entry in attribute.find_all("Type/Type"))
            is_plain_list = attribute.value("Settings/ManualQuery") != "true"
            if holds or (is_plain_list and attribute.value("Settings/MainTable") == item.top.full_name):
                holders.append(attribute)
        return holders

    def _data_path(self, root: Element, holders: list[Element]) -> re.Pattern[str] | None:
        """``Объект.Товары.Цена``, from one of ``holders``."""
        if not holders:
            return None
        item, names = self.item, "|".join(re.escape(holder.get("name")) for holder in holders)
        table = f"(?:{names})" + "".join(rf"\.{re.escape(name)}" for _, name in item.steps[1:-1])
        shown_by = [one for one in root.walk() if one.local == "Table" and re.fullmatch(table, one.value("DataPath"))]
        starts = [rf"{table}(?:\[\d+])?", *(rf"Items\.{re.escape(one.get('name'))}\.CurrentData" for one in shown_by)]
        total = "(?:Total)?" if len(item.steps) > 2 else ""
        return re.compile(rf"~?(?:{'|'.join(starts)})\.{total}({re.escape(item.name)})(?:\.[\w.]*)?")
