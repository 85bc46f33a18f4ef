"""The names in a data path, and in the filters that choice parameters set."""

from collections.abc import Iterator

from agent_profile.onec.metadata.data_paths import DataPaths, Meaning, Segment
from agent_profile.onec.metadata.forms import FormAttribute
from agent_profile.onec.metadata.scope import Scope
from agent_profile.onec.schema.forms import data
from agent_profile.onec.schema.types import TypeDescription
from agent_profile.onec.semantic.symbols import Certainty, MetadataSymbol, Occurrence
from agent_profile.onec.syntax.xml.tree import Element, Value


def named_in_path(paths: DataPaths, form_name: str, text: str, after: str = "") -> Iterator[Occurrence]:
    """Offsets are in ``text``, which continues the path ``after``, if there is one."""
    lead = f"{after}." if after else ""
    for segment in paths.follow(lead + text):
        start, end = segment.start - len(lead), segment.end - len(lead)
        if start < 0 or not text[start:end].isidentifier():
            continue
        if name := full_name_of(segment, form_name):
            yield Occurrence(start, end, MetadataSymbol(name))
        elif segment.possible:
            certainty = Certainty.CERTAIN if len(segment.possible) == 1 else Certainty.POSSIBLE
            for part in segment.possible:
                yield Occurrence(start, end, MetadataSymbol(part.full_name), certainty=certainty)
        elif segment.meaning is not Meaning.BUILT_IN:
            yield Occurrence(start, end, None, certainty=Certainty.POSSIBLE)


def full_name_of(segment: Segment, form_name: str) -> str:
    """The name of its symbol; empty if it has none."""
    if segment.item:
        return f"{form_name}.Item.{segment.item}"
    if segment.meaning in (Meaning.FORM_ATTRIBUTE, Meaning.LIST_FIELD):
        return f"{form_name}.Attribute.{'.Column.'.join(segment.place)}"
    if segment.part:
        return segment.part.full_name
    if segment.owner and segment.meaning is Meaning.STANDARD_ATTRIBUTE:
        return f"{segment.owner.full_name}.StandardAttribute.{segment.place[-1]}"
    if segment.owner and segment.meaning is Meaning.STANDARD_SECTION:
        return f"{segment.owner.full_name}.StandardTabularSection.{segment.place[-1]}"
    return ""


def chooser_of(value: Value) -> Element | None:
    """If the value is the name of a choice parameter or of a link, the element that holds their list."""
    element, holder = value.element, value.element.parent
    if holder and value.attribute == "name" and holder.local == "ChoiceParameters":
        return holder.parent
    links = holder.parent if holder and element.local == "Name" and not value.attribute else None
    return links.parent if links and links.local == "ChoiceParameterLinks" else None


def named_in_filter(scope: Scope, chosen: TypeDescription, text: str) -> Iterator[Occurrence]:
    """``Отбор.Владелец`` names a field of what is ``chosen``. Other choice parameters are the choice form's affair."""
    word, dot, _ = text.partition(".")
    if dot and data.written_name(word, data.OF_RECORD_SET):
        paths = DataPaths(scope, [FormAttribute(word, 0, chosen, 0)])
        yield from (found for found in named_in_path(paths, "", text) if found.start > 0)
