import uuid

import pytest

from agent_profile.onec.checks import edits
from agent_profile.project import indexing
from agent_profile.project.checking import changed_files, check_changed
from agent_profile.project.delivery import preflight
from agent_profile.project.delivery.deploy import update_base
from agent_profile.project.delivery.release import build_release
from agent_profile.project.delivery.steps import Request
from tests.support.platform_bench import CODE, write, write_configuration
from tests.support.platform_bench import bench as bench

CALLEE = "src/cf/CommonModules/Общий/Ext/Module.bsl"
CALLER = "src/cf/CommonModules/Второй/Ext/Module.bsl"
SETTINGS = "src/cf/Ext/ParentConfigurations.bin"
CALL = "Функция Два() Экспорт\n\tВозврат Общий.Один();\nКонецФункции\n"


async def update(bench, **request):
    return await update_base(bench.project, "main", Request(**request))


def errors(report, root):
    found = (finding for step in report.steps for finding in step.findings if finding.severity == "error")
    return [(finding.path.relative_to(root).as_posix(), finding.line) for finding in found]


def put_on_support(bench, rule):
    ids = [uuid.uuid5(uuid.NAMESPACE_OID, name) for name in ("ConfigurationУчет", "CommonModuleОбщий")]
    records = ",".join(f"{rule},0,{identifier},{identifier}" for identifier in ids)
    write(bench.root / SETTINGS, f'\ufeff{{6,0,1,{ids[0]},0,{ids[0]},"1.0","Поставщик","Учет",2,{records},0,0,0,1}}')


@pytest.mark.parametrize(
    "history",
    [
        "commit rename",
        "commit rename commit",
        "huge commit rename commit",
        "support commit rename commit",
        "commit deploy rename",
        "commit deploy rename commit",
        "commit deploy rename commit comment commit",
        "commit comment deploy rename commit",
        "deploy rename",
    ],
)
async def test_a_caller_that_a_change_broke_stops_the_deploy(bench, monkeypatch, history):
    monkeypatch.setattr(indexing, "_INCIDENTAL_BYTES", 1)
    write(bench.root / CALLER, CALL)
    callee = bench.root / CALLEE
    actions = {
        "commit": bench.commit,
        "rename": lambda: write(callee, CODE.replace("Один", "Единица")),
        "comment": lambda: write(callee, callee.read_text("utf-8") + "// правка\n"),
        "huge": lambda: monkeypatch.setattr(preflight, "MOST_FILES_CHECKED_WHOLE", 2),
        "support": lambda: put_on_support(bench, rule=1),
    }
    for word in history.split():
        if word == "deploy":
            assert (await update(bench)).verdict == "passed"
        else:
            actions[word]()
    report = await update(bench, dry=True)
    assert (report.verdict, errors(report, bench.root)) == ("failed", [(CALLER, 2)])


@pytest.mark.parametrize("history", ["commit rename", "commit deploy rename commit"])
async def test_every_caller_is_checked_however_many_files_changed_or_call(bench, history, monkeypatch):
    monkeypatch.setattr(edits, "MAX_DEPENDENTS", 2)
    monkeypatch.setattr("agent_profile.onec.checks.batch._CHUNK_FILES", 4)
    monkeypatch.setattr("agent_profile.host.git._FILES_AT_ONCE", 2)
    callers = {f"Вызов{number}": CALL for number in range(edits.MAX_DEPENDENTS + 5)}
    others = [f"Прочий{number}" for number in range(4)]
    modules = {"Общий": CODE, **callers, **dict.fromkeys(others, CODE)}
    write_configuration(bench.root / "src/cf", "Учет", modules, extension=False)
    bench.commit()
    if "deploy" in history:
        assert (await update(bench)).verdict == "passed"
    write(bench.root / CALLEE, CODE.replace("Один", "Единица"))
    for name in others:
        write(bench.root / CALLEE.replace("Общий", name), CODE + "// правка\n")
    if history.endswith("commit"):
        bench.commit()
    else:
        project = bench.project
        assert len(check_changed(project, changed_files(project), jobs=2)) == len(callers)
    assert len(errors(await update(bench, dry=True), bench.root)) == len(callers)


@pytest.mark.parametrize(
    ("vendors_code", "teams_code", "broken"),
    [
        (CODE + CALL.replace("Один", "НетТакого"), None, []),
        (CODE.replace("Один", "Единица"), None, [CALLER]),
        (CODE + "// новый релиз\n", CODE + CALL.replace("Один", "НетТакого"), [CALLEE]),
    ],
    ids=["its own fault", "the team's caller", "the team's later edit"],
)
async def test_a_vendors_update_is_stopped_only_by_the_teams_code(bench, vendors_code, teams_code, broken):
    write(bench.root / CALLER, CALL)
    put_on_support(bench, rule=1)
    bench.commit()
    assert (await update(bench)).verdict == "passed"
    for name, old, new in (
        ("src/cf/Configuration.xml", "<Version/>", "<Version>2.0</Version>"),
        (SETTINGS, '"1.0"', '"2.0"'),
    ):
        write(bench.root / name, (bench.root / name).read_text("utf-8").replace(old, new))
    write(bench.root / CALLEE, vendors_code)
    bench.commit()
    if teams_code:
        write(bench.root / CALLEE, teams_code)
        bench.commit()
    assert [path for path, _ in errors(await update(bench, dry=True), bench.root)] == broken


async def test_a_committed_change_of_xml_alone_has_its_callers_checked_before_the_first_load(bench):
    write(bench.root / CALLER, CALL)
    put_on_support(bench, rule=1)
    bench.commit()
    descriptor = bench.root / "src/cf/CommonModules/Общий.xml"
    client = "<Server>false</Server><ClientManagedApplication>true</ClientManagedApplication>"
    write(descriptor, descriptor.read_text("utf-8").replace("<Server>true</Server>", client))
    bench.commit()
    assert errors(await update(bench, dry=True), bench.root) == [(CALLER, 2)]


async def test_a_release_checks_callers_too(bench):
    write(bench.root / CALLER, CALL)
    bench.commit()
    write(bench.root / CALLEE, CODE.replace("Один", "Единица"))
    bench.commit()
    report = await build_release(bench.project, "1.0.0.1", Request(dry=True), tag=False)
    assert (report.verdict, errors(report, bench.root)) == ("failed", [(CALLER, 2)])


async def test_a_callers_inherited_fault_does_not_stop_an_edit_of_the_callee(bench):
    write(bench.root / CALLER, CALL.replace("Один", "НетТакого"))
    bench.commit()
    assert (await update(bench)).verdict == "passed"
    for edit in ("// правка\n", "// ещё одна\n"):
        write(bench.root / CALLEE, CODE + edit)
        assert (await update(bench)).verdict == "passed"


@pytest.mark.parametrize("deployed", [False, True])
@pytest.mark.parametrize("change", ["deleted", "emptied", "unlocked"])
async def test_locks_are_judged_by_the_committed_support_file(bench, change, deployed):
    put_on_support(bench, rule=0)
    bench.commit()
    if deployed:
        assert (await update(bench)).verdict == "passed"
    if change == "deleted":
        (bench.root / SETTINGS).unlink()
    elif change == "emptied":
        write(bench.root / SETTINGS, "")
    else:
        put_on_support(bench, rule=1)
    write(bench.root / CALLEE, CODE + "// в обход\n")
    report = await update(bench, dry=True)
    assert report.failed_step.name == "locks"
    assert (CALLEE, 1) in errors(report, bench.root)
    bench.commit()
    assert (await update(bench, dry=True)).verdict == "dry-run"
