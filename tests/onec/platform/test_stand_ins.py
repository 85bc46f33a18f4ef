import subprocess
import venv

from distlib import scripts

from agent_profile.onec.platform.discovery import installations_at
from tests.support.platform_bench import install_stand_ins


def test_the_stand_ins_start_from_a_python_whose_path_has_a_space_and_cyrillic(tmp_path, monkeypatch):
    builder = venv.EnvBuilder(symlinks=False)
    builder.create(tmp_path / "Мои проекты")
    python = builder.ensure_directories(tmp_path / "Мои проекты").env_exe
    monkeypatch.setattr(scripts, "get_executable", lambda: python)
    (installation,) = installations_at(install_stand_ins(tmp_path / "Программы 1С"))
    done = subprocess.run([installation.ibcmd, "infobase", "dump"], capture_output=True, check=False)
    assert (done.returncode, done.stderr.decode().strip()) == (2, "[ERROR] Ошибка разбора параметра")
