"""``pi-1c mcp``: our index, checks and knowledge for other agents, behind the same gate."""

import uuid
from dataclasses import replace
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from agent_profile import __version__
from agent_profile.agent.roles import DELEGATING
from agent_profile.app.session import Session
from agent_profile.core.messages import Image, ToolCall
from agent_profile.llm.schemas import inlined
from agent_profile.tools.arguments import schema_of
from agent_profile.tools.capability import Capability
from agent_profile.tools.toolbox import Tools

_INSTRUCTIONS = (
    "Knows this 1C:Enterprise project: metadata, methods, callers, and checks of BSL and queries. "
    "Look names up here instead of guessing or grepping, and run check after changing BSL or XML."
)
# The client has tools of its own for these.
_NOT_SERVED = ("bash", "grep", "find", "ls", "git", *DELEGATING)


async def serve(session: Session) -> int:
    def served() -> list[Capability]:
        # Nobody can be asked here, and a change of an infobase always asks.
        offered = (item for item in session.capabilities() if item.tool and item.tool not in _NOT_SERVED)
        may_draft = session.state.mode == "build"  # A draft is a file in the project.
        return [
            replace(item, group=None)
            for item in offered
            if item.consent != "confirm" and (may_draft or item.tool != "knowledge_draft")
        ]

    tools = Tools(served, lambda: session.context("model"))

    async def list_tools(context: Any, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        await session.start()
        listed = [item for item in served() if item.read_only or session.state.mode == "build"]
        return types.ListToolsResult(tools=[_described(item) for item in listed])

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        await session.start()
        result = await tools.run(ToolCall(uuid.uuid4().hex, params.name, params.arguments or {}), "mcp")
        content: list[Any] = [
            types.ImageContent(data=block.data, mime_type=block.mime_type)
            if isinstance(block, Image)
            else types.TextContent(text=block.text)
            for block in result.content
        ]
        return types.CallToolResult(content=content, is_error=result.is_error)

    server = Server(
        "pi-1c", version=__version__, instructions=_INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
    )
    try:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())
    finally:
        await session.close()
    return 0


def _described(tool: Capability) -> types.Tool:
    hints = types.ToolAnnotations(read_only_hint=tool.read_only)
    return types.Tool(
        name=tool.tool,
        description=tool.explanation,
        input_schema=dict(inlined(schema_of(tool))),
        annotations=hints,
    )
