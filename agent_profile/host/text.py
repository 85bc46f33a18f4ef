"""Bytes of unknown origin into text. Nothing else in the product guesses an encoding or says where a line ends."""

import codecs
import contextlib
import re
from dataclasses import dataclass
from pathlib import Path

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.windows import patiently, reason_of

LINE_END = re.compile(r"\r\r?\n|[\r\n]")
"""CR CR LF is what a second conversion to Windows line ends leaves of CR LF."""
LONE_CR = re.compile(r"\r(?!\n)")
"""Text without one has as many lines as ``count("\\n")`` says."""
STRAY_BYTE = re.compile("[\udc80-\udcff]")
"""How a byte that is not UTF-8 stands in ``Decoded.raw``."""

# NUL and EOT are the high halves of Latin and Russian letters in UTF-16. No other text has them.
_FOREIGN = re.compile("[\udc80-\udcff\0\4]")
_RUSSIAN_WORD = re.compile("[А-яЁё]{2,}")
_UTF8_WORD = re.compile(rb"(?:[\xd0\xd1][\x80-\xbf]){2}")
_BEYOND_ASCII = re.compile(r"[^\0-\x7f]+")
_RUSSIAN_TEXT = "".join(map(chr, [*range(128), *range(ord("А"), ord("я") + 1)])) + "Ёё№"
_PAGES = {page: _RUSSIAN_TEXT.encode(page) for page in ("cp1251", "cp866")}
_CLEAR_LEAD = 2
_FEWEST_LETTERS = 4


@dataclass(frozen=True)
class Decoded:
    """A file's content. ``raw`` has its BOM, line ends and stray bytes, so it encodes back to the same bytes."""

    raw: str
    encoding: str
    damaged_line: int = 0
    """The first line with bytes of another encoding, or 0."""
    rival: str = ""
    """A code page that fits nearly as well."""

    @property
    def text(self) -> str:
        """Without a BOM, and with U+FFFD for each stray byte."""
        text = self.raw.removeprefix("\ufeff")
        return STRAY_BYTE.sub("\ufffd", text) if self.damaged_line else text


def decoded(data: bytes) -> Decoded | None:
    """None for data that is not text.

    UTF-8 is told by its structure and stays UTF-8 in spite of a stray byte or an appended line. No detector gets that
    right (docs/encodings.md), so one is asked only about the rest.
    """
    if b"\0" not in data and b"\4" not in data:
        with contextlib.suppress(UnicodeDecodeError):
            return Decoded(data.decode(), "utf-8")
    raw = data.decode(errors="surrogateescape")
    foreign = next(_FOREIGN.finditer(raw)).start()
    if _starts_as_utf8(raw, foreign) or _is_mostly_utf8(raw):
        return Decoded(raw, "utf-8", line_at(raw, foreign))
    return _detected(data)


def _starts_as_utf8(raw: str, foreign: int) -> bool:
    is_utf16_appended = raw[foreign] in "\0\4" and "\n" in raw[2:foreign][-2:]
    return raw.startswith("\ufeff") or is_utf16_appended or bool(_RUSSIAN_WORD.search(raw, 0, foreign))


def _is_mostly_utf8(raw: str) -> bool:
    return "\0" not in raw and len(_FOREIGN.findall(raw)) < sum(map(len, _RUSSIAN_WORD.findall(raw)))


def _detected(data: bytes) -> Decoded | None:
    import chardet  # Slow to import, and most files are UTF-8.

    # Statistics cannot tell the pages apart by one word, but as a rule only one of them reads it as Russian letters.
    pages = _russian_pages(data) or list(_PAGES)
    best, *others = chardet.detect_all(
        data,
        ignore_threshold=True,
        max_bytes=len(data) + 1,
        include_encodings=["utf-16", "utf-16-le", "utf-16-be", *pages],
        no_match_encoding=pages[0],
    )
    if best["encoding"] is None:
        return None
    encoding = codecs.lookup(best["encoding"]).name
    if encoding in _PAGES:
        raw, word = data.decode(encoding, "surrogateescape"), _UTF8_WORD.search(data)
        is_short = sum(map(len, _BEYOND_ASCII.findall(raw))) < _FEWEST_LETTERS
        is_close = is_short or any(other["confidence"] * _CLEAR_LEAD >= best["confidence"] for other in others)
        rival = next((page for page in pages if page != encoding and is_close), "")
        stray = word or STRAY_BYTE.search(raw)
        return Decoded(raw, encoding, line_at(raw, stray.start()) if stray else 0, rival)
    if encoding == "utf-16":  # That codec hides the BOM and the byte order, which an edit must write back.
        encoding = "utf-16-be" if data.startswith(codecs.BOM_UTF16_BE) else "utf-16-le"
    elif b"\r\n" in data:  # One-byte lines, with UTF-16 appended to them.
        return None
    raw = data.decode(encoding, "replace")
    return Decoded(raw, encoding, 0 if raw.encode(encoding) == data else line_at(raw, raw.index("\ufffd")))


def _russian_pages(data: bytes) -> list[str]:
    return [page for page, known in _PAGES.items() if not data.translate(None, known)]


def decode(data: bytes) -> str:
    """Text without a BOM, line ends as they are. Never fails, so it suits logs and console output."""
    content = decoded(data)
    return content.text if content else data.decode(errors="replace")


def unix_lines(text: str) -> str:
    """LF at the end of each line, so that ``split("\\n")`` and ``count("\\n")`` agree with ``LINE_END``."""
    if "\r" not in text:
        return text
    plain = text.replace("\r\n", "\n")
    return LINE_END.sub("\n", text) if "\r" in plain else plain


def line_at(text: str, offset: int) -> int:
    """The number of the line, from 1, in text with any line ends."""
    return unix_lines(text[:offset]).count("\n") + 1


def text_of(data: bytes | None) -> str:
    """A file's content as every part of the product sees it: without a BOM and with LF line ends."""
    return unix_lines(decode(data or b""))


def read_bytes(path: Path) -> bytes:
    try:
        return patiently(path.read_bytes)
    except OSError as error:
        raise UserError(phrase("host.cannot_read", path=path, reason=reason_of(error))) from error


def read_text(path: Path) -> str:
    return text_of(read_bytes(path))


def read_exact(path: Path) -> str:
    """``read_text`` for settings, where one misread letter is another login or folder: what is in doubt is refused."""
    data = read_bytes(path)
    if (content := decoded(data)) is None:
        raise UserError(phrase("host.not_text", path=path))
    if content.damaged_line:
        raise UserError(phrase("host.damaged_text", path=path, line=content.damaged_line, encoding=content.encoding))
    rival = content.rival or _page_behind_utf8(data, content)
    if rival and (word := _BEYOND_ASCII.search(content.raw)):
        line = line_at(content.raw, word.start())
        raise UserError(phrase("host.unsure_encoding", path=path, line=line, first=content.encoding, second=rival))
    return unix_lines(content.text)


def _page_behind_utf8(data: bytes, content: Decoded) -> str:
    """A short word in cp866, such as «так», can be valid UTF-8 for a character of a far script."""
    if content.encoding != "utf-8" or "cp866" not in _russian_pages(data):
        return ""
    return "cp866" if "".join(_BEYOND_ASCII.findall(data.decode("cp866"))).islower() else ""
