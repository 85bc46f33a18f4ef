import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from agent_profile.core.errors import UserError
from agent_profile.onec.metadata import discovery, files
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.schema import kinds
from tests.support.demo_changes import replace_in, write_external


def found(root, hints=()):
    return [(one.kind, one.name) for one in Workspace.open(root, hints).containers]


BOTH = [("main", "ДемоТорговля"), ("extension", "Скидки")]


@pytest.mark.parametrize(
    ("main", "extension"),
    [(".", "cfe/Скидки"), ("src", "cfe/Скидки"), ("src", "src/cfe/Скидки"), ("Выгрузка/Основная", "Расширения/1")],
)
def test_containers_are_found_wherever_they_lie(demo, tmp_path, main, extension):
    root = tmp_path / "другой"
    shutil.copytree(demo / "src/cf", root / main)
    shutil.copytree(demo / "src/cfe/Скидки", root / extension)
    workspace = Workspace.open(root)
    assert found(root) == BOTH
    assert workspace.locate(root / extension / "Catalogs/Контрагенты.xml").container.name == "Скидки"
    assert workspace.locate(root / main / "README.md") is None
    assert len(list(workspace.main.modules())) == 12


def test_a_container_tells_its_properties(demo):
    main, extension = Workspace.open(demo).containers
    assert (main.version, main.format_version, main.compatibility) == ("1.0.0.1", "2.20", (8, 3, 27))
    assert (extension.prefix, extension.purpose, extension.script_variant) == ("Скд_", "Customization", "Russian")


@pytest.mark.parametrize("inner", ["src/cf/Catalogs/Товары/Forms", "src/cf/Subsystems/Торговля", "src/cf"])
def test_opening_inside_a_dump_finds_the_whole_of_it(demo, inner):
    assert found(demo / inner) == BOTH[:1]


def test_an_extension_opened_alone_finds_its_base(demo):
    assert found(demo / "src/cfe/Скидки/Catalogs") == BOTH


def test_a_hint_reaches_outside_the_project(demo, tmp_path):
    base = (demo / "src/cf").rename(tmp_path / "база")
    assert found(demo) == BOTH[1:]
    assert found(demo, ["..\\база", "нет такой"]) == found(demo, [base]) == BOTH


def test_external_processors_see_the_configuration(demo):
    write_external(demo / "src/epf", "Загрузка")
    write_external(demo / "Reports", "Сводка", "ExternalReport")
    workspace = Workspace.open(demo)
    assert found(demo) == [*BOTH, ("processor", "Загрузка"), ("report", "Сводка")]
    location = workspace.locate(demo / "src/epf/Загрузка/Ext/ObjectModule.bsl")
    assert location.name == "ВнешняяОбработка.Загрузка.МодульОбъекта"
    assert workspace.find_module(location.name).path == location.path
    assert workspace.scope(location.container).has("Справочник", "Товары")


def test_a_folder_without_sources_is_an_empty_workspace(tmp_path):
    (tmp_path / "Documents").mkdir()
    (tmp_path / "Documents/letter.xml").write_bytes(b"<letter/>")
    (tmp_path / "Configuration.xml").write_bytes(b"<configuration/>")
    workspace = Workspace.open(tmp_path)
    assert (workspace.containers, workspace.find("Справочник.Товары")) == ((), None)
    assert not workspace.lock_of(tmp_path / "a.bsl").locked
    with pytest.raises(UserError, match="нет исходников"):
        workspace.require("Справочник.Товары")


def test_discovery_stops_at_its_budget(tmp_path, monkeypatch):
    monkeypatch.setattr(discovery, "MAX_VISITS", 10)
    for number in range(30):
        (tmp_path / str(number)).mkdir()
    assert len(discovery.discover(files.Files(), tmp_path, ()).stamps) == 10


def test_every_module_is_found_again_by_its_platform_name(demo):
    workspace = Workspace.open(demo)
    locations = [location for container in workspace.containers for location in container.modules()]
    assert {location.path for location in locations} == set(demo.rglob("*.bsl"))
    for location in locations:
        assert workspace.locate(location.path) == location
        assert workspace.find_module(f"{location.container.name} {location.name}").path == location.path


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("Ext/SessionModule.bsl", "МодульСеанса"),
        ("Catalogs/Новый/Commands/Печать/Ext/CommandModule.bsl", "Справочник.Новый.Команда.Печать.МодульКоманды"),
        ("catalogs/товары/forms/ФормаСписка/ext/form/module.bsl", "Справочник.Товары.Форма.ФормаСписка.Форма"),
        ("Subsystems/Торговля/Subsystems/Склад.xml", "Подсистема.Торговля.Подсистема.Склад"),
        ("Catalogs/Товары/../Склады.xml", "Справочник.Склады"),
    ],
)
def test_a_path_is_located_whether_or_not_it_exists(demo, path, name):
    assert Workspace.open(demo).locate(demo / "src/cf" / path).name == name


