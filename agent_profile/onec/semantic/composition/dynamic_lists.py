"""Every name in the dynamic lists of a form."""

from dataclasses import dataclass

from agent_profile.onec.metadata.scope import Scope
from agent_profile.onec.semantic.composition.expressions import CompositionScope
from agent_profile.onec.semantic.composition.schema import CompositionNames, SchemaReader
from agent_profile.onec.semantic.mapped_text import MappedText
from agent_profile.onec.semantic.xml_contents import XmlContents, type_of
from agent_profile.onec.syntax.xml.tree import Element, XmlFile


@dataclass(frozen=True, slots=True)
class DynamicList:
    """``in_base_form`` is for the copy of its base that an adopted form keeps."""

    attribute: str
    in_base_form: bool
    names: CompositionNames


def dynamic_lists(form: XmlFile, scope: Scope) -> list[DynamicList]:
    """From a form's file, as Designer or EDT writes it."""
    xml, found = XmlContents(form), []
    for settings in (element for element in form.root.walk() if element.local in ("Settings", "extInfo")):
        attribute = settings.parent
        if attribute is not None and type_of(settings) in ("DynamicList", "DynamicListExtInfo"):
            in_base_form = any(above.local == "BaseForm" for above in settings.ancestors())
            name = attribute.get("name") or attribute.value("name")
            found.append(DynamicList(name, in_base_form, _names(xml, settings, scope)))
    return found


def _names(xml: XmlContents, settings: Element, scope: Scope) -> CompositionNames:
    def parts(*tags: str) -> list[Element]:
        return [part for part in settings.children if part.local in tags]

    reader = SchemaReader(xml, CompositionNames(CompositionScope(scope)))
    reader.parameters(parts("Parameter", "parameters"))
    main_table = MappedText.joined(map(xml.content, parts("MainTable", "mainTable")))
    of_table = reader.query_text(MappedText.joined(["ВЫБРАТЬ * ИЗ ", main_table]))
    # A list keeps its old text after «Произвольный запрос» is switched off.
    of_query = reader.query(next(iter(parts("QueryText", "queryText")), None))
    is_manual = any(flag.text.strip() == "true" for flag in parts("ManualQuery", "customQuery"))
    of_query.add_missing(of_table)  # Settings also keep fields of the main table that the query does not select.
    reader.described_fields(parts("Field", "fields"), of_query if is_manual else of_table)
    reader.calculated_fields(parts("CalculatedField", "calculatedFields"))
    reader.uses(settings)
    return reader.finished()
