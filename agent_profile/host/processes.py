"""Child processes that never outlive a timeout, a cancellation or this process."""

import asyncio
import contextlib
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.orphans import end_tree, ended_with_us
from agent_profile.host.secrets import child_environment
from agent_profile.host.text import decode

KEPT_BYTES = 4 * 2**20
OUTPUT_LIMIT = 512 * 2**20
_TAIL_BYTES = 4096


@dataclass(frozen=True)
class Completed:
    """``output`` is stdout and stderr together: the last ``KEPT_BYTES`` of them."""

    code: int
    output: str
    timed_out: bool = False


async def run(
    command: Sequence[str] | str,
    *,
    cwd: Path,
    timeout: float,
    env: Mapping[str, str] | None = None,
    on_tick: Callable[[str], None] | None = None,
    on_cancel: Callable[[str], None] | None = None,
) -> Completed:
    """Run to the end. A string is a ready Windows command line. ``env`` adds to an environment without secrets.

    ``on_tick`` gets the tail of the output about twice a second, and ``on_cancel`` what a cancelled run had printed.
    """
    # A file, not a pipe: a background grandchild that inherits it cannot keep us waiting.
    handle, name = tempfile.mkstemp(prefix="pi-1c-")
    os.close(handle)
    try:
        with open(name, "ab") as sink, open(name, "rb") as source:
            process = _start(command, cwd, {**child_environment(), **(env or {})}, sink)
            with ended_with_us(process.pid):
                try:
                    timed_out = await _wait(process, source, timeout, on_tick)
                except asyncio.CancelledError:
                    if on_cancel:
                        on_cancel(_tail(source, KEPT_BYTES))
                    raise
                finally:
                    if process.poll() is None:
                        end_tree(process.pid)
                        process.wait()
            return Completed(process.returncode, _tail(source, KEPT_BYTES), timed_out)
    finally:
        with contextlib.suppress(OSError):  # On Windows that grandchild still holds the file.
            os.unlink(name)


def _start(
    command: Sequence[str] | str, cwd: Path, env: Mapping[str, str], sink: IO[bytes]
) -> "subprocess.Popen[bytes]":
    try:
        process = subprocess.Popen(
            command,
            cwd=cwd,
            env=env,
            stdin=subprocess.PIPE,
            stdout=sink,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            # Its own hidden console, so that a child cannot change the code page or the modes of ours.
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except (OSError, ValueError) as error:
        program = command.split('" ')[0].strip('"') if isinstance(command, str) else command[0]
        raise UserError(phrase("host.cannot_start", program=program, reason=error)) from error
    assert process.stdin
    process.stdin.close()  # ibcmd waits for a login for ever unless its input is a closed pipe.
    return process


async def _wait(
    process: "subprocess.Popen[bytes]", output: IO[bytes], timeout: float, on_tick: Callable[[str], None] | None
) -> bool:
    started = ticked = time.monotonic()
    while process.poll() is None:
        now = time.monotonic()
        if now - started > timeout:
            return True
        if os.fstat(output.fileno()).st_size > OUTPUT_LIMIT:
            raise UserError(phrase("host.too_much_output", megabytes=OUTPUT_LIMIT // 2**20))
        if on_tick and now - ticked > 0.5:
            ticked = now
            on_tick(_tail(output, _TAIL_BYTES))
        await asyncio.sleep(min(0.1, 0.005 + (now - started) / 10))
    return False


def _tail(file: IO[bytes], size: int) -> str:
    start = max(0, os.fstat(file.fileno()).st_size - size)
    file.seek(start)
    data = file.read(size)
    # A cut may fall inside a character; a whole line cannot.
    return decode(data[data.find(b"\n") + 1 :] if start else data)
