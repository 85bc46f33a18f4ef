"""Parses a batch of queries. A mistake costs one statement, and the rest are still parsed."""

from contextlib import suppress

from agent_profile.onec.syntax.query.clauses import Batch, BrokenStatement, Query, Statement
from agent_profile.onec.syntax.query.cursor import QuerySyntaxError, TooDeepError
from agent_profile.onec.syntax.query.grammar import StatementParser
from agent_profile.onec.syntax.query.lexer import tokenize
from agent_profile.onec.syntax.query.recovery import RecoveringParser
from agent_profile.onec.syntax.query.tree import Expression, Unparsed


def parse(text: str, recover: bool = True) -> Batch:
    """Never fails. Without ``recover`` a broken statement is not read a second time, and has no ``query``."""
    tokens = tokenize(text)
    parser = StatementParser(tokens)
    statements: list[Statement] = []
    semicolons = [0]
    while parser.kinds[parser.at] != "end":
        if parser.take(";"):
            semicolons[-1] += 1
            continue
        first = parser.at
        semicolons.append(0)
        try:
            statements.append(parser.statement())
            continue
        except QuerySyntaxError as error:
            parser.problems.append(error.problem)
            query = _recovered(RecoveringParser(tokens, first)) if recover else None
        except TooDeepError:
            query = None
        parser.depth = parser.height = parser.braces = 0
        while parser.kinds[parser.at] not in (";", "end"):
            parser.at += 1
        start, end = tokens.starts[first], parser.end()
        statements.append(BrokenStatement(start, end, text[start:end], query))
    return Batch(0, len(text), statements, semicolons, parser.problems, parser.parameters)


def parse_expression(text: str) -> Expression:
    """One expression, in which any function may be called. It is ``Unparsed`` if the text is anything else."""
    parser = RecoveringParser(tokenize(text))
    with suppress(QuerySyntaxError, TooDeepError):
        expression = parser.expression()
        if parser.kinds[parser.at] == "end":
            return expression
    return Unparsed(0, len(text), [])


def _recovered(parser: RecoveringParser) -> Query | None:
    try:
        return parser.recover()
    except TooDeepError:
        return None
