import asyncio

from agent_profile.app.commands.appearance import EDITING, SHORTCUTS
from agent_profile.app.feature import StatusItem
from agent_profile.app.prompting import PLAN_HEADINGS
from agent_profile.core import events
from agent_profile.core.dialogs import Approval, Option
from agent_profile.core.messages import AssistantMessage, TextBlock, UserMessage, text_of
from agent_profile.tui import dialogs
from agent_profile.tui.scroller import KEPT_BLOCKS
from tests.support.screens import bare_session, open_terminal
from tests.support.sessions import tool

MODULE = "src/cf/CommonModules/УчетТоваров/Ext/Module.bsl"
ESC, UP, DOWN, RIGHT, F4 = "\x1b", "\x1b[A", "\x1b[B", "\x1b[C", "\x1bOS"


def requests(user):
    return [text_of(message) for message in user.session.log.messages if isinstance(message, UserMessage)]


async def test_a_conversation_from_the_first_line_to_the_exit(terminal, home):
    async with terminal("Раз", "Два\n```bsl\nА = 1;\n```", first=["первый"]) as user:
        await user.sees("Раз")
        await user.sees("Скидки")
        await user.session.idle()
        user.types("строка\nошибкк\x7fа\x1b[200~\rвставка\x1b[201~\r")
        await user.sees("А = 1;")
        assert requests(user) == ["первый", "строка\nошибка\nвставка"]
        assert user.screen.count("ошибка") == 1
        user.types("/copy code\r")
        await user.until(lambda: user.app.clipboard == "А = 1;\n")
        user.types("!echo shell-$((1+1))\r")
        await user.sees("$ echo")
        await user.session.idle()
        user.types("/login nobody sk-typed-by-hand\r")
        await user.sees("/login …")
        await user.session.idle()
        user.types(UP)
        await user.until(lambda: user.chat.editor.text == "/login")
        user.types("\x03\x03")
        await user.until(lambda: user.app.return_value == 0)
    assert not [path for path in home.rglob("*.json*") if "by-hand" in path.read_text(encoding="utf-8")]


async def test_keys_labels_and_menus_reach_the_switches(terminal, home):
    async with terminal() as user:
        named = {item.command.split()[0][1:] for item in (*SHORTCUTS, *EDITING) if item.command}
        assert named <= user.chat.commands().keys()
        user.types("\x1b\x10")
        await user.until(lambda: "Планирование" in user.lines[-2])
        user.types("\x1b[1079;7u")
        await user.until(lambda: "Реализация" in user.lines[-2])
        await user.clicks("Доступ")
        await user.sees("● shell")
        user.types("strict\r")
        await user.sees("Доступ strict")
        user.types("\x1bп")
        await user.sees("Команды по темам")
        user.types("/compact\r")
        await user.sees("Сжать историю")
        user.types("compact\r")
        await user.until(lambda: user.chat.editor.text == "/compact ")
        user.types("\x03.еруьу\r")  # /theme in the Russian layout
        await user.sees("● standard")
        await user.clicks("dracula")
        await user.until(lambda: user.app.theme == "dracula")
        assert user.session.settings.get("theme", "") == "dracula"


async def test_the_footer_drops_labels_but_never_the_mode(terminal):
    async with terminal(size=(120, 20)) as user:
        extra = [StatusItem(f"{rank}", "session", f"Метка{rank}", "значение", rank=rank) for rank in (90, 20, 60)]
        user.chat.footer.show([*user.session.status(), *extra], "ask")
        await user.sees("Метка90")
        await user.pilot.resize_terminal(70, 20)
        await user.loses("Метка90")
        assert "Метка20" in user.lines[-2]
        await user.pilot.resize_terminal(14, 6)
        await user.until(lambda: user.lines[-2].strip() == "Вопрос")


async def test_an_approval_shows_the_diff_and_takes_no_key_typed_as_it_appears(terminal, demo, monkeypatch):
    edit = {
        "path": MODULE,
        "oldText": "Процедура ПроверитьОстатки(",
        "newText": "// Метка\nПроцедура ПроверитьОстатки(",
    }
    before = (demo / MODULE).read_bytes()
    monkeypatch.setattr(dialogs, "GUARD_SECONDS", 3600)
    async with terminal(tool("edit", **edit), "Нельзя", tool("edit", **edit), mode="build", approval="safe") as user:
        user.types("правь\r")
        await user.sees("Разрешить один раз")
        assert "+ // Метка" in user.screen
        user.types("\r1я")
        await user.until(lambda: user.chat.editor.text == "1я")
        user.types(ESC)
        await user.sees("Нельзя")
        assert (demo / MODULE).read_bytes() == before
        await user.session.idle()
        monkeypatch.setattr(dialogs, "GUARD_SECONDS", 0)
        user.types("\r")
        await user.sees("Разрешить один раз")
        await user.until(lambda: user.app.screen._ready_at < float("inf"))
        user.types("2")
        await user.sees("Готово")
        assert "// Метка".encode() in (demo / MODULE).read_bytes()
        assert user.session.keeper.granted


async def test_dialogs_answer_and_close_when_their_task_is_cancelled(terminal):
    async with terminal() as user:
        ask = user.session.dialogs
        secret = asyncio.create_task(ask.ask("Ключ [b]?", secret=True))
        await user.sees("Ключ [b]?")
        user.types("тайна")
        await user.sees("•••••")
        user.types("\r")
        assert await secret == "тайна"
        choice = asyncio.create_task(ask.choose("Модель?", [Option(str(n), f"model-{n}") for n in range(500)]))
        waiting = asyncio.create_task(ask.approve(Approval("deploy", "1", "База", "рабочая", repeatable=False)))
        await user.sees("model-0")
        user.types("?\r")
        await user.sees("ничего не найдено")
        user.types("\x7f")
        await user.sees("model-0")
        user.types("el-499\r")
        assert await choice == "499"
        await user.sees("рабочая")
        assert "до конца сессии" not in user.screen
        user.chat.run("/hotkeys")
        await user.sees("Клавиши (")
        waiting.cancel()
        user.types(ESC)
        await user.until(lambda: user.app.screen is user.chat)
        left_open = asyncio.create_task(ask.confirm("Точно?"))
        await user.sees("Точно?")
    assert await left_open is False


