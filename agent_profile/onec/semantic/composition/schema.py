"""Every name in a data composition schema, or in a dynamic list, which describes its fields in the same way."""

from dataclasses import dataclass, field, replace

from agent_profile.host.paths import fold
from agent_profile.onec.metadata.scope import Scope
from agent_profile.onec.schema.types import TypeDescription, type_name
from agent_profile.onec.semantic.composition.data_sets import read_data_set_query
from agent_profile.onec.semantic.composition.expressions import CompositionScope
from agent_profile.onec.semantic.composition.fields import AvailableField, AvailableFields
from agent_profile.onec.semantic.mapped_text import MappedText, combined
from agent_profile.onec.semantic.query import full_names
from agent_profile.onec.semantic.query.recording import SelectedColumn
from agent_profile.onec.semantic.query.tables import ANY, Table
from agent_profile.onec.semantic.symbols import LocalNameSymbol, Occurrence, Role
from agent_profile.onec.semantic.xml_contents import XmlContents, type_of
from agent_profile.onec.syntax.xml.tree import Element, XmlFile

_FIELD_TAGS = frozenset(
    {"field", "datapath", "groupfield", "accountfield", "parentdimension", "keyfield", "balancefield"}
)
_FILTER = ("отбор", "filter")


@dataclass(slots=True)
class CompositionNames:
    """The names of one schema or list, and the columns of its queries. Offsets count characters of the file's text."""

    names: CompositionScope
    occurrences: list[Occurrence] = field(default_factory=list)
    columns: list[SelectedColumn] = field(default_factory=list)

    def in_field_path(self, path: str) -> list[Occurrence]:
        """For a path that stands elsewhere, as in a form item or in code. Offsets count its own characters."""
        return self.names.field(MappedText.of(path))


def composition_names(file: XmlFile, scope: Scope) -> CompositionNames:
    """Of a schema's file, with its nested schemas."""
    reader = SchemaReader(XmlContents(file), CompositionNames(CompositionScope(scope)))
    reader.schema(file.root)
    return reader.finished()


