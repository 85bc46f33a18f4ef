import unicodedata

import pytest

from agent_profile.core.errors import UserError
from agent_profile.onec.metadata.summary import Summary
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.schema import kinds, types
from tests.support.demo_changes import replace_in


@pytest.fixture
def workspace(demo):
    return Workspace.open(demo)


def names(things):
    return [thing.name for thing in things]


def line_at(path, number):
    return path.read_text(encoding="utf-8-sig").split("\n")[number - 1]


def test_a_document_has_its_parts_with_types_as_people_say_them(workspace):
    sale = workspace.require("Документ.РеализацияТоваров")
    assert {one.name: str(one.type) for one in sale.attributes} == {
        "Контрагент": "СправочникСсылка.Контрагенты",
        "Склад": "СправочникСсылка.Склады",
        "СуммаДокумента": "Число(15, 2)",
        "Комментарий": "Строка",
    }
    quantity = sale.child("товары").child("КОЛИЧЕСТВО")
    assert quantity.full_name == "Document.РеализацияТоваров.TabularSection.Товары.Attribute.Количество"
    assert quantity.type.render(english=True) == "Number(15, 3, Nonnegative)"
    assert quantity.uuid in line_at(quantity.path, quantity.line)
    assert sale.references("RegisterRecords") == ("AccumulationRegister.ОстаткиТоваров", "AccumulationRegister.Продажи")


def test_every_mention_points_at_its_line(workspace):
    mentions = [(part, one) for top in workspace.main.objects() for part in top.walk() for one in part.mentions()]
    assert len(mentions) > 40
    for part, mention in mentions:
        assert mention.target.partition(".")[2] in line_at(part.path, mention.line)


@pytest.mark.parametrize(
    "spelling",
    [
        "Справочник.Контрагенты",
        "catalogs.КОНТРАГЕНТЫ",
        " @Справочники . контрагенты ",
        "Метаданные.Справочники.Контрагенты",
        "СправочникСсылка.Контрагенты",
        "CatalogObject.Контрагенты",
    ],
)
def test_names_resolve_in_any_spelling(workspace, spelling):
    assert workspace.find(spelling).full_name == "Catalog.Контрагенты"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Справочник.Тавары", "Справочник.Товары"),
        ("Документ.Товары", "Справочник.Товары"),
        ("Справочнк.Товары", "Справочник.Товары"),
        ("Документ.Реализация", "Документ.РеализацияТоваров"),
        ("ОбщийМодуль.УчётТоваров", "ОбщийМодуль.УчетТоваров"),
        ("Справочник.Товары.Реквизит.Артикл", "Справочник.Товары.Реквизит.Артикул"),
    ],
)
def test_a_wrong_name_is_refused_with_the_likely_one(workspace, typed, meant):
    with pytest.raises(UserError, match=f"Возможно: {meant}"):
        workspace.require(typed)


def test_extensions_are_laid_over_their_base(workspace):
    merged = workspace.require("Справочник.Контрагенты")
    assert names(merged.attributes) == ["ИНН", "ПолноеНаименование", "Скд_ПроцентСкидки"]
    assert [layer.container.name for layer in merged.layers] == ["ДемоТорговля", "Скидки"]
    assert merged.layers[1].base_uuid == merged.uuid
    assert merged.layers[1].states == {"ObjectModule": "Extended"}
    assert merged.complete
    alone = workspace.scope(workspace.main, alone=True)
    assert names(alone.find("Справочник.Контрагенты").attributes) == ["ИНН", "ПолноеНаименование"]
    assert not alone.has("ОбщийМодуль", "Скд_Скидки")
    assert len(workspace.require("Документ.РеализацияТоваров.Контрагент").layers) == 2


def test_an_extension_adds_types_to_an_adopted_attribute(demo):
    replace_in(
        demo / "src/cfe/Скидки/Documents/РеализацияТоваров.xml",
        "<v8:Type>cfg:CatalogRef.Контрагенты</v8:Type>",
        "<xr:CheckValue/><xr:ExtendValue><v8:Type>d5p1:CatalogRef.Склады</v8:Type></xr:ExtendValue>",
    )
    buyer = Workspace.open(demo).require("Документ.РеализацияТоваров.Контрагент")
    assert str(buyer.type) == "СправочникСсылка.Контрагенты, СправочникСсылка.Склады"


@pytest.mark.parametrize(
    ("name", "present", "absent"),
    [
        ("Справочник.Товары", "Ссылка Код Наименование Родитель ЭтоГруппа", "Владелец"),
        ("Справочник.Склады", "Предопределенный", "Родитель ЭтоГруппа"),
        ("Документ.РеализацияТоваров", "Номер Дата Проведен", "Код"),
        ("РегистрСведений.ЦеныТоваров", "Период", "Регистратор Активность"),
        ("РегистрНакопления.ОстаткиТоваров", "Регистратор ВидДвижения", "Ссылка"),
        ("РегистрНакопления.Продажи", "Регистратор", "ВидДвижения"),
    ],
)
def test_standard_attributes_follow_the_properties(workspace, name, present, absent):
    found = set(names(workspace.require(name).standard_attributes))
    assert found >= set(present.split())
    assert not found & set(absent.split())


def test_a_code_of_no_length_does_not_exist(demo):
    replace_in(demo / "src/cf/Catalogs/Склады.xml", "<CodeLength>9<", "<CodeLength>0<")
    assert "Код" not in names(Workspace.open(demo).require("Справочник.Склады").standard_attributes)


def test_without_its_base_an_adopted_object_may_have_anything(demo, tmp_path):
    workspace = Workspace.open((demo / "src/cfe/Скидки").rename(tmp_path / "alone"))
    adopted = workspace.require("Справочник.Контрагенты")
    assert not adopted.complete
    assert not workspace.scope().complete
    assert {"Код", "Родитель", "Владелец"} <= set(names(adopted.standard_attributes))


