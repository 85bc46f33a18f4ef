"""The shell commands that the user has allowed for good in one project. They lie in the profile, out of its reach."""

from collections.abc import Callable, Sequence
from pathlib import Path

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.core.shell_rules import ShellRule
from agent_profile.host.files import read_json, write_json
from agent_profile.host.formats import require_version
from agent_profile.host.locks import in_turn
from agent_profile.host.profile import project_state

FORMAT_VERSION = 1


class StoredShellRules:
    def __init__(self, root: Path) -> None:
        self._root = root

    @property
    def file(self) -> Path:
        return project_state("approvals", self._root) / "shell-rules.json"

    def read(self) -> tuple[ShellRule, ...]:
        stored = read_json(self.file)
        require_version(self.file, stored.get("version"), FORMAT_VERSION)
        match rules := stored.get("rules", []):
            case [*items] if all(map(_is_rule, items)):
                return tuple(ShellRule(tuple(item["words"]), item["openEnded"]) for item in rules)
        raise UserError(phrase("gate.rules_damaged", path=self.file))

    def add(self, rules: Sequence[ShellRule]) -> None:
        self._change(lambda known: [*dict.fromkeys([*known, *rules])])

    def remove(self, rules: Sequence[ShellRule]) -> None:
        self._change(lambda known: [rule for rule in known if rule not in rules])

    def _change(self, change: Callable[[Sequence[ShellRule]], list[ShellRule]]) -> None:
        with in_turn(self.file):
            rules = [{"words": rule.words, "openEnded": rule.open_ended} for rule in change(self.read())]
            write_json(self.file, {"version": FORMAT_VERSION, "project": str(self._root), "rules": rules}, private=True)


def _is_rule(item: object) -> bool:
    match item:
        case {"words": [_, *_] as words, "openEnded": bool()}:
            return all(isinstance(word, str) for word in words)
    return False
