"""``pi-1c serve``: answer questions about the project over HTTP."""

import ipaddress
import socket
import sys
from typing import Annotated

import typer

from agent_profile.app.options import Options
from agent_profile.core.catalogue import phrase, t
from agent_profile.core.errors import UserError
from agent_profile.host.profile import project_state
from agent_profile.servers.http.token import required_token

app = typer.Typer(add_completion=False, rich_markup_mode=None)


@app.command(help=t("servers.serve"), epilog=t("cli.common_flags"))
def serve(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535, help=t("servers.port"))] = 8780,
    host: Annotated[str, typer.Option(help=t("servers.host"))] = "127.0.0.1",
    provider: Annotated[str | None, typer.Option(help=t("cli.provider"))] = None,
    model: Annotated[str | None, typer.Option(help=t("cli.model"))] = None,
    per_minute: Annotated[int, typer.Option(min=1, help=t("servers.per_minute"))] = 120,
    at_once: Annotated[int, typer.Option(min=1, help=t("servers.at_once"))] = 32,
) -> int:
    token = required_token()
    import uvicorn

    from agent_profile.app.session import Session
    from agent_profile.servers.http.admission import Admission
    from agent_profile.servers.http.answering import Desk
    from agent_profile.servers.http.routes import application
    from agent_profile.servers.http.store import Store

    project = context.obj.project()
    options = Options(provider=provider, model=model)
    if Session(project, options).model is None:  # Also refuses broken settings before any caller meets them.
        print(t("app.no_model"), file=sys.stderr)
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise UserError(phrase("servers.cannot_listen", host=host, port=port, reason=error.strerror)) from error
    address, port = listener.getsockname()[:2]
    if not ipaddress.ip_address(address).is_loopback:
        print(t("servers.not_loopback"), file=sys.stderr)
    desk = Desk(project, options, Store(project_state("conversations", project.root)), Admission(per_minute, at_once))
    url = f"http://{f'[{address}]' if ':' in address else address}:{port}/api/ask"
    context.obj.report(t("servers.listening", url=url), {"url": url})
    sys.stdout.flush()
    config = uvicorn.Config(application(desk, token), log_level="critical", timeout_graceful_shutdown=3)
    uvicorn.Server(config).run(sockets=[listener])
    return 0
