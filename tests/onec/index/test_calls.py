import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_profile.core.errors import UserError
from agent_profile.onec.index.module_facts import module_facts
from agent_profile.onec.index.spellings import Spellings
from tests.support.indexed import DOCUMENT, FORM, MANAGER, brief, common, indexed, register, replace

TARGET = {common("Цель"): "Функция Считай(А = 0) Экспорт\nКонецФункции\nФункция Найти() Экспорт\nКонецФункции"}


@pytest.fixture
def demo(demo):
    for name in ("Цель", "Источник"):
        register(demo, name)
    return demo


def callers_from(demo, body, method="Цель.Считай", path=None, files=TARGET):
    index = indexed(
        demo, {**files, path or common("Источник"): f"Процедура Вызов(П, Менеджер, Форма)\n{body}\nКонецПроцедуры"}
    )
    return [found.removeprefix("Вызов:") for found in brief(index.callers(method))]


CALLS = {
    "Цель.Считай();": "call",
    "А = цЕль . СЧИТАЙ (1);": "call",
    'Если Не Цель.Считай("(") Тогда КонецЕсли;': "call",
    'А = "http://x" + Цель.Считай();': "call",
    'А = "кавычка ""//""" + 1/Цель.Считай();': "call",
    'М = ОбщегоНазначения.ОбщийМодуль("Цель"); М.Считай();': "call",
    'ОбщегоНазначенияКлиент.ОбщийМодуль("Цель").Считай();': "call",
    'CommonModule("Цель").Считай();': "call",
    'О = Новый ОписаниеОповещения("Считай", Цель, П);': "callback",
    'О = New NotifyDescription("Другой", Цель, F(1, 2), "Считай", Цель);': "callback",
    "ДобавитьОбработчик П.Событие, Цель.Считай;": "callback",
    'ФоновыеЗадания.Выполнить("Цель.Считай", П);': "by-name",
    'ДлительныеОперации.ВыполнитьФункцию(Ф(1), "Цель.Считай");': "by-name",
    'Обработчик.Процедура = "Цель.Считай";': "by-name",
    'Выполнить("Цель.Считай(П)");': "call",
    'Имя = "Цель.Считай";': "by-name?",
    "П.Считай();": "call?",
    "П.Источники[0].Считай();": "call?",
}
NO_CALLS = [
    "// Цель.Считай();",
    'А = "Цель.Считай()";',
    'А = "см. Цель.Считай";',
    'А = "строка\n|Цель.Считай()\n// Цель.Считай()\n|конец";',
    'ПроверитьПараметр("Цель.Считай", "А", П);',
    "НеЦель.Считай();",
    "Цель.Считайте();",
    "Считай();",
    "А = Новый Считай();",
    "Ценообразование.Считай();",
    'О = Новый ОписаниеОповещения("Считай", ЭтотОбъект);',
]


def test_each_way_of_calling_is_found_on_its_line(demo):
    module = "\n".join(f"Процедура П{number}(П) {body}\nКонецПроцедуры" for number, body in enumerate(CALLS))
    found = indexed(demo, {**TARGET, common("Источник"): module}).callers("Цель.Считай")
    assert brief(found) == [f"П{number}:{2 * number + 1} {how}" for number, how in enumerate(CALLS.values())]


def test_comments_strings_and_namesakes_are_no_calls(demo):
    assert callers_from(demo, "\n".join([*NO_CALLS, "Цель\n\t.Считай();"])) == ["17 call"]


def test_a_variable_that_holds_either_of_two_modules_is_probable(demo):
    body = 'Если П Тогда М = ОбщийМодуль("Цель"); Иначе М = ОбщийМодуль("Другой"); КонецЕсли;\nМ.Считай();'
    assert callers_from(demo, body) == ["3 call?"]


def test_a_variable_is_bound_only_inside_its_method(demo):
    body = 'М = ОбщийМодуль("Цель");\nКонецПроцедуры\nПроцедура Другая(М)\nМ.Считай();'
    assert callers_from(demo, body) == ["Другая:5 call?"]


