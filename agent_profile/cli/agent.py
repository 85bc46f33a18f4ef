"""``pi-1c [DIR] [MESSAGE]``: the agent itself, with Pi's flags."""

import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from agent_profile.cli.invocation import Invocation
from agent_profile.core.catalogue import phrase, t
from agent_profile.core.errors import UserError

if TYPE_CHECKING:
    from agent_profile.app.options import Options
    from agent_profile.project.project import Project

_LOOKS_LIKE_A_PATH = re.compile(r"(?:~|\.{1,2}|[A-Za-z]:)[/\\]|\\\\|/[^/\s]+/")


def application(invocation: Invocation) -> typer.Typer:
    """Built on call, when the language of the help is known."""

    def flag(key: str, *names: str, metavar: str | None = None) -> Any:
        return typer.Option(*names, help=t(f"cli.{key}"), metavar=metavar, show_default=False)

    def agent(
        words: Annotated[list[str] | None, typer.Argument(metavar="[DIR] [MESSAGE]", help=t("cli.words"))] = None,
        once: Annotated[bool, flag("print", "--print", "-p")] = False,
        last: Annotated[bool, flag("continue", "--continue", "-c")] = False,
        pick: Annotated[bool, flag("resume", "--resume", "-r")] = False,
        session: Annotated[str, flag("session", "--session", metavar="ID|PATH")] = "",
        no_session: Annotated[bool, flag("no_session", "--no-session")] = False,
        no_stdin: Annotated[bool, flag("no_stdin", "--no-stdin")] = False,
        output: Annotated[str, flag("output", "--mode", metavar="text|json|rpc")] = "text",
        provider: Annotated[str | None, flag("provider", "--provider", metavar="NAME")] = None,
        model: Annotated[str | None, flag("model", "--model", metavar="[PROVIDER/]ID[:THINKING]")] = None,
        api_key: Annotated[str, flag("api_key", "--api-key", metavar="KEY")] = "",
        thinking: Annotated[str, flag("thinking", "--thinking", metavar="LEVEL")] = "",
        list_models: Annotated[bool, flag("list_models", "--list-models")] = False,
        tools: Annotated[str | None, flag("tools", "--tools", metavar="A,B")] = None,
        no_tools: Annotated[bool, flag("no_tools", "--no-tools")] = False,
        system_prompt: Annotated[str, flag("system_prompt", "--system-prompt", metavar="TEXT")] = "",
        append: Annotated[str, flag("append_system_prompt", "--append-system-prompt", metavar="TEXT")] = "",
        mode: Annotated[str, flag("mode", "--1c-mode", metavar="ask|plan|build")] = "",
        approve: Annotated[str, flag("approve", "--1c-approve", metavar="off|shell|safe|strict")] = "",
        anon: Annotated[str, flag("anon", "--anon", metavar="0-3")] = "",
    ) -> int:
        from agent_profile.app import opening
        from agent_profile.app.options import Options, anon_level, one_of
        from agent_profile.core.gate import APPROVAL_LEVELS, MODES
        from agent_profile.core.model import THINKING_LEVELS

        root, message = _split(words or [])
        project = invocation.project(root)
        output = one_of("--mode", output, ("text", "json", "rpc"))
        headless = once or output == "json" or invocation.json or not (sys.stdin.isatty() and sys.stdout.isatty())
        names = "" if no_tools else tools
        options = Options(
            frontend="rpc" if output == "rpc" else "print" if headless else "tui",
            provider=provider,
            model=model,
            api_key=api_key,
            thinking=one_of("--thinking", thinking, THINKING_LEVELS) if thinking else None,
            tools=None if names is None else frozenset(names.replace(",", " ").split()),
            saved=not no_session,
            resume=opening.session_path(root, session) if session else _latest(root, last or (pick and headless)),
            mode=one_of("--1c-mode", mode, MODES) if mode else None,
            approval=one_of("--1c-approve", approve, APPROVAL_LEVELS) if approve else None,
            anon=anon_level(anon) if anon else None,
            system_prompt=system_prompt,
            append_system_prompt=append,
        )
        if list_models:
            references = [info.reference for info in opening.model_registry(project, options).available()]
            return invocation.report("\n".join(references) or t("app.no_model"), references)
        if options.frontend == "rpc":
            return _serve_rpc(project, options)
        if options.frontend == "print":
            from agent_profile.cli.printing import run_print

            return run_print(project, options, message, invocation, as_events=output == "json", piped=not no_stdin)
        return open_interactive(project, options, [*(["/resume"] if pick else []), *([message] if message else [])])

    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    wants_help = {"--help", "-h"} & set(invocation.arguments)
    epilog = _command_list() if wants_help else t("cli.common_flags")
    app.command(help=t("cli.about"), epilog=epilog)(agent)
    return app


def open_interactive(project: "Project", options: "Options", first_lines: list[str]) -> int:
    from agent_profile.app.session import Session
    from agent_profile.tui.app import run_tui

    return run_tui(Session(project, options), first_lines)


def _serve_rpc(project: "Project", options: "Options") -> int:
    import asyncio

    from agent_profile.app.session import Session
    from agent_profile.servers.rpc import serve

    return asyncio.run(serve(Session(project, options)))


def _split(words: list[str]) -> tuple[Path, str]:
    """The first word is the project if it is a folder. One that only looks like a folder is a typo."""
    if words and words[0] and os.path.isdir(folder := os.path.expanduser(words[0])):
        return Path(folder).resolve(), " ".join(words[1:])
    if words and _LOOKS_LIKE_A_PATH.match(words[0]) and not _opens_with_a_file(words[0]):
        raise UserError(phrase("project.no_folder", path=words[0]))
    return Path.cwd().resolve(), " ".join(words)


def _opens_with_a_file(text: str) -> bool:
    """As in ``./Module.bsl: what is wrong here?``, which is a request."""
    ends = (found.start() for found in re.finditer(r"[\s:,(]|$", text[:1000]))
    return any(os.path.isfile(os.path.expanduser(text[:end])) for end in ends)


def _latest(root: Path, wanted: bool) -> Path | None:
    from agent_profile.app.opening import latest_session

    return latest_session(root) if wanted else None


def _command_list() -> str:
    from agent_profile.cli.main import own_words
    from agent_profile.tools import registry

    words = ", ".join(sorted({*own_words(), *registry.command_words()}))
    return f"{t('cli.commands')}\n{words}\n\n{t('cli.common_flags')}"
