"""Where an object, a part of one or a container's root stands in the XML of a draft, so that it can be changed."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from agent_profile.host import paths
from agent_profile.host.paths import fold
from agent_profile.onec.metadata.layout import LAYOUTS
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.metadata.records import Listed
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.kinds import Kind, ModuleKind
from agent_profile.onec.syntax.xml.nodes import node
from agent_profile.onec.syntax.xml.tree import Element

if TYPE_CHECKING:
    from agent_profile.onec.editing.dump import Dump


class Item:
    """``entry`` is its element in the parent's ``ChildObjects``: the whole description, or only the name.

    ``parent`` is None for a top-level object. A file of its own is read only when ``element`` is asked for.
    Elements are for splicing. What the item says is read from ``model``, as everywhere else.
    """

    def __init__(self, dump: "Dump", parent: "Item | None", entry: Element) -> None:
        self.dump = dump
        self.parent = parent
        self.entry = entry
        self.kind: Kind = kinds.BY_TAG[entry.local]
        self.name = listed_name(entry)

    def __repr__(self) -> str:
        return f"<{self.full_name}>"

    @property
    def steps(self) -> tuple[tuple[Kind, str], ...]:
        return (*(self.parent.steps if self.parent else ()), (self.kind, self.name))

    @property
    def full_name(self) -> str:
        return ".".join(f"{kind.english}.{name}" for kind, name in self.steps)

    @property
    def russian_name(self) -> str:
        return kinds.to_russian(self.full_name)

    @property
    def top(self) -> "Item":
        return self.parent.top if self.parent else self

    @property
    def is_root(self) -> bool:
        return self.entry is self.dump.root.entry

    @cached_property
    def folder(self) -> Path:
        """Where its modules, forms and templates lie. It need not exist."""
        if self.is_root:
            return self.dump.folder
        return paths.child(paths.child((self.parent or self.dump.root).folder, self.kind.folder), self.name)

    @cached_property
    def path(self) -> Path:
        """The file that describes it."""
        return self.entry.file.path if self.entry.children else paths.child(self.folder.parent, f"{self.name}.xml")

    @property
    def element(self) -> Element:
        """The element that has the ``uuid``."""
        return self.entry if self.entry.children else self.dump.draft.xml(self.path).root.require(self.kind.english)

    @property
    def properties(self) -> Element:
        return self.element.require("Properties")

    @property
    def model(self) -> MetaObject:
        """The item as the draft has it at this moment, without the layers of other containers."""
        container = self.dump.container
        if self.is_root:
            return container.root
        parent = self.parent.model if self.parent else None
        described = parent.child(self.name, self.kind) if parent and self.entry.children else None
        described = described or MetaObject(container, parent, Listed(self.kind, self.name, 1), self.path)
        if not described.record.readable:
            self.element.require("Properties")  # The model only warns of a missing or broken file; this refuses.
        return described

    def text(self, name: str) -> str:
        return self.model.text(name)

    @property
    def uuid(self) -> str:
        return self.model.uuid

    @property
    def adopted(self) -> bool:
        return self.dump.is_extension and self.model.adopted

    @property
    def is_ours(self) -> bool:
        """Parts of our own objects need no prefix: no vendor update can bring a namesake."""
        dump = self.dump
        prefixed = any(fold(name).startswith(fold(dump.prefix)) for _, name in self.steps)
        return not self.adopted and (dump.is_extension or dump.is_external or prefixed)

    def children(self, kind: Kind | None = None) -> "list[Item]":
        parent = None if self.kind is kinds.CONFIGURATION else self
        return [Item(self.dump, parent, entry) for entry in self._entries(kind)]

    def child(self, name: str, kind: Kind | None = None) -> "Item | None":
        parent, wanted = None if self.kind is kinds.CONFIGURATION else self, fold(name)
        found = (entry for entry in self._entries(kind) if fold(listed_name(entry)) == wanted)
        return next((Item(self.dump, parent, entry) for entry in found), None)

    def walk(self) -> "Iterator[Item]":
        yield self
        for child in self.children():
            yield from child.walk()

    def content_path(self, *parts: str) -> Path:
        """A file under its ``Ext`` folder, such as ``Form.xml`` or ``Rights.xml``."""
        path = self.folder
        for part in ("Ext", *parts):
            path = paths.child(path, part)
        return path

    def module_path(self, module: ModuleKind | None = None) -> Path:
        """By default the kind's first module."""
        return self.content_path(*LAYOUTS["designer"].module(module or self.kind.modules[0])[1:])

    def mark_state(self, name: str, state: str = "Extended") -> None:
        """Record that an extension changes a module or a property of this adopted item."""
        if state == "Extended" and self.dump.version < (2, 19):
            return
        info = self.element.ensure("InternalInfo", ("InternalInfo", "Properties", "ChildObjects"))
        new = node("xr:PropertyState", node("xr:Property", name), node("xr:State", state))
        old = next((one for one in info.find_all("PropertyState") if one.value("Property") == name), None)
        if old:
            old.replace(new)
        else:
            info.append(new)

    def _entries(self, kind: Kind | None) -> list[Element]:
        holder = self.element.find("ChildObjects")
        tags = (kind.english,) if kind else kinds.BY_TAG
        return [entry for entry in holder.children if entry.local in tags] if holder else []


def listed_name(entry: Element) -> str:
    return entry.value("Properties/Name") if entry.children else entry.text.strip()
