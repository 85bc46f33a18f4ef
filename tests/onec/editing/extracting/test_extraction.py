"""In the samples, ``»`` begins each line of the range."""

import textwrap

import pytest

from agent_profile.core.errors import UserError
from agent_profile.host.text import text_of
from agent_profile.onec.checks.edits import introduced
from agent_profile.onec.editing.extracting.extraction import CannotExtract, extract_method
from tests.support.checks import DEMO, PLACES, workspace


def method(body, header="Процедура Пример(Отказ, Знач Сумма)"):
    closer = "КонецФункции" if "Функция" in header else "КонецПроцедуры"
    return f"{header}\n{textwrap.indent(textwrap.dedent(body).strip(), '    ')}\n{closer}\n"


def extraction(code, place="server", name="Часть", files=None, encode=lambda text: text.encode("utf-8-sig")):
    marked = [number for number, line in enumerate(code.split("\n"), 1) if "»" in line]
    path = DEMO / PLACES[place]
    contents = {DEMO / PLACES[other]: text.encode() for other, text in (files or {}).items()}
    view = workspace().with_files({**contents, path: encode(code.replace("»", ""))})
    done = extract_method(view, path, marked[0], marked[-1], name)
    assert introduced(view, [done.change]) == []
    return done


def result(code, place="server", **options):
    return text_of(extraction(code, place, **options).change.after)


def refusal(code, place="server", **options):
    with pytest.raises(CannotExtract) as caught:
        extraction(code, place, **options)
    return caught.value.reason.key.removeprefix("extract."), caught.value.would_do


CALLEES = """
Процедура Меняет(Х) Х = 1; КонецПроцедуры
Процедура Передает(Х) Меняет(Х); КонецПроцедуры
Процедура Читает(Х) Сообщить(Х); КонецПроцедуры
Процедура Копирует(Знач Х) Х = 1; КонецПроцедуры
"""


@pytest.mark.parametrize(
    ("body", "signature"),
    [
        ("»Если Сумма < 0 Тогда Отказ = Истина; КонецЕсли;", "Процедура Часть(Отказ, Знач Сумма)"),
        ("»Сообщить(Отказ);", "Процедура Часть(Знач Отказ)"),
        ("»Сумма = Сумма + 1;", "Процедура Часть(Знач Сумма)"),
        ("»А = Сумма * 2;\n»Б = А + 1;\nСообщить(Б);", "Функция Часть(Знач Сумма)"),
        ("А = 1;\n»Если Сумма > 0 Тогда А = 2; КонецЕсли;\nСообщить(А);", "Функция Часть(Знач Сумма, Знач А)"),
        ("А = 1;\n»А = 2;\nСообщить(А);", "Функция Часть()"),
        ("»А = 1;\n»Б = 2;\nСообщить(А + Б);", "Процедура Часть(А, Б)"),
        ("А = 0;\nПока Сумма > 0 Цикл\nСообщить(А);\n»А = Сумма;\nКонецЦикла;", "Функция Часть(Знач Сумма)"),
        ("А = 0;\n»Меняет(А);\nСообщить(А);", "Процедура Часть(А)"),
        ("А = 0;\n»Передает(А);\nСообщить(А);", "Процедура Часть(А)"),
        ("А = 0;\n»Читает(А);\n»Копирует(А);\nСообщить(А);", "Процедура Часть(Знач А)"),
        ('А = 0; С = Новый Структура;\n»С.Свойство("К", А);\nСообщить(А);', "Процедура Часть(А, Знач С)"),
        ("А = 0;\n»Сумма.Неизвестный(А);\nСообщить(А);", "Процедура Часть(Знач Сумма, А)"),
        ("А = 0;\nПопытка\n»А = 1;\n»Читает(1);\nИсключение\nСообщить(А);\nКонецПопытки;", "Процедура Часть(А)"),
        ("»А = 1;\nВыполнить(Сумма);", "Функция Часть()"),
        ('А = 0;\n»Выполнить("А = Сумма");\nСообщить(А);', "Процедура Часть(Знач Сумма, А)"),
        (
            "»~Снова: Сумма = Сумма - 1;\n»Если Сумма > 0 Тогда Перейти ~Снова; КонецЕсли;",
            "Процедура Часть(Знач Сумма)",
        ),
    ],
)
def test_signature(body, signature):
    assert extraction(method(body) + CALLEES).signature == signature


