from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from agent_profile.core.errors import UserError
from agent_profile.onec.editing.draft import Draft
from agent_profile.onec.syntax.xml.nodes import Node, document, node
from agent_profile.onec.syntax.xml.tree import XmlFile

SOURCE = (
    '\ufeff<?xml version="1.0" encoding="UTF-8"?>\r\n'
    '<Root xmlns="urn:a" xmlns:app="urn:app" xmlns:v8="urn:v8" note=\'a > b\'>\r\n'
    "\t<!-- <Name>нет</Name> -->\r\n"
    "\t<Name>Товары &amp; <![CDATA[<услуги>]]></Name>\r\n"
    "\t<v8:content>первая\nвторая</v8:content>\r\n"
    "\t<Items/>\r\n"
    "</Root>"
).encode()

texts = st.text(st.characters(exclude_categories=("Cs", "Cc", "Cn"), include_characters="\n\t"), max_size=12)
tags = st.sampled_from(["A", "B", "Имя"])
attributes = st.dictionaries(st.sampled_from(["id", "name"]), texts, max_size=2)
trees = st.recursive(
    st.builds(Node, tags, attributes, texts),
    lambda inner: st.builds(Node, tags, attributes, st.just(""), st.lists(inner, min_size=1, max_size=3)),
    max_leaves=8,
)


def opened(data=SOURCE):
    return XmlFile(Path("a.xml"), data)


def test_reads_values_and_keeps_every_byte():
    file = opened()
    assert file.root.value("Name") == "Товары & <услуги>"
    assert file.root.get("note") == "a > b"
    assert file.root.value("content") == "первая\nвторая"
    assert file.to_bytes() == SOURCE


@pytest.mark.parametrize("newline", ["\r\n", "\n"])
def test_an_insertion_follows_the_indentation_and_line_ends_of_the_file(newline):
    source = SOURCE.replace(b"\r\n", newline.encode())
    file = opened(source)
    file.root.require("Items").append(node("Item", node("Text", "a\r\nb")))
    lines = ["<Items>", "\t\t<Item>", "\t\t\t<Text>a\nb</Text>", "\t\t</Item>", "\t</Items>"]
    assert file.to_bytes() == source.replace(b"<Items/>", newline.join(lines).encode())


def test_ordered_insertion_goes_after_its_own_kind():
    file = opened(document(node("R", node("A"), node("Unknown"), node("C"))))
    for tag in ("B", "C", "First"):
        file.root.insert_ordered(node(tag, "new"), ["First", "A", "B", "C"])
    assert [child.tag + child.text for child in file.root.children] == ["Firstnew", "A", "Bnew", "Unknown", "C", "Cnew"]


def test_removal_keeps_a_comment_and_attributes_change_in_place():
    file = opened()
    file.root.require("Name").remove()
    file.root.set_attribute("note", 'say "a"')
    file.root.require("Items").set_attribute("id", "1")
    text = file.to_bytes().decode()
    assert "<!-- <Name>нет</Name> -->\r\n\t<v8:content>" in text
    assert 'xmlns:v8="urn:v8" note="say &quot;a&quot;">' in text
    assert '<Items id="1"/>' in text


@given(trees)
def test_what_is_written_is_read_back_by_us_and_by_lxml(tree):
    data = document(tree)
    assert opened(data).root.to_node() == tree
    for ours, theirs in zip(tree.walk(), etree.fromstring(data).iter(), strict=True):
        assert ours.attributes == dict(theirs.attrib)
        assert ours.children or ours.text == (theirs.text or "")


@given(trees, trees, st.data())
def test_removal_undoes_insertion(tree, new, data):
    source = document(node("Root", tree))
    file = opened(source)
    parent = data.draw(st.sampled_from([element for element in file.root.walk() if not element.text]))
    inserted = parent.insert(data.draw(st.integers(0, len(parent.children))), new)
    assert file.to_bytes() == document(file.root.to_node())
    inserted.remove()
    assert file.to_bytes() == source


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"<a><b></a>", "line 1"),
        (b"<a><x:b/></a>", "prefix"),
        (b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "DOCTYPE"),
        ("<a>Товары</a>".encode("cp1251"), "UTF-8"),
        ("<a/>".encode("utf-16"), "UTF-8"),
        (b"<a>" * 500 + b"</a>" * 500, "200"),
        (b"", "no element"),
    ],
)
def test_bad_files_are_refused_with_the_cause(data, cause):
    with pytest.raises(UserError, match=cause):
        opened(data)


def test_a_character_that_xml_cannot_hold_is_refused():
    with pytest.raises(UserError, match=r"U\+0001"):
        document(node("A", "a\x01"))


def test_a_draft_shows_earlier_edits_and_reports_only_real_changes(tmp_path):
    edited, untouched, removed, created = (tmp_path / f"{name}.xml" for name in "abcd")
    for path in (edited, untouched, removed):
        path.write_bytes(SOURCE)
    draft = Draft()
    draft.xml(edited).root.require("Name").set_text("Склады")
    draft.xml(untouched).root.require("Name").set_text("Товары & <услуги>")
    draft.write(removed, None)
    draft.write(created, document(node("New")))
    assert draft.xml(edited).root.value("Name") == "Склады"
    assert draft.files_under(tmp_path) == [edited, untouched, created]
    assert [change.path for change in draft.changes()] == [edited, removed, created]
    assert edited.read_bytes() == SOURCE
