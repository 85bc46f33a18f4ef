"""Faults that users have reported of other tools that edit 1C XML."""

import difflib
import unicodedata

import pytest

from agent_profile.core.errors import UserError
from agent_profile.onec.checks.batch import check_files, source_files
from agent_profile.onec.editing import objects, removal, shorthand
from agent_profile.onec.editing.draft import Draft
from agent_profile.onec.editing.dump import Dump
from agent_profile.onec.editing.objects import Definition
from agent_profile.onec.editing.rights import rights_file, set_rights
from agent_profile.onec.editing.type_xml import type_node
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.schema import kinds
from agent_profile.onec.syntax.xml.nodes import Node, node, typed
from tests.support.dumps import add, contents, definition, empty_extension, save, trade_configuration


def changed_lines(change):
    lines = difflib.ndiff(change.before.decode().splitlines(True), change.after.decode().splitlines(True))
    return [line for line in lines if line[0] in "+-"]


def test_widening_a_characteristic_plans_type_writes_elements_and_not_text(dump):
    description = objects.blank([(kinds.CHART_OF_CHARACTERISTIC_TYPES, "Свойства")], dump.version)
    description.child("Properties").children.append(type_node(dump, "Строка(10)"))
    plan = dump.create(None, description)
    objects.change(dump, plan, {"Тип": {"add": "Справочник.Товары, Число(5,2)"}})
    save(dump.draft)
    widened = Workspace.open(dump.folder).require("ПланВидовХарактеристик.Свойства").type
    assert str(widened) == "Строка(10), СправочникСсылка.Товары, Число(5, 2)"


def test_registering_adds_one_line_and_keeps_namespaces_that_only_values_use(dump):
    add(dump, "Справочник.Бренды")
    root = next(change for change in dump.draft.changes() if change.path == dump.root.path)
    assert changed_lines(root) == ["+ \t\t\t<Catalog>Бренды</Catalog>\r\n"]
    assert b"xmlns:app=" in root.after
    assert b"&#13;" not in root.after


def test_changing_a_synonym_rewrites_one_line(dump):
    objects.change(dump, dump.require("Справочник.Товары"), {"Синоним": "Изделия"})
    [change] = dump.draft.changes()
    assert [line.split()[1] for line in changed_lines(change)] == [
        f"<v8:content>{word}</v8:content>" for word in ("Товары", "Изделия")
    ]


def test_editing_twice_doubles_neither_the_bom_nor_carriage_returns(root_file):
    for text in ("а\r\nб", "в\r\nг"):
        dump = Dump(Draft(), root_file)
        objects.change(dump, dump.require("Справочник.Товары"), {"Пояснение": text})
        add(dump, f"РегламентноеЗадание.{text[0]}", ИмяМетода=f"Продажи.{text[0]}{text[0]}")
        save(dump.draft)
    for data in contents(root_file.parent).values():
        assert data.count("\ufeff".encode()) == 1
        assert b"\r\r" not in data


@pytest.mark.parametrize(
    "resave", [lambda data: data.replace(b"\r\n", b"\n"), lambda data: data[3:], lambda data: data + b"\r\n"]
)
def test_a_checkout_with_other_line_ends_or_no_bom_keeps_its_style(root_file, resave):
    def edited():
        dump = Dump(Draft(), root_file)
        objects.change(dump, dump.require("Документ.Заказ"), {"ВводитсяНаОсновании": "Справочник.Товары"})
        return dump.draft.changes()[0]

    clean = edited()
    clean.path.write_bytes(resave(clean.before))
    assert edited().after == resave(clean.after)


def test_a_file_named_in_decomposed_unicode_is_found(root_file):
    dump = Dump(Draft(), root_file)
    path = add(dump, "Справочник.Майки").path
    save(dump.draft)
    decomposed = path.rename(path.with_name(unicodedata.normalize("NFD", path.name)))
    dump = Dump(Draft(), root_file)
    add(dump, unicodedata.normalize("NFD", "Справочник.Майки.Реквизит.Крой"), Тип="Булево")
    [change] = dump.draft.changes()
    assert change.path.samefile(decomposed)
    assert "<Name>Крой</Name>".encode() in change.after


def test_a_part_lands_in_the_object_and_not_in_its_first_tabular_section(dump):
    add(dump, "Документ.Заказ.ТабличнаяЧасть.Услуги")
    add(dump, "Документ.Заказ.Реквизит.Сумма", Тип="Число")
    document = dump.require("Документ.Заказ")
    assert [[part.name for part in one.children()] for one in document.children()] == [[], ["Товар", "Количество"], []]


