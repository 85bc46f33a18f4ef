"""A small configuration with one form that has every sort of data."""

from agent_profile.onec.editing.draft import Draft
from agent_profile.onec.editing.dump import Dump
from agent_profile.onec.editing.forms import members
from agent_profile.onec.editing.forms.body import EditableForm
from agent_profile.onec.editing.forms.creation import NewForm, create_form
from tests.support.dumps import add, definition, save, trade_configuration

FORM = "Document.Заказ.Form.Форма"
QUERY = "ВЫБРАТЬ Т.Товар КАК Позиция ИЗ РегистрНакопления.Остатки КАК Т"


def shop_form(folder):
    """The form, saved and still open for editing."""
    dump = Dump(Draft(), trade_configuration(folder))
    add(dump, "Справочник.Услуги", definition("Реквизит.Артикул", Тип="Строка(25)"))
    add(dump, "ОпределяемыйТип.Позиция", Тип="СправочникСсылка.Товары")
    body = EditableForm(create_form(dump, dump.require("Документ.Заказ"), NewForm("Форма", "Object")))
    attributes = {
        "Список": {"MainTable": "Справочник.Товары"},
        "Итоги": {"MainTable": "РегистрНакопления.Остатки.Остатки"},
        "Выборка": {"QueryText": QUERY},
        "Определяемый": {"Type": "ОпределяемыйТип.Позиция"},
        "Составной": {"Type": "СправочникСсылка.Товары, СправочникСсылка.Услуги"},
        "Период": {"Type": "СтандартныйПериод"},
        "Подбор.Цена": {"Type": "Число(10,2)"},
        "Объект.Товары.Пометка": {"Type": "Булево"},
    }
    for name, properties in attributes.items():
        members.add_attribute(body, name, properties)
    save(dump.draft)
    return EditableForm(Dump(Draft(), dump.root.path).require(FORM))
