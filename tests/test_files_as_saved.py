"""Every part of the product reads one file alike."""

import pytest

from tests.support.indexed import common
from tests.support.sessions import cli_json, open_session

NAME = common("Ценообразование")
LINES = [
    "// Считает.",
    "Функция Посчитай() Экспорт",
    '\tЗапрос = Новый Запрос("ВЫБРАТЬ',
    "\t|\tТовары.Ссылка,",
    "\t|\tТовары.НетПоля",
    '\t|ИЗ Справочник.Товары КАК Товары");',
    "\tВозврат НетФункции(Запрос);",
    "КонецФункции",
    "",
]
SAVED = {
    "crlf": "\r\n".join(LINES).encode("utf-8-sig"),
    "crcrlf": "\r\r\n".join(LINES).encode("utf-8-sig"),
    "cr": "\r".join(LINES).encode("utf-8-sig"),
    "one-cr": "\r\n".join(LINES).replace("\r\n", "\r", 1).encode("utf-8-sig"),
    "stray-byte": "\r\n".join(LINES).encode("utf-8-sig") + b"// caf\xe9\r\n",
    "appended": "\r\n".join(LINES).encode() + "// Из консоли\r\n".encode("cp866"),
    "utf-16": "\r\n".join(LINES).encode("utf-16-le"),
}


@pytest.mark.parametrize("saved", SAVED)
async def test_the_parts_agree_on_text_and_lines(demo, saved):
    (demo / NAME).write_bytes(SAVED[saved])
    async with open_session(demo, mode="build") as session:
        assert "7|\tВозврат НетФункции(Запрос);" in await session.call("read", path=NAME)
        assert f"{NAME}:7:" in await session.call("grep", pattern="НетФункции")
        await session.call("edit", path=NAME, oldText="Возврат НетФункции", newText="Возврат Другая")
        assert "@@ -4," in session.results[-1].details["diff"]
    encoding = "utf-16-le" if saved == "utf-16" else "utf-8"
    assert (demo / NAME).read_bytes() == SAVED[saved].replace("НетФункции".encode(encoding), "Другая".encode(encoding))


@pytest.mark.parametrize("saved", SAVED)
def test_check_and_the_index_agree_with_read(demo, monkeypatch, capsys, saved):
    (demo / NAME).write_bytes(SAVED[saved])
    _, checked = cli_json(demo, monkeypatch, capsys, "check", NAME)
    assert [finding["line"] for finding in checked["data"] if finding["severity"] == "error"] == [5, 7]
    _, found = cli_json(demo, monkeypatch, capsys, "find", "Ценообразование.Посчитай")
    assert [(entry["path"], entry["line"]) for entry in found["data"]] == [(NAME, 2)]


def test_a_module_that_is_not_text_is_named_by_check_and_the_index(demo, monkeypatch, capsys):
    (demo / NAME).write_bytes(bytes(range(256)))
    code, checked = cli_json(demo, monkeypatch, capsys, "check", NAME)
    assert (code, [finding["code"] for finding in checked["data"]]) == (1, ["unreadable-file"])
    assert [entry["path"] for entry in cli_json(demo, monkeypatch, capsys, "index")[1]["data"]["skipped"]] == [NAME]


def test_a_module_in_two_encodings_is_refused_at_the_line_by_check_and_the_index(demo, monkeypatch, capsys):
    (demo / NAME).write_bytes("\r\n".join(LINES).encode("cp1251") + "// Из другой программы\r\n".encode())
    code, checked = cli_json(demo, monkeypatch, capsys, "check", NAME)
    assert (code, [(found["code"], found["line"]) for found in checked["data"]]) == (1, [("unreadable-file", 9)])
    [skipped] = cli_json(demo, monkeypatch, capsys, "index")[1]["data"]["skipped"]
    assert skipped["path"] == NAME and "line 9" in str(skipped)
