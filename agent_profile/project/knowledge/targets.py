"""What an enforced rule is about, from the words that a person or a model used for it."""

import re
from dataclasses import dataclass

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host import paths
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.schema import kinds
from agent_profile.project.knowledge.items import Guard

MAIN = "main"
EVERYTHING = "*"

_MAIN_WORDS = r"main|cf|(?:the )?main configuration|(?:основную|основная|типовую) конфигураци[юя]"
_VERB = r"(?:менять|изменять|трогать|править|редактировать|дорабатывать|меняй|изменяй|трогай|меняем|изменяем|трогаем)"
_FORBIDDEN = r"(?:никогда не|не|нельзя|запрещено)"
_IN_MAIN = r"(?P<main> в основной конфигурации| in the main configuration)?"
_NEVER = (
    rf"(?:{_FORBIDDEN} {_VERB}|(?:never|do not|don't) (?:change|edit|modify|touch)) (?P<what>.+?){_IN_MAIN}",
    rf"(?P<what>.+?){_IN_MAIN} (?:{_FORBIDDEN} {_VERB}|{_VERB} (?:нельзя|запрещено))",
)
_ONLY_IN = (
    r"(?:все )?новые объекты(?: метаданных)?(?: [—–-])?(?: (?:созда|добавл|размещ)\w+)? только в расширени[еи] (\w+)",
    r"(?:create |add |put )?new objects(?: go)? only (?:in|into|to)(?: the)? extension (\w+)",
)


@dataclass(frozen=True)
class Target:
    """A path, or a name in one container or in all. A container with no name means the whole of it."""

    path: str = ""
    container: str = ""
    name: str = ""

    def __str__(self) -> str:
        if self.path:
            return self.path if "/" in self.path else f"./{self.path}"
        return f"{self.container}:{self.name or EVERYTHING}" if self.container else self.name


def parse_target(text: str) -> Target:
    """``[container:]Вид.Имя[…]``, ``container:*``, or with a slash a path from the project's root."""
    text = text.strip().replace("\\", "/")
    if "/" in text:
        return Target(path=text.removeprefix("./").rstrip("/"))
    container, _, name = text.rpartition(":")
    parts = name.split(".")
    parts[:-1:2] = [kind.russian if (kind := kinds.find(part)) else part for part in parts[:-1:2]]
    if len(parts) % 2 and (module := kinds.find_module(parts[-1])):
        parts[-1] = module.russian
    name = ".".join(parts)
    return Target(container=container, name="" if container and name == EVERYTHING else name)


def checked(guard: Guard, workspace: Workspace) -> Guard:
    """The guard in its exact spelling. One that would protect nothing is refused."""
    if guard.type == "never-change":
        targets = [str(_checked_target(one, workspace)) for one in guard.targets]
        return Guard(type=guard.type, targets=list(dict.fromkeys(targets)))
    container = workspace.container(guard.extension or "")
    if container.kind != "extension":
        raise UserError(phrase("knowledge.not_an_extension", name=container.name))
    return Guard(type=guard.type, extension=container.name)


def recognise(statement: str, workspace: Workspace) -> Guard | None:
    """Only a sentence that says nothing else: a rule with a condition must not become an outright ban."""
    text = " ".join(re.sub('[«»"`]', "", statement[:2000]).split()).rstrip(".!")
    try:
        for pattern in _ONLY_IN:
            if found := re.fullmatch(pattern, text, re.IGNORECASE):
                return checked(Guard(type="new-objects-in", extension=found[1]), workspace)
        for pattern in _NEVER:
            if found := re.fullmatch(pattern, text, re.IGNORECASE):
                names = [_spoken(one) for one in re.split(", | и | and | or ", found["what"])]
                targets = [f"{MAIN}:{name}" if found["main"] else name for name in names]
                return checked(Guard(type="never-change", targets=targets), workspace)
    except UserError:
        return None
    return None


def _spoken(words: str) -> str:
    """«общий модуль Цены» is ОбщийМодуль.Цены, and «расширение Скидки» is Скидки."""
    *before, name = words.split()
    if kind := kinds.find("".join(before)):
        return f"{kind.russian}.{name}"
    return name if " ".join(before).lower() in ("модуль", "объект", "расширение", "extension", "module") else words


def _checked_target(typed: str, workspace: Workspace) -> Target:
    if re.fullmatch(_MAIN_WORDS, typed.strip(), re.IGNORECASE):
        return Target(container=MAIN)
    target = parse_target(typed)
    if target.path or (not target.container and (workspace.root / typed.strip()[:200]).is_file()):
        return _checked_path(target.path or typed.strip(), workspace)
    container = ""
    if target.container:
        holder = None if target.container.lower() == MAIN else workspace.container(target.container)
        container = holder.name if holder and holder.kind != "main" else MAIN
    if not target.name or (EVERYTHING in target.name and kinds.find(target.name.partition(".")[0])):
        return Target(container=container, name=target.name)
    last = target.name.rpartition(".")[2]
    if target.name.count(".") % 2 == 0 and kinds.find_module(last) and (module := workspace.find_module(target.name)):
        return Target(container=container, name=module.name)
    found = workspace.find_unique(target.name) or workspace.require(target.name)
    if found.kind is kinds.CONFIGURATION:
        return Target(container=MAIN if found.container.kind == "main" else found.container.name)
    if found.parent and found.parent.kind is not kinds.CONFIGURATION and found.path == found.parent.path:
        raise UserError(phrase("knowledge.part_of_file", name=found.russian_name, owner=found.top.russian_name))
    return Target(container=container, name=found.russian_name)


def _checked_path(pattern: str, workspace: Workspace) -> Target:
    fixed, star, rest = pattern.partition(EVERYTHING)
    folder, _, start = fixed.rpartition("/") if star else (fixed, "", "")
    path = paths.resolve(workspace.root, folder)
    if not path.exists():
        raise UserError(phrase("knowledge.no_file", path=pattern))
    shown = paths.relative(path, workspace.root)
    return Target(path=(f"{shown}/{start}{star}{rest}" if star else shown if shown != "." else "*").removeprefix("./"))
