"""Watching folders for changes, in a process of its own.

On Linux, watchfiles holds the interpreter's lock while it registers each folder. For a large dump that is
seconds, during which an interface in the same process would not answer a key.
"""

import contextlib
import json
import os
import sys
import threading
from collections.abc import Callable, Iterable
from pathlib import Path

from agent_profile.host import children

_QUIET_MS = 50
_LONGEST_BURST_MS = 1000


class Watcher:
    """``on_change`` is called in another thread. It gets None when any change until now may have been missed."""

    def __init__(self, folders: Iterable[Path], on_change: Callable[[set[Path] | None], None]) -> None:
        self.folders = frozenset(folders)
        self._on_change = on_change
        self._ready = False
        self._drained = threading.Event()
        self._child = children.start(__name__)
        self._listener = threading.Thread(target=self._listen, name="index-watcher", daemon=True)
        self._listener.start()
        with contextlib.suppress(OSError):
            children.send(self._child, list(map(str, self.folders)))

    def drain(self, timeout: float = 2) -> bool:
        """Waits until every change made so far is reported. False if the watcher cannot promise that."""
        if not self._ready:
            return False
        self._drained.clear()
        try:
            children.send(self._child, "drain")
        except (OSError, ValueError):
            return False
        return self._drained.wait(timeout)

    def close(self) -> None:
        self._child.kill()
        self._listener.join()
        with contextlib.suppress(OSError), self._child:
            pass

    def _listen(self) -> None:
        for line in self._child.stdout or ():
            if not line.endswith(b"\n"):
                break
            match json.loads(line):
                case "ready":
                    self._ready = True
                    self._on_change(None)
                case "drained":
                    self._drained.set()
                case changed:
                    self._on_change(set(map(Path, changed)))
        self._ready = False


def _serve() -> None:
    import watchfiles

    folders = json.loads(sys.stdin.buffer.readline())
    asked = threading.Event()

    def take_requests() -> None:
        for _ in sys.stdin.buffer:
            asked.set()
        os._exit(0)

    threading.Thread(target=take_requests, daemon=True).start()
    rounds = watchfiles.watch(
        *folders,
        watch_filter=None,
        step=_QUIET_MS,
        debounce=_LONGEST_BURST_MS,
        rust_timeout=_QUIET_MS,
        yield_on_timeout=True,
        force_polling=False,
        ignore_permission_denied=True,
    )
    draining = False
    for number, changes in enumerate(rounds):
        if number == 0:
            print(json.dumps("ready"), flush=True)
        if changes:
            print(json.dumps(sorted({path for _, path in changes})), flush=True)
        elif draining:  # A whole round that began after the request has been quiet.
            print(json.dumps("drained"), flush=True)
            draining = False
        if asked.is_set():
            asked.clear()
            draining = True


if __name__ == "__main__":
    _serve()
