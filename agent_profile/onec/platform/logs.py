"""What each line that Designer or ibcmd prints means. Both languages are matched."""

import re
from dataclasses import dataclass, replace
from typing import Literal

Level = Literal["error", "warning", "notice", "success"]


@dataclass(frozen=True)
class Message:
    """``module`` is an id such as ``ОбщийМодуль.X.Модуль``; ``file`` is a path as the platform printed it."""

    kind: str
    level: Level
    text: str
    module: str = ""
    extension: str = ""
    file: str = ""
    line: int = 0
    column: int = 0
    subject: str = ""  # The object that a repository line is about.


_OBJECT = r":\s*(?P<subject>\S+)"
_STAGES = "Обработка структуры базы данных|Сбор служебной информации|Принятие изменений|Построение индекса справки"
# The first match decides, so the specific stands before the general.
_RULES: tuple[tuple[str, Level, str], ...] = (
    ("foreign-lock", "error", rf"захвачен для редактирования другим пользователем{_OBJECT}"),
    ("foreign-lock", "error", rf"locked for editing by another user{_OBJECT}"),
    ("locked", "notice", rf"^(?:Объект захвачен для редактирования|Object locked for editing){_OBJECT}"),
    ("received", "notice", rf"^Объект получен из хранилища{_OBJECT}"),
    ("committed", "notice", rf"^Объект помещен в хранилище{_OBJECT}"),
    ("unchanged", "notice", rf"^Объект не был изменен{_OBJECT}"),
    ("unlocked", "notice", rf"^Захват объекта отменен{_OBJECT}"),
    ("was-not-locked", "notice", rf"^Объект не захвачен для редактирования{_OBJECT}"),
    ("bound", "notice", r"^Соединение с хранилищем конфигурации не установлено|repository is not established"),
    ("in-repository", "error", r"конфигурация помещена в хранилище|база подключена к хранилищу конфигурации"),
    ("not-locked", "error", r"не захвачен в хранилище"),
    ("no-such-object", "error", r"отсутствующие в обеих конфигурациях|список объектов пуст"),
    ("licence", "error", r"Не найдена лицензия|текущим составом лицензий|licen[sc]e (?:is )?not found"),
    ("login", "error", r"ИБ не идентифицирован|Идентификация пользователя не выполнена|is not authenticated"),
    ("login", "error", r"требуется аутентификация в информационной базе"),
    ("sessions-denied", "error", r"Начало сеанса с информационной базой запрещено"),
    ("file-shared", "error", r"Ошибка разделения доступа к базе данных"),
    ("wants-window", "error", r"Запрещено использование окон"),
    ("same-extension", "error", r"пересечение внутренних идентификаторов с расширением"),
    ("designer-open", "error", r"блокировки информационной базы для конфигурирования|locking infobase for config"),
    ("sessions", "error", r"Ошибка исключительной блокировки|exclusive(?:ly)? (?:infobase )?lock"),
    ("data-folder", "error", r"Рабочий каталог заблокирован"),
    ("no-base", "error", r"Информационная база не обнаружена|Отсутствует файл базы данных|Infobase (?:is )?not found"),
    ("no-extension", "error", r"расширение конфигурации (?:с указанным именем )?не найдено"),
    ("arguments", "error", r"Неопределена информационная база|Ошибка в параметрах командной строки"),
    ("version", "error", r"необходима версия платформы|Неизвестная версия формата|Unknown format version"),
    ("version", "error", r"версий клиента и сервера|версии клиента и сервера"),
    ("no-dump-info", "error", r"Не удалось найти файл версий"),
    ("help-link", "warning", r"Возможно неверная ссылка .* внутри справки"),
    ("silent-loss", "error", r"Неверное свойство объекта метаданных|не входит в состав объекта метаданных"),
    ("silent-loss", "error", r"Неизвестное имя типа|Неверное значение перечисления|Unknown type name"),
    ("data-path", "error", r"Неверный путь к данным"),
    ("xml", "error", r"Исключение XDTO|XDTO exception|Неизвестный объект метаданных|Unknown metadata object"),
    ("file", "error", r"^(?:Файл|File) - "),
    ("applicability", "error", r"Не найден метод|Значение контролируемого свойства|не может быть применено"),
    ("unused", "warning", r"Не обнаружено ссылок на (?:процедуру|функцию)"),
    ("handler", "error", r"Отсутствует обработчик|Handler missing"),
    ("progress", "notice", rf"^(?:{_STAGES})\.\.\.$"),
    ("integrity", "error", r"не является регистратором|^\[ERROR\] \w+(?:\.\w+)+ - "),
)
_COMPILED = [(kind, level, re.compile(pattern, re.IGNORECASE)) for kind, level, pattern in _RULES]
_SUCCESS = re.compile(
    r"(?:Синтаксических )?ошибок не обнаружено|No (?:syntax )?errors (?:were )?found|(?:ошибок|errors): 0\b"
    r"|успешно заверш\w+|заверш\w+ успешно|без ошибок|successfully",
    re.IGNORECASE,
)
# Whole words outside quotes and dotted names, since objects are often called «Ошибки» or ErrorLog.
_NAMES = re.compile(r'"[^"]*+"|\'[^\']*+\'|(?<!\S)[^\s./\\]*+[./\\]\w\S*+')
_FAILURE = re.compile(
    r"\b(?:ошиб(?:к[аиуе]|кой|ками|ок)|не удалось|невозможн[оа]|не выполнен[оа]?|не найден[оаы]?|исключение"
    r"|отказано|поврежден[оа]?|(?:отменен|прерван|запрещен|заблокирован)[оа]?|недостаточно|нарушение прав"
    r"|не (?:может|могут) быть|не существует|aborted|cancell?ed|denied|insufficient|not enough|out of memory|violation"
    r"|errors?|err|fatal|failed|failure|cannot|unable|exception|not found)\b",
    re.IGNORECASE,
)
_WARNING = re.compile(r"^\[WARN|\bпредупреждени[ея]\b|\bwarning\b", re.IGNORECASE)
_LOCATION = re.compile(
    r"\{(?:(?P<extension>[^\s{}]++) )?(?P<module>[^\s(){}]++)"
    r"\((?P<line>[0-9]{1,9})(?:, ?(?P<column>[0-9]{1,9}))?\)\}: ?"
)
_FILE = re.compile(r"(?:Файл|File|файла|file) ?- (?P<file>.{1,1000}?\.(?:xml|bsl|html|bin|txt))(?![\w/\\])")
_NAMED = re.compile(r"(?:\[\w+\] )?(?:(?P<extension>\w++) )?(?P<module>\w++(?:\.\w++)++)[: ]")
_CHECK_MODE = re.compile(r"\s?\((?:Проверка|Check\w*): [^()]*\)$")


