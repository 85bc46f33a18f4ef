"""``write`` and ``edit``. The model works with plain LF text; the file keeps its BOM, encoding and line ends."""

import os
from pathlib import Path
from typing import Annotated

from agent_profile.core.catalogue import phrase
from agent_profile.core.changes import FileChange
from agent_profile.core.effects import Effects
from agent_profile.core.errors import UserError
from agent_profile.core.messages import Json
from agent_profile.host.editable import Editable
from agent_profile.host.text import read_bytes, unix_lines
from agent_profile.tools.capability import Result, capability
from agent_profile.tools.context import Context
from agent_profile.tools.files.masked_text import MaskedText
from agent_profile.tools.files.matching import Match, locate
from agent_profile.tools.files.reading import load

_DUMP_TEXT = (".bsl", ".xml", ".txt", ".html", ".mdo", ".form")
_PROSE = (".md", ".txt", ".rst", ".adoc")


def writes_path(context: Context, arguments: Json) -> Effects:
    """Refused early if it must be. The question, if there is one, comes later with the diff."""
    context.keeper.check(Effects(writes=(context.path(arguments["path"]),)))
    return Effects(edits=True)


@capability(tool="write", effects=writes_path)
async def write(context: Context, path: str, content: str) -> Result:
    """Create a file, or replace all of one."""
    target = context.path(path)
    if path.rstrip().endswith(("/", "\\")):
        raise UserError("path must name a file. Its folders are created with it.")
    before = _current(context, target) if os.path.lexists(target) else None
    blank = _blank(context, target)
    file = Editable.of(target, before, newline=blank.newline) if before else blank
    content = _same_ending(file.text, unix_lines(content))
    text = MaskedText.of(file.text)
    after = file.rewritten(text.edited(0, len(text.shown), content, is_prose=target.suffix.lower() in _PROSE))
    if after == before:
        return Result(f"{context.shown(target)} already has this content.")
    await context.apply([FileChange(target, before, after)])
    return Result(f"{'Created' if before is None else 'Rewrote'} {context.shown(target)}.")


@capability(tool="edit", effects=writes_path)
async def edit(
    context: Context, path: str, oldText: Annotated[str, "Must occur once; no line numbers"], newText: str
) -> Result:
    """Replace one fragment of a file. Returns the findings that the change introduced."""
    target = context.path(path)
    before = _current(context, target)
    file = Editable.of(target, before, newline=_blank(context, target).newline)
    old, new = (unix_lines(text).removeprefix("\ufeff") for text in (oldText, newText))
    if old == new:
        raise UserError("oldText and newText are the same, so there is nothing to change.")
    if not old and file.text:
        raise UserError("oldText is empty. To add text, give a line next to the place and repeat it in newText.")
    text = MaskedText.of(file.text)
    match = _locate(text, old, new) if old else Match(0, 0, new)
    edited = text.edited(match.start, match.end, match.replacement, is_prose=target.suffix.lower() in _PROSE)
    start, end = text.real_offset(match.start), text.real_offset(match.end)
    after = file.spliced(start, end, edited[start : len(edited) - len(file.text) + end])
    if after == before:
        raise UserError("Nothing was changed: oldText fits only loosely, and newText then equals the file's text.")
    await context.apply([FileChange(target, before, after)])
    line = file.text.count("\n", 0, start) + 1
    return Result(f"Edited {context.shown(target)}:{line}.")


def _locate(text: MaskedText, old: str, new: str) -> Match:
    """In the text as the model read it. It may also quote a whole value that it knows, having written it."""
    at = text.real.find(old) if text.spans and old not in text.shown and text.real.count(old) == 1 else -1
    span = text.shown_span(at, at + len(old)) if at >= 0 else None
    return Match(*span, new) if span else locate(text.shown, old, new)


def _current(context: Context, path: Path) -> bytes:
    data = load(context, path)
    if context.read_files.is_stale(path, data):
        raise UserError(phrase("host.changed_since_read", path=context.shown(path)))
    return data


def _blank(context: Context, path: Path) -> Editable:
    """A new file under a dump is saved as the dump's own root file is."""
    location = context.project.workspace.locate(path) if path.suffix.lower() in _DUMP_TEXT else None
    if location is None or not location.container.descriptor.is_file():
        # Windows PowerShell reads a script without a BOM in the ANSI code page.
        return Editable(path, bom=path.suffix.lower() == ".ps1")
    sample = read_bytes(location.container.descriptor)[:4096]
    return Editable(path, bom=sample.startswith(b"\xef\xbb\xbf"), newline="\r\n" if b"\r\n" in sample else "\n")


def _same_ending(old: str, new: str) -> str:
    """Models end every text with a line break. An untouched last line keeps the ending that it had."""
    last = old.removesuffix("\n").rpartition("\n")[2]
    if not last or last != new.removesuffix("\n").rpartition("\n")[2]:
        return new
    return new.removesuffix("\n") + ("\n" if old.endswith("\n") else "")
