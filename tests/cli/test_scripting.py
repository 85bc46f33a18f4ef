"""Print mode as scripts meet it: pipes, code pages and exit codes."""

import json
import os
import subprocess
import sys

import pytest

from agent_profile.cli.main import run
from agent_profile.host.windows import uncut_arguments
from tests.support.checks import in_method
from tests.support.model_server import ModelServer, Reply, call
from tests.support.sessions import run_cli

COMMAND = [sys.executable, "-m", "agent_profile", "--lang", "en"]


def started(root, *arguments, stdin=subprocess.PIPE):
    pipes = {"stdin": stdin, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*COMMAND, *arguments], cwd=root, encoding="utf-8", **pipes)


@pytest.fixture
def piping(tmp_path, monkeypatch, capsys):
    """The command in this process, with a file for its input."""

    def command(data, *arguments):
        (tmp_path / "input").write_bytes(data)
        with (tmp_path / "input").open() as file:
            monkeypatch.setattr(sys, "stdin", file)
            return run(["--lang", "en", *map(str, arguments)]), *capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    return command


def test_slow_input_is_waited_for(tmp_path, home):
    with ModelServer(["Готово"]) as server:
        server.install(home)
        with started(tmp_path, "-p", "Проверь изменения") as process:
            assert "--no-stdin" in process.stderr.readline()
            assert process.communicate("+ новая строка", timeout=100)[0] == "Готово\n"
    assert server.requests[0].last.endswith("Проверь изменения\n\n+ новая строка")


@pytest.mark.parametrize("arguments", [("--no-stdin", "Привет"), ("/status",)])
def test_an_open_pipe_that_is_not_needed_is_not_waited_for(tmp_path, home, arguments):
    with ModelServer(["Готово"]) as server:
        server.install(home)
        with started(tmp_path, "-p", *arguments) as process:
            assert process.wait(100) == 0


def test_input_joins_a_slash_command_that_asks_the_model(home, piping):
    (home / "prompts").mkdir(parents=True)
    (home / "prompts" / "разбор.md").write_text("Разбери это", encoding="utf-8")
    with ModelServer(["Готово"]) as server:
        server.install(home)
        assert piping("+ новая строка проведения\r\n".encode("cp1251"), "-p", "/разбор")[0] == 0
    assert server.requests[0].last.endswith("Разбери это\n\n+ новая строка проведения")


@pytest.mark.parametrize(("size", "cause"), [(600_000, "128000"), (5_000_000, "128000"), (2**24 + 1, "16 MB")])
@pytest.mark.parametrize("request_text", [(), ("Проверь",)])
def test_input_that_cannot_fit_is_refused_unsent(home, piping, size, cause, request_text):
    with ModelServer(["Готово"]) as server:
        server.install(home, contextWindow=128_000)
        code, _, errors = piping(b"x" * size, "-p", *request_text)
    assert (code, server.requests) == (2, []) and cause in errors


@pytest.mark.parametrize("flags", [("-p",), ("-p", "--json"), ("--mode", "json")])
def test_a_turn_that_leaves_new_errors_exits_1(demo, home, piping, flags):
    with ModelServer([call("write", path="А.bsl", content=in_method("Если А Тогда")), "Готово.", "Готово."]) as server:
        server.install(home)
        code, output, _ = piping(b"", demo, *flags, "--1c-mode", "build", "Напиши")
    assert code == 1 and ("--json" not in flags or json.loads(output)["ok"] is False)


def test_an_answer_that_was_cut_off_exits_1(home, piping):
    with ModelServer([Reply("Нача", length=True)]) as server:
        server.install(home)
        assert piping(b"", "-p", "Расскажи")[:2] == (1, "Нача\n")


@pytest.mark.parametrize("flags", [("-p", "--json"), ("--mode", "json")])
def test_json_reads_the_same_in_any_code_page(tmp_path, home, flags):
    with ModelServer(["Ёлка «№1»"]) as server:
        server.install(home)
        output = run_cli(tmp_path, *flags, "Привет").stdout.encode().decode("cp866")
    assert "Ёлка «№1»" in repr([json.loads(line) for line in output.splitlines()])


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [("-p", "/status"), ("--mode", "json", "/status"), ("meta", "Нет", "--json")])
def test_a_full_device_is_one_message(tmp_path, arguments):
    with open("/dev/full", "wb") as full:
        pipes = {"stdin": subprocess.DEVNULL, "stdout": full, "stderr": subprocess.PIPE}
        done = subprocess.run([*COMMAND, *arguments], cwd=tmp_path, check=False, timeout=100, **pipes)
    assert done.returncode == 2
    assert done.stderr.decode().splitlines() == ["Cannot write the result to standard output: No space left on device."]


@pytest.mark.parametrize(
    ("line", "arguments"),
    [
        (
            'C:\\Windows\\cmd.exe /c ""C:\\Мой агент\\pi-1c.cmd" http add --code "А;\r\nБ;""',
            'http add --code "А;\r\nБ;"',
        ),
        ('C:\\Windows\\cmd.exe /c C:\\agent\\pi-1c.cmd -p "Раз\nДва"', '-p "Раз\nДва"'),
        ('cmd.exe /d /s /c "pi-1c -p "Раз\nДва" --json"', '-p "Раз\nДва" --json'),
        ('cmd.exe /c ""C:\\agent\\pi-1c-ctl.cmd" set "А\nБ""', 'ctl set "А\nБ"'),
        ('cmd.exe /c ""C:\\agent\\pi-1c.cmd" -p "Одна строка""', ""),
        ('cmd.exe /c ""C:\\agent\\build.cmd" "Раз\nДва""', ""),
        ('"C:\\Windows\\cmd.exe" ', ""),
    ],
)
def test_arguments_that_cmd_cut_at_a_line_break_are_found_whole(line, arguments):
    assert uncut_arguments(line) == arguments
