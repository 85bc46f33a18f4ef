"""A module cut down to the methods of interest, so that a parse costs only what they do."""

import re
from collections.abc import Callable
from functools import lru_cache

from agent_profile.onec.syntax.bsl.outline import outline

recent_outline = lru_cache(maxsize=2)(outline)
"""The two versions of an edited module are outlined to compare them, and again to cut them down."""


def excerpt(text: str, is_wanted: Callable[[str], bool]) -> str:
    """The text with spaces for the bodies that are of no interest, so that offsets hold."""
    pieces, copied = [], 0
    for method in recent_outline(text):
        if method.end > method.body_end and not is_wanted(text[method.start : method.end]):
            body = text[method.body_start : method.body_end]
            if not _spans_branches(body):
                pieces += [text[copied : method.body_start], ("\n" * body.count("\n")).ljust(len(body))]
                copied = method.body_end
    return "".join([*pieces, text[copied:]])


_DIRECTIVE = re.compile(r"\n[ \t]*+#[ \t]*+(Конец|End|Иначе|Els)?", re.IGNORECASE)


def _spans_branches(body: str) -> bool:
    """Whether a preprocessor block begins or ends outside the body."""
    depth = 0
    for word in _DIRECTIVE.findall(body) if "#" in body else ():
        if word and not depth:
            return True
        if not word:
            depth += 1
        elif word.lower() in ("конец", "end"):
            depth -= 1
    return depth != 0
