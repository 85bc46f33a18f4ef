"""Measure the index beside rlm-tools-bsl in one run.

    python scripts/benchmark_index.py SSL_DUMP --peer path/to/rlm-bsl-index
    python scripts/benchmark_index.py SSL_DUMP --large DUMP [--large DUMP] [--peer ... --peer-on-largest]

The dumps are only read: the update is measured on a copy, and both indexes go to a temporary folder.
"""

import argparse
import contextlib
import os
import random
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

REPOSITORY = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(REPOSITORY))

from agent_profile.onec.index.index import Index  # noqa: E402
from agent_profile.project.indexing import Indexing  # noqa: E402
from agent_profile.project.project import Project  # noqa: E402

QUESTIONS = REPOSITORY / "tests/onec/index/ssl_questions.tsv"
POPULAR = "ОбщегоНазначения.ЗначениеРеквизитаОбъекта"
EDITED = "CommonModules/Пользователи/Ext/Module.bsl"
SAMPLE = 200
ATTRIBUTES = 30


@dataclass(frozen=True)
class Cost:
    """Of a process with all its children. Memory is the peak of their summed resident sizes."""

    wall: float
    cpu: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.wall:7.2f} s wall {self.cpu:7.2f} s CPU {self.megabytes:6.0f} MB"


def measure(command: Sequence[object], folder: Path) -> Cost:
    cpu_seen: dict[int, float] = {}
    peak, before, started = 0, sum(os.times()[2:4]), time.perf_counter()
    with psutil.Popen(list(map(str, command)), cwd=folder, stdout=subprocess.DEVNULL) as process:
        while True:
            with contextlib.suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                cpu_seen |= {member.pid: sum(member.cpu_times()[:2]) for member in family}
            with contextlib.suppress(psutil.TimeoutExpired):
                code = process.wait(0.1)
                break
    if code:
        sys.exit(f"{command} ended with {code}")
    # Windows does not account for children that have ended, so there the samples have to do.
    cpu = sum(os.times()[2:4]) - before or sum(cpu_seen.values())
    return Cost(time.perf_counter() - started, cpu, peak / 1e6)


def median(costs: Sequence[Cost]) -> Cost:
    return Cost(*(statistics.median(getattr(cost, name) for cost in costs) for name in ("wall", "cpu", "megabytes")))


def ours(dump: Path, *flags: str) -> Cost:
    return measure([sys.executable, "-m", "agent_profile", "index", *flags], dump)


def theirs(peer: Path, dump: Path, action: str) -> Cost:
    if action == "build":
        shutil.rmtree(os.environ["RLM_INDEX_DIR"], ignore_errors=True)
    return measure([peer, "index", action, dump], dump)


def compare(title: str, runs: int, own: Callable[[], Cost], peer: Callable[[], Cost] | None) -> None:
    """The two take turns, so that a change in the machine's load meets both."""
    pairs = [(own(), peer() if peer else None) for _ in range(runs)]
    mine = median([pair[0] for pair in pairs])
    print(f"{title:18} pi-1c {mine}")
    if others := [other for _, other in pairs if other]:
        other = median(others)
        print(f"{'':18} rlm   {other}   ratio: wall {mine.wall / other.wall:.2f}, CPU {mine.cpu / other.cpu:.2f}")


