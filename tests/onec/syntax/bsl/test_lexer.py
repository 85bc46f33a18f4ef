import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_profile.onec.syntax.bsl.lexer import Lines, apply_change_markers, string_offset, string_value, tokenize


def test_kinds_are_the_same_in_both_scripts_and_any_case():
    russian = tokenize("ЕСЛИ ёж <> 1.5 тогда Б = '20240101'; // всё\n#Область А")
    english = tokenize("if hog <> 1.5 THEN B = '20240101'; // all\n#Region A")
    expected = ["If", "name", "<>", "number", "Then", "name", "=", "date", ";", "directive", "end"]
    assert russian.kinds == english.kinds == expected


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_string_goes_on_past_comments_and_markers(line_end):
    token = '"а ""б""\n\t// не "строка\n#Вставка\n\n\t|в // г"'.replace("\n", line_end)
    assert tokenize(token).kinds == ["string", "end"]
    value = string_value(token)
    assert value == 'а "б"\nв // г'
    assert token[string_offset(token, value.index("в"))] == "в"


@pytest.mark.parametrize("text", ['"а', '"', '"а""', '"а\n|б'])
def test_unclosed_strings(text):
    assert tokenize(text + "\nА").kinds == ["unclosed", "name", "end"]


def test_deleted_lines_of_an_extension_vanish_and_offsets_hold():
    text = 'А = "1\n#Удаление\n|2";\n#КонецУдаления\n#Вставка\n|3";\n#КонецВставки\n'
    applied = apply_change_markers(text)
    assert len(applied) == len(text)
    assert string_value(tokenize(applied).texts[2]) == "1\n3"


def test_lines_and_columns_count_from_one():
    assert Lines("аб\r\nвг").position(5) == (2, 2)


@given(st.text(alphabet="аЯz_1.\"'|/#&\n\r\t <>=;\ufeff\u0306") | st.text())
def test_every_token_stands_at_its_offset(text):
    tokens = tokenize(text)
    assert tokens.starts[-1] == len(text)
    for _kind, token, start in zip(tokens.kinds, tokens.texts, tokens.starts, strict=True):
        assert text.startswith(token, start)
