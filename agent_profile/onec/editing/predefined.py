"""A catalog's predefined items. They are data and not metadata, and lie in a file of their own."""

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.paths import fold
from agent_profile.onec.editing import arguments, limits
from agent_profile.onec.editing.identity import new_uuid
from agent_profile.onec.editing.items import Item
from agent_profile.onec.schema.extensions import OWN_PREDEFINED_SINCE
from agent_profile.onec.schema.layouts import Layout
from agent_profile.onec.schema.naming import metadata_name, synonym_for, with_prefix
from agent_profile.onec.schema.properties import Property
from agent_profile.onec.syntax.xml.nodes import NAMESPACES, namespaces, node, typed
from agent_profile.onec.syntax.xml.tree import Element

_LAYOUT: Layout = {
    "Synonym": Property("Synonym", "Наименование", "text"),
    "Code": Property("Code", "Код", "text"),
}


def predefined_items(owner: Item) -> list[Element]:
    """Folders and what they hold, in one list."""
    path, draft = owner.content_path("Predefined.xml"), owner.dump.draft
    return [one for one in draft.xml(path).root.walk() if one.local == "Item"] if draft.exists(path) else []


def find_predefined(owner: Item, name: str) -> Element | None:
    spellings = (fold(name), fold(owner.dump.prefix + name))
    return next((one for one in predefined_items(owner) if fold(one.value("Name")) in spellings), None)


def add_predefined(catalog: Item, name: str, properties: dict[str, object]) -> str:
    """The name that the item has, whether it is new or was there."""
    dump, name = catalog.dump, metadata_name(name)
    if existing := find_predefined(catalog, name):
        return existing.value("Name")
    if catalog.adopted:
        raise UserError(phrase("editing.adopted_predefined", name=catalog.russian_name))
    if dump.is_extension:
        limits.require_mode(dump, OWN_PREDEFINED_SINCE, "Предопределенные")
    given = {key: arguments.text(key, value) for key, value in arguments.by_property(name, properties, _LAYOUT).items()}
    code = given.get("Code", "")
    description = given.get("Synonym", synonym_for(name, dump.prefix)[: catalog.model.number("DescriptionLength")])
    for field, text in (("Code", code), ("Description", description)):
        if len(text) > (limit := catalog.model.number(f"{field}Length")):
            raise UserError(phrase("editing.predefined_too_long", text=text, name=catalog.russian_name, limit=limit))
    if catalog.text("CodeType") == "Number":
        written_code = typed("Code", "xs:decimal", arguments.integer("Код", code or 0, 0, 2**31 - 1))
    else:
        written_code = node("Code", code)
    path = catalog.content_path("Predefined.xml")
    if not dump.draft.exists(path):
        declared = namespaces(NAMESPACES["xpr"], "v8 xr xs xsi")
        attributes = declared | {"xsi:type": "CatalogPredefinedItems", "version": dump.format_version}
        dump.write_xml(path, node("PredefinedData", attributes=attributes))
    name = name if catalog.is_ours else with_prefix(name, dump.prefix)
    parts = node("Name", name), written_code, node("Description", description), node("IsFolder", False)
    dump.draft.xml(path).root.append(node("Item", *parts, attributes={"id": new_uuid()}))
    return name


def delete_predefined(catalog: Item, entry: Element) -> None:
    """Nothing checks here what still refers to it."""
    if entry.find("ChildItems/Item"):
        raise UserError(phrase("editing.cannot_remove", name=f"{catalog.russian_name}.{entry.value('Name')}"))
    holder = entry.parent
    entry.remove()
    if not entry.file.root.children:
        catalog.dump.draft.write(entry.file.path, None)
    elif holder and not holder.children:
        holder.remove()
