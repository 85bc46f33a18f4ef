"""How an object tunes its standard attributes. The descriptor's reader skips these long blocks: few need them."""

from collections.abc import Mapping

from agent_profile.onec.metadata import designer, edt, xmlfile
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.metadata.xmlfile import every, first, text_of
from agent_profile.onec.schema.layouts import standard_attribute_layout

Settings = Mapping[str, str]
"""``Synonym``, ``FillChecking``, ``FillValue`` and ``FillFromFillingValue``, with Designer's values."""

_PLAIN = ("FillChecking", "FillValue", "FillFromFillingValue")


def standard_settings(owner: MetaObject, english_name: str) -> Settings:
    read = _read_designer if owner.container.format == "designer" else _read_edt
    written = (owner.container.files.load(owner.path, read) or {}) if owner.parent is None else {}
    if english_name in written:
        return written[english_name]
    layout = standard_attribute_layout(english_name)
    return {"Synonym": ""} | {name: str(layout[name].default or "") for name in _PLAIN}


def _read_designer(data: bytes) -> dict[str, Settings]:
    block = first(first(xmlfile.parse(data)[0], "Properties"), "StandardAttributes")
    return {
        attribute.get("name", ""): {name: text_of(attribute, name) for name in _PLAIN}
        | {"Synonym": designer.read_multilingual(first(attribute, "Synonym"))}
        for attribute in every(block, "StandardAttribute")
    }


def _read_edt(data: bytes) -> dict[str, Settings]:
    return {
        text_of(attribute, "name"): {
            "Synonym": edt.read_multilingual(attribute, "synonym"),
            "FillChecking": text_of(attribute, "fillChecking") or "DontCheck",
            "FillValue": text_of(first(attribute, "fillValue"), "value"),
            "FillFromFillingValue": text_of(attribute, "fillFromFillingValue"),
        }
        for attribute in every(xmlfile.parse(data), "standardAttributes")
    }
