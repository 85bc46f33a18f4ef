"""Data paths as a person types them: the main attribute and the prefix may be left out, and a wrong one is refused."""

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.core.similar_names import closest
from agent_profile.host.paths import fold
from agent_profile.onec.editing.forms.body import EditableForm, listing, named
from agent_profile.onec.metadata.data_paths import Meaning, Segment
from agent_profile.onec.schema.forms import data
from agent_profile.onec.schema.naming import name_words
from agent_profile.onec.syntax.xml.tree import Element

_NAMES_SHOWN = 20


def resolve(body: EditableForm, path: str) -> list[Segment]:
    """``Артикул`` may stand for ``Объект.Артикул``."""
    paths = body.data_paths()
    segments = paths.resolve(_completed(body, path))
    for index, segment in enumerate(segments):
        if segment.meaning is Meaning.MISSING or not (segment.item or segment.place[-1].isidentifier()):
            known = paths.declared_names(segments[index - 1]) if index else []
            if index < 2:
                known += paths.declared_names(None)
            similar = listing(closest(segment.name, known) or known[:_NAMES_SHOWN])
            raise UserError(phrase("forms.bad_path", path=path, word=segment.name, similar=similar))
    return segments


def try_resolve(body: EditableForm, path: str) -> list[Segment]:
    """For paths that a form already has: empty where one leads nowhere, as real forms' paths sometimes do."""
    first = path.removeprefix("~").partition(".")[0]
    try:
        return resolve(body, path) if first in data.ITEMS or _attribute(body, first) else []
    except UserError:
        return []


def is_list_column(segments: list[Segment]) -> bool:
    """Any word passes for one where a query's columns cannot be told, but it is never a table."""
    if len(segments) != 2 or segments[0].stem != "DynamicList":
        return False
    return segments[1].meaning is not Meaning.BUILT_IN and not segments[1].is_table


def declaration(body: EditableForm, segment: Segment) -> Element | None:
    """The element that declares an attribute of the form or a column, here or in the original."""
    found = root = _attribute(body, segment.place[0]) if segment.attribute else None
    for depth, name in enumerate(segment.place[1:], 1):
        groups = root.find_all("Columns/AdditionalColumns") if root else []
        table = fold(".".join(segment.place[:depth]))
        added = [column for group in groups if fold(group.get("table")) == table for column in group.children]
        found = named([*(found.find_all("Columns/Column") if found else ()), *added], name)
    return found


def _completed(body: EditableForm, path: str) -> str:
    words = name_words(path.removeprefix("~"))
    if attribute := _attribute(body, words[0]):
        _, bracket, index = words[0].partition("[")
        words[0] = attribute.get("name") + bracket + index
    elif len(words) > 2 and data.written_name(words[0], data.ITEMS):
        words[1] = body.require_item(words[1]).get("name")
    elif main := body.main_attribute:
        words.insert(0, main.get("name"))
    return ".".join(words)


def _attribute(body: EditableForm, word: str) -> Element | None:
    name = word.partition("[")[0]
    return body.member("Attributes", name) or (body.original.member("Attributes", name) if body.original else None)
