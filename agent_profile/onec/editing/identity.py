"""What identifies a piece of metadata to the platform: its UUID and the types that it generates."""

import uuid

from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.generated_types import Steps, generated_types
from agent_profile.onec.syntax.xml.nodes import Node, node

_EXTERNAL_CLASSES = {
    kinds.EXTERNAL_DATA_PROCESSOR: "c3831ec8-d8d5-4f93-8a22-f9bfae07327f",
    kinds.EXTERNAL_REPORT: "e41aff26-25cf-4bb6-b6c1-3f478a75f374",
}


def new_uuid() -> str:
    return str(uuid.uuid4())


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
