"""What the bare names of one method stand for.

Compiled code gets its module instance as ``module``. A local variable is a Python local, and holds a ``Reference``
only if something else may write it.
"""

import ast
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from agent_profile.onec.api.table import platform_api
from agent_profile.onec.runtime.compiler.nodes import (
    assign,
    assign_attribute,
    attribute,
    call,
    constant,
    item,
    load,
)
from agent_profile.onec.runtime.errors import NotCompiled
from agent_profile.onec.runtime.stack import ModuleSource
from agent_profile.onec.syntax.bsl import tree
from agent_profile.onec.syntax.bsl.walking import walk

MODULE = "module"
EVALUATE_KEYS = ("вычислить", "eval")


@dataclass(frozen=True)
class OwnMethod:
    """``slot`` is its key in the ``functions`` of a module."""

    slot: str
    routine: tree.Routine


class Surroundings(Protocol):
    """The names that a method sees outside itself, by folded name."""

    @property
    def source(self) -> ModuleSource: ...

    def variable_slot(self, key: str) -> str | None: ...

    def own_method(self, key: str) -> OwnMethod | None: ...

    def has_context_property(self, key: str) -> bool: ...

    def has_context_method(self, key: str) -> bool: ...

    def has_common_module(self, key: str) -> bool: ...

    def global_module_of(self, key: str) -> str | None:
        """The global common module that exports a method."""

    def knows_all_names(self) -> bool:
        """False for an extension without its base, where an unknown name may be the base's."""


class Scope:
    def __init__(self, outer: Surroundings, body: tree.Block) -> None:
        self.outer = outer
        self.locals: dict[str, str] = {}
        """The Python name of each variable met so far."""
        self.globals: dict[str, object] = {}
        self._temporaries = 0
        self._shared: set[str] = set()
        self._shares_all = False
        self._find_shared(walk(body))

    def _find_shared(self, nodes: Iterable[tree.Node]) -> None:
        for node in nodes:
            if isinstance(node, tree.Execute) or (isinstance(node, tree.Call) and node.key in EVALUATE_KEYS):
                self._shares_all = True
            elif isinstance(node, tree.Member | tree.Call) and node.arguments:
                self._shared.update(argument.key for argument in node.arguments if type(argument) is tree.Name)

    def fault(self, offset: int, text: str) -> NotCompiled:
        source = self.outer.source
        return NotCompiled(text, source.place(source.lines.line(offset)))

    def temporary(self) -> str:
        self._temporaries += 1
        return f"temporary_{self._temporaries}"

    def held(self, value: object) -> ast.expr:
        """An expression for a value that Python's syntax tree cannot hold."""
        name = f"constant_{len(self.globals)}"
        self.globals[name] = value
        return load(name)

    def declare(self, key: str, *, is_shared: bool = False) -> str:
        if is_shared:
            self._shared.add(key)
        return self.locals.setdefault(key, f"local_{len(self.locals)}")

    def is_shared(self, key: str) -> bool:
        return self._shares_all or key in self._shared

    def visible_variables(self) -> ast.expr:
        """A dictionary of their references, for ``Выполнить``."""
        return ast.Dict([constant(key) for key in self.locals], [load(name) for name in self.locals.values()])

    def reference(self, name: tree.Name) -> ast.expr:
        """The name as an argument that the callee may assign to."""
        if name.key in self.locals:
            return load(self.locals[name.key])
        if slot := self.outer.variable_slot(name.key):
            return item(attribute(load(MODULE), "variables"), slot)
        if self.outer.has_context_property(name.key):
            return call("PropertyReference", *self._in_context(name))
        return self.read(name)

    def read(self, name: tree.Name) -> ast.expr:
        key = name.key
        if key in self.locals and not self.is_shared(key):
            return load(self.locals[key])
        if key in self.locals or self.outer.variable_slot(key):
            return attribute(self.reference(name), "value")
        if self.outer.has_context_property(key):
            return call("get_property", *self._in_context(name))
        if self.outer.has_common_module(key):
            return call(attribute(load(MODULE), "common_module"), constant(key))
        if known := platform_api().property(key):
            return call("read_global", constant(known.name))
        return self.unknown(name, "Переменная не определена")

    def unknown(self, name: tree.Name | tree.Call, complaint: str) -> ast.expr:
        if self.outer.knows_all_names():
            raise self.fault(name.start, f"{complaint} ({name.name})")
        return call("unsupported", constant(name.name))

    def introduce(self, name: tree.Name) -> None:
        """An assignment makes a variable, from its place in the text on, unless the name means something already."""
        key, outer = name.key, self.outer
        if key in self.locals or outer.variable_slot(key) or outer.has_context_property(key):
            return
        known = platform_api().property(key)
        if not outer.has_common_module(key) and not (known and known.read_only):
            self.declare(key)

    def write(self, name: tree.Name, value: ast.expr) -> ast.stmt:
        key = name.key
        if key in self.locals and not self.is_shared(key):
            return assign(self.locals[key], value)
        if key in self.locals or self.outer.variable_slot(key):
            return assign_attribute(self.reference(name), "value", value)
        if self.outer.has_context_property(key):
            return ast.Expr(call("set_property", *self._in_context(name), value))
        return ast.Expr(call("refuse_writing", constant(name.name), value))

    def _in_context(self, name: tree.Name) -> tuple[ast.expr, ...]:
        return attribute(load(MODULE), "this"), constant(name.key), constant(name.name)
