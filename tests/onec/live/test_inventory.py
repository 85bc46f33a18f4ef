import os
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_profile.host.profile import bundled
from agent_profile.onec.live import inventory
from agent_profile.onec.metadata.workspace import Workspace

DEMO = Workspace.open(bundled("demo"))
SERVICE = bundled("demo") / "src/cf/HTTPServices/ОбменССайтом/Ext/Module.bsl"
PRICES = bundled("demo") / "src/cf/CommonModules/Ценообразование/Ext/Module.bsl"
STOCK = bundled("demo") / "src/cf/CommonModules/УчетТоваров/Ext/Module.bsl"


def route(body, **more):
    code = f"Функция ТоварПолучить(Запрос)\n{body}\nКонецФункции"
    return inventory.routes(DEMO.with_files({SERVICE: code.encode(), **more.get("files", {})}))[0]


@pytest.mark.parametrize(
    ("body", "writes"),
    [
        ('// Товар.Записать()\nВозврат "Товар.Записать()";', "no"),
        ("Текст = Новый ТекстовыйДокумент; Текст.Записать(Имя); Список.Удалить(0);", "no"),
        ("З = Новый Запрос; Возврат З.Выполнить().Выгрузить();", "no"),
        ("Возврат Константы.КонтролироватьОстатки.Получить();", "no"),
        ("Если А Тогда Т = Ссылка.ПолучитьОбъект(); КонецЕсли; т.записать();", "yes"),
        ("Set = InformationRegisters.ЦеныТоваров.CreateRecordSet(); Set.Write();", "yes"),
        ("Ссылка.ПолучитьОбъект().Удалить();", "yes"),
        ("Константы.КонтролироватьОстатки.Установить(Ложь);", "yes"),
        ('Константы["КонтролироватьОстатки"].Установить(Ложь);', "maybe"),
        ("Что.Записать();", "maybe"),
        ("Выполнить(Запрос.ПолучитьТелоКакСтроку());", "maybe"),
        ('ФоновыеЗадания.Выполнить("А.Б");', "maybe"),
        ("Ценообразование.НетТакого();", "maybe"),
        ('М = Общее.ОбщийМодуль("А"); М.Сделать();', "maybe"),
        ("М = Общее.ОбщийМодуль(Имя); М.Сделать();", "maybe"),
        ("Т = Новый ТекстовыйДокумент; Т = Что; Т.Записать();", "maybe"),
        ("Флаг = Константы.КонтролироватьОстатки; Флаг.Установить(Ложь);", "yes"),
        ("Если Тогда Т.Записать(", "maybe"),
    ],
)
def test_writing_is_read_from_the_code(body, writes):
    assert route(body).writes == writes


def test_calls_are_followed_into_common_modules():
    code = "Процедура А() Экспорт Б(); КонецПроцедуры\nПроцедура Б() А(); УдалитьОбъекты(Все); КонецПроцедуры"
    found = route("Ценообразование.А();", files={PRICES: code.encode("cp1251")})
    assert (found.writes, found.code.evidence) == ("yes", "Б: УдалитьОбъекты")


@pytest.mark.parametrize(
    ("body", "writes"),
    [
        ('М = Общее.ОбщийМодуль("УчетТоваров"); М.Пишет();', "yes"),
        ("М = УчетТоваров; М.Читает();", "no"),
        ("УчетТоваров.Заготовка().Записать();", "yes"),
        ("УчетТоваров.Читает().Записать(Имя);", "no"),
    ],
)
def test_calls_are_followed_through_variables_and_results(body, writes):
    code = """Процедура Пишет() Экспорт УдалитьОбъекты(Все); КонецПроцедуры
        Функция Читает() Экспорт Т = Новый ТекстовыйДокумент; Т.ДобавитьСтроку("а"); Возврат Т; КонецФункции
        Функция Заготовка() Экспорт Возврат Справочники.Товары.СоздатьЭлемент(); КонецФункции"""
    assert route(body, files={STOCK: code.encode()}).writes == writes


def test_an_interceptor_of_what_is_called_counts():
    twin = bundled("demo") / "src/cfe/Скидки/CommonModules/Ценообразование/Ext/Module.bsl"
    files = {
        PRICES: "Процедура А() Экспорт КонецПроцедуры".encode(),
        twin: '&После("А")\nПроцедура Скд_А() УдалитьОбъекты(Все); КонецПроцедуры'.encode(),
    }
    assert route("Ценообразование.А();", files=files).code.evidence == "Скд_А: УдалитьОбъекты"


def test_parameters_are_those_that_the_handler_reads():
    found = route("""П = Запрос.ПараметрыЗапроса; А = П["from"]; Б = Запрос.ПараметрыЗапроса.Получить("to");
        Если Запрос.Заголовки.Получить("X-Key") = "" Тогда КонецЕсли; Ответ.Заголовки["Server"] = "1";
        Тело = ПрочитатьJSON(Чтение); В = Тело.Сумма; Тело.Свойство("apply", Г);""")
    assert found.code.parameters == {"query": ["from", "to"], "header": ["X-Key"], "body": ["Сумма", "apply"]}
    assert (found.declared, found.has_dry_run) == (("sku",), True)


def test_a_missing_handler_is_not_taken_for_a_reading_one():
    [found] = inventory.routes(DEMO.with_files({SERVICE: None}))
    assert (found.place, found.writes) == (None, "maybe")


WORDS = 'А . ( ) [ ] = ; " "x" Новый Записать Удалить Заголовки Получить ТелоЗапроса Справочники Товары Выполнить'


@given(st.lists(st.sampled_from(WORDS.split()), max_size=12))
def test_broken_code_is_still_read(words):
    assert route(" ".join(words)).writes in ("no", "maybe", "yes")


CORPORA = Path(os.environ.get("PI_1C_CORPORA", "absent"))


@pytest.mark.corpus
@pytest.mark.parametrize("name", sorted(path.name for path in CORPORA.glob("*") if path.is_dir()))
def test_every_route_of_a_corpus_is_found(corpus, name):
    """The count to match is a plain search of the services' own files."""
    root, expected, found = corpus(name), set(), set()
    for place, folders, _ in os.walk(root):
        folder = Path(place)
        if "HTTPServices" in folders or "WebServices" in folders:
            folders.clear()
            for file in (*folder.glob("*Services/*.xml"), *folder.glob("*Services/*/*.mdo")):
                tags = re.findall(r'<(?:Method|Operation|methods|operations) uuid="([^"]+)"', file.read_text("utf-8"))
                expected |= set(tags)
            workspace = Workspace.open(folder)
            endpoints = [*inventory.routes(workspace), *inventory.operations(workspace)]
            found |= {layer.uuid for one in endpoints for layer in one.source.layers}
    assert found == expected
