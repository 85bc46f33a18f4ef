"""The places that a renaming leaves as they are because it cannot tell what they mean."""

import re
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

from agent_profile.core.catalogue import Phrase, phrase
from agent_profile.host.paths import fold
from agent_profile.onec.editing.renaming.dotted_names import path_around, symbol_in_path
from agent_profile.onec.editing.renaming.fills import MAY_FILL
from agent_profile.onec.editing.renaming.readings import Reading
from agent_profile.onec.editing.renaming.spelling import Word
from agent_profile.onec.editing.renaming.targets import Sort, Target, identity
from agent_profile.onec.schema import kinds
from agent_profile.onec.semantic.bsl.assigned_arguments import executed_code
from agent_profile.onec.semantic.bsl.model import ModuleModel
from agent_profile.onec.semantic.bsl.values import Listing, Type, Value
from agent_profile.onec.semantic.symbols import (
    Certainty,
    LocalNameSymbol,
    MetadataSymbol,
    Occurrence,
    Role,
    VariableSymbol,
)
from agent_profile.onec.syntax.bsl import tree, walking

_LONGEST_LINE = 200
_BAGS = frozenset({
    "Структура", "ФиксированнаяСтруктура", "ВыборкаИзРезультатаЗапроса", "СтрокаТаблицыЗначений",
    "СтрокаДереваЗначений", "КоллекцияКолонокТаблицыЗначений", "ПараметрыМакетаТабличногоДокумента",
})  # fmt: skip
"""Values whose keys are the code's own, though they are often copied from an object."""
_WORDS_IN_A_ROW = re.compile(r"\w\s++(?!(?:Убыв|Возр|Desc|Asc)\b)\w", re.IGNORECASE).search
_LIKE_QUERY = re.compile(r"[=&]|\b(?:ГДЕ|КАК|ИЛИ|ПО|ИЗ|ВЫБРАТЬ|WHERE|AS|AND|OR|BY|FROM|SELECT)\b").search
_COLLECTIONS = {
    Sort.FORM_ITEM: ("элементы", "items", "элементыформы", "formitems", "подчиненныеэлементы", "childitems"),
    Sort.FORM_COMMAND: ("команды", "commands"),
    Sort.FORM_PARAMETER: ("параметры", "parameters"),
}
_PEOPLES_WORDS = re.compile(r"<(?:\w++:)?+(?:content|Comment|Description|presentation|title)\b")
_IS_OF_FORM = re.compile(r"(?:^Common|\.)Form\.").search
_MAY_HOLD_NAMES = (Sort.FIELD, Sort.FORM_ATTRIBUTE, Sort.FORM_PARAMETER)


class Likelihood(IntEnum):
    HIGH = 0
    MEDIUM = 1
    LOW = 2


@dataclass(frozen=True)
class Doubt:
    path: Path
    line: int
    text: str
    reason: Phrase
    likelihood: Likelihood


def doubt_at(reading: Reading, offset: int, reason: str, likelihood: Likelihood, **values: object) -> Doubt:
    text = reading.line_text(offset).strip()[:_LONGEST_LINE]
    line = reading.lines.line(offset)
    return Doubt(reading.path, line, text, phrase(f"rename.why_{reason}", **values), likelihood)


def receiver_at(model: ModuleModel, offset: int) -> Value | None:
    """The value before the dot of the member that starts at an offset."""
    *_, chain, step = [None, None, *walking.path_at(model.tree, offset)]
    if not (isinstance(chain, tree.Chain) and isinstance(step, tree.Member)):
        return None
    place = chain.steps.index(step)
    return model.value_of(chain.steps[place - 1] if place else chain.head)


def may_have_any(option: Type) -> bool:
    return option.family in _BAGS or (option.members.listing is Listing.OPEN and option.subject is None)


