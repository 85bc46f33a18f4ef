"""Finds which source and field a dotted path means."""

from dataclasses import dataclass, field

from agent_profile.core.catalogue import Phrase, phrase
from agent_profile.core.similar_names import closest
from agent_profile.host.paths import fold
from agent_profile.onec.metadata.standard import Field
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.types import TypeDescription
from agent_profile.onec.semantic.query.naming import CONSTANTS, Naming, WrongNameError, is_placeholder
from agent_profile.onec.semantic.query.schema import KIND_BY_WORD
from agent_profile.onec.semantic.query.tables import ANY, STRING, Table
from agent_profile.onec.semantic.query.virtual import PERIODICITY, Derived
from agent_profile.onec.syntax.query import problems
from agent_profile.onec.syntax.query.problems import offering, problem
from agent_profile.onec.syntax.query.tree import Path, Source

_LISTED_FIELDS = 12
_SHORT_ALIAS = 4


@dataclass(slots=True, eq=False)
class Binding:
    """A source of a query under its names: the alias, or else the table's own name."""

    label: str
    prefixes: list[list[str]]
    table: Table
    source: Source | None = None
    derived: Derived | None = None


@dataclass(slots=True, eq=False)
class Frame:
    """What an expression can see."""

    bindings: list[Binding]
    outer: "Frame | None" = None
    results: Table | None = None
    """The query's own columns, which ordering and totals may name."""
    condition: str = ""
    """The parameter of a virtual table that this frame belongs to."""
    aliases: dict[str, Binding] = field(init=False)

    def __post_init__(self) -> None:
        self.aliases = {prefix[0]: one for one in self.bindings for prefix in one.prefixes if len(prefix) == 1}


@dataclass(slots=True, eq=False)
class Reference:
    """``binding`` is None when the source is not known. ``keys`` are the folded field names, in Russian."""

    path: Path
    binding: Binding | None = None
    keys: tuple[str, ...] = ()
    type: TypeDescription = ANY
    section: Table | None = None
    is_unlimited: bool = False
    """An attribute that is a string of unlimited length."""


