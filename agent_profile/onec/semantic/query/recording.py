"""Notes what each name means while a batch is resolved. A plain check runs without it."""

from dataclasses import dataclass
from enum import Enum
from functools import cache
from typing import TypeAlias

from agent_profile.host.paths import fold
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.metadata.standard import Field
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.types import TypeDescription
from agent_profile.onec.semantic.query.frames import Binding
from agent_profile.onec.semantic.query.naming import CONSTANTS, Naming
from agent_profile.onec.semantic.query.schema import KIND_BY_WORD
from agent_profile.onec.semantic.query.tables import ANY, ColumnField, ConstantField, DerivedField, Table
from agent_profile.onec.semantic.symbols import (
    Certainty,
    LocalNameSymbol,
    MetadataSymbol,
    Occurrence,
    PlatformSymbol,
    Role,
    Symbol,
)
from agent_profile.onec.syntax.query.tree import (
    EmptyTable,
    Member,
    NestedTable,
    Node,
    Path,
    SelectedField,
    WithChildren,
    unbracketed,
)
from agent_profile.onec.syntax.query.walking import walk

_Meaning: TypeAlias = tuple[Symbol, str]
"""A symbol, and its own name if the written name has more than that."""

_BASE_TABLE = ("база", "base")


class ColumnPlace(Enum):
    RESULT = "result"  # Of a statement's result, or of a table nested in it: code and settings read it by name.
    TEMPORARY_TABLE = "temporary table"  # Other texts may read it through a manager.
    SUBQUERY = "subquery"
    UNION_PART = "union part"  # After ОБЪЕДИНИТЬ, where the name means nothing.
    COMPOSITION = "composition"  # Inside ``{…}``: the settings of a schema read it by name.


@dataclass(frozen=True, slots=True)
class SelectedColumn:
    """A field after ``ВЫБРАТЬ``, with its expression at ``text[start:end]``.

    An ``implicit`` name is made of the field's path, and so changes with it; ``" КАК " + name`` inserted at
    ``alias_at`` keeps it. ``name`` is empty where the platform's choice is not known. A ``*`` has the name ``*`` and
    no ``alias_at``. The names that read the column have its ``symbol``.
    """

    start: int
    end: int
    name: str
    implicit: bool
    alias_at: int | None
    symbol: LocalNameSymbol
    place: ColumnPlace
    type: TypeDescription
    tables: tuple[Table, ...] = ()
    """The tables whose fields a ``*`` selects, or the tabular section that the column holds."""


