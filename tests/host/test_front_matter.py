import pytest

from agent_profile.core.errors import UserError
from agent_profile.host.front_matter import read_document

TEXT = "---\ntools: read, grep\nargument-hint: [ФАЙЛ]\n---\nЧитай."


@pytest.mark.parametrize("text", [TEXT, TEXT.replace("\n", "\r"), TEXT.replace(" ", "\xa0"), "\ufeff" + TEXT])
def test_a_header_is_read_however_it_was_saved(tmp_path, text):
    (tmp_path / "a.md").write_bytes(text.encode())
    document = read_document(tmp_path / "a.md")
    assert document.words("tools") == ["read", "grep"]
    assert (document.text("argument-hint"), document.body) == ("[ФАЙЛ]", "Читай.")


def test_an_unclosed_header_is_not_taken_for_prose(tmp_path):
    (tmp_path / "a.md").write_bytes(TEXT.replace("\n---", "").encode())
    with pytest.raises(UserError, match="---"):
        read_document(tmp_path / "a.md")


def test_a_list_may_be_indented_with_tabs(tmp_path):
    (tmp_path / "a.md").write_bytes(b"---\ntools:\n\t- read\n\t- grep\n---\n")
    assert read_document(tmp_path / "a.md").words("tools") == ["read", "grep"]


def test_deep_nesting_is_an_error_and_not_a_crash(tmp_path):
    (tmp_path / "a.md").write_bytes(b"---\ntools:\n" + b"- " * 100_000 + b"\n---\n")
    with pytest.raises(UserError, match="YAML"):
        read_document(tmp_path / "a.md")


def test_a_field_given_twice_is_refused(tmp_path):
    (tmp_path / "a.md").write_text("---\ntools: read\nname: a\nTools: '*'\n---\n", encoding="utf-8")
    with pytest.raises(UserError, match="поле tools указано дважды"):
        read_document(tmp_path / "a.md")
