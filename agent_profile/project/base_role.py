"""What the project's infobase is for, as ``INFOBASE_ROLE`` says."""

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import Refused
from agent_profile.project.project import Project


def base_role(project: Project) -> str:
    """Empty if it is not set."""
    return project.env.choice("INFOBASE_ROLE", ("dev", "test", "prod", ""), "")


def refuse_production(project: Project) -> None:
    if base_role(project) == "prod":
        raise Refused(phrase("delivery.production"))
