"""The manual says what the product has, and its commands run."""

import re
from pathlib import Path

import pytest

from agent_profile.cli.main import own_words, run
from agent_profile.tools import registry

REPOSITORY = Path(__file__).resolve().parents[1]
READMES = [REPOSITORY / "README.md", REPOSITORY / "README.ru.md"]
PAGES = sorted(REPOSITORY.glob("docs/*.md"))
MANUAL = "\n".join(path.read_text(encoding="utf-8") for path in PAGES)
SOURCE = "\n".join(path.read_text(encoding="utf-8") for path in (REPOSITORY / "agent_profile").rglob("*.py"))


def commands_in(readme):
    blocks = "".join(re.findall(r"```sh\n(.*?)```", readme.read_text(encoding="utf-8"), re.DOTALL))
    return [line.partition("#")[0].split() for line in blocks.splitlines()]


def test_the_readmes_commands_run(demo, monkeypatch):
    monkeypatch.chdir(demo)
    assert commands_in(READMES[0]) == commands_in(READMES[1])
    for program, *arguments in commands_in(READMES[0]):
        if program.startswith("scripts/"):
            assert (REPOSITORY / program).is_file()
            assert (REPOSITORY / f"{program}.cmd").is_file()
        if program.endswith("pi-1c"):
            assert run([*arguments, "--json"]) == 0, arguments


@pytest.mark.parametrize("readme", READMES, ids=lambda path: path.name)
def test_every_page_is_listed(readme):
    assert [page.name for page in PAGES if f"(docs/{page.name})" not in readme.read_text(encoding="utf-8")] == []


def test_links_lead_somewhere():
    broken = []
    for page in [*READMES, REPOSITORY / "CONTRIBUTING.md", REPOSITORY / "CHANGELOG.md", *PAGES]:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
        targets = re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", prose)
        broken += [(page.name, target) for target in targets if not (page.parent / target).exists()]
    assert broken == []


def test_every_command_is_documented():
    listed = (REPOSITORY / "docs/interfaces.md").read_text(encoding="utf-8")
    assert [word for word in sorted({*own_words(), *registry.command_words()}) if f"`{word}`" not in listed] == []


def test_every_setting_is_documented():
    settings = re.findall(r"session\.settings\.[gs]et\(\s*\"(\w+)", SOURCE)
    variables = re.findall(r"\"(PI_1C_(?!LINK)\w+)\"", SOURCE)
    project_keys = re.findall(r"\benv\.(?:get|choice|flag|number|items|location)\(\s*\"([A-Z_0-9]+)\"", SOURCE)
    assert settings and variables and project_keys
    assert sorted({name for name in settings + variables + project_keys if not re.search(rf"\b{name}\b", MANUAL)}) == []
