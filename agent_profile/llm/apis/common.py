"""What the wire formats share."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from agent_profile.core.messages import Image, Usage
from agent_profile.core.model import ThinkingLevel, ToolSpec
from agent_profile.llm.config import ModelConfig
from agent_profile.llm.history import Turn


@dataclass(frozen=True)
class Prompt:
    """A request made ready for one model: history repaired, schemas inlined, a level that the model has."""

    model: ModelConfig
    system: str
    turns: Sequence[Turn]
    tools: Sequence[ToolSpec]
    thinking: ThinkingLevel
    max_tokens: int
    cache_key: str


def data_url(image: Image) -> str:
    return f"data:{image.mime_type};base64,{image.data}"


def to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def from_signature(signature: str) -> Any:
    """The JSON kept in a signature, or None if it holds something else."""
    try:
        return json.loads(signature)
    except ValueError:
        return None


def count_of(value: object) -> int:
    """A count of tokens, which some servers send as a string. One that cannot be read must not cost the reply."""
    return int(_amount(value))


def _amount(value: object) -> float:
    try:
        number = float(str(value))
    except ValueError:
        return 0.0
    return number if 0 < number < math.inf else 0.0


def openai_usage(total_input: object, output: object, details: object, cost: object = None) -> Usage:
    """These APIs count cached tokens into the input. A router also says what it charged."""
    details = details if isinstance(details, dict) else {}
    read, written = count_of(details.get("cached_tokens")), count_of(details.get("cache_write_tokens"))
    return Usage(max(0, count_of(total_input) - read - written), count_of(output), read, written, _amount(cost))
