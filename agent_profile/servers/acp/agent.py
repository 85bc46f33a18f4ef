"""The ACP methods that a client calls."""

import asyncio
import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast
from urllib.parse import urlparse
from urllib.request import url2pathname

import acp
from acp import schema

from agent_profile import __version__
from agent_profile.agent.log_file import latest_of, session_files, session_roots, summarise
from agent_profile.app.options import Options, one_of
from agent_profile.app.session import CANCELLED, Session
from agent_profile.core.catalogue import t
from agent_profile.core.errors import UserError
from agent_profile.core.gate import MODES
from agent_profile.core.markdown import fenced
from agent_profile.core.messages import Json
from agent_profile.core.secret_files import is_secret
from agent_profile.host.pictures import picture
from agent_profile.project.project import Project
from agent_profile.servers.acp.conversation import Conversation

_INVALID_PARAMS, _INTERNAL_ERROR = -32602, -32603


class AcpAgent:
    """Not a subclass of ``acp.Agent``, whose optional methods would then answer with null and not "unknown"."""

    def __init__(self, open_project: Callable[[Path], Project], options: Options) -> None:
        self._open_project = open_project
        self._options = options
        self._can_log_in = False
        self.conversations: dict[str, Conversation] = {}

    def on_connect(self, conn: acp.Client) -> None:
        self._client = conn

    async def initialize(
        self, protocol_version: int, client_capabilities: schema.ClientCapabilities | None = None, **_: Any
    ) -> schema.InitializeResponse:
        self._can_log_in = bool(client_capabilities and client_capabilities.auth and client_capabilities.auth.terminal)
        login = schema.TerminalAuthMethod(type="terminal", id="login", name=t("servers.acp_login"), args=["--login"])
        capabilities = schema.AgentCapabilities(
            load_session=True,
            prompt_capabilities=schema.PromptCapabilities(image=True, embedded_context=True),
            mcp_capabilities=schema.McpCapabilities(http=True, sse=True),
            session_capabilities=schema.SessionCapabilities(list=schema.SessionListCapabilities()),
        )
        about = schema.Implementation(name="pi-1c", version=__version__)
        return schema.InitializeResponse(
            protocol_version=acp.PROTOCOL_VERSION,
            agent_capabilities=capabilities,
            agent_info=about,
            auth_methods=[login] if self._can_log_in else [],
        )

    async def new_session(
        self, cwd: str, mcp_servers: Sequence[Any] | None = None, **_: Any
    ) -> schema.NewSessionResponse:
        conversation = await self._open(cwd, mcp_servers, None, "")
        asyncio.get_running_loop().call_later(0.05, conversation.open)  # After the response, which has its id.
        return schema.NewSessionResponse(
            session_id=conversation.id, modes=conversation.modes(), config_options=conversation.options()
        )

    async def load_session(
        self, cwd: str, session_id: str, mcp_servers: Sequence[Any] | None = None, **_: Any
    ) -> schema.LoadSessionResponse:
        if session_id not in self.conversations:
            path = latest_of(Path(cwd).resolve(), session_id)
            if path is None:
                raise acp.RequestError.resource_not_found(session_id)
            (await self._open(cwd, mcp_servers, path, session_id)).open()
        conversation = self.conversations[session_id]
        conversation.replay()
        await conversation.flush()
        return schema.LoadSessionResponse(modes=conversation.modes(), config_options=conversation.options())

    async def list_sessions(self, cwd: str | None = None, **_: Any) -> schema.ListSessionsResponse:
        found = await asyncio.to_thread(_sessions, cwd)
        return schema.ListSessionsResponse(sessions=found)

    async def set_session_mode(self, session_id: str, mode_id: str, **_: Any) -> schema.SetSessionModeResponse:
        with _as_request_error():
            self._find(session_id).session.update(mode=one_of("mode", mode_id, MODES))
        return schema.SetSessionModeResponse()

    async def set_config_option(
        self, config_id: str, session_id: str, value: str | bool, **_: Any
    ) -> schema.SetSessionConfigOptionResponse:
        conversation = self._find(session_id)
        with _as_request_error():
            conversation.set_option(config_id, str(value))
        return schema.SetSessionConfigOptionResponse(config_options=conversation.options())

    async def prompt(self, session_id: str, prompt: Sequence[Any], **_: Any) -> schema.PromptResponse:
        conversation = self._find(session_id)
        conversation.ending = "done"
        with _as_request_error():
            images = [picture(block.data) for block in prompt if isinstance(block, schema.ImageContentBlock)]
            text = " ".join(filter(None, map(_text_of, prompt)))
        if self._can_log_in and conversation.session.model is None and not text.lstrip().startswith(("/", "!")):
            raise acp.RequestError.auth_required()
        code = await conversation.session.submit(text, images)
        await conversation.session.idle()
        await conversation.flush()
        ending: str = conversation.ending
        if code == CANCELLED or ending == "cancelled":
            return schema.PromptResponse(stop_reason="cancelled")
        if ending == "failed":
            raise acp.RequestError(_INTERNAL_ERROR, conversation.failure)
        return schema.PromptResponse(stop_reason="max_turn_requests" if ending == "limit" else "end_turn")

    async def cancel(self, session_id: str, **_: Any) -> None:
        if conversation := self.conversations.get(session_id):
            conversation.session.cancel()

    async def _open(self, cwd: str, servers: Sequence[Any] | None, path: Path | None, identifier: str) -> Conversation:
        options = replace(self._options, resume=path, mcp_servers={item.name: _server(item) for item in servers or ()})
        with _as_request_error():
            session = Session(self._open_project(Path(cwd)), options)
            conversation = Conversation(identifier or session.log.id, session, self._client)
            await session.start()
        self.conversations[conversation.id] = conversation
        return conversation

    def _find(self, session_id: str) -> Conversation:
        if session_id not in self.conversations:
            raise acp.RequestError.resource_not_found(session_id)
        return self.conversations[session_id]


