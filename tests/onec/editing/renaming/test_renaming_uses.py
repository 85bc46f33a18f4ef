"""In each text ``§`` is a place that must get the new name, and the old name spelled out must stay."""

import textwrap

import pytest

from agent_profile.host.text import text_of
from agent_profile.onec.editing.renaming.spelling import Word
from tests.support.checks import DEMO
from tests.support.renames import Renamed

CODE = "Справочник.Товары.Артикул"
BUYER = "Документ.РеализацияТоваров.Контрагент"
PRICE = "Документ.РеализацияТоваров.Товары.Цена"
FORM = "Документ.РеализацияТоваров.Форма.ФормаДокумента"
LIST = "src/cf/Catalogs/Товары/Forms/ФормаСписка/Ext/Form.xml"
RIGHTS = "src/cf/Roles/Менеджер/Ext/Rights.xml"


def in_method(body):
    return f"Процедура Проба(Что) Экспорт\n{textwrap.dedent(body)}\nКонецПроцедуры\n"


def query(text):
    return f'Запрос = Новый Запрос("{text}"); Выборка = Запрос.Выполнить().Выбрать();'


FOLLOWED = {
    "member": (
        CODE,
        "server",
        'А = Справочники.Товары.НайтиПоКоду(1).§; Б = Справочники.Товары.НайтиПоРеквизиту("§", 1);',
    ),
    "library": (CODE, "server", 'ЗначениеРеквизитаОбъекта(Справочники.Товары.ПустаяСсылка(), "§");'),
    "module by name": ("ОбщийМодуль.УчетТоваров", "server", 'А = ОбщийМодуль("§");'),
    "its method": ("УчетТоваров.ОстатокТовара", "server", 'А = ОбщийМодуль("УчетТоваров"); А.§(1);'),
    "type test": (
        BUYER,
        "server",
        'Если ТипЗнч(Что) = Тип("ДокументСсылка.РеализацияТоваров") Тогда А = Что.§; КонецЕсли;',
    ),
    "namesake": (BUYER, "object", "Движения.Продажи.Добавить().Контрагент = §;"),
    "alias": (CODE, "server", query("ВЫБРАТЬ Т.§ КАК Артикул ИЗ Справочник.Товары КАК Т") + "А = Выборка.Артикул;"),
    "pieces": (CODE, "server", query('ВЫБРАТЬ 1 ИЗ Справочник.Товары КАК Т" + " ГДЕ Т.§ = 1')),
    "suffix": (
        "РегистрНакопления.Продажи.Сумма",
        "server",
        query("ВЫБРАТЬ П.§Оборот КАК С ИЗ РегистрНакопления.Продажи.Обороты КАК П"),
    ),
    "message": (
        BUYER,
        "object",
        'Сообщение = Новый СообщениеПользователю; Сообщение.Поле = "§"; Сообщение.Текст = "Контрагент";',
    ),
    "translated": (BUYER, "object", "Сообщение = Новый СообщениеПользователю; Сообщение.Поле = НСтр(\"ru = '§'\");"),
    "form path": (BUYER, "form", 'Что.СообщитьПользователю("Контрагент пуст", , "Объект.§"); А = Элементы.Контрагент;'),
    "cell": (PRICE, "form", 'Путь = "Объект.Товары[" + Что + "].§"; Другой = "Объект.Товары[0].§";'),
    "unchecked": (PRICE, "object", 'НепроверяемыеРеквизиты = Что; НепроверяемыеРеквизиты.Добавить("Товары.§");'),
    "filter key": (PRICE, "object", 'Отбор = Новый Структура("§", 1); Отбор.§ = 2; А = Товары.НайтиСтроки(Отбор);'),
    "full names": (
        "Справочник.Склады",
        "server",
        'А = "Справочник.§"; Б = Тип("СправочникСсылка.§"); В = "e1cib/list/Справочник.§";',
    ),
    "form name": (
        FORM,
        "server",
        'А = "Документ.РеализацияТоваров.Форма.§"; Б = "Документ.Иной.Форма.ФормаДокумента";',
    ),
    "predefined": ("Справочник.Склады.Основной", "server", 'А = ПредопределенноеЗначение("Справочник.Склады.§");'),
    "job": ("УчетТоваров.ОстатокТовара", "server", 'Что.Запустить("УчетТоваров.§"); // см. УчетТоваров.§'),
    "module in a job": (
        "ОбщийМодуль.УчетТоваров",
        "server",
        'Что.Запустить("§.ОстатокТовара"); А = "УчетТоваров.Склад";',
    ),
    "module on the main server": ("ОбщийМодуль.УчетТоваров", "server", "ОсновнойСервер.§.ОстатокТовара(1);"),
    "method on the main server": ("УчетТоваров.ОстатокТовара", "server", "ОсновнойСервер.УчетТоваров.§(1);"),
    "nested calls": ("УчетТоваров.ОстатокТовара", "server", "А = УчетТоваров.§(УчетТоваров.§(1));"),
    "hidden module": ("УчетТоваров.ОстатокТовара", "server", "Перем УчетТоваров; А = УчетТоваров.ОстатокТовара(1);"),
    "subsystem": (
        "Подсистема.Торговля.Склад",
        "server",
        'А = Что.Есть("Торговля.§"); Б = Метаданные.Подсистемы.Торговля.Подсистемы.§;',
    ),
    "item": (f"{FORM}.Элемент.Склад", "form", "Элементы.§.Видимость = Объект.Склад.Пустая();"),
}


