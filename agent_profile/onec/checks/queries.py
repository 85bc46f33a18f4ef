"""The rules about query texts, and the check of the queries that dynamic lists and report schemas hold."""

import html
import re
from collections.abc import Iterator

from agent_profile.core.catalogue import Phrase
from agent_profile.onec.checks.query.checker import checker_for
from agent_profile.onec.checks.rule import Rule
from agent_profile.onec.checks.source import Source
from agent_profile.onec.findings import Finding
from agent_profile.onec.syntax.query import problems

RULES = [
    Rule(code, problems.severity(code), Phrase("query.title" + code.removeprefix("query").replace("-", "_")))
    for code in (*problems.ERRORS, *problems.WARNINGS)
]

# A scan of the text and not of the tree, which keeps neither columns nor the length of escapes.
_LIST_QUERY = re.compile(r"<([Qq]ueryText)>([^<]++)</\1>")
_SCHEMA_QUERY = re.compile(r"<((?:\w+:)?query)>([^<]++)</\1>")
_ESCAPE = re.compile(r"&#?\w++;")
_FORMS = ("form.xml", "form.form")
_SCHEMAS = ("template.xml", "template.dcs")


def check_file(source: Source) -> Iterator[Finding]:
    name = source.path.name.lower()
    if name in _FORMS and b"ueryText>" in source.data:
        matches = filter(_is_in_use, _LIST_QUERY.finditer(source.text))
    elif name in _SCHEMAS and b"DataSetQuery" in source.data:
        matches = filter(_is_query, _SCHEMA_QUERY.finditer(source.text))
    else:
        return
    checker = checker_for(source.workspace.scope(source.location.container) if source.location else None)
    for match in matches:
        escaped = match[2]
        for problem in checker.analyse(html.unescape(escaped)).problems:
            line, column = source.lines.position(match.start(2) + _escaped_offset(escaped, problem.offset))
            yield Finding(source.path, line, column, problem.severity, problem.code, problem.message)


def _is_query(match: re.Match[str]) -> bool:
    """Some tools keep XML or JSON of their own in a schema, since it is a handy template."""
    return not match[2].lstrip().startswith(("&lt;", "{", "["))


def _is_in_use(match: re.Match[str]) -> bool:
    """A list keeps its old text after «Произвольный запрос» is switched off, and an adopted form its base's."""
    text = match.string
    settings = text[max(text.rfind("DynamicList", 0, match.start()), 0) : match.start()]
    return "<ManualQuery>false" not in settings and text.rfind("<BaseForm", 0, match.start()) < 0


def _escaped_offset(escaped: str, offset: int) -> int:
    for escape in _ESCAPE.finditer(escaped):
        if escape.start() >= offset:
            break
        offset += len(escape[0]) - len(html.unescape(escape[0]))
    return offset