class SchemaReader:
    """First takes in what declares fields and parameters, and then goes through everything else."""

    def __init__(self, xml: XmlContents, found: CompositionNames) -> None:
        self._xml, self._found, self._names, self._scope = xml, found, found.names, found.names.scope
        self._read: set[Element] = set()
        self._nested: dict[str, SchemaReader] = {}

    def finished(self) -> CompositionNames:
        self._found.occurrences[:] = combined(self._found.occurrences)
        return self._found

    def schema(self, root: Element) -> None:
        self.parameters(root.find_all("parameter"))
        for data_set in root.find_all("dataSet"):
            self._data_set(data_set)
        self.calculated_fields(root.find_all("calculatedField"))
        for total in root.find_all("totalField"):
            if not self._names.fields.get(total.value("dataPath")):
                self._declare(self._names.fields, total.find("dataPath"), ANY)
        for nested in root.find_all("nestedSchema"):
            names = CompositionScope(self._scope, self._names)
            reader = self._nested[fold(nested.value("name"))] = SchemaReader(
                self._xml, replace(self._found, names=names)
            )
            for schema in nested.find_all("schema"):
                reader.schema(schema)
            for settings in nested.find_all("settings"):
                reader.uses(settings)
            self._read.add(nested)
        self.uses(root)

    def parameters(self, elements: list[Element]) -> None:
        for element in elements:
            self._declare(self._names.parameters, element.find("name"), _value_type(element))

    def calculated_fields(self, elements: list[Element]) -> None:
        for element in elements:
            of_type, expression = _value_type(element), self._xml.content_of(element, "expression")
            if not of_type.entries and expression.text.replace(".", "").isidentifier():
                of_type = self._names.typed_field(expression)[1]
            self._declare(self._names.fields, element.find("dataPath"), of_type)

    def _declare(
        self, fields: AvailableFields, name: Element | None, of_type: TypeDescription, section: Table | None = None
    ) -> None:
        """In ``Итоги.Сумма`` the last name is declared, and the others are a folder or a field."""
        written = self._xml.content(name)
        holder, _, own = written.text.rpartition(".")
        span = written.span(len(written.text) - len(own), len(written.text))
        if name is None or span is None:
            return
        self._read.add(name)
        if holder:
            folder = written.slice(0, len(holder))
            if not fields.get(holder) and (place := folder.span(0, len(holder))) and "." not in holder:
                fields.add(holder, [AvailableField(LocalNameSymbol(place[0], holder))])
            self._found.occurrences += self._names.field(folder)
        known = (other.symbol for other in fields.get(written.text) if isinstance(other.symbol, LocalNameSymbol))
        symbol = next(known, LocalNameSymbol(span[0], own))
        fields.add(written.text, [AvailableField(symbol, of_type, section=section)])
        self._found.occurrences.append(Occurrence(*span, symbol, Role.DECLARATION))

    def _data_set(self, element: Element) -> None:
        columns = self.query(element.find("query"))
        for part in element.find_all("item"):
            self._data_set(part)
        is_union = type_of(element) == "DataSetUnion"
        self.described_fields(element.find_all("field"), self._names.fields if is_union else columns)

    def query(self, element: Element | None) -> AvailableFields:
        return self.query_text(self._xml.content(element))

    def query_text(self, text: MappedText) -> AvailableFields:
        query = read_data_set_query(text, self._scope)
        self._found.occurrences += query.occurrences
        self._found.columns += query.columns
        for parameter in query.parameters:
            self._found.occurrences += self._names.parameter(parameter)
        return query.fields

    def described_fields(self, elements: list[Element], columns: AvailableFields) -> None:
        """A field whose path repeats its column is that column, so that the two are renamed together."""
        given, fields = CompositionScope(self._scope), self._names.fields
        given.fields, renamed = columns, set()
        for element in elements:
            path, source = element.find("dataPath"), element.find("field")
            written, column = self._xml.content(path), self._xml.content(source)
            found, of_type = given.typed_field(column)
            self._found.occurrences += found
            self._read.update(part for part in (path, source) if part is not None)
            declared, same = _value_type(element), columns.get(column.text)
            if fold(written.text) != fold(column.text) or not any(occurrence.symbol for occurrence in found):
                self._declare(
                    fields, path, declared if declared.entries else of_type, same[0].section if same else None
                )
                renamed.add(fold(written.text))
                continue
            self._found.occurrences += given.field(written)
            if declared.entries and not of_type.entries:
                same[:] = [replace(available, type=declared) for available in same]
        if columns is not fields:
            for keys, available in columns.by_path.items():
                if ".".join(keys) not in renamed:
                    fields.add(".".join(keys), available)

    def uses(self, root: Element) -> None:
        for item in (element for element in root.walk() if element.local == "item"):
            if type_of(item).startswith("UserField") and not any(map(self._read.__contains__, item.ancestors())):
                self._declare(self._names.fields, item.find("dataPath"), ANY)
        pending = root.children[::-1]
        while pending:
            element = pending.pop()
            if element in self._read:
                continue
            if not element.children:
                self._found.occurrences += self._leaf(element) if element.text else []
            elif nested := self._nested.get(fold(element.value("objectID"))):
                nested.uses(element)
            else:
                pending += reversed(element.children)

    def _leaf(self, element: Element) -> list[Occurrence]:
        tag, kind, parent = element.local.lower(), type_of(element), element.parent
        assert parent is not None
        content = self._xml.content
        if parent.local.endswith("Restriction"):
            return []  # Its ``field`` is a flag.
        if kind == "DesignTimeValue":
            return full_names.in_value(content(element), self._scope)
        if kind == "Type" or tag in ("type", "typeset", "types"):
            return full_names.in_type(content(element), self._scope)
        if kind == "Field" or tag in _FIELD_TAGS:
            return self._names.field(content(element))
        if tag.endswith("expression") or (tag == "group" and parent.local == "totalField"):
            return self._names.expression(content(element))
        if tag == "parameter" and _sets_parameters(parent):
            return self._names.parameter(content(element))
        if tag == "value" and parent.find("choiceParameter") is not None and not kind:
            is_parameter = self._names.parameters.get(content(element).text)
            return (self._names.parameter if is_parameter else self._names.field)(content(element))
        return self._choice_parameter(element) if tag == "choiceparameter" else []

    def _choice_parameter(self, element: Element) -> list[Occurrence]:
        """``Отбор.Владелец`` names an attribute of the value that is being chosen."""
        written = self._xml.content(element)
        word, _, rest = written.text.partition(".")
        holder = next((above.parent for above in element.ancestors() if above.local == "inputParameters"), None)
        if fold(word) not in _FILTER or not all(rest.split(".")) or holder is None:
            return []
        chosen = self._names.fields.get(holder.value("dataPath")) or self._names.parameters.get(holder.value("name"))
        path = full_names.dotted(rest, len(word) + 1)
        members = (self._names.fields.members(owner, path)[0] for owner in chosen or [AvailableField(None)])
        return written.placed(occurrence for found in members for occurrence in found)


def _sets_parameters(element: Element) -> bool:
    holder = element.parent
    return element.local == "dataSetLink" or (holder is not None and holder.local == "dataParameters")


def _value_type(element: Element) -> TypeDescription:
    described = element.find("valueType")
    spellings = () if described is None else (part.text.strip().rpartition(":")[2] for part in described.children)
    return TypeDescription(tuple(filter(None, map(type_name, spellings))))
