"""Where in the module the new method goes, and under which preprocessor conditions."""

import re
from dataclasses import dataclass

from agent_profile.onec.editing.extracting.selection import BRANCH_KINDS, Selection
from agent_profile.onec.schema.contexts import Context
from agent_profile.onec.semantic.bsl.interface import deprecation_of
from agent_profile.onec.syntax.bsl import tree

_PRIVATE_REGION = re.compile(r"#\s*\w+\s+(?:СлужебныеПроцедурыИФункции|Private)\b", re.IGNORECASE)
# A comment that hangs on a method's end, such as the closing mark of a change, stays with it.
_REST_OF_METHOD = re.compile(r"[^\n]*(?:(?:\n[ \t]*//[^\n]*)+(?=\n[ \t]*\n|\n?\Z))?")


@dataclass(frozen=True)
class Placement:
    """``offset`` is the end of a line. Each of ``conditions`` is an ``#Если`` down to the branch that is wanted."""

    offset: int
    conditions: list[list[str]]


def placement_of(selection: Selection) -> Placement:
    host = selection.host
    module = host.model.tree
    wanted = _targets(selection.branches)
    offset = _end_of_private_region(selection, wanted)
    if offset is None:
        rest = _REST_OF_METHOD.match(host.text, host.method.end)
        offset = rest.end() if rest else host.method.end
        if any(host.method.end <= routine.start < offset for routine in module.routines):
            offset = host.method.end
    around = _branches_at(module, offset)
    missing = [branch for branch in selection.branches if branch not in around]
    if wanted and _targets(around) & (host.model.context.known_targets or Context.ALL) == wanted and around:
        missing = [branch for branch in missing if branch.start > host.method.start]
    return Placement(offset, [_lines_down_to(module, branch) for branch in missing])


def _end_of_private_region(selection: Selection, wanted: Context) -> int | None:
    """None if the old method is there too, or is deprecated: its parts are to go when it does."""
    host = selection.host
    module = host.model.tree
    regions = [block for block in module.blocks if block.kind == "Region" and _PRIVATE_REGION.match(block.line)]
    if deprecation_of(host.method) is not None or any(
        region.start < selection.start < region.end for region in regions
    ):
        return None
    for region in regions:
        offset = host.text.index("\n", len(host.text[: region.end].rstrip()))
        is_among_methods = not any(
            routine.start < offset and (not routine.name or offset < routine.end) for routine in module.routines
        )
        around = _branches_at(module, offset)
        is_compiled = all(branch in selection.branches for branch in around) or (wanted and wanted in _targets(around))
        if is_among_methods and is_compiled and all(declaration.end <= offset for declaration in module.declarations):
            return offset
    return None


def _branches_at(module: tree.Module, offset: int) -> list[tree.PreprocessorBlock]:
    return [block for block in module.blocks_at(offset) if block.kind in BRANCH_KINDS]


def _targets(branches: list[tree.PreprocessorBlock]) -> Context:
    return branches[-1].targets if branches else Context.ALL


def _lines_down_to(module: tree.Module, branch: tree.PreprocessorBlock) -> list[str]:
    lines = [branch.line]
    while branch.kind != "If":
        branch = next(block for block in module.blocks if block.end == branch.start and block.kind in BRANCH_KINDS)
        lines.insert(0, branch.line)
    return lines
