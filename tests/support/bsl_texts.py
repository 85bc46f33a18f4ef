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
