"""How Russian and American English write numbers and dates. Other locales are unsupported."""

from dataclasses import dataclass

from agent_profile.onec.runtime.conversion import GROUP_SEPARATOR
from agent_profile.onec.runtime.errors import Unsupported


@dataclass(frozen=True)
class Locale:
    """The lists of names are separated by spaces. The patterns are those of ``ДФ``."""

    decimal_separator: str
    group_separator: str
    no_and_yes: tuple[str, str]
    months: str
    months_after_day: str
    short_months: str
    weekdays: str
    short_weekdays: str
    date_pattern: str
    long_date_pattern: str
    time_pattern: str


RUSSIAN = Locale(
    ",",
    GROUP_SEPARATOR,
    ("Нет", "Да"),
    "Январь Февраль Март Апрель Май Июнь Июль Август Сентябрь Октябрь Ноябрь Декабрь",
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
    "янв. февр. март апр. май июнь июль авг. сент. окт. нояб. дек.",
    "понедельник вторник среда четверг пятница суббота воскресенье",
    "Пн Вт Ср Чт Пт Сб Вс",
    "dd.MM.yyyy",
    "d MMMM yyyy'\u00a0г.'",
    "H:mm:ss",
)
_ENGLISH_MONTHS = "January February March April May June July August September October November December"
ENGLISH = Locale(
    ".",
    ",",
    ("No", "Yes"),
    _ENGLISH_MONTHS,
    _ENGLISH_MONTHS,
    "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec",
    "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
    "Mon Tue Wed Thu Fri Sat Sun",
    "M/d/yyyy",
    "dddd, MMMM d, yyyy",
    "h:mm:ss tt",
)
_LOCALES = {"": RUSSIAN, "ru": RUSSIAN, "ru_ru": RUSSIAN, "en": ENGLISH, "en_us": ENGLISH}


def find_locale(code: str) -> Locale:
    found = _LOCALES.get(code.lower())
    if found is None:
        raise Unsupported(f"Локализация {code}")
    return found
