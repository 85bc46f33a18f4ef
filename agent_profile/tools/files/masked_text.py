"""A file's text as a model reads it, with masks, and the way from an edit of that text back to the real one."""

import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass

from agent_profile.core.errors import UserError
from agent_profile.host.line_diff import opcodes
from agent_profile.host.secrets import MASK, hidden_spans, with_masks

_LABEL = re.compile(r"[\w-]*\W*$")


@dataclass(frozen=True)
class MaskedText:
    """``spans`` are the parts of ``real`` that ``shown`` has masks for."""

    real: str
    spans: list[tuple[int, int]]
    shown: str

    @classmethod
    def of(cls, real: str) -> "MaskedText":
        spans = hidden_spans(real)
        return cls(real, spans, with_masks(real, spans))

    def edited(self, start: int, end: int, replacement: str, *, is_prose: bool) -> str:
        """The real text after ``shown[start:end]`` is replaced. Each mask that stays gets its value back.

        Only prose that hides nothing may get a mask of the model's own, and not in the place of a password.
        """
        if not self.spans and MASK not in replacement:
            return self.real[:start] + replacement + self.real[end:]
        values = [self.real[first:last] for first, last in self.spans]
        head, old, tail = self.shown[:start], self.shown[start:end], self.shown[end:]
        before, after = head.count(MASK), len(values) - tail.count(MASK)
        if after - before != old.count(MASK):
            raise UserError(f"oldText starts or ends inside {MASK}. Take the whole of it, or none.")
        kept = [*values[:before], *_carried_over(old, replacement, values[before:after]), *values[after:]]
        pieces = (head + replacement + tail).split(MASK)
        may_mention = is_prose and set(values) <= {MASK}
        if len(kept) != len(pieces) - 1 or (None in kept and not (may_mention and _only_mentions(replacement))):
            raise UserError(
                f"{MASK} hides a real value, and this text has one that stands for no value of the file. Nothing was "
                f"changed. Keep each {MASK} with the name before it, or leave the value empty for the user to fill in."
            )
        return _joined(pieces, [value or MASK for value in kept])

    def real_offset(self, shown: int) -> int:
        return shown + sum(last - first - len(MASK) for first, last in self.spans[: self.shown.count(MASK, 0, shown)])

    def shown_span(self, start: int, end: int) -> tuple[int, int] | None:
        """Where a part of the real text is shown. None if it cuts a hidden value, which would let one be guessed."""
        if any(first < edge < last for first, last in self.spans for edge in (start, end)):
            return None

        def shown_at(edge: int) -> int:
            return edge + sum(len(MASK) - (last - first) for first, last in self.spans if last <= edge)

        return shown_at(start), shown_at(end)


def _carried_over(old: str, new: str, values: list[str]) -> list[str | None]:
    """A value for each mask of ``new``: that of the same line, else that of the mask after the same name."""
    if len(values) == new.count(MASK) == 1:
        return [values[0]]
    remaining = iter(values)
    old_lines, new_lines = old.split("\n"), new.split("\n")
    by_line = [[next(remaining) for _ in range(line.count(MASK))] for line in old_lines]
    same: dict[int, int] = {}
    for tag, old_start, old_end, new_start, new_end in opcodes(old_lines, new_lines):
        if tag == "equal":
            same.update(zip(range(new_start, new_end), range(old_start, old_end), strict=True))
    _refuse_ambiguous(old_lines, new_lines, by_line)
    unchanged = set(same.values())
    freed: defaultdict[str, list[str]] = defaultdict(list)
    for number, line in enumerate(old_lines):
        for label, value in zip(_labels(line), by_line[number], strict=True) if number not in unchanged else ():
            freed[label].append(value)
    whole_lines = {line: by_line[number] for number, line in enumerate(old_lines) if number not in unchanged}
    carried: list[str | None] = []
    for number, line in enumerate(new_lines):
        if number in same:
            carried += by_line[same[number]]
        elif line in whole_lines:
            carried += whole_lines[line]
        else:
            carried += [freed[label][0] if len(set(freed[label])) == 1 else None for label in _labels(line)]
    return carried


def _refuse_ambiguous(old_lines: list[str], new_lines: list[str], by_line: list[list[str]]) -> None:
    """Lines that look alike and hide different values could trade them, or keep the wrong one, with no sign of it."""
    seen: dict[str, list[str]] = {}
    kept = set(new_lines)
    for line, values in zip(old_lines, by_line, strict=True):
        if seen.setdefault(line, values) != values and line in kept:
            raise UserError(
                f"Several lines read {line.strip()[:80]!r} but hide different values. Nothing was changed. "
                "Use edit on a fragment that holds at most one of them."
            )


def _labels(line: str) -> list[str]:
    found = (_LABEL.search(piece[-60:]) for piece in line.split(MASK)[:-1])
    return [re.sub(r"\W", "", label[0]).lower() if label else "" for label in found]


def _only_mentions(text: str) -> bool:
    stand_in = text.replace(MASK, "x1")
    return all(stand_in[start:end] != "x1" for start, end in hidden_spans(stand_in))


def _joined(pieces: list[str], values: list[str]) -> str:
    """Refused if a value would then stand where it is no longer masked."""
    text = "".join(piece + value for piece, value in zip(pieces, [*values, ""], strict=True))
    hidden = hidden_spans(text)
    ends = [end for _, end in hidden]
    position = 0
    for piece, value in zip(pieces, values, strict=False):
        start, position = position + len(piece), position + len(piece) + len(value)
        index = bisect_left(ends, position)
        if index == len(hidden) or hidden[index][0] > start:
            raise UserError(
                f"{MASK} hides a real value, which this change would uncover. Nothing was changed. "
                "Keep the name and the quotes around it, or remove it together with them."
            )
    return text
