"""The entry point: picks the agent or one command, and imports only what that needs."""

import contextlib
import gc
import importlib
import io
import os
import pkgutil
import sys
from collections.abc import Sequence

from agent_profile import __version__
from agent_profile.cli import commands
from agent_profile.cli.invocation import Invocation, report_failure, write_out
from agent_profile.core.errors import UserError
from agent_profile.host.windows import keep_stdin_to_ourselves, uncut_arguments


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":  # The C locale, in which no Cyrillic file name can be read.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A redirected stream on Windows would get the ANSI code page.
            stream.reconfigure(encoding="utf-8", errors="replace")
    if uncut := uncut_arguments(os.environ.pop("PI_1C_COMMAND_LINE", "")):
        import subprocess

        # As one string, which Python splits as it would have if cmd had not come between.
        sys.exit(subprocess.call(f'"{sys.executable}" -P -m agent_profile {uncut}'))
    keep_stdin_to_ourselves()
    # With its defaults the collector walks the imported modules again and again, and once more at the exit.
    gc.set_threshold(20_000)
    code = run(sys.argv[1:])
    gc.freeze()
    sys.exit(code)


def run(arguments: Sequence[str]) -> int:
    invocation = Invocation.of(arguments)
    try:
        if list(arguments) in (["--version"], ["-v"]):
            write_out(__version__)
            return 0
        invocation.choose_language()
        return _dispatch(invocation)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader, such as head, has seen enough.
        with contextlib.suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:
        return report_failure(invocation, error)


def own_words() -> dict[str, str]:
    """Command words that are not capabilities, each with its module."""
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    return {name.strip("_").replace("_", "-"): f"{commands.__name__}.{name}" for name in names}


def _dispatch(invocation: Invocation) -> int:
    from agent_profile.tools import registry

    word, *rest = invocation.arguments or [""]
    name = f"pi-1c {word}"
    if module := own_words().get(word):
        app = importlib.import_module(module).app
    elif word in registry.command_words():
        from agent_profile.cli.capabilities import application, run_plain

        if (code := run_plain(word, rest, invocation)) is not None:
            return code
        app = application(word, rest, invocation)
    else:
        from agent_profile.cli.agent import application as agent_application

        app, name, rest = agent_application(invocation), "pi-1c", invocation.arguments
    import typer

    from agent_profile.tools import usage

    try:
        return int(app(args=rest, prog_name=name, standalone_mode=False, obj=invocation, **usage.NO_OWN_HELP) or 0)
    except typer.TyperException as error:
        text = usage.explanation(error, typer.main.get_command(app), name, rest)
        if not usage.asks_for_help(error):
            raise UserError(text) from error
        return invocation.report(text, {"text": text})
    except typer.Abort:
        return 130