def test_a_variable_that_holds_another_module_or_an_absent_one_is_no_caller(demo):
    files = {**TARGET, common("УчетТоваров"): "Функция Считай() Экспорт\nКонецФункции"}
    body = 'М = ОбщийМодуль("УчетТоваров"); М.Считай();\nМ = ОбщийМодуль("Нет"); М.Считай();\nМ = Цель; М.Считай();'
    assert callers_from(demo, body, files=files) == ["4 call"]


@pytest.mark.parametrize(
    "hiding",
    [
        "КонецПроцедуры Процедура Тень(Знач Цель)",
        "КонецПроцедуры Процедура Тень() Перем А, Цель;",
        "Для Каждого Цель Из П Цикл КонецЦикла;",
        "Цель = Новый Массив;",
    ],
)
def test_a_variable_named_like_the_module_hides_it(demo, hiding):
    assert callers_from(demo, f"Цель.Считай();\n{hiding}\nЦель.Считай();") == ["2 call"]


def test_an_attribute_named_like_the_module_hides_it(demo):
    register(demo, "Склад")
    files = {
        common("Склад"): "Функция Пустая() Экспорт\nКонецФункции",
        MANAGER: "Процедура М() Склад.Пустая(); КонецПроцедуры",
    }
    assert callers_from(demo, "Склад.Пустая();", "Склад.Пустая", DOCUMENT, files) == ["М:1 call"]


def test_a_call_is_followed_through_a_result_and_a_chain(demo):
    files = {
        "src/cf/Catalogs/Склады/Ext/ObjectModule.bsl": "Процедура Закрыть() Экспорт\nКонецПроцедуры",
        common(
            "Цель"
        ): "Функция Новый_() Экспорт\nВозврат Документы.РеализацияТоваров.СоздатьДокумент();\nКонецФункции",
    }
    body = "Цель.Новый_().Склад.ПолучитьОбъект().Закрыть();\nП.Закрыть();\nЧтение = Новый ЧтениеXML; Чтение.Закрыть();"
    assert callers_from(demo, body, "Справочник.Склады.Закрыть", files=files) == ["2 call"]
    called = [(one.target, one.line, one.probable) for one in indexed(demo).callees("Источник.Вызов")]
    assert called == [("Цель.Новый_", 2, False), ("Справочник.Склады.МодульОбъекта.Закрыть", 2, False)]


def test_the_name_of_a_callback_may_come_through_a_variable(demo):
    body = 'Имя = "Вызов";\nО = Новый ОписаниеОповещения(Имя, ЭтотОбъект);\nСообщить("Вызов");'
    assert callers_from(demo, body, f"{FORM}:Вызов", FORM) == ["2 callback"]


def test_a_platform_method_on_a_value_is_not_taken_for_its_namesake(demo):
    body = "МенеджерЗаписи.Найти();\nЦель.Найти();\nКонецПроцедуры\nПроцедура Тень(Знач Цель)\nЦель.Найти();"
    assert callers_from(demo, body, "Цель.Найти") == ["3 call"]


def test_manager_methods_in_both_scripts_and_through_a_variable(demo):
    body = """Справочники.Товары.УслугиИзСписка(П);
        Catalogs.Товары.УслугиИзСписка(П);
        М = Справочники.Товары; М.УслугиИзСписка(П);
        ВыполнитьВФоне("Справочники.Товары.УслугиИзСписка");
        Справочники.Склады.УслугиИзСписка(П);
        Менеджер.УслугиИзСписка(П);"""
    found = callers_from(demo, body, "Справочники.Товары.УслугиИзСписка")
    assert [one for one in found if one[0].isdigit()] == ["2 call", "3 call", "4 call", "5 by-name", "7 call?"]


