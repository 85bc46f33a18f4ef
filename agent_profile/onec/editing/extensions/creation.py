"""A new, empty extension for a main configuration."""

from pathlib import Path

from agent_profile.onec.editing import objects
from agent_profile.onec.editing.dump import Dump
from agent_profile.onec.editing.extensions.adoption import adopt
from agent_profile.onec.editing.identity import contained_object, new_uuid
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.extensions import BELONGING_FIRST_SINCE
from agent_profile.onec.schema.naming import identifier, metadata_name, synonym_for
from agent_profile.onec.syntax.xml.nodes import Node, descriptor, localized, node, typed

PURPOSES = {"Customization": "Адаптация", "AddOn": "Дополнение", "Patch": "Исправление"}

_CLASSES = (
    "9cd510cd-abfc-11d4-9434-004095e12fc7",
    "9fcd25a0-4822-11d4-9414-008048da11f9",
    "e3687481-0a87-462c-a166-9f34594f9bba",
    "9de14907-ec23-4a07-96f0-85521cb6b53b",
    "51f2d5d8-ea4d-4064-8892-82951750031e",
    "e68182ea-4237-4383-967f-90c1e3370bc7",
    "fb282519-d103-4dd3-bc12-cb271d631dfc",
)
_EMPTY = "BriefInformation DetailedInformation Copyright VendorInformationAddress ConfigurationInformationAddress"
_DEFAULT_ROLES_SINCE = (8, 3, 14)


def create_extension(
    base: Dump, folder: Path, name: str, prefix: str, *, purpose: str = "Customization", synonym: str = ""
) -> Dump:
    """The format version, compatibility mode, script and language are the base's."""
    name, prefix = metadata_name(name), identifier(prefix)
    written = base.root.element.find_all("InternalInfo/ContainedObject/ClassId")
    info = node("InternalInfo", *map(contained_object, [one.text for one in written] or _CLASSES))
    properties = _properties(base, name, prefix, purpose, synonym or synonym_for(name))
    root = node("Configuration", info, properties, Node("ChildObjects"), attributes={"uuid": new_uuid()})
    base.write_xml(folder / "Configuration.xml", descriptor(root, base.format_version))
    dump = Dump(base.draft, folder / "Configuration.xml", base=base, adopter=adopt)
    default = base.find(base.root.text("DefaultLanguage"))
    for language in [default] if default else base.root.children(kinds.LANGUAGE)[:1]:
        adopt(dump, language)
    if default_roles := dump.root.properties.find("DefaultRoles"):
        role = objects.add(dump, None, objects.Definition(kinds.ROLE, "MainRole" if base.english else "ОсновнаяРоль"))
        default_roles.append(typed("xr:Item", "xr:MDObjectRef", role.full_name))
    return dump


def _properties(base: Dump, name: str, prefix: str, purpose: str, synonym: str) -> Node:
    def inherited(tag: str) -> Node | None:
        written = base.root.properties.find(tag)
        return written.to_node() if written and (written.text or written.children) else None

    heading = [
        node("Name", name),
        localized("Synonym", {base.language: synonym}),
        node("Comment"),
        node("ConfigurationExtensionPurpose", purpose),
    ]
    heading.insert(0 if base.version >= BELONGING_FIRST_SINCE else len(heading), node("ObjectBelonging", "Adopted"))
    mode = _mode(base)
    return node(
        "Properties",
        *heading,
        node("KeepMappingToExtendedConfigurationObjectsByIDs", True),
        node("NamePrefix", prefix),
        node("ConfigurationExtensionCompatibilityMode", "Version" + "_".join(map(str, mode))),
        *map(inherited, ("DefaultRunMode", "UsePurposes", "ScriptVariant")),
        Node("DefaultRoles") if mode >= _DEFAULT_ROLES_SINCE else None,
        Node("Vendor"),
        Node("Version"),
        inherited("DefaultLanguage"),
        *map(Node, _EMPTY.split()),
        inherited("InterfaceCompatibilityMode"),
    )


def _mode(base: Dump) -> tuple[int, ...]:
    """A base with no compatibility mode runs as the platform that dumped it, which the format version tells."""
    if base.compatibility:
        return base.compatibility
    return (8, 5, 1) if base.version >= (2, 21) else (8, 3, base.version[-1] + 7)
