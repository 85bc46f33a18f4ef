"""Functions that only return a placeholder. Their callers are written for the real function, which is elsewhere."""

from agent_profile.onec.syntax.bsl import tree

_EMPTY_REFERENCE = ("пустаяссылка", "emptyref")


def is_stub(routine: tree.Routine) -> bool:
    """Whether it does no more than return a literal, an empty collection or an empty reference."""
    placeholders: set[str] = set()
    for statement in routine.body:
        match statement:
            case tree.Assign(target=tree.Name(key=key), value=value) if _is_placeholder(value, placeholders):
                placeholders.add(key)
            case tree.Return(value=value):
                return value is None or _is_placeholder(value, placeholders)
            case tree.Declaration():
                continue
            case _:
                return isinstance(statement, tree.Raise)
    return True


def _is_placeholder(expression: tree.Expression, variables: set[str]) -> bool:
    match expression:
        case tree.Literal() | tree.Unary(operand=tree.Literal()):
            return True
        case tree.Name():
            return expression.key in variables
        case tree.New():
            return not expression.arguments
        case tree.Chain(steps=[*_, tree.Member(key=key)]):
            return key in _EMPTY_REFERENCE
    return False
