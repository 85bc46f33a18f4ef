"""The operation itself: what the module must be like, which names are taken, and the new bytes."""

import re
from dataclasses import dataclass
from pathlib import Path

from agent_profile.core.catalogue import Phrase, phrase
from agent_profile.core.changes import FileChange
from agent_profile.core.errors import UserError
from agent_profile.host.editable import Editable
from agent_profile.host.paths import fold
from agent_profile.host.text import text_of
from agent_profile.onec.editing.extracting.plan import LineRange, nearest_range, plan_of
from agent_profile.onec.editing.extracting.selection import HostMethod, Obstacle
from agent_profile.onec.editing.extracting.writing import Writer, spliced
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.schema.naming import identifier
from agent_profile.onec.semantic.bsl.calls import CONTINUE_CALL
from agent_profile.onec.semantic.bsl.context import ModuleContext
from agent_profile.onec.semantic.bsl.entry_points import bound_handlers, is_event, twin_paths
from agent_profile.onec.semantic.bsl.model import ModuleModel
from agent_profile.onec.syntax.bsl.lexer import KEYWORD_KINDS
from agent_profile.onec.syntax.bsl.outline import Method, find_methods, outline

_SOFT_KEYWORDS = frozenset({"асинх", "async", "ждать", "await"})
_COVERS_NEXT_LINE = re.compile(r"\s*//\s*(?:@skip-check|pi-1c\s*:\s*ignore\b(?!-))", re.IGNORECASE)


class CannotExtract(UserError):
    """``would_do`` is the nearest range that can be extracted."""

    def __init__(self, reason: Phrase, would_do: LineRange | None = None) -> None:
        advice = phrase("extract.would_do", first=would_do[0], last=would_do[1]) if would_do else ""
        super().__init__(phrase("extract.refused", reason=reason, advice=advice))
        self.reason, self.would_do = reason, would_do


@dataclass(frozen=True)
class Extraction:
    """``line`` is that of the new method's header."""

    change: FileChange
    signature: str
    line: int


def extract_method(workspace: Workspace, path: Path, first_line: int, last_line: int, name: str) -> Extraction:
    """Lines count from 1, and both are taken."""
    workspace, name = workspace.snapshot(), identifier(name)
    before = workspace.files.read(path) if path.suffix.lower() == ".bsl" else None
    if before is None:
        raise UserError(phrase("extract.no_module", path=path))
    file = Editable.of(path, before)
    lines = file.text.split("\n")
    if not 1 <= first_line <= last_line <= len(lines):
        raise UserError(phrase("extract.bad_lines", first=first_line, last=last_line, count=len(lines)))
    host = _host(workspace, path, file.text, first_line, last_line)
    _require_free(host.model.context, name)
    try:
        plan = plan_of(host, *_trimmed(lines, first_line, last_line))
    except Obstacle as obstacle:
        raise CannotExtract(obstacle.reason, nearest_range(host, first_line, last_line)) from None
    writer = Writer(plan, name)
    text = spliced(file.text, writer.splices())
    change = FileChange(path, before, file.rewritten(text))
    return Extraction(change, writer.signature, find_methods(outline(text), name)[0].line)


def _trimmed(lines: list[str], first: int, last: int) -> LineRange:
    """Empty lines at the ends stay where they are. A comment that silences a check goes with the line under it."""
    while first < last and not lines[first - 1].strip():
        first += 1
    while first < last and not lines[last - 1].strip():
        last -= 1
    while first < last and _COVERS_NEXT_LINE.match(lines[last - 1]):
        last -= 1
    while first > 1 and _COVERS_NEXT_LINE.match(lines[first - 2]):
        first -= 1
    return first, last


def _host(workspace: Workspace, path: Path, text: str, first_line: int, last_line: int) -> HostMethod:
    method = next((found for found in outline(text) if found.line <= last_line and first_line <= found.last_line), None)
    if method is None:
        raise CannotExtract(phrase("extract.no_method"))
    key = fold(method.name)
    host = HostMethod(ModuleModel(workspace, path, text, focus=lambda source: key in fold(source)), method)
    module = host.model.tree
    mistakes = [
        problem
        for problem in module.problems
        if problem.code == "preprocessor"
        or (method.start <= problem.at <= method.end and problem.code != "preprocessor-symbol")
    ]
    if mistakes or not host.forms or any(form.is_broken for form in host.forms):
        line = host.lines.line(mistakes[0].at) if mistakes else method.line
        raise CannotExtract(phrase("extract.broken", line=line))
    if host.cut_directive(method.line, method.last_line):
        raise CannotExtract(phrase("extract.split_method", name=method.name))
    _require_uncontrolled(host.model.context, method)
    return host


def _twin_methods(module: ModuleContext) -> list[tuple[Path, Method]]:
    texts = {path: text_of(module.workspace.files.read(path)) for path in twin_paths(module)}
    return [(path, method) for path, text in texts.items() for method in outline(text)]


def _require_uncontrolled(module: ModuleContext, method: Method) -> None:
    for _, twin in _twin_methods(module):
        if (
            twin.interceptor
            and twin.interceptor.kind == "change"
            and fold(twin.interceptor.target) == fold(method.name)
        ):
            raise CannotExtract(phrase("extract.controlled", name=method.name, copy=twin.name))


def _require_free(module: ModuleContext, name: str) -> None:
    key, world = fold(name), module.world
    if key in KEYWORD_KINDS or key in _SOFT_KEYWORDS:
        raise UserError(phrase("extract.name_keyword", name=name))
    if key in module.interface.methods or any(fold(twin.name) == key for _, twin in _twin_methods(module)):
        raise UserError(phrase("extract.name_method", name=name))
    own = module.this.api if module.this else None
    if key in CONTINUE_CALL or world.api.function(key) or (own and own.method(key)):
        raise UserError(phrase("extract.name_platform", name=name))
    visible = [owner.module for owner in world.global_modules] + [interface for interface, _ in world.applications]
    if any(method.export for interface in visible if interface for method in interface.methods.get(key, ())):
        raise UserError(phrase("extract.name_global", name=name))
    if is_event(module, name) or key in bound_handlers(module):
        raise UserError(phrase("extract.name_handler", name=name))
