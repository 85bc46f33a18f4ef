"""The stand-in ibcmd."""

import sys
import time
from pathlib import Path

from tests.support.standin.infobase import EXCLUSIVE, Base, Failure, Launch, dumped_versions

COMMON = {"db-path", "data", "user", "password"}
COMMANDS = {
    "config export objects": {"extension", "out", "recursive"},
    "config import files": {"extension", "base-dir", "partial"},
    "config extension list": set(),
    "config extension update": {"name", "safe-mode", "unsafe-action-protection"},
    "config generation-id": {"extension"},
    "config export": {"extension", "base", "sync"},
    "config import": {"extension"},
    "config apply": {"extension", "force", "dynamic", "session-terminate"},
    "config load": {"extension", "force"},
    "config save": {"extension", "db"},
    "create": {"create-database"},
    "restore": {"create-database"},
    "dump": set(),
}


def main(program):
    launch = Launch(program)
    fault, code = launch.fault, 0
    if fault.get("silent"):
        sys.exit(fault.get("exit", 0))
    try:
        if launch.version < (8, 3, 20):
            raise Failure("Ошибка разбора параметра: --db-path", 2)
        command, options, operands = parse(launch.arguments)
        if not fault.get("skip"):
            run(launch, command, options, operands)
    except Failure as failure:
        sys.stderr.buffer.write(f"[ERROR] {failure.text}\n".encode(fault.get("encoding", "utf-8")))
        code = 255 if failure.code == 1 else failure.code
    sys.stdout.buffer.write("\n".join([*launch.log, *fault.get("log", [])]).encode(fault.get("encoding", "utf-8")))
    sys.exit(fault.get("exit", code))


def parse(arguments):
    words = [word for word in arguments if not word.startswith("--")]
    options = dict(word[2:].partition("=")[::2] for word in arguments if word.startswith("--"))
    command = next((it for it in COMMANDS if words[: it.count(" ") + 2] == ["infobase", *it.split()]), None)
    allowed = COMMON - {"user", "password"} if command == "create" else COMMON
    if command is None or options.keys() - allowed - COMMANDS[command] or "db-path" not in options:
        raise Failure("Ошибка разбора параметра", 2)
    if "data" not in options:
        raise Failure("Рабочий каталог заблокирован процессом: 1", 254)
    return command, options, words[command.count(" ") + 2 :]


def run(launch, command, options, operands):
    folder = Path(options["data"]) / options["db-path"]
    if command == "dump":
        Path(operands[0]).write_bytes(b"")  # Whatever follows, the target is already cut.
    base = Base.create(folder, launch) if command == "create" else Base(folder, launch)
    if base.state["users"] and "user" not in options:
        ask_for_ever(launch)
    stranger = command == "restore" and "user" in options and not base.state["users"]
    if stranger or not base.admits(options.get("user"), options.get("password")):
        raise Failure("Идентификация пользователя не выполнена")
    if base.state.get("designer_open") or (base.state.get("sessions") and command in ("dump", "restore")):
        raise Failure(EXCLUSIVE)
    if command.startswith("config extension"):
        extension_properties(base, options)
    elif command.startswith("config"):
        configure(base, command.removeprefix("config "), options, operands, options.get("extension", ""))
    elif command == "dump":
        Path(operands[0]).write_bytes(base.file.read_bytes())
        launch.log.append("[INFO] Выгрузка информационной базы в файл успешно завершена")
    elif command == "restore":
        base.file.write_bytes(Path(operands[0]).read_bytes())
        launch.log.append("[INFO] Загрузка информационной базы успешно завершена")


def ask_for_ever(launch):
    """A closed input does not stop it. The real one writes about a megabyte a second."""
    encoding = launch.fault.get("encoding", "utf-8")
    sys.stdout.buffer.write("Для выполнения операции требуется аутентификация в информационной базе\n".encode(encoding))
    for _ in range(3000):
        sys.stdout.buffer.write("Имя пользователя: ".encode(encoding) * 301)
        sys.stdout.flush()
        time.sleep(0.1)
    sys.exit(1)


def extension_properties(base, options):
    """A new extension has safe mode and the protection on."""
    if "name" in options:
        base.files(options["name"])
        if options["safe-mode"] == options["unsafe-action-protection"] == "no":
            base.state["unsafe"].append(options["name"])
        base.save()
        return
    for name in base.extensions():
        safe = "no" if name in base.state["unsafe"] else "yes"
        listed = {"name": f'"{name}"', "version": "", "active": "yes", "safe-mode": safe}
        listed |= {"security-profile-name": "", "unsafe-action-protection": safe, "scope": "infobase"}
        base.launch.log += [*(f"{key:29}: {value}" for key, value in listed.items()), ""]


def configure(base, command, options, operands, extension):
    log = base.launch.log
    if command == "export objects":
        base.dump_objects(options["out"], operands, extension)
    elif command == "export":
        if "sync" not in options and any(Path(operands[0]).iterdir()):
            raise Failure(f"Каталог {operands[0]} не пуст.")
        if "sync" in options and dumped_versions(operands[0]).keys() - base.files(extension).keys():
            raise Failure("Требуется экспортировать конфигурацию полностью.")
        base.dump(operands[0], extension, "sync" in options)
    elif command == "generation-id":
        log.append(base.token(extension, "configurations"))
    elif command == "save":
        Path(operands[0]).write_bytes(base.binary(extension, "database" if "db" in options else "configurations"))
    else:
        change(base, command, options, operands, extension)
        base.save()


def change(base, command, options, operands, extension):
    log = base.launch.log
    if command == "import files":
        paths = [Path(options["base-dir"], it).relative_to(options["base-dir"]).as_posix() for it in operands]
        base.load_listed(options["base-dir"], paths, extension, "partial" in options)
        log.append("[INFO] Импорт файлов конфигурации из XML успешно завершен")
    elif command == "import":
        if base.state["repository"] and not extension:
            raise Failure("Операция невозможна: информационная база подключена к хранилищу конфигурации")
        base.load(operands[0], extension)
        log.append("[INFO] Импорт конфигурации из XML успешно завершен")
    elif command == "load":
        base.load_binary(operands[0], extension)
    else:
        if "force" not in options:
            raise Failure("Операция отменена", 102)
        # No key ends a session of a file base.
        if base.state.get("sessions") and (base.restructures(extension) or options.get("dynamic") == "disable"):
            raise Failure(EXCLUSIVE)
        base.apply(extension)
        log.append("[INFO] Обновление конфигурации базы данных успешно завершено")
