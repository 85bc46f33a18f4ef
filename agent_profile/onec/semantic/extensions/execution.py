"""Whether an interceptor still runs as its original does: the same «Асинх» and compilation directive."""

from typing import Literal

from agent_profile.host.paths import fold
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.contexts import AT_SERVER, DIRECTIVES, Directive
from agent_profile.onec.schema.kinds import ModuleKind
from agent_profile.onec.syntax.bsl.outline import Method

Difference = Literal["", "doubtful", "breaking"]


def difference(method: Method, original: Method, module: ModuleKind | None) -> Difference:
    """Without a directive, a form's or a command's method runs on the server, and others where their module does."""
    default = AT_SERVER if module in (kinds.FORM_MODULE, kinds.COMMAND_MODULE) else None
    ours, theirs = (_directive(side) or default for side in (method, original))
    is_copy = method.interceptor is not None and method.interceptor.kind == "change"
    if ours and theirs and not ours.targets & theirs.targets:
        return "breaking"
    if method.is_async != original.is_async:
        # Callers would get a promise for a value or the reverse, and a copy takes over the original's «Ждать».
        return "breaking" if original.is_function or (is_copy and original.is_async) else "doubtful"
    return "doubtful" if ours and theirs and ours != theirs else ""


def modifiers(method: Method) -> str:
    """The directives and keywords before its name."""
    keywords = ["Асинх"] * method.is_async + ["Функция" if method.is_function else "Процедура"]
    return " ".join([*(f"&{directive}" for directive in method.directives), *keywords])


def _directive(method: Method) -> Directive | None:
    return next((DIRECTIVES[fold(written)] for written in method.directives if fold(written) in DIRECTIVES), None)
