"""Comparing what names mean before a renaming and after it."""

from collections.abc import Iterator
from enum import Enum, auto

from agent_profile.onec.editing.renaming.clashes import assigns_to_global
from agent_profile.onec.editing.renaming.readings import Reading
from agent_profile.onec.editing.renaming.spelling import Word
from agent_profile.onec.editing.renaming.splicing import Edit, shifter
from agent_profile.onec.editing.renaming.targets import identity
from agent_profile.onec.semantic.symbols import LocalNameSymbol, Occurrence, Role, Symbol


class Shift(Enum):
    HIDDEN = auto()  # A use of the target would mean something else.
    CAPTURED = auto()  # Another name would mean the target.
    AMBIGUOUS = auto()
    WIDENED = auto()  # A field of a composite type would mean the target too.


def shifts(
    before: Reading, after: Reading, edits: set[Edit], old: set[Symbol | None], new: set[Symbol | None], name: Word
) -> Iterator[tuple[int, Shift]]:
    """The offsets in ``before`` whose meaning changes. ``old`` and ``new`` are the target's symbols."""
    moved, edited = shifter(edits), {edit.start for edit in edits if edit.end > edit.start}
    for start in sorted(edited | {start for start, _ in name.spans(before.text)}):
        was, now = before.at.get(start, []), after.at.get(moved(start), [])
        if not (now and _symbols(was)):
            continue
        if after.model and any(assigns_to_global(after.model, found) for found in now):
            if start in edited or not (before.model and any(assigns_to_global(before.model, found) for found in was)):
                yield start, Shift.HIDDEN if start in edited else Shift.CAPTURED
        elif not _symbols(now):
            if start in before.in_queries and before.text[start - 1] != ".":
                yield start, Shift.AMBIGUOUS
        elif start in edited:
            if _symbols(was) & old and (shift := _of_use(was, now, new)):
                yield start, shift
        elif _symbols(now) & new and not _symbols(was) & old and all(found.role is not Role.MENTION for found in now):
            yield start, Shift.WIDENED if len(_symbols(now)) > 1 else Shift.CAPTURED


def _symbols(meanings: list[Occurrence]) -> set[Symbol | None]:
    return {identity(found.symbol) for found in meanings if found.symbol}


def _of_use(was: list[Occurrence], now: list[Occurrence], new: set[Symbol | None]) -> Shift | None:
    if not _symbols(now) & new:
        return None if all(found.role is Role.MENTION for found in was) else Shift.HIDDEN
    others = [symbol for symbol in _symbols(now) - new if not isinstance(symbol, LocalNameSymbol)]
    return Shift.AMBIGUOUS if others and len(_symbols(now)) > len(_symbols(was)) else None
