"""Names of fields and of predefined values, as properties of metadata hold them."""

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.core.similar_names import closest
from agent_profile.host.paths import fold
from agent_profile.onec.editing.dump import Dump
from agent_profile.onec.editing.items import Item
from agent_profile.onec.metadata.standard import find_standard_attribute
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.naming import name_words


def standard_name(owner: Item, word: str) -> str | None:
    """The English name of one of the owner's standard attributes."""
    field = find_standard_attribute(owner.model, word)
    return field.english if field else None


def field_name(dump: Dump, name: str, near: Item) -> str:
    """The full name of a field. A short one is looked for in ``near``, then in what contains it."""
    words = name_words(name)
    if len(words) > 2 and kinds.find(words[0]) and dump.lookup(".".join(words[:2])):
        return _field_at(dump, words) or dump.use(name).full_name
    owner: Item | None = near
    while owner:
        if found := _field_at(dump, [*owner.full_name.split("."), *words]):
            return found
        owner = owner.parent
    return dump.use(f"{near.top.russian_name}.{name}").full_name


def _field_at(dump: Dump, words: list[str]) -> str | None:
    said_standard = fold(words[-2]) in ("standardattribute", "стандартныйреквизит")
    if not said_standard and (found := dump.lookup(".".join(words))):
        return dump.use(found).full_name
    owner = dump.lookup(".".join(words[: -2 if said_standard else -1]))
    if owner and owner.kind not in kinds.DATA_KINDS and (standard := standard_name(owner, words[-1])):
        return f"{dump.use(owner).full_name}.StandardAttribute.{standard}"
    return None


def looks_like_value(name: str) -> bool:
    words = name_words(name)
    kind = kinds.find(words[0])
    return kind is not None and kind.is_reference and len(words) in (3, 4)


def value_name(dump: Dump, name: str) -> str:
    """``Перечисление.Статусы.Новый``, ``Справочник.Валюты.ПустаяСсылка`` or a predefined item, as XML names it."""
    if not looks_like_value(name):
        raise UserError(phrase("editing.bad_reference_value", value=name))
    words = name_words(name.removesuffix("()"))
    owner = dump.use(".".join(words[:2]))
    if fold(words[-1]) in ("пустаяссылка", "emptyref"):
        return f"{owner.full_name}.EmptyRef"
    if owner.kind is kinds.ENUM:
        return dump.use(f"{owner.russian_name}.{words[-1]}").full_name
    known = [item.name for item in owner.model.predefined]
    if found := next((one for one in known if fold(one) == fold(words[-1])), None):
        return f"{owner.full_name}.{found}"
    similar = ", ".join([*closest(words[-1], known), "ПустаяСсылка"])
    raise UserError(phrase("editing.no_predefined", owner=owner.russian_name, name=words[-1], similar=similar))
