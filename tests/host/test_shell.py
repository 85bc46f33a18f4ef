import shutil
import subprocess

import pytest

from agent_profile.host.shell import Shell, default_shell

STOCK = default_shell("win32", lambda name: None)


def test_windows_gets_its_own_powershell_and_never_the_projects():
    assert STOCK.program.endswith("\\v1.0\\powershell.exe")
    assert default_shell("win32", lambda name: f".\\{name}") == STOCK


def test_powershell_is_started_so_that_errors_are_text_scripts_run_and_length_is_no_limit():
    with STOCK.launch('echo "Привет, мир"; ' * 5000) as launch:
        line = subprocess.list2cmdline(launch.command)
    assert "-EncodedCommand" not in line
    assert "-ExecutionPolicy Bypass" in line
    assert len(line) < 2000
    assert '"' not in launch.command[-1]


def test_cmd_gets_every_line_with_its_quotes():
    with Shell("C:\\Windows\\System32\\cmd.exe").launch('echo "а б"\r\n\r\ndir') as launch:
        assert launch.command == '"C:\\Windows\\System32\\cmd.exe" /d /s /c "echo "а б" & dir"'


@pytest.mark.external
@pytest.mark.parametrize("program", ["pwsh", "powershell"])
@pytest.mark.parametrize(
    ("line", "code", "said"),
    [
        ("echo 'Привет, \"мир\"' # конец", 0, 'Привет, "мир"'),
        ("'ёж' > a.txt; Get-Content a.txt; (Get-Item a.txt).Length -lt 10", 0, "ёж\nTrue"),
        ("Get-Content нет.txt", 1, "нет.txt"),
        ("throw 'сбой'", 1, "сбой"),
        ("echo (", 1, "echo ("),
        ("exit 7", 7, ""),
        ("git no-such-verb", 1, "no-such-verb"),
        pytest.param(f"'{'я' * 200_000}'.Length", 0, "200000", id="long"),
    ],
)
async def test_a_real_powershell(tmp_path, program, line, code, said):
    shell = Shell(shutil.which(program) or pytest.skip(f"no {program} on PATH"))
    done = await shell.run(line, cwd=tmp_path, timeout=60, on_tick=len, on_cancel=len)
    assert (done.code, said in done.output.replace("\r", "")) == (code, True), done.output
    assert "CLIXML" not in done.output
    assert "\x1b" not in done.output
