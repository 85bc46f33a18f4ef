"""What a call is going to do, declared before it runs."""

from dataclasses import dataclass, field
from pathlib import Path

from agent_profile.core.shell_syntax import Dialect


class Disk:
    """What a shell command's words mean on disk, from the project's root. This one knows of no files."""

    def exists(self, word: str) -> bool:
        return False

    def leads_out(self, word: str) -> bool:
        """Through a link or a wildcard, out of the project or to a secret file."""
        return False

    def becomes_flag(self, word: str) -> bool:
        """A wildcard that matches a file named like ``--output=x``."""
        return False

    def holds_secrets(self, folder: str, names: tuple[str, ...]) -> bool:
        """A secret file lies in it, at any depth, and matches one of the patterns ``names``."""
        return False

    def holds_uncommitted(self, word: str) -> bool:
        return False

    def git_runs_programs(self) -> bool:
        """The repository is a stranger's, and names programs that git runs even to read."""
        return False

    def script(self, word: str) -> str:
        return ""


@dataclass(frozen=True)
class Effects:
    """Paths are absolute and resolved. The strings name the target that a person is shown."""

    reads: tuple[Path, ...] = ()
    writes: tuple[Path, ...] = ()
    edits: bool = False  # It will change files, and the gate will see which when it has worked them out.
    shell: str = ""
    outside: str = ""  # A call that may change something beyond the project.
    infobase: str = ""
    undeclared: bool = False
    dialect: Dialect = "bash"
    disk: Disk = field(default_factory=Disk, compare=False)

    @property
    def read_only(self) -> bool:
        return not (self.writes or self.edits or self.shell or self.outside or self.infobase or self.undeclared)


READS = Effects()
EDITS = Effects(edits=True)
UNDECLARED = Effects(undeclared=True)
