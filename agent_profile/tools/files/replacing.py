"""The replacements of one ``edit``: each is found in the file as it stands, and they are applied together."""

from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from agent_profile.core.errors import UserError
from agent_profile.host.editable import Editable
from agent_profile.host.secrets import MASK
from agent_profile.host.text import LINE_END, unix_lines
from agent_profile.tools.files.masked_text import MaskedText
from agent_profile.tools.files.matching import Match, locate, locate_all


@dataclass(frozen=True)
class Replacement:
    oldText: str
    newText: str
    replaceAll: bool = False


def find_matches(text: MaskedText, replacements: list[Replacement]) -> list[Match]:
    """In the order of the file. Every replacement that cannot be made is reported at once."""
    found: list[tuple[Match, int]] = []
    problems: list[str] = []
    for number, replacement in enumerate(replacements):
        try:
            found += [(match, number) for match in _matches(text, replacement)]
        except UserError as error:
            if len(replacements) == 1:
                raise
            problems.append(f"edits[{number}]: {error}")
    found.sort(key=lambda item: item[0].start)
    widest: tuple[Match, int] | None = None
    for match, number in found:
        if widest and (match.start < widest[0].end or match.start == widest[0].start):
            problems.append(f"edits[{widest[1]}] and edits[{number}] overlap. Join them into one.")
        if not widest or match.end > widest[0].end:
            widest = match, number
    if problems:
        heading = "Nothing was changed. Each oldText is looked for in the file as it is now; send all the edits again."
        raise UserError("\n".join([heading, *dict.fromkeys(problems)]))
    return [match for match, _ in found]


def _matches(text: MaskedText, replacement: Replacement) -> list[Match]:
    """In the text as the model read it. It may also quote a whole value that it knows, having written it."""
    old, new = (unix_lines(part).removeprefix("\ufeff") for part in (replacement.oldText, replacement.newText))
    if old == new:
        raise UserError("oldText and newText are the same, so there is nothing to change.")
    if not old and text.real:
        raise UserError("oldText is empty. To add text, give a line next to the place and repeat it in newText.")
    if not old:
        return [Match(0, 0, new)]
    at = text.real.find(old) if text.spans and old not in text.shown and text.real.count(old) == 1 else -1
    if span := text.shown_span(at, at + len(old)) if at >= 0 else None:
        return [Match(*span, new)]
    return locate_all(text.shown, old, new) if replacement.replaceAll else [locate(text.shown, old, new)]


def in_real_text(text: MaskedText, matches: list[Match], *, is_prose: bool) -> list[Match]:
    """The same matches with each mask's value put back."""
    if not text.spans and not any(MASK in match.replacement for match in matches):
        return matches
    real = []
    for match in matches:
        edited = text.edited(match.start, match.end, match.replacement, is_prose=is_prose)
        start, end = text.real_offset(match.start), text.real_offset(match.end)
        real.append(Match(start, end, edited[start : len(edited) - len(text.real) + end]))
    if len(real) > 1:  # What each alone leaves hidden, two together may uncover.
        shown = MaskedText.of(_applied(text.real, real, 0, len(text.real))).shown
        typed = _applied(text.shown, matches, 0, len(text.shown))
        if any(shown.count(value) > typed.count(value) for value in {text.real[a:b] for a, b in text.spans}):
            raise UserError(f"{MASK} hides a real value, which these changes would uncover. Nothing was changed.")
    return real


def spliced_all(file: Editable, matches: list[Match]) -> bytes:
    """The file is cut between the changed lines and each piece is spliced alone, so time grows with the file only."""
    groups = [[matches[0]]]
    for earlier, match in pairwise(matches):
        if file.text.find("\n", earlier.end, match.start) < 0:
            groups[-1].append(match)
        else:
            groups.append([match])
    raw_starts = [0, *(ending.end() for ending in LINE_END.finditer(file.raw))]
    text_starts = accumulate((len(line) + 1 for line in file.text.split("\n")), initial=0)
    raw_offsets = dict(zip(text_starts, raw_starts, strict=False))
    cuts = [0, *(file.text.rfind("\n", 0, group[0].start) + 1 for group in groups[1:])]
    raw_cuts = [*(raw_offsets[cut] for cut in cuts), len(file.raw)]
    pieces = []
    for group, cut, (first, last) in zip(groups, cuts, pairwise(raw_cuts), strict=True):
        start, end = group[0].start, group[-1].end
        piece = replace(file, raw=file.raw[first:last], bom=file.bom and cut == 0, newline=file.usual_newline)
        replacement = _applied(file.text, group, start, end)
        try:
            pieces.append(piece.spliced(start - cut, end - cut, replacement))
        except UserError:
            file.spliced(start, end, replacement)  # Fails alike, and names the line as the whole file counts it.
            raise
    return b"".join(pieces)


def _applied(text: str, matches: list[Match], start: int, end: int) -> str:
    """``text[start:end]`` with the matches, which lie inside it, replaced."""
    pieces = []
    for match in matches:
        pieces += [text[start : match.start], match.replacement]
        start = match.end
    return "".join([*pieces, text[start:end]])
