"""Which shell runs a command line, and how it is told to."""

import contextlib
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from agent_profile.core.shell_syntax import Dialect
from agent_profile.host import processes

_DIALECTS: dict[str, Dialect] = {
    **dict.fromkeys(("bash", "sh", "dash", "ash", "ksh", "zsh"), "bash"),
    **dict.fromkeys(("pwsh", "powershell"), "powershell"),
    "cmd": "cmd",
}
_FILE_VARIABLE = "PI_1C_COMMAND_FILE"
_POWERSHELL_END = "if (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE } else { exit 1 } }"
# The command comes from a file. On the command line it would lose its quotes and be limited to 32,767 characters,
# and with -EncodedCommand 5.1 prints errors as CLIXML. It is not run as a script file, which a group policy may forbid.
# Left to itself, 5.1 reads UTF-8 with no BOM as ANSI and writes UTF-16.
_POWERSHELL_START = "; ".join(
    [
        "$OutputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new($false)",
        "$ProgressPreference = 'SilentlyContinue'",
        "if ($PSStyle) { $PSStyle.OutputRendering = 'PlainText' }",
        "'Get-Content', 'Set-Content', 'Add-Content', 'Out-File', 'Select-String', 'Import-Csv', 'Export-Csv'"
        " | ForEach-Object { $PSDefaultParameterValues[$_ + ':Encoding'] = 'utf8' }",
        f"$pi1c = [IO.File]::ReadAllText($env:{_FILE_VARIABLE})",
        "try { $null = [ScriptBlock]::Create($pi1c) } catch { $_.Exception.GetBaseException().Message; exit 1 }",
        f". ([ScriptBlock]::Create($pi1c + [Environment]::NewLine + '{_POWERSHELL_END}'))",
    ]
)


@dataclass(frozen=True)
class Launch:
    """A string is a ready Windows command line."""

    command: list[str] | str
    env: dict[str, str]


@dataclass(frozen=True)
class Shell:
    program: str

    @property
    def name(self) -> str:
        return {"powershell": "Windows PowerShell 5.1", "pwsh": "PowerShell 7"}.get(self._stem, self._stem)

    @property
    def dialect(self) -> Dialect:
        return _DIALECTS.get(self._stem, "unknown")

    @property
    def _stem(self) -> str:
        return PureWindowsPath(self.program).stem.lower()

    async def run(
        self,
        line: str,
        *,
        cwd: Path,
        timeout: float,
        on_tick: Callable[[str], None],
        on_cancel: Callable[[str], None],
    ) -> processes.Completed:
        with self.launch(line) as launch:
            return await processes.run(
                launch.command, cwd=cwd, timeout=timeout, env=launch.env, on_tick=on_tick, on_cancel=on_cancel
            )

    @contextlib.contextmanager
    def launch(self, line: str) -> Iterator[Launch]:
        if self.dialect == "powershell":
            with tempfile.TemporaryDirectory(prefix="pi-1c-", ignore_cleanup_errors=True) as folder:
                file = Path(folder, "command.txt")
                file.write_bytes(line.encode(errors="replace"))
                options = ["-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", "-Command"]
                yield Launch([self.program, *options, _POWERSHELL_START], {_FILE_VARIABLE: str(file)})
        elif self.dialect == "cmd":
            # cmd would drop all lines but the first, and would take a project's own git.bat for git.
            joined = " & ".join(filter(str.strip, line.replace("\r", "\n").split("\n")))
            yield Launch(f'"{self.program}" /d /s /c "{joined}"', {"NoDefaultCurrentDirectoryInExePath": "1"})
        else:
            yield Launch([self.program, "-c", line], {})


def default_shell(platform: str = sys.platform, which: Callable[[str], str | None] = shutil.which) -> Shell:
    if platform == "win32":
        # Windows looks in the current folder first, and that may be a stranger's project with its own pwsh.bat.
        found = which("pwsh.exe")
        if found and PureWindowsPath(found).is_absolute():
            return Shell(found)
        system = PureWindowsPath(os.environ.get("SYSTEMROOT", "C:/Windows"))
        return Shell(str(system / "System32/WindowsPowerShell/v1.0/powershell.exe"))
    return Shell(which("bash") or "/bin/sh")
