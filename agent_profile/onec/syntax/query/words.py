"""The vocabulary of the query language. A word's kind is its English spelling in capitals."""

from typing import NamedTuple


def _table(pairs: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in pairs.split())


RESERVED = _table(
    """SELECT=ВЫБРАТЬ ALLOWED=РАЗРЕШЕННЫЕ DISTINCT=РАЗЛИЧНЫЕ TOP=ПЕРВЫЕ AS=КАК INTO=ПОМЕСТИТЬ FROM=ИЗ WHERE=ГДЕ
    HAVING=ИМЕЮЩИЕ UNION=ОБЪЕДИНИТЬ AUTOORDER=АВТОУПОРЯДОЧИВАНИЕ BY=ПО ON=ПО AND=И OR=ИЛИ NOT=НЕ IN=В
    BETWEEN=МЕЖДУ LIKE=ПОДОБНО ESCAPE=СПЕЦСИМВОЛ IS=ЕСТЬ NULL=NULL TRUE=ИСТИНА FALSE=ЛОЖЬ UNDEFINED=НЕОПРЕДЕЛЕНО
    CASE=ВЫБОР WHEN=КОГДА THEN=ТОГДА ELSE=ИНАЧЕ CAST=ВЫРАЗИТЬ INNER=ВНУТРЕННЕЕ ASC=ВОЗР DESC=УБЫВ"""
)
"""Words that cannot be an alias."""

CONTEXTUAL = _table(
    """END=КОНЕЦ JOIN=СОЕДИНЕНИЕ LEFT=ЛЕВОЕ RIGHT=ПРАВОЕ FULL=ПОЛНОЕ OUTER=ВНЕШНЕЕ GROUP=СГРУППИРОВАТЬ ORDER=УПОРЯДОЧИТЬ
    INDEX=ИНДЕКСИРОВАТЬ FOR=ДЛЯ UPDATE=ИЗМЕНЕНИЯ OF=OF DROP=УНИЧТОЖИТЬ ADD=ДОБАВИТЬ ALL=ВСЕ REFS=ССЫЛКА
    HIERARCHY=ИЕРАРХИЯ ONLY=ТОЛЬКО OVERALL=ОБЩИЕ PERIODS=ПЕРИОДАМИ GROUPING=ГРУППИРУЮЩИМ SETS=НАБОРАМ UNIQUE=УНИКАЛЬНО
    TOTALS=ИТОГИ EMPTYTABLE=ПУСТАЯТАБЛИЦА CHARACTERISTICS=ХАРАКТЕРИСТИКИ"""
)
"""Words that are names wherever their clause cannot start."""

RUSSIAN = RESERVED | CONTEXTUAL
KINDS = {spelling.lower(): kind for kind, russian in RUSSIAN.items() for spelling in (kind, russian)}
KINDS |= {"по": "BY", "on": "BY", "иерархии": "HIERARCHY"}
NAME_KINDS = frozenset({"name", *CONTEXTUAL})


class Function(NamedTuple):
    """``result`` is a primitive type, ``*`` for the type of the arguments, or empty when it is not known."""

    english: str
    russian: str
    minimum: int
    maximum: int
    result: str
    aggregate: bool = False

    def takes(self, count: int) -> bool:
        return self.minimum <= count <= self.maximum


