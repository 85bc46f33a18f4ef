import os
import shutil
import sqlite3
import threading
from contextlib import closing

import pytest
from filelock import FileLock

from agent_profile.core.errors import UserError
from agent_profile.host import children
from agent_profile.onec.index import store, updating, workers
from agent_profile.onec.index.answers import Problem
from agent_profile.onec.index.index import Index
from tests.support.indexed import common, indexed, replace, write

PRICES = common("Ценообразование")


def everything(index):
    names = ["Справочник.Товары", "Справочник.Товары.Артикул", "ОбщийМодуль.УчетТоваров"]
    found = [index.references(name) for name in names] + [index.search("цена товара", None), index.search_text("цена")]
    return index.totals(), index.problems(), found


def anew(index):
    other = Index(index.workspace, index.path.parent / "anew")
    other.update(rebuild=True)
    return other


def settle(index):
    """Files written a moment ago are read again until the clock has moved on."""
    while index.update():
        pass


def test_nothing_is_read_when_nothing_changed_and_nothing_is_written_into_the_project(demo):
    before = sorted(demo.rglob("*"))
    index = indexed(demo)
    settle(index)
    replace(demo / PRICES, "ЦенаТовара", "ЦенаУслуги")
    assert index.update() == 1
    assert sorted(demo.rglob("*")) == before


@pytest.mark.parametrize("told", [False, True])
def test_any_change_leaves_the_same_index_as_a_cold_build(demo, told):
    index = indexed(demo)
    everything(index)
    replace(demo / PRICES, "ЦенаТовара", "ЦенаУслуги")
    write(demo, {common("Новый"): "Процедура П() УчетТоваров.ОстатокТовара(Справочники.Товары.Х); КонецПроцедуры"})
    shutil.rmtree(demo / "src/cf/HTTPServices/ОбменССайтом")
    shutil.rmtree(demo / "src/cf/Roles")
    changed = [PRICES, common("Новый"), "src/cf/HTTPServices/ОбменССайтом", "src/cf/Roles", "README.md"]
    index.update([demo / name for name in changed] if told else None)
    assert index.definitions("ЦенаТовара") == [] != index.definitions("ЦенаУслуги")
    assert everything(index) == everything(anew(index))


def test_one_told_path_reads_its_object_alone(demo):
    index = indexed(demo)
    settle(index)
    replace(demo / PRICES, "ЦенаТовара", "ЦенаУслуги")
    replace(demo / common("УчетТоваров"), "ОстатокТовара", "ОстатокУслуги")
    assert index.update([demo / PRICES]) == 1
    assert (len(index.definitions("ЦенаУслуги")), index.definitions("ОстатокУслуги")) == (1, [])


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps no time of change that a copy cannot set")
def test_a_change_that_keeps_size_and_time_is_seen(demo):
    index = indexed(demo)
    settle(index)
    status = (demo / PRICES).stat()
    replace(demo / PRICES, "ЦенаТовара", "ЦенаУслуги")
    os.utime(demo / PRICES, ns=(status.st_atime_ns, status.st_mtime_ns))
    index.update()
    assert index.definitions("ЦенаУслуги")


def test_an_extension_that_comes_or_goes_is_noticed_whatever_was_told(demo):
    index = indexed(demo)
    shutil.move(demo / "src/cfe", demo.parent / "away")
    index.update([])
    assert index.interceptors(PRICES) == []
    shutil.move(demo.parent / "away", demo / "src/cfe")
    index.update([])
    assert [one.name for one in index.interceptors(PRICES, "ценапродажи")] == ["Ценообразование.Скд_ЦенаПродажи"]


def test_broken_and_missing_files_are_reported_and_the_rest_is_indexed(demo):
    form = "src/cf/Catalogs/Товары/Forms/ФормаСписка/Ext/Form.xml"
    good = (demo / "src/cf/Catalogs/Склады.xml").read_bytes()
    (demo / form).unlink()
    (demo / "src/cf/Enums/ВидыТоваров.xml").unlink()
    index = indexed(demo, {"src/cf/Catalogs/Склады.xml": good[:500], common("Мусор"): bytes(range(256))})
    broken, *missing = index.problems()
    assert (broken.path, bool(broken.reason)) == ("src/cf/Catalogs/Склады.xml", True)
    assert missing == [
        Problem(form, None),
        Problem("src/cf/CommonModules/Мусор/Ext/Module.bsl", "not a text file"),
        Problem("src/cf/Enums/ВидыТоваров.xml", None),
    ]
    assert index.definitions("Справочник.Товары")
    write(demo, {broken.path: good})
    index.update()
    assert index.problems() == missing