async def serve(open_project: Callable[[Path], Project], options: Options) -> int:
    agent = AcpAgent(open_project, options)
    try:
        await acp.run_agent(cast(acp.Agent, agent))
    finally:
        for conversation in agent.conversations.values():
            await conversation.session.close()
    return 0


def _sessions(cwd: str | None) -> list[schema.SessionInfo]:
    """With no folder, those of every project."""
    roots = [Path(cwd).resolve()] if cwd else session_roots()
    found = [(summarise(path), root) for root in roots for path in session_files(root)]
    return [
        schema.SessionInfo(
            session_id=item.id, cwd=str(root), title=item.title, updated_at=item.modified.astimezone().isoformat()
        )
        for item, root in sorted(found, key=lambda pair: pair[0].modified, reverse=True)
    ]


@contextlib.contextmanager
def _as_request_error() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise acp.RequestError(_INVALID_PARAMS, str(error)) from error


def _text_of(block: Any) -> str:
    if isinstance(block, schema.TextContentBlock):
        return block.text
    if isinstance(block, schema.ResourceContentBlock):
        return f'@"{_path_of(block.uri)}"' if block.uri.startswith("file:") else block.uri
    if isinstance(block, schema.EmbeddedResourceContentBlock) and isinstance(
        block.resource, schema.TextResourceContents
    ):
        if is_secret(Path(_path_of(block.resource.uri))):
            return ""
        return f"\n{block.resource.uri}:\n{fenced(block.resource.text)}\n"
    return ""


def _path_of(uri: str) -> str:
    """The host stays, since sources often lie on a network share."""
    try:
        address = urlparse(uri)
        return url2pathname(f"//{address.netloc}" * (address.netloc not in ("", "localhost")) + address.path)
    except (ValueError, OSError) as error:
        raise acp.RequestError.invalid_params({"uri": uri}) from error


def _server(given: Any) -> Json:
    """An editor's MCP server, in the shape of ``mcp.json``."""
    if isinstance(given, schema.McpServerStdio):
        return {"command": given.command, "args": given.args, "env": {item.name: item.value for item in given.env}}
    return {
        "url": getattr(given, "url", ""),
        "type": getattr(given, "type", "http"),
        "headers": {item.name: item.value for item in getattr(given, "headers", ())},
    }