_FUNCTIONS = [
    Function("SUM", "СУММА", 1, 1, "Number", aggregate=True),
    Function("AVG", "СРЕДНЕЕ", 1, 1, "Number", aggregate=True),
    Function("COUNT", "КОЛИЧЕСТВО", 1, 1, "Number", aggregate=True),
    Function("MAX", "МАКСИМУМ", 1, 1, "*", aggregate=True),
    Function("MIN", "МИНИМУМ", 1, 1, "*", aggregate=True),
    Function("ISNULL", "ЕСТЬNULL", 2, 2, "*"),
    Function("DATETIME", "ДАТАВРЕМЯ", 3, 6, "Date"),
    Function("BEGINOFPERIOD", "НАЧАЛОПЕРИОДА", 1, 2, "Date"),
    Function("ENDOFPERIOD", "КОНЕЦПЕРИОДА", 1, 2, "Date"),
    Function("DATEADD", "ДОБАВИТЬКДАТЕ", 3, 3, "Date"),
    Function("DATEDIFF", "РАЗНОСТЬДАТ", 3, 3, "Number"),
    Function("SUBSTRING", "ПОДСТРОКА", 3, 3, "String"),
    Function("LEFT", "ЛЕВ", 2, 2, "String"),
    Function("RIGHT", "ПРАВ", 2, 2, "String"),
    Function("STRFIND", "СТРНАЙТИ", 2, 2, "Number"),
    Function("STRREPLACE", "СТРЗАМЕНИТЬ", 3, 3, "String"),
    Function("ROUND", "ОКР", 1, 2, "Number"),
    Function("POW", "POW", 2, 2, "Number"),
    Function("VALUE", "ЗНАЧЕНИЕ", 1, 1, ""),
    Function("TYPE", "ТИП", 1, 1, "Type"),
    Function("VALUETYPE", "ТИПЗНАЧЕНИЯ", 1, 1, "Type"),
    Function("UUID", "УНИКАЛЬНЫЙИДЕНТИФИКАТОР", 1, 1, "UUID"),
    Function("GROUPEDBY", "СГРУППИРОВАНОПО", 1, 1, "Boolean"),
    Function("RECORDAUTONUMBER", "АВТОНОМЕРЗАПИСИ", 0, 0, "Number"),
    *(
        Function(english, russian, 1, 1, "Number")
        for english, russian in _table(
            """YEAR=ГОД QUARTER=КВАРТАЛ MONTH=МЕСЯЦ DAYOFYEAR=ДЕНЬГОДА DAY=ДЕНЬ WEEK=НЕДЕЛЯ WEEKDAY=ДЕНЬНЕДЕЛИ HOUR=ЧАС
            MINUTE=МИНУТА SECOND=СЕКУНДА STRINGLENGTH=ДЛИНАСТРОКИ INT=ЦЕЛ STOREDDATASIZE=РАЗМЕРХРАНИМЫХДАННЫХ ACOS=ACOS
            ASIN=ASIN ATAN=ATAN COS=COS SIN=SIN TAN=TAN EXP=EXP LOG=LOG LOG10=LOG10 SQRT=SQRT"""
        ).items()
    ),
    *(
        Function(english, russian, 1, 1, "String")
        for english, russian in _table(
            """PRESENTATION=ПРЕДСТАВЛЕНИЕ REFPRESENTATION=ПРЕДСТАВЛЕНИЕССЫЛКИ STRING=СТРОКА TRIML=СОКРЛ TRIMR=СОКРП
            TRIMALL=СОКРЛП UPPER=ВРЕГ LOWER=НРЕГ"""
        ).items()
    ),
]
FUNCTIONS = {name.lower(): function for function in _FUNCTIONS for name in (function.english, function.russian)}


def is_reserved(name: str) -> bool:
    return KINDS.get(name.lower()) in RESERVED


def _spellings(pairs: str) -> dict[str, str]:
    return {name.lower(): english for english, russian in _table(pairs).items() for name in (english, russian)}


_PERIODS = "Second=Секунда Minute=Минута Hour=Час Day=День Week=Неделя TenDays=Декада Month=Месяц Quarter=Квартал"
_PERIODS += " HalfYear=Полугодие Year=Год"
PERIOD_NAMES = _table(_PERIODS)
PERIODS = _spellings(_PERIODS)
PERIODICITIES = PERIODS | _spellings("Period=Период Record=Запись Recorder=Регистратор Auto=Авто")
COMPLEMENTS = _spellings("RegisterRecords=Движения RegisterRecordsAndPeriodBoundaries=ДвиженияИГраницыПериода")
PERIOD_ARGUMENT = {"BEGINOFPERIOD": 1, "ENDOFPERIOD": 1, "DATEADD": 1, "DATEDIFF": 2}
PRIMITIVES = _spellings("String=Строка Number=Число Date=Дата Boolean=Булево UUID=УникальныйИдентификатор")
CHARACTERISTIC_TABLES = _spellings(
    "CharacteristicTypes=ВидыХарактеристик CharacteristicValues=ЗначенияХарактеристик List=Список Values=Значения"
)
"""The words of ``{ХАРАКТЕРИСТИКИ …}`` that a table follows. A field follows any other."""


def _mends(lines: str) -> dict[str, str]:
    rows = (line.split("->") for line in lines.strip().splitlines())
    return {habit.lower(): mend.strip() for habits, mend in rows for habit in habits.split()}


