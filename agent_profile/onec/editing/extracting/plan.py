"""All that is decided about an extraction before its text is written, and the search for a range that would do."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from agent_profile.onec.editing.extracting.exits import Exits, exits_of
from agent_profile.onec.editing.extracting.obstacles import require_movable
from agent_profile.onec.editing.extracting.selection import HostMethod, Obstacle, Selection, overlapping, select
from agent_profile.onec.editing.extracting.variables import Passing, passing_of
from agent_profile.onec.semantic.bsl.control_flow import inner_blocks
from agent_profile.onec.syntax.bsl import tree

LineRange = tuple[int, int]

_NEIGHBOURS = 8
_MAX_TRIED = 150


@dataclass(frozen=True)
class Plan:
    selection: Selection
    exits: Exits
    passing: Passing
    is_async: bool


def plan_of(host: HostMethod, first_line: int, last_line: int) -> Plan:
    selection = select(host, first_line, last_line)
    require_movable(selection)
    exits = exits_of(selection)
    is_async = any(isinstance(node, tree.Await) for node in selection.nodes)
    return Plan(selection, exits, passing_of(selection, may_return=not exits.jumps, is_async=is_async), is_async)


def nearest_range(host: HostMethod, first_line: int, last_line: int) -> LineRange | None:
    """One that can be extracted and shares lines with the given range. Those that hold all of it come first."""
    inner_first = max(first_line, host.lines.line(host.method.body_start) + 1)
    inner_last = min(last_line, host.method.last_line - 1)

    def distance(lines: LineRange) -> tuple[bool, int, LineRange]:
        loses_lines = lines[0] > inner_first or lines[1] < inner_last
        return loses_lines, abs(lines[0] - first_line) + abs(lines[1] - last_line), lines

    found = {_with_whole_directives(host, lines) for lines in _candidates(host, first_line, last_line)}
    ranked = sorted((lines for lines in found if lines[0] <= last_line and first_line <= lines[1]), key=distance)
    wider = [lines for lines in ranked if not distance(lines)[0]]
    for lines in wider[:_MAX_TRIED] + ranked[len(wider) :][:_MAX_TRIED]:
        with suppress(Obstacle):
            plan_of(host, *lines)
            return lines
    return None


def _candidates(host: HostMethod, first_line: int, last_line: int) -> Iterator[LineRange]:
    start, end = host.span(first_line, last_line)
    waiting = [form.body for form in host.forms]
    while waiting:
        block: tree.Block = [statement for statement in waiting.pop() if not isinstance(statement, tree.Declaration)]
        touched = overlapping(block, start, end)
        waiting += [inner for statement in touched for inner in inner_blocks(statement)]
        if touched:
            firsts = [host.lines.line(statement.start) for statement in _near(block, touched[0])]
            lasts = [host.lines.line(statement.end) for statement in _near(block, touched[-1])]
            yield from ((first, last) for first in firsts for last in lasts if first <= last)


def _near(block: tree.Block, statement: tree.Statement) -> tree.Block:
    at = block.index(statement)
    return [block[0], *block[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS + 1], block[-1]]


def _with_whole_directives(host: HostMethod, lines: LineRange) -> LineRange:
    while cut := host.cut_directive(*lines):
        lines = min(lines[0], cut[0]), max(lines[1], cut[1])
    return lines
