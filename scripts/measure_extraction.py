"""Extracts random runs of statements from a dump, in memory, and counts the refusals and the new findings.

    python scripts/measure_extraction.py DUMP [DUMP…] [--count 100] [--seed 1]

A module is drawn by its size, then a method, a block and up to eight statements in a row. Each range that a refusal
offers instead is extracted too. The exit code is 1 if any extraction brought a finding.
"""

import argparse
import random
import sys
import time
from collections import Counter
from pathlib import Path

from agent_profile.host.text import text_of
from agent_profile.onec.checks.edits import introduced
from agent_profile.onec.editing.extracting.extraction import CannotExtract, extract_method
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.schema.contexts import Context
from agent_profile.onec.semantic.bsl.control_flow import blocks_of
from agent_profile.onec.syntax.bsl.lexer import Lines
from agent_profile.onec.syntax.bsl.outline import outline
from agent_profile.onec.syntax.bsl.parser import parse_method

NAME = "ВыделенныйФрагмент"
MAX_STATEMENTS = 8
MAX_WEIGHT = 100_000  # Else a few huge modules would take most of the draws from the forms.


def random_range(text: str, chance: random.Random) -> tuple[int, int] | None:
    methods = outline(text)
    if not methods:
        return None
    method = chance.choices(methods, [one.last_line - one.line + 1 for one in methods])[0]
    forms = parse_method(text[method.header_start : method.end], method.header_start, Context.ALL)
    blocks = [block for form in forms for block in blocks_of(form.body) if block]
    if not blocks:
        return None
    block = chance.choices(blocks, [len(block) for block in blocks])[0]
    taken = block[chance.randrange(len(block)) :][: chance.randint(1, MAX_STATEMENTS)]
    lines = Lines(text)
    return lines.line(taken[0].start), lines.line(taken[-1].end)


def findings_after(workspace: Workspace, path: Path, lines: tuple[int, int]) -> int:
    findings = introduced(workspace, [extract_method(workspace, path, *lines, NAME).change])
    for finding in findings:
        print(f"  {path} {lines[0]} {lines[1]}: line {finding.line}, {finding.code}: {finding.message}")
    return len(findings)


def measure(dump: Path, count: int, chance: random.Random) -> int:
    workspace = Workspace.open(dump).snapshot()
    paths = sorted(workspace.root.rglob("*.bsl"))
    weights = [min(path.stat().st_size, MAX_WEIGHT) for path in paths]
    refusals: Counter[str] = Counter()
    extracted = offered = findings = 0
    started = time.process_time()
    while extracted < count:
        path = chance.choices(paths, weights)[0]
        if (lines := random_range(text_of(path.read_bytes()), chance)) is None:
            continue
        try:
            findings += findings_after(workspace, path, lines)
            extracted += 1
        except CannotExtract as refusal:
            refusals[refusal.reason.key.partition(".")[2]] += 1
            if refusal.would_do:
                offered += 1
                findings += findings_after(workspace, path, refusal.would_do)
    print(f"{dump.name}: {extracted} extracted, {findings} new findings, {time.process_time() - started:.0f} s of CPU")
    print(f"  {refusals.total()} refused, {offered} with a range that would do: {dict(refusals.most_common())}")
    return findings


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dumps", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=100, help="extractions in each dump")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    return int(sum(measure(dump, options.count, chance) for dump in options.dumps) > 0)


if __name__ == "__main__":
    sys.exit(main())
