import asyncio

import pytest
from filelock import FileLock

from agent_profile.app.features.index import BackgroundIndex
from agent_profile.core import events
from agent_profile.project import indexing
from agent_profile.project.project import Project
from tests.support.indexed import common, replace, write
from tests.support.sessions import cli_json, open_session

PRICES = common("Ценообразование")


@pytest.fixture
def cli(demo, monkeypatch, capsys):
    return lambda *words: cli_json(demo, monkeypatch, capsys, *words)


def test_every_list_has_paths_and_lines_that_exist(demo, cli):
    for words in (
        "find Ценообразование.ЦенаТовара",
        "callers Ценообразование.ЦенаТовара",
        "refs Справочник.Товары",
        "search цена товара",
        "search --literal Движения.",
        "calls ЗаполнитьЦеныНаСервере",
        "calls ЗаполнитьЦены --to ЦенаТовара",
        "writers РегистрНакопления.Продажи",
        "lifecycle Документ.РеализацияТоваров --action post",
        "access Справочник.Товары --right Чтение",
        "ext changes Скидки",
    ):
        code, envelope = cli(*words.split())
        assert code == 0 and envelope["data"], words
        for place in envelope["data"]:
            assert 1 <= place["line"] <= (demo / place["path"]).read_bytes().count(b"\n") + 1
        assert len(cli(*words.split(), "--limit", "1")[1]["data"]) == 1


def test_index_counts_and_names_what_it_skipped(demo, cli):
    write(demo, {"src/cf/Catalogs/Склады.xml": "<сломано"})
    code, envelope = cli("index", "--rebuild")
    assert (code, envelope["data"]["modules"]) == (0, len(list(demo.rglob("*.bsl"))))
    assert envelope["data"]["methods"] > envelope["data"]["objects"] > 0
    assert [one["path"] for one in envelope["data"]["skipped"]] == ["src/cf/Catalogs/Склады.xml"]


def test_a_command_sees_a_change_made_since_the_last_one(demo, cli):
    assert cli("find", "ЦенаТовара")[0] == 0
    replace(demo / PRICES, "ЦенаТовара", "ЦенаТоваров")
    code, envelope = cli("find", "ЦенаТовара")
    assert code == 2 and "Ценообразование.ЦенаТоваров" in str(envelope["error"])


@pytest.mark.parametrize(
    "words", ["callers Справочник.Товары", "find ЦенаТовара --limit 0", "search", "ext changes Нет"]
)
def test_wrong_use_is_a_message(cli, words):
    code, envelope = cli(*words.split())
    assert (code, envelope["ok"]) == (2, False)


def test_a_folder_without_sources_is_said_to_be_so(tmp_path, monkeypatch, capsys):
    assert cli_json(tmp_path, monkeypatch, capsys, "index")[0] == 2


def test_the_target_warns_that_an_extension_replaces_the_method(cli):
    data = cli("target", "Ценообразование.ЦенаПродажи")[1]["data"]
    assert (data["container"], data["path"]) == ("ДемоТорговля", "src/cf")
    assert "Скидки" in data["reasons"][-1]
    assert cli("impact", "ЦенаТовара")[1]["data"]["entry_points"]


async def test_a_model_gets_short_answers(demo):
    calls = "\n".join(f"Процедура П{number}() Ценообразование.ЦенаПродажи(); КонецПроцедуры" for number in range(100))
    write(demo, {common("Много"): calls})
    async with open_session(demo) as session:
        found = await session.call("code_search", query="Ценообразование.ЦенаПродажи")
        assert found.startswith(f"{PRICES}:46 ") and "Intercepted (around)" in found
        assert "Did you mean: Ценообразование.ЦенаТовара" in await session.call("code_search", query="ЦенаТовра")
        assert "УчетТоваров.ОстатокТовара — " in await session.call("code_search", query="остатки товара")
        used = await session.call("usages", name="Ценообразование.ЦенаПродажи")
        assert "102 in 3 files" in used and used.endswith("and 62 more; raise limit.")


async def test_a_session_builds_in_the_background_and_says_when_an_answer_is_partial(demo, monkeypatch):
    monkeypatch.setattr(indexing, "PATIENCE", 0)
    lock = FileLock(indexing.fresh(Project(demo)).path.with_suffix(".lock"))
    write(demo, {"src/cf/Catalogs/Склады.xml": "<сломано"})
    with lock:
        async with open_session(demo, frontend="tui") as session:
            changed = asyncio.Event()
            session.subscribe(lambda event: isinstance(event, events.StatusChanged) and changed.set())

            async def status_becomes(value):
                while [str(item.value) for item in session.feature(BackgroundIndex).status()] != [value]:
                    await asyncio.wait_for(changed.wait(), 60)
                    changed.clear()

            await status_becomes("0%")
            found = await session.call("code_search", query="ЦенаТовара")
            assert PRICES in found and "Partial answer" in found
            assert "Partial answer" in await session.call("usages", name="НетТакого")
            lock.release()
            await status_becomes("готов")
            assert "/index" in session.shown
            monkeypatch.setattr(indexing, "PATIENCE", 60)
            assert "Partial" not in await session.call("code_search", query="ЦенаТовара")


async def test_one_printed_answer_builds_no_index(demo, home):
    async with open_session(demo, frontend="print") as session:
        await session.submit("привет")
    assert not (home / "index").exists()


async def test_a_long_trace_keeps_what_matters_most(demo):
    handlers = "Процедура ПередЗаписью(Отказ, Замещение) КонецПроцедуры"
    write(demo, {"src/cf/AccumulationRegisters/Продажи/Ext/RecordSetModule.bsl": handlers})
    async with open_session(demo) as session:
        await session.call("load_tools", query="tracing")
        whole = await session.call("lifecycle", name="Документ.РеализацияТоваров")
        short = await session.call("lifecycle", name="Документ.РеализацияТоваров", limit=whole.count(".bsl:") - 1)
        assert "RecordSetModule" in whole and "RecordSetModule" not in short
        assert "left out" in short and "raise limit" not in short
        assert "[object]" not in await session.call("extension_changes", limit=2)
        changes = await session.call("extension_changes", name="CommonModule.ценообразование")
        assert changes.count("\n") == 0 and "[around] Ценообразование.ЦенаПродажи" in changes
        calls = await session.call("calls", method="Документ.РеализацияТоваров.ОбработкаПроведения")
        assert calls.count("ObjectModule.bsl") == 1 < calls.count("→")


def test_find_tells_what_stands_at_a_place(demo, cli):
    write(demo, {PRICES: "Процедура П()\nТовар = Справочники.Товары.ПустаяСсылка();\nА = Товар;\nКонецПроцедуры"})
    code, envelope = cli("find", f"{PRICES}:3:6")
    (found,) = envelope["data"]
    assert (code, found["kind"], found["line"], found["type"]) == (0, "variable", 2, "СправочникСсылка.Товары")
