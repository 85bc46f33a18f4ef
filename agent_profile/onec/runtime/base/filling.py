"""``Заполнить`` and ``ПроверитьЗаполнение``: the handlers, then what the platform does by the metadata."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.runtime.base.fields import Field, Fields, Row
from agent_profile.onec.runtime.base.module_owners import ModuleOwner, is_set
from agent_profile.onec.runtime.base.written_values import fill_value
from agent_profile.onec.runtime.conversion import is_filled
from agent_profile.onec.runtime.errors import BslError
from agent_profile.onec.runtime.library.arrays import Array
from agent_profile.onec.runtime.library.structures import StructureBase
from agent_profile.onec.runtime.library.user_messages import UserMessage
from agent_profile.onec.runtime.values import NULL, Reference, Value

SectionRows = Mapping[str, tuple[Fields, Sequence[Row]]]


def fill(owner: ModuleOwner, data: Value) -> None:
    standard = Reference(True)
    owner.fire("Filling", Reference(data), Reference(None), standard)
    if not is_set(standard):
        return
    given = {key.casefold(): value for key, value in data.pairs()} if isinstance(data, StructureBase) else {}
    for field in owner.table.fields:
        key = field.name.casefold()
        if not owner.is_writable(key):
            continue
        if key in given and field.setting("FillFromFillingValue") == "true":
            owner.set_property(key, field.name, given[key])
        elif field.setting("FillValue") and owner.get_property(key, field.name) == field.adjust():
            owner.set_property(key, field.name, fill_value(field))


def checked_names(fields: Sequence[Field], sections: Mapping[str, Fields]) -> Array:
    """What ``ПроверяемыеРеквизиты`` starts as."""
    names = [field.script_name for field in fields if field.setting("FillChecking") == "ShowError"]
    for name, columns in sections.items():
        names += [name] if columns.subject.text("FillChecking") == "ShowError" else []
        names += [f"{name}.{field.script_name}" for field in columns if field.setting("FillChecking") == "ShowError"]
    return Array(names)


def report_unfilled(owner: ModuleOwner, names: Array, row: Row, fields: Sequence[Field], sections: SectionRows) -> bool:
    """Tell the user of each listed attribute that is empty, and say if there is any. Unknown names are ignored."""
    wanted = {name.casefold() for name in names.items if type(name) is str}
    faults = [
        (field.script_name, f'Поле "{field.title}" не заполнено')
        for field in fields
        if field.script_name.casefold() in wanted and _is_empty(row[field.name])
    ]
    for name, (columns, lines) in sections.items():
        faults += _section_faults(name, columns, lines, wanted)
    for path, text in faults:
        message = UserMessage()
        message.text, message.field = text, path
        message.set_data(owner)
        message.send()
    return bool(faults)


def _section_faults(name: str, columns: Fields, lines: Sequence[Row], wanted: set[str]) -> Iterator[tuple[str, str]]:
    title = _title(columns.subject)
    if name.casefold() in wanted and not lines:
        yield name, f'Не введено ни одной строки в список "{title}"'
    checked = [field for field in columns if f"{name}.{field.script_name}".casefold() in wanted]
    for index, line in enumerate(lines):
        for field in checked:
            if _is_empty(line[field.name]):
                text = f'Не заполнена колонка "{field.title}" в строке {index + 1} списка "{title}"'
                yield f"{name}[{index}].{field.script_name}", text


def _title(subject: MetaObject) -> str:
    return subject.synonym or subject.name


def _is_empty(value: Value) -> bool:
    """Null is an attribute that a folder or an item does not have."""
    with suppress(BslError):
        return value is not NULL and not is_filled(value)
    return False
