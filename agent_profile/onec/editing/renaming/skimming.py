"""A module cut down to what decides the meaning of a few places. Spaces stand for the rest, so offsets hold."""

from bisect import bisect_left
from itertools import pairwise

from agent_profile.onec.editing.renaming.splicing import Edit, applied
from agent_profile.onec.syntax.bsl.lexer import KEYS, tokenize
from agent_profile.onec.syntax.bsl.outline import Method, outline

_CALL = "();"


def cut_down(text: str, places: list[int]) -> str:
    """``places`` are where names start, in order."""
    blanks: list[Edit] = []
    for method in outline(text):
        own = places[bisect_left(places, method.start) : bisect_left(places, method.end)]
        if not own:
            start = max(method.start, blanks[-1].end if blanks else 0)
            blanks.append(Edit(start, method.end, " " * (method.end - start)))
        elif calls := _calls_alone(text, method, [place for place in own if place >= method.body_start]):
            blanks.append(Edit(method.body_start, method.body_end, calls))
    return applied(text, blanks)


def _calls_alone(text: str, method: Method, places: list[int]) -> str:
    """The body as bare calls, if each place is ``Имя.Метод(`` and no statement can have made ``Имя`` a variable."""
    if not places or method.end == method.body_end:
        return ""
    tokens = tokenize(text, method.body_start, method.body_end)
    texts, starts, body = tokens.texts, tokens.starts, ""
    undotted = {KEYS[name] for name, following in pairwise(texts) if following != "."}
    for place in places:
        index = bisect_left(starts, place)
        if index < 2 or starts[index] != place or texts[index - 1 : index + 2 : 2] != [".", "("]:
            return ""
        lead = starts[index - 2] - method.body_start
        is_head = tokens.kinds[index - 2] == "name" and (index == 2 or texts[index - 3] != ".")
        if not is_head or KEYS[texts[index - 2]] in undotted or lead < len(body):
            return ""
        body = body.ljust(lead) + text[starts[index - 2] : place + len(texts[index])] + _CALL
    length = method.body_end - method.body_start
    return body.ljust(length - 1) + "\n" if len(body) < length else ""
