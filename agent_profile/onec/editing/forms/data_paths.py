"""What a form's data path, such as ``Объект.Товары.Цена``, leads to."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.core.similar_names import closest
from agent_profile.host.paths import fold
from agent_profile.onec.editing.dump import Dump
from agent_profile.onec.editing.forms.body import FormBody, listing, named
from agent_profile.onec.editing.items import Item
from agent_profile.onec.editing.references import standard_name
from agent_profile.onec.editing.type_xml import type_of
from agent_profile.onec.editing.xml_file import Element
from agent_profile.onec.schema import kinds, types
from agent_profile.onec.schema.naming import name_words
from agent_profile.onec.schema.standard_attributes import RUSSIAN_NAMES
from agent_profile.onec.schema.types import TypeDescription

_FIELD_KINDS = (*kinds.DATA_KINDS, kinds.COLUMN, kinds.TABULAR_SECTION)
_TABLES = ("ValueTable", "ValueTree", "ValueList", "DynamicList")
_PRIMITIVES = ("String", "Number", "Date", "Boolean", "UUID")
_FLAGS = ("Posted", "DeletionMark", "IsFolder", "Predefined", "Active", "Executed", "Completed", "Started")
_ROW_INDEX = re.compile(r"\[[0-9]+]")
_ROW_COUNT = ("rowscount", "количествострок")
_TOTAL = ("total", "итог")
# Parts that the platform itself adds to lists and objects.
_BUILT_IN = ("DefaultPicture", "RegisterRecords", "SettingsComposer", "Filter", "Order", "DataVersion")
_STANDARD_SECTIONS = {
    "ChartOfAccounts": {"ExtDimensionTypes": "ВидыСубконто"},
    "ChartOfCalculationTypes": {
        "BaseCalculationTypes": "БазовыеВидыРасчета",
        "LeadingCalculationTypes": "ВедущиеВидыРасчета",
        "DisplacingCalculationTypes": "ВытесняющиеВидыРасчета",
    },
}
_SECTION_COLUMNS = {
    "LineNumber": "НомерСтроки",
    "CalculationType": "ВидРасчета",
    "ExtDimensionType": "ВидСубконто",
    "TurnoversOnly": "ТолькоОбороты",
}


@dataclass(frozen=True)
class Step:
    """One word of a path. ``source`` is the metadata or the form's element that defines it, where that is known.

    ``holder`` is the object or tabular section whose fields may follow; ``standard_of`` owns a standard attribute.
    """

    name: str
    type: TypeDescription = field(default_factory=TypeDescription)
    source: Item | Element | None = None
    holder: Item | None = None
    standard_of: Item | None = None
    is_standard_section: bool = False

    @property
    def stem(self) -> str:
        return self.type.entries[0].stem if len(self.type.entries) == 1 else ""

    @property
    def is_table(self) -> bool:
        is_section = self.holder is not None and self.holder.kind is kinds.TABULAR_SECTION
        return is_section or self.is_standard_section or self.stem in _TABLES or self.stem.endswith("RecordSet")


def path_text(steps: list[Step]) -> str:
    return ".".join(step.name for step in steps)


def resolve(body: FormBody, path: str) -> list[Step]:
    """Either script, any case. The main attribute's name may be left out: ``Артикул`` for ``Объект.Артикул``."""
    if _ROW_INDEX.search(path):
        return _with_indexes(resolve(body, _ROW_INDEX.sub("", path)), path)
    words = name_words(path.removeprefix("~"))
    if len(words) > 2 and fold(words[0]) in ("items", "элементы") and not _attribute(body, words[0]):
        return _through_table(body, words)
    attribute = _attribute(body, words[0])
    if attribute is None and (main := body.main_attribute):
        attribute, words = main, [main.get("name"), *words]
    if attribute is None:
        known = [one.get("name") for layer in (body, body.original) if layer for one in layer.members("Attributes")]
        raise _unknown(path, words[0], known)
    steps = [_of_element(body.dump, attribute)]
    for word in words[1:]:
        steps.append(_next(body, steps, word, path))
    return steps


def try_resolve(body: FormBody, path: str) -> list[Step]:
    """For paths that a form already has: empty where one leads nowhere, as real forms' paths sometimes do."""
    try:
        return resolve(body, path) if is_rooted(body, path) else []
    except UserError:
        return []


def is_rooted(body: FormBody, path: str) -> bool:
    first = _ROW_INDEX.sub("", path).removeprefix("~").partition(".")[0]
    return first == "Items" or _attribute(body, first) is not None


