"""Bringing an extension's module up to the base's present text."""

from dataclasses import dataclass, replace
from typing import Literal

from agent_profile.host import line_diff
from agent_profile.onec.editing.extensions import signatures
from agent_profile.onec.editing.extensions.merging import Conflict, Merge, merge
from agent_profile.onec.schema.kinds import ModuleKind
from agent_profile.onec.semantic.extensions import controlled, execution
from agent_profile.onec.semantic.extensions.parameters import is_outdated
from agent_profile.onec.syntax.bsl.outline import Method, find_methods, outline
from agent_profile.onec.syntax.bsl.parser import parse

Status = Literal["rebased", "parameters", "conflict", "missing", "unclosed", "markers", "kind", "syntax"]


@dataclass(frozen=True)
class Outcome:
    """What became of one interceptor that was out of date. Only a ``rebased`` one has been rewritten.

    ``dropped`` are the lines, with their numbers, that the rewritten method no longer has. An edit made outside the
    markers cannot be told from old vendor text, so all are listed, and so are the ``added`` lines, one of which may
    undo an unmarked deletion. ``names`` are what keeps the header from being refreshed.
    """

    method: Method
    status: Status
    conflicts: tuple[Conflict, ...] = ()
    absorbed: int = 0
    adjacent: int = 0
    dropped: tuple[tuple[int, str], ...] = ()
    added: tuple[str, ...] = ()
    names: tuple[str, ...] = ()


def rebase_module(
    text: str, base_text: str, *, english: bool = False, only: str = "", module: ModuleKind | None = None
) -> tuple[str, list[Outcome]]:
    """``only`` names one interceptor, or the method that it intercepts."""
    base_methods, methods = outline(base_text), outline(text)
    pieces, outcomes, copied = [], [], 0
    for method in methods:
        if method.interceptor is None:
            continue
        if only and only.casefold() not in (method.name.casefold(), method.interceptor.target.casefold()):
            continue
        originals = find_methods(base_methods, method.interceptor.target)
        original = controlled.counterpart(method, originals) if originals else None
        if original and _is_another_kind(method, original, module):
            outcomes.append(Outcome(method, "kind", names=(execution.modifiers(original),)))
            continue
        mend = _rebase if method.interceptor.kind == "change" else _refresh
        outcome, rewritten = mend(text, method, base_text, original, english)
        if outcome:
            outcomes.append(_with_differences(outcome, text, rewritten) if rewritten else outcome)
        if rewritten:
            pieces += [text[copied : method.header_start], rewritten]
            copied = method.end
    return "".join([*pieces, text[copied:]]), outcomes


def _is_another_kind(method: Method, original: Method, module: ModuleKind | None) -> bool:
    return original.is_function != method.is_function or execution.difference(method, original, module) == "breaking"


def _with_differences(outcome: Outcome, text: str, rewritten: str) -> Outcome:
    method = outcome.method
    before, after = (
        [
            (number, line.strip())
            for number, line in enumerate(source.split("\n"), method.line)
            if line.strip() and not controlled.is_bare_marker(line)
        ]
        for source in (text[method.header_start : method.end], rewritten)
    )
    dropped: list[tuple[int, str]] = []
    added: list[str] = []
    for tag, start, end, new_start, new_end in line_diff.opcodes(
        *([line for _, line in side] for side in (before, after))
    ):
        if tag != "equal":
            dropped += before[start:end]
            added += [line for _, line in after[new_start:new_end]]
    return replace(outcome, dropped=tuple(dropped), added=tuple(added))


def _refresh(text: str, method: Method, _: str, original: Method | None, english: bool) -> tuple[Outcome | None, str]:
    """No original is no fault here: an object's event may have no handler in the base."""
    if original is None or not is_outdated(method, original):
        return None, ""
    if method.end == method.body_end:
        return Outcome(method, "unclosed"), ""
    try:
        return Outcome(method, "rebased"), signatures.refreshed(text, method, original, english)
    except signatures.NeedsDecision as undecided:
        return Outcome(method, "parameters", names=undecided.names), ""


def _rebase(
    text: str, method: Method, base_text: str, original: Method | None, english: bool
) -> tuple[Outcome | None, str]:
    if original is None:
        return Outcome(method, "missing"), ""
    if method.end == method.body_end or original.end == original.body_end:
        return Outcome(method, "unclosed"), ""
    try:
        copy = controlled.read_copy(controlled.body_lines(text, method))
    except controlled.BrokenMarkers:
        return Outcome(method, "markers"), ""
    new_body = controlled.body_lines(base_text, original)
    is_current = copy.vendor == controlled.significant(new_body)
    if is_current and not is_outdated(method, original):
        return None, ""
    merged = Merge(controlled.body_lines(text, method)) if is_current else merge(copy, new_body)
    if merged.conflicts:
        return Outcome(method, "conflict", tuple(merged.conflicts)), ""
    if orphans := signatures.orphans([line for one in copy.changes for line in one.inserted], method, original):
        return Outcome(method, "parameters", names=orphans), ""
    lines = _with_own_blanks(controlled.body_lines(text, method), merged.lines)
    rewritten = _header(text, method, original, english) + "\n".join(lines) + text[method.body_end : method.end]
    sources = text[method.header_start : method.end], base_text[original.header_start : original.end]
    if parse(rewritten).problems and not any(parse(source).problems for source in sources):
        # Each side compiles alone: our lines now fall inside a statement that the vendor changed.
        return Outcome(method, "syntax"), ""
    return Outcome(method, "rebased", absorbed=len(merged.absorbed), adjacent=len(merged.adjacent)), rewritten


def _with_own_blanks(before: list[str], after: list[str]) -> list[str]:
    """Designer strips the tabs of blank lines when it copies; bringing the vendor's back would bury the real diff."""
    lines = list(after)
    for tag, start, end, new_start, _ in line_diff.opcodes(
        *([line.strip() for line in one] for one in (before, after))
    ):
        for offset in range(end - start if tag == "equal" else 0):
            if not before[start + offset].strip():
                lines[new_start + offset] = before[start + offset]
    return lines


def _header(text: str, method: Method, original: Method, english: bool) -> str:
    """The new body uses the vendor's parameters, so they replace ours if they differ."""
    header = text[method.header_start : method.body_start]
    if [(one.name, one.by_value) for one in method.parameters] == [
        (one.name, one.by_value) for one in original.parameters
    ]:
        return header
    return signatures.header_with(text, method, original.parameters, english)
