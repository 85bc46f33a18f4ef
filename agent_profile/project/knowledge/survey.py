"""What the sources alone establish about a configuration, with no model."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from agent_profile.core.catalogue import t
from agent_profile.host.paths import fold
from agent_profile.host.text import read_text
from agent_profile.onec.metadata import support
from agent_profile.onec.metadata.containers import Container
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.schema import kinds
from agent_profile.onec.syntax.bsl.outline import outline

Claim = dict[str, Any]

_UPDATE_MODULES = ("обновлениеинформационнойбазы", "infobaseupdate")
_DESCRIBING_METHODS = ("придобавленииподсистемы", "onaddsubsystem")
_ASSIGNED = r'^[ \t]*\w+\.(?:{})[ \t]*=[ \t]*"([^"\n]+)"'
_INTEGRATIONS = ("HTTPService", "WebService", "WSReference", "ExchangePlan", "ExternalDataSource", "IntegrationService")
_NAMES_SHOWN = 40
_FEWEST_PREFIXED = 3


def survey(workspace: Workspace) -> Iterator[Claim]:
    """A claim's topic is stable, so that a later survey replaces it."""
    workspace = workspace.snapshot()
    for container in filter(None, (workspace.main, *workspace.extensions)):
        if not container.root.record.readable:
            continue
        survey_one = _Survey(workspace, container)
        yield survey_one.identity()
        yield from survey_one.libraries()
        yield from survey_one.integrations()
        if container.kind == "main":
            yield from survey_one.locks()
            yield from survey_one.prefixes()


class _Survey:
    def __init__(self, workspace: Workspace, container: Container) -> None:
        self.workspace = workspace
        self.container = container
        self.lines = read_text(container.descriptor).split("\n")

    def identity(self) -> Claim:
        one = self.container
        if one.kind == "extension":
            text = t("knowledge.found_extension", name=one.name, prefix=one.prefix or "—", purpose=one.purpose)
            cited = self._properties("Name", "NamePrefix", "ConfigurationExtensionPurpose")
            return _fact(f"extension {one.name}", text, cited, "расширение префикс")
        mode = ".".join(map(str, one.compatibility or ())) or "—"
        text = t("knowledge.found_main", name=one.name, version=one.version or "—", mode=mode)
        cited = self._properties("Name", "Version", "CompatibilityMode")
        return _fact("configuration", text, cited, "конфигурация версия совместимость платформа")

    def libraries(self) -> Iterator[Claim]:
        """A library built on SSL names itself and its version in ``ПриДобавленииПодсистемы``."""
        for module in self.container.objects(kinds.COMMON_MODULE):
            path = module.module_path(None) if any(word in fold(module.name) for word in _UPDATE_MODULES) else None
            if path is None or not path.is_file():
                continue
            text = read_text(path)
            for method in outline(text):
                body = text[method.body_start : method.body_end] if fold(method.name) in _DESCRIBING_METHODS else ""
                name = re.search(_ASSIGNED.format("Имя|Name"), body, re.MULTILINE | re.IGNORECASE)
                version = re.search(_ASSIGNED.format("Версия|Version"), body, re.MULTILINE | re.IGNORECASE)
                if name and version:
                    cited = [{"path": str(path), "method": method.name, "quote": one[0]} for one in (name, version)]
                    said = t("knowledge.found_library", name=name[1], version=version[1], module=module.name)
                    tags = "БСП SSL" if name[1] in ("СтандартныеПодсистемы", "StandardSubsystems") else ""
                    yield _fact(f"library {name[1]}", said, cited, f"библиотека версия {tags}")

    def integrations(self) -> Iterator[Claim]:
        for kind in filter(None, map(kinds.find, _INTEGRATIONS)):
            own = [one for one in self.container.objects(kind) if self.container.kind == "main" or not one.adopted]
            if own:
                names = ", ".join(one.name for one in own[:_NAMES_SHOWN]) + ", …" * (len(own) > _NAMES_SHOWN)
                text = t("knowledge.found_integrations", kind=kind.russian, container=self.container.name, names=names)
                yield _fact(f"{kind.english} {self.container.name}", text, self._listed(own), "интеграция обмен")

    def locks(self) -> Iterator[Claim]:
        settings = support.support_of(self.container)
        if not settings or not settings.vendors:
            return
        rules = Counter(rule for vendor in settings.vendors for rule in vendor.rules.values())
        vendors = "; ".join(map(str, settings.vendors))
        counts = {"locked": rules[0], "editable": rules[1], "removed": rules[2]}
        text = t("knowledge.found_sealed" if settings.sealed else "knowledge.found_support", vendors=vendors, **counts)
        cited = [{"path": str(support.settings_path(self.container))}]
        yield _fact("vendor support", text, cited, "поддержка поставщик замок")
        if len(extensions := self.workspace.extensions) == 1 and support.lock_of(self.container.root).locked:
            name = extensions[0].name
            yield {
                "kind": "rule",
                "topic": "new objects",
                "statement": t("knowledge.say_new_in", extension=name),
                "enforce": {"type": "new-objects-in", "extension": name},
            }

    def prefixes(self) -> Iterator[Claim]:
        """Among the team's own objects: a vendor's have prefixes too. Services and packages bear others' names."""
        found: dict[str, list[MetaObject]] = {}
        for one in self.container.objects():
            match = re.match(r"[^\W\d_]{2,8}_(?=\w)", one.name)
            if match and one.kind.english not in (*_INTEGRATIONS, "XDTOPackage"):
                found.setdefault(match[0], []).append(one)
        for prefix, objects in found.items():
            own = [one for one in objects if support.lock_of(one).state in ("none", "own")]
            if len(own) >= _FEWEST_PREFIXED and len({one.kind for one in own}) > 1:
                examples = own[:_FEWEST_PREFIXED]
                text = t("knowledge.found_prefix", prefix=prefix, names=", ".join(one.russian_name for one in examples))
                cited = [place for one in examples for place in self._listed([one])]
                yield _fact(f"prefix {prefix}", text, cited, "префикс имя")

    def _properties(self, *tags: str) -> list[Claim]:
        """EDT spells the same tags with a small letter."""
        firsts = (next((at for at in self._matching(rf"<{tag}>")), 0) for tag in tags)
        return [self._span(line, line) for line in firsts if line]

    def _listed(self, objects: list[MetaObject]) -> list[Claim]:
        """The lines of the root that register the objects, which are all of one kind."""
        tag, names = objects[0].kind.english, "|".join(re.escape(one.name) for one in objects)
        lines = list(self._matching(rf"(?:<{tag}>|>{tag}\.)(?:{names})<"))
        return [self._span(lines[0], lines[-1])] if lines else []

    def _matching(self, pattern: str) -> Iterator[int]:
        search = re.compile(pattern, re.IGNORECASE).search
        return (number for number, line in enumerate(self.lines, 1) if search(line))

    def _span(self, first: int, last: int) -> Claim:
        return {"path": str(self.container.descriptor), "line": first, "endLine": last}


def _fact(topic: str, statement: str, evidence: list[Claim], tags: str) -> Claim:
    fields = {"topic": topic, "statement": statement, "evidence": evidence, "tags": tags.split()}
    return {"kind": "fact", "confidence": "verified", **fields}
