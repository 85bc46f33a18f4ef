"""A table as a query sees it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from agent_profile.host.paths import fold
from agent_profile.onec.metadata.standard import Field
from agent_profile.onec.schema.types import TypeDescription, single

ANY = TypeDescription()
NUMBER, STRING, DATE, BOOLEAN = (single(stem) for stem in ("Number", "String", "Date", "Boolean"))


@dataclass(slots=True, eq=False)
class Table:
    """An ``open`` table may have fields that are not listed. The dictionaries are keyed by folded names."""

    name: str
    fields: dict[str, Field] = field(default_factory=dict)
    sections: dict[str, "Table"] = field(default_factory=dict)
    open: bool = False

    def add(self, fields: Iterable[Field]) -> "Table":
        for one in fields:
            self.fields[fold(one.name)] = one
            if one.english != one.name:
                self.fields.setdefault(fold(one.english), one)
        return self

    def has(self, key: str) -> bool:
        return key in self.fields or key in self.sections

    def listed(self) -> list[Field]:
        return list({one.name: one for one in self.fields.values()}.values())

    def names(self, english: bool = False) -> list[str]:
        fields = (one.english if english else one.name for one in self.fields.values())
        sections = (section.name.rpartition(".")[2] for section in self.sections.values())
        return list(dict.fromkeys((*fields, *sections)))


def named(spellings: str, of_type: TypeDescription = ANY) -> list[Field]:
    """Fields from ``Русское/English`` pairs."""
    return [Field(russian, english, of_type) for russian, english in (pair.split("/") for pair in spellings.split())]


def suffixed(fields: Iterable[Field], suffixes: str) -> list[Field]:
    """Each field with each of the ``Русский/English`` suffixes."""
    endings = named(suffixes)
    return [
        Field(one.name + ending.name, one.english + ending.english, one.type) for one in fields for ending in endings
    ]
