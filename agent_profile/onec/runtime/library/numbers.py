"""The functions of numbers: rounding, mathematics, bits and random numbers."""

import math
import random
import re
from collections.abc import Callable
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal

from agent_profile.onec.runtime.arithmetic import EXACT, divide, rounded
from agent_profile.onec.runtime.conversion import simplified, to_boolean, to_number
from agent_profile.onec.runtime.enumerations import EnumValue, enum_name
from agent_profile.onec.runtime.errors import BslError, Unsupported, invalid_argument
from agent_profile.onec.runtime.global_context import function
from agent_profile.onec.runtime.objects import PlatformObject, constructor, method
from agent_profile.onec.runtime.session import current_session
from agent_profile.onec.runtime.values import Number, Value

_WORD_BITS = 32
_LARGEST_WORD = 0xFFFF_FFFF


@function("Цел", of_language=True)
def whole_part(number: Number) -> int:
    return int(number)


@function("Окр", of_language=True)
def round_number(number: Number, places: Number = 0, mode: Value = None) -> Number:
    if isinstance(mode, EnumValue):
        is_half_up = enum_name(mode, "РежимОкругления", 3) == "Окр15как20"
    else:
        is_half_up = mode is None or to_number(mode) != 0
    return rounded(number, int(places), ROUND_HALF_UP if is_half_up else ROUND_HALF_DOWN)


def _approximately(name: str, compute: Callable[..., float], *arguments: Number) -> Number:
    """The platform computes these in binary and keeps 15 digits."""
    try:
        return simplified(Decimal(f"{compute(*map(float, arguments)):.15g}"))
    except (ValueError, OverflowError):
        raise BslError(f"Неправильное значение аргумента встроенной функции ({name})") from None


def _declare_approximate(name: str, compute: Callable[[float], float]) -> None:
    @function(name, of_language=True)
    def approximate(number: Number) -> Number:
        return _approximately(name, compute, number)


_declare_approximate("Sqrt", math.sqrt)
_declare_approximate("Exp", math.exp)
_declare_approximate("Log", math.log)
_declare_approximate("Log10", math.log10)
_declare_approximate("Sin", math.sin)
_declare_approximate("Cos", math.cos)
_declare_approximate("Tan", math.tan)
_declare_approximate("ASin", math.asin)
_declare_approximate("ACos", math.acos)
_declare_approximate("ATan", math.atan)


@function("Pow", of_language=True)
def power(base: Number, exponent: Number) -> Number:
    if exponent != int(exponent):
        return _approximately("Pow", math.pow, base, exponent)
    times = abs(int(exponent))
    product = base**times if isinstance(base, int) else simplified(EXACT.power(base, times) if times else Decimal(1))
    return divide(1, product) if exponent < 0 else product


def _whole(number: Number, position: int, largest: int = _LARGEST_WORD) -> int:
    if number != int(number) or not 0 <= number <= largest:
        raise invalid_argument(position)
    return int(number)


def _bit(number: Number) -> int:
    return _whole(number, 2, _WORD_BITS - 1)


@function("ПобитовоеИ")
def bitwise_and(left: Number, right: Number) -> int:
    return _whole(left, 1) & _whole(right, 2)


@function("ПобитовоеИли")
def bitwise_or(left: Number, right: Number) -> int:
    return _whole(left, 1) | _whole(right, 2)


@function("ПобитовоеИНе")
def bitwise_and_not(left: Number, right: Number) -> int:
    return _whole(left, 1) & ~_whole(right, 2)


@function("ПобитовоеИсключительноеИли")
def bitwise_xor(left: Number, right: Number) -> int:
    return _whole(left, 1) ^ _whole(right, 2)


@function("ПобитовоеНе")
def bitwise_not(number: Number) -> int:
    return _whole(number, 1) ^ _LARGEST_WORD


@function("ПобитовыйСдвигВлево")
def shift_left(number: Number, offset: Number) -> int:
    return (_whole(number, 1) << _bit(offset)) & _LARGEST_WORD


@function("ПобитовыйСдвигВправо")
def shift_right(number: Number, offset: Number) -> int:
    return _whole(number, 1) >> _bit(offset)


@function("ПроверитьБит")
def check_bit(number: Number, bit: Number) -> bool:
    return bool(_whole(number, 1) >> _bit(bit) & 1)


@function("ПроверитьПоБитовойМаске")
def check_mask(number: Number, mask: Number) -> bool:
    return bitwise_and(number, mask) == mask


@function("УстановитьБит")
def set_bit(number: Number, bit: Number, value: Value) -> int:
    word, mask = _whole(number, 1), 1 << _bit(bit)
    return word | mask if to_boolean(value) else word & ~mask


@function("ЧислоИзДвоичнойСтроки")
def from_binary(text: str) -> int:
    if not re.fullmatch("0[bB][01]+", text):
        raise invalid_argument(1)
    return int(text, 2)


@function("ЧислоИзШестнадцатеричнойСтроки")
def from_hexadecimal(text: str) -> int:
    if not re.fullmatch("0[xX][0-9a-fA-F]+", text):
        raise invalid_argument(1)
    return int(text, 16)


class RandomNumbers(PlatformObject, name="ГенераторСлучайныхЧисел"):
    @constructor
    def __init__(self, seed: Number | None = None) -> None:
        if seed is not None:
            current_session().assume("a seed gives other random numbers than on the platform")
        self._generator = random.Random(None if seed is None else int(seed))

    @method("СлучайноеЧисло")
    def next_number(self, least: Number = 0, most: Number = _LARGEST_WORD) -> int:
        if not 0 <= least <= _LARGEST_WORD:
            raise invalid_argument(1)
        if not 0 <= most <= _LARGEST_WORD:
            raise invalid_argument(2)
        if most < least:  # YAxUnit's own tests do this and pass; what the platform then gives is not known.
            raise Unsupported("СлучайноеЧисло с верхней границей меньше нижней")
        return self._generator.randint(int(least), int(most))
