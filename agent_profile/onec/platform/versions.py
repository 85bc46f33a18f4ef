"""Platform versions, and what each one can read and do."""

import re

Version = tuple[int, ...]

# Designer does not refuse a key that it does not know: it opens its window and waits.
OLDEST: Version = (8, 3, 12)
GENERATION_ID: Version = (8, 3, 20)
IBCMD_DATA_FOLDER: Version = (8, 3, 20)
SESSION_TERMINATE: Version = (8, 3, 23)
PARTIAL_FLAG: Version = (8, 3, 24)

# The oldest platform that reads each format of an XML dump.
_FORMATS: dict[Version, Version] = {
    (2, 10): (8, 3, 16),
    (2, 11): (8, 3, 17),
    **{(2, 12 + step): (8, 3, 19 + step) for step in range(9)},
    (2, 21): (8, 5, 1),
    (2, 22): (8, 5, 4),
}
_DOTTED = re.compile(r"[0-9]{1,9}(?:\.[0-9]{1,9})*")


def parse_version(text: str) -> Version:
    """``8.3.24`` from itself, ``8.3.24.x`` or ``Version8_3_24``; empty for ``DontUse`` and the like."""
    found = _DOTTED.search(text.replace("_", "."))
    return tuple(map(int, found[0].split("."))) if found else ()


def dotted(version: Version) -> str:
    return ".".join(map(str, version))


def platform_for_format(dump_format: str) -> Version:
    """Empty where it is not known, and the platform's own answer must decide."""
    return _FORMATS.get(parse_version(dump_format), ())
