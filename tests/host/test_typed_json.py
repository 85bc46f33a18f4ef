import json

import pytest

from agent_profile.core.errors import UserError
from agent_profile.host.typed_json import key_doubts, read_typed
from agent_profile.onec.editing.shorthand import settings

PATHS = [
    *(r"C:\temp\new", r"C:\tools\bin", r"D:\Обмен", r"d:\release", r"C:\\1c\temp", "C:\\", r"\\server\temp"),
    *(r".\tests", r"%APPDATA%\npm", r"${HOME}\tmp", r"--dir=C:\temp", r"Выгрузка в D:\temp", r"tools\run.exe"),
]


@pytest.mark.parametrize("typed", [*PATHS, r"src\tests"])
def test_a_path_with_single_backslashes_is_refused_in_a_file(tmp_path, typed):
    (tmp_path / "a.json").write_text(f'{{\n"shellPath": "{typed}",\n"theme": "dark"}}', encoding="utf-8")
    with pytest.raises(UserError, match=r"строка 2.*косую"):
        read_typed(tmp_path / "a.json")


@pytest.mark.parametrize("typed", PATHS[:5] + PATHS[6:])
def test_a_path_in_properties_is_read_as_typed_or_refused(typed):
    assert settings(f"Комментарий={typed}") == {"Комментарий": typed}
    for said in (f'{{"Комментарий":"{typed}"}}', f'Комментарий="{typed}"'):
        with pytest.raises(UserError, match="косую"):
            settings(said)


@pytest.mark.parametrize("escaped", [True, False])
@pytest.mark.parametrize("value", [*PATHS, "for x in y:\n\tprint(x)", "Первая строка\nвторая", 'он сказал "да"'])
def test_what_is_rightly_escaped_is_read(tmp_path, value, escaped):
    text = json.dumps({"a": value}, ensure_ascii=escaped)
    (tmp_path / "a.json").write_text(text, encoding="utf-8")
    assert read_typed(tmp_path / "a.json") == settings(text) == {"a": value}


def test_a_value_that_starts_with_a_quote_is_shown_quoted():
    with pytest.raises(UserError) as refusal:
        settings('Комментарий="Юг" и "Север"')
    advised = str(refusal.value).rpartition(": ")[2]
    assert settings(f"Комментарий={advised}") == {"Комментарий": '"Юг" и "Север"'}


def test_repeated_and_nearly_right_keys_are_named(tmp_path):
    (tmp_path / "a.json").write_text(
        """{ // "theme": 1
        "theme": "a: b", foreign: [{"x": 1}, {"x": 2}],
        'Limits': {"steps": 1},
        "limits": {"step": 1, "tokens": 2},
        "limits": {"tokens": 2}}""",
        encoding="utf-8",
    )
    doubts = key_doubts(tmp_path / "a.json", {"theme": {}, "limits": {"steps": {}, "tokens": {}}})
    assert [doubt.keys for doubt in doubts] == [("Limits",), ("limits", "step"), ("limits",)]
    assert "строка 5: ключ limits уже задан в строке 4" in str(doubts[2].message)
