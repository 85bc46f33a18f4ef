import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_profile.core.errors import UserError
from agent_profile.onec.editing import objects, shorthand
from agent_profile.onec.schema import kinds


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("", {}),
        ('{"ДлинаКода": 5}', {"ДлинаКода": 5}),
        (" ДлинаКода = 5 ;Пояснение=раз; два;", {"ДлинаКода": "5", "Пояснение": "раз; два"}),
        ('Формат="ЧДЦ=2; ЧН=0"; Маска=', {"Формат": "ЧДЦ=2; ЧН=0", "Маска": ""}),
        (
            "Тип+=Число(5,2), Дата; Тип+=Булево; Тип-=Строка",
            {"Тип": {"add": ["Число(5,2)", "Дата", "Булево"], "remove": ["Строка"]}},
        ),
        ('Расписание={"every": 60}', {"Расписание": {"every": 60}}),
    ],
)
def test_settings(said, meant):
    assert shorthand.settings(said) == meant


def test_columns_gather_under_their_tabular_section():
    section, field = shorthand.members(kinds.ATTRIBUTE, ["Т.А: Дата", "Б: Число(5,2); Синоним=Бэ", "т.В:Булево"])
    assert (section.kind, [one.name for one in section.members]) == (kinds.TABULAR_SECTION, ["А", "В"])
    assert field.properties == {"Type": "Число(5,2)", "Синоним": "Бэ"}


def test_several_members_in_one_line_are_told_from_a_composite_type():
    fields = shorthand.members(kinds.RESOURCE, ["А: Число(5,2), Булево, Б: Дата"])
    assert [(one.name, one.properties["Type"]) for one in fields] == [("А", "Число(5,2), Булево"), ("Б", "Дата")]
    assert [one.name for one in shorthand.members(kinds.ENUM_VALUE, ["А, Б", "В: раз, два"])] == ["А", "Б", "В"]


def test_paths_that_spell_alike_get_different_names():
    assert [one.name for one in shorthand.routes(None, ["GET /a/{b}", "GET /a/b", "PUT a/b"])] == ["AB", "AB2", "AB2"]


@given(st.lists(st.sampled_from([*'АБ;:=+"{[., (', "Тип", "Дата", "Синоним"])).map("".join))
def test_no_line_ends_in_a_traceback(line):
    for read in (shorthand.settings, lambda text: shorthand.members(kinds.ATTRIBUTE, [text])):
        try:
            assert isinstance(read(line), dict | list)
        except UserError as error:
            assert str(error)


ANYTHING = [
    None,
    True,
    -1,
    1.5,
    "",
    "Товары",
    "a.b.c",
    "Справочник.Товары",
    [],
    [None],
    [[1]],
    {},
    {"a": None},
    {"add": 5},
]


@pytest.mark.parametrize(
    "name", ["Справочник.Товары", "Справочник.Товары.Артикул", "Подсистема.Продажи", "Роль.Менеджер"]
)
def test_any_value_of_any_property_is_written_or_refused(dump, name):
    item = dump.require(name)
    refused = 0
    for known in [*(one.local for one in item.properties.children[1:]), "StandardAttributes", "RestrictionTemplates"]:
        for value in ANYTHING:
            try:
                objects.change(dump, item, {known: value})
            except UserError:
                refused += 1
    assert refused
    assert dump.draft.changes()
