"""Refusing what an extension may not own or change in its compatibility mode."""

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.onec.editing.dump import Dump
from agent_profile.onec.editing.items import Item
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.extensions import (
    MODE_IF_UNSET,
    OWN_ENUM_VALUE_SINCE,
    OWN_FIELD_SINCE,
    OWN_OBJECT_SINCE,
    takes_own_fields,
)
from agent_profile.onec.schema.kinds import Kind

_FIELDS = (kinds.ATTRIBUTE, kinds.TABULAR_SECTION, kinds.DIMENSION, kinds.RESOURCE)


def require_may_own(dump: Dump, parent: Item | None, kind: Kind) -> None:
    if not dump.is_extension:
        return
    if parent is None:
        require_mode(dump, OWN_OBJECT_SINCE.get(kind, ()), kind.russian)
    elif parent.adopted and kind in _FIELDS:
        owner = parent.top.kind
        if not takes_own_fields(owner):
            raise UserError(phrase("editing.no_own_fields", name=parent.russian_name))
        if owner.is_reference:
            require_mode(dump, OWN_FIELD_SINCE, f"{owner.russian}.{kind.russian}")
    elif parent.adopted and kind is kinds.ENUM_VALUE:
        require_mode(dump, OWN_ENUM_VALUE_SINCE, kind.russian)


def require_mode(dump: Dump, since: tuple[int, ...], what: str) -> None:
    mode = dump.compatibility or MODE_IF_UNSET
    if mode < since:
        shown = {"mode": ".".join(map(str, mode)), "since": ".".join(map(str, since))}
        raise UserError(phrase("editing.mode_too_old", what=what, extension=dump.root.name, **shown))
