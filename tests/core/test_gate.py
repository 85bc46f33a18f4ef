from dataclasses import replace
from pathlib import Path

import pytest

from agent_profile.core.effects import UNDECLARED, Effects
from agent_profile.core.gate import APPROVAL_LEVELS, MODES, Action, Policy, Role, Verdict, judge

ROOT = Path("/проект").resolve()
BUILD = Policy(ROOT, ROOT.parent / "profile", "build")


def writing(path, policy=BUILD):
    return judge(Effects(writes=(ROOT / path,)), policy)


@pytest.mark.parametrize("path", [".git/config", "sub/.GIT/hooks/x", ".pi/settings.json", ".PI/mcp.json", ".agents/x"])
def test_some_writes_are_asked_about_every_time(path):
    verdict = writing(path)
    assert (verdict.action, verdict.repeatable) == (Action.ASK, False)


@pytest.mark.parametrize("name", [".dev.env", ".DEV.ENV", ".dev.env.", ".dev.env::$DATA", ".dev.env.bak", "a/b.PEM"])
def test_secret_files_are_closed_under_any_spelling(name):
    assert judge(Effects(reads=(ROOT / name,)), BUILD).action is Action.DENY


@pytest.mark.parametrize("approval", APPROVAL_LEVELS)
@pytest.mark.parametrize("mode", MODES)
def test_reading_outside_the_project_asks(mode, approval):
    policy = replace(BUILD, mode=mode, approval=approval)
    verdict = judge(Effects(reads=(ROOT / "a.bsl", ROOT.parent / "проект-2" / "a.bsl")), policy)
    assert verdict.action is Action.ASK
    assert "проект-2" in str(verdict.reason)


def test_open_folders_are_read_freely_but_not_their_secrets_or_neighbours():
    skills = BUILD.profile / "skills"
    policy = replace(BUILD, open_folders=(skills,))
    paths = (skills / "a" / "SKILL.md", skills / "a" / ".env", BUILD.profile / "settings.json")
    assert [judge(Effects(reads=(path,)), policy).action for path in paths] == [Action.ALLOW, Action.DENY, Action.ASK]


def test_the_sample_settings_are_no_secret():
    assert judge(Effects(reads=(ROOT / ".dev.env.example",)), BUILD).action is Action.ALLOW


@pytest.mark.parametrize(
    "command", ["cat .dev.env", "type C:\\p\\.dev.env", "cat<'.dev.env'", "x ~/.ssh/config", "cat $d/a.key"]
)
def test_a_command_that_names_a_secret_file_is_denied(command):
    assert judge(Effects(shell=command), BUILD).action is Action.DENY


@pytest.mark.parametrize("command", ["$h.GetEnumerator() | % { $_.Key }", "echo $pair.Key", "jq .key a.json"])
def test_a_property_named_key_is_no_secret_file(command):
    assert judge(Effects(shell=command), replace(BUILD, approval="off")).action is Action.ALLOW


@pytest.mark.parametrize(
    ("task_path", "allowed"),
    [
        ("analytics", ["openspec/a.md"]),
        ("spec-authoring", ["openspec/a.md", "docs/a.md"]),
        ("docs-fix", ["openspec/a.md", "docs/a.md"]),
    ],
)
def test_task_paths_keep_sources_as_they_are(task_path, allowed):
    paths = ["openspec/a.md", "docs/a.md", "M/Module.bsl", "C/X.xml", "C/X/Templates/T/Ext/Template.txt"]
    paths += ["CommonTemplates/T/Ext/Template.txt", "CommonTemplates/T/Template.txt"]
    policy = replace(BUILD, task_path=task_path)
    assert [path for path in paths if writing(path, policy).action is Action.ALLOW] == allowed
    assert judge(Effects(shell="ls"), policy).action is Action.DENY


def test_no_rule_or_role_raises_the_mode():
    policy = replace(BUILD, mode="ask", write_rules=(lambda path: Verdict(Action.ALLOW),), role=Role("developer"))
    assert writing("a.bsl", policy).action is Action.DENY
    assert judge(UNDECLARED, policy).action is Action.DENY


def test_a_base_is_always_asked_about_and_production_is_refused():
    assert judge(Effects(infobase="Тест"), BUILD).action is Action.ASK
    assert judge(Effects(infobase="Тест"), replace(BUILD, production_base=True)).action is Action.DENY
