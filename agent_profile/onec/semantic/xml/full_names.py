"""Objects and parts that a value names outright: ``Catalog.Товары.Attribute.Цена``, ``cfg:CatalogRef.Товары``."""

import re
from collections.abc import Iterator, Sequence

from agent_profile.host.paths import fold
from agent_profile.host.text import text_of
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.metadata.scope import Scope
from agent_profile.onec.metadata.standard import find_standard_attribute
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.generated_types import kinds_of_type
from agent_profile.onec.semantic.symbols import MetadataSymbol, MethodSymbol, Occurrence, Role
from agent_profile.onec.syntax.bsl.outline import find_methods, outline

Word = re.Match[str]

_DOTTED = re.compile(r"(?:\w+:)?([^\s:.]+(?:\.[^\s:.]+)+)")
_WORD = re.compile(r"[^.]+")
_UNDESCRIBED_PARTS = ("StandardAttribute", "StandardTabularSection", "RoutePoint")


def named_outright(scope: Scope, text: str, *, any_script: bool = False) -> Iterator[Occurrence]:
    """Each name on the way, as far as it exists. Offsets are in ``text``. The platform's own names are English."""
    dotted = _DOTTED.fullmatch(text)
    if dotted is None:
        return
    words = list(_WORD.finditer(text, dotted.start(1)))
    kind = kinds.find(words[0][0]) if any_script else kinds.BY_TAG.get(words[0][0])
    if kind is None:
        yield from _in_type(scope, kinds_of_type(words[0][0]), words[1:])
    elif top := scope.get(kind, words[1][0]):
        yield _at(words[1], top.full_name)
        yield from _in_parts(top, words[2:])


def method_of(owner: MetaObject, name: str) -> MethodSymbol | None:
    """In the first module of ``owner``: in the layer that declares it, if extensions have adopted the owner."""
    paths = [path for layer in owner.layers if (path := layer.module_path())]
    if len(paths) > 1:
        files = owner.container.files
        paths = [path for path in paths if find_methods(outline(text_of(files.read(path))), name)] or paths
    return MethodSymbol(paths[0], fold(name), name) if paths else None


def _in_type(scope: Scope, named_kinds: Sequence[kinds.Kind], words: list[Word]) -> Iterator[Occurrence]:
    found = None
    for kind, word in zip(named_kinds, words, strict=False):
        found = found.child(word[0], kind) if found else _type_owner(scope, kind, word[0])
        if found is None:
            return
        yield _at(word, found.full_name)


def _type_owner(scope: Scope, kind: kinds.Kind, name: str) -> MetaObject | None:
    """An external processor's own types may be named as those of a built-in one."""
    return scope.get(f"External{kind.english}", name) or scope.get(kind, name)


def _in_parts(owner: MetaObject, words: list[Word]) -> Iterator[Occurrence]:
    while len(words) > 1 and (part := owner.child(words[1][0], words[0][0])):
        yield _at(words[1], part.full_name)
        owner, words = part, words[2:]
    if len(words) == 1:
        yield from _last_word(owner, words[0])
    elif len(words) > 2 and words[0][0] == "StandardCommand":  # ….OpenByValue.Измерение
        yield from _last_word(owner, words[2])
    else:
        name = owner.full_name
        while len(words) > 1 and words[0][0] in _UNDESCRIBED_PARTS:
            standard = find_standard_attribute(owner, words[1][0]) if words[0][0] == "StandardAttribute" else None
            name = f"{name}.{words[0][0]}.{standard.english if standard else words[1][0]}"
            yield _at(words[1], name)
            words = words[2:]


def _last_word(owner: MetaObject, word: Word) -> Iterator[Occurrence]:
    """A name with no kind before it: a method, a predefined item, an enumeration's value or a field."""
    if owner.kind is kinds.COMMON_MODULE:
        yield Occurrence(word.start(), word.end(), method_of(owner, word[0]), Role.CALL)
    elif item := next((item for item in owner.predefined if fold(item.name) == fold(word[0])), None):
        yield _at(word, f"{owner.full_name}.Predefined.{item.name}")
    elif part := owner.child(word[0], kinds.ENUM_VALUE) or owner.field(word[0]):
        yield _at(word, part.full_name)


def _at(word: Word, full_name: str) -> Occurrence:
    return Occurrence(word.start(), word.end(), MetadataSymbol(full_name))
