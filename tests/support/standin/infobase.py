"""What the stand-in 1cv8 and ibcmd share: a base that keeps state, and the script of faults to play.

They follow public descriptions of the platform and use none of the driver's code, so a wrong flag fails here.
"""

import hashlib
import json
import marshal
import os
import re
import sys
import time
from pathlib import Path

FORMATS = {f"2.{13 + step}": (8, 3, 20 + step) for step in range(8)} | {"2.21": (8, 5, 1)}
VERSIONS = "ConfigDumpInfo.xml"
FOLDERS = {
    "Справочник": "Catalogs",
    "Документ": "Documents",
    "ОбщийМодуль": "CommonModules",
    "ОбщаяФорма": "CommonForms",
    "Обработка": "DataProcessors",
    "Отчет": "Reports",
    "Перечисление": "Enums",
    "РегистрСведений": "InformationRegisters",
    "РегистрНакопления": "AccumulationRegisters",
    "HTTPСервис": "HTTPServices",
    "Форма": "Forms",
}


class Failure(Exception):
    def __init__(self, text, code=1):
        self.text, self.code = text, code


class Launch:
    """One run of one program. ``script.json`` beside it holds ``faults`` and ``tests``."""

    def __init__(self, program):
        self.folder = Path(program).parent
        self.version = tuple(map(int, self.folder.name.split(".")))
        self.script = json.loads((self.folder / "script.json").read_bytes())
        self.arguments = sys.argv[1:]
        self.log = []
        with open(self.folder / "calls.jsonl", "a", encoding="utf-8") as calls:
            calls.write(json.dumps([Path(program).stem, *self.arguments]) + "\n")
        matching = (it for it in self.script["faults"] if all(word in self.arguments for word in it["on"]))
        self.fault = next(matching, {})
        if self.fault.get("hang"):
            self.hang()

    def hang(self):
        (self.folder / "hanging.pid").write_text(str(os.getpid()))
        time.sleep(300)
        sys.exit(1)


