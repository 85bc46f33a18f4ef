"""Opens a server with the official SDK."""

import contextlib
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any

import httpx2
from mcp import Client, StdioServerParameters, types
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from agent_profile import __version__
from agent_profile.host.addresses import is_loopback
from agent_profile.host.mcp.config import ServerConfig
from agent_profile.host.mcp.leniency import STDIO_ENCODING, drop_bom, mend_tool_list
from agent_profile.host.secrets import child_environment

MAX_TOOLS = 5000
_OLDER_TRANSPORT = (400, 404, 405)


@contextlib.asynccontextmanager
async def connected(config: ServerConfig) -> AsyncIterator[Client]:
    """Enter and leave it in one task. Failures are the SDK's own, often inside an exception group."""
    statuses: list[int] = []
    async with contextlib.AsyncExitStack() as stack:
        try:
            client = await stack.enter_async_context(_opened(config, statuses))
        except Exception as error:
            # As the specification says, a server that refuses the first POST may speak the older transport.
            if config.sse or not statuses or statuses[-1] not in _OLDER_TRANSPORT:
                raise
            try:
                client = await stack.enter_async_context(_opened(replace(config, sse=True), []))
            except Exception:
                raise error from None
        yield client


@contextlib.asynccontextmanager
async def _opened(config: ServerConfig, statuses: list[int]) -> AsyncIterator[Client]:
    """``statuses`` gets that of the latest HTTP answer."""
    async with contextlib.AsyncExitStack() as stack:
        transport: Any
        if config.command:
            log = config.log
            log.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            environment = {**child_environment(), **config.env}
            program = StdioServerParameters(
                command=config.command, args=list(config.args), env=environment, cwd=config.cwd, encoding=STDIO_ENCODING
            )
            transport = stdio_client(program, errlog=stack.enter_context(log.open("w", encoding="utf-8")))
        elif config.sse:
            transport = sse_client(config.url, httpx_client_factory=lambda *_, **__: _http(config, statuses))
        else:
            http = await stack.enter_async_context(_http(config, statuses))
            transport = streamable_http_client(config.url, http_client=http)
        client = Client(
            transport,
            mode="legacy",  # The handshake that every server in use today knows; some drop the line on the newer probe.
            client_info=types.Implementation(name="pi-1c", version=__version__),
            read_timeout_seconds=config.timeout,
            cache=None,
            validate_tool_results=False,
            middleware=[mend_tool_list],
        )
        yield await stack.enter_async_context(client)


async def all_tools(client: Client) -> list[types.Tool]:
    tools: list[types.Tool] = []
    cursors: list[str | None] = []
    cursor = None
    while cursor not in cursors and len(tools) < MAX_TOOLS and len(cursors) < MAX_TOOLS:
        cursors.append(cursor)
        page = await client.list_tools(cursor=cursor)
        tools += page.tools
        cursor = page.next_cursor or None
    return tools


def _http(config: ServerConfig, statuses: list[int]) -> httpx2.AsyncClient:
    async def remember(response: httpx2.Response) -> None:
        statuses[:] = [response.status_code]

    return httpx2.AsyncClient(
        headers=dict(config.headers),
        timeout=httpx2.Timeout(30, read=max(config.timeout, 300)),
        trust_env=not is_loopback(config.url),
        event_hooks={"response": [remember, drop_bom]},
    )
