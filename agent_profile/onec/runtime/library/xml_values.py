"""Simple values as XML writes them."""

import re
from datetime import datetime
from decimal import Decimal

from agent_profile.onec.api.table import platform_api
from agent_profile.onec.runtime.arithmetic import shift_date
from agent_profile.onec.runtime.conversion import plain_digits, simplified
from agent_profile.onec.runtime.enumerations import HOLDER_PREFIX, EnumValue, enum_value
from agent_profile.onec.runtime.errors import BslError, Unsupported, invalid_argument
from agent_profile.onec.runtime.global_context import function
from agent_profile.onec.runtime.library.arrays import Numbered
from agent_profile.onec.runtime.library.binary_conversions import from_base64, to_base64
from agent_profile.onec.runtime.library.binary_data import BinaryData
from agent_profile.onec.runtime.library.dates import to_local
from agent_profile.onec.runtime.library.structures import Keyed
from agent_profile.onec.runtime.library.uuids import Uuid
from agent_profile.onec.runtime.types import TypeValue, family_named
from agent_profile.onec.runtime.values import NULL, Number, Value, is_number, type_name_of

FORBIDDEN_CHARACTER = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|[\ud800-\udbff](?![\udc00-\udfff])|(?<![\ud800-\udbff])[\udc00-\udfff]"
)
_ISO_DATE = re.compile(r"(\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d)?)?)(?:\.\d+)?(Z|([-+])(\d\d):?(\d\d)?)?", re.ASCII)
_DECIMAL = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?", re.ASCII)
_SERIALIZED_ENUMERATIONS = (
    "ДопустимыйЗнак",
    "ДопустимаяДлина",
    "ЧастиДаты",
    "ВидДвиженияНакопления",
    "ВидДвиженияБухгалтерии",
    "ВидСчета",
)
_BOOLEANS = {"true": True, "1": True, "false": False, "0": False}


def parse_iso_date(text: str) -> datetime | None:
    """One with a zone becomes local."""
    found = _ISO_DATE.fullmatch(text.strip())
    if found is None:
        return None
    try:
        date = datetime.fromisoformat(found[1])
    except ValueError:
        return None
    offset = int(found[4] or 0) * 3600 + int(found[5] or 0) * 60
    return to_local(shift_date(date, offset if found[3] == "-" else -offset)) if found[2] else date


@function("XMLСтрока")
def xml_text(value: Value) -> str:
    if type(value) is str:
        return value
    if value is None or value is NULL:
        return ""
    if type(value) is bool:
        return "true" if value else "false"
    if is_number(value):
        return plain_digits(value)
    if type(value) is datetime:
        return value.isoformat(timespec="seconds")
    if isinstance(value, Uuid):
        return value.presentation()
    if isinstance(value, BinaryData):
        return to_base64(value.data)
    if isinstance(value, EnumValue) and value.enumeration in _SERIALIZED_ENUMERATIONS:
        return _spellings(value.enumeration)[value.name]
    if isinstance(value, Numbered | Keyed):
        raise invalid_argument(1)
    return family_named(type_name_of(value).partition(".")[0]).xml_text(value)


@function("XMLЗначение")
def xml_value(kind: TypeValue, text: str) -> Value:
    value: Value
    match kind.name:
        case "Строка":
            return text
        case "Null" | "Неопределено":
            if text.strip():
                raise _unreadable(text)
            return NULL if kind.name == "Null" else None
        case "УникальныйИдентификатор":
            return Uuid.create(text)
        case "ДвоичныеДанные":
            return BinaryData(from_base64(text))
        case "Булево":
            value = _BOOLEANS.get(text.strip())
        case "Число":
            value = simplified(Decimal(text)) if _DECIMAL.fullmatch(text.strip()) else None
        case "Дата":
            value = parse_iso_date(text)
        case name if name in _SERIALIZED_ENUMERATIONS:
            value = next(
                (enum_value(name, known) for known, spelled in _spellings(name).items() if spelled == text), None
            )
        case _:
            family, _, subject = kind.name.partition(".")
            return family_named(family).xml_value(subject, text)
    if value is None:
        raise _unreadable(text)
    return value


def _unreadable(text: str) -> BslError:
    return BslError(f"Ошибка преобразования данных XML: '{text}'")


def _spellings(enumeration: str) -> dict[str, str]:
    """XML has the English names of the values."""
    holder = platform_api().type(HOLDER_PREFIX + enumeration)
    return {known.name: known.english for known in holder.properties.values()} if holder else {}


def _require_first_version(name: str, version: str) -> None:
    if version != "1.0":
        raise Unsupported(f"{name} для XML {version}")


@function("НайтиНедопустимыеСимволыXML")
def find_forbidden(text: str, start: Number = 1, version: str = "1.0") -> int:
    _require_first_version("НайтиНедопустимыеСимволыXML", version)
    found = FORBIDDEN_CHARACTER.search(text, int(start) - 1)
    return found.end() if found else 0


@function("УдалитьНедопустимыеСимволыXML")
def remove_forbidden(text: str, version: str = "1.0") -> str:
    _require_first_version("УдалитьНедопустимыеСимволыXML", version)
    return FORBIDDEN_CHARACTER.sub("", text)
