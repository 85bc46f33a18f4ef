"""Writing an interceptor's parameters, and bringing them up to those of the method that it intercepts."""

from dataclasses import dataclass, replace

from agent_profile.host.paths import fold
from agent_profile.onec.semantic.extensions.parameters import are_in_place, parameter_keys
from agent_profile.onec.syntax.bsl.lexer import Tokens, tokenize
from agent_profile.onec.syntax.bsl.outline import Method
from agent_profile.onec.syntax.bsl.tree import Parameter

_PROCEED = ("продолжитьвызов", "proceedwithcall")


class NeedsDecision(ValueError):
    """The body uses ``names`` in a way that the new signature would break."""

    def __init__(self, names: list[str]) -> None:
        self.names = tuple(dict.fromkeys(names))


@dataclass(frozen=True)
class _Call:
    """One ``ПродолжитьВызов``. ``start:end`` is the text between its brackets."""

    name: str
    start: int
    end: int
    arguments: list[str]


def parameter_list(parameters: tuple[Parameter, ...], english: bool) -> str:
    """Without default values, as Designer writes it: callers get those of the original."""
    by_value = "Val " if english else "Знач "
    return ", ".join(by_value * one.by_value + one.name for one in parameters)


def header_with(text: str, method: Method, parameters: tuple[Parameter, ...], english: bool) -> str:
    tokens = tokenize(text, method.header_start, method.body_start)
    opening, closing = (tokens.starts[tokens.kinds.index(bracket)] for bracket in "()")
    listed = parameter_list(parameters, english)
    return text[method.header_start : opening + 1] + listed + text[closing : method.body_start]


def refreshed(text: str, method: Method, original: Method, english: bool) -> str:
    """The method with the original's parameters, which its ``ПродолжитьВызов`` calls pass on."""
    if are_in_place(method, original):
        pairs = zip(method.parameters, original.parameters, strict=True)
        parameters = tuple(replace(ours, by_value=theirs.by_value) for ours, theirs in pairs)
        return header_with(text, method, parameters, english) + text[method.body_start : method.end]
    ours, theirs = parameter_keys(method), parameter_keys(original)
    tokens = tokenize(text, method.body_start, method.body_end)
    calls = _proceeding_calls(text, tokens)
    pieces, copied = [header_with(text, method, original.parameters, english)], method.body_start
    for call in calls:
        if len(call.arguments) != len(ours) or call.start < copied:
            raise NeedsDecision([call.name])
        passed = dict(zip(ours, call.arguments, strict=True))
        if computed := [value for name, value in passed.items() if name not in theirs and fold(value) != name]:
            raise NeedsDecision(computed)
        arguments = (passed.get(fold(one.name), one.name) for one in original.parameters)
        pieces += [text[copied : call.start], ", ".join(arguments)]
        copied = call.end
    body = "".join([*pieces[1:], text[copied : method.end]])
    # A parameter that is gone would be undefined, and a new one would capture a variable of that name.
    clashes = _used(tokenize(body), {*ours} - {*theirs}) + _used(tokens, {*theirs} - {*ours})
    if clashes:
        raise NeedsDecision(clashes)
    return pieces[0] + body


def orphans(lines: list[str], method: Method, original: Method) -> tuple[str, ...]:
    """The parameters that ``lines`` use and the original no longer has."""
    gone = {*parameter_keys(method)} - {*parameter_keys(original)}
    return tuple(dict.fromkeys(_used(tokenize("\n".join(lines)), gone)))


def _used(tokens: Tokens, names: set[str]) -> list[str]:
    return [
        word
        for index, word in enumerate(tokens.texts[:-1])
        if fold(word) in names and tokens.kinds[index - 1] != "." and tokens.kinds[index + 1] != "("
    ]


def _proceeding_calls(text: str, tokens: Tokens) -> list[_Call]:
    return [
        _call(text, tokens, index)
        for index, word in enumerate(tokens.texts)
        if fold(word) in _PROCEED and tokens.kinds[index + 1] == "(" and tokens.kinds[index - 1] != "."
    ]


def _call(text: str, tokens: Tokens, name_index: int) -> _Call:
    name, depth, first, arguments = tokens.texts[name_index], 0, name_index + 2, []
    for index in range(first, len(tokens.kinds)):
        kind = tokens.kinds[index]
        if depth == 0 and kind in (",", ")"):
            arguments.append(text[tokens.starts[first] : tokens.starts[index - 1] + len(tokens.texts[index - 1])])
            first = index + 1
            if kind == ")":
                start = tokens.starts[name_index + 1] + 1
                return _Call(name, start, tokens.starts[index], [] if arguments == [""] else arguments)
        depth += (kind in ("(", "[")) - (kind in (")", "]"))
    raise NeedsDecision([name])