def test_object_methods_through_a_made_object_and_a_form(demo):
    files = {
        DOCUMENT: "Процедура Пересчитай() Экспорт\nЭтотОбъект.Пересчитай();\nКонецПроцедуры",
        FORM: 'Процедура Ф()\nО = РеквизитФормыВЗначение("Объект");\nО.Пересчитай();\nКонецПроцедуры',
    }
    body = "Д = Документы.РеализацияТоваров.СоздатьДокумент();\nД.Пересчитай();\nП.ПолучитьОбъект().Пересчитай();"
    found = callers_from(demo, body, "Документ.РеализацияТоваров.МодульОбъекта.Пересчитай", files=files)
    assert found == ["3 call", "Пересчитай:2 call", "Ф:3 call", "4 call?"]


def test_a_form_method_is_probable_only_on_a_value_of_unknown_type(demo):
    files = {FORM: "Процедура Освежи() Экспорт\nКонецПроцедуры"}
    assert callers_from(demo, "С = Новый Структура; С.Освежи();\nП.ВладелецФормы.Освежи();", "Освежи", files=files) == [
        "3 call?"
    ]


def test_handlers_that_a_form_attaches_by_name(demo):
    body = """ПодключитьОбработчикОжидания("Вызов", 1);
        Элементы.Поле.УстановитьДействие("ПриИзменении", "Вызов");
        Команда.Действие = "Вызов";
        Структура.Вставить("Вызов");"""
    assert callers_from(demo, body, f"{FORM}:Вызов", FORM) == ["2 callback", "3 callback", "4 callback"]


def test_a_handler_that_other_code_attaches_to_a_form_is_probable(demo):
    form = 'Процедура Подключаемый_Ход()\nКонецПроцедуры\nПроцедура Ф()\nП.Вставить("Выбор", "Подключаемый_Ход");'
    body = """Команда.Действие = "Подключаемый_Ход";
        Поле.УстановитьДействие("ПриИзменении", "Подключаемый_Ход");
        Форма.ПодключитьОбработчикОжидания("Подключаемый_Ход", 1);
        Форма.Подключаемый_Ход();"""
    files = {FORM: form, MANAGER: 'Процедура Чужой()\nКоманда.Действие = "Подключаемый_Ход";\nКонецПроцедуры'}
    found = callers_from(demo, body, "Подключаемый_Ход", files=files)
    assert found == ["2 callback?", "3 callback?", "4 callback?", "Ф:4 by-name?"]


def test_the_print_engine_probably_calls_a_manager(demo):
    files = {MANAGER: "Процедура Печать() Экспорт\nКонецПроцедуры"}
    body = "Менеджер.Печать(П);\nТаблица = Новый ТабличныйДокумент; Таблица.Печать();"
    assert callers_from(demo, body, "Справочники.Товары.Печать", files=files) == ["2 call?"]


def test_a_global_module_is_called_without_its_name_unless_a_local_method_hides_it(demo):
    replace(demo / "src/cf/CommonModules/УчетТоваров.xml", "<Global>false", "<Global>true")
    own = "Функция ОстатокТовара(Т)\nВозврат ОстатокТовара(Т);\nКонецФункции"
    index = indexed(demo, {common("Источник"): "Процедура П()\nОстатокТовара(1);\nКонецПроцедуры", MANAGER: own})
    bare = [one for one in brief(index.callers("УчетТоваров.ОстатокТовара")) if one.startswith(("П:", "Остаток"))]
    assert bare == ["П:2 call"]
    assert [one.target for one in index.callees("Источник.П")] == ["УчетТоваров.ОстатокТовара"]


