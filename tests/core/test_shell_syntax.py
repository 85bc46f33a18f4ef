"""Our reading of a line against the shells' own. The lines can run nothing but the two functions defined here."""

import json
import random
import shutil
import subprocess
import sys

import pytest

from agent_profile.core.shell_syntax import parts_of

PIECES = ["p", "q", "p ", "q ", " ", " ", ";", "\n", "'", '"', "'я б'", '"; q"', "\\", "\\\n", "#", "$", "`", "=", "-"]
PIECES += ["&&", " 2>&1", "{}", "@{0}", "!", "\t", "\r", ",", "“", "’", "&", "(", ")"]


def plain_lines(dialect, count):
    """Random lines in which we see nothing but calls of ``p`` and ``q``, with those calls."""
    chance, found = random.Random(1), {}
    while len(found) < count:
        line = "p " + "".join(chance.choices(PIECES, k=chance.randint(1, 9)))
        parts = parts_of(line, dialect)
        if all(part.plain and part.words[0] in ("p", "q") for part in parts):
            found[line] = [list(part.words) for part in parts]
    return found


@pytest.mark.skipif(sys.platform == "win32" or not shutil.which("bash"), reason="needs bash")
def test_bash_runs_just_the_words_that_we_see(tmp_path):
    lines = plain_lines("bash", 600)
    script = r"""
        PATH=; p() { printf '%s\1' p "$@"; printf '\2'; }; q() { printf '%s\1' q "$@"; printf '\2'; }
        while IFS= read -r -d '' line; do (eval "$line") 2>/dev/null || printf '\3'; printf '\4'; done"""
    given = "".join(f"{line}\0" for line in lines).encode()
    output = subprocess.run(["bash", "-c", script], cwd=tmp_path, input=given, capture_output=True, check=True).stdout
    for (line, calls), ran in zip(lines.items(), output.decode().split("\4")[:-1], strict=True):
        seen = [call.split("\1")[:-1] for call in ran.split("\2")[:-1]]
        assert seen == (calls[: len(seen)] if ran.endswith("\3") else calls), line  # A syntax error ends it early.


@pytest.mark.external
@pytest.mark.skipif(not shutil.which("pwsh"), reason="no pwsh on PATH")
def test_powershell_parses_no_command_that_we_do_not_see():
    lines = plain_lines("powershell", 3000)
    script = """foreach ($line in [Console]::In.ReadToEnd() | ConvertFrom-Json) {
        $errors = $null; $tree = [Management.Automation.Language.Parser]::ParseInput($line, [ref]$null, [ref]$errors)
        $calls = $tree.FindAll({ $args[0] -is [Management.Automation.Language.CommandAst] }, $true)
        if ($errors) { 'error' } else { $calls.Count } }"""
    command = ["pwsh", "-NoProfile", "-Command", script]
    output = subprocess.run(command, input=json.dumps([*lines]), capture_output=True, text=True, check=True).stdout
    for (line, calls), count in zip(lines.items(), output.split(), strict=True):
        assert count == "error" or int(count) <= len(calls), line
