"""Occurrences in a form that a test can spell."""

from pathlib import Path

from agent_profile.onec.semantic.symbols import LocalNameSymbol, MetadataSymbol
from agent_profile.onec.syntax.xml.tree import XmlFile


def xml_file(text, encoding="utf-8"):
    return XmlFile(Path("Файл.xml"), text.encode(encoding))


def spans_of(text, occurrences, full_name):
    """The text with each occurrence of that metadata symbol in «…»."""
    for found in sorted(occurrences, key=lambda occurrence: -occurrence.start):
        if found.symbol == MetadataSymbol(full_name):
            text = f"{text[: found.start]}«{text[found.start : found.end]}»{text[found.end :]}"
    return text


def unmarked(marked):
    return marked.replace("«", "").replace("»", "")


def unknown_names(text, occurrences):
    return [text[found.start : found.end] for found in occurrences if found.symbol is None]


def local_uses(text, occurrences, declared_at):
    return [found.start for found in occurrences if found.symbol == LocalNameSymbol(declared_at, "")]
