"""A simple data composition schema: one query, its resources and parameters, and one variant."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.paths import fold
from agent_profile.onec.editing import objects
from agent_profile.onec.editing.dump import Dump
from agent_profile.onec.editing.identity import new_uuid
from agent_profile.onec.editing.items import Item
from agent_profile.onec.editing.templates import put_template
from agent_profile.onec.editing.type_xml import parse_type, type_node
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.naming import identifier, synonym_for
from agent_profile.onec.syntax.xml.nodes import NAMESPACES, Node, localized, namespaces, nil, node, typed

_EMPTY_VALUES = {
    "Date": ("xs:dateTime", "0001-01-01T00:00:00"),
    "Number": ("xs:decimal", "0"),
    "Boolean": ("xs:boolean", "false"),
    "String": ("xs:string", ""),
}
_NO_DATE = "0001-01-01T00:00:00"


@dataclass(frozen=True)
class Schema:
    """``parameters`` maps a name to its type in words. A resource is a field to sum, or ``Поле=Выражение``."""

    query: str
    fields: Sequence[str]
    parameters: Mapping[str, str] = field(default_factory=dict)
    resources: Sequence[str] = ()
    groupings: Sequence[str] = ()


def put_schema(dump: Dump, owner: Item | None, name: str, schema: Schema, replace: bool = False) -> Item:
    """A report that has no main schema yet gets this one."""
    name = name or ("MainDataCompositionSchema" if dump.english else "ОсновнаяСхемаКомпоновкиДанных")
    template = put_template(dump, owner, name, "DataCompositionSchema", _document(dump, schema), replace)
    report = template.top
    is_report = report.kind in (kinds.REPORT, kinds.EXTERNAL_REPORT)
    if is_report and report.dump is dump and not report.adopted and not report.text("MainDataCompositionSchema"):
        objects.change(dump, report, {"MainDataCompositionSchema": template.full_name})
    return template


def _document(dump: Dump, schema: Schema) -> Node:
    source, data_set, variant, total = (
        ("DataSource1", "DataSet1", "Main", "Sum")
        if dump.english
        else ("ИсточникДанных1", "НаборДанных1", "Основной", "Сумма")
    )
    totals = []
    for resource in schema.resources:
        name, _, expression = resource.partition("=")
        name = _field(schema, name)
        totals.append(
            node("totalField", node("dataPath", name), node("expression", expression.strip() or f"{total}({name})"))
        )
    fields = [
        typed("field", "DataSetFieldField", node("dataPath", name), node("field", name), _title(dump, "title", name))
        for name in schema.fields
    ]
    return node(
        "DataCompositionSchema",
        node("dataSource", node("name", source), node("dataSourceType", "Local")),
        typed(
            "dataSet",
            "DataSetQuery",
            node("name", data_set),
            *fields,
            node("dataSource", source),
            node("query", schema.query),
        ),
        *totals,
        *(_parameter(dump, identifier(name), words) for name, words in schema.parameters.items()),
        node(
            "settingsVariant",
            node("dcsset:name", variant),
            _title(dump, "dcsset:presentation", variant),
            _settings(schema),
        ),
        attributes=namespaces(NAMESPACES["dcssch"], "dcscom dcscor dcsset v8 v8ui xs xsi"),
    )


def _field(schema: Schema, name: str) -> str:
    if found := next((known for known in schema.fields if fold(known) == fold(name.strip())), None):
        return found
    raise UserError(phrase("editing.not_selected", name=name, known=", ".join(schema.fields)))


def _title(dump: Dump, tag: str, name: str) -> Node:
    return typed(tag, "v8:LocalStringType", *localized(tag, {dump.language: synonym_for(name)}).children)


def _parameter(dump: Dump, name: str, words: str) -> Node:
    value_type = type_node(dump, words, "valueType")
    for entry in value_type.children:
        # A schema's root does not declare the configuration's namespace.
        if entry.text.startswith("cfg:"):
            entry.attributes["xmlns:d4p1"], entry.text = NAMESPACES["cfg"], entry.text.replace("cfg:", "d4p1:", 1)
    stems = [entry.stem for entry in parse_type(words).entries]
    empty = _EMPTY_VALUES.get(stems[0]) if len(stems) == 1 else None
    return node(
        "parameter",
        node("name", name),
        _title(dump, "title", name),
        value_type if stems else None,
        typed("value", *empty) if empty else nil("value"),
        node("useRestriction", False),
    )


def _settings(schema: Schema) -> Node:
    groupings = [_field(schema, name) for name in schema.groupings]
    summed = {fold(resource.partition("=")[0].strip()) for resource in schema.resources}
    has_details = not groupings or any(name not in groupings and fold(name) not in summed for name in schema.fields)
    levels: list[str] = [*groupings, *[""] * has_details]
    structure = None
    for name in reversed(levels):
        structure = _group(name, structure)
    selection = (typed("dcsset:item", "dcsset:SelectedItemField", node("dcsset:field", name)) for name in schema.fields)
    asked = [
        typed(
            "dcscor:item",
            "dcsset:SettingsParameterValue",
            node("dcscor:parameter", name),
            nil("dcscor:value"),
            node("dcsset:userSettingID", new_uuid()),
        )
        for name in schema.parameters
    ]
    return node(
        "dcsset:settings",
        node("dcsset:selection", *selection),
        node("dcsset:dataParameters", *asked) if asked else None,
        structure,
        attributes={f"xmlns:{prefix}": NAMESPACES[prefix] for prefix in ("style", "sys", "web", "win")},
    )


def _group(name: str, inner: Node | None) -> Node:
    """With no name, the detail records."""
    grouped = typed(
        "dcsset:item",
        "dcsset:GroupItemField",
        node("dcsset:field", name),
        node("dcsset:groupType", "Items"),
        node("dcsset:periodAdditionType", "None"),
        typed("dcsset:periodAdditionBegin", "xs:dateTime", _NO_DATE),
        typed("dcsset:periodAdditionEnd", "xs:dateTime", _NO_DATE),
    )
    return typed(
        "dcsset:item",
        "dcsset:StructureItemGroup",
        node("dcsset:groupItems", grouped) if name else None,
        node("dcsset:order", typed("dcsset:item", "dcsset:OrderItemAuto")),
        node("dcsset:selection", typed("dcsset:item", "dcsset:SelectedItemAuto")),
        inner,
    )
