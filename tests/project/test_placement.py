import re
import shutil

import pytest

from agent_profile.project.placement import place
from agent_profile.project.project import Project
from tests.support.indexed import replace


def seal(demo):
    uuid = re.search(r'uuid="([^"]+)"', (demo / "src/cf/Configuration.xml").read_text(encoding="utf-8"))[1]
    (demo / "src/cf/Ext").mkdir(exist_ok=True)
    support = f'{{6,1,1,{uuid},0,{uuid},"1.0","Вендор","Торговля",1,1,0,{uuid},{uuid}}}'
    (demo / "src/cf/Ext/ParentConfigurations.bin").write_text(support, encoding="utf-8-sig")


def second_extension(demo):
    other = shutil.copytree(demo / "src/cfe/Скидки", demo / "src/cfe/Бонусы")
    replace(other / "Configuration.xml", "<Name>Скидки<", "<Name>Бонусы<")
    replace(other / "Configuration.xml", "<Catalog>Контрагенты</Catalog>", "")


def no_extension(demo):
    shutil.rmtree(demo / "src/cfe")


@pytest.mark.parametrize(
    ("steps", "env", "name", "container", "reason"),
    [
        ([], "", "Справочник.Товары", "ДемоТорговля", "free"),
        ([], "", "Справочник.Контрагенты.Скд_ПроцентСкидки", "Скидки", "own"),
        ([], "NEW_OBJECTS_IN=extension", "Справочник.Товары", "ДемоТорговля", "free"),
        ([], "NEW_OBJECTS_IN=extension", None, "Скидки", "only"),
        ([second_extension], "EXTENSION_NAME=Бонусы", "Справочник.Товары", "Бонусы", "named"),
        ([seal], "", "Справочник.Товары", "Скидки", "only"),
        ([seal], "SUPPORT_GUARD=off", "Справочник.Товары", "ДемоТорговля", "guard_off"),
        ([seal, second_extension], "", "Справочник.Контрагенты", "Скидки", "adopted"),
        ([seal, second_extension], "", "Справочник.Товары", None, "several"),
        ([seal, no_extension], "", None, None, "none"),
    ],
)
def test_the_container_follows_locks_settings_and_adoption(demo, steps, env, name, container, reason):
    for step in steps:
        step(demo)
    (demo / ".dev.env").write_text(env, encoding="utf-8")
    project = Project(demo, trusted=True)
    placement = place(project, name and project.workspace.require(name))
    assert (placement.container and placement.container.name) == container
    assert placement.reasons[-1].key == f"index.place_{reason}"
