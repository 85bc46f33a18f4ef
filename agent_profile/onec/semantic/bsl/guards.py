"""Conditions under which library code uses objects that this configuration may lack."""

from agent_profile.onec.metadata.scope import Scope
from agent_profile.onec.schema import kinds
from agent_profile.onec.syntax.bsl import tree
from agent_profile.onec.syntax.bsl.lexer import string_value

_SUBSYSTEM_EXISTS = frozenset({"подсистемасуществует", "subsystemexists"})
_PLAIN = frozenset({tree.Name, tree.Literal, tree.Call})
_METADATA = frozenset({"метаданные", "metadata"})


def asks_for_presence(scope: Scope, condition: tree.Expression) -> bool:
    """Whether it searches the metadata, or asks for a subsystem that is not known to be there."""
    while type(condition) is tree.Binary:
        if type(condition.right) not in _PLAIN and asks_for_presence(scope, condition.right):
            return True
        condition = condition.left
    if type(condition) is tree.Unary:
        return asks_for_presence(scope, condition.operand)
    if type(condition) is tree.Brackets:
        return asks_for_presence(scope, condition.inner)
    if type(condition) is not tree.Chain:
        return False
    last = condition.steps[-1]
    if type(last) is not tree.Member or not last.arguments:
        return False
    if last.key in _SUBSYSTEM_EXISTS:
        return not _is_present(scope, last.arguments[0])
    if not last.key.startswith(("найти", "find")):
        return False
    keys = (part.key for part in (condition.head, *condition.steps) if isinstance(part, tree.Name | tree.Member))
    return not _METADATA.isdisjoint(keys)


def is_for_absent_cloud(scope: Scope, object_name: str) -> bool:
    """SSL ships code for the service model that runs only beside the cloud technology library."""
    if "ВМоделиСервиса" not in object_name and "SaaS" not in object_name:
        return False
    return not any(scope.has(kinds.SUBSYSTEM, name) for name in ("ТехнологияСервиса", "CloudTechnology"))


def _is_present(scope: Scope, argument: tree.Expression | None) -> bool:
    if not isinstance(argument, tree.Literal) or argument.kind != "string":
        return False
    first, *inner = string_value(argument.text).split(".")
    subsystem = scope.get(kinds.SUBSYSTEM, first)
    for name in inner:
        subsystem = subsystem.child(name, kinds.SUBSYSTEM) if subsystem else None
    return subsystem is not None
