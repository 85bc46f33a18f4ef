"""What judging a shell command and recording its changes add to it, on a large dump.

Usage: python scripts/benchmark_shell.py DUMP
DUMP holds Configuration.xml. Its files are changed and put back, so give it a copy.
"""

import asyncio
import os
import shlex
import statistics
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from agent_profile.host.shell import default_shell
from agent_profile.project.recording import Recording
from tests.support.sessions import open_session, tool

REPEATS = 9


async def seconds(work: Callable[..., Awaitable[object]], *arguments: object) -> float:
    started = time.perf_counter()
    await work(*arguments)
    return time.perf_counter() - started


async def measure(root: Path, label: str, commands: dict[str, str]) -> None:
    async def bare(command: str) -> None:
        await default_shell().run(command, cwd=root, timeout=600, on_tick=print, on_cancel=print)

    async with open_session(root, mode="build", approval="off") as session:

        async def recorded(command: str) -> None:
            result = await session.tools.run(tool("bash", command=command), "step")
            assert not result.is_error, result

        spent = time.process_time()
        first = await seconds(recorded, "sleep 0")
        print(f"{label}: {first:.1f} s, {time.process_time() - spent:.1f} s of our own CPU")
        for name, command in commands.items():
            added = [await seconds(recorded, command) - await seconds(bare, command) for _ in range(REPEATS)]
            print(f"  {name}: {statistics.median(added):.2f} s more, at worst {max(added):.2f} s")
        print(f"  Memory: {psutil.Process().memory_info().rss / 2**20:.0f} MB")
        session.project.shared(Recording).close()


def main(root: Path) -> None:
    modules = sorted(root.glob("CommonModules/*/Ext/Module.bsl"))[:20]
    originals = {module: module.read_bytes() for module in modules}
    names = [shlex.quote(module.relative_to(root).as_posix()) for module in modules]
    commands = {
        "Only reads": "ls",
        "Changes nothing": "sleep 0",
        "Changes a module": f"echo // >> {names[0]}",
        "Changes 20 modules": f"echo // | tee -a {' '.join(names)}",
    }
    with tempfile.TemporaryDirectory() as profile:
        os.environ["PI_1C_HOME"] = profile
        try:
            asyncio.run(measure(root, "The first snapshot", commands))
            copies = sum(file.stat().st_size for file in Path(profile, "snapshots").rglob("*"))
            print(f"  In the profile: {copies / 2**20:.0f} MB")
            asyncio.run(measure(root, "The snapshot of a later session", {}))
        finally:
            for module, data in originals.items():
                module.write_bytes(data)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())
