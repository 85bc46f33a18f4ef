"""Having the semantic model read the files that the index suspects: at once, in workers, or from memory."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from agent_profile.host.worker_pool import run_in_workers, take, usable_cores
from agent_profile.onec.index.sightings import Inquiry, Sighting
from agent_profile.onec.metadata.workspace import Workspace

MOST_RELATED = 300
"""Of the files that have to do with the thing in question, one answer reads no more than this."""
MOST_OTHERS = 100
"""Files that only hold its name are read if there are no more of them than this."""
MOST_SLOW = 6
"""Roles with conditions are read if there are no more of them than this."""
MOST_IN_WALK = 60
"""For all the steps of a walk over the calls, after the first."""

_FILES_PER_WORKER = 40
"""Fewer are read sooner than a worker starts and takes in the metadata."""
_MOST_WORKERS = 3
_CHUNK = 8
_MOST_REMEMBERED = 20_000

_Answers = list[list[Sighting]]


class Confirmations:
    """What the model has said while no file changed. A type can come from any file, so any change ends them all."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        """The model's caches serve one thread at a time."""
        self._state: object = None
        self._snapshot: Workspace | None = None
        self._known: dict[Inquiry, list[Sighting]] = {}

    def answers(self, live: Workspace, state: object, inquiries: Sequence[Inquiry]) -> _Answers:
        """``state`` is anything that differs whenever a file does."""
        with self.lock:
            if self._snapshot is None or (live, state) != self._state or len(self._known) > _MOST_REMEMBERED:
                self._state, self._snapshot, self._known = (live, state), live.snapshot(), {}
            self._read(self._snapshot, [inquiry for inquiry in dict.fromkeys(inquiries) if inquiry not in self._known])
            return [self._known[inquiry] for inquiry in inquiries]

    def _read(self, snapshot: Workspace, inquiries: list[Inquiry]) -> None:
        inquiries.sort(key=lambda inquiry: inquiry.path)  # The files of one object need the same metadata.
        chunks = deque(inquiries[start : start + _CHUNK] for start in range(0, len(inquiries), _CHUNK))

        def done(chunk: list[Inquiry], answers: _Answers) -> None:
            self._known.update(zip(chunk, answers, strict=True))

        def read_here() -> None:
            for chunk in take(chunks):
                done(chunk, _answer(snapshot, chunk))

        helpers = min(len(inquiries) // _FILES_PER_WORKER, usable_cores(), _MOST_WORKERS + 1) - 1
        if helpers > 0 and not snapshot.files.overlay:
            run_in_workers(helpers, partial(_answerer, snapshot.root, snapshot.hints), chunks, done, read_here)
        read_here()


def _answerer(root: Path, hints: tuple[Path, ...]) -> Callable[[list[Inquiry]], _Answers]:
    return partial(_answer, Workspace.open(root, hints).snapshot())


def _answer(snapshot: Workspace, inquiries: list[Inquiry]) -> _Answers:
    # The model takes half a second to import, and most questions do without it.
    from agent_profile.onec.index.model_reading import sightings

    return [sightings(snapshot, inquiry) for inquiry in inquiries]


class Allowance:
    """How many more files one answer may have read, and which it has had to leave. ``everywhere`` sets no limit."""

    def __init__(self, *, everywhere: bool = False) -> None:
        self.everywhere = everywhere
        self.unread: set[int] = set()
        self._related, self._others = MOST_RELATED, MOST_OTHERS

    def grant(self, related: Sequence[int], others: Iterable[int] = ()) -> list[int]:
        """The files to read. ``related`` has the nearest first."""
        rest = sorted(set(others).difference(related))
        if self.everywhere:
            return [*related, *rest]
        granted = list(related[: self._related])
        self._related -= len(granted)
        if len(rest) <= self._others:
            self._others -= len(rest)
            granted += rest
        self.unread |= {*related, *rest}.difference(granted)
        return granted

    def grant_slow(self, files: list[int]) -> list[int]:
        """All or none."""
        if self.everywhere or len(files) <= MOST_SLOW:
            return files
        self.unread.update(files)
        return []

    def begin_walk(self) -> None:
        self._related = min(self._related, MOST_IN_WALK)
