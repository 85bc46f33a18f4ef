"""How keys get through terminals and the Russian layout."""

import re
import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from textual import events
from textual._xterm_parser import XTermParser
from textual.message import Message

_RUSSIAN, _LATIN = "йцукенгшщзфывапролдячсмить", "qwertyuiopasdfghjklzxcvbnm"
_TO_LATIN = str.maketrans(_RUSSIAN + _RUSSIAN.upper(), _LATIN + _LATIN.upper())

_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
_ONLY_TEXT = re.compile(r"[^\x00-\x08\x0b\x0c\x0e-\x1f\x7f]+")
_LINE_AFTER_ENTER = re.compile(r"\r[^\r\n]|\r\n[^\r\n]")
_COMMAND = re.compile(r"/\w|!")
_PASTE_PAUSE_SECONDS = 0.1


def in_latin_layout(text: str) -> str:
    """What the same keys type in the Latin layout."""
    return text.translate(_TO_LATIN)


def normalised(event: events.Key) -> events.Key:
    """A chord under ЙЦУКЕН as its Latin twin, which makes every binding of every widget work in both."""
    if event.key.startswith(("alt+", "ctrl+")):
        event.key, event.character = in_latin_layout(event.key), None
    return event


@cache
def keep_alt() -> None:
    """Textual drops the ESC before a control character: it reads Ctrl+Alt+P as Ctrl+P, Alt+Enter as Enter."""
    parse = XTermParser._sequence_to_key_events

    def with_alt(self: XTermParser, sequence: str, alt: bool = False) -> Iterable[events.Key]:
        for event in parse(self, sequence, alt):
            lost = alt and sequence < " " and not event.key.startswith("alt+")
            yield events.Key(f"alt+{event.key}", None) if lost else event

    XTermParser._sequence_to_key_events = with_alt  # type: ignore[method-assign]


@dataclass
class PasteMarker:
    """Marks pasted text for a terminal that does not, such as the old Windows console. Nobody types lines at once."""

    _terminal_marks: bool = False
    _tail: str = ""
    _pasting_until: float = 0.0

    def marked(self, data: str, now: float) -> str:
        recent = self._tail + data
        self._terminal_marks = self._terminal_marks or _PASTE_START in recent
        self._tail = recent[-len(_PASTE_START) :]
        if self._terminal_marks or not _ONLY_TEXT.fullmatch(data):
            return data
        # Commands that were typed ahead while the program started are still run.
        has_lines = _LINE_AFTER_ENTER.search(data) and not _COMMAND.match(data)
        if not has_lines and now >= self._pasting_until:
            return data
        self._pasting_until = now + _PASTE_PAUSE_SECONDS
        return f"{_PASTE_START}{data}{_PASTE_END}"


@cache
def mark_pastes() -> None:
    """Unmarked, each pasted line would be sent as a request."""
    feed, marker = XTermParser.feed, PasteMarker()

    def marking(self: XTermParser, data: str) -> Iterable[Message]:
        return feed(self, marker.marked(data, time.monotonic()))

    XTermParser.feed = marking  # type: ignore[method-assign]
