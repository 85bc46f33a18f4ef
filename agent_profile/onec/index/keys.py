"""One spelling for each object and module, whatever script and letter case the source uses.

An object is ``catalog.товары``. A module is ``commonmodule.продажи``, ``catalog.товары.objectmodule`` or
``catalog.товары.form.формасписка``. An extension's module has the same key as the module that it extends.
"""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b

from agent_profile.host.paths import fold
from agent_profile.onec.schema import kinds, types
from agent_profile.onec.schema.kinds import Kind, ModuleKind

Chain = Sequence[tuple[Kind, str]]
"""An object and the parts that lead into it. It is empty for a configuration's root."""

DIGEST_SIZE = 6
ANY = "*"
"""In place of an object or a member, for the defaults of a role."""
MOVEMENTS = ("движения", "registerrecords")

KIND_OF_COLLECTION = {
    fold(plural): fold(kind.english) for kind in kinds.ROOT_KINDS for plural in (kind.plural, kind.russian_plural)
}
KIND_OF_COLLECTION |= dict.fromkeys(("библиотекакартинок", "picturelib"), "commonpicture")
KIND_OF_COLLECTION |= dict.fromkeys(("цветастиля", "шрифтыстиля", "stylecolors", "stylefonts"), "styleitem")

KIND_OF_WORD = {fold(word): fold(kind.english) for kind in kinds.TOP_KINDS for word in (kind.english, kind.russian)}
KIND_OF_WORD |= KIND_OF_COLLECTION
"""By any word that may stand before an object's name: ``Справочник``, ``Справочники``."""

KIND_OF_TYPE = {
    fold(spelling): fold(kind.english)
    for kind in kinds.TOP_KINDS
    for name in (types.TypeName(kind.english + category) for category in kind.categories)
    for spelling in (name.english, name.russian)
}

_HASHER = blake2b(digest_size=DIGEST_SIZE)


@lru_cache(maxsize=2**14)
def digest(key: str) -> bytes:
    """Millions of links repeat long Cyrillic names, and 48 bits are enough to keep them apart."""
    hasher = _HASHER.copy()  # Several times quicker than making one.
    hasher.update(key.encode())
    return hasher.digest()


def object_key(chain: Chain) -> str:
    return fold(".".join(f"{kind.english}.{name}" for kind, name in chain)) or "configuration"


def module_key(chain: Chain, module: ModuleKind) -> str:
    return object_key(chain) if module in kinds.SOLE_MODULES else f"{object_key(chain)}.{fold(module.english)}"


def title(chain: Chain) -> str:
    return ".".join(f"{kind.russian}.{name}" for kind, name in chain)


def module_title(chain: Chain, module: ModuleKind) -> str:
    if not chain:
        return module.russian
    if chain[0][0] is kinds.COMMON_MODULE:
        return chain[0][1]
    return title(chain) if module in kinds.SOLE_MODULES else f"{title(chain)}.{module.russian}"


def owner_of(key: str) -> str:
    return ".".join(key.split(".")[:2])


def manager_module(owner: str) -> str:
    return f"{owner}.managermodule"


def object_module(owner: str) -> str:
    return f"{owner}.objectmodule"


def any_register(name: str) -> str:
    """``Движения.Имя`` does not say which kind of register it means."""
    return f"register.{name}"


def managed_by(qualifier: str) -> str | None:
    """The object whose manager is ``справочники.товары``."""
    collection, _, name = qualifier.partition(".")
    return f"{KIND_OF_COLLECTION[collection]}.{name}" if collection in KIND_OF_COLLECTION and name else None


def module_named(qualifier: str) -> str | None:
    """The module that code means by the lower-case words before a method's name, if there is such a module."""
    first, *rest = qualifier.split(".")
    if not rest:
        return f"commonmodule.{first}"
    kind = KIND_OF_WORD.get(first)
    if kind and len(rest) == 1:
        return f"{kind}.{rest[0]}" if kind == "commonmodule" else manager_module(f"{kind}.{rest[0]}")
    if kind and len(rest) == 2 and (module := kinds.find_module(rest[1])):
        return f"{kind}.{rest[0]}" + ("" if module in kinds.SOLE_MODULES else f".{fold(module.english)}")
    return None


def split_full_name(full_name: str) -> tuple[str, str]:
    """``Catalog.X.TabularSection.T.Attribute.A`` is the object ``catalog.x`` and its member ``t.a``."""
    words = fold(full_name).split(".")
    return ".".join(words[:2]), ".".join(words[3::2])
