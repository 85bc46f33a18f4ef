import pytest

from agent_profile.core.errors import UserError
from agent_profile.onec.editing import modules, objects
from agent_profile.onec.editing.forms import controls, handlers, members, removal
from agent_profile.onec.editing.forms.body import EditableForm
from agent_profile.onec.editing.forms.controls import Control
from agent_profile.onec.editing.forms.form_adoption import adopt_attribute
from agent_profile.onec.editing.forms.handlers import Stub
from agent_profile.onec.editing.forms.properties import set_properties
from agent_profile.onec.editing.identity import new_uuid
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.syntax.xml.nodes import Node, node
from tests.support.dumps import add, definition
from tests.support.extensions import Sources, tags

ORDER_FORM = "Документ.Заказ.Форма.ФормаДокумента"


@pytest.fixture
def sources(tmp_path):
    return Sources(tmp_path)


def test_an_attribute_brings_its_parents_and_its_type(sources):
    item = sources.adopt("Документ.Заказ.Товары.Товар")
    original = sources.base.require(item.full_name)
    assert tags(item.properties) == ["ObjectBelonging", "Name", "Comment", "ExtendedConfigurationObject", "Type"]
    assert item.text("ExtendedConfigurationObject") == original.uuid != item.uuid
    assert sources.extension.find("Справочник.Товары").adopted
    assert sources.extension.find("Документ.Заказ.Товары.Количество") is None
    assert sources.errors() == []


def test_a_composite_type_with_references_becomes_any_reference(sources):
    add(sources.base, "Документ.Заказ.Реквизит.Основание", Тип="СправочникСсылка.Товары, Строка(10)")
    item = sources.adopt("Документ.Заказ.Основание")
    assert [part.text for part in item.properties.require("Type").children] == ["cfg:AnyIBRef"]
    assert sources.extension.find("Справочник.Товары") is None
    assert sources.errors() == []
    assert str(Workspace.open(sources.root).require(item.full_name).type) == "СправочникСсылка.Товары, Строка(10)"


def test_adopting_again_changes_nothing_and_keeps_the_module(sources):
    sources.new_form("Документ.Заказ", "ФормаДокумента")
    modules.write_module(sources.extension, sources.adopt(ORDER_FORM).module_path(), "// мой код\n")
    sources.save()
    sources.adopt(ORDER_FORM)
    assert sources.save() == []


def test_parts_go_to_the_object_and_not_into_its_tabular_sections(sources):
    add(sources.base, "Документ.Заказ.ТабличнаяЧасть.Услуги", definition("Реквизит.Цена", Тип="Число"))
    add(sources.base, "Документ.Заказ.Реквизит.Срок", Тип="Дата")
    for name in ("Товары.Количество", "Услуги.Цена", "Срок"):
        document = sources.adopt(f"Документ.Заказ.{name}").top
    assert [part.name for part in document.children()] == ["Срок", "Товары", "Услуги"]
    assert [part.name for part in document.child("Товары").children()] == ["Количество"]


def test_a_document_controls_nothing_about_its_numbers(sources):
    assert tags(sources.adopt("Документ.Заказ").properties)[4:] == ["RegisterRecords"]


def test_containers_have_their_lists_and_generated_types(sources):
    add(sources.base, "Обработка.Загрузка")
    sequence = objects.blank(((objects.kinds.SEQUENCE, "Партии"),), sources.base.version)
    sources.base.create(None, sequence)
    for name, types in (("Обработка.Загрузка", 2), ("Последовательность.Партии", 3)):
        element = sources.adopt(name).element
        assert tags(element) == ["InternalInfo", "Properties", "ChildObjects"]
        assert len(element.find_all("InternalInfo/GeneratedType")) == types
    assert tags(sources.adopt("ОбщийМодуль.Продажи").element) == ["InternalInfo", "Properties"]
    assert "duplicate-uuid" not in dict(sources.errors())


def test_an_own_namesake_is_not_taken_for_the_adopted_object(sources):
    own = node(
        "Catalog", node("Properties", node("Name", "Товары")), Node("ChildObjects"), attributes={"uuid": new_uuid()}
    )
    sources.extension.create(None, own)
    with pytest.raises(UserError, match="собственный"):
        sources.adopt("Справочник.Товары")


@pytest.mark.parametrize(
    ("version", "first"), [("2.10", "Name"), ("2.13", "ObjectBelonging"), ("2.21", "ObjectBelonging")]
)
def test_every_file_takes_the_bases_format_version(tmp_path, version, first):
    sources = Sources(tmp_path, version)
    sources.new_form("Документ.Заказ", "ФормаДокумента")
    form = sources.adopt(ORDER_FORM)
    assert tags(form.properties)[0] == first
    assert bool(form.element.find("InternalInfo/PropertyState")) == (version == "2.21")
    assert EditableForm(form).snapshot.get("version") == version
    sources.save()
    for path in (tmp_path / "cfe").rglob("*.xml"):
        assert f'version="{version}">' in path.read_text(encoding="utf-8-sig").splitlines()[1]


