import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent_profile.onec.semantic.query.model import read_query
from agent_profile.onec.semantic.query.recording import ColumnPlace
from agent_profile.onec.semantic.symbols import Certainty, Role
from tests.support.checks import workspace
from tests.support.occurrences import spans_of, unknown_names, unmarked

GOODS, ARTICLE = "Catalog.Товары", "Catalog.Товары.Attribute.Артикул"
SECTION = "Document.РеализацияТоваров.TabularSection.Товары"
STOCK = "AccumulationRegister.ОстаткиТоваров"
MARKED = [
    (
        GOODS,
        "ВЫБРАТЬ «Товары».Код, Справочник.«Товары».Код, «товары».* ИЗ Catalog.«Товары»"
        " ДЛЯ ИЗМЕНЕНИЯ Справочник.«Товары»",
    ),
    (GOODS, "ВЫБРАТЬ Товары.Код ИЗ Справочник.«Товары» КАК Товары"),
    (
        GOODS,
        "ВЫБРАТЬ ТИП(Справочник.«Товары»), &А ССЫЛКА Справочник.«Товары», ЗНАЧЕНИЕ(Справочник.«Товары».ПустаяСсылка)",
    ),
    (ARTICLE, "ВЫБРАТЬ ВЫРАЗИТЬ(&А КАК Справочник.Товары).«Артикул», Справочник.Товары.«Артикул»"),
    (ARTICLE, "ВЫБРАТЬ Р.Товары.Товар . «Артикул», Р.Товары.(Товар.«Артикул») ИЗ Документ.РеализацияТоваров КАК Р"),
    (
        ARTICLE,
        "ВЫБРАТЬ Т.«Артикул», Ссылка ПОМЕСТИТЬ ВТ ИЗ Справочник.Товары Т; ВЫБРАТЬ Артикул, Ссылка.«Артикул» ИЗ ВТ",
    ),
    (
        ARTICLE,
        "ВЫБРАТЬ П.«Артикул» ИЗ (ВЫБРАТЬ * ИЗ Справочник.Товары ОБЪЕДИНИТЬ ВЫБРАТЬ * ИЗ Справочник.Товары) КАК П",
    ),
    (ARTICLE, "ВЫБРАТЬ Т.Код ИЗ Справочник.Товары КАК Т {ГДЕ Т.«Артикул».*} УПОРЯДОЧИТЬ ПО «Артикул»"),
    (ARTICLE, "ВЫБРАТЬ 1 ИЗ РегистрНакопления.ОстаткиТоваров.Остатки(, Товар.«Артикул» = 1 {Товар.«Артикул»})"),
    (
        ARTICLE,
        "ВЫБРАТЬ 1 {ХАРАКТЕРИСТИКИ ТИП(Справочник.Склады) ВИДЫХАРАКТЕРИСТИК Справочник.Товары ПОЛЕИМЕНИ «Артикул»}",
    ),
    (
        ARTICLE,
        "ВЫБРАТЬ ПЕРВЫЕ %1 Т.«Артикул», [Поля], Т.Артикул%2 ИЗ Справочник.Товары КАК Т %3 ГДЕ %4 И Т.«Артикул» =",
    ),
    (ARTICLE, "ВЫБРАТЬ Т.Ссылка.«Артикул».#Поле, У.Артикул ИЗ Справочник.Товары КАК Т, #Таблица КАК У"),
    (ARTICLE, "ЛЕВОЕ СОЕДИНЕНИЕ Справочник.Товары КАК Т ПО Т.«Артикул» = Чужой.Артикул"),
    (ARTICLE, "ВЫБРАТЬ Т.Ссылка, %1 ПОМЕСТИТЬ ВТ ИЗ Справочник.Товары КАК Т; ВЫБРАТЬ ВТ.Ссылка.«Артикул» ИЗ ВТ"),
    (SECTION, "ВЫБРАТЬ «Товары».Цена, «Товары».Ссылка.«Товары».Цена ИЗ Документ.РеализацияТоваров.«Товары»"),
    (f"{STOCK}.Resource.Количество", "ВЫБРАТЬ «Количество»Остаток ИЗ РегистрНакопления.ОстаткиТоваров.Остатки"),
    (
        f"{STOCK}.Dimension.Склад",
        "ВЫБРАТЬ О.«Склад» ИЗ РегистрНакопления.ОстаткиТоваров.Обороты(, , День, «Склад» = &Склад) О",
    ),
    ("Catalog.Товары.StandardAttribute.Code", "ВЫБРАТЬ «Код», «Code» ИЗ Справочник.Товары"),
    ("Enum.ВидыТоваров.EnumValue.Услуга", "И Т.Вид = ЗНАЧЕНИЕ(Перечисление.ВидыТоваров.«Услуга»)"),
    (
        "Catalog.Склады.Predefined.Основной",
        unicodedata.normalize("NFD", "ВЫБРАТЬ ЗНАЧЕНИЕ(Справочник.Склады.«Основной»)"),
    ),
    (
        "Constant.КонтролироватьОстатки",
        "ВЫБРАТЬ К.«КонтролироватьОстатки» ИЗ Константы К, Константа.«КонтролироватьОстатки»",
    ),
]


def read(text):
    return read_query(text, workspace().scope())


@pytest.mark.parametrize(("full_name", "marked"), MARKED, ids=[row[1] for row in MARKED])
def test_every_place_of_a_symbol_and_no_other(full_name, marked):
    text = unmarked(marked)
    assert spans_of(text, read(text).occurrences, full_name) == marked


