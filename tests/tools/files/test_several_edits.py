import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent_profile.host.editable import Editable
from agent_profile.tools.files.matching import locate_all
from agent_profile.tools.files.replacing import spliced_all
from tests.support.sessions import open_session

TEXT = "\ufeffА = 1;\r\nБ = 2;\nВ = А + Б;\r\nСообщить(В);"


@pytest.fixture
async def edit(tmp_path):
    """Gives the tool's answer and the file after it."""
    file = tmp_path / "Модуль.txt"

    async def call(text=TEXT, **arguments):
        file.write_bytes(text.encode())
        await session.call("read", path=file.name)
        return await session.call("edit", path=file.name, **arguments), file.read_bytes().decode()

    async with open_session(tmp_path, mode="build") as session:
        yield call


def pairs(*texts):
    return [{"oldText": old, "newText": new} for old, new in zip(texts[::2], texts[1::2], strict=True)]


@pytest.mark.parametrize("spelled", [list, json.dumps, lambda edits: json.dumps(edits).replace("Text", "_string")])
async def test_each_edit_is_matched_in_the_original(edit, spelled):
    answer, after = await edit(edits=spelled(pairs("Сообщить(В);", "Возврат В;\n", "= 1", "= 2", "= 2", "= 1")))
    assert after == "\ufeffА = 2;\r\nБ = 1;\nВ = А + Б;\r\nВозврат В;\r\n" and "2 more" in answer


async def test_all_bad_edits_are_named_at_once_and_none_lands(edit):
    edits = pairs("= 1", "= 9", "нет такого", "x", "Б", "Г", "В = А + Б;", "x", "В = А", "y", "+ Б", "z")
    answer, after = await edit(edits=edits)
    assert after == TEXT and "edits[0]" not in answer
    for problem in ("[1]: oldText was not found", "[2]: oldText matches more", "[3] and edits[4]", "[3] and edits[5]"):
        assert problem in answer


@pytest.mark.parametrize(
    "arguments",
    [
        {"oldText": "Б", "newText": "Цена", "replace_all": True},
        {"edits": [{"oldText": "Б", "newText": "Цена", "replaceAll": True}], "oldText": "", "newText": ""},
    ],
)
async def test_every_occurrence_can_be_replaced(edit, arguments):
    assert (await edit(**arguments))[1] == TEXT.replace("Б", "Цена")


@pytest.mark.parametrize("arguments", [{}, {"edits": []}, {"oldText": "= 1"}, {"edits": [{"oldText": "= 1"}]}])
async def test_a_missing_new_text_deletes_nothing(edit, arguments):
    answer, after = await edit(**arguments)
    assert after == TEXT and "newText" in answer


async def test_hidden_values_between_and_inside_edits_are_kept(edit):
    text = "Usr=А;Pwd=первый1;\nUsr=Б;Pwd=второй2;\nконец"
    _, after = await edit(text, edits=pairs("А;Pwd=[secret]", "Я;Pwd=[secret]", "конец", "всё"))
    assert after == text.replace("=А", "=Я").replace("конец", "всё")


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.tuples(st.text("аб ", max_size=4), st.sampled_from(["\n", "\r\n", "\r\r\n"])), min_size=1, max_size=8),
    st.sampled_from(["а", "аб", "а\n", "\nб", "\n"]),
    st.sampled_from(["", "в", "в\nг"]),
    st.sampled_from(["utf-8", "utf-16-le", "cp1251"]),
)
def test_replacing_all_gives_the_plain_result_and_keeps_other_bytes(lines, old, new, encoding):
    raw = "".join(text + ending for text, ending in lines) + f"б{old}"
    file = Editable(Path("а.txt"), raw, encoding, bom=encoding != "cp1251")
    after = spliced_all(file, locate_all(file.text, old, new)).decode(encoding)
    assert after.startswith("\ufeff") == file.bom
    assert Editable(file.path, after.removeprefix("\ufeff")).text == file.text.replace(old, new)
    if "\n" not in old + new:
        assert after.removeprefix("\ufeff") == raw.replace(old, new)
