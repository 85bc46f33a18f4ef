import pytest

from agent_profile.core.errors import UserError
from agent_profile.onec.editing import modules, objects
from agent_profile.onec.editing.draft import Draft
from agent_profile.onec.editing.dump import Conventions, Dump
from agent_profile.onec.editing.forms import controls, handlers, members, removal
from agent_profile.onec.editing.forms.body import EditableForm, holder_of
from agent_profile.onec.editing.forms.controls import Control
from agent_profile.onec.editing.forms.elements import Place, move_item
from agent_profile.onec.editing.forms.handlers import Stub
from agent_profile.onec.editing.forms.properties import set_properties
from tests.support.dumps import add, definition
from tests.support.extensions import Sources, tags
from tests.support.form_recreation import recreate


@pytest.fixture
def sources(tmp_path):
    return Sources(tmp_path)


@pytest.fixture
def body(sources):
    return sources.new_form("Документ.Заказ", "ФормаДокумента")


def shown(body):
    return [(item.local, item.value("DataPath")) for item in body.items.values() if item.value("DataPath")]


def module(body):
    return modules.module_text(body.dump, body.form.module_path())


def test_a_document_form_shows_its_data_and_becomes_the_default(sources, body):
    assert shown(body) == [
        ("InputField", "Объект.Number"),
        ("InputField", "Объект.Date"),
        ("Table", "Объект.Товары"),
        ("LabelField", "Объект.Товары.LineNumber"),
        ("InputField", "Объект.Товары.Товар"),
        ("InputField", "Объект.Товары.Количество"),
    ]
    assert body.form.top.text("DefaultObjectForm") == body.form.full_name
    assert body.main_attribute.value("UseAlways/Field") == "Объект.RegisterRecords"
    assert sources.findings() == []


def test_every_purpose_gives_a_valid_form(sources):
    objects.change(sources.base, sources.base.require("Справочник.Товары"), {"Иерархический": True})
    add(sources.base, "РегистрСведений.Цены", definition("Ресурс.Цена", Тип="Число"), Периодичность="День")
    add(sources.base, "Обработка.Загрузка", definition("Реквизит.Проверять", Тип="Булево"))
    add(sources.base, "Отчет.Остатки")
    slots = {
        "Справочник.Товары": {"ФормаГруппы": "Folder", "ФормаВыбора": "Choice", "ФормаВыбораГруппы": "FolderChoice"},
        "РегистрСведений.Цены": {"ФормаЗаписи": "Record", "ФормаСписка": "List"},
        "РегистрНакопления.Остатки": {"Форма": "List"},
        "Перечисление.Статусы": {"ФормаВыбора": "Choice"},
        "Обработка.Загрузка": {"Форма": ""},
        "Отчет.Остатки": {"ФормаОтчета": ""},
    }
    for owner, forms in slots.items():
        for name, slot in forms.items():
            made = sources.new_form(owner, name)
            assert made.form.top.text(f"Default{slot}Form") == made.form.full_name
            assert shown(made)
    assert sources.errors() == []


def test_adding_again_changes_nothing(sources, body):
    def build(form):
        members.add_attribute(form, "Итоги.Сумма", {"Тип": "Число(15,2)"})
        controls.add_group(form, Control("Подвал"))
        controls.add_table(form, "Итоги", None, Control(place=Place("Подвал")))
        controls.add_field(form, "Дата", Control())
        controls.add_button(form, "Заполнить", Control())
        handlers.add_handler(form, form.root, "OnOpen", Stub(code="Отказ = Ложь;"))

    build(body)
    sources.save()
    build(sources.new_form("Документ.Заказ", "ФормаДокумента"))
    assert sources.save() == []


def test_a_table_in_a_group_that_had_no_children(sources, body):
    group = controls.add_group(body, Control("Пустая", "horizontal"))
    assert "ChildItems" not in tags(group)
    members.add_attribute(body, "Строки.Флаг", {"Тип": "Булево"})
    table = controls.add_table(body, "Строки", None, Control(place=Place("Пустая")))
    assert tags(group)[-2:] == ["ExtendedTooltip", "ChildItems"]
    assert tags(table.require("ChildItems")) == ["CheckBoxField"]
    assert len({item.get("id") for item in body.items.values()}) == len(body.items)
    assert sources.errors() == []


