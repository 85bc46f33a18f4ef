"""One request through a provider's SDK. Events come back as plain JSON, and every failure as a ``Failure``."""

import asyncio
import contextlib
import importlib
import json
import ssl
import threading
import uuid
from collections.abc import AsyncGenerator, Iterator
from dataclasses import replace
from types import ModuleType
from typing import Any
from urllib.parse import urlsplit

import httpx2
from socksio import SOCKSError

from agent_profile.core.messages import Json
from agent_profile.host.addresses import is_loopback
from agent_profile.llm.config import ModelConfig, Policy
from agent_profile.llm.credentials import Access, remember
from agent_profile.llm.failures import Failure
from agent_profile.llm.network import http_client, proxy_for
from agent_profile.llm.presets import GIGACHAT, MESSAGES

_NO_KEY = "none"  # Left without a key, an SDK would look for one of its own and send it to this server.
_LISTING_SECONDS = 10
_END = object()
_importing = threading.Lock()


class _Silence:
    """The time until a reply must have grown. A socket's own timeout would start again with every ping."""

    def __init__(self, seconds: float | None) -> None:
        self._deadline = None if seconds is None else asyncio.get_running_loop().time() + seconds

    def limited(self) -> asyncio.Timeout:
        return asyncio.timeout_at(self._deadline)


async def events(
    model: ModelConfig, access: Access, policy: Policy, path: str, body: Json
) -> AsyncGenerator[Json, None]:
    sdk, client = await asyncio.to_thread(_sdk_client, model, access, policy)
    # "replace", because a file's name can bring a lone surrogate into the history.
    content = json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
    silence = _Silence(policy.idle_timeout)
    with _as_failure(model, policy):
        try:
            async with client:
                async with silence.limited():
                    # Untyped: compatible servers stray from the SDK's types, and building those costs the most.
                    stream = await client.post(
                        path, content=content, cast_to=object, stream=True, stream_cls=sdk.AsyncStream[object]
                    )
                async with stream:
                    async with silence.limited():
                        await _require_stream(stream.response)
                    while True:
                        async with silence.limited():
                            event = await anext(stream, _END)
                        if event is _END:
                            break
                        if isinstance(event, dict) and not _is_ping(event):
                            yield event
                            silence = _Silence(policy.idle_timeout)
        except sdk.APIStatusError as error:
            status = error.status_code if error.status_code != 200 else 0
            raise Failure("status", error.body or "", status, error.response.headers) from error
        except sdk.APIConnectionError as error:
            raise _connection_failure(error, model, policy) from error
        except sdk.APIError as error:
            code = error.body.get("code") if isinstance(error.body, dict) else None
            status = code if isinstance(code, int) and 400 <= code < 600 else 0
            raise Failure("status", error.body or error.message, status) from error


async def fetch(model: ModelConfig, access: Access, policy: Policy, url: str, body: Json | None = None) -> Json:
    """One JSON object from a provider, without loading an SDK."""
    headers = {"Authorization": f"Bearer {access.key or _NO_KEY}", **_headers(model, access)}
    return await _json_from(model, policy, "POST" if body else "GET", url, json=body, headers=headers)


async def signed_in(model: ModelConfig, access: Access, policy: Policy) -> Access:
    """GigaChat's key is only good for getting a token, which lasts half an hour. Other keys are sent as they are."""
    fields = model.provider.fields
    if model.api != GIGACHAT or not fields.get("authUrl"):
        return access
    headers = {"Authorization": f"Basic {access.key}", "RqUID": str(uuid.uuid4())}
    form = {"scope": fields.get("scope", "GIGACHAT_API_PERS")}
    try:
        answer = await _json_from(model, policy, "POST", fields["authUrl"], data=form, headers=headers)
    except Failure as failure:
        if failure.status == 400:  # A key that cannot be decoded, or one of another scope.
            failure.status = 401
        raise
    if not isinstance(token := answer.get("access_token") or answer.get("tok"), str):
        raise Failure("not_an_api", "no access_token")
    remember(token)
    return replace(access, key=token)


