"""MCP servers behind one tool, so that hundreds of their tools cost the prompt nothing until they are needed."""

import asyncio
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from agent_profile.app.feature import Feature, StatusItem
from agent_profile.app.session import Session
from agent_profile.core.catalogue import english, phrase
from agent_profile.core.effects import READS, Effects
from agent_profile.core.errors import Refused, UserError
from agent_profile.core.events import StatusChanged
from agent_profile.core.messages import Json
from agent_profile.host.mcp.config import matches
from agent_profile.host.mcp.connection import Connection, RemoteTool
from agent_profile.project.base_role import refuse_production
from agent_profile.project.mcp_servers import Servers, configured
from agent_profile.project.project import Project
from agent_profile.project.setup.diagnosis import Check
from agent_profile.tools.capability import Capability, Result
from agent_profile.tools.context import Context

_MEMORY_SERVERS = ("memory", "knowledge")
# These serve the records of the project's own base.
_BASE_SERVERS = ("1c-data-mcp", "1c-mcp-toolkit", "vanessaAutomation")
_DESCRIBED = 6
_NAMED = 60
_SEARCH_PATIENCE = 10
# Loading the SDK and starting programs would slow the index and the user's first command.
_QUIET_START_SECONDS = 3


class Mcp(Feature):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.servers = Servers()
        self.connections: dict[str, Connection] = {}
        self._opening: asyncio.Task[None] | None = None
        description = (
            "Tools of outside MCP servers. Find them with search or server, then call with server, tool and args."
        )
        self._gateway = Capability(self._use, tool="mcp", effects=self._effects, description=description)

    async def start(self) -> None:
        await self._configure()
        if self.connections:
            self._opening = self.session.background(self._open_soon())

    async def reload(self) -> None:
        await self._configure()
        self._open()

    async def _open_soon(self) -> None:
        await asyncio.sleep(_QUIET_START_SECONDS)
        self._open()

    def _open(self) -> None:
        if self.session.options.frontend != "print":  # One request should not pay for servers that it never uses.
            for connection in self.connections.values():
                connection.open()

    async def _configure(self) -> None:
        """Servers whose entry is unchanged stay connected."""
        session = self.session
        if session.options.frontend in ("mcp", "http", "eval"):
            return
        self.servers = configured(session.project, session.options.mcp_servers)
        kept = {name: item for name, item in self.connections.items() if self.servers.usable.get(name) == item.config}
        await asyncio.gather(*(item.close() for name, item in self.connections.items() if name not in kept))
        self.connections = {
            name: kept.get(name) or Connection(config, lambda: session.emit(StatusChanged()))
            for name, config in self.servers.usable.items()
        }
        for problem in self.servers.problems.values():
            if getattr(problem, "key", "") != "project.untrusted":  # That has a notice of its own.
                session.warn(problem)

    async def close(self) -> None:
        if self._opening:
            self._opening.cancel()
        await asyncio.gather(*(connection.close() for connection in self.connections.values()))

    def capabilities(self) -> Iterable[Capability]:
        return [self._gateway] if self.connections else []

    def standing_notes(self) -> Mapping[str, str]:
        return {"mcp": f"MCP servers: {', '.join(self.connections)}." if self.connections else ""}

    async def context_for(self, request: str) -> str:
        for name in self.servers.required & self.connections.keys():
            if not await self.connections[name].ready(_SEARCH_PATIENCE):
                self.session.warn(phrase("mcp.unavailable", name=name, reason=self.connections[name].problem))
        return ""

    def status(self) -> Iterable[StatusItem]:
        running = sum(connection.state == "running" for connection in self.connections.values())
        value = f"{running}/{len(self.connections)}" if self.connections else "0"
        yield StatusItem("mcp", "environment", "MCP", value, "/checkmcp" if self.connections else "/mcpconfig", 45)

    @staticmethod
    def diagnose(project: Project) -> Iterator[Check]:
        servers = configured(project)
        yield from (
            Check("mcp", "problem" if name in servers.required else "warning", problem)
            for name, problem in servers.problems.items()
        )
        if servers.usable:
            yield Check("mcp", "ok", phrase("mcp.configured", names=", ".join(servers.usable)))

    def connection(self, name: str) -> Connection:
        found = next((item for known, item in self.connections.items() if known.lower() == name.lower()), None)
        if found is None:
            raise UserError(
                self.servers.problems.get(name)
                or phrase("mcp.no_server", name=name, known=", ".join(self.connections) or "—")
            )
        return found

    def _effects(self, context: Context, arguments: Json) -> Effects:
        tool = arguments["tool"]
        if not tool:
            return READS
        config = self.connection(arguments["server"]).config
        if config.name in _BASE_SERVERS:
            refuse_production(self.session.project)
        reads = matches(tool, config.read_only) and not matches(tool, config.infobase)
        if config.name in _MEMORY_SERVERS and self.session.state.anon >= (2 if reads else 1):
            raise Refused(phrase("mcp.anonymous"))
        target = f"{config.name}: {tool} {json.dumps(arguments['args'] or {}, ensure_ascii=False)}"
        return (
            READS if reads else Effects(infobase=target) if matches(tool, config.infobase) else Effects(outside=target)
        )

    async def _use(
        self, context: Context, search: str = "", server: str = "", tool: str = "", args: dict[str, Any] | None = None
    ) -> Result:
        if not tool:
            return await self._search(search, [self.connection(server)] if server else list(self.connections.values()))
        connection = self.connection(server)
        if tool not in connection.tools:
            await connection.refresh()
        if await connection.ready() and tool not in connection.tools:
            return Result(f"{server} has no tool {tool}.\n{(await self._search(tool, [connection])).text}", ok=False)
        reply = await connection.call(tool, args or {})
        hint = (
            f"\n{_described(connection, connection.tools[tool])}" if reply.is_error and tool in connection.tools else ""
        )
        return Result(reply.text + hint, ok=not reply.is_error, images=reply.images)

    async def _search(self, query: str, connections: list[Connection]) -> Result:
        await asyncio.gather(*(connection.refresh() for connection in connections))
        await asyncio.gather(*(connection.ready(_SEARCH_PATIENCE) for connection in connections))
        words = [word[:6] for word in re.findall(r"[^\W_]{2,}", query.lower())]
        offered = [(item, tool) for item in connections if item.state == "running" for tool in item.tools.values()]
        ranked = sorted(offered, key=lambda pair: -_relevance(pair[1], query, words))
        found = [pair for pair in ranked if _relevance(pair[1], query, words)] or ranked
        lines = [_described(*pair) for pair in found[:_DESCRIBED]]
        if rest := found[_DESCRIBED:]:
            names = ", ".join(f"{item.config.name}: {tool.name}" for item, tool in rest[:_NAMED])
            lines.append(f"{len(rest)} more (search by name for the arguments): {names}")
        absent = (item for item in connections if item.state != "running")
        lines += [
            f"{item.config.name} is not available: {english(item.problem) or 'still connecting'}." for item in absent
        ]
        return Result("\n".join(lines) or "These servers offer no tools.")


def _relevance(tool: RemoteTool, query: str, words: list[str]) -> int:
    name, text = tool.name.lower(), tool.description.lower()
    return 100 * (name == query.lower()) + sum(3 * (word in name) + (word in text) for word in words)


def _described(connection: Connection, tool: RemoteTool) -> str:
    schema = json.dumps(tool.schema, ensure_ascii=False, separators=(",", ":"))
    return f"server={connection.config.name} tool={tool.name}: {tool.description[:1200]}\nargs: {schema[:3000]}"
