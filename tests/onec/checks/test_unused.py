import textwrap

import pytest

from agent_profile.onec.checks.batch import source_files
from agent_profile.onec.checks.unused.search import find_unused
from tests.support.checks import DEMO, PLACES, in_method, workspace

FORM = "src/cf/Documents/РеализацияТоваров/Forms/ФормаДокумента/Ext/Form.xml"
EXPORT = "Процедура Лишняя() Экспорт\nКонецПроцедуры\n"
ATTRIBUTE = '<Attribute name="Запасной" id="2"><Type><v8:Type>xs:boolean</v8:Type></Type></Attribute></Attributes>'


def report(code, place="server", files=None):
    texts = {place: textwrap.dedent(code), **(files or {})}
    contents = {
        DEMO / PLACES.get(name, name): text if isinstance(text, bytes) else text.encode("utf-8-sig")
        for name, text in texts.items()
    }
    return find_unused(workspace().with_files(contents), [next(iter(contents))])


def unused(code, place="server", files=None):
    return [f"{found.kind} {found.name}" for found in report(code, place, files).found]


def in_handler(statements, declarations=""):
    return f"{declarations}\nПроцедура ПередУдалением(Отказ)\n{statements}\nКонецПроцедуры\n"


def test_the_demo_has_nothing_unused():
    assert find_unused(workspace(), source_files([DEMO])).found == []


def test_each_kind_with_its_line():
    code = """\
        Перем Забытая;
        Процедура ПередУдалением(Отказ)
            Нужная(1, 2);
        КонецПроцедуры
        Процедура Нужная(Первый,
                Второй)
            Итог = Первый;
            Возврат;
            Сообщить(1);
            Сообщить(2);
        КонецПроцедуры
        // Лишняя() больше не нужна.
        Процедура Лишняя(Параметр)
            А = 1;
            Лишняя(1);
        КонецПроцедуры
    """
    assert [(found.line, found.kind, found.name) for found in report(code, "object").found] == [
        (1, "variable", "Забытая"),
        (6, "parameter", "Второй"),
        (7, "variable", "Итог"),
        (9, "unreachable", "Нужная"),
        (13, "method", "Лишняя"),
    ]


@pytest.mark.parametrize(
    ("place", "code"),
    [
        ("object", "Процедура ОбработкаПроведения(Отказ, Режим) Сообщить(1); КонецПроцедуры"),
        ("object", "Procedure BeforeWrite(Cancel) Message(1); EndProcedure"),
        ("manager", "Процедура ОбработкаПолученияПредставления(Д, П, С) Сообщить(1); КонецПроцедуры"),
        ("form", "&НаКлиенте\nПроцедура ЗаполнитьЦены(Команда) Сообщить(1); КонецПроцедуры"),
        ("form", "&НаКлиенте\nПроцедура Подключаемый_Выполнить(Команда) Сообщить(1); КонецПроцедуры"),
        ("form", '&НаКлиенте\nПроцедура Тик() ПодключитьОбработчикОжидания("Тик", 1); КонецПроцедуры'),
        ("form", '&НаКлиенте\nПроцедура ШагДва() ПодключитьОбработчикОжидания("Шаг" + 2, 1); КонецПроцедуры'),
        ("server", "Процедура РассчитатьСуммуДокумента(Источник, Отказ) Экспорт Сообщить(1); КонецПроцедуры"),
        ("service", "Функция ТоварПолучить(Запрос) Возврат 1; КонецФункции"),
        ("extension", '&После("Метод")\nПроцедура Скд_Метод(Параметр) Сообщить(1); КонецПроцедуры'),
        ("server", "#Область ПрограммныйИнтерфейс\nФункция Ф(П) Экспорт\nВозврат 1;\nКонецФункции\n#КонецОбласти"),
        ("server", "#Region Public\nFunction F(P) Export\nReturn 1;\nEndFunction\n#EndRegion"),
        ("server", "// pi-1c: ignore unused\n" + EXPORT),
        ("server", "Процедура Записаться(Строка) Экспорт Строка.Обработчик = ТорговляСобытия; КонецПроцедуры"),
        ("object", "Процедура ВнешнееСоединениеЗагрузить(Данные) Экспорт Сообщить(1); КонецПроцедуры"),
        ("loose", EXPORT),
    ],
)
def test_what_is_called_from_outside_keeps_its_name_and_parameters(place, code):
    assert unused(code, place) == []


