import subprocess
import unicodedata

import pytest

from tests.support.sessions import open_session

MODULE = (
    '\ufeffПроцедура Первая()\r\n\tЕсли А Тогда\r\n\t\tБ = "№ 1";\r\n\tКонецЕсли;\r\nКонецПроцедуры\r\n'
    "\r\n// Вторая.\r\nФункция Вторая()\r\n\tВозврат 2;\r\nКонецФункции"
)


@pytest.fixture
async def session(tmp_path):
    (tmp_path / "Модуль й.os").write_bytes(MODULE.encode())
    async with open_session(tmp_path, mode="build") as opened:
        yield opened


@pytest.fixture
def module(tmp_path):
    return tmp_path / "Модуль й.os"


@pytest.mark.parametrize(
    ("old", "new", "inserted"),
    [
        ("\tКонецЕсли;\n", "\t\tВ = 2;\n\tКонецЕсли;\n", "\t\tВ = 2;\r\n"),
        ("\tКонецЕсли;\r\n", "\t\tВ = 2;\r\n\tКонецЕсли;\r\n", "\t\tВ = 2;\r\n"),
        (
            '        Б = "№ 1";\n    КонецЕсли;',
            '        Б = "№ 1";\n            В = 2;\n    КонецЕсли;',
            "\t\t\tВ = 2;\r\n",
        ),
        ("\t\tБ = “№\u00a01”;", "\t\tБ = “№\u00a01”;\n\t\tВ = 2;", "\t\tВ = 2;\r\n"),
        ("4|\tКонецЕсли;", "4|\t\tВ = 2;\n5|\tКонецЕсли;", "\t\tВ = 2;\r\n"),
    ],
)
async def test_an_edit_changes_only_the_asked_bytes(session, module, old, new, inserted):
    await session.call("edit", path=module.name, oldText=old, newText=new)
    assert module.read_bytes().decode() == MODULE.replace("\tКонецЕсли", inserted + "\tКонецЕсли")


async def test_an_edit_that_fits_twice_or_nowhere_explains_itself(session, module):
    assert "lines 4, 5, 10" in await session.call("edit", path=module.name, oldText="Конец", newText="x")
    assert "9|\tВозврат 2;" in await session.call("edit", path=module.name, oldText="Возврат 22;", newText="x")
    assert module.read_bytes() == MODULE.encode()


async def test_a_rewrite_keeps_bom_line_ends_and_the_missing_final_newline(session, module):
    content = MODULE[1:].replace("\r\n", "\n").replace("2;", "3;") + "\n"
    await session.call("write", path=unicodedata.normalize("NFD", module.name.upper()), content=content)
    assert module.read_bytes() == MODULE.replace("2;", "3;").encode()


async def test_a_change_made_since_the_read_is_not_overwritten(session, module):
    await session.call("read", path=module.name)
    module.write_bytes(MODULE.encode() + b"\r\n// mine")
    assert "changed since" in await session.call("write", path=module.name, content="x")
    await session.call("read", path=module.name)
    assert "Edited" in await session.call("edit", path=module.name, oldText="mine", newText="ours")


async def test_a_new_module_is_saved_as_the_dump_is_and_checked(demo):
    path = "src/cf/CommonModules/Новый/Ext/Module.bsl"
    async with open_session(demo, mode="build") as session:
        result = await session.call("write", path=path, content="Процедура А()\n\tЕсли Истина Тогда\nКонецПроцедуры\n")
    assert (demo / path).read_bytes() == "\ufeffПроцедура А()\r\n\tЕсли Истина Тогда\r\nКонецПроцедуры\r\n".encode()
    assert f"{path}:" in result
    assert "error" in result


async def test_reading_a_method_lines_or_an_outline(session, module):
    assert await session.call("read", path=module.name, method="вторая()") == (
        "7|// Вторая.\n8|Функция Вторая()\n9|\tВозврат 2;\n10|КонецФункции"
    )
    assert "Вторая" in await session.call("read", path=module.name, method="Втораяя")
    assert (await session.call("read", path=module.name, offset=2, limit="1")).endswith("Continue with offset=3.]")
    module.write_text("".join(f"Процедура П{n}()\n\n\nКонецПроцедуры\n" for n in range(600)), encoding="utf-8")
    outline = await session.call("read", path=module.name)
    assert "П599" in outline
    assert "КонецПроцедуры" not in outline