def test_handlers_go_to_the_standard_regions_in_order(body):
    controls.add_button(body, "Заполнить", Control(place=Place("Товары")))
    handlers.add_handler(body, body.item("ТоварыКоличество"), "ПриИзменении", Stub(code="А = 1;", on_server=True))
    handlers.add_handler(body, body.root, "ПередЗаписьюНаСервере", Stub())
    assert [line.split()[1] for line in module(body).splitlines() if line.startswith("#Область")] == [
        "ОбработчикиСобытийФормы",
        "ОбработчикиСобытийЭлементовТаблицыФормыТовары",
        "ОбработчикиКомандФормы",
        "СлужебныеПроцедурыИФункции",
    ]
    assert "&НаСервере\nПроцедура ПередЗаписьюНаСервере(Отказ, ТекущийОбъект, ПараметрыЗаписи)" in module(body)
    assert "&НаСервере\nПроцедура ТоварыКоличествоПриИзмененииНаСервере()\n\tА = 1;" in module(body)
    assert holder_of(body.item("ТоварыЗаполнить")).get("name") == "ТоварыКоманднаяПанель"


def test_a_vendors_form_gets_the_prefix_and_the_markers(sources, body):
    modules.write_module(sources.base, body.form.module_path(), "&НаКлиенте\nПроцедура Чужая()\nКонецПроцедуры\n")
    sources.save()
    dump = Dump(Draft(), sources.base.root.path, conventions=Conventions("Мы_", "// +++", "// ---"))
    ours = EditableForm(dump.require(body.form.full_name))
    assert controls.add_button(ours, "Отправить", Control()).get("name") == "Мы_ФормаОтправить"
    assert module(ours).endswith("// +++\n&НаКлиенте\nПроцедура Мы_Отправить(Команда)\n\t\nКонецПроцедуры\n// ---\n")


def test_add_then_remove_restores_the_bytes(sources, body):
    sources.save()
    body = EditableForm(sources.base.require(body.form.full_name))
    attribute = members.add_attribute(body, "Заметка", {"Тип": "Строка"})
    group = controls.add_group(body, Control("Группа", place=Place(after="Номер")))
    field = controls.add_field(body, "Заметка", Control(place=Place("Группа")))
    handlers.add_handler(body, field, "ПриИзменении", Stub())
    controls.add_button(body, "Очистить", Control())
    with pytest.raises(UserError, match=r"Заметка \(DataPath\)"):
        removal.remove_attribute(body, attribute, "Заметка")
    removal.remove_item(body, group)
    removal.remove_command(body, body.member("Commands", "Очистить"))
    assert sources.save() == []


def test_code_that_uses_an_item_keeps_it_and_a_written_handler_stays(body):
    handlers.add_handler(body, body.item("Дата"), "ПриИзменении", Stub(code="Элементы.Номер.Видимость = Ложь;"))
    removal.remove_item(body, body.item("Дата"))
    assert "ДатаПриИзменении" in module(body)
    with pytest.raises(UserError, match=r"Module\.bsl:5"):
        removal.remove_item(body, body.item("Номер"))


def test_properties_in_either_script_keep_the_platforms_order(body):
    item = body.item("Номер")
    set_properties(body, item, {"ширина": "12", "Visible": "нет", "Заголовок": "<№ & К>", "ЦветТекста": "#ff0000"})
    assert tags(item)[:5] == ["DataPath", "Visible", "Title", "EditMode", "Width"]
    assert item.value("Title/item/content") == "<№ & К>"
    set_properties(body, item, {"Видимость": True, "Width": None})
    assert not {"Visible", "Width"} & {*tags(item)}


def test_moving_keeps_the_id_and_a_button_suits_its_place(body):
    button = controls.add_button(body, "Форма.Записать", Control())
    assert button.value("CommandName") == "Form.StandardCommand.Write"
    moved = move_item(body, button, Place(before="Дата"))
    assert (moved.get("id"), moved.value("Type")) == (button.get("id"), "UsualButton")
    assert tags(body.root.require("AutoCommandBar")) == []


