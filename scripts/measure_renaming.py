"""Random renamings in a real configuration: do they bring findings, and does renaming back restore every byte?

    python scripts/measure_renaming.py DUMP [--count 100] [--seed 1]

All is done in memory, so the dump is not written and its vendor's locks do not count. The kinds take turns.
"""

import argparse
import random
import sys
import time
from collections import Counter
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from agent_profile.onec.editing.renaming.targets import Target
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.schema import kinds
from tests.support import renames

_FORM_KINDS = ("form item", "form attribute", "form command", "form parameter")
_ATTEMPTS = 40


def drawn(workspace: Workspace, chance: random.Random) -> Iterator[tuple[str, Target]]:
    described = renames.metadata_targets(workspace)
    forms = [
        known.holder for known in (*described["Form"], *described["object"]) if known.holder.kind in kinds.FORM_KINDS
    ]
    modules = [location.path for container in workspace.containers for location in container.modules()]
    order = [*sorted(described), *_FORM_KINDS, *renames.CODE_KINDS, "object", "Attribute", "method"]
    chance.shuffle(order)
    for kind in cycle(order):
        for _ in range(_ATTEMPTS):
            if kind in _FORM_KINDS:
                pool = renames.form_targets(chance.choice(forms))
            elif kind not in renames.CODE_KINDS:
                pool = described
            elif kind != "module variable" or _has_variables(path := chance.choice(modules)):
                pool = renames.code_targets(workspace, path if kind == "module variable" else chance.choice(modules))
            else:
                continue
            if kind in pool:
                yield kind, chance.choice(pool[kind])
                break


def _has_variables(module: Path) -> bool:
    data = module.read_bytes()
    return b"\nVar " in data or "\nПерем ".encode() in data


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump", type=Path)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    workspace, chance = Workspace.open(options.dump).snapshot(), random.Random(options.seed)
    search, totals, doubts = renames.RememberedSearch(workspace), Counter[str](), []
    for kind, target in islice(drawn(workspace, chance), options.count):
        lead, tail = ("Other", "Thing") if target.name.isascii() else ("Иное", "Имя")
        name = chance.choice(
            (f"{lead}{target.name}"[:80], f"{target.name[:70]}{lead}", f"{lead}{tail}{chance.randrange(99)}")
        )
        started = time.process_time()
        trip = renames.there_and_back(workspace, target, name, search)
        totals.update(renamings=1, places=trip.places, faulty=bool(trip.faults))
        doubts.append(trip.doubts)
        spent = time.process_time() - started
        print(
            f"{kind}: {target.label} -> {name}: {trip.places} places, {trip.doubts} uncertain, {spent:.1f} s",
            flush=True,
        )
        for fault in trip.faults:
            print(f"    FAULT {fault}", flush=True)
    doubts.sort()
    print(dict(totals), f"uncertain: median {doubts[len(doubts) // 2]}, most {doubts[-1]}")
    return 1 if totals["faulty"] else 0


if __name__ == "__main__":
    sys.exit(main())
