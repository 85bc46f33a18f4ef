"""Versions of the dump format and compatibility modes."""

import re


def version_numbers(text: str) -> tuple[int, ...]:
    """``2.20`` or ``Version8_3_24`` as numbers."""
    return tuple(map(int, re.findall(r"[0-9]{1,6}", text)))