@pytest.mark.parametrize(("name", "place", "body"), FOLLOWED.values(), ids=FOLLOWED)
def test_a_use_follows_and_a_namesake_stays(name, place, body):
    code = in_method(body)
    renamed = Renamed(name, "Иначе2", {place: code.replace("§", name.rpartition(".")[2])})
    assert renamed.text(place) == code.replace("§", "Иначе2")
    assert renamed.is_reversible()


def test_a_parameter_follows_in_its_doc_comment_and_in_references_to_it():
    code = "// Параметры:\n//  § - Число - что\nПроцедура А(§) Экспорт Б = § + 1; КонецПроцедуры\n"
    code += "Процедура В(Вход) КонецПроцедуры"
    other = "// Параметры:\n//  Г - см. ТорговляСобытия.А.§\nПроцедура Д(Г) КонецПроцедуры"
    files = {"server": code.replace("§", "Вход"), "both": other.replace("§", "Вход")}
    renamed = Renamed("ОбщийМодуль.ТорговляСобытия.А.Вход", "Довод", files)
    assert (renamed.text("server"), renamed.text("both")) == (code.replace("§", "Довод"), other.replace("§", "Довод"))


def test_a_test_is_named_in_its_registration():
    code = 'Процедура Сценарии(Т) Экспорт Т.ДобавитьТест("§", "Сумма"); КонецПроцедуры\n'
    code += "Процедура §() Экспорт КонецПроцедуры"
    renamed = Renamed("ТорговляСобытия.Сумма", "Итог", {"server": code.replace("§", "Сумма")})
    assert renamed.text("server") == code.replace("§", "Итог")


def test_the_restriction_that_a_manager_gives_to_ssl_follows():
    code = """
        Процедура ПриЗаполненииОграниченияДоступа(Ограничение) Экспорт
            Ограничение.Текст = "РазрешитьЧтениеИзменение
            |ГДЕ ЗначениеРазрешено(§)";
        КонецПроцедуры"""
    renamed = Renamed("Справочник.Контрагенты.ИНН", "Номер", {"manager": code.replace("§", "ИНН")})
    assert "ЗначениеРазрешено(Номер)" in renamed.text("manager")


