"""Keeping the name of a query's column when the field that gave it that name is renamed."""

import re
from collections.abc import Iterator, Sequence

from agent_profile.host.paths import fold
from agent_profile.onec.editing.renaming.readings import Reading
from agent_profile.onec.editing.renaming.splicing import Edit, applied
from agent_profile.onec.semantic.query.recording import ColumnPlace, SelectedColumn
from agent_profile.onec.syntax.query.words import is_reserved

# Two spaces tell an alias that a renaming added from one that a person wrote, so renaming back can take it away.
_ADDED_ALIAS = re.compile(r"  (?P<more> *+)(?:КАК|AS) (?P<name>\w++)")
_PATH = re.compile(r"\w++(?:\.\w++)*+")


def alias_edits(reading: Reading, renamed: Sequence[Edit]) -> tuple[set[Edit], list[int]]:
    """The aliases to add or to take away, and where a column starts whose name changes all the same."""
    english = any(container.script_variant == "English" for container in reading.scope.containers[:1])
    edits: set[Edit] = set()
    unkept = []
    for column in reading.columns:
        path = _PATH.search(reading.text, column.start, column.end)
        inside = list(_inside(renamed, path.start(), path.end())) if path else []
        if not (path and inside) or column.place is ColumnPlace.UNION_PART or column.name == "*":
            continue
        old, new = path[0].split("."), applied(path[0], inside).split(".")
        if column.alias_at is None:
            edits.update(_marked_alias_edits(reading.text, column, old[-1], new[-1]))
        elif column.implicit and is_reserved(column.name) and old[-1] != new[-1]:
            unkept.append(column.start)  # No alias can have that name.
        elif column.implicit and fold(column.name) == fold(old[-1]) and old[-1] != new[-1]:
            edits.add(Edit(column.alias_at, column.alias_at, f"  {'AS' if english else 'КАК'} {old[-1]}"))
        elif column.implicit and not column.name.isidentifier() and (old[1:] or old) != (new[1:] or new):
            unkept.append(column.start)
    return edits, unkept


def _inside(edits: Sequence[Edit], start: int, end: int) -> Iterator[Edit]:
    return (Edit(edit.start - start, edit.end - start, edit.text) for edit in edits if start <= edit.start < end)


def _marked_alias_edits(text: str, column: SelectedColumn, old: str, new: str) -> Iterator[Edit]:
    """Takes an added alias away. A person's own that looks added gains a space, and loses it on the way back."""
    alias = _ADDED_ALIAS.match(text, column.end)
    is_plain = re.fullmatch(r"\(*+[\w.]++(?:\*|\(.*\))?+\)*+", text[column.start : column.end], re.DOTALL)
    is_function = "(" in text[column.start + 1 : column.end] and not column.tables
    if not alias or not is_plain or is_function or old == new:
        return
    if alias["name"] == old:
        yield Edit(alias.start(), alias.start(), " ")
    elif alias["name"] == new:
        yield Edit(alias.start(), alias.start() + 1 if alias["more"] else alias.end(), "")
