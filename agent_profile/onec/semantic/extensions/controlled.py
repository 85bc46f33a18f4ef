"""The body of an ``&ИзменениеИКонтроль`` method: the vendor's lines with our marked changes among them."""

import re
from dataclasses import dataclass, field

from agent_profile.onec.syntax.bsl.outline import Method

_MARKER = re.compile(
    r"[ \t]*#[ \t]*(?:(?P<insert>Вставка|Insert)|(?P<delete>Удаление|Delete)"
    r"|(?P<end_insert>КонецВставки|EndInsert)|(?P<end_delete>КонецУдаления|EndDelete))\b",
    re.IGNORECASE,
)


class BrokenMarkers(ValueError):
    """``index`` is the line of the body with the marker that has no pair."""

    def __init__(self, index: int) -> None:
        self.index = index


@dataclass
class Change:
    """Adjacent marked blocks. They replace ``vendor[start:end]``; ``lines`` are as written, markers included."""

    start: int
    end: int
    index: int
    lines: list[str] = field(default_factory=list)
    inserted: list[str] = field(default_factory=list)


@dataclass
class ControlledCopy:
    """``vendor`` is what the platform compares; ``indexes`` say at which line of the body each of those is."""

    vendor: list[str] = field(default_factory=list)
    indexes: list[int] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)


def body_lines(text: str, method: Method) -> list[str]:
    """The first is the rest of the header's line, and the last is what precedes the closing keyword."""
    return text[method.body_start : method.body_end].replace("\r\n", "\n").split("\n")


def significant(lines: list[str]) -> list[str]:
    """The platform ignores indentation and blank lines; comments, case and inner spaces count."""
    return [stripped for line in lines if (stripped := line.strip())]


def is_bare_marker(line: str) -> bool:
    return _MARKER.fullmatch(line.strip()) is not None


def read_copy(lines: list[str]) -> ControlledCopy:
    copy = ControlledCopy()
    opened: list[tuple[str, int]] = []
    for index, line in enumerate(lines):
        found = _MARKER.match(line)
        marker = (found and found.lastgroup) or ""
        if marker.startswith("end_") and (not opened or opened.pop()[0] != marker.removeprefix("end_")):
            raise BrokenMarkers(index)
        if marker in ("insert", "delete"):
            if not opened and (not copy.changes or copy.changes[-1].end != len(copy.vendor)):
                copy.changes.append(Change(len(copy.vendor), len(copy.vendor), index))
            elif not opened:
                change = copy.changes[-1]
                change.lines += lines[change.index + len(change.lines) : index]  # Blank lines between the blocks.
            opened.append((marker, index))
        is_inserted = any(kind == "insert" for kind, _ in opened)
        if not marker and not is_inserted and line.strip():
            copy.vendor.append(line.strip())
            copy.indexes.append(index)
        if marker or opened:
            change = copy.changes[-1]
            change.lines.append(line)
            change.end = len(copy.vendor)
            if is_inserted and not marker:
                change.inserted.append(line)
    if opened:
        raise BrokenMarkers(opened[-1][1])
    return copy


def first_difference(ours: list[str], theirs: list[str]) -> int | None:
    if ours == theirs:
        return None
    differing = (index for index, pair in enumerate(zip(ours, theirs, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(ours), len(theirs)))


def counterpart(method: Method, originals: list[Method]) -> Method:
    """Of a method's definitions in several preprocessor branches, the one under the same conditions."""

    def key(one: Method) -> list[str]:
        return ["".join(line.split()).casefold() for branch in one.conditions for line in branch]

    return next((original for original in originals if key(original) == key(method)), originals[0])