def test_events_commands_subscriptions_jobs_and_routes_call_their_handlers(demo):
    index = indexed(demo)
    expected = {
        "ТоварыТоварПриИзменении": ("event", "Документ.РеализацияТоваров.Форма.ФормаДокумента.Элемент.ТоварыТовар"),
        "ЗаполнитьЦены": ("command", "Документ.РеализацияТоваров.Форма.ФормаДокумента.Команда.ЗаполнитьЦены"),
        "РассчитатьСуммуДокумента": ("subscription", "ПодпискаНаСобытие.РассчитатьСуммуДокумента"),
        "НайтиОтрицательныеОстатки": ("job", "РегламентноеЗадание.ПоискОтрицательныхОстатков"),
        "ТоварПолучить": ("route", "HTTPСервис.ОбменССайтом.ШаблонURL.Товар.Метод.Получить"),
        "Скд_ЦенаПродажи": ("intercepts", "Ценообразование.ЦенаПродажи"),
    }
    for method, (how, source) in expected.items():
        (usage,) = index.callers(method)
        assert (usage.how, usage.source) == (how, source)


def test_an_extension_calls_its_base_module_by_bare_names_but_not_from_deleted_code(demo):
    text = "Процедура Р()\n#Удаление\nЦенаТовара(1);\n#КонецУдаления\nЦенаТовара(2);\nКонецПроцедуры"
    index = indexed(demo, {common("Ценообразование", "src/cfe/Скидки"): text})
    assert [(one.source, one.line) for one in index.callers("ЦенаТовара") if "cfe" in one.path] == [
        ("Ценообразование.Р", 5)
    ]


def test_the_chain_passes_callbacks_and_interceptors(demo):
    index = indexed(demo)
    chain = index.chain("ЗаполнитьЦены", "Скд_Скидки.ПроцентСкидки")
    assert [(step.target.rpartition(".")[2], step.how) for step in chain] == [
        ("ЗаполнитьЦеныЗавершение", "callback"),
        ("ЗаполнитьЦеныНаСервере", "call"),
        ("ЦенаПродажи", "call"),
        ("Скд_ЦенаПродажи", "intercepts"),
        ("ПроцентСкидки", "call"),
    ]
    assert index.chain("Скд_Скидки.ПроцентСкидки", "ЗаполнитьЦены") == []


def test_a_name_that_two_modules_have_must_be_qualified(demo):
    with pytest.raises(UserError, match=r"ТорговляВызовСервера\.ЦенаПродажи, Ценообразование\.ЦенаПродажи"):
        indexed(demo).callers("ЦенаПродажи")


SAVED = "// Считает цену.\nПроцедура Зайди()\n\tЦель.Считай();\n\tЗайди();\nКонецПроцедуры\n"


@pytest.mark.parametrize(
    "data",
    [
        SAVED.encode(),
        SAVED.replace("\n", "\r\n").encode("utf-8-sig"),
        SAVED.replace("\n", "\r").encode(),
        SAVED.encode("cp1251"),
        SAVED.encode("utf-16"),
        unicodedata.normalize("NFD", SAVED).encode(),
    ],
    ids=["no-bom", "crlf", "cr", "cp1251", "utf-16", "nfd"],
)
def test_a_module_reads_the_same_however_it_was_saved(demo, data):
    index = indexed(demo, {**TARGET, common("Источник"): data})
    assert brief(index.callers("Цель.Считай") + index.callers("Зайди")) == ["Зайди:3 call", "Зайди:4 call"]
    assert index.definitions("Зайди")[0].summary == "Считает цену."
    assert [match.line for match in index.search_text("цель.считай")] == [3]


PIECES = [*'()".,;=|&#/ \n', "Процедура П(", "КонецПроцедуры", "Выполнить(", "Справочники.", "ОбщийМодуль(", "А", "İ"]
PIECES += ["Новый ОписаниеОповещения(", "Движения.", "СоздатьНаборЗаписей(", "#Удаление", '"А.Б"', "\r"]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.booleans())
def test_any_text_gives_links_that_lie_inside_it(text, in_extension):
    facts = module_facts(text, "commonmodule.м", Spellings(), in_extension=in_extension)
    assert len(facts.calls.calls) == len(facts.calls.lines) == len(facts.calls.symbols)
    lines = facts.calls.lines + [mention[0] for mention in facts.mentions]
    assert all(1 <= line <= text.count("\n") + 1 for line in lines)