COLUMNS = {
    "result": ("ВЫБРАТЬ Т.§ ИЗ Справочник.Товары КАК Т УПОРЯДОЧИТЬ ПО Артикул", "ВЫБРАТЬ Т.Шифр  КАК Артикул ИЗ"),
    "subquery": ("ВЫБРАТЬ В1.Артикул ИЗ (ВЫБРАТЬ § ИЗ Справочник.Товары) КАК В1", "(ВЫБРАТЬ Шифр  КАК Артикул ИЗ"),
    "nobody reads it": ("ВЫБРАТЬ 1 ГДЕ 1 В (ВЫБРАТЬ § ИЗ Справочник.Товары)", "(ВЫБРАТЬ Шифр ИЗ"),
    "union": ("ВЫБРАТЬ 1 КАК А ОБЪЕДИНИТЬ ВЫБРАТЬ § ИЗ Справочник.Товары", "ВЫБРАТЬ Шифр ИЗ"),
    "own alias": ("ВЫБРАТЬ § КАК Шифр ИЗ Справочник.Товары", "ВЫБРАТЬ Шифр КАК Шифр ИЗ"),
    "spaced alias": ("ВЫБРАТЬ Т.§  КАК Артикул ИЗ Справочник.Товары КАК Т", "Т.Шифр   КАК Артикул ИЗ"),
    "aligned alias": ("ВЫБРАТЬ Т.§    КАК Шифр ИЗ Справочник.Товары КАК Т", "Т.Шифр   КАК Шифр ИЗ"),
    "function": ("ВЫБРАТЬ МАКСИМУМ(§)  КАК Артикул ИЗ Справочник.Товары", "МАКСИМУМ(Шифр)  КАК Артикул"),
}


@pytest.mark.parametrize(("text", "expected"), COLUMNS.values(), ids=COLUMNS)
def test_a_column_keeps_its_name(text, expected):
    renamed = Renamed(CODE, "Шифр", {"server": in_method(query(text.replace("§", "Артикул")))})
    assert expected in renamed.text("server")
    assert renamed.is_reversible()


def _list_selecting(field):
    form = text_of((DEMO / LIST).read_bytes())
    return {LIST: form.replace("СправочникТовары.Артикул КАК Артикул", field)}


def test_a_dynamic_list_keeps_its_field():
    renamed = Renamed(CODE, "Шифр", _list_selecting("СправочникТовары.Артикул"))
    assert "СправочникТовары.Шифр  КАК Артикул" in renamed.text(LIST)
    assert "<DataPath>Список.Артикул<" in renamed.text(LIST)
    assert renamed.is_reversible()


def test_the_field_of_a_list_that_a_star_gives_follows():
    renamed = Renamed(CODE, "Шифр", _list_selecting("СправочникТовары.*"))
    assert "<DataPath>Список.Шифр<" in renamed.text(LIST)


def test_a_condition_of_a_right_follows_with_the_readers_of_its_column():
    condition = "Т ГДЕ Т.§ В (ВЫБРАТЬ П.§ ИЗ (ВЫБРАТЬ Д.§ ИЗ Справочник.Товары КАК Д) КАК П)"
    entry = (
        "<object><name>Catalog.Товары</name><right><name>Read</name><value>true</value>"
        f"<restrictionByCondition><condition>{condition}</condition></restrictionByCondition></right></object></Rights>"
    )
    rights = text_of((DEMO / RIGHTS).read_bytes()).replace("</Rights>", entry)
    renamed = Renamed(CODE, "Шифр", {RIGHTS: rights.replace("§", "Артикул")})
    assert renamed.text(RIGHTS) == rights.replace("§", "Шифр")