class Base:
    """``configurations`` and ``database`` map an extension's name, or "", to its files."""

    def __init__(self, folder, launch=None):
        self.file, self.launch = Path(folder) / "1Cv8.1CD", launch
        if not self.file.is_file():
            raise Failure("Информационная база не обнаружена!")
        self.state = marshal.loads(self.file.read_bytes())

    @classmethod
    def create(cls, folder, launch=None):
        Path(folder).mkdir(parents=True, exist_ok=True)
        empty = {"configurations": {"": {}}, "database": {"": {}}, "unsafe": [], "users": {}, "repository": None}
        (Path(folder) / "1Cv8.1CD").write_bytes(marshal.dumps(empty))
        return cls(folder, launch)

    def save(self):
        self.file.write_bytes(marshal.dumps(self.state))

    def admits(self, user, password):
        return not self.state["users"] or self.state["users"].get(user) == (password or "")

    def files(self, extension):
        if extension not in self.state["configurations"]:
            raise Failure(f"Расширение конфигурации с указанным именем не найдено: {extension}")
        return self.state["configurations"][extension]

    def extensions(self):
        return [name for name in self.state["configurations"] if name]

    def token(self, extension):
        return hashlib.sha1(repr(sorted(self.files(extension).items())).encode()).hexdigest()

    def load(self, folder, extension):
        if self.state["repository"] and not extension:
            raise Failure("Загрузка невозможна: конфигурация подключена к хранилищу")
        files = read_tree(folder)
        if "Configuration.xml" not in files:
            raise Failure(f"Файл объекта не существует - {folder}/Configuration.xml")
        root = files["Configuration.xml"].decode("utf-8-sig")
        dump_format = re.search(r'<MetaDataObject[^>]* version="([\d.]+)"', root)[1]
        if FORMATS.get(dump_format, (9,)) > self.launch.version:
            raise Failure(f"Неизвестная версия формата {dump_format}")
        mode = re.search(r"CompatibilityMode>Version([\d_]+)<", root)
        if mode and tuple(map(int, mode[1].split("_"))) > self.launch.version:
            self.launch.log.append("Для работы с конфигурацией необходима версия платформы не меньше, чем " + mode[1])
        # The name in the XML wins over the argument, with no word of it.
        self.state["configurations"][extension and re.search(r"<Name>(\w+)<", root)[1]] = self._kept(files)

    def load_listed(self, folder, paths, extension, partial):
        files = self.files(extension)
        if partial and self.launch.version < (8, 3, 24):
            raise Failure("Ошибка в параметрах командной строки.")
        for path in paths:
            if path in (VERSIONS, "Ext/ParentConfigurations.bin") or not (Path(folder) / path).is_file():
                raise Failure(f"Файл объекта не существует - {path}")
            if path.endswith("/Form/Module.bsl") and not partial:
                raise Failure(f"Неизвестный объект метаданных - {path}")
            if self.state["repository"] and not extension and owner(path) not in self.state["repository"]["mine"]:
                raise Failure(f"Загрузка невозможна: объект метаданных {owner(path)} не захвачен в хранилище!")
        tree = read_tree(folder)
        for path in paths:
            inside = "" if path == "Configuration.xml" else path.removesuffix(".xml") + "/"
            for gone in [name for name in files if name.startswith(inside) and name not in tree]:
                del files[gone]
            whole = not partial or not inside
            files.update(self._kept({it: tree[it] for it in tree if it == path or (whole and it.startswith(inside))}))

    def _kept(self, files):
        lose = self.launch.fault.get("lose_modules")
        return {name: b"" if lose and name.endswith(".bsl") else data for name, data in files.items()}

    def dump(self, folder, extension, update=False):
        files, folder = self.files(extension), Path(folder)
        if not folder.is_dir():
            raise Failure(f"Каталог не обнаружен '{folder}'")
        versions = {name: hashlib.sha1(data).hexdigest() for name, data in files.items()}
        known = {}
        if update:
            if not (folder / VERSIONS).is_file():
                raise Failure(f"Не удалось найти файл версий - {folder / VERSIONS}")
            known = dict(re.findall(r'name="(.+?)" configVersion="(\w+)"', (folder / VERSIONS).read_text("utf-8-sig")))
            for gone in known.keys() - files.keys():
                (folder / gone).unlink(missing_ok=True)
        omitted = self.launch.fault.get("omit")
        write_tree(folder, {it: files[it] for it in files if known.get(it) != versions[it] and it != omitted})
        rows = "".join(f'<Metadata name="{name}" configVersion="{version}"/>' for name, version in versions.items())
        (folder / VERSIONS).write_text(f"<ConfigDumpInfo>{rows}</ConfigDumpInfo>", "utf-8-sig")

    def dump_objects(self, folder, names, extension):
        files = self.files(extension)
        for name in names:
            place = place_of(name)
            if f"{place}.xml" not in files:
                raise Failure(f"Неизвестный объект метаданных - {name}")
            write_tree(folder, {it: files[it] for it in files if it == f"{place}.xml" or it.startswith(f"{place}/")})

    def apply(self, extension):
        self.state["database"][extension] = dict(self.files(extension))


def place_of(name):
    words = name.split(".")
    words[::2] = [FOLDERS.get(word, word) for word in words[::2]]
    return "/".join(words)


def owner(path):
    """The top-level object of a file, in the words of Designer's log."""
    folder, _, rest = path.partition("/")
    kind = next((kind for kind, name in FOLDERS.items() if name == folder), None)
    return f"{kind}.{rest.partition('/')[0].removesuffix('.xml')}" if kind else "Конфигурация"


def module_id(path):
    names = {"ObjectModule": "МодульОбъекта", "ManagerModule": "МодульМенеджера", "Module": "Модуль"}
    form = re.search(r"/Forms/(\w+)/", path)
    return f"{owner(path)}.Форма.{form[1]}.Форма" if form else f"{owner(path)}.{names.get(Path(path).stem, 'Модуль')}"


def read_tree(folder):
    found = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if parent != str(folder) or name[0].isupper()]
        for name in names:
            path = Path(parent, name).relative_to(folder).as_posix()
            if "/" in path or path == "Configuration.xml":
                found[path] = Path(parent, name).read_bytes()
    return found


def write_tree(folder, files):
    for name, data in files.items():
        path = Path(folder) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