def spoil_header(path):
    path.write_bytes(b"rubbish" * 1000)


def spoil_pages(path):
    data = path.read_bytes()
    path.write_bytes(data[:16384] + b"\xff" * (len(data) - 16384))


def run_sql(statement):
    def spoil(path):
        with closing(sqlite3.connect(path)) as database:
            database.executescript(statement)

    return spoil


@pytest.mark.parametrize("update_first", [False, True])
@pytest.mark.parametrize("spoil", [spoil_header, spoil_pages, os.unlink, run_sql("DROP TABLE symbols")])
def test_a_damaged_index_rebuilds_itself(demo, spoil, update_first):
    index = indexed(demo)
    spoil(index.path)
    if update_first:
        index.update()
    assert len(index.definitions("ЦенаТовара")) == 1


def test_an_index_of_another_version_is_not_trusted(demo):
    index = indexed(demo)
    run_sql(f"DELETE FROM symbols; PRAGMA user_version = {store.VERSION + 1}")(index.path)
    index.update()
    assert index.definitions("ЦенаТовара")


def test_a_folder_that_cannot_be_written_gives_a_message(demo):
    index = indexed(demo)
    with pytest.raises(UserError, match="индекс"):
        Index(index.workspace, index.path / "inside a file").update()


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(updating, "BATCH_BYTES", 40_000)


def test_an_interrupted_build_goes_on_from_where_it_was(demo, small_batches):
    def interrupt(done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    whole = indexed(demo)
    settle(whole)
    index = Index(whole.workspace, demo.parent / "interrupted")
    with pytest.raises(KeyboardInterrupt):
        index.update(progress=interrupt)
    assert 0 < index.update() < whole.update(rebuild=True)
    assert everything(index) == everything(whole)


def test_workers_build_the_same_index(demo, small_batches, monkeypatch):
    alone = indexed(demo)
    monkeypatch.setattr(workers, "SMALL_JOB", 0)
    monkeypatch.setattr("agent_profile.onec.index.loading.Loader.load", None)
    assert everything(anew(alone)) == everything(alone)


def test_what_a_worker_fails_at_is_read_here(demo, small_batches, monkeypatch):
    alone, start = indexed(demo), children.start
    monkeypatch.setattr(workers, "SMALL_JOB", 0)
    monkeypatch.setattr(children, "start", lambda module: start("no_such_module"))
    assert everything(anew(alone)) == everything(alone)


def test_text_search_can_be_prepared_ahead(demo, monkeypatch):
    index = indexed(demo)
    with index.prepare_text_search() as child:
        assert child.wait(60) == 0
    monkeypatch.setattr("agent_profile.onec.index.lexicons.read_source", None)
    assert index.modules_naming("ПродолжитьВызов") == [demo / common("Ценообразование", "src/cfe/Скидки")]
    sources = [path for path in (demo / "src").rglob("*.*") if path.name != "ConfigDumpInfo.xml"]
    holders = {path for path in sources if "НайтиОтрицательныеОстатки".encode() in path.read_bytes()}
    assert set(index.files_naming("найтиотрицательныеостатки")) == holders
    assert {path.suffix for path in holders} == {".bsl", ".xml"}


def test_a_small_project_starts_no_worker(demo, monkeypatch):
    monkeypatch.setattr(children, "start", None)
    assert indexed(demo).totals().methods


def test_an_update_waits_for_another_process_while_questions_go_on(demo):
    index, waiting = indexed(demo), threading.Event()
    replace(demo / PRICES, "ЦенаТовара", "ЦенаУслуги")
    update = threading.Thread(target=lambda: index.update(progress=lambda *_: waiting.set()))
    with FileLock(index.path.with_suffix(".lock")):
        update.start()
        assert waiting.wait(30)
        assert index.definitions("ЦенаТовара")
    update.join()
    assert index.definitions("ЦенаУслуги")