async def test_typing_during_work_queues_and_escape_gives_it_back(terminal):
    async with terminal() as user:
        job = asyncio.create_task(user.session.perform(asyncio.Event().wait))
        user.session.emit(events.Progress("silent", ""))
        user.session.emit(events.Progress("index", "Индексация", 3, 12))
        await user.sees("3/12 Индексация")
        assert "\n …" not in user.screen
        user.types("поправка\rпотом\x1b\r")
        await user.sees("после работы: потом")
        assert "после этого шага: поправка" in user.screen
        user.types("\x1b[1;3A")
        await user.until(lambda: user.chat.editor.text == "поправка\n\nпотом")
        user.types("\r")
        await user.until(lambda: user.session.inbox.waiting)
        user.types(ESC)
        await job
        await user.until(lambda: user.chat.editor.text == "поправка\n\nпотом")
        await user.loses("Esc — прервать")


async def test_a_long_history_is_laid_out_only_where_it_is_looked_at(demo, monkeypatch):
    session = bare_session(demo, monkeypatch, saved=False)
    for number in range(1000):
        session.log.add(UserMessage((TextBlock(f"вопрос {number}" + "\n" * 40 + "ёлка" * (number in (5, 300))),)))
        session.log.add(AssistantMessage((TextBlock(f"ответ {number}."),)))
    async with open_terminal(session) as user:
        await user.sees("ответ 999.")
        assert len(user.chat.view.laid_out) < 50
        assert len(user.chat.query("*")) < 20
        user.types("\x06")
        await user.sees("Поиск ·")
        user.types("ЕЛКА")
        await user.sees("ответ 300.")
        assert "ёлка" in user.screen
        user.types("\r")
        await user.sees("ответ 5.")
        user.types(ESC)
        await user.until(lambda: user.chat.editor.has_focus)
        user.chat.view.move(3000)
        assert len(user.chat.view.laid_out) == KEPT_BLOCKS
        user.types("\x1b[1;5H")
        await user.sees("агент для разработчиков")
        user.types("\x1b[1;5F")
        await user.sees("ответ 999.")
        user.types("/new\r")
        await user.loses("ответ 999.")


async def test_the_mouse_unfolds_copies_and_opens_places(terminal):
    async with terminal(tool("ls", path="src"), f"Смотри\nздесь {MODULE}:32", first=["где?"]) as user:
        await user.sees("Смотри")
        await user.clicks("▸ ls")
        await user.sees("✓ ls src")
        (x, y), pilot = user.where("Смотри"), user.pilot
        await pilot.mouse_down(offset=(x, y))
        await pilot.hover(offset=(x + 4, y + 1))
        await pilot.mouse_up(offset=(x + 4, y + 1))
        await user.until(lambda: user.app.clipboard == "Смотри\nздесь")
        await user.clicks("Module.bsl")
        await user.sees("32  Процедура ПроверитьОстатки")


async def test_completion_and_the_tree_put_mentions_into_the_request(terminal):
    async with terminal() as user:
        user.types("про @Справочник.тов")
        await user.sees("▌Справочник.Товары")
        user.types("\t" + F4)
        await user.sees("Регистры накопления")
        user.types("учеттов")
        await user.sees("▌▸ УчетТоваров")
        user.types(RIGHT)
        await user.sees("≡ Модуль")
        user.types(DOWN + "\r")
        await user.sees("#Область")
        user.types("\x0f")
        await user.sees("Процедуры и функции")
        user.types("проверитьост\r")
        await user.loses("Процедуры и функции")
        await user.sees("32  Процедура ПроверитьОстатки")
        user.types("\t")
        await user.until(lambda: user.chat.editor.text == f"про @Справочник.Товары @{MODULE} ")


async def test_an_empty_folder_with_no_model_says_what_to_do(tmp_path, monkeypatch):
    session = bare_session(tmp_path, monkeypatch)
    session.model = None
    async with open_terminal(session) as user:
        await user.sees("нет выгрузки 1С")
        assert "/login" in user.screen
        assert "/init" in user.screen


async def test_a_plan_can_be_read_while_its_question_is_open(terminal):
    steps = "".join(f"{number}. Шаг\n" for number in range(1, 21))
    plan = f"## Plan\nНачало\n\n{steps}" + "".join(f"## {heading}\nтекст\n" for heading in PLAN_HEADINGS[1:])
    async with terminal(plan, first=["спланируй"], mode="plan", size=(80, 30)) as user:
        await user.sees("Уточнить план")
        assert "Начало" not in user.screen
        user.types("\x1b[5~")
        await user.sees("Начало")
        user.types(DOWN + "\r")
        await user.until(lambda: user.chat.editor.text.startswith("Уточни план"))


async def test_a_hint_that_its_row_cuts_is_shown_whole_under_the_cursor(terminal):
    async with terminal(size=(80, 24)) as user:
        options = [Option("a", "первый", "коротко"), Option("b", "второй", "слово " * 15 + "конец")]
        choice = asyncio.create_task(user.session.dialogs.choose("Выбор", options))
        await user.sees("второй")
        assert "конец" not in user.screen
        user.types("\x1b[B")
        await user.sees("конец")
        user.types("\r")
        assert await choice == "b"
