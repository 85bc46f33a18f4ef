"""The types that the platform generates for an object or a tabular section."""

from collections.abc import Sequence
from functools import cache

from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.kinds import Kind

_CALCULATION_TABLES = [
    f"{table}CalculationTypes{row}" for table in ("Displacing", "Base", "Leading") for row in ("", "Row")
]
# Where the platform's list is longer than the kind's categories, or in another order.
_CATEGORIES = {
    kinds.DEFINED_TYPE: ["DefinedType"],
    kinds.CHART_OF_CHARACTERISTIC_TYPES: ["Object", "Ref", "Selection", "List", "Characteristic", "Manager"],
    kinds.CHART_OF_ACCOUNTS: [*kinds.CHART_OF_ACCOUNTS.categories, "ExtDimensionTypes", "ExtDimensionTypesRow"],
    kinds.CHART_OF_CALCULATION_TYPES: [*kinds.CHART_OF_CALCULATION_TYPES.categories, *_CALCULATION_TABLES],
    kinds.ACCOUNTING_REGISTER: ["Record", "ExtDimensions", "RecordSet", "RecordKey", "Selection", "List", "Manager"],
    kinds.CALCULATION_REGISTER: [*kinds.CALCULATION_REGISTER.categories, "Recalcs"],
    kinds.EXTERNAL_DATA_SOURCE: ["Manager", "TablesManager", "CubesManager"],
    kinds.TABULAR_SECTION: ["TabularSection", "TabularSectionRow"],
    kinds.CHANNEL: ["Manager"],
}
_STEMS = {"Recalcs": "RecalculationsManager"} | {
    category: category for category in ("DefinedType", "Characteristic", *_CALCULATION_TABLES)
}

Steps = Sequence[tuple[Kind, str]]


def generated_types(steps: Steps, version: tuple[int, ...]) -> dict[str, str]:
    """Category to type name for the last of ``steps``, which lead from a top-level object down to it."""
    kind = steps[-1][0]
    stem = steps[0][0].english if kind is kinds.TABULAR_SECTION else kind.english
    if kind is kinds.TABULAR_SECTION:
        stem = stem.removeprefix("External")
    suffix = ".".join(name for _, name in steps)
    categories = _CATEGORIES.get(kind, kind.categories)
    if version < (2, 9):
        categories = [category for category in categories if category != "ValueKey"]
    return {category: f"{_STEMS.get(category, stem + category)}.{suffix}" for category in categories}


def kinds_of_type(stem: str) -> tuple[Kind, ...]:
    """The kinds of the names that follow a generated type's stem: two after ``CatalogTabularSectionRow``."""
    return _kinds_by_stem().get(stem, ())


@cache
def _kinds_by_stem() -> dict[str, tuple[Kind, ...]]:
    source = kinds.EXTERNAL_DATA_SOURCE
    inner = {
        "ExternalDataSourceTable": (source, kinds.TABLE),
        "ExternalDataSourceCube": (source, kinds.CUBE),
        "ExternalDataSourceCubeDimensionTable": (source, kinds.CUBE, kinds.DIMENSION_TABLE),
        "Recalculation": (kinds.CALCULATION_REGISTER, kinds.RECALCULATION),
        "IntegrationServiceChannel": (kinds.INTEGRATION_SERVICE, kinds.CHANNEL),
    }
    categories = (*kinds.CATALOG.categories, *kinds.INFORMATION_REGISTER.categories, "DimensionTablesManager")
    found = {stem + category: named for stem, named in inner.items() for category in categories}
    for kind in kinds.TOP_KINDS:
        for category in _CATEGORIES.get(kind, kind.categories):
            found[_STEMS.get(category, kind.english + category)] = (kind,)
        for category in _CATEGORIES[kinds.TABULAR_SECTION]:
            found[kind.english + category] = (kind, kinds.TABULAR_SECTION)
    return found
