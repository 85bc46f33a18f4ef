"""What identifies a piece of metadata to the platform: its UUID and the types that it generates."""

import uuid
from collections.abc import Sequence

from agent_profile.onec.editing.xml_nodes import Node, node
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
_EXTERNAL_CLASSES = {
    kinds.EXTERNAL_DATA_PROCESSOR: "c3831ec8-d8d5-4f93-8a22-f9bfae07327f",
    kinds.EXTERNAL_REPORT: "e41aff26-25cf-4bb6-b6c1-3f478a75f374",
}

Steps = Sequence[tuple[Kind, str]]


def new_uuid() -> str:
    return str(uuid.uuid4())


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


def internal_info(steps: Steps, version: tuple[int, ...]) -> Node | None:
    """``InternalInfo`` with fresh ids; None for a kind whose own objects have none."""
    kind = steps[-1][0]
    children = [node("xr:ThisNode", new_uuid())] if kind is kinds.EXCHANGE_PLAN else []
    if kind in _EXTERNAL_CLASSES:
        children.append(contained_object(_EXTERNAL_CLASSES[kind]))
    for category, name in generated_types(steps, version).items():
        ids = node("xr:TypeId", new_uuid()), node("xr:ValueId", new_uuid())
        children.append(node("xr:GeneratedType", *ids, attributes={"name": name, "category": category}))
    return node("InternalInfo", *children) if children else None


def contained_object(class_id: str) -> Node:
    return node("xr:ContainedObject", node("xr:ClassId", class_id), node("xr:ObjectId", new_uuid()))