def test_a_server_call_brings_a_copy_back_into_its_argument():
    code = method("Данные = Новый Структура;\n»Дополнить(Данные);\nСообщить(Данные);", "&НаКлиенте\nПроцедура Пример()")
    code += '&НаСервере\nПроцедура Дополнить(Х) Х.Вставить("А"); КонецПроцедуры'
    assert "&НаКлиенте\nПроцедура Часть(Данные)" in result(code, "form")


def test_parameters_that_may_be_one_variable_stay_references():
    code = method("»А = 1;\n»Сообщить(Б);", "Процедура Пример(А, Б)")
    assert extraction(code).signature == "Процедура Часть(А, Знач Б)"
    assert extraction(code + method("Х = 0; Пример(Х, Х);", "Процедура Вызов()")).signature == "Процедура Часть(А, Б)"


def test_a_value_that_a_loop_carries_is_declared_and_never_reset():
    body = "Для Н = 1 По 3 Цикл\n»Если Н = 1 Тогда А = 5; КонецЕсли;\n»Сообщить(А);\nКонецЦикла;"
    assert result(method(body, "Процедура Пример()")).startswith("Процедура Пример()\n    Перем А;\n    Для Н")


def test_a_variable_that_hides_an_attribute_takes_its_declaration_along():
    after = result(method("Перем Склад;\n»Склад = 1;\n»Сообщить(Склад);", "Процедура Пример()"), "object")
    assert after.split("\n")[:6] == [
        "Процедура Пример()",
        "    Часть();",
        "КонецПроцедуры",
        "",
        "Процедура Часть()",
        "    Перем Склад;",
    ]


@pytest.mark.parametrize(
    ("header", "body", "call", "inside"),
    [
        ("Функция", "»Если Х Тогда Возврат 1; КонецЕсли;\n»Возврат 2;", "Возврат Часть(Х);", "Возврат 1;"),
        ("Процедура", "»Если Х Тогда Возврат; КонецЕсли;\n»Сообщить(1);", "    Часть(Х);\nКонец", "Возврат;"),
        (
            "Процедура",
            "»Если Х Тогда Возврат; КонецЕсли;\nСообщить(1);",
            "Если Не Часть(Х) Тогда\n        Возврат;",
            "Возврат Ложь;",
        ),
        ("Функция", "»Если Х Тогда Возврат 0; КонецЕсли;\nВозврат 1;", "Тогда\n        Возврат 0;", "Возврат Истина;"),
        ("Процедура", "Пока Х Цикл\n»Сообщить(1);\n»Прервать\nКонецЦикла;", "Часть();\n    Прервать;", "Возврат;"),
        (
            "Процедура",
            "Пока Х Цикл\n»Если Х Тогда Продолжить; КонецЕсли;\nКонецЦикла;",
            "Часть(Х);\n    КонецЦикла",
            "Возврат;",
        ),
        ("Асинх Процедура", "»А = Ждать Х;\nСообщить(А);", "А = Ждать Часть(Х);", "Асинх Функция Часть(Знач Х)"),
        ("Асинх Процедура", "»Ждать Х;", "Ждать Часть(Х);", "Возврат Неопределено;"),
        ("Асинх Процедура", "»Сообщить(Х);", "    Часть(Х);", "\nПроцедура Часть"),
        (
            "Процедура",
            "Попытка\nСообщить(Х);\nИсключение\n»Сообщить(ОписаниеОшибки());\nКонецПопытки;",
            "Часть(ОписаниеОшибки());",
            "Часть(Знач ОписаниеОшибки)\n    Сообщить(ОписаниеОшибки);",
        ),
    ],
)
def test_ways_out(header, body, call, inside):
    old, _, new = result(method(body, f"{header} Пример(Х)"), "both").partition("\n\n")
    assert call in old
    assert inside in f"\n{new}"


ON, OFF = "УстановитьПривилегированныйРежим(Истина);", "УстановитьПривилегированныйРежим(Ложь);"
TRANSACTION = (
    "»НачатьТранзакцию();\nПопытка\nЗафиксироватьТранзакцию();\nИсключение\nОтменитьТранзакцию();\nКонецПопытки;"
)


