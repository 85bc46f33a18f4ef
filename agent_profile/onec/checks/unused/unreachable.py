"""Statements to which no path leads."""

from collections.abc import Iterator

from agent_profile.onec.checks.unused.reading import ModuleReading
from agent_profile.onec.checks.unused.results import Unused
from agent_profile.onec.semantic.bsl.control_flow import ControlFlow, inner_blocks, reached
from agent_profile.onec.syntax.bsl import tree


def unreachable_code(reading: ModuleReading) -> Iterator[Unused]:
    """The first statement of each run that no form of its method reaches."""
    for forms in reading.methods:
        running: set[int] = set()
        for form in forms:
            control = ControlFlow(form)
            points = reached([control.start])
            running |= {statement.start for statement, entry in control.entries.items() if entry in points}
        for start in {start for form in forms for start in _first_dead(form.body, running)}:
            if not reading.is_vendor_line(forms[0], start):
                yield reading.unused(start, "unreachable", forms[0].name)


def _first_dead(block: tree.Block, running: set[int]) -> Iterator[int]:
    is_after_dead = False
    for statement in block:
        if isinstance(statement, tree.Empty):
            continue
        is_dead = statement.start not in running
        if is_dead and not is_after_dead:
            yield statement.start
        for inner in () if is_dead else inner_blocks(statement):
            yield from _first_dead(inner, running)
        is_after_dead = is_dead
