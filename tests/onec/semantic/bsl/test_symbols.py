import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.semantic.bsl.model import ModuleModel
from agent_profile.onec.semantic.symbols import Certainty, Role
from tests.support.bsl_texts import modules, statements, token_soup
from tests.support.checks import DEMO, in_method, workspace
from tests.support.models import assert_names_are_recorded, meanings, model_at, shown

SALE = "Document.РеализацияТоваров"
FORM = f"{SALE}.Form.ФормаДокумента"
PRICE = f"{SALE}.TabularSection.Товары.Attribute.Цена"
ARTICLE = "Catalog.Товары.Attribute.Артикул"
STORE = "AccumulationRegister.ОстаткиТоваров.Dimension.Склад"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("А = ¦Параметр;", "local Параметр"),
        ("¦Ценообразование.ЦенаТовара(1);", "CommonModule.Ценообразование"),
        ("Ценообразование.¦ценатовара(1);", "Ценообразование.ЦенаТовара()"),
        ("¦Пример(1);", "ТорговляСобытия.Пример()"),
        ("А = ¦StrLen(1);", "platform .СтрДлина"),
        ("А = Catalogs.¦Товары;", "Catalog.Товары"),
        ("Т = Справочники.Товары.НайтиПоКоду(1); А = Т.¦Артикул;", ARTICLE),
        ("А = Справочники.Товары.ПустаяСсылка().¦Код;", "Catalog.Товары.StandardAttribute.Code"),
        ("А = Справочники.Склады.¦Основной;", "Catalog.Склады.Predefined.Основной"),
        ("А = Перечисления.ВидыТоваров.¦Услуга;", "Enum.ВидыТоваров.EnumValue.Услуга"),
        ("А = Метаданные.Справочники.Товары.Реквизиты.¦Артикул;", ARTICLE),
        ('А = Метаданные.Справочники.Товары.Реквизиты.Найти("¦Артикул");', ARTICLE),
        ('А = Метаданные.НайтиПоПолномуИмени("Справочник.Товары.Реквизит.¦Артикул");', ARTICLE),
        ("РегистрыНакопления.ОстаткиТоваров.СоздатьНаборЗаписей().Добавить().¦Склад = 1;", STORE),
        ('А = Тип("СправочникСсылка.¦Товары");', "Catalog.Товары"),
        ('А = Новый ОписаниеТипов("СправочникСсылка.Товары, ДокументСсылка.¦РеализацияТоваров");', SALE),
        ('А = ПредопределенноеЗначение("Справочник.Склады.¦Основной");', "Catalog.Склады.Predefined.Основной"),
        ('И1 = "¦Артикул"; А = Справочники.Товары.НайтиПоРеквизиту(И1, 1);', ARTICLE),
        ('А = Справочники.Товары.СоздатьЭлемент()["¦Артикул"];', ARTICLE),
        (
            'Б = Новый БлокировкаДанных; Б.Добавить("РегистрНакопления.ОстаткиТоваров")'
            '.УстановитьЗначение("¦Склад", 1);',
            STORE,
        ),
        ('ФоновыеЗадания.Выполнить("Ценообразование.¦УстановитьЦену");', "Ценообразование.УстановитьЦену()"),
        ('Общий.ОбщийМодуль("Ценообразование").¦УстановитьЦену(1, 2, 3);', "Ценообразование.УстановитьЦену()"),
        ('А = Общий.ЗначениеРеквизитаОбъекта(Справочники.Товары.ПустаяСсылка(), "¦Артикул");', ARTICLE),
        ('З = Новый Запрос("ВЫБРАТЬ\n\t|\tТ.¦Артикул ИЗ Справочник.Товары КАК Т"); З.Выполнить();', ARTICLE),
        ('А = "ВЫБРАТЬ ""а"" КАК А, Т.¦Артикул ИЗ Справочник.Товары КАК Т ГДЕ " + Параметр;', ARTICLE),
        ('А = Параметр + " И Т.Склад = ЗНАЧЕНИЕ(Справочник.¦Склады.Основной)";', "Catalog.Склады"),
        ("// см. Ценообразование.¦ЦенаТовара", "Ценообразование.ЦенаТовара()"),
        ("// See Ценообразование.ЦенаТовара.¦Дата", "local Дата"),
        ("// СправочникСсылка.¦Товары", "Catalog.Товары"),
        ("#Если Линукс Тогда\nА = Справочники.¦Товары;\n#КонецЕсли", "Catalog.Товары"),
        ("#Удаление\nА = Справочники.¦Товары;\n#КонецУдаления", "Catalog.Товары"),
        ("Пока Истина Цикл Б = ¦А; А = 1; КонецЦикла;", "local А"),
        ("А = Параметр.¦Артикул;", None),
        ('А = Параметр["¦Артикул"];', None),
        ("А = = ¦Справочники;", None),
    ],
)
def test_a_name_in_a_common_module(code, expected):
    assert meanings(in_method(code)) == [expected]


