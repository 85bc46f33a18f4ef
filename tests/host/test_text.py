import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_profile.core.errors import UserError
from agent_profile.host.editable import Editable
from agent_profile.host.text import LINE_END, decode, decoded, read_exact, text_of, unix_lines

PATH = Path("Module.bsl")
MODULE = "// Считает цену.\r\nФункция Цена() Экспорт\r\n\tВозврат 1;\r\nКонецФункции\r\n"
APPENDED = "// Строка, дописанная из консоли, длиннее всего модуля вместе с его комментарием и словом Экспорт\r\n"
STRAY = [b"// caf\xe9\r\n", b"// \xd0", *(APPENDED.encode(page) for page in ("cp1251", "cp866", "utf-16-le"))]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("stray", STRAY)
def test_utf8_is_read_and_edited_in_spite_of_foreign_bytes(encoding, stray):
    data = MODULE.encode(encoding) + stray
    assert decode(data).startswith(MODULE)
    file = Editable.of(PATH, data)
    assert file.text == text_of(data)
    assert file.rewritten(file.text.replace("Возврат 1", "Возврат Два")) == data.replace(b"1;", "Два;".encode())


def test_a_stray_byte_above_the_first_russian_word_is_harmless_with_or_without_a_bom():
    data = b"// caf\xe9\r\n" + MODULE.encode()
    assert decode(b"\xef\xbb\xbf" + data) == "// caf\ufffd\r\n" + MODULE
    file = Editable.of(PATH, data)
    assert file.rewritten(file.text + "// да\n") == data + "// да\r\n".encode()


def test_a_line_with_a_stray_byte_is_typed_anew_or_left_alone():
    file = Editable.of(PATH, MODULE.encode() + b"// caf\xe9 1\r\n")
    assert file.rewritten(file.text.replace("\ufffd", "é")) == (MODULE + "// café 1\r\n").encode()
    with pytest.raises(UserError, match="строка 5"):
        file.rewritten(file.text.replace("\ufffd 1", "\ufffd 2"))


def test_a_code_page_with_an_appended_utf8_line_is_read_but_not_edited():
    data = (MODULE * 3).encode("cp1251") + "// Ещё\r\n".encode()
    assert decode(data).startswith(MODULE * 3)
    with pytest.raises(UserError, match="строка 13"):
        Editable.of(PATH, data)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_needs_no_bom(encoding):
    file = Editable.of(PATH, MODULE.encode(encoding))
    assert file.rewritten(file.text.replace("1", "Два")) == MODULE.replace("1", "Два").encode(encoding)


@pytest.mark.parametrize("encoding", ["cp866", "cp1251", "utf-8"])
@pytest.mark.parametrize("name", ["Бухгалтер", "Функции", "админ", "Иванов И.И.", "ГЛАВБУХ"])
def test_a_short_value_is_read_in_any_encoding(tmp_path, name, encoding):
    (tmp_path / "env").write_bytes(f"A=1\r\nIB_USER={name}\r\n".encode(encoding))
    assert read_exact(tmp_path / "env") == f"A=1\nIB_USER={name}\n"


@pytest.mark.parametrize(
    "line",
    [
        "Бух".encode("cp866"),
        "кэш".encode("cp866"),
        "Узлы".encode("cp1251"),
        "так".encode("cp866"),
        "Ёж".encode("cp1251"),
        "список".encode("cp866"),
        "Бух\r\n".encode("cp866") + "A=1\r\n".encode("utf-16-le") * 9,
        "цифры".encode("cp866"),
        "Админ ".encode() + "Бух".encode("cp1251"),
    ],
)
def test_a_setting_in_doubt_is_refused_by_its_line(tmp_path, line):
    (tmp_path / "env").write_bytes(b"A=1\r\nIB_USER=" + line)
    with pytest.raises(UserError, match=r"env, строка 2|UTF-16 без BOM"):
        read_exact(tmp_path / "env")


@pytest.mark.parametrize("sign", "—→€…✓é😀")
def test_a_lone_sign_in_utf8_is_in_no_doubt(tmp_path, sign):
    (tmp_path / "env").write_bytes(f"A={sign}".encode())
    assert read_exact(tmp_path / "env") == f"A={sign}"


ENDS = st.sampled_from(["\n", "\r\n", "\r\r\n", "\r"])
FILES = st.lists(st.one_of(ENDS, st.sampled_from(["аб", "x", "\udce9"])), max_size=14).map("".join)


@given(FILES, st.text("вг\n", max_size=5), st.data())
def test_a_splice_gives_the_text_that_was_asked_for(raw, replacement, data):
    stored = ("\ufeff" + raw).encode(errors="surrogateescape")
    file = Editable.of(PATH, stored)
    assert file.rewritten(file.text) == stored
    assert unix_lines(raw).split("\n") == LINE_END.split(raw)
    start = data.draw(st.integers(0, len(file.text)))
    end = data.draw(st.integers(start, len(file.text)))
    result = file.spliced(start, end, replacement)
    assert text_of(result) == file.text[:start] + replacement + file.text[end:]
    assert result.count(b"\xe9") == len(re.findall("\ufffd", file.text[:start] + file.text[end:]))


@pytest.mark.parametrize("heading", ["// © «Юг» №1", "// в 1С", "// Ціна", "//"])
@pytest.mark.parametrize("foreign", [b"// \x97", "// Ёж".encode("cp1251"), "// да".encode("cp866")])
@pytest.mark.parametrize("line", [1, 4])
def test_utf8_stays_utf8_however_it_begins_and_wherever_the_stray_bytes_are(heading, foreign, line):
    lines = [text.encode() for text in (heading, "Процедура Расчёт() Экспорт", "КонецПроцедуры")]
    lines.insert(line - 1, foreign)
    content = decoded(b"\r\n".join(lines))
    assert (content.encoding, content.damaged_line) == ("utf-8", line)
