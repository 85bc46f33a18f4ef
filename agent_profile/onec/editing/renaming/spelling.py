"""Finding a name in texts and in bytes, and writing a new one as the old one was written."""

import codecs
import re
import unicodedata
from collections.abc import Iterator

from agent_profile.host.text import text_of
from agent_profile.onec.schema.virtual_tables import FIELD_ENDINGS

_LETTER = re.compile(r"[\w\u0300-\u036f]").match
_PREFIXES = ("total", "итог", "base", "база")
_ENDING = "|".join(dict.fromkeys([*FIELD_ENDINGS, *FIELD_ENDINGS.values()]))
_SUFFIXES = re.compile(rf"(?:{_ENDING})*(?![\w\u0300-\u036f])", re.IGNORECASE).match
# In UTF-8 the second byte of a Russian letter tells it from the others but for «ё», whatever the first byte is.
_CAPITALS = bytes([*range(0x41, 0x5B), *range(0x90, 0xB0), 0xD1])
_SMALL = bytes([*range(0x61, 0x7B), *range(0xB0, 0xC0), *range(0x80, 0x90), 0xD0])
_CASELESS = bytes.maketrans(_CAPITALS, _SMALL)
_PLAIN_LETTERS = re.compile("[0-9A-Za-z_А-ИК-Яа-ик-я]+")


def caseless(data: bytes) -> bytes:
    """A file's bytes for ``Word.may_be_in``. This is some twenty times quicker than decoding and folding them."""
    if not data.startswith(codecs.BOM_UTF8):
        data = text_of(data).encode(errors="replace")
    return data.translate(_CASELESS)


class Word:
    """A name in any letter case and Unicode form. One that ``has_derivatives`` is also found in ``СуммаОборот``."""

    def __init__(self, name: str, has_derivatives: bool = False) -> None:
        self.name = name = unicodedata.normalize("NFC", name)
        self._has_derivatives = has_derivatives
        forms = ((letter, unicodedata.normalize("NFD", letter)) for letter in name)
        letters = (re.escape(whole) if whole == parts else f"(?:{whole}|{parts})" for whole, parts in forms)
        self._pattern = re.compile("".join(letters), re.IGNORECASE)
        self._last: tuple[str, list[tuple[int, int]]] = "", []
        self._pieces = [piece.encode().translate(_CASELESS) for piece in _PLAIN_LETTERS.findall(name)]

    def may_be_in(self, caseless_bytes: bytes) -> bool:
        return all(piece in caseless_bytes for piece in self._pieces)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Those of the last text are remembered: each step of the work on a file asks for them."""
        if text is not self._last[0]:
            self._last = text, list(self._search(text))
        return self._last[1]

    def _search(self, text: str) -> Iterator[tuple[int, int]]:
        for found in self._pattern.finditer(text):
            start, end = found.span()
            begins, ends = not (start and _LETTER(text, start - 1)), not _LETTER(text, end)
            if self._has_derivatives:
                begins = begins or text[max(start - 5, 0) : start].lower().endswith(_PREFIXES)
                ends = ends or bool(_SUFFIXES(text, end))
            if begins and ends:
                yield start, end

    def stands_in(self, text: str) -> bool:
        return next(self._search(text), None) is not None


def in_case_of(written: str, declared: str, new: str) -> str:
    """The new name, departing from its letter case as ``written`` does from ``declared``.

    So renaming back gives each use the spelling that it had.
    """
    written = unicodedata.normalize("NFC", written)
    if written == declared or len(written) != len(declared) or new.lower() == declared.lower():
        return new
    if len(written) > 1 and written.isupper():
        return new.upper()
    if written.islower():
        return new.lower()
    turned = {place for place, pair in enumerate(zip(written, declared, strict=True)) if pair[0] != pair[1]}
    return "".join(letter.swapcase() if place in turned else letter for place, letter in enumerate(new))
