"""Finds the place that an edit means. Text is relaxed only to locate it, never to rewrite it."""

import re
from dataclasses import dataclass

from agent_profile.core.errors import UserError
from agent_profile.host.line_diff import opcodes
from agent_profile.tools.output import clipped

# One character for one, so that offsets in the relaxed text are offsets in the file.
_PLAIN = str.maketrans("\u00a0\u202f“”„‘’–—−", '  """\'\'---')
_LINE_NUMBER = re.compile(r"^\d+\|", re.MULTILINE)


@dataclass(frozen=True)
class Match:
    start: int
    end: int
    replacement: str


def locate(text: str, old: str, new: str) -> Match:
    """Exact first, then line by line without regard to the spaces around lines and to typographic marks."""
    if spans := _occurrences(text, old):
        return Match(*_only(text, spans), new)
    if len(_LINE_NUMBER.findall(old)) == len(old.rstrip("\n").split("\n")):  # Copied with read's line numbers.
        return locate(text, _LINE_NUMBER.sub("", old), _LINE_NUMBER.sub("", new))
    if spans := _occurrences(text.translate(_PLAIN), old.translate(_PLAIN)):
        start, end = _only(text, spans)
        return Match(start, end, _keep_unchanged(text[start:end].split("\n"), old.split("\n"), new.split("\n")))
    lines = text.split("\n")
    bare = [_bare(line) for line in lines]
    wanted = [_bare(line) for line in old.strip("\n").split("\n")]
    starts = [0]
    for line in lines:
        starts.append(starts[-1] + len(line) + 1)
    found = [at for at, line in enumerate(bare) if line == wanted[0] and bare[at : at + len(wanted)] == wanted]
    if not found or not any(wanted):
        raise UserError(f"oldText was not found. {_nearest(lines, bare, wanted)}")
    start, end = _only(text, [(starts[at], starts[at + len(wanted)] - 1) for at in found])
    if not new.strip("\n"):
        return Match(start, min(end + 1, len(text)), "")
    return Match(
        start, end, _keep_unchanged(text[start:end].split("\n"), *(part.strip("\n").split("\n") for part in (old, new)))
    )


def locate_all(text: str, old: str, new: str) -> list[Match]:
    """Every exact occurrence. With none, the one place that fits loosely."""
    exact = [Match(*found.span(), new) for found in re.finditer(re.escape(old), text)]
    return exact or [locate(text, old, new)]


def _occurrences(text: str, part: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    at = text.find(part) if part else -1
    while at >= 0 and len(spans) < 20:
        spans.append((at, at + len(part)))
        at = text.find(part, at + 1)
    return spans


def _only(text: str, spans: list[tuple[int, int]]) -> tuple[int, int]:
    if len(spans) > 1:
        lines = ", ".join(str(text.count("\n", 0, start) + 1) for start, _ in spans[:10])
        raise UserError(
            f"oldText matches more than one place (lines {lines}). Include more of the lines around it, "
            "or set replaceAll to change each exact occurrence."
        )
    return spans[0]


def _bare(line: str) -> str:
    return line.translate(_PLAIN).strip()


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _keep_unchanged(actual: list[str], old: list[str], new: list[str]) -> str:
    """Lines that the model did not change stay as the file has them; its own take the file's indentation."""
    indents = {_indent(typed): _indent(real) for typed, real in zip(old, actual, strict=True) if typed.strip()}
    tabs = any("\t" in real and "\t" not in typed for typed, real in indents.items())
    result: list[str] = []
    for tag, old_start, old_end, new_start, new_end in opcodes(old, new):
        if tag == "equal":
            result += actual[old_start:old_end]
            continue
        for line in new[new_start:new_end]:
            known = max((typed for typed in indents if line.startswith(typed)), key=len, default="")
            deeper = _indent(line)[len(known) :]
            result.append(
                indents.get(known, "") + (deeper.replace("    ", "\t") if tabs else deeper) + line.lstrip(" \t")
            )
    return "\n".join(result)


def _nearest(lines: list[str], bare: list[str], wanted: list[str]) -> str:
    from rapidfuzz import fuzz, process

    anchor = max(range(len(wanted)), key=lambda at: len(wanted[at]))
    candidates = process.extract(wanted[anchor], bare, scorer=fuzz.ratio, limit=20, score_cutoff=60)
    if not candidates:
        return "Read the file again and copy the text exactly."
    firsts = [max(at - anchor, 0) for _, _, at in candidates]
    best = max(firsts, key=lambda at: fuzz.ratio("\n".join(wanted[:50]), "\n".join(bare[at : at + len(wanted[:50])])))
    shown = "\n".join(
        f"{at + 1}|{clipped(lines[at], 500)}" for at in range(best, min(best + len(wanted), best + 40, len(lines)))
    )
    return f"The closest text is:\n{shown}"
