"""Messages typed while the agent works."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from agent_profile.app.settings import Settings
from agent_profile.core.messages import Image

Delivery = Literal["steer", "follow_up"]


@dataclass(frozen=True)
class Waiting:
    """``steer`` arrives once the calls of the reply in hand have run; ``follow_up`` when the work is done."""

    text: str
    images: Sequence[Image]
    delivery: Delivery


@dataclass
class Inbox:
    settings: Settings
    changed: Callable[[], None]
    waiting: list[Waiting] = field(default_factory=list)

    def put(self, message: Waiting) -> None:
        self.waiting.append(message)
        self.changed()

    def has(self, delivery: Delivery) -> bool:
        return any(message.delivery == delivery for message in self.waiting)

    def take(self, delivery: Delivery) -> list[Waiting]:
        everything = self.settings.get("steeringMode" if delivery == "steer" else "followUpMode", "") == "all"
        taken = [message for message in self.waiting if message.delivery == delivery][: None if everything else 1]
        for message in taken:
            self.waiting.remove(message)
            self.changed()
        return taken

    def withdraw(self) -> str:
        """Empty the inbox and give its text back, for the input line."""
        text = "\n\n".join(message.text for message in self.waiting)
        self.waiting.clear()
        self.changed()
        return text
