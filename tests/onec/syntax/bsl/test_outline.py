import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_profile.onec.syntax.bsl.outline import Interceptor, _Scanner, find_methods, outline
from agent_profile.onec.syntax.bsl.tree import Parameter

MODULE = """\
&НаКлиенте
Перем Кэш;

#Если Сервер Тогда
#Иначе
#Область Интерфейс // главное

// Считает сумму.
//
// Параметры:
&НаСервере
&Вместо("Сумма")
Асинх Функция Расш_Сумма(Знач А, // первый, главный
	Б = "x, ""y"")", В = -1) Экспорт
	Текст = "
	|КонецФункции
	|Процедура Ложная()";
КонецФункции // Сумма

#КонецОбласти
#КонецЕсли
procedure Short() A = 1; endprocedure Procedure Next() EndProcedure
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_everything_about_a_method(line_end):
    text = MODULE.replace("\n", line_end)
    method, short, following = outline(text)
    assert (method.name, method.is_function, method.export, method.is_async) == ("Расш_Сумма", True, True, True)
    assert method.parameters == (
        Parameter("А", True),
        Parameter("Б", False, '"x, ""y"")"'),
        Parameter("В", False, "-1"),
    )
    assert method.signature == 'Асинх Функция Расш_Сумма(Знач А, Б = "x, ""y"")", В = -1) Экспорт'
    assert (method.directives, method.interceptor) == (("НаСервере",), Interceptor("around", "Сумма"))
    assert (method.conditions, method.regions) == ((("#Если Сервер Тогда", "#Иначе"),), ("Интерфейс",))
    assert method.doc == "Считает сумму.\n\nПараметры:"
    assert (method.first_line, method.line, method.last_line) == (8, 13, 18)
    assert text[method.body_end : method.end] == "КонецФункции"
    assert text[short.body_start : short.body_end] == " A = 1; "
    assert (following.name, following.line, following.regions, following.conditions) == ("Next", 22, (), ())


def test_a_variable_keeps_its_directive():
    assert outline("&НаКлиенте\nПерем А;\nПроцедура Б()\nКонецПроцедуры")[0].directives == ()


def test_a_method_without_an_end_stops_before_the_next():
    methods = outline("\ufeffПроцедура А()\n\tБ();\n\n// Вторая\n&НаКлиенте Процедура Б()\nКонецПроцедуры")
    assert [(method.first_line, method.last_line) for method in methods] == [(1, 2), (4, 6)]
    assert find_methods(methods, "б")[0].directives == ("НаКлиенте",)


PIECES = ["Процедура А(", ")", "Экспорт", "КонецПроцедуры", "\n", " ", '"', "|", "//", "&НаКлиенте", "#Если", "Б", ","]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_methods_of_any_text_are_ordered_and_apart(text):
    previous = 0
    for method in outline(text):
        assert previous <= method.start <= method.header_start < method.body_start <= method.body_end <= method.end
        assert method.line == text.count("\n", 0, method.header_start) + 1
        previous = method.end


class FromMarkToMark(_Scanner):
    def _usual_methods(self, position):
        return position


# The first choice for each piece of a method is the usual one.
METHOD_PIECES = [
    [
        "\n\n",
        "\n",
        " // Конец\n",
        ";\n",
        " ",
        "\n#Область О\n",
        "\n#КонецОбласти\n",
        "\n#Если Сервер Тогда\n",
        "\nА();\n",
    ],
    ["// Док\n", "", "//\n// Два\n", "\t// Отступ\n", "// Далеко\n\n", "\ufeff// Док\n"],
    ["", "&НаКлиенте\n", "&AtServer\n// Между\n", '&После("Б")\n', "&НаСервере ", "&НаКлиенте\nПерем В;\n"],
    ["Процедура ", "Функция ", "Function ", "процедура ", "Асинх Функция ", "\tПроцедура  "],
    ["Имя(", "Ёж(", "Name_1(", "_Имя(", "Имя (", "Мои\u0306("],
    [")", "А, Знач Б = 1)", 'А = ")",\n\tБ // и (В)\n)', "А = '0001')", ""],
    ["\n", " Экспорт\n", " экспорт\n", "\nЭкспорт\n", "Export // Да\n", " Экспорт;\n", " Экспортер = 1;\n", " "],
    [
        "\tА();\n",
        "",
        '\tТ = "\n\t|КонецФункции";\n',
        "#Если Клиент Тогда\n",
        "\tКонецПериода = 1;\n",
        "А(); ",
        "Функция1();\n",
    ],
    ["КонецПроцедуры", "КонецФункции", "EndFunction", "конецпроцедуры", "\tКонецФункции", ""],
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_short_path_for_usual_methods_changes_nothing(line_end):
    chance = random.Random(1)
    for _ in range(300):
        pieces = [chance.choice(options) if chance.random() < 0.3 else options[0] for options in METHOD_PIECES * 4]
        text = "".join(pieces).replace("\n", line_end)
        assert outline(text) == FromMarkToMark(text).scan(), text


@pytest.mark.corpus
def test_the_methods_of_ssl(corpus):
    modules = (corpus("ssl_3_1") / "src/cf").rglob("*.bsl")
    methods = [method for path in modules for method in outline(path.read_text(encoding="utf-8-sig"))]
    assert (len(methods), sum(method.export for method in methods)) == (38310, 13922)
