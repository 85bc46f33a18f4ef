"""The fields that the query of a data set or of a dynamic list gives."""

from dataclasses import dataclass, replace

from agent_profile.onec.metadata.scope import Scope
from agent_profile.onec.semantic.composition.fields import AvailableField, AvailableFields
from agent_profile.onec.semantic.mapped_text import MappedText
from agent_profile.onec.semantic.query.model import QueryModel, read_query
from agent_profile.onec.semantic.query.recording import ColumnPlace, SelectedColumn
from agent_profile.onec.semantic.symbols import LocalNameSymbol, Occurrence
from agent_profile.onec.syntax.query.tree import Parameter
from agent_profile.onec.syntax.query.walking import walk


@dataclass(frozen=True, slots=True)
class DataSetQuery:
    """All offsets are those of the file. ``parameters`` are the names after each ``&``."""

    occurrences: list[Occurrence]
    columns: list[SelectedColumn]
    parameters: list[MappedText]
    fields: AvailableFields


def read_data_set_query(query: MappedText, scope: Scope) -> DataSetQuery:
    model = read_query(query.text, scope)
    columns = [moved for column in model.columns if (moved := _in_source(column, query))]
    parameters = [
        query.slice(node.start + 1, node.end) for node in walk(model.resolution.batch) if type(node) is Parameter
    ]
    return DataSetQuery(query.in_source(model.occurrences), columns, parameters, _fields(model, query, scope))


def _in_source(column: SelectedColumn, query: MappedText) -> SelectedColumn | None:
    first, last = query.span(column.start, column.start + 1), query.span(column.end - 1, column.end)
    symbol = query.symbol(column.symbol)
    if not (first and last and isinstance(symbol, LocalNameSymbol)):
        return None
    alias_at = None if column.alias_at is None else last[1]
    return replace(column, start=first[0], end=last[1], alias_at=alias_at, symbol=symbol)


def _fields(model: QueryModel, query: MappedText, scope: Scope) -> AvailableFields:
    """The result's columns; then what ``{…}`` adds; then what composition offers for filters by itself."""
    fields = AvailableFields(scope)
    for place in (ColumnPlace.RESULT, ColumnPlace.COMPOSITION, ColumnPlace.TEMPORARY_TABLE):
        fields.add_missing(_columns([column for column in model.columns if column.place is place], scope))
    conditions = AvailableFields(scope)
    for resolved in model.resolution.selects:
        for binding in resolved.bindings:
            for table in binding.derived.conditions.values() if binding.derived else ():
                conditions.add_table(table)
    fields.add_missing(conditions)
    for found in fields.by_path.values():
        found[:] = [replace(field, symbol=query.symbol(field.symbol)) for field in found]
    return fields


def _columns(columns: list[SelectedColumn], scope: Scope) -> AvailableFields:
    fields, holder = AvailableFields(scope), None
    for column in columns:
        prefix = ""
        if holder and column.end <= holder.end:
            prefix = f"{holder.name}."  # A column of a nested table.
        else:
            holder = column
        if column.name == "*":
            for table in column.tables:
                fields.add_table(table, prefix)
        elif column.name:
            section = next(iter(column.tables), None)
            fields.add(prefix + column.name, [AvailableField(column.symbol, column.type, section=section)])
    return fields
