import os

import pytest

from agent_profile.project.live import ALLOW_LIST, route_calls
from agent_profile.project.project import Project
from tests.support.demo_changes import replace_in
from tests.support.live_servers import RIGHTS_ERROR
from tests.support.live_servers import published as published
from tests.support.platform_bench import write
from tests.support.sessions import Person, cli_json, open_session

GOODS = "GET /hs/shop/goods/{sku}"
NEW_STORE = "POST /hs/agenttools/НовыйСклад"
WRITING = "Склад = Справочники.Склады.СоздатьЭлемент();\nСклад.Наименование = Имя;\nСклад.Записать();\nВозврат Имя;"
HANDLER = "src/cf/HTTPServices/ОбменССайтом/Ext/Module.bsl"


@pytest.fixture
def cli(demo, monkeypatch, capsys):
    return lambda *words: cli_json(demo, monkeypatch, capsys, *words)


@pytest.fixture
def stores(demo, published, cli):
    """A generated writing method, and a base that keeps its contract."""
    assert cli("http", "add", "НовыйСклад", "--writes", "--parameters", "Имя", "--code", WRITING, "--apply")[0] == 0
    published.configure(demo, HTTP_TOOLS_TOKEN="токен-инструментов".encode().hex())
    written = []

    def handler(seen):
        if not seen.headers["X-Tool-Token"]:
            return 401, {"ok": False, "data": None, "error": "X-Tool-Token"}
        written.extend([seen.body["Имя"]] * seen.body["apply"])
        return 200, {"ok": True, "data": {"applied": seen.body["apply"], "result": seen.body["Имя"]}, "error": None}

    published.routes[NEW_STORE] = handler
    return written


def test_a_method_comes_with_its_route_and_right_and_passes_the_checks(demo, stores, cli):
    assert cli("http", "add", "Эхо", "--parameters", "А,Б", "--code", "Возврат А + Б;", "--apply")[0] == 0
    assert cli("check", "src/cfe/AgentTools") == (0, {"ok": True, "data": [], "error": None})
    writing, reading = cli("http", "routes", "agenttools")[1]["data"]
    assert (writing["verb"], writing["dry_run"], writing["parameters"]["body"]) == ("POST", True, ["apply", "Имя"])
    assert (reading["verb"], reading["writes"], reading["parameters"]["query"]) == ("GET", "no", ["А", "Б"])
    rights = (demo / "src/cfe/AgentTools/Roles/иа_ВызовИнструментов/Ext/Rights.xml").read_text(encoding="utf-8")
    assert "URLTemplate.Эхо.Method.GET" in rights
    assert "URLTemplate.НовыйСклад.Method.POST" in rights
    setting_up = (demo / "src/cfe/AgentTools/Roles/иа_НастройкаИнструментов/Ext/Rights.xml").read_text(encoding="utf-8")
    assert ("<name>Edit</name>" in setting_up, "<name>Update</name>" in rights) == (True, False)
    assert "Subsystem.иа_ИнструментыАгента" in setting_up
    section = (demo / "src/cfe/AgentTools/Subsystems/иа_ИнструментыАгента.xml").read_text(encoding="utf-8")
    assert "Constant.иа_ТокенИнструментов" in section
    handler = (demo / "src/cfe/AgentTools/HTTPServices/иа_Инструменты/Ext/Module.bsl").read_text(encoding="utf-8")
    assert "Функция ВыполнитьНовыйСклад(Имя, Знач Применить)" in handler
    assert handler.index("ПроверитьТранзакцию()") < handler.index("ЗафиксироватьТранзакцию()")
    assert "AgentTools" in cli("http", "add", "Эхо", "--code", "Возврат 1;", "--extension", "Другое")[1]["error"]
    assert "уже есть" in cli("http", "add", "эхо", "--code", "Возврат 1;")[1]["error"]


@pytest.mark.parametrize(
    ("code", "more", "reason"),
    [
        (WRITING, ["--parameters", "Имя"], "либо читает, либо пишет"),
        ("Возврат Справочники.НетТакого.ПустаяСсылка();", [], "НетТакого"),
        ("ЗафиксироватьТранзакцию(); Возврат 1;", ["--writes"], "сухой прогон"),
        ("Возврат 1;\nКонецФункции\nФункция Другая()", [], "одной функции"),
        ("Возврат 1;", ["--parameters", "Apply"], "занято"),
        ("Возврат 1;", ["--extension", "Скидки"], "песочниц"),
    ],
)
def test_a_method_that_breaks_the_contract_is_not_added(demo, cli, code, more, reason):
    assert reason in cli("http", "add", "Метод", "--code", code, *more, "--apply")[1]["error"]
    assert not (demo / "src/cfe/AgentTools").exists()


async def test_a_model_makes_no_extension_on_the_way(demo):
    async with open_session(demo, mode="build") as session:
        assert "ext_new" in await session.call("http_method_add", name="Эхо", code="Возврат 1;")


