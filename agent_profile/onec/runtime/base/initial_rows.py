"""What a new base holds before any code runs: enumerations' values, predefined items and exchange plans' own nodes."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from agent_profile.onec.metadata.records import Account, Predefined
from agent_profile.onec.runtime.base.fields import Row, describe
from agent_profile.onec.runtime.enumerations import enum_value
from agent_profile.onec.schema import kinds

if TYPE_CHECKING:
    from agent_profile.onec.runtime.base.store import Table

_ACCOUNT_TYPES = {"Active": "Активный", "Passive": "Пассивный", "ActivePassive": "АктивноПассивный"}


def initial_rows(table: "Table") -> Iterator[Row]:
    if table.kind is kinds.ENUM:
        for order, value in enumerate(table.subject.enum_values):
            yield {"Ссылка": table.named_reference(value.name), "Порядок": order}
    elif table.kind is kinds.EXCHANGE_PLAN:
        yield table.empty_row() | {"Ссылка": table.named_reference("ЭтотУзел"), "ЭтотУзел": True}
    elif table.subject.text("PredefinedDataUpdate") != "DontAutoUpdate":
        yield from (_predefined_row(table, item) for item in table.subject.predefined)


def _predefined_row(table: "Table", item: Predefined) -> Row:
    given: Row = {
        "Ссылка": table.named_reference(item.name),
        "Код": item.code,
        "Наименование": item.description,
        "Родитель": table.named_reference(item.parent) if item.parent else None,
        "Предопределенный": True,
        "ИмяПредопределенныхДанных": item.name,
    }
    if item.value_type and item.value_type.entries:
        given["ТипЗначения"] = describe(item.value_type)
    row = table.empty_row(is_folder=item.is_folder)
    if account := item.account:
        given |= dict.fromkeys(account.flags, True)
        given["Вид"] = enum_value("ВидСчета", _ACCOUNT_TYPES[account.type])
        given |= {"Забалансовый": account.off_balance, "Порядок": account.order}
        if account.extra_dimensions:
            row["ВидыСубконто"] = tuple(_extra_dimensions(table, account, given))
    return row | {field.name: field.adjust(given[field.name]) for field in table.fields if field.name in given}


def _extra_dimensions(table: "Table", account: Account, owner: Row) -> Iterator[Row]:
    characteristics = table.store.table(table.subject.references("ExtDimensionTypes")[0])
    for number, extra in enumerate(account.extra_dimensions, 1):
        yield {
            **table.sections["ВидыСубконто"].empty_row(),
            **dict.fromkeys(extra.flags, True),
            "Ссылка": owner["Ссылка"],
            "НомерСтроки": number,
            "ВидСубконто": characteristics.named_reference(extra.name),
            "Предопределенное": True,
            "ТолькоОбороты": extra.turnovers_only,
        }