def test_a_form_added_twice_is_registered_once(dump):
    for _ in range(2):
        add(dump, "Справочник.Товары.Форма.Список")
    assert len(dump.require("Справочник.Товары").children(kinds.FORM)) == 1


def test_validation_writes_nothing(root_file):
    before = contents(root_file.parent)
    assert check_files(Workspace.open(root_file.parent), source_files([root_file.parent])) == []
    assert contents(root_file.parent) == before


def test_every_new_file_has_the_format_version_of_its_container(tmp_path):
    trade_configuration(tmp_path, "2.13")
    files = [data for path, data in contents(tmp_path).items() if path.suffix == ".xml"]
    assert len(files) > 5
    assert all(b'version="2.13"' in data for data in files)


def test_an_accumulation_registers_attribute_lacks_what_its_owner_forbids(dump):
    stored = {"FillFromFillingValue", "FillValue", "DataHistory"}
    for owner, expected in (("РегистрНакопления.Остатки", set()), ("Документ.Заказ", stored)):
        attribute = add(dump, f"{owner}.Реквизит.Причина", Тип="Булево")
        assert {one.local for one in attribute.properties.children} & stored == expected


def test_use_of_a_service_is_granted_on_its_methods(dump):
    objects.add(dump, None, Definition(kinds.HTTP_SERVICE, "Сайт", {}, shorthand.routes(None, ["GET /a", "POST /a"])))
    role = dump.require("Роль.Менеджер")
    set_rights(dump, role, "HTTPСервис.Сайт", ["Использование"])
    names = [one.text for one in rights_file(role).find_all("object/name")]
    assert names == [f"HTTPService.Сайт.URLTemplate.A.Method.{verb}" for verb in ("GET", "POST")]


def test_an_enumeration_gets_no_rights(dump):
    with pytest.raises(UserError, match="не бывает прав"):
        set_rights(dump, dump.require("Роль.Менеджер"), "Перечисление.Статусы", ["Чтение"])


def test_an_extensions_default_role_grants_only_on_its_own_objects(tmp_path, dump):
    extension = Dump(dump.draft, empty_extension(tmp_path / "cfe"), base=dump)
    adopted = objects.blank([(kinds.CATALOG, "Товары")], extension.version)
    adopted.child("Properties").children.insert(0, node("ObjectBelonging", "Adopted"))
    extension.create(None, adopted)
    role, own = add(extension, "Роль.Основная"), add(extension, "Справочник.Бренды")
    extension.root.properties.append(
        Node("DefaultRoles", children=[typed("xr:Item", "xr:MDObjectRef", role.full_name)])
    )
    set_rights(extension, role, own.full_name, ["viewer"])
    with pytest.raises(UserError, match="основная роль"):
        set_rights(extension, role, "Справочник.Товары", ["viewer"])


def test_a_form_stays_while_another_object_chooses_with_it_and_its_owners_slot_is_cleared(dump):
    form = add(dump, "Справочник.Товары.Форма.Выбор")
    objects.change(dump, form.parent, {"ОсновнаяФормаДляВыбора": "Выбор"})
    field = objects.change(dump, dump.require("Документ.Заказ.Товары.Товар"), {"ФормаВыбора": form.full_name})
    line = dump.draft.read(field.path).partition(form.full_name.encode())[0].count(b"\n") + 1
    with pytest.raises(UserError, match=f"Documents/Заказ.xml:{line}$"):
        removal.remove(dump, form, removal.Referrers([field.path]))
    objects.change(dump, field, {"ФормаВыбора": ""})
    removal.remove(dump, form, removal.Referrers([field.path]))
    assert dump.draft.changes() == []


def test_removal_takes_the_objects_commands_out_of_command_interfaces(dump):
    report = add(dump, "Отчет.Выручка", definition("Команда.Открыть"))
    commands = [
        node("Command", node("Visibility"), attributes={"name": f"{report.full_name}.{tail}"})
        for tail in ("StandardCommand.Open", "Command.Открыть")
    ]
    other = node("CommandsOrder", node("Command", attributes={"name": "Report.Выручка2.StandardCommand.Open"}))
    path = dump.require("Подсистема.Продажи").content_path("CommandInterface.xml")
    dump.write_xml(path, node("CommandInterface", node("CommandsVisibility", *commands), other))
    removal.remove(dump, report, removal.Referrers([path]))
    assert dump.draft.xml(path).root.to_node() == node("CommandInterface", other)
