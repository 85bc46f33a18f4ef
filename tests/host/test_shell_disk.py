"""Command lines that the gate can judge only by what lies in the project. Nothing here is run."""

import pytest

from agent_profile.core.effects import Effects
from agent_profile.core.gate import Action, Policy, judge
from agent_profile.host.shell_disk import ProjectDisk
from tests.support.platform_bench import write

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
