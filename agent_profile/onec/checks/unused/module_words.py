"""The names that a module's text holds, by the way it holds them. Comments count for nothing."""

import re
from bisect import bisect_left
from collections import Counter
from functools import cached_property

from agent_profile.host.paths import fold
from agent_profile.onec.syntax.bsl.lexer import KEYS, NAME, string_value, tokenize

_WORD = re.compile(NAME)
_LIKE_CODE = re.compile(r"\.(\w++)|\b(\w++)\s*+\(")
_NAME_LIST = re.compile(r'^[ \t]*+[\w.]++(?:[ \t]*+[,;][ \t]*+[\w.]*+)*+[ \t]*+$|"\w++"', re.MULTILINE)
_BEFORE_PLACEHOLDER = re.compile(r"(\w{3,}+)(?=%\d|\[)")
_AFTER_PLACEHOLDER = re.compile(r"(?:%\d++|\])(\w{3,}+)")
_FIRST_WORD = re.compile(r"\w{3,}+")
_THIS = r"(?:ЭтотОбъект|ЭтаФорма|ThisObject|ThisForm)"
_READS_ANY_PROPERTY = re.compile(
    rf'\b{_THIS}\s*+\[\s*+[^"\s]|(?:ЗаполнитьЗначенияСвойств|FillPropertyValues)\s*+\([^;]*?,\s*+{_THIS}\s*+[,)]'
    rf"|\.(?:Заполнить|Fill)\s*+\(\s*+{_THIS}\s*+\)",
    re.IGNORECASE,
)


def words_like_code(text: str) -> set[str]:
    """The folded words that follow a dot or precede a bracket."""
    return {fold(dotted or called) for dotted, called in set(_LIKE_CODE.findall(text))}


class ModuleWords:
    """All names are folded."""

    def __init__(self, text: str) -> None:
        self.tokens = tokenize(text)

    @cached_property
    def _bare(self) -> list[str]:
        """For each token, its name unless it follows a dot."""
        kinds = self.tokens.kinds
        return [
            KEYS[word] if kind == "name" and previous != "." else ""
            for kind, word, previous in zip(kinds, self.tokens.texts, ["", *kinds], strict=False)
        ]

    @cached_property
    def bare(self) -> Counter[str]:
        return Counter(self._bare)

    def bare_between(self, start: int, end: int) -> Counter[str]:
        starts = self.tokens.starts
        return Counter(self._bare[bisect_left(starts, start) : bisect_left(starts, end)])

    @cached_property
    def members(self) -> dict[str, set[str]]:
        """The names after a dot, each with the bare names before that dot. Any other expression there is empty."""
        kinds, texts = self.tokens.kinds, self.tokens.texts
        found: dict[str, set[str]] = {}
        for at in (at for at, kind in enumerate(kinds) if kind == "."):
            is_bare = kinds[at - 1] == "name" and kinds[at - 2] != "."
            found.setdefault(KEYS[texts[at + 1]], set()).add(KEYS[texts[at - 1]] if is_bare else "")
        return found

    @cached_property
    def handlers(self) -> set[str]:
        """In a module with ``ДобавитьОбработчик``, the names that follow a comma and are not called."""
        kinds = self.tokens.kinds
        places = range(1, len(kinds) - 1) if "AddHandler" in kinds else ()
        return {self._bare[at] for at in places if kinds[at - 1] == "," and kinds[at + 1] != "("}

    @cached_property
    def reads_any_property(self) -> bool:
        """Whether the code copies its own object's properties by name, or takes one by a computed name."""
        return bool(_READS_ANY_PROPERTY.search(" ".join(self.tokens.texts).replace(" . ", ".")))

    @cached_property
    def _string_places(self) -> list[int]:
        return [at for at, kind in enumerate(self.tokens.kinds) if kind in ("string", "unclosed")]

    @cached_property
    def _strings(self) -> str:
        return "\n".join(map(string_value, {self.tokens.texts[at] for at in self._string_places}))

    @cached_property
    def in_strings(self) -> set[str]:
        return set(map(fold, set(_WORD.findall(self._strings))))

    @cached_property
    def listed(self) -> set[str]:
        """The words of the strings that are a name, a path or a list of them."""
        return set(map(fold, set(_WORD.findall(" ".join(_NAME_LIST.findall(self._strings))))))

    @cached_property
    def named(self) -> set[str]:
        """The words of strings but for those that stand in prose."""
        return self.listed | words_like_code(self._strings)

    @cached_property
    def _affixes(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        kinds, texts = self.tokens.kinds, self.tokens.texts
        prefixes, suffixes = _BEFORE_PLACEHOLDER.findall(self._strings), _AFTER_PLACEHOLDER.findall(self._strings)
        for at in self._string_places:
            if kinds[at + 1] == "+" and (word := _FIRST_WORD.match(texts[at][-2::-1])):
                prefixes.append(word[0][::-1])
            if kinds[at - 1] == "+" and (word := _FIRST_WORD.match(texts[at], 1)):
                suffixes.append(word[0])
        return tuple(map(fold, set(prefixes))), tuple(map(fold, set(suffixes)))

    def may_build(self, key: str) -> bool:
        """Whether the code joins a string with the beginning or the end of this name to something else."""
        prefixes, suffixes = self._affixes
        return key.startswith(prefixes) or key.endswith(suffixes)
