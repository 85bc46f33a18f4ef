import pytest

from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.semantic.composition.dynamic_lists import dynamic_lists
from agent_profile.onec.semantic.composition.schema import composition_names
from agent_profile.onec.semantic.symbols import MetadataSymbol, MethodSymbol
from tests.support.checks import workspace
from tests.support.occurrences import local_uses, spans_of, unknown_names, unmarked, xml_file

ARTICLE = "Catalog.Товары.Attribute.Артикул"
XSI = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
GOODS_TYPE = "<valueType><Type>d4p1:CatalogRef.Товары</Type></valueType>"
SCHEMA = f"""<?xml version="1.0" encoding="UTF-8"?>
<DataCompositionSchema {XSI}><!-- <field>Товар.Артикул</field> -->
<dataSet xsi:type="DataSetQuery">
  <field><dataPath>Номенклатура</dataPath><field>Товар</field>
    <useRestriction><field>true</field></useRestriction>
    <inputParameters><item><value>
    <item><choiceParameter>Отбор.«Артикул»</choiceParameter></item></value></item></inputParameters>
  </field>
  <field><dataPath>Артикул</dataPath><field>Артикул</field></field>
  <query>ВЫБРАТЬ О.Товар, О.Товар.«Артикул» КАК Артикул, О.КоличествоОстаток
    ИЗ РегистрНакопления.ОстаткиТоваров.Остатки(&amp;Дата) КАК О ГДЕ &amp;Образец &lt;&gt; О.Товар.«&#1040;ртикул»
    <![CDATA[И 1 < О.Товар.«Артикул»]]></query>
</dataSet>
<dataSet xsi:type="DataSetObject">
  <field><dataPath>Папка.Аналог</dataPath><field>Внешнее</field>{GOODS_TYPE}</field></dataSet>
<dataSetLink><sourceExpression>Номенклатура.«Артикул»</sourceExpression><parameter>Образец</parameter></dataSetLink>
<calculatedField><dataPath>Тот</dataPath><expression>Номенклатура</expression></calculatedField>
<calculatedField><dataPath>Текст</dataPath>
  <expression>Выбор Когда Тот.«Артикул» Есть Null Тогда "Тот.Артикул"
  Иначе Ценообразование.Цена(&amp;Образец.«Артикул»,
  Значение(Перечисление.ВидыТоваров.Услуга)) Конец</expression></calculatedField>
<totalField><dataPath>КоличествоОстаток</dataPath><group>ОбщийИтог</group>
  <expression>Вычислить("Максимум(Вычислить(""Папка.Аналог.«Артикул»""))")</expression></totalField>
<parameter><name>Образец</name>{GOODS_TYPE}</parameter>
<nestedSchema><name>Вложенный</name>
  <schema><dataSet xsi:type="DataSetQuery"><query>ВЫБРАТЬ * ИЗ Справочник.Товары</query></dataSet></schema>
  <settings><field>«Артикул»</field><right xsi:type="Field">ОбъектНастройки.Владелец.Тот.«Артикул»</right></settings>
</nestedSchema>
<settingsVariant><settings>
  <selection><item><field>Артикул</field></item><item><field>номенклатура.[«Артикул»]</field></item></selection>
  <filter><item><left xsi:type="Field">ПараметрыДанных.Образец.«Артикул»</left>
    <right xsi:type="DesignTimeValue">Перечисление.ВидыТоваров.Услуга</right></item>
    <item><left xsi:type="Field">Склад</left></item></filter>
  <dataParameters><item><parameter>Образец</parameter></item></dataParameters>
  <outputParameters><item><parameter>Заголовок</parameter></item></outputParameters>
  <item><objectID>Вложенный</objectID><settings><field>«Артикул»</field></settings></item>
</settings></settingsVariant>
</DataCompositionSchema>"""
TEXT = unmarked(SCHEMA)


def names(text=TEXT):
    return composition_names(xml_file(text, "utf-8-sig"), workspace().scope())


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_attribute_is_found_wherever_a_schema_names_it(line_end):
    assert spans_of(TEXT, names(TEXT.replace("\n", line_end)).occurrences, ARTICLE) == SCHEMA


def test_only_the_column_that_code_supplies_is_unknown():
    assert unknown_names(TEXT, names().occurrences) == ["Внешнее", "Вычислить", "Вычислить"]


@pytest.mark.parametrize(
    ("full_name", "count"),
    [
        ("Catalog.Товары", 3),
        ("Enum.ВидыТоваров.EnumValue.Услуга", 2),
        ("CommonModule.Ценообразование", 1),
        ("AccumulationRegister.ОстаткиТоваров.Dimension.Склад", 1),
        ("AccumulationRegister.ОстаткиТоваров.Resource.Количество", 1),
    ],
)
def test_types_values_modules_and_the_filters_of_virtual_tables(full_name, count):
    assert spans_of(TEXT, names().occurrences, full_name).count("«") == count


def test_a_called_function_is_a_method():
    assert [found.symbol.name for found in names().occurrences if isinstance(found.symbol, MethodSymbol)] == ["Цена"]


def test_settings_read_the_columns_and_parameters_that_the_schema_declares():
    found = names()
    column = next(column for column in found.columns if column.name == "КоличествоОстаток")
    assert TEXT[column.start : column.alias_at] == "О.КоличествоОстаток"
    assert local_uses(TEXT, found.occurrences, column.symbol.declared_at) == [TEXT.rindex("КоличествоОстаток")]
    assert len(local_uses(TEXT, found.occurrences, TEXT.index("Образец</name>"))) == TEXT.count("Образец")


DESIGNER = f"""<Form {XSI}><Attribute name="Список"><Settings xsi:type="DynamicList"><ManualQuery>%s</ManualQuery>
<QueryText>ВЫБРАТЬ Т.«Артикул», Т.Ссылка КАК Товар ИЗ Справочник.Товары КАК Т</QueryText>
<MainTable>Catalog.Товары</MainTable>
<ListSettings><order><field>%s</field></order></ListSettings></Settings></Attribute></Form>"""
EDT = f"""<Form {XSI}><attributes><name>Список</name><extInfo xsi:type="form:DynamicListExtInfo">
<mainTable>Catalog.Товары</mainTable>
<fields><dataPath>«Артикул»</dataPath><field>«Артикул»</field></fields></extInfo></attributes></Form>"""


@pytest.mark.parametrize(
    "marked",
    [DESIGNER % ("true", "Артикул"), DESIGNER % ("true", "Товар.«Артикул»"), DESIGNER % ("false", "«Артикул»"), EDT],
)
def test_a_dynamic_list_takes_its_fields_from_its_query_or_its_table(marked):
    (found,) = dynamic_lists(xml_file(unmarked(marked)), workspace().scope())
    assert (found.attribute, spans_of(unmarked(marked), found.names.occurrences, ARTICLE)) == ("Список", marked)
    last = found.names.in_field_path("Ссылка.Артикул")[-1]
    assert (last.start, last.symbol) == (7, MetadataSymbol(ARTICLE))


@pytest.mark.corpus
def test_shipped_schemas_are_understood(corpus):
    root = corpus("demo_trade") / "src/cf"
    scope = Workspace.open(root).snapshot().scope()
    texts = [path.read_text("utf-8") for path in root.glob("Reports/*/Templates/*/Ext/Template.xml")]
    found = [
        o
        for text in texts
        if "<DataCompositionSchema" in text
        for o in composition_names(xml_file(text), scope).occurrences
    ]
    assert sum(occurrence.symbol is not None for occurrence in found) > 0.95 * len(found) > 400
