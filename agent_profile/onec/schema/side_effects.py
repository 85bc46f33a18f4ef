"""What the platform's methods do besides giving a result, where that depends on the method they are called from."""

from agent_profile.host.paths import fold

_ASSIGNED = {
    "Свойство": (1,),
    "ВвестиДату": (0,),
    "ВвестиЗначение": (0,),
    "ВвестиСтроку": (0,),
    "ВвестиЧисло": (0,),
    "ЗапуститьПриложение": (3,),
    "ЗапуститьСистему": (2,),
    "ПолучитьФайлы": (1,),
    "ПоместитьФайл": (0, 2),
    "ПоместитьФайлы": (1,),
    "ПолучитьСоответствиеОбъектаИФормы": (1, 2),
    "УдалитьОбъекты": (2,),
    "ПроверитьПодпись": (2,),
    "ВыбратьДействие": (2, 3),
    "Загрузить": (2,),
    "Выполнить": (2, 3),
    "СкомпоноватьРезультат": (1,),
}


def assigns_argument(russian_name: str, position: int) -> bool:
    """Whether a method of this name, of any type, gives a result through the variable at a position from 0."""
    return position in _ASSIGNED.get(russian_name, ())


def _by_spelling(*pairs: str) -> dict[str, str]:
    return {fold(name): pair.split()[0] for pair in pairs for name in pair.split()}


MODE_SWITCHES = _by_spelling(
    "УстановитьПривилегированныйРежим SetPrivilegedMode",
    "УстановитьБезопасныйРежим SetSafeMode",
    "УстановитьОтключениеБезопасногоРежима SetSafeModeDisabled",
    "УстановитьБезопасныйРежимРазделенияДанных SetDataSeparationSafeMode",
)
"""The platform counts these calls, and takes back those of a method when it ends. By folded name, as are the rest."""

TRANSACTION_CALLS = _by_spelling(
    "НачатьТранзакцию BeginTransaction",
    "ЗафиксироватьТранзакцию CommitTransaction",
    "ОтменитьТранзакцию RollbackTransaction",
)
ERROR_READERS = _by_spelling("ИнформацияОбОшибке ErrorInfo", "ОписаниеОшибки ErrorDescription")
EVALUATORS = _by_spelling("Вычислить Eval")
