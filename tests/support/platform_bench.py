"""A project with a platform and a base: the stand-ins, or the real platform named by ``PI_1C_TEST_PLATFORM``.

On a real platform a test skips at the point where it would script a fault or look inside the base.
"""

import atexit
import json
import os
import re
import subprocess
import uuid
from pathlib import Path

import pytest
from distlib.scripts import ScriptMaker

from agent_profile.onec.platform import operations
from agent_profile.onec.platform.discovery import current_system
from agent_profile.onec.platform.infobases import Infobase, lock_path
from agent_profile.project.delivery.delivery import on_new_base
from agent_profile.project.delivery.steps import Report, Request
from agent_profile.project.project import Project
from tests.support.standin.infobase import Base, read_tree

REPOSITORY = Path(__file__).resolve().parents[2]
PROGRAMS = {"1cv8": "designer", "1cv8c": "designer", "ibcmd": "ibcmd"}
LAUNCHER = f"""import sys
sys.path.insert(0, {ascii(str(REPOSITORY)).replace("%", "%%")})
from %(module)s import main
main(sys.argv[0])
"""

TEST_MODULE = """Процедура ИсполняемыеСценарии() Экспорт
\tЮТТесты.ДобавитьСерверныйТест("СкидкаСчитается").ДобавитьСерверныйТест("ОстаткиКонтролируются");
КонецПроцедуры

Процедура СкидкаСчитается() Экспорт
\tЮТест.ОжидаетЧто(1).Равно(1);
КонецПроцедуры

Процедура ОстаткиКонтролируются() Экспорт
\tЮТест.ОжидаетЧто(1).Равно(1);
КонецПроцедуры
"""


def install_stand_ins(root, version="8.3.27.1644", programs=PROGRAMS):
    folder = root / version
    folder.mkdir(parents=True)
    # A script with a #! line that any path fits into, and on Windows a launcher .exe, as pip makes them.
    maker = ScriptMaker(None, str(folder))
    maker.variants = {""}
    maker.script_template = LAUNCHER
    for name in programs:
        maker.make(f"{name} = tests.support.standin.{PROGRAMS[name]}:main", {"interpreter_args": ["-IS"]})
    (folder / "script.json").write_text('{"faults": [], "tests": {}}')
    (folder / "calls.jsonl").touch()
    return folder


def git(root, *arguments):
    identity = ("-c", "user.name=Тест", "-c", "user.email=test@example.com", "-c", "core.quotePath=false")
    done = subprocess.run(["git", *identity, *arguments], cwd=root, check=True, capture_output=True, encoding="utf-8")
    return done.stdout.strip()


def descriptor(kind, name, properties="", children=None, internal=""):
    listed = "" if children is None else f"<ChildObjects>{children}</ChildObjects>"
    return (
        '\ufeff<?xml version="1.0" encoding="UTF-8"?>\n<MetaDataObject xmlns="http://v8.1c.ru/8.3/MDClasses" '
        'xmlns:v8="http://v8.1c.ru/8.1/data/core" xmlns:cfg="http://v8.1c.ru/8.1/data/enterprise/current-config" '
        'xmlns:xr="http://v8.1c.ru/8.3/xcf/readable" xmlns:xs="http://www.w3.org/2001/XMLSchema" '
        f'version="2.17">\n<{kind} uuid="{uuid.uuid5(uuid.NAMESPACE_OID, kind + name)}">'
        f"{internal}<Properties><Name>{name}</Name>{properties}</Properties>{listed}</{kind}></MetaDataObject>"
    )


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def write_configuration(folder, name, modules, extension=True):
    """A configuration or an extension of server common modules."""
    purpose = (
        "<ObjectBelonging>Adopted</ObjectBelonging><ConfigurationExtensionPurpose>AddOn</ConfigurationExtensionPurpose>"
    )
    listed = "".join(f"<CommonModule>{module}</CommonModule>" for module in modules)
    write(
        folder / "Configuration.xml",
        descriptor("Configuration", name, purpose * extension + "<Version/>", listed, "<InternalInfo/>"),
    )
    for module, text in modules.items():
        write(folder / f"CommonModules/{module}.xml", descriptor("CommonModule", module, "<Server>true</Server>"))
        write(folder / f"CommonModules/{module}/Ext/Module.bsl", "\ufeff" + text)


def new_server_base_name(*servers):
    """It is unique, since the lock of a server base is the whole machine's. Its lock files go when the tests end."""
    name = f"base{uuid.uuid4().hex}"
    for server in servers:
        lock = lock_path(Infobase("server", f"{server}\\{name}"), current_system(), os.environ)
        atexit.register(lock.unlink, missing_ok=True)
    return name


