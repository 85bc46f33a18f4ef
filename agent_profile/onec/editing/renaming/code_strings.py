"""The names in a module's strings that a convention gives a meaning to, and that the model leaves alone."""

import re
from collections.abc import Sequence

from agent_profile.host.paths import fold
from agent_profile.onec.editing.renaming.dotted_names import path_around, symbol_in_path
from agent_profile.onec.schema import kinds
from agent_profile.onec.semantic.bsl.model import ModuleModel
from agent_profile.onec.semantic.bsl.values import Type, Value, resolved
from agent_profile.onec.semantic.restrictions.conditions import ssl_restriction_names
from agent_profile.onec.semantic.symbols import Symbol
from agent_profile.onec.syntax.bsl import tree, walking
from agent_profile.onec.syntax.bsl.lexer import string_offset, string_value

_GIVES_RESTRICTION = ("призаполненииограничениядоступа", "onfillaccessrestriction")
_RESTRICTION_TEXTS = ("текст", "text", "текстдлявнешнихпользователей", "textforexternalusers")
_TAKES_TEST = re.compile(r"добавить(?:серверный|клиентский)?тест|перед|после").fullmatch
_TELLS_USER = ("сообщитьпользователю", "messagetouser")
_FIELD_OF_MESSAGE = 2
_CHECKED_ATTRIBUTES = re.compile(r"проверяемы\w+реквизит|checkedattributes|attributes(?:not)?tocheck").search
_TABLE_CELL = ("путьктабличнойчасти", "pathtotabularsection")
_ROW_NUMBER = re.compile(r"\[[^\]]*+\]")
_DATA_PATH = re.compile(r"\w++(?:\.\w++)*+(?:\[[^\]]*+\]?+(?:\.\w++)?+)?+|\]\.\w++")
_TRANSLATED = re.compile(r"\s*+\w++\s*+=\s*+'([^']*+)'[\s;]*+")


def symbols_in_string(model: ModuleModel, start: int, end: int) -> list[Symbol]:
    """What the word at ``model.text[start:end]`` means, if it is in a string and its meaning is sure."""
    path = walking.path_at(model.tree, start)
    literal = path[-1] if path else None
    if not isinstance(literal, tree.Literal) or literal.kind != "string":
        return []
    if restricted := _in_restriction(model, path, literal, start):
        return restricted
    words, index = path_around(model.text, start, end)
    symbol = (
        _test_method(model, path, words)
        or _in_data_path(model, path, literal, start)
        or symbol_in_path(model.context.world.scope, words, index)
    )
    return [symbol] if symbol else []


def _assigned_property(path: Sequence[tree.Node]) -> str:
    assignment = next((node for node in reversed(path) if isinstance(node, tree.Assign)), None)
    step = assignment.target.steps[-1] if assignment and isinstance(assignment.target, tree.Chain) else None
    return step.key if isinstance(step, tree.Member) else ""


def _in_restriction(model: ModuleModel, path: Sequence[tree.Node], literal: tree.Literal, start: int) -> list[Symbol]:
    routine, subject = path[0], model.context.subject
    is_given = isinstance(routine, tree.Routine) and routine.key.endswith(_GIVES_RESTRICTION)
    if not (is_given and subject and subject.kind.has_manager and _assigned_property(path) in _RESTRICTION_TEXTS):
        return []
    names = ssl_restriction_names(string_value(literal.text), subject.russian_name, model.context.world.scope)
    here = (found for found in names if literal.start + string_offset(literal.text, found.start) == start)
    return [found.symbol for found in here if found.symbol]


def _test_method(model: ModuleModel, path: Sequence[tree.Node], words: list[str]) -> Symbol | None:
    """YAxUnit's ``ДобавитьТест("Имя")`` names a method of the same module."""
    call = path[-2]
    if not (isinstance(call, tree.Member) and _TAKES_TEST(call.key) and (call.arguments or [None])[0] is path[-1]):
        return None
    methods = model.context.interface.methods.get(fold(words[0])) if len(words) == 1 else None
    return methods[0].method_symbol if methods else None


