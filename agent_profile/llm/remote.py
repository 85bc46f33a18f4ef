"""A model behind an HTTP API: prepares each request, retries it, and checks what came back."""

import asyncio
import contextlib
import hashlib
import importlib
import random
import re
import threading
from collections.abc import AsyncGenerator, Callable
from dataclasses import replace
from pathlib import Path

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.core.messages import AssistantMessage, Image, StopReason, TextBlock, ToolCall, Usage
from agent_profile.core.model import ModelError, ModelInfo, Request, Retrying, TextDelta, ThinkingDelta
from agent_profile.core.tokens import message_tokens, request_tokens
from agent_profile.host.pictures import fitted
from agent_profile.llm import history
from agent_profile.llm.apis import chat, gigachat, messages, responses
from agent_profile.llm.apis.common import Prompt
from agent_profile.llm.config import ANY_MODEL, ModelConfig, Policy, Provider, merged
from agent_profile.llm.credentials import Access, Key, unlock
from agent_profile.llm.draft import Draft
from agent_profile.llm.failures import Failure, too_long
from agent_profile.llm.presets import CHAT, GIGACHAT, MESSAGES, RESPONSES
from agent_profile.llm.schemas import inlined

_APIS = {CHAT: chat, RESPONSES: responses, MESSAGES: messages, GIGACHAT: gigachat}
_LONGEST_BACKOFF = 30
_LONGEST_WAIT = 120  # A server that asks for more has a quota spent, and the user should hear of it now.
_LEAST_OUTPUT = 1024
_BINDS_REASONING = re.compile(r"claude-[a-z]+-(5[-.][1-9]\b|[6-9]|latest)")
_TRUNCATING = ("ollama", "lmstudio")  # They drop the start of a long prompt and say nothing.


