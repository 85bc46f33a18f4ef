"""The file that says which records and fields of a test base may be read."""

import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError, field_validator, model_validator

from agent_profile.core.catalogue import phrase, t
from agent_profile.core.errors import UserError
from agent_profile.host.formats import require_version
from agent_profile.host.typed_json import read_typed
from agent_profile.onec.schema import kinds

ID = "{id}"
VALUE_PATTERNS = {
    "string": r"\w[\w .-]{0,99}",
    "number": r"-?[0-9]{1,20}",
    "guid": r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
}

_Name = Annotated[str, StringConstraints(pattern=r"^\w+$")]


class Entry(BaseModel):
    """An OData ``entity`` or an HTTP service's ``route``, narrowed by ``ids``, a fixed ``filter`` or both."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    description: str = ""
    entity: Annotated[str, StringConstraints(pattern=r"^[\w.]*$")] = ""
    route: str = ""
    fields: list[_Name] = Field(min_length=1)
    key: Annotated[str, StringConstraints(pattern=r"^\w*$")] = ""
    key_type: Literal["string", "number", "guid"] | None = None
    ids: list[str] = Field(default_factory=list)
    filter: str = ""
    limit: int = Field(20, ge=1, le=1000)

    @field_validator("entity", "route", "fields", "key", "ids", "filter", mode="before")
    @classmethod
    def _as_the_base_spells(cls, typed: object) -> object:
        """Text pasted on a Mac may have «й» as two characters."""
        if isinstance(typed, list):
            return [cls._as_the_base_spells(one) for one in typed]
        return unicodedata.normalize("NFC", typed).strip() if isinstance(typed, str) else typed

    @model_validator(mode="after")
    def _is_narrow(self) -> Self:
        if bool(self.entity) == bool(self.route):
            raise ValueError(t("live.entry_source"))
        if self.entity and not ((self.ids and self.key) or (self.filter.strip() and not self.ids)):
            raise ValueError(t("live.entry_unbounded"))
        if self.route and (self.filter or (ID in self.route) != bool(self.ids) or not self._is_plain_route()):
            raise ValueError(t("live.entry_route"))
        if self.value_type != "string" and not all(re.fullmatch(self.pattern, one) for one in self.ids):
            raise ValueError(t("live.entry_ids", kind=self.value_type))
        return self

    def _is_plain_route(self) -> bool:
        path = self.route.partition("?")[0]
        return bool(re.fullmatch(r"(?:/?(?:\w[\w.-]*+|\{id\}))++/?", path)) and "#" not in self.route

    @property
    def value_type(self) -> str:
        return self.key_type or ("guid" if self.key.endswith("_Key") else "string")

    @property
    def pattern(self) -> str:
        return VALUE_PATTERNS[self.value_type]

    @property
    def entity_set(self) -> str:
        """``Справочник.Товары`` as OData spells it: ``Catalog_Товары``."""
        first, *rest = self.entity.split(".")
        kind = kinds.find(first) if rest else None
        return "_".join([kind.english if kind else first, *rest])

    @property
    def schema_of_arguments(self) -> dict[str, Any]:
        value = {"enum": self.ids} if self.ids else {"description": f"The record's {self.key}; omit it for a list"}
        properties = {"id": {"type": "string", **value}} if self.ids or (self.entity and self.key) else {}
        required = {"required": ["id"]} if self.ids else {}
        return {"type": "object", "properties": properties, **required, "additionalProperties": False}


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")

    version: Literal[1]
    entries: dict[Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_]{1,50}$")], Entry]


def read_allow_list(path: Path) -> dict[str, Entry]:
    """No file allows nothing; one mistake anywhere in it is an error, and allows nothing either."""
    document = read_typed(path)
    require_version(path, document.get("version"), 1)
    try:
        return _File.model_validate(document).entries if document else {}
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, found['loc']))}: {_explained(found)}" for found in error.errors()[:5])
        raise UserError(phrase("live.bad_allow_list", path=path, problems="; ".join(problems))) from error


def _explained(problem: Mapping[str, Any]) -> str:
    if problem["type"] == "string_pattern_mismatch":
        return t(
            "live.entry_bad_name" if problem["loc"][-1] == "[key]" else "live.entry_bad_word", value=problem["input"]
        )
    if problem["type"] in ("extra_forbidden", "missing"):
        return t(f"live.entry_{problem['type']}")
    return str(problem["msg"]).removeprefix("Value error, ")