async def test_long_output_is_cut_and_can_be_continued(session):
    from agent_profile.tools.output import capped

    text = capped("\n".join(f"строка {number}" for number in range(1, 5001)))
    assert "строка 2001" not in text
    path = text.rpartition("path='")[2].partition("'")[0]
    assert "2001|строка 2001" in await session.call("read", path=path, offset=2000)


async def test_grep_find_and_ls(session, tmp_path):
    (tmp_path / "Папка").mkdir()
    (tmp_path / "Папка" / "Старый.BSL").write_bytes("// Проверка заполнения\r\nВозврат Истина;".encode("cp1251"))
    assert await session.call("grep", pattern="^возврат", ignoreCase=True) == "Папка/Старый.BSL:2:Возврат Истина;"
    assert await session.call("grep", pattern="2;$", glob="*.{os,xml}") == "Модуль й.os:9:\tВозврат 2;"
    assert "first 1 matches" in await session.call("grep", pattern="Конец", limit=1)
    assert "literal=true" in await session.call("grep", pattern="Первая(")
    assert await session.call("find", pattern="**/папка/**/*.bsl") == "Папка/Старый.BSL"
    assert await session.call("ls") == "Модуль й.os\nПапка/"


async def test_arguments_are_repaired_but_never_invented(session, module):
    assert "Edited" in await session.call("Edit", file_path=module.name, old_string="2;", new_text="3;")
    assert "content: Field required" in await session.call("write", path=module.name)
    assert "Use one of" in await session.call("reed", path=module.name)


async def test_git_shows_history_and_no_secret_file(session, tmp_path, module):
    (tmp_path / "server.key").write_text("hidden-material")
    for command in (["init"], ["add", "."], ["-c", "user.name=a", "-c", "user.email=a@b", "commit", "-m", "Начало"]):
        subprocess.run(["git", *command], cwd=tmp_path, check=True, capture_output=True)
    module.write_bytes(MODULE.replace("2;", "3;").encode())
    session.update(mode="ask")
    assert "Модуль й.os" in await session.call("git", command="status")
    assert "+\tВозврат 3;" in await session.call("git", command="diff")
    assert "Начало" in await session.call("git", command="log")
    shown = await session.call("git", command="show")
    assert "Вторая" in shown
    assert "hidden-material" not in shown
    for ref in ("--output=x", "HEAD:server.key"):
        assert "ref must be" in await session.call("git", command="show", ref=ref)


async def test_undo_and_diff_work_per_turn_after_a_restart(tmp_path, module):
    module.write_bytes(MODULE.encode())
    async with open_session(tmp_path, mode="build") as session:
        await session.call("edit", path=module.name, oldText="2;", newText="3;")
        await session.call("edit", path=module.name, oldText="3;", newText="4;")
    async with open_session(tmp_path, resume=session.log.path) as session:
        await session.submit("/diff")
        assert "-\tВозврат 3;\n+\tВозврат 4;" in session.shown
        await session.submit("/undo")
        assert module.read_bytes() == MODULE.replace("2;", "3;").encode()
        await session.submit("/undo")
        assert module.read_bytes() == MODULE.encode()


async def test_a_module_is_found_by_the_name_in_a_platform_error(demo):
    async with open_session(demo) as session:
        for name in ("Справочник.Товары.МодульМенеджера", "ОбщийМодуль.УчетТоваров.Модуль", "ОбщийМодуль.УчетТоваров"):
            assert "Новый Запрос" in await session.call("read", path=name)
        assert "Скд_ОбработкаПроведения" in await session.call(
            "read", path="Скидки Документ.РеализацияТоваров.МодульОбъекта"
        )


async def test_named_groups_are_loaded_whole(demo):
    async with open_session(demo) as session:
        await session.call("load_tools", query="editing forms")
        wanted = {
            item.tool for item in session.capabilities() if item.group and item.group.name in ("editing", "forms")
        }
    assert wanted - {""} <= {spec.name for spec in session.model.requests[-1].described}


@pytest.mark.parametrize("name", [".dev.env~", ".dev - копия.env", ".env"])
async def test_a_secret_file_stays_closed_as_a_copy_and_as_a_link(session, tmp_path, name):
    (tmp_path / "local.txt").write_text("hidden-value", encoding="utf-8")
    if name == ".env":
        try:
            (tmp_path / name).symlink_to("local.txt")
        except OSError:
            pytest.skip("links need a privilege here")
    else:
        (tmp_path / "local.txt").rename(tmp_path / name)
    assert "holds secrets" in await session.call("read", path=name)
    assert "holds secrets" in await session.call("write", path=name, content="")