class Bench:
    def __init__(self, root, **stand_ins):
        self.root, self.base_folder = root, root.parent / "База 1С"
        self.real = os.environ.get("PI_1C_TEST_PLATFORM")
        if self.real and stand_ins:
            pytest.skip("needs the stand-in programs")
        self.platform = Path(self.real) if self.real else install_stand_ins(root.parent / "1cv8", **stand_ins)
        self.settings = {}
        self.set(PLATFORM_PATH=self.platform, INFOBASE_PATH=self.base_folder, INFOBASE_ROLE="test")
        self.set(PLATFORM_TIMEOUT="" if self.real else 60)
        write(root / ".gitignore", ".dev.env\nbuild/\n")

    async def with_base(self):
        if self.real:
            with on_new_base(self.project, Request(), Report(), self.base_folder) as delivery:
                assert (await delivery.driver.run(operations.create_base())).ok
        else:
            self.create_stand_in_base()
        return self

    def create_stand_in_base(self):
        self._needs_stand_ins()
        Base.create(self.base_folder)

    def move_to_server(self):
        self._needs_stand_ins()
        self.base_folder = self.platform / "cluster" / new_server_base_name("srv")
        Base.create(self.base_folder)
        self.set(INFOBASE_KIND="server", INFOBASE_PATH=f"srv/{self.base_folder.name}")

    @property
    def project(self):
        return Project(self.root, trusted=True)

    @property
    def base(self):
        self._needs_stand_ins()
        return Base(self.base_folder)

    def set(self, **settings):
        self.settings |= settings
        write(self.root / ".dev.env", "".join(f"{key}={value}\n" for key, value in self.settings.items()))

    def commit(self):
        if not (self.root / ".git").exists():
            git(self.root, "init", "-q")
        git(self.root, "add", "-A")
        git(self.root, "commit", "-q", "--allow-empty", "-m", "work")

    def change_base(self, **state):
        base = self.base
        base.state |= state
        base.save()

    def fill_base(self, **folders):
        """As if somebody had loaded and applied these dumps in Designer. ``main`` is the main configuration."""
        loaded = {"" if name == "main" else name: read_tree(folder) for name, folder in folders.items()}
        self.change_base(**{key: self.base.state[key] | loaded for key in ("configurations", "database")})

    def edit_in_designer(self, path, data, extension=""):
        """Saved, and not applied to the database."""
        base = self.base
        base.files(extension)[path] = data
        if data is None:
            del base.files(extension)[path]
        base.mark_written(extension)
        base.save()

    def add_tests(self):
        """A test extension, and a stand-in for the engine beside it."""
        self._needs_stand_ins()
        write_configuration(self.root / "src/cfe/Тесты", "Тесты", {"ОМ_Продажи": TEST_MODULE})
        engine = {
            "ЮТТесты": "Функция ДобавитьСерверныйТест(Имя) Экспорт\n\tВозврат Имя;\nКонецФункции\n",
            "ЮТест": "Функция ОжидаетЧто(Значение) Экспорт\n\tВозврат Значение;\nКонецФункции\n",
        }
        write_configuration(self.root / "src/cfe/YAXUNIT", "YAXUNIT", engine)

    def fault(self, *on, **how):
        """Play this whenever all of ``on`` are among the arguments. With none, play no more faults."""
        self._script(faults=[{"on": on, **how}] if on else [])

    def lacks(self, *commands, **how):
        """A plainer Designer, which does nothing for these commands and answers as ``how`` says."""
        self._script(faults=[{"on": [command], "skip": True, **how} for command in commands])

    def tests_need(self, **texts):
        self._script(tests=texts)

    def calls(self):
        """The launches since the last time this was asked."""
        self._needs_stand_ins()
        lines = (self.platform / "calls.jsonl").read_text().splitlines()
        (self.platform / "calls.jsonl").write_text("")
        return [json.loads(line) for line in lines]

    def _script(self, **parts):
        self._needs_stand_ins()
        file = self.platform / "script.json"
        file.write_text(json.dumps(json.loads(file.read_text()) | parts))

    def _needs_stand_ins(self):
        if self.real:
            pytest.skip("scripts the stand-in platform")


def put_on_support(bench, rule=0):
    """The root and the module Общий are the vendor's: locked under rule 0, editable under 1."""
    ids = [uuid.uuid5(uuid.NAMESPACE_OID, name) for name in ("ConfigurationУчет", "CommonModuleОбщий")]
    records = ",".join(f"{rule},0,{one},{one}" for one in ids)
    settings = f'\ufeff{{6,0,1,{ids[0]},0,{ids[0]},"1.0","Поставщик","Учет",2,{records},0,0,0,1,0,0,0,1,0,1,0,1,1,1,1}}'
    write(bench.root / "src/cf/Ext/ParentConfigurations.bin", settings)
    bench.commit()


def steps(report):
    return [(step.name, step.status) for step in report.steps]


def step(report, name):
    return next(one for one in reversed(report.steps) if one.name == name)


CODE = "Функция Один() Экспорт\n\tВозврат 1;\nКонецФункции\n"


@pytest.fixture
async def bench(tmp_path):
    """The smallest project with a main configuration and an extension, and an empty base."""
    root = tmp_path / "Мой проект"
    write_configuration(root / "src/cf", "Учет", {"Общий": CODE, "Второй": CODE}, extension=False)
    write_configuration(root / "src/cfe/Расш", "Расш", {"Расш_Модуль": CODE})
    return await Bench(root).with_base()


def launched(calls):
    """The batch commands among launches, without the questions about the change token."""
    batch = re.compile(r"/(?:Load|DumpC|DumpIB|Restore|Update|Check|ConfigurationRepository\w\w+)\w*|CREATEINFOBASE")
    return [word for call in calls for word in call if batch.fullmatch(word)]
