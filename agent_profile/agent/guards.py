"""Limits on one turn, so that a lost model stops spending."""

import json
import time
from collections import Counter
from dataclasses import dataclass, field

from agent_profile.core.catalogue import Phrase, phrase
from agent_profile.core.messages import AssistantMessage, ToolCall, ToolResult, text_of

_WARN_AT, _STOP_AT = 3, 5
_FAILURES_IN_A_ROW = 12

REPEAT_WARNING = (
    "You have made this call several times with the same result. "
    "Change your approach, or tell the user what blocks you; the turn stops if you keep repeating it."
)


@dataclass(frozen=True)
class Limits:
    """``tokens`` counts those that are paid in full, so not the ones read from a cache."""

    steps: int = 200
    tokens: int = 10_000_000
    seconds: float = 4 * 3600


@dataclass
class Guards:
    limits: Limits
    _started: float = field(default_factory=time.monotonic)
    _steps: int = 0
    _tokens: int = 0
    _seen: Counter[int] = field(default_factory=Counter)
    _stale: int = 0
    _repeats: int = 0
    _failures: int = 0
    _tool: str = ""

    def count_reply(self, reply: AssistantMessage) -> None:
        self._steps += 1
        self._tokens += reply.usage.tokens - reply.usage.cache_read

    def count_call(self, call: ToolCall, result: ToolResult) -> None:
        """A repeat counts only while nothing new happens, which also catches calls that alternate."""
        signature = hash((call.name, json.dumps(call.arguments, sort_keys=True), text_of(result)))
        self._stale = self._stale + 1 if signature in self._seen else 0
        self._seen[signature] += 1
        self._repeats = min(self._seen[signature], self._stale + 1)
        self._failures = self._failures + 1 if result.is_error else 0
        self._tool = call.name

    @property
    def repeating(self) -> bool:
        return _WARN_AT <= self._repeats < _STOP_AT

    @property
    def seconds_left(self) -> float:
        return self.limits.seconds - (time.monotonic() - self._started)

    @property
    def out_of_time(self) -> Phrase:
        return phrase("agent.time_limit", seconds=round(self.limits.seconds))

    def exceeded(self) -> Phrase | None:
        if self._repeats >= _STOP_AT:
            return phrase("agent.repeating", tool=self._tool, count=self._repeats)
        if self._failures >= _FAILURES_IN_A_ROW:
            return phrase("agent.failing", count=self._failures)
        if self._steps >= self.limits.steps:
            return phrase("agent.step_limit", count=self._steps)
        if self._tokens >= self.limits.tokens:
            return phrase("agent.token_limit", count=self._tokens)
        return self.out_of_time if self.seconds_left <= 0 else None
