"""Types as a person says them, such as ``Строка(50), СправочникСсылка.Товары``, into the platform's XML."""

import re
from dataclasses import replace

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.paths import fold
from agent_profile.onec.editing.dump import Dump
from agent_profile.onec.schema import kinds, types
from agent_profile.onec.schema.type_spellings import PREFIXED_TYPES, UNPREFIXED_TYPES
from agent_profile.onec.schema.types import MAX_DIGITS, MAX_STRING_LENGTH, DateParts, TypeDescription, TypeName
from agent_profile.onec.syntax.xml.nodes import NAMESPACES, Node, node

_ENTRY = re.compile(r"\s*([\w.]+)\s*(?:\(([^()]*)\)|([0-9][0-9.]*))?\s*(?:[,;|+]|(?:или|or)\b|\Z)", re.IGNORECASE)
_DATE_PARTS: dict[str, DateParts] = {
    **dict.fromkeys(("дата", "date"), "Date"),
    **dict.fromkeys(("время", "time"), "Time"),
    **dict.fromkeys(("датавремя", "датаивремя", "datetime"), "DateTime"),
}
_FIXED = ("фиксированная", "fixed")
_VARIABLE = ("переменная", "variable", "неограниченная", "unlimited")
_NON_NEGATIVE = ("неотрицательный", "неотрицательное", "nonnegative")

_ALWAYS_DECLARED = ("xs", "v8", "v8ui", "cfg", "ent")


def parse_type(words: str, category: str = "Ref") -> TypeDescription:
    """Names are not looked up. ``category`` is what a bare ``Справочник.Товары`` stands for."""
    description, position = TypeDescription(), 0
    if fold(words.strip()) in ("", "произвольный", "arbitrary"):
        return description
    while position < len(words):
        entry = _ENTRY.match(words, position)
        if entry is None:
            raise UserError(phrase("editing.bad_type", type=words))
        description = description.joined(_single(entry[1], entry[2] or entry[3] or "", category))
        position = entry.end() if words[entry.end() :].strip() else len(words)
    return description


def resolve_type(dump: Dump, description: TypeDescription) -> TypeDescription:
    """Checks that the objects exist, takes their own spelling, and in an extension adopts them."""
    entries = []
    for entry in description.entries:
        unverifiable = dump.is_external and dump.base is None
        if entry.target and not (unverifiable and dump.find(entry.target) is None):
            entries.append(TypeName(entry.stem, dump.use(kinds.to_russian(entry.target)).name))
        else:
            entries.append(entry)
    return types.with_entries(description, list(dict.fromkeys(entries)))


def type_node(
    dump: Dump, description: TypeDescription | str, tag: str = "Type", *, depth: int = 4, in_form: bool = False
) -> Node:
    """``depth`` counts elements from the file's root down to this one; the default is a form attribute's."""
    resolved = resolve_type(dump, parse_type(description) if isinstance(description, str) else description)
    entries = [_entry_node(dump, entry, depth + 1, in_form) for entry in resolved.entries]
    return node(tag, *sorted(entries, key=lambda entry: entry.tag), *qualifier_nodes(resolved))


def qualifier_nodes(description: TypeDescription) -> list[Node]:
    sign = "Nonnegative" if description.non_negative else "Any"
    qualifiers: dict[str, dict[str, object]] = {
        "Number": {"Digits": description.digits, "FractionDigits": description.fraction_digits, "AllowedSign": sign},
        "String": {"Length": description.length, "AllowedLength": "Fixed" if description.fixed_length else "Variable"},
        "Date": {"DateFractions": description.date_parts},
        "BinaryData": {"Length": 0, "AllowedLength": "Variable"},
    }
    present = {entry.stem for entry in description.entries}
    return [
        node(f"v8:{stem}Qualifiers", *(node(f"v8:{name}", str(value)) for name, value in values.items()))
        for stem, values in qualifiers.items()
        if stem in present
    ]


def _entry_node(dump: Dump, entry: TypeName, depth: int, in_form: bool) -> Node:
    if entry.stem == "AnyRef":
        newer = (dump.compatibility or (9,)) >= (8, 3, 23) and dump.version >= (2, 16)
        return node("v8:TypeSet", "cfg:AnyIBRef" if newer else "cfg:AnyRef")
    if entry.kind:
        # All managers of a kind, and any report in a common form, are one type and not a set.
        is_set = entry.is_set and entry.category != "Manager" and entry.stem != "ReportObject"
        return node("v8:TypeSet" if is_set else "v8:Type", f"cfg:{entry.english}")
    if entry.stem in UNPREFIXED_TYPES:
        name, namespace = UNPREFIXED_TYPES[entry.stem]
        return node("v8:Type", f"d{depth}p1:{name}", attributes={f"xmlns:d{depth}p1": namespace})
    if entry.stem not in PREFIXED_TYPES:
        raise UserError(phrase("editing.type_not_allowed", type=entry.russian))
    prefix = PREFIXED_TYPES[entry.stem].partition(":")[0]
    declared = prefix in _ALWAYS_DECLARED or (in_form and prefix.startswith("dcs"))
    return node(
        "v8:Type", PREFIXED_TYPES[entry.stem], attributes={} if declared else {f"xmlns:{prefix}": NAMESPACES[prefix]}
    )


def _single(name: str, qualifiers: str, category: str) -> TypeDescription:
    said = f"{name}({qualifiers})" if qualifiers else name
    words = [fold(word.replace(" ", "")) for word in re.split("[,.;]", qualifiers) if word.strip()]
    numbers = [int(word) for word in words if re.fullmatch("[0-9]{1,9}", word)]
    flags = [word for word in words if not re.fullmatch("[0-9]{1,9}", word)]
    if fold(name) in _DATE_PARTS and len(words) < 2 and (parts := _DATE_PARTS.get(words[0] if words else fold(name))):
        return replace(types.single("Date"), date_parts=parts)
    entry = _type_name(name, category)
    if entry.stem == "String" and len(numbers) < 2 and set(flags) <= {*_FIXED, *_VARIABLE}:
        length = numbers[0] if numbers else 0
        if length > MAX_STRING_LENGTH:
            raise UserError(phrase("editing.string_too_long", type=said, limit=MAX_STRING_LENGTH))
        return TypeDescription((entry,), length, bool(length and set(flags) & set(_FIXED)))
    if entry.stem == "Number" and len(numbers) < 3 and set(flags) <= set(_NON_NEGATIVE):
        digits, fraction = [*(numbers or [10]), 0][:2]
        if not fraction <= digits <= MAX_DIGITS:
            raise UserError(phrase("editing.bad_number", type=said, limit=MAX_DIGITS))
        return TypeDescription((entry,), digits=digits, fraction_digits=fraction, non_negative=bool(flags))
    if words:
        raise UserError(phrase("editing.bad_type", type=said))
    return TypeDescription((entry,))


def _type_name(name: str, category: str) -> TypeName:
    stem, _, target = name.partition(".")
    entry = types.type_name(name)
    if entry is None and (kind := kinds.find(stem)) and target:
        stand_ins = {"Object": ("Object", "RecordSet", "ValueManager")}.get(category, (category,))
        entry = next((TypeName(kind.english + one, target) for one in stand_ins if one in kind.categories), None)
    needs_name = entry is not None and entry.stem in ("DefinedType", "Characteristic")
    if entry is None or "." in target or (target and entry.kind is None) or (needs_name and not target):
        raise UserError(phrase("editing.bad_type", type=name))
    return entry