@pytest.mark.parametrize(
    ("full_name", "marked"),
    [
        ("Catalog.Вид7.Attribute.Поле7", "ВЫБРАТЬ Широкий.«Поле7», Любой.«Поле7» ИЗ Справочник.Связанные"),
        ("AccountingRegister.Двойной.Dimension.Валюта", "ВЫБРАТЬ «Валюта»Дт ИЗ РегистрБухгалтерии.Двойной"),
        (
            "AccountingRegister.Двойной.Resource.Штуки",
            "ВЫБРАТЬ «Штуки»КорОборотКт ИЗ РегистрБухгалтерии.Двойной.Обороты",
        ),
        (
            "CalculationRegister.Удержания",
            "ВЫБРАТЬ База«Удержания».Сотрудник ИЗ РегистрРасчета.Начисления.База«Удержания»",
        ),
    ],
)
def test_wide_types_and_the_other_registers(books_scope, full_name, marked):
    text = unmarked(marked)
    assert spans_of(text, read_query(text, books_scope).occurrences, full_name) == marked


def test_fields_of_an_unknown_table_have_no_symbol():
    text = "ВЫБРАТЬ Т.Товар.Артикул, Ч.Код ПОМЕСТИТЬ ВТ ИЗ &Таблица КАК Т, Чужая КАК Ч"
    assert unknown_names(text, read(text).occurrences) == ["Товар", "Артикул", "Код", "Чужая"]


def test_a_composite_type_gives_each_of_its_symbols():
    text = "ВЫБРАТЬ Д.Регистратор.Склад ИЗ РегистрНакопления.ОстаткиТоваров КАК Д"
    assert {(found.symbol.full_name, found.certainty) for found in read(text).at(text.index("Склад"))} == {
        ("Document.ПоступлениеТоваров.Attribute.Склад", Certainty.POSSIBLE),
        ("Document.РеализацияТоваров.Attribute.Склад", Certainty.POSSIBLE),
    }


def test_aliases_and_temporary_tables_lead_to_their_declarations():
    text = "ВЫБРАТЬ 1 КАК А ПОМЕСТИТЬ ВТ; ВЫБРАТЬ ВТ.А ИЗ ВТ; УНИЧТОЖИТЬ ВТ;"
    text += "ВЫБРАТЬ Т.Код ПОМЕСТИТЬ ВТ ИЗ Справочник.Товары Т"
    model = read(text)
    declared = [
        (text[o.start : o.end], o.symbol.declared_at) for o in model.occurrences if hasattr(o.symbol, "declared_at")
    ]
    column, table, alias = ("А", 14), ("ВТ", text.index("ВТ")), ("Т", len(text) - 1)
    assert declared == [column, table, table, column, table, table, alias, ("ВТ", text.rindex("ВТ")), alias]
    assert [o.start for o in model.occurrences if o.role is Role.DECLARATION] == [
        14,
        table[1],
        text.rindex("ВТ"),
        alias[1],
    ]


def test_an_implicit_column_tells_where_its_alias_goes_and_who_reads_it():
    text = (
        "ВЫБРАТЬ Т.Артикул, Т.Код КАК К, 1 ПОМЕСТИТЬ ВТ ИЗ Справочник.Товары КАК Т ИНДЕКСИРОВАТЬ ПО Артикул;"
        "ВЫБРАТЬ ВТ.Артикул ИЗ ВТ ОБЪЕДИНИТЬ ВЫБРАТЬ Код ИЗ Справочник.Склады УПОРЯДОЧИТЬ ПО Артикул ИТОГИ ПО Артикул"
    )
    model = read(text)
    assert [(column.name, column.implicit, column.place) for column in model.columns] == [
        ("Артикул", True, ColumnPlace.TEMPORARY_TABLE),
        ("К", False, ColumnPlace.TEMPORARY_TABLE),
        ("", False, ColumnPlace.TEMPORARY_TABLE),
        ("Артикул", True, ColumnPlace.RESULT),
        ("Код", True, ColumnPlace.UNION_PART),
    ]
    first, second, _, outer, _ = model.columns
    assert (first.alias_at, second.alias_at) == (text.index(","), None)
    assert [text[: found.start].split()[-1] for found in model.readers(first)] == ["ПО", "ВТ."]
    assert [text[: found.start].split()[-2] for found in model.readers(outer)] == ["УПОРЯДОЧИТЬ", "ИТОГИ"]


def test_the_type_at_an_offset():
    text = "ВЫБРАТЬ Р.Склад, ГОД(Р.Дата) + 1, &П ИЗ Документ.РеализацияТоваров КАК Р"
    types = [read(text).type_at(text.index(word)) for word in ("Склад", "ГОД", "Дата", "+", "&П")]
    assert [[entry.stem for entry in found.entries] for found in types] == [
        ["CatalogRef"],
        ["Number"],
        ["Date"],
        ["Number"],
        [],
    ]
    assert read(text).type_at(text.index("ИЗ")) is None


@settings(derandomize=True)
@given(st.randoms(use_true_random=True))
def test_occurrences_in_a_damaged_query_are_names(random):
    texts = [unmarked(marked).replace("(", " ( ").replace(")", " ) ").split() for _, marked in MARKED]
    for _ in range(10):
        tokens = list(random.choice(texts))
        at = random.randrange(len(tokens))
        tokens[at : at + random.randint(0, 3)] = random.choices(random.choice(texts), k=random.randint(0, 3))
        text = " ".join(tokens)
        for found in read(text).occurrences:
            assert text[found.start : found.end].lstrip("#").replace(".", "").replace(" ", "").isidentifier(), text
