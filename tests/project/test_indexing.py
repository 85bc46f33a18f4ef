import queue
import threading

import pytest

from agent_profile.core.changes import FileChange
from agent_profile.host.watcher import Watcher
from agent_profile.project import indexing
from agent_profile.project.indexing import Indexing, interceptors_of, matches_for, modules_mentioning
from agent_profile.project.project import Project
from tests.support.indexed import DOCUMENT, common, replace

PRICES = common("Ценообразование")


def test_interceptors_need_no_index_and_agree_with_it(demo, home):
    project = Project(demo)
    found = [
        interceptors_of(project, demo / PRICES, "ценапродажи"),
        interceptors_of(project, demo / DOCUMENT, "ОбработкаПроведения"),
    ]
    assert interceptors_of(project, demo / PRICES, "ЦенаТовара") == []
    assert not (home / "index").exists()
    index = indexing.fresh(project)
    assert found == [index.interceptors(PRICES), index.interceptors(DOCUMENT)]
    assert [one.intercepts for (one,) in found] == ["around", "after"]


def test_a_question_finds_what_it_names_and_a_folder_without_sources_has_no_matches(demo, tmp_path_factory):
    assert matches_for(Project(demo), "Справочник.Склады")[0].name == "Справочник.Склады"
    assert matches_for(Project(demo), "как получить цену товара?")[0].name == "Ценообразование.ЦенаТовара"
    assert matches_for(Project(tmp_path_factory.mktemp("empty")), "цена") == []


def test_modules_still_mention_a_name_that_is_gone(demo, monkeypatch):
    project = Project(demo)
    with monkeypatch.context() as patch:
        patch.setattr(indexing, "_INCIDENTAL_BYTES", 10)
        assert modules_mentioning(project, ["ЭтоКорректныйИНН"]) == []
    replace(demo / common("ТорговляКлиентСервер"), "ЭтоКорректныйИНН", "ИННВерен")
    found = modules_mentioning(project, ["этокорректныйинн"], "ТорговляКлиентСервер")
    assert [path.parts[-3] for path in found] == ["Контрагенты", "Контрагенты"]


def test_the_watcher_has_reported_every_change_once_it_is_drained(demo):
    heard = queue.Queue()
    watcher = Watcher([demo], heard.put)
    try:
        assert heard.get(timeout=60) is None
        replace(demo / PRICES, "ЦенаТовара", "ЦенаУслуги")
        assert watcher.drain(60)
        assert demo / PRICES in set().union(*heard.queue)
    finally:
        watcher.close()
    assert not watcher.drain()


@pytest.fixture
def followed(demo):
    """A project under a session, and a function that waits until the background has indexed a name."""
    project, changed = Project(demo), threading.Event()
    service = project.shared(Indexing)

    def wait_for(name):
        while not (service.state.totals and service.index.definitions(name)):
            assert changed.wait(60)
            changed.clear()

    def start():
        service.follow(changed.set)
        return project, service, wait_for

    yield start
    service.unfollow(changed.set)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith(("index", "watcher"))]


def test_the_background_takes_in_outside_changes(demo, followed, monkeypatch):
    monkeypatch.setattr(indexing, "WATCHED_FROM", 1)
    _, _, wait_for = followed()
    wait_for("ЦенаТовара")
    for old, new in (("ЦенаТовара", "ЦенаУслуги"), ("ЦенаУслуги", "ЦенаРаботы")):
        replace(demo / PRICES, old, new)
        wait_for(new)


def test_the_background_takes_in_our_own_writes_without_a_watcher(demo, followed):
    project, _, wait_for = followed()
    wait_for("ЦенаТовара")
    before = (demo / PRICES).read_bytes()
    replace(demo / PRICES, "ЦенаТовара", "ЦенаУслуги")
    project.announce([FileChange(demo / PRICES, before, (demo / PRICES).read_bytes())])
    wait_for("ЦенаУслуги")


@pytest.mark.parametrize("watched_from", [1, 1000])
def test_no_answer_is_stale_even_when_a_full_look_is_too_dear(demo, followed, monkeypatch, watched_from):
    for name, value in {
        "WATCHED_FROM": watched_from,
        "CHEAP_CHECK": 0,
        "PATIENCE": 60,
        "_CHECK_AGAIN_AFTER": 1e6,
    }.items():
        monkeypatch.setattr(indexing, name, value)
    _, service, wait_for = followed()
    wait_for("ЦенаТовара")
    for number in range(5):
        (demo / PRICES).write_text(f"Процедура Версия{number}()\nКонецПроцедуры", encoding="utf-8")
        index, is_whole = service.soon()
        assert is_whole and index.definitions(f"Версия{number}")
        service.soon()