async def test_a_route_works_in_ask_while_its_marked_code_stands(demo, published):
    published.configure(demo, HTTP_TOOLS_TOKEN="not-for-this-route")
    published.routes["GET /hs/shop/goods/Ч 1"] = lambda seen: (200, {"name": "Чай", **seen.query})
    arguments = {"route": GOODS, "params": {"sku": "Ч 1", "q": "а&б в"}}
    async with open_session(demo, mode="ask", trusted=True) as session:
        assert "/http allow" in await session.call("http_call", **arguments)
        assert published.log == []
        await session.submit(f"/http allow {GOODS}")
        assert '{"name": "Чай", "q": "а&б в"}' in await session.call("http_call", **arguments)
        assert "X-Tool-Token" not in published.log[0].headers
        for sku in ("..", "../../odata", "%2e%2e", ""):
            assert "Not allowed" in await session.call("http_call", route=GOODS, params={"sku": sku})
        assert "no single route" in await session.call("http_call", route=f"{published.url}/hs/other")
        replace_in(demo / HANDLER, "Данные = Новый", "Товар.ПолучитьОбъект().Записать(); Данные = Новый")
        assert "http_apply" in await session.call("http_call", **arguments)
        await session.submit(f"/http allow {GOODS}")
        assert "нельзя отметить" in session.shown
    assert len(published.log) == 1


async def test_those_who_ask_over_http_cannot_reach_the_base(demo, published):
    route_calls.mark_reading(Project(demo), GOODS, True)
    published.routes["GET /hs/shop/goods/1"] = lambda _: (200, {})
    entry = '{"entity": "Catalog_Заявки", "fields": ["Code"], "filter": "true"}'
    write(demo / ALLOW_LIST, f'{{"version": 1, "entries": {{"all": {entry}}}}}')
    for frontend, requests in (("http", 0), ("print", 2)):
        async with open_session(demo, mode="ask", frontend=frontend, trusted=True) as session:
            await session.call("http_call", route=GOODS, params={"sku": "1"})
            await session.call("data_all")
        assert len(published.log) == requests


async def test_apply_follows_its_own_dry_run_and_asks(demo, published, stores):
    person, call = Person("deny", "once"), {"route": NEW_STORE, "body": {"Имя": "Южный"}}
    async with open_session(demo, mode="build", trusted=True, dialogs=person) as session:
        assert "comes first" in await session.call("http_apply", **call)
        assert "not an argument" in await session.call("http_call", route=NEW_STORE, body={"Apply": True})
        assert "nothing was written" in await session.call("http_call", **call)
        assert "comes first" in await session.call("http_apply", route=NEW_STORE, body={"Имя": "Другой"})
        await session.call("http_apply", **call)
        assert (stores, len(published.log)) == ([], 1)
        assert '"applied": false' in person.asked[0].target
        assert '"applied": true' in await session.call("http_apply", **call)
        assert "comes first" in await session.call("http_apply", **call)
        await session.submit("/mode ask")
        await session.call("http_call", **call)
    assert (stores, len(published.log)) == (["Южный"], 2)


async def test_only_the_handler_can_say_that_nothing_was_written(demo, published, stores):
    published.next = [(200, {"id": 5})]
    async with open_session(demo, mode="build", trusted=True) as session:
        assert "does not confirm" in await session.call("http_call", route=NEW_STORE)


def test_a_value_that_is_no_value_is_not_sent(published, cli):
    for params, reason in (('{"sku": null}', "sku"), ('{"sku": NaN}', "NaN")):
        assert reason in cli("http", "call", GOODS, "--params", params, "--trust", "--confirm")[1]["error"]
    assert published.log == []


def test_a_write_is_never_retried(published, stores, cli):
    call = (NEW_STORE, "--body", '{"Имя": "Южный"}', "--trust", "--confirm")
    for reply in ((404, ""), None):
        assert cli("http", "call", *call)[0] == 0
        published.log.clear()
        published.next = [reply]
        assert cli("http", "apply", *call)[0] == 1
        assert len(published.log) == 1


def test_only_a_fresh_route_is_waited_for_and_not_for_ever(demo, published, cli, monkeypatch):
    def requests(*replies):
        published.log.clear()
        published.next = list(replies)
        data = cli("http", "call", GOODS, "--params", '{"sku": 1}', "--trust", "--confirm")[1]["data"]
        return len(published.log), data["failure"]

    monkeypatch.setattr(route_calls, "FRESH_PAUSES", (0, 0, 0))
    descriptor = demo / "src/cf/HTTPServices/ОбменССайтом.xml"
    os.utime(descriptor, (0, 0))
    assert requests() == (1, "not_published")
    descriptor.touch()
    assert requests() == (4, "not_published")
    assert requests((404, {"error": "not found"})) == (1, "not_found")
    assert requests((500, RIGHTS_ERROR)) == (1, "no_rights")
    assert requests((404, ""), (200, {})) == (2, None)
    assert requests() == (1, "not_published")


def test_an_untrusted_or_production_base_is_not_called(demo, published, cli):
    call = ("http", "call", GOODS, "--params", '{"sku": 1}', "--confirm")
    assert cli(*call)[0] == 2
    assert cli(*call, "--trust", "--dry-run")[1]["data"] == {"request": f"GET {published.url}/hs/shop/goods/1"}
    published.configure(demo, INFOBASE_ROLE="prod")
    assert cli(*call, "--trust")[0] == 2
    assert published.log == []