@pytest.mark.parametrize(
    ("operation", "said"),
    [
        (lambda body: controls.add_field(body, "Товары.Колво", Control()), "Есть: Количество|Есть: Товар, Количество"),
        (lambda body: controls.add_field(body, "Товары.Товар", Control("Т", place=Place("Форма"))), "колонкой"),
        (lambda body: controls.add_field(body, "Дата", Control("Номер")), "занято"),
        (lambda body: controls.add_field(body, "Объект", Control()), "целиком"),
        (lambda body: controls.add_table(body, "Дата", None, Control()), "не табличная часть"),
        (lambda body: controls.add_group(body, Control("С", "page")), "не может лежать"),
        (lambda body: controls.add_group(body, Control("Моя группа")), "МояГруппа"),
        (lambda body: move_item(body, body.item("Товары"), Place("Товары")), "нельзя переместить"),
        (lambda body: handlers.add_handler(body, body.item("Дата"), "Нажатие", Stub()), "Есть: ПриИзменении"),
        (lambda body: handlers.add_handler(body, body.root, "OnOpen", Stub(call="after")), "заимствованной"),
        (lambda body: members.add_attribute(body, "Объект", {"Тип": "Строка"}), "с другим типом"),
        (lambda body: members.add_attribute(body, "Заголовок", {"Тип": "Строка"}), "свойство самой формы"),
        (lambda body: members.add_attribute(body, "С", {"Тип": "ДинамическийСписок"}), "ОсновнаяТаблица"),
        (lambda body: members.add_attribute(body, "В", {"Тип": "Строка", "MainAttribute": True}), "вторым"),
        (lambda body: set_properties(body, body.item("Дата"), {"Шырина": 1}), "Ширина"),
    ],
)
def test_refusals_say_what_to_do(body, operation, said):
    with pytest.raises(UserError, match=said):
        operation(body)


def test_bare_command_names(sources, body):
    def command(name, parent=""):
        return controls.add_button(body, name, Control(place=Place(parent))).value("CommandName")

    assert command("Закрыть") == "Form.StandardCommand.Close"
    assert command("Добавить", "Товары") == "Form.Item.Товары.StandardCommand.Add"
    assert [command("Выполнить"), command("Найти")] == ["Form.Command.Выполнить", "Form.Command.Найти"]
    assert "Процедура КомандаВыполнить(Команда)" in module(body)
    assert sources.errors() == []


def test_a_list_with_its_own_query_has_the_columns_that_it_selects(sources):
    body = sources.new_form("", "Подбор")
    query = "ВЫБРАТЬ Т.Ссылка, Т.Артикул КАК Шифр ИЗ Справочник.Товары КАК Т"
    members.add_attribute(body, "Список", {"ТекстЗапроса": query, "ОсновнаяТаблица": "Справочник.Товары"})
    controls.add_table(body, "Список", None, Control())
    assert [path for _, path in shown(body)] == ["Список", "Список.Ссылка", "Список.Шифр"]
    with pytest.raises(UserError, match="нет поля Артикул"):
        controls.add_field(body, "Список.Артикул", Control())


def test_a_new_table_is_not_taken_for_a_column_of_an_open_ended_list(sources):
    body = sources.new_form("", "Подбор")
    query = "ВЫБРАТЬ Т.Ссылка {ВЫБРАТЬ Т.Артикул} ИЗ Справочник.Товары КАК Т"
    members.add_attribute(body, "Список", {"ТекстЗапроса": query, "MainAttribute": True})
    with pytest.raises(UserError, match="не табличная часть"):
        controls.add_table(body, "Долги", None, Control())
    members.add_attribute(body, "Долги.Сумма", {"Тип": "Число"})
    controls.add_table(body, "Долги", None, Control())
    assert [path for _, path in shown(body)] == ["Долги", "Долги.Сумма"]


def test_a_list_form_has_no_write_events(sources):
    listing = sources.new_form("Справочник.Товары", "ФормаСписка")
    with pytest.raises(UserError, match="нет события"):
        handlers.add_handler(listing, listing.root, "ПередЗаписью", Stub())


@pytest.mark.corpus
def test_real_forms_are_recreated(corpus):
    dump = Dump(Draft(), corpus("ssl_3_1") / "src" / "cf" / "Configuration.xml")
    outcomes = [
        one for form in dump.require("Справочник.Пользователи").children(objects.kinds.FORM) for one in recreate(form)
    ]
    assert len(outcomes) > 200
    assert sum(not one.cause for one in outcomes) / len(outcomes) > 0.95
