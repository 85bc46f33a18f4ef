"""A dotted name that stands where no language gives it a meaning, such as ``"Документ.Заказ.Форма.Выбор"``."""

import re
from collections.abc import Iterator

from agent_profile.host.paths import fold
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.metadata.scope import Scope
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.forms.default_names import DEFAULT_FORM_KEYS
from agent_profile.onec.schema.types import type_name
from agent_profile.onec.semantic.bsl.world import joined_interface
from agent_profile.onec.semantic.symbols import MetadataSymbol, Symbol

_PATH_BEFORE = re.compile(r"[\w\u0300-\u036f.]*+")
_LONGEST_PATH = 600
_METADATA = ("метаданные", "metadata")
_MAIN_SERVER = ("основнойсервер", "mainserver")
_SECTION_TYPE = re.compile(r"(\w+?)(?:ТабличнаяЧасть(?:Строка)?|TabularSection(?:Row)?)", re.IGNORECASE)
_LIBRARIES = {
    **dict.fromkeys(("библиотекакартинок", "picturelib"), kinds.COMMON_PICTURE),
    **dict.fromkeys(("цветастиля", "шрифтыстиля", "рамкистиля"), kinds.STYLE_ITEM),
    **dict.fromkeys(("stylecolors", "stylefonts", "styleborders"), kinds.STYLE_ITEM),
}
GLOBAL_HEADS = frozenset({*_METADATA, *_MAIN_SERVER, *_LIBRARIES})
"""The properties of the global context after which code spells a name as a string would."""


def path_around(text: str, start: int, end: int) -> tuple[list[str], int]:
    """The words of the dotted name that holds ``text[start:end]``, and which of them that is."""
    before = _PATH_BEFORE.match(text[max(start - _LONGEST_PATH, 0) : start][::-1])
    after = _PATH_BEFORE.match(text, end, end + _LONGEST_PATH)
    assert before and after
    lead = before[0][::-1].lstrip(".")
    return f"{lead}{text[start:end]}{after[0]}".rstrip(".").split("."), lead.count(".")


def symbol_in_path(scope: Scope, words: list[str], index: int) -> Symbol | None:
    return dict(_symbols(scope, words)).get(index)


def _symbols(scope: Scope, words: list[str]) -> Iterator[tuple[int, Symbol]]:
    if fold(words[0]) in _MAIN_SERVER and len(words) > 2:  # A mobile client calls a common module through it.
        yield from ((index + 1, symbol) for index, symbol in _symbols(scope, words[1:]))
        return
    first = 1 if fold(words[0]) in _METADATA else 0
    if len(words) < first + 2:
        return
    kind = _kind_of(words[first])
    if owner := scope.get(kind, words[first + 1]) if kind else None:
        yield first + 1, MetadataSymbol(owner.full_name)
        yield from _in_parts(owner, words, first + 2)
    elif (module := scope.get(kinds.COMMON_MODULE, words[0])) and (method := _method(module, kinds.MODULE, words[1])):
        yield from ((0, MetadataSymbol(module.full_name)), (1, method))
    elif (subsystem := scope.get(kinds.SUBSYSTEM, words[0])) and subsystem.child(words[1], kinds.SUBSYSTEM):
        yield 0, MetadataSymbol(subsystem.full_name)  # As SSL's ``ПодсистемаСуществует`` takes it.
        yield from _in_parts(subsystem, words, 1)


def _kind_of(word: str) -> kinds.Kind | None:
    section, generated = _SECTION_TYPE.fullmatch(word), type_name(word)
    kind = _LIBRARIES.get(fold(word)) or kinds.find(section[1] if section else word) or (generated and generated.kind)
    return kind if kind in kinds.TOP_KINDS else None


def _in_parts(owner: MetaObject, words: list[str], index: int) -> Iterator[tuple[int, Symbol]]:
    while index < len(words):
        word, following = words[index], "".join(words[index + 1 : index + 2])
        module = kinds.find_module(word)
        if following and (part := owner.child(following, word)):
            index += 1
        elif following and module and module in owner.kind.modules:
            if method := _method(owner, module, following):
                yield index + 1, method
            return
        elif not (part := owner.field(word) or owner.child(word)):
            if symbol := _undescribed(owner, word):
                yield index, symbol
            return
        elif part.kind is kinds.FORM and fold(word) in DEFAULT_FORM_KEYS:
            return
        yield index, MetadataSymbol(part.full_name)
        owner, index = part, index + 1


def _undescribed(owner: MetaObject, word: str) -> Symbol | None:
    if item := next((item for item in owner.predefined if fold(item.name) == fold(word)), None):
        return MetadataSymbol(f"{owner.full_name}.Predefined.{item.name}")
    modules = (module for module in (kinds.MANAGER_MODULE, *kinds.SOLE_MODULES) if module in owner.kind.modules)
    return next(filter(None, (_method(owner, module, word) for module in modules)), None)


def _method(owner: MetaObject, module: kinds.ModuleKind, name: str) -> Symbol | None:
    methods = joined_interface(owner.layers, module).methods.get(fold(name))
    return methods[0].method_symbol if methods else None
