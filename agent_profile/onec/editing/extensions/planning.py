"""What moving our changes of a vendor's configuration into an extension would take."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from agent_profile.host.paths import fold
from agent_profile.host.text import text_of
from agent_profile.onec.editing.extensions.method_changes import Action, VendorState, module_steps
from agent_profile.onec.metadata import designer
from agent_profile.onec.metadata.layout import LAYOUTS
from agent_profile.onec.metadata.locations import parse_path
from agent_profile.onec.metadata.records import Record
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.extensions import EXTENDABLE_LISTS, takes_own_fields
from agent_profile.onec.schema.types import TypeDescription

Reader = Callable[[str], bytes | None]
"""From a path inside a dump, with ``/``, to the file's bytes."""

Move = Action | Literal["own_object", "own_data", "own_part", "extend", "form", "template", "rights", "stays"]

_BOOKKEEPING = ("configdumpinfo.xml", "ext/parentconfigurations")
_FORMAT_VERSION = re.compile(rb' version="2[.][0-9]+"/?>')
_ADDED_BY_FORMATS = ("TypeReductionMode", "LineNumberLength")
_EXTENDABLE = (*EXTENDABLE_LISTS, "Source")
_REPLACEABLE = ("Synonym", "ToolTip", "Picture", "Explanation")


@dataclass(frozen=True)
class Step:
    """One change of ours: how an extension can carry it, and what the vendor has done to the same thing."""

    subject: str
    move: Move
    vendor: VendorState
    path: str
    detail: str = ""


@dataclass(frozen=True)
class Versions:
    old: Reader
    new: Reader
    ours: Reader


def plan(versions: Versions, candidates: Iterable[str]) -> list[Step]:
    """``candidates`` are the files that may differ between the old vendor release and ours."""
    steps: list[Step] = []
    for path in sorted(candidates):
        if not fold(path).startswith(_BOOKKEEPING) and not _same(versions.old(path), versions.ours(path)):
            steps += _file_steps(versions, path)
    return steps


def _file_steps(versions: Versions, path: str) -> Iterator[Step]:
    parts = path.split("/")
    chain, module = parse_path("designer", parts)
    name = ".".join(f"{kind.russian}.{word}" for kind, word in chain) or kinds.CONFIGURATION.russian
    holders = ["/".join(parts[:depth]) + ".xml" for depth in range(2, min(2 * len(chain) + 1, len(parts)), 2)]
    if any((versions.old(holder) is None) != (versions.ours(holder) is None) for holder in holders):
        return  # It belongs to something added or removed as a whole, which has its own step.
    old, new, ours = versions.old(path), versions.new(path), versions.ours(path)
    vendor = _vendor_state(old, new, ours)
    try:
        if module:
            subject = f"{name}.{module.russian}" if chain else module.russian
            texts = map(text_of, (old, new, ours))
            for method, action, state in module_steps(*texts):
                yield Step(f"{subject}.{method}" if method else subject, action, state, path)
        elif len(parts) == 2 * len(chain) or fold(path) == "configuration.xml":
            records = [designer.read_descriptor(data) if data else None for data in (old, new, ours)]
            yield from _record_steps(name, path, chain[0][0] if chain else kinds.CONFIGURATION, *records)
        elif parts[-1] == "Form.xml" and old and ours:
            yield Step(name, "form", vendor, path, _form_difference(old, ours))
        elif chain or parts[0] == "Ext":
            is_template = bool(chain) and chain[-1][0] in kinds.TEMPLATE_KINDS
            is_additive = parts[-1] in ("Predefined.xml", "Content.xml", "CommandInterface.xml")
            move: Move = "rights" if parts[-1] == "Rights.xml" else "extend" if is_additive else "stays"
            yield Step(name, "template" if is_template else move, vendor, path, parts[-1])
    except ValueError:
        yield Step(name, "stays", vendor, path, parts[-1])


def _record_steps(
    name: str, path: str, top: kinds.Kind, old: Record | None, new: Record | None, ours: Record | None
) -> Iterator[Step]:
    if ours is None:
        yield Step(name, "deleted", "changed" if new else "same", path)
    elif old is None:
        yield Step(name, _own_move(top, ours.kind), "namesake" if new else "unchanged", path)
    else:
        for key in sorted({*old.properties, *ours.properties}):
            before, after = _value(old, key), _value(ours, key)
            if before != after and (key not in _ADDED_BY_FORMATS or (before and after)):
                vendor = _vendor_state(before, _value(new, key) if new else None, after)
                yield Step(name, _property_move(key, before, after), vendor, path, key)
        olds, news, owns = (_inline_parts(record) for record in (old, new, ours))
        for key, part in (olds | owns).items():
            part_name = f"{name}.{part.kind.russian}.{part.name}"
            yield from _record_steps(part_name, path, top, olds.get(key), news.get(key), owns.get(key))


def _inline_parts(record: Record | None) -> dict[str, Record]:
    parts = record.children if record else ()
    return {f"{part.kind.english}.{fold(part.name)}": part for part in parts if isinstance(part, Record)}


def _value(record: Record, key: str) -> object:
    value = record.properties.get(key, "")
    named = frozenset(mention.target for mention in record.mentions if mention.property == key)
    return named if key in _EXTENDABLE and not isinstance(value, TypeDescription) else value


def _own_move(top: kinds.Kind, kind: kinds.Kind) -> Move:
    is_stored = top.is_reference or top.is_register or top is kinds.CONSTANT
    if kind is top:
        return "own_data" if is_stored else "own_object"
    if kind not in kinds.STORED_KINDS:
        return "own_part"
    if not takes_own_fields(top):
        return "stays"
    return "own_data" if is_stored else "own_part"


def _property_move(key: str, before: object, after: object) -> Move:
    if isinstance(before, TypeDescription) and isinstance(after, TypeDescription):
        return "extend" if {*before.entries} < {*after.entries} or after.length > before.length > 0 else "stays"
    only_adds = isinstance(before, frozenset) and isinstance(after, frozenset) and before < after
    return "extend" if only_adds or key in _REPLACEABLE or key.endswith(("Form", "Presentation")) else "stays"


def _vendor_state(old: object, new: object, ours: object) -> VendorState:
    if new is None and old is not None:
        return "removed"
    return "unchanged" if _same(old, new) else "same" if _same(new, ours) else "changed"


def _same(first: object, second: object) -> bool:
    """Checkouts differ in line ends and byte order marks, and dumps in the format version that each file states."""
    if isinstance(first, bytes) and isinstance(second, bytes) and first != second:
        return _plain(first) == _plain(second)
    return first == second


def _plain(data: bytes) -> bytes:
    return _FORMAT_VERSION.sub(b">", data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n"), count=1).rstrip()


def _form_difference(old: bytes, ours: bytes) -> str:
    def parts(data: bytes) -> dict[str, object]:
        body = LAYOUTS["designer"].read_form(data)
        found: dict[str, object] = {one.name: one.type for one in body.attributes}
        found |= {one.name: one.title for one in body.commands}
        pending = list(body.items)
        while pending:
            item = pending.pop()
            found[item.name] = (item.kind, item.title, item.data_path, item.command, item.properties)
            found |= {f"{item.name}.{handler.event}": handler.method for handler in item.handlers}
            pending += item.children
        return found | {handler.event: handler.method for handler in body.handlers}

    before, after = parts(old), parts(ours)
    differing = [name for name in sorted(before | after) if before.get(name) != after.get(name)]
    return ", ".join(("+" if name not in before else "-" if name not in after else "~") + name for name in differing)
