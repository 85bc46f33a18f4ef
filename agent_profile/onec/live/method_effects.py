"""What one method does that matters to a service: whom it calls, whether it writes, what it takes from a request."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from agent_profile.host.paths import fold
from agent_profile.onec.schema import kinds
from agent_profile.onec.semantic.bsl.model import ModuleModel
from agent_profile.onec.semantic.bsl.values import Type, Value
from agent_profile.onec.semantic.symbols import MethodSymbol
from agent_profile.onec.syntax.bsl import tree, walking

Writes = Literal["no", "maybe", "yes"]
_Link = tree.Expression | tree.Member | tree.Index
"""The head of a chain, or a step of it."""


def _names(text: str) -> frozenset[str]:
    return frozenset(fold(text).split())


_DATA_OBJECTS = _names("""
    СоздатьЭлемент CreateItem СоздатьГруппу CreateFolder СоздатьДокумент CreateDocument СоздатьУзел CreateNode
    СоздатьЗадачу CreateTask СоздатьБизнесПроцесс CreateBusinessProcess СоздатьСчет CreateAccount ПолучитьОбъект
    GetObject СоздатьНаборЗаписей CreateRecordSet СоздатьМенеджерЗаписи CreateRecordManager СоздатьМенеджерЗначения
    CreateValueManager СоздатьНабор CreateSet СоздатьПользователя CreateUser""")
_DATA_FAMILIES = ("Объект", "НаборЗаписей", "МенеджерЗаписи", "МенеджерЗначения")
_ALWAYS_WRITE = _names("""
    УстановитьПометкуУдаления SetDeletionMark УдалитьОбъекты DeleteObjects ЗарегистрироватьИзменения RecordChanges
    УдалитьРегистрациюИзменений DeleteChangeRecords ВыбратьИзменения SelectChanges ВыполнитьЗадачу ExecuteTask
    УдалитьДанныеИнформационнойБазы EraseInfoBaseData""")
_WRITE, _DELETE = _names("Записать Write"), _names("Удалить Delete")
_SET, _RUN, _CREATE = _names("Установить Set"), _names("Выполнить Execute"), _names("Создать Create")
_CONSTANTS = _names("Константы Constants")
_JOBS = _names("ФоновыеЗадания BackgroundJobs")
_EVAL = _names("Вычислить Eval ЗапуститьПриложение RunApp")
_MODULE_OBJECTS = _names("Обработки DataProcessors ВнешниеОбработки ExternalDataProcessors")
_GETS_MODULE = _names("ОбщийМодуль CommonModule")
_LOOKUP = _names("Получить Get Свойство Property")
_JSON_READERS = _names("ПрочитатьJSON ReadJSON ПрочитатьЗначениеJSON ReadJSONValue")
_PARTS = {
    **dict.fromkeys(_names("ПараметрыЗапроса QueryOptions"), "query"),
    **dict.fromkeys(_names("Заголовки Headers"), "header"),
    **dict.fromkeys(_names("ТелоЗапроса RequestBody"), "body"),
}
_BODY = _names("""ПолучитьТелоКакСтроку GetBodyAsString ПолучитьТелоКакПоток GetBodyAsStream
    ПолучитьТелоКакДвоичныеДанные GetBodyAsBinaryData""")
_NOT_FIELDS = _names("Количество Count Вставить Insert")


@dataclass(frozen=True)
class MethodEffects:
    """All in the order of the text."""

    callees: list[MethodSymbol]
    signs: list[tuple[Writes, str]]
    """Each with the words that show it."""
    parameters: list[tuple[str, str]]
    """The part of the request, and the name."""
    reads_body: bool


def effects_of(model: ModuleModel, routines: list[tree.Routine]) -> MethodEffects:
    """``routines`` are the forms that the preprocessor gives one method."""
    return _Body(model, routines).effects()


def _key(node: tree.Node) -> str:
    return node.key if isinstance(node, tree.Name | tree.Member | tree.Call) else ""


def _text(expression: tree.Expression | None) -> str | None:
    return str(expression.value) if isinstance(expression, tree.Literal) and expression.kind == "string" else None


def _is_data(option: Type) -> bool:
    is_stored = option.subject is not None and option.subject.kind not in (kinds.DATA_PROCESSOR, kinds.REPORT)
    return is_stored and option.family.endswith(_DATA_FAMILIES)


def _is_constructed(value: Value | None) -> bool:
    """Whatever a constructor makes is a file or a stream, never an object of the base."""
    if value is None or value.is_declared or not value.types:
        return False
    return all(option.api and option.api.constructors != () and not option.subject for option in value.types)


class _Body:
    def __init__(self, model: ModuleModel, routines: list[tree.Routine]) -> None:
        self.model = model
        self.is_broken = not routines or any(routine.is_broken for routine in routines)
        self.nodes = list(walking.walk(statement for routine in routines for statement in routine.body))
        self.words = set(map(_key, self.nodes))
        self.chains: list[list[_Link]] = [[node.head, *node.steps] for node in self.nodes if type(node) is tree.Chain]
        self.assignments = [node for node in self.nodes if isinstance(node, tree.Assign)]
        self.origins: dict[str, set[str]] = {}
        """For each variable, the names in all that is assigned to it. They speak where its type is not known."""
        for assignment in self.assignments:
            if key := _key(assignment.target):
                self.origins.setdefault(key, set()).update(map(_key, walking.walk([assignment.value])))

    def effects(self) -> MethodEffects:
        calls: list[tuple[tree.Call | tree.Member, list[_Link]]] = [
            (node, []) for node in self.nodes if isinstance(node, tree.Call)
        ]
        for chain in self.chains:
            for position, step in enumerate(chain):
                if isinstance(step, tree.Member) and step.arguments is not None:
                    calls.append((step, chain[:position]))
        runs = (node for node in self.nodes if isinstance(node, tree.Execute))
        signs: list[tuple[Writes, str]] = [("maybe", self._word_at(node.start)) for node in runs]
        callees: list[MethodSymbol] = []
        for call, receiver in sorted(calls, key=lambda pair: pair[0].start):
            symbols = [found.symbol for found in self.model.occurrences_at(call.start) if found.start == call.start]
            declared = [symbol for symbol in symbols if isinstance(symbol, MethodSymbol)]
            callees += declared
            if not declared or len(declared) < len(symbols):
                signs.append((self._sign(call, receiver, any(symbols)), _spelled([*receiver, call])))
        if self.is_broken:
            signs.append(("maybe", "?"))
        return MethodEffects(
            callees,
            [sign for sign in signs if sign[0] != "no"],
            [(part, name) for _, part, name in sorted(self._parameters())],
            not _BODY.isdisjoint(self.words),
        )

    def _word_at(self, start: int) -> str:
        return "Execute" if self.model.text[start].isascii() else "Выполнить"

    def _sign(self, call: tree.Call | tree.Member, receiver: list[_Link], is_known: bool) -> Writes:
        """Of a call that leads to no method in the sources. ``is_known`` if it is the platform's."""
        name = call.key
        if name in _ALWAYS_WRITE:
            return "yes"
        if not receiver:
            return "maybe" if name in _EVAL else "no"
        head, value = _key(receiver[0]), self.model.value_of(receiver[-1])
        types = value.types if value else ()
        origin = self.origins.get(head, set()) | {_key(receiver[-1])}
        if name in _WRITE and _is_constructed(value):
            return "no"
        if name in _WRITE or (name in _DELETE and not call.arguments):
            return "yes" if any(map(_is_data, types)) or not _DATA_OBJECTS.isdisjoint(origin) else "maybe"
        if name in _SET:
            is_constant = any(option.family == "КонстантаМенеджер" for option in types)
            is_outright = head in _CONSTANTS and all(map(_key, receiver))
            if is_outright or (is_constant and value and not value.is_declared):
                return "yes"
            if is_constant or (not types and not _CONSTANTS.isdisjoint(self.words)):
                return "maybe"
        starts_code = (head in _JOBS and name in _RUN) or (head in _MODULE_OBJECTS and name in _CREATE)
        if starts_code or (not is_known and self._is_unseen_module(receiver, types, origin)):
            return "maybe"
        return "no"

    def _is_unseen_module(self, receiver: list[_Link], types: tuple[Type, ...], origin: set[str]) -> bool:
        """A module that lacks the method, one fetched by its name at run time, or one of a base that is absent."""
        if any(option.family == kinds.COMMON_MODULE.russian for option in types):
            return True
        if not (_GETS_MODULE | _MODULE_OBJECTS).isdisjoint(origin):
            return True
        is_undefined = len(receiver) == 1 and self.model.symbol_at(receiver[0].start) is None
        return is_undefined and not self.model.context.world.complete

    def _parameters(self) -> Iterator[tuple[int, str, str]]:
        parts = dict(_PARTS)
        for assignment in self.assignments:
            value, variable = assignment.value, _key(assignment.target)
            first, last = (value.head, value.steps[-1]) if isinstance(value, tree.Chain) else (value, value)
            if variable and _key(last) in _PARTS:
                parts[variable] = _PARTS[_key(last)]
            elif variable and _key(first) in _JSON_READERS:
                parts[variable] = "body"
        stored = {node.target.steps[-1] for node in self.assignments if isinstance(node.target, tree.Chain)}
        for chain in self.chains:
            for link, step in pairwise(chain):
                part = parts.get(_key(link))
                if part and not (part == "header" and step in stored) and (name := _taken(part, step)) is not None:
                    yield step.start, part, name


def _taken(part: str, step: _Link) -> str | None:
    """The name that a step takes from a part of the request."""
    if isinstance(step, tree.Index):
        return _text(step.index)
    if not isinstance(step, tree.Member):
        return None
    if step.key in _LOOKUP:
        return _text(step.arguments[0]) if step.arguments else None
    return step.name if part == "body" and step.key not in _NOT_FIELDS else None


def _spelled(chain: list[_Link]) -> str:
    """The call's name, with the plain names right before it."""
    names: list[str] = []
    for link in reversed(chain):
        is_plain = isinstance(link, tree.Name) or (isinstance(link, tree.Member) and link.arguments is None)
        if not isinstance(link, tree.Name | tree.Member | tree.Call) or (names and not is_plain):
            names.append("")
            break
        names.append(link.name)
    return ".".join(reversed(names))
