"""Where a project keeps, or would keep, the dump of its configuration or of an extension."""

from pathlib import Path

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.paths import fold
from agent_profile.project.project import Project


def source_folder(project: Project, extension: str) -> Path:
    """An empty ``extension`` means the main configuration. The folder need not exist yet."""
    workspace, env = project.workspace.snapshot(), project.env
    main = env.location("EXPORT_PATH") or (workspace.main.path if workspace.main else project.root)
    if extension:
        known = [container for container in workspace.extensions if fold(container.name) == fold(extension)]
    else:
        known = [container for container in workspace.containers if container.kind == "main"]
    if known and known[0].format != "designer":
        raise UserError(phrase("binary.edt_sources", path=known[0].path))
    if not extension:
        if any(container.path == main for container in workspace.extensions):
            raise UserError(phrase("delivery.folder_has_extension", path=main))
        return main
    usual = main.parent / "cfe" if main.name == "cf" and main != project.root else project.root / "cfe"
    return known[0].path if known else (env.location("EXTENSIONS_PATH") or usual) / extension
