"""How many processes load the index, and what each of them does."""

from collections.abc import Callable
from pathlib import Path

from agent_profile.host.worker_pool import usable_cores
from agent_profile.onec.index import store
from agent_profile.onec.index.sources import Job, Tree

BYTES_PER_WORKER = 60 * 2**20
SMALL_JOB = 6 * 2**20
"""Less than this is read sooner than a worker starts."""
MOST_WORKERS = 7
"""They take turns at writing, so more would mostly queue; and together they stay under a gigabyte."""


def worth_starting(size: int) -> int:
    if size < SMALL_JOB:
        return 0
    return min(usable_cores(), MOST_WORKERS, max(2, size // BYTES_PER_WORKER))


def batch_loader(index: Path, trees: dict[int, Tree]) -> Callable[[list[Job]], None]:
    """Called in a worker. The scanners take a while to import, and the process that starts it may not need them."""
    from agent_profile.onec.index.loading import Loader

    return Loader(store.connect(index), trees).load
