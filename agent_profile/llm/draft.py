"""A reply while it streams in, and its conversion to a message once it has ended."""

import uuid
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from agent_profile.core.messages import Json, TextBlock, Thinking, ToolCall, Usage
from agent_profile.core.model import TextDelta, ThinkingDelta
from agent_profile.llm.arguments import CUT_OFF, parse_arguments
from agent_profile.llm.gateway import unwrapped
from agent_profile.llm.text_calls import split_calls, tool_named

Kind = Literal["text", "thinking", "call"]
Ending = Literal["stop", "length", "overflow", "refusal"]
Block = TextBlock | Thinking | ToolCall

_THINK_OPEN, _THINK_CLOSE = "<think>", "</think>"


@dataclass
class Part:
    kind: Kind
    pieces: list[str] = field(default_factory=list)
    id: str = ""
    name: str = ""
    signature: str = ""
    redacted: bool = False
    phase: str = ""

    @property
    def text(self) -> str:
        return _well_formed("".join(self.pieces))


class Draft:
    """Parts are kept in the order of their arrival, under whatever key the wire format gives them."""

    def __init__(self) -> None:
        self.parts: dict[Hashable, Part] = {}
        self.usage = Usage()
        self.ending: Ending | None = None
        self.reasoning_details: list[dict[str, Any]] = []
        self.open_calls: dict[object, Part] = {}
        self._deltas: list[TextDelta | ThinkingDelta] = []
        self._held = ""
        self._inline: Literal["undecided", "thinking", "text"] = "undecided"

    def part(self, key: Hashable, kind: Kind) -> Part:
        return self.parts.setdefault((key, kind), Part(kind))

    def add(self, key: Hashable, kind: Kind, text: str | None) -> None:
        if text:
            self.part(key, kind).pieces.append(text)
            if kind != "call":
                self._deltas.append((TextDelta if kind == "text" else ThinkingDelta)(_well_formed(text)))

    def add_tagged(self, text: str) -> None:
        """Add text that may open with reasoning between ``<think>`` tags, which can fall across pieces."""
        self._held += text
        if self._inline == "undecided":
            start = self._held.lstrip()
            if start.startswith(_THINK_OPEN):
                self._inline, self._held = "thinking", start.removeprefix(_THINK_OPEN)
            elif not _THINK_OPEN.startswith(start):
                self._inline = "text"
        if self._inline == "thinking":
            thought, closed, rest = self._held.partition(_THINK_CLOSE)
            if closed:
                self._inline = "text"
            else:
                thought, rest = thought[: -len(_THINK_CLOSE)], thought[-len(_THINK_CLOSE) :]
            self.add("inline", "thinking", thought)
            self._held = rest
        if self._inline == "text":
            self.add("inline", "text", self._held if ("inline", "text") in self.parts else self._held.lstrip("\n"))
            self._held = ""

    def flush(self) -> None:
        self.add("inline", "thinking" if self._inline == "thinking" else "text", self._held)
        self._held = ""

    def take_deltas(self) -> list[TextDelta | ThinkingDelta]:
        deltas, self._deltas = self._deltas, []
        return deltas

    def blocks(self, tools: Mapping[str, Json], used_ids: set[str]) -> tuple[Block, ...]:
        """``used_ids`` are the call ids of the history: some servers start counting again in every reply."""
        parts = list(self.parts.values())
        calls = [part for part in parts if part.kind == "call"]
        texts = [part for part in parts if part.kind == "text"]
        unfinished: list[Part] = []
        if tools and texts and not calls:
            prose, written = split_calls(texts[-1].text, tools)
            texts[-1].pieces = [prose]
            calls = [Part("call", [call.arguments or ""], name=call.name) for call in written]
            unfinished = [part for part, call in zip(calls, written, strict=True) if call.arguments is None]
            parts += calls
        if self.ending == "length":
            unfinished += calls[-1:]  # Even if it parses: some servers close the brackets themselves.
        blocks: list[Block] = []
        for part in parts:
            if part.kind == "call":
                blocks.append(_call(part, tools, used_ids, cut=any(part is other for other in unfinished)))
            elif part.kind == "thinking" and (part.text.strip() or part.signature):
                blocks.append(Thinking(part.text, part.signature, part.redacted))
            elif part.text.strip():
                blocks.append(TextBlock(part.text, part.phase))
        return tuple(blocks)


def _call(part: Part, tools: Mapping[str, Json], used_ids: set[str], *, cut: bool) -> ToolCall:
    arguments, problem = ({}, CUT_OFF) if cut else parse_arguments(part.text)
    call_id = part.id if part.id and part.id not in used_ids else uuid.uuid4().hex[:9]
    used_ids.add(call_id)
    return unwrapped(ToolCall(call_id, tool_named(part.name, tools) or part.name, arguments, part.signature, problem))


def _well_formed(text: str) -> str:
    """Join the halves of a character that came in two pieces, and replace a half that stayed alone."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
