import pytest

from agent_profile.core.errors import UserError
from tests.support.checks import PLACES
from tests.support.renames import Renamed

SALE = "Документ.РеализацияТоваров"
FORM = f"{SALE}.Форма.ФормаДокумента"
LOCAL = "Процедура Проба(Вход) Экспорт\nИтог = 1; Второй = Итог;\nКонецПроцедуры"
JOINED = (
    'Процедура А() З = Новый Запрос("ВЫБРАТЬ Артикул ИЗ Справочник.Товары, Справочник.Контрагенты"); КонецПроцедуры'
)

REFUSED = {
    "object": ("Справочник.Склады", "товары", {}, "editing.name_taken"),
    "field of another kind": (f"{SALE}.Склад", "Товары", {}, "editing.name_taken"),
    "standard attribute": (f"{SALE}.Склад", "Date", {}, "editing.name_taken"),
    "property of the object": (f"{SALE}.Склад", "ОбменДанными", {}, "editing.name_taken"),
    "extension's attribute": ("Справочник.Контрагенты.ИНН", "Скд_ПроцентСкидки", {}, "editing.name_taken"),
    "value": ("Перечисление.ВидыТоваров.Товар", "Услуга", {}, "editing.name_taken"),
    "item": (f"{FORM}.Элемент.Склад", "Контрагент", {}, "editing.name_taken"),
    "form's property": (f"{FORM}.Объект", "Заголовок", {}, "editing.name_taken"),
    "method": ("УчетТоваров.ОстатокТовара", "ПроверитьОстатки", {}, "editing.name_taken"),
    "extension's method": ("Ценообразование.ЦенаТовара", "Скд_ЦенаПродажи", {}, "editing.name_taken"),
    "platform's function": ("УчетТоваров.ОстатокТовара", "СтрДлина", {}, "editing.name_taken"),
    "module as a global": ("ОбщийМодуль.УчетТоваров", "Справочники", {}, "editing.name_taken"),
    "variable": ("ТорговляСобытия.Проба.Итог", "второй", {"server": LOCAL}, "editing.name_taken"),
    "parameter": ("ТорговляСобытия.Проба.Итог", "Вход", {"server": LOCAL}, "editing.name_taken"),
    "keyword": ("ТорговляСобытия.Проба.Итог", "Цикл", {"server": LOCAL}, "editing.reserved_name"),
    "keyword of queries": ("Справочник.Товары.Артикул", "Выбор", {"server": JOINED}, "editing.reserved_name"),
    "no name": (f"{SALE}.Склад", "Мой склад", {}, "editing.bad_name"),
    "case of a file": ("Справочник.Склады", "СКЛАДЫ", {}, "editing.only_case"),
    "local over an attribute": (f"{SALE}.Склад", "Итог", {"object": LOCAL}, "rename.captured"),
    "parameter over an attribute": (
        f"{SALE}.Склад",
        "Вход",
        {"object": LOCAL.replace("= 1", "= Склад")},
        "rename.hidden",
    ),
    "local over a module": ("ОбщийМодуль.УчетТоваров", "Итог", {"server": LOCAL}, "rename.captured"),
    "variable as a form attribute": (f"{FORM}.Проба.Итог", "Объект", {"form": LOCAL}, "rename.hidden"),
    "variable as a global": ("ТорговляСобытия.Проба.Итог", "Справочники", {"server": LOCAL}, "rename.hidden"),
    "variable as a module": ("ТорговляСобытия.Проба.Итог", "УчетТоваров", {"server": LOCAL}, "rename.hidden"),
    "parameter over a used module": (
        "ТорговляСобытия.Проба.Вход",
        "УчетТоваров",
        {"server": LOCAL.replace("= 1", "= УчетТоваров.ОстатокТовара(1)")},
        "rename.captured",
    ),
    "module variable over a local": (
        "ТорговляСобытия.Общая",
        "Итог",
        {"server": f"Перем Общая;\n{LOCAL}"},
        "rename.captured",
    ),
    "ambiguous field": ("Справочник.Товары.Артикул", "ИНН", {"server": JOINED}, "rename.ambiguous"),
    "absent": ("Справочник.Товары.Артикл", "А", {}, "metadata.not_found_similar"),
    "standard": ("Справочник.Товары.Код", "А", {}, "editing.standard_fixed"),
    "item or attribute": ("Справочник.Товары.ФормаЭлемента.ТекущаяЦена", "А", {}, "rename.several"),
    "no column": (f"{PLACES['server']}:2", "А", {}, "rename.column_needed"),
    "no file": ("Нет.bsl:1:1", "А", {}, "rename.no_file"),
    "past the end": (f"{PLACES['server']}:900:1", "А", {}, "rename.no_name_there"),
    "line zero": (f"{PLACES['server']}:0:0", "А", {}, "rename.no_name_there"),
    "the platform's": (
        f"{PLACES['server']}:2:9",
        "А",
        {"server": LOCAL.replace("= 1", "= Справочники")},
        "rename.not_ours",
    ),
    "unknown": (
        f"{PLACES['server']}:2:14",
        "А",
        {"server": LOCAL.replace("= 1", "= Вход.Поле")},
        "rename.unknown_name",
    ),
    "encoding": ("ТорговляСобытия.Проба.Итог", "Größe", {"server": LOCAL.encode("cp1251")}, "rename.cannot_encode"),
}


@pytest.mark.parametrize(("name", "new_name", "files", "key"), REFUSED.values(), ids=REFUSED)
def test_it_is_refused(name, new_name, files, key):
    with pytest.raises(UserError) as refusal:
        Renamed(name, new_name, files)
    assert refusal.value.message.key == key


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("catalog.ТОВАРЫ.attribute.артикул", "Справочник.Товары.Реквизит.Артикул"),
        (f"{SALE}.Товары.Цена", f"{SALE}.ТабличнаяЧасть.Товары.Реквизит.Цена"),
        ("Справочники.Товары.НайтиПоАртикулу", "Справочник.Товары.МодульМенеджера.НайтиПоАртикулу"),
        (f"{SALE}.ФормаДокумента.Items.Склад", f"{FORM}.Элемент.Склад"),
        (f"{FORM}.Команда.ЗаполнитьЦены", f"{FORM}.Команда.ЗаполнитьЦены"),
        (f"{FORM}.Модуль.ЗаполнитьЦены", f"{FORM}.Форма.ЗаполнитьЦены"),
        (f"{PLACES['form']}:6:11", f"{FORM}.Элемент.Склад"),
        (f"{PLACES['extension']}:3:10", "ОбщийМодуль.Ценообразование.Модуль.ЦенаПродажи"),
        (f"{PLACES['extension']}:6:2".replace("/", "\\"), "ОбщийМодуль.Ценообразование.Модуль.Скд_ЦенаПродажи.Цена"),
    ],
)
def test_a_name_or_a_place_leads_to_its_target(typed, label):
    assert Renamed(typed, "Иное").plan.target.label == label
    assert Renamed(label, "Иное").plan.target.label == label