def _in_data_path(model: ModuleModel, path: Sequence[tree.Node], literal: tree.Literal, start: int) -> Symbol | None:
    """``"Объект.Товары[0].Цена"`` on a form, or ``"Товары.Цена"`` in an object's module."""
    text = literal.text[1:-1]
    translated = _TRANSLATED.fullmatch(text)
    written = translated[1] if translated else text
    if model.context.kind in (kinds.MANAGER_MODULE, kinds.MODULE) or not _DATA_PATH.fullmatch(written):
        return None
    before = _table_before(path, literal) + written[: start - literal.start - 1 - text.rfind(written)]
    names = _ROW_NUMBER.sub("", _table_before(path, literal) + written).partition("[")[0].split(".")
    index = _ROW_NUMBER.sub("", before).count(".")
    names_a_field = _takes_field(path)
    if len(names) == 1 and not names_a_field:
        return None
    symbols = _followed(model, names)
    main = next((form.main_attribute for form in model.context.forms if form.main_attribute), None)
    if not symbols and names_a_field and main:
        symbols = _followed(model, [main.name, *names])[1:]
    is_whole = len(symbols) >= min(len(names), 2)
    return symbols[index] if is_whole and index < len(symbols) else None


def _table_before(path: Sequence[tree.Node], literal: tree.Literal) -> str:
    """What leads to a column that stands apart: in ``"Товары[" + Номер + "].Цена"``, or in SSL's call for that."""
    holder = path[-2]
    if isinstance(holder, tree.Member) and holder.key in _TABLE_CELL and holder.arguments:
        table = holder.arguments[0]
        return f"{table.value}." if isinstance(table, tree.Literal) and table is not literal else ""
    if isinstance(holder, tree.Binary) and literal.text.startswith('"]'):
        first = tree.left_spine(holder)[0].left
        return str(first.value) if isinstance(first, tree.Literal) else ""
    return ""


def _takes_field(path: Sequence[tree.Node]) -> bool:
    """Whether the string is the field of a message, or an element of the list of attributes to check."""
    nodes = [node for node in path if not isinstance(node, tree.Binary) and not _is_translation(node)]
    holder = nodes[-2]
    if isinstance(holder, tree.Assign):
        return _assigned_property(path) in ("поле", "field") and _is_message(holder.target)
    if not isinstance(holder, tree.Member):
        return False
    if holder.key in _TELLS_USER:
        # A key of data beside the field may make it another object's.
        _, key, field = [*(holder.arguments or ()), None, None, None][: _FIELD_OF_MESSAGE + 1]
        is_own = key is None or (
            isinstance(key, tree.Name) and key.key in ("этотобъект", "thisobject", "ссылка", "ref")
        )
        return is_own and field in path
    chain = nodes[-3]
    head = chain.head if isinstance(chain, tree.Chain) else None
    return holder.key in _TABLE_CELL or (isinstance(head, tree.Name) and bool(_CHECKED_ATTRIBUTES(head.key)))


def _is_translation(node: tree.Node) -> bool:
    return isinstance(node, tree.Call) and node.key in ("нстр", "nstr")


def _is_message(target: tree.Name | tree.Chain) -> bool:
    head = target.head if isinstance(target, tree.Chain) else None
    return isinstance(head, tree.Name) and any(word in head.key for word in ("сообщ", "message"))


def _followed(model: ModuleModel, names: list[str]) -> list[Symbol]:
    symbols: list[Symbol] = []
    holder = model.context.this
    for name in names:
        slot = holder.members.slots.get(fold(name)) if holder else None
        if slot is None or slot.symbol is None:
            break
        symbols.append(slot.symbol)
        holder = _only_type(slot.value())
        if holder and holder.row:
            holder = _only_type(holder.row())
        elif holder and holder.family == "ТабличнаяЧасть" and holder.subject:
            holder = model.context.world.type(f"СтрокаТабличнойЧасти.{holder.subject.russian_name}")
    return symbols


def _only_type(value: Value | None) -> Type | None:
    value = resolved(value)
    return value.types[0] if value and value.family else None
