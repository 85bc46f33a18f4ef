"""Short ways to write Python's syntax tree."""

import ast
from collections.abc import Sequence
from typing import TypeVar

Located = TypeVar("Located", ast.stmt, ast.expr)


def load(name: str) -> ast.expr:
    return ast.Name(name, ast.Load())


def constant(value: str | int | bool | None) -> ast.expr:
    return ast.Constant(value)


def call(function: str | ast.expr, *arguments: ast.expr) -> ast.expr:
    return ast.Call(load(function) if isinstance(function, str) else function, list(arguments), [])


def attribute(owner: ast.expr, name: str) -> ast.expr:
    return ast.Attribute(owner, name, ast.Load())


def item(owner: ast.expr, index: str | int) -> ast.expr:
    return ast.Subscript(owner, constant(index), ast.Load())


def tuple_of(items: Sequence[ast.expr]) -> ast.expr:
    return ast.Tuple(list(items), ast.Load())


def compare(left: ast.expr, operator: ast.cmpop, right: ast.expr) -> ast.expr:
    return ast.Compare(left, [operator], [right])


def assign(name: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Name(name, ast.Store())], value)


def assign_attribute(owner: ast.expr, name: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Attribute(owner, name, ast.Store())], value)


def at_line(node: Located, line: int) -> Located:
    """The nodes under it take its line unless they have their own."""
    node.lineno = node.end_lineno = line
    node.col_offset = node.end_col_offset = 0
    return node
