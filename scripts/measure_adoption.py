"""Adopts again what a real extension has adopted, and gives a cause for every difference from Designer's files.

Usage, from the repository: ``python scripts/measure_adoption.py [--history REPOSITORY:FOLDER] BASE EXTENSION...``,
all Designer dumps. Nothing is written.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from git import Git

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from agent_profile.core.errors import UserError
from agent_profile.onec.editing.draft import Draft
from agent_profile.onec.editing.dump import Dump
from agent_profile.onec.editing.extensions.adoption import adopt
from agent_profile.onec.editing.extensions.creation import create_extension
from agent_profile.onec.editing.forms import form_adoption
from agent_profile.onec.editing.forms.body import EditableForm, is_item, items_of, named
from agent_profile.onec.editing.items import Item
from agent_profile.onec.schema.forms.elements import SECTIONS
from agent_profile.onec.schema.kinds import FORM_KINDS
from agent_profile.onec.syntax.xml.nodes import Node
from agent_profile.onec.syntax.xml.tree import Element, XmlFile

SAME = "the same"
VENDOR = "the base has changed since it was adopted"


def compare(base_folder: Path, folder: Path, history: str = "") -> Iterator[tuple[str, str, str]]:
    """For each adopted object and each item of an adopted form: which of the two, its name, and the cause."""
    draft = Draft()
    base = Dump(draft, base_folder / "Configuration.xml")
    theirs = Dump(draft, folder / "Configuration.xml", base=base)
    ours = create_extension(base, folder.with_name(folder.name + ".again"), "Повтор", "Пвт_")
    ours.format_version, ours.version = theirs.format_version, theirs.version
    ours.root.properties.require("ConfigurationExtensionCompatibilityMode").set_text(
        theirs.root.text("ConfigurationExtensionCompatibilityMode")
    )
    if language := next(iter(ours.root.children()), None):
        ours.delete(language)  # It was written in the base's format.
    adopted = [item for top in theirs.root.children() for item in top.walk() if item.adopted]
    for item in [*adopted]:
        try:
            if original := base.find(item.full_name):
                if history and item.kind in FORM_KINDS and (snapshot := EditableForm(item).snapshot):
                    path = original.content_path("Form.xml")
                    if old := nearest_revision(history, path.relative_to(base_folder), snapshot):
                        draft.write(path, old)
                again = adopt(ours, original)
                if item.kind in FORM_KINDS and EditableForm(item).snapshot:
                    yield from (("form items", *pair) for pair in form_causes(EditableForm(item), EditableForm(again)))
        except UserError as error:
            adopted.remove(item)
            yield "not compared", item.full_name, error.message.key
    for item in adopted:
        original, again = base.find(item.full_name), ours.find(item.full_name)
        yield "objects", item.full_name, object_cause(item, again, original) if original and again else VENDOR
    for item in (item for top in ours.root.children() for item in top.walk() if item.adopted):
        if theirs.find(item.full_name) is None:
            yield "dependencies that they lack", item.full_name, item.kind.english


def nearest_revision(history: str, path: Path, snapshot: Element) -> bytes | None:
    """Of all that the file has been in ``REPOSITORY:FOLDER``, what is most like the snapshot."""
    repository, _, folder = history.rpartition(":")
    name = f"{folder}/{path.as_posix()}"
    git = Git(repository)
    commits = git.log("--all", "--format=%H", "--diff-filter=AM", "--", name).split()
    texts = [git.show(f"{commit}:{name}", stdout_as_string=False) for commit in commits]
    wanted = facts(snapshot)
    return min(texts, key=lambda data: len(facts(XmlFile(path, data).root) ^ wanted), default=None)


def facts(form: Element) -> set[tuple[str, str]]:
    return {(item.get("name"), repr(one)) for item in items_of(form) for one in [item.tag, *properties(item).values()]}


def object_cause(theirs: Item, ours: Item, original: Item) -> str:
    def shape(item: Item) -> list[object]:
        generated = sorted(one.get("name") for one in item.element.find_all("InternalInfo/GeneratedType"))
        return [[part.local for part in item.element.children], generated]

    if shape(theirs) != shape(ours):
        return "UNEXPLAINED: structure"
    written, expected = properties(ours.properties), properties(theirs.properties)
    causes = {
        property_cause(name, expected.get(name), written.get(name), theirs, original)
        for name in written | expected
        if written.get(name) != expected.get(name)
    }
    return "; ".join(sorted(causes)) or (SAME if list(written) == list(expected) else "another order of properties")


def property_cause(name: str, expected: Node | None, written: Node | None, theirs: Item, original: Item) -> str:
    source = original.properties.find(name)
    states = [one.value("Property") for one in theirs.element.find_all("InternalInfo/PropertyState")]
    if name == "ExtendedConfigurationObject":
        return "they keep no id of the original" if expected is None else VENDOR
    if name in ("Content", "RegisterRecords", "Comment") or name in states:
        return "the author changed the property"
    if expected is None or (name == "Type" and not expected.children):
        return "they do not control a property that we do"
    if written is None:
        return "they control a property that we do not"
    return VENDOR if source and source.to_node() == written else f"UNEXPLAINED: {name}"


def form_causes(theirs: EditableForm, ours: EditableForm) -> Iterator[tuple[str, str]]:
    assert theirs.snapshot and ours.snapshot and ours.original
    for attribute in theirs.snapshot.find_all("Attributes/Attribute"):
        form_adoption.adopt_attribute(ours, attribute.get("name"))
    for command in theirs.snapshot.find_all("Commands/Command"):
        form_adoption.adopt_command(ours, command.get("name"))
    expected, written = ({item.get("name"): item for item in items_of(body.snapshot)} for body in (theirs, ours))
    yield theirs.form.full_name, item_cause(theirs.snapshot, ours.snapshot, ours.original.root)
    for name in expected | written:
        is_in_both = name in expected and name in written
        cause = item_cause(expected[name], written[name], ours.original.item(name)) if is_in_both else VENDOR
        yield f"{theirs.form.full_name}.{name}", cause
    for section in ("Attributes", "Commands"):
        for member in theirs.snapshot.find_all(f"{section}/{section[:-1]}"):
            again, source = (named(body.members(section), member.get("name")) for body in (ours, ours.original))
            yield (
                f"{theirs.form.full_name}.{member.get('name')}",
                item_cause(member, again, source) if again else VENDOR,
            )


def item_cause(theirs: Element, ours: Element, original: Element) -> str:
    """A property that adoption copies untouched can differ only if the original is no longer what they copied."""
    expected, written, source = properties(theirs), properties(ours), properties(original)
    causes = set()
    for name in expected | written:
        if expected.get(name) == written.get(name):
            continue
        if written.get(name) == source.get(name):
            causes.add(VENDOR if name in expected else "the base has a property that their copy lacks")
        elif name == "DataPath" and name in expected and expected[name].text[:1].isdecimal():
            causes.add("their platform wrote an unadopted path as ids")
        else:
            causes.add(f"UNEXPLAINED: {name}")
    return "; ".join(sorted(causes)) or SAME


def properties(element: Element) -> dict[str, Node]:
    return {one.local: one.to_node() for one in element.children if not is_item(one) and one.local not in SECTIONS}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base", type=Path)
    parser.add_argument("extensions", nargs="+", type=Path)
    parser.add_argument("--verbose", action="store_true")
    parser.add_argument("--history", default="", help="REPOSITORY:FOLDER; adopt each form as it once was there")
    arguments = parser.parse_args()
    for extension in arguments.extensions:
        found = list(compare(arguments.base.resolve(), extension.resolve(), arguments.history))
        print(extension)
        for (what, cause), count in sorted(Counter((what, cause) for what, _, cause in found).items()):
            print(f"  {what}: {count:5} {cause}")
            if arguments.verbose and cause not in (SAME, VENDOR):
                print(*[f"{'':12}{name}" for kind, name, why in found if (kind, why) == (what, cause)][:3], sep="\n")
