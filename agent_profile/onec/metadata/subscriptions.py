"""Which event subscriptions hear an object, and in what order."""

from agent_profile.host.paths import fold
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.metadata.scope import Scope
from agent_profile.onec.schema import kinds

_CATEGORIES = {
    kinds.OBJECT_MODULE: "Object",
    kinds.RECORD_SET_MODULE: "RecordSet",
    kinds.VALUE_MANAGER_MODULE: "ValueManager",
    kinds.MANAGER_MODULE: "Manager",
}


class Subscriptions:
    def __init__(self, scope: Scope) -> None:
        self._by_event: dict[str, list[tuple[MetaObject, set[str]]]] = {}
        for subscription in scope.objects(kinds.EVENT_SUBSCRIPTION):
            sources = {fold(entry.english) for entry in scope.expand(subscription.type).entries}
            self._by_event.setdefault(subscription.text("Event"), []).append((subscription, sources))

    def of(self, source: MetaObject, module: kinds.ModuleKind, event: str) -> list[MetaObject]:
        """Those that name the type, then those for every type of the kind. They follow the module's own handler."""
        stem = fold(source.kind.english + _CATEGORIES[module])
        exact = f"{stem}.{fold(source.name)}"
        heard = [pair for pair in self._by_event.get(event, ()) if pair[1] & {exact, stem}]
        return [subscription for subscription, _ in sorted(heard, key=lambda pair: exact not in pair[1])]