@pytest.mark.parametrize(
    ("body", "reason", "would_do"),
    [
        ("»Если Отказ Тогда\n»Сообщить(1);\nКонецЕсли;", "cuts_statement", (2, 4)),
        ("Если Отказ Тогда\n»Сообщить(1);\n»Иначе\nСообщить(2);\nКонецЕсли;", "stray_word", (2, 6)),
        ('Сообщить("а\n»|б\n|в");', "cuts_statement", (2, 4)),
        ("»// Пояснение\nСообщить(1);", "no_statements", None),
        ("»Перем А;\n»А = 1;", "declaration", (3, 3)),
        ("Попытка\nСообщить(1);\nИсключение\n»ВызватьИсключение;\nКонецПопытки;", "bare_raise", (2, 6)),
        ("»Выполнить(Сумма);", "executes", None),
        ("»Перейти ~Конец;\n~Конец: Сообщить(1);", "goto", (2, 3)),
        (
            "Пока Отказ Цикл\n»Если Отказ Тогда Прервать; КонецЕсли;\n»Возврат;\nКонецЦикла;\nСообщить(1);",
            "several_exits",
            (2, 5),
        ),
        (f"»{ON}\nСообщить(1);\n{OFF}\nСообщить(2);", "mode", (2, 4)),
        (f"{ON}\n»{OFF}", "mode", (2, 3)),
        (TRANSACTION, "transaction", (2, 7)),
        ("»#Если Сервер Тогда\n»Сообщить(1);\n#КонецЕсли", "cuts_directive", (3, 3)),
        (
            "»Попытка Сообщить(1); Исключение Сообщить(2); КонецПопытки;\nСообщить(ОписаниеОшибки());",
            "error_reader",
            None,
        ),
        ("»А = ;", "broken", None),
    ],
)
def test_a_refusal_says_why_and_what_would_do(body, reason, would_do):
    assert refusal(method(body)) == (reason, would_do)


def test_a_mode_may_stay_on_if_the_method_then_only_returns():
    assert extraction(method(f"»{ON}\n»А = 1;\nВозврат А;", "Функция Пример()")).signature == "Функция Часть()"
    assert refusal(method(f"»{ON}\nВозврат Х.Код;", "Функция Пример(Х)")) == ("mode", (2, 3))


def test_an_asynchronous_method_cannot_give_two_results():
    code = method("»А = Ждать Х;\n»Б = 2;\nСообщить(А + Б);", "Асинх Процедура Пример(Х)")
    assert refusal(code, "both") == ("async_outputs", (2, 4))


@pytest.mark.parametrize(
    ("statement", "directive"),
    [
        ("Сообщить(Справочники.Товары.ПустаяСсылка());", "НаСервереБезКонтекста"),
        ("Сообщить(Свободная());", "НаСервереБезКонтекста"),
        ("Сообщить(Объект.Дата);", "НаСервере"),
        ("Модифицированность = Истина;", "НаСервере"),
        ("Сообщить(Параметры);", "НаСервере"),
        ("Сообщить(ЭтотОбъект);", "НаСервере"),
        ("Сообщить(Общая);", "НаСервере"),
        ("Пример();", "НаСервере"),
        ('Сообщить(РеквизитФормыВЗначение("Объект"));', "НаСервере"),
        ('Сообщить(Вычислить("Объект"));', "НаСервере"),
    ],
)
def test_the_form_is_dropped_only_when_nothing_needs_it(statement, directive):
    code = "&НаСервере\nПерем Общая;\n" + method(f"»{statement}", "&НаСервере\nПроцедура Пример()")
    code += "&НаСервереБезКонтекста\nФункция Свободная() Возврат 1; КонецФункции"
    assert f"&{directive}\nПроцедура Часть()" in result(code, "form")


