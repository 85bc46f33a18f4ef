"""From what a user typed, a dotted name or ``path:line:column``, to the thing to rename."""

import re
from collections.abc import Iterator
from pathlib import Path

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.core.similar_names import closest
from agent_profile.host import paths
from agent_profile.host.paths import fold
from agent_profile.host.text import text_of
from agent_profile.onec.editing.renaming import targets
from agent_profile.onec.editing.renaming.readings import read_file
from agent_profile.onec.editing.renaming.spelling import Word
from agent_profile.onec.editing.renaming.targets import FORM_WORDS, Target, identity
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.naming import name_words
from agent_profile.onec.semantic.bsl.interface import interface_at
from agent_profile.onec.semantic.bsl.model import ModuleModel
from agent_profile.onec.semantic.symbols import MetadataSymbol, MethodSymbol, Symbol, VariableSymbol
from agent_profile.onec.syntax.bsl.lexer import NAME, Lines

_PLACE = re.compile(r"(.+?):(\d{1,9})(?::(\d{1,9}))?")
_PREDEFINED = ("predefined", "предопределенный", "предопределенные", "предопределённый")
_FORM_KIND_OF = {
    fold(word): english
    for english, russian in FORM_WORDS.items()
    for word in (english, f"{english}s", russian, f"{russian.removesuffix('а')}ы")
}


def find_target(workspace: Workspace, typed: str) -> Target:
    """``workspace`` is a snapshot."""
    typed = typed.strip().removeprefix("@")
    place = _PLACE.fullmatch(typed)
    if place and place[3] is None:
        raise UserError(phrase("rename.column_needed", place=typed))
    found = _at(workspace, place[1], int(place[2]), int(place[3])) if place else _named(workspace, typed)
    distinct = list({identity(target.symbol): target for target in found}.values())
    if len(distinct) > 1:
        raise UserError(phrase("rename.several", name=typed, names=", ".join(target.label for target in distinct)))
    return distinct[0]


def _at(workspace: Workspace, file: str, line: int, column: int) -> list[Target]:
    path, place = paths.resolve(workspace.root, file), f"{file}:{line}:{column}"
    data = workspace.files.read(path)
    if data is None:
        raise UserError(phrase("rename.no_file", path=file))
    text = text_of(data)
    starts = [*Lines(text).starts, len(text) + 1]
    offset = starts[line - 1] + column - 1 if 0 < line < len(starts) and column else -1
    words = re.compile(NAME).finditer(text, starts[line - 1], starts[line]) if offset >= 0 else ()
    word = next((word for word in words if word.start() <= offset <= word.end()), None)
    if word is None:
        raise UserError(phrase("rename.no_name_there", place=place))
    reading = read_file(workspace, path, text, Word(word[0]), Word(word[0]).stands_in)
    symbols = [found.symbol for found in reading.occurrences if word.start() <= found.start < word.end()]
    found = [target for symbol in symbols if symbol and (target := _of_symbol(workspace, path, symbol))]
    if not found:
        raise UserError(phrase("rename.not_ours" if any(symbols) else "rename.unknown_name", name=word[0], place=place))
    return found


def _of_symbol(workspace: Workspace, path: Path, symbol: Symbol) -> Target | None:
    if isinstance(symbol, MethodSymbol | VariableSymbol):
        return targets.of_code(workspace, symbol)
    location = workspace.locate(path)
    if not isinstance(symbol, MetadataSymbol) or location is None:
        return None
    scope, words = workspace.scope(location.container), symbol.full_name.split(".")
    for length in range(len(words), 1, -2):
        if holder := scope.find(".".join(words[:length])):
            return next(_parts(holder, words[length:]), None)
    return None


def _named(workspace: Workspace, typed: str) -> list[Target]:
    workspace.require_sources()
    words = name_words(typed)
    if kinds.find_module(words[0]) in kinds.CONFIGURATION.modules:
        roots = [container.root for container in workspace.containers if not container.is_external]
        if found := [target for root in roots for target in _in_modules(workspace, root, words)]:
            return found
    if not workspace.find(".".join(words[:2])) and workspace.find(f"CommonModule.{words[0]}"):
        words.insert(0, "CommonModule")
    for length in range(len(words), 1, -1):
        if holder := workspace.find(".".join(words[:length])):
            rest = words[length:]
            if found := [*_parts(holder, rest), *_in_modules(workspace, holder, rest)]:
                return found
            raise _not_found(workspace, typed, holder, rest)
    return [targets.of_object(workspace.require(typed))]


def _parts(holder: MetaObject, words: list[str]) -> Iterator[Target]:
    if not words:
        yield targets.of_object(holder)
    elif holder.kind in kinds.FORM_KINDS:
        spelled_out = [
            _FORM_KIND_OF.get(fold(word), "") if number % 2 == 0 else word for number, word in enumerate(words)
        ]
        for member in targets.form_members(holder):
            assert isinstance(member.symbol, MetadataSymbol)
            own = fold(member.symbol.full_name.removeprefix(f"{holder.full_name}.")).split(".")
            if own == list(map(fold, spelled_out)) or own[1::2] == list(map(fold, words)):
                yield member
    elif len(words) == 1 or (len(words) == 2 and fold(words[0]) in _PREDEFINED):
        yield from filter(None, [targets.of_predefined(holder, words[-1])])


def _modules(holder: MetaObject, words: list[str]) -> tuple[list[Path], list[str]]:
    """The modules to look in, and the words after the one that may name a module."""
    named = kinds.find_module(words[0]) if len(words) > 1 else None
    if named and len(holder.kind.modules) == 1 and named in kinds.SOLE_MODULES:
        named = holder.kind.modules[0]
    wanted = [named] if named in holder.kind.modules else holder.kind.modules
    found = [path for layer in holder.layers for module, path in layer.modules().items() if module in wanted]
    return found, words[1:] if named in holder.kind.modules else words


def _in_modules(workspace: Workspace, holder: MetaObject, words: list[str]) -> Iterator[Target]:
    modules, words = _modules(holder, words)
    for path in modules if 0 < len(words) < 3 else ():
        key, interface = fold(words[0]), interface_at(workspace.files, path)
        symbols: list[MethodSymbol | VariableSymbol] = []
        if len(words) == 1:
            symbols = [MethodSymbol(path, key, words[0]), VariableSymbol(path, None, key, words[0])]
        elif key in interface.methods:
            model = ModuleModel(workspace, path, focus=Word(words[0]).stands_in)
            declared = model.declaration_of(VariableSymbol(path, key, fold(words[1]), words[1]))
            symbols = [declared.symbol] if declared and isinstance(declared.symbol, VariableSymbol) else []
        yield from filter(None, (targets.of_code(workspace, symbol) for symbol in symbols))


def _not_found(workspace: Workspace, typed: str, holder: MetaObject, words: list[str]) -> UserError:
    if any(field.is_named(words[-1]) for field in holder.standard_attributes):
        return UserError(phrase("editing.standard_fixed", name=typed))
    interfaces = (interface_at(workspace.files, path) for path in _modules(holder, words)[0])
    names = [group[0].name for interface in interfaces for group in interface.methods.values()]
    names += [part.name for part in holder.children()] + [item.name for item in holder.predefined]
    names += [member.name for member in targets.form_members(holder)]
    if similar := closest(words[-1], dict.fromkeys(names)):
        return UserError(phrase("metadata.not_found_similar", name=typed, similar=", ".join(similar)))
    return UserError(phrase("metadata.not_found", name=typed))
