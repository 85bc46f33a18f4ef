"""A form as text: a tree for a person, and the same in fewer characters for a model."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import accumulate

from agent_profile.onec.layout.form_model import FormModel
from agent_profile.onec.metadata.forms import FormAttribute, FormItem, Handler
from agent_profile.onec.schema.forms.elements import BARS, RUSSIAN_KINDS

OUTLINE_CHARACTERS = 4500

_KINDS = {**RUSSIAN_KINDS, "AutoCommandBar": "КоманднаяПанель", "ContextMenu": "КонтекстноеМеню"}
_SHORT = {"UsualGroup": "Group", "AutoCommandBar": "Bar", "CommandBar": "Bar", "LabelDecoration": "Text"}
_TITLE_CHARACTERS = 50
_LINE_OVERHEAD = 8


def item_tree(model: FormModel, items: Iterable[FormItem], *, russian: bool, indent: str = "") -> Iterator[str]:
    shown = list(filter(_is_worth_showing, items))
    for item in shown:
        branch, below = ("└─ ", "   ") if item is shown[-1] else ("├─ ", "│  ")
        kind = _KINDS.get(item.kind, item.kind) if russian else item.kind
        caption = _quoted(model.caption(item)) if _shows_caption(item) else ""
        yield indent + branch + " ".join(filter(None, [item.name, f"[{kind}]", caption, *_facts(model, item)]))
        yield from item_tree(model, item.children, russian=russian, indent=indent + below)


def item_outline(model: FormModel, items: Iterable[FormItem], budget: int = OUTLINE_CHARACTERS) -> list[str]:
    """One space a level. Groups open level by level, command bars last, while the text stays within ``budget``."""
    top = list(filter(_is_worth_showing, items))
    opened: set[str] = set()
    for allowed_bars in (False, True):
        pending = deque(top)
        while pending:
            item = pending.popleft()
            children = list(filter(_is_worth_showing, item.children))
            cost = 0 if item.name in opened else sum(len(_line(model, child)) + _LINE_OVERHEAD for child in children)
            if [item] == top or (cost <= budget and (allowed_bars or item.kind not in BARS)):
                budget -= cost
                opened.add(item.name)
                pending += children
    return list(_outline(model, top, opened, 0))


def shortened(entries: list[str], budget: int, more: str) -> list[str]:
    """As many as fit, then ``more`` with the number that did not."""
    sizes = accumulate(len(entry) + 2 for entry in entries)
    fitting = sum(size <= budget for size in sizes)
    return entries[:fitting] + [f"…{len(entries) - fitting} more: {more}"] * (fitting < len(entries))


def _outline(model: FormModel, items: Iterable[FormItem], opened: set[str], depth: int) -> Iterator[str]:
    for item in filter(_is_worth_showing, items):
        folded = 0 if item.name in opened else _count(item)
        yield " " * depth + _line(model, item) + f" …{folded} items" * bool(folded)
        yield from () if folded else _outline(model, item.children, opened, depth + 1)


def _count(item: FormItem) -> int:
    return sum(1 + _count(child) for child in item.children if _is_worth_showing(child))


def _line(model: FormModel, item: FormItem) -> str:
    """A title only where nothing else says what the item is, and ``~`` for the item's name in a handler's."""
    kind = _SHORT.get(item.kind, item.kind.removesuffix("Field"))
    caption = _quoted(model.caption(item)) if item.kind in ("Page", "LabelDecoration") else ""
    facts = (fact.replace(f"→{item.name}", "→~") for fact in _facts(model, item))
    return " ".join(filter(None, [kind, item.name, caption, *facts]))


def attribute_list(model: FormModel) -> list[str]:
    return [_attribute(one) for one in model.attributes.values()]


def command_list(model: FormModel) -> list[str]:
    layers = [*(model.original.body.commands if model.original else ()), *model.body.commands]
    return list({one.name: one.name + _action(one.name, one.handlers) for one in layers}.values())


def handler_list(handlers: Iterable[Handler]) -> list[str]:
    return [f"{one.event}{f'/{one.call_type}' * bool(one.call_type)}→{one.method}" for one in handlers]


def _action(name: str, handlers: tuple[Handler, ...]) -> str:
    return "".join(f"→{one.method}" for one in handlers if one.method != name)


def _attribute(attribute: FormAttribute) -> str:
    columns = f" ({', '.join(column.name for column in attribute.columns)})" * bool(attribute.columns)
    source = f" ← {attribute.main_table}" * bool(attribute.main_table)
    return f"{'*' * attribute.main}{attribute.name}: {str(attribute.type) or 'Произвольный'}{columns}{source}"


def _is_worth_showing(item: FormItem) -> bool:
    return not item.is_auxiliary or bool(item.handlers) or any(map(_is_worth_showing, item.children))


def _shows_caption(item: FormItem) -> bool:
    return (
        item.kind not in ("Pages", "ButtonGroup", "ColumnGroup", "CommandBar")
        and item.properties.get("ShowTitle") != "false"
    )


def _facts(model: FormModel, item: FormItem) -> list[str]:
    is_row = item.kind == "UsualGroup" and item.properties.get("Group") != "Vertical"
    command = item.command.removeprefix("Form.Command.") if item.command != "0" else ""
    return [
        "↔" * is_row,
        f"= {item.data_path}" * bool(item.data_path),
        f"▶ {command}" * bool(command),
        "(hidden)" * (item.properties.get("Visible") == "false"),
        "(+)" * model.is_added(item),
        *handler_list(item.handlers),
    ]


def _quoted(title: str) -> str:
    title = " ".join(title.split())
    return f"«{title[:_TITLE_CHARACTERS]}{'…' * (len(title) > _TITLE_CHARACTERS)}»" if title else ""
