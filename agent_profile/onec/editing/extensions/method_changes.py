"""Our changes to a vendor's module, method by method, and the interceptor that would carry each."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from agent_profile.host import line_diff
from agent_profile.host.paths import fold
from agent_profile.onec.editing.extensions.merging import merge
from agent_profile.onec.semantic.extensions.controlled import Change, ControlledCopy, body_lines, significant
from agent_profile.onec.syntax.bsl.lexer import tokenize
from agent_profile.onec.syntax.bsl.outline import Method, outline

Action = Literal["own_method", "before", "after", "change", "signature", "deleted", "module_code"]
VendorState = Literal["unchanged", "changed", "merges", "conflict", "removed", "same", "namesake"]


@dataclass(frozen=True)
class _Version:
    method: Method
    body: list[str]

    @property
    def content(self) -> tuple[object, ...]:
        return self.method.parameters, self.method.is_function, significant(self.body)


def module_steps(old_text: str, new_text: str, our_text: str) -> Iterator[tuple[str, Action, VendorState]]:
    """The method's name is empty for the module's variables and statements."""
    olds, news, owns = (_methods(text) for text in (old_text, new_text, our_text))
    for key, known in (olds | owns).items():
        old, new, ours = olds.get(key), news.get(key), owns.get(key)
        if ours is None:
            yield known.method.name, "deleted", "changed" if new else "same"
        elif old is None:
            state: VendorState = "unchanged" if new is None else "same" if new.content == ours.content else "namesake"
            yield known.method.name, "own_method", state
        elif old.content != ours.content:
            copy = _as_copy(significant(old.body), significant(ours.body))
            action = _action(old, ours, copy)
            yield known.method.name, action, _vendor_state(old, new, ours, copy if action == "change" else None)
    old_code, new_code, our_code = (_outside_methods(text) for text in (old_text, new_text, our_text))
    if old_code != our_code:
        yield "", "module_code", "unchanged" if new_code == old_code else "same" if new_code == our_code else "changed"


def _methods(text: str) -> dict[tuple[str, int], _Version]:
    found: dict[tuple[str, int], _Version] = {}
    for method in outline(text):
        branch = 0
        while (fold(method.name), branch) in found:
            branch += 1
        found[fold(method.name), branch] = _Version(method, body_lines(text, method))
    return found


def _outside_methods(text: str) -> list[str]:
    methods = outline(text)
    gaps = zip([0, *(one.end for one in methods)], [*(one.start for one in methods), len(text)], strict=True)
    tokens = tokenize("\n".join(text[start:end] for start, end in gaps))
    return [fold(word) for kind, word in zip(tokens.kinds, tokens.texts, strict=True) if kind != "directive"]


def _as_copy(old: list[str], ours: list[str]) -> ControlledCopy:
    changes = [
        Change(start, end, start, inserted=ours[our_start:our_end])
        for tag, start, end, our_start, our_end in line_diff.opcodes(old, ours)
        if tag != "equal"
    ]
    return ControlledCopy(old, changes=changes)


def _action(old: _Version, ours: _Version, copy: ControlledCopy) -> Action:
    """«Перед» and «После» survive any change of the body, so they are preferred wherever they mean the same."""
    if old.content[:2] != ours.content[:2]:
        return "signature"
    vendor, own = copy.vendor, significant(ours.body)
    if not old.method.is_function and len(own) > len(vendor):
        if own[: len(vendor)] == vendor and _is_separable(vendor, own[len(vendor) :], old.method):
            return "after"
        if own[-len(vendor) :] == vendor and _is_separable(own[: -len(vendor)], vendor, old.method):
            return "before"
    return "change"


def _is_separable(first: list[str], second: list[str], method: Method) -> bool:
    """The first part never leaves the method, and sets no local variable that the second reads."""
    head, tail = tokenize("\n".join(first)), tokenize("\n".join(second))
    starts = ("", ";", "Then", "Else", "Do", "Try", "Except", "For", "Each", "directive")
    triples = zip(["", *head.kinds], head.texts, head.kinds[1:], strict=False)
    assigned = {fold(word) for before, word, after in triples if before in starts and after in ("=", "In")}
    assigned -= {fold(parameter.name) for parameter in method.parameters if not parameter.by_value}
    read = {fold(word) for before, word in zip(["", *tail.kinds], tail.texts, strict=False) if before != "."}
    return "Return" not in head.kinds and not assigned & read


def _vendor_state(old: _Version, new: _Version | None, ours: _Version, copy: ControlledCopy | None) -> VendorState:
    if new is None:
        return "removed"
    if new.content in (old.content, ours.content):
        return "unchanged" if new.content == old.content else "same"
    if copy is None:
        return "changed"
    merged = merge(copy, new.body)
    return "conflict" if merged.conflicts else "same" if len(merged.absorbed) == len(copy.changes) else "merges"