def read_log(text: str) -> list[Message]:
    """One message for each line that says something new: a finding repeats for every mode checked."""
    messages: list[Message] = []
    for line in filter(None, (raw.strip("\ufeff \t") for raw in text.splitlines())):
        if "<<?>>" in line and messages and not _LOCATION.match(line):
            messages[-1] = replace(messages[-1], text=f"{messages[-1].text}: {_CHECK_MODE.sub('', line)}")
        else:
            messages.append(classify(line))
    return list(dict.fromkeys(messages))


def classify(line: str) -> Message:
    if place := _LOCATION.search(line):
        text = _CHECK_MODE.sub("", line[place.end() :])
        row, column = int(place["line"]), int(place["column"] or 0)
        return Message("compile", "error", text, place["module"], place["extension"] or "", line=row, column=column)
    for kind, level, pattern in _COMPILED:
        if found := pattern.search(line):
            return _placed(Message(kind, level, line, subject=found.groupdict().get("subject", "")))
    rest = _SUCCESS.sub("", line)
    # A single word is a name from a listing.
    if not line.strip('"').isidentifier() and _FAILURE.search(_NAMES.sub("", rest)) and not line.startswith("[WARN"):
        return _placed(Message("failure", "error", line))
    if rest != line:
        return Message("success", "success", line)
    return Message("warning", "warning", line) if _WARNING.search(line) else Message("output", "notice", line)


def _placed(message: Message) -> Message:
    if file := _FILE.search(message.text):
        return replace(message, file=file["file"])
    if named := _NAMED.match(message.text):
        return replace(message, module=named["module"], extension=named["extension"] or "")
    return message
