import socket
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_profile.core.errors import UserError
from agent_profile.onec.eventlog.records import Record, Selection
from agent_profile.onec.eventlog.toolkit import export_code, read_live
from agent_profile.onec.syntax.bsl.lexer import tokenize
from tests.support.event_logs import toolkit

ROWS = [
    {"date": "2025-01-01T10:00:00", "level": "warning", "user": "", "session": 1, "comment": "Старая"},
    {"date": "2025-01-01T11:00:00", "level": "error", "user": "Иванов", "session": 7, "comment": 'А, "Б"\nC:\\В'},
]
TOON = r"""[2]{date,level,user,session,comment}:
  "2025-01-01T10:00:00",warning,"",1,Старая
  "2025-01-01T11:00:00",error,Иванов,7,"А, \"Б\"\nC:\\В"
"""


@pytest.mark.parametrize("data", [ROWS, TOON])
async def test_both_answer_formats_give_the_newest_record(data):
    with toolkit({"success": True, "data": data}, token="токен".encode().hex()) as (port, received):
        page = await read_live(port, Selection(("error", "warning")), 1, "токен".encode().hex())
    newest = Record(
        datetime(2025, 1, 1, 11), "error", "", "Иванов", session=7, transaction="unknown", comment='А, "Б"\nC:\\В'
    )
    assert (page.records, page.more) == ([newest], True)
    assert "Отбор.Уровень.Добавить(УровеньЖурналаРегистрации.Предупреждение);" in received[0]


@pytest.mark.parametrize("data", [[], "[0]:", "[]"])
async def test_an_empty_log(data):
    with toolkit({"success": True, "data": data}) as (port, _):
        assert (await read_live(port, Selection(), 5)).records == []


@pytest.mark.parametrize(
    ("answer", "token", "cause"),
    [
        ({"success": False, "error": "Нарушение прав доступа"}, "", "toolkit_failed"),
        ({"success": True, "data": []}, "secret", "toolkit_token"),
        ({"success": True, "data": TOON.rsplit("\n", 2)[0]}, "", "not_toolkit"),
        ({"success": True, "data": None}, "", "not_toolkit"),
        ("hello", "", "not_toolkit"),
    ],
)
async def test_a_failure_is_never_an_empty_list(answer, token, cause):
    with toolkit(answer, token) as (port, _), pytest.raises(UserError) as caught:
        await read_live(port, Selection(), 5)
    assert caught.value.message.key == f"eventlog.{cause}"


async def test_a_closed_port_is_an_error():
    with socket.socket() as held, pytest.raises(UserError) as caught:
        held.bind(("127.0.0.1", 0))
        await read_live(held.getsockname()[1], Selection(), 5)
    assert caught.value.message.key == "eventlog.no_toolkit"


@given(st.text(alphabet='"Ъ);\n\r|/', min_size=1))
def test_a_filter_stays_text_in_the_code(text):
    def tokens(value):
        return len(tokenize(export_code(Selection(event=value, user=value, text=value), 5)).kinds)

    assert tokens("Ъ" + text) == tokens("Ъ")
