"""The flags that every command takes, and the one envelope that ``--json`` prints."""

import contextlib
import json
import os
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from agent_profile.core.catalogue import phrase, set_language
from agent_profile.core.errors import UserError
from agent_profile.host import secrets
from agent_profile.host.files import read_json
from agent_profile.host.json_data import as_data
from agent_profile.host.profile import home
from agent_profile.host.windows import print_result

if TYPE_CHECKING:
    from agent_profile.project.project import Project


@dataclass
class Invocation:
    """A command gets it as ``context.obj``."""

    arguments: list[str] = field(default_factory=list)
    json: bool = False
    trust: bool = False
    language: str | None = None

    @classmethod
    def of(cls, arguments: Sequence[str]) -> "Invocation":
        invocation = cls()
        words = iter(arguments)
        for word in words:
            if word == "--":
                invocation.arguments += [word, *words]
            elif word == "--json":
                invocation.json = True
            elif word == "--trust":
                invocation.trust = True
            elif word.partition("=")[0] == "--lang":
                invocation.language = word.partition("=")[2] or next(words, "")
            else:
                invocation.arguments.append(word)
        return invocation

    def choose_language(self) -> None:
        language = self.language if self.language is not None else os.environ.get("PI_1C_LANG")
        if language is None:
            language = "ru"
            with contextlib.suppress(UserError):  # Whatever needs the settings will report a broken file.
                language = read_json(home() / "settings.json").get("language", language)
        if str(language).lower() not in ("ru", "en"):
            raise UserError(phrase("app.one_of", name="--lang", value=language, allowed="ru, en"))
        set_language("en" if language.lower() == "en" else "ru")

    def project(self, root: Path | None = None) -> "Project":
        from agent_profile.project.project import Project

        secrets.remember_named(os.environ)
        return Project(root or Path.cwd(), trusted=self.trust)

    def report(self, text: str, data: object = None, *, ok: bool = True) -> int:
        """Print a command's outcome and give its exit code."""
        if self.json:
            write_out(envelope(ok, data, None if ok else _verdict_line(text)))
        elif text:
            write_out(printable(text))
        return 0 if ok else 1


class OutputLost(UserError):
    """Stdout cannot be written. Stderr has been told."""


def write_out(text: str) -> None:
    try:
        print_result(text)
    except OSError as error:
        with contextlib.suppress(OSError):  # Or Python fails on the same text once more at its exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            raise
        message = phrase("cli.cannot_print", reason=error.strerror)
        print(message, file=sys.stderr)
        raise OutputLost(message) from error


def report_failure(invocation: Invocation, error: Exception) -> int:
    from agent_profile.host.crashes import explain

    if isinstance(error, OutputLost):
        return error.exit_code
    message = str(explain(error))
    if invocation.json:
        with contextlib.suppress(OutputLost, BrokenPipeError):
            write_out(envelope(False, None, message))
    else:
        print(printable(message), file=sys.stderr)
    return error.exit_code if isinstance(error, UserError) else 2


def envelope(ok: bool, data: object, error: str | None) -> str:
    return json_line({"ok": ok, "data": as_data(data), "error": error})


def json_line(value: object) -> str:
    """Plain ASCII for a pipe or a file, since PowerShell and cmd read a program's output in the console's code page."""
    return json.dumps(value, ensure_ascii=not sys.stdout.isatty())


def printable(text: str) -> str:
    """Text from files and models must not drive the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text)


def _verdict_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]
