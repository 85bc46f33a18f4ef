import pytest

from agent_profile.core.errors import UserError
from tests.support.indexed import FORM, common, indexed

MODULE = common("УчетТоваров")
TEXT = """Функция Найденный(Код, Что)
    Товар = Справочники.Товары.НайтиПоКоду(Код);
    Данные = Новый Структура("Ключ", Товар);
    Запрос = Новый Запрос("ВЫБРАТЬ Т.Контрагент ИЗ Документ.РеализацияТоваров КАК Т");
    А = Товар.Артикул + Данные.Ключ + Что.Поле + Ценообразование.ЦенаТовара(Товар);
    Возврат Товар;
КонецФункции
"""


def place(text, path, before):
    """Of the first character after ``before``."""
    head = text[: text.index(before) + len(before)]
    return f"{path}:{head.count(chr(10)) + 1}:{len(head.rpartition(chr(10))[2]) + 1}"


def test_each_kind_of_name_is_told_with_its_type_and_declaration(demo):
    index, goods = indexed(demo, {MODULE: TEXT}), "СправочникСсылка.Товары"
    expected = {
        "Возврат ": ("variable", "Товар", goods, 2),
        "(Код, Что)\n    ": ("variable", "Товар", goods, 2),
        "НайтиПоКоду(": ("parameter", "Код", "", 1),
        "Справочники.Товары.": ("platform", "СправочникМенеджер.НайтиПоКоду", goods, 2),
        "Данные.": ("local-name", "Ключ", goods, 3),
        "Что.": ("unknown", "Поле", "", 5),
        "А = Товар.": ("member", "Справочник.Товары.Реквизит.Артикул", "Строка", None),
        "ВЫБРАТЬ Т.": (
            "member",
            "Документ.РеализацияТоваров.Реквизит.Контрагент",
            "СправочникСсылка.Контрагенты",
            None,
        ),
        "Справочники.": ("object", "Справочник.Товары", "СправочникМенеджер.Товары", None),
    }
    for before, (kind, name, type_name, line) in expected.items():
        (found,) = index.definitions(place(TEXT, MODULE, before))
        assert (found.kind, found.name, found.type) == (kind, name, type_name), before
        assert (found.path, found.line) == (MODULE, line) if line else found.path.endswith(".xml")


def test_a_place_names_a_method_for_other_questions_too(demo):
    index, at_call = indexed(demo, {MODULE: TEXT}), place(TEXT, MODULE, "Ценообразование.")
    (found,) = index.definitions(at_call)
    assert (found.name, found.path) == ("Ценообразование.ЦенаТовара", common("Ценообразование"))
    assert index.callers(at_call) == index.callers("Ценообразование.ЦенаТовара")


def test_a_place_in_a_form(demo):
    path = FORM.replace("/Module.bsl", ".xml")
    at_path = place((demo / path).read_text(encoding="utf-8-sig"), path, "<DataPath>Объект.Скл")
    assert [one.name for one in indexed(demo).definitions(at_path)] == ["Документ.РеализацияТоваров.Реквизит.Склад"]


@pytest.mark.parametrize(
    "data", [TEXT.replace("\n", "\r\n").encode("utf-8-sig"), TEXT.encode("cp1251")], ids=["crlf", "cp1251"]
)
def test_columns_count_characters_however_the_file_was_saved(demo, data):
    (found,) = indexed(demo, {MODULE: data}).definitions(place(TEXT, MODULE, "Возврат "))
    assert (found.name, found.line) == ("Товар", 2)


def test_a_wrong_place_says_what_is_wrong(demo):
    index = indexed(demo, {MODULE: TEXT})
    (demo / "заметка.txt").write_text("Товар", encoding="utf-8")
    wrong = {f"{MODULE}:99:1": "нет строки", f"{MODULE}:2:0": "нет строки", f"{MODULE}:2:2": "нет имени"}
    for typed, message in (wrong | {"заметка.txt:1:1": "нет в индексе", "../Нет.bsl:1:1": "нет в индексе"}).items():
        with pytest.raises(UserError, match=message):
            index.definitions(typed)