def test_recorders_subsystems_services_and_predefined_items(workspace):
    stock = workspace.require("РегистрНакопления.ОстаткиТоваров")
    assert names(workspace.scope().recorders(stock)) == ["ПоступлениеТоваров", "РеализацияТоваров"]
    assert workspace.scope().recorders(workspace.require("РегистрСведений.ЦеныТоваров")) == ()
    assert "Catalog.Склады" in workspace.require("Подсистема.Торговля.Склад").references("Content")
    assert workspace.require("HTTPСервис.ОбменССайтом.Товар.Получить").text("Handler") == "ТоварПолучить"
    assert [(one.name, one.code) for one in workspace.require("Справочник.Склады").predefined] == [
        ("Основной", "000000001")
    ]


def add_object(demo, kind, name, properties):
    path = demo / "src/cf" / kinds.find(kind).folder / f"{name}.xml"
    path.parent.mkdir(exist_ok=True)
    body = f"<{kind} uuid='1'><Properties><Name>{name}</Name>{properties}</Properties></{kind}>"
    path.write_text(f"<MetaDataObject>{body}</MetaDataObject>", encoding="utf-8")
    replace_in(demo / "src/cf/Configuration.xml", "</ChildObjects>", f"<{kind}>{name}</{kind}></ChildObjects>")


@pytest.mark.parametrize(("auto", "use", "holders"), [("Use", "DontUse", ["Склады"]), ("DontUse", "Use", ["Товары"])])
def test_common_attributes_follow_their_content(demo, auto, use, holders):
    item = f"<Item><Metadata>Catalog.Товары</Metadata><Use>{use}</Use><ConditionalSeparation/></Item>"
    add_object(demo, "CommonAttribute", "Автор", f"<Content>{item}</Content><AutoUse>{auto}</AutoUse>")
    scope = Workspace.open(demo).scope()
    assert [one for one in ("Товары", "Склады") if "Автор" in names(scope.fields(scope.get("Catalog", one)))] == holders
    described = Summary(Workspace.open(demo)).of_object(scope.get("CommonAttribute", "Автор"))
    assert described["references"] == {"Content" if use == "Use" else "Excluded": ["Справочник.Товары"]}


def test_defined_types_expand_even_in_a_circle(demo):
    text = "<Type>xs:string</Type><StringQualifiers><Length>7</Length></StringQualifiers>"
    add_object(demo, "DefinedType", "А", "<Type><TypeSet>cfg:DefinedType.Б</TypeSet></Type>")
    add_object(demo, "DefinedType", "Б", f"<Type><TypeSet>cfg:DefinedType.А</TypeSet>{text}</Type>")
    assert str(Workspace.open(demo).scope().expand(types.single("DefinedType", "А"))) == "Строка(7)"


def test_global_modules(demo):
    replace_in(demo / "src/cf/CommonModules/УчетТоваров.xml", "<Global>false", "<Global>true")
    assert names(Workspace.open(demo).scope().global_modules()) == ["УчетТоваров"]


def test_a_form_has_items_handlers_commands_and_queries(workspace):
    form = workspace.require("Документ.РеализацияТоваров.Форма.ФормаДокумента").form
    assert str(form.main_attribute.type) == "ДокументОбъект.РеализацияТоваров"
    assert form.item("товарыцена").data_path == "Объект.Товары.Цена"
    handlers = {(one.owner, one.event): one for one in form.all_handlers()}
    assert handlers["", "OnCreateAtServer"].method == "ПриСозданииНаСервере"
    assert handlers["ЗаполнитьЦены", "Action"].method == "ЗаполнитьЦены"
    assert all(one.method in line_at(form.path, one.line) for one in handlers.values())
    goods = workspace.require("Справочник.Товары.ФормаСписка").form
    assert goods.main_attribute.main_table == "Catalog.Товары"
    assert line_at(goods.path, goods.main_attribute.query_line + 1) == goods.main_attribute.query.split("\n")[1]


def test_rights_hold_grants_and_denials(workspace):
    assert workspace.require("Роль.Менеджер").rights.of("catalog.товары").rights["Read"] is True
    full = workspace.require("Роль.ПолныеПрава").rights
    assert full.set_for_new_objects
    assert full.of("Document.РеализацияТоваров").rights == {"InteractiveDelete": False}


def test_files_named_in_another_case_or_unicode_form_are_found(demo):
    catalogs = demo / "src/cf/Catalogs"
    replace_in(demo / "src/cf/Configuration.xml", "<Catalog>Товары<", "<Catalog>Чай<")
    (catalogs / "Товары.xml").rename(catalogs / unicodedata.normalize("NFD", "чай.XML"))
    folder = (catalogs / "Товары").rename(catalogs / unicodedata.normalize("NFD", "Чай"))
    workspace = Workspace.open(demo)
    tea = workspace.require("Справочник.Чай")
    assert tea.child("Артикул")
    assert tea.modules()[kinds.MANAGER_MODULE].samefile(folder / "Ext/ManagerModule.bsl")
    assert workspace.locate(folder / "Ext/ManagerModule.bsl").name == "Справочник.Чай.МодульМенеджера"
    assert workspace.warnings == []


def test_every_kind_is_found_by_each_of_its_names():
    for kind in kinds.ALL_KINDS:
        for spelling in (kind.english, kind.russian.upper(), kind.plural.lower(), kind.russian_plural):
            assert kinds.find(spelling) is kind
        for category in kind.categories:
            name = types.TypeName(kind.english + category, "Имя")
            assert types.type_name(name.russian) == name
