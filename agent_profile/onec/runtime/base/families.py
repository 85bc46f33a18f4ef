"""The types that a configuration makes: ``Тип("СправочникСсылка.Товары")`` and its kin."""

from agent_profile.onec.runtime.base.store import current_store
from agent_profile.onec.runtime.enumerations import in_words
from agent_profile.onec.runtime.errors import Unsupported
from agent_profile.onec.runtime.session import current_session
from agent_profile.onec.runtime.types import TypeFamily, type_family
from agent_profile.onec.runtime.values import Value
from agent_profile.onec.schema import kinds, types

GENERATED = {
    entry.russian: (kind, category)
    for kind in kinds.ROOT_KINDS
    for category in kind.categories
    if category != "RoutePointRef" and (entry := types.TypeName(kind.english + category))
}
"""The kind and the category, by the Russian name of the family."""


@type_family(*GENERATED)
class GeneratedTypes(TypeFamily):
    def find(self, subject: str) -> str | None:
        scope = current_session().scope
        found = scope.get(GENERATED[self.name][0], subject)
        if found is None and scope.containers and not scope.complete:
            raise Unsupported(f'Тип("{self.name}.{subject}") (нет основной конфигурации)')
        return found.name if found else None

    def title(self, subject: str) -> str:
        kind, category = GENERATED[self.name]
        found = current_store().table(f"{kind.english}.{subject}").subject
        if category == "Ref":
            return found.text("ObjectPresentation") or found.synonym or found.name
        return f"{in_words(self.name)}: {found.synonym or found.name}"

    def empty_value(self, subject: str) -> Value:
        kind, category = GENERATED[self.name]
        return current_store().table(f"{kind.english}.{subject}").empty_reference if category == "Ref" else None
