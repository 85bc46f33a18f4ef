"""Slips of real servers that the SDK would take for a broken server: a BOM, and a tool with no schema."""

import codecs
from collections.abc import AsyncIterator
from typing import Any

import httpx2
from mcp.client import MCPMessage, SendNext

STDIO_ENCODING = "pi_1c_mcp"
"""UTF-8 that drops a BOM before any line that it reads, and writes none."""


class _LineDecoder(codecs.BufferedIncrementalDecoder):
    _starts_a_line = True

    def _buffer_decode(self, data: Any, errors: str, final: bool) -> tuple[str, int]:
        text, used = codecs.utf_8_decode(data, errors, final)
        cleaned = (text.removeprefix("\ufeff") if self._starts_a_line else text).replace("\n\ufeff", "\n")
        self._starts_a_line = text.endswith("\n") if text else self._starts_a_line
        return cleaned, used


def _codec(name: str) -> codecs.CodecInfo | None:
    if name != STDIO_ENCODING:
        return None
    utf8 = codecs.lookup("utf-8")
    return codecs.CodecInfo(utf8.encode, utf8.decode, incrementaldecoder=_LineDecoder, name=name)


codecs.register(_codec)


class _WithoutBom(httpx2.AsyncByteStream):
    def __init__(self, body: httpx2.AsyncByteStream) -> None:
        self._body = body

    async def __aiter__(self) -> AsyncIterator[bytes]:
        head: bytes | None = b""
        async for chunk in self._body:
            if head is None:
                yield chunk
            elif not codecs.BOM_UTF8.startswith(head := head + chunk):
                yield head.removeprefix(codecs.BOM_UTF8)
                head = None

    async def aclose(self) -> None:
        await self._body.aclose()


async def drop_bom(response: httpx2.Response) -> None:
    """An HTTP service written in 1C sends one unless told not to."""
    if isinstance(response.stream, httpx2.AsyncByteStream):
        response.stream = _WithoutBom(response.stream)


async def mend_tool_list(message: MCPMessage[Any], call_next: SendNext) -> dict[str, Any]:
    """Results are shown to a model as they come, so the schema of a tool's output is not needed."""
    result = await call_next(message)
    if message.method == "tools/list" and isinstance(result.get("tools"), list):
        for tool in (tool for tool in result["tools"] if isinstance(tool, dict)):
            given = tool.get("inputSchema")
            fields = (
                {key: value for key, value in given.items() if value not in (None, [])}
                if isinstance(given, dict)
                else {}
            )
            tool["inputSchema"] = {**fields, "type": "object"}
            tool.pop("outputSchema", None)
    return result
