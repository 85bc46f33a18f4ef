"""Spreading jobs over worker processes. Run as a program, this module is one worker."""

import contextlib
import os
import pickle
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import IO, TypeVar

from agent_profile.host import children

Job = TypeVar("Job")
Result = TypeVar("Result")

_WORKER_FAILURES = (OSError, EOFError, pickle.UnpicklingError)


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def run_in_workers(
    count: int,
    prepare: Callable[[], Callable[[Job], Result]],
    jobs: deque[Job],
    done: Callable[[Job, Result], None],
    meanwhile: Callable[[], None] | None = None,
    worker_bytes: int | None = None,
) -> None:
    """Empties ``jobs``, except for those that workers failed at: the caller does these itself, and so sees why.

    Each worker calls ``prepare`` once, and gives its jobs to what that returns; all of them must pickle.
    ``done`` is called in other threads, one call at a time, and may raise to stop the run.
    ``meanwhile`` runs in this thread, and may ``take`` jobs too.
    A worker that has grown past ``worker_bytes`` gives way to a fresh one, and its caches go with it.
    """
    failed: list[Job] = []
    reporting = threading.Lock()

    def feed() -> None:
        try:
            with contextlib.closing(_results(prepare, jobs, failed, worker_bytes)) as results:
                for job, result in results:
                    with reporting:
                        done(job, result)
        except BaseException:
            jobs.clear()
            raise

    with ThreadPoolExecutor(count) as threads:
        try:
            feeders = [threads.submit(feed) for _ in range(count)]
            if meanwhile:
                meanwhile()
            for feeder in feeders:
                feeder.result()
        except BaseException:
            jobs.clear()
            raise
    jobs.extend(failed)


def take(jobs: deque[Job]) -> Iterator[Job]:
    """The jobs that no other thread has taken first."""
    with contextlib.suppress(IndexError):
        while True:
            yield jobs.popleft()


def _results(
    prepare: Callable[[], Callable[[Job], Result]], jobs: deque[Job], failed: list[Job], worker_bytes: int | None
) -> Generator[tuple[Job, Result], None, None]:
    """The jobs of one worker and its successors. A worker that fails has none."""
    with contextlib.suppress(*_WORKER_FAILURES):
        while jobs:
            with children.start(__name__) as worker:
                assert worker.stdin
                assert worker.stdout
                _send(worker.stdin, prepare)
                for job in take(jobs):
                    try:
                        _send(worker.stdin, job)
                        result = pickle.load(worker.stdout)
                    except _WORKER_FAILURES:
                        failed.append(job)
                        raise
                    yield job, result
                    if worker_bytes is not None and _memory_of(worker.pid) > worker_bytes:
                        break


def _memory_of(pid: int) -> int:
    """With its children: on Windows a virtual environment's python.exe only starts the real one."""
    import psutil  # Slow to import, and the index sets no limit.

    with contextlib.suppress(psutil.Error):
        process = psutil.Process(pid)
        return sum(member.memory_info().rss for member in (process, *process.children()))
    return 0


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _serve() -> None:
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr  # A stray print must not get among the replies.
    work = pickle.load(requests)()
    with contextlib.suppress(EOFError):
        while True:
            _send(replies, work(pickle.load(requests)))


if __name__ == "__main__":
    _serve()