def test_a_change_that_keeps_size_and_time_is_seen(demo):
    workspace, path = Workspace.open(demo), demo / "src/cf/Catalogs/Товары.xml"
    path.touch()
    before = path.stat()
    assert workspace.find("Справочник.Товары.Артикул")
    replace_in(path, "<Name>Артикул<", "<Name>Артикль<")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert workspace.find("Справочник.Товары.Артикль")


def test_new_and_removed_containers_are_seen(demo):
    workspace = Workspace.open(demo)
    assert len(workspace.containers) == 2
    write_external(demo / "src/epf", "Загрузка")
    shutil.rmtree(demo / "src/cfe/Скидки")
    assert [one.kind for one in workspace.containers] == ["main", "processor"]


def test_an_overlay_changes_the_view_and_not_the_disk(demo):
    workspace, goods = Workspace.open(demo), demo / "src/cf/Catalogs/Товары.xml"
    extension = (demo / "src/cfe/Скидки/Configuration.xml").read_bytes().replace("Скидки".encode(), b"Second")
    module = demo / "src/cf/Catalogs/Склады/Ext/ObjectModule.bsl"
    view = workspace.with_files(
        {
            goods: goods.read_bytes().replace("Артикул".encode(), b"Sku"),
            demo / "src/cfe/Second/Configuration.xml": extension,
            demo / "src/cfe/Скидки/Configuration.xml": None,
            module: b"",
        }
    )
    assert view.find("Справочник.Товары.Sku")
    assert "Second" in [one.name for one in view.extensions]
    assert view.require("Справочник.Склады").modules() == {kinds.OBJECT_MODULE: module}
    assert module in [location.path for location in view.main.modules()]
    assert workspace.find("Справочник.Товары.Артикул")
    assert [one.name for one in workspace.extensions] == ["Скидки"]


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (None, "missing-file"),
        (b"", "broken-file"),
        (b"<MetaDataObject><Catalog>", "broken-file"),
        (b"<html/>", "broken-file"),
        (b'<!DOCTYPE a [<!ENTITY b "c">]><MetaDataObject><Catalog>&b;</Catalog></MetaDataObject>', "broken-file"),
    ],
)
def test_a_bad_file_is_named_and_forgotten_once_mended(demo, content, code):
    workspace, path = Workspace.open(demo), demo / "src/cf/Catalogs/Товары.xml"
    original = path.read_bytes()
    path.unlink() if content is None else path.write_bytes(content)
    goods = workspace.require("Справочник.Товары")
    assert (goods.attributes, goods.complete) == ((), False)
    assert [(warning.path, warning.code) for warning in workspace.warnings] == [(path, code)]
    path.write_bytes(original)
    assert workspace.require("Справочник.Товары").complete
    assert workspace.warnings == []


@pytest.mark.parametrize("content", [None, b"", b"<<<<<<< HEAD\n<MetaDataObject>"])
def test_without_a_root_the_folders_list_the_objects(demo, content):
    root = demo / "src/cf/Configuration.xml"
    root.unlink() if content is None else root.write_bytes(content)
    workspace = Workspace.open(demo)
    assert workspace.find("Справочник.Товары.Артикул")
    assert not workspace.scope().complete
    assert [warning.path for warning in workspace.warnings] == [root]


def test_a_dump_in_the_plain_format_gets_one_warning(demo, tmp_path):
    flat = tmp_path / "flat"
    flat.mkdir()
    shutil.copy(demo / "src/cf/Configuration.xml", flat)
    shutil.copy(demo / "src/cf/Languages/Русский.xml", flat / "Language.Русский.xml")
    workspace = Workspace.open(flat)
    assert not any(one.complete for one in workspace.main.objects())
    assert [warning.code for warning in workspace.warnings] == ["flat-dump"]


def test_a_small_cache_shared_by_threads_gives_the_same_answers(demo, monkeypatch):
    monkeypatch.setattr(files, "CACHE_BYTES", 20_000)
    workspace = Workspace.open(demo)

    def everything(_):
        return [(part.full_name, part.uuid) for one in workspace.scope().objects() for part in one.walk()]

    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(everything, range(6))
    assert len(first) > 60
    assert all(other == first for other in others)
    assert len(workspace.files._cache._entries) < 15