DOUBTED = {
    "receiver": (CODE, "А = Что.Артикул;", "receiver"),
    "string": (CODE, 'Что.Прочитать("Код, Артикул");', "string"),
    "table": (CODE, query("ВЫБРАТЬ Т.Артикул КАК А ИЗ &Таблица КАК Т"), "query"),
    "star": (CODE, query("ВЫБРАТЬ * ИЗ Справочник.Товары"), "star"),
    "union": (
        BUYER,
        query("ВЫБРАТЬ О.Регистратор.Контрагент КАК К ИЗ РегистрНакопления.ОстаткиТоваров КАК О"),
        "shared",
    ),
    "copy": (
        BUYER,
        "ЗаполнитьЗначенияСвойств(Документы.ПоступлениеТоваров.СоздатьДокумент(), "
        "Документы.РеализацияТоваров.ПустаяСсылка());",
        "copied",
    ),
    "blind copy": (
        BUYER,
        "ЗаполнитьЗначенияСвойств(Документы.РеализацияТоваров.СоздатьДокумент(), Что);",
        "maybe_copied",
    ),
    "filter of two tables": (
        PRICE,
        'Т = Новый ТаблицаЗначений; Т.Колонки.Добавить("Цена"); О = Новый Структура("Цена", 1); Т.НайтиСтроки(О); '
        "Документы.РеализацияТоваров.СоздатьДокумент().Товары.НайтиСтроки(О);",
        "shared",
    ),
    "piece": (CODE, 'Что = Что + " ГДЕ Артикул ЕСТЬ NULL";', "string"),
    "copy of a collection": ("Справочник.Склады", "А = Что.Справочники.Склады;", "receiver"),
    "call": ("УчетТоваров.ОстатокТовара", "Что.ОстатокТовара(1);", "receiver"),
    "executed": ("ТорговляСобытия.Проба.Что", 'Выполнить("А = Что + 1");', "executed"),
    "computed text": ("ТорговляСобытия.Проба.Что", "Выполнить(ТекущаяДата());", "executed"),
    "new name in a text": ("ТорговляСобытия.Проба.Что", 'А = Вычислить("Иначе2");', "executed"),
    "other text": ("ТорговляСобытия.Проба.Что", 'А = Вычислить("1 + 2");', None),
    "record sets": ("РегистрНакопления.Продажи", "Наборы = Что.Движения; Наборы.Продажи.Записать();", "receiver"),
    "prose": (CODE, 'Сообщить("Не указан Артикул товара"); // Артикул', None),
    "other type": (CODE, "А = Справочники.Склады.ПустаяСсылка().Артикул;", None),
    "other copy": (
        BUYER,
        'ЗаполнитьЗначенияСвойств(Документы.РеализацияТоваров.СоздатьДокумент(), Что, "Склад");',
        None,
    ),
    "property for a method": ("УчетТоваров.ОстатокТовара", "А = Что.ОстатокТовара;", None),
}


@pytest.mark.parametrize(("name", "body", "reason"), DOUBTED.values(), ids=DOUBTED)
def test_what_cannot_be_decided_is_listed_and_left(name, body, reason):
    renamed = Renamed(name, "Иначе2", {"server": in_method(body)})
    assert renamed.text("server").split("\n")[1] == body
    assert renamed.doubts("server") == ([(2, reason)] if reason else [])


def test_a_place_near_the_owner_is_listed_first():
    files = {"both": in_method("А = Что.Артикул;"), "server": in_method("А = Что.Артикул; Б = Справочники.Товары;")}
    renamed = Renamed(CODE, "Шифр", files)
    order = [doubt.path for doubt in renamed.plan.doubts]
    assert order.index(renamed.path("server")) < order.index(renamed.path("both"))


@pytest.mark.parametrize(
    ("types", "changes"),
    [
        ("СправочникСсылка.Товары", True),
        ("СправочникСсылка.Товары, СправочникСсылка.Склады", True),
        ("СправочникСсылка.Товары, Структура", False),
    ],
)
def test_a_doc_comment_is_trusted_unless_another_type_may_have_the_name(types, changes):
    renamed = Renamed(
        CODE, "Шифр", {"server": f"// Параметры:\n//  Что - {types} - что\n" + in_method("А = Что.Артикул;")}
    )
    assert ("Что.Шифр" in renamed.text("server")) == changes
    assert ("trusted" in renamed.notes) == changes
    assert renamed.doubts("server") == ([] if changes else [(4, "shared")])


def test_an_extension_follows_with_its_interceptors_and_copies():
    assert '&Вместо("Цена")' in Renamed("Ценообразование.ЦенаПродажи", "Цена").text("extension")
    copy = "src/cfe/Скидки/Catalogs/Контрагенты/Ext/ObjectModule.bsl"
    assert "ЗначениеЗаполнено(Номер)" in Renamed("Справочник.Контрагенты.ИНН", "Номер").text(copy)
    renamed = Renamed("Справочник.Контрагенты.МодульОбъекта.ОбработкаПроверкиЗаполнения.Отказ", "Стоп")
    assert (renamed.text(copy).count("Стоп"), renamed.text(copy).count("Отказ")) == (3, 0)
    moved = Renamed("Справочник.Контрагенты", "Партнеры")
    assert moved.data(copy) is None
    assert moved.data(copy.replace("Контрагенты", "Партнеры")) == (DEMO / copy).read_bytes()


