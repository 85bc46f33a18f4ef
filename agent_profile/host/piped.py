"""Standard input, when something is piped into it."""

import asyncio
import contextlib
import errno
import io
import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.text import decode, unix_lines

MAX_PIPED_BYTES = 16 * 2**20
PATIENCE_SECONDS = 3


async def piped_text(still_waiting: Callable[[], None]) -> str:
    """All of it, however long that takes: a slow command cannot be told from a pipe that was just left open."""
    try:
        descriptor = None if sys.stdin is None or sys.stdin.isatty() else sys.stdin.fileno()
    except io.UnsupportedOperation:
        descriptor = None
    if descriptor is None:
        return ""
    outcome: Future[bytes] = Future()
    outcome.set_running_or_notify_cancel()

    def read() -> None:
        try:
            outcome.set_result(_read_all(descriptor))
        except OSError as error:
            outcome.set_exception(UserError(phrase("host.cannot_read", path="stdin", reason=error.strerror)))

    # Not the loop's own threads, which a cancelled process would wait for at its exit.
    threading.Thread(target=read, daemon=True).start()
    with contextlib.ExitStack() as cleanup:
        cleanup.callback(asyncio.get_running_loop().call_later(PATIENCE_SECONDS, still_waiting).cancel)
        data = await asyncio.wrap_future(outcome)
    if len(data) > MAX_PIPED_BYTES:
        raise UserError(phrase("cli.piped_too_long", limit=MAX_PIPED_BYTES // 2**20))
    return unix_lines(decode(data)).strip()


def _read_all(descriptor: int) -> bytes:
    data = bytearray()
    while len(data) <= MAX_PIPED_BYTES:
        try:
            chunk = os.read(descriptor, 2**16)
        except BlockingIOError:  # The caller made its pipe non-blocking, and has not written yet.
            time.sleep(0.05)
            continue
        except OSError as error:
            if error.errno == errno.EBADF:  # Closed, or opened for writing as nohup does.
                break
            raise
        if not chunk:
            break
        data += chunk
    return bytes(data)
