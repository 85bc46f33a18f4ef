import asyncio
import contextlib
import subprocess
import sys

import psutil
import pytest

from agent_profile.host import processes, secrets

SPAWNER = """
import pathlib, subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)"])
pathlib.Path("part").write_text(str(child.pid))
pathlib.Path("part").rename("pid")
time.sleep(float(sys.argv[1]))
"""


def python(code, root, *arguments, timeout=60):
    return processes.run([sys.executable, "-c", code, *arguments], cwd=root, timeout=timeout)


async def test_cancellation_ends_grandchildren(tmp_path):
    task = asyncio.create_task(python(SPAWNER, tmp_path, "100"))
    while not (tmp_path / "pid").exists():
        await asyncio.sleep(0.01)
    grandchild = psutil.Process(int((tmp_path / "pid").read_text()))
    task.cancel()
    await asyncio.wait([task])
    assert task.cancelled()
    async with asyncio.timeout(30):
        with contextlib.suppress(psutil.NoSuchProcess):
            while grandchild.status() != psutil.STATUS_ZOMBIE:
                await asyncio.sleep(0.01)


async def test_a_background_child_does_not_hold_the_result(tmp_path):
    done = await python(SPAWNER, tmp_path, "0")
    psutil.Process(int((tmp_path / "pid").read_text())).kill()
    assert (done.code, done.timed_out) == (0, False)


async def test_a_timeout_is_reported(tmp_path):
    assert (await python("import time; time.sleep(100)", tmp_path, timeout=0.05)).timed_out


@pytest.mark.parametrize("encoding", ["utf-8", "cp866", "cp1251"])
async def test_console_output_is_decoded(tmp_path, encoding):
    data = "Не удается найти указанный файл".encode(encoding)
    assert (await python(f"import os; os.write(1, {data!r})", tmp_path)).output == "Не удается найти указанный файл"


async def test_a_child_gets_no_secrets(tmp_path, monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "first-secret")
    monkeypatch.setenv("ODD_NAME", "second-secret")
    secrets.remember("second-secret")
    output = (await python("import os; print(list(os.environ.values()))", tmp_path)).output
    assert "first-secret" not in output
    assert "second-secret" not in output


async def test_a_command_does_not_outlive_a_killed_agent(tmp_path):
    agent = (
        "import asyncio, pathlib, sys; from agent_profile.host import processes;"
        "asyncio.run(processes.run([sys.executable, '-c', sys.argv[1], '100'], cwd=pathlib.Path.cwd(), timeout=100))"
    )
    with subprocess.Popen([sys.executable, "-c", agent, SPAWNER], cwd=tmp_path) as process:
        while not (tmp_path / "pid").exists():
            await asyncio.sleep(0.01)
        started = psutil.Process(process.pid).children(recursive=True)
        assert int((tmp_path / "pid").read_text()) in [child.pid for child in started]
        process.kill()
    async with asyncio.timeout(30):
        for child in started:
            with contextlib.suppress(psutil.NoSuchProcess):
                while child.status() != psutil.STATUS_ZOMBIE:
                    await asyncio.sleep(0.01)