def test_english_with_comments_strings_and_the_private_region():
    before = """\
#Region Public

Function Total(Rows) Export
  If Rows.Count() > 0 Then
»    // Why.
»    Text = "a
»    |  b";
»    Size = StrLen(Text) // Last.
  EndIf;
  Return Size;
EndFunction

#EndRegion

#Region Private

#EndRegion
"""
    after = """\
#Region Public

Function Total(Rows) Export
  If Rows.Count() > 0 Then
    Size = Measure();
  EndIf;
  Return Size;
EndFunction

#EndRegion

#Region Private

Function Measure()
  // Why.
  Text = "a
  |  b";
  Size = StrLen(Text); // Last.
  Return Size;
EndFunction

#EndRegion
"""
    assert result(before, name="Measure") == after


def test_the_new_method_is_compiled_where_its_lines_were():
    code = method("#Если Клиент Тогда\nСообщить(1);\n#Иначе\n»Сообщить(Справочники.Товары);\n#КонецЕсли")
    assert "\n#Если Клиент Тогда\n#Иначе\n\nПроцедура Часть()" in result(code, "both")
    around = f"#Если Сервер Тогда\n{method('»Сообщить(Справочники.Товары);')}#КонецЕсли\n"
    assert result(around, "both").count("#Если") == 1
    with_region = f"{around}#Область СлужебныеПроцедурыИФункции\n#КонецОбласти\n"
    assert "Функции\n\n#Если Сервер Тогда\n\nПроцедура Часть()" in result(with_region, "both")


def test_a_variable_that_only_one_side_assigns_keeps_its_value_on_the_other():
    code = method("А = 1;\n»#Если Сервер Тогда\n»А = 2;\n»#КонецЕсли\nСообщить(А);")
    assert extraction(code, "both").signature == "Процедура Часть(А)"
    code = method("А = 1;\n»Сообщить(0);\n»#Если Сервер Тогда\n»А = 2;\n»#КонецЕсли\nСообщить(А);")
    assert extraction(code, "both").signature == "Функция Часть(Знач А)"


BASE = "Функция ЦенаПродажи(Товар, Контрагент, Дата) Экспорт\n{}    Возврат 1;\nКонецФункции\n"
COPY = """&ИзменениеИКонтроль("ЦенаПродажи")
Функция Скд_ЦенаПродажи(Товар, Контрагент, Дата)
#Вставка
{}    Сообщить(Товар);
#КонецВставки
{}    Возврат 1;
КонецФункции
"""


def test_extensions(monkeypatch):
    monkeypatch.setitem(PLACES, "base", "src/cf/CommonModules/Ценообразование/Ext/Module.bsl")
    base = {"base": BASE.format("")}
    after = result(COPY.format("»", ""), "extension", files=base)
    assert "#Вставка\n    Часть(Товар);\n#КонецВставки" in after
    assert "КонецФункции\n\nПроцедура Часть(" in after
    assert refusal(COPY.format("", "»"), "extension", files=base)[0] == "vendor_lines"
    assert refusal(BASE.format("»"), "base", files={"extension": COPY.format("", "")})[0] == "controlled"
    around = method("»Возврат ПродолжитьВызов(Т, К, Д);", '&Вместо("ЦенаПродажи")\nФункция Скд_Цена(Т, К, Д)')
    assert refusal(around, "extension")[0] == "continues_call"
    with pytest.raises(UserError, match="уже есть"):
        extraction(BASE.format("»"), "base", name="скд_ценапродажи")


@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("пример", "server"),
        ("Цикл", "server"),
        ("Ждать", "server"),
        ("StrLen", "server"),
        ("1Часть", "server"),
        ("Часть()", "server"),
        ("Записать", "object"),
        ("ПередУдалением", "object"),
        ("ТоварыЦенаПриИзменении", "form"),
        ("РассчитатьСуммуДокумента", "server"),
    ],
)
def test_a_name_that_is_taken_or_wrong(name, place):
    with pytest.raises(UserError) as caught:
        extraction(method("»Сообщить(1);"), place, name)
    assert name in str(caught.value)


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-8", "\n"), ("cp1251", "\r\n"), ("utf-16", "\r\r\n")]
)
def test_the_file_keeps_its_encoding_and_line_ends(encoding, newline):
    def saved(text):
        return text.replace("\n", newline).encode(encoding)

    code = method("»Сообщить(Сумма);")
    assert extraction(code, encode=saved).change.after == saved(result(code))
