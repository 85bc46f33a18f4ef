"""KD 2 rules against a configuration. The other side's names are unknown, so its code is checked for syntax alone."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from agent_profile.core.catalogue import phrase
from agent_profile.core.similar_names import closest
from agent_profile.host.paths import fold
from agent_profile.onec.checks.registry import check_source
from agent_profile.onec.checks.snippets import SNIPPET, check_snippet
from agent_profile.onec.checks.source import Source
from agent_profile.onec.exchange.rules import Handler, Rule, RuleFile, Side
from agent_profile.onec.findings import Finding
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.metadata.workspace import Workspace

_SHARED_NAME = re.compile(r"\b(?:Алгоритмы|Запросы)\.\w+", re.IGNORECASE)
_OWN_FIELDS = ("Реквизит", "Измерение", "Ресурс")


def sides_of(file: RuleFile, workspace: Workspace) -> list[Side]:
    """The side whose objects this configuration has more of: rule files spell configurations' names freely."""
    scope = workspace.scope()
    missing = {
        side: len({name for rule in file.rules if "." in (name := rule.names.get(side, "")) and not scope.find(name)})
        for side in file.configurations
    }
    fewest = [side for side, count in missing.items() if count == min(missing.values())]
    own = fold(workspace.main.name) if workspace.main else ""
    return [side for side in fewest if own and fold(file.configurations[side]).startswith(own)] or fewest


@dataclass
class RuleCheck:
    file: RuleFile
    workspace: Workspace
    sides: Collection[Side]

    def __post_init__(self) -> None:
        self.workspace = self.workspace.snapshot()
        self._scope = self.workspace.scope()
        self._nothing = self.workspace.emptied()
        if not self._scope.complete:
            self.sides = ()

    def findings(self) -> list[Finding]:
        everything = [part for rule in self.file.rules for part in rule.walk()]
        found = [*self._references(everything)]
        for side in self.sides:
            found += [finding for rule in self.file.rules for finding in self._of_rule(rule, side)]
        handlers = [*self.file.handlers, *(handler for rule in everything for handler in rule.handlers)]
        ours = self._reached({handler for handler in handlers if handler.side in self.sides})
        for handler in [*handlers, *self.file.algorithms]:
            world = self.workspace if handler in ours else self._nothing
            source = Source(self.workspace.root / SNIPPET, handler.code.encode("utf-8-sig"), world)
            found += self._placed(handler, check_source(source))
        for query in self.file.queries:
            found += self._placed(query, check_snippet(self.workspace if query in ours else self._nothing, query.code))
        return sorted(dict.fromkeys(found), key=lambda finding: finding.line)

    def _reached(self, handlers: set[Handler]) -> set[Handler]:
        """With the algorithms and queries that they use. A file carries those of the opposite direction too."""
        shared = {fold(f"Алгоритмы.{item.event}"): item for item in self.file.algorithms}
        shared |= {fold(f"Запросы.{item.event}"): item for item in self.file.queries}
        waiting = list(handlers)
        while waiting:
            for name in _SHARED_NAME.findall(re.sub(r"(?m)^\s*//.*", "", waiting.pop().code)):
                if used := shared.pop(fold(name), None):
                    handlers.add(used)
                    waiting.append(used)
        return handlers

    def _placed(self, handler: Handler, findings: list[Finding]) -> list[Finding]:
        wanted = (item for item in findings if item.code != "doubtful-name")
        return [replace(item, path=self.file.path, line=handler.line + item.line - 1) for item in wanted]

    def _references(self, rules: list[Rule]) -> Iterator[Finding]:
        codes: dict[str, Rule] = {}
        for rule in rules:
            if rule.kind == "object" and codes.setdefault(fold(rule.code), rule) is not rule:
                yield self._finding(rule, "duplicate_rule", rule.code, "", ())
        for rule in rules:
            if rule.uses and fold(rule.uses) not in codes:
                yield self._finding(rule, "unknown_rule", rule.uses, "", [item.code for item in codes.values()])

    def _of_rule(self, rule: Rule, side: Side) -> Iterator[Finding]:
        name = rule.names.get(side, "")
        if "." not in name or name.startswith("ТочкаМаршрута"):
            return
        if owner := self._scope.find(name):
            yield from self._of_parts(rule.parts, owner, side)
        else:
            yield self._finding(rule, "unknown_object", name, "", self._scope.suggest(name))

    def _of_parts(self, parts: list[Rule], owner: MetaObject, side: Side) -> Iterator[Finding]:
        if not owner.complete:
            return
        tables = {fold(table.name): table for table in owner.tabular_sections}
        fields = [field.name for field in self._scope.fields(owner)]
        values = [item.name for item in owner.enum_values] + [item.name for item in owner.predefined]
        for part in parts:
            name, sort = part.names.get(side, ""), part.sorts.get(side, "")
            if part.kind == "table":
                if sort == "ТабличнаяЧасть" and fold(name) in tables:
                    yield from self._of_parts(part.parts, tables[fold(name)], side)
                    continue
                known = [table.name for table in tables.values()] if sort == "ТабличнаяЧасть" else None
            elif part.kind == "value":
                known = values if owner.enum_values or owner.predefined else None
            elif not part.sorts:  # A registration filter: "Реквизит.Поле" or "[Таблица].Колонка".
                name = name.partition(".")[0].strip("[]")
                known = [*fields, *(table.name for table in tables.values())]
            else:
                known = fields if sort in _OWN_FIELDS else None
            if name and known is not None and fold(name) not in map(fold, known):
                yield self._finding(part, "unknown_member", name, owner.russian_name, known)

    def _finding(self, rule: Rule, key: str, name: str, owner: str, known: Collection[str]) -> Finding:
        near = closest(name, known)
        hint = phrase("exchange.near", names=", ".join(near)) if near else ""
        message = phrase(f"exchange.{key}", name=name, owner=owner, hint=hint)
        return Finding(self.file.path, rule.line, 1, "error", f"exchange-{key.replace('_', '-')}", message)