def is_list_column(steps: list[Step]) -> bool:
    """Any word passes for one where a query's columns cannot be told, but it is never a table."""
    return (
        len(steps) == 2 and steps[0].stem == "DynamicList" and steps[1].name not in _BUILT_IN and not steps[1].is_table
    )


def field_names(body: FormBody, steps: list[Step]) -> list[str]:
    """The fields that metadata and the form declare after a path, without the standard ones."""
    holder = steps[-1].holder
    declared = [one.name for one in fields_of(body.dump, holder)] if holder else []
    return declared + [column.get("name") for column in _columns(body, steps)]


def query_columns(data: Step) -> list[str]:
    """The fields of a dynamic list with a query of its own; empty if it has none, or they cannot be told."""
    source = data.source
    if not isinstance(source, Element) or source.value("Settings/ManualQuery") != "true":
        return []
    selected = _selected(source.value("Settings/QueryText"))
    described = [one.value("dataPath") for one in source.require("Settings").children if one.value("dataPath")]
    return list(dict.fromkeys([*selected, *described])) if selected else []


@lru_cache(maxsize=16)
def _selected(query: str) -> tuple[str, ...]:
    from agent_profile.onec.semantic.query.analysis import QueryAnalyser

    is_extensible = re.search(r"{\s*(?:ВЫБРАТЬ|SELECT)\b", query, re.IGNORECASE)
    return () if is_extensible else tuple(column.name for column in QueryAnalyser(None).analyse(query).columns or ())


def fields_of(dump: Dump, holder: Item) -> list[Item]:
    """The base's own items where it has them, since an adopted copy may have a coarser type."""
    found: dict[str, Item] = {}
    for layer in (dump.base, dump):
        if layer and (owner := layer.find(holder.full_name)):
            for kind in _FIELD_KINDS:
                for one in owner.children(kind):
                    found.setdefault(fold(one.name), one)
    return list(found.values())


def _attribute(body: FormBody, name: str) -> Element | None:
    return body.member("Attributes", name) or (body.original.member("Attributes", name) if body.original else None)


def _with_indexes(steps: list[Step], path: str) -> list[Step]:
    """``Строки[0].Цена`` is a field of one row, and so no column."""
    indexes = [found[0] if (found := _ROW_INDEX.search(word)) else "" for word in path.split(".")]
    indexes = [*[""] * len(steps), *indexes][-len(steps) :]
    pairs = zip(steps, indexes, strict=True)
    return [Step(step.name + index, source=step.source) if index else step for step, index in pairs]


def _through_table(body: FormBody, words: list[str]) -> list[Step]:
    """``Items.Товары.CurrentData.Цена``: a field of the current row."""
    table = body.require_item(words[1])
    bound = body.original.item(words[1]) if body.original and not table.value("DataPath") else table
    table_path = bound.value("DataPath") if bound else ""
    if not table_path or table_path.startswith("Items."):
        return [Step(".".join(["Items", table.get("name"), "CurrentData"])), *map(Step, words[3:])]
    steps = resolve(body, ".".join([table_path, *words[3:]]))
    rows = table_path.count(".")
    return [replace(steps[rows], name=f"Items.{table.get('name')}.CurrentData"), *steps[rows + 1 :]]


def _of_element(dump: Dump, element: Element) -> Step:
    description = type_of(element.find("Type"))
    table = ".".join(element.value("Settings/MainTable").split(".")[:2])
    return Step(element.get("name"), description, element, _object(dump, table) or _typed_holder(dump, description))


def _of_item(dump: Dump, item: Item) -> Step:
    if item.kind is kinds.TABULAR_SECTION:
        return Step(item.name, source=item, holder=item)
    description = type_of(item.properties.find("Type"))
    return Step(item.name, description, item, _typed_holder(dump, description))


def _typed_holder(dump: Dump, description: TypeDescription) -> Item | None:
    entry = description.entries[0] if len(description.entries) == 1 else None
    is_object = entry is not None and entry.stem not in ("DefinedType", "Characteristic")
    return _object(dump, entry.target or "") if entry and is_object else None


def _object(dump: Dump, name: str) -> Item | None:
    return ((dump.base and dump.base.find(name)) or dump.find(name)) if name else None


