from datetime import datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_profile.onec.schema.contexts import Context
from agent_profile.onec.syntax.bsl import tree
from agent_profile.onec.syntax.bsl.literals import Null
from agent_profile.onec.syntax.bsl.outline import outline
from agent_profile.onec.syntax.bsl.parser import MAX_UNCOMPILED_READINGS, parse, parse_method
from agent_profile.onec.syntax.bsl.printer import print_expression, print_parts
from agent_profile.onec.syntax.bsl.walking import node_at, path_at, roots, walk
from tests.support.bsl_texts import modules, token_soup
from tests.support.bsl_trees import assert_exact


def expression(text):
    module = parse(f"Х = {text};")
    assert module.problems == []
    return module.routines[0].body[0].value


def grouped(node):
    if isinstance(node, tree.Binary):
        return f"[{grouped(node.left)} {node.operator} {grouped(node.right)}]"
    return f"[{node.operator} {grouped(node.operand)}]" if isinstance(node, tree.Unary) else print_expression(node)


def names(module):
    return {node.name for node in walk(roots(module)) if isinstance(node, tree.Name | tree.Call)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("А + Б * В", "[А + [Б * В]]"),
        ("А - Б - В", "[[А - Б] - В]"),
        ("А / Б % В * Г", "[[[А / Б] % В] * Г]"),
        ("А - -Б", "[А - [- Б]]"),
        ("-А - Б", "[[- А] - Б]"),
        ("-А.Б * В", "[[- А.Б] * В]"),
        ("- -А * Б", "[[- [- А]] * Б]"),
        ("(А + Б) * В", "[(А + Б) * В]"),
        ("А = Б + 1", "[А = [Б + 1]]"),
        ("А < Б = В", "[[А < Б] = В]"),
        ("Не А = Б", "[Not [А = Б]]"),
        ("Не А И Б", "[[Not А] And Б]"),
        ("А Или Б И Не В", "[А Or [Б And [Not В]]]"),
        ("A And B Or C", "[[A And B] Or C]"),
        ("А = Не Б И В", "[[А = [Not Б]] And В]"),
        ("Ждать Ф().Б + 1", "[Ждать Ф().Б + 1]"),
    ],
)
def test_operators_bind_as_the_platform_has_them(text, expected):
    assert grouped(expression(text)) == expected


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.1", Decimal("0.1")),
        ("12345678901234567890123456789012.345678", Decimal("12345678901234567890123456789012.345678")),
        ("7.", Decimal(7)),
        ("'2024.02.29 10:05'", datetime(2024, 2, 29, 10, 5)),
        ("'00000000'", datetime.min),
        ('"а ""б""\r\n// нет\r\n\t|в"', 'а "б"\nв'),
        ('"а"\n"б"', "а\nб"),
        ("ИСТИНА", True),
        ("Undefined", None),
        ("NULL", Null.NULL),
    ],
)
def test_a_literal_has_its_exact_value(text, value):
    found = expression(text).value
    assert (found, type(found)) == (value, type(value))


def test_a_header_keeps_defaults_and_annotations():
    text = '&Вместо("Цель")\nАсинх Функция Ф(Знач А, Б = -1.5, В = "т") Экспорт\nКонецФункции'
    (routine,) = parse(text).routines
    assert (routine.start, routine.end, routine.annotations[0].argument.value) == (0, len(text), "Цель")
    assert [text[parameter.start : parameter.end] for parameter in routine.parameters] == [
        "Знач А",
        "Б = -1.5",
        'В = "т"',
    ]
    assert grouped(routine.parameters[1].default_node) == "[- 1.5]"
    assert tuple(routine.parameters) == outline(text)[0].parameters


def test_skipped_arguments_keep_their_places():
    (statement,) = parse('ВызватьИсключение("т", , 3);').routines[0].body
    assert [argument and argument.text for argument in statement.arguments] == ['"т"', None, "3"]
    assert expression("Ф(,)").arguments == [None, None]
    assert (expression("Новый Массив").arguments, expression("Новый Массив()").arguments) == (None, [])