def test_a_form_keeps_its_own_properties_and_loses_its_bindings(sources):
    original = sources.new_form("Документ.Заказ", "ФормаДокумента", properties={"ИсключенныеКоманды": "Copy"})
    controls.add_button(original, "Заполнить", Control())
    handlers.add_handler(original, original.item("Дата"), "ПриИзменении", Stub())
    body = EditableForm(sources.adopt(ORDER_FORM))
    kept = ["CommandSet", "AutoTime", "UsePostingMode", "RepostOnWrite", "AutoCommandBar", "ChildItems", "Attributes"]
    assert tags(body.snapshot) == kept
    assert tags(body.root) == [*kept, "BaseForm"]
    assert not [one for one in body.root.walk() if one.local in ("DataPath", "Events", "Attribute")]
    assert body.item("ФормаЗаполнить").value("CommandName") == "0"
    assert body.item("Дата").get("id") == original.item("Дата").get("id")


def test_a_list_form_gets_its_own_main_attribute_back(sources):
    sources.new_form("Справочник.Товары", "ФормаСписка")
    body = EditableForm(sources.adopt("Справочник.Товары.ФормаСписка"))
    attribute = adopt_attribute(body, "Список")
    assert (attribute.value("Type/Type"), attribute.get("id")) == ("cfg:DynamicList", "1000001")
    assert body.snapshot.require("Attributes/Attribute").to_node() == attribute.to_node()
    assert body.item("Список").value("RowPictureDataPath") == "Список.DefaultPicture"
    assert sources.extension.find("Справочник.Товары.Артикул").adopted
    assert sources.errors() == []


def test_a_subordinate_catalogs_form_brings_the_owner(sources):
    add(sources.base, "Справочник.Упаковки", Владельцы="Справочник.Товары")
    sources.new_form("Справочник.Упаковки", "ФормаЭлемента")
    catalog = sources.adopt("Справочник.Упаковки.ФормаЭлемента").top
    assert catalog.properties.value("Owners/Item") == "Catalog.Товары"
    assert sources.extension.find("Справочник.Товары").adopted


def test_choice_links_are_written_by_ids_until_their_attribute_is_adopted(sources):
    add(sources.base, "Документ.Заказ.Реквизит.Статус", Тип="ПеречислениеСсылка.Статусы")
    original = sources.new_form("Документ.Заказ", "ФормаДокумента")
    choosing = {"СвязиПараметровВыбора": {"Отбор.Статус": "Статус"}, "СписокВыбора": ["Перечисление.Статусы.Новый"]}
    set_properties(original, original.item("Статус"), choosing)
    body = EditableForm(sources.adopt(ORDER_FORM))
    link = body.item("Статус").require("ChoiceParameterLinks/Link/DataPath")
    assert link.text == f"1/0:{sources.base.require('Документ.Заказ.Статус').uuid}"
    assert sources.extension.find("Перечисление.Статусы.Новый")
    assert not sources.extension.find("Перечисление.Статусы.Закрыт")
    adopt_attribute(body, "Объект")
    assert link.text == "Объект.Статус"


def test_new_parts_of_an_adopted_form_stay_out_of_the_snapshot(sources):
    original = sources.new_form("Документ.Заказ", "ФормаДокумента")
    controls.add_button(original, "Заполнить", Control())
    add(sources.extension, "Документ.Заказ.ТабличнаяЧасть.Товары.Реквизит.Скидка", Тип="Число(5,2)")
    body = EditableForm(sources.adopt(ORDER_FORM))
    column = controls.add_field(body, "Товары.Скидка", Control())
    assert (column.get("name"), column.parent.parent.get("name")) == ("Расш_ТоварыСкидка", "Товары")
    assert members.add_attribute(body, "Итог", {"Тип": "Число"}).attributes == {"name": "Расш_Итог", "id": "1000002"}
    method = handlers.add_handler(body, body.root, "ПриСозданииНаСервере", Stub(call="before"))
    assert method == "Расш_ПриСозданииНаСервереПеред"
    assert body.root.require("Events/Event").get("callType") == "Before"
    command = members.add_command(body, "Заполнить", {}, Stub(call="Вместо"))
    assert (command.get("name"), command.require("Action").get("callType")) == ("Заполнить", "Override")
    assert body.item("ФормаЗаполнить").value("CommandName") == "Form.Command.Заполнить"
    assert not [one for one in body.snapshot.walk() if "Расш_" in one.get("name") + one.text]
    with pytest.raises(UserError, match="скрыть"):
        removal.remove_item(body, body.item("Дата"))
    assert sources.errors() == []
