import os
from collections import deque
from functools import partial

import pytest

from agent_profile.host.worker_pool import run_in_workers, take

# What a worker prepares must be importable there, so these jobs are Python expressions.
EVALUATOR = partial(partial, eval)


def run(count, expressions, meanwhile=None):
    jobs, results = deque(expressions), {}
    run_in_workers(count, EVALUATOR, jobs, results.__setitem__, meanwhile and partial(meanwhile, jobs))
    return results, list(jobs)


def test_every_job_is_done_in_another_process():
    results, left = run(2, [f"({number}, __import__('os').getpid())" for number in range(20)])
    assert sorted(number for number, _ in results.values()) == list(range(20))
    assert os.getpid() not in {process for _, process in results.values()}
    assert left == []


def test_what_a_job_prints_does_not_spoil_its_result():
    job = "print('Шум', flush=True) or 'Итог\\r\\n\\x1a'"
    assert run(1, [job]) == ({job: "Итог\r\n\x1a"}, [])


@pytest.mark.parametrize("fatal", ["1 / 0", "__import__('os')._exit(9)"])
def test_the_jobs_of_a_worker_that_dies_are_left_to_the_caller(fatal):
    results, left = run(1, ["1", fatal, "3"])
    assert (results, sorted(left)) == ({"1": 1}, sorted([fatal, "3"]))


def test_the_caller_may_take_jobs_too():
    taken, expressions = [], [str(number) for number in range(50)]
    results, left = run(1, expressions, lambda jobs: taken.extend(take(jobs)))
    assert (sorted([*results, *taken]), left) == (sorted(expressions), [])


def test_an_error_in_the_report_stops_the_run():
    reported = []

    def report(job, result):
        reported.append(result)
        raise OSError("stop")

    with pytest.raises(OSError, match="stop"):
        run_in_workers(2, EVALUATOR, deque(map(str, range(100))), report)
    assert len(reported) <= 2


@pytest.mark.parametrize(("worker_bytes", "processes"), [(1, 3), (2**40, 1)])
def test_a_worker_that_outgrows_its_memory_gives_way_to_a_fresh_one(worker_bytes, processes):
    jobs, results = deque(f"({number}, __import__('os').getpid())" for number in range(3)), {}
    run_in_workers(1, EVALUATOR, jobs, results.__setitem__, worker_bytes=worker_bytes)
    assert [number for number, _ in results.values()] == [0, 1, 2]
    assert len({process for _, process in results.values()}) == processes
