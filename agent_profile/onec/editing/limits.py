"""What an extension may own and change, by its compatibility mode."""

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.onec.editing.dump import Dump
from agent_profile.onec.editing.items import Item
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.kinds import Kind

_OWN_SINCE = {
    kinds.COMMON_MODULE: (8, 3, 9),
    kinds.ROLE: (8, 3, 9),
    kinds.CATALOG: (8, 3, 11),
    kinds.DOCUMENT: (8, 3, 11),
    kinds.INFORMATION_REGISTER: (8, 3, 11),
    kinds.ENUM: (8, 3, 12),
    kinds.ACCUMULATION_REGISTER: (8, 3, 13),
    kinds.SESSION_PARAMETER: (8, 3, 14),
    kinds.CONSTANT: (8, 3, 16),
    kinds.FUNCTIONAL_OPTION: (8, 3, 16),
    kinds.EVENT_SUBSCRIPTION: (8, 3, 17),
    kinds.DEFINED_TYPE: (8, 3, 20),
    kinds.SCHEDULED_JOB: (8, 3, 23),
}
_FIELDS = (kinds.ATTRIBUTE, kinds.TABULAR_SECTION, kinds.DIMENSION, kinds.RESOURCE)
_CHARTS = (kinds.CHART_OF_ACCOUNTS, kinds.CHART_OF_CHARACTERISTIC_TYPES, kinds.CHART_OF_CALCULATION_TYPES)


def require_may_own(dump: Dump, parent: Item | None, kind: Kind) -> None:
    if not dump.is_extension:
        return
    if parent is None:
        require_mode(dump, _OWN_SINCE.get(kind, ()), kind.russian)
    elif parent.adopted and kind in _FIELDS:
        owner = parent.top.kind
        if owner.is_register or owner in _CHARTS:
            raise UserError(phrase("editing.no_own_fields", name=parent.russian_name))
        if owner.is_reference:
            require_mode(dump, (8, 3, 11), f"{owner.russian}.{kind.russian}")
    elif parent.adopted and kind is kinds.ENUM_VALUE:
        require_mode(dump, (8, 3, 12), kind.russian)


def require_mode(dump: Dump, since: tuple[int, ...], what: str) -> None:
    # With no mode set, the platform takes an extension for one of 8.3.8.
    mode = dump.compatibility or (8, 3, 8)
    if mode < since:
        shown = {"mode": ".".join(map(str, mode)), "since": ".".join(map(str, since))}
        raise UserError(phrase("editing.mode_too_old", what=what, extension=dump.root.name, **shown))
