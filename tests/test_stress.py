"""``scripts/stress_kills.py`` does the same at length."""

import pytest

from agent_profile.app.settings import Settings
from agent_profile.onec.schema import kinds
from agent_profile.project.project import Project
from tests.support import kills, knowledge


@pytest.mark.parametrize(
    ("scenario", "times"), [(kills.Edits, 4), (kills.Knowledge, 8), (kills.Rotation, 4), (kills.Dump, 20)]
)
def test_random_kills_lose_nothing(tmp_path, scenario, times):
    assert kills.kill_repeatedly(scenario, tmp_path, times, seed=1) > 0


def test_two_instances_lose_none_of_each_others_work(tmp_path):
    root, told = kills.share_a_project(tmp_path, instances=2, steps=2)
    project, saved = Project(root), [*told[0], *told[1]]
    comments, catalogs = ({name for kind, name in saved if kind == wanted} for wanted in ("add_comment", "add_catalog"))
    lines = (root / knowledge.PRICES).read_text(encoding="utf-8-sig").splitlines()
    assert {line[3:] for line in lines if line.startswith("// Окно")} == comments
    assert {name for name in project.workspace.main.names(kinds.CATALOG) if "Окно" in name} == catalogs
    assert {path.stem for path in root.glob("src/cf/Catalogs/Окно*.xml")} == catalogs
    assert min(len(comments), len(catalogs)) >= 2  # Of two writes at once, one may be refused, but not both.
    assert len(Settings(project).get("shared", {})) == len(project.env.values) == 20
    assert len(knowledge.contents(root).active) == 4
    for _ in saved:
        project.checkpoints.undo(project.checkpoints.last_turn(None))
    assert not any("Окно" in path.read_text(encoding="utf-8") for path in root.glob("src/**/*.*"))
