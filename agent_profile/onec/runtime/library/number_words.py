"""Numbers in Russian words: ``ЧислоПрописью`` and ``СтрокаСЧислом``."""

from agent_profile.onec.runtime.arithmetic import multiply, rounded
from agent_profile.onec.runtime.conversion import to_boolean
from agent_profile.onec.runtime.enumerations import EnumValue
from agent_profile.onec.runtime.errors import Unsupported
from agent_profile.onec.runtime.global_context import function
from agent_profile.onec.runtime.library.formatting import Options, format_value, parse_options
from agent_profile.onec.runtime.library.locales import RUSSIAN, find_locale
from agent_profile.onec.runtime.values import Number

_SMALL = (
    *("", "один", "два", "три", "четыре", "пять", "шесть", "семь", "восемь", "девять", "десять", "одиннадцать"),
    *("двенадцать", "тринадцать", "четырнадцать", "пятнадцать", "шестнадцать", "семнадцать", "восемнадцать"),
    "девятнадцать",
)
_TENS = ("", "", "двадцать", "тридцать", "сорок", "пятьдесят", "шестьдесят", "семьдесят", "восемьдесят", "девяносто")
_HUNDREDS = ("", "сто", "двести", "триста", "четыреста", "пятьсот", "шестьсот", "семьсот", "восемьсот", "девятьсот")
_BY_GENDER = {("ж", 1): "одна", ("ж", 2): "две", ("с", 1): "одно"}
_THOUSANDS = (
    ("тысяча", "тысячи", "тысяч", "ж"),
    *((word, f"{word}а", f"{word}ов", "м") for word in ("миллион", "миллиард", "триллион")),
)
_DEFAULT_PLACES = 2


def _form(number: int) -> int:
    """Which of «рубль, рубля, рублей» follows it."""
    if number % 100 in range(11, 15):
        return 2
    return {1: 0, 2: 1, 3: 1, 4: 1}.get(number % 10, 2)


def _words(number: int, gender: str) -> list[str]:
    if number >= 1000 ** (len(_THOUSANDS) + 1):
        raise Unsupported("ЧислоПрописью от квадриллиона")
    words = []
    for power in range(len(_THOUSANDS), 0, -1):
        if count := number // 1000**power % 1000:
            names = _THOUSANDS[power - 1]
            words += [*_words(count, names[3]), names[_form(count)]]
    rest = number % 100
    last = rest if rest < len(_SMALL) else rest % 10
    words += [_HUNDREDS[number % 1000 // 100], _TENS[rest // 10], _BY_GENDER.get((gender, last), _SMALL[last])]
    return [word for word in words if word] or ["ноль"]


def _russian_options(format_string: str, name: str) -> Options:
    options = parse_options(format_string)
    if find_locale(options.get("Л", "")) is not RUSSIAN:
        raise Unsupported(f"{name} не на русском языке")
    return options


def _flag(options: Options, russian: str, english: str, default: bool) -> bool:
    value = options.get(russian) or options.get(english)
    return default if value is None else to_boolean(value)


@function("ЧислоПрописью")
def in_words(number: Number, format_string: str = "", subject: str = "") -> str:
    """``subject`` is «рубль, рубля, рублей, м, копейка, копейки, копеек, ж, 2»."""
    options = _russian_options(format_string, "ЧислоПрописью")
    if number < 0:
        raise Unsupported("ЧислоПрописью отрицательного числа")
    parts = [part.strip() for part in subject.split(",")] + [""] * 9
    places = int(parts[8]) if parts[8].isdecimal() else _DEFAULT_PLACES
    whole, fraction = divmod(int(multiply(rounded(number, places), 10**places)), 10**places)
    words = _words(whole, parts[3].lower())
    if _flag(options, "НП", "SN", True):
        words.append(parts[_form(whole)])
    if places:
        is_spelled = _flag(options, "ДП", "FS", False)
        words += _words(fraction, parts[7].lower()) if is_spelled else [str(fraction).zfill(places)]
        if _flag(options, "НД", "FN", True):
            words.append(parts[4 + _form(fraction)])
    text = " ".join(filter(None, words))
    return text[0].upper() + text[1:]


@function("СтрокаСЧислом")
def with_number(template: str, number: Number, kind: EnumValue, format_string: str = "") -> str:
    """The template has six forms: zero, one, two, few, many and other. Russian uses four of them."""
    _russian_options(format_string, "СтрокаСЧислом")
    forms = template.split(";")
    if len(forms) != 6:
        raise Unsupported("СтрокаСЧислом с шаблоном не из шести форм")
    is_other = kind.name == "Порядковое" or number != int(number)
    return forms[5 if is_other else (1, 3, 4)[_form(abs(int(number)))]].replace(
        "%1", format_value(number, f"ЧН=; {format_string}")
    )
