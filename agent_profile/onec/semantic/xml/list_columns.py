"""The fields that a dynamic list gets from a query of its own."""

import re
from collections.abc import Mapping
from functools import lru_cache

from agent_profile.onec.metadata.scope import Scope
from agent_profile.onec.schema.types import TypeDescription, type_name
from agent_profile.onec.semantic.query.analysis import analyser_for

_EXTENSIBLE = re.compile(r"{\s*(?:ВЫБРАТЬ|SELECT)\b", re.IGNORECASE)


@lru_cache(maxsize=16)
def list_columns(scope: Scope | None, query: str) -> Mapping[str, TypeDescription]:
    """Empty if they cannot all be told, as when ``{ВЫБРАТЬ …}`` offers more. ``scope`` is a snapshot's."""
    columns = None if _EXTENSIBLE.search(query) else analyser_for(scope).analyse(query).columns
    return {column.name: _described(column.types) for column in columns or ()}


def _described(names: tuple[str, ...]) -> TypeDescription:
    entries = [type_name(name) for name in names]
    return TypeDescription(tuple(filter(None, entries)) if all(entries) else ())