WORD_HABITS = _mends(
    """
    ГРУППИРОВАТЬ ГРУППИРОВКА СГРУПИРОВАТЬ СГРУППИРОВАННЫЕ -> СГРУППИРОВАТЬ ПО
    СОРТИРОВАТЬ ОТСОРТИРОВАТЬ СОРТИРОВКА УПОРЯДОЧИВАТЬ SORT -> УПОРЯДОЧИТЬ ПО
    ОГРАНИЧИТЬ ОГРАНИЧЕНИЕ ЛИМИТ ПРЕДЕЛ LIMIT OFFSET FETCH ТОП -> ВЫБРАТЬ ПЕРВЫЕ N
    УБЫВАНИЕ УБЫВАНИЮ УБЫВАЮЩИЙ DESCENDING -> УБЫВ
    ВОЗРАСТАНИЕ ВОЗРАСТАНИЮ ВОЗРАСТ ASCENDING -> ВОЗР
    ИМЕЯ ИМЕЮЩИЙ ИМЕЕТ -> ИМЕЮЩИЕ
    УНИКАЛЬНЫЕ РАЗНЫЕ -> РАЗЛИЧНЫЕ
    ОБЪЕДИНЕНИЕ -> ОБЪЕДИНИТЬ ВСЕ
    СОЕДИНИТЬ ПРИСОЕДИНИТЬ ЛЕВЫЙ -> ЛЕВОЕ СОЕДИНЕНИЕ … ПО …
    CROSS ПЕРЕКРЕСТНОЕ -> ИЗ А, Б
    НА USING -> ПО
    ILIKE ПОХОЖЕ СОДЕРЖИТ -> ПОДОБНО "%…%"
    ЕСЛИ ИНАЧЕЕСЛИ КОНЕЦЕСЛИ КОНЕЦВЫБОРА -> ВЫБОР КОГДА … ТОГДА … ИНАЧЕ … КОНЕЦ
    WITH -> ВЫБРАТЬ … ПОМЕСТИТЬ ВТ …;
    != -> <>
    == -> =
    || -> +
    && -> И
    ' -> "…", ДАТАВРЕМЯ(2025, 1, 31)
    @ : ? $ -> &Параметр
    -- /* -> //
    """
)
FUNCTION_HABITS = _mends(
    """
    COALESCE IFNULL NVL ЕСЛИNULL ЕСТЬНУЛЛ ЕСТЬНУЛ ЕСЛИПУСТО -> ЕСТЬNULL(…, …)
    EXISTS СУЩЕСТВУЕТ -> ИСТИНА В (ВЫБРАТЬ ПЕРВЫЕ 1 ИСТИНА ИЗ …)
    NOW GETDATE CURRENT_DATE ТЕКУЩАЯДАТА ТЕКУЩАЯДАТАСЕАНСА СЕГОДНЯ -> &ТекущаяДата
    МАКС -> МАКСИМУМ(…)
    МИН -> МИНИМУМ(…)
    СРЕДНЯЯ СРЕД СРЗНАЧ -> СРЕДНЕЕ(…), ПОДСТРОКА(…)
    СЧЕТ ПОДСЧЕТ -> КОЛИЧЕСТВО(…)
    ABS АБС МОДУЛЬ -> ВЫБОР КОГДА Х < 0 ТОГДА -Х ИНАЧЕ Х КОНЕЦ
    ОКРУГЛИТЬ ОКРУГЛ -> ОКР(…), ВЫРАЗИТЬ(… КАК ЧИСЛО(15, 2))
    LEN LENGTH СТРДЛИНА ДЛИНА -> ДЛИНАСТРОКИ(…)
    CONCAT СЦЕПИТЬ -> … + …
    ДАТА DATE -> ДАТАВРЕМЯ(2025, 1, 31)
    НАЧАЛОДНЯ НАЧАЛОМЕСЯЦА НАЧАЛОГОДА НАЧАЛОКВАРТАЛА НАЧАЛОНЕДЕЛИ -> НАЧАЛОПЕРИОДА(…, МЕСЯЦ)
    КОНЕЦДНЯ КОНЕЦМЕСЯЦА КОНЕЦГОДА КОНЕЦКВАРТАЛА КОНЕЦНЕДЕЛИ -> КОНЕЦПЕРИОДА(…, МЕСЯЦ)
    ДОБАВИТЬМЕСЯЦ -> ДОБАВИТЬКДАТЕ(…, МЕСЯЦ, N)
    ЗНАЧЕНИЕЗАПОЛНЕНО -> … <> ЗНАЧЕНИЕ(Справочник.Имя.ПустаяСсылка)
    ТИПЗНЧ -> ТИПЗНАЧЕНИЯ(…)
    IIF IF ЕСЛИ -> ВЫБОР КОГДА … ТОГДА … ИНАЧЕ … КОНЕЦ
    ROW_NUMBER НОМЕРСТРОКИ -> АВТОНОМЕРЗАПИСИ()
    """
)
