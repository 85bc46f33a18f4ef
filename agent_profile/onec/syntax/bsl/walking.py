"""Ways through a syntax tree. None of them recurses."""

from collections.abc import Iterable, Iterator, Sequence
from typing import assert_never

from agent_profile.onec.syntax.bsl import tree
from agent_profile.onec.syntax.bsl.tree import Node


def children(node: Node) -> list[Node]:
    """The nodes right under one, in the order of the text."""
    return [child for child in _places(node) if child is not None]


def _places(node: Node) -> Sequence[Node | None]:  # noqa: C901 - one flat case for each kind of node
    match node:
        case tree.Name() | tree.Literal() | tree.Variable() | tree.Break() | tree.Continue() | tree.Empty():
            return ()
        case tree.Member() | tree.Call() | tree.Raise():
            return node.arguments or ()
        case tree.Chain():
            return (node.head, *node.steps)
        case tree.Assign():
            return node.target, node.value
        case tree.Evaluate():
            return (node.expression,)
        case tree.Binary():
            return node.left, node.right
        case tree.Unary() | tree.Await():
            return (node.operand,)
        case tree.If():
            return node.branches
        case tree.Branch() | tree.While():
            return (node.condition, *node.body)
        case tree.Index():
            return (node.index,)
        case tree.New():
            return (node.type, *(node.arguments or ()))
        case tree.Brackets():
            return (node.inner,)
        case tree.Ternary():
            return node.condition, node.yes, node.no
        case tree.AdjacentStrings():
            return node.lines
        case tree.Return():
            return (node.value,)
        case tree.ForEach():
            return (node.variable, node.collection, *node.body)
        case tree.For():
            return (node.variable, node.first, node.last, *node.body)
        case tree.Try():
            return (*node.body, *node.handler)
        case tree.Routine():
            return (*node.annotations, *node.parameters, *node.body)
        case tree.Parameter():
            return (node.default_node,)
        case tree.Annotation():
            return node.name, node.argument
        case tree.Declaration():
            return (*node.annotations, *node.variables)
        case tree.Execute():
            return (node.code,)
        case tree.HandlerChange():
            return node.event, node.handler
        case tree.Label():
            return (node.name,)
        case tree.Goto():
            return (node.label,)
        case tree.Broken():
            return node.names
        case _:
            assert_never(node)


def roots(module: tree.Module) -> list[Node]:
    """The declarations and every form of every method."""
    return [*module.declarations, *module.routines]


def walk(nodes: Iterable[Node]) -> Iterator[Node]:
    """These nodes and all under them, each before its children, in the order of the text."""
    waiting = list(nodes)[::-1]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(children(node))


def path_at(module: tree.Module, offset: int) -> list[Node]:
    """The nodes that hold the character at an offset, outermost first.

    Of several forms of a method, it takes the one that leads to the smallest node: that one has the code there.
    """
    paths = [_path_from(root, offset) for root in roots(module) if root.start <= offset < root.end]
    return min(paths, key=lambda path: path[-1].end - path[-1].start, default=[])


def node_at(module: tree.Module, offset: int) -> Node | None:
    """The innermost node that holds the character at an offset."""
    path = path_at(module, offset)
    return path[-1] if path else None


def _path_from(root: Node, offset: int) -> list[Node]:
    path = [root]
    while inner := next((child for child in children(path[-1]) if child.start <= offset < child.end), None):
        path.append(inner)
    return path


def assigned_keys(block: tree.Block) -> list[str]:
    """The folded name on the left of every assignment and of every loop in a block, at any depth and in any order."""
    keys = []
    waiting = block.copy()
    for statement in waiting:
        if type(statement) is tree.Assign:
            if type(statement.target) is tree.Name:
                keys.append(statement.target.key)
        elif type(statement) is tree.If:
            for branch in statement.branches:
                waiting += branch.body
        elif type(statement) is tree.ForEach or type(statement) is tree.For:
            keys.append(statement.variable.key)
            waiting += statement.body
        elif type(statement) is tree.While:
            waiting += statement.body
        elif type(statement) is tree.Try:
            waiting += statement.body + statement.handler
    return keys
