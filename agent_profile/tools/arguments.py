"""A capability's parameters as a compact JSON schema, and a model's arguments checked against them."""

import json
from dataclasses import fields as dataclass_fields
from dataclasses import is_dataclass
from functools import cache
from typing import Any, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from agent_profile.core.catalogue import english, phrase
from agent_profile.core.errors import UserError
from agent_profile.core.messages import Json
from agent_profile.host.typed_json import single_backslash
from agent_profile.tools.capability import Capability, Function

# Names that models bring from other agents' tools.
_SYNONYMS = {
    **dict.fromkeys(("filepath", "file", "filename"), "path"),
    **dict.fromkeys(("oldstring", "oldstr"), "oldtext"),
    **dict.fromkeys(("newstring", "newstr"), "newtext"),
    **dict.fromkeys(("contents", "filetext"), "content"),
    "cmd": "command",
}
_REMARKS = ("description", "explanation")
_NOISE = ("title", "additionalProperties")


def schema_of(capability: Capability) -> Json:
    return (
        capability.schema if capability.schema is not None else _schema(capability.function, bool(capability.consent))
    )


def validate(capability: Capability, arguments: Json) -> dict[str, Any]:
    if capability.schema is not None:
        return dict(arguments)
    model = _model(capability.function, bool(capability.consent))
    fields = {_folded(str(field.alias)): field for field in model.model_fields.values()}
    repaired = {}
    for name, value in arguments.items():
        field = fields.get(_folded(name)) or fields.get(_SYNONYMS.get(_folded(name), ""))
        idle = not field and (value is False or _folded(name) in _REMARKS)  # Such as replace_all: false.
        if value is not None and not idle:
            repaired[field.alias if field else name] = _unwrapped(value, field.annotation) if field else value
    try:
        parsed = model.model_validate(repaired)
    except ValidationError as error:
        problems = "; ".join(f"{'.'.join(map(str, item['loc']))}: {item['msg']}" for item in error.errors()[:8])
        expected = json.dumps(schema_of(capability), ensure_ascii=False, separators=(",", ":"))
        raise UserError(phrase("tools.bad_arguments", problems=problems, schema=expected)) from error
    return {str(field.alias): getattr(parsed, name) for name, field in model.model_fields.items()}


@cache
def _model(function: Function, dry_run: bool) -> type[BaseModel]:
    # Fields go by alias, so that a parameter may be called "copy" or "schema".
    fields: dict[str, Any] = {
        f"field_{item.name}": (
            item.type,
            Field(... if item.required else item.default, alias=item.name, description=english(item.help) or None),
        )
        for item in Capability(function).parameters
    }
    if dry_run:
        fields["field_dry_run"] = (bool, Field(False, alias="dry_run", description="Only show what would be done"))
    return create_model("Arguments", __config__=ConfigDict(extra="forbid", coerce_numbers_to_str=True), **fields)


@cache
def _schema(function: Function, dry_run: bool) -> Json:
    schema: Json = _trimmed(_model(function, dry_run).model_json_schema())
    return schema


def _trimmed(node: Any) -> Any:
    """Without what costs tokens and tells a model nothing: titles, empty defaults, "or null"."""
    if isinstance(node, list):
        return [_trimmed(item) for item in node]
    if not isinstance(node, dict):
        return node
    result: dict[str, Any] = {}
    for key, value in node.items():
        if key in ("properties", "$defs"):
            result[key] = {name: _trimmed(item) for name, item in value.items()}
        elif key == "anyOf" and len(real := [item for item in value if item != {"type": "null"}]) == 1:
            result |= _trimmed(real[0])
        elif not ((key in _NOISE and not isinstance(value, dict)) or (key == "default" and not value)):
            result[key] = _trimmed(value)
    return result


def _folded(name: str) -> str:
    return name.replace("_", "").replace("-", "").lower()


def _unwrapped(value: Any, annotation: Any) -> Any:
    """Models often send a list or an object as a JSON string, or one item in place of a list."""
    options = get_args(annotation) if type(None) in get_args(annotation) else (annotation,)
    if str in options:
        return value
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        if single_backslash(value, prose=True) is not None:
            raise UserError(phrase("host.backslash_in_value", text=value[:200]))
        try:
            value = json.loads(value)
        except ValueError:
            return value
    wants_list = any(getattr(option, "__origin__", None) is list for option in options)
    value = [value] if wants_list and not isinstance(value, list) else value
    record = next((kind for option in options for kind in get_args(option) if is_dataclass(kind)), None)
    return [_respelled(item, record) for item in value] if wants_list and record else value


def _respelled(item: Any, record: Any) -> Any:
    """An item of a list, with its fields named as they are declared."""
    if not isinstance(item, dict):
        return item
    names = {_folded(field.name): field.name for field in dataclass_fields(record)}
    return {names.get(_SYNONYMS.get(_folded(key), _folded(key)), key): value for key, value in item.items()}
