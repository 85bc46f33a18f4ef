"""The content of a project's ``.env`` files, so that a command's output can be cleared of it."""

import contextlib
import re
from pathlib import Path

from agent_profile.core.errors import UserError
from agent_profile.core.secret_files import is_secret, without_secret_files
from agent_profile.host.text import read_text

_SETTING = re.compile(r"[\w.-]+ *= *\S.*")
_SHORTEST = 6  # "A=1" is part of too many other lines.


def cleared_output(output: str, root: Path) -> str:
    settings: list[str] = []
    for path in root.glob("*.[eE][nN][vV]*"):
        with contextlib.suppress(UserError):
            if is_secret(path) and path.is_file():
                settings += (found.rstrip() for found in _SETTING.findall(read_text(path)))
    return without_secret_files(output, [setting for setting in settings if len(setting) >= _SHORTEST])
