"""Which of the platform's complaints are about files that the team has not changed, and so are only warnings."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from agent_profile.host.paths import fold
from agent_profile.onec.metadata.containers import Container
from agent_profile.onec.platform.logs import Message
from agent_profile.project.delivery import history
from agent_profile.project.delivery.delivery import Delivery

_DROPS_METADATA = ("silent-loss", "xml")
_UNDEFINED_NAME = re.compile(r"\((\w+)\)")


@dataclass
class Excuses:
    """``edited`` are files known to be the team's edits. ``complete`` says that the base already had all the rest."""

    delivery: Delivery
    container: Container
    edited: Collection[Path]
    complete: bool = False

    def on_load(self, message: Message) -> bool:
        """Stock configurations ship with dead data paths and the like, which the platform names and loads."""
        path = self.delivery.source_of(message, self.container) if message.file else None
        if path is None or path in self.edited:
            return False
        is_main, harmless = self.container.kind == "main", message.kind not in _DROPS_METADATA
        if self.delivery.project.workspace.lock_of(path).locked:
            return True
        if not self.complete and self._deliveries is None:
            return is_main and harmless
        return (is_main or harmless) and (self.complete or self._as_delivered(path))

    def on_check(self, message: Message) -> bool:
        """Only the vendor's code is excused, and not where it misses an object that the team has changed."""
        path = self.delivery.source_of(message, self.container) if message.module else None
        if path is None or path in self.edited or not history.belongs(path, self.container):
            return False
        if self._edited_objects.intersection(map(fold, _UNDEFINED_NAME.findall(message.text.partition(": ")[0]))):
            return False
        lock = self.delivery.project.workspace.lock_of(path)
        return lock.locked or (lock.state in ("editable", "removed") and self._as_delivered(path))

    def _as_delivered(self, path: Path) -> bool:
        if self._deliveries is None or path in self._uncommitted:
            return False
        return history.commits_of(path) <= self._deliveries

    @cached_property
    def _deliveries(self) -> set[str] | None:
        return history.deliveries(self.container)

    @cached_property
    def _uncommitted(self) -> set[Path]:
        return set(history.uncommitted(self.container) or ())

    @cached_property
    def _edited_objects(self) -> set[str]:
        descriptors = (path for path in self.edited if path.suffix == ".xml")
        return {fold(path.stem) for path in descriptors if path.parent.parent == self.container.path}
