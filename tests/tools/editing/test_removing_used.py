"""Removal is refused by exactly the uses that the semantic model confirms."""

import json

import pytest

from tests.support.indexed import FORM, common, replace, write
from tests.support.sessions import cli_json

STOCK = common("УчетТоваров")
FORM_NAME = "Документ.РеализацияТоваров.Форма.ФормаДокумента"


@pytest.fixture
def refusal(demo, monkeypatch, capsys):
    """What the command says if it refuses, and otherwise None."""

    def run(*words):
        code, envelope = cli_json(demo, monkeypatch, capsys, *words, "--apply")
        return json.dumps(envelope, ensure_ascii=False) if code else None

    return run


def add_note(refusal):
    assert refusal("metadata", "add", "Справочник.Контрагенты", "--attributes", "Заметка: Строка(10)") is None


def test_an_attribute_that_code_reaches_through_a_chain_stays(demo, refusal):
    add_note(refusal)
    write(
        demo,
        {STOCK: "Функция Ф()\nВозврат Документы.РеализацияТоваров.ПустаяСсылка().Контрагент.Заметка;\nКонецФункции"},
    )
    assert f"{STOCK}:2" in refusal("metadata", "remove", "Справочник.Контрагенты.Заметка")
    write(demo, {STOCK: 'Функция Ф()\nС = Новый Структура("Заметка"); Возврат С.Заметка;\nКонецФункции'})
    assert refusal("metadata", "remove", "Справочник.Контрагенты.Заметка") is None


def test_an_attribute_that_a_form_of_another_object_shows_stays(demo, refusal):
    add_note(refusal)
    form = FORM.replace("/Module.bsl", ".xml")
    replace(demo / form, "<DataPath>Объект.Комментарий<", "<DataPath>Объект.Контрагент.Заметка<")
    assert form in refusal("metadata", "remove", "Справочник.Контрагенты.Заметка")


def test_a_form_item_that_a_common_module_uses_stays(demo, refusal):
    comment = f"// Параметры:\n//  Форма - см. {FORM_NAME}\n"
    write(
        demo,
        {STOCK: comment + "Процедура П(Форма) Экспорт\nФорма.Элементы.Комментарий.Видимость = Ложь;\nКонецПроцедуры"},
    )
    assert "УчетТоваров/Ext/Module.bsl:4" in refusal("form", "remove", FORM_NAME, "Элемент.Комментарий")


def test_a_parameter_named_like_a_form_attribute_does_not_hold_it(demo, refusal):
    assert refusal("form", "attribute", FORM_NAME, "Заметка: Строка(10)") is None
    write(demo, {FORM: "&НаКлиенте\nПроцедура П()\nЗаметка = 1;\nКонецПроцедуры"})
    assert "Module.bsl:3" in refusal("form", "remove", FORM_NAME, "Реквизит.Заметка")
    write(demo, {FORM: "&НаКлиенте\nПроцедура П(Заметка)\nЗаметка = 1;\nКонецПроцедуры"})
    assert refusal("form", "remove", FORM_NAME, "Реквизит.Заметка") is None


def test_an_attribute_that_a_choice_parameter_filters_by_stays(demo, refusal):
    add_note(refusal)
    form = FORM.replace("/Module.bsl", ".xml")
    link = "<xr:Link><xr:Name>Отбор.Заметка</xr:Name><xr:DataPath>Объект.Комментарий</xr:DataPath></xr:Link>"
    shown = "<DataPath>Объект.Контрагент</DataPath>"
    replace(demo / form, shown, f"{shown}<ChoiceParameterLinks>{link}</ChoiceParameterLinks>")
    assert "Контрагенты".encode() not in (demo / form).read_bytes()
    assert form in refusal("metadata", "remove", "Справочник.Контрагенты.Заметка")
