"""Where code names the parts of a form."""

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from agent_profile.host.paths import fold
from agent_profile.host.text import text_of
from agent_profile.onec.editing.forms.body import EditableForm
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.semantic.symbols import Certainty, MetadataSymbol, Occurrence
from agent_profile.onec.syntax.bsl.lexer import Lines, comment_spans

_LEADS = {
    "Item": re.compile(r"(?:элементы|items)\s*\.\s*\Z"),
    "Command": re.compile(r"(?:команды|commands)\s*\.\s*\Z"),
    "Attribute": re.compile(r'(?:этотобъект|этаформа|thisobject|thisform)\s*\.\s*\Z|[^.\s"]\s*\Z'),
}
"""In the form's own module, what marks a name that the model cannot place as one of the form's."""


class OtherModules(NamedTuple):
    """Modules besides its own that may use a form, and the project that holds them."""

    workspace: Workspace
    paths: Sequence[Path]


def code_uses(
    body: EditableForm, kind: str, paths: Collection[str], others: OtherModules | None
) -> list[tuple[Path, int]]:
    """The modules and lines that name items, attributes or commands which the draft still has.

    ``paths`` are names, or for a column ``Таблица.Колонка``. The form's own module is always read.
    """
    names = {fold(path.rpartition(".")[2]) for path in paths}
    own, draft = body.form.module_path(), body.dump.draft
    texts = {path: text_of(draft.read(path)) for path in dict.fromkeys([own, *(others.paths if others else ())])}
    texts = {path: text for path, text in texts.items() if _holds(text, names)}
    if not texts:
        return []
    from agent_profile.onec.semantic.bsl.model import ModuleModel  # Slow to import, and few edits need it.

    workspace = body.dump.view(others.workspace if others else None)
    targets = {fold(f"{body.form.full_name}.{kind}.{path.replace('.', '.Column.')}") for path in paths}
    lead = None if any("." in path for path in paths) else _LEADS[kind]
    places = []
    for path, text in texts.items():
        model = ModuleModel(workspace, path, text, lambda source: _holds(source, names))
        uses = [found for found in model.occurrences if _is_one_of(found, targets)]
        if lead and path == own:
            unknown = (found for name in names for found in model.unknown_named(name))
            uses += [found for found in unknown if lead.search(fold(text[max(found.start - 40, 0) : found.start]))]
        places += [(path, line) for line in _lines_outside_comments(text, uses)]
    return sorted(set(places))


def _holds(text: str, names: set[str]) -> bool:
    folded = fold(text)
    return any(name in folded for name in names)


def _is_one_of(found: Occurrence, targets: set[str]) -> bool:
    is_sure = found.certainty is not Certainty.POSSIBLE
    return is_sure and isinstance(found.symbol, MetadataSymbol) and fold(found.symbol.full_name) in targets


def _lines_outside_comments(text: str, uses: list[Occurrence]) -> Iterator[int]:
    lines, comments = Lines(text), list(comment_spans(text)) if uses else []
    for found in uses:
        if not any(start <= found.start < end for start, end in comments):
            yield lines.line(found.start)
