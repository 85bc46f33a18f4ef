import pytest

from agent_profile.project.learning.drafts import Drafts
from tests.support.knowledge import contents
from tests.support.sessions import Person, open_session, tool

CODE = "Функция Имя() Экспорт\n\tВозврат 1;\nКонецФункции\n"


async def work(session, catalog, *more, code=CODE, request="Добавь проверку заполнения в справочник"):
    writes = []
    for name in ("ObjectModule", "ManagerModule"):
        module = session.project.root / f"src/cf/Catalogs/{catalog}/Ext/{name}.bsl"
        kept = module.read_text("utf-8-sig") if module.exists() else ""  # Other code depends on what is there.
        writes.append(tool("write", path=str(module), content=f"{code}\n{kept}"))
    before = len(session.model.requests)
    session.model.replies[:] = [[*writes, tool("check"), *more], "Готово."]
    await session.submit(f"{request} {catalog}")
    return len(session.model.requests) - before


async def twice(demo, level, *more, **second):
    async with open_session(demo, mode="build") as session:
        await session.submit(f"/learning {level}")
        assert await work(session, "Склады", *more) == 2
        await session.submit("/evolve")
        assert not Drafts(session.project.root).all()
        await work(session, "Контрагенты", *more, **second)
        assert not Drafts(session.project.root).all()  # The end of a turn checks nothing.
        await session.submit("/evolve")
    return Drafts(session.project.root).all()


async def test_safe_waits_for_approval(demo, tmp_path):
    (draft,) = await twice(demo, "safe")
    assert "Справочник.*.МодульОбъекта" in draft.body and draft.name.startswith("learned-dobav-proverku")
    async with open_session(demo, dialogs=Person("accept")) as session:
        await session.submit("/evolve")
        assert [item.value for item in session.status() if item.id == "learning"] == ["safe +1"]
        assert draft.name not in session.resources.skills
        await session.submit("/evolve approve")
        await session.submit("привет")
        assert draft.name in session.model.requests[0].system
        async with open_session(tmp_path) as elsewhere:
            assert draft.name not in elsewhere.resources.skills
        await session.submit(f"/evolve reject {draft.id}")
        await session.submit("/reload")
        assert draft.name not in session.resources.skills


@pytest.mark.parametrize(("more", "status"), [((), "enabled"), ((tool("bash", command="echo 1"),), "pending")])
async def test_auto_enables_only_what_has_no_dangerous_tool(demo, more, status):
    assert [draft.status for draft in await twice(demo, "auto", *more)] == [status]


@pytest.mark.parametrize(
    ("level", "second"), [("off", {}), ("auto", {"code": "Функция Имя(\n"}), ("auto", {"request": "Перепиши модули:"})]
)
async def test_what_teaches_nothing(demo, level, second):
    assert await twice(demo, level, **second) == []


async def test_an_anonymous_turn_leaves_no_trace(demo, home):
    async with open_session(demo, mode="build", anon=1) as session:
        await work(session, "Склады")
    assert not (home / "evolution").exists()


async def test_what_a_model_writes_stays_a_draft_even_in_auto(demo):
    replies = [
        "Ясно.",
        "name: Print Form\ndescription: Печатные формы\n\n1. Шаг. Pwd=тайна",
        "name: price-audit\ndescription: Аудит\n\nПроверь $ARGUMENTS",
        "name: bugfix\ndescription: Быстро\n\n```yaml\nstages: [developer, verification]\n```",
        "name: bad\ndescription: Плохо\n\nstages: [wizard]",
        '## Knowledge Proposals\n```json\n[{"kind": "rule", "statement": "Табы"}]\n```',
    ]
    async with open_session(demo, *replies, mode="build") as session:
        lines = [
            "/learning auto",
            "привет",
            *(f"/evolve {kind}" for kind in ("skill", "prompt", "workflow", "workflow", "rule")),
        ]
        assert [await session.submit(line) for line in [*lines, "/evolve note Отвечай кратко"]] == [0] * 5 + [2, 0, 0]
        drafts = Drafts(session.project.root).all()
        assert [draft.status for draft in drafts] == ["pending"] * 4 and "тайна" not in str(drafts)
        assert not contents(demo).items and not (demo / "LLM-RULES.md").exists()
        assert [await session.submit(f"/evolve approve {draft.id}") for draft in drafts] == [0] * 4
        await session.submit("/price-audit цены")
        request = session.model.requests[-1]
        told = repr(request.messages)  # The system prompt stays as the session began.
        assert "Отвечай кратко" in told and "learned-print-form" in told
        assert session.log.requests()[-1] == "Проверь цены"
