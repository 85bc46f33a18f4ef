"""``УникальныйИдентификатор``."""

import re
import uuid

from agent_profile.onec.runtime.errors import invalid_argument
from agent_profile.onec.runtime.objects import PlatformObject, constructor
from agent_profile.onec.runtime.values import EqualByContent, Value

_SPELLING = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


class Uuid(EqualByContent, PlatformObject, name="УникальныйИдентификатор", title="Уникальный идентификатор"):
    __slots__ = ("value",)

    def __init__(self, value: uuid.UUID) -> None:
        self.value = value

    @staticmethod
    @constructor
    def create(text: Value = None) -> "Uuid":
        if text is None:
            return Uuid(uuid.uuid4())
        if isinstance(text, Uuid):
            return text
        if type(text) is not str or not _SPELLING.fullmatch(text):
            raise invalid_argument(1)
        return Uuid(uuid.UUID(text))

    def content(self) -> uuid.UUID:
        return self.value

    def order_key(self) -> uuid.UUID:
        return self.value

    def presentation(self) -> str:
        return str(self.value)

    def is_filled(self) -> bool:
        return self.value.int != 0


EMPTY_UUID = Uuid(uuid.UUID(int=0))
