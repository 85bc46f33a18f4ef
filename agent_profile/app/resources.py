"""Markdown that shapes the agent, found by Pi's conventions: project over profile over shipped."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from agent_profile.app.settings import Settings
from agent_profile.core.errors import UserError
from agent_profile.core.events import Listener, Notice
from agent_profile.core.secret_files import is_secret
from agent_profile.host import paths
from agent_profile.host.front_matter import Document, read_document
from agent_profile.host.profile import bundled, home
from agent_profile.host.text import read_text
from agent_profile.project.consents import Consents
from agent_profile.project.learning.drafts import learned_folder
from agent_profile.project.open_folders import open_folders
from agent_profile.project.project import Project

KERNEL = "rules-1c/core/kernel.md"
PROMPT_FILES = ("SYSTEM.md", "APPEND_SYSTEM.md", KERNEL)

_PLACEHOLDER = re.compile(r"\$(?:(ARGUMENTS|@)|([1-9]\d?)|\{@:(\d{1,4})(?::(\d{1,4}))?\})")


@dataclass
class OutsideFiles:
    """Instruction files beyond the project: each one ``met``, with the name that led to it, and the user's answers."""

    project: Project
    met: dict[Path, Path] = field(default_factory=dict)
    answers: dict[Path, bool] = field(default_factory=dict)

    def admits(self, file: Path, named: Path) -> bool:
        if self.answers.get(file) or Consents(self.project.root).may_read(file):
            return True
        self.met[file] = named
        return False


@dataclass
class Resources:
    project: Project
    settings: Settings
    emit: Listener

    @property
    def root(self) -> Path:
        return self.project.root

    @property
    def outside(self) -> OutsideFiles:
        return self.project.shared(OutsideFiles)

    @cached_property
    def opened(self) -> list[Path]:
        """Skills that the model is told of and may read, though a link or a setting has put them elsewhere."""
        places = []
        for skill in self.skills.values():
            file = skill.path.resolve()
            # A project's link opens the one file that the user agreed to, and nothing that lies beside it.
            is_own_folder = skill.path.stem.upper() == "SKILL" and not skill.path.is_relative_to(self.root)
            places += [file, skill.path.parent.resolve()] if is_own_folder else [file]
        return places

    def folders(self, kind: str) -> list[Path]:
        """Where files of a kind such as ``skills`` may lie, the weakest place first."""
        return [bundled(kind), home() / kind, self.root / ".pi" / kind]

    def documents(self, files: Iterable[Path], name: Callable[[Document], str]) -> dict[str, Document]:
        """A later file overrides an earlier one of the same name. A broken one is reported and left out."""
        found = {}
        for path in filter(self._readable, files):
            try:
                document = read_document(path)
            except UserError as error:
                self.emit(Notice(error.message, "warning"))
            else:
                found[paths.fold(name(document))] = document
        return found

    @cached_property
    def skills(self) -> dict[str, Document]:
        shipped, profile, project = self.folders("skills")
        shared = [folder / ".agents" / "skills" for folder in (Path.home(), self.root)]
        folders = [
            learned_folder(self.root),
            shipped,
            shared[0],
            profile,
            *self._configured("skills"),
            shared[1],
            project,
        ]
        files = (path for folder in folders for path in _skill_files(folder))
        return self.documents(files, lambda document: document.text("name", _skill_name(document.path)))

    @cached_property
    def prompts(self) -> dict[str, Document]:
        shipped, profile, project = self.folders("prompts")
        folders = [shipped, profile, *self._configured("prompts"), project]
        files = (path for folder in folders for path in markdown_in(folder) if path.stem != "CATALOG")
        return self.documents(files, lambda document: document.path.stem)

    def instructions(self) -> list[tuple[Path, str]]:
        """AGENTS.md of the profile and of each folder down to the project, then the project's own rules."""
        found: list[Path] = []
        for folder in (home(), *reversed(self.root.parents), self.root):
            candidates = (paths.child(folder, name) for name in ("AGENTS.md", "CLAUDE.md"))
            found += [path for path in candidates if self._readable(path)][:1]
        found += filter(self._readable, (paths.child(self.root, name) for name in ("USER-RULES.md", "LLM-RULES.md")))
        return [(path, read_text(path).strip()) for path in dict.fromkeys(found)]

    def override(self, name: str) -> str:
        """A file such as SYSTEM.md: a trusted project's, else the profile's."""
        return next((read_text(path).strip() for path in self._prompt_files(name)), "")

    def kernel(self) -> str:
        return read_document(next(self._prompt_files(KERNEL), bundled(KERNEL))).body

    def _prompt_files(self, name: str) -> Iterator[Path]:
        folders = (self.root / ".pi", home()) if self.project.trusted else (home(),)
        named = Path(name)
        return filter(self._readable, (paths.child(folder / named.parent, named.name) for folder in folders))

    def _readable(self, path: Path) -> bool:
        """A cloned project could link one of these names to any file of the user's."""
        file = path.resolve() if path.is_file() else None
        if file is None or is_secret(file):
            return False
        is_above = path.parent in self.root.parents and path.parent != home()
        if file.is_relative_to(self.root) or not (is_above or path.is_relative_to(self.root)):
            return True
        if is_above and file.parent == path.parent and self.project.trusted:
            return True
        if file.suffix.lower() == ".md" and any(map(file.is_relative_to, self._repository())):
            return True
        return any(map(file.is_relative_to, open_folders(self.project))) or self.outside.admits(file, path)

    def _repository(self) -> list[Path]:
        """The top of the repository that the project is a part of. A home folder kept in git is none."""
        tops = [folder for folder in (self.root, *self.root.parents) if (folder / ".git").exists()][:1]
        return [top for top in tops if not Path.home().resolve().is_relative_to(top)]

    def _configured(self, kind: str) -> list[Path]:
        return [paths.resolve(self.root, str(folder)) for folder in self.settings.get(kind, [])]


def expand(template: str, words: Sequence[str]) -> str:
    """Fill in ``$1``, ``$@``, ``$ARGUMENTS`` and ``${@:N:L}``. With no placeholder, the words follow the text."""

    def fill(match: re.Match[str]) -> str:
        everything, single, start, length = match.groups()
        first = 0 if everything else max(int(single or start) - 1, 0)
        return " ".join(words[first:][: 1 if single else int(length) if length else None])

    text, count = _PLACEHOLDER.subn(fill, template)
    return text if count or not words else f"{text}\n\n{' '.join(words)}"


def markdown_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.[mM][dD]"))


def _skill_files(folder: Path, depth: int = 4) -> Iterator[Path]:
    if (own := paths.child(folder, "SKILL.md")).is_file():
        yield own
    elif depth:
        for child in sorted(folder.glob("*/")):
            yield from _skill_files(child, depth - 1)
        if depth == 4:
            yield from (path for path in markdown_in(folder) if path.stem.upper() != "README")


def _skill_name(path: Path) -> str:
    return path.parent.name if path.stem.upper() == "SKILL" else path.stem
