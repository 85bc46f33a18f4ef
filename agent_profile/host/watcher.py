"""Watching folders for changes, in a process of its own.

On Linux, watchfiles holds the interpreter's lock while it registers each folder. For a large dump that is
seconds, during which an interface in the same process would not answer a key.
"""

import contextlib
import json
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable
from pathlib import Path

from agent_profile.host import children

_QUIET_MS = 25
_LONGEST_BURST_MS = 1000


class Watcher:
    """``on_change`` is called in another thread. It gets None when any change until now may have been missed."""

    def __init__(self, folders: Iterable[Path], on_change: Callable[[set[Path] | None], None]) -> None:
        self.folders = frozenset(folders)
        self._on_change = on_change
        self.is_starting = True
        self._ready = False
        self._drained = threading.Event()
        self._draining = threading.Lock()
        self._drains = 0
        self._markers = tempfile.TemporaryDirectory(prefix="pi-1c-", ignore_cleanup_errors=True)
        self._child = children.start(__name__)
        self._listener = threading.Thread(target=self._listen, name="watcher", daemon=True)
        self._listener.start()
        with contextlib.suppress(OSError):
            children.send(self._child, [os.path.realpath(self._markers.name), *map(str, self.folders)])

    def drain(self, timeout: float = 2) -> bool:
        """Waits until every change made so far is reported. False if the watcher cannot promise that."""
        if not self._ready:
            return False
        with self._draining:
            self._drains += 1
            self._drained.clear()
            try:
                children.send(self._child, self._drains)
            except (OSError, ValueError):
                return False
            return self._drained.wait(timeout)

    def close(self) -> None:
        self._child.kill()
        self._listener.join()
        with contextlib.suppress(OSError), self._child:
            pass
        self._markers.cleanup()

    def _listen(self) -> None:
        for line in self._child.stdout or ():
            if not line.endswith(b"\n"):
                break
            match json.loads(line):
                case "ready":
                    self._on_change(None)
                    self._ready, self.is_starting = True, False
                case int(number):
                    if number == self._drains:  # Not the late answer to a request that was given up.
                        self._drained.set()
                case changed:
                    self._on_change(set(map(Path, changed)))
        self._ready = self.is_starting = False


def _serve() -> None:
    import watchfiles

    markers, *folders = json.loads(sys.stdin.buffer.readline())

    def take_requests() -> None:
        # A marker's own notice comes after those of all earlier changes.
        for line in sys.stdin.buffer:
            Path(markers, str(int(line))).touch()
        shutil.rmtree(markers, ignore_errors=True)
        os._exit(0)

    threading.Thread(target=take_requests, daemon=True).start()
    rounds = watchfiles.watch(
        markers,
        *folders,
        watch_filter=None,
        step=_QUIET_MS,
        debounce=_LONGEST_BURST_MS,
        rust_timeout=_QUIET_MS,
        yield_on_timeout=True,
        force_polling=False,
        # Otherwise it also goes on without a word when Linux allows no more watches, and sees only some folders.
        ignore_permission_denied=False,
    )
    for number, changes in enumerate(rounds):
        if number == 0:
            print(json.dumps("ready"), flush=True)
        # Windows calls a folder modified whenever its entries change, and those have notices of their own.
        paths = {path for kind, path in changes if kind != watchfiles.Change.modified or not os.path.isdir(path)}
        marked = {path for path in paths if path.startswith(markers)}
        if paths - marked:
            print(json.dumps(sorted(paths - marked)), flush=True)
        for path in filter(os.path.isfile, marked):
            print(os.path.basename(path), flush=True)
            with contextlib.suppress(OSError):
                os.unlink(path)


if __name__ == "__main__":
    _serve()