class RemoteModel:
    def __init__(
        self, config: ModelConfig, key: Key | None, policy: Policy, home: Path, on_listed: Callable[[Provider], None]
    ) -> None:
        self.config = config
        self._key = key
        self._policy = policy
        self._home = home
        self._on_listed = on_listed
        self._access: Access | None = None
        self._stale: set[str] = set()
        self._refused_images: set[Image] = set()
        self._learned: dict[str, object] = {}

    @property
    def info(self) -> ModelInfo:
        return self.config.info

    def warm_up(self) -> None:
        """Load the SDK while the user is still typing: that takes seconds. Quitting does not wait for it."""

        def load() -> None:
            with contextlib.suppress(Exception):  # The first request meets the same failure, and reports it.
                importlib.import_module("agent_profile.llm.transport").sdk_for(self.config)

        threading.Thread(target=load, name="sdk", daemon=True).start()

    async def stream(
        self, request: Request
    ) -> AsyncGenerator[TextDelta | ThinkingDelta | Retrying | AssistantMessage, None]:
        await asyncio.to_thread(importlib.import_module, "agent_profile.llm.listing")  # and with it, HTTP
        origin = self._key.origin if self._key else ""
        retries = 0
        while True:
            had_access = self._access is not None
            try:
                async with contextlib.aclosing(self._attempt(request)) as attempt:
                    async for event in attempt:
                        yield event
                return
            except Failure as failure:
                if self._adapt(failure, request, had_access):
                    continue
                allowed = self._policy.busy_retries if failure.trouble == "status" else self._policy.retries
                if not failure.transient or retries >= allowed or failure.retry_after > _LONGEST_WAIT:
                    raise failure.error(self.config, origin) from failure
                backoff = min(self._policy.base_delay * 2 ** min(retries, 20), _LONGEST_BACKOFF)
                delay = max(failure.retry_after, backoff * random.uniform(0.75, 1.25))
                retries += 1
                yield Retrying(retries, delay, failure.explain(self.config, origin, retrying=True))
                await asyncio.sleep(delay)
            except ModelError:
                raise
            except UserError as error:
                raise ModelError(error.message) from error

    def _adapt(self, failure: Failure, request: Request, had_access: bool) -> bool:
        """Change what the server objected to, if that is possible and has not been tried."""
        if failure.status == 401:
            self._access = None  # A token that a command printed, or that the key was exchanged for, expires.
            return had_access and (self.config.api == GIGACHAT or bool(self._key and self._key.is_command))
        if failure.stale_reasoning and (fresh := history.signatures(request.messages) - self._stale):
            self._stale |= fresh  # Signed for another key, or for a history since compacted.
            return True
        if not failure.compat.items() <= self._learned.items():
            self._learned |= failure.compat
            return True
        return failure.bad_image and self._give_up_images(request)

    def _give_up_images(self, request: Request) -> bool:
        """First those that the model has had its look at, and the new ones only if that does not help."""
        replies = (at for at, message in enumerate(request.messages) if isinstance(message, AssistantMessage))
        for part in (request.messages[: max(replies, default=0)], request.messages):
            if suspects := history.images(part) - self._refused_images:
                self._refused_images |= suspects
                return True
        return False

    async def _attempt(self, request: Request) -> AsyncGenerator[TextDelta | ThinkingDelta | AssistantMessage, None]:
        from agent_profile.llm.transport import events, signed_in

        if self._access is None:
            self._access = await signed_in(self.config, await unlock(self.config, self._key, self._home), self._policy)
        access = self._access
        await self._ask_server(access)
        self.config = replace(self.config, fields=merged(self.config.fields, {"compat": self._learned}))
        prompt, size = await asyncio.to_thread(self._prepare, request)
        self._check_fit(size)
        api, draft = _APIS[self.config.api], Draft()
        body = {**api.build(prompt), **(self.config.fields.get("samplingParams") or {})}
        async with contextlib.aclosing(events(self.config, access, self._policy, api.PATH, body)) as stream:
            async for event in stream:
                try:
                    api.read(event, draft)
                except (AttributeError, LookupError, TypeError, ValueError) as error:
                    raise Failure("broken", repr(error)) from error
                for delta in draft.take_deltas():
                    yield delta
        if draft.ending is None and self.config.compat.get("supportsFinishReason", True):
            raise Failure("broken", "EOF")
        draft.flush()
        for delta in draft.take_deltas():
            yield delta
        if self.config.provider.local and not self.config.loaded_window:
            await self._ask_server(access)  # This request made the server load the model.
            self._check_fit(size)
        yield self._finish(draft, prompt, request, size)

    async def _ask_server(self, access: Access) -> None:
        """A local server can be restarted with another model or context at any time, so it is asked every time."""
        from agent_profile.llm.listing import list_models

        provider, name = self.config.provider, self.config.id
        unknown = provider.listing and not provider.listed
        if not (provider.local or name == ANY_MODEL or unknown):
            return
        try:
            listed = await list_models(self.config, access, self._policy, only="" if name == ANY_MODEL else name)
        except Failure:
            if name == ANY_MODEL:
                raise
            listed = [{"id": name}]  # The request itself will tell what is wrong, if anything is.
        else:
            self._on_listed(replace(provider, listed=listed))
        if provider.listing == "llama.cpp" and len(listed) == 1 and name != ANY_MODEL:
            listed = [{**listed[0], "id": name}]  # It answers to any name.
        if name == ANY_MODEL:
            if not listed:
                raise ModelError(phrase("models.none_listed", provider=provider.id))
            name = listed[0]["id"]
        self.config = replace(provider, listed=listed).model(name)

    def _prepare(self, request: Request) -> tuple[Prompt, int]:
        info = self.info
        turns = history.repair(request.messages, info, self.config.api, self._stale | self._unbound(request))
        turns = history.with_images(turns, self._image_to_send)
        tools = [replace(tool, parameters=inlined(tool.parameters)) for tool in request.tools]
        size = request_tokens(Request(request.system, turns, tools))
        # Several providers count the allowance for the reply against the window.
        room = max(_LEAST_OUTPUT, info.context_window - size)
        level = self.config.nearest_level(request.thinking)
        return Prompt(
            self.config, request.system, turns, tools, level, min(info.max_tokens, room), request.cache_key[:64]
        ), size

    def _image_to_send(self, image: Image) -> TextBlock | Image:
        return TextBlock(history.REFUSED_IMAGE) if image in self._refused_images else fitted(image)

    def _binding(self, request: Request) -> str:
        """A digest of the request's start, which a compaction or another prompt changes, if the model minds that."""
        if not _BINDS_REASONING.search(self.config.id):
            return ""
        start = repr((request.system, list(request.tools), list(request.messages[:1])))
        return hashlib.sha256(start.encode(errors="replace")).hexdigest()[:16]

    def _unbound(self, request: Request) -> set[str]:
        """Signatures that the provider is sure to refuse. Sending them would cost the good ones too."""
        binding = self._binding(request)
        replies = (reply for reply in request.messages if isinstance(reply, AssistantMessage))
        return history.signatures([reply for reply in replies if reply.bound_to not in ("", binding)])

    def _check_fit(self, size: int) -> None:
        window = self.config.loaded_window
        if window and size > window and self.config.provider.listing in _TRUNCATING:
            raise too_long(self.config)

    def _finish(self, draft: Draft, prompt: Prompt, request: Request, size: int) -> AssistantMessage:
        info = self.info
        window_full = draft.usage.tokens >= info.context_window * 0.99 and draft.usage.output < _LEAST_OUTPUT
        if draft.ending == "overflow" or (draft.ending == "length" and window_full):
            raise too_long(self.config)
        if draft.ending == "refusal":
            raise ModelError(phrase("models.filtered", model=info.reference))
        used_ids = {
            call.id for reply in request.messages if isinstance(reply, AssistantMessage) for call in reply.calls
        }
        content = draft.blocks({tool.name: tool.parameters for tool in (*prompt.tools, *request.described)}, used_ids)
        stop: StopReason = "toolUse" if any(isinstance(block, ToolCall) for block in content) else "stop"
        reply = AssistantMessage(
            content, self.config.api, info.provider, info.id, stop_reason="length" if draft.ending == "length" else stop
        )
        usage = draft.usage if draft.usage.tokens else Usage(size, message_tokens(reply))
        return replace(reply, usage=self.config.priced(usage), bound_to=self._binding(request))
