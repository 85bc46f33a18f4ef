"""``ВызватьИсключение``, ``ИнформацияОбОшибке`` and the presentations of an error."""

from agent_profile.onec.runtime.arguments import expect
from agent_profile.onec.runtime.conversion import to_boolean, to_string
from agent_profile.onec.runtime.enumerations import EnumValue, enum_name, enum_value
from agent_profile.onec.runtime.errors import RUNTIME_CATEGORY, BslError, Place
from agent_profile.onec.runtime.global_context import function, global_property
from agent_profile.onec.runtime.objects import PlatformObject, getter, method
from agent_profile.onec.runtime.session import current_session
from agent_profile.onec.runtime.values import SKIPPED, Value

_CATEGORIES = "КатегорияОшибки"
_NOWHERE = Place("", None, 0)


class ErrorInfo(PlatformObject, name="ИнформацияОбОшибке", title="Информация об ошибке"):
    def __init__(self, error: BslError) -> None:
        self.error = error
        self._place = error.stack[0] if error.stack else _NOWHERE

    @getter("Описание")
    def description(self) -> str:
        return self.error.text

    @getter("ИмяМодуля")
    def module_name(self) -> str:
        return self._place.module

    @getter("НомерСтроки")
    def line(self) -> int:
        return self._place.line

    @getter("ИсходнаяСтрока")
    def source_line(self) -> str:
        return self._place.source_line

    @getter("Причина")
    def cause(self) -> "ErrorInfo | None":
        return ErrorInfo(self.error.cause) if self.error.cause else None

    @getter("Код")
    def code(self) -> str:
        return self.error.code

    @getter("ДополнительнаяИнформация")
    def details(self) -> Value:
        return self.error.details

    @method("ЯвляетсяОшибкойКатегории")
    def is_of_category(self, category: Value, with_causes: Value = False) -> bool:
        name = enum_name(category, _CATEGORIES, 1)
        errors = self.error.chain() if to_boolean(with_causes) else [self.error]
        return name == "ВсеОшибки" or any(error.category == name for error in errors)


def raised_error(*arguments: Value) -> BslError:
    """What ``ВызватьИсключение`` throws, given its text, category, code, details and cause."""
    text, category, code, details, cause = [None if value is SKIPPED else value for value in (*arguments, *[None] * 4)][
        :5
    ]
    error = BslError(to_string(text), None if cause is None else expect(cause, ErrorInfo, 5).error)
    error.category = (
        "ИсключениеВызванноеИзВстроенногоЯзыка" if category is None else enum_name(category, _CATEGORIES, 2)
    )
    error.code = to_string(code)
    error.details = to_string(details)
    return error


@function("ИнформацияОбОшибке", of_language=True)
def error_info() -> ErrorInfo:
    handled = current_session().handled_errors
    return ErrorInfo(handled[-1] if handled else BslError(""))


@function("ОписаниеОшибки", of_language=True)
def error_description() -> str:
    return error_info().error.description()


@function("КраткоеПредставлениеОшибки")
def brief_presentation(info: ErrorInfo) -> str:
    """The text that code gave to ``ВызватьИсключение``, or else the first cause."""
    chain = info.error.chain()
    return next((error for error in chain if error.category != RUNTIME_CATEGORY), chain[-1]).text


@function("ПодробноеПредставлениеОшибки")
def detailed_presentation(info: ErrorInfo) -> str:
    parts = [
        "\n".join([error.text, *(f"{place}:{place.source_line.strip()}" for place in error.stack)])
        for error in info.error.chain()
    ]
    parts[0] += f"\n\n[{info.error.category}]"
    return "\nпо причине:\n".join(parts)


class ErrorProcessing(PlatformObject, name="МенеджерОбработкиОшибок"):
    @method("КраткоеПредставлениеОшибки")
    def brief(self, info: ErrorInfo) -> str:
        return brief_presentation(info)

    @method("ПодробноеПредставлениеОшибки")
    def detailed(self, info: ErrorInfo) -> str:
        return detailed_presentation(info)

    @method("КатегорияОшибкиДляПользователя")
    def category(self, info: ErrorInfo) -> EnumValue:
        return enum_value(_CATEGORIES, info.error.category)


@global_property("ОбработкаОшибок")
def error_processing() -> ErrorProcessing:
    return current_session().state(_new_error_processing)


def _new_error_processing(session: object) -> ErrorProcessing:
    return ErrorProcessing()
