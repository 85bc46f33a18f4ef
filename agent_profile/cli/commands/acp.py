"""``pi-1c acp``: the agent for an editor, over the Agent Client Protocol."""

import asyncio
import sys
from typing import Annotated

import typer

from agent_profile.app.options import Options, anon_level, one_of
from agent_profile.core.catalogue import current_language, t
from agent_profile.core.gate import APPROVAL_LEVELS, MODES

app = typer.Typer(add_completion=False, rich_markup_mode=None)


@app.command(help=t("servers.acp"), epilog=t("cli.common_flags"))
def acp(
    context: typer.Context,
    provider: Annotated[str | None, typer.Option("--provider", help=t("cli.provider"))] = None,
    model: Annotated[str | None, typer.Option("--model", help=t("cli.model"))] = None,
    mode: Annotated[str, typer.Option("--1c-mode", metavar="ask|plan|build", help=t("cli.mode"))] = "",
    approve: Annotated[str, typer.Option("--1c-approve", metavar="off|safe|strict", help=t("cli.approve"))] = "",
    anon: Annotated[str, typer.Option("--anon", metavar="0-3", help=t("cli.anon"))] = "",
    *,
    login: Annotated[bool, typer.Option("--login", help=t("servers.acp_login"))] = False,
) -> int:
    if login:
        from agent_profile.cli.main import run

        return run(["/login", "--lang", current_language()])
    from agent_profile.servers.acp.agent import serve

    options = Options(
        frontend="acp",
        provider=provider,
        model=model,
        mode=one_of("--1c-mode", mode, MODES) if mode else None,
        approval=one_of("--1c-approve", approve, APPROVAL_LEVELS) if approve else None,
        anon=anon_level(anon) if anon else None,
    )
    return asyncio.run(serve(context.obj.project, options))


def main() -> None:
    """The ``pi-1c-acp`` program."""
    from agent_profile.cli.main import main as run_program

    sys.argv.insert(1, "acp")
    run_program()
