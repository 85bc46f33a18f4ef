"""What the agent needs from a language model."""

from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, get_args

from agent_profile.core.catalogue import Text
from agent_profile.core.errors import UserError
from agent_profile.core.messages import AssistantMessage, Json, Message

ThinkingLevel = Literal["off", "minimal", "low", "medium", "high", "xhigh", "max"]
THINKING_LEVELS: tuple[ThinkingLevel, ...] = get_args(ThinkingLevel)


@dataclass(frozen=True)
class ModelInfo:
    provider: str
    id: str
    context_window: int
    max_tokens: int
    reasoning: bool = False
    images: bool = False
    window_is_guessed: bool = False  # A local server has yet to say what it has loaded.

    @property
    def reference(self) -> str:
        return f"{self.provider}/{self.id}"


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    parameters: Json


@dataclass(frozen=True)
class Request:
    """``messages`` is the stored history; the model repairs a copy of it for its provider.

    ``described`` are tools that the model has read about in the history. They are not sent, but it may call them.
    """

    system: str
    messages: Sequence[Message]
    tools: Sequence[ToolSpec] = ()
    thinking: ThinkingLevel = "off"
    cache_key: str = ""
    described: Sequence[ToolSpec] = ()


@dataclass(frozen=True)
class TextDelta:
    text: str


@dataclass(frozen=True)
class ThinkingDelta:
    text: str


@dataclass(frozen=True)
class Retrying:
    """The request failed and will be sent again: what was streamed so far is void."""

    attempt: int
    delay: float
    reason: Text


class Model(Protocol):
    @property
    def info(self) -> ModelInfo: ...

    def stream(self, request: Request) -> AsyncGenerator[TextDelta | ThinkingDelta | Retrying | AssistantMessage, None]:
        """Ends with the whole reply, or raises ``ModelError`` once retries are spent."""


class ModelError(UserError):
    exit_code = 1


class ContextOverflow(ModelError):
    """The request does not fit the model's window."""
