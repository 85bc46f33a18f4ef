import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_profile.core.catalogue import english
from agent_profile.onec.schema.contexts import Context
from agent_profile.onec.syntax.bsl.lexer import Lines
from agent_profile.onec.syntax.bsl.parser import parse
from agent_profile.onec.syntax.bsl.preprocessor import targets_under
from tests.support.bsl_texts import token_soup


def mistakes(text, targets=Context.ALL):
    lines = Lines(text)
    return [(*lines.position(one.at), one.code, english(one.message)) for one in parse(text, targets).problems]


def in_method(body):
    return f"Процедура А()\n{body}\nКонецПроцедуры"


def test_several_mistakes_each_with_its_place():
    text = in_method('\tА = 1\n\tБ = (2;\n\tЕсли А\n\t\tВ = "текст;\n\tКонецЕсли;\n\tГ = ;')
    assert [mistake[:3] for mistake in mistakes(text)] == [
        (2, 7, "missing-semicolon"),
        (3, 8, "syntax"),
        (4, 8, "syntax"),
        (5, 7, "unclosed-string"),
        (7, 6, "syntax"),
    ]


@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ('Т = "ВЫБРАТЬ\n\tА, ""б""\nИЗ Т";\nБ = 1;', 2, "line 3 does not"),
        ('Т = "а";\n|б";', 3, "outside a string"),
        ("Если А != 1 Тогда КонецЕсли;", 2, "Write `<>`"),
        ("Если А && Б Тогда КонецЕсли;", 2, "Write `И`"),
        ("А += 1;", 2, "А = А + …"),
        ("А = 'текст';", 2, "double quotes"),
        ("А = ?(Б, 1);", 2, "three parts"),
        ("Вернуть 1;", 2, "Write `Возврат`"),
        ("\tЕсли А Тогда\n\tКонецЕсл;", 3, "Write `КонецЕсли`"),
        ("\tЕсли А Тогда\n\tКонецЦикла;", 3, "Write `КонецЕсли`"),
        ("Если А Тогда\nИначе Если Б Тогда\nКонецЕсли;", 3, "Write `ИначеЕсли`"),
        ("Для Элемент Из Список Цикл КонецЦикла;", 2, "`Каждого`"),
        ("\tЕсли А Тогда\n\t\tЕсли Б Тогда\n\t\t\tВ = 1;\n\tКонецЕсли;", 3, "has no `КонецЕсли`"),
        ("Попытка\nА = 1;\nКонецПопытки;", 4, "`Исключение`"),
        ("А = 1;\nКонецЕсли;", 3, "Stray `КонецЕсли`"),
        ("А = 1;\nПерем Б;", 3, "must come first"),
        ("А.Б;", 2, "a call with brackets"),
        ("А() = 1;", 2, "Expected `;`"),
        ("# комментарий", 2, "begins with `//`"),
    ],
)
def test_one_mistake_gives_one_finding_with_its_mend(body, line, words):
    ((found_line, _, _, message),) = mistakes(in_method(body))
    assert found_line == line
    assert words in message


def test_an_english_module_is_told_english_keywords():
    assert "`EndIf`" in mistakes("Procedure A()\nIf B Then\nEndProcedure")[0][3]


def test_a_method_without_its_end_does_not_swallow_the_next():
    text = "Процедура А()\nБ = 1;\n\n&НаКлиенте\nПроцедура Б()\nКонецПроцедуры"
    assert [mistake[:3] for mistake in mistakes(text)] == [(1, 1, "unbalanced-block")]
    assert [routine.name for routine in parse(text).routines] == ["А", "Б"]


@pytest.mark.parametrize("text", ["А = 1;\nПроцедура Б() КонецПроцедуры", "Процедура Б() КонецПроцедуры\nПерем А;"])
def test_the_parts_of_a_module_have_an_order(text):
    assert [mistake[2] for mistake in mistakes(text)] == ["misplaced"]


def test_a_mistake_counts_only_where_it_is_compiled():
    text = in_method("#Если ВебКлиент Тогда\nЕсли А Тогда\n#КонецЕсли")
    assert [mistake[2] for mistake in mistakes(text, Context.CLIENTS)] == ["unbalanced-block"]
    assert mistakes(text, Context.SERVER) == []


def test_a_method_is_listed_once_for_each_form_it_takes():
    text = in_method("#Если ВебКлиент Тогда\nБ = 1;\n#КонецЕсли") + "\nПроцедура В() КонецПроцедуры"
    forms = [(routine.name, routine.targets, len(routine.body)) for routine in parse(text).routines]
    assert forms == [("А", Context.WEB_CLIENT, 1), ("А", Context.ALL & ~Context.WEB_CLIENT, 0), ("В", Context.ALL, 0)]


def test_a_later_branch_excludes_the_earlier_ones():
    assert targets_under([("#Если Не ВебКлиент Тогда", "#ИначеЕсли Клиент Или Сервер Тогда")]) == Context.WEB_CLIENT


@pytest.mark.parametrize("piece", ["(", "Ф(", "А[", "?(", "Ждать ", "Новый Т("])
def test_deep_expressions_are_refused_without_a_crash(piece):
    assert [mistake[2] for mistake in mistakes(in_method("А = " + piece * 5000 + "1"))] == ["not-checked"]


@pytest.mark.parametrize("piece", ["Если А Тогда ", "Пока А Цикл ", "Попытка "])
def test_deep_blocks_are_refused_without_a_crash(piece):
    assert [mistake[2] for mistake in mistakes(in_method(piece * 5000))] == ["not-checked"]


@given(token_soup | st.text())
def test_any_text_is_parsed_and_every_mistake_lies_within_it(text):
    for problem in parse(text).problems:
        assert 0 <= problem.at <= len(text)
        assert english(problem.message)
