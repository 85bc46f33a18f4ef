"""What everything that is written to the base shares: objects, record sets and constants' value managers."""

from functools import cached_property

from agent_profile.onec.runtime.base.metadata_objects import MetadataObject, metadata_of
from agent_profile.onec.runtime.base.module_owners import ModuleOwner
from agent_profile.onec.runtime.errors import BslError
from agent_profile.onec.runtime.library.arrays import Numbered
from agent_profile.onec.runtime.library.structures import Structure
from agent_profile.onec.runtime.objects import PlatformObject, getter, method, stored
from agent_profile.onec.runtime.values import Value


class Recipients(Numbered[Value], name="КоллекцияУзлов", title="Коллекция узлов"):
    """Always empty: adding a node is exchange, which does not run."""

    autofills: bool = stored("АвтоЗаполнение", True)

    @method("Очистить")
    def clear(self) -> None:
        self.items.clear()


class DataExchange(PlatformObject, name="ПараметрыОбменаДанными", title="Параметры обмена данными"):
    is_loading: bool = stored("Загрузка", False)
    sender: Value = stored("Отправитель", None)

    def __init__(self) -> None:
        self._recipients = Recipients()

    @getter("Получатели")
    def get_recipients(self) -> Recipients:
        return self._recipients


class Changeable(ModuleOwner):
    """An owner of a module that holds data, whether or not that can be written."""

    is_modified = False

    @getter("ЭтотОбъект")
    def get_self(self) -> "Changeable":
        return self

    @method("Метаданные")
    def get_metadata(self) -> MetadataObject:
        return metadata_of(self.table.subject)

    @method("Модифицированность")
    def get_modified(self) -> bool:
        return self.is_modified

    def mark_modified(self) -> None:
        self.is_modified = True


class Writable(Changeable):
    @cached_property
    def exchange(self) -> DataExchange:
        return DataExchange()

    @cached_property
    def additional_properties(self) -> Structure:
        return Structure()

    @getter("ОбменДанными")
    def get_exchange(self) -> DataExchange:
        return self.exchange

    @getter("ДополнительныеСвойства")
    def get_additional_properties(self) -> Structure:
        return self.additional_properties

    def title(self) -> str:
        """How a refusal names it."""
        return self.table.subject.synonym or self.table.name

    def require_consent(self, action: str, event: str, *arguments: Value) -> None:
        """Fire an event, and raise «Не удалось <action>» if a handler sets ``Отказ``."""
        if self.is_refused(event, *arguments):
            raise BslError(f'Не удалось {action} "{self.title()}"!')