@pytest.mark.parametrize(
    ("path", "text", "is_used"),
    [
        ("manager", in_method("торговлясобытия.ЛИШНЯЯ();"), True),
        ("manager", in_method("ТорговляСобытия.Лишняя();").encode("cp1251"), True),
        ("manager", in_method("ТорговляСобытия.Лишняя();").encode("utf-16"), True),
        ("extension", in_method("ТорговляСобытия.Лишняя();"), True),
        ("manager", in_method("Параметр.Лишняя();"), True),
        ("manager", in_method('Параметр.Обработчик = ОбщегоНазначения.ОбщийМодуль("ТорговляСобытия");'), True),
        ("manager", in_method("Модуль = ТорговляСобытия; Модуль.Лишняя();"), True),
        ("manager", in_method('ФоновыеЗадания.Выполнить("ТорговляСобытия.Лишняя");'), True),
        ("src/cf/Reports/Р/Templates/С/Ext/Template.xml", "<expression>ТорговляСобытия.Лишняя(1)</expression>", True),
        ("src/cf/CommonForms/Ф/Ext/Form.bin", b'\xff\x00"' + "ТорговляСобытия.Лишняя();".encode(), True),
        ("manager", in_method("// ТорговляСобытия.Лишняя();"), False),
        ("manager", in_method('Сообщить("Строка лишняя в таблице");'), False),
        ("manager", in_method("УчетТоваров.Лишняя();"), False),
        ("manager", EXPORT + in_method("Лишняя(); Справочники.Контрагенты.Лишняя();"), False),
    ],
)
def test_an_exported_method_and_the_rest_of_the_project(path, text, is_used):
    assert unused(EXPORT, files={path: text}) == ([] if is_used else ["method Лишняя"])


@pytest.mark.parametrize("holder", ["Ext/Form.bin", "Ext/Form/Module.bsl"])
def test_an_ordinary_form_calls_its_object_without_a_dot(holder):
    form = "src/cf/Documents/РеализацияТоваров/Forms/Обычная"
    files = {f"{form}/Ext/Form.bin": b"\xff", f"{form}/{holder}": in_method("Лишняя();")}
    assert unused(EXPORT, "object") == ["method Лишняя"]
    assert unused(EXPORT, "object", files) == []


def test_the_parameters_of_a_cached_function_are_its_key():
    descriptor = "src/cf/CommonModules/ТорговляСобытия.xml"
    cached = (DEMO / descriptor).read_text(encoding="utf-8-sig").replace("DontUse", "DuringSession")
    code, caller = "Функция Ф(Ключ) Экспорт Возврат 1; КонецФункции", {"manager": in_method("ТорговляСобытия.Ф(1);")}
    assert unused(code, files=caller) == ["parameter Ключ"]
    assert unused(code, files={**caller, descriptor: cached}) == []


def test_many_names_are_searched_as_a_few_are():
    code = "".join(EXPORT.replace("Лишняя", f"Ёмкость{number}") for number in range(30))
    calls = in_method("".join(f"ТорговляСобытия.\u00a0ёМКОСТЬ{number}();" for number in range(1, 30)))
    assert unused(code, files={"manager": calls}) == ["method Ёмкость0"]


def test_an_extension_uses_the_private_names_of_its_base():
    code = "Перем Общая;\nПроцедура Скрытая()\nКонецПроцедуры"
    assert unused(code, "object") == ["variable Общая", "method Скрытая"]
    assert unused(code, "object", {"extended-object": in_method("Скрытая(); Сообщить(Общая);")}) == []


