"""Ways through a query's tree."""

from collections.abc import Iterator
from dataclasses import fields
from operator import attrgetter

from agent_profile.onec.syntax.query.tree import Node

_PLACES = ("start", "end", "starts", "problems")
_CONTENT: dict[type[Node], tuple[str, ...]] = {}


def _content(kind: type[Node]) -> tuple[str, ...]:
    if kind not in _CONTENT:
        _CONTENT[kind] = tuple(field.name for field in fields(kind) if field.name not in _PLACES)
    return _CONTENT[kind]


def children(node: Node) -> list[Node]:
    """In the order of the text."""
    found: list[Node] = []
    for name in _content(type(node)):
        value = getattr(node, name)
        if isinstance(value, Node):
            found.append(value)
        elif isinstance(value, list):
            found += [item for item in value if isinstance(item, Node)]
    return sorted(found, key=attrgetter("start"))


def walk(root: Node) -> Iterator[Node]:
    """The node and all under it, each before its children."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(children(node))


def nodes_at(root: Node, offset: int) -> list[Node]:
    """The nodes that cover the character at ``offset``, the outermost first."""
    found, candidates = [], [root]
    while node := next((node for node in candidates if node.start <= offset < node.end), None):
        found.append(node)
        candidates = children(node)
    return found


def shape(value: object) -> object:
    """A node without its offsets, as a value that can be compared."""
    if isinstance(value, Node):
        return (type(value).__name__, *(shape(getattr(value, name)) for name in _content(type(value))))
    return [shape(item) for item in value] if isinstance(value, list | dict) else value
