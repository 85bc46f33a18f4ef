"""``Формат``."""

import re
from datetime import datetime
from decimal import Decimal

from agent_profile.onec.runtime.arithmetic import EXACT, rounded
from agent_profile.onec.runtime.conversion import plain_digits, to_string
from agent_profile.onec.runtime.global_context import function
from agent_profile.onec.runtime.library.locales import Locale, find_locale
from agent_profile.onec.runtime.values import EMPTY_DATE, Number, Value, is_number

Options = dict[str, str]

_OPTION = re.compile(r"""(\w++)\s*+=\s*(?:'((?:[^']|'')*+)'|"((?:[^"]|"")*+)"|([^;]*))""")
_RUSSIAN_KEYS = {"L": "Л", "ND": "ЧЦ", "NFD": "ЧДЦ", "NS": "ЧС", "NDS": "ЧРД", "NGS": "ЧРГ", "NZ": "ЧН", "NLZ": "ЧВН"}
_RUSSIAN_KEYS |= {"NN": "ЧО", "NG": "ЧГ", "NF": "ЧФ", "DF": "ДФ", "DLF": "ДЛФ", "DE": "ДП", "BF": "БЛ", "BT": "БИ"}
_NEGATIVE_FORMS = {0: "({})", 1: "-{}", 2: "- {}", 3: "{}-", 4: "{} -"}
_INTEGER = re.compile(r"[-+]?\d{1,6}")
_NUMBER_MARK = re.compile(r"""'([^']*)'|"([^"]*)"|[ЧN]""")
_DATE_LETTERS = str.maketrans("дМгчЧмскв", "dMyhHmsqt")
_DATE_PART = re.compile(
    r"""'([^']*)'|"([^"]*)"|"""
    r"[дd]{1,4}|[МM]{1,4}|[гy]{1,4}|[чh]{1,2}|[ЧH]{1,2}|[мm]{1,2}|[сs]{1,2}|[кq]|[вt]{1,2}"
)


def parse_options(text: str) -> Options:
    """The parameters of a format string, by their Russian names in capitals."""
    options = {}
    for found in _OPTION.finditer(text):
        key, single_quoted, double_quoted, bare = found.groups("")
        value = single_quoted.replace("''", "'") or double_quoted.replace('""', '"') or bare.strip()
        options[_RUSSIAN_KEYS.get(key.upper(), key.upper())] = value
    return options


@function("Формат", of_language=True)
def format_value(value: Value, format_string: str = "") -> str:
    options = parse_options(format_string)
    locale = find_locale(options.get("Л", ""))
    if type(value) is bool:
        return options.get("БИ" if value else "БЛ", locale.no_and_yes[value])
    if type(value) is datetime:
        return _format_date(value, options, locale)
    return _format_number(value, options, locale) if is_number(value) else to_string(value)


def _integer(options: Options, key: str) -> int | None:
    found = _INTEGER.match(options.get(key, ""))
    return int(found[0]) if found else None


def _format_number(number: Number, options: Options, locale: Locale) -> str:
    shifted = Decimal(number).scaleb(-(_integer(options, "ЧС") or 0), EXACT)
    whole, fraction = _digits(shifted.copy_abs(), options)
    if (not number or whole + fraction == "0") and options.get("ЧН") != "":
        return options.get("ЧН", "")
    is_negative = number < 0 and bool((whole + fraction).strip("0"))
    text = (options.get("ЧРГ") or locale.group_separator)[0].join(_groups(whole, options.get("ЧГ", "3,0")))
    if fraction:
        text += (options.get("ЧРД") or locale.decimal_separator)[0] + fraction
    if is_negative:
        form = _integer(options, "ЧО")
        text = _NEGATIVE_FORMS.get(1 if form is None else form, "-{}").format(text)
    if template := options.get("ЧФ"):
        return _NUMBER_MARK.sub(lambda mark: text if mark.lastindex is None else mark[mark.lastindex], template)
    return text


def _digits(number: Number, options: Options) -> tuple[str, str]:
    """Before the point and after it. A number too long for ``ЧЦ`` becomes all nines."""
    total, places = max(_integer(options, "ЧЦ") or 0, 0), _integer(options, "ЧДЦ")
    if not {"ЧЦ", "ЧДЦ"} & options.keys():
        whole, _, fraction = plain_digits(number).partition(".")
        return whole, fraction
    places = max(places or 0, 0)
    if total:
        places = min(places, total)
    whole, _, fraction = plain_digits(rounded(number, places)).partition(".")
    if total:
        room = total - places
        if len(whole.lstrip("0")) > room:
            return "9" * room, "9" * places
        whole = whole.zfill(room) if "ЧВН" in options else whole
        whole = whole if room else ""
    return whole, fraction.ljust(places, "0")


def _groups(digits: str, grouping: str) -> list[str]:
    """``grouping`` is the size of the last group, then of the others: 0 for the same, or nothing for no more groups."""
    sizes = [int(size) for size in re.findall(r"\d{1,6}", grouping)] or [0]
    size = sizes[0]
    next_size = (sizes[1] or size) if len(sizes) > 1 else 0
    groups, end = [], len(digits)
    while 0 < size < end:
        groups.append(digits[end - size : end])
        end -= size
        size = next_size
    return [digits[:end], *reversed(groups)]


def _format_date(date: datetime, options: Options, locale: Locale) -> str:
    if date == EMPTY_DATE:
        return options.get("ДП", "")
    pattern = options.get("ДФ") or _local_pattern(options.get("ДЛФ", ""), locale)
    parts = [found[0].translate(_DATE_LETTERS) for found in _DATE_PART.finditer(pattern)]
    has_day = "d" in parts or "dd" in parts

    def written(found: re.Match[str]) -> str:
        if found.lastindex:
            return found[found.lastindex]
        return _date_part(date, found[0].translate(_DATE_LETTERS), locale, has_day=has_day)

    return _DATE_PART.sub(written, pattern)


def _local_pattern(code: str, locale: Locale) -> str:
    letters = code.upper().replace("D", "Д").replace("T", "В")
    date = locale.long_date_pattern if "ДД" in letters else locale.date_pattern
    if "Д" in letters and "В" not in letters:
        return date
    return locale.time_pattern if letters == "В" else f"{date} {locale.time_pattern}"


def _date_part(date: datetime, letters: str, locale: Locale, *, has_day: bool) -> str:
    match letters:
        case "ddd" | "dddd":
            return (locale.weekdays if letters == "dddd" else locale.short_weekdays).split()[date.weekday()]
        case "MMM":
            return locale.short_months.split()[date.month - 1]
        case "MMMM":
            return (locale.months_after_day if has_day else locale.months).split()[date.month - 1]
        case "yyy" | "yyyy":
            return f"{date.year:04}"
        case "t" | "tt":
            return "AM" if date.hour < 12 else "PM"
    numbers = {"d": date.day, "M": date.month, "y": date.year % 100, "q": (date.month + 2) // 3}
    numbers |= {"h": date.hour % 12 or 12, "H": date.hour, "m": date.minute, "s": date.second}
    return str(numbers[letters[0]]).zfill(len(letters))
