"""What the project's infobase is for, as ``INFOBASE_ROLE`` says."""

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import Refused
from agent_profile.project.env_doubts import role_doubt
from agent_profile.project.project import Project


def base_role(project: Project) -> str:
    """Empty if it is not set. A role that is set twice, or under a nearly right key, is not guessed."""
    if doubt := role_doubt(project.env):
        raise Refused(phrase("project.role_in_doubt", reason=doubt))
    return project.env.choice("INFOBASE_ROLE", ("dev", "test", "prod", ""), "")


def refuse_production(project: Project) -> None:
    if base_role(project) == "prod":
        raise Refused(phrase("delivery.production"))
