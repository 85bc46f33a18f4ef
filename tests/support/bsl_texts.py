"""Hypothesis strategies for BSL: tokens in any order, and programs that parse."""

from hypothesis import strategies as st

from agent_profile.onec.syntax.bsl.lexer import KEYWORDS

_SIGNS = [*"()[].,;=+-?~:&|\"'{", "\n", "\n\t", "//", "<>", '"т"', "1", "А", "Б", "Ждать", "Асинх", "КонецДля"]
_LINES = ["#Если Сервер Тогда", "#Иначе", "#КонецЕсли", "#Область", "#Удаление", "#КонецУдаления", "Процедура А()"]
token_soup = st.lists(
    st.sampled_from([*KEYWORDS.values(), *_SIGNS * 2, *(f"\n{line}\n" for line in _LINES)]), max_size=60
).map(" ".join)

_VARIABLES = st.sampled_from(["А", "Б", "Объект", "Элементы", "Справочники", "Метаданные", "ЭтотОбъект", "УчетТоваров"])
_NAMES = """Товары Колонки Добавить Вставить Выполнить ВыполнитьПакет Выбрать Выгрузить Текст Параметры Итог Найти
Свойство Справочники Реквизиты ТекущиеДанные СоздатьЭлемент ПолучитьМакет УстановитьПараметр"""
_MEMBERS = st.sampled_from(_NAMES.split())
_FUNCTIONS = st.sampled_from(
    [
        *("Тип", "ТипЗнч", "ОткрытьФорму", "ПредопределенноеЗначение", "РеквизитФормыВЗначение", "ПрочитатьJSON"),
        *(
            f"Новый {name}"
            for name in ("Запрос", "Структура", "ТаблицаЗначений", "ОписаниеОповещения", "ОписаниеТипов")
        ),
    ]
)
_LITERALS = st.sampled_from(
    ["0", "99", "1.5", '""', '"А"', '"Объект"', '"Справочник.Товары.А"', '"ВЫБРАТЬ &А КАК Б"', "Истина", "Неопределено"]
)


def _compound(inner):
    arguments = st.lists(inner | st.just(""), max_size=3).map(", ".join)
    step = st.one_of(
        _MEMBERS.map(".{}".format), st.builds(".{}({})".format, _MEMBERS, arguments), inner.map("[{}]".format)
    )
    call = st.builds("{}({})".format, _FUNCTIONS, arguments)
    chain = st.builds("{}{}".format, _VARIABLES | call, st.lists(step, max_size=4).map("".join))
    return st.one_of(chain, st.builds("{} + {}".format, inner, inner), st.builds("?({}, {}, {})".format, *[inner] * 3))


_expressions = st.recursive(_VARIABLES | _LITERALS, _compound, max_leaves=5)


def _blocks(inner):
    block = st.lists(inner, max_size=3).map("\n".join)
    return st.one_of(
        st.builds("Если {} Тогда {} Иначе {} КонецЕсли;".format, _expressions, block, block),
        st.builds("Для Каждого {} Из {} Цикл {} КонецЦикла;".format, _VARIABLES, _expressions, block),
        st.builds("Попытка {} Исключение {} КонецПопытки;".format, block, block),
    )


_simple = st.builds("{}{} = {};".format, _VARIABLES, st.just("") | _MEMBERS.map(".{}".format), _expressions)
statements = st.lists(st.recursive(_simple | st.just("Возврат;"), _blocks, max_leaves=4), max_size=5).map("\n".join)

_OPERATORS = st.sampled_from(["+", "-", "*", "/", "%", "=", "<>", "<", ">=", "И", "Or"])
_CONSTANTS = _LITERALS | st.sampled_from(["'20240131'", '"а" "б"', '"а\n|""б"""', "Null", "false"])


def _any_compound(inner):
    return st.one_of(
        _compound(inner),
        st.builds("{} {} {}".format, inner, _OPERATORS, inner),
        st.builds("{}{}".format, st.sampled_from(["Не ", "-", "+"]), inner),
        st.builds(str.format, st.sampled_from(["({})", "({}).Если", "Ждать Ф({})", "Новый({},)"]), inner),
    )


_any_expression = st.recursive(_VARIABLES | _CONSTANTS | st.just("Новый Массив"), _any_compound, max_leaves=6)
_SIMPLE_FORMS = """А = {0}; | А.Б[{0}] = {1}; | Ф({0}, , {1}); | Ждать А.Б({0}); | Возврат {0}; | Возврат; |
Прервать; | ; | Продолжить; | ВызватьИсключение; | ВызватьИсключение {0}; | ВызватьИсключение({0}, , {1});
| Выполнить({0}); | ~Метка:
| Перейти ~Метка; | ДобавитьОбработчик А.Б, В; | УдалитьОбработчик А.Б, В.Г; | А = {0} // а ;\n;"""
_BLOCK_FORMS = """Если {0} Тогда {1} ИначеЕсли {0} Тогда {2} КонецЕсли; | If {0} Then {1} Else {2} А() EndIf;
| Пока {0} Цикл {1} КонецЦикла; | Для А = {0} По {0} Цикл {1} КонецЦикла; | Для Каждого А Из {0} Цикл {1} КонецЦикла;
| Попытка {1} Исключение {2} КонецПопытки;
| \n#Если ВебКлиент Тогда\n{1}\n#ИначеЕсли ВебКлиент Тогда\n{2}\n#КонецЕсли\n"""


def _any_blocks(inner):
    block = st.lists(inner, max_size=2).map("\n".join)
    return st.builds(str.format, st.sampled_from(_BLOCK_FORMS.split("|")), _any_expression, block, block)


_any_simple = st.builds(str.format, st.sampled_from(_SIMPLE_FORMS.split("|")), _any_expression, _any_expression)
_any_body = st.lists(st.recursive(_any_simple, _any_blocks, max_leaves=4), max_size=3).map("\n".join)
_METHOD_FORMS = [
    "Процедура П()\n{1}\nКонецПроцедуры;",
    '&НаКлиенте\n&Перед("Ц")\nАсинх Функция Ф(Знач А, Б = {0}, В = -1) Экспорт\nПерем Г, Д;\n{1}\nКонецФункции',
]
modules = st.builds(
    "{}\n{}\n{}".format,
    st.sampled_from(["", "Перем А Экспорт, Б;", "&НаСервере\nПерем А;;"]),
    st.lists(st.builds(str.format, st.sampled_from(_METHOD_FORMS), _CONSTANTS, _any_body), max_size=2).map("\n".join),
    _any_body,
)
"""Whole modules that parse, with every kind of node."""
