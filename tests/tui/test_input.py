import json
import sys

import pytest
from textual._parser import Parser
from textual._xterm_parser import XTermParser

from agent_profile.app.commands.appearance import SHORTCUTS
from agent_profile.core.errors import UserError
from agent_profile.host import secrets
from agent_profile.project.project import Project
from agent_profile.tui import desktop, outline, places
from agent_profile.tui.completion import Mentions, mention_at
from agent_profile.tui.history import History
from agent_profile.tui.keys import PasteMarker, keep_alt, normalised
from agent_profile.tui.menu import Item, matching
from agent_profile.tui.viewer import listings
from tests.support.sessions import open_session


@pytest.mark.parametrize(
    ("sent", "name"),
    [
        ("\x1b\x10", "mode"),  # Ctrl+Alt+P from xterm and tmux
        ("\x1b[112;7u", "mode"),
        ("\x1b[1079;7u", "mode"),  # Ctrl+Alt+З in the kitty protocol
        ("\x1bз", "mode"),  # and from tmux
        ("\x1b\x07", "groups"),
        ("\x1b[1087;7u", "groups"),
        ("\x1bп", "groups"),
        ("\x10", "next_model"),
        ("\x07", "editor"),
        ("\x1b[1089;5u", "clear"),
        ("\x1b[1083;6u", "palette"),
        ("\x1b\r", "follow_up"),
        ("\x1b[1;3A", "take_back"),
        ("\x1b\x13", "approve"),
        ("\x1b\x01", "anon"),
        ("\x1bф", "agents"),
    ],
)
def test_what_terminals_send_reaches_its_shortcut(sent, name):
    keep_alt()
    parser = XTermParser()
    (event,) = [*parser.feed(sent), *parser.feed("")]
    assert [item.name for item in SHORTCUTS if normalised(event).key in item.keys.split(",")] == [name]


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("спр", "@Справочник."),
        ("Справочник.то", "@Справочник.Товары "),
        ("catalog.СКЛ", "@catalog.Склады "),
        ("Справочник.Контрагенты.скд", "@Справочник.Контрагенты.Скд_ПроцентСкидки "),
        ("ценытов", "@РегистрСведений.ЦеныТоваров "),
        ("sr", "@src/"),
        ("src\\cf\\conf", "@src/cf/Configuration.xml "),
        ("задан", '@"мои заметки/Задание.md" '),
    ],
)
def test_mentions_complete(demo, typed, first):
    (demo / "мои заметки").mkdir()
    (demo / "мои заметки" / "Задание.md").touch()
    (demo / "src/cf/ConfigDumpInfo.xml").unlink(missing_ok=True)
    assert Mentions(Project(demo)).complete(typed)[0].value == first


def test_secret_files_are_neither_offered_nor_shown(demo):
    (demo / ".dev.env").write_text("IB_PASSWORD=1")
    assert Mentions(Project(demo)).complete(".dev") == []
    with pytest.raises(UserError, match=r"\.dev\.env"):
        listings(demo / ".dev.env")


def test_only_a_word_that_starts_with_at_is_a_mention():
    assert mention_at("пишите на a@b") is None
    assert mention_at('см. @"мои за') == (4, "мои за")


def test_a_filter_ranks_names_first_and_forgives_the_layout():
    items = [Item("a", "/anon", "not a mode"), Item("b", "/model"), Item("c", "/mode")]
    assert [item.value for item in matching(items, "mode")] == ["c", "b", "a"]
    assert matching(items, "ьщву") == matching(items, "MODE")


def test_history_is_shared_masked_and_keeps_the_draft(tmp_path):
    path = tmp_path / "history.json"
    path.write_text("{broken")
    secrets.remember("sk-0123456789abcdef")
    History(path).save("первый")
    History(path).save("ключ sk-0123456789abcdef")
    assert "0123456789" not in path.read_text(encoding="utf-8")
    history = History(path)
    history.load()
    assert history.step(1, "черновик").startswith("ключ")
    assert [history.step(1, ""), history.step(1, "")] == ["первый", None]
    assert [history.step(-1, ""), history.step(-1, "")][1] == "черновик"


