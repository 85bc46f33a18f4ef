"""What in a project stands in the way of removing or renaming a piece of metadata."""

import os
from collections.abc import Iterator
from pathlib import Path

from agent_profile.core.catalogue import phrase
from agent_profile.host.paths import fold
from agent_profile.host.text import read_bytes
from agent_profile.onec.editing.items import Item
from agent_profile.onec.editing.removal import Referrers
from agent_profile.onec.metadata.containers import Container
from agent_profile.onec.metadata.discovery import ROOT_ENTRIES
from agent_profile.project import indexing
from agent_profile.project.editing.editor import Editor

_DOUBTS_SHOWN = 10


def referrers(editor: Editor, item: Item, predefined: str = "") -> Referrers:
    """The index knows code and queries. XML is searched in full: any property of a form may hold a reference.

    With ``predefined``, the question is about the item's predefined value of that name.
    """
    root, workspace = editor.project.root, editor.workspace
    home = next(one for one in workspace.containers if one.descriptor == item.dump.root.path)
    if item.adopted:
        # The original stays, so code is unharmed; only this extension's XML needs the adopted copy.
        return Referrers(list(_files_naming(home, item)), (), root, workspace)
    dependents = [one for one in workspace.containers if home.kind == "main" and workspace.base_of(one) == home]
    files = {path for container in {home, *dependents} for path in _files_naming(container, item)}
    merged = workspace.scope(home).find(item.full_name)
    certain = [(layer.path, layer.line) for layer in merged.adoptions] if merged and not predefined else []
    usages = indexing.fresh(editor.project).references(f"{item.full_name}.{predefined}".rstrip("."))
    in_code = [one for one in usages if one.path.lower().endswith(".bsl") or one.how == "query"]
    certain += [(root / one.path, one.line) for one in in_code if not one.probable]
    if doubts := [f"{one.path}:{one.line}" for one in in_code if one.probable]:
        editor.draft.notes.append(phrase("editing.probable_uses", places=", ".join(doubts[:_DOUBTS_SHOWN])))
    files.update(root / one.path for one in usages)
    return Referrers(files, certain, root, workspace)


def _files_naming(container: Container, item: Item) -> Iterator[Path]:
    names = {item.name.encode(), item.top.name.encode()}
    for folder, subfolders, files in os.walk(container.path):
        if folder == str(container.path) and not container.is_external:
            subfolders[:] = [name for name in subfolders if fold(name) in ROOT_ENTRIES]
            files[:] = [name for name in files if fold(name) in ROOT_ENTRIES]
        # The bodies of templates are most of a dump's bytes, and the index reads the schemas among them.
        for path in (Path(folder, name) for name in files if name.endswith(".xml") and name != "Template.xml"):
            if all(name in data for data in [read_bytes(path)] for name in names):
                yield path
    yield container.descriptor
