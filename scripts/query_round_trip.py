"""Parses every query of the given dumps, prints it back, and compares the tree and the tokens with the source's.

python scripts/query_round_trip.py DUMP...
"""

import html
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from agent_profile.host.text import read_text
from agent_profile.onec.semantic.query.analysis import looks_like_query
from agent_profile.onec.syntax.bsl import lexer as bsl
from agent_profile.onec.syntax.query import words
from agent_profile.onec.syntax.query.clauses import BrokenStatement
from agent_profile.onec.syntax.query.lexer import tokenize
from agent_profile.onec.syntax.query.parser import parse
from agent_profile.onec.syntax.query.printer import print_tree
from agent_profile.onec.syntax.query.walking import children, shape, walk

_IN_XML = re.compile(r"<(QueryText|query)>([^<]++)</")


def query_texts(dump: Path) -> Iterator[str]:
    for path in dump.rglob("*.bsl"):
        strings = (token for token in bsl.tokenize(read_text(path)).texts if token.startswith('"'))
        yield from filter(looks_like_query, map(bsl.string_value, strings))
    for path in (*dump.rglob("Form.xml"), *dump.rglob("Template.xml")):
        data = path.read_bytes()
        if b"QueryText>" in data or b"DataSetQuery" in data:
            yield from (html.unescape(found[2]) for found in _IN_XML.finditer(read_text(path)))


def tokens_of(text: str) -> list[str]:
    """A keyword counts by its kind, in any script and letter case. A path counts name by name."""
    found, tokens = [], tokenize(text)
    for kind, token in zip(tokens.kinds, tokens.texts, strict=True):
        for piece in [token] if kind in ("string", "number") else filter(None, re.split(r"(\.)", token)):
            function = words.FUNCTIONS.get(piece.lower())
            is_keyword = function is not None and function.english in ("VALUE", "TYPE")
            found.append(function.english if function and is_keyword else words.KINDS.get(piece.lower(), piece))
    return found


def outcome(text: str) -> str:
    """``parsed``, or ``broken`` for a text with a syntax error; any other word is a fault of the parser."""
    batch = parse(text)
    for node in walk(batch):
        if not all(node.start <= child.start <= child.end <= node.end for child in children(node)):
            return "misplaced"
    if any(isinstance(statement, BrokenStatement) for statement in batch.statements):
        return "broken"
    printed = print_tree(batch)
    if tokens_of(printed) != tokens_of(text):
        return "other tokens"
    return "parsed" if shape(parse(printed)) == shape(batch) else "other tree"


if __name__ == "__main__":
    counts = {folder: Counter(map(outcome, set(query_texts(Path(folder))))) for folder in sys.argv[1:]}
    for folder, count in counts.items():
        print(folder, dict(count))
    sys.exit(any(set(count) - {"parsed", "broken"} for count in counts.values()))
