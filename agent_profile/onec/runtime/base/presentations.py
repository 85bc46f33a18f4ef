"""How an object of the base is shown: by its manager's handlers, else in the standard way."""

from agent_profile.onec.runtime.base.fields import Row
from agent_profile.onec.runtime.base.module_owners import ModuleOwner, is_set
from agent_profile.onec.runtime.base.store import Table
from agent_profile.onec.runtime.conversion import to_string
from agent_profile.onec.runtime.errors import BslError
from agent_profile.onec.runtime.library.arrays import Array
from agent_profile.onec.runtime.library.structures import Structure
from agent_profile.onec.runtime.values import Reference
from agent_profile.onec.schema import kinds


def present(table: Table, row: Row) -> str:
    manager: ModuleOwner = table.manager
    names, standard = Array(), Reference(True)
    manager.fire("PresentationFieldsGetProcessing", Reference(names), standard)
    data = Structure()
    for name in ["Ссылка", *_standard_fields(table)] if is_set(standard) else map(to_string, names.items):
        field = table.fields.by_key.get(name.casefold())
        if field is None:
            raise BslError(f"Поле представления не найдено ({name})")
        data.put(name, row[field.name])
    text, standard = Reference(""), Reference(True)
    manager.fire("PresentationGetProcessing", Reference(data), text, standard)
    return _standard_text(table, row) if is_set(standard) else to_string(text.value)


def _standard_fields(table: Table) -> list[str]:
    if table.kind in (kinds.DOCUMENT, kinds.BUSINESS_PROCESS):
        return [name for name in ("Номер", "Дата") if name in table.fields]
    # EDT leaves out the first value of the property, which is «В виде кода».
    by_code = table.subject.text("DefaultPresentation") in ("AsCode", "")
    return [name for name in (("Код", "Наименование") if by_code else ("Наименование", "Код")) if name in table.fields][
        :1
    ]


def _standard_text(table: Table, row: Row) -> str:
    subject = table.subject
    if table.kind in (kinds.DOCUMENT, kinds.BUSINESS_PROCESS):
        title = subject.text("ObjectPresentation") or subject.synonym or subject.name
        return f"{title} {to_string(row.get('Номер', ''))} от {to_string(row['Дата'])}"
    return "".join(to_string(row[name]) for name in _standard_fields(table))
