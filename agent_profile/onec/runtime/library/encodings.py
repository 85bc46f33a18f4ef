"""Text as bytes, and in addresses."""

import codecs
from urllib.parse import quote_from_bytes, unquote_to_bytes

from agent_profile.onec.runtime.enumerations import EnumValue, enum_name
from agent_profile.onec.runtime.errors import Unsupported
from agent_profile.onec.runtime.global_context import function
from agent_profile.onec.runtime.session import current_session
from agent_profile.onec.runtime.values import Value, from_unicode, to_unicode

_OF_ENUMERATION = {"UTF8": "utf-8", "UTF16": "utf-16-le", "ANSI": "cp1251", "OEM": "cp866", "Системная": "cp1251"}
_MARKS = {"utf-8": codecs.BOM_UTF8, "utf-16-le": codecs.BOM_UTF16_LE, "utf-16-be": codecs.BOM_UTF16_BE}
_SINGLE_BYTE = ("cp1251", "cp1252", "cp866", "koi8-r", "koi8-u", "iso8859-1", "iso8859-5", "ascii")
_URL_SIGNS = "!#$%&'()*+,/:;=?@[]"


def codec_of(encoding: Value, position: int) -> str:
    """Python's name for a ``КодировкаТекста`` or an encoding's name. Неопределено is UTF-8."""
    if encoding is None or encoding == "":
        return "utf-8"
    if type(encoding) is not str:
        name = enum_name(encoding, "КодировкаТекста", position)
        if not name.startswith("UTF"):
            current_session().assume("the server runs Russian Windows")
        return _OF_ENUMERATION[name]
    try:
        codec = codecs.lookup(encoding).name
    except (LookupError, ValueError):
        codec = ""
    if codec not in (*_MARKS, *_SINGLE_BYTE, "utf-16"):
        raise Unsupported(f"Кодировка {encoding}")
    return "utf-16-le" if codec == "utf-16" else codec


def encoded(text: str, codec: str, *, with_mark: bool = False) -> bytes:
    return (_MARKS.get(codec, b"") if with_mark else b"") + to_unicode(text).encode(codec, "replace")


def decoded(data: bytes, codec: str) -> str:
    return from_unicode(data.removeprefix(_MARKS.get(codec, b"")).decode(codec, "replace"))


@function("КодироватьСтроку")
def encode_for_url(text: str, way: EnumValue, encoding: Value = None) -> str:
    return quote_from_bytes(encoded(text, codec_of(encoding, 3)), "" if way.name == "КодировкаURL" else _URL_SIGNS)


@function("РаскодироватьСтроку")
def decode_from_url(text: str, way: EnumValue, encoding: Value = None) -> str:
    codec = codec_of(encoding, 3)
    return decoded(unquote_to_bytes(encoded(text, codec)), codec)
