"""What the generators share: their BSL, and adding only what an extension lacks."""

from pathlib import Path
from string import Template

from agent_profile.onec.editing import modules, objects
from agent_profile.onec.editing.dump import Dump
from agent_profile.onec.editing.items import Item
from agent_profile.onec.schema.kinds import Kind


def code(name: str, **names: str) -> str:
    """``names`` are identifiers and expressions that the caller has checked."""
    source = Path(__file__).with_name("code") / f"{name}.bsl"
    return Template(source.read_text(encoding="utf-8")).substitute(names)


def ensure(dump: Dump, kind: Kind, name: str, **properties: object) -> Item:
    return dump.find(f"{kind.english}.{name}") or objects.add(dump, None, objects.Definition(kind, name, properties))


def fill_module(dump: Dump, path: Path, text: str) -> None:
    """Write a module that this draft has just made. One that was there before is the user's, and stays."""
    if not path.exists():
        modules.write_module(dump, path, text)
        dump.draft.stubs[:] = [stub for stub in dump.draft.stubs if stub[0] != path]