async def test_a_cut_line_and_a_short_password_leak_nothing(session, tmp_path):
    (tmp_path / ".dev.env").write_text("IB_PASSWORD=123\nREPOSITORY_PASSWORD=very-long-password\n", encoding="utf-8")
    (tmp_path / "log.txt").write_text(f"IB_PASSWORD=123\n{'I' * 288}very-long-password\n", encoding="utf-8")
    found = await session.call("grep", pattern="I", path="log.txt")
    assert found.count("[secret]") == 2


async def test_an_image_is_known_by_its_content(session, tmp_path):
    (tmp_path / "jpeg.png").write_bytes(b"\xff\xd8\xff\xe0\0\x10JFIF\0")
    (tmp_path / "bitmap.png").write_bytes(b"BM" + bytes(100))
    await session.call("read", path="jpeg.png")
    assert session.results[-1].content[1].mime_type == "image/jpeg"
    assert "is binary" in await session.call("read", path="bitmap.png")


async def test_a_glob_does_not_match_folders_above_the_project(session, tmp_path):
    assert await session.call("find", pattern=f"{tmp_path.name}/**") == "No files match."
    assert await session.call("find", pattern=f"{tmp_path.as_posix()}/*.os") == "Модуль й.os"


async def test_a_read_only_file_is_left_alone(session, module, tmp_path):
    module.chmod(0o444)
    assert "read-only" in await session.call("edit", path=module.name, oldText="Возврат 2", newText="Возврат 3")
    assert module.read_bytes() == MODULE.encode()
    assert list(tmp_path.iterdir()) == [module]


async def test_a_write_that_does_nothing_sensible_says_so(session, module, tmp_path):
    await session.call("edit", path=module.name, oldText="  Возврат 2;\n", newText="  Возврат 2;\n\n")
    await session.call("write", path="Папка/", content="")
    await session.call("write", path="a\udc80.txt", content="")
    assert [result.is_error for result in session.results] == [True] * 3
    assert "Internal" not in str(session.results)
    assert list(tmp_path.iterdir()) == [module]


async def test_case_is_still_ignored_after_a_detour(session, tmp_path):
    assert "Первая" in await session.call("read", path="нет/../модуль Й.os")


@pytest.mark.parametrize("window", [8000, 16_000])
async def test_a_small_model_gets_results_that_it_can_see(tmp_path, window):
    (tmp_path / "a.txt").write_text("Длинная строка обычного русского текста\n" * 700, encoding="utf-8")
    async with open_session(tmp_path, window=window) as session:
        text = await session.call("read", path="a.txt")
        assert f"offset={text.count(chr(10)) + 1}.]" in text
        assert session.model.requests[-1].messages[-1] == session.results[-1]
        assert not session.log.compacted_at
        assert "Output cut" in await session.call("grep", pattern="строка", limit=500)


async def test_arguments_of_other_agents_tools_are_understood(session, module):
    await session.call("edit", file_path=module.name, old_str="2;", new_str="3;", replace_all=False, description="x")
    assert "Возврат 3;" in module.read_text(encoding="utf-8")
    assert "fuzzy" in await session.call("edit", path=module.name, oldText="3;", newText="4;", fuzzy=True)


async def test_the_model_reads_findings_in_english_and_the_person_in_russian(session):
    text = await session.call("write", path="a.bsl", content="Процедура А()\n\tЕсли Истина Тогда\nКонецПроцедуры")
    assert "This change introduced" in text
    assert ": error " in text
    shown = session.results[-1].details["shown"]
    assert "Новые замечания" in shown
    assert ": ошибка " in shown


async def test_read_forgives_arguments_that_a_small_model_fills_in(tmp_path):
    (tmp_path / "a.bsl").write_text("Предел = 4217;\n", encoding="utf-8")
    (tmp_path / "big.bsl").write_text("Процедура А()\n" + "Б = 1;\n" * 3000 + "КонецПроцедуры\n", encoding="utf-8")
    async with open_session(tmp_path) as session:
        text = await session.call("read", path="a.bsl", limit=0, method="line")
        assert text == "1|Предел = 4217;\na.bsl has no methods, so this is its text."
        assert "1 methods" in await session.call("read", path="big.bsl", offset=0, limit=0)
