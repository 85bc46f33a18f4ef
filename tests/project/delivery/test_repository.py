import pytest

from agent_profile.core.errors import UserError
from agent_profile.project.delivery.deploy import update_base
from agent_profile.project.delivery.dumping import dump_sources
from agent_profile.project.delivery.report_text import render
from agent_profile.project.delivery.repository import work_with_repository
from agent_profile.project.delivery.steps import Request
from tests.support.platform_bench import CODE, launched, write
from tests.support.platform_bench import bench as bench
from tests.support.standin.binaries import sources_in

NAME, MODULE = "ОбщийМодуль.Общий", "CommonModules/Общий/Ext/Module.bsl"
COLLEAGUES = (CODE + "// коллега\n").encode()


@pytest.fixture
def bound(bench):
    """A colleague has committed a newer module, and holds the second one."""
    bench.fill_base(main=bench.root / "src/cf")
    stored = bench.base.files("") | {MODULE: COLLEAGUES}
    bench.change_base(repository={"stored": stored, "mine": [], "foreign": ["ОбщийМодуль.Второй"]})
    bench.set(REPOSITORY_PATH="tcp://repo/ut", REPOSITORY_USER="Иван", REPOSITORY_PASSWORD="тайна1")
    bench.commit()
    return bench


async def do(bench, action, *objects, **options):
    return await work_with_repository(bench.project, action, objects, Request(), **options)


async def test_lock_edit_commit_keeps_a_colleagues_work(bound):
    report = await do(bound, "lock", NAME, "ОбщийМодуль.Второй")
    assert report.verdict == "failed"
    assert f"за вами захвачены: {NAME}" in render(report)
    file = bound.root / "src/cf" / MODULE
    assert file.read_bytes() == COLLEAGUES
    file.write_bytes(COLLEAGUES + b"// mine\n")
    report = await do(bound, "commit", NAME, comment='Правка "цен"\nвторая строка')
    assert report.verdict == "passed", render(report)
    state = bound.base.state["repository"]
    assert (state["stored"][MODULE], state["mine"]) == (file.read_bytes(), [])
    assert state["comment"] == ['Правка "цен"', "вторая строка"]
    assert "тайна1" not in str(report.as_data(bound.root))
    assert "ничего не помещено" in render(await do(bound, "commit", NAME, comment="ещё раз"))


async def test_a_deleted_help_page_that_stays_in_the_base_fails_every_deploy_until_it_is_settled(bound):
    name = "CommonModules/Общий/Ext/Help/ru.html"
    bound.edit_in_designer(name, b"<p>help</p>")
    bound.change_base(repository=bound.base.state["repository"] | {"mine": [NAME]})
    await dump_sources(bound.project, "", Request())
    bound.commit()
    (bound.root / "src/cf" / name).unlink()
    for _ in range(2):
        report = await update_base(bound.project, "", Request())
        assert [finding.code for finding in report.failed_step.findings] == ["not-removed"]
    write(bound.root / "src/cf" / name, "<p>help</p>")
    assert (await update_base(bound.project, "", Request())).verdict == "passed"


async def test_stale_sources_cannot_be_loaded_after_a_lock(bound):
    await dump_sources(bound.project, "", Request())
    write(bound.root / "src/cf" / MODULE, CODE + "// правка до захвата\n")
    assert "незакоммиченные" in render(await do(bound, "lock", NAME))
    assert "git stash" in str((await update_base(bound.project, "", Request())).failed_step.advice)
    assert bound.base.files("")[MODULE] == COLLEAGUES


async def test_update_runs_only_in_a_bound_base(bound):
    assert (await do(bound, "update")).verdict == "passed"
    assert (bound.root / "src/cf" / MODULE).read_bytes() == COLLEAGUES
    bound.commit()
    bound.change_base(repository=None)
    bound.calls()
    assert (await do(bound, "update")).failed_step.name == "repository-binding"
    assert launched(bound.calls()) == []


async def test_an_unbound_test_base_takes_a_full_load(bound):
    bound.change_base(repository=None)
    assert (await update_base(bound.project, "", Request())).verdict == "passed"


async def test_changes_are_discarded_only_where_the_project_allows(bound):
    bound.change_base(repository=bound.base.state["repository"] | {"mine": [NAME]})
    assert (await do(bound, "unlock", NAME)).verdict == "failed"
    with pytest.raises(UserError, match="REPOSITORY_ALLOW_FORCE"):
        await do(bound, "unlock", NAME, force=True)
    bound.set(REPOSITORY_ALLOW_FORCE="true")
    assert (await do(bound, "unlock", NAME, force=True)).verdict == "passed"


@pytest.mark.parametrize("call", [("lock",), ("unlock",), ("commit", NAME), ("lock", 'Справочник.А"/><B')])
async def test_nothing_runs_on_everything_or_without_a_comment(bound, call):
    with pytest.raises(UserError):
        await do(bound, *call)
    assert bound.calls() == []


@pytest.mark.parametrize("call", [("lock", NAME), ("unlock", NAME), ("update",)])
async def test_an_operation_that_did_nothing_is_no_success(bound, call):
    command = {"lock": "Lock", "unlock": "Unlock", "update": "UpdateCfg"}[call[0]]
    bound.fault(f"/ConfigurationRepository{command}", skip=True)
    assert (await do(bound, *call)).failed_step.name == f"repository-{call[0]}"


@pytest.mark.parametrize("call", [("update",), ("unlock", NAME)])
async def test_designers_work_in_a_locked_object_is_saved_before_it_is_discarded(bound, call):
    await do(bound, "lock", NAME)
    bound.commit()
    bound.edit_in_designer(MODULE, b"// Designer")
    bound.set(REPOSITORY_ALLOW_FORCE="true")
    report = await do(bound, *call, force=call[0] == "unlock")
    assert bound.base.files("")[MODULE] == COLLEAGUES
    assert sources_in(report.notes[0].values["path"].read_bytes())[MODULE] == b"// Designer"


async def test_a_lock_brings_unapplied_work_in_an_extension_into_the_sources(bound):
    module = "CommonModules/Расш_Модуль/Ext/Module.bsl"
    await update_base(bound.project, "Расш", Request())
    bound.set(REPOSITORY_PATH_РАСШ="tcp://repo/ext")
    bound.edit_in_designer(module, b"// Designer", "Расш")
    bound.fault("/ConfigurationRepositoryLock", skip=True, log=["Захват объектов в хранилище успешно завершен"])
    assert (await do(bound, "lock", "ОбщийМодуль.Расш_Модуль", extension="Расш")).verdict == "passed"
    assert (bound.root / "src/cfe/Расш" / module).read_bytes() == b"// Designer"


async def test_a_deleted_module_leaves_a_bound_base(bound):
    await do(bound, "lock", NAME)
    (bound.root / "src/cf" / MODULE).unlink()
    assert (await do(bound, "commit", NAME, comment="Модуль не нужен")).verdict == "passed"
    assert not bound.base.state["repository"]["stored"][MODULE].decode("utf-8-sig")
