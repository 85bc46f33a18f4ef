import pytest

from agent_profile.onec.semantic.restrictions.conditions import ssl_restriction_names
from agent_profile.onec.semantic.restrictions.rights import MAX_READINGS, rights_names
from agent_profile.onec.semantic.symbols import Certainty
from tests.support.checks import workspace
from tests.support.occurrences import spans_of, unknown_names, unmarked, xml_file

SALE = "Document.РеализацияТоваров"
STORE = f"{SALE}.Attribute.Склад"
TEMPLATES = """
<restrictionTemplate><name>ПоПолю(Таблица, Поле)</name><condition>// #Поле, Т.Склад
#Если "#Таблица" &lt;&gt; #ИмяТекущейТаблицы #Тогда
  Ошибка: не та таблица #Таблица
#ИначеЕсли #ИмяТекущегоПраваДоступа = "Чтение" И СтрСодержит("#Поле", "Склад") #Тогда
  Т ИЗ Т #Параметр(3) ГДЕ Т.#Поле В (&amp;Склады)
#Иначе ГДЕ ЛОЖЬ #КонецЕсли</condition></restrictionTemplate>"""


def restricted(condition, name=SALE, fields=""):
    restriction = f"<restrictionByCondition>{fields}<condition>{condition}</condition></restrictionByCondition>"
    return f"<object><name>{name}</name><right><name>Update</name>{restriction}</right></object>"


def role(*parts):
    return f"<Rights>{''.join(parts)}{TEMPLATES}</Rights>"


def names(text):
    return rights_names(xml_file(text), workspace().scope())


@pytest.mark.parametrize(
    ("full_name", "part"),
    [
        (STORE, f"<object><name>{SALE}.Attribute.«Склад»</name></object>"),
        (STORE, restricted("ГДЕ «Склад» = &amp;Склад", fields="<field>«Склад»</field>")),
        (STORE, restricted("Док ГДЕ Док.«Склад» В (ВЫБРАТЬ Склад ИЗ РегистрНакопления.ОстаткиТоваров)")),
        (STORE, restricted("Д ИЗ #ТекущаяТаблица КАК Д СОЕДИНЕНИЕ Справочник.Склады С ПО С.Ссылка = Д.«Склад»")),
        (
            STORE,
            restricted(
                "#Если &amp;А #Тогда А ГДЕ А.«Склад» #ИначеЕсли &amp;Б #Тогда Б ГДЕ Б.«Склад»"
                " #Иначе ГДЕ «Склад» #КонецЕсли"
            ),
        ),
        (STORE, restricted('#ПоПолю("Документ.РеализацияТоваров", "«Склад».Код", "СОЕДИНЕНИЕ Х ПО """" = Т.«Склад»")')),
        (SALE, restricted('#ПоПолю("Документ.«РеализацияТоваров»", "Склад")', "Document.«РеализацияТоваров»")),
        (
            "Enum.ВидыТоваров",
            restricted("#Если &amp;А = Значение(Перечисление.«ВидыТоваров».Услуга) #Тогда ГДЕ ЛОЖЬ #КонецЕсли"),
        ),
    ],
)
def test_every_place_of_a_symbol_in_a_role(full_name, part):
    marked = role(part)
    assert spans_of(unmarked(marked), names(unmarked(marked)), full_name) == marked


def test_a_name_in_a_template_has_a_symbol_for_each_table():
    template = "<restrictionTemplate><name>Общий</name><condition>ГДЕ Склад = 1</condition></restrictionTemplate>"
    text = role(template, restricted("#Общий"), restricted("#Общий", "Document.ПоступлениеТоваров"))
    found = [occurrence for occurrence in names(text) if occurrence.start == text.index("Склад")]
    assert [occurrence.certainty for occurrence in found] == [Certainty.POSSIBLE] * 2
    assert {occurrence.symbol.full_name for occurrence in found} == {
        STORE,
        "Document.ПоступлениеТоваров.Attribute.Склад",
    }


def test_an_argument_that_nothing_explains_is_unknown():
    text = role(restricted('#ПоПолю("Документ.РеализацияТоваров", "Контрагент")'))
    assert "Контрагент" in unknown_names(text, names(text))


def test_branches_past_the_limit_are_not_passed_over():
    branches = "#ИначеЕсли &amp;А #Тогда ГДЕ ЛОЖЬ " * MAX_READINGS
    text = role(restricted(f"#Если &amp;А #Тогда ГДЕ ЛОЖЬ {branches} #Иначе ГДЕ Склад = 1 #КонецЕсли"))
    assert text.index("Склад") in [occurrence.start for occurrence in names(text)]


@pytest.mark.parametrize(
    "marked",
    [
        "РазрешитьЧтение ГДЕ ЗначениеРазрешено(«Склад», Отключено КАК Ложь);"
        " РазрешитьИзменениеЕслиРазрешеноЧтение ГДЕ ДляВсехСтрок(ЗначениеРазрешено(«Склад» КРОМЕ Справочник.Склады))",
        "ПрисоединитьДополнительныеТаблицы ЭтотСписок КАК Т ЛЕВОЕ СОЕДИНЕНИЕ Справочник.Склады КАК С"
        " ПО С.Ссылка = Т.«Склад»;"
        " РазрешитьЧтениеИзменение ГДЕ РольДоступна(Менеджер) ИЛИ ЗначениеРазрешено(Т.«Склад»)",
    ],
)
def test_the_restriction_texts_of_ssl(marked):
    text = unmarked(marked)
    found = ssl_restriction_names(text, "Документ.РеализацияТоваров", workspace().scope())
    assert (spans_of(text, found, STORE), unknown_names(text, found)) == (marked, [])
