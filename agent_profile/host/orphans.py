"""A guardian process that ends our running commands if we are killed before we can.

It reads a pipe that only we hold, so it learns of any death, on any OS, as the end of its input.
"""

import contextlib
import functools
import os
import signal
import subprocess
import sys
from collections.abc import Iterator


@contextlib.contextmanager
def ended_with_us(pid: int) -> Iterator[None]:
    _tell(f"+{pid}")
    try:
        yield
    finally:
        _tell(f"-{pid}")


def end_tree(pid: int) -> None:
    """Kill a process that leads its own session, with everything that it started."""
    import psutil

    with contextlib.suppress(psutil.Error):
        parent = psutil.Process(pid)
        for process in [parent, *parent.children(recursive=True)]:
            with contextlib.suppress(psutil.Error):
                process.kill()
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def _tell(line: str) -> None:
    with contextlib.suppress(OSError):
        if _guardian().poll() is not None:
            _guardian.cache_clear()
        pipe = _guardian().stdin
        assert pipe
        pipe.write(f"{line}\n".encode())


@functools.cache
def _guardian() -> "subprocess.Popen[bytes]":
    from agent_profile.host.secrets import child_environment  # The guardian itself runs this file with no package.

    return subprocess.Popen(
        [sys.executable, "-P", __file__],
        bufsize=0,
        env=child_environment(),
        cwd=os.path.abspath(os.sep),  # Windows cannot delete a folder that a process stands in.
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _guard() -> None:
    running: set[int] = set()
    for line in sys.stdin.buffer:
        if line.startswith(b"+"):
            running.add(int(line[1:]))
        else:
            running.discard(int(line[1:]))
    for pid in running:
        end_tree(pid)


if __name__ == "__main__":
    _guard()
