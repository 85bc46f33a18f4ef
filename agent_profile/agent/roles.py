"""Sub-agent roles, each a Markdown file: what it is for, its tools and its method."""

from collections.abc import Mapping
from dataclasses import dataclass

from agent_profile.agent.role_tools import KnownTool, RoleTools
from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import Refused, UserError
from agent_profile.core.gate import Mode, Role
from agent_profile.host.front_matter import Document

PREFIX = "1c-"
DELEGATING = ("subagent_1c", "workflow_1c")

_ALIASES = {"reviewer": "code-reviewer", "fixer": "error-fixer"}
_WRITING_TOOLS = {"write", "edit", "bash"}
_PLANNERS = ("1c-analytic", "1c-architect", "1c-planner")


@dataclass(frozen=True)
class AgentRole:
    """``needs_build`` is for a role whose whole point is to write; any other can also run with its writers withheld."""

    name: str
    title: str
    method: str
    tools: RoleTools
    writes: bool
    needs_build: bool
    tier: str
    model: str

    @classmethod
    def of(cls, document: Document, known: list[KnownTool]) -> "AgentRole":
        tools = RoleTools.of(document, known)
        writers = {
            tool.name for tool in known if not tool.read_only and tool.name not in DELEGATING and tools.gives(tool)
        }
        # A role that changes files only through an MCP server says so.
        through_server = "filesystem-write" in document.words("sideEffects") and "mcp" in tools.listed
        through_server = through_server and not tools.read_only
        model = document.text("model")
        return cls(
            name=full_name(document.text("name", document.path.stem)),
            title=document.title,
            method=document.body,
            tools=tools,
            writes=bool(writers) or through_server,
            needs_build=bool(writers & _WRITING_TOOLS) or through_server,
            tier=document.text("modelTier", "coding").lower(),
            model="" if model == "inherit" else model,
        )

    def limits(self, mode: Mode) -> Role:
        """What the gate lets this role do. Outside BUILD, no child writes anything."""
        if mode != "build" and self.needs_build and not (mode == "plan" and self.name in _PLANNERS):
            raise Refused(phrase("team.needs_build", role=self.name, mode=mode.upper()))
        writes = self.writes and mode == "build"
        return Role(self.name, writes, shell=writes and self.tools.gives(KnownTool("bash", "", read_only=False)))


def full_name(typed: str) -> str:
    short = typed.strip().lower().replace("_", "-").removeprefix(PREFIX)
    return PREFIX + _ALIASES.get(short, short)


def find_role(roles: Mapping[str, AgentRole], typed: str) -> AgentRole:
    if full_name(typed) not in roles:
        raise UserError(
            phrase("team.no_role", role=typed, known=", ".join(name.removeprefix(PREFIX) for name in roles))
        )
    return roles[full_name(typed)]
