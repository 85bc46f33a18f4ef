"""Methods that operations add to modules, and take back."""

import re
from pathlib import Path

from agent_profile.host.editable import Editable
from agent_profile.host.paths import fold
from agent_profile.onec.editing.dump import Dump
from agent_profile.onec.syntax.bsl.outline import Method, find_methods, outline

_TRAILING_MARKER = re.compile(r"[^\n]*(?:\n[ \t]*//[^\n]*(?=\n[ \t]*\n|\n?\Z))?")
_ONLY_CLOSINGS = re.compile(r"(?:\s++|//[^\n]*+|#[^\n]*+)*+")


def module_text(dump: Dump, path: Path) -> str:
    """With LF line ends; empty if there is no file."""
    return _editable(dump, path).text


def write_module(dump: Dump, path: Path, text: str) -> None:
    """Lines that stay keep their bytes; a new file gets a BOM and the container's line ends."""
    dump.draft.write(path, _editable(dump, path).rewritten(text))


def find_method(dump: Dump, path: Path, name: str) -> Method | None:
    return next(iter(find_methods(outline(module_text(dump, path)), name)), None)


def add_method(dump: Dump, path: Path, code: str, *, region: str = "", marked: bool = False) -> bool:
    """Add one method unless the module has one of that name, and say whether it was added.

    It goes to the end of ``region`` if the module has that, else after the other methods. ``marked`` puts the
    project's change markers around it, which is for modules that hold somebody else's code.
    """
    text = module_text(dump, path)
    methods = outline(text)
    if find_methods(methods, outline(code)[0].name):
        return False
    block = _block(dump, code, marked)
    if not text:
        # Only a file made here ends with a line break, which tells the removal that there was no file before.
        write_module(dump, path, block if dump.draft.exists(path) else f"{block}\n")
    else:
        position = _place(text, methods, region)
        addition = f"\n\n{block}" if position else f"{block}\n\n"
        dump.draft.write(path, _editable(dump, path).spliced(position, position, addition))
    return True


def remove_untouched_method(dump: Dump, path: Path, code: str) -> None:
    """Undo ``add_method``, provided that nobody has changed the method since."""
    text, body = module_text(dump, path), re.escape(code.strip("\n"))
    block = rf"(?://[^\n]*\n{body}\n//[^\n]*|{body})"
    if re.fullmatch(f"{block}\n", text):
        dump.draft.write(path, None)
    elif found := re.search(rf"\n\n{block}(?=[^\S\n]*(?:\n|\Z))|\A{block}(?:\n\n|\Z)", text):
        dump.draft.write(path, _editable(dump, path).spliced(found.start(), found.end(), ""))


def _block(dump: Dump, code: str, marked: bool) -> str:
    conventions, code = dump.conventions, code.strip("\n")
    if marked and conventions.opening_marker:
        return f"{conventions.opening_marker}\n{code}\n{conventions.closing_marker}"
    return code


def _place(text: str, methods: list[Method], region: str) -> int:
    """The end of the line after which a method goes."""
    inside = [method for method in methods if fold(region) in map(fold, method.regions)]
    heading = rf"^[ \t]*#(?:Область|Region)[ \t]+{re.escape(region)}\b[^\n]*"
    if region and not inside and (found := re.search(heading, text, re.IGNORECASE | re.MULTILINE)):
        return found.end()
    if not inside and _ONLY_CLOSINGS.fullmatch(text, methods[-1].end if methods else 0):
        return len(text.rstrip())
    if methods:
        rest_of_line = _TRAILING_MARKER.match(text, (inside or methods)[-1].end)
        return rest_of_line.end() if rest_of_line else len(text)
    # Methods follow a module's variables and precede its statements.
    variables = list(re.finditer(r"^[ \t]*(?:Перем|Var)\s[^;]*;[^\n]*", text, re.IGNORECASE | re.MULTILINE))
    return variables[-1].end() if variables else 0


def _editable(dump: Dump, path: Path) -> Editable:
    data = dump.draft.read(path)
    return Editable.of(path, data, newline=dump.newline) if data else Editable(path, bom=True, newline=dump.newline)
