"""The metadata that a text names: a query, a type's name, a form's name."""

import re
from collections.abc import Iterator

from agent_profile.onec.index import keys, vocabulary
from agent_profile.onec.index.links import How
from agent_profile.onec.index.spellings import backwards
from agent_profile.onec.schema import kinds

_KINDS = keys.KIND_OF_WORD | keys.KIND_OF_TYPE
_PART_KINDS = frozenset(
    word.lower() for kind in kinds.ALL_KINDS if kind not in kinds.TOP_KINDS for word in (kind.english, kind.russian)
) | {"подсистема", "subsystem"}


# Runs over the reversed text, from dot to dot.
_KIND = re.compile(rf"\.({backwards(_KINDS)})\b(?:\.{backwards(vocabulary.METADATA)}\b|(?!\.\w))")
_NAMES = re.compile(r"\w++(?:\.\w++)*+")
_IS_QUERY = re.compile(
    r"(?:выбрать|select|соединение|join|из|from|где|where|ссылка|refs)\s|(?:значение|value)\("
).search
_INTRODUCE_TABLE = "из from соединение join значение value ссылка refs тип type как as"
_BEFORE_TABLE = re.compile(rf"[\s|(]++{backwards(_INTRODUCE_TABLE.split())}\b").match


def mentions_in_text(text: str, first_line: int) -> Iterator[tuple[int, str, str, How]]:
    """Line, object, member and way of use. ``text`` is in lower case."""
    found = list(_KIND.finditer(text[::-1]))
    if not found:
        return
    how = How.QUERY if _IS_QUERY(text) else How.STRING
    line, counted = first_line, 0
    for kind in reversed(found):
        start = len(text) - kind.start()
        if names := _NAMES.match(text, start):
            line += text.count("\n", counted, start)
            counted = start
            name, *rest = names[0].split(".")
            member = ".".join(rest[1::2]) if len(rest) > 1 and rest[0] in _PART_KINDS else "".join(rest[:1])
            word = kind[1][::-1]
            is_doubtful = how is How.QUERY and _may_be_alias(text, word, start - len(word) - 1)
            yield line, f"{_KINDS[word]}.{name}", member, How.UNCONFIRMED_QUERY if is_doubtful else how


def _may_be_alias(text: str, word: str, start: int) -> bool:
    """Whether ``Документ.Заказ`` may be a field of a table that the query calls ``Документ``."""
    if _BEFORE_TABLE(text[max(start - 60, 0) : start][::-1]):
        return False
    return re.search(rf"(?:как|as)\s++{word}(?![\w.])", text) is not None
