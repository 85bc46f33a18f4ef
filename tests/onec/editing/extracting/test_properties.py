import random
from contextlib import suppress
from itertools import combinations_with_replacement

import pytest

from agent_profile.host.text import text_of
from agent_profile.onec.checks.edits import introduced
from agent_profile.onec.editing.extracting.extraction import CannotExtract, extract_method
from agent_profile.onec.semantic.bsl.control_flow import blocks_of
from agent_profile.onec.syntax.bsl.lexer import Lines
from agent_profile.onec.syntax.bsl.parser import parse
from tests.support.checks import DEMO, PLACES, workspace
from tests.support.random_methods import MethodMaker, observed

MODULE = DEMO / PLACES["both"]


def runs_of_statements(text, routines):
    lines = Lines(text)
    blocks = (block for routine in routines for block in blocks_of(routine.body))
    pairs = (pair for block in blocks for pair in combinations_with_replacement(block, 2))
    return sorted({(lines.line(first.start), lines.line(last.end)) for first, last in pairs})


def extracted(view, path, lines):
    """The change for these lines, or for those that the refusal offers, which must then do."""
    try:
        return extract_method(view, path, *lines, "Выделенный").change
    except CannotExtract as refusal:
        return refusal.would_do and extract_method(view, path, *refusal.would_do, "Выделенный").change


def behaviour(text):
    shared = [3]
    calls = [[[first], [second], [first + second]] for first in range(3) for second in range(2)]
    return [observed(text, arguments) for arguments in [*calls, [shared, shared, shared]]]


@pytest.mark.parametrize("seed", range(4))
def test_a_random_method_does_the_same_after_any_extraction(seed):
    chance, done = random.Random(seed), 0
    for _ in range(15):
        text = MethodMaker(chance).module()
        view = workspace().with_files({MODULE: text.encode()})
        expected, runs = behaviour(text), runs_of_statements(text, parse(text).routines[:1])
        for lines in chance.sample(runs, min(len(runs), 6)):
            if change := extracted(view, MODULE, lines):
                after = text_of(change.after)
                assert behaviour(after) == expected, (lines, text, after)
                errors = [found for found in introduced(view, [change]) if found.severity == "error"]
                assert errors == [], (lines, text, after)
                done += 1
    assert done > 50


def test_no_extraction_from_the_demo_brings_a_finding():
    done = 0
    for path in sorted(DEMO.rglob("*.bsl")):
        text = text_of(path.read_bytes())
        runs = runs_of_statements(text, parse(text).routines)
        for lines in random.Random(path.name).sample(runs, min(len(runs), 15)):
            if change := extracted(workspace(), path, lines):
                assert introduced(workspace(), [change]) == [], (path, lines)
                done += 1
    assert done > 100


def test_any_two_lines_give_a_module_that_parses_or_a_refusal():
    chance = random.Random(1)
    for _ in range(10):
        text = MethodMaker(chance).module()
        view = workspace().with_files({MODULE: text.encode()})
        for _ in range(15):
            first = chance.randint(1, text.count("\n"))
            with suppress(CannotExtract):
                last = min(first + chance.randrange(6), text.count("\n"))
                after = text_of(extract_method(view, MODULE, first, last, "Выделенный").change.after)
                assert (parse(after).problems, behaviour(after)) == ([], behaviour(text)), (first, last, text)
