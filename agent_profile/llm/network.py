"""The HTTP client of a provider: its proxy and the certificates that it trusts."""

import re
import ssl
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import httpx2

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.addresses import is_loopback
from agent_profile.host.text import decode
from agent_profile.llm.config import ModelConfig, Policy, is_url
from agent_profile.llm.credentials import expand

_CONNECT_SECONDS = 15
_PEM = re.compile(r"-----BEGIN CERTIFICATE-----[\sA-Za-z0-9+/=]+-----END CERTIFICATE-----")


def proxy_for(model: ModelConfig, policy: Policy) -> str | None:
    """The provider's own setting; else none for this machine; else the profile's, the environment's, the system's."""
    from urllib.request import getproxies, proxy_bypass

    own, address = model.provider.fields.get("proxy", True), urlsplit(model.base_url)
    if own is not True:
        proxy = own and expand(own)
    elif is_loopback(model.base_url) or proxy_bypass(address.netloc):
        return None
    else:
        system = getproxies()
        # Windows reports any SOCKS proxy as version 4.
        inherited = (system.get(address.scheme) or system.get("all", "")).replace("socks4://", "socks://")
        proxy = policy.proxy or inherited
    if proxy is not None and not proxy:
        return None
    url = str(proxy) if "://" in str(proxy) else f"http://{proxy}"
    url = re.sub(r"^socks://", "socks5://", url)
    if proxy is None or not is_url(url, ("http", "https", "socks5", "socks5h")):
        raise UserError(phrase("models.bad_proxy", provider=model.provider.id))
    return url


def http_client(model: ModelConfig, policy: Policy) -> httpx2.AsyncClient:
    """Blocks while certificates load. Redirects are not followed, because the key would travel with them."""
    bundle = model.provider.fields.get("caBundle")
    try:
        return httpx2.AsyncClient(
            proxy=proxy_for(model, policy),
            verify=_trusting(Path(bundle)) if bundle else _system_trust(),
            timeout=httpx2.Timeout(policy.idle_timeout, connect=_CONNECT_SECONDS),
            trust_env=False,
        )
    except httpx2.InvalidURL as error:
        raise UserError(phrase("models.bad_proxy", provider=model.provider.id)) from error


@cache
def _system_trust() -> ssl.SSLContext:
    try:
        return httpx2.create_ssl_context()
    except OSError as error:
        raise UserError(phrase("models.bad_certificate", path="SSL_CERT_FILE", reason=error)) from error


@cache
def _trusting(bundle: Path) -> ssl.SSLContext:
    """The system's authorities and those of ``bundle``, which is PEM or, as Windows exports it, DER."""
    try:
        data = bundle.read_bytes()
        context = ssl.create_default_context()
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT  # Corporate authorities rarely meet it.
        is_der = data.startswith(b"\x30\x82")
        context.load_verify_locations(cadata=data if is_der else "\n".join(_PEM.findall(decode(data))))
    except (OSError, ValueError) as error:
        raise UserError(phrase("models.bad_certificate", path=bundle, reason=error)) from error
    return context