class FieldFinder:
    """Raises ``WrongNameError`` when a path is surely wrong."""

    def __init__(self, naming: Naming) -> None:
        self._naming = naming

    def find(self, path: Path, start: Frame) -> Reference:
        keys = fold(path.text).split(".")
        if "#" in keys[-1] or is_placeholder(path):
            return Reference(path)
        frame: Frame | None = start
        while frame:
            if found := self._in_frame(path, keys, frame):
                return found
            frame = frame.outer
        return self._without_source(path, keys, start)

    def _in_frame(self, path: Path, keys: list[str], frame: Frame) -> Reference | None:
        aliased = frame.aliases.get(keys[0]) if len(keys) > 1 else None
        if frame.results and frame.results.has(keys[0]) and not (aliased and aliased.table.has(keys[1])):
            return Reference(path) if aliased else self._walk(path, keys, 0, Binding("", [], frame.results))
        owners = [one for one in frame.bindings if one.table.has(keys[0])]
        if aliased and (aliased.table.has(keys[1]) or aliased.table.open or not owners):
            reference = self._walk(path, keys, 1, aliased)
            if owners and frame.results is None:
                self._refuse_shadowed(path, keys, aliased, [one for one in owners if _competes(one, path, frame)])
            return reference
        required = [one for one in owners if _competes(one, path, frame)]
        # Shipped code dereferences a name that a real and a temporary table share.
        tolerated = len(keys) > 1 and any("." not in one.table.name for one in required)
        if len(required) > 1 and frame.results is None and not tolerated:
            choices = ", ".join(f"{one.label}.{path.text}" for one in owners)
            message = phrase("query.ambiguous_field", name=path.text, choices=choices)
            raise WrongNameError(problem(path.offset, problems.AMBIGUOUS_FIELD, message, path.text))
        if owners:
            return self._walk(path, keys, 0, owners[0])
        for one in frame.bindings:
            for prefix in one.prefixes:
                if len(prefix) < len(keys) and keys[: len(prefix)] == prefix:
                    return self._walk(path, keys, len(prefix), one)
        if len(keys) == 1 and frame.results and frame.results.open:
            return Reference(path)
        unknown = [one for one in frame.bindings if one.table.open]
        if len(frame.bindings) == len(unknown) == 1 and frame.outer is None:
            return Reference(path, unknown[0], tuple(keys))
        return Reference(path) if unknown else None

    def _refuse_shadowed(self, path: Path, keys: list[str], aliased: Binding, owners: list[Binding]) -> None:
        """``Товар.Ссылка`` reads two ways when one source is called Товар and another has such a field."""
        for other in owners:
            if other is aliased or aliased.table.open:
                continue
            field = other.table.fields.get(keys[0])
            schema = self._naming.schema
            tables = (schema.referenced(field.type) if schema else None) if field else [other.table.sections[keys[0]]]
            if any(table.has(keys[1]) for table in tables or ()):
                message = phrase("query.alias_shadows_field", name=path.text, alias=path.names[0], other=other.label)
                raise WrongNameError(problem(path.offset, problems.AMBIGUOUS_FIELD, message, path.text))

    def _without_source(self, path: Path, keys: list[str], frame: Frame) -> Reference:
        if not frame.bindings and len(keys) > 1:
            return self._implicit(path, keys)
        if frame.condition:
            usable = ", ".join(frame.bindings[0].table.names(path.text.isascii())[: _LISTED_FIELDS * 2])
            table = frame.bindings[0].table.name
            message = phrase(
                "query.condition_field", name=path.names[0], parameter=frame.condition, table=table, names=usable
            )
            raise WrongNameError(problem(path.offset, problems.VIRTUAL_CONDITION, message, path.text))
        if len(keys) > 2 and keys[0].rstrip("иыяе")[:10] in ("справочник", "перечислен"):
            mend = ("Справочник" if keys[0][0] == "с" else "Перечисление", *path.names[1:])
            message = phrase("query.value_needed", name=path.text, mend=".".join(mend))
            raise WrongNameError(problem(path.offset, problems.UNKNOWN_ALIAS, message, path.text))
        if len(keys) > 1:
            raise _unknown_alias(path, [one.label for one in frame.bindings])
        tables = [one.table for one in frame.bindings] + ([frame.results] if frame.results else [])
        raise _missing(path, 0, tables)

    def _implicit(self, path: Path, keys: list[str]) -> Reference:
        """A query without ``ИЗ`` names its tables in its fields."""
        length = 1 if keys[0] in CONSTANTS else 2 if keys[0] in KIND_BY_WORD else 0
        if length and len(keys) == length + 1 and (found := self._naming.table(Path(path.offset, path.names[:length]))):
            reference = self._walk(path, keys, length, Binding("", [], found.table))
            return Reference(path, type=reference.type, section=reference.section)
        return Reference(path)

    def _walk(self, path: Path, keys: list[str], first: int, binding: Binding) -> Reference:
        table = binding.table
        if not table.has(keys[first]):
            if table.open:
                return Reference(path, binding, tuple(keys[first:]))
            raise _missing(path, first, [table], _hint(binding, keys[first]))
        reference = self._step(path, keys, first, [table])
        reference.binding = binding
        return reference

    def member(self, path: Path, owner: TypeDescription) -> TypeDescription:
        tables = self._referenced(path, 0, owner)
        return ANY if tables is None else self._step(path, fold(path.text).split("."), 0, tables).type

    def _step(self, path: Path, keys: list[str], first: int, start: list[Table]) -> Reference:
        reference = Reference(path)
        tables: list[Table] | None = start
        for index in range(first, len(keys)):
            key = keys[index]
            if tables is None:
                return Reference(path, None, reference.keys + tuple(keys[index:]))
            fields = [table.fields[key] for table in tables if key in table.fields]
            sections = [table.sections[key] for table in tables if key in table.sections]
            if not fields and not sections:
                if any(table.open for table in tables):
                    return Reference(path, None, reference.keys + tuple(keys[index:]))
                raise _missing(path, index, tables)
            reference.keys += (fold(fields[0].name) if fields and fields[0].source is None else key,)
            reference.section = sections[0] if sections and not fields else None
            reference.type = united([one.type for one in fields]) if not sections else ANY
            if index + 1 == len(keys):
                reference.is_unlimited = len(fields) == 1 and _is_unlimited(fields[0])
            else:
                tables = (
                    (None if fields else sections) if sections else self._referenced(path, index + 1, reference.type)
                )
        return reference

    def _referenced(self, path: Path, index: int, of_type: TypeDescription) -> list[Table] | None:
        tables = self._naming.schema.referenced(of_type) if self._naming.schema else None
        if tables == []:
            if all(entry.stem in ("Null", "Undefined") for entry in of_type.entries) or of_type.entries[0].is_set:
                return None
            message = phrase("query.not_dereferenced", name=path.names[index], type=str(of_type))
            raise WrongNameError(problem(path.offset_of(index), problems.UNKNOWN_FIELD, message, path.text))
        return tables


