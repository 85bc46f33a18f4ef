"""Bringing the index into step with the disk."""

import sqlite3
import sys
from collections import deque
from collections.abc import Callable, Collection, Iterator
from dataclasses import astuple
from functools import partial
from pathlib import Path

from agent_profile.host.worker_pool import run_in_workers, take
from agent_profile.onec.index import store, workers
from agent_profile.onec.index.sources import Job, Role, Stamp, Tree, Walk, classify, may_matter, object_of
from agent_profile.onec.metadata.containers import Container
from agent_profile.onec.metadata.workspace import Workspace

Progress = Callable[[int, int], None]
"""Told the work done and the work in all. It may be called from any thread, and stops the update by raising."""

BATCH_BYTES = 3 * 2**20
MOST_SINGLE_OBJECTS = 500
_COST_OF_OPENING = 4096
_COST_OF_TEMPLATE = 32768

_Known = tuple[int, int, int, int, int]
"""A file's id, container, two parts of its stamp, and checksum."""


def tree_of(container: Container) -> Tree:
    return Tree(container.kind, container.format, container.path.as_posix(), container.descriptor.as_posix())


class Update:
    def __init__(self, database: sqlite3.Connection, location: Path, workspace: Workspace, *, alone: bool) -> None:
        self.alone = alone
        self.database = database
        self.location = location
        self.workspace = workspace.snapshot()
        self.prefix = workspace.root.as_posix().rstrip("/") + "/"
        self.trees: dict[int, Tree] = {}

    def run(self, changed: Collection[Path] | None, progress: Progress | None) -> int:
        """Looks at the ``changed`` paths, or with None at everything. Returns how many files differed."""
        same_containers = self._register_containers()
        objects = self._objects_at(changed) if changed is not None and same_containers else None
        found, known = self._survey_all() if objects is None else self._survey(objects)
        weights = dict(self._jobs(found, known))
        if known:
            from agent_profile.onec.index.loading import forget

            self.database.execute("BEGIN IMMEDIATE")
            with self.database:
                forget(self.database, [row[0] for row in known.values()])
        if weights:
            self._load(weights, progress)
        store.finish(self.database)
        self._name_containers(weights)
        return len(weights) + len(known)

    def _register_containers(self) -> bool:
        rows = self.database.execute("SELECT id, kind, format, folder, descriptor FROM containers")
        stored = {Tree(*fields): number for number, *fields in rows}
        present = list(map(tree_of, self.workspace.containers))
        same = set(present) == set(stored)
        for tree in present:
            if tree not in stored:
                # Ids are never used twice, so the files of a container that is gone cannot pass for a new one's.
                stored[tree] = self.database.execute(
                    "INSERT INTO containers SELECT 1 + max((SELECT coalesce(max(id), 0) FROM containers),"
                    " (SELECT coalesce(max(container), 0) FROM files)), ?, ?, ?, ?, NULL",
                    astuple(tree),
                ).lastrowid
            self.trees[stored.pop(tree)] = tree
        self.database.executemany("DELETE FROM containers WHERE id = ?", [(number,) for number in stored.values()])
        return same

    def _name_containers(self, jobs: Collection[Job]) -> None:
        changed = {job.path for job in jobs}
        unnamed = {number for (number,) in self.database.execute("SELECT id FROM containers WHERE name IS NULL")}
        for container, (number, tree) in zip(self.workspace.containers, self.trees.items(), strict=True):
            if number in unnamed or tree.descriptor in changed:
                self.database.execute("UPDATE containers SET name = ? WHERE id = ?", (container.name, number))

    def _objects_at(self, changed: Collection[Path]) -> set[tuple[int, str, str]] | None:
        """None if looking at everything is simpler."""
        objects = set()
        for path in map(Path.as_posix, changed):
            for number, tree in self.trees.items():
                if not may_matter(tree, path):
                    continue
                objects.add((number, *(object_of(tree, path) or ("", ""))))
        return objects if len(objects) <= MOST_SINGLE_OBJECTS else None

    def _survey_all(self) -> tuple[dict[int, dict[str, Stamp]], dict[str, _Known]]:
        return {number: Walk(tree).everything() for number, tree in self.trees.items()}, self._known("1")

    def _survey(self, objects: set[tuple[int, str, str]]) -> tuple[dict[int, dict[str, Stamp]], dict[str, _Known]]:
        found: dict[int, dict[str, Stamp]] = {number: {} for number in self.trees}
        known: dict[str, _Known] = {}
        for number, collection, name in objects:
            tree = self.trees[number]
            if collection:
                found[number] |= Walk(tree).one_object(collection, name)
                folder = f"{tree.folder}/{collection}/{name}".removeprefix(self.prefix)
                # "0" follows "/", and "." goes before it: the range holds the descriptor and the folder.
                known |= self._known("path >= ? AND path < ?", f"{folder}.", f"{folder}0")
            else:
                found[number] |= Walk(tree).everything()
                known |= self._known("container = ?", number)
        return found, known

    def _known(self, condition: str, *values: object) -> dict[str, _Known]:
        query = f"SELECT path, id, container, changed, size, checksum FROM files WHERE {condition}"
        return {row[0]: row[1:] for row in self.database.execute(query, values)}

    def _jobs(self, found: dict[int, dict[str, Stamp]], known: dict[str, _Known]) -> Iterator[tuple[Job, int]]:
        """Each file to read with its cost. What stays in ``known`` is gone from the disk."""
        (last_id,) = self.database.execute("SELECT coalesce(max(id), 0) FROM files").fetchone()
        seen: set[str] = set()
        for number, stamps in found.items():
            for path, stamp in stamps.items():
                shown = path.removeprefix(self.prefix)
                if shown in seen:
                    continue
                seen.add(shown)
                row = known.pop(shown) if shown in known and known[shown][1] == number else None
                if row and row[2:4] == stamp:
                    continue
                source = classify(self.trees[number], path)
                if source and _is_text(path):
                    last_id += row is None
                    size = min(stamp[1], _COST_OF_TEMPLATE) if source.role is Role.TEMPLATE else stamp[1]
                    file, checksum = (row[0], row[4]) if row else (last_id, None)
                    yield Job(file, number, path, shown, checksum), size + _COST_OF_OPENING

    def _load(self, weights: dict[Job, int], progress: Progress | None) -> None:
        total, finished = sum(weights.values()), []
        batches: deque[list[Job]] = deque()
        room = 0
        for job, weight in weights.items():
            if room <= 0:
                batches.append([])
                room = BATCH_BYTES
            batches[-1].append(job)
            room -= weight

        def done(batch: list[Job], _: None = None) -> None:
            finished.append(sum(weights[job] for job in batch))
            if progress:
                progress(sum(finished), total)

        def load_here() -> None:
            # The scanners take a while to import, and most runs have nothing for them.
            from agent_profile.onec.index.loading import Loader

            loader = Loader(self.database, self.trees)
            for batch in take(batches):
                loader.load(batch)
                done(batch)

        done([])
        count = workers.worth_starting(total)
        prepare = partial(workers.batch_loader, self.location, self.trees)
        if self.alone and count > 1:
            run_in_workers(count - 1, prepare, batches, done, load_here)
        elif count and not self.alone:
            run_in_workers(count, prepare, batches, done)
        if batches:
            load_here()


def _is_text(path: str) -> bool:
    """A stray name that is not UTF-8 names no object. But where the locale is not UTF-8, every Russian name is one."""
    try:
        path.encode()
    except UnicodeEncodeError:
        if sys.getfilesystemencoding() != "utf-8":
            raise
        return False
    return True
