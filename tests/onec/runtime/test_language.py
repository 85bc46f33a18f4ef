import pytest

from tests.support.running import printed, run, shown, stopped


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("0.1 + 0.2 = 0.3", "Да"),
        ("2 / 3", "0,666666666666666666666666667"),
        ("12345678901234567890.123456789012 * 10", "123 456 789 012 345 678 901,23456789012"),
        ("-7 % 2", "-1"),
        ('"5" + 1', "51"),
        ('5 + "1,5"', "6,5"),
        ("1 - -2", "3"),
        ("'20240131' + 86400", "01.02.2024 0:00:00"),
        ("'20240102' - '20240101'", "86 400"),
        ('"ёж" < "Жук"', "Да"),
        ("Null = Неопределено", "Нет"),
        ("Ложь И 1 / 0", "Нет"),
        ("Не 1 = 2 Или 1 / 0", "Да"),
        ('?("истина", 1, 1 / 0)', "1"),
        ('TypeOf(New Array) = Тип("массив")', "Да"),
        (" + ".join(["1"] * 3000), "3 000"),
    ],
    ids=lambda text: text[:40],
)
def test_expression(expression, expected):
    assert shown(expression) == expected


def test_a_parameter_without_val_writes_the_callers_variable_property_or_item():
    code = """Перем М;
    Процедура Дальше(П) П = П + 1 КонецПроцедуры
    Процедура Шаг(П, Знач З = 0) Дальше(П); Дальше(З) КонецПроцедуры
    А = 1; Б = 1; М = 1; С = Новый Структура("К", 1); Р = Новый Массив(1); Р[0] = 1;
    Шаг(А, Б); Шаг((Б)); Шаг(М); Шаг(С.К); Шаг(Р[0]);
    Сообщить("" + А + Б + М + С.К + Р[0]);"""
    assert printed(code) == "21222"


def test_a_skipped_argument_takes_the_default_and_undefined_does_not():
    code = (
        'Функция Ф(А, Б = -2, В = 3) Возврат "" + А + Б + В КонецФункции Сообщить(Ф(, , 5) + "/" + Ф(1, Неопределено))'
    )
    assert printed(code) == "-25/13"


def test_the_counter_of_a_loop_is_a_variable_and_its_limit_is_computed_once():
    code = """Н = 6; Для К = 1 По Н Цикл Н = 0; Если К = 2 Тогда К = 4; Продолжить КонецЕсли; Сообщить(К) КонецЦикла;
    Сообщить(К)"""
    assert printed(code) == "1|5|6|7"


def test_goto_leaves_blocks_and_loops_keep_their_exits():
    code = """Для К = 1 По 5 Цикл
        Если К = 1 Тогда Перейти ~Мимо КонецЕсли;
        Если К = 2 Тогда Продолжить ИначеЕсли К = 4 Тогда Прервать КонецЕсли;
        Сообщить("а");
        ~Мимо: Сообщить(К);
    КонецЦикла"""
    assert printed(code) == "1|а|3"


def test_a_thousand_branches_compile():
    branches = " ".join(f"ИначеЕсли А = {number} Тогда Сообщить({number})" for number in range(1000))
    assert printed(f"А = 999; Если Ложь Тогда {branches} КонецЕсли") == "999"


def test_an_error_has_its_line_and_the_callers():
    outcome, _ = run("Функция Ф(А)\nЕсли А = 1 Тогда\nИначеЕсли 1 / А Тогда\nКонецЕсли\nКонецФункции\n\nФ(0)")
    assert (outcome.status, outcome.text) == ("raised", "Деление на 0")
    assert [place.line for place in outcome.stack] == [3, 7]


def test_a_rethrown_error_keeps_its_line():
    code = """Попытка
        Попытка А = Новый Массив; А.Получить(1)
        Исключение ВызватьИсключение КонецПопытки
    Исключение Сообщить(ОписаниеОшибки()); Сообщить(КраткоеПредставлениеОшибки(ИнформацияОбОшибке())) КонецПопытки"""
    cause = "Индекс находится за границами массива"
    assert printed(code) == f"{{Модуль(2)}}: Ошибка при вызове метода контекста (Получить): {cause}|{cause}"


def test_execute_sees_and_writes_variables_but_adds_none():
    code = """А = 1; Выполнить("А = А + 1; Б = 5"); Сообщить(Вычислить("А * 10"));
    Попытка Вычислить("Б") Исключение Сообщить("нет") КонецПопытки"""
    assert printed(code) == "20|нет"


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("А = Б", "not_compiled: Переменная не определена (Б)"),
        ("Нет()", "not_compiled: Процедура или функция с указанным именем не определена (Нет)"),
        ('А = Лев("а")', "not_compiled: Лев"),
        ("А = Сообщить(1)", "not_compiled: Сообщить"),
        ("А = Новый Словарь", "not_compiled: Соответствие"),
        ('А = Новый COMОбъект("x")', "unsupported: Новый COMОбъект"),
        ("А = New RareLongName", "unsupported: Новый RareLongName"),
        ('УдалитьФайлы("x")', "unsupported: УдалитьФайлы"),
        ('Выполнить("УдалитьФайлы(1)")', "unsupported: УдалитьФайлы"),
    ],
)
def test_no_try_hides_a_compile_fault_or_what_is_unsupported(statement, expected):
    status, _, words = expected.partition(": ")
    outcome, _ = run(f"Попытка {statement} Исключение КонецПопытки")
    assert outcome.status == status
    assert words in outcome.text


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("А = 1; А.Б = 2", "Значение не является значением объектного типа (Б)"),
        ("А = Новый Массив; А.Содержит(1)", "Метод объекта не обнаружен (Содержит)"),
        ("А = Новый Массив; Б = А.Добавить(1)", "Обращение к процедуре объекта как к функции (Добавить)"),
        ("А = Новый Массив; А.Добавить(1, 2)", "Слишком много фактических параметров"),
        ("А = Новый Массив; Б = А.__class__", "Поле объекта не обнаружено (__class__)"),
        ("Если Неопределено Тогда КонецЕсли", "Преобразование значения к типу Булево не может быть выполнено"),
        ("Для Каждого А Из 1 Цикл КонецЦикла", "Итератор для значения не определен"),
    ],
)
def test_a_fault_that_the_compiler_cannot_see_is_raised_when_reached(code, text):
    assert stopped(code) == f"raised: {text}"


def test_nesting_that_python_cannot_compile_is_unsupported_at_its_line():
    outcome, _ = run("Пока Ложь Цикл\n" * 25 + "КонецЦикла;\n" * 25)
    assert outcome.status == "unsupported"
    assert 20 < outcome.stack[0].line <= 25


def test_endless_recursion_is_a_limit():
    assert stopped("Процедура П() Попытка П() Исключение КонецПопытки КонецПроцедуры П()") == "limit: depth"
