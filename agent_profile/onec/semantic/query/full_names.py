"""The occurrences in one dotted name that points into the metadata."""

from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.metadata.scope import Scope
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.types import type_name
from agent_profile.onec.semantic.mapped_text import MappedText
from agent_profile.onec.semantic.query.model import thorough_naming
from agent_profile.onec.semantic.query.recording import NameRecorder
from agent_profile.onec.semantic.symbols import Certainty, MetadataSymbol, Occurrence, Role
from agent_profile.onec.syntax.query.tree import Path


def dotted(text: str, start: int = 0) -> Path:
    return Path(start, start + len(text), text.split("."))


def unknown(start: int, end: int, role: Role = Role.READ) -> Occurrence:
    return Occurrence(start, end, None, role, Certainty.POSSIBLE)


def named(found: MetaObject | None, start: int, end: int, role: Role = Role.READ) -> Occurrence:
    return Occurrence(start, end, MetadataSymbol(found.full_name), role) if found else unknown(start, end, role)


def in_value(written: MappedText, scope: Scope) -> list[Occurrence]:
    """``Перечисление.ВидыТоваров.Услуга``, as in ``ЗНАЧЕНИЕ(…)``."""
    if not all(written.text.split(".")):
        return []
    path, recorder = dotted(written.text), NameRecorder(thorough_naming(scope))
    recorder.metadata(path, is_value=True)
    return written.placed(recorder.occurrences(path, written.text))


def in_type(written: MappedText, scope: Scope) -> list[Occurrence]:
    """``cfg:CatalogRef.Товары`` or ``СправочникСсылка.Товары``."""
    entry, end = type_name(written.text.rpartition(":")[2]), len(written.text)
    if not (entry and entry.kind and entry.name):
        return []
    return written.placed([named(scope.get(entry.kind, entry.name), end - len(entry.name), end)])


def in_full_name(written: MappedText, scope: Scope, role: Role = Role.READ) -> list[Occurrence]:
    """``Document.Заказ.TabularSection.Товары.Attribute.Цена``, in which kinds and names take turns."""
    path, found = dotted(written.text), []
    owner: MetaObject | None = None
    for word, name, (start, end) in zip(path.names[::2], path.names[1::2], path.spans()[1::2], strict=False):
        if owner and word == "StandardAttribute":
            found.append(Occurrence(start, end, MetadataSymbol(f"{owner.full_name}.{word}.{name}"), role))
            break
        if kinds.find(word) in (None, kinds.CONFIGURATION):
            break
        if not found:
            owner = scope.get(word, name)
        elif owner:
            owner = owner.child(name, word)
        found.append(named(owner, start, end, role))
    return written.placed(found)