class NameRecorder:
    def __init__(self, naming: Naming) -> None:
        self._naming = naming
        self._names: dict[Path, dict[int, list[Occurrence]]] = {}
        self._spans = cache(Path.spans)
        self.columns: list[SelectedColumn] = []

    def _note(self, path: Path, index: int, meanings: list[_Meaning], role: Role = Role.READ) -> None:
        """No meanings is a word of the language, which is no occurrence."""
        start, end = self._spans(path)[index]
        distinct = dict(meanings)
        certainty = Certainty.CERTAIN if len(distinct) == 1 else Certainty.POSSIBLE
        self._names.setdefault(path, {})[index] = [
            Occurrence(*narrowed(path.names[index], own, start, end), symbol, role, certainty)
            for symbol, own in distinct.items()
        ]

    def word(self, path: Path) -> None:
        for index in range(len(path.names)):
            self._note(path, index, [])

    def local(self, path: Path, declared: Path, role: Role = Role.READ) -> None:
        """An alias or a temporary table."""
        symbol = LocalNameSymbol(declared.start, declared.text)
        self.word(path)
        self._names[path][0] = [Occurrence(path.start, path.end, symbol, role)]

    def source(self, path: Path, length: int, binding: Binding) -> None:
        """The first ``length`` names of the path repeat the alias of the source, or the end of its table's name."""
        declared = binding.named_by
        if declared is None:
            return
        skipped = len(declared.names) - length
        for index in range(length):
            known = self._names.get(declared, {}).get(skipped + index)
            if known is not None:
                self._note(path, index, [(found.symbol, _own_name(found.symbol)) for found in known if found.symbol])

    def field(self, path: Path, index: int, key: str, tables: list[Table]) -> None:
        meanings = []
        for table in tables:
            if key in table.fields:
                meanings.append(field_meaning(table.fields[key], table))
            elif key in table.sections:
                meanings.append((section_symbol(table, table.sections[key]), ""))
        self._note(path, index, meanings)

    def metadata(self, path: Path, is_value: bool = False) -> None:
        """A table, a type, or what ``ЗНАЧЕНИЕ`` names: as many names as are right."""
        first, schema = fold(path.names[0]), self._naming.schema
        kind = KIND_BY_WORD.get(first)
        if kind is None:
            if not path.names[0].startswith(("#", "&")) and (len(path.names) == 1 or self._naming.is_system(path)):
                self.word(path)
            return
        self._note(path, 0, [])
        owner = schema.scope.get(kind, path.names[1]) if schema and len(path.names) > 1 else None
        if owner is None:
            return
        self._note(path, 1, [(MetadataSymbol(owner.full_name), "")])
        if len(path.names) > 2:
            meaning = _value_meaning(owner, path.names[2]) if is_value else self._table_meaning(owner, path.names[2])
            if meaning:
                self._note(path, 2, [meaning])

    def implied_table(self, path: Path, length: int) -> None:
        """The table that a field's path begins with, in a query without ``ИЗ``."""
        if length == 1:
            self._note(path, 0, [])
        else:
            self.metadata(path)

    def _table_meaning(self, owner: MetaObject, name: str) -> _Meaning | None:
        schema = self._naming.schema
        main = schema.table(owner.kind, owner.name) if schema else None
        if schema is None or main is None:
            return None
        if section := main.sections.get(fold(name)):
            return section_symbol(main, section), ""
        if recalculation := owner.child(name, kinds.RECALCULATION):
            return MetadataSymbol(recalculation.full_name), ""
        derived = self._naming.derived(owner, main).get(name)
        if derived is None:
            return None
        for word in _BASE_TABLE:
            if fold(name).startswith(word) and (base := schema.scope.get(owner.kind, name[len(word) :])):
                return MetadataSymbol(base.full_name), base.name
        return PlatformSymbol(owner.kind.russian, derived.table.name.rpartition(".")[2]), ""

    def column(
        self, selected: SelectedField, column: Field, place: ColumnPlace, section: Table | None
    ) -> LocalNameSymbol:
        expression, alias = selected.expression, selected.alias
        inner = unbracketed(expression.operand if isinstance(expression, WithChildren) else expression)
        name = column.name
        if alias:
            self.local(alias.name, alias.name, Role.DECLARATION)
            name = alias.name.text
        elif isinstance(inner, NestedTable) and isinstance(inner.owner, Path):
            name = inner.owner.names[-1]
        symbol = LocalNameSymbol(alias.name.start if alias else expression.start, name)
        implicit = alias is None and isinstance(inner, Path | Member | NestedTable)
        alias_at = None if alias else expression.end
        start, end, tables = expression.start, expression.end, (section,) if section else ()
        self.columns.append(SelectedColumn(start, end, name, implicit, alias_at, symbol, place, column.type, tables))
        return symbol

    def star(self, selected: SelectedField, tables: list[Table], place: ColumnPlace) -> None:
        start, end = selected.expression.start, selected.expression.end
        symbol = LocalNameSymbol(start, "*")
        self.columns.append(SelectedColumn(start, end, "*", True, None, symbol, place, ANY, tuple(tables)))

    def empty_table(self, table: EmptyTable) -> None:
        for column in table.columns:
            for name in filter(None, (column.name, column.alias.name if column.alias else None)):
                self.local(name, name, Role.DECLARATION)

    def occurrences(self, root: Node, text: str) -> list[Occurrence]:
        """In the order of the text. A name that was not noted may mean anything."""
        found = []
        for path in walk(root):
            if not isinstance(path, Path):
                continue
            if 0 not in self._names.get(path, ()) and len(path.names) > 1:
                self._unattached(path)
            found += self.in_path(path, text)
        return sorted(found, key=lambda occurrence: occurrence.start)

    def in_path(self, path: Path, text: str) -> list[Occurrence]:
        found, noted = [], self._names.get(path, {})
        for index, (start, end) in enumerate(path.spans()):
            if index in noted and not _is_glued(text, start, end):
                found += noted[index]
            elif not path.names[index].startswith(("#", "&")):
                found.append(Occurrence(start, end, None, certainty=Certainty.POSSIBLE))
        return found

    def _unattached(self, path: Path) -> None:
        """A path that no source explains may still begin with a table's full name, as in a piece of a query."""
        kind, schema = KIND_BY_WORD.get(fold(path.names[0])), self._naming.schema
        if schema is None or path in self._names:
            return
        if fold(path.names[0]) in CONSTANTS and schema.scope.has(kinds.CONSTANT, path.names[1]):
            self._note(path, 0, [])
            self.field(path, 1, fold(path.names[1]), [schema.constants()])
        table = schema.table(kind, path.names[1]) if kind else None
        if table is None:
            return
        self.metadata(path, is_value=True)
        tables = [table]
        for index, key in enumerate(map(fold, path.names[2:]), 2):
            if not any(table.has(key) for table in tables):
                if index == 2 and 2 not in self._names[path]:
                    self.metadata(path)
                return
            self.field(path, index, key, tables)
            tables = [table.sections[key] for table in tables if key in table.sections] + [
                referenced
                for table in tables
                if key in table.fields
                for referenced in schema.referenced(table.fields[key].type) or ()
            ]
            tables = list(dict.fromkeys(tables))


