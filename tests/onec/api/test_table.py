import pytest
from pygments_bsl.generated_data import GLOBAL_METHOD_NAMES, GLOBAL_PROPERTY_NAMES, TYPE_NAMES

from agent_profile.onec.api.model import UNKNOWN, bind
from agent_profile.onec.api.table import platform_api
from agent_profile.onec.schema.contexts import Context

api = platform_api()


def members():
    yield from map(api.function, api.function_names())
    yield from map(api.property, api.property_names())
    for described in api.described_types():
        yield from (*described.methods.values(), *described.properties.values())


def test_every_name_that_the_highlighter_knows_is_known():
    assert [name for name in GLOBAL_METHOD_NAMES if not api.function(name)] == []
    assert [name for name in GLOBAL_PROPERTY_NAMES if not api.property(name)] == []
    assert [name for name in TYPE_NAMES if not api.type(name)] == []


def test_every_function_and_property_has_an_english_name():
    listed = [one for one in members() if getattr(one, "types", ()) != (f"Перечисление{one.name}",)]
    assert sorted({member.name for member in listed if not member.english.isascii()}) == []


def test_no_member_hides_another_under_a_shared_english_name():
    for described in api.described_types():
        for table in (described.methods, described.properties):
            assert [one.name for one in table.values() if table[one.english.lower()].name != one.name] == []


def test_every_type_that_the_table_mentions_is_in_it():
    mentioned = set()
    for member in members():
        mentioned.update(getattr(member, "types", ()), getattr(member, "returns", ()))
        for signature in getattr(member, "signatures", ()):
            mentioned.update(name for parameter in signature.parameters for name in parameter.types)
    assert sorted(name for name in mentioned if not api.type(name)) == []


def test_either_script_and_any_case():
    assert api.function("strsplit") is api.function("СТРРАЗДЕЛИТЬ")
    assert api.type("valuetable").method("GROUPBY") is api.type("ТаблицаЗначений").method("свернуть")
    assert api.type("CatalogRef.Товары").name == "СправочникСсылка"
    assert api.type("_Объект") is None


def test_signatures_contexts_and_versions():
    date, message = api.function("Дата"), api.function("ПоказатьПредупреждение")
    assert [count for count in range(8) if date.accepts(count)] == [1, 3, 4, 5, 6]
    assert (message.is_function, message.accepts(1), message.accepts(2)) == (False, False, True)
    assert Context.SERVER not in message.contexts
    assert Context.THIN_CLIENT not in api.type("Запрос").contexts
    assert api.function("ВопросАсинх").since == (8, 3, 18)
    assert api.type("РезультатЗапроса").constructors == ()


def test_an_argument_decides_the_result():
    read = api.function("ПрочитатьJSON")
    assert "Соответствие" not in read.result([UNKNOWN])
    assert "Структура" not in read.result([UNKNOWN, True])
    assert {"Структура", "Соответствие"} < set(read.result([UNKNOWN, UNKNOWN]))


def test_a_family_keeps_the_objects_name():
    created = api.type("СправочникМенеджер").method("СоздатьЭлемент").returns
    assert bind(created, "СправочникМенеджер.Товары") == ("СправочникОбъект.Товары",)
    assert bind(created, "СправочникМенеджер") == ("СправочникОбъект",)


def test_system_enumerations():
    kinds = api.type(api.property("AccumulationRecordType").types[0])
    assert kinds.properties_complete
    assert kinds.property("Receipt").types == ("ВидДвиженияНакопления",)
    assert not api.type(api.property("WebЦвета").types[0]).properties_complete
    assert api.property("ТипМакета") is None


@pytest.mark.parametrize(
    ("owner", "position", "given", "fits"),
    [
        ("ОписаниеОповещения", 1, "Неопределено", False),
        ("ОписаниеОповещения", 1, "ФормаКлиентскогоПриложения", True),
        ("Массив", 0, "Структура", False),
        ("HTTPСоединение", 6, "Число", False),
        ("HTTPСоединение", 7, "ЗащищенноеСоединениеOpenSSL", False),
        ("HTTPСоединение", 1, "Строка", True),
        ("HTTPСоединение", 4, "Неопределено", True),
    ],
)
def test_arguments_of_constructors(owner, position, given, fits):
    assert api.fits(api.type(owner).constructors[-1].parameters[position], given) is fits


def test_only_a_numeric_string_is_a_number():
    (index,) = api.type("Массив").method("Получить").signatures[0].parameters
    assert api.fits(index, "Строка", "12")
    assert not api.fits(index, "Строка", "answer")
