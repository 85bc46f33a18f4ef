"""How long the metadata model takes to answer, and how much shorter ``meta`` is than the XML.

Usage: python scripts/benchmark_metadata.py DUMP
"""

import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

from agent_profile.onec.metadata.summary import Summary
from agent_profile.onec.metadata.summary_text import Lines
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.schema import kinds


def measure(label: str, work: Callable[[], object], repeats: int = 1) -> None:
    start = time.process_time()
    for _ in range(repeats):
        work()
    print(f"{label}: {(time.process_time() - start) / repeats * 1000:.2f} ms of CPU")


def main(root: Path) -> None:
    workspace = Workspace.open(root)
    measure("Find the containers", lambda: workspace.containers)
    container = workspace.containers[0]
    measure("Read the list of objects", lambda: container.names(kinds.CATALOG))
    largest = max(container.objects(kinds.CATALOG), key=lambda catalog: catalog.path.stat().st_size)
    measure("Read the largest catalog", lambda: workspace.require(largest.full_name).attributes)
    measure("The same again", lambda: workspace.require(largest.full_name).attributes, 100)
    measure("First lock of a path", lambda: workspace.lock_of(largest.path))
    measure("The same again", lambda: workspace.lock_of(largest.path), 100)

    summary, lines = Summary(workspace.snapshot()), Lines("en", brief=True)
    objects = [*container.objects(kinds.CATALOG), *container.objects(kinds.DOCUMENT)]
    described = statistics.median(len("\n".join(lines.of_object(summary.of_object(one)))) for one in objects)
    written = statistics.median(len(one.path.read_text(encoding="utf-8-sig")) for one in objects)
    print(f"Median of {len(objects)} catalogs and documents: {described:.0f} characters, {written:.0f} as XML")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
