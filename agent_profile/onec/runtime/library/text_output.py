"""Where a JSON or XML writer puts its text."""

from agent_profile.onec.runtime.library.binary_data import Stream
from agent_profile.onec.runtime.library.encodings import encoded


class TextOutput:
    """A string, or a stream if one is given."""

    def __init__(self, stream: Stream | None = None, codec: str = "utf-8", *, with_mark: bool = False) -> None:
        self._stream = stream
        self._codec = codec
        self._with_mark = with_mark
        self.parts: list[str] = []

    def close(self) -> str:
        """What ``Закрыть`` returns."""
        text = "".join(self.parts)
        if self._stream is None:
            return text
        self._stream.write_bytes(encoded(text, self._codec, with_mark=self._with_mark))
        return ""