def test_a_controlled_copy_changes_as_its_original_though_it_has_no_doc_comment():
    base = "src/cf/CommonModules/Ценообразование/Ext/Module.bsl"
    body = "(Товар) Экспорт\n\tВозврат Товар.Артикул;\nКонецФункции"
    files = {
        base: f"// Параметры:\n//  Товар - СправочникСсылка.Товары - товар\nФункция Код{body}",
        "extension": f'&ИзменениеИКонтроль("Код")\nФункция Скд_Код{body}',
    }
    renamed = Renamed(CODE, "Шифр", files)
    assert "Товар.Шифр" in renamed.text(base)
    assert "Товар.Шифр" in renamed.text("extension")
    assert renamed.doubts("extension") == []


@pytest.mark.parametrize(
    ("name", "new_name", "note"),
    [
        (CODE, "Шифр", "synonym"),
        ("Справочник.Контрагенты.ПередЗаписью", "Проверить", "event"),
        ("Документ.РеализацияТоваров.ОтразитьПродажи", "ПриЗаписи", "becomes_event"),
        ("HTTPСервис.ОбменССайтом", "Сайт", "outside"),
        ("Справочник.Контрагенты.Печать", "Вывод", "library"),
    ],
)
def test_what_a_person_should_know_is_said(name, new_name, note):
    assert note in Renamed(name, new_name, {"manager": "Процедура Печать() Экспорт КонецПроцедуры"}).notes


OTHER = "Документы.ПоступлениеТоваров.ПустаяСсылка()"


@pytest.mark.parametrize(
    ("name", "place", "body", "reason"),
    [
        (BUYER, "server", 'С = Новый Структура("Д", ""); Что.Заполнить(С); А = С.Д.§;', "receiver"),
        (BUYER, "server", "Д = Новый Массив; Что.Подменить(Д); А = Д.§;", "receiver"),
        (BUYER, "server", "М = Новый Массив; М.Добавить(1); Что.Дополнить(М); А = М[1].§;", "receiver"),
        (BUYER, "server", f"Д = {OTHER}; Что.Подменить(Д, Документы.РеализацияТоваров); А = Д.§;", "declared"),
        (BUYER, "server", 'С = Новый Структура("§"); ЗаполнитьЗначенияСвойств(С, Что);', "key"),
        (f"{FORM}.Элемент.Склад", "form", "А = Что.ПодчиненныеЭлементы.§;", "receiver"),
    ],
)
def test_a_place_whose_type_is_a_guess_is_not_passed_over(name, place, body, reason):
    code = in_method(body).replace("§", name.rpartition(".")[2])
    renamed = Renamed(name, "Иначе2", {place: code})
    assert (renamed.text(place), renamed.doubts(place)) == (code, [(2, reason)])


def test_a_tested_property_follows():
    code = in_method('Если ТипЗнч(Что.О) = Тип("ДокументСсылка.РеализацияТоваров") Тогда А = Что.О.§; КонецЕсли;')
    renamed = Renamed(BUYER, "Клиент", {"server": code.replace("§", "Контрагент")})
    assert renamed.text("server") == code.replace("§", "Клиент")


@pytest.mark.parametrize("ending", ["ПериодДействия", "ФактическийПериодДействия", "Разрез", "BasePeriod", "ОборотДт"])
def test_a_field_is_sought_with_each_ending_that_a_virtual_table_gives_it(ending):
    assert Word("Часы", has_derivatives=True).spans(f"Т.Часы{ending}, Т.Часы{ending}ы") == [(2, 6)]


def test_a_column_named_as_a_keyword_gets_no_alias_and_is_listed():
    descriptor = "src/cf/Catalogs/Товары.xml"
    files = {
        descriptor: (DEMO / descriptor).read_bytes().replace("Описание".encode(), "Выбор".encode()),
        "server": in_method(query("ВЫБРАТЬ Т.Выбор ИЗ Справочник.Товары КАК Т")),
    }
    renamed = Renamed("Справочник.Товары.Выбор", "Шифр", files)
    assert "Т.Шифр ИЗ" in renamed.text("server")
    assert renamed.doubts("server") == [(2, "column")]


def test_the_word_for_a_default_form_is_not_the_name_of_a_form():
    code = 'А = "Справочник.Товары.ФормаСписка"; Б = "Справочник.Товары.Форма.§";'
    renamed = Renamed(
        "Справочник.Товары.Форма.ФормаСписка", "Список", {"server": in_method(code.replace("§", "ФормаСписка"))}
    )
    assert code.replace("§", "Список") in renamed.text("server")
