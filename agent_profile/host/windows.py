"""What Windows does not let a program do with files, and how to live with it."""

import errno
import os
import re
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import PurePath
from typing import TypeVar

from agent_profile.core.catalogue import Text, phrase
from agent_profile.core.errors import UserError

Outcome = TypeVar("Outcome")

ON_WINDOWS = sys.platform == "win32"

_PAUSES = (0.02, 0.1, 0.3, 0.6)
_LONGEST_FOLDER = 247
# A device swallows what is written to it, a colon opens a hidden stream, and a final dot or space is dropped.
_BAD_NAME = re.compile(r'^(?:con|prn|aux|nul|(?:com|lpt)[1-9¹²³]) *(?:\.|$)|[<>:"|?*\x00-\x1f]|[. ]$', re.IGNORECASE)

# Windows runs a batch file as `cmd /c ""file" arguments"`, or without the outer quotes if the name needs none.
_LAUNCH = re.compile(
    r'[^\n]*? /c +(?P<wrapped>")?'
    r'(?:"[^"\n]*pi-1c(?:-(?P<quoted>ctl|acp))?(?:\.cmd)?"|[^\s"]*pi-1c(?:-(?P<bare>ctl|acp))?(?:\.cmd)?)'
    r" +(?P<arguments>.*)",
    re.IGNORECASE | re.DOTALL,
)


def patiently(action: Callable[[], Outcome]) -> Outcome:
    """Windows refuses while anybody has the file open, as an antivirus, our indexer or another writer briefly does."""
    for pause in _PAUSES if ON_WINDOWS else ():
        try:
            return action()
        except PermissionError:
            time.sleep(pause)
    return action()


def refuse_bad_name(path: PurePath) -> None:
    for name in path.parts[1:] if ON_WINDOWS else ():
        if _BAD_NAME.search(name):
            raise UserError(phrase("host.bad_name", path=path, name=name))


def find_program(name: str) -> str | None:
    """Windows looks in the current folder first, and that may be a stranger's project with its own ``npx.cmd``."""
    if not ON_WINDOWS or os.path.dirname(name):
        return shutil.which(name)
    endings = os.environ.get("PATHEXT", ".COM;.EXE;.BAT;.CMD").lower().split(";")
    names = [name] if os.path.splitext(name)[1].lower() in endings else [name + ending for ending in endings]
    folders = filter(os.path.isabs, (folder.strip('"') for folder in os.get_exec_path()))
    return next(filter(os.path.isfile, (os.path.join(folder, one) for folder in folders for one in names)), None)


def keep_stdin_to_ourselves() -> None:
    """A Python child hangs at its start while a thread of ours waits on the input pipe that it inherits."""
    if ON_WINDOWS and sys.stdin and not sys.stdin.isatty():
        own = os.dup(0)
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        sys.stdin = open(own, encoding="utf-8", errors="replace")  # noqa: SIM115


def uncut_arguments(command_line: str) -> str:
    """The arguments in the command line that started cmd for our launcher, if cmd has cut them at a line break."""
    found = _LAUNCH.fullmatch(command_line)
    if not found or "\n" not in found["arguments"].strip():
        return ""
    arguments = found["arguments"].rstrip()
    arguments = arguments.removesuffix('"') if found["wrapped"] else arguments
    word = (found["quoted"] or found["bare"] or "").lower()
    return f"{word} {arguments}".strip()


def print_result(text: str) -> None:
    """Windows calls a pipe whose reader has left an invalid argument."""
    try:
        print(text, flush=True)
    except OSError as error:
        if ON_WINDOWS and error.errno == errno.EINVAL:
            raise BrokenPipeError from error
        raise


def reason_of(error: OSError) -> Text:
    """Windows says of an overlong path that there is no such file."""
    is_long = ON_WINDOWS and max(len(str(error.filename)), len(str(error.filename2))) > _LONGEST_FOLDER
    if is_long and isinstance(error, FileNotFoundError):
        return phrase("host.path_too_long")
    return error.strerror or str(error)