def _is_unlimited(field: Field) -> bool:
    part = field.source
    return part is not None and field.type == STRING and part.kind is not kinds.DIMENSION and part.complete


def _competes(binding: Binding, path: Path, frame: Frame) -> bool:
    """A source makes no name ambiguous if it is joined inside ``{…}``, or after the condition that has the name."""
    source, first = binding.source, frame.bindings[0].source
    if source is None or first is None:
        return True
    return not source.optional and not first.table.offset < path.offset < source.table.offset


def united(types: list[TypeDescription]) -> TypeDescription:
    """Any type if one of them is not known."""
    if len(types) == 1:
        return types[0]
    if not all(one.entries for one in types):
        return ANY
    return TypeDescription(tuple(dict.fromkeys(entry for one in types for entry in one.entries)))


def _unknown_alias(path: Path, aliases: list[str]) -> WrongNameError:
    from rapidfuzz.distance import OSA

    name = path.names[0]
    # Numbered aliases are different sources, not slips of the hand.
    slips = (one for one in aliases if OSA.distance(fold(one), fold(name)) == 1 and not _are_numbered(one, name))
    if len(name) > _SHORT_ALIAS and (similar := next(slips, None)):
        message = phrase("query.misspelt_alias", name=name, similar=similar)
    else:
        message = phrase("query.unknown_alias", name=name, names=", ".join(aliases))
    return WrongNameError(problem(path.offset, problems.UNKNOWN_ALIAS, message, name))


def _are_numbered(*aliases: str) -> bool:
    return any(alias[-1:].isdigit() for alias in aliases)


def _hint(binding: Binding, key: str) -> Phrase | None:
    derived = binding.derived
    if derived and PERIODICITY in derived.parameters and derived.with_periodicity(None).has(key):
        return phrase("query.needs_periodicity", position=derived.parameters.index(PERIODICITY) + 1)
    return None


def _missing(path: Path, index: int, tables: list[Table], hint: Phrase | None = None) -> WrongNameError:
    name = path.names[index]
    known = list(dict.fromkeys(one for table in tables for one in table.names(name.isascii())))
    message = phrase("query.unknown_field", name=name, table=", ".join(table.name for table in tables[:3]) or "—")
    if hint:
        message = phrase("query.with_hint", message=message, hint=hint)
    else:
        extended = [one for one in known if fold(one).startswith(fold(name))][:5]
        similar = list(dict.fromkeys(extended + closest(name, known)))[:5]
        message = offering(message, similar or (known if len(known) <= _LISTED_FIELDS else []))
    subject = ".".join(path.names[: index + 1])
    return WrongNameError(problem(path.offset_of(index), problems.UNKNOWN_FIELD, message, subject))
