from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent_profile.onec.syntax.query import clauses, tree
from agent_profile.onec.syntax.query.lexer import comments
from agent_profile.onec.syntax.query.parser import parse, parse_expression
from agent_profile.onec.syntax.query.printer import print_tree
from agent_profile.onec.syntax.query.walking import children, nodes_at, shape, walk
from scripts.query_round_trip import outcome, query_texts

EVERY_FORM = [
    'ВЫБРАТЬ РАЗРЕШЕННЫЕ ПЕРВЫЕ 5 РАЗЛИЧНЫЕ -1.5 * (2 + &А.Б) Итог, "а""б", NULL, Т.*, * ИЗ Т ДЛЯ ИЗМЕНЕНИЯ Т, А.Б В.Г',
    'ВЫБРАТЬ 1 ГДЕ А НЕ ПОДОБНО "~%" СПЕЦСИМВОЛ "~" И Б НЕ МЕЖДУ 1 И 2 ИЛИ НЕ Г ЕСТЬ НЕ NULL И Д НЕ В ИЕРАРХИИ (&Е)',
    "ВЫБРАТЬ ВЫБОР А КОГДА 1 ТОГДА 2 ИНАЧЕ 3 КОНЕЦ .Код, ВЫРАЗИТЬ(А КАК ЧИСЛО(9, 2)), А ССЫЛКА Д.Б, ТИП(Дата)",
    "ВЫБРАТЬ КОЛИЧЕСТВО(*), КОЛИЧЕСТВО(РАЗЛИЧНЫЕ А), РАЗНОСТЬДАТ(А, Б, День), ЗНАЧЕНИЕ(Перечисление.А.Б) ДОБАВИТЬ ВТ",
    "ВЫБРАТЬ Т.Товары.(Товар КАК А, Цена), ПУСТАЯТАБЛИЦА.(А, КАК Б), ВЫРАЗИТЬ(А КАК Документ.Б).Товары.(*)",
    "ВЫБРАТЬ 1 ИЗ А ЛЕВОЕ ВНЕШНЕЕ СОЕДИНЕНИЕ Б СОЕДИНЕНИЕ Г ПО 1 ПО 2, ПОЛНОЕ СОЕДИНЕНИЕ (Д СОЕДИНЕНИЕ Е ПО 3) ПО 4, Ж",
    "ВЫБРАТЬ 1 ПОМЕСТИТЬ ВТ ИЗ (ВЫБРАТЬ 2) Т, &П КАК П СГРУППИРОВАТЬ ПО ГРУППИРУЮЩИМ НАБОРАМ ((А, Б), (), Г) ИМЕЮЩИЕ 1",
    ";ВЫБРАТЬ 1 ИНДЕКСИРОВАТЬ ПО НАБОРАМ ((А, Б) УНИКАЛЬНО, (Г));;",
    "ВЫБРАТЬ 1 ИНДЕКСИРОВАТЬ ПО А УНИКАЛЬНО; УНИЧТОЖИТЬ ВТ;",
    "ВЫБРАТЬ 1 ОБЪЕДИНИТЬ ВСЕ (ВЫБРАТЬ 2 УПОРЯДОЧИТЬ ПО *) АВТОУПОРЯДОЧИВАНИЕ УПОРЯДОЧИТЬ ПО А ИЕРАРХИЯ УБЫВ, Б ВОЗР",
    "ВЫБРАТЬ 1 ИТОГИ СУММА(А) КАК А ПО ОБЩИЕ Б ТОЛЬКО ИЕРАРХИЯ КАК Г, Д ПЕРИОДАМИ(МЕСЯЦ, , &Конец)",
    "ВЫБРАТЬ 1 {ВЫБРАТЬ А.*, (&Б).* КАК В.Г} ИЗ Р.Х.Обороты({&Н}, , Авто, А = 1 {Б.*, М.Ф(1)})"
    " {ЛЕВОЕ СОЕДИНЕНИЕ Т ПО 1} {ЛЕВОЕ СОЕДИНЕНИЕ} У ПО 2 {ГДЕ А} ГДЕ 1 {УПОРЯДОЧИТЬ ПО А} УПОРЯДОЧИТЬ ПО А"
    " {ИТОГИ ПО Б}",
    "ВЫБРАТЬ А Б . Г, Д КАК Е . Ж",
    "ВЫБРАТЬ 1 {ХАРАКТЕРИСТИКИ ТИП(Справочник.А) ВИДЫХАРАКТЕРИСТИК (ВЫБРАТЬ 1) ПОЛЕКЛЮЧА Ссылка ЗНАЧЕНИЯ А.Б ОБЪЕКТ Г}",
    "select top #N T . A, #Field from #Table as T left join U on T.A in hierarchy (select 1) for update of T",
]


@pytest.mark.parametrize("text", EVERY_FORM)
def test_every_form_prints_back(text):
    assert outcome(text) == "parsed"
    assert shape(parse(print_tree(parse(text), english=True))) == shape(parse(text))


