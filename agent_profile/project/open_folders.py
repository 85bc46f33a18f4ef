"""The places outside a project that a model reads with no question."""

from pathlib import Path

from agent_profile.host.profile import bundled, home
from agent_profile.project.project import Project

_TEXT_KINDS = ("skills", "rules-1c", "prompts", "agents", "workflows")


def open_folders(project: Project) -> tuple[Path, ...]:
    """Resolved. Never the whole profile, which also holds other projects' conversations."""
    return (*project.shared(_texts), *project.shared(_platforms), *named_by_settings(project))


def named_by_settings(project: Project) -> tuple[Path, ...]:
    """A trusted project may keep its sources, its event log and its platform elsewhere."""
    named = (project.env.location(key) for key in ("EXPORT_PATH", "EXTENSIONS_PATH", "EVENT_LOG_PATH", "PLATFORM_PATH"))
    outside = tuple(path for path in named if path and not path.is_relative_to(project.root))
    return outside if outside and project.trusted else ()


def sources_outside(project: Project) -> tuple[Path, ...]:
    """The dumps that ``.dev.env`` or a link leads to. Whatever knows the metadata reads them."""
    folders = (container.path.resolve() for container in project.workspace.containers)
    return tuple(folder for folder in folders if not folder.is_relative_to(project.root))


def _texts(project: Project) -> list[Path]:
    from agent_profile.project.learning.drafts import learned_folder

    own = [*(home() / kind for kind in _TEXT_KINDS), Path.home() / ".agents" / "skills"]
    folders = [home() / "outputs", learned_folder(project.root), *own, *map(bundled, _TEXT_KINDS)]
    return [folder.resolve() for folder in folders]


def _platforms(project: Project) -> list[Path]:
    from agent_profile.onec.platform.discovery import find_installations

    return [installation.folder.resolve() for installation in find_installations()]