def _columns(body: FormBody, steps: list[Step]) -> list[Element]:
    path, source, first = fold(path_text(steps)), steps[-1].source, steps[0].source
    own = source.find_all("Columns/Column") if isinstance(source, Element) else []
    added = first.find_all("Columns/AdditionalColumns") if isinstance(first, Element) else []
    return own + [column for group in added if fold(group.get("table")) == path for column in group.children]


def _next(body: FormBody, steps: list[Step], word: str, path: str) -> Step:
    dump, last = body.dump, steps[-1]
    if (selected := query_columns(last)) and word not in (*_BUILT_IN, *RUSSIAN_NAMES):
        name = next((one for one in selected if fold(one) in (fold(word), fold(dump.prefix + word))), None)
        if name is None and not (last.holder and standard_name(last.holder, word)):
            raise _unknown(path, word, selected)
        if name:
            return replace(_declared(body, steps, name) or Step(name), name=name)
    if found := _declared(body, steps, word) or _declared(body, steps, dump.prefix + word):
        return found
    if found := _built_in(dump, last, word):
        return found
    if last.stem == "ConstantsSet":
        return _of_item(dump, dump.require(f"Константа.{word}"))
    has_own_query = isinstance(last.source, Element) and last.source.value("Settings/ManualQuery") == "true"
    if has_own_query and word not in RUSSIAN_NAMES:
        return Step(word)  # A query whose columns cannot be told.
    if last.holder and (standard := standard_name(last.holder, word)):
        stem = "Boolean" if standard in _FLAGS else "Date" if standard in ("Date", "Period") else ""
        itself = last.holder if standard in ("Ref", "Parent") else None
        return Step(standard, types.single(stem) if stem else TypeDescription(), None, itself, last.holder)
    if last.is_table and fold(word) in _ROW_COUNT:
        return Step("RowsCount", types.single("Number"))
    for total in _TOTAL if last.is_table else ():
        if fold(word).startswith(total) and (summed := _declared(body, steps, word[len(total) :])):
            return replace(summed, name=f"Total{summed.name}")
    if last.holder and (common := dump.lookup(f"CommonAttribute.{word}")):
        return _of_item(dump, common)
    is_closed = last.holder is not None or last.stem in (*_PRIMITIVES, "ValueTable", "ValueTree")
    # Accounting registers and charts have more fields than they declare: СчетДт, Субконто1.
    is_open = last.holder is not None and last.holder.kind in (kinds.ACCOUNTING_REGISTER, kinds.CHART_OF_ACCOUNTS)
    is_virtual = isinstance(last.source, Element) and last.source.value("Settings/MainTable").count(".") > 1
    if is_closed and not (has_own_query or is_open or is_virtual) and word not in _BUILT_IN:
        attributes = [one.get("name") for one in body.members("Attributes")] if len(steps) == 1 else []
        raise _unknown(path, word, field_names(body, steps) + attributes)
    return Step(word)


def _built_in(dump: Dump, last: Step, word: str) -> Step | None:
    """A document's register records, and the tabular sections that charts have without declaring them."""

    def english(names: Mapping[str, str]) -> str | None:
        return next((name for name in names if fold(word) in (fold(name), fold(names[name]))), None)

    kind = last.holder.kind.english if last.holder and last.stem.endswith("Object") else ""
    if section := english(_STANDARD_SECTIONS.get(kind, {})):
        return Step(section, is_standard_section=True)
    if last.is_standard_section and (column := english(_SECTION_COLUMNS)):
        return Step(column, types.single("Boolean") if column == "TurnoversOnly" else TypeDescription())
    if kind == "Document" and english({"RegisterRecords": "Движения"}):
        return Step("RegisterRecords")
    if last.name == "RegisterRecords" and last.source is None:
        registers = (_object(dump, f"{one.english}.{word}") for one in kinds.ROOT_KINDS if one.is_register)
        if register := next(filter(None, registers), None):
            return Step(register.name, types.single(f"{register.kind.english}RecordSet"), register, register)
    return None


def _declared(body: FormBody, steps: list[Step], word: str) -> Step | None:
    if column := named(_columns(body, steps), word):
        return _of_element(body.dump, column)
    holder = steps[-1].holder
    fields = fields_of(body.dump, holder) if holder else []
    return next((_of_item(body.dump, one) for one in fields if fold(one.name) == fold(word)), None)


def _unknown(path: str, word: str, known: list[str]) -> UserError:
    return UserError(
        phrase("forms.bad_path", path=path, word=word, similar=listing(closest(word, known) or known[:20]))
    )