def timed(title: str, action: Callable[[str], object], arguments: Sequence[str]) -> None:
    times = []
    for argument in arguments:
        started = time.perf_counter()
        action(argument)
        times.append(1000 * (time.perf_counter() - started))
    times.sort()
    high = times[len(times) * 95 // 100]
    print(f"{title:18} in process, ms: median {statistics.median(times):.1f}, 95% {high:.1f}, most {times[-1]:.1f}")


def index_of(dump: Path) -> Index:
    index = Project(dump).shared(Indexing).index
    sources = sum(path.stat().st_size for path in dump.rglob("*.bsl"))
    print(f"{'':18} {index.totals()}, {sources / 1e6:.0f} MB of BSL, index {index.path.stat().st_size / 1e6:.0f} MB")
    return index


def ask_questions(index: Index) -> None:
    with contextlib.closing(sqlite3.connect(index.path)) as database:
        rows = database.execute(
            "SELECT title || '.' || name FROM symbols s JOIN files f ON f.id = s.id >> 20 WHERE kind = 0 ORDER BY 1"
        )
        methods = random.Random(1).sample([name for (name,) in rows], SAMPLE)
        parts = database.execute(
            "SELECT kind, ltrim(title || '.', '.') || place || name FROM symbols s JOIN files f ON f.id = s.id >> 20"
            " WHERE kind = 1 OR (kind = 2 AND place LIKE '%.Реквизит.') ORDER BY 2"
        ).fetchall()
    objects = random.Random(1).sample([name for kind, name in parts if kind == 1], SAMPLE)
    attributes = random.Random(1).sample([name for kind, name in parts if kind == 2], ATTRIBUTES)
    lines = QUESTIONS.read_text(encoding="utf-8").splitlines()
    timed("definition", index.definitions, methods)
    timed("callers", index.callers, methods)
    if index.definitions(POPULAR):
        timed(f"{len(index.callers(POPULAR))} callers", index.callers, [POPULAR] * 9)
    timed("refs, object", index.references, objects)
    timed("word lists", index.files_naming, ["Ссылка"])
    timed("refs, attribute", index.references, attributes)
    timed("the same again", index.references, attributes)
    timed("ranked search", index.search, [line.partition("\t")[0] for line in lines if not line.startswith("#")])
    timed("no change", lambda _: index.update(), [""] * 5)


def benchmark_ssl(dump: Path, peer: Path | None, runs: int) -> None:
    def edit() -> None:
        with open(dump / EDITED, "a", encoding="utf-8") as file:
            file.write(f"\n// {time.time_ns()}\n")
        time.sleep(0.05)

    def after_edit(update: Callable[[], Cost]) -> Cost:
        edit()
        return update()

    def peer_does(action: str) -> Callable[[], Cost] | None:
        return (lambda: theirs(peer, dump, action)) if peer else None

    compare("cold", runs, lambda: ours(dump, "--rebuild"), peer_does("build"))
    compare("no change", runs, lambda: ours(dump), peer_does("update"))
    update = peer_does("update")
    compare("one file", runs, lambda: after_edit(lambda: ours(dump)), (lambda: after_edit(update)) if update else None)
    index = index_of(dump)
    ask_questions(index)
    for _ in range(runs):
        edit()
        timed("one file", lambda _: index.update(), [""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ssl", type=Path, help="the folder with Configuration.xml of SSL 3.1")
    parser.add_argument("--large", type=Path, action="append", default=[], help="larger dumps, the largest last")
    parser.add_argument("--peer", type=Path, help="the rlm-bsl-index program")
    parser.add_argument("--peer-on-largest", action="store_true", help="this takes the peer about ten minutes")
    parser.add_argument("--runs", type=int, default=3, help="on SSL; medians are shown")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(PI_1C_HOME=f"{scratch}/home", RLM_INDEX_DIR=f"{scratch}/rlm", PYTHONPATH=str(REPOSITORY))
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        print(f"{os.cpu_count()} cores, load {psutil.getloadavg()[0]:.1f}\n\n{options.ssl}")
        copy = Path(shutil.copytree(options.ssl, f"{scratch}/ssl"))
        benchmark_ssl(copy, options.peer, options.runs)
        for dump in map(Path.resolve, options.large):
            print(f"\n{dump}, load {psutil.getloadavg()[0]:.1f}")
            with_peer = options.peer and options.peer_on_largest and dump == options.large[-1].resolve()
            peer = (lambda dump=dump: theirs(options.peer, dump, "build")) if with_peer else None
            ours(dump)  # Not counted: whoever went first would pay for the disk's cold cache.
            compare("cold", 1, lambda dump=dump: ours(dump, "--rebuild"), peer)
            ask_questions(index_of(dump))
        print(f"\nload {psutil.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
