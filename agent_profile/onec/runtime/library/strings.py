"""The functions of strings. Positions count UTF-16 code units from 1."""

import re

from agent_profile.onec.runtime.comparison import collation_key
from agent_profile.onec.runtime.conversion import to_string
from agent_profile.onec.runtime.enumerations import EnumValue
from agent_profile.onec.runtime.errors import TOO_MANY_ARGUMENTS, BslError, invalid_argument
from agent_profile.onec.runtime.global_context import function
from agent_profile.onec.runtime.library.arrays import Array, ArrayBase
from agent_profile.onec.runtime.session import current_session
from agent_profile.onec.runtime.values import Number, Value

_WORD = re.compile(r"[^\W_]+")
_PLACEHOLDER = re.compile(r"%(?:(%)|(10|[1-9])(?!\d)|\((10|[1-9])\)|)")
_TRANSLATION = re.compile(r"""\s*(\w+)\s*=\s*(?:'((?:[^']|'')*+)'|"((?:[^"]|"")*+)")\s*;?""")
_LAST_CODE = 0xFFFF


@function("СтрДлина", of_language=True)
def length(text: str) -> int:
    return len(text)


@function("СокрЛ", of_language=True)
def trim_left(text: str) -> str:
    return text.lstrip()


@function("СокрП", of_language=True)
def trim_right(text: str) -> str:
    return text.rstrip()


@function("СокрЛП", of_language=True)
def trim(text: str) -> str:
    return text.strip()


@function("Лев", of_language=True)
def left(text: str, count: Number) -> str:
    return text[: max(int(count), 0)]


@function("Прав", of_language=True)
def right(text: str, count: Number) -> str:
    return text[-int(count) :] if count >= 1 else ""


@function("Сред", of_language=True)
def middle(text: str, first: Number, count: Number = -1) -> str:
    start = max(int(first), 1) - 1
    return text[start:] if count < 0 else text[start : start + int(count)]


@function("ВРег", of_language=True)
def upper(text: str) -> str:
    return text.upper()


@function("НРег", of_language=True)
def lower(text: str) -> str:
    return text.lower()


@function("ТРег", of_language=True)
def title(text: str) -> str:
    return _WORD.sub(lambda word: word[0].capitalize(), text)


@function("ПустаяСтрока", of_language=True)
def is_blank(text: str) -> bool:
    return not text.strip()


@function("Символ", of_language=True)
def character(code: Number) -> str:
    return chr(int(code)) if 0 <= code <= _LAST_CODE else ""


@function("КодСимвола", of_language=True)
def character_code(text: str, position: Number = 1) -> int:
    return ord(text[int(position) - 1]) if 1 <= int(position) <= len(text) else -1


@function("Найти", of_language=True)
def find_first(text: str, wanted: str) -> int:
    return text.find(wanted) + 1


@function("СтрНайти")
def find(
    text: str, wanted: str, direction: EnumValue | None = None, start: Number | None = None, occurrence: Number = 1
) -> int:
    if start is not None and text and not 1 <= start <= len(text):
        raise invalid_argument(4)
    if occurrence < 1:
        raise invalid_argument(5)
    is_backward = direction is not None and direction.name == "СКонца"
    index = (len(text) if is_backward else 1) - 1 if start is None else int(start) - 1
    found = -1
    for _ in range(int(occurrence)):
        found = text.rfind(wanted, 0, index + len(wanted)) if is_backward else text.find(wanted, index)
        if found < 0:
            break
        index = found - len(wanted) if is_backward else found + len(wanted)
    return found + 1


@function("СтрЗаменить", of_language=True)
def replace(text: str, old: str, new: str) -> str:
    return text.replace(old, new) if old else text


@function("СтрЧислоВхождений", of_language=True)
def count_occurrences(text: str, wanted: str) -> int:
    return text.count(wanted) if wanted else 0


def split_lines(text: str) -> list[str]:
    """A break at the very end starts no line."""
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n")


@function("СтрЧислоСтрок", of_language=True)
def count_lines(text: str) -> int:
    return len(split_lines(text))


@function("СтрПолучитьСтроку", of_language=True)
def get_line(text: str, number: Number) -> str:
    lines = split_lines(text)
    return lines[int(number) - 1] if 1 <= int(number) <= len(lines) else ""


@function("СтрСравнить")
def compare(first: str, second: str) -> int:
    left_key, right_key = collation_key(first.lower()), collation_key(second.lower())
    if left_key == right_key:
        return 0
    return -1 if left_key < right_key else 1


@function("СтрНачинаетсяС")
def starts_with(text: str, start: str) -> bool:
    if not start:
        raise invalid_argument(2)
    return text.startswith(start)


@function("СтрЗаканчиваетсяНа")
def ends_with(text: str, end: str) -> bool:
    if not end:
        raise invalid_argument(2)
    return text.endswith(end)


@function("СтрРазделить")
def split(text: str, separators: str, with_empty: bool = True) -> Array:
    """Each character of ``separators`` separates."""
    parts = re.split(f"[{re.escape(separators)}]", text) if separators else [text]
    return Array(parts if with_empty else filter(None, parts))


@function("СтрСоединить")
def join(parts: ArrayBase, separator: str = "") -> str:
    return separator.join(map(to_string, parts.items))


@function("СтрШаблон")
def fill_template(template: str, *values: Value) -> str:
    numbers = [0]

    def filled(found: re.Match[str]) -> str:
        if found[1]:
            return "%"
        if not (found[2] or found[3]):
            raise BslError(f"Ошибка в синтаксисе шаблона в позиции {found.end() + 1}")
        numbers.append(int(found[2] or found[3]))
        return to_string(values[numbers[-1] - 1]) if numbers[-1] <= len(values) else ""

    text = _PLACEHOLDER.sub(filled, template)
    if any(value is not None for value in values[max(numbers) :]):
        raise BslError(TOO_MANY_ARGUMENTS)
    return text


@function("НСтр")
def localized(source: str, language: str = "") -> str:
    wanted = (language or current_session().language).lower()
    position = 0
    while found := _TRANSLATION.match(source, position):
        if found[1].lower() == wanted:
            return found[3].replace('""', '"') if found[2] is None else found[2].replace("''", "'")
        position = found.end()
    return ""
