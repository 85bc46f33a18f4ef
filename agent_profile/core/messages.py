"""The conversation, independent of any provider."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

Json = Mapping[str, Any]
StopReason = Literal["stop", "length", "toolUse", "error", "aborted"]


@dataclass(frozen=True)
class TextBlock:
    """``phase`` is how some models tell a remark on the way from their final answer."""

    text: str
    phase: str = ""


@dataclass(frozen=True)
class Image:
    data: str  # base64
    mime_type: str


@dataclass(frozen=True)
class Thinking:
    """``signature`` is whatever the provider needs to see again; only the provider reads it."""

    text: str
    signature: str = ""
    redacted: bool = False


@dataclass(frozen=True)
class ToolCall:
    """A call whose arguments arrived cut off or beyond repair has a ``problem`` and is never run."""

    id: str
    name: str
    arguments: Json
    signature: str = ""
    problem: str = ""
    through_gateway: bool = False


@dataclass(frozen=True)
class Usage:
    """``input`` excludes cached tokens. ``cost`` is what was charged in dollars, ``roubles`` what in roubles."""

    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    cost: float = 0.0
    roubles: float = 0.0

    @property
    def tokens(self) -> int:
        return self.input + self.output + self.cache_read + self.cache_write

    def in_roubles(self) -> "Usage":
        """The same, for a provider whose prices turn out to be roubles."""
        return replace(self, cost=0.0, roubles=self.roubles + self.cost)

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.input + other.input,
            self.output + other.output,
            self.cache_read + other.cache_read,
            self.cache_write + other.cache_write,
            self.cost + other.cost,
            self.roubles + other.roubles,
        )


@dataclass(frozen=True)
class UserMessage:
    content: tuple[TextBlock | Image, ...]


@dataclass(frozen=True)
class Note:
    """Written by the program for the model, which receives it in the user's role: a mode change, a reminder."""

    kind: str
    text: str


@dataclass(frozen=True)
class AssistantMessage:
    """``bound_to`` is a digest of how the request began, where a provider binds reasoning to that."""

    content: tuple[TextBlock | Thinking | ToolCall, ...]
    api: str = ""
    provider: str = ""
    model: str = ""
    usage: Usage = Usage()
    stop_reason: StopReason = "stop"
    bound_to: str = ""

    @property
    def calls(self) -> list[ToolCall]:
        return [block for block in self.content if isinstance(block, ToolCall)]


@dataclass(frozen=True)
class ToolResult:
    """``details`` is for front ends and never reaches a model.

    It may hold ``diff``, ``files``, ``refusal``, ``skipped``, and ``shown``: the text in the interface language.
    """

    call_id: str
    tool_name: str
    content: tuple[TextBlock | Image, ...]
    is_error: bool = False
    details: Json = field(default_factory=dict)

    @classmethod
    def of(cls, call: ToolCall, text: str, *, is_error: bool = False) -> "ToolResult":
        return cls(call.id, call.name, (TextBlock(text),), is_error)


Message = UserMessage | Note | AssistantMessage | ToolResult


def text_of(message: Message) -> str:
    if isinstance(message, Note):
        return message.text
    return "\n".join(block.text for block in message.content if isinstance(block, TextBlock))