@pytest.mark.parametrize(
    ("pattern", "first", "second"),
    [
        ("Т.А {}", "+ 1", "/ 999"),
        ("{}Т.А", "-", "+"),
        ("{}", "ИСТИНА", "ЛОЖЬ"),
        ("{}", "&Х", "&У"),
        ("А ЕСТЬ {} NULL", "", "НЕ"),
        ("А В {} (&Б)", "", "ИЕРАРХИИ"),
        ("КОЛИЧЕСТВО({})", "А", "РАЗЛИЧНЫЕ А"),
        ("КОЛИЧЕСТВО({})", "*", "7"),
        ("НАЧАЛОПЕРИОДА(А, {})", "ДЕНЬ", "ГОД"),
        ("ВЫРАЗИТЬ(А КАК ЧИСЛО({}))", "10, 2", "3, 0"),
        ("1 ОБЪЕДИНИТЬ {} ВЫБРАТЬ 2", "", "ВСЕ"),
        ("А УПОРЯДОЧИТЬ ПО А {}", "ВОЗР", "УБЫВ"),
        ("ПЕРВЫЕ {} А", "1", "500"),
        ("А ИТОГИ ПО {}", "А", "ОБЩИЕ, А ТОЛЬКО ИЕРАРХИЯ"),
    ],
)
def test_queries_that_differ_have_different_trees(pattern, first, second):
    batches = [parse("ВЫБРАТЬ " + pattern.format(part)) for part in (first, second)]
    assert [batch.problems for batch in batches] == [[], []]
    assert shape(batches[0]) != shape(batches[1])


def grouped(node):
    inner = [grouped(child) for child in children(node)]
    return f"[{' '.join(inner)}]" if inner else print_tree(node)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2 * 3 - 4", "[1 [2 3] 4]"),
        ("-1 * 2", "[[1] 2]"),
        ("(1 + 2) / 3", "[[[1 2]] 3]"),
        ("1 ИЛИ 2 И НЕ 3 = 4 + 5", "[1 [2 [[3 [4 5]]]]]"),
        ("1 МЕЖДУ 2 + 3 И 4 И 5", "[[1 [2 3] 4] 5]"),
        ("НЕ 1 + 2 ЕСТЬ NULL", "[[[1 2]]]"),
    ],
)
def test_precedence(text, expected):
    assert grouped(parse_expression(text)) == expected


def test_literals_have_values():
    literals = parse_expression('(1.50, "а""б", истина, FALSE, NULL)').items
    assert [literal.value for literal in literals] == [Decimal("1.5"), 'а"б', True, False, None]


def test_a_nested_join_is_on_the_right_of_its_parent():
    (sources,) = (
        parse("ВЫБРАТЬ 1 ИЗ А ЛЕВОЕ СОЕДИНЕНИЕ Б СОЕДИНЕНИЕ Г ПО 1 ПО 2 ПОЛНОЕ СОЕДИНЕНИЕ Д ПО 3")
        .statements[0]
        .first.sources
    )
    assert [(join.side, join.condition.text) for join in sources.joins] == [("LEFT", "2"), ("FULL", "3")]
    assert [(join.side, join.right.first.table.text) for join in sources.joins[0].right.joins] == [("INNER", "Г")]


def test_places_of_names_nodes_and_comments():
    text = 'ВЫБРАТЬ "//" + Т . // к\r\n Поле.Код КАК А // конец'
    around = nodes_at(parse(text), text.index("Код"))
    assert [text[start:end] for start, end in around[-1].spans()] == ["Т", "Поле", "Код"]
    assert [type(node) for node in around[-3:]] == [tree.SelectedField, tree.Arithmetic, tree.Path]
    assert text[around[-3].start : around[-3].end] == text[8 : text.index(" // конец")]
    assert [text[start:end] for start, end in comments(text)] == ["// к", "// конец"]


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("ВЫБРАТЬ Т. ИЗ Справочник.Товары КАК Т", "Т Справочник.Товары Т"),
        ("ВЫБРАТЬ ПЕРВЫЕ %1 Т.А, %2, Т.Б ИЗ А.Б КАК Т ГДЕ Т.В = %3 И Т.Г", "Т.А Т.Б А.Б Т Т.В Т.Г"),
        ("ВЫБРАТЬ Т.А ИЗ А.Б.Остатки(%1, Товар = 1) КАК Т СОЕДИНЕНИЕ %2 КАК У ПО Т.Б", "Т.А А.Б.Остатки Товар Т У Т.Б"),
        ("ВЫБРАТЬ Т.А ИЗ (ВЫБРАТЬ А ИЗ Б ГДЕ", "Т.А А Б"),
        ("ЛЕВОЕ СОЕДИНЕНИЕ А.Б КАК Т ПО Т.А = У.Б", "А.Б Т Т.А У.Б"),
    ],
)
def test_a_broken_statement_keeps_what_parsed(text, paths):
    batch = parse(text + "; ВЫБРАТЬ 1")
    broken, following = batch.statements
    assert (type(following), len(batch.problems), broken.text) == (clauses.Query, 1, text)
    assert [node.text for node in walk(broken) if isinstance(node, tree.Path)] == paths.split()


