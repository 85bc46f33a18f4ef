"""A server kept connected in the background. Nothing waits for it except a call to it."""

import asyncio
import contextlib
import importlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from agent_profile.core.catalogue import Text, english, phrase
from agent_profile.core.errors import UserError
from agent_profile.core.messages import Image, Json
from agent_profile.host import secrets
from agent_profile.host.mcp.config import ServerConfig
from agent_profile.host.pictures import picture

if TYPE_CHECKING:
    from mcp import Client

CONNECT_SECONDS = 60
_PAUSES = (1, 3, 10, 30, 60)
_PING_SECONDS = 10
_IDLE_SECONDS = 60


@dataclass(frozen=True)
class RemoteTool:
    name: str
    description: str
    schema: Json


@dataclass(frozen=True)
class Reply:
    text: str
    images: tuple[Image, ...]
    is_error: bool


class NoAnswer(UserError):
    """The call was sent and no answer came, so it may or may not have run."""


class Connection:
    """After a failure it tries again a few times by itself, and afterwards whenever it is needed."""

    def __init__(self, config: ServerConfig, changed: Callable[[], None] = lambda: None) -> None:
        self.config = config
        self.state: Literal["idle", "connecting", "running", "down"] = "idle"
        self.problem: Text = ""
        self.tools: dict[str, RemoteTool] = {}
        self._changed = changed
        self._client: Client | None = None
        self._calls_in_flight = 0
        self._task: asyncio.Task[None] | None = None
        self._settled = asyncio.Event()
        self._again = asyncio.Event()

    def open(self) -> None:
        if self.state in ("idle", "down"):
            self._reconnect()

    async def ready(self, seconds: float = CONNECT_SECONDS + 10) -> bool:
        self.open()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._settled.wait(), seconds)
        return self.state == "running"

    async def verify(self) -> bool:
        """True only if the server answers now. One that went away while idle is connected anew."""
        if self.state == "running" and (client := self._client):
            try:
                await asyncio.wait_for(client.list_tools(), _PING_SECONDS)
            except Exception as error:
                # A server may be deaf while it works on a call, and a new connection would end that call.
                is_busy = isinstance(error, TimeoutError) and self._calls_in_flight
                if not is_busy and client is self._client:
                    self._reconnect()
        return await self.ready()

    async def refresh(self) -> None:
        """A server may offer more tools later, as when a base or a project is opened in it."""
        if self._client:
            with contextlib.suppress(Exception):
                await asyncio.wait_for(self._list(self._client), _PING_SECONDS)

    async def call(self, tool: str, arguments: Json) -> Reply:
        """Sent once and never again. Raises ``NoAnswer`` if the outcome is unknown."""
        if not await self.verify() or self._client is None:
            raise UserError(phrase("mcp.unavailable", name=self.config.name, reason=self.problem))
        from mcp.shared.exceptions import ConnectionClosedError, MCPError

        self._calls_in_flight += 1
        try:
            async with asyncio.timeout(self.config.timeout):
                result = await self._client.call_tool(
                    tool, dict(arguments), read_timeout_seconds=self.config.timeout + 5
                )
        except Exception as error:
            if isinstance(error, MCPError) and not isinstance(error, ConnectionClosedError):
                return Reply(str(error), (), True)
            raise NoAnswer(phrase("mcp.no_answer", name=self.config.name, tool=tool, reason=_cause(error))) from error
        finally:
            self._calls_in_flight -= 1
        return _reply(result)

    async def close(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    def _reconnect(self) -> None:
        self._become("connecting")
        self._again.set()
        self._task = self._task or asyncio.create_task(self._keep())

    async def _keep(self) -> None:
        await asyncio.to_thread(importlib.import_module, "agent_profile.host.mcp.client")
        pauses = iter(_PAUSES)
        while True:
            try:
                await self._hold()
                pauses = iter(_PAUSES)
            except Exception as error:
                self.problem = _cause(error)
                if self._again.is_set():
                    continue
                self._become("down")
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._again.wait(), next(pauses, None))

    async def _hold(self) -> None:
        """One connection, from its start until it fails or a new one is asked for."""
        from agent_profile.host.mcp.client import connected

        self._again.clear()
        try:
            async with (
                asyncio.timeout(min(CONNECT_SECONDS, self.config.timeout + 15)) as limit,
                connected(self.config) as client,
            ):
                await self._list(client)
                limit.reschedule(None)
                self._client, self.problem = client, ""
                self._again.clear()
                self._become("running")
                await self._watch(client)
        finally:
            self._client = None

    async def _watch(self, client: "Client") -> None:
        """Until a new connection is asked for. Raises if the server goes away while idle."""
        while not self._again.is_set():
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._again.wait(), _IDLE_SECONDS)
            if not (self._again.is_set() or self._calls_in_flight):
                with contextlib.suppress(TimeoutError):  # A busy server is not a dead one.
                    await self._answers(client)

    async def _answers(self, client: "Client") -> None:
        try:
            await asyncio.wait_for(self._list(client), _PING_SECONDS)
        except Exception:
            if not self._calls_in_flight:  # A call that began meanwhile reports its own end.
                raise

    async def _list(self, client: "Client") -> None:
        from agent_profile.host.mcp.client import all_tools

        offered = (tool for tool in await all_tools(client) if self.config.offers(tool.name))
        self.tools = {tool.name: RemoteTool(tool.name, tool.description or "", tool.input_schema) for tool in offered}

    def _become(self, state: Literal["connecting", "running", "down"]) -> None:
        self.state = state
        if state == "connecting":
            self._settled.clear()
        else:
            self._settled.set()
        self._changed()


def _reply(result: Any) -> Reply:
    texts, images = [], []
    for block in result.content:
        if block.type == "image":
            try:
                images.append(picture(block.data))
            except UserError as error:
                texts.append(f"[image left out] {english(error.message)}")
        else:
            inner = getattr(block, "resource", block)
            texts.append(getattr(inner, "text", None) or f"[{block.type} {getattr(inner, 'uri', '')}]")
    if result.structured_content is not None and not _repeats(result.structured_content, texts):
        texts.append(json.dumps(result.structured_content, ensure_ascii=False))
    return Reply("\n".join(texts), tuple(images), bool(result.is_error))


def _repeats(structured: object, texts: list[str]) -> bool:
    """Most servers send the same data both ways, and wrap what is not an object in ``result``."""

    def parsed(text: str) -> object:
        with contextlib.suppress(ValueError, RecursionError):
            return json.loads(text)
        return text

    values = [parsed(text) for text in texts]
    forms = [*texts, *values, texts, values] if texts else []
    return any(structured in (form, {"result": form}) for form in forms)


def _cause(error: BaseException) -> Text:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, TimeoutError):
        return phrase("mcp.timed_out")
    return secrets.mask(str(error).partition("\n")[0] or type(error).__name__)[:300]