@pytest.mark.parametrize(
    ("place", "code", "expected"),
    [
        ("object", "¦Контрагент = Контрагент;", f"{SALE}.Attribute.Контрагент"),
        ("object", "Контрагент = ¦Контрагент;", f"{SALE}.Attribute.Контрагент"),
        ("object", "Для Каждого С Из Товары Цикл С.¦Цена = 1; КонецЦикла;", PRICE),
        ("object", 'Товары.Свернуть("Товар", "Количество, ¦Цена");', PRICE),
        ("object", "А = Товары.Выгрузить()[0].¦Цена;", PRICE),
        ("object", "Движения.¦Продажи.Записывать = Истина;", "AccumulationRegister.Продажи"),
        ("form", "А = ¦Объект;", f"{FORM}.Attribute.Объект"),
        ("form", "А = Объект.Товары[0].¦Цена;", PRICE),
        ("form", "А = Элементы.Товары.ТекущиеДанные.¦Цена;", PRICE),
        ("form", "Элементы.¦ГруппаНомерДата.Видимость = Ложь;", f"{FORM}.Item.ГруппаНомерДата"),
        ("form", "А = Команды.¦ЗаполнитьЦены;", f"{FORM}.Command.ЗаполнитьЦены"),
        ("form", 'А = РеквизитФормыВЗначение("¦Объект");', f"{FORM}.Attribute.Объект"),
        ("form", 'ОткрытьФорму("Документ.РеализацияТоваров.Форма.¦ФормаДокумента");', FORM),
        ("form", 'А = Новый ОписаниеОповещения("¦Пример", ЭтотОбъект);', "Ext.Пример()"),
        ("form", 'ПодключитьОбработчикОжидания("¦Пример", 1);', "Ext.Пример()"),
    ],
)
def test_a_name_that_the_module_gets_from_its_object(place, code, expected):
    assert meanings(in_method(code), place) == [expected]


def test_a_parameter_hides_a_common_module():
    code = "Процедура Тень(Ценообразование)\nЦенообразование.¦ЦенаТовара(1);\nКонецПроцедуры"
    assert meanings(code) == [None]
    model, _ = model_at(code)
    assert [found.role for found in model.unknown_named("ЦЕНАТОВАРА")] == [Role.CALL]


def test_an_interceptor_names_the_method_of_the_base():
    model, offset = model_at('&Вместо("¦ЦенаТовара")\nФункция Скд_Цена(Товар, Дата)\nКонецФункции', "extension")
    assert model.symbol_at(offset).module == DEMO / "src/cf/CommonModules/Ценообразование/Ext/Module.bsl"


def test_variables_of_one_name_in_two_methods_and_in_the_module_are_apart():
    code = """
        Перем Итог;
        // Параметры:
        //  Итог - Число
        Процедура А(Итог) Итог = Итог + 1; КонецПроцедуры
        Процедура Б() ¦Итог = 2; В = итог; КонецПроцедуры
    """
    model, offset = model_at(code, "object")
    own = model.occurrences_of(model.symbol_at(offset))
    parameter = model.occurrences_of(model.symbol_at(model.text.index("Итог)")))
    assert [found.role for found in own] == [Role.DECLARATION, Role.WRITE, Role.READ]
    assert [found.role for found in parameter] == [Role.MENTION, Role.DECLARATION, Role.WRITE, Role.READ]
    assert model.declaration_of(own[0].symbol).start == model.text.index("Итог;")


