"""Where Designer and EDT keep the files of an object, and which readers understand them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from agent_profile.onec.metadata import designer, designer_forms, edt, edt_forms
from agent_profile.onec.metadata.forms import FormBody
from agent_profile.onec.metadata.records import Record
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.kinds import ModuleKind

Format = Literal["designer", "edt"]


@dataclass(frozen=True)
class Layout:
    """Paths are parts below an object's folder, such as ``Catalogs/Товары``."""

    format: Format
    read_descriptor: Callable[[bytes], Record]
    read_form: Callable[[bytes], FormBody]
    content: tuple[str, ...]
    form: str
    rights: str

    def descriptor(self, collection: str, name: str) -> tuple[str, ...]:
        """Below the parent's folder."""
        return (collection, f"{name}.xml") if self.format == "designer" else (collection, name, f"{name}.mdo")

    def module(self, module: ModuleKind) -> tuple[str, ...]:
        inner = ("Form",) if module is kinds.FORM_MODULE and self.format == "designer" else ()
        return (*self.content, *inner, f"{module.stem}.bsl")


LAYOUTS: dict[Format, Layout] = {
    "designer": Layout(
        "designer", designer.read_descriptor, designer_forms.read_form, ("Ext",), "Form.xml", "Rights.xml"
    ),
    "edt": Layout("edt", edt.read_descriptor, edt_forms.read_form, (), "Form.form", "Rights.rights"),
}
