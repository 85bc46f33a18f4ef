"""What the platform refuses in metadata that is well-formed, told before anything is written."""

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.paths import fold
from agent_profile.onec.api.table import platform_api
from agent_profile.onec.editing.items import Item
from agent_profile.onec.metadata.standard import find_standard_attribute
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.kinds import Kind
from agent_profile.onec.schema.layouts import TRANSIENT
from agent_profile.onec.schema.types import STORABLE_STEMS, TypeDescription
from agent_profile.onec.syntax.bsl.lexer import KEYWORD_KINDS

_CONTEXTS = ("Server", "ClientManagedApplication", "ExternalConnection", "ClientOrdinaryApplication")


def require_free_name(parent: Item, kind: Kind, name: str) -> None:
    """Fields of all kinds share one set of names, and in an extension that includes the base's."""
    if kind not in kinds.FIELD_KINDS:
        return
    base = parent.dump.base.find(parent.full_name) if parent.dump.base and parent.adopted else None
    for owner in filter(None, (parent, base)):
        if taken := next(filter(None, (owner.child(name, other) for other in kinds.FIELD_KINDS)), None):
            raise UserError(phrase("editing.name_taken", name=name, other=taken.russian_name))


def check(item: Item) -> None:
    if item.adopted:
        return
    if item.kind in kinds.DATA_KINDS or item.kind is kinds.CONSTANT:
        _check_type(item, item.model.type)
    if item.kind in kinds.FIELD_KINDS and item.parent and _is_standard(item.parent, item.name):
        raise UserError(phrase("editing.standard_name", name=item.name, owner=item.parent.russian_name))
    if item.kind is kinds.COMMON_MODULE:
        if fold(item.name) in KEYWORD_KINDS or platform_api().property(item.name):
            raise UserError(phrase("editing.reserved_name", name=item.name))
        if all(item.text(context) != "true" for context in _CONTEXTS):
            raise UserError(phrase("editing.module_without_context", name=item.russian_name))
        if item.text("Global") == "true" and item.text("ReturnValuesReuse") != "DontUse":
            raise UserError(phrase("editing.global_reuse", name=item.russian_name))
        if item.dump.is_extension and item.text("Privileged") == "true":
            raise UserError(phrase("editing.privileged_in_extension", name=item.russian_name))
    if item.kind is kinds.URL_TEMPLATE and not item.text("Template").startswith("/"):
        raise UserError(phrase("editing.bad_url_template", template=item.text("Template")))
    if item.kind is kinds.HTTP_SERVICE:
        others = [one for dump in (item.dump, item.dump.base) if dump for one in dump.root.children(item.kind)]
        for other in others:
            is_rival = other.name != item.name and item.dump.draft.exists(other.path)
            if is_rival and fold(other.text("RootURL")) == fold(item.text("RootURL")):
                raise UserError(phrase("editing.name_taken", name=item.text("RootURL"), other=other.russian_name))


def _check_type(item: Item, description: TypeDescription) -> None:
    if item.top.kind.english in TRANSIENT:
        return
    stems = {entry.stem for entry in description.entries}
    unbounded = "ValueStorage" in stems or ("String" in stems and not description.length)
    problem = ""
    if not stems or any(
        one.stem not in STORABLE_STEMS and not one.category.endswith("Ref") for one in description.entries
    ):
        problem = "not_storable"
    elif unbounded and (item.kind is kinds.DIMENSION or item.text("Indexing") not in ("", "DontIndex")):
        problem = "unbounded_key"
    elif unbounded and len(description.entries) > 1:
        problem = "unbounded_composite"
    elif item.kind is kinds.RESOURCE and item.top.kind is not kinds.INFORMATION_REGISTER:
        problem = "" if stems in ({"Number"}, {"DefinedType"}) else "resource_not_number"
    if problem:
        raise UserError(phrase(f"editing.{problem}", name=item.russian_name, type=description))


def _is_standard(owner: Item, name: str) -> bool:
    """Whether the owner, with the properties that it has, already gives a standard attribute this name."""
    described = owner.dump.scope.find(owner.full_name) or owner.model
    if owner.kind is kinds.TABULAR_SECTION:
        return find_standard_attribute(described, name) is not None
    return any(field.is_named(name) for field in described.standard_attributes)
