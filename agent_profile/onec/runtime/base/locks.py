"""Locks. A run is the only session of its base, so a managed lock only checks what it is given."""

from agent_profile.onec.runtime.base.references import DataRef
from agent_profile.onec.runtime.base.store import current_store
from agent_profile.onec.runtime.enumerations import enum_value
from agent_profile.onec.runtime.errors import BslError, Unsupported, type_mismatch
from agent_profile.onec.runtime.global_context import function
from agent_profile.onec.runtime.library.arrays import Numbered
from agent_profile.onec.runtime.library.rows import Rows
from agent_profile.onec.runtime.objects import PlatformObject, constructor, getter, method, setter, stored
from agent_profile.onec.runtime.session import Session, current_session
from agent_profile.onec.runtime.values import EqualByContent, ObjectValue, Value, type_name_of
from agent_profile.onec.schema import kinds


class Range(PlatformObject, name="Диапазон", title="Диапазон"):
    start: Value = stored("Начало", None)
    end: Value = stored("Конец", None)

    @constructor
    def __init__(self, start: Value = None, end: Value = None) -> None:
        self.start, self.end = start, end


class LockItem(PlatformObject, name="ЭлементБлокировкиДанных", title="Элемент блокировки данных"):
    space: str = stored("Область", "")
    mode: Value = stored("Режим", enum_value("РежимБлокировкиДанных", "Исключительный"))

    def __init__(self, space: str) -> None:
        self.space = space
        self._source: Value = None
        self._fields: list[str] = []
        self._columns: list[str] = []

    @getter("ИсточникДанных")
    def get_source(self) -> Value:
        return self._source

    @setter("ИсточникДанных")
    def set_source(self, source: Value) -> None:
        if not isinstance(source, Rows) and type_name_of(source) not in ("РезультатЗапроса", "Неопределено"):
            raise type_mismatch()
        self._source = source

    @method("УстановитьЗначение")
    def set_value(self, field: str, value: Value) -> None:
        if isinstance(value, PlatformObject) and not isinstance(value, EqualByContent | Range):
            raise type_mismatch(2)
        self._fields.append(field)

    @method("ИспользоватьИзИсточникаДанных")
    def use_source(self, field: str, column: str) -> None:
        self._fields.append(field)
        self._columns.append(column)

    def check(self) -> None:
        allowed = _lockable(self.space)
        for field in self._fields:
            if field.casefold() not in allowed:
                raise BslError(f'Поле "{field}" не найдено в пространстве блокировок "{self.space}"')
        if self._columns and self._source is None:
            raise BslError("Не задан источник данных")
        for column in self._columns:
            columns = self._source.columns if isinstance(self._source, Rows) else self._source.get_item("Колонки")
            if not columns.has_property(column.casefold()):
                raise BslError(f'Колонка "{column}" не найдена в источнике данных')


def _lockable(space: str) -> set[str]:
    """The folded names of the fields of a lock space."""
    word, name, *rest = *space.split("."), ""
    kind, suffix = kinds.find(word), ".".join(rest).casefold().rstrip(".")
    if kind in (kinds.SEQUENCE, kinds.CALCULATION_REGISTER, kinds.RECALCULATION, kinds.EXTERNAL_DATA_SOURCE):
        raise Unsupported(f"Блокировка {space}")
    is_stored = kind and (kind.is_register or kind is kinds.CONSTANT or (kind.is_reference and kind is not kinds.ENUM))
    is_singular = kind and word.casefold() in (kind.russian.casefold(), kind.english.casefold())
    table = current_store().find(kind, name) if kind and is_stored and is_singular else None
    if table and table.has_recorder and suffix in ("наборзаписей", "recordset"):
        return {"регистратор", "recorder"}
    if table is None or suffix:
        raise BslError(f"Неверное имя пространства блокировок ({space})")
    listed = table.subject.properties.get("DataLockFields")
    names = {str(path).rpartition(".")[2].casefold() for path in (listed if isinstance(listed, tuple) else ())}
    names |= {"ref"} if table.kind.is_reference else {"period"}
    if table.kind.is_register:
        names |= {dimension.name.casefold() for dimension in table.subject.dimensions}
    known = {spelling for spelling, field in table.fields.by_key.items() if field.english.casefold() in names}
    if table.kind is kinds.ACCOUNTING_REGISTER:
        known |= names | {"счет", "account"}
        known |= {f"{stem}{number}" for stem in ("субконто", "extdimension") for number in range(1, 51)}
    return known


class DataLock(Numbered[LockItem], name="БлокировкаДанных", title="Блокировка данных"):
    @constructor
    def __init__(self) -> None:
        super().__init__()

    @method("Добавить")
    def add(self, space: str = "") -> LockItem:
        self.items.append(LockItem(space))
        return self.items[-1]

    @method("Заблокировать")
    def lock(self) -> None:
        for item in self.items:
            item.check()
        modes = [container.root.text("DataLockControlMode") for container in current_session().scope.containers[:1]]
        if not current_store().journal.depth or modes == ["Automatic"]:
            raise BslError(
                "Использование блокировки допустимо только внутри транзакции в режиме управляемых блокировок"
            )


class ObjectLocks:
    """A state of the session: which object in memory holds each reference locked."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._holders: dict[DataRef, ObjectValue] = {}

    def lock(self, reference: DataRef, holder: ObjectValue) -> None:
        # The platform frees the lock when the last variable lets the object go, which cannot be told here.
        if reference.is_filled() and self._holders.get(reference, holder) is not holder:
            self._session.assume("an object that locked the same reference earlier is no longer in use")
        self._holders[reference] = holder

    def unlock(self, reference: DataRef, holder: ObjectValue) -> None:
        if self.holds(reference, holder):
            del self._holders[reference]

    def holds(self, reference: DataRef, holder: ObjectValue) -> bool:
        return self._holders.get(reference) is holder


@function("ЗаблокироватьДанныеДляРедактирования")
def lock_for_editing(key: Value, version: Value = None, form: Value = None) -> None:
    if not isinstance(key, DataRef):
        raise type_mismatch(1)
    if version and version != (key.row() or {}).get("ВерсияДанных", ""):
        raise BslError("Данные были изменены или удалены другим пользователем")


@function("РазблокироватьДанныеДляРедактирования")
def unlock_for_editing(key: Value = None, form: Value = None) -> None:
    if key is not None and not isinstance(key, DataRef):
        raise type_mismatch(1)
