"""What a failed request means: whether to send it again, and the one sentence that says what to do."""

import email.utils
import json
import re
import time
from collections.abc import Mapping
from typing import Any, Literal
from urllib.parse import urlsplit

from agent_profile.core.catalogue import Text, phrase
from agent_profile.core.model import ContextOverflow, ModelError
from agent_profile.host.secrets import mask
from agent_profile.llm.config import ModelConfig

Trouble = Literal["status", "unreachable", "refused", "certificate", "proxy", "silent", "broken", "not_an_api"]

_DETAIL_LENGTH = 400
_OVERFLOW = re.compile(
    r"(prompt|input|request|conversation)[ _](is )?too[ _](long|large)"
    r"|(exceed|maximum|greater than|longer than|overflows).{0,40}context[ _](length|window|size|limit)"
    r"|context(?![ _]?(deadline|cancel|timeout)).{0,24}(exceed|overflow|too long)"
    r"|max(imum)? (allowed )?(prompt|input) length|exceeded model token limit"
    r"|input token count.{0,40}exceeds|number of input tokens must be|range of input length"
    r"|prompt exceeds max length|reduce the length of the messages|tokens?( count)?.{0,24}exceeds the limit of \d"
    r"|too many tokens|token limit exceeded|decoded body exceeds|too large for model with|configured context size"
    r"|input tokens exceed the configured limit|`max_new_tokens` must be <=",
    re.IGNORECASE,
)
# A limit on tokens per minute is worded much like one on the context.
_THROTTLED = re.compile(r"rate[ _]limit|throttl|too many requests|please wait|per (min|hour|day)", re.IGNORECASE)
_BAD_IMAGE = re.compile(r"image|is_error", re.IGNORECASE)
_NO_FUNDS = re.compile(
    r"insufficient[ _](quota|balance|credits|funds)|credit balance|недостаточно средств", re.IGNORECASE
)
_NO_MODEL = re.compile(r"model.{0,80}(not[ _]found|not exist)|(unknown|invalid|not a valid) model", re.IGNORECASE)
_REGION = re.compile(r"country|region|territory|location is not|request not allowed", re.IGNORECASE)
_STALE_REASONING = re.compile(
    r"signature.{0,40}thinking|thinking.{0,80}(signature|modified|conversation)|encrypted[ _]content"
    r"|thought[ _]signature|item.{0,80}of type 'reasoning'",
    re.IGNORECASE,
)
_BAD_REQUEST = re.compile(r"invalid_request|invalid_prompt", re.IGNORECASE)


class Failure(Exception):
    """One attempt that went wrong. ``status`` is 0 if the error came inside a stream."""

    def __init__(
        self, trouble: Trouble, body: object = "", status: int = 0, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(trouble)
        self.trouble = trouble
        self.body = body if isinstance(body, str) else json.dumps(body, ensure_ascii=False, default=str)
        self.detail = " ".join(mask(_message_in(body)).split())[:_DETAIL_LENGTH]
        self.status = status
        self.retry_after = _retry_after(headers or {})

    @property
    def overflow(self) -> bool:
        if self.status == 413:
            return True
        if self.trouble != "status" or self.status in (408, 429, 502, 503, 504) or _THROTTLED.search(self.body):
            return False
        return bool(_OVERFLOW.search(self.body))

    @property
    def bad_image(self) -> bool:
        return self.status in (400, 404, 415, 422) and not self.overflow and bool(_BAD_IMAGE.search(self.detail))

    @property
    def stale_reasoning(self) -> bool:
        return self.status == 400 and bool(_STALE_REASONING.search(self.body))

    @property
    def compat(self) -> dict[str, object]:
        """What a server that names a field it dislikes should be sent instead."""
        remedies: dict[str, dict[str, object]] = {
            "max_completion_tokens": {"maxTokensField": "max_completion_tokens"},
            "stream_options": {"supportsUsageInStreaming": False},
            "cache_control": {"cacheControlFormat": "none"},
            "reasoning is mandatory": {"supportsReasoningOff": False},
        }
        if self.status not in (400, 422) or self.overflow:
            return {}
        return next((remedy for field, remedy in remedies.items() if field in self.body.lower()), {})

    @property
    def transient(self) -> bool:
        if self.trouble != "status":
            return self.trouble in ("unreachable", "silent", "broken")
        if self.overflow or _NO_FUNDS.search(self.body):
            return False
        return (
            self.status in (408, 409, 429) or self.status >= 500 or not (self.status or _BAD_REQUEST.search(self.body))
        )

    def error(self, model: ModelConfig, key_origin: str) -> ModelError:
        if self.overflow:
            return too_long(model)
        return ModelError(self.explain(model, key_origin))

    def explain(self, model: ModelConfig, key_origin: str, *, retrying: bool = False) -> Text:
        address = urlsplit(model.base_url)
        return phrase(
            f"models.{'retry_' if retrying else ''}{self._cause(key_origin)}",
            provider=model.provider.id,
            model=model.id,
            url=f"{address.scheme}://{address.netloc.rpartition('@')[2]}{mask(address.path)}",
            origin=key_origin,
            detail=f"HTTP {self.status}: {self.detail}".rstrip(": ") if self.status else self.detail,
        )

    def _cause(self, key_origin: str) -> str:
        if self.trouble != "status":
            return self.trouble
        if self.status == 402 or _NO_FUNDS.search(self.body):
            return "no_funds"
        if self.status == 401:
            return "wrong_key" if key_origin else "key_wanted"
        if self.status in (400, 403, 451) and _REGION.search(self.detail):
            return "region"
        if self.status in (400, 404) and _NO_MODEL.search(self.body):
            return "model_missing"
        if self.status in (404, 405) or 300 <= self.status < 400:
            return "not_an_api"
        causes = {403: "forbidden", 407: "proxy", 429: "rate_limit"}
        return causes.get(self.status, "server_error" if self.transient else "rejected")


def too_long(model: ModelConfig) -> ContextOverflow:
    advice = {
        "ollama": phrase("models.grow_ollama"),
        "lmstudio": phrase("models.grow_lmstudio"),
        "llama.cpp": phrase("models.grow_llama"),
    }.get(model.provider.listing, phrase("models.shrink"))
    info = model.info
    return ContextOverflow(phrase("models.overflow", model=info.reference, window=info.context_window, advice=advice))


def _message_in(body: Any) -> str:
    if isinstance(body, list) and body:
        return _message_in(body[0])
    if isinstance(body, dict):
        metadata = body.get("metadata")  # A router puts the upstream provider's own words here.
        upstream = metadata.get("raw") if isinstance(metadata, dict) else None
        if inner := upstream or body.get("error") or body.get("message") or body.get("detail"):
            return _message_in(inner)
    if not isinstance(body, str):
        return json.dumps(body, ensure_ascii=False, default=str) if body else ""
    if body.lstrip().startswith("<"):
        title = re.search(r"<title>([^<]*)", body, re.IGNORECASE)
        return title[1] if title else "HTML"
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", body)


def _retry_after(headers: Mapping[str, str]) -> float:
    value = headers.get("retry-after", "").strip()
    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", value):
        return float(value)
    date = email.utils.parsedate_tz(value)
    return max(0.0, email.utils.mktime_tz(date) - time.time()) if date else 0.0
