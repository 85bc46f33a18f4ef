"""Vanessa Automation's parameters: the project's own ``VAParams.json``, with what a deploy needs laid over it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.core.messages import Json
from agent_profile.host import paths
from agent_profile.host.paths import fold
from agent_profile.host.typed_json import read_typed
from agent_profile.onec.platform.command_line import windows_arguments
from agent_profile.onec.platform.driver import Driver
from agent_profile.project.project import Project

LIBRARY_TAG = "exportscenarios"
CLIENT_START_SECONDS = 180
"""Vanessa's own 25 are too few for a large base just after an update."""

_FOLDERS = ("", "tools", "tools/JSON", "tests")
_RUNNER_SETTINGS = ("env.json", "vrunner.json", "tools/vrunner.json")
_THIS_CLIENT = "Этот клиент"
_HAS_USER = re.compile(r"(?:^|\s)/N", re.IGNORECASE)
# Vanessa takes a key in any letter case, under any of its names, at the top of the file or inside a group.
_OTHER_NAMES = {
    "WorkspaceRoot": (),
    "КаталогПроекта": ("projectpath",),
    "КаталогФич": ("featurepath",),
    "КаталогиБиблиотек": ("librarycatalogs",),
    "СписокТеговИсключение": ("ignoretags",),
    "ВыполнитьСценарии": ("vanessarun",),
    "ЗавершитьРаботуСистемы": ("vanessashutdown",),
    "ЗакрытьTestClientПослеЗапускаСценариев": ("closetestclient",),
    "ПриравниватьPendingКFailed": ("pendingequalfailed",),
    "ВыгружатьСтатусВыполненияСценариевВФайл": ("createlogs",),
    "ПутьКФайлуДляВыгрузкиСтатусаВыполненияСценариев": ("logpath",),
    "ДелатьОтчетВФорматеjUnit": ("junitcreatereport",),
    "КаталогВыгрузкиJUnit": ("junitpath", "КаталогOutputjUnit"),
    "ДелатьЛогВыполненияСценариевВТекстовыйФайл": ("logtotext",),
    "ИмяФайлаЛогВыполненияСценариев": ("textlogname",),
    "ТаймаутЗапуска1С": ("testclienttimeout",),
    "КлиентыТестирования": ("testclienttable", "ДанныеКлиентовТестирования", "datatestclients"),
}
_OURS = {fold(name): key for key, names in _OTHER_NAMES.items() for name in (key, *names)}
_VARIABLES = ("globalvars", "глобальныепеременные", "дополнительныепараметры")
_CLIENT_FIELDS = {
    "name": "Имя",
    "synonym": "Синоним",
    "pathtoinfobase": "ПутьКИнфобазе",
    "additionalparameters": "ДопПараметры",
    "clienttype": "ТипКлиента",
    "computername": "ИмяКомпьютера",
    "porttestclient": "ПортЗапускаТестКлиента",
}
_CLIENT_TYPES = {"thin": "Тонкий", "thick": "Толстый"}


@dataclass(frozen=True)
class RunFiles:
    """What one run plays, and where it reports."""

    played: Path
    reports: Path
    status: Path
    log: Path


