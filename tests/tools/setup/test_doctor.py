import subprocess

import pytest

from agent_profile.core.errors import UserError
from agent_profile.onec.platform.discovery import Installation
from agent_profile.project.project import Project
from agent_profile.project.setup import doctor, project_checks
from agent_profile.project.setup.diagnosis import Check, Probes
from tests.support.demo_changes import put_on_support
from tests.support.sessions import cli_json, open_session


@pytest.fixture(autouse=True)
def installed(monkeypatch):
    found = []
    for module in (doctor, project_checks):
        monkeypatch.setattr(module, "find_installations", lambda: found)
    return found


@pytest.fixture
def examine(demo, monkeypatch, capsys):
    def run(*words, status="problem"):
        code, reply = cli_json(demo, monkeypatch, capsys, "doctor", "--trust", *words)
        checks = reply["data"]["checks"]
        return code, "\n".join(f"{one['message']} {one['remedy']}" for one in checks if one["status"] == status)

    return run


def test_what_is_merely_absent_is_a_warning_with_a_remedy(demo, examine):
    before = set(demo.rglob("*"))
    code, warnings = examine(status="warning")
    assert code == 0
    assert all(remedy in warnings for remedy in ("/init", "PLATFORM_PATH", "INFOBASE_PATH"))
    assert "ДемоТорговля 1.0.0.1" in examine(status="ok")[1]
    assert set(demo.rglob("*")) == before


@pytest.mark.parametrize(
    ("path", "content", "named"),
    [
        (".dev.env", "SUPPORT_GUARD=maybe", "deny, warn, off"),
        (".dev.env", "INFOBASE_ROLL=dev", "нужен INFOBASE_ROLE"),
        (".dev.env", "EXPORT_PATH=dump", "EXPORT_PATH=src/cf"),
        (".dev.env", "PLATFORM_PATH=nowhere", "1cv8"),
        (".dev.env", "INFOBASE_PATH=base", "1Cv8.1CD"),
        (".pi/mcp.json", "{", "mcp.json"),
        ("src/cf/Configuration.xml", "<MetaDataObject>", "Configuration.xml"),
        ("src/cf/Ext/ParentConfigurations.bin", "{6,0", "ParentConfigurations.bin"),
        ("src/cf/Catalogs/Склады.xml", None, "src/cf/Catalogs/Склады.xml"),
    ],
)
def test_a_fault_is_one_problem_that_names_its_cause(demo, examine, path, content, named):
    (demo / path).parent.mkdir(exist_ok=True)
    (demo / path).unlink() if content is None else (demo / path).write_text(content)
    code, problems = examine()
    assert (code, len(problems.splitlines())) == (1, 1)
    assert named in problems
    assert examine("global") == (0, "")


@pytest.mark.parametrize(
    ("settings", "named"),
    [("SUPORT_GUARD=off", "нужен SUPPORT_GUARD"), ("EXTENSION_NAMES=скидки, Другое", "Расширение Другое")],
)
def test_doubtful_settings(demo, examine, settings, named):
    (demo / ".dev.env").write_text(settings, encoding="utf-8")
    assert named in examine(status="warning")[1]


def test_unreadable_settings_are_reported_once_and_the_sources_still_checked(demo):
    (demo / ".dev.env").write_text('A=1\nB="open')
    checks = doctor.diagnose(Project(demo), "project")
    assert [".dev.env" in str(one.message) for one in checks if one.status == "problem"] == [True]
    assert [one.status for one in checks if one.name == "sources"] == ["ok", "ok"]


def test_a_broken_profile_file(home, examine):
    (home / "models.json").write_text("[")
    assert "models.json" in examine()[1]
    assert examine("project") == (0, "")


def test_a_platform_older_than_the_dump(installed, examine, tmp_path):
    installed.append(Installation(tmp_path, (8, 3, 24, 1), tmp_path / "1cv8"))
    assert "8.3.27" in examine()[1]
    installed.insert(0, Installation(tmp_path, (8, 3, 27, 1), tmp_path / "1cv8"))
    assert examine() == (0, "")


def test_settings_that_git_would_publish(demo, examine):
    (demo / ".dev.env").write_text("PREFIX=a")
    subprocess.run(["git", "init", "-q"], cwd=demo, check=True)
    assert ".gitignore" in examine()[1]
    (demo / ".gitignore").write_text(".dev.env")
    assert examine() == (0, "")
    subprocess.run(["git", "add", "-f", ".dev.env"], cwd=demo, check=True)
    assert "git rm --cached" in examine()[1]


def test_a_locked_base_without_an_extension(demo, examine, tmp_path):
    put_on_support(demo, sealed=True)
    assert "ext new" not in examine(status="warning")[1]
    (demo / "src/cfe").rename(tmp_path / "elsewhere")
    assert "ext new" in examine(status="warning")[1]


def test_upper_layers_add_checks_and_a_failing_one_stops_no_other(demo):
    def failing(_):
        raise UserError("no way")

    project = Project(demo)
    project.shared(Probes).add(failing)
    project.shared(Probes).add(lambda _: [Check("models", "warning", "none", "/login")])
    assert doctor.diagnose(project, "global")[-2:] == [
        Check("failing", "problem", "no way"),
        Check("models", "warning", "none", "/login"),
    ]


@pytest.mark.parametrize(
    ("key", "provider", "said"),
    [("", "", "/login"), ("sk-test-key", "deepseek", "моделей: deepseek"), ("sk-test-key", "openai", "/model")],
)
async def test_a_session_adds_the_state_of_the_models(demo, home, monkeypatch, key, provider, said):
    monkeypatch.setenv("DEEPSEEK_API_KEY", key)
    async with open_session(demo) as session:
        (home / "settings.json").write_text(f'{{"defaultProvider": "{provider}"}}')
        session.heard.clear()
        await session.submit("/doctor global")
    assert said in session.shown


def test_windows_without_long_paths_is_warned_of(demo, monkeypatch):
    monkeypatch.setattr(doctor, "_long_paths_work", lambda: False)
    [check] = [check for check in doctor.diagnose(Project(demo), "global") if check.name == "long_paths"]
    assert "LongPathsEnabled" in str(check.remedy)


@pytest.mark.parametrize(("version", "code"), [("2.24.1.windows.2", 1), ("2.25.0", 0), ("3.0.0", 0)])
def test_too_old_a_git_is_a_problem(examine, monkeypatch, version, code):
    monkeypatch.setattr("agent_profile.host.git.Git.run", lambda *_: f"git version {version}")
    found, problems = examine("global")
    assert (found, "2.25" in problems) == (code, bool(code))