def test_a_place_is_a_path_or_a_module(demo):
    project, path = Project(demo), "src/cf/CommonModules/УчетТоваров/Ext/Module.bsl"
    expected = (demo.resolve() / path, 32)
    assert places.locate(project, places.word_at(f"ошибка в {path}:32:5: текст", 20)) == expected
    assert places.locate(project, "общиймодуль.учеттоваров:32") == expected
    assert places.locate(project, "нет.bsl") is None
    assert places.locate(project, "") is None
    assert places.word_at(r"см. \\server\share\a.bsl", 8) == ""


def test_the_tree_reads_an_object_only_when_it_is_opened(demo):
    (demo / "src/cf/Catalogs/Склады.xml").write_text("<broken")
    workspace = Project(demo).workspace
    main, extension = outline.roots(workspace)
    catalogs = next(node for node in main.children if node.label == "Справочники")
    catalogs.open()
    assert [node.label for node in catalogs.children] == ["Контрагенты", "Склады", "Товары"]
    assert (extension.label, workspace.warnings) == ("Скидки", [])
    catalogs.children[1].open()
    assert [node.label for node in catalogs.children[1].children] == ["Склады.xml"]
    assert workspace.warnings


def test_the_outside_editor_gets_the_draft(tmp_path, monkeypatch):
    script = tmp_path / "мой редактор.py"
    script.write_text("import sys; open(sys.argv[1], 'a', encoding='utf-8').write(' и ещё\\n')", encoding="utf-8")
    monkeypatch.setenv("VISUAL", f'"{sys.executable}" "{script}"')
    assert desktop.edit("черновик") == "черновик и ещё"
    monkeypatch.setenv("VISUAL", r'"C:\Program Files\Code.exe" --wait')
    assert desktop.editor_command("win32") == [r"C:\Program Files\Code.exe", "--wait"]
    with pytest.raises(UserError, match="EDITOR"):
        desktop.edit("")


def test_the_clipboard_gives_a_picture_or_text(monkeypatch):
    def holds(*contents):
        commands = [(sys.executable, "-c", f"import sys; sys.stdout.buffer.write({data!r})") for data in contents]
        monkeypatch.setitem(desktop._PASTERS, sys.platform, commands)

    holds(b"\x89PNG...")
    assert desktop.paste().mime_type == "image/png"
    holds(b"", "Справочник".encode())
    assert desktop.paste() == "Справочник"
    holds()
    with pytest.raises(UserError):
        desktop.paste()


async def test_theme_and_keys_work_without_a_screen(demo, home):
    async with open_session(demo) as session:
        assert await session.submit("/theme Dracula") == 0
        assert await session.submit("/theme neon") == 2
        await session.submit("/hotkeys")
        assert "Ctrl+Alt+P" in session.shown
        assert json.loads((home / "settings.json").read_text(encoding="utf-8"))["theme"] == "dracula"
        (demo / ".pi").mkdir()
        (demo / ".pi/settings.json").write_text('{"theme": "light"}')
        await session.submit("/theme standard")
        assert "в этом проекте действует" in session.shown


@pytest.mark.parametrize(
    ("reads", "pasted", "enters"),
    [
        ([(0, "// А\r\tБ = 1;\r"), (0.01, "В;\r"), (1, "\r")], "// А\r\tБ = 1;\rВ;\r", 1),
        ([(0, "Привет\r"), (0.01, "Ещё\r")], "", 2),
        ([(0, "/mode build\rСделай\r")], "", 2),
        ([(0, "\x1b[20"), (0, "0~А\rБ"), (0, "\rВ\rГ"), (0, "\x1b[201~")], "А\rБ\rВ\rГ", 0),
    ],
)
def test_lines_that_arrive_at_once_are_a_paste_in_any_terminal(reads, pasted, enters):
    parser, marker = XTermParser(), PasteMarker()
    heard = [event for now, data in reads for event in Parser.feed(parser, marker.marked(data, now))]
    assert "".join(getattr(event, "text", "") for event in heard) == pasted
    assert sum(getattr(event, "key", "") == "enter" for event in heard) == enters
