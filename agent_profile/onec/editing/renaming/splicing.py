"""Replacements at offsets of a file's plain text, carried out on its bytes."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.text import LINE_END, decoded

_AT_LINE_ENDS = re.compile(f"({LINE_END.pattern})")


class Edit(NamedTuple):
    """Offsets are in ``text_of`` the file. No edit spans or adds a line end."""

    start: int
    end: int
    text: str


def applied(text: str, edits: Iterable[Edit]) -> str:
    pieces, copied = [], 0
    for edit in sorted(edits):
        pieces += [text[copied : edit.start], edit.text]
        copied = edit.end
    return "".join([*pieces, text[copied:]])


def spliced(path: Path, data: bytes, edits: Iterable[Edit]) -> bytes:
    """The encoding, the BOM, each line's end and any stray byte stay as they are."""
    content = decoded(data)
    if content is None or (content.damaged_line and content.encoding.startswith("utf-16")):
        raise UserError(phrase("host.not_text", path=path))
    in_raw = _raw_offsets(content.raw)
    raw = applied(content.raw, (Edit(in_raw(edit.start), in_raw(edit.end), edit.text) for edit in edits))
    try:
        return raw.encode(content.encoding, "surrogateescape")
    except UnicodeEncodeError as error:
        raise UserError(phrase("rename.cannot_encode", path=path, encoding=content.encoding)) from error


def _raw_offsets(raw: str) -> Callable[[int], int]:
    if "\r" not in raw:
        return lambda offset: offset + int(raw.startswith("\ufeff"))
    parts = _AT_LINE_ENDS.split(raw.removeprefix("\ufeff"))
    raw_starts = list(accumulate(map(len, parts), initial=int(raw.startswith("\ufeff"))))[::2]
    starts = list(accumulate((len(line) + 1 for line in parts[:-1:2]), initial=0))

    def in_raw(offset: int) -> int:
        line = bisect_right(starts, offset) - 1
        return raw_starts[line] + offset - starts[line]

    return in_raw


def shifter(edits: Iterable[Edit]) -> Callable[[int], int]:
    """Where a name that began at an offset begins after the edits."""
    ends, shifts = [], [0]
    for edit in sorted(edits):
        ends.append(edit.end)
        shifts.append(shifts[-1] + len(edit.text) - (edit.end - edit.start))
    return lambda offset: offset + shifts[bisect_right(ends, offset)]
