"""An ``&ИзменениеИКонтроль`` method must repeat the vendor's lines exactly, so it changes as they do."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from agent_profile.host.paths import fold
from agent_profile.host.text import text_of
from agent_profile.onec.editing.renaming.splicing import Edit
from agent_profile.onec.editing.renaming.targets import twin_modules
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.semantic.extensions import controlled
from agent_profile.onec.semantic.symbols import VariableSymbol
from agent_profile.onec.syntax.bsl.lexer import Lines
from agent_profile.onec.syntax.bsl.outline import Method, find_methods, outline


def _copied_method(method: Method) -> str:
    return fold(method.interceptor.target) if method.interceptor and method.interceptor.kind == "change" else ""


def same_variables(workspace: Workspace, variable: VariableSymbol) -> Iterator[VariableSymbol]:
    """A method's variable in the controlled copies of that method, or in the original of a copy."""
    twins = twin_modules(workspace, variable.module)
    own = find_methods(outline(text_of(workspace.files.read(variable.module))), variable.method or "") if twins else []
    original = next(filter(None, map(_copied_method, own)), variable.method)
    for path in twins:
        for method in outline(text_of(workspace.files.read(path))):
            if original in (_copied_method(method), fold(method.name)):
                yield VariableSymbol(path, fold(method.name), variable.key, variable.name)


def mirror(workspace: Workspace, edits: dict[Path, set[Edit]]) -> set[tuple[Path, int]]:
    """Gives the vendor's lines in each copy the edits of the original, whose types may be better known.

    Returns those lines: whatever is in doubt there is in doubt in the original.
    """
    mirrored: set[tuple[Path, int]] = set()
    for path in [path for path in edits if path.suffix.lower() == ".bsl"] if workspace.extensions else ():
        for twin in twin_modules(workspace, path):
            copy_text = text_of(workspace.files.read(twin))
            copies = [method for method in outline(copy_text) if _copied_method(method)]
            text, numbers = text_of(workspace.files.read(path)) if copies else "", Lines(copy_text)
            for copy in copies:
                originals = find_methods(outline(text), _copied_method(copy))
                lines = _same_lines(text, controlled.counterpart(copy, originals), copy_text, copy) if originals else []
                if changed := _with_edits_of(lines, edits[path], edits.get(twin, set())):
                    edits[twin] = changed
                mirrored.update((twin, numbers.line(place)) for _, place, _ in lines)
    return mirrored


def _same_lines(text: str, original: Method, copy_text: str, copy: Method) -> list[tuple[int, int, int]]:
    """The start of each line in the original and in the copy, and its length. Empty if the copy is out of date."""
    ours, theirs = controlled.body_lines(copy_text, copy), controlled.body_lines(text, original)
    try:
        read = controlled.read_copy(ours)
    except controlled.BrokenMarkers:
        return []
    if read.vendor != controlled.significant(theirs):
        return []
    in_copy = _line_starts(ours, copy.body_start)
    in_original = [
        start for start, line in zip(_line_starts(theirs, original.body_start), theirs, strict=True) if line.strip()
    ]
    pairs = zip(in_original, read.indexes, read.vendor, strict=True)
    return [(start, in_copy[index], len(line)) for start, index, line in pairs]


def _line_starts(lines: Sequence[str], start: int) -> list[int]:
    """After the indent."""
    starts = []
    for line in lines:
        starts.append(start + len(line) - len(line.lstrip()))
        start += len(line) + 1
    return starts


def _with_edits_of(lines: list[tuple[int, int, int]], given: set[Edit], own: set[Edit]) -> set[Edit]:
    for source, place, length in lines:
        shift, on_line = place - source, (edit for edit in given if source <= edit.start <= source + length)
        own = {edit for edit in own if not place <= edit.start <= place + length}
        own |= {Edit(edit.start + shift, edit.end + shift, edit.text) for edit in on_line}
    return own
