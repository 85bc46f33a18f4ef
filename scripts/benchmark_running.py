"""How long ``pi-1c run`` takes from its start to its exit, beside Python doing the same work.

Usage: python scripts/benchmark_running.py [PROJECT]
PROJECT is the demo by default. The best of several runs is shown, after one that warms the caches.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]
REPEATS = 7
JOBS = {
    "one line": ("Сообщить(1 + 1)", "print(1 + 1)"),
    "a million turns": (
        "С = 0; Для К = 1 По 1000000 Цикл Если К % 2 = 0 Тогда С = С + К КонецЕсли КонецЦикла; Сообщить(С)",
        "s = 0\nfor k in range(1, 1000001):\n    if k % 2 == 0: s = s + k\nprint(s)",
    ),
}


def seconds(arguments: list[str], folder: Path) -> tuple[float, float]:
    """Wall time and CPU time. Windows does not report the CPU time of children."""
    environment = os.environ | {"PYTHONPATH": str(REPOSITORY)}
    started, before = time.perf_counter(), os.times()
    subprocess.run([sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, check=True)
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return time.perf_counter() - started, cpu


def best(arguments: list[str], folder: Path) -> tuple[float, float]:
    walls, cpus = zip(*[seconds(arguments, folder) for _ in range(REPEATS + 1)][1:], strict=True)
    return min(walls), min(cpus)


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else REPOSITORY / "demo"
    for name, (code, python_code) in JOBS.items():
        wall, cpu = best(["-m", "agent_profile", "run", "--code", code], folder)
        python_wall, python_cpu = best(["-c", python_code], folder)
        print(f"{name}: {wall:.2f} s, CPU {cpu:.2f} s; Python {python_wall:.2f} s, CPU {python_cpu:.2f} s")


if __name__ == "__main__":
    main()
