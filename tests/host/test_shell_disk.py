"""Command lines that the gate can judge only by what lies in the project. Nothing here is run."""

import pytest

from agent_profile.core.effects import Effects
from agent_profile.core.gate import Action, Policy, judge
from agent_profile.host.shell_disk import ProjectDisk
from agent_profile.project.project import Project
from tests.support.platform_bench import git, write

FILES = {
    "tools/deploy": "#!/bin/sh\n1cv8 DESIGNER /F base /UpdateDBCfg\n",
    "tools/load.sh": "ibcmd infobase config apply\n",
    "tools/load.bat": '"%V8%" DESIGNER /F base /UpdateDBCfg\r\n',
    "tools/load.py": "import subprocess\nsubprocess.run([v8, 'DESIGNER', '/F', base, '/UpdateDBCfg'])\n",
    "tools/load.os": "#Использовать v8runner\nКонфигуратор = Новый УправлениеКонфигуратором();\n",
    "tools/report.py": "# Reads what ibcmd dumped.\nrunner = rac = 1\nprint('rows', rac)\n",
    ".git/HEAD": "",
}


@pytest.mark.parametrize(
    ("dialect", "line", "action"),
    [
        ("bash", "./tools/deploy", Action.DENY),
        ("bash", "sh tools/deploy", Action.DENY),
        ("bash", "cd tools && ./load.sh", Action.DENY),
        ("bash", "python3 -u tools/load.py", Action.DENY),
        ("bash", "oscript tools/load.os", Action.DENY),
        ("bash", "runner updatedb", Action.DENY),
        ("powershell", r"cd tools; .\load.bat", Action.DENY),
        ("cmd", r"tools\load", Action.DENY),
        ("bash", "python -c \"import subprocess; subprocess.run(['git', 'reset', '--hard'])\"", Action.ASK),
        ("bash", 'rm -rf "$PWD/src"', Action.ASK),
        ("bash", "git ls-files -o | xargs rm -rf", Action.ASK),
        ("bash", "find . -delete", Action.ASK),
        ("powershell", "Get-ChildItem | Remove-Item -Recurse -Force", Action.ASK),
        ("bash", "python tools/report.py; ruff check tools/load.py; cat tools/deploy", Action.ALLOW),
        ("bash", "find . -name '*.pyc' -delete; rm -rf нет; mytool --mode runner", Action.ALLOW),
    ],
)
def test_on_a_production_project_with_approvals_off(tmp_path, home, dialect, line, action):
    for name, text in FILES.items():
        write(tmp_path / name, text)
    effects = Effects(shell=line, dialect=dialect, disk=ProjectDisk(tmp_path, dialect))
    assert judge(effects, Policy(tmp_path, home, "build", "off", production_base=True)).action is action


@pytest.mark.parametrize(
    ("key", "value", "trusted", "action"),
    [
        ("core.fsmonitor", "./watch", False, Action.ASK),
        ("diff.epf.textconv", "./unpack", False, Action.ASK),
        ("filter.crypt.clean", "./crypt", False, Action.ASK),
        ("core.hooksPath", "hooks", False, Action.ASK),
        ("core.fsmonitor", "./watch", True, Action.ALLOW),
        ("core.fsmonitor", "true", False, Action.ALLOW),
        ("filter.lfs.process", "git-lfs filter-process", False, Action.ALLOW),
    ],
)
def test_git_does_not_only_read_where_a_strangers_repository_names_a_program(
    tmp_path, home, key, value, trusted, action
):
    git(tmp_path, "init", "-q")
    git(tmp_path, "config", key, value)
    write(tmp_path / "hooks/post-index-change", "")
    root = Project(tmp_path, trusted=trusted).root
    effects = Effects(shell="git status", disk=ProjectDisk(root, "bash"))
    assert judge(effects, Policy(root, home, "build")).action is action
