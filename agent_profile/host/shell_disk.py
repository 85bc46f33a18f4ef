"""What the words of a shell command mean in a project's folder, for the gate, which reads no disk itself."""

import glob
import itertools
import os
import re
from fnmatch import fnmatch
from pathlib import Path

from agent_profile.core.effects import Disk
from agent_profile.core.errors import UserError
from agent_profile.core.secret_files import is_secret
from agent_profile.core.shell_syntax import Dialect
from agent_profile.host.git import Git
from agent_profile.host.text import read_text

_LONGEST_PATH = 4096
_LARGEST_SCRIPT = 2**17
_MOST_MATCHES = 20_000


class ProjectDisk(Disk):
    def __init__(self, root: Path, dialect: Dialect) -> None:
        self._root, self._dialect = root, dialect
        self._uncommitted: dict[str, bool] = {}

    def exists(self, word: str) -> bool:
        return bool(self._matches(word))

    def leads_out(self, word: str) -> bool:
        matches = self._matches(word)
        targets = [Path(os.path.realpath(path)) for path in matches]
        is_outside = any(not target.is_relative_to(self._root) for target in targets)
        return is_outside or len(matches) > _MOST_MATCHES or any(map(is_secret, (*matches, *targets)))

    def becomes_flag(self, word: str) -> bool:
        is_expanded = self._dialect == "bash" and word.startswith(("*", "?", "["))
        return is_expanded and any(path.name.startswith("-") for path in self._matches(word.partition("/")[0]))

    def holds_secrets(self, folder: str, names: tuple[str, ...]) -> bool:
        for top in self._matches(folder):
            for here, folders, files in os.walk(top):
                wanted = (name for name in files if any(fnmatch(name, pattern) for pattern in names))
                if any(is_secret(Path(here, name)) for name in wanted if not name.endswith((".xml", ".bsl"))):
                    return True
                # PowerShell and findstr follow the links that they meet, which grep and rg do not.
                if self._dialect != "bash" and any(os.path.islink(Path(here, name)) for name in (*folders, *files)):
                    return True
                # A dump has a hundred thousand folders, and only what Designer wrote.
                is_dump = "Configuration.xml" in files
                folders[:] = [name for name in folders if name != ".git" and not (is_dump and _is_kind(name))]
        return False

    def holds_uncommitted(self, word: str) -> bool:
        if word not in self._uncommitted:
            self._uncommitted[word] = self._has_work([Path(os.path.normpath(path)) for path in self._matches(word)])
        return self._uncommitted[word]

    def git_runs_programs(self) -> bool:
        try:
            return Git(self._root).reads_with_strangers_programs()
        except UserError:  # Git is absent or takes this for no repository, so the command will fail too.
            return False

    def script(self, word: str) -> str:
        path = self._root / word.replace("\\", "/")
        try:
            return read_text(path) if path.is_file() and path.stat().st_size <= _LARGEST_SCRIPT else ""
        except (OSError, ValueError, UserError):
            return ""

    def _has_work(self, paths: list[Path]) -> bool:
        if any(self._root.is_relative_to(path) or path.name == ".git" or (path / ".git").exists() for path in paths):
            return True
        inside = [path for path in paths if path.is_relative_to(self._root)]
        git = Git(self._root)
        if not inside or git.top() is None:
            return False
        try:
            return bool(git.raw("status", "--porcelain", "-unormal", "--", *(f":(literal){path}" for path in inside)))
        except (UserError, OSError):
            return True

    def _matches(self, word: str) -> list[Path]:
        """The file of that name and those that it matches as a wildcard, since its quotes are no longer known."""
        if len(word) > _LONGEST_PATH or "\0" in word:
            return []
        is_bash = self._dialect == "bash"
        text = os.path.expanduser(word if is_bash else word.replace("\\", "/"))
        names = [text] if os.path.lexists(os.path.join(self._root, text)) else []
        if glob.has_magic(text):
            pattern = re.sub(r"\[[^/]*\]", "*", text)  # Each shell reads a set of letters in its own way.
            found = glob.iglob(pattern, root_dir=self._root, include_hidden=not is_bash)
            names += itertools.islice(found, _MOST_MATCHES + 1)
        return [self._root / name for name in names]


def _is_kind(folder: str) -> bool:
    """``Catalogs``, ``ChartsOfAccounts``: a plural in CamelCase."""
    return bool(re.fullmatch(r"[A-Z][A-Za-z]+s|ChartsOf\w+", folder))
