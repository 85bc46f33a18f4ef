"""Secrets, known by their value or by their place: kept out of text, and out of child processes."""

import base64
import html
import json
import os
import re
from collections.abc import Iterator, Mapping
from functools import cache
from urllib.parse import quote

MASK = "[secret]"

_SECRET_NAME = re.compile(r"PASSW(OR)?D|_PWD$|SECRET|TOKEN$|_KEY$|APIKEY|AUTHORIZATION|CREDENTIALS?$", re.IGNORECASE)
_SHORTEST = 4
_UNMISTAKABLE = 8
_WELL_KNOWN = (
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:[\w+/=\s\\:,|]|-(?!----))*+(?:-----END [A-Z ]*PRIVATE KEY-----)?",
    r"sk-(?<!\wsk-)[A-Za-z0-9_-]{24,}",
    r"gh(?<!\wgh)[pousr]_[A-Za-z0-9]{30,}",
    r"glpat-[A-Za-z0-9_-]{20,}",
)
_BASE64_LINES = r"(?<![A-Za-z0-9+/])(?:[A-Za-z0-9+/]{60,}+\r?\n)++[A-Za-z0-9+/]*+=*"
_SHORTEST_IN_BASE64 = 6
_VALUE = r"""(?:"((?:[^"]|"")+)"|'([^']+)'|([^\s;,"']+))"""
_IN_ADDRESS = rf"(?:\b(?:db|s)?pwd|password)\s*=\s*{_VALUE}|://[^\s/:@]+:([^\s/@]+)@"
# Only among arguments: elsewhere /P begins a path.
_AFTER_FLAG = rf"""(?<![^\s,"'])(?:/UC|/PPasswd|/P(?!roxy|Srv|Port|User)|--[\w-]*(?:pwd|password)(?=\s))\s*{_VALUE}"""

_known: set[str] = set()


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(name))


def remember(value: str) -> None:
    """Mask ``value`` from now on. One under four characters would mask ordinary code, so only its place tells it."""
    if len(value) >= _SHORTEST:
        _known.add(value)


def remember_named(variables: Mapping[str, str]) -> None:
    for name, value in variables.items():
        if is_secret_name(name) and value.lower() not in ("true", "false", "none"):
            remember(value)


def remember_inside(settings: Mapping[str, str]) -> None:
    """The passwords in connection strings, URLs and lists of arguments."""
    for name, value in settings.items():
        for found in _inside(name).finditer(value):
            remember(found[found.lastindex or 0].replace('""', '"'))


def hide_inside(name: str, value: str) -> str:
    """A setting that is no secret itself, without the passwords in it, however short."""

    def hidden(found: re.Match[str]) -> str:
        start, end = found.span(found.lastindex or 0)
        return value[found.start() : start] + MASK + value[end : found.end()]

    return _inside(name).sub(hidden, value)


def _inside(name: str) -> re.Pattern[str]:
    return re.compile(f"{_IN_ADDRESS}|{_AFTER_FLAG}" if name.endswith("_ARGS") else _IN_ADDRESS, re.IGNORECASE)


def forget_all() -> None:
    _known.clear()


def mask(text: str) -> str:
    return with_masks(text, hidden_spans(text))


def with_masks(text: str, spans: list[tuple[int, int]]) -> str:
    ends = [0, *(end for _, end in spans)]
    starts = [*(start for start, _ in spans), len(text)]
    return MASK.join(text[end:start] for end, start in zip(ends, starts, strict=True))


def hidden_spans(text: str) -> list[tuple[int, int]]:
    """What ``mask`` replaces, in order. No span holds a line break, so lines keep their numbers."""
    from agent_profile.core.password_places import password_spans

    found = [*password_spans(text), *_known_spans(text), *(span for shape in _WELL_KNOWN for span in _all(shape, text))]
    # A mask that is there already counts, so that masking twice changes nothing.
    merged: list[tuple[int, int]] = []
    for start, end in sorted([*found, *_all(re.escape(MASK), text)]):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    line = re.compile(r"[^\r\n]+")
    return [part.span() for start, end in merged for part in line.finditer(text, start, end)]


def _known_spans(text: str) -> Iterator[tuple[int, int]]:
    known = tuple(_known)
    for value in known:
        for written, pattern in _spellings(value):
            if written in text:
                yield from _all(pattern, text)
    cores = [core for value in known for core in _base64_cores(value)]
    for core in cores:
        # With its neighbours, which hold the first and last bits of the value.
        yield from _all(rf"[A-Za-z0-9+/]{{0,3}}{re.escape(core)}[A-Za-z0-9+/]{{0,3}}=*", text) if core in text else ()
    for block in re.finditer(_BASE64_LINES, text) if cores else ():
        unwrapped = "".join(block[0].split())
        if any(core in unwrapped for core in cores):
            yield block.span()


@cache
def _spellings(value: str) -> list[tuple[str, str]]:
    """The value as it is and as URLs, JSON, XML, 1C strings and base64 write it, each with its pattern."""
    data = value.encode(errors="replace")
    escaped = (json.dumps(value)[1:-1], json.dumps(value, ensure_ascii=False)[1:-1], value.replace('"', '""'))
    forms = {value, *escaped, html.escape(value), quote(data, safe=""), base64.b64encode(data).decode()}
    return [
        (form, re.escape(form) if len(form) >= _UNMISTAKABLE else rf"(?:(?<!\w)|(?<=/P)){re.escape(form)}(?!\w)")
        for form in forms
    ]


@cache
def _base64_cores(value: str) -> set[str]:
    """What base64 of any text with this value in it must hold, for each of the three places that it can start at."""
    cores = set()
    for encoding in ("utf-8",) if value.isascii() else ("utf-8", "cp1251"):
        cores |= _cores_of(value.encode(encoding, "backslashreplace"))
    return cores | _cores_of(value.encode("utf-16-le", "replace"))  # PowerShell's own.


def _cores_of(data: bytes) -> set[str]:
    cores = (
        base64.b64encode(bytes(shift) + data).decode()[(shift * 8 + 5) // 6 : (shift + len(data)) * 8 // 6]
        for shift in range(3)
    )
    return {core for core in cores if len(core) >= _SHORTEST_IN_BASE64}


def _all(pattern: str, text: str) -> Iterator[tuple[int, int]]:
    return (found.span() for found in re.finditer(pattern, text))


def child_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not is_secret_name(name) and value not in _known}