@pytest.mark.parametrize(
    "text",
    [
        "ВЫБРАТЬ " + "(" * 60 + "1" + (" = 1" * 60 + ")") * 60,
        "ВЫБРАТЬ " + "(" * 60 + "1" + " * 1 + 1 И 1 ИЛИ 1)" * 60,
        "ВЫБРАТЬ % " + "(ВЫБРАТЬ " * 3000,
        "ВЫБРАТЬ 1 " + "ИТОГИ А, " * 200,
    ],
    ids=["comparisons", "chains", "broken", "senseless"],
)
def test_a_tree_past_the_limit_of_depth_is_given_up(text):
    assert parse(text).statements[0].query is None


@pytest.mark.parametrize(
    "opening", ["1 В (ВЫБРАТЬ ", "1 ИЗ А СОЕДИНЕНИЕ (ВЫБРАТЬ ", "ГОД(", "1 ИЗ А СОЕДИНЕНИЕ Б СОЕДИНЕНИЕ "]
)
def test_mistakes_at_every_level_are_not_read_over_and_over(opening):
    (broken,) = parse("ВЫБРАТЬ " + opening * 20 + "Т.Поле" + ") % ?" * 20).statements
    assert "Т.Поле" in [node.text for node in walk(broken) if isinstance(node, tree.Path)]


def joined(pattern, *parts):
    return st.tuples(*parts).map(lambda texts: pattern.format(*texts))


def one_of(words):
    return st.sampled_from(words.split("|"))


def compound(inner):
    return st.one_of(
        joined("{} {} {}", inner, one_of("+|-|*|/|И|ИЛИ|=|<>|>=|ПОДОБНО|НЕ ПОДОБНО"), inner),
        joined("{} {}", one_of("-|+|НЕ"), inner),
        joined("({}){}", inner, one_of("|.Код| ЕСТЬ NULL| ЕСТЬ НЕ NULL| ССЫЛКА Документ.А| МЕЖДУ 1 И 2")),
        joined("({}) {} ({}, {})", inner, one_of("В|НЕ В|В ИЕРАРХИИ"), inner, inner),
        joined("ВЫБОР КОГДА {} ТОГДА {} {} КОНЕЦ", inner, inner, one_of("|ИНАЧЕ 0")),
        joined("ЕСТЬNULL({}, ВЫРАЗИТЬ({} КАК СТРОКА(5)))", inner, inner),
        joined("А В (ВЫБРАТЬ {} ИЗ Т ГДЕ {})", inner, inner),
    )


EXPRESSIONS = st.recursive(one_of('1|2.5|"а"|&П|Т.А|Т . Б|А|NULL|ЛОЖЬ|ЗНАЧЕНИЕ(А.Б.В)'), compound, max_leaves=6)
QUERIES = joined(
    "ВЫБРАТЬ {} {} {} ИЗ {} КАК Т {} СОЕДИНЕНИЕ У ПО {} {} {}",
    one_of("|РАЗЛИЧНЫЕ|ПЕРВЫЕ 1 РАЗРЕШЕННЫЕ"),
    EXPRESSIONS,
    one_of("|КАК Имя|КАК Имя, Т.* ПОМЕСТИТЬ ВТ"),
    st.one_of(one_of("А.Б|&Т|(ВЫБРАТЬ 1)"), joined("А.Б.Остатки(, {})", EXPRESSIONS)),
    one_of("|ЛЕВОЕ|ПОЛНОЕ ВНЕШНЕЕ|ВНУТРЕННЕЕ"),
    EXPRESSIONS,
    st.one_of(st.just(""), joined("{} {}", one_of("ГДЕ|ИМЕЮЩИЕ|СГРУППИРОВАТЬ ПО|ОБЪЕДИНИТЬ ВЫБРАТЬ"), EXPRESSIONS)),
    one_of("|УПОРЯДОЧИТЬ ПО А УБЫВ|ИТОГИ ПО ОБЩИЕ|{ГДЕ А.*}|ДЛЯ ИЗМЕНЕНИЯ|; УНИЧТОЖИТЬ ВТ"),
)


@settings(derandomize=True)
@given(QUERIES)
def test_any_query_prints_back(text):
    assert outcome(text) == "parsed"


@settings(derandomize=True)
@given(st.randoms(use_true_random=True))
def test_a_damaged_query_prints_back_or_has_well_placed_nodes(random):
    words = " ".join(EVERY_FORM).replace("(", " ( ").replace(")", " ) ").replace(",", " , ").split()
    for _ in range(10):
        tokens = random.choice(EVERY_FORM).replace("(", " ( ").replace(")", " ) ").split()
        at = random.randrange(len(tokens))
        tokens[at : at + random.randint(0, 2)] = random.choices([*words, "%", "."], k=random.randint(0, 2))
        assert outcome(" ".join(tokens)) in ("parsed", "broken"), " ".join(tokens)


@pytest.mark.corpus
@pytest.mark.parametrize("name", ["ssl_demo", "ssl_3_1_eng"])
def test_shipped_queries_print_back(corpus, name):
    outcomes = [outcome(text) for text in set(query_texts(corpus(name)))]
    assert set(outcomes) == {"parsed", "broken"}
    assert outcomes.count("parsed") > 0.97 * len(outcomes) > 2000
