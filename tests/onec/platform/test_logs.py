import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_profile.onec.platform.logs import classify, read_log

KNOWN = [
    ("{Справочник.Справочник1.МодульОбъекта(2,10)}: Неопознанный оператор", "compile", "error"),
    ("{Справочник.С.Форма.УпрФормаСписка.Форма(2,13)}: Переменная не определена (Истиа)", "compile", "error"),
    ("{tests ОбщийМодуль.ОМ_Тесты.Модуль(54,2)}: Переменная не определена (ЮТест)", "compile", "error"),
    ("{Расш Документ.Заказ.МодульОбъекта(1,1)}: Variable is not defined (Икс)", "compile", "error"),
    ('ОбщийМодуль.М.Модуль Не обнаружено ссылок на процедуру: "X"', "unused", "warning"),
    ('Справочник.С.Форма.Ф.Форма Отсутствует обработчик:  X "X"', "handler", "error"),
    ('Catalog.C.Form.F.Form Handler missing: X "X"', "handler", "error"),
    ("РегистрСведений.X: Ни один из документов не является регистратором для регистра", "integrity", "error"),
    ("[ERROR] WebСервис.X - Empty name space", "integrity", "error"),
    ("Синтаксических ошибок не обнаружено!", "success", "success"),
    ("Ошибок не обнаружено", "success", "success"),
    ("No syntax errors found!", "success", "success"),
    ("No errors found", "success", "success"),
    ("Обновление конфигурации успешно завершено", "success", "success"),
    ('Файл - /DataProcessors/X/Forms/Y/Ext/Form.xml: Неверный путь к данным: "Список.Файлы".', "data-path", "error"),
    ("Файл - C:/д/Catalogs/X/Ext/Help/ru.html: Возможно неверная ссылка true внутри справки.", "help-link", "warning"),
    ("Файл - /Catalogs/X/Forms/Y/Ext/Form.xml: Неверное имя команды элемента формы. - Add", "file", "error"),
    ("Сбор служебной информации...", "progress", "notice"),
    ("Исключение XDTO произошло при чтении файла- C:\\src\\Catalogs\\X.xml", "xml", "error"),
    ("Неизвестный объект метаданных - Catalog.X", "xml", "error"),
    ("Неверное свойство объекта метаданных", "silent-loss", "error"),
    ("Свойство X не входит в состав объекта метаданных", "silent-loss", "error"),
    ("Неизвестное имя типа", "silent-loss", "error"),
    ("Неверное значение перечисления", "silent-loss", "error"),
    ("Для работы с конфигурацией необходима версия платформы не меньше", "version", "error"),
    ("Неизвестная версия формата 9.99", "version", "error"),
    ("Не удалось найти файл версий - /src/ConfigDumpInfo.xml", "no-dump-info", "error"),
    ('Не найден метод "X"', "applicability", "error"),
    ("Значение контролируемого свойства РежимСовместимости у объекта не совпадает", "applicability", "error"),
    ("Пользователь ИБ не идентифицирован", "login", "error"),
    ("The infobase user is not authenticated", "login", "error"),
    ("Идентификация пользователя не выполнена", "login", "error"),
    ("Ошибка блокировки информационной базы для конфигурирования", "designer-open", "error"),
    ("Error locking infobase for configuration", "designer-open", "error"),
    ("Ошибка исключительной блокировки информационной базы.", "sessions", "error"),
    ("Рабочий каталог заблокирован процессом: 12", "data-folder", "error"),
    ("Не найдена лицензия.", "licence", "error"),
    ("Операция не может быть выполнена с текущим составом лицензий.", "licence", "error"),
    ("Информационная база не обнаружена!", "no-base", "error"),
    ("Отсутствует файл базы данных", "no-base", "error"),
    ("Неопределена информационная база", "arguments", "error"),
    ("Ошибка в параметрах командной строки.", "arguments", "error"),
    ("Соединение с хранилищем конфигурации не установлено", "bound", "notice"),
    ("Объект захвачен для редактирования другим пользователем: Справочник.С (Админ)", "foreign-lock", "error"),
    ("Объект захвачен для редактирования: Справочник.Ошибки", "locked", "notice"),
    ("Object locked for editing: Catalog.Errors", "locked", "notice"),
    ("Объект получен из хранилища: Справочник.С", "received", "notice"),
    ("Загрузка невозможна: объект метаданных Enum.X не захвачен в хранилище!", "not-locked", "error"),
    ("[ERROR] Импорт конфигурации из XML завершен с ошибкой", "failure", "error"),
    ("Ошибок не обнаружено. Не удалось записать файл", "failure", "error"),
    ("Ошибка!", "failure", "error"),
    ("Обновление конфигурации базы данных отменено", "failure", "error"),
    ("Недостаточно памяти", "failure", "error"),
    ("Нарушение прав доступа!", "failure", "error"),
    ("Операция прервана пользователем", "failure", "error"),
    ("Access denied", "failure", "error"),
    ("Захват объекта отменен: Справочник.С", "unlocked", "notice"),
    ("Новый объект: РегистрСведений.Ошибки", "output", "notice"),
    ('name : "Ошибки"', "output", "notice"),
    ("Ошибки", "output", "notice"),
    ("Обработка данных ЖурналОшибок", "output", "notice"),
]


@pytest.mark.parametrize(("line", "kind", "level"), KNOWN)
def test_each_known_line_has_its_class(line, kind, level):
    message = classify(line)
    assert (message.kind, message.level) == (kind, level)


def test_a_finding_takes_its_source_line_and_is_said_once():
    finding = "{Расш ОбщийМодуль.М.Модуль(7, 12)}: Функция не определена\r\n\tА = <<?>>Ф(); (Проверка: %s)\r\n"
    [message] = read_log("\ufeff" + finding % "Веб-клиент" + finding % "Сервер")
    assert (message.extension, message.module, message.line, message.column) == ("Расш", "ОбщийМодуль.М.Модуль", 7, 12)
    assert message.text == "Функция не определена: А = <<?>>Ф();"


def test_files_and_objects_are_picked_out():
    assert (
        classify("Файл - C:\\Мой проект\\Catalogs\\X.xml: Неизвестное имя типа").file
        == "C:\\Мой проект\\Catalogs\\X.xml"
    )
    assert classify("[ERROR] WebСервис.X - Empty name space").module == "WebСервис.X"


@given(st.lists(st.sampled_from([line for line, _, _ in KNOWN]) | st.text(max_size=30), max_size=6))
def test_no_other_line_hides_an_error(lines):
    assert any(
        message.kind == "silent-loss" for message in read_log("\n".join([*lines, "Неизвестное имя типа", *lines]))
    )
