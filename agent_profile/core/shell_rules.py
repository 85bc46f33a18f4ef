"""Lasting permissions for shell commands, such as ``git commit *``."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from agent_profile.core.shell_reading import Place, only_reads, with_places
from agent_profile.core.shell_syntax import Dialect, Part, parts_of, program_name

_FILE_UTILITIES = ("mkdir", "touch", "cp", "mv", "new-item", "copy-item", "move-item", "md", "copy", "move", "pytest")
# After these a wildcard would allow any command, or too much else.
_NEVER_WIDENED = {
    *("sudo", "env", "xargs", "time", "timeout", "nohup", "nice", "exec", "eval", "command", "start", "call"),
    *("start-process", "iex", "invoke-expression", "cmd", "ssh", "wsl"),
    *("find", "sed", "awk", "rm", "del", "remove-item", "curl", "wget"),
}
# Writing there asks every time. A wildcard after the dot may stand for one of them.
_GUARDED_FOLDER = re.compile(r"(^|[/\\=])\.((git|pi|agents)[. ]*([/\\]|$)|\w*[*?\[])", re.IGNORECASE)
_TAKE_A_NAME = ("run", "exec", "-m", "-file")


@dataclass(frozen=True)
class ShellRule:
    """A command's first words. With ``open_ended`` more may follow, if they stay inside the project."""

    words: tuple[str, ...]
    open_ended: bool = False

    def __str__(self) -> str:
        shown = (word if re.fullmatch(r"[\w@%+=:,./-]+", word) else shlex.quote(word) for word in self.words)
        return " ".join([*shown, "*"] if self.open_ended else shown)

    def covers(self, part: Part, place: Place) -> bool:
        head, tail = part.words[: len(self.words)], part.words[len(self.words) :]
        if not part.plain or _spelling(head, place) != _spelling(self.words, place):
            return False
        return not tail or (self.open_ended and all(_is_harmless(word, place) for word in tail))


class ShellRules(Protocol):
    """Where a project's rules are kept."""

    def read(self) -> tuple[ShellRule, ...]: ...

    def add(self, rules: Sequence[ShellRule]) -> None: ...


def typed_rule(text: str, dialect: Dialect) -> ShellRule | None:
    match parts_of(text.removesuffix(" *"), dialect):
        case [Part(words, plain=True)] if "*" not in words:
            return ShellRule(words, open_ended=text.endswith(" *"))
    return None


def unpermitted(parts: Sequence[Part], start: Place, rules: Sequence[ShellRule]) -> list[tuple[Part, Place]]:
    """The parts that neither only read nor have a rule."""
    return [
        (part, place)
        for part, place in with_places(parts, start)
        if not only_reads(part, place, parts) and not any(rule.covers(part, place) for rule in rules)
    ]


def rules_for(parts: Sequence[tuple[Part, Place]]) -> tuple[ShellRule, ...]:
    """Rules that would let these parts run. There are none if a part is not plain."""
    if not all(part.plain for part, _ in parts):
        return ()
    return tuple(dict.fromkeys(_rule_for(part, place) for part, place in parts))


def _rule_for(part: Part, place: Place) -> ShellRule:
    program, *arguments = part.words
    name = program_name(program)
    if name in _FILE_UTILITIES:
        kept = 1
    elif arguments and arguments[0].lower() in _TAKE_A_NAME:
        kept = 3
    else:
        kept = 2
    wide = ShellRule(part.words[:kept], open_ended=True)
    names_its_job = len(part.words) >= kept and not wide.words[-1].startswith(("-", "/"))
    if names_its_job and name not in _NEVER_WIDENED and wide.covers(part, place):
        return wide
    return ShellRule(part.words)


def _spelling(words: Sequence[str], place: Place) -> list[str]:
    return [*words] if place.dialect == "bash" else [*map(str.lower, words[:1]), *words[1:]]


def _is_harmless(word: str, place: Place) -> bool:
    if any(_GUARDED_FOLDER.search(path) for path in place.paths(word)):
        return False
    if place.dialect == "bash":
        return place.holds(word)
    if " " in word and not re.match(r"[/\\~.-]|\w:", word):
        return True  # A message such as "fix: a typo".
    # Many Windows programs are .cmd files, whose arguments cmd reads again.
    return place.holds(word) and not re.search(r"[&|<>]", word)