def _headers(model: ModelConfig, access: Access) -> dict[str, str]:
    """Anthropic's SDK sends the key as a bearer token, while many gateways in its style read only ``x-api-key``."""
    if model.api != MESSAGES:
        return dict(access.headers)
    is_gateway = urlsplit(model.base_url).hostname != "api.anthropic.com"
    key = {"x-api-key": access.key} if is_gateway and access.key else {}
    return {"anthropic-version": "2023-06-01", **key, **access.headers}


async def _json_from(model: ModelConfig, policy: Policy, method: str, url: str, **request: Any) -> Json:
    with _as_failure(model, policy):
        async with await asyncio.to_thread(http_client, model, policy) as client, asyncio.timeout(_LISTING_SECONDS):
            response = await client.request(method, url, **request)
    content = _content(response)
    if not response.is_success:
        raise Failure("status", content, response.status_code, response.headers)
    if not isinstance(content, dict):
        raise Failure("not_an_api", content)
    return content


def sdk_for(model: ModelConfig) -> ModuleType:
    with _importing:
        return importlib.import_module("anthropic" if model.api == MESSAGES else "openai")


def _sdk_client(model: ModelConfig, access: Access, policy: Policy) -> tuple[ModuleType, Any]:
    sdk = sdk_for(model)
    http = http_client(model, policy)
    options = {
        "api_key": access.key or _NO_KEY,
        "base_url": model.base_url,
        "default_headers": _headers(model, access),
        "http_client": http,
        "timeout": http.timeout,
        "max_retries": 0,
    }
    if model.api == MESSAGES:
        return sdk, sdk.AsyncAnthropic(**options, open_telemetry=False)
    client = sdk.AsyncOpenAI(**options)
    if model.provider.id != "openai":  # The SDK takes these from the environment, and they are for OpenAI alone.
        client.organization = client.project = None
    return sdk, client


def _content(response: httpx2.Response) -> object:
    try:
        return response.json()
    except ValueError:
        return response.text


async def _require_stream(response: httpx2.Response) -> None:
    kind = response.headers.get("content-type", "")
    if "html" in kind or "application/json" in kind:
        await response.aread()
        if not response.text.lstrip().startswith(("data:", "event:", ":")):
            content = _content(response)
            raise Failure("status" if isinstance(content, dict) and content.get("error") else "not_an_api", content)


def _is_ping(event: Json) -> bool:
    """An event that only keeps the connection open. The SDKs drop those that come as comments."""
    if "type" in event and "choices" not in event:
        return event["type"] in ("ping", "keepalive", "response.in_progress")
    choices = event.get("choices") or [{}]
    choice = choices[0] if isinstance(choices, list) else choices
    if not isinstance(choice, dict) or not isinstance(delta := choice.get("delta") or {}, dict):
        return False
    grown = any(value for name, value in delta.items() if name != "role")
    return not (grown or choice.get("finish_reason") or choice.get("usage") or event.get("usage"))


@contextlib.contextmanager
def _as_failure(model: ModelConfig, policy: Policy) -> Iterator[None]:
    try:
        yield
    except (httpx2.RequestError, SOCKSError, OSError) as error:
        raise _connection_failure(error, model, policy) from error
    except httpx2.InvalidURL as error:
        raise Failure("not_an_api", str(error)) from error
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        raise Failure("broken", str(error)) from error


def _connection_failure(error: BaseException, model: ModelConfig, policy: Policy) -> Failure:
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)

    def caused_by(*kinds: type[BaseException]) -> bool:
        return any(isinstance(link, kinds) for link in chain)

    detail = next((str(link) for link in reversed(chain) if str(link)), type(error).__name__)
    if caused_by(ssl.SSLCertVerificationError):
        return Failure("certificate", detail)
    if caused_by(httpx2.ProxyError, SOCKSError):
        return Failure("proxy", detail)
    if caused_by(httpx2.ConnectError, httpx2.ConnectTimeout):
        if proxy_for(model, policy):
            return Failure("proxy", detail)
        return Failure("refused" if is_loopback(model.base_url) else "unreachable", detail)
    return Failure("silent" if caused_by(httpx2.TimeoutException, TimeoutError) else "broken", detail)
