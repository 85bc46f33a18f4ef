"""The names in comments: what «см.» refers to, the objects in type names, and the parameters of a header."""

import re

from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.semantic.bsl import documented
from agent_profile.onec.semantic.bsl.context import ModuleContext
from agent_profile.onec.semantic.bsl.recording import Recorder
from agent_profile.onec.semantic.symbols import LocalNameSymbol, MetadataSymbol, Role, Symbol, VariableSymbol
from agent_profile.onec.syntax.bsl import tree
from agent_profile.onec.syntax.bsl.doc_comments import REFERENCE, DocEntry
from agent_profile.onec.syntax.bsl.lexer import KEYS

_DOTTED = re.compile(r"(?<![\w.])\w++(?:\.\w++)++")


def record_comments(module: ModuleContext, recorder: Recorder) -> None:
    for comment in module.tree.comments:
        names = {found.start(): found[0] for found in _DOTTED.finditer(comment.text)}
        referred = {found.start(1): found[1] for found in REFERENCE.finditer(comment.text)}
        for offset, name in (names | referred).items():
            words = name.split(".")
            start = comment.start + offset
            for word, symbol in zip(words, _symbols(module, words, offset in referred), strict=False):
                if symbol:
                    recorder.name(start, word, symbol, Role.MENTION)
                start += len(word) + 1


def _symbols(module: ModuleContext, words: list[str], is_reference: bool) -> list[Symbol | None]:
    """One for each of the first words."""
    if section := documented.tabular_section(module, words):
        return [None, _of(section.parent), _of(section)]
    target = documented.find_target(module, words)
    if target is None or not (is_reference or target.subject):
        return []
    symbols: list[Symbol | None] = [None] * target.length
    if subject := target.subject:
        symbols[0 if KEYS[words[0]] == KEYS[subject.name] and not subject.parent else 1] = _of(subject.top)
        if subject.parent:
            symbols[-1] = _of(subject)
    if method := target.method:
        symbols[-1] = method.method_symbol
        following = KEYS[words[target.length]] if len(words) > target.length else ""
        symbols += [
            VariableSymbol(method.module, KEYS[method.name], parameter.key, parameter.name, is_parameter=True)
            for parameter in method.parameters or ()
            if parameter.key == following
        ]
    return symbols


def _of(subject: MetaObject | None) -> MetadataSymbol | None:
    return MetadataSymbol(subject.full_name) if subject else None


def record_header_comment(module: ModuleContext, routine: tree.Routine, recorder: Recorder) -> None:
    names = {parameter.key: parameter.name for parameter in routine.parameters}
    comment = documented.comment_of(module, routine.name_start, names)
    for key, entry in comment.parameters.items():
        symbol = VariableSymbol(module.path, routine.key, key, names[key], is_parameter=True)
        recorder.name(entry.start, entry.name, symbol, Role.MENTION)
    waiting: list[DocEntry] = [*comment.parameters.values(), *filter(None, [comment.result])]
    for holder in waiting:
        for entry in (entry for written in holder.types for entry in written.fields):
            recorder.name(
                entry.start, entry.name, LocalNameSymbol(entry.start, entry.name, module.path), Role.DECLARATION
            )
            waiting.append(entry)
