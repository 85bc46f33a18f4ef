"""Where the registry enters the checks of a module."""

import re
from collections.abc import Callable, Iterable

from agent_profile.host.collector import no_collections
from agent_profile.onec.checks.catalogue import RULE
from agent_profile.onec.checks.code.calls import check_returned
from agent_profile.onec.checks.code.context import ModuleContext
from agent_profile.onec.checks.code.declarations import check_declarations
from agent_profile.onec.checks.code.flow import check_routine
from agent_profile.onec.checks.source import Source
from agent_profile.onec.findings import Finding
from agent_profile.onec.syntax.bsl.outline import outline


def check_file(source: Source) -> Iterable[Finding]:
    # A password-protected module is binary from its header on. A later NUL is damage, and gets reported.
    if not source.is_module or "\0" in source.text[:16]:
        return
    with no_collections():
        module = ModuleContext(source, _focused(source.text, source.focus) if source.focus else source.text)
        check_declarations(module)
        for routine in module.tree.routines:
            if not routine.is_broken:
                check_routine(module, routine)
        check_returned(module)
        for routine in module.tree.routines:
            routine.body.clear()
        problems = module.problems
        vars(module).clear()  # Its types point back at it, and would keep the text until a full collection.
    for problem in problems:
        severity = problem.severity or RULE[problem.code].severity
        yield Finding(source.path, *source.lines.position(problem.at), severity, problem.code, problem.message)


def _focused(text: str, is_wanted: Callable[[str], bool]) -> str:
    """The text with spaces for the bodies that are of no interest, so that offsets hold."""
    pieces, copied = [], 0
    for method in outline(text):
        if method.end > method.body_end and not is_wanted(text[method.start : method.end]):
            body = text[method.body_start : method.body_end]
            if not _spans_branches(body):
                pieces += [text[copied : method.body_start], ("\n" * body.count("\n")).ljust(len(body))]
                copied = method.body_end
    return "".join([*pieces, text[copied:]])


_DIRECTIVE = re.compile(r"\n[ \t]*+#[ \t]*+(Конец|End|Иначе|Els)?", re.IGNORECASE)


def _spans_branches(body: str) -> bool:
    """Whether a preprocessor block begins or ends outside the body."""
    depth = 0
    for word in _DIRECTIVE.findall(body) if "#" in body else ():
        if word and not depth:
            return True
        depth += 1 if not word else -(word.lower() in ("конец", "end"))
    return depth != 0
