"""The models that a profile can use. Only ``refresh`` and ``login`` touch the network."""

import contextlib
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from agent_profile.core.catalogue import Text, phrase
from agent_profile.core.errors import UserError
from agent_profile.core.messages import Json
from agent_profile.core.model import Model, ModelInfo, ThinkingLevel
from agent_profile.host import secrets
from agent_profile.host.files import write_json
from agent_profile.host.json_edit import REMOVE, set_value
from agent_profile.llm import credentials
from agent_profile.llm.apis import chat
from agent_profile.llm.config import ANY_MODEL, ModelConfig, Policy, Provider, merged, read_providers
from agent_profile.llm.credentials import Key
from agent_profile.llm.failures import Failure
from agent_profile.llm.naming import find_model, find_provider
from agent_profile.llm.presets import CHAT
from agent_profile.llm.remote import RemoteModel
from agent_profile.llm.shapes import AUTH, LISTED, MODELS, read_checked

_LISTING_VERSION = 1


class ModelRegistry:
    """``project_file`` is a trusted project's ``models.json``. ``api_key`` serves only the first provider opened."""

    def __init__(self, home: Path, project_file: Path | None = None, api_key: str = "") -> None:
        self._home = home
        self._files = [home / "models.json", *([project_file] if project_file else [])]
        self._auth_file = home / "auth.json"
        self._flag = api_key
        self._flag_owner = ""

    def providers(self) -> dict[str, Provider]:
        return {name: replace(one, listed=self._listed(one)) for name, one in read_providers(self._files).items()}

    def provider(self, name: str) -> Provider:
        return find_provider(self.providers(), name)

    def connected(self) -> list[Provider]:
        return [provider for provider in self.providers().values() if self._is_connected(provider)]

    def available(self) -> list[ModelInfo]:
        return [model.info for provider in self.connected() for model in provider.models()]

    def open(self, provider: str | None, model: str | None) -> tuple[Model, ThinkingLevel | None]:
        provider, model = (provider or "").strip(), (model or "").strip()
        if not provider and not model:
            if default := self.default():
                return default, None
            raise UserError(phrase("models.none_connected"))
        config, level = find_model(self.providers(), self.connected(), provider, model)
        return self._open(config), level

    def default(self) -> Model | None:
        for provider in self.connected():
            with contextlib.suppress(UserError):
                return self._open(next(iter(provider.models()), None) or provider.model(ANY_MODEL))
        return None

    def describe(self, model: ModelInfo) -> ModelConfig:
        return self.provider(model.provider).model(model.id)

    def key_of(self, provider: Provider) -> Key | None:
        flag = self._flag if self._flag_owner == provider.id else ""
        return next(iter(credentials.keys_of(provider, self._auth(), flag)), None)

    def remember_secrets(self) -> None:
        """Have every known key, secret header and proxy password masked from now on."""
        auth = self._auth()
        written = [credentials.literal(self._flag)]
        written += [entry.get(name) for entry in auth.values() for name in ("key", "access", "refresh")]
        addresses = [Policy.read(self._home).proxy]
        for provider in read_providers(self._files).values():
            written += [key.text for key in credentials.keys_of(provider, auth)]
            for fields in (provider.fields, *(model.fields for model in provider.models())):
                written += [
                    text for name, text in fields.get("headers", {}).items() if credentials.is_secret_header(name)
                ]
                addresses += [fields.get("baseUrl", ""), credentials.expand(str(fields.get("proxy", ""))) or ""]
        for text in written:
            if isinstance(text, str) and not text.startswith("!"):
                credentials.remember(credentials.expand(text) or "")
        for address in addresses:
            with contextlib.suppress(ValueError):
                password = urlsplit(address if "://" in address else f"//{address}").password or ""
                secrets.remember(password)
                secrets.remember(unquote(password))

    async def refresh(self, provider: Provider) -> None:
        """Ask the server for its models again."""
        key = self.key_of(provider)
        try:
            self._keep_listed(await self._ask(provider, key))
        except Failure as failure:
            raise failure.error(provider.model(ANY_MODEL), key.origin if key else "") from failure

    async def login(self, name: str, key: str = "", entry: Json | None = None) -> Text:
        """Try a key and new fields for the provider's entry, and save them. Says why they could not be tried, if so.

        A refused key is not saved. Nor is a server that does not answer, unless its models are known anyway.
        """
        known = self.providers().get(name, Provider(name))
        provider = replace(known, own=merged(known.own or {}, entry or {}))
        text = key if key.startswith(("!", "$")) else credentials.literal(key)
        tried = Key(text, "/login") if key else self.key_of(provider)
        if provider.needs_key and not tried:
            raise UserError(phrase("models.no_key", provider=name, variable=provider.variable("API_KEY")))
        doubt: Text = ""
        try:
            provider = await self._ask(provider, tried)
            if key and (saved := self.key_of(known)) and saved.text != text:
                await self._require_accepted(provider, tried)
        except Failure as failure:
            doubt = failure.explain(provider.model(ANY_MODEL), tried.origin if tried else "")
            if failure.status == 401 or provider.local or not provider.models():
                raise UserError(doubt) from failure
        if key:
            set_value(self._auth_file, [name], {"type": "api_key", "key": text}, private=True)
        for field, value in (entry or {}).items():
            set_value(self._files[0], ["providers", name, field], value)
        if not doubt:
            self._keep_listed(provider)
        return doubt

    def logout(self, provider: Provider) -> bool:
        """Undo what ``login`` saved, if there is any of it. An entry with more than an address in it stays."""
        has_key = provider.id in self._auth()
        if has_key:
            set_value(self._auth_file, [provider.id], REMOVE, private=True)
        entries = merged(read_checked(self._files[0], MODELS)).get("providers", {})
        only_address = not provider.needs_key and list(entries.get(provider.id, ())) == ["baseUrl"]
        if only_address:
            set_value(self._files[0], ["providers", provider.id], REMOVE)
        self._listing_file(provider.id).unlink(missing_ok=True)
        return has_key or only_address or bool(provider.listed)

    def _open(self, config: ModelConfig) -> Model:
        provider = config.provider
        self._flag_owner = self._flag_owner or provider.id
        key = self.key_of(provider)
        if provider.needs_key and not key:
            if self._auth().get(provider.id, {}).get("type") == "oauth":
                raise UserError(phrase("models.no_oauth", provider=provider.id))
            if provider.fields.get("apiKey"):
                raise UserError(phrase("models.unset_variable", provider=provider.id, origin="apiKey"))
            raise UserError(phrase("models.no_key", provider=provider.id, variable=provider.variable("API_KEY")))
        if provider.id == "yandex" and not provider.folder and "://" not in config.id:
            raise UserError(phrase("models.no_folder"))
        config.validate()
        return RemoteModel(config, key, Policy.read(self._home), self._home, self._keep_listed)

    def _is_connected(self, provider: Provider) -> bool:
        if self.key_of(provider):
            return True
        return not provider.needs_key and (provider.own is not None or bool(provider.listed))

    def _auth(self) -> Json:
        return merged(read_checked(self._auth_file, AUTH))

    async def _ask(self, provider: Provider, key: Key | None) -> Provider:
        from agent_profile.llm.listing import list_models
        from agent_profile.llm.transport import fetch, signed_in

        config = provider.model(ANY_MODEL)
        config.validate()
        policy = Policy.read(self._home)
        access = await signed_in(config, await credentials.unlock(config, key, self._home), policy)
        if page := provider.preset.get("keyPage"):
            try:
                await fetch(config, access, policy, config.base_url + page)
            except Failure as failure:
                if failure.status == 401:
                    raise
        return replace(provider, listed=await list_models(config, access, policy))

    async def _require_accepted(self, provider: Provider, key: Key | None) -> None:
        """The list of models may be public. A request with no messages costs nothing, and its key is judged first."""
        from agent_profile.llm.transport import fetch

        config = next(iter(provider.models()), None) or provider.model(ANY_MODEL)
        if config.api != CHAT:
            return
        access, body = await credentials.unlock(config, key, self._home), {"model": config.id, "messages": []}
        try:
            await fetch(config, access, Policy.read(self._home), config.base_url + chat.PATH, body)
        except Failure as failure:
            if failure.status == 401:
                raise

    def _listing_file(self, name: str) -> Path:
        return self._home / "cache" / "models" / f"{quote(name, safe='')}.json"

    def _listed(self, provider: Provider) -> list[Json]:
        with contextlib.suppress(UserError):  # Only a cache.
            kept = read_checked(self._listing_file(provider.id), LISTED)
            if (kept.get("version"), kept.get("server")) == (_LISTING_VERSION, provider.server):
                return list(kept.get("models") or ())
        return []

    def _keep_listed(self, provider: Provider) -> None:
        if provider.lists_models and list(provider.listed) != self._listed(provider):
            kept = {"version": _LISTING_VERSION, "server": provider.server, "models": provider.listed}
            with contextlib.suppress(UserError):
                write_json(self._listing_file(provider.id), kept)
