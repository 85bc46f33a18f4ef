"""A developer's whole day against the stand-ins: first sources, the agent's change, a deploy and a release."""

import json

import pytest

from agent_profile.project.delivery.base_state import copies_folder
from agent_profile.project.delivery.settings import infobase
from tests.support.platform_bench import REPOSITORY, Bench, git
from tests.support.sessions import Person, open_session
from tests.support.standin.binaries import sources_in

ADDED = "Функция ОтветАгента() Экспорт\n\tВозврат 42;\nКонецФункции\n"


async def from_base_to_release(tmp_path, sources, extension):
    """Prints what the user is shown, for ``pytest -s``."""
    bench = Bench(tmp_path / "Мой проект")
    bench.create_stand_in_base()
    bench.set(PLATFORM_TIMEOUT="", EXPORT_PATH="src/cf", EXTENSIONS_PATH="src/cfe")
    bench.fill_base(main=sources / "cf", **{folder.name: folder for folder in (sources / "cfe").iterdir()})

    async def command(session, line):
        start = len(session.shown)
        code = await session.submit(line)
        print(f"> {line}\n{session.shown[start:]}", flush=True)
        return code

    async with open_session(bench.root, mode="build", trusted=True, frontend="print") as session:
        assert await command(session, "/init from-ib --yes") == 0
    assert not git(bench.root, "status", "--porcelain", "src")
    bench.add_tests()

    folder = bench.root / "src/cfe" / extension
    module = min(folder.glob("CommonModules/*/Ext/Module.bsl"))
    name, path = module.relative_to(folder).as_posix(), module.relative_to(bench.root).as_posix()
    person = Person("once", "once")
    async with open_session(bench.root, mode="build", trusted=True, dialogs=person) as session:
        await session.call("read", path=path)
        print(await session.call("write", path=path, content=f"{module.read_text('utf-8-sig')}\n{ADDED}"))
        assert "ОтветАгента" in module.read_text("utf-8-sig")

        assert await command(session, "/deploy-and-test all") == 0
        print(person.asked[0].target)
        assert bench.base.files(extension, "database")[name] == module.read_bytes()
        assert len(person.asked) == 1
        assert str(copies_folder(infobase(bench.project, dry=False))) in person.asked[0].target

        bench.commit()
        assert await command(session, "/build-release 9.9.9.9") == 0
    manifest = json.loads(next(bench.root.glob("build/manifest_*.json")).read_bytes())
    built = {artifact["name"]: artifact["path"] for artifact in manifest["artifacts"]}
    assert "Тесты" not in built
    binary = next(bench.root.glob(f"build/cfe/{extension}_*.cfe"))
    assert "ОтветАгента" in sources_in(binary.read_bytes())[name].decode()
    assert git(bench.root, "tag") == "v9.9.9.9"


async def test_on_the_bundled_demo(tmp_path):
    await from_base_to_release(tmp_path, REPOSITORY / "demo/src", "Скидки")


@pytest.mark.corpus
async def test_on_the_standard_library_demo(tmp_path, corpus):
    await from_base_to_release(tmp_path, corpus("ssl_demo") / "src", "_ДемоРасширение")