def test_the_key_of_a_filter_is_also_a_column():
    code = in_method('О = Новый Структура("Товар, ¦Цена"); А = Товары.НайтиСтроки(О);')
    assert sorted(meanings(code, "object")) == [PRICE, "key Цена"]


@pytest.mark.parametrize(
    "code",
    [
        'С = Новый Структура("А, Цена"); Б = С.¦Цена;',
        'Т = Новый ДеревоЗначений; Т.Колонки.Добавить("Цена"); Т.Строки.Добавить().Строки[0].¦Цена = 1;',
        'З = Новый Запрос("ВЫБРАТЬ 1 КАК А, 2 КАК Цена"); В = З.Выполнить().Выбрать(); Б = В.¦Цена;',
        'З = Новый Запрос("ВЫБРАТЬ 1 КАК А;\n|ВЫБРАТЬ 2 КАК Цена");'
        'Б = З.ВыполнитьПакет()[1].Выгрузить().Итог("¦Цена");',
    ],
)
def test_a_key_or_a_column_leads_to_where_the_text_brings_it_in(code):
    model, offset = model_at(in_method(code))
    assert model.declaration_of(model.symbol_at(offset)).start == model.text.index("Цена")


def test_a_member_of_either_of_two_types_is_only_possible():
    code = "Д = ?(Параметр, Документы.РеализацияТоваров.ПустаяСсылка(), Документы.ПоступлениеТоваров.ПустаяСсылка());"
    model, offset = model_at(in_method(f"{code} А = Д.¦Склад;"))
    assert [(shown(found.symbol), found.certainty) for found in model.occurrences_at(offset)] == [
        (f"{SALE}.Attribute.Склад", Certainty.POSSIBLE),
        ("Document.ПоступлениеТоваров.Attribute.Склад", Certainty.POSSIBLE),
    ]


def test_a_table_whose_name_code_continues_is_only_possible():
    model, offset = model_at(in_method('А = "ВЫБРАТЬ 1 ИЗ Справочник.¦Товары" + Параметр;'))
    assert [found.certainty for found in model.occurrences_at(offset)] == [Certainty.POSSIBLE]


def test_the_checked_attributes_of_an_object_are_its_own():
    code = 'Процедура ОбработкаПроверкиЗаполнения(О, Имена) А = Имена.Найти("Товары.¦Цена"); КонецПроцедуры'
    assert meanings(code, "object") == [PRICE]


def test_a_focus_leaves_out_the_other_bodies_and_keeps_the_types_that_come_from_them():
    text = "Функция Т()\nВозврат Справочники.Товары.ПустаяСсылка();\nКонецФункции\n" + in_method("А = Т().Артикул;")
    path = DEMO / "src/cf/CommonModules/ТорговляСобытия/Ext/Module.bsl"
    model = ModuleModel(workspace(), path, text, focus=lambda method: "Артикул" in method)
    assert (model.symbol_at(text.index("Товары")), shown(model.symbol_at(text.index("Артикул")))) == (None, ARTICLE)


@pytest.mark.parametrize("path", sorted(DEMO.rglob("*.bsl")), ids=lambda path: "-".join(path.parts[-4:]))
def test_every_name_of_the_demo_is_recorded_as_it_is_spelled(path):
    assert_names_are_recorded(ModuleModel(workspace(), path))


@given(statements.map(in_method) | modules, st.sampled_from(["server", "form", "object", "loose"]))
def test_every_name_of_any_program_is_recorded(code, place):
    assert_names_are_recorded(model_at(code, place)[0])


@given(token_soup, st.sampled_from(["server", "form", "extension"]))
def test_any_text_has_a_model(text, place):
    model, _ = model_at(text, place)
    assert all(0 <= found.start < found.end <= len(model.text) for found in model.occurrences)


@pytest.mark.corpus
@pytest.mark.parametrize("name", ["ssl_demo", "ssl_3_1_eng", "demo_trade"])
def test_every_name_of_real_modules_is_recorded(corpus, name):
    root = corpus(name)
    snapshot = Workspace.open(root).snapshot()
    for path in sorted(root.rglob("*.bsl")):
        assert_names_are_recorded(ModuleModel(snapshot, path))