@pytest.mark.parametrize(
    ("caller", "expected"),
    [
        ("ТорговляСобытия.Вызываемая(1);", ["parameter Лишний"]),
        ("ТорговляСобытия.Вызываемая(1); Параметр.Вызываемая(1);", []),
        ('О = Новый ОписаниеОповещения("Вызываемая", ТорговляСобытия);', []),
    ],
)
def test_a_signature_is_fixed_by_any_use_but_a_plain_call(caller, expected):
    code = "Процедура Вызываемая(Лишний) Экспорт Сообщить(1); КонецПроцедуры"
    assert unused(code, files={"manager": in_method(caller)}) == expected


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        ("Перем А; Б = 1; Б = 2;", ["variable А", "variable Б"]),
        ("А = 1; Сообщить(Отказ.А);", ["variable А"]),
        ("Отказ = Истина; Склад = 1; Дата = 1;", []),
        ("Для Каждого С Из Товары Цикл КонецЦикла; Для Н = 1 По 2 Цикл КонецЦикла;", []),
        ('А = 1; Выполнить("Сообщить(А)");', []),
        ("А = 1;\n#Если ВебКлиент Тогда\nСообщить(А);\n#КонецЕсли", []),
        ("А = 1; Сообщить(", []),
        ("Попытка А = Отказ.Поле; Б = 1; Исключение Сообщить(1); КонецПопытки;", ["variable Б"]),
        (
            "Если Отказ Тогда Возврат; Иначе ВызватьИсключение 1; КонецЕсли; Сообщить(1);",
            ["unreachable ПередУдалением"],
        ),
        ("Пока Истина Цикл Сообщить(1); КонецЦикла; Сообщить(1);", ["unreachable ПередУдалением"]),
        ("Пока Истина Цикл Прервать; КонецЦикла; Сообщить(1);", []),
        ("Попытка Возврат; Исключение Сообщить(1); КонецПопытки; Сообщить(1);", []),
        ("Перейти ~М; ~М: Сообщить(1); Возврат;;", []),
        ("#Если ВнешнееСоединение Тогда\nВозврат;\n#КонецЕсли\nСообщить(1);", []),
    ],
)
def test_inside_a_method(statements, expected):
    assert unused(in_handler(statements), "object") == expected


@pytest.mark.parametrize(
    ("statement", "in_form", "elsewhere", "is_used"),
    [
        ("", "", "", False),
        ("// Запасной", "<v8:content>Запасной</v8:content>", "Запасной = 1;", False),
        ("Сообщить(Запасной);", "", "", True),
        ("Сообщить(ЭтотОбъект.Запасной);", "", "", True),
        ('Сообщить(ЭтотОбъект["Запас" + Команда]);', "", "", True),
        ("ЗаполнитьЗначенияСвойств(Команда, ЭтотОбъект);", "", "", True),
        ("", "<DataPath>Запасной</DataPath>", "", True),
        ("", "", "Сообщить(Параметр.Запасной);", True),
        ("", "", 'Сообщить(Параметр["Запасной"]);', True),
    ],
)
def test_form_attributes(statement, in_form, elsewhere, is_used):
    form = (DEMO / FORM).read_text(encoding="utf-8-sig").replace("</Attributes>", ATTRIBUTE + in_form)
    code = f"&НаКлиенте\nПроцедура ЗаполнитьЦены(Команда)\n{statement}\nКонецПроцедуры"
    found = unused(code, "form", {FORM: form, "manager": in_method(elsewhere)})
    assert found == ([] if is_used else ["attribute Запасной"])


def test_code_that_cannot_be_read_is_named():
    assert report(EXPORT, files={"Загрузка.epf": b"\xff"}).unread == [DEMO / "Загрузка.epf"]


@pytest.mark.parametrize("ending", [";", ""])
def test_the_event_fixes_the_parameters_of_a_handler_that_code_adds(ending):
    handler = "Процедура Принять(Источник, Лишний) Сообщить(Источник); КонецПроцедуры"
    assert unused(in_handler(f"ДобавитьОбработчик Отказ.Событие, Принять{ending}") + handler, "object") == []
    assert unused(in_handler("Принять(1, 2);") + handler, "object") == ["parameter Лишний"]


def test_an_exported_variable_is_read_by_a_copy_of_its_object():
    declaration = "Перем Флаг Экспорт;"
    assert unused(in_handler("Флаг = 1; ЗаполнитьЗначенияСвойств(Отказ, ЭтотОбъект);", declaration), "object") == []
    assert unused(in_handler("Флаг = 1;", declaration), "object") == ["variable Флаг"]
