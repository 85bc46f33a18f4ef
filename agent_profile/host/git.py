"""Git, with Cyrillic paths intact and none of a repository's own helper programs run for a read."""

import contextlib
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.orphans import end_tree
from agent_profile.host.secrets import child_environment
from agent_profile.host.text import decode
from agent_profile.host.windows import find_program

_OPTIONS = ("--no-optional-locks", "--no-pager", "-c", "core.quotePath=false", "-c", "core.fsmonitor=false")


@dataclass(frozen=True)
class Git:
    """Git as seen from ``root``, which may lie below the top of the repository.

    ``on_tick`` is called while git runs; if it raises, git is ended.
    """

    root: Path
    on_tick: Callable[[], None] | None = None

    def raw(self, *arguments: str, given: bytes = b"") -> bytes:
        """``given`` is git's input."""
        if not find_program("git"):
            raise UserError(phrase("host.no_git"))
        import git

        hidden = dict.fromkeys(os.environ.keys() - child_environment().keys(), "")
        with _as_file(given) if given else contextlib.nullcontext() as source:
            running = git.Git(self.root).execute(
                ["git", *_OPTIONS, "-c", "core.longpaths=true", *arguments],
                as_process=True,
                istream=source,
                env={**hidden, "GIT_TERMINAL_PROMPT": "0"},
            )
        assert running.proc
        output, errors = self._wait(running.proc)
        if running.proc.returncode:
            reason = decode(errors or output).strip()
            raise UserError(phrase("host.git_failed", command=arguments[0], reason=reason))
        return output

    def _wait(self, process: "subprocess.Popen[bytes]") -> tuple[bytes, bytes]:
        try:
            while True:
                try:
                    return process.communicate(timeout=0.2)
                except subprocess.TimeoutExpired:
                    if self.on_tick:
                        self.on_tick()
        finally:
            if process.poll() is None:
                end_tree(process.pid)
                process.wait()

    def run(self, *arguments: str) -> str:
        return decode(self.raw(*arguments)).rstrip("\n")

    def paths(self, command: str, *arguments: str) -> list[Path]:
        """The output of a command that lists names relative to ``root``."""
        return [self.root / os.fsdecode(name) for name in self.raw(command, "-z", *arguments).split(b"\0") if name]

    def top(self) -> Path | None:
        return next((folder for folder in (self.root, *self.root.parents) if (folder / ".git").exists()), None)

    def branch(self) -> str:
        """Read from disk, since the footer asks often. Empty outside a repository."""
        top = self.top()
        if top is None:
            return ""
        try:
            folder = top / ".git"
            if folder.is_file():
                folder = top / folder.read_text(encoding="utf-8").removeprefix("gitdir:").strip()
            head = (folder / "HEAD").read_text(encoding="utf-8").strip()
        except (OSError, ValueError):
            return ""
        return head.removeprefix("ref: refs/heads/") if head.startswith("ref:") else head[:8]

    def commit(self) -> str:
        """Empty outside a repository and before the first commit."""
        try:
            return self.run("rev-parse", "--verify", "HEAD") if self.top() else ""
        except UserError:
            return ""

    def changed(self, since: str = "HEAD") -> list[Path]:
        """Files under ``root`` that differ from a commit: modified, added, removed or untracked."""
        if self.top() and not self.commit():
            return self.paths("ls-files", "--cached", "--others", "--exclude-standard")
        untracked = self.paths("ls-files", "--others", "--exclude-standard")
        tracked = self.paths("diff", "--name-only", "--no-renames", "--relative", "--end-of-options", since, "--")
        return sorted({*tracked, *untracked})


@contextlib.contextmanager
def _as_file(data: bytes) -> Iterator[BinaryIO]:
    """A file and not a pipe, which would need a thread to feed it."""
    with tempfile.TemporaryFile() as file:
        file.write(data)
        file.seek(0)
        yield file
