"""Removing and renaming metadata without leaving a dangling reference."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.paths import relative
from agent_profile.onec.editing import constraints, handlers
from agent_profile.onec.editing.dump import Dump
from agent_profile.onec.editing.items import Item
from agent_profile.onec.editing.mentions import Mentions
from agent_profile.onec.editing.predefined import delete_predefined
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.naming import metadata_name
from agent_profile.onec.syntax.xml.tree import Element

_PLACES_SHOWN = 15


@dataclass(frozen=True)
class Referrers:
    """``files`` are XML files that may name the item. ``code`` are lines of modules and queries that surely do."""

    files: Iterable[Path] = ()
    code: Sequence[tuple[Path, int]] = ()
    shown_from: Path | None = None


def remove(dump: Dump, item: Item, referrers: Referrers) -> None:
    """Rights, subsystem membership, command interfaces and the owner's default forms go with it, as in Designer.

    Any other reference refuses the removal.
    """
    _require_own_part(item)
    obstacles = [place for place in referrers.code if not place[0].is_relative_to(item.folder)]
    traces: list[Element] = []
    for root in _files(dump, item, referrers):
        if root.file.path.is_relative_to(item.folder):
            continue
        found = [element for element, _, _ in Mentions(item).find(root) if item.element not in _ancestry(element)]
        traces += filter(None, (_trace(item, element) for element in found))
        obstacles += [(root.file.path, element.line) for element in found if _trace(item, element) is None]
    _refuse(item.russian_name, obstacles, referrers.shown_from or dump.folder)
    for trace in dict.fromkeys(traces):
        _erase(trace)
    handlers.remove_handlers(item)
    dump.delete(item)


def remove_predefined(dump: Dump, catalog: Item, entry: Element, referrers: Referrers) -> None:
    full_name = f"{catalog.full_name}.{entry.value('Name')}"
    spellings = (full_name, kinds.to_russian(full_name))
    elements = (element for root in _files(dump, catalog, referrers) for element in root.walk())
    places = [(element.file.path, element.line) for element in elements if element.text in spellings]
    _refuse(spellings[1], [*referrers.code, *places], referrers.shown_from or dump.folder)
    delete_predefined(catalog, entry)


def rename(dump: Dump, item: Item, name: str, referrers: Referrers) -> Item:
    """Keeps every UUID, and so the data. References in XML follow; references in code refuse the renaming."""
    name = metadata_name(name)
    if name == item.name:
        return item
    _require_own_part(item)
    if item.adopted:
        raise UserError(phrase("editing.adopted_property", name=item.russian_name, property="Name"))
    address = f"{item.full_name.removesuffix(item.name)}{name}"
    if (other := dump.lookup(address)) and other.entry is not item.entry:
        raise UserError(phrase("editing.name_taken", name=name, other=other.russian_name))
    if other:  # Only the letter case differs, and on Windows the old and the new files would be the same ones.
        raise UserError(phrase("editing.only_case", name=item.russian_name))
    if item.parent:
        constraints.require_free_name(item.parent, item.kind, name)
    _refuse(item.russian_name, referrers.code, referrers.shown_from or dump.folder)
    for root in _files(dump, item, referrers):
        for element, attribute, found in list(Mentions(item).find(root)):
            value = found.string[: found.start(1)] + name + found.string[found.end(1) :]
            if attribute:
                element.set_attribute(attribute, value)
            else:
                element.set_text(value)
    renamed = dump.rename(item, name)
    constraints.check(renamed)
    return renamed


def _require_own_part(item: Item) -> None:
    if item.is_root or item.kind is kinds.LANGUAGE:
        raise UserError(phrase("editing.cannot_remove", name=item.russian_name))


def _files(dump: Dump, item: Item, referrers: Referrers) -> list[Element]:
    """The roots of the files that hold the item's name at all. Its owner's files and the root are always looked at."""
    paths = {*referrers.files, dump.root.path, item.top.path, *dump.draft.files_under(item.top.folder)}
    name = item.name.encode()
    suspects = [path for path in sorted(paths) if path.suffix.lower() == ".xml" and path.name != "ConfigDumpInfo.xml"]
    return [dump.draft.xml(path).root for path in suspects if name in (dump.draft.read(path) or b"")]


def _ancestry(element: Element) -> list[Element]:
    """From the file's root down to the element."""
    return [*(_ancestry(element.parent) if element.parent else ()), element]


def _trace(item: Item, element: Element) -> Element | None:
    """What to erase for this mention, if it is mere bookkeeping."""
    chain = _ancestry(element)
    tags = [one.local for one in chain]
    if tags == ["Rights", "object", "name"]:
        return chain[1]
    if tags[1:] == ["Subsystem", "Properties", "Content", "Item"]:
        return element
    if tags[0] == "CommandInterface" and len(chain) > 2:
        return chain[-1] if tags[-1] == "Value" else chain[2]
    is_slot = item.kind in (kinds.FORM, kinds.TEMPLATE) and len(chain) == 4
    return element if is_slot and item.parent and chain[1] is item.parent.element else None


def _erase(trace: Element) -> None:
    holder = trace.parent
    if holder is None or holder.local == "Properties":
        trace.set_text("")
    elif trace in holder.children:
        trace.remove()
        if not holder.children and holder.parent and holder.parent.local == "CommandInterface":
            holder.remove()


def _refuse(name: str, places: Sequence[tuple[Path, int]], shown_from: Path) -> None:
    if places:
        shown = [f"{relative(path, shown_from)}:{line}" for path, line in sorted({*places})]
        listed = "\n".join(shown[:_PLACES_SHOWN] + ["…"] * (len(shown) > _PLACES_SHOWN))
        raise UserError(phrase("editing.still_used", name=name, count=len(shown), places=listed))