def field_meaning(field: Field, table: Table) -> _Meaning:
    if isinstance(field, ColumnField):
        return field.symbol, ""
    if isinstance(field, DerivedField):
        return MetadataSymbol(field.origin.full_name), field.origin.name
    if isinstance(field, ConstantField):
        return MetadataSymbol(f"{kinds.CONSTANT.english}.{field.name}"), ""
    if field.source:
        return MetadataSymbol(field.source.full_name), ""
    if table.owner:
        return MetadataSymbol(f"{table.owner.full_name}.StandardAttribute.{field.english}"), ""
    return PlatformSymbol("", field.name), ""


def section_symbol(table: Table, section: Table) -> Symbol:
    if section.owner:
        return MetadataSymbol(section.owner.full_name)
    return PlatformSymbol(table.name.partition(".")[0], section.name.rpartition(".")[2])


def _value_meaning(owner: MetaObject, name: str) -> _Meaning | None:
    key = fold(name)
    if key in ("пустаяссылка", "emptyref"):
        return PlatformSymbol(owner.kind.russian, "ПустаяСсылка"), ""
    if value := owner.child(name, kinds.ENUM_VALUE):
        return MetadataSymbol(value.full_name), ""
    item = next((item for item in owner.predefined if fold(item.name) == key), None)
    return (MetadataSymbol(f"{owner.full_name}.Predefined.{item.name}"), "") if item else None


def _own_name(symbol: Symbol) -> str:
    return symbol.full_name.rpartition(".")[2] if isinstance(symbol, MetadataSymbol) else ""


def narrowed(written: str, own: str, start: int, end: int) -> tuple[int, int]:
    """The place of ``Количество`` in ``КоличествоОстаток``, or of ``Начисления`` in ``БазаНачисления``."""
    key = fold(own)
    if own and key != fold(written):
        for length in range(len(key), len(written)):  # Decomposed letters make the written name longer.
            if fold(written[:length]) == key:
                return start, start + length
            if fold(written[-length:]) == key:
                return end - length, end
    return start, end


def _is_glued(text: str, start: int, end: int) -> bool:
    """Whether a mark to fill in touches the name, as in ``Субконто%1``: the real name is then another."""
    if text[end : end + 1] in ("%", "[", "#", "&") and text[end + 1 : end + 2].isalnum():
        return True
    before = text[max(start - 2, 0) : start]
    return before[-1:] == "]" or (before[:1] == "%" and before[1:].isdigit())