@dataclass(frozen=True)
class ProjectParameters:
    """``kept`` goes to Vanessa as it is. ``taken`` has the values of the keys that a deploy sets."""

    root: Path
    kept: Json
    taken: Mapping[str, list[Any]]

    @classmethod
    def read(cls, project: Project) -> "ProjectParameters":
        path = _file(project)
        taken: dict[str, list[Any]] = {key: [] for key in _OTHER_NAMES}
        return cls(project.root, _without_ours(read_typed(path) if path else {}, taken), taken)

    @property
    def features(self) -> Path | None:
        typed = self._text("КаталогФич").replace("$workspaceRoot", ".")
        return paths.resolve(self.root, typed) if typed else None

    @property
    def ignored_tags(self) -> list[str]:
        """A file of library scenarios is no test."""
        own = self._listed("СписокТеговИсключение") if self.taken["СписокТеговИсключение"] else ["IgnoreOnCIMainBuild"]
        return list(dict.fromkeys([*map(str, own), LIBRARY_TAG]))

    def for_run(self, driver: Driver, files: RunFiles, library: Path) -> Json:
        folder = self._text("КаталогПроекта")
        seconds = [value for value in self.taken["ТаймаутЗапуска1С"] if isinstance(value, int)]
        return {
            **self.kept,
            "WorkspaceRoot": str(self.root),
            "КаталогПроекта": folder if folder.startswith((".", "$")) else str(self.root),
            "КаталогФич": str(files.played),
            "КаталогиБиблиотек": [*self._listed("КаталогиБиблиотек"), str(library)],
            "СписокТеговИсключение": self.ignored_tags,
            "ВыполнитьСценарии": True,
            "ЗавершитьРаботуСистемы": True,
            "ЗакрытьTestClientПослеЗапускаСценариев": True,
            "ПриравниватьPendingКFailed": True,
            "ВыгружатьСтатусВыполненияСценариевВФайл": True,
            "ПутьКФайлуДляВыгрузкиСтатусаВыполненияСценариев": str(files.status),
            "ДелатьОтчетВФорматеjUnit": True,
            "КаталогВыгрузкиJUnit": str(files.reports),
            "ДелатьЛогВыполненияСценариевВТекстовыйФайл": True,
            "ИмяФайлаЛогВыполненияСценариев": str(files.log),
            "ТаймаутЗапуска1С": max([CLIENT_START_SECONDS, *seconds]),
            "КлиентыТестирования": self._clients(driver),
        }

    def clients_elsewhere(self, driver: Driver) -> list[str]:
        """The names of the project's test clients that open another base than the deployed one."""
        return [client["Имя"] for client in self._clients(driver) if client["ПутьКИнфобазе"] != _connection(driver)]

    def _clients(self, driver: Driver) -> list[Json]:
        """The deployed base comes last, since a scenario that names no client gets the one listed last."""
        own = [_in_russian(client) for client in self._listed("КлиентыТестирования") if isinstance(client, dict)]
        named = [client for client in own if client.get("Имя") not in (None, _THIS_CLIENT)]
        this = next((client for client in own if client.get("Имя") == _THIS_CLIENT), {})
        replaced = {"ДопПараметры": ""} if driver.login() else {}
        default = {**this, **replaced, "Имя": _THIS_CLIENT, "ПутьКИнфобазе": "", "АктивизироватьСтроку": True}
        return [_completed(client, driver) for client in (*named, default)]

    def _text(self, key: str) -> str:
        return next((value for value in self.taken[key] if isinstance(value, str) and value.strip()), "")

    def _listed(self, key: str) -> list[Any]:
        lists = (value.split(",") if isinstance(value, str) else value for value in self.taken[key])
        return [item for items in lists if isinstance(items, list) for item in items if item]


def _file(project: Project) -> Path | None:
    named = project.env.location("VANESSA_PARAMS")
    if named and not named.is_file():
        raise UserError(phrase("delivery.no_vanessa_params", path=named))
    usual = (project.root / folder / name for name in ("VAParams.json", "VBParams.json") for folder in _FOLDERS)
    return named or next(filter(Path.is_file, (*_named_for_vanessa_runner(project.root), *usual)), None)


def _named_for_vanessa_runner(root: Path) -> Iterator[Path]:
    for name in _RUNNER_SETTINGS:
        section = read_typed(root / name).get("vanessa")
        if isinstance(section, dict) and isinstance(typed := section.get("--vanessasettings"), str):
            yield paths.resolve(root, typed)


def _without_ours(group: Json, taken: Mapping[str, list[Any]]) -> Json:
    kept = {}
    for key, value in group.items():
        if fold(key) in _OURS:
            taken[_OURS[fold(key)]].append(value)
        elif isinstance(value, dict) and fold(key) not in _VARIABLES:
            kept[key] = _without_ours(value, taken)
        else:
            kept[key] = value
    return kept


def _in_russian(client: Json) -> Json:
    return {_CLIENT_FIELDS.get(fold(key), key): value for key, value in client.items()}


def _completed(client: Json, driver: Driver) -> Json:
    """Vanessa raises an error if a client lacks one of these fields."""
    base, arguments = str(client.get("ПутьКИнфобазе") or ""), str(client.get("ДопПараметры") or "").strip()
    if not base.strip():
        login = [] if _HAS_USER.search(arguments) else driver.login()
        base = _connection(driver)
        arguments = f"{arguments} {windows_arguments([*login, *driver.options.designer_arguments])}".strip()
    kind = str(client.get("ТипКлиента") or "Тонкий")
    return {
        **client,
        "ПутьКИнфобазе": base,
        "ДопПараметры": arguments,
        "ТипКлиента": _CLIENT_TYPES.get(fold(kind), kind),
        "ИмяКомпьютера": client.get("ИмяКомпьютера") or "localhost",
    }


def _connection(driver: Driver) -> str:
    base = driver.base
    server, _, name = base.location.rpartition("\\")
    return f'File="{base.location}";' if base.kind == "file" else f'Srvr="{server}";Ref="{name}";'
