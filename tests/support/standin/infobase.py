"""What the stand-in 1cv8 and ibcmd share: a base that keeps state, and the script of faults to play.

They follow runs recorded on platforms 8.3.24 to 8.5.4 (``references/1c/confirmed-runtime-measurements.md`` and
``platform-versions.md`` of IngvarConsulting/v8-runner-rust) and use none of the driver's code.
"""

import hashlib
import json
import marshal
import os
import re
import sys
import time
from pathlib import Path

FORMATS = {f"2.{12 + step}": (8, 3, 19 + step) for step in range(9)}
FORMATS |= {"2.10": (8, 3, 16), "2.11": (8, 3, 17), "2.21": (8, 5, 1), "2.22": (8, 5, 4)}
NO_GENERATION = "0" * 40
EXCLUSIVE = "Ошибка исключительной блокировки информационной базы."
EMPTY_ROOT = (
    '<MetaDataObject xmlns="http://v8.1c.ru/8.3/MDClasses" version="2.17">'
    '<Configuration uuid="11111111-1111-1111-1111-111111111111"><Properties><Name>Конфигурация</Name></Properties>'
    "<ChildObjects/></Configuration></MetaDataObject>"
).encode()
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
    """``configurations`` and ``database`` map an extension's name, or "", to its files: as saved, and as applied.

    ``written`` names those that were saved and not applied since, and ``writes`` counts the main one's saves.
    A test may also set ``sessions``, ``designer_open``, ``sessions_denied`` (its code) and ``community_licence``.
    """

    def __init__(self, folder, launch=None):
        self.file, self.launch = Path(folder) / "1Cv8.1CD", launch
        if not self.file.is_file():
            raise Failure("Информационная база не обнаружена!")
        self.state = marshal.loads(self.file.read_bytes())

    @classmethod
    def create(cls, folder, launch=None):
        Path(folder).mkdir(parents=True, exist_ok=True)
        empty = {"configurations": {"": {}}, "database": {"": {}}, "written": [], "writes": 0}
        (Path(folder) / "1Cv8.1CD").write_bytes(marshal.dumps(empty | {"unsafe": [], "users": {}, "repository": None}))
        return cls(folder, launch)

    def save(self):
        self.file.write_bytes(marshal.dumps(self.state))

    def admits(self, user, password):
        return not self.state["users"] or self.state["users"].get(user) == (password or "")

    def files(self, extension, side="configurations"):
        if extension not in self.state[side]:
            raise Failure(
                "Операция не может быть выполнена, так как расширение конфигурации с указанным именем не найдено: "
                + extension
            )
        if extension and not self.state[side][extension]:  # It was rolled back before it was ever applied.
            raise Failure(f"Файл не обнаружен 'v8srvr://dbeng8/ConfigCAS/{NO_GENERATION}'")
        return self.state[side][extension]

    def extensions(self):
        return [name for name in self.state["configurations"] if name]

    def mark_written(self, extension):
        self.state["written"] = sorted({*self.state["written"], extension})
        self.state["writes"] += not extension

    def has_unapplied(self, extension):
        return extension in self.state["written"] or self.files(extension) != self.state["database"].get(extension)

    def token(self, extension, side):
        """The main one's is new after every save, and applying leaves it. An extension's follows one side's content."""
        if extension:
            if extension not in self.state["configurations"]:
                self.files(extension)
            files = self.state[side].get(extension)
            return hashlib.sha1(frozen(files)).hexdigest() if files else NO_GENERATION
        if not self.files(""):
            return "2af84151e959af78eab1cb38d137eedf33543af5" if self.launch.version >= (8, 5, 4) else NO_GENERATION
        return hashlib.md5(b"%d" % self.state["writes"] + frozen(self.files(""))).hexdigest() + "0" * 8

    def binary(self, extension, side):
        """Both sides give the same bytes exactly when nothing is unapplied. An unapplied extension's never repeat."""
        from tests.support.standin.binaries import pack

        salt = b""
        if side == "configurations" and self.has_unapplied(extension):
            salt = os.urandom(8) if extension else b"%d" % self.state["writes"]
        files = self.files(extension, side) or {"Configuration.xml": EMPTY_ROOT}
        return pack(files, bool(extension), self.launch.fault, salt=salt)

    def load_binary(self, path, extension):
        from tests.support.standin.binaries import sources_in

        if (files := sources_in(Path(path).read_bytes())) is None:
            raise Failure("Ошибка формата потока")
        self.state["configurations"][extension] = files
        self.mark_written(extension)

    def load(self, folder, extension):
        if self.state["repository"] and not extension:
            raise Failure("Загрузка невозможна: текущая конфигурация помещена в хранилище.")
        files = read_tree(folder)
        if "Configuration.xml" not in files:
            raise Failure(f"Файл объекта не существует - {folder}/Configuration.xml")
        root = files["Configuration.xml"].decode("utf-8-sig")
        dump_format = re.search(r'<MetaDataObject[^>]* version="([\d.]+)"', root)[1]
        if FORMATS.get(dump_format, (9,)) > self.launch.version:
            raise Failure(f"Неизвестная версия формата {dump_format} загружаемого файла {folder}/Configuration.xml")
        mode = re.search(r"CompatibilityMode>Version([\d_]+)<", root)
        if mode and tuple(map(int, mode[1].split("_"))) > self.launch.version:
            self.launch.log.append("Для работы с конфигурацией необходима версия платформы не меньше, чем " + mode[1])
        old = self.state["configurations"].get(extension, {})
        self.state["configurations"][extension] = {}
        if self.launch.version >= (8, 5, 4):  # It keeps the module of an object that stays, though its file is gone.
            stay = (name for name in old if name.endswith(".bsl") and descriptor_of(name) in files)
            self.state["configurations"][extension] = {name: old[name] for name in stay}
        self._take(folder, files, extension)

    def load_listed(self, folder, paths, extension, partial):
        files = self.files(extension)
        if partial and self.launch.version < (8, 3, 24):
            raise Failure("Ошибка в параметрах командной строки.")
        for path in paths:
            if path in (VERSIONS, "Ext/ParentConfigurations.bin") or not (Path(folder) / path).is_file():
                raise Failure(f"Файл не обнаружен '{folder}/{path}'")
            if path.endswith("/Form/Module.bsl") and not partial:
                raise Failure(f"Неизвестный объект метаданных - {path}")
            if path.count("/") == 1 and "Ext/" not in path and path not in files and "Configuration.xml" not in paths:
                raise Failure("Ошибка добавления объекта: нельзя добавлять объекты метаданных без загрузки родителя.")
            if self.state["repository"] and not extension and owner(path) not in self.state["repository"]["mine"]:
                raise Failure(f"Загрузка невозможна: объект метаданных {owner(path)} не захвачен в хранилище!")
        tree = read_tree(folder)
        for path in paths:
            inside = "" if path == "Configuration.xml" else path.removesuffix(".xml") + "/"
            # An object goes with its descriptor. A module, a help page or a template's content does not go alone.
            for gone in [name for name in files if name.startswith(inside) and descriptor_of(name) not in tree]:
                del files[gone]
            taken = [it for it in tree if it == path or (not partial and it.startswith(inside))]
            self._take(folder, {it: tree[it] for it in taken}, extension)

    def _take(self, folder, files, extension):
        """Complaints about help links and data paths come with exit code 0, and the files are loaded."""
        held = self.state["configurations"][extension]
        for name, data in files.items():
            place = f"Файл - {Path(folder, name).as_posix()}:"
            if "/Help/" in name and (link := re.search(rb'src="(\w:[^"]*)"', data)):
                self.launch.log.append(f"{place} Возможно неверная ссылка {link[1].decode()} внутри справки.")
            if name.endswith("/Form.xml") and (dead := re.search(rb"<DataPath>~([^<]+)<", data)):
                self.launch.log.append(f'{place} Неверный путь к данным: "{dead[1].decode()}".')
            held[name] = b"" if self.launch.fault.get("lose_modules") and name.endswith(".bsl") else data
        self.mark_written(extension)

    def dump(self, folder, extension, update=False):
        files, folder = self.files(extension), Path(folder)
        if not folder.is_dir():
            raise Failure(f"Каталог не обнаружен '{folder}'")
        versions = {name: hashlib.sha1(data).hexdigest() for name, data in files.items()}
        known = dumped_versions(folder) if update else {}
        for gone in known.keys() - files.keys():
            (folder / gone).unlink(missing_ok=True)
        omitted = self.launch.fault.get("omit")
        write_tree(folder, {it: files[it] for it in files if known.get(it) != versions[it] and it != omitted})
        rows = "".join(f'<Metadata name="{name}" configVersion="{version}"/>' for name, version in versions.items())
        (folder / VERSIONS).write_text(f"<ConfigDumpInfo>{rows}</ConfigDumpInfo>", "utf-8-sig")

    def dump_objects(self, folder, names, extension):
        files = self.files(extension)
        for name in names:
            descriptor, inside = f"{place_of(name)}.xml", f"{place_of(name)}/"
            if name == "Configuration":
                inside = "Ext/"
            if descriptor not in files:
                raise Failure(f"Объект метаданных {name} не существует в конфигурации")
            write_tree(folder, {it: files[it] for it in files if it == descriptor or it.startswith(inside)})

    def restructures(self, extension):
        old, new = self.state["database"].get(extension, {}), self.files(extension)
        return any(old.get(name) != new.get(name) for name in {*old, *new} if not name.endswith(".bsl"))

    def apply(self, extension):
        """An extension takes the name in its XML, with no word of it."""
        files, name = self.files(extension), extension
        if extension:
            name = re.search(r"<Name>([\w.]+)<", files["Configuration.xml"].decode("utf-8-sig"))[1]
            for other, applied in self.state["database"].items():
                if other not in ("", extension) and identity(applied) == identity(files):
                    raise Failure(
                        f"Обнаружено пересечение внутренних идентификаторов с расширением конфигурации '{other}'"
                    )
        for side in ("configurations", "database"):
            self.state[side].pop(extension, None)
            self.state[side][name] = dict(files)
        self.state["written"] = [it for it in self.state["written"] if it != extension]


def frozen(files):
    return marshal.dumps(dict(sorted(files.items())), 2)


def identity(files):
    return re.findall(rb'<Configuration uuid="(.+?)"', files.get("Configuration.xml", b""))


def descriptor_of(path):
    holder, inside, _ = f"/{path}".partition("/Ext/")
    return f"{holder.partition('/Commands/')[0][1:] or 'Configuration'}.xml" if inside else path


def dumped_versions(folder):
    if not (file := Path(folder, VERSIONS)).is_file():
        raise Failure(f"Не удалось найти файл версий - {file}.")
    return dict(re.findall(r'name="(.+?)" configVersion="(\w+)"', file.read_text("utf-8-sig")))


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
