"""A module cut into its code and its strings, in lower case and with every line kept in place."""

import re
from dataclasses import dataclass

from agent_profile.onec.syntax.bsl.lexer import COMMENT, STRING

_NEXT_COMMENT = rf"\n[ \t]*+{COMMENT}"
# The first character is taken apart from the branches: that lets the engine skip plain code quickly.
_STRING_OR_COMMENT = re.compile(rf'(["/](?:(?<="){STRING[1:]}|(?<=/){COMMENT[1:]}(?:{_NEXT_COMMENT})*+))')
_IS_NAME = re.compile(r'"[А-я.\w]++"').fullmatch
_COMMENT = re.compile(COMMENT)
_EVALUATES = ("выполнить(", "вычислить(", "execute(", "eval(")


@dataclass(frozen=True, slots=True)
class Masked:
    code: str
    """No comments. A string is emptied, unless it is one name or dotted names, or is code to be executed."""
    strings: list[tuple[int, str]]
    """The line and the text of every string with a dot in it, without comments."""


def mask(text: str) -> Masked:
    parts = _STRING_OR_COMMENT.split(text)
    strings: list[tuple[int, str]] = []
    line, counted = 1, 0
    for position in range(1, len(parts), 2):
        token = parts[position]
        breaks = "\n" * token.count("\n") if "\n" in token else ""
        if token[0] == "/":
            parts[position] = breaks
            continue
        if "." in token:
            line += "".join(parts[counted:position]).count("\n")
            counted = position
            strings.append((line, (_COMMENT.sub("", token) if breaks and "//" in token else token).lower()))
        if "(" in token and parts[position - 1][-10:].lower().endswith(_EVALUATES):
            parts[position] = mask(token[1:].removesuffix('"').replace('""', '"')).code
        elif not _IS_NAME(token):
            parts[position] = '""' + breaks
    return Masked("".join(parts).lower(), strings)
