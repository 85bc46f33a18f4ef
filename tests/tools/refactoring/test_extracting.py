import pytest

from tests.support.checks import PLACES
from tests.support.dumps import contents
from tests.support.sessions import cli_json, open_session

MODULE = PLACES["server"]
CODE = "Процедура Пример(Отказ) Экспорт\n\tСообщить(1);\n\tОтказ = Истина;\nКонецПроцедуры\n"


@pytest.fixture
def cli(demo, monkeypatch, capsys):
    (demo / MODULE).write_bytes(CODE.encode())
    return lambda *words: cli_json(demo, monkeypatch, capsys, *words)


def test_it_is_dry_until_applied_and_can_be_undone(demo, cli):
    before = contents(demo / "src")
    code, answer = cli("extract-method", MODULE, 3, 3, "Отказать")
    assert (code, answer["data"]["files"], contents(demo / "src")) == (0, [MODULE], before)
    assert cli("extract-method", "ОбщийМодуль.ТорговляСобытия", 3, 3, "Отказать", "--apply")[0] == 0
    assert "\tОтказать(Отказ);" in (demo / MODULE).read_text(encoding="utf-8")
    assert cli("undo", "--apply")[0] == 0
    assert contents(demo / "src") == before


@pytest.mark.parametrize(
    "words",
    [(MODULE, 3, 2), (MODULE, 0, 2), (MODULE, 2, 99), (MODULE, 1, 4), ("Нет.bsl", 1, 1), ("src", 1, 1)],
)
def test_bad_input_changes_nothing(demo, cli, words):
    before = contents(demo / "src")
    code, _ = cli("extract-method", *words, "Часть", "--apply")
    assert (code, contents(demo / "src")) == (2, before)


def test_a_vendor_lock_refuses(demo, cli):
    vendor = "11111111-1111-1111-1111-111111111111"
    support = demo / "src/cf/Ext/ParentConfigurations.bin"
    support.parent.mkdir(exist_ok=True)
    support.write_text(f'\ufeff{{6,1,1,{vendor},0,{vendor},"1.0","Поставщик","Торговля",0}}', encoding="utf-8")
    assert cli("extract-method", MODULE, 3, 3, "Отказать", "--apply")[0] != 0
    assert (demo / MODULE).read_bytes() == CODE.encode()


async def test_a_model_must_read_again_a_file_whose_lines_may_have_moved(demo, cli):
    async with open_session(demo, mode="build", trusted=True) as session:
        await session.call("read", path=MODULE)
        (demo / MODULE).write_bytes(f"\n{CODE}".encode())
        await session.call("extract_method", path=MODULE, first_line=3, last_line=3, name="Часть")
        assert (demo / MODULE).read_bytes() == f"\n{CODE}".encode()
        await session.call("read", path=MODULE)
        said = await session.call("extract_method", path=MODULE, first_line=4, last_line=4, name="Часть")
    assert f"Extracted to {MODULE}:7: Процедура Часть(Отказ)" in said
