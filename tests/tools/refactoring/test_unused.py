import unicodedata

import pytest

from tests.support.checks import PLACES
from tests.support.sessions import cli_json, open_session

MODULE = PLACES["manager"].replace("Контрагенты", "Товары")
CODE = "// Пояснение.\nПроцедура Забытый() Экспорт\nКонецПроцедуры\n"


@pytest.fixture
def unused(demo, monkeypatch, capsys):
    return lambda *words: cli_json(demo, monkeypatch, capsys, "unused", *words)


@pytest.mark.parametrize(
    "data",
    [CODE.encode(), CODE.replace("\n", "\r\r\n").encode("utf-8-sig"), CODE.encode("cp1251"), CODE.encode("utf-16")],
    ids=["utf-8", "designer", "cp1251", "utf-16"],
)
def test_results_as_data_however_the_file_is_saved(demo, unused, data):
    (demo / MODULE).write_bytes(data)
    expected = [{"path": MODULE, "line": 2, "kind": "method", "name": "Забытый"}]
    assert [unused(*words)[1]["data"] for words in ([], [MODULE], ["Справочник.Товары"])] == [expected] * 3
    assert unused("src/cfe")[1]["data"] == []


def test_a_call_with_decomposed_letters_counts(demo, unused):
    (demo / MODULE).write_bytes(CODE.encode())
    (demo / "Скрипт.bsl").write_bytes(unicodedata.normalize("NFD", "Справочники.Товары.Забытый();").encode("utf-8-sig"))
    assert unused(MODULE)[1]["data"] == []


@pytest.mark.parametrize("path", ["Нет.bsl", "src/cf/Configuration.xml"])
def test_a_path_without_code_is_an_error(unused, path):
    assert unused(path)[0] == 2


async def test_as_a_slash_command_and_as_a_tool(demo):
    (demo / MODULE).write_bytes(CODE.encode())
    async with open_session(demo, trusted=True) as session:
        await session.submit(f"/unused {MODULE}")
        assert f"{MODULE}:2: method Забытый is never called" in await session.call("unused", paths=[MODULE])
    assert f"{MODULE}:2: метод Забытый нигде не вызывается" in session.shown
