"""What must hold of the syntax tree of any module that parses."""

from dataclasses import fields
from functools import cache

from agent_profile.onec.schema.contexts import Context
from agent_profile.onec.syntax.bsl import tree
from agent_profile.onec.syntax.bsl.lexer import KEYWORDS, apply_change_markers, tokenize
from agent_profile.onec.syntax.bsl.parser import parse
from agent_profile.onec.syntax.bsl.preprocessor import Preprocessor
from agent_profile.onec.syntax.bsl.printer import print_parts
from agent_profile.onec.syntax.bsl.walking import children, roots, walk

_SOFT_KEYWORDS = {"асинх": "async", "ждать": "await"}
_MEANING = {"name", "kind", "operator", "export", "by_value", "is_function", "is_async", "adds", "has_semicolon"}


def shape(parts):
    """Every node with what it says and the number of its children, which fixes the tree. Offsets are left out."""
    return [
        (
            type(node),
            len(children(node)),
            [getattr(node, name) for name in _meaning(type(node))],
            node.text if isinstance(node, tree.Literal) and node.kind not in KEYWORDS else None,
            [argument is None for argument in getattr(node, "arguments", None) or ()],
        )
        for node in walk(parts)
    ]


@cache
def _meaning(kind):
    return [field.name for field in fields(kind) if field.name in _MEANING and field.type is not tree.Name]


def words(tokens):
    """A keyword stands for all its spellings, except after a dot, where it is a name."""
    return [
        kind if kind in KEYWORDS and before != "." else _SOFT_KEYWORDS.get(text.lower(), _soft(text))
        for before, kind, text in zip(["", *tokens.kinds], tokens.kinds, tokens.texts, strict=False)
    ]


def _soft(text):
    return text.lower() if text.lower() in _SOFT_KEYWORDS.values() else text


def assert_exact(text):
    """Each reading prints as the tokens of its source and parses back to itself; spans nest and miss no name."""
    module = parse(text, every_branch=True)
    assert module.problems == []
    compiled = tokenize(apply_change_markers(text))
    preprocessor = Preprocessor(compiled, Context.ALL)
    sources = [tokens for _, tokens in preprocessor.variants()] + list(preprocessor.uncompiled_variants())
    for reading, source in zip(module.readings, sources, strict=False):
        if reading.targets or not any(isinstance(node, tree.Broken) for node in walk(reading.parts)):
            printed = print_parts(reading.parts)
            assert words(tokenize(printed)) == words(source)
            assert shape(parse(printed).readings[0].parts) == shape(reading.parts)
    assert_spans_nest(module)
    placed = {getattr(node, "name_start", node.start) for node in walk(roots(module)) if hasattr(node, "name")}
    for kind, word, start in zip(compiled.kinds, compiled.texts, compiled.starts, strict=True):
        assert kind != "name" or start in placed or word.lower() in (*_SOFT_KEYWORDS, *_SOFT_KEYWORDS.values()), word


def assert_spans_nest(module):
    for node in walk(roots(module)):
        edge = node.start
        for child in children(node):
            assert edge <= child.start < child.end <= node.end, (type(node), type(child), child.start)
            edge = child.end