class Namesakes:
    """Judges the places of one file that spell the old name and are not known to be the target.

    A file ``is_home`` if it belongs to the target's own object, form or module.
    """

    def __init__(self, target: Target, reading: Reading, is_home: bool, owner: Word | None) -> None:
        self._target, self._reading, self._is_home, self._owner = target, reading, is_home, owner
        self._names_owner = owner is not None and owner.stands_in(reading.text)
        in_module = target.sort in (Sort.METHOD, Sort.MODULE_VARIABLE)
        self._is_private = target.sort is Sort.LOCAL or (in_module and not target.is_exported)

    def judge(self, start: int, end: int) -> Doubt | None:
        """None for a place that is known to be something else."""
        if self._is_private and not self._is_home:
            return None
        reading = self._reading
        meanings = reading.at.get(start, [])
        if meanings and meanings[0].symbol:
            return self._as_key(start, meanings) or self._as_declared(start, meanings)
        if meanings and start in reading.in_queries:
            return self._in_query(start, end)
        return self._in_module(reading.model, start, end) if reading.model else self._in_data(start, end, meanings)

    def _nearness(self, offset: int) -> Likelihood:
        if self._is_home or self._method_names_owner(offset):
            return Likelihood.HIGH
        return Likelihood.MEDIUM if self._names_owner else Likelihood.LOW

    def _method_names_owner(self, offset: int) -> bool:
        return self._names_owner and self._owner is not None and self._owner.stands_in(self._method_text(offset))

    def _method_text(self, offset: int) -> str:
        routines = self._reading.model.tree.routines if self._reading.model else ()
        around = (routine for routine in routines if routine.name and routine.start <= offset < routine.end)
        return next((self._reading.text[routine.start : routine.end] for routine in around), "")

    def _as_key(self, start: int, meanings: list[Occurrence]) -> Doubt | None:
        """The key of a structure may fill an object, set a filter or become the parameter of a form."""
        is_key = all(isinstance(found.symbol, LocalNameSymbol) for found in meanings) and self._reading.model
        if not is_key or self._target.sort not in _MAY_HOLD_NAMES or start in self._reading.in_queries:
            return None
        is_named_here = any(found.role in (Role.DECLARATION, Role.MENTION) for found in meanings)
        is_comment = self._reading.line_text(start).lstrip().startswith("//")
        if not is_named_here or is_comment:
            return None
        if self._nearness(start) is Likelihood.HIGH:
            return doubt_at(self._reading, start, "key", Likelihood.MEDIUM)
        may_meet_owner = self._names_owner or (self._target.sort is Sort.FIELD and MAY_FILL(self._method_text(start)))
        return doubt_at(self._reading, start, "key", Likelihood.LOW) if may_meet_owner else None

    def _as_declared(self, start: int, meanings: list[Occurrence]) -> Doubt | None:
        """Another object's attribute by a doc comment or a guess, in a file that has to do with the owner too."""
        if not (self._reading.model and self._target.sort is Sort.FIELD and self._names_owner):
            return None
        for found in meanings:
            is_of_object = isinstance(found.symbol, MetadataSymbol) and not _IS_OF_FORM(found.symbol.full_name)
            if is_of_object and found.certainty is Certainty.DECLARED:
                return doubt_at(self._reading, start, "declared", Likelihood.LOW)
        return None

    def _in_query(self, start: int, end: int) -> Doubt | None:
        sort = self._target.sort
        words, index = path_around(self._reading.text, start, end)
        is_called = self._reading.text[end : end + 1] == "("
        is_in_full_name = index > 0 and not words[0].startswith("&") and self._target.may_follow(words[index - 1])
        if sort is Sort.FIELD or (sort is Sort.METHOD and is_called) or (sort is Sort.OBJECT and is_in_full_name):
            return doubt_at(self._reading, start, "query", self._nearness(start))
        if sort is Sort.VALUE and index and self._reading.text[start - 1] == ".":
            return doubt_at(self._reading, start, "query", max(self._nearness(start), Likelihood.MEDIUM))
        return None

    def _in_module(self, model: ModuleModel, start: int, end: int) -> Doubt | None:
        path = walking.path_at(model.tree, start)
        node = path[-1] if path else None
        if self._target.sort is Sort.LOCAL and not self._is_in_own_method(path):
            return None
        if isinstance(node, tree.Literal):
            return self._in_string(path, node, start, end)
        if isinstance(node, tree.Member) and node.start == start:
            return self._as_member(model, node, end)
        is_bare = isinstance(node, tree.Name | tree.Call) and node.start == start and start in self._reading.at
        is_broken = any(isinstance(holder, tree.Broken) for holder in path)
        if is_bare and (is_broken or self._is_home or self._target.is_global):
            return doubt_at(self._reading, start, "unresolved", self._nearness(start))
        return None

    def _is_in_own_method(self, path: list[tree.Node]) -> bool:
        symbol = self._target.symbol
        method = symbol.method if isinstance(symbol, VariableSymbol) else None
        return bool(path) and isinstance(path[0], tree.Routine) and path[0].key == method

    def _as_member(self, model: ModuleModel, step: tree.Member, end: int) -> Doubt | None:
        sort, start = self._target.sort, step.start
        if self._is_private or (step.arguments is not None) != (sort is Sort.METHOD) or step.end < end:
            return None
        receiver, likelihood = receiver_at(model, start), self._nearness(start)
        # Its types lack the name. Unless they are sure, it is they that are wrong, and not the code.
        if receiver and not receiver.is_declared and all(option.subject for option in receiver.types):
            return None
        words, index = path_around(model.text, start, end)
        before = fold(words[index - 1]) if index else ""
        is_named_as_collection = sort is Sort.OBJECT and kinds.find(before) and self._target.may_follow(before)
        if receiver and all(option.family in _BAGS for option in receiver.types) and not is_named_as_collection:
            is_near = sort in _MAY_HOLD_NAMES and likelihood is Likelihood.HIGH
            return doubt_at(self._reading, start, "key", Likelihood.MEDIUM) if is_near else None
        if sort in (Sort.OBJECT, Sort.PART):
            # A variable may hold the collection, but what stands after two dots is in something else.
            is_held = index == 1 and receiver is None and self._may_hold(before)
            # Posting code passes record sets, and tables named after their registers, under any name.
            is_register = self._target.holder is not None and self._target.holder.kind.is_register
            if not (self._target.may_follow(before) or is_held or (is_register and receiver is None)):
                return None
            likelihood = Likelihood.HIGH if self._target.may_follow(before) else Likelihood.LOW
        is_in_collection = any(before in collection for collection in _COLLECTIONS.values())
        if sort in _COLLECTIONS and before not in _COLLECTIONS[sort]:
            is_dotted = index > 1 or receiver is not None
            return None if is_dotted or is_in_collection else doubt_at(self._reading, start, "receiver", Likelihood.LOW)
        if sort not in _COLLECTIONS and before in _COLLECTIONS[Sort.FORM_ITEM]:
            return None
        return doubt_at(self._reading, start, "receiver", likelihood)

    def _may_hold(self, variable: str) -> bool:
        """Whether a variable's name suggests the collection, as ``МетаданныеСправочников`` does."""
        kind = self._target.holder.kind if self._target.holder else kinds.CONFIGURATION
        stems = ("метаданн", "metadata", "коллекц", "collection", fold(kind.russian)[:6], fold(kind.english)[:6])
        return any(stem in variable for stem in stems)

    def _in_string(self, path: list[tree.Node], literal: tree.Literal, start: int, end: int) -> Doubt | None:
        text, target = self._reading.text, self._target
        if target.sort is Sort.LOCAL:
            runs_text = any(map(executed_code, walking.walk(path[:1])))
            return doubt_at(self._reading, start, "executed", Likelihood.HIGH) if runs_text else None
        words, index = path_around(text, start, end)
        line = text[max(literal.start, text.rfind("\n", 0, start) + 1) : literal.end].partition("\n")[0]
        is_translated = isinstance(path[-2], tree.Call) and path[-2].key in ("нстр", "nstr")
        is_prose = len(words) == 1 and text[end : end + 1] != "(" and (is_translated or _is_sentence(line))
        names_other_object = index > 1 and symbol_in_path(self._reading.scope, words, 1) is not None
        names_parameter = isinstance(path[-2], tree.Member) and path[-2].key in ("установитьпараметр", "setparameter")
        if (
            is_prose
            or names_parameter
            or text[start - 1] == "&"
            or (names_other_object and target.sort is not Sort.FIELD)
        ):
            return None
        likelihood = self._nearness(start)
        if target.sort is Sort.PART and target.holder and target.holder.kind not in kinds.FOLDER_KINDS:
            return doubt_at(self._reading, start, "string", likelihood) if likelihood is Likelihood.HIGH else None
        if target.sort is Sort.OBJECT and not self._is_home:
            likelihood = Likelihood.MEDIUM if literal.text.strip('".') == text[start:end] else Likelihood.LOW
        return doubt_at(self._reading, start, "string", likelihood)

    def _in_data(self, start: int, end: int, meanings: list[Occurrence]) -> Doubt | None:
        """In XML, a help page or a text template. Exchange rules and the like may speak of another base."""
        reading, target = self._reading, self._target
        words, index = path_around(reading.text, start, end)
        if identity(symbol_in_path(reading.scope, words, index)) == identity(target.symbol):
            return doubt_at(reading, start, "data", Likelihood.HIGH)
        if target.sort not in _MAY_HOLD_NAMES or _PEOPLES_WORDS.search(reading.line_text(start)):
            return None
        if meanings:
            return doubt_at(reading, start, "path", self._nearness(start))
        is_whole_value = reading.text[start - 1 : start] in ('"', ">") and reading.text[end : end + 1] in ('"', "<")
        is_template = reading.path.stem.lower() == "template" and reading.root
        if is_whole_value and is_template and (self._is_home or self._names_owner):
            return doubt_at(reading, start, "data", Likelihood.MEDIUM if self._is_home else Likelihood.LOW)
        return None


def _is_sentence(line: str) -> bool:
    return bool(_WORDS_IN_A_ROW(line)) and not _LIKE_QUERY(line)