def test_the_nodes_at_an_offset_hold_their_own_text():
    text = "Процедура П()\n\tЕсли А Тогда\n\t\tБ = (В . Г(1)[2] + 3);\n\tКонецЕсли\nКонецПроцедуры"
    path = path_at(parse(text), text.index("Г"))
    assert [text[node.start : node.end] for node in path[3:]] == [
        *("Б = (В . Г(1)[2] + 3);", "(В . Г(1)[2] + 3)", "В . Г(1)[2] + 3", "В . Г(1)[2]", "Г(1)"),
    ]
    assert text[: path[1].end].endswith("КонецЕсли")
    assert node_at(parse(text), len(text)) is None


def test_comments_are_found_between_the_lines_of_a_string_but_not_in_one():
    text = '// один\r\nА = "http://нет\r\n\t// два\r\n|// нет"; // три "'
    assert [comment.text for comment in parse(text).comments] == ["// один", "// два", '// три "']


BRANCHES = """Процедура П()
#Область Тело
#Если Сервер Тогда
	Первый();
#ИначеЕсли Сервер Тогда
	Второй();
	#Если Линукс Тогда
	Третий();
	#Иначе
	Четвертый();
	#КонецЕсли
#Иначе
	Пятый(;
#КонецЕсли
#Удаление
	Удаленный();
#КонецУдаления
#Вставка
	Вставленный();
#КонецВставки
#КонецОбласти
КонецПроцедуры"""


def test_code_that_is_compiled_nowhere_is_read_on_request_and_its_mistakes_do_not_count():
    assert names(parse(BRANCHES, Context.SERVER)) == {"Первый", "Вставленный"}
    module = parse(BRANCHES, Context.SERVER, every_branch=True)
    assert names(module) == {"Первый", "Второй", "Третий", "Четвертый", "Пятый", "Удаленный", "Вставленный"}
    assert [problem.code for problem in module.problems] == ["preprocessor-symbol"]
    assert [routine.targets for routine in module.routines if routine.targets] == [Context.SERVER]
    assert node_at(module, BRANCHES.index("Третий")).name == "Третий"


@pytest.mark.parametrize(
    ("word", "lines", "targets"),
    [
        ("Первый", ["#Если Сервер Тогда"], Context.SERVERS),
        ("Четвертый", ["#ИначеЕсли Сервер Тогда", "#Иначе"], Context.NOWHERE),
        ("Пятый", ["#Иначе"], ~Context.SERVERS),
        ("Удаленный", ["#Удаление"], Context.NOWHERE),
        ("Вставленный", ["#Вставка"], Context.ALL),
    ],
)
def test_a_place_knows_the_conditions_around_it(word, lines, targets):
    blocks = parse(BRANCHES).blocks_at(BRANCHES.index(word))
    assert ([block.line for block in blocks], blocks[-1].targets) == (["#Область Тело", *lines], targets)


def test_branches_past_the_limit_are_said_to_be_unread():
    text = "#Если Сервер Тогда\n" + "#ИначеЕсли Сервер Тогда\nА();\n" * (MAX_UNCOMPILED_READINGS + 1) + "#КонецЕсли"
    assert [problem.code for problem in parse(text, every_branch=True).problems] == ["not-checked"]


def test_one_method_is_parsed_in_its_place():
    text = "Функция А() Возврат 1 КонецФункции\nФункция Б() Возврат 2 КонецФункции"
    second = outline(text)[1]
    (routine,) = parse_method(text[second.start : second.end], second.start, Context.SERVER)
    assert (routine.name, routine.body[0].value.start) == ("Б", text.index("2"))


def test_a_very_long_line_costs_no_depth():
    assert_exact("А = " + " + ".join(["Б * 2"] * 10_000) + ";")


@pytest.mark.parametrize("piece", ["Не ", "- ", "А Или Б И В = Г + Д * ("])
def test_deep_operators_are_refused_without_a_crash(piece):
    assert [problem.code for problem in parse("А = " + piece * 5000 + "1").problems] == ["not-checked"]


def test_a_tree_prints_in_either_script():
    (reading,) = parse("если не а тогда возврат новый Массив конецесли;;").readings
    assert print_parts(reading.parts, english=True) == "If Not а Then\n\tReturn New Массив\nEndIf;\n;\n"


@given(modules)
def test_any_module_prints_as_its_own_tokens_and_parses_back(text):
    assert_exact(text)


@given(token_soup | st.text())
def test_every_node_of_any_text_lies_within_it(text):
    for node in walk(roots(parse(text, every_branch=True))):
        assert 0 <= node.start <= node.end <= len(text)
