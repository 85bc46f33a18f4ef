"""What the agent needs from its tools."""

from collections.abc import Sequence
from typing import Protocol

from agent_profile.core.messages import ToolCall, ToolResult
from agent_profile.core.model import ToolSpec

GATEWAY = "use_tool"


class Toolbox(Protocol):
    """``step`` names the reply that made a call, since providers reuse call ids."""

    def specs(self) -> Sequence[ToolSpec]:
        """The tools to advertise. They stay the same: providers bind their cache and a model's reasoning to them."""

    def described(self) -> Sequence[ToolSpec]:
        """The other tools that the model has been told of."""

    async def run(self, call: ToolCall, step: str) -> ToolResult:
        """Every failure, a refusal included, comes back as a result. Only cancellation is raised."""

    def interrupted(self, call: ToolCall, step: str) -> ToolResult:
        """The result of a call that Esc or a crash cut short: it says whether its write landed."""
