import shutil

import pytest

from agent_profile.onec.metadata.workspace import Workspace
from tests.support.demo_changes import put_on_support, write_external
from tests.support.dumps import contents
from tests.support.sessions import cli_json, open_session

SALE = "src/cf/Documents/РеализацияТоваров"
PRINTING = """
Процедура Печать(Итог) Экспорт
	Шапка = ПолучитьМакет("Накладная").ПолучитьОбласть("Шапка");
	Шапка.Параметры.Заполнить(ЭтотОбъект);
	Шапка.Параметры.Контрагент = Строка(Шапка.Параметры.Контрагент);
	%s
КонецПроцедуры
"""
SHEET = """<document xmlns="http://v8.1c.ru/8.2/data/spreadsheet" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
xmlns:v8="http://v8.1c.ru/8.1/data/core"><rowsItem><index>0</index><row>
<c><c><tl><v8:item><v8:content>Контрагент</v8:content></v8:item></tl></c></c>
<c><c><tl><v8:item><v8:content>Кому: [Контрагент]</v8:content></v8:item></tl></c></c>
<c><c><parameter>Контрагент</parameter></c></c></row></rowsItem>
<namedItem xsi:type="NamedItemCells"><name>Шапка</name>
<area><type>Rows</type><beginRow>0</beginRow><endRow>0</endRow></area></namedItem></document>"""


@pytest.fixture
def cli(demo, monkeypatch, capsys):
    return lambda *words: cli_json(demo, monkeypatch, capsys, *words)


def test_it_is_dry_until_applied_and_undo_takes_it_back(demo, cli):
    before = contents(demo)
    code, answer = cli("rename", "Документ.РеализацияТоваров", "Продажа")
    assert (code, answer["data"]["applied"], contents(demo)) == (0, False, before)
    assert (
        cli("rename", "Документ.РеализацияТоваров", "Продажа", "--apply")[1]["data"]["files"] == answer["data"]["files"]
    )
    assert not (demo / SALE).exists()
    assert cli("check")[0] == 0
    assert cli("undo", "--apply")[0] == 0
    assert contents(demo) == before
    assert not (demo / "src/cf/Documents/Продажа").exists()


def test_uncertain_places_have_a_path_and_a_line(demo, cli):
    uncertain = cli("rename", "Документ.РеализацияТоваров.Склад", "Место")[1]["data"]["uncertain"]
    assert uncertain
    for place in uncertain:
        assert place["text"] in (demo / place["path"]).read_text("utf-8-sig").split("\n")[place["line"] - 1]


def test_locked_files_are_named_and_nothing_is_written(demo, cli):
    put_on_support(demo, {Workspace.open(demo).require("HTTPСервис.ОбменССайтом").uuid: 0})
    before = contents(demo)
    code, answer = cli("rename", "УчетТоваров.ОстатокТовара", "Запас", "--apply")
    assert (code != 0, contents(demo)) == (True, before)
    assert "src/cf/HTTPServices/ОбменССайтом/Ext/Module.bsl" in str(answer)


def test_external_processors_and_the_dump_info_follow(demo, cli):
    write_external(demo / "src/epf", "Загрузка")
    module, info = demo / "src/epf/Загрузка/Ext/ObjectModule.bsl", demo / "src/cf/ConfigDumpInfo.xml"
    module.write_text("А = Справочники.Склады.Основной;", "utf-8")
    info.write_text('<ConfigDumpInfo><Metadata name="Catalog.Склады.Predefined" id="1"/></ConfigDumpInfo>', "utf-8")
    assert cli("rename", "Справочник.Склады", "Места", "--apply")[0] == 0
    assert module.read_text("utf-8") == "А = Справочники.Места.Основной;"
    assert "Catalog.Места.Predefined" in info.read_text("utf-8")
    assert cli("rename", "ВнешняяОбработка.Загрузка", "Импорт", "--apply")[0] == 0
    assert sorted(path.name for path in (demo / "src/epf").iterdir()) == ["Импорт", "Импорт.xml"]


@pytest.mark.parametrize("other_source", ["", "Шапка.Параметры.Заполнить(Итог);"])
def test_a_template_parameter_follows_unless_something_else_fills_it(demo, cli, other_source):
    descriptor, module = demo / f"{SALE}.xml", demo / SALE / "Ext/ObjectModule.bsl"
    head, _, tail = descriptor.read_text("utf-8-sig").rpartition("</ChildObjects>")
    descriptor.write_text(f"{head}<Template>Накладная</Template></ChildObjects>{tail}", "utf-8")
    sheet = demo / SALE / "Templates/Накладная/Ext/Template.xml"
    sheet.parent.mkdir(parents=True)
    sheet.write_text(SHEET, "utf-8")
    (demo / SALE / "Templates/Накладная.xml").write_text(
        '<MetaDataObject><Template uuid="1"><Properties><Name>Накладная</Name>'
        "<TemplateType>SpreadsheetDocument</TemplateType></Properties></Template></MetaDataObject>",
        "utf-8",
    )
    module.write_text(PRINTING % other_source, "utf-8")
    data = cli("rename", "Документ.РеализацияТоваров.Контрагент", "Клиент", "--apply")[1]["data"]
    listed = [place["line"] for place in data["uncertain"] if demo / place["path"] == module]
    if other_source:
        assert (sheet.read_text("utf-8"), listed) == (SHEET, [4])
    else:
        assert sheet.read_text("utf-8") == SHEET.replace("[Контрагент", "[Клиент").replace("r>Контрагент", "r>Клиент")
        assert (module.read_text("utf-8"), listed) == ((PRINTING % "").replace("Контрагент", "Клиент"), [])


async def test_a_model_is_not_told_of_old_findings_in_moved_or_changed_files(demo):
    module = demo / SALE / "Ext/ObjectModule.bsl"
    module.write_text("Процедура А()\n\tБ = Неведомое + Документы.РеализацияТоваров.Нет();\nКонецПроцедуры", "utf-8")
    async with open_session(demo, mode="build") as session:
        answer = await session.call("rename", name="Документ.РеализацияТоваров", new_name="Продажа")
    assert ": written" in answer
    assert "Неведомое" not in answer


def test_an_edt_project_is_refused(demo, cli):
    shutil.rmtree(demo / "src")
    for folder, kind, name, more in (
        ("Configuration", "Configuration", "Configuration", "<catalogs>Catalog.Товары</catalogs>"),
        ("Catalogs/Товары", "Catalog", "Товары", ""),
    ):
        (demo / "src" / folder).mkdir(parents=True)
        (demo / "src" / folder / f"{name}.mdo").write_text(
            f'<mdclass:{kind} xmlns:mdclass="http://g5.1c.ru/v8/dt/metadata/mdclass" uuid="1">'
            f"<name>{name}</name>{more}</mdclass:{kind}>",
            "utf-8",
        )
    code, answer = cli("rename", "Справочник.Товары", "Изделия", "--apply")
    assert code != 0
    assert "EDT" in str(answer)
